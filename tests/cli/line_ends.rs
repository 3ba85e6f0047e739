//! A checkout in which git converted the line ends, as it does on Windows.

use crate::support::{Project, grep, has, item};

const HEAD: &str = "protect: [checks]\nsource: {files: rules.md}\n";

fn project() -> Project {
    let project = Project::with(&[
        ("src/a.py", "def needle():\n    return 1\n"),
        ("checks/test_a.py", "def test_a():\n    assert True\n"),
        ("rules.md", "# Rule\n\nThere must be\na needle.\n"),
    ]);
    project.write("checks/western.txt", b"a\xF1o\n");
    let symbol = "{type: symbol, name: needle, paths: src}";
    let items = [item("a", &grep("return 1$"), "quote: must be a needle"), item("b", symbol, "")];
    project.rubric_with(HEAD, &items);
    project
}

#[track_caller]
fn convert(project: &Project) {
    project.git(&["config", "core.autocrlf", "true"]);
    project.git(&["rm", "-rq", "."]);
    project.git(&["reset", "-q", "--hard"]);
    assert!(project.read("src/a.py").ends_with("\r\n"));
}

#[test]
fn the_verdicts_and_digests_stay() {
    let project = project();
    project.commit();
    project.run(&["archive", "v1"]).exits(0);
    project.run(&["--out", "AUDIT.md"]).exits(0);
    project.commit();
    let before = project.audit(&[]);
    convert(&project);
    assert_eq!(project.audit(&[]), before);
    project.run(&["--out", "AUDIT.md", "--check"]).exits(0);
    project.run(&["replay", "v1"]).exits(0);
    project.run(&["archive", "v2"]).exits(0);
}

#[test]
fn a_protected_file_differs_only_if_it_was_edited() {
    let project = project();
    project.commit();
    convert(&project);
    let gates: [&[&str]; 3] = [
        &["gate", "--trusted", "main"],
        &["gate", "--trusted", "main", "--staged"],
        &["gate", "--base", "main"],
    ];
    for gate in gates {
        project.run(gate).exits(0);
    }
    project.write("checks/test_a.py", "def test_a():\r\n    assert None\r\n");
    project.git(&["add", "-A"]);
    for gate in gates {
        has(&project.run(gate).exits(1).out, &["checks/test_a.py"]);
    }
}

/// With a carriage return the script looks for another folder, and so passes.
#[test]
#[cfg(unix)]
fn a_script_that_they_change_differs() {
    let project = project();
    project.write("checks/run.sh", "test ! -d src\nexit $? #\n");
    project.write("checks/Makefile", "all:\n\ttest ! -d src\n").commit();
    project.shell("sh checks/run.sh").exits(1);
    convert(&project);
    project.shell("sh checks/run.sh").exits(0);
    let refusal = project.run(&["gate", "--trusted", "main"]).exits(1).out;
    has(&refusal, &["checks/run.sh", "checks/Makefile", "eol=lf"]);
    assert!(!refusal.contains("test_a.py"), "{refusal}");
    has(&project.run(&["gate", "--base", "main"]).exits(1).out, &["checks/run.sh"]);
}

#[test]
#[cfg(unix)]
fn a_review_holds() {
    let project = project();
    project.shell("ssh-keygen -q -t ed25519 -N '' -C test -f ../key").exits(0);
    let reviews = format!(
        "reviewers: [{{name: owner, kind: human, key: '{}'}}]\n\
         reviews: [{{id: scope, question: In scope?, paths: [src]}}]\n",
        project.read("../key.pub").trim()
    );
    project.rubric_with(&reviews, &[item("a", &grep("needle"), "")]);
    let review = ["review", "scope", "--key", "../key", "--score", "2", "--cite", "src/a.py:1"];
    project.run(&review).exits(0);
    project.commit();
    convert(&project);
    project.run(&["gate"]).exits(0);
    project.write("src/a.py", "needle\r\n").run(&["gate"]).exits(1);
}
