//! `prove` and `prove --before`.

use super::{NO, YES, json_of, project};
use crate::support::{Project, column, has, item};

#[track_caller]
fn proofs(project: &Project, code: i32, arguments: &[&str]) -> Vec<String> {
    column(&json_of(project, code, &[&["prove"], arguments].concat())["results"], "proof")
}

fn broken_by(id: &str, probe: &str, edit: &str) -> String {
    item(id, probe, &format!("counterexample: {{{edit}}}"))
}

#[test]
fn each_kind_of_edit_can_prove() {
    let project = project();
    project.write("src/b.py", "needle = 2\r\nother = 3").write("src/c.py", "pin = pin\n");
    let in_file = |pattern| format!("{{type: grep, pattern: '{pattern}', paths: src, word: true}}");
    project.rubric(&[
        broken_by("everywhere", &in_file("pin"), "file: src/c.py, replace: pin, with: ''"),
        broken_by("lines", &in_file("other"), r#"file: src/b.py, replace: "2\nother", with: x"#),
        broken_by("deleted", "{type: file, path: src/a.py}", "file: src/a.py, delete: true"),
        item(
            "appended",
            &in_file("^span"),
            "expect: absent, counterexample: {file: src/b.py, append: span}",
        ),
        item(
            "created",
            NO,
            "expect: absent, counterexample: {file: src/new/c.py, append: absent_name}",
        ),
        item("after", NO, "expect: absent, counterexample: {file: src/a.py, append: absent_name}"),
    ]);
    assert_eq!(proofs(&project, 0, &[]), ["proven"; 6]);
}

#[test]
fn only_green_and_then_red_is_a_proof() {
    let project = project();
    project.rubric(&[
        broken_by("weak", YES, "file: src/a.py, replace: '1', with: '2'"),
        broken_by("red-already", NO, "file: src/a.py, replace: needle, with: x"),
        broken_by("stale", YES, "file: src/a.py, replace: gone, with: x"),
        broken_by("no-file", YES, "file: src/gone.py, delete: true"),
        broken_by("blinded", YES, "file: src/a.py, delete: true"),
        item(
            "unsealed",
            YES,
            "predict: pass, counterexample: {file: src/a.py, replace: needle, with: x}",
        ),
        item("bare", YES, ""),
    ]);
    let expected = [&["survived"][..], &["inconclusive"; 5], &["no-counterexample"]].concat();
    assert_eq!(proofs(&project, 1, &[]), expected);
    project.run(&["prove", "bare"]).exits(1);
    project.run(&["prove", "nothing"]).exits(2);
}

#[test]
fn what_an_earlier_run_left_behind_proves_nothing() {
    let project = project();
    let harmless = "file: src/a.py, append: '# a remark'";
    project.rubric(&[
        broken_by("once", "{type: command, run: mkdir made}", harmless),
        broken_by("dependent", "{type: command, run: test -d made}", harmless),
    ]);
    assert_eq!(proofs(&project, 1, &[]), ["survived", "inconclusive"]);
}

#[test]
fn an_edit_never_reaches_through_a_link() {
    let project = project();
    project.write("../shared/x.py", "needle\n").write("node_modules/dep/x.js", "needle\n");
    project.link("shared", "../shared").link("own.py", project.path("src/a.py").to_str().unwrap());
    project.rubric(&[
        broken_by("outside", YES, "file: shared/x.py, append: x"),
        broken_by("new", YES, "file: shared/y.py, append: x"),
        broken_by("dependency", YES, "file: node_modules/dep/x.js, delete: true"),
        broken_by("absolute", YES, "file: own.py, replace: needle, with: x"),
    ]);
    assert_eq!(
        proofs(&project, 1, &[]),
        ["inconclusive", "inconclusive", "inconclusive", "proven"]
    );
    let texts = ["shared/x.py", "node_modules/dep/x.js", "src/a.py"].map(|it| project.read(it));
    assert_eq!(texts, ["needle\n", "needle\n", "needle = 1\n"]);
}

#[test]
fn a_counterexample_is_one_edit_under_the_root() {
    let project = project();
    for edit in [
        "file: a",
        "file: a, replace: x",
        "file: a, with: x",
        "file: a, delete: false",
        "file: a, append: x, delete: true",
        "file: ../a, delete: true",
    ] {
        project.rubric(&[broken_by("a", YES, edit)]);
        has(&project.run(&["lint"]).exits(2).err, &["r.yml:2:"]);
    }
}

#[test]
fn before_runs_todays_protected_files_on_the_old_code() {
    let project = project();
    project.write("checks/old.sh", "exit 1\n").write("checks/gone.sh", "");
    let before = project.commit();
    std::fs::remove_file(project.path("checks/gone.sh")).unwrap();
    project.write("src/b.py", "ticket = 1\n").write("checks/new.sh", "grep -rq ticket src\n");
    project.write("checks/old.sh", "test ! -e checks/gone.sh\n");
    let script = |name| format!("{{type: command, run: [sh, checks/{name}.sh]}}");
    project.rubric_with(
        "protect: checks\n",
        &[
            item("new", &script("new"), ""),
            item("vacuous", &script("old"), ""),
            item("undone", NO, ""),
            item("gap", NO, "expect: absent"),
        ],
    );
    let expected = ["proven", "survived", "inconclusive", "no-counterexample"];
    assert_eq!(proofs(&project, 1, &["--before", &before]), expected);
    project.run(&["prove", "new", "--before", &before]).exits(0);
    has(&project.run(&["prove", "--before", "nowhere"]).exits(2).err, &["nowhere"]);
}

#[test]
fn a_new_runner_configuration_is_not_taken_for_the_work() {
    let project = project();
    let before = project.commit();
    project.write("tests/test_a.py", "").write("conftest.py", "");
    project.rubric_with("protect: tests\n", &[item("a", "{type: file, path: conftest.py}", "")]);
    assert_eq!(proofs(&project, 1, &["--before", &before]), ["survived"]);
}
