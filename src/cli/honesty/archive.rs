//! `archive NAME`.

use anyhow::Result;
use clap::Args;

use super::{Exit, Output, Place, console};
use crate::honesty::Archive;

#[derive(Args)]
pub(in crate::cli) struct Options {
    /// What to call it, such as v1
    name: String,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let archive = Archive::store(&place.subject()?, &self.name, &console::settings(false))?;
        self.output.print(&archive, |archive, page| {
            let name = &self.name;
            page.line(&archive.headline);
            page.line(format_args!(
                "Wrote archive/{name}.yml and archive/{name}.json beside the rubric. Commit them."
            ));
        })?;
        Ok(Exit::Done)
    }
}
