//! `init`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::{Exit, Place, console};
use crate::honesty::draft::Draft;
use crate::project::{self, SCHEMA_FILE};
use crate::rubric::Units;
use crate::search::read_text;
use crate::text::one_line;
use crate::{atomic, links, render, schema};

const FIRST_RUBRIC: &str = include_str!("../../templates/first-rubric.yml");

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

#[derive(Clone, Copy, ValueEnum)]
enum Starter {
    /// What a serious agent loop needs
    AgentLoop,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let root = project::find_root(place.root.as_deref(), place.rubric.as_deref())?;
        let file = links::real(&new_rubric(&root, place)?)?;
        let name = |file: &Path| {
            one_line(&file.strip_prefix(&root).unwrap_or(file).to_string_lossy()).into_owned()
        };
        let Draft { text, copies } = self.draft(&root, &file)?;
        let differs = |(copy, text): &&(PathBuf, String)| {
            copy.exists() && read_text(copy).ok().as_ref() != Some(text)
        };
        if let Some((taken, _)) = copies.iter().find(differs) {
            bail!("{} already exists, and is another document", name(taken));
        }
        for (copy, text) in copies.iter().filter(|(copy, _)| !copy.exists()) {
            atomic::create(copy, text.as_bytes())?;
            console::remark(&format!("copied {}: a source must lie under the root", name(copy)));
        }
        let schema_file = file.with_file_name(SCHEMA_FILE);
        if schema_file.symlink_metadata().is_err() {
            atomic::create(&schema_file, render::json(&schema::rubric())?.as_bytes())?;
        }
        let rubric = format!("# yaml-language-server: $schema={SCHEMA_FILE}\n{text}");
        atomic::create(&file, rubric.as_bytes())?;
        console::print(&format!(
            "wrote {}: edit its claims, then run `rubric-audit`\n",
            name(&file)
        ))?;
        Ok(Exit::Done)
    }

    fn draft(&self, root: &Path, file: &Path) -> Result<Draft> {
        let text = match self.starter {
            Some(Starter::AgentLoop) => include_str!("../../rubrics/starters/agent-loop.yml"),
            None if self.from.is_empty() => FIRST_RUBRIC,
            None => {
                // As with --rubric, a path is from the current folder, or else from the root.
                let find = |path: &PathBuf| match root.join(path) {
                    in_root if !path.exists() && in_root.exists() => in_root,
                    _ => path.clone(),
                };
                let documents: Vec<PathBuf> = self.from.iter().map(find).collect();
                return Draft::of(&documents, self.units.unwrap_or_default(), root, file);
            }
        };
        Ok(Draft { text: text.to_owned(), copies: Vec::new() })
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
