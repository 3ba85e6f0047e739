//! `init`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::{Exit, Place, console};
use crate::text::one_line;
use crate::{atomic, project};

const FIRST_RUBRIC: &str = include_str!("../../templates/first-rubric.yml");

#[derive(Args)]
pub(super) struct Options {}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let root = project::find_root(place.root.as_deref(), place.rubric.as_deref())?;
        let file = new_rubric(&root, place)?;
        atomic::create(&file, FIRST_RUBRIC.as_bytes())?;
        let name = file.strip_prefix(&root).unwrap_or(&file).to_string_lossy();
        console::print(&format!(
            "wrote {}: edit its claims, then run `rubric-audit`\n",
            one_line(&name)
        ))?;
        Ok(Exit::Done)
    }
}

/// Where the rubric goes. A second one is written only where the user asks for it by name.
fn new_rubric(root: &Path, place: &Place) -> Result<PathBuf> {
    let existing = match &place.rubric {
        Some(named) if named.symlink_metadata().is_err() => return Ok(named.clone()),
        Some(named) => Some(named.clone()),
        None => project::rubrics_in(root)?.into_iter().next(),
    };
    if let Some(existing) = existing {
        let name = existing.strip_prefix(root).unwrap_or(&existing).display();
        bail!("{name} already exists; to start another rubric, name a new file with --rubric");
    }
    Ok(project::rubrics_folder(root).unwrap_or_else(|| root.join("rubrics")).join("rubric.yml"))
}
