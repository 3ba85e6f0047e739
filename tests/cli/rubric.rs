//! Finding, reading and refusing a rubric.

use crate::support::{Project, RUBRIC, column, grep, has, item, lacks};

const SOURCE: (&str, &str) = ("src/a.py", "needle = 1\n");
const TODO: &str = "{type: todo}";

#[track_caller]
fn refusal(rubric: &str) -> String {
    let run = Project::with(&[(RUBRIC, rubric)]).run(&["--gate"]).exits(2);
    has(&run.err, &[RUBRIC]);
    assert_eq!(run.out, "");
    run.err
}

#[test]
fn all_faults_are_shown_at_once_in_the_users_own_text() {
    insta::assert_snapshot!(refusal(
        r#"items:
  - id: first
    claim: A claim.
    expects: absent
    probe: {type: grep, patern: needle, paths: [../src]}
  - id: first
    claim: Another.
    expect: absnet
    probe: {type: grep, pattern: "\bneedle", paths: src, node: a.py}
"#
    ));
}

#[test]
fn a_faulty_file_is_refused_by_name() {
    let one = item("a", TODO, "");
    for (rubric, naming) in [
        (String::new(), "empty"),
        (format!("```yaml\nitems:\n{one}```\n"), "Markdown fence"),
        (format!("version:\u{A0}1\nitems:\n{one}"), "no-break space"),
        ("just words".into(), "expected a rubric"),
        ("title: T\n".into(), "needs `items`"),
        ("items:\n".into(), "`items` is empty"),
        ("items:\n  - id: [a\n".into(), "not YAML"),
        (format!("version: 99\nnew_key: 1\nitems:\n{one}"), "version 99"),
        (format!("items:\n{one}---\nitems:\n{one}"), "second YAML document"),
        (format!("items:\n{one}items:\n{one}"), "duplicate key"),
        (format!("pass_mark: 80\nitems:\n{one}"), "pass_mark"),
        (format!("source: {{titel: T}}\nitems:\n{one}"), "`title`"),
        (format!("defaults: {{timeout: soon}}\nitems:\n{one}"), "duration"),
        (format!("x-a: &a [*a]\nitems:\n{one}"), "own anchor"),
        (format!("items:\n{}", item("a", TODO, "waived: true")), "waived"),
        (format!("items:\n{}", item("a", TODO, "expect: ")), "`expect` cannot be nothing"),
        ("items:\n  - {id: a, claim: C}\n".into(), "needs `probe`"),
    ] {
        has(&refusal(&rubric), &[naming]);
    }
}

#[test]
fn a_faulty_probe_is_refused_by_name() {
    for (probe, naming) in [
        ("{type: gerp, pattern: a}", "did you mean `grep`"),
        ("{pattern: a}", "needs `type`"),
        ("{type: grep, pattern: a}", "needs `paths`"),
        ("{type: grep, pattern: a, paths: []}", "`paths` is empty"),
        ("{type: grep, pattern: [a-z], paths: src}", "single quotes"),
        ("{type: grep, pattern: !important a, paths: src}", "tag"),
        ("{type: grep, pattern: 'a(', paths: src}", "does not compile"),
        ("{type: grep, pattern: 'a|', paths: src}", "empty string"),
        (r"{type: grep, pattern: 'a\nb', paths: src}", "multiline"),
        ("{type: grep, pattern: a, paths: src, word: maybe}", "maybe"),
        ("{type: grep, pattern: a, paths: src, exclude: /etc}", "leaves the root"),
        (r#"{type: file, path: "src\new.py"}"#, "control character"),
        ("{type: grep, pattern: “a”, paths: src}", "curly quotes"),
        ("{type: grep, pattern: a\u{A0}, paths: src}", "no-break"),
        ("{type: pytest, node: ''}", "`node` is empty"),
        ("{type: pytest, node: 'a.py::'}", "names no test"),
        ("{type: pytest, node: ../a.py}", "leaves the root"),
        ("{type: pytest, node: a.py, package: p}", "not a key of a probe of type `pytest`"),
        ("{type: command, run: ' '}", "`run` is empty"),
        ("{type: command, run: a, stdout: }", "`stdout` is empty"),
        ("{type: command, run: a, fail_codes: 0}", "1 to 255"),
        ("{type: all, of: []}", "`of` is empty"),
        ("{type: not, of: [{type: todo}, {type: todo}]}", "one probe"),
    ] {
        has(&refusal(&format!("items:\n{}", item("a", probe, ""))), &[naming, "r.yml:2:"]);
    }
}

#[test]
fn nothing_runs_before_the_whole_rubric_is_accepted() {
    let project = Project::new();
    project
        .rubric(&[item("a", "{type: command, run: touch ran}", ""), item("b", "{type: tood}", "")]);
    project.run(&[]).exits(2);
    assert!(!project.path("ran").exists());
}

#[test]
fn a_refusal_prints_no_escape_code_from_the_rubric() {
    lacks(&refusal("items:\n  - {\"\\e[31mid\": a}\n"), &["\x1b"]);
}

#[test]
fn a_rubric_is_accepted_as_people_type_and_save_it() {
    let rubric = "---
x-shared: &search {type: GREP, pattern: needle, paths: ./src/}
source: {received: 2026-01-01, title: Año}
items:
  - {id: 1.10, claim: C, probe: *search, tags: fast, rationale: , x-owner: {n: 1, v: 1.10}}
  - {id: 010, claim: C, probe: {<<: *search, pattern: 404}, expect: Absent}
  - id: NO
    claim: C
    probe:
      <<: [{paths: 'src\\a.py'}, *search]
      pattern: >
        needle
---
";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{rubric}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = Project::with(&[SOURCE, (RUBRIC, rubric)]);
    let report = project.audit(&[]);
    assert_eq!(column(&report["results"], "id"), ["1.10", "010", "NO"]);
    assert_eq!(column(&report["results"], "outcome"), ["implemented", "gap-open", "implemented"]);
    assert_eq!(report["results"][0]["x-owner"].to_string(), r#"{"n":1,"v":"1.10"}"#);
    assert_eq!(
        (&report["title"], &report["source"]["received"]),
        (&"Año".into(), &"2026-01-01".into())
    );
    for saved in [format!("\u{FEFF}{rubric}").replace('\n', "\r\n").into_bytes(), utf16] {
        assert_eq!(project.write(RUBRIC, saved).audit(&[]), report);
    }
}

#[test]
fn the_root_is_found_from_any_folder() {
    let rubric = format!("items:\n{}", item("a", &grep("needle"), ""));
    for place in ["rubrics/r.yml", "docs/rubrics/r.yaml"] {
        let project = Project::with(&[SOURCE, (place, &rubric), ("docs/deep/x", "")]);
        for remove_git in [":", "rm -rf .git"] {
            project.shell(remove_git).exits(0);
            for folder in [".", "src", "docs", "docs/deep"] {
                project.shell(&format!("cd {folder} && rubric-audit --gate")).exits(0);
            }
        }
    }
}

#[test]
fn a_package_called_rubrics_hides_no_rubric() {
    let rubric = format!("items:\n{}", item("a", "{type: symbol, name: LIMIT, paths: .}", ""));
    let project =
        Project::with(&[("rubrics/a.py", "LIMIT = 1\n"), ("docs/rubrics/r.yml", &rubric)]);
    project.commit();
    project.run(&["--gate"]).exits(0);
    project.run(&["gate", "--trusted", "HEAD"]).exits(0);
}

#[test]
fn the_search_for_a_rubric_stays_in_the_checkout() {
    let rubric = format!("items:\n{}", item("a", &grep("needle"), ""));
    let project = Project::with(&[SOURCE, ("../rubrics/theirs.yml", &rubric)]);
    has(&project.run(&[]).exits(2).err, &["rubric-audit init"]);
    let report = project
        .shell("cd src && rubric-audit --json --rubric ../../rubrics/theirs.yml")
        .exits(0)
        .json();
    assert_eq!((&report["rubric"], &report["gate_ok"]), (&"theirs.yml".into(), &true.into()));
}

#[test]
fn several_rubrics_are_listed_and_a_missing_one_is_named() {
    let project = Project::with(&[("rubrics/a.yml", ""), ("rubrics/b.yaml", "")]);
    has(&project.run(&[]).exits(2).err, &["rubrics/a.yml", "rubrics/b.yaml"]);
    has(&project.run(&["--rubric", "gone.yml"]).exits(2).err, &["gone.yml"]);
    has(&project.run(&["--root", "gone"]).exits(2).err, &["gone"]);
}
