//! Anything that blocks the gate, in the one shape that the gate and the CI formats print.

use std::path::Path;

use super::{Objection, Report};
use crate::judge::{Outcome, Verdict};
use crate::search::Location;
use crate::text::one_line;

pub(crate) struct Blocker<'r> {
    pub(crate) id: &'r str,
    pub(crate) outcome: &'static str,
    /// What is wrong. It does not repeat the id.
    pub(crate) error: String,
    /// The rule that it breaks.
    pub(crate) why: String,
    /// What to do next.
    pub(crate) how: String,
    /// What a process printed.
    pub(crate) output: &'r str,
    rationale: Option<&'r str>,
    /// The line that the evidence quotes.
    pub(crate) location: Option<&'r Location>,
    /// Its line in the rubric.
    pub(crate) line: usize,
}

impl<'r> Blocker<'r> {
    pub(crate) fn of_verdict(verdict: &'r Verdict) -> Self {
        let (item, account, outcome) = (verdict.item(), verdict.account(), verdict.outcome());
        let id = shlex::try_quote(&item.id).unwrap_or(item.id.as_str().into());
        let details = format!("`rubric-audit explain {id}` has the details.");
        let (error, how) = match outcome {
            Outcome::Unmeasured => (
                "could not look",
                "Remove what kept the probe from looking: an unmeasured item never passes.",
            ),
            Outcome::GapClosed => (
                "the gap has closed",
                "Undo the change, or have the rubric's owner make this gap a claim.",
            ),
            _ => (
                "missing",
                "Change the code until the claim is true, and leave the check as it is.",
            ),
        };
        let rule = if item.expect.is_claim() {
            "The rubric claims"
        } else {
            "The rubric declares this absent"
        };
        Self {
            id: &item.id,
            outcome: outcome.as_str(),
            error: format!("{error}: {}", account.summary),
            why: item.why.clone().unwrap_or_else(|| format!("{rule}: {}", item.claim)),
            how: item.how.clone().unwrap_or_else(|| format!("{how} {details}")),
            output: &account.output,
            rationale: item.rationale.as_deref(),
            location: account.locations.first(),
            line: item.line,
        }
    }

    pub(crate) fn of_objection(objection: &'r Objection) -> Self {
        Self {
            id: &objection.id,
            outcome: objection.outcome,
            error: objection.summary.clone(),
            why: objection.why.clone(),
            how: objection.how.clone(),
            output: "",
            rationale: None,
            location: None,
            line: objection.line,
        }
    }

    /// All that there is to say, in lines with nothing unprintable in them.
    pub(crate) fn in_full(&self) -> String {
        let labelled =
            [("why", Some(&*self.why)), ("how", Some(&*self.how)), ("rationale", self.rationale)];
        let labelled =
            labelled.into_iter().filter_map(|(label, words)| Some(format!("{label}: {}", words?)));
        let lines = [self.error.clone()]
            .into_iter()
            .chain(labelled)
            .chain(self.output.lines().map(|line| format!("│ {line}")));
        lines.map(|line| one_line(&line).into_owned()).collect::<Vec<_>>().join("\n")
    }

    /// The file and the line of its evidence, or else its place in the rubric.
    pub(crate) fn place(&self, report: &Report, root: &Path) -> (String, usize) {
        let (path, line) =
            self.location.map_or((&report.rubric().name, self.line), |at| (&at.path, at.line));
        (root.join(path).display().to_string(), line.max(1))
    }
}
