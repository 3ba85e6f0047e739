//! What has become of a rubric's sealed questions.

use std::collections::HashMap;

use owo_colors::OwoColorize;
use schemars::JsonSchema;
use serde::Serialize;

use super::recalled::Recalled;
use super::seal::{Seal, Seals};
use crate::judge::{Outcome, Verdict};
use crate::render::terminal::Page;
use crate::report::Objection;
use crate::rubric::{Item, Predict, Rubric};
use crate::text::{count, one_line, quoted};

/// The sealed predictions. Lists are in rubric order, with removed items last.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Predictions {
    /// How many there are.
    sealed: usize,
    /// The ids of those whose first answer was not the predicted one.
    surprises: Vec<String>,
    /// The ids of those whose item is no longer what was sealed.
    changed: Vec<String>,
    /// The ids of those whose item was removed, or turned into a gap.
    withdrawn: Vec<String>,
    /// Whether every claim is green, and nobody has sealed a question that they expected to fail.
    unchallenged: bool,
    /// Each prediction against its first answer.
    questions: Vec<Prediction>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Prediction {
    id: String,
    /// As it was sealed.
    claim: String,
    /// As it was sealed.
    predict: Predict,
    /// Null until `challenge` has measured it.
    first_answer: Option<Recalled>,
    surprise: bool,
    /// The keys that have changed since it was sealed.
    changes: Vec<String>,
    withdrawn: bool,
    /// Where its item is in the rubric, if it still is.
    #[serde(skip)]
    line: Option<usize>,
}

impl Predictions {
    pub(super) fn of(rubric: &Rubric, seals: &Seals, verdicts: &[Verdict]) -> Self {
        let items: HashMap<&str, &Item> = rubric.items.iter().map(|it| (&*it.id, &**it)).collect();
        let mut questions: Vec<_> =
            seals.iter().map(|seal| Prediction::of(seal, items.get(&*seal.id).copied())).collect();
        questions.sort_by_key(|question| question.line.unwrap_or(usize::MAX));
        let ids = |test: fn(&Prediction) -> bool| {
            questions.iter().filter(|it| test(it)).map(|it| it.id.clone()).collect()
        };
        let claims = rubric.items.iter().filter(|item| item.expect.is_claim()).count();
        let green = verdicts.iter().filter(|it| it.outcome() == Outcome::Implemented).count();
        let was_feared = questions.iter().any(|question| question.predict == Predict::Fail);
        Self {
            sealed: questions.len(),
            surprises: ids(|question| question.surprise),
            changed: ids(|question| !question.changes.is_empty()),
            withdrawn: ids(|question| question.withdrawn),
            unchallenged: claims > 0 && green == claims && !was_feared,
            questions,
        }
    }

    pub(super) fn objections(&self) -> impl Iterator<Item = Objection> {
        self.questions.iter().filter(|question| question.withdrawn).map(|question| Objection {
            id: question.id.clone(),
            outcome: "withdrawn",
            summary: format!(
                "the sealed question {} was {}",
                quoted(&question.claim),
                if question.line.is_some() { "turned into a gap" } else { "removed" }
            ),
            why: "A question that was sealed before its answer was known stays in the rubric."
                .to_owned(),
            how: "Put the item back as it was sealed. If it is red, give it a `rationale`."
                .to_owned(),
            line: question.line.unwrap_or(1),
        })
    }

    /// The totals, and the predictions that have something to tell.
    pub(super) fn write(&self, page: &mut Page) {
        self.write_those(page, |it| it.surprise || it.withdrawn || !it.changes.is_empty());
        if self.unchallenged {
            page.gap();
            page.line(
                "Every claim is green, but nobody has asked this rubric a question they expected to fail."
                    .yellow(),
            );
            page.line("`rubric-audit challenge` shows where to look.");
        }
    }

    pub(super) fn write_all(&self, page: &mut Page) {
        self.write_those(page, |_| true);
    }

    fn write_those(&self, page: &mut Page, is_shown: fn(&Prediction) -> bool) {
        if self.sealed == 0 {
            return;
        }
        page.gap();
        let surprises = count(self.surprises.len(), "surprise");
        page.field("predictions", &format!("{} sealed, {surprises}", self.sealed));
        page.indented(|page| {
            for question in self.questions.iter().filter(|question| is_shown(question)) {
                page.line(format_args!("{}  {}", one_line(&question.id).bold(), question.story()));
            }
        });
    }
}

impl Prediction {
    fn of(seal: &Seal, item: Option<&Item>) -> Self {
        let standing = item.filter(|item| !seal.is_conceded_by(item));
        Self {
            id: seal.id.clone(),
            claim: seal.claim.clone(),
            predict: seal.predict,
            first_answer: seal.first_answer,
            surprise: seal.is_surprise(),
            changes: standing.map(|item| seal.changes(item)).unwrap_or_default(),
            withdrawn: standing.is_none(),
            line: item.map(|item| item.line),
        }
    }

    /// "predicted pass, first missing: a surprise".
    fn story(&self) -> String {
        let answer = self.first_answer.map_or("no answer yet".into(), |it| format!("first {it}"));
        let surprise = if self.surprise { ": a surprise" } else { "" };
        let since = match &self.changes[..] {
            _ if self.withdrawn => "; since withdrawn".to_owned(),
            [] => String::new(),
            keys => format!("; since changed: {}", keys.join(", ")),
        };
        format!("predicted {}, {answer}{surprise}{since}", self.predict.as_str())
    }
}
