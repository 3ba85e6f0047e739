//! `init`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{Exit, Place, console};
use crate::init::{self, Start, Starter};
use crate::render::{self, schema};
use crate::rubric::Units;

#[derive(Args)]
pub(super) struct Options {
    /// Start from a ready-made list of questions
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    starter: Option<Starter>,
    /// Draft one item for each unit of these Markdown or text files, or folders of them
    #[arg(long, value_name = "DOC", num_args = 1..)]
    from: Vec<PathBuf>,
    /// What to split the documents into [default: headings]
    #[arg(long, requires = "from")]
    units: Option<Units>,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let start = match self.starter {
            Some(starter) => Start::Starter(starter),
            None if self.from.is_empty() => Start::Example,
            None => Start::Documents(&self.from, self.units.unwrap_or_default()),
        };
        let schema = render::json(&schema::rubric())?;
        let written = init::write(place.root.as_deref(), place.rubric.as_deref(), start, &schema)?;
        for copy in &written.copies {
            console::remark(&format!("copied {copy}: a source must lie under the root"));
        }
        let rubric = written.rubric;
        console::print(&format!("wrote {rubric}: edit its claims, then run `rubric-audit`\n"))?;
        Ok(Exit::Done)
    }
}
