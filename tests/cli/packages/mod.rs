//! The packages, built by the real scripts and installed by real pip, uv, npm and cargo.
//!
//! A release build takes minutes, so what is packaged is a stand-in: a crate of a few lines, whose
//! program replaces itself with the binary under test.

mod action;
mod launcher;
mod notices;
mod pre_commit;
mod release;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::*;

/// Not the project's own, so that a second copy of its version number would show.
const VERSION: &str = "7.8.9";
const URL: &str = "https://example.com/owner/rubric-audit";

/// A checkout with the real packaging, around the stand-in crate.
fn stand_in() -> Project {
    let manifest = format!(
        r#"[package]
name = "rubric-audit"
version = "{VERSION}"
description = "A stand-in"
license = "MIT OR Apache-2.0"
repository = "{URL}"
edition = "2024"
include = ["/src", "/README.md", "/LICENSE-*"]

[profile.dist]
inherits = "release"
strip = true
"#
    );
    let main = format!(
        r#"use std::os::unix::process::CommandExt;
fn main() {{
    std::hint::black_box(include_bytes!("ballast"));
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    if words == ["--version"] {{
        return println!("rubric-audit {VERSION}");
    }}
    panic!("{{}}", std::process::Command::new({BINARY:?}).args(words).exec());
}}
"#
    );
    let checkout = Project::with(&[
        ("Cargo.toml", &manifest),
        ("src/main.rs", &main),
        ("src/ballast", ""),
        ("templates/a", ""),
        ("rubrics/starters/a", ""),
    ]);
    let real = "packaging,scripts,pyproject.toml,README.md,LICENSE-APACHE,LICENSE-MIT,.gitignore";
    let real = real.split(',').map(repository);
    Run::of(checkout.command("cp").arg("-R").args(real).arg("."), "").exits(0);
    checkout.shell("cargo generate-lockfile --offline").exits(0);
    checkout
}

/// A stand-in that shares this checkout's packaging tools, which are installed on first use.
fn with_tools() -> Project {
    let checkout = stand_in().using("cpython").using("node");
    let tools = repository("target/package-tools");
    fs::create_dir_all(&tools).unwrap();
    fs::create_dir(checkout.path("target")).unwrap();
    checkout.link("target/package-tools", tools.to_str().unwrap());

    let lock = File::create(tools.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    checkout.shell("set -e; . packaging/tools.sh").exits(0);
    checkout
}

/// Puts what `scripts/package` makes of the stand-in into a folder. It is built once.
fn put_packages(project: &Project, folder: &str) {
    static DIST: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
        let checkout = with_tools();
        checkout.write("target/dist/left-over", "").shell("scripts/package").exits(0);
        let names = checkout.shell("ls target/dist").out;
        let read = |name| fs::read(checkout.path("target/dist").join(name)).unwrap();
        names.lines().map(|name| (name.to_owned(), read(name))).collect()
    });
    for (name, bytes) in &*DIST {
        project.write(format!("{folder}/{name}"), bytes);
    }
}

/// This system as npm names it.
fn system() -> String {
    let os = std::env::consts::OS.replace("macos", "darwin");
    let cpu = std::env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    format!("{os}-{cpu}")
}

/// The archive for this system, by a name that cargo-binstall tries.
fn archive(project: &Project) -> String {
    let target = project.shell("rustc --print host-tuple").exits(0).out;
    format!("rubric-audit-v{VERSION}-{}.tar.gz", target.trim())
}

fn yaml(path: &str) -> Value {
    serde_saphyr::from_str(&fs::read_to_string(repository(path)).unwrap()).unwrap()
}

/// The package.json in one of the npm packages in `dist`.
fn npm_manifest(project: &Project, name: &str) -> Value {
    project.shell(&format!("tar -xzOf dist/{name}-{VERSION}.tgz package/package.json")).json()
}

#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn every_way_to_install_gives_a_program_that_audits_and_gates() {
    let checkout = with_tools();
    checkout.commit();
    put_packages(&checkout, "target/dist");
    let out = checkout.shell("scripts/test-packages").exits(0).out;
    for way in ["wheel", "uvx", "npm", "archive", "crate", "sdist", "git"] {
        has(&out, &[&format!("{way}: audited and gated")]);
    }
}

#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn a_package_whose_gate_always_passes_fails_its_trial() {
    let checkout = with_tools();
    put_packages(&checkout, "target/dist");
    let (archive, folder) = (archive(&checkout), archive(&checkout).replace(".tar.gz", ""));
    let lenient = "#!/bin/sh\n\"$0.real\" \"$@\" || [ $1 = gate ]\n";
    checkout.write("lenient", lenient);
    let repack = format!(
        "set -e; cd target/dist; tar -xzf {archive}; mv {folder}/rubric-audit {folder}/rubric-audit.real
        install ../../lenient {folder}/rubric-audit; tar -czf {archive} {folder}"
    );
    checkout.shell(&repack).exits(0);
    let trial = || checkout.shell("scripts/test-packages archive").exits(1).err;
    has(&trial(), &["the checksum: expected"]);
    checkout.shell(&format!("cd target/dist && sha256sum {archive} >{archive}.sha256")).exits(0);
    has(&trial(), &["exit of gate: expected 1, and found 0"]);
}

#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn one_version_and_one_program_serve_every_package() {
    let project = Project::new().using("cpython");
    put_packages(&project, "dist");
    let (archive, system) = (archive(&project), system());
    let names = project.shell("ls dist").out;
    assert!(names.lines().all(|it| it.contains(VERSION) || it == "source.sha256"), "{names}");
    if cfg!(target_os = "linux") {
        has(&names, &["manylinux2014"]);
    }
    let compare = format!(
        "set -e; cd dist; sha256sum -c {archive}.sha256; python3 -m zipfile -e *.whl wheel
        tar -xzf {archive}; tar -xzf rubric-audit-{system}-{VERSION}.tgz
        cmp package/rubric-audit wheel/*.data/scripts/rubric-audit
        cmp package/rubric-audit $(basename {archive} .tar.gz)/rubric-audit"
    );
    project.shell(&compare).exits(0);

    let launcher = npm_manifest(&project, "rubric-audit");
    let program = npm_manifest(&project, &format!("rubric-audit-{system}"));
    assert!(launcher["optionalDependencies"].as_object().unwrap().values().all(|it| it == VERSION));
    for manifest in [launcher, program] {
        assert_eq!(manifest["version"], VERSION);
        assert_eq!(manifest["repository"]["url"], format!("git+{URL}.git"));
        assert_eq!(manifest["scripts"], Value::Null);
    }
}

#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn a_wheel_above_12_mb_is_refused() {
    let checkout = with_tools();
    let run = checkout.shell("head -c 12000000 /dev/urandom >src/ballast && scripts/package");
    has(&run.exits(1).err, &["may be at most 12,000,000"]);
    assert_eq!(checkout.shell("ls target/dist").exits(0).out, "");
}
