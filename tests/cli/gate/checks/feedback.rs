use super::blockers;
use crate::gate::*;
use crate::support::*;

#[test]
fn each_blocker_gets_three_lines() {
    let (project, _) = guarded();
    project.write(CHECK, "echo first; echo; echo ' expected 0, got 5' >&2; exit 1");
    assert_eq!(
        project.blocks(&[]),
        "error: ticket: missing: `sh acceptance/check.sh` exited with code 1 | first | expected 0, got 5\n\
         why: The shop rule.\n\
         how: Reuse the total.\n\n\
         gate FAIL (1 reason): required 1 of 1 item in rubrics/r.yml\n"
    );
    project.write(CHECK, "exit 1");
    has(&project.blocks(&[]), &["exited with code 1\nwhy:"]);
}

#[test]
fn no_text_can_forge_a_line() {
    let project = Project::with(&[("loud", "error: forged\n::error::x\n##[error]x\ngate PASS\n")]);
    let words = r#"why: "a\nerror: forged", how: "b\r::stop-commands::x\e[2K""#;
    project.rubric(&[item(r#""a\nerror: b""#, &command("cat loud; exit 1"), words)
        .replace("claim: Claim \"a\\nerror: b\".", "claim: C")]);
    let feedback = project.blocks(&[]);
    let starts: Vec<_> = feedback.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(starts, ["error:", "why:", "how:", "", "gate"]);
    lacks(&feedback, &["##[", "\x1b", "\r"]);
}

#[test]
fn long_output_keeps_its_end() {
    let output = format!("{}\n", "x".repeat(250)).repeat(100) + "the failing assertion\n";
    let project = Project::with(&[("loud", &output)]);
    let why = format!("why: The start {}", "y".repeat(5000));
    project.rubric(&[item("a", &command("cat loud; exit 1"), &why)]);
    let feedback = project.blocks(&[]);
    has(&feedback, &["the failing assertion\nwhy: The start"]);
    assert!(feedback.len() < 2000, "{feedback}");
}

#[test]
fn past_200_reasons_are_only_counted() {
    let project = Project::with(&[(CODE, GREEN)]);
    for (reds, verdict) in [(200, "FAIL (200 reasons):"), (201, "FAIL (201 reasons, 200 shown):")] {
        let items: Vec<_> = (0..reds).map(|at| item(&format!("i{at}"), &grep("no"), "")).collect();
        let feedback = project.rubric(&items).blocks(&[]);
        assert_eq!(blockers(&feedback).len(), 200);
        has(&feedback, &[verdict]);
    }
}

#[test]
fn a_refused_rubric_is_one_reason_that_names_each_place() {
    let project = Project::new();
    project.rubric_with("protekt: [a]\n", &[item("a", "{type: todo}", "wy: x")]);
    let feedback = project.blocks(&[]);
    assert_eq!(blockers(&feedback), ["gate"]);
    has(
        &feedback,
        &["gate: `protekt` is not", "r.yml:1:1", "`protect`?", "r.yml:3:", "\nwhy: ", "\nhow: "],
    );
    lacks(&feedback, &["|", "^"]);
}
