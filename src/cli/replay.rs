//! `replay NAME`.

use anyhow::Result;
use clap::Args;

use super::{Exit, Output, Place, console};
use crate::archive::Replay;

#[derive(Args)]
pub(super) struct Options {
    /// The archive's name
    name: String,
    /// Run and download nothing: such items are unmeasured. For a stranger's rubric
    #[arg(long)]
    no_exec: bool,
    #[command(flatten)]
    output: Output,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let (root, rubric) = (place.root.as_deref(), place.rubric.as_deref());
        let replay = Replay::run(root, rubric, &self.name, &console::settings(self.no_exec))?;
        console::conclude(self.output.print(&replay), !replay.reproduced)
    }
}
