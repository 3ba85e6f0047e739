//! What version 0.1.0 stored still opens.
//!
//! That version wrote the seals, review, archive, gate log, hooks and report of the fixture. Never
//! write them again: users have such files. A later format gets a folder of its own.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, column, has, repository};

const FIXTURE: &str = "tests/fixtures/released/0.1.0";
/// The commit that the archive and the hooks name.
const COMMIT: &str = "e05b40dcc557a2b61b80ecbc66364c77555016a0";
const CODE: &str = "src/lend.sh";
const REFUSAL: &str = "error: limit: missing";

/// Each harness, and where its hook was installed.
const HOOKS: [(&str, &str); 7] = [
    ("git", ".git/hooks/pre-commit"),
    ("git", ".git/hooks/pre-merge-commit"),
    ("claude-code", ".claude/settings.json"),
    ("codex", ".codex/hooks.json"),
    ("gemini", ".gemini/settings.json"),
    ("pi", ".pi/extensions/rubric-audit.ts"),
    ("oh-my-pi", ".omp/extensions/rubric-audit.ts"),
];

fn stored(path: &str) -> String {
    fs::read_to_string(repository(FIXTURE).join(path)).unwrap()
}

/// The project as it stood. The same files, author and date give the same commit.
fn library() -> Project {
    let date = "2026-12-01T00:00:00Z";
    let project = Project::copy_of(&format!("{FIXTURE}/committed"))
        .env("GIT_AUTHOR_DATE", date)
        .env("GIT_COMMITTER_DATE", date);
    assert_eq!(project.commit(), COMMIT);
    for file in ["archive/v1.json", "archive/v1.yml"] {
        project.write(format!("rubrics/{file}"), stored(file));
    }
    project
}

fn hooked() -> Project {
    let project = library();
    for (harness, file) in HOOKS {
        project.write(file, stored(&format!("hooks/{harness}")));
    }
    project.shell("chmod +x .git/hooks/pre-commit .git/hooks/pre-merge-commit").exits(0);
    project
}

fn break_the_limit(project: &Project) {
    project.write(CODE, project.read(CODE).replace("limit=3", "limit=4"));
}

/// A report may gain keys and reword its evidence. All else in it stays.
#[track_caller]
fn keeps(now: &Value, then: &Value, place: &str) {
    match then {
        Value::Object(keys) => {
            for (key, value) in keys {
                let place = format!("{place}.{key}");
                let kept = now.get(key).unwrap_or_else(|| panic!("{place} is gone"));
                if !["evidence", "summary"].contains(&&**key) {
                    keeps(kept, value, &place);
                }
            }
        }
        Value::Array(list) => {
            assert_eq!(now.as_array().map(Vec::len), Some(list.len()), "{place}");
            list.iter().enumerate().for_each(|(at, value)| keeps(&now[at], value, place));
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn the_rubric_with_its_seals_and_review_gives_the_same_report() {
    let project = library();
    let then: Value = serde_json::from_str(&stored("report.json")).unwrap();
    keeps(&project.audit(&[]), &then, "report");
    has(&project.run(&["gate", "--trusted", COMMIT]).exits(0).out, &["3 of 3", "1 of 1 review"]);
    assert_eq!(
        column(&project.run(&["prove", "limit", "--json"]).json()["results"], "proof"),
        ["proven"]
    );

    assert_eq!(project.run(&["challenge", "--json"]).exits(0).json()["new"], json!([]));
    assert_eq!(project.git(&["status", "--porcelain", "--untracked-files=no"]), "");
}

#[test]
fn the_seals_and_the_review_still_notice_a_change() {
    let (project, rubric) = (library(), "rubrics/library.yml");
    break_the_limit(&project);
    project.write(rubric, project.read(rubric).replace("id: fines", "id: fees"));
    let feedback = project.run(&["gate"]).exits(1).out;
    has(&feedback, &["error: clear: the review is stale", "error: fines: the sealed question"]);
}

#[test]
fn the_archive_replays_after_the_code_has_changed() {
    let project = library();
    break_the_limit(&project);
    project.commit();
    assert_eq!(project.run(&["replay", "v1", "--json"]).exits(0).json()["reproduced"], true);
    let today = project.outcomes(&["--rubric", "rubrics/archive/v1.yml"]);
    assert_eq!(today, ["missing", "implemented", "gap-open"]);
}

#[test]
fn the_gate_log_is_read_and_continued() {
    let (project, log) = (library(), ".git/rubric-audit/gate.jsonl");
    project.write(log, stored("gate.jsonl")).run(&["gate"]).exits(0);
    has(&project.run(&["history"]).exits(0).out, &["3 decisions", "1 refusal", "limit: missing"]);
    assert!(project.read(log).starts_with(&stored("gate.jsonl")));
}

#[test]
fn the_git_hook_still_guards_a_commit() {
    let project = hooked();
    project.shell("git add rubrics && git commit -m Green").exits(0);
    break_the_limit(&project);
    has(&project.shell("git commit -am Red").exits(1).text(), &[REFUSAL]);
}

#[test]
fn the_settings_of_agents_still_guard_the_end_of_a_turn() {
    for (harness, event) in [("claude-code", "Stop"), ("codex", "Stop"), ("gemini", "AfterAgent")] {
        let project = hooked().env("CLAUDE_PROJECT_DIR", ".").env("GEMINI_PROJECT_DIR", ".");
        let settings: Value = serde_json::from_str(&stored(&format!("hooks/{harness}"))).unwrap();
        let command = settings["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap();
        let payload = json!({"hook_event_name": event});
        let finish = || project.shell(&format!("echo '{payload}' | ({command})"));
        finish().exits(0);
        break_the_limit(&project);
        has(&finish().exits(2).err, &[REFUSAL]);
    }
}

#[test]
#[ignore = "needs node: run scripts/test"]
fn the_extensions_still_guard_the_end_of_a_turn() {
    for (folder, event) in [(".pi", "agent_before_settle"), (".omp", "session_stop")] {
        let project = hooked().using("node");
        let script = format!(
            "import extension from './{folder}/extensions/rubric-audit.ts';
            const handlers = {{}}, event = {{outcome: 'completed', entries: []}};
            extension({{on: (name, it) => handlers[name] = it}});
            console.log(JSON.stringify(await handlers.{event}(event, {{cwd: process.cwd()}}) ?? null));"
        );
        let finish = || project.write("finish.mjs", &script).shell("node finish.mjs").exits(0);
        assert_eq!(finish().json(), Value::Null);
        break_the_limit(&project);
        has(&finish().out, &[REFUSAL]);
    }
}

#[test]
fn the_hooks_can_be_replaced_and_removed() {
    let (replaced, removed, fresh) = (hooked(), hooked(), library());
    for (harness, file) in HOOKS {
        replaced.run(&["hook", "install", harness]).exits(0);
        fresh.run(&["hook", "install", harness]).exits(0);
        assert_eq!(replaced.read(file), fresh.read(file), "{file}");
        removed.run(&["hook", "uninstall", harness]).exits(0);
        assert!(!removed.path(file).exists(), "{file}");
    }
}
