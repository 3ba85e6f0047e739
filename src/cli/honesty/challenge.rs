//! `challenge`.

use anyhow::Result;
use clap::Args;

use super::{Exit, Output, Place, console};
use crate::honesty::challenge::Challenge;

#[derive(Args)]
pub(in crate::cli) struct Options {
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let challenge = Challenge::run(place.subject()?, &console::settings(false))?;
        self.output.print(&challenge, Challenge::write)?;
        Ok(Exit::Done)
    }
}
