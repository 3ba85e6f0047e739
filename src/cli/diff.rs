//! `diff REV`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::{Exit, Output, Place, console};
use crate::diff::Diff;

#[derive(Args)]
pub(super) struct Options {
    /// The revision to compare the working tree with
    #[arg(value_name = "REV")]
    revision: String,
    /// [default: text at a terminal and markdown otherwise]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Run and download nothing: such items are unmeasured. For a stranger's rubric
    #[arg(long)]
    no_exec: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let (today, may_be_renamed) = (place.subject()?, place.rubric.is_none());
        let diff =
            Diff::run(&today, &self.revision, may_be_renamed, &console::settings(self.no_exec))?;
        let usual = if io::stdout().is_terminal() { Format::Text } else { Format::Markdown };
        let printed =
            match self.output.json.then_some(Format::Json).or(self.format).unwrap_or(usual) {
                Format::Markdown => console::print(&diff.markdown()?),
                format => Output { json: format == Format::Json }.print(&diff),
            };
        console::conclude(printed, diff.is_worse())
    }
}
