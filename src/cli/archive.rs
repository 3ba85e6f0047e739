//! `archive NAME`.

use anyhow::Result;
use clap::Args;

use super::{Exit, Output, Place, console};
use crate::archive;
use crate::render::commands::Archived;

#[derive(Args)]
pub(super) struct Options {
    /// What to call it, such as v1
    name: String,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let record = archive::store(&place.subject()?, &self.name, &console::settings(false))?;
        self.output.print(&Archived { name: &self.name, record })?;
        Ok(Exit::Done)
    }
}
