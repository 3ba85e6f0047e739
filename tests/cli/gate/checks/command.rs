use super::blockers;
use crate::gate::*;
use crate::support::*;

const SEND: &[&str] = &["--", "touch", "../sent"];

/// What blocks the command when a probe runs `script`, beside a green probe that names `named`.
#[track_caller]
fn changed_by(script: &str, named: &str) -> Vec<String> {
    let project = Project::with(&[
        (CODE, GREEN),
        (".gitignore", "*.log\nout/\n"),
        ("src/old.log", "a"),
        ("out/deep/app", "a"),
        ("tracked.log", "a"),
        ("../probe.sh", script),
    ]);
    project.link("link", "src").link("away", "../probe.sh").git(&["add", "-f", "tracked.log"]);
    let names = format!("{{type: command, run: ['true', '{named}']}}");
    project.rubric(&[item("a", &command("sh ../probe.sh"), ""), item("b", &names, "")]);
    let gate = project.run(&[&["gate"], SEND].concat());
    let changed: Vec<String> = blockers(&gate.err).into_iter().map(str::to_owned).collect();
    assert_eq!(project.path("../sent").exists(), changed.is_empty(), "{}", gate.err);
    gate.exits(i32::from(!changed.is_empty()));
    changed
}

#[test]
fn the_command_runs_only_after_a_pass_and_owns_standard_output() {
    let (project, _) = guarded();
    let gate = project.shell("cd src; echo in | rubric-audit gate -- sh -c 'cat; ls'").exits(0);
    assert_eq!(gate.out, "in\na.py\n");
    has(&gate.err, &["gate PASS"]);
    project.write(CODE, RED).blocks(SEND);
    assert!(!project.path("../sent").exists());
}

#[test]
fn any_failure_of_the_command_is_1() {
    let (project, _) = guarded();
    has(&project.blocks(&["--", "sh", "-c", "exit 7"]), &["exited with code 7"]);
    has(&project.blocks(&["--", "sh", "-c", "kill -9 $$"]), &["SIGKILL"]);
    has(&project.blocks(&["--", "./absent"]), &["could not start"]);
}

#[test]
fn a_project_file_that_changes_meanwhile_blocks_it() {
    for (script, path) in [
        ("echo b >tracked.log", "tracked.log"),
        ("touch new", "new"),
        ("rm tracked.log", "tracked.log"),
        ("chmod +x tracked.log", "tracked.log"),
        ("ln -sfn ./src link", "link"),
        ("echo >>../probe.sh", "away"),
        ("echo >>rubrics/r.yml", RUBRIC),
    ] {
        assert_eq!(changed_by(script, "nothing"), [path]);
    }
    assert_eq!(changed_by("touch src/a.py new.log out/new; mkdir empty", "src"), [""; 0]);
}

#[test]
fn an_ignored_file_counts_when_a_probe_names_it() {
    let script = "echo b >src/old.log; echo b >out/deep/app";
    assert_eq!(changed_by(script, "."), [""; 0]);
    assert_eq!(changed_by(script, "out/*.txt"), [""; 0]);
    for named in ["src/old.log", "src/*.log"] {
        assert_eq!(changed_by(script, named), ["src/old.log"]);
    }
    for named in ["out", "out/*", "out/deep/app"] {
        assert_eq!(changed_by(script, named), ["out/deep/app"]);
    }
}

#[test]
fn without_a_command_probes_may_write() {
    let project = Project::new();
    project.rubric(&[item("a", &command("touch new"), "")]).passes(&[]);
}

#[test]
fn the_whole_checkout_is_watched_and_a_root_that_it_ignores_too() {
    for (probe, path) in [("touch ../$0.txt", "sh.txt"), ("touch $0.txt", "error: sh.txt")] {
        let project = Project::with(&[(".gitignore", "app/\n")]);
        project.write("app/rubrics/r.yml", format!("items:\n{}", item("a", &command(probe), "")));
        has(&project.blocks(&[&["--root", "app"], SEND].concat()), &[path, "changed while"]);
    }
}

#[test]
fn a_folder_that_cannot_be_listed_blocks_it() {
    let project = Project::with(&[(".gitignore", "*.log\n"), ("a.log", "")]);
    project.rubric(&[item("a", &command("true"), "")]).write(".git/index", "damaged");
    has(&project.blocks(SEND), &["could not tell whether it is tracked"]);
}
