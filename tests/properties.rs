//! Seeded properties of the audit, through the library.

#![allow(clippy::unwrap_used, reason = "a helper of a test may panic as the test would")]

use std::fs;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rubric_audit::{Audit, Observation, Outcome, Report, Verdict};
use serde_json::{Value, json};
use tempfile::TempDir;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Audits the items, giving each an id and a claim.
fn audit(root: &Path, items: &[Value]) -> Report {
    let mut items = items.to_vec();
    for (number, item) in items.iter_mut().enumerate() {
        item["id"] = number.into();
        item.as_object_mut().unwrap().entry("claim").or_insert("A claim.".into());
    }
    fs::write(root.join("r.yml"), json!({"items": items}).to_string()).unwrap();
    Audit::new(root).rubric("r.yml").run().unwrap()
}

fn tree() -> TempDir {
    let root = TempDir::new().unwrap();
    fs::write(root.path().join("a.py"), "code = 1  # comment\n").unwrap();
    root
}

fn outcomes(report: &Report) -> Vec<Outcome> {
    report.verdicts().iter().map(Verdict::outcome).collect()
}

fn unknown() -> impl Strategy<Value = Value> {
    select(vec![
        json!({"type": "todo"}),
        json!({"type": "grep", "pattern": "absent", "paths": ["a.py", "gone"]}),
        json!({"type": "not", "of": {"type": "grep", "pattern": "code", "paths": "*.go"}}),
        json!({"type": "command", "run": ["./gone"]}),
        json!({"type": "pytest", "node": "gone.py"}),
    ])
}

fn probe() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        // `.` holds the rubric too, so words in it would show if they were ever searched.
        6 => select(&["code", "comment", "absent"][..]).prop_map(|word| json!({"type": "grep", "pattern": word, "paths": "."})),
        2 => select(&["a.py", "b.py"][..]).prop_map(|path| json!({"type": "file", "path": path})),
        1 => unknown(),
    ];
    leaf.prop_recursive(3, 12, 3, |part| {
        prop_oneof![
            (select(&["all", "any"][..]), vec(part.clone(), 1..4))
                .prop_map(|(kind, of)| json!({"type": kind, "of": of})),
            part.prop_map(|of| json!({"type": "not", "of": of})),
        ]
    })
}

fn items() -> impl Strategy<Value = Vec<Value>> {
    vec(
        (probe(), select(&["present", "absent"][..]))
            .prop_map(|(probe, expect)| json!({"probe": probe, "expect": expect})),
        1..6,
    )
}

/// Text in which case folding, word boundaries and literals all have their awkward cases.
fn words() -> impl Strategy<Value = String> {
    let pieces =
        ["ab", "AB", "ks", "K", "\u{212A}", "\u{17F}", "é", "É", "ß", "7", "_", " ", "(", "x"];
    vec(select(pieces.to_vec()), 0..6).prop_map(|pieces| pieces.concat())
}

/// Patterns that mean the same to Python and to the regex crate, with and without literals.
fn pattern() -> impl Strategy<Value = String> {
    let atoms = [
        "ab", "Ab", "ks", "sk", "é", "É", "ß", "x", " ", r"\(", r"\w", r"\d", "[a-k]", "[^x]",
        "[k]", ".",
    ];
    let body = select(atoms.to_vec()).prop_map(String::from).prop_recursive(3, 10, 3, |part| {
        prop_oneof![
            3 => vec(part.clone(), 2..4).prop_map(|parts| parts.concat()),
            1 => vec(part.clone(), 2..3).prop_map(|parts| format!("(?:{})", parts.join("|"))),
            1 => (part.clone(), select(&["?", "*", "+", "{2}"][..])).prop_map(|(part, times)| format!("(?:{part}){times}")),
            1 => (select(&["i", "-i"][..]), part).prop_map(|(flag, part)| format!("(?{flag}:{part})")),
        ]
    });
    (select(&["", "", "^", r"\b"][..]), body, select(&["", "", "$", r"\b"][..]))
        .prop_filter("it must take a character", |(_, body, _)| {
            !regex::Regex::new(body).unwrap().is_match("")
        })
        .prop_map(|(before, body, after)| format!("{before}{body}{after}"))
}

fn saved(text: &str, way: usize) -> Vec<u8> {
    match way {
        0 => text.into(),
        1 => text.replace('\n', "\r\n").into(),
        2 => format!("\u{FEFF}{}", text.replace('\n', "\r")).into(),
        _ => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_words_change_an_outcome_the_score_or_the_gate(
        mut items in items(),
        notes in vec((any::<Index>(), select(&["rationale", "gap_note", "why", "how", "claim", "section", "x-waived"][..]), "absent|waived|true|[ -~]{0,20}[a-z]"), 1..8),
    ) {
        let root = tree();
        let before = audit(root.path(), &items);
        for (which, key, words) in notes {
            which.get_mut(&mut items)[key] = words.into();
        }
        let after = audit(root.path(), &items);
        prop_assert_eq!((outcomes(&after), after.headline(), after.gate()), (outcomes(&before), before.headline(), before.gate()));
    }

    #[test]
    fn one_unknown_observation_always_blocks_the_gate(mut items in items(), which: Index, unknown in unknown()) {
        let root = tree();
        // Start from a rubric that passes, or the property would hold for no reason.
        for (item, verdict) in items.clone().iter().zip(audit(root.path(), &items).verdicts()) {
            items[verdict.id().parse::<usize>().unwrap()] = match verdict.observation() {
                Observation::Found(_) => json!({"probe": item["probe"]}),
                Observation::NotFound(_) => json!({"probe": item["probe"], "expect": "absent"}),
                Observation::Unknown(_) => json!({"probe": {"type": "file", "path": "a.py"}}),
            };
        }
        prop_assert!(audit(root.path(), &items).gate().passed());
        which.get_mut(&mut items)["probe"] = unknown;
        let report = audit(root.path(), &items);
        prop_assert_eq!(*which.get(&outcomes(&report)), Outcome::Unmeasured);
        prop_assert!(!report.gate().passed());
    }

    #[test]
    fn a_claim_and_a_gap_with_the_same_probe_are_never_both_green(probe in probe()) {
        let report = audit(tree().path(), &[json!({"probe": probe}), json!({"probe": probe, "expect": "absent"})]);
        prop_assert!(!outcomes(&report).into_iter().all(Outcome::is_green));
    }

    /// The naive search knows which part of each line is code, and tries every line of every file.
    #[test]
    fn the_tuned_search_finds_what_a_naive_one_finds(
        files in vec((vec((words(), proptest::option::of(words())), 1..5), 0..4_usize), 1..4),
        searches in vec((pattern(), any::<bool>(), any::<bool>()), 1..8),
    ) {
        let root = TempDir::new().unwrap();
        let mut lines = Vec::new();
        for (file, (content, way)) in files.iter().enumerate() {
            let mut text = String::new();
            for (line, (string, comment)) in content.iter().enumerate() {
                let code = format!("x = '{string}', x");
                let whole = comment.as_ref().map_or(code.clone(), |comment| format!("{code}  #{comment}"));
                text += &format!("{whole}\n");
                lines.push((format!("{file}.py:{}:", line + 1), code, whole));
            }
            fs::write(root.path().join(format!("{file}.py")), saved(&text, *way)).unwrap();
        }
        let item = |(pattern, ignore_case, anywhere): &(String, bool, bool)| json!({"probe": {
            "type": "grep", "pattern": pattern, "paths": ".", "ignore_case": ignore_case, "in": if *anywhere { "anywhere" } else { "code" },
        }});
        let report = audit(root.path(), &searches.iter().map(item).collect::<Vec<_>>());
        for ((pattern, ignore_case, anywhere), verdict) in searches.iter().zip(report.verdicts()) {
            let regex = regex::RegexBuilder::new(pattern).case_insensitive(*ignore_case).build().unwrap();
            let naive = lines.iter().find(|(_, code, whole)| regex.is_match(if *anywhere { whole } else { code }));
            let tuned = match verdict.observation() {
                Observation::Found(evidence) => evidence.summary().split(' ').next(),
                Observation::NotFound(_) => None,
                Observation::Unknown(unknown) => Some(unknown.reason()),
            };
            prop_assert_eq!(tuned, naive.map(|(place, ..)| place.as_str()), "{}", pattern);
        }
    }
}
