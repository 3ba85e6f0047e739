//! Feature lists in Markdown and in nested JSON, at the gate and in an agent's hook.

use serde_json::json;

use super::blockers;
use crate::gate::*;
use crate::support::*;

/// The first feature is green and the second red.
fn listed(keys: &str, [green, red]: [&str; 2]) -> Project {
    let project = Project::with(&[(CODE, GREEN)]);
    let items = [
        item("green", &grep("needle"), &format!("feature: '{green}'")),
        item("red", &grep("absent"), &format!("feature: '{red}'")),
    ];
    project.rubric_with(&format!("features: {{{keys}}}\n"), &items);
    project
}

#[test]
fn a_ticked_box_is_done_however_the_task_is_typed() {
    let project = listed("file: tasks.md", ["T001", "T002"]);
    let around = "\u{FEFF}# Tasks\r\n\r\n- [P] tasks = parallel\r\n- [x](a.md) a link\r\n- [ ] TXXX a\r\n\
        - [ ] TXXX b\r\n\r\n```\r\n- [x] T003\r\n```\r\n<!--\r\n- [x] T004\r\n-->\r\n\r\n- [X] T001 Cart\r\n";
    for task in [
        "- [_] T002 [P] Coupons",
        "* [_] **T002**: Coupons",
        "1. [_] `T002` Coupons",
        "  - [_] [T002](b.md)",
        "-\t[_]\tT002.",
        "- [_ ]T002",
    ] {
        project.write("tasks.md", around.to_owned() + &task.replace('_', " ")).passes(&[]);
        project.write("tasks.md", around.to_owned() + &task.replace('_', "x"));
        assert_eq!(blockers(&project.blocks(&[])), ["red"], "{task}");
    }
    has(&project.write("tasks.md", "| T001 | done |\n").blocks(&[]), &["holds no task"]);
    project.write("tasks.md", "- [x] T001\n- [~] T002\n");
    has(&project.blocks(&[]), &["unknown status `~`", "Write [x] (done)"]);
    has(
        &project.write("tasks.md", "- [x] T001\n- [x]\n").blocks(&[]),
        &["tasks.md:2: the task has no id"],
    );
}

#[test]
fn a_jsonpath_selects_lists_or_their_features() {
    let tasks = |second| {
        let tasks = json!([{"id": 1, "status": "done"}, {"id": 2, "status": second}]);
        json!({"my-tag": {"tasks": tasks}}).to_string()
    };
    for list in [r#""$['my-tag'].tasks""#, "'$.*.tasks[*]'", "$..tasks"] {
        let project = listed(&format!("file: t.json, list: {list}"), ["1", "2"]);
        project.write("t.json", tasks("pending")).passes(&[]);
        project.write("t.json", tasks("TODO")).passes(&[]);
        assert_eq!(blockers(&project.write("t.json", tasks("done")).blocks(&[])), ["red"]);
        has(&project.write("t.json", "{}").blocks(&[]), &["has no list under"]);
    }
    for (keys, words) in [
        ("file: t.json, list: $.my-tag.tasks", "not a JSONPath"),
        ("file: t.json, list: $..a..b", "limit of one"),
        ("file: t.md, id: name", "has no fields"),
    ] {
        has(&listed(keys, ["1", "2"]).run(&["lint"]).exits(2).err, &["r.yml:1:", words]);
    }
}

#[test]
fn a_red_tick_is_refused_or_taken_back() {
    let project = listed("file: tasks.md", ["T1", "T2"]);
    project.write("tasks.md", "- [ ] T1 é\r\n- [ ] T2\r\n").commit();
    let tick = |id: &str| {
        let [old, new] = [" ", "x"].map(|mark| format!("[{mark}] {id}"));
        let edit = json!({"file_path": "tasks.md", "old_string": old, "new_string": new});
        project.hook(&["claude-code"], before("Edit", edit))
    };
    assert_eq!(tick("T1"), None);
    has(&tick("T2").unwrap(), &["`T2` may not be marked done"]);

    project.write("tasks.md", "- [X] T1 é\r\n- [X] T2\r\n");
    let mut failed = after("Bash", json!({"command": "./tick tasks.md; false"}));
    failed["hook_event_name"] = "PostToolUseFailure".into();
    has(&project.hook(&["claude-code"], failed).unwrap(), &["the mark was undone"]);
    assert_eq!(project.read("tasks.md"), "- [X] T1 é\r\n- [ ] T2\r\n");
}

#[test]
fn a_mark_that_task_master_sets_is_taken_back() {
    let project = listed("file: tasks.json, list: $.master.tasks", ["1", "2"]);
    let tasks = |second: &str| {
        let tasks = json!([{"id": 1, "status": "pending"}, {"id": 2, "status": second}]);
        format!("{:#}", json!({"master": {"tasks": tasks}}))
    };
    project.write("tasks.json", tasks("in-progress")).commit();
    for event in [
        after("Bash", json!({"command": "task-master set-status --id=2 --status=done"})),
        after("mcp__task-master-ai__set_task_status", json!({"id": "2", "status": "done"})),
    ] {
        assert!(project.write("tasks.json", tasks("done")).hook(&["claude-code"], event).is_some());
        assert_eq!(project.read("tasks.json"), tasks("in-progress"));
    }
}
