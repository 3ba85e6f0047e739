//! `replay NAME`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::{Exit, Output, Place, conclude, console};
use crate::honesty::replay::Replay;
use crate::project;

#[derive(Args)]
pub(in crate::cli) struct Options {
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
        let (root, folder) = root_and_rubrics(place)?;
        let replay = Replay::run(&root, &folder, &self.name, &console::settings(self.no_exec))?;
        conclude(self.output.print(&replay, Replay::write), !replay.reproduced)
    }
}

/// Months later the folder may hold several rubrics, or none. The archive says which is meant.
fn root_and_rubrics(place: &Place) -> Result<(PathBuf, PathBuf)> {
    if place.rubric.is_some() {
        let project = place.project()?;
        let folder = project.live_rubric().parent().unwrap_or(&project.root).to_owned();
        return Ok((project.root, folder));
    }
    let root = project::find_root(place.root.as_deref(), None)?;
    let folder = project::rubrics_folder(&root).context(
        "there is no rubrics/ or docs/rubrics/ to hold an archive; name the rubric with --rubric",
    )?;
    Ok((root, folder.canonicalize()?))
}
