//! `init`, `lint`, `explain` and `completions`.

use crate::support::{Project, has, item};

#[test]
fn init_writes_a_rubric_that_lints_and_fails_the_gate() {
    let project = Project::with(&[("README.md", "A project.\n")]);
    project.run(&["init"]).exits(0);
    has(&project.run(&["lint"]).exits(0).out, &["rubrics/rubric.yml is valid"]);
    project.run(&["--gate"]).exits(1);
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::with(&[("docs/rubrics/mine.yml", "mine")]);
    has(&project.run(&["init"]).exits(2).err, &["docs/rubrics/mine.yml"]);
    project.run(&["init", "--rubric", "docs/rubrics/mine.yml"]).exits(2);
    project.run(&["init", "--rubric", "docs/rubrics/second.yml"]).exits(0);
    assert_eq!(project.read("docs/rubrics/mine.yml"), "mine");
}

#[test]
fn lint_runs_no_probe() {
    let project = Project::new();
    project.rubric(&[item("a", "{type: command, run: touch ran}", "")]).run(&["lint"]).exits(0);
    assert!(!project.path("ran").exists());
    project.rubric(&[item("a", "{type: command}", "")]).run(&["lint"]).exits(2);
}

#[test]
fn an_option_of_the_audit_is_not_dropped_silently_before_a_command() {
    let project = Project::new();
    project.rubric(&[item("a", "{type: todo}", "")]);
    project.run(&["--gate", "lint"]).exits(2);
    project.run(&["--root", ".", "lint"]).exits(0);
}

#[test]
fn explain_shows_the_work_behind_a_verdict() {
    let project = Project::with(&[
        ("src/a.py", "def retry():\n    return retry\n"),
        ("src/b.py", "# def backoff\n"),
        ("src/logo.png", "\0"),
        ("src/old/c.py", ""),
        ("src/out/d.py", ""),
        (".gitignore", "out/\n"),
    ]);
    let search =
        "{type: grep, pattern: 'def (retry|backoff)|return', paths: [src, lib], exclude: src/old}";
    let test = "{type: pytest, node: 'src/a.py::test_a[x y]', env: {MODE: a b}}";
    project.rubric(&[item("retries", &format!("{{type: any, of: [{search}, {test}]}}"), "")]);
    insta::assert_snapshot!(project.run(&["explain", "retries", "--no-exec"]).exits(0).out);
    has(&project.run(&["explain", "retrys"]).exits(2).err, &["did you mean `retries`"]);
}

#[test]
fn completions_work_in_bash() {
    let project = Project::new();
    project.write("completion", project.run(&["completions", "bash"]).exits(0).out);
    let ask = "source completion; COMP_WORDS=(rubric-audit expl); COMP_CWORD=1; \
               $(complete -p rubric-audit | grep -o \"_rubric[_a-z-]*\") rubric-audit expl rubric-audit; echo $COMPREPLY";
    assert_eq!(project.shell(&format!("bash -c '{ask}'")).exits(0).out, "explain\n");
}
