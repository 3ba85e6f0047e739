//! `challenge`.

use anyhow::Result;
use clap::Args;

use super::{Exit, Output, Place, console};
use crate::challenge::Challenge;

#[derive(Args)]
pub(super) struct Options {
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let challenge = Challenge::run(place.subject()?, &console::settings(false))?;
        self.output.print(&challenge)?;
        Ok(Exit::Done)
    }
}
