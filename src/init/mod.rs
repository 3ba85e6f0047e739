//! `init`: writes a first rubric.

mod draft;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::base::text::one_line;
use crate::os::{atomic, links, read_text};
use crate::project::{self, SCHEMA_FILE};
use crate::rubric::Units;
use draft::Draft;

/// What a new rubric starts from.
pub(crate) enum Start<'s> {
    Example,
    Starter(Starter),
    Documents(&'s [PathBuf], Units),
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Starter {
    /// What a serious agent loop needs
    AgentLoop,
}

/// The new files, by their paths from the root.
pub(crate) struct Written {
    pub(crate) rubric: String,
    pub(crate) copies: Vec<String>,
}

/// `schema` is saved beside the rubric, for editors.
pub(crate) fn write(
    root: Option<&Path>,
    named: Option<&Path>,
    start: Start<'_>,
    schema: &str,
) -> Result<Written> {
    let root = project::find_root(root, named)?;
    let file = links::real(&new_rubric(&root, named)?)?;
    let name = |file: &Path| {
        one_line(&file.strip_prefix(&root).unwrap_or(file).to_string_lossy()).into_owned()
    };
    let Draft { text, mut copies } = draft(start, &root, &file)?;
    copies.retain(|(copy, text)| read_text(copy).ok().as_ref() != Some(text));
    if let Some((taken, _)) = copies.iter().find(|(copy, _)| copy.exists()) {
        bail!("{} already exists, and is another document", name(taken));
    }
    copies.sort();
    copies.dedup();
    copies.iter().try_for_each(|(copy, text)| atomic::create(copy, text.as_bytes()))?;
    let schema_file = file.with_file_name(SCHEMA_FILE);
    if schema_file.symlink_metadata().is_err() {
        atomic::create(&schema_file, schema.as_bytes())?;
    }
    let rubric = format!("# yaml-language-server: $schema={SCHEMA_FILE}\n{text}");
    atomic::create(&file, rubric.as_bytes())?;
    Ok(Written { rubric: name(&file), copies: copies.iter().map(|(copy, _)| name(copy)).collect() })
}

fn draft(start: Start<'_>, root: &Path, file: &Path) -> Result<Draft> {
    let text = match start {
        Start::Example => include_str!("../../templates/first-rubric.yml"),
        Start::Starter(Starter::AgentLoop) => include_str!("../../rubrics/starters/agent-loop.yml"),
        Start::Documents(paths, units) => {
            // As with --rubric, a path is from the current folder, or else from the root.
            let find = |path: &PathBuf| match root.join(path) {
                in_root if !path.exists() && in_root.exists() => in_root,
                _ => path.clone(),
            };
            return Draft::of(&paths.iter().map(find).collect::<Vec<_>>(), units, root, file);
        }
    };
    Ok(Draft { text: text.to_owned(), copies: Vec::new() })
}

/// Where the rubric goes. A second one is written only where the user asks for it by name.
fn new_rubric(root: &Path, named: Option<&Path>) -> Result<PathBuf> {
    let existing = match named {
        Some(named) if named.symlink_metadata().is_err() => return Ok(named.to_owned()),
        Some(named) => Some(named.to_owned()),
        None => project::rubrics_in(root)?.into_iter().next(),
    };
    if let Some(existing) = existing {
        let name = existing.strip_prefix(root).unwrap_or(&existing).display();
        bail!("{name} already exists; to start another rubric, name a new file with --rubric");
    }
    Ok(project::rubrics_folder(root).unwrap_or_else(|| root.join("rubrics")).join("rubric.yml"))
}
