//! What `pytest` observes, with the real pytest.

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, column, has, item};

const PASSES: &str = "def test_a():\n    assert 1 + 1 == 2\n";
const FAILS: &str = "def test_a():\n    assert 1 + 1 == 3\n";

fn project(files: &[(&str, &str)]) -> Project {
    Project::with(files).using("python")
}

fn pytest(node: &str, more: &str) -> String {
    format!("{{type: pytest, node: '{node}', {more}}}")
}

/// Audits one claim for each node, and checks its outcome.
#[track_caller]
fn outcomes_are(project: &Project, expected: &[(&str, &str)]) -> Vec<String> {
    let items = expected
        .iter()
        .enumerate()
        .map(|(at, (node, _))| item(&format!("t{at}"), &pytest(node, ""), ""));
    let results = &project.rubric(&items.collect::<Vec<_>>()).audit(&[])["results"];
    let evidence = column(results, "evidence");
    for (((node, wanted), got), evidence) in
        expected.iter().zip(column(results, "outcome")).zip(&evidence)
    {
        assert_eq!(got, *wanted, "{node}: {evidence}");
    }
    evidence
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn each_way_that_a_test_can_end_has_its_observation() {
    ["python-oldest", "python"].into_iter().for_each(ways_to_end);
}

fn ways_to_end(runner: &str) {
    let tests = include_str!("../fixtures/pytest/ends.py.txt");
    let project = Project::with(&[("test_ends.py", tests)]).using(runner);
    let names = [
        ("test_passes", "implemented"),
        ("test_passes_not", "missing"),
        ("test_parameters", "missing"),
        ("test_parameters[é::a b]", "implemented"),
        ("TestClass", "implemented"),
        ("TestClass::test_method", "implemented"),
        ("test_skipped", "unmeasured"),
        ("test_xfail", "missing"),
        ("test_xpass", "implemented"),
        ("test_strict_xpass", "implemented"),
        ("test_xfail_not_run", "unmeasured"),
        ("test_xfail_with_broken_fixture", "unmeasured"),
        ("test_broken_teardown", "unmeasured"),
        ("test_async", "unmeasured"),
        ("test_system_exit", "missing"),
        ("test_mocks", "implemented"),
        ("test_flaky", "unmeasured"),
        ("Unit::test_one_subtest_fails", "missing"),
        ("Unit::test_unexpected_success", "implemented"),
        ("BrokenSetUp::test_a", "unmeasured"),
        ("test_renamed", "unmeasured"),
        ("test_method", "unmeasured"),
    ];
    let nodes = names.map(|(name, _)| format!("test_ends.py::{name}"));
    let expected: Vec<_> =
        nodes.iter().map(String::as_str).zip(names.map(|(_, outcome)| outcome)).collect();
    let evidence = outcomes_are(&project, &expected);
    has(&evidence[1], &["failed at test_ends.py:", "`assert 1 + 1 == 3`"]);
    has(evidence.last().unwrap(), &["did you mean `TestClass::test_method`"]);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn a_skip_among_passes_needs_allow_skips() {
    let skipped = "import pytest\n@pytest.mark.skip\ndef test_b():\n    assert 0\n";
    let project = project(&[("tests/test_a.py", &format!("{PASSES}{skipped}"))]);
    project.rubric(&[
        item("strict", &pytest("tests/test_a.py", ""), ""),
        item("allowed", &pytest(r".\tests\test_a.py", "allow_skips: true"), ""),
        item("folder", &pytest("tests/", "allow_skips: true"), ""),
        item("none-passed", &pytest("tests/test_a.py::test_b", "allow_skips: true"), ""),
    ]);
    assert_eq!(project.outcomes(&[]), ["unmeasured", "implemented", "implemented", "unmeasured"]);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn bad_members_do_not_cost_the_others_their_results() {
    let project = project(&[
        ("pytest.ini", "[pytest]\naddopts = -x\n"),
        ("a/test_1.py", FAILS),
        ("a/test_2.py", "import not_installed\n"),
        ("a/test_3.py", "import os\ndef test_a():\n    os._exit(0)\n"),
        ("a/test_4.py", "import pytest\ndef test_a():\n    pytest.exit('bye', returncode=0)\n"),
        ("a/test_5.py", PASSES),
        ("b/test_5.py", PASSES),
        ("c/conftest.py", "raise RuntimeError\n"),
        ("c/test_6.py", PASSES),
    ]);
    let mut expected = vec![
        ("a/test_1.py", "missing"),
        ("a/test_2.py", "unmeasured"),
        ("a/test_3.py", "unmeasured"),
        ("a/test_4.py", "unmeasured"),
        ("a/gone.py", "unmeasured"),
        ("a/test_5.py", "implemented"),
        ("b/test_5.py", "implemented"),
    ];
    outcomes_are(&project, &expected);
    expected.drain(1..6);
    expected.push(("c/test_6.py", "unmeasured"));
    outcomes_are(&project, &expected);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn tests_share_one_process_and_leave_the_tree_clean() {
    let counter = "open('../starts', 'a').write('x')\n";
    let project =
        project(&[("conftest.py", counter), ("test_1.py", PASSES), ("tests/test_2.py", FAILS)]);
    outcomes_are(
        &project,
        &[
            ("test_1.py", "implemented"),
            ("tests/test_2.py", "missing"),
            ("test_1.py::test_b", "unmeasured"),
        ],
    );
    assert_eq!(project.read("../starts"), "x");
    assert_eq!(project.git(&["status", "--porcelain", "--ignored", "-uall"]).lines().count(), 4);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn a_folder_is_listed_once_for_all_of_its_files() {
    let spy = "def pytest_collect_file(file_path):\n    open('../seen', 'a').write(file_path.name + '\\n')\n";
    let project = project(&[("conftest.py", spy), ("t/test_a.py", PASSES), ("t/test_b.py", FAILS)]);
    outcomes_are(&project, &[("t/test_a.py", "implemented"), ("t/test_b.py", "missing")]);
    assert_eq!(project.read("../seen").matches("test_a.py").count(), 1);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn a_failure_that_would_make_an_item_green_is_confirmed_alone() {
    let tests = "seen = []\ndef test_first():\n    seen.append(1)\ndef test_clean():\n    assert not seen\ndef test_dirty():\n    assert seen\n";
    let project = project(&[("test_a.py", tests)]);
    let clean = pytest("test_a.py::test_clean", "");
    let first = item("first", &pytest("test_a.py::test_first", ""), "");
    project.rubric(&[first.clone(), item("gap", &clean, "expect: absent")]);
    assert_eq!(project.outcomes(&[]), ["implemented", "gap-closed"]);
    let isolated = item("isolated", &pytest("test_a.py::test_dirty", "isolate: true"), "");
    project.rubric(&[first, item("never", &format!("{{type: not, of: {clean}}}"), ""), isolated]);
    assert_eq!(project.outcomes(&[]), ["implemented", "missing", "missing"]);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn the_projects_own_options_cannot_fake_a_pass() {
    let marked = format!("import pytest\n@pytest.mark.slow\n{PASSES}");
    for (options, answer) in [
        ("--collect-only", Unknown),
        ("--setup-only", Unknown),
        ("-m 'not slow'", Unknown),
        ("--no-such-option", Unknown),
        ("--lf", Found),
        ("-p no:cacheprovider --strict-config -W error", Found),
        ("-n 2 --dist loadgroup", Found),
    ] {
        let ini = format!("[pytest]\nmarkers = slow\naddopts = {options}\n");
        project(&[("pytest.ini", &ini), ("test_a.py", &marked)])
            .observes(answer, &pytest("test_a.py::test_a", ""));
    }
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn each_file_keeps_its_own_configuration() {
    let project = project(&[
        ("test_a.py", PASSES),
        ("pkg/pytest.ini", "[pytest]\npythonpath = lib\n"),
        ("pkg/lib/helper.py", ""),
        ("pkg/test_b.py", "def test_b():\n    import helper\n"),
    ]);
    outcomes_are(&project, &[("test_a.py", "implemented"), ("pkg/test_b.py", "implemented")]);
    project.observes(Found, &pytest("test_b.py", "cwd: pkg"));
    project.write("test_b.py", FAILS).observes(Found, &pytest("pkg/test_b.py", "cwd: pkg"));
    has(&project.observes(Unknown, &pytest("test_b.py", "cwd: pkg")), &["both"]);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn stale_bytecode_in_the_tree_is_never_read() {
    let child = "import subprocess, sys\ndef test_a():\n    subprocess.run([sys.executable, '-c', 'import code_; assert code_.N == 2'], check=True)\n";
    let project = project(&[
        ("code_.py", "N = 2\n"),
        ("test_own.py", PASSES),
        ("test_imports.py", "from code_ import N\ndef test_a():\n    assert N == 2\n"),
        ("test_child.py", child),
    ]);
    project.shell("touch -t 202001010000 *.py && python -m pytest -q").exits(0);
    project.write("code_.py", "N = 3\n").write("test_own.py", FAILS);
    // Python itself is fooled: the sizes and the times are the same.
    project.shell("touch -t 202001010000 *.py && python -m pytest -q test_imports.py").exits(0);
    outcomes_are(
        &project,
        &[("test_own.py", "missing"), ("test_imports.py", "missing"), ("test_child.py", "missing")],
    );
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn a_test_that_hangs_times_out_alone() {
    let project = project(&[(
        "test_a.py",
        &format!("import time\ndef test_hangs():\n    time.sleep(600)\n{PASSES}"),
    )]);
    let nodes = ["test_hangs", "test_a"]
        .map(|name| item(name, &pytest(&format!("test_a.py::{name}"), "timeout: 8s"), ""));
    let results = &project.rubric(&nodes).audit(&[])["results"];
    assert_eq!(column(results, "outcome"), ["unmeasured", "implemented"]);
    has(&column(results, "evidence")[0], &["timed out after 8s"]);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn the_interpreter_is_the_rubrics_then_the_roots_then_the_active_one() {
    let project = project(&[("test_a.py", FAILS)]);
    let probe = pytest("test_a.py", "");
    project.observes(NotFound, &probe);
    project.shell("python -m venv --without-pip .venv").exits(0);
    has(&project.observes(Unknown, &probe), &["No module named pytest"]);
    for (python, outcome) in [("python3", "missing"), ("gone/python", "unmeasured")] {
        project.rubric_with(&format!("defaults: {{python: {python}}}\n"), &[item("a", &probe, "")]);
        assert_eq!(project.outcomes(&[]), [outcome]);
    }
    project.shell("mv .venv ../active").exits(0);
    let active = project.path("../active");
    project.env("VIRTUAL_ENV", active).observes(Unknown, &probe);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn plugins_and_late_fixtures_give_no_verdict_and_a_skipped_subtest_is_a_skip() {
    let tests = "
import time, pytest, unittest
from flaky import flaky
tries = []
@flaky(max_runs=3)
def test_retried(): tries.append(1); assert len(tries) > 1
@flaky(max_runs=2, min_passes=2)
def test_steady(): pass
@pytest.mark.timeout(0.2)
def test_slow(): time.sleep(60)
@pytest.fixture
def database(): raise OSError
def test_late(request): request.getfixturevalue('database')
class Parts(unittest.TestCase):
    def test_some(self):
        with self.subTest(1): self.skipTest('no')
        with self.subTest(2): pass
    def test_none(self):
        with self.subTest(1): self.skipTest('no')
";
    let project = Project::with(&[("test_a.py", tests)]).using("python-plugins");
    let rows = [
        ("test_retried", "", "run again"),
        ("test_steady", "", "ran and passed"),
        ("test_slow", "", "time limit"),
        ("test_late", "", "set-up"),
        ("Parts::test_some", "", "`allow_skips: true` would accept"),
        ("Parts::test_some", "allow_skips: true", "ran and passed"),
        ("Parts::test_none", "allow_skips: true", "was skipped"),
    ];
    let claim = |(at, (name, more, _)): (usize, &(&str, &str, &str))| {
        item(&format!("t{at}"), &pytest(&format!("test_a.py::{name}"), more), "")
    };
    let report = project.rubric(&rows.iter().enumerate().map(claim).collect::<Vec<_>>()).audit(&[]);
    rows.iter()
        .zip(column(&report["results"], "summary"))
        .for_each(|(row, seen)| has(&seen, &[row.2]));
    assert_eq!([&report["implemented"], &report["unmeasured"]], [2, 5]);
}
