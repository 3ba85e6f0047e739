//! Turns a report into text. Nothing here can change a verdict.

pub(crate) mod explanation;
pub(crate) mod markdown;
mod template;
pub(crate) mod terminal;

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;

pub(crate) use template::Template;

use crate::report::{Data, Report, Timings};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Markdown,
    Json,
}

impl Format {
    /// The format that a file's extension stands for.
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "txt" => Some(Self::Text),
            "md" | "markdown" => Some(Self::Markdown),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    /// Text comes with ANSI colours, which whoever writes it strips where they are unwanted.
    pub(crate) fn render(self, report: &Report, timings: Timings) -> Result<String> {
        match self {
            Self::Text => Ok(terminal::render(report, timings)),
            Self::Markdown => Template::markdown().render(report, timings, self),
            Self::Json => json(&Data::new(report, timings)),
        }
    }
}

/// Indented JSON that ends with a line break.
pub(crate) fn json(data: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(data)? + "\n")
}
