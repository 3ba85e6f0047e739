//! How programs are found, and how they end.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;

use super::command;
use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{BINARY, Project, Run, eventually, has, item};

/// Starts a grandchild, which keeps the file `held` open for as long as it lives.
const FAMILY: &str = "import os, subprocess, sys, time
subprocess.Popen([sys.executable, '-c', 'import time; f = open(\"held\", \"w\"); time.sleep(600)'])
while not os.path.exists('held'): time.sleep(0.01)
time.sleep(float(sys.argv[1]))
";

fn is_held(project: &Project) -> bool {
    File::options().read(true).share_mode(0).open(project.path("held")).is_err()
}

#[test]
fn a_program_is_found_by_pathext_from_the_folder_that_it_runs_in() {
    let project = Project::with(&[
        ("sub/check.cmd", "@echo got %~1\r\n@exit /b %CODE%\r\n"),
        ("tools/lint.bat", "@exit /b 0\r\n"),
        ("tools/lint", "not this one"),
    ]);
    let check = |more: &str| command(&format!("run: [./check, two words], cwd: sub, {more}"));
    project.observes(Found, &check("env: {CODE: 0}, stdout: '^got two words$'"));
    project.observes(NotFound, &check("env: {CODE: 1}"));
    project.observes(Unknown, &check("env: {CODE: 9009}"));
    project.observes(Found, &command("run: [lint], env: {Path: tools}"));
    has(&project.observes(Unknown, &command("run: [check], cwd: sub")), &["not installed"]);
}

#[test]
fn a_string_runs_in_gits_shell_just_as_it_was_written() {
    let project = Project::with(&[("script", "#!/bin/sh\ntest \"$1\" = '*'\n")]);
    project.observes(NotFound, &command("run: exit 1"));
    let script = r#"printf '%s|' 'a\\b' "c d" '*' '{e,f}' \"; test -f script"#;
    let keys = format!(r#"run: {script:?}, stdout: '^a\\\\b\|c d\|\*\|\{{e,f\}}\|"\|$'"#);
    project.observes(Found, &command(&keys));
    project.observes(Found, &command("run: [./script, '*']"));
    project.observes(NotFound, &command("run: [./script, other]"));
}

#[test]
fn without_that_shell_a_string_is_unmeasured() {
    let project = Project::new();
    let path = std::env::var_os("PATH").unwrap();
    let lacks_a_shell = |folder: &std::path::PathBuf| {
        !["git.exe", "sh.exe"].iter().any(|name| folder.join(name).exists())
    };
    let path = std::env::join_paths(std::env::split_paths(&path).filter(lacks_a_shell)).unwrap();
    let evidence = project.env("PATH", path).observes(Unknown, &command("run: exit 1"));
    has(&evidence, &["the `sh` that comes with git"]);
}

#[test]
fn a_crash_is_not_a_no() {
    let project = Project::new();
    for (status, shown) in [("-1073741819", "0xC0000005"), ("-1", "0xFFFFFFFF")] {
        let run = format!("run: [python, -c, 'import os; os._exit({status})']");
        has(&project.observes(Unknown, &command(&run)), &["crashed", shown]);
    }
}

#[test]
fn all_that_was_printed_is_read() {
    let print = "import sys; print(*range(200000), sep=chr(10)); print(6 * 7, file=sys.stderr)";
    let run = |stdout| command(&format!("run: [python, -c, '{print}'], stdout: '{stdout}'"));
    Project::new().observes(Found, &run("^199999$"));
    has(&Project::new().observes(NotFound, &run("^200000$")), &["199999", "42"]);
}

#[test]
fn no_child_outlives_its_command_or_its_timeout() {
    for (keys, outcome) in [("0]", "implemented"), ("600], timeout: 20s", "unmeasured")] {
        let project = Project::with(&[("family.py", FAMILY)]);
        project.rubric(&[item("a", &command(&format!("run: [python, family.py, {keys}")), "")]);
        assert_eq!(project.outcomes(&[]), [outcome]);
        eventually("the grandchild ended", || !is_held(&project));
    }
}

#[test]
fn no_child_outlives_the_program_when_that_is_killed() {
    let project = Project::with(&[("family.py", FAMILY)]);
    project.rubric(&[item("a", &command("run: [python, family.py, 600]"), "")]);
    let mut audit = project.command(BINARY).stdout(Stdio::null()).spawn().unwrap();
    eventually("the grandchild started", || project.path("held").exists());
    audit.kill().unwrap();
    audit.wait().unwrap();
    eventually("the grandchild ended", || !is_held(&project));
}

#[test]
fn ctrl_c_ends_every_child_and_fails_the_gate() {
    // It has a console of its own, so the event reaches no other test.
    let press = "import ctypes, os, signal, subprocess, sys, time
gate = subprocess.Popen([sys.argv[1], 'gate'], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
while not os.path.exists('held'): time.sleep(0.01)
signal.signal(signal.SIGINT, lambda *_: None)
ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
open('../said', 'wb').write(gate.stdout.read())
sys.exit(gate.wait())
";
    let start = "import subprocess, sys
sys.exit(subprocess.call([sys.executable, *sys.argv[1:]], creationflags=subprocess.CREATE_NO_WINDOW))
";
    let project = Project::with(&[("family.py", FAMILY), ("press.py", press)]);
    project.rubric(&[item("a", &command("run: [python, family.py, 600]"), "")]);
    let mut python = project.command("python");
    Run::of(python.args(["-c", start, "press.py", BINARY]), "").exits(1);
    has(&project.read("../said"), &["interrupted"]);
    eventually("the grandchild ended", || !is_held(&project));
}
