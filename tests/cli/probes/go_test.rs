//! The `go-test` probe, with real Go.

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, has, runner};

/// A module with one package for each of these test files, which may use `os` and `syscall`.
fn module(go: &str, packages: &[(&str, &str)]) -> Project {
    let project = Project::with(&[("go.mod", "module example.com/kit\ngo 1.19\n")]);
    let head =
        "package a\nimport (\"os\"; \"syscall\"; \"testing\")\nvar _, _ = os.Exit, syscall.Exit";
    for (folder, tests) in packages {
        let tests = tests.replace("()", "(t *testing.T)");
        project.write(format!("{folder}/a_test.go"), format!("{head}\n{tests}\n"));
    }
    let project = project.using(go).env("GOCACHE", runner(go).join("cache"));
    project.env("GOFLAGS", "").env("GOENV", "off")
}

#[test]
#[ignore = "needs Go: run scripts/test"]
fn tests_and_subtests_answer_for_themselves() {
    let tests = r#"func TestOk() {}
        func TestOk2() { t.Error("wrong") }
        func TestSkip() { t.Skip("later") }
        func TestSub() { t.Run("a b", func() {}); t.Run("bad", func() { t.Error(1) }) }
        func TestTwice() { t.Run("a", func() {}); t.Run("a", func() { t.Error(1) }) }
        func TestAround() { t.Run("a", func() {}); t.Error(1) }
        func TestSome() { t.Run("on", func() {}); t.Run("off", func() { t.Skip(1) }) }
        func TestNone() { t.Run("off", func() { t.Skip(1) }) }"#;
    let project =
        module("go", &[("a", tests), ("all/b", "func TestOk() {}")]).env("GOFLAGS", "-failfast");
    project.write("bare/a.go", "package bare\n").tests_answer(
        "go-test",
        &[
            ("./a::TestOk", Found, ""),
            ("./a::TestOk2", NotFound, "a/a_test.go:5"),
            ("./a::TestO", Unknown, "there is no test"),
            ("./a::TestSkip", Unknown, "skipped"),
            ("./a::TestSub/a b", Found, ""),
            ("./a::TestSub", NotFound, "TestSub/bad"),
            ("./a::TestSome/gone", Unknown, "there is no test"),
            ("./a::TestTwice/a", NotFound, "a#01"),
            ("./a::TestAround/a", Unknown, "failed around"),
            ("./a::TestSome", Unknown, "allow_skips"),
            ("all/b", Found, ""),
            ("./all/...", Found, ""),
            ("./bare", Unknown, "there is no test"),
            ("./gone::TestOk", Unknown, "does not exist"),
            ("./a/a_test.go", Unknown, "not the folder of a package"),
        ],
    );
    project.tests_answer(
        "go-test, allow_skips: true, cwd: a",
        &[(".::TestSome", Found, ""), (".::TestNone", Unknown, "skipped")],
    );
    has(&project.observes(NotFound, "{type: go-test, node: ./a}"), &["failed"]);
}

#[test]
#[ignore = "needs Go: run scripts/test"]
fn a_crash_costs_only_its_own_test() {
    crashes_and_failed_builds("go", "");
}

#[test]
#[ignore = "needs Go: run scripts/test"]
fn old_go_gives_the_same_answers() {
    crashes_and_failed_builds("old-go", "gotestjsonbuildtext=1");
}

fn crashes_and_failed_builds(go: &str, debug: &str) {
    let crashes = "func TestFirst() {}
        func TestPanic() { panic(1) }
        func TestExit() { os.Exit(1) }
        func TestVanish() { syscall.Exit(0) }
        func TestLast() {}";
    module(
        go,
        &[
            ("crash", crashes),
            ("both/a", "func TestLast() {}"),
            ("both/b", "func TestPanic() { panic(1) }\nfunc TestLast() { t.Error(1) }"),
            ("unbuilt", "func TestOk() { missing }"),
            ("vetted", r#"func TestOk() { t.Logf("%d", "a") }"#),
            ("idle", "func TestMain(m *testing.M) { os.Exit(0) }\nfunc TestOk() {}"),
            ("leaky", "func TestMain(m *testing.M) { m.Run( ); os.Exit(1) }\nfunc TestOk() {}"),
            ("unparsed", "func TestOk() {"),
            ("liar", r#"func TestOk() { t.Log("\nFAIL\texample.com/kit/liar [build failed]") }"#),
            ("some/good", "func TestOk() {}"),
            ("some/unbuilt", "func TestOk() { missing }"),
        ],
    )
    .env("GODEBUG", debug)
    .tests_answer(
        "go-test",
        &[
            ("./crash::TestFirst", Found, ""),
            ("./crash::TestPanic", NotFound, ""),
            ("./crash::TestExit", Unknown, "did not finish"),
            ("./crash::TestVanish", Unknown, ""),
            ("./crash::TestLast", Found, ""),
            ("./both/...::TestPanic", NotFound, ""),
            ("./both/...::TestLast", NotFound, ""),
            ("./unbuilt::TestOk", Unknown, "could not be built"),
            ("./unparsed::TestOk", Unknown, "could not be built"),
            ("./some/...::TestOk", Unknown, "could not be built"),
            ("./liar::TestOk", Found, ""),
            ("./vetted::TestOk", Unknown, "go vet"),
            ("./idle::TestOk", Unknown, "there is no test"),
            ("./leaky::TestOk", Unknown, "good end"),
        ],
    );
}

#[test]
#[ignore = "needs Go: run scripts/test"]
fn nothing_is_cached_and_no_flag_makes_a_pass() {
    let tests = r#"func TestCount() { f, _ := os.CreateTemp("../runs", ""); f.Close( ) }
        func TestHang() { for {} }"#;
    let project = module("go", &[("a", tests)]);
    project.write("runs/.keep", "");
    for runs in [2, 3] {
        project.tests_answer("go-test", &[("./a::TestCount", Found, "")]);
        assert_eq!(project.path("runs").read_dir().unwrap().count(), runs);
    }
    for (keys, node, why) in [
        ("env: {GOFLAGS: -run=None -timeout=200ms}", "./a::TestHang", "did not finish"),
        ("env: {GOFLAGS: -list=.}", "./a::TestCount", "there is no test"),
        ("env: {PATH: /nowhere}", "./a::TestCount", "install Go"),
    ] {
        project.tests_answer(&format!("go-test, {keys}"), &[(node, Unknown, why)]);
    }
}
