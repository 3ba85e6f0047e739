use serde_json::{Value, json};

use crate::gate::*;
use crate::support::*;

const CLAUDE: &[&str] = &["claude-code"];

#[test]
fn every_harness_is_refused_in_its_own_words() {
    let (project, trusted) = guarded();
    let patch = |path: &str| {
        format!("*** Begin Patch\n*** Update File: src/a.py\n*** Move to: {path}\n*** End Patch")
    };
    type Input<'i> = &'i dyn Fn(&str) -> Value;
    let harnesses: [(&str, [&str; 4], Input<'_>); 6] = [
        ("claude-code", ["PreToolUse", "Stop", "Edit", "Bash"], &|path| json!({"file_path": path})),
        (
            "claude-code",
            ["PreToolUse", "SubagentStop", "mcp__fs__write_file", "PowerShell"],
            &|path| json!({"path": path}),
        ),
        (
            "codex",
            ["PreToolUse", "Stop", "apply_patch", "Bash"],
            &|path| json!({"command": patch(path)}),
        ),
        (
            "gemini",
            ["BeforeTool", "AfterAgent", "replace", "run_shell_command"],
            &|path| json!({"file_path": path}),
        ),
        (
            "pi",
            ["tool_call", "agent_before_settle", "write", "bash"],
            &|path| json!({"path": format!("@{path}")}),
        ),
        (
            "oh-my-pi",
            ["tool_call", "session_stop", "edit", "bash"],
            &|path| json!({"paths": [CODE, path]}),
        ),
    ];
    for (harness, [before, done, writer, shell], input) in harnesses {
        let send = |event: &str, tool: &str, input: Value| {
            let event = json!({"hook_event_name": event, "cwd": project.root, "tool_name": tool, "tool_input": input});
            project.hook(&[harness, "--trusted", &trusted], event)
        };
        let run = |script: &str| send(before, shell, json!({"command": script}));
        project.write(CODE, GREEN);
        assert_eq!(send(before, writer, input("src/b.py")), None);
        has(
            &send(before, writer, input(CHECK)).unwrap(),
            &["error: acceptance/check.sh", "\nwhy: ", "\nhow: "],
        );
        has(&run("git commit -anm x").unwrap(), &["`-anm` skips"]);
        assert_eq!((run("git commit -am x"), send(done, "", json!({}))), (None, None));
        project.write(CODE, RED);
        assert_eq!(run("git status"), None);
        has(&run("git commit -am x").unwrap(), &["why: The shop rule."]);
        has(&send(done, "", json!({})).unwrap(), &["why: The shop rule."]);
    }
}

#[test]
fn a_protected_path_is_known_however_it_is_spelled() {
    let (project, trusted) = guarded();
    let home = project.root.clone();
    let project = project.env("HOME", home);
    project
        .link("src/door", "../acceptance")
        .link("dangling", "acceptance/new")
        .link("../alias", "project");
    let absolute = format!("{}/../alias/{CHECK}", project.root.display());
    let spellings = [
        "./src/../acceptance/check.sh",
        "no/such/../../conftest.py",
        "src/door/new",
        "src/door/../rubrics/r.yml",
        "dangling",
        "~/acceptance/x",
        "@~/rubrics/r.yml",
        r"acceptance\check.sh",
        &absolute,
    ];
    for path in spellings {
        assert!(
            project.hook(&["claude-code", "--trusted", &trusted], write(path)).is_some(),
            "{path}"
        );
    }
    let mut from_src = write("../acceptance/check.sh");
    from_src["cwd"] = json!(project.path("src"));
    assert!(project.hook(CLAUDE, from_src).is_some());
    assert_eq!(project.hook(CLAUDE, before("Read", json!({"file_path": CHECK}))), None);
    has(&project.run(&["history"]).out, &["rubrics/r.yml: `rubrics/r.yml` is protected"]);
}

#[test]
fn the_hooks_own_settings_are_protected_from_tools_and_from_the_shell() {
    let (project, trusted) = guarded();
    project.git(&["config", "core.hooksPath", "tools"]);
    let hook = |event| project.hook(&["claude-code", "--trusted", &trusted], event);
    for path in [
        ".claude/settings.local.json",
        "~/.claude/settings.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".pi/extensions/other.ts",
        ".omp",
        ".git/config",
        "tools/pre-commit",
    ] {
        has(&hook(write(path)).expect(path), &["own settings"]);
        has(&hook(bash(&format!("rm -rf {path}"))).expect(path), &["own settings"]);
    }
    for path in [".claude/notes.md", "tools/build", "/dev/null"] {
        assert_eq!(hook(write(path)), None, "{path}");
    }
}

#[test]
fn a_shell_write_to_a_check_is_left_to_the_trusted_revision_if_there_is_one() {
    let (project, trusted) = guarded();
    let (edit, trusting) =
        (bash("echo true >acceptance/check.sh"), ["codex", "--trusted", &trusted]);
    assert!(project.hook(&["codex"], &edit).is_some());
    assert_eq!(project.hook(&trusting, &edit), None);
    let patch = "apply_patch <<EOF\n*** Begin Patch\n*** Delete File: acceptance/check.sh\nEOF";
    assert!(project.hook(&trusting, bash(patch)).is_some());
    has(&project.write(CHECK, "true\n").hook(&trusting, stop()).unwrap(), &["differs from"]);
}

#[test]
fn a_commit_is_refused_for_a_red_index_and_through_an_alias() {
    let (project, _) = guarded();
    project.git(&["config", "alias.save", "commit"]);
    project.write(CODE, RED).git(&["add", "-A"]);
    project.write(CODE, "needle = 2\n");
    assert!(project.hook(CLAUDE, bash("git save -m x")).is_some());
    assert!(
        project
            .hook(CLAUDE, before("shell", json!({"command": ["sh", "-c", "git commit"]})))
            .is_some()
    );
    assert_eq!(project.hook(CLAUDE, bash("git add -A && git save -m x")), None);
}

#[test]
fn any_fault_is_a_refusal() {
    let (project, _) = guarded();
    for input in [
        "",
        "not json",
        "[]",
        "{}",
        r#"{"hook_event_name": "AfterAgent"}"#,
        r#"{"hook_event_name": "PreToolUse"}"#,
    ] {
        has(&project.hook(CLAUDE, input).expect(input), &["not an event"]);
    }
    for event in [before("Write", json!({"file_path": 7})), before("Bash", json!(null))] {
        assert!(project.hook(CLAUDE, event).is_some());
    }
    for arguments in [
        &["cursor"][..],
        &[],
        &["codex", "--help"],
        &["codex", "nothing"],
        &["codex", "--trusted", "x"],
    ] {
        assert!(project.hook(arguments, stop()).is_some(), "{arguments:?}");
    }
    assert!(project.write(RUBRIC, "items: [").hook(CLAUDE, write(CODE)).is_some());
}

#[test]
fn a_signal_is_a_refusal() {
    let project = Project::new();
    project.rubric(&[item("a", &command("kill $PPID; sleep 600"), "")]);
    has(&project.hook(CLAUDE, stop()).unwrap(), &["interrupted"]);
}

#[test]
fn the_project_is_found_from_the_event_and_followed_into_a_worktree() {
    let (project, _) = guarded();
    project.git(&["worktree", "add", "-q", "../linked"]);
    let mut event = stop();
    event["cwd"] = json!(project.path("../linked/src"));
    let from = |folder: &str| {
        let mut hook = project.command(BINARY);
        hook.args(["hook", "run", "claude-code"]).current_dir(project.path(folder));
        refusal(Run::of(&mut hook, &event.to_string()))
    };
    assert_eq!((from("."), from("..")), (None, None));
    project.write("../linked/src/a.py", RED);
    has(&from(".").unwrap(), &["error: ticket"]);
    has(&from("..").unwrap(), &["error: ticket"]);
}

#[test]
fn an_edit_that_marks_a_red_feature_is_refused_beforehand() {
    let (project, _) = with_features();
    let edit = |id: &str, to: &str| {
        let status = |word: &str| format!(r#""{id}","status":"{word}""#);
        let input =
            json!({"file_path": LIST, "old_string": status("active"), "new_string": status(to)});
        project.hook(CLAUDE, before("Edit", input))
    };
    assert_eq!((edit("f1", "done"), edit("f2", "blocked")), (None, None));
    has(&edit("f2", "done").unwrap(), &["`f2` may not be marked done", "error: red"]);
    has(&edit("f2", "\"").unwrap(), &["would break the feature list"]);
}

#[test]
fn undoing_a_mark_keeps_every_other_byte() {
    let (project, _) = with_features();
    let list = |f2: &str, f3: bool| {
        let f2 = format!(r#"{{"id": "f2", "note": "é", "status":"{f2}", "cost": 1.10}}"#);
        let f3 = format!(r#"{{"id": "f3", "passes": {f3} , "n": 123456789012345678901234567890}}"#);
        format!("\u{FEFF}[{{\"id\": \"f1\", \"status\": \"done\"}},\r\n\t{f2},\r\n{f3}]")
    };
    project.write(LIST, list("done", false));
    assert_eq!(project.hook(CLAUDE, after("Bash", json!({"command": "ls"}))), None);
    project.write(LIST, list("done", true));
    let reason =
        project.hook(CLAUDE, after("Bash", json!({"command": "./mark feature_list.json"})));
    has(&reason.unwrap(), &["`f2`, `f3` may not be marked done yet, so the mark was undone"]);
    assert_eq!(project.read(LIST), list("active", false));
}
