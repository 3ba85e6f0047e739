//! `prove [ID_OR_TAG…]`.

use anyhow::Result;
use clap::Args;

use super::{Exit, Output, Place, conclude, console};
use crate::honesty::proof::Proofs;

#[derive(Args)]
pub(in crate::cli) struct Options {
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
        let items = match &self.selectors[..] {
            [] => subject.rubric.items.clone(),
            selectors => subject.rubric.select(selectors)?,
        };
        let proofs = match &self.before {
            Some(revision) => {
                Proofs::before(&subject, &items, revision, &console::settings(false))?
            }
            None => Proofs::by_counterexample(&subject, &items, &console::settings(false))?,
        };
        conclude(self.output.print(&proofs, Proofs::write), !proofs.hold())
    }
}
