//! Anything that blocks the gate, in the one shape that the gate and the CI formats print.

use super::Objection;
use crate::judge::{Outcome, Verdict};
use crate::search::Location;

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
            location: None,
            line: objection.line,
        }
    }
}
