//! Signed answers to questions that no program can decide.

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::Subject;
use crate::render::terminal::Page;
use crate::report::Objection;

/// Where each of a rubric's reviews stands.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Reviews {}

impl Reviews {
    pub(crate) fn of(_: &Subject) -> Self {
        Self {}
    }

    pub(crate) fn objections(&self) -> Vec<Objection> {
        Vec::new()
    }

    /// Adds what does not block to the text report.
    pub(crate) fn write(&self, _: &mut Page) {}
}
