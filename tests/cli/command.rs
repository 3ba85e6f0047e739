//! What `command` observes, and how processes end.

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, eventually, grep, has, is_running, item, lacks};

fn command(keys: &str) -> String {
    format!("{{type: command, {keys}}}")
}

#[test]
fn only_a_fail_code_means_no() {
    let project = Project::new();
    project.observes(Found, &command("run: [cat]"));
    let evidence =
        project.observes(NotFound, &command("run: 'echo $((6*7)); echo $((7*7)) >&2; exit 1'"));
    has(&evidence, &["code 1", "42", "49"]);
    project.observes(NotFound, &command("run: exit 3, fail_codes: 3"));
    has(&project.observes(Unknown, &command("run: exit 1, fail_codes: [3]")), &["fail_codes"]);
    has(&project.observes(Unknown, &command("run: kill -9 $$")), &["SIGKILL"]);
    has(&project.observes(Unknown, &command("run: [not-installed]")), &["not installed"]);
    project.observes(Unknown, &command("run: not-installed"));
    has(&project.observes(Unknown, &command("run: 'true', cwd: gone")), &["gone"]);
}

#[test]
fn stdout_must_match_on_some_line_however_early() {
    let project = Project::new();
    project
        .observes(Found, &command(r"run: 'printf ''0.4.0\r\n''; seq 200000', stdout: '^0\.4\.0$'"));
    project.observes(Found, &command("run: printf last, stdout: ^last$"));
    project.observes(NotFound, &command("run: echo wanted >&2, stdout: wanted"));
    project.observes(NotFound, &command("run: echo wanted; exit 1, stdout: wanted"));
    has(
        &project.observes(Unknown, &command("run: head -c 17000000 /dev/zero, stdout: x")),
        &["16 MiB"],
    );
}

#[test]
fn a_list_has_no_shell_and_cwd_and_env_apply() {
    let project = Project::with(&[("sub/here", "")]).env("GIT_DIR", "elsewhere");
    project.observes(Found, &command("run: [test, '$HOME', '!=', '']"));
    project
        .observes(Found, &command("run: 'test -f here && test $N = 010', cwd: sub, env: {N: 010}"));
    project.observes(Found, &command("run: 'test -z \"$GIT_DIR\"'"));
}

#[test]
fn commands_run_in_order_and_after_everything_that_reads() {
    let project = Project::with(&[("src/a.py", "x = 1\n")]);
    project.rubric(&[
        item("writes", &command("run: 'sleep 0.2; echo needle > src/a.py'"), ""),
        item("sees-it", &command("run: grep -q needle src/a.py"), ""),
        item("came-first", &grep("needle"), ""),
    ]);
    assert_eq!(project.outcomes(&[]), ["implemented", "implemented", "missing"]);
}

#[test]
fn no_child_outlives_its_command_or_its_timeout() {
    let project = Project::new();
    for (keys, outcome) in [
        ("run: 'sleep 600 & echo $! > ../pid'", "implemented"),
        ("run: 'trap \"\" TERM; sleep 600 & echo $! > ../pid; wait'", "unmeasured"),
    ] {
        project.rubric_with("defaults: {timeout: 3s}\n", &[item("a", &command(keys), "")]);
        assert_eq!(project.outcomes(&[]), [outcome]);
        eventually("the child ends", || !is_running(&project.read("../pid")));
    }
}

#[test]
fn a_probe_that_gives_both_answers_upholds_neither() {
    let flaky = command("run: 'test ! -f ../ran && touch ../ran'");
    has(&Project::new().observes(Unknown, &flaky), &["both answers"]);
}

#[test]
fn no_exec_runs_nothing_and_still_reads() {
    let project = Project::with(&[("src/a.py", "needle = 1\n")]);
    let touch = command("run: touch ran");
    project.rubric(&[
        item("a", &touch, ""),
        item("b", &format!("{{type: not, of: {touch}}}"), "expect: absent"),
        item("c", "{type: pytest, node: src/a.py}", ""),
        item("d", &grep("needle"), ""),
    ]);
    assert_eq!(
        project.outcomes(&["--no-exec"]),
        ["unmeasured", "unmeasured", "unmeasured", "implemented"]
    );
    project.run(&["explain", "a", "--no-exec"]).exits(0);
    assert!(!project.path("ran").exists());
}

#[test]
fn markdown_leaves_out_what_a_process_printed() {
    let project = Project::new();
    project.rubric(&[item("a", &command("run: 'pwd; exit 1'"), "")]);
    let root = project.root.to_str().unwrap();
    lacks(&project.run(&[]).exits(0).out, &[root]);
    has(&project.run(&["--format", "text"]).exits(0).out, &[root]);
}

#[test]
fn the_default_environment_reaches_every_probe_and_a_probes_own_wins() {
    let project = Project::new();
    project.rubric_with(
        "defaults: {env: {MODE: offline, TZ: UTC}}\n",
        &[
            item("a", "{type: command, run: 'test $MODE$TZ = offlineUTC'}", ""),
            item("b", "{type: command, run: 'test $MODE$TZ = ownUTC', env: {MODE: own}}", ""),
        ],
    );
    assert_eq!(project.outcomes(&[]), ["implemented"; 2]);
    has(&project.run(&["explain", "b"]).out, &["export MODE=offline; export TZ=UTC; MODE=own sh"]);
}
