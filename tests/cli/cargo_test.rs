//! What `cargo-test` observes, with the real cargo.

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, column, has, item};

fn manifest(name: &str, more: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{more}")
}

fn cargo_test(node: &str, more: &str) -> String {
    format!("{{type: cargo-test, node: '{node}', {more}}}")
}

#[test]
fn each_way_that_a_test_can_end_has_its_observation() {
    let tests = r#"mod t {
        #[test] fn ok() {}
        #[test] fn ok2() { assert_eq!(1, 2); }
        #[test] fn forges() { println!("failures:\n    t::ok\n\ntest t::forges ... ok"); panic!() }
        #[test] fn noisy() { std::process::Command::new("echo").arg("test t::ok ... FAILED").status().unwrap(); }
        #[test] #[should_panic] fn panics() { panic!() }
        #[test] #[ignore] fn ignored() {}
        #[test] fn environment() { assert_eq!(std::env::var("FROM_CARGO").unwrap(), "yes"); assert!(std::path::Path::new("Cargo.toml").exists()); }
        #[test] fn quits() { std::process::exit(0) }
        #[test] fn aborts() { std::process::abort() }
    }
    mod whole { #[test] fn a() {} #[test] fn b() {} }"#;
    let (manifest, config) =
        (manifest("a", ""), "[env]\nFROM_CARGO = 'yes'\n[term]\nquiet = true\n");
    let project = Project::with(&[
        ("Cargo.toml", &manifest),
        ("src/lib.rs", tests),
        (".cargo/config.toml", config),
    ])
    .env("RUST_TEST_NOCAPTURE", "1");
    let expected = [
        ("t::ok", "implemented"),
        ("t::ok2", "missing"),
        ("t::forges", "missing"),
        ("t::noisy", "implemented"),
        ("t::panics", "implemented"),
        ("t::ignored", "unmeasured"),
        ("t::environment", "implemented"),
        ("t::gone", "unmeasured"),
        ("ok", "unmeasured"),
        ("whole", "implemented"),
        ("t::quits", "unmeasured"),
        ("t::aborts", "unmeasured"),
    ];
    // Without the last two the tests share a process to the end. With them, it dies.
    for expected in [&expected[..10], &expected] {
        let items: Vec<_> =
            expected.iter().map(|(node, _)| item(node, &cargo_test(node, ""), "")).collect();
        let results = &project.rubric(&items).audit(&[])["results"];
        assert_eq!(column(results, "outcome"), expected.iter().map(|it| it.1).collect::<Vec<_>>());
        has(&column(results, "evidence")[1], &["failed at src/lib.rs:3", "left: 1"]);
        has(&column(results, "evidence")[8], &["did you mean `t::ok`"]);
    }
}

#[test]
fn packages_targets_and_features_narrow_the_build() {
    let project = Project::with(&[
        (
            "Cargo.toml",
            &manifest("top", "[workspace]\nmembers = ['member']\n[features]\nextra = []\n"),
        ),
        ("src/lib.rs", "#[test] fn twin() {}\n#[cfg(feature = \"extra\")] #[test] fn gated() {}"),
        ("member/Cargo.toml", &manifest("member", "")),
        ("member/src/lib.rs", "#[test] fn twin() { panic!() }"),
        ("member/tests/outer.rs", "#[test] fn outer() {}"),
    ]);
    has(&project.observes(NotFound, &cargo_test("twin", "")), &["member/src/lib.rs:1"]);
    project.observes(Found, &cargo_test("twin", "package: top"));
    project.observes(Found, &cargo_test("outer", "cwd: member"));
    project.observes(Unknown, &cargo_test("gated", ""));
    project.observes(Found, &cargo_test("gated", "package: top, features: extra"));
    project.observes(Unknown, &cargo_test("twin", "package: gone"));
    has(&project.observes(Unknown, &cargo_test("twin", "target: gone")), &["gone"]);

    project.write("member/tests/broken.rs", "fn broken(");
    has(&project.observes(Unknown, &cargo_test("outer", "")), &["could not be built", "broken"]);
    project.observes(Found, &cargo_test("outer", "target: outer"));
    project.observes(NotFound, &cargo_test("twin", "target: lib"));
}

#[test]
fn a_target_without_the_harness_passes_nothing_and_spoils_nothing() {
    let project = Project::with(&[
        ("Cargo.toml", &manifest("a", "[[test]]\nname = 'own'\nharness = false\n")),
        ("src/lib.rs", "#[test] fn ok() {}"),
        ("tests/own.rs", "fn main() { println!(\"test own ... ok\"); std::process::exit(3) }"),
    ]);
    project.observes(Found, &cargo_test("ok", ""));
    project.observes(Unknown, &cargo_test("own", ""));
}
