//! What the gate says. Its reader is often a model: short lines, and each says what to do.

use serde::{Deserialize, Serialize};

use super::Decision;
use crate::report::Blocker;
use crate::text::{count, excerpt, one_line};

const PART_BYTES: usize = 600;

/// One thing that blocks. Each part is one line of bounded length.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reason {
    pub(super) id: String,
    pub(super) error: String,
    #[serde(skip)]
    why: String,
    #[serde(skip)]
    how: String,
}

impl Reason {
    pub(crate) fn new(id: &str, error: &str, why: &str, how: &str) -> Self {
        let [id, error, why, how] = [id, error, why, how].map(|text| part(text, 0));
        Self { id, error, why, how }
    }

    pub(crate) fn of_error(error: &anyhow::Error) -> Self {
        let text = format!("{error:#}");
        // Of a refused rubric's drawing, the words and the places are enough.
        let is_drawing = |line: &&str| {
            line.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' ').starts_with('|')
        };
        let lines = text.lines().filter(|line| !is_drawing(line));
        let lines: Vec<&str> = lines.map(|line| line.trim_start_matches("error: ")).collect();
        Self::new(
            "gate",
            &lines.join(" ").split_whitespace().collect::<Vec<_>>().join(" "),
            "A check that could not run has not passed.",
            "Remove the cause, then try again.",
        )
    }
}

impl From<Blocker<'_>> for Reason {
    fn from(blocker: Blocker<'_>) -> Self {
        let mut reason = Self::new(blocker.id, &blocker.error, &blocker.why, &blocker.how);
        let lines = blocker.output.lines().map(str::trim).filter(|line| !line.is_empty());
        let output = lines.collect::<Vec<_>>().join(" | ");
        if !output.is_empty() {
            // The failing assertion comes last.
            reason.error += &format!(" | {}", part(&output, output.len()));
        }
        reason
    }
}

/// GitHub's runner obeys `##[` anywhere in a line.
fn part(text: &str, focus: usize) -> String {
    one_line(&excerpt(text.trim(), focus, PART_BYTES)).replace("##[", "## [")
}

impl Decision {
    /// Three lines for each of the first `most` reasons, then the verdict.
    pub(crate) fn feedback(&self, most: usize) -> String {
        let three_lines = |Reason { id, error, why, how }: &Reason| {
            format!("error: {id}: {error}\nwhy: {why}\nhow: {how}\n\n")
        };
        let shown: String = self.reasons.iter().take(most).map(three_lines).collect();
        let reasons = count(self.reasons.len(), "reason");
        let verdict = match self.pass {
            Some(_) => "PASS".to_owned(),
            None if self.reasons.len() > most => format!("FAIL ({reasons}, {most} shown)"),
            None => format!("FAIL ({reasons})"),
        };
        format!("{shown}gate {verdict}: {}\n", part(&self.extent, 0))
    }
}
