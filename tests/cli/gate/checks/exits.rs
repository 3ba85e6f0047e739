use std::process::Stdio;

use crate::gate::*;
use crate::support::*;

#[test]
fn only_a_pass_exits_0() {
    let (project, _) = guarded();
    assert_eq!(project.passes(&[]), "gate PASS: required 1 of 1 item in rubrics/r.yml\n");
    has(&project.blocks(&["tiket"]), &["did you mean `ticket`?", "no item was decided"]);
    has(&project.blocks(&["--trusted", "nothing"]), &["no commit `nothing`"]);
    for arguments in [&["--bogus"][..], &["--trusted"], &["--trusted", ""], &[""], &["--root", "x"]]
    {
        lacks(&project.blocks(arguments), &["PASS"]);
    }
    project.run(&["--json", "gate"]).exits(1);
    project.run(&["--bogus", "gate"]).exits(1);
}

#[test]
fn help_is_no_pass() {
    let (project, _) = guarded();
    has(&project.blocks(&["--help"]), &["--trusted"]);
    has(&project.run(&["help", "gate"]).exits(0).out, &["--trusted"]);
}

#[test]
fn what_could_not_be_measured_blocks() {
    let project = Project::new();
    has(&project.blocks(&[]), &["there is no rubric"]);
    let slow = "{type: command, run: 'sleep 600', timeout: 10ms}";
    project.rubric(&[item("later", "{type: todo}", ""), item("slow", slow, "")]);
    has(&project.blocks(&[]), &["later: could not look", "slow: could not look", "(2 reasons)"]);
}

#[test]
fn selectors_choose_what_is_required() {
    let project = Project::with(&[(CODE, GREEN)]);
    project.rubric(&[
        item("a", &grep("needle"), "tags: fast"),
        item("b", &grep("absent"), "expect: absent"),
        item("c", &grep("needle"), "expect: absent"),
    ]);
    has(&project.passes(&["fast"]), &["required 1 of 3 items"]);
    has(&project.passes(&["fast, b"]), &["required 2 of 3 items"]);
    has(&project.blocks(&["a", "c"]), &["c: the gap has closed"]);
}

#[test]
fn a_failed_write_exits_1() {
    let (project, _) = guarded();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let gate = project.command(BINARY).arg("gate").stdout(writer).output().unwrap();
    assert_eq!(gate.status.code(), Some(1));
}

#[test]
fn a_signal_exits_1_and_ends_what_runs() {
    let waits = "echo $$ >../pid.new; mv ../pid.new ../pid; exec sleep 600";
    for (probe, arguments) in [(waits, &["gate"][..]), ("true", &["gate", "--", "sh", "-c", waits])]
    {
        let project = Project::new();
        project.rubric(&[item("a", &command(probe), "")]);
        let mut gate =
            project.command(BINARY).args(arguments).stderr(Stdio::null()).spawn().unwrap();
        eventually("it starts", || project.path("../pid").exists());
        project.shell(&format!("kill {}", gate.id())).exits(0);
        assert_eq!(gate.wait().unwrap().code(), Some(1));
        eventually("it ends", || !is_running(&project.read("../pid")));
    }
}

#[test]
fn too_little_coverage_and_a_withdrawn_question_block_whatever_is_selected() {
    let project = Project::with(&[(CODE, GREEN), ("spec.md", "# A\nFirst.\n# B\nSecond.\n")]);
    let (kept, asked) = (item("a", &grep("needle"), ""), item("b", &grep("x"), "predict: fail"));
    project.rubric(&[kept.clone(), asked]).run(&["challenge"]).exits(0);
    let head = "source: {files: spec.md, min_coverage: 50, min_coverage_reason: Half.}\n";
    project.rubric_with(head, &[kept]);
    for selectors in [&[][..], &["a"]] {
        has(&project.blocks(selectors), &["error: coverage: ", "error: b: ", "(2 reasons)"]);
    }
}
