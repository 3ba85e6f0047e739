//! `schema rubric|report`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::{Exit, console};
use crate::render;
use crate::render::schema;

#[derive(Args)]
pub(super) struct Options {
    /// Which schema
    of: Document,
}

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    Rubric,
    Report,
}

impl Options {
    pub(super) fn run(&self) -> Result<Exit> {
        let schema = match self.of {
            Document::Rubric => schema::rubric(),
            Document::Report => schema::report(),
        };
        console::print(&render::json(&schema)?)?;
        Ok(Exit::Done)
    }
}
