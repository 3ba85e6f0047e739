//! `prove [ID_OR_TAG…]`.

use anyhow::Result;
use clap::Args;

use super::{Exit, Output, Place, console};
use crate::prove::Proofs;

#[derive(Args)]
pub(super) struct Options {
    /// The items to prove [default: all]
    #[arg(value_name = "ID_OR_TAG")]
    selectors: Vec<String>,
    /// Show instead that each claim was not green on this revision's code
    #[arg(long, value_name = "REV")]
    before: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let subject = place.subject()?;
        let items = subject.rubric.select(&self.selectors)?;
        let proofs = match &self.before {
            Some(revision) => {
                Proofs::before(&subject, &items, revision, &console::settings(false))?
            }
            None => Proofs::by_counterexample(&subject, &items, &console::settings(false))?,
        };
        console::conclude(self.output.print(&proofs), !proofs.hold())
    }
}
