//! Paths in what is read and written.

use serde_json::json;

use crate::support::{BINARY, Project, Run, has, item, lacks};

#[test]
fn no_format_has_a_backslash_or_a_drive() {
    let project = Project::with(&[("src/deep/a.py", "def needle():\r\n    return 1\r\n")]);
    project.write("src/deep/old/b.py", "hay = 1\r\n").write("conf/a.json", "{}");
    project.rubric(&[
        item("a", r"{type: grep, pattern: needle, paths: 'src\deep'}", ""),
        item("b", "{type: symbol, name: needle, paths: 'src/**/*.py'}", "expect: absent"),
        item("c", "{type: grep, pattern: hay, paths: src, exclude: 'src/*/old/*.py'}", ""),
        item("d", "{type: file, path: 'conf/*.json'}", ""),
        item("e", "{type: value, path: conf/gone.json, equals: 1}", ""),
    ]);
    let outcomes = ["implemented", "gap-closed", "missing", "implemented", "unmeasured"];
    assert_eq!(project.outcomes(&[]), outcomes);
    for format in ["text", "markdown", "json", "html", "sarif", "junit", "github"] {
        let report = project.run(&["--format", format]).exits(0).out;
        has(&report, &["src/deep/a.py"]);
        lacks(&report, &[r"\deep", r"\a.", r"\r.yml", "%5C", "\r", "project/"]);
    }
}

#[test]
fn a_write_is_guarded_however_its_path_is_spelt() {
    let project = Project::with(&[("checks/a.txt", "")]);
    project.rubric_with("protect: [checks]\n", &[item("a", "{type: file, path: checks}", "")]);
    let root = project.root.to_str().unwrap();
    let in_a_shell = format!("/{}{}", root[..1].to_lowercase(), root[2..].replace('\\', "/"));
    for path in [r"CHECKS\new.txt".to_owned(), format!("{in_a_shell}/checks/a.txt")] {
        let input = json!({"file_path": path});
        let event =
            json!({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": input});
        let mut hook = project.command(BINARY);
        let run = Run::of(hook.args(["hook", "run", "claude-code"]), &event.to_string());
        has(&run.exits(2).err, &["checks/", "is protected"]);
    }
}
