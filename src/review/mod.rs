//! Signed answers to questions that no program can decide.
//!
//! A review can block the gate. It cannot lift an item, and it never enters the fraction.

mod answer;
mod judge;
mod material;
mod record;
mod ssh;

use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use answer::{Answer, Scorer, sign};

use crate::audit::Subject;
use crate::render::terminal::Page;
use crate::report::Objection;
use crate::rubric::{Review, ReviewerKind, TOP_SCORE};
use crate::text::one_line;
use material::Material;
use record::Signed;

/// Where each of a rubric's reviews stands.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Reviews {
    /// The signed answers to questions that no program can decide.
    reviews: Vec<Standing>,
}

/// Where one review stands.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "ReviewResult")]
pub(crate) struct Standing {
    id: String,
    question: String,
    verdict: ReviewVerdict,
    /// From 0 to 2, or null if the review is unmeasured.
    score: Option<u32>,
    /// The name of whoever signed it, or null if the review is unmeasured.
    reviewer: Option<String>,
    /// Whether the score is a model's.
    model_labelled: bool,
    /// The lines that the reviewer cited, as `PATH:LINE`.
    citations: Vec<String>,
    note: Option<String>,
    /// The score with its author, or why there is none.
    summary: String,
    #[serde(skip)]
    line: usize,
}

/// Only `accept` passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ReviewVerdict {
    Accept,
    Revise,
    Block,
    Unmeasured,
}

impl Reviews {
    pub(crate) fn of(subject: &Subject) -> Self {
        Self::among(subject, &subject.rubric.guard.reviews.iter().collect::<Vec<_>>())
    }

    pub(crate) fn among(subject: &Subject, reviews: &[&Review]) -> Self {
        Self { reviews: reviews.iter().map(|review| Standing::of(subject, review)).collect() }
    }

    pub(crate) fn objections(&self) -> Vec<Objection> {
        self.reviews.iter().filter_map(Standing::objection).collect()
    }

    /// Adds what does not block to the text report.
    pub(crate) fn write(&self, page: &mut Page) {
        for review in self.reviews.iter().filter(|it| it.verdict == ReviewVerdict::Accept) {
            page.line(review.sentence());
        }
    }
}

impl Standing {
    fn of(subject: &Subject, review: &Review) -> Self {
        let stored = Signed::load(subject, review)
            .and_then(|signed| signed.context("nobody has reviewed this yet"));
        let standing = stored.and_then(|signed| Self::by(&signed, subject, review));
        standing.unwrap_or_else(|why| Self {
            id: review.id.clone(),
            question: review.question.clone(),
            verdict: ReviewVerdict::Unmeasured,
            score: None,
            reviewer: None,
            model_labelled: false,
            citations: Vec::new(),
            note: None,
            summary: format!("{why:#}"),
            line: review.line,
        })
    }

    /// What a record is worth today, or why it is worth nothing.
    fn by(signed: &Signed, subject: &Subject, review: &Review) -> Result<Self> {
        let (reviewer, statement) = (signed.signer(subject, review)?, &signed.statement);
        let model_labelled = reviewer.kind == ReviewerKind::Model || statement.by_judge;
        require_author(review, model_labelled)?;
        if statement.digest != Material::of(subject, review)?.digest {
            bail!("the review is stale: its question or its files changed after it was signed");
        }
        let Answer { score, citations, note } = statement.answer.clone();
        let verdict = match score {
            0 => ReviewVerdict::Block,
            _ if score > TOP_SCORE => bail!("{score} is not a score"),
            _ if score >= review.min_score => ReviewVerdict::Accept,
            _ => ReviewVerdict::Revise,
        };
        let label = if model_labelled { " (model-labelled)" } else { "" };
        let (name, cited) = (&reviewer.name, citations.join(", "));
        let words = note.iter().map(|note| format!(": {note}")).collect::<String>();
        Ok(Self {
            id: review.id.clone(),
            question: review.question.clone(),
            verdict,
            score: Some(score),
            reviewer: Some(name.clone()),
            model_labelled,
            summary: format!(
                "{name} scored it {score} of {TOP_SCORE}{label}, citing {cited}{words}"
            ),
            citations,
            note,
            line: review.line,
        })
    }

    /// "review scope: accept: release-owner scored it 2 of 2, citing src/a.py:1".
    pub(crate) fn sentence(&self) -> String {
        let Self { id, verdict, summary, .. } = self;
        one_line(&format!("review {id}: {}: {summary}", verdict.as_str())).into_owned()
    }

    fn objection(&self) -> Option<Objection> {
        let id = shlex::try_quote(&self.id).unwrap_or(self.id.as_str().into());
        let first = match self.verdict {
            ReviewVerdict::Accept => return None,
            ReviewVerdict::Unmeasured => "Ask",
            ReviewVerdict::Revise | ReviewVerdict::Block => "Fix what was cited, then ask",
        };
        Some(Objection {
            id: self.id.clone(),
            outcome: self.verdict.as_str(),
            summary: self.summary.clone(),
            why: format!("Someone who did not do the work must accept it: {}", self.question),
            how: format!("{first} a reviewer to run `rubric-audit review {id}`."),
            line: self.line,
        })
    }
}

impl ReviewVerdict {
    fn as_str(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Revise => "revise",
            Self::Block => "block",
            Self::Unmeasured => "unmeasured",
        }
    }
}

fn require_author(review: &Review, is_model: bool) -> Result<()> {
    if is_model && review.by == Some(ReviewerKind::Human) {
        bail!("the review is `by: human`, and a model's score does not count");
    }
    Ok(())
}
