//! `--shard`, on `gate` and on `prove`.

use super::blockers;
use crate::gate::*;
use crate::support::*;

#[test]
fn the_parts_do_not_depend_on_what_is_selected_and_each_checks_what_is_no_item() {
    let (project, _) = with_features();
    project.write(LIST, feature_list(&[("f1", "done"), ("f2", "done")]));
    has(&project.passes(&["--shard", "1/2"]), &["required 1 of 2 items", "(part 1/2)"]);
    assert_eq!(blockers(&project.blocks(&["--shard", "2/2"])), ["red"]);
    has(&project.passes(&["red", "--shard", "1/2"]), &["no probe ran"]);
    project.write(LIST, feature_list(&[("f1", "done"), ("f2", "active"), ("f3", "done")]));
    assert_eq!(blockers(&project.blocks(&["--shard", "7/9"])), ["f3"]);
}

#[test]
fn a_part_is_written_k_of_n_and_lets_no_command_through() {
    let (project, _) = guarded();
    for part in ["0/2", "3/2", "1/0", "1", "a/b", "1/2/3"] {
        has(&project.blocks(&["--shard", part]), &["K from 1 to N"]);
    }
    has(&project.blocks(&["--shard", "1/2", "--", "touch", "sent"]), &["cannot be used with"]);
    assert!(!project.path("sent").exists());
}

#[test]
fn a_part_with_nothing_to_prove_passes_unless_the_whole_has_nothing() {
    let project = Project::with(&[(CODE, GREEN)]);
    let codes = |edit: &str| {
        project.rubric(&[item("a", &grep("needle"), edit), item("b", &grep("needle"), "")]);
        ["1/3", "2/3", "3/3"].map(|part| project.run(&["prove", "--shard", part]).code.unwrap())
    };
    assert_eq!(codes("counterexample: {file: src/a.py, replace: needle, with: x}"), [0, 0, 0]);
    assert_eq!(codes("counterexample: {file: src/a.py, append: 'x = 1'}"), [1, 0, 0]);
    assert_eq!(codes(""), [1, 1, 1]);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn one_suite_is_spread_by_its_own_runner() {
    let test = "import os\ndef test_a():\n    assert os.environ['PYTEST_XDIST_WORKER']\n";
    let failing = "def test_b():\n    assert False\n";
    let project = Project::with(&[("tests/test_a.py", test), ("other/test_b.py", failing)]);
    let project = project.using("python");
    let probe = |node| format!("{{type: pytest, node: {node}, env: {{PYTEST_ADDOPTS: -n 2}}}}");
    project.rubric(&[item("a", &probe("tests"), ""), item("b", &probe("other"), "")]);
    assert_eq!(project.outcomes(&[]), ["implemented", "missing"]);
}
