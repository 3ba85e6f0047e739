//! `diff`.

use serde_json::{Value, json};

use super::{NO, TODO, YES, edit, json_of, project};
use crate::support::{Project, RUBRIC, has, item, lacks};

const GAP: &str = "expect: absent";
const RAN: &str = "{type: command, run: 'true'}";

/// The regressed, the softened, the improved and the added.
#[track_caller]
fn lists(project: &Project, code: i32) -> Value {
    let diff = json_of(project, code, &["diff", "HEAD"]);
    json!(["regressed", "softened", "improved", "added"].map(|key| &diff[key]))
}

fn all(probes: &[&str]) -> String {
    format!("{{type: all, of: [{}]}}", probes.join(", "))
}

#[test]
fn the_codes_part_is_told_from_the_rubrics() {
    let project = project();
    let span = "{type: grep, pattern: span, paths: src}";
    project
        .rubric(&[item("a", YES, ""), item("fixed", span, ""), item("dropped", NO, "")])
        .commit();
    project.write("src/b.py", "span = 1\n");
    project.rubric(&[
        item("a", YES, ""),
        item("fixed", span, ""),
        item("'<b>|new'", YES, "").replace("Claim '<b>|new'", "New"),
    ]);
    assert_eq!(lists(&project, 1), json!([[], ["dropped"], ["fixed"], ["<b>|new"]]));
    let markdown = project.run(&["diff", "HEAD", "--format", "markdown"]).exits(1).out;
    has(
        &markdown,
        &[
            "**Conformance: 1/3 (33%) → 3/3 (100%)**",
            "| the code | 1/3 (33%) | 2/3 (67%) | +1 implemented, -1 missing |",
            "| the rubric | 2/3 (67%) | 3/3 (100%) | +1 implemented, -1 missing |",
        ],
    );
    lacks(&markdown, &["<b>"]);
}

#[test]
fn which_edits_of_an_item_need_a_second_person() {
    let reworded = |item: String| item.replace("Claim", "Other");
    for (before, after, is_softened) in [
        (item("a", NO, ""), item("a", NO, GAP), true),
        (item("a", NO, ""), item("a", YES, ""), true),
        (item("a", YES, ""), reworded(item("a", YES, "")), true),
        (item("a", YES, ""), item("a", &format!("{{type: any, of: [{YES}, {RAN}]}}"), ""), true),
        (item("a", &all(&[YES, RAN]), ""), item("a", &all(&[YES, YES]), ""), true),
        (item("a", YES, GAP), item("a", &all(&[YES, NO]), GAP), true),
        (item("a", YES, GAP), item("a", RAN, ""), true),
        (item("a", YES, ""), item("a", &all(&[RAN, YES]), ""), false),
        (item("a", &all(&[YES, RAN]), ""), item("a", &all(&[RAN, YES, YES]), ""), false),
        (item("a", TODO, ""), reworded(item("a", YES, "")), false),
        (item("a", TODO, ""), item("a", NO, ""), false),
        (item("a", YES, GAP), item("a", YES, ""), false),
        (item("a", NO, ""), reworded(item("a", NO, "")), false),
        (item("a", YES, ""), item("a", YES, "why: Because., tags: fast"), false),
    ] {
        let project = project();
        project.rubric(&[before]).commit();
        project.rubric(std::slice::from_ref(&after));
        let softened = if is_softened { json!(["a"]) } else { json!([]) };
        assert_eq!(lists(&project, is_softened.into()), json!([[], softened, [], []]), "{after}");
    }
}

#[test]
fn which_edits_of_the_other_keys_do() {
    let head = "\
source: {files: [a.md, b.md], min_coverage: 50, min_coverage_reason: Half.}
protect: [src, tests]
features: {file: list.json}
reviewers: [{name: owner, kind: human, key: ssh-ed25519 AAAA}]
judge: [./judge]
reviews: [{id: scope, question: In scope?, paths: [src], by: human, min_score: 2}]
";
    for (old, new, key) in [
        ("a.md, b.md", "a.md", "source.files"),
        ("min_coverage: 50", "min_coverage: 49", "source.min_coverage"),
        ("min_coverage: 50, ", "", "source.min_coverage"),
        ("min_coverage: 50", "units: list-items, min_coverage: 50", "source.units"),
        ("min_coverage: 50", "depth: 1, min_coverage: 50", "source.units"),
        ("src, tests", "src", "protect"),
        ("list.json", "list.json, done: [active]", "features"),
        ("AAAA", "BBBB", "reviewers"),
        ("./judge", "'true'", "judge"),
        ("reviews:", "x-reviews:", "scope"),
        ("min_score: 2", "min_score: 1", "scope"),
        ("by: human, ", "", "scope"),
        ("min_coverage: 50", "min_coverage: 60", ""),
        ("src, tests", "tests, src, docs", ""),
    ] {
        let project = project();
        project.write("a.md", "# A\n\n- One.\n").write("b.md", "# B\n\nTwo.\n");
        project.rubric_with(head, &[item("a", YES, "")]).commit();
        edit(&project, RUBRIC, old, new);
        let softened: Vec<&str> = key.split_whitespace().collect();
        assert_eq!(lists(&project, softened.len() as i32)[1], json!(softened), "{new}");
    }
}

#[test]
fn a_seal_that_is_removed_or_made_anew_is_noticed() {
    let project = project();
    project.rubric(&[item("q", NO, "predict: pass")]).run(&["challenge"]).exits(0);
    project.commit();
    project.shell("rm -r rubrics/sealed").exits(0);
    assert_eq!(lists(&project, 1)[1], json!(["q"]));
    project.rubric(&[item("q", NO, "predict: fail")]).run(&["challenge"]).exits(0);
    assert_eq!(lists(&project, 1)[1], json!(["q"]));
}

#[test]
fn what_may_have_been_green_has_regressed() {
    let project = project();
    let in_ignored = "{type: grep, pattern: needle, paths: built.py}";
    project.write(".gitignore", "built.py\n").write("lib/a.py", "needle\n");
    let in_lib = YES.replace("src", "lib");
    let items = [
        item("red", YES, ""),
        item("blind", &in_lib, ""),
        item("gap", NO, GAP),
        item("unknown", in_ignored, ""),
    ];
    project.rubric(&items).commit();
    project.shell("rm -r lib; echo absent_name > src/a.py; echo x > built.py").exits(0);
    assert_eq!(lists(&project, 1)[0], json!(["red", "blind", "gap", "unknown"]));
}

#[test]
fn a_new_file_name_does_not_wipe_the_slate() {
    let project = project();
    project.commit();
    project.rubric(&[item("a", YES, ""), item("hard", NO, "")]);
    has(&project.run(&["diff", "HEAD"]).exits(2).err, &["it has no rubrics/r.yml"]);
    project.commit();
    project.shell("grep -v hard rubrics/r.yml > rubrics/s.yml; rm rubrics/r.yml").exits(0);
    assert_eq!(lists(&project, 1)[1], json!(["hard"]));
}

#[test]
fn a_rubric_that_git_has_no_history_of_is_not_compared_with_itself() {
    let project = project();
    project.rubric(&[item("a", YES, "")]).shell("mv rubrics/r.yml ..").exits(0);
    project.link(RUBRIC, "../../r.yml").commit();
    project.run(&["diff", "HEAD"]).exits(2);
    project.run(&["diff", "HEAD", "--rubric", "../r.yml"]).exits(2);
}

#[test]
fn a_question_runs_once_on_each_tree_and_never_under_no_exec() {
    let project = project();
    let log = project.root.with_file_name("log");
    project.rubric(&[item(
        "a",
        &format!("{{type: command, run: 'echo >> {}'}}", log.display()),
        "",
    )]);
    project.commit();
    has(&project.run(&["diff", "HEAD", "--no-exec"]).exits(0).out, &["with 1 unmeasured"]);
    assert!(!log.exists());
    project.run(&["diff", "HEAD"]).exits(0);
    assert_eq!(project.read("../log"), "\n\n");
}

#[test]
fn a_faulty_rubric_of_the_past_is_not_taken_for_todays() {
    let project = project();
    project.rubric(&[item("a", YES, "bogus: 1")]).commit();
    let refusal = project.rubric(&[item("a", YES, "")]).run(&["diff", "HEAD"]).exits(2);
    has(&refusal.err, &["`bogus`", "cannot compare with HEAD"]);
}
