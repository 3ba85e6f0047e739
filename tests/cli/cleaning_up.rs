//! No folder and no process is left behind, and nothing is removed that is not ours.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};

use crate::support::{BINARY, Project, eventually, item};

const EDIT: &str = "counterexample: {file: limit, replace: '1', with: '2'}";

fn command(id: &str, run: &str) -> String {
    item(id, &format!("{{type: command, run: {}}}", serde_json::json!(run)), EDIT)
}

/// Its temporary folders go to `../temp`, and its probes know the folder above it as `$ABOVE`.
fn project() -> Project {
    let project = Project::with(&[("limit", "1\n"), ("src/a.py", "")]);
    let above = project.root.parent().unwrap().to_owned();
    fs::create_dir(above.join("temp")).unwrap();
    project.env("TMPDIR", above.join("temp")).env("ABOVE", above)
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_read_only_folder_is_no_obstacle() {
    let project = project();
    let run = "grep -q 1 limit; code=$?; mkdir -p made/deep && : >made/deep/x || exit 2; \
               chmod 0 made/deep; chmod 500 made src .; exit $code";
    project.rubric(&[command("a", run), command("b", run)]);
    // Permissions do not bind root until it gives up its privileges.
    let bound = "$(test $(id -u) != 0 || echo setpriv --bounding-set=-all --inh-caps=-all)";
    project.shell(&format!("{bound} sh -c 'mkdir -m 500 ro; ! touch ro/x'")).exits(0);
    project.shell(&format!("{bound} rubric-audit prove")).exits(0);
    assert_eq!(names_in(&project.path("../temp")), [""; 0]);
}

/// Starts `prove` on the item of that name, whose probe waits for the file `../go`.
fn start(project: &Project, id: &str) -> Child {
    let mut prove = project.command(BINARY);
    let prove = prove.args(["prove", id]).stdout(Stdio::null()).spawn().unwrap();
    eventually("the probe starts", || project.path("..").join(id).exists());
    prove
}

#[test]
fn a_later_run_removes_what_a_killed_one_left_and_nothing_else() {
    let project = project();
    let waiting = |id| {
        let wait = "while test -d $ABOVE -a ! -e $ABOVE/go; do sleep 0.05; done";
        command(id, &format!(": >$ABOVE/{id}; {wait}; grep 1 limit"))
    };
    project.rubric(&[waiting("killed"), waiting("alive"), command("later", "grep 1 limit")]);
    let temp = project.path("../temp");
    let mut killed = start(&project, "killed");
    let abandoned = names_in(&temp).remove(0);
    let mut alive = start(&project, "alive");
    killed.kill().unwrap();
    killed.wait().unwrap();
    let keep = format!("cp -R {abandoned} rubric-audit-kept && mkdir rubric-audit-clone");
    project.shell(&format!("cd $TMPDIR && {keep} && ln -s {abandoned} rubric-audit-link")).exits(0);

    project.run(&["prove", "later"]).exits(0);
    assert!(!temp.join(abandoned).exists());
    project.write("../go", "");
    assert!(alive.wait().unwrap().success());
    let mut left = names_in(&temp);
    left.sort();
    assert_eq!(left, ["rubric-audit-clone", "rubric-audit-kept", "rubric-audit-link"]);
}

#[cfg(target_os = "linux")]
mod strays {
    use super::*;
    use crate::support::is_running;

    /// Starts a process in a session of its own, with no environment, which ignores SIGTERM and
    /// has a child in yet another session. That child's id goes to `../NAME`.
    fn escape(name: &str) -> String {
        let inner = format!("setsid sleep 600 & echo \\$! >$ABOVE/{name}; trap '' TERM; wait");
        let wait = format!("until test -s $ABOVE/{name}; do sleep 0.01; done");
        format!("rm -f $ABOVE/{name}; env -i $(command -v setsid) sh -c \"{inner}\" & {wait}")
    }

    #[test]
    fn one_serves_the_later_probes_and_ends_with_the_audit() {
        let project = project();
        project.rubric(&[command("a", &escape("pid")), command("b", "kill -0 $(cat $ABOVE/pid)")]);
        assert_eq!(project.outcomes(&[]), ["implemented"; 2]);
        assert!(!is_running(&project.read("../pid")));
    }

    #[test]
    fn one_ends_with_a_timeout_and_with_its_scratch_run() {
        let project = project();
        let hanging = serde_json::json!(escape("pid") + "; sleep 600");
        let hanging = item("a", &format!("{{type: command, run: {hanging}, timeout: 3}}"), "");
        let is_gone = "! kill -0 $(cat $ABOVE/pid)";
        project.rubric(&[hanging, command("b", is_gone)]);
        assert_eq!(project.outcomes(&[]), ["unmeasured", "implemented"]);

        let run = format!("{is_gone} || exit 2; {}; grep 1 limit", escape("pid"));
        project.rubric(&[command("a", &run)]).run(&["prove"]).exits(0);
    }

    #[test]
    fn one_ends_on_a_signal() {
        let project = project();
        project.rubric(&[command("a", &(escape("pid") + "; : >$ABOVE/a; sleep 600"))]);
        let mut prove = start(&project, "a");
        project.shell(&format!("kill -TERM {}", prove.id())).exits(0);
        prove.wait().unwrap();
        assert!(!is_running(&project.read("../pid")));
    }

    #[test]
    fn a_probe_sees_its_own_orphan_end() {
        let project = project();
        let run = "(sleep 0.1 & echo $! >pid); while kill -0 $(cat pid); do sleep 0.01; done";
        project.rubric(&[command("a", run)]);
        assert_eq!(project.outcomes(&[]), ["implemented"]);
    }

    #[test]
    fn what_no_probe_started_lives_on() {
        let project = project();
        project.rubric(&[command("a", "true")]);
        let daemon = |name| format!("setsid sleep 600 >/dev/null 2>&1 & echo $! >../{name}");
        project.shell(&format!("{}; exec rubric-audit", daemon("inherited"))).exits(0);
        project.run(&["gate", "--", "sh", "-c", &daemon("deployed")]).exits(0);
        for pid in ["../inherited", "../deployed"].map(|file| project.read(file)) {
            assert!(is_running(&pid));
            project.shell(&format!("kill {pid}")).exits(0);
        }
    }
}
