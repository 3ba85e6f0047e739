//! Injected faults. None may give a green, half a file or a stray process.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::support::{BINARY, Project, Run, column, eventually, grep, has, is_running, item};

const CLEAN: (&str, &str) = ("src/a.py", "x = 1\n");
const NOBODY: u32 = 65534;

fn gap(id: &str, probe: &str) -> String {
    item(id, probe, "expect: absent")
}

fn files_in(project: &Project, folder: &str) -> usize {
    fs::read_dir(project.path(folder)).unwrap().count()
}

#[test]
fn what_cannot_be_read_is_not_absent() {
    let project = Project::with(&[
        CLEAN,
        ("src/secret.py", "needle"),
        ("lib/a.py", ""),
        ("lib/secret/b.py", "needle"),
    ]);
    project.rubric(&[
        gap("file", &grep("needle")),
        gap("folder", "{type: grep, pattern: needle, paths: lib}"),
        gap("glob", "{type: grep, pattern: needle, paths: 'lib/**/*.py'}"),
        gap("path", "{type: file, path: lib/secret/b.py}"),
        gap("paths", "{type: file, path: '**/b.py'}"),
    ]);
    // Root reads everything, and another user may not be able to reach the build folder.
    project
        .shell(&format!(
            "cp '{BINARY}' ../audit && chmod -R a+rX .. && chmod 0 src/secret.py lib/secret"
        ))
        .exits(0);
    let mut audit = project.command(project.path("../audit"));
    if geteuid().is_root() {
        audit.uid(NOBODY).gid(NOBODY);
    }
    let results = &Run::of(audit.arg("--json"), "").exits(0).json()["results"];
    project.shell("chmod 700 lib/secret").exits(0);
    assert_eq!(column(results, "outcome"), ["unmeasured"; 5]);
    column(results, "evidence")
        .iter()
        .for_each(|evidence| has(evidence, &["secret", "Permission denied"]));
}

/// The walk asks git about the ignored file. This `git` removes what was just listed.
#[test]
fn what_vanishes_during_the_walk_is_not_absent() {
    for victim in ["src/z.py", "src/z/b.py"] {
        let git = format!("#!/bin/sh\nrm -r {}\n", victim.trim_end_matches("/b.py"));
        let project = Project::with(&[
            CLEAN,
            (victim, "needle"),
            ("src/ignored", ""),
            (".gitignore", "ignored"),
            ("../bin/git", &git),
        ]);
        project.rubric(&[gap("a", &grep("needle"))]).shell("chmod +x ../bin/git").exits(0);
        let bin = project.path("../bin");
        let results = &project.on_path(&bin).audit(&[])["results"];
        assert_eq!(column(results, "outcome"), ["unmeasured"]);
        has(&column(results, "evidence")[0], &["src/z"]);
    }
}

#[test]
fn few_file_descriptors_give_the_right_answer_or_none() {
    let project = Project::with(&[("src/z.py", "needle = 1\n"), (".gitignore", "z.py")]);
    project.git(&["add", "-f", "src/z.py"]);
    for n in 0..300 {
        project.write(format!("src/{}/{n}.py", n % 30), "x = 1\n");
    }
    project
        .rubric(&[gap("search", &grep("needle")), gap("command", "{type: command, run: 'true'}")]);
    let audit = |limit: usize| {
        project.shell(&format!("ulimit -n {limit}; exec rubric-audit --json --jobs 8"))
    };
    assert_eq!(column(&audit(32).exits(0).json()["results"], "outcome"), ["gap-closed"; 2]);
    for run in (4..16).map(audit) {
        assert!(matches!(run.code, Some(0 | 2)) && !run.out.contains("\"pass\""), "{}", run.text());
    }
}

#[test]
fn a_full_disk_is_no_report_and_loses_no_file() {
    let project = Project::with(&[("docs/AUDIT.md", "kept")]);
    project.rubric(
        &(0..100)
            .map(|n| item(&format!("i{n}"), "{type: file, path: rubrics}", ""))
            .collect::<Vec<_>>(),
    );
    has(&project.shell("rubric-audit --gate >/dev/full").exits(2).err, &["No space left"]);
    project.run(&["--gate", "--out", "/dev/full"]).exits(2);
    // A limit on the size of files fails a write part of the way, as a full disk does.
    let run = project.shell(
        "trap '' XFSZ; ulimit -f 1; rubric-audit --gate --out docs/a.svg --out docs/AUDIT.md",
    );
    has(&run.exits(2).err, &["cannot write docs/"]);
    assert_eq!((&*project.read("docs/AUDIT.md"), files_in(&project, "docs")), ("kept", 1));
}

#[test]
fn a_closed_pipe_never_passes_the_gate() {
    let project = Project::with(&[CLEAN]);
    for (pattern, code) in [("needle", 1), ("x", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        project.rubric(&[item("a", &grep(pattern), "")]);
        let ended =
            project.command(BINARY).arg("--gate").stdout(writer).stderr(Stdio::null()).status();
        assert_eq!(ended.unwrap().code(), Some(code));
    }
}

#[test]
fn a_signal_during_a_probe_leaves_nothing_behind() {
    let hang = "#!/bin/sh\ntrap '' INT TERM\nsleep 600 &\necho $! > ../pid.new && mv ../pid.new ../pid\nwait\n";
    for (signal, probe) in [
        (Signal::INT, "{type: command, run: ./hang}"),
        (Signal::TERM, "{type: pytest, node: hang}"),
    ] {
        let project = Project::with(&[("hang", hang), ("AUDIT.md", "kept"), ("../temp/kept", "")]);
        project
            .rubric_with("defaults: {python: ./hang}\n", &[gap("a", probe)])
            .shell("chmod +x hang")
            .exits(0);
        let mut audit = project.command(BINARY);
        let mut audit = audit
            .args(["--out", "AUDIT.md"])
            .env("TMPDIR", project.path("../temp"))
            .spawn()
            .unwrap();
        eventually("the probe starts", || project.path("../pid").exists());
        kill_process(Pid::from_child(&audit), signal).unwrap();
        assert_eq!(audit.wait().unwrap().signal(), Some(signal.as_raw()));
        eventually("the probe's child ends", || !is_running(&project.read("../pid")));
        assert_eq!((&*project.read("AUDIT.md"), files_in(&project, "../temp")), ("kept", 1));
    }
}

#[test]
fn a_hangup_ends_an_audit_unless_it_runs_under_nohup() {
    let project = Project::new();
    project.rubric(&[item("a", "{type: command, run: 'kill -HUP $PPID; sleep 1'}", "")]);
    project.shell("nohup rubric-audit --gate").exits(0);
    assert_eq!(project.shell("exec env --default-signal=HUP rubric-audit --gate").code, None);
}

#[test]
fn two_audits_at_once_write_one_whole_report() {
    let project = Project::with(&[CLEAN]);
    // Each waits for the other, so that they do overlap.
    let meet = "{type: command, run: 'touch ../here.$$; until test $(ls ../here.* | wc -l) -gt 1; do sleep 0.01; done'}";
    project.rubric(&[
        item("meet", meet, ""),
        gap("a", "{type: grep, pattern: needle, paths: ., in: anywhere}"),
    ]);
    project.shell("rubric-audit --gate --out docs/AUDIT.md & rubric-audit --gate --out docs/AUDIT.md && wait $!").exits(0);
    project.run(&["--out", "docs/AUDIT.md", "--check"]).exits(0);
    assert_eq!(files_in(&project, "docs"), 1);
}
