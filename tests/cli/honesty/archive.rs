//! `archive` and `replay`.

use serde_json::json;

use super::{NO, YES, damaged, edit, json_of, project};
use crate::support::{Project, RUBRIC, column, has, item};

const COPY: &str = "rubrics/archive/v1.yml";
const RECORD: &str = "rubrics/archive/v1.json";

fn archive(project: &Project, name: &str) {
    project.commit();
    project.run(&["archive", name]).exits(0);
    project.commit();
}

fn archived() -> Project {
    let project = project();
    archive(project.rubric(&[item("a", YES, ""), item("b", NO, "")]), "v1");
    project
}

#[test]
fn a_clone_reproduces_the_score_whatever_became_of_the_code_and_the_rubric() {
    let project = archived();
    project.git(&["rm", "-rq", "src", RUBRIC]);
    project.commit();
    let clone = |how| project.shell(&format!("git clone -q {how} \"file://$PWD\" ../clone"));
    clone("--depth 1").exits(0);
    has(
        &project.shell("cd ../clone; rubric-audit replay v1").exits(2).err,
        &["git fetch --unshallow"],
    );
    let replay = project.shell("cd ../clone; git fetch -q --unshallow; rubric-audit replay v1");
    has(&replay.exits(0).out, &["1/2", "reproduced"]);
}

#[test]
fn a_replay_observes_and_does_not_recite() {
    let project = project().env("ANSWER", "0");
    archive(project.rubric(&[item("a", "{type: command, run: exit $ANSWER}", "")]), "v1");
    assert_eq!(json_of(&project, 0, &["replay", "v1"])["reproduced"], true);
    has(&project.run(&["replay", "v1", "--no-exec"]).exits(1).out, &["now unmeasured"]);
    let replay = project.env("ANSWER", "1").run(&["replay", "v1"]).exits(1);
    has(&replay.out, &["0/1", "recorded implemented, now missing"]);
}

#[test]
fn only_what_is_committed_is_archived() {
    for change in [
        "echo x >> src/a.py",
        "echo x > src/new.py; git config status.showUntrackedFiles no",
        "echo x >> src/a.py; git add .",
        "git update-index --assume-unchanged src/a.py; echo x >> src/a.py",
        "git update-index --skip-worktree src/a.py; echo x >> src/a.py",
    ] {
        let project = archived();
        project.shell(change).exits(0);
        has(&project.run(&["archive", "v2"]).exits(2).err, &["uncommitted", "src/"]);
        assert!(!project.path("rubrics/archive/v2.yml").exists());
    }
}

#[test]
fn a_name_is_plain_and_used_once() {
    let project = archived();
    for name in ["v1", "../v2", "a/b", ".v2", ""] {
        project.run(&["archive", name]).exits(2);
    }
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    has(&project.run(&["replay", "v2"]).exits(2).err, &["`v1`"]);
}

#[test]
fn the_rubrics_bytes_are_kept_and_its_line_ends_do_not_matter() {
    let project = project();
    let saved = format!("\u{FEFF}# A remark\r\nitems:\r\n{}", item("a", YES, ""));
    archive(project.write(RUBRIC, &saved), "v1.0");
    assert_eq!(project.read("rubrics/archive/v1.0.yml"), saved);
    edit(&project, "rubrics/archive/v1.0.yml", "\r\n", "\n");
    project.run(&["replay", "v1.0"]).exits(0);
}

#[test]
fn a_damaged_archive_is_refused_by_name_and_left_alone() {
    let project = archived();
    let whole = project.read(RECORD);
    for (text, cause) in damaged(&whole) {
        project.write(RECORD, &text);
        has(&project.run(&["replay", "v1"]).exits(2).err, &["v1.json", cause]);
        project.run(&["archive", "v1"]).exits(2);
        assert_eq!(project.read(RECORD), text);
    }
    edit(project.write(RECORD, whole), COPY, "absent_name", "needle");
    has(&project.run(&["replay", "v1"]).exits(2).err, &["v1.yml was edited"]);
}

#[test]
fn reports_list_this_rubrics_archives_in_the_order_they_were_made() {
    let project = archived();
    archive(project.write("src/b.py", "absent_name = 1\n"), "later");
    project.write("rubrics/other.yml", project.read(RUBRIC)).commit();
    project.run(&["archive", "others", "--rubric", "rubrics/other.yml"]).exits(0);
    assert_eq!(
        project.audit(&["--rubric", RUBRIC])["archives"],
        json!([
            {"name": "v1", "implemented": 1, "measured": 2, "unmeasured": 0},
            {"name": "later", "implemented": 2, "measured": 2, "unmeasured": 0},
        ])
    );
}

#[test]
fn an_archived_rubric_has_the_seals_of_its_time() {
    let project = project();
    let mut items = vec![item("a", YES, "predict: fail")];
    project.rubric(&items).run(&["challenge"]).exits(0);
    archive(&project, "v1");
    items.push(item("later", NO, "predict: fail"));
    project.rubric(&items).run(&["challenge"]).exits(0);
    let report = project.run(&["--rubric", COPY, "--gate", "--json"]).exits(0).json();
    assert_eq!(column(&report["predictions"]["questions"], "id"), ["a"]);
    project.run(&["replay", "v1"]).exits(0);
    project.run(&["challenge", "--rubric", COPY]).exits(2);
}

#[test]
fn beside_a_rubric_at_the_root_only_its_archives_are_no_evidence() {
    let project = Project::with(&[("archive/old.py", "needle = 1\n"), ("archive/data.json", "[]")]);
    let items = [YES, NO].map(|probe| probe.replace("[src]", "[.]"));
    project.write(
        "r.yml",
        format!("items:\n{}{}", item("a", &items[0], ""), item("b", &items[1], "")),
    );
    project.commit();
    project.run(&["archive", "v1", "--rubric", "r.yml"]).exits(0);
    for rubric in ["r.yml", "archive/v1.yml"] {
        assert_eq!(project.outcomes(&["--rubric", rubric]), ["implemented", "missing"]);
    }
    project.run(&["replay", "v1", "--rubric", "r.yml"]).exits(0);
}

#[test]
fn a_source_that_git_ignores_is_read_where_it_is() {
    let project = project();
    project.write(".gitignore", "talk.md\n").write("talk.md", "# Goals\n\nHave one.\n");
    archive(
        project.rubric_with("source: {files: talk.md}\n", &[item("a", YES, "quote: have one")]),
        "v1",
    );
    project.run(&["replay", "v1"]).exits(0);
}

#[test]
fn a_report_overwrites_no_archive_and_no_source() {
    let project = project();
    project.write("talk.md", "# Goals\n\nHave one.\n");
    archive(project.rubric_with("source: {files: talk.md}\n", &[item("a", YES, "")]), "v1");
    for file in [COPY, RECORD, "talk.md"] {
        has(&project.run(&["--out", file]).exits(2).err, &["would overwrite"]);
    }
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_replay_goes_by_where_things_were() {
    let project = project();
    project.rubric(&[item("a", YES, "predict: pass")]).run(&["challenge"]).exits(0);
    archive(&project, "v1");
    project.shell("mkdir -p app/docs; git mv src app; git mv rubrics app/docs").exits(0);
    has(&project.shell("cd app; rubric-audit replay v1").exits(0).out, &["1/1", "reproduced"]);
}

#[test]
fn an_archive_that_git_would_ignore_is_refused() {
    for rule in ["archive/", "*.json"] {
        let project = Project::with(&[(".gitignore", rule)]);
        project.rubric(&[item("a", "{type: file, path: .gitignore}", "")]).commit();
        has(&project.run(&["archive", "v1"]).exits(2).err, &["git ignores rubrics/archive/v1."]);
        assert!(!project.path("rubrics/archive").exists());
    }
}
