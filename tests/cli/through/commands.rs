//! Every command that measures sees `through`.

use super::{BLOCKS, LOOP, pytest};
use crate::support::{Project, has, item, lacks};

const HOLLOW: &str = "from loop import Loop\ndef test_blocks():\n    Loop().step('rm')\n";

fn project() -> Project {
    let project = Project::with(&[("loop.py", LOOP), ("test_loop.py", BLOCKS)]).using("python");
    project.rubric(&[item("safe", &pytest("test_loop.py", "is_safe"), "")]).commit();
    project
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn a_test_that_is_hollowed_out_blocks_and_regresses() {
    let project = project();
    project.run(&["gate"]).exits(0);
    project.run(&["archive", "first"]).exits(0);
    project.commit();

    project.write("test_loop.py", HOLLOW);
    has(&project.run(&["gate"]).exits(1).text(), &["not proven", "passes without it"]);
    has(&project.run(&["explain", "safe"]).text(), &["passes without it", "loop.py:3"]);
    assert_eq!(project.run(&["diff", "HEAD", "--json"]).exits(1).json()["regressed"][0], "safe");
    project.run(&["replay", "first"]).exits(0);
    project.run(&["gate", "--staged"]).exits(0);

    project.git(&["add", "-A"]);
    project.write("test_loop.py", BLOCKS);
    has(&project.run(&["gate", "--staged"]).exits(1).text(), &["passes without it"]);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn evidence_cites_the_users_line_and_no_copy() {
    let project = project();
    let result = &project.audit(&[])["results"][0];
    assert_eq!(result["locations"][0]["line"], 3);
    assert_eq!(result["locations"][0]["text"], "def is_safe(action):");
    lacks(&result.to_string(), &[&std::env::temp_dir().to_string_lossy()]);

    project.run(&["--out", "AUDIT.md", "--out", "audit.html"]).exits(0);
    has(&project.read("AUDIT.md"), &["| ⭐ **proven** |", "([`loop.py`](loop.py))"]);
    has(&project.read("audit.html"), &["★ proven", r#"<a href="loop.py#L3">"#]);
}

#[test]
fn no_exec_runs_none_of_it() {
    let project = Project::with(&[("loop.py", LOOP)]);
    project.rubric(&[item("a", "{type: command, run: touch ../ran, through: is_safe}", "")]);
    assert_eq!(project.outcomes(&["--no-exec"]), ["unmeasured"]);
    assert!(!project.path("../ran").exists());
}

#[test]
fn a_name_added_to_through_softens_nothing_but_a_lost_one_does() {
    let project = Project::with(&[("loop.py", LOOP)]);
    let tied_to = |through: &str| {
        project.rubric(&[item("a", &format!("{{type: command, run: 'true', {through}}}"), "")])
    };
    let softened = || project.run(&["diff", "HEAD", "--json"]).json()["softened"].clone();
    tied_to("through: note").commit();
    tied_to("through: [is_safe, note]");
    assert_eq!(softened(), serde_json::json!([]));
    tied_to("");
    assert_eq!(softened(), serde_json::json!(["a"]));
}
