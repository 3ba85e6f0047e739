//! The rules that live in the types: each line of `forgeries/attempts.rs` must fail to compile.

#![allow(clippy::unwrap_used, reason = "a helper of a test may panic as the test would")]

use std::collections::BTreeSet;
use std::env;
use std::process::Command;

use serde_json::Value;

/// Compiles the library with the attempts inside it. Cargo gives the extra flags to the library
/// alone, so the dependencies that were built for the tests serve again.
fn compile() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["rustc", "--locked", "--lib", "--profile=test", "--message-format=json"]);
    cargo.args(["--", "--cfg=forgeries"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    // Cargo sets these for a test. The build script of `ring` would run again if it saw them.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// The line and the code of the error in one of cargo's messages, if it is about an attempt.
fn error_in(json: &str) -> Option<(u64, String)> {
    let message = &serde_json::from_str::<Value>(json).ok()?["message"];
    let span = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
    if message["level"] != "error" || !span["file_name"].as_str()?.ends_with("attempts.rs") {
        return None;
    }
    Some((span["line_start"].as_u64()?, message["code"]["code"].as_str()?.to_owned()))
}

#[test]
fn forgeries_do_not_compile() {
    let expected: BTreeSet<_> = (1..)
        .zip(include_str!("forgeries/attempts.rs").lines())
        .filter_map(|(number, line)| Some((number, line.split_once("; // ")?.1.to_owned())))
        .collect();
    assert!(!expected.is_empty());

    let output = compile().output().unwrap();
    let errors: BTreeSet<_> =
        String::from_utf8_lossy(&output.stdout).lines().filter_map(error_in).collect();
    assert_eq!(errors, expected, "\n{}", String::from_utf8_lossy(&output.stderr));
}
