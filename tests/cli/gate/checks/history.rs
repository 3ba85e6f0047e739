use serde_json::{Value, json};

use crate::gate::*;
use crate::support::*;

const LOG: &str = ".git/rubric-audit/gate.jsonl";

fn history(project: &Project) -> String {
    project.run(&["history"]).exits(0).out
}

#[test]
fn each_decision_is_logged_with_its_reasons_and_duration() {
    let (project, _) = guarded();
    assert_eq!(history(&project), "0 decisions in 0.0 s, of which 0 refusals in 0.0 s\n");
    project.passes(&[]);
    project.write(CODE, RED).blocks(&[]);
    project.blocks(&["nothing"]);
    let log = project.read(LOG);
    let entries: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let facts =
        |entry: &Value| json!([entry["version"], entry["passed"], entry["reasons"][0]["id"]]);
    let facts: Value = entries.iter().map(facts).collect();
    assert_eq!(facts, json!([[1, true, null], [1, false, "ticket"], [1, false, "gate"]]));
    assert!(entries.iter().all(|entry| entry["seconds"].as_f64() > Some(0.0)));
    has(&history(&project), &["3 decisions", "2 refusals", "ticket: missing"]);
}

#[test]
fn refusals_are_summed_up_by_item() {
    let entry = |root: &str, seconds: f64, ids: &[&str]| {
        let reasons: Vec<_> =
            ids.iter().map(|id| json!({"id": id, "error": format!("at {seconds}")})).collect();
        let passed = ids.is_empty();
        json!({"version": 1, "time": 0, "root": root, "passed": passed, "seconds": seconds, "reasons": reasons})
    };
    let entries = [
        entry("", 1.5, &["a", "b", "b"]),
        entry("", 4.0, &[]),
        entry("", 3.0, &["b"]),
        entry("other", 9.0, &["c"]),
    ];
    let project = Project::with(&[(LOG, &entries.map(|entry| format!("{entry}\n")).concat())]);
    assert_eq!(
        history(&project),
        "3 decisions in 8.5 s, of which 2 refusals in 4.5 s\n\n\
         refusals   seconds  item: last error\n       \
                2       4.5  b: at 3\n       \
                1       1.5  a: at 1.5\n"
    );
}

#[test]
fn a_torn_line_or_a_later_version_costs_only_itself() {
    let (project, _) = guarded();
    project.passes(&[]);
    let later = project.read(LOG).replace(r#""version":1"#, r#""version":2"#);
    project.write(LOG, later + r#"{"version":1,"ti"#).passes(&[]);
    has(&history(&project), &["1 decision in", "left out: 2 lines"]);
}

#[test]
fn gates_that_run_at_once_and_in_linked_worktrees_share_the_log() {
    let (project, _) = guarded();
    let script = "git worktree add -q ../linked
        for folder in . . . ../linked ../linked/src ../linked; do (cd $folder; rubric-audit gate) & done; wait";
    project.shell(script).exits(0);
    has(&history(&project), &["6 decisions"]);
    lacks(&history(&project), &["left out"]);
}

#[test]
fn the_verdict_does_not_depend_on_the_log() {
    let (project, _) = guarded();
    project.write(format!("{LOG}/in-the-way"), "");
    has(&project.passes(&[]), &["warning: not logged"]);
    has(&project.run(&["history"]).exits(2).err, &["cannot read"]);
    project.shell("rm -rf .git").exits(0);
    lacks(&project.passes(&[]), &["warning"]);
    has(&project.run(&["history"]).exits(2).err, &["no git checkout"]);
}
