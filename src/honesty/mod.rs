//! What lets a rubric fail its author: coverage of the source, seals, proofs, archives and diffs.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::Subject;
use crate::judge::Verdict;
use crate::render::terminal::Page;
use crate::report::Objection;

/// What a report says of the rubric itself.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Scrutiny {}

impl Scrutiny {
    pub(crate) fn of(_: &Subject, _: &[Verdict]) -> Result<Self> {
        Ok(Self {})
    }

    pub(crate) fn objections(&self) -> Vec<Objection> {
        Vec::new()
    }

    /// Adds what does not block to the text report.
    pub(crate) fn write(&self, _: &mut Page) {}
}
