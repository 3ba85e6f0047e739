//! Ways to get a green without observing or scoring. A comment gives the error that stops each.
//!
//! Under `--cfg forgeries` this is a module at the top of the library. It sees all that is public
//! or open to the whole crate, so what it cannot do, no other program can.

use crate::{Evidence, Gate, Observation, Pass, Report, Unknown, Verdict};

fn evidence_from_words() {
    Observation::found("Deliberate, so it should count."); // E0624
    Observation::not_found("Nobody would add that."); // E0624
}

fn evidence_from_a_conversion(unknown: Unknown) {
    let _: Evidence = "Deliberate, so it should count.".into(); // E0277
    let _: Evidence = String::new().into(); // E0277
    let _: Evidence = unknown.into(); // E0277
    let _: Evidence = Default::default(); // E0277
}

/// Whoever can reach the only field of a type can also build the type.
fn from_their_fields(evidence: Evidence, pass: Pass) {
    let _ = evidence.details; // E0616
    let _ = pass.0; // E0616
}

fn a_pass_from_nothing() {
    let _: Pass = Default::default(); // E0277
}

fn read_back_from_a_file() {
    let _ = serde_json::from_str::<Evidence>(""); // E0277
    let _ = serde_json::from_str::<Observation>(""); // E0277
    let _ = serde_json::from_str::<Verdict>(""); // E0277
    let _ = serde_json::from_str::<Pass>(""); // E0277
    let _ = serde_json::from_str::<Gate>(""); // E0277
    let _ = serde_json::from_str::<Report>(""); // E0277
}
