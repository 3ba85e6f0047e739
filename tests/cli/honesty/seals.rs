//! `challenge`, and what reports say of sealed questions.

use serde_json::{Value, json};

use super::{NO, TODO, YES, damaged, edit, json_of, project};
use crate::support::{Project, RUBRIC, has, item, lacks};

const SEAL: &str = "rubrics/sealed/r/q.json";
const MIRROR: &str = "nobody has asked";

fn sealed(probe: &str, more: &str) -> Project {
    let project = project();
    project.rubric(&[item("easy", YES, ""), item("q", probe, more)]);
    project.run(&["challenge"]).exits(0);
    project
}

/// The surprises, the changed and the withdrawn.
fn fates(project: &Project) -> Value {
    let predictions = &project.audit(&[])["predictions"];
    json!(["surprises", "changed", "withdrawn"].map(|key| &predictions[key]))
}

#[test]
fn a_prediction_is_on_disk_before_its_probe_first_runs() {
    let project = project();
    let probe = format!("{{type: command, run: 'touch ran; test -f {SEAL}'}}");
    project.rubric(&[item("q", &probe, "predict: FAIL")]);
    assert_eq!(project.outcomes(&[]), ["unmeasured"]);
    assert!(!project.path("ran").exists());
    assert_eq!(json_of(&project, 0, &["challenge"])["surprises"], json!(["q"]));
    assert_eq!(project.outcomes(&[]), ["implemented"]);
}

#[test]
fn the_first_measured_answer_stands() {
    let project = sealed("{type: grep, pattern: x, paths: lib}", "predict: pass");
    assert_eq!(project.audit(&[])["predictions"]["questions"][0]["first_answer"], json!(null));
    for code in ["y = 1", "x = 1"] {
        project.write("lib/a.py", code).run(&["challenge"]).exits(0);
        assert_eq!(fates(&project), json!([["q"], [], []]));
    }
    has(&project.run(&["--gate"]).exits(0).out, &["| pass | missing (**a surprise**) |"]);
}

#[test]
fn a_gaps_prediction_is_about_its_status() {
    assert_eq!(fates(&sealed(NO, "expect: absent, predict: pass")), json!([[], [], []]));
    assert_eq!(fates(&sealed(YES, "expect: absent, predict: pass")), json!([["q"], [], []]));
}

#[test]
fn every_sealed_key_is_watched_and_no_other() {
    for (old, new, changed) in [
        ("Claim q.", "Less.", true),
        ("absent_name", "needle", true),
        ("predict: fail", "predict: pass", true),
        (", predict: fail", "", true),
        ("predict: fail", "predict: fail, rationale: Later., tags: slow", false),
        ("absent_name, paths: [src]", "'absent_name', paths: ./src/", false),
    ] {
        let project = sealed(NO, "predict: fail");
        edit(&project, RUBRIC, old, new);
        project.run(&["challenge"]).exits(0);
        assert_eq!(fates(&project)[1] == json!(["q"]), changed, "{new}");
    }
}

#[test]
fn a_todo_may_be_replaced_once() {
    let project = sealed(TODO, "predict: fail");
    edit(&project, RUBRIC, TODO, NO);
    project.run(&["challenge"]).exits(0);
    assert_eq!(fates(&project), json!([[], [], []]));
    edit(&project, RUBRIC, NO, YES);
    assert_eq!(fates(&project), json!([[], ["q"], []]));
}

#[test]
fn an_answer_to_another_question_stays_marked() {
    let (unanswerable, easy) = ("{type: grep, pattern: x, paths: gone}", "{type: file, path: src}");
    let project = sealed(unanswerable, "predict: pass");
    edit(&project, RUBRIC, unanswerable, easy);
    project.run(&["challenge"]).exits(0);
    edit(&project, RUBRIC, easy, unanswerable);
    assert_eq!(fates(&project), json!([[], ["q"], []]));
}

#[test]
fn a_withdrawn_question_blocks_for_as_long_as_its_seal_is_there() {
    for left in [String::new(), item("q", NO, "expect: absent, predict: fail")] {
        let project = sealed(NO, "predict: fail");
        project.rubric(&[item("easy", YES, ""), left]).run(&["challenge"]).exits(0);
        assert_eq!(fates(&project), json!([[], [], ["q"]]));
        has(&project.run(&["--gate"]).exits(1).out, &["q: withdrawn", "Claim q."]);
    }
}

#[test]
fn an_id_is_not_trusted_as_a_file_name() {
    let project = project();
    project.rubric(&["../../out", "a/b", "Q", "q", ".q"].map(|id| item(id, NO, "predict: fail")));
    project.run(&["challenge"]).exits(0);
    assert_eq!(project.audit(&[])["predictions"]["sealed"], 5);
    assert_eq!(project.path("rubrics/sealed/r").read_dir().unwrap().count(), 5);
}

#[test]
fn a_damaged_seal_is_refused_by_name_and_left_alone() {
    let project = sealed(NO, "predict: fail");
    let whole = project.read(SEAL);
    for (text, cause) in damaged(&whole) {
        project.write(SEAL, &text);
        for command in ["challenge", "lint", "--gate"] {
            has(&project.run(&[command]).exits(2).err, &[SEAL, cause]);
        }
        assert_eq!(project.read(SEAL), text);
    }
    project.write(SEAL, whole.replace('\n', "\r\n")).run(&["lint"]).exits(0);
    project.write("rubrics/sealed/r/other.json", whole);
    has(&project.run(&["lint"]).exits(2).err, &["other.json"]);
}

#[test]
fn an_all_green_report_says_that_nobody_expected_a_failure() {
    let project = sealed(YES, "predict: pass");
    has(&project.run(&[]).out, &[MIRROR]);
    has(&project.run(&["--format", "text"]).out, &[MIRROR]);
    lacks(&project.run(&["--only", "easy"]).out, &[MIRROR]);
    lacks(&sealed(YES, "predict: fail").run(&[]).out, &[MIRROR]);
    lacks(&sealed(NO, "predict: pass").run(&[]).out, &[MIRROR]);
}

#[test]
fn with_nothing_to_seal_it_shows_where_to_look() {
    let project = project();
    project.write("talk.md", "# Goals\n\nHave one.\n\n# Exits\n\nName them.\n");
    let ran = format!("{{type: all, of: [{YES}, {{type: command, run: 'true'}}]}}");
    let items = [
        item("grepped", YES, "quote: have one"),
        item("tested", &ran, ""),
        item("failing", NO, ""),
    ];
    project.rubric_with("source: {files: talk.md}\n", &items);
    let help = project.run(&["challenge"]).exits(0).out;
    has(&help, &["Exits", "grepped"]);
    lacks(&help, &["Goals", "tested", "failing"]);
    assert!(!project.path("rubrics/sealed").exists());
}

#[test]
fn a_new_file_name_withdraws_nothing() {
    let project = sealed(NO, "predict: pass");
    project.write("rubrics/new.yml", format!("items:\n{}", item("easy", YES, "")));
    project.write("rubrics/sealed/notes/data.json", "{}");
    project.run(&["gate", "--rubric", "rubrics/new.yml"]).exits(0);
    std::fs::remove_file(project.path(RUBRIC)).unwrap();
    has(&project.run(&["gate"]).exits(1).out, &["`rubrics/sealed/r`", "`rubrics/sealed/new`"]);
    let moved = project.shell("mv rubrics/sealed/r rubrics/sealed/new; rubric-audit gate");
    has(&moved.exits(1).out, &["error: q: the sealed question"]);
}
