//! What only a hook asks of the gate.

use serde_json::json;

use super::blockers;
use crate::gate::*;
use crate::support::*;

const CLAUDE: &[&str] = &["claude-code"];

#[test]
fn without_a_trusted_revision_the_working_tree_says_what_is_protected() {
    let (project, _) = guarded_with("protect: [acceptance]\n", &[("data/real", "")]);
    project.link("acceptance/link", "../data/real").link("src/door", "../acceptance");
    project.shell("mv rubrics/r.yml real.yml; ln -s ../real.yml rubrics/r.yml").exits(0);
    for path in
        [CHECK, RUBRIC, "real.yml", "conftest.py", "data/real", "src/door/new", "a/../conftest.py"]
    {
        has(&project.hook(CLAUDE, write(path)).expect(path), &["is protected"]);
    }
    assert_eq!(project.hook(CLAUDE, write("data/other")), None);
}

#[test]
fn a_mark_requires_its_own_feature_and_no_more() {
    let (project, _) = with_features();
    project.write(RUBRIC, project.read(RUBRIC) + &item("other", "{type: todo}", ""));
    let mark = |statuses: &[(&str, &str)]| {
        let input = json!({"file_path": LIST, "content": feature_list(statuses)});
        project.hook(CLAUDE, before("Write", input))
    };
    assert_eq!(mark(&[("f1", "done"), ("f2", "active")]), None);
    assert_eq!(blockers(&mark(&[("f1", "active"), ("f2", "done")]).unwrap()), [LIST, "red"]);
    assert_eq!(blockers(&mark(&[("f3", "done")]).unwrap()), [LIST, "f3"]);
}

#[test]
fn a_red_mark_is_undone_in_its_own_place() {
    let (project, _) = with_features();
    project.write(LIST, feature_list(&[("f1", "done"), ("f2", "done")]));
    project.hook(CLAUDE, after("Edit", json!({"file_path": LIST}))).unwrap();
    let list: serde_json::Value = serde_json::from_str(&project.read(LIST)).unwrap();
    assert_eq!(column(&list["features"], "status"), ["done", "active"]);
}

#[test]
fn a_hook_requires_a_review_only_when_it_is_selected_or_its_feature_is_done() {
    let (project, _) = with_features();
    let reviews = "reviews:\n\
        - {id: all, question: Q, paths: src}\n\
        - {id: one, question: Q, paths: src, feature: f1}\n";
    project.write(RUBRIC, project.read(RUBRIC) + reviews);
    assert_eq!(project.hook(CLAUDE, stop()), None);
    assert_eq!(blockers(&project.hook(&["claude-code", "all"], stop()).unwrap()), ["all"]);
    project.write(LIST, feature_list(&[("f1", "done"), ("f2", "active")]));
    assert_eq!(blockers(&project.hook(CLAUDE, stop()).unwrap()), ["one"]);
}

#[test]
fn before_the_first_commit_the_index_counts_once_it_holds_something() {
    let project = Project::with(&[(CODE, GREEN)]);
    project.rubric(&[item("a", &grep("needle"), "")]);
    assert_eq!(project.hook(CLAUDE, bash("git commit")), None);
    project.write(CODE, RED).git(&["add", "-A"]);
    assert_eq!(
        blockers(&project.write(CODE, GREEN).hook(CLAUDE, bash("git commit")).unwrap()),
        ["a"]
    );
}

#[test]
fn a_hook_with_a_fast_tag_still_requires_a_fresh_mark() {
    let (project, _) = with_features();
    assert_eq!(project.hook(&["claude-code", "fast"], stop()), None);
    project.write(LIST, feature_list(&[("f1", "active"), ("f2", "done")])).git(&["add", "-A"]);
    has(&project.hook(&["claude-code", "fast"], stop()).unwrap(), &["error: red"]);
    project.write(LIST, feature_list(&[("f1", "active"), ("f2", "active")]));
    has(&project.hook(&["git", "fast"], "").unwrap(), &["error: red"]);
    project.write(LIST, feature_list(&[("f1", "active"), ("f2", "done")])).passes(&["fast"]);
    project.commit();
    assert_eq!(project.hook(&["claude-code", "fast"], stop()), None);
}
