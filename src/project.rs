//! Finds the root and the rubric.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::git;
use crate::honesty::Archive;
use crate::scratch::Redirect;

pub(crate) const RUBRIC_FOLDERS: [&str; 2] = ["rubrics", "docs/rubrics"];
/// What `init` writes beside a rubric, for editors.
pub(crate) const SCHEMA_FILE: &str = "rubric.schema.json";

/// A tree to audit, and the file that holds its rubric.
#[derive(Clone, Debug)]
pub(crate) struct Project {
    /// Absolute, with no links in it.
    pub(crate) root: PathBuf,
    /// Absolute. It may lie outside the root.
    pub(crate) rubric: PathBuf,
    /// The files that this run writes its reports to.
    pub(crate) reports: Vec<PathBuf>,
    /// Set when the root is a scratch copy.
    pub(crate) redirect: Option<Arc<Redirect>>,
}

impl Project {
    /// Takes what the user named, and finds the rest from the current folder.
    pub(crate) fn find(root: Option<&Path>, rubric: Option<&Path>) -> Result<Self> {
        let root = find_root(root, rubric)?;
        let rubric = match rubric {
            Some(named) if !named.exists() && root.join(named).exists() => root.join(named),
            Some(named) => named.to_owned(),
            None => only_rubric(&root)?,
        };
        // Only the folder is resolved: a linked rubric keeps its name, and its state beside it.
        let absolute = || {
            let path = std::path::absolute(&rubric)?;
            let folder = path.parent().unwrap_or(&path).canonicalize()?;
            std::io::Result::Ok(folder.join(path.file_name().unwrap_or_default()))
        };
        let rubric = absolute().with_context(|| format!("cannot read {}", rubric.display()))?;
        Ok(Self { root, rubric, reports: Vec::new(), redirect: None })
    }

    pub(crate) fn rubric_name(&self) -> String {
        self.name_of(&self.rubric)
    }

    /// A file as reports name it: from the root, or from the rubric's folder if it lies elsewhere.
    pub(crate) fn name_of(&self, file: &Path) -> String {
        let mut starts = [self.root.as_path()].into_iter().chain(self.rubric.ancestors().skip(1));
        starts.find_map(|start| file.strip_prefix(start).ok()).unwrap_or(file).display().to_string()
    }

    /// The folder beside the rubric that holds its state of one kind, such as `sealed/RUBRIC`.
    /// An archived rubric uses that of the rubric it came from.
    pub(crate) fn state_folder(&self, kind: &str) -> PathBuf {
        let live = self.live_rubric();
        live.with_file_name(kind).join(live.file_stem().unwrap_or_default())
    }

    /// The rubric or, for an archived one, the rubric that it came from.
    pub(crate) fn live_rubric(&self) -> PathBuf {
        // A damaged record is refused when the rubric is loaded.
        match (Archive::of_rubric(&self.rubric), self.rubric.parent()) {
            (Ok(Some(archive)), Some(folder)) => folder.with_file_name(archive.rubric),
            _ => self.rubric.clone(),
        }
    }

    /// The folders of the rubric's seals and reviews, and the files of the archives beside it.
    pub(crate) fn stored_paths(&self) -> Vec<PathBuf> {
        // Not the whole folder: beside a rubric at the root, `archive` may hold the project's code.
        let archived = Archive::rubrics_beside(&self.live_rubric()).unwrap_or_default();
        let archives = archived.into_iter().flat_map(|copy| [copy.with_extension("json"), copy]);
        archives.chain(["sealed", "reviews"].map(|kind| self.state_folder(kind))).collect()
    }

    /// The paths under the root that hold claims, and so cannot be evidence for them.
    pub(crate) fn own_paths(&self) -> Vec<PathBuf> {
        let mut folders = RUBRIC_FOLDERS.iter().map(|name| self.root.join(name));
        let holding = folders.find(|folder| self.rubric.starts_with(folder));
        let live = self.live_rubric();
        let mut own = vec![self.rubric.clone(), live.with_file_name(SCHEMA_FILE)];
        own.extend(holding.or_else(|| rubrics_folder(&self.root)));
        own.extend(self.stored_paths());
        own.push(live);
        let real = own.iter().chain(&self.reports).filter_map(|path| path.canonicalize().ok());
        let inside = real.filter_map(|path| Some(path.strip_prefix(&self.root).ok()?.to_owned()));
        inside.collect()
    }
}

pub(crate) fn find_root(named: Option<&Path>, rubric: Option<&Path>) -> Result<PathBuf> {
    let start = named.unwrap_or(Path::new("."));
    let start = start
        .canonicalize()
        .with_context(|| format!("cannot open the root {}", start.display()))?;
    if !start.is_dir() {
        bail!("the root {} is not a folder", start.display());
    }
    if named.is_some() {
        return Ok(start);
    }
    let top = git::checkout_top(&start);
    let mut candidates =
        start.ancestors().take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
    // With no checkout to bound it, the search could end at someone else's rubrics.
    let is_ours = |folder: &Path| match rubric {
        _ if top.is_some() || folder == start => true,
        Some(rubric) => rubric.canonicalize().is_ok_and(|rubric| rubric.starts_with(folder)),
        None => rubrics_in(folder).is_ok_and(|rubrics| !rubrics.is_empty()),
    };
    let found = candidates.find(|folder| rubrics_folder(folder).is_some() && is_ours(folder));
    let root = match found {
        Some(docs)
            if docs.ends_with("docs") && docs.join("rubrics").is_dir() && top != Some(docs) =>
        {
            docs.parent()
        }
        _ => found,
    };
    Ok(root.or(top).unwrap_or(&start).to_owned())
}

/// Of the two, the first that holds a rubric: `rubrics` may be the name of a package.
pub(crate) fn rubrics_folder(root: &Path) -> Option<PathBuf> {
    let folders = RUBRIC_FOLDERS.iter().map(|name| root.join(name)).filter(|it| it.is_dir());
    folders.min_by_key(|folder| yaml_files(folder).is_ok_and(|files| files.is_empty()))
}

/// Whether a file in a rubrics folder is taken for a rubric.
pub(crate) fn is_rubric_name(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    (name.ends_with(".yml") || name.ends_with(".yaml")) && !name.starts_with('.')
}

/// The YAML files directly in the root's rubrics folder.
pub(crate) fn rubrics_in(root: &Path) -> Result<Vec<PathBuf>> {
    rubrics_folder(root).map_or(Ok(Vec::new()), |folder| yaml_files(&folder))
}

fn yaml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
    let mut rubrics: Vec<PathBuf> =
        listed.with_context(|| format!("cannot list {}", folder.display()))?;
    rubrics.retain(|path| is_rubric_name(path) && !path.is_dir());
    rubrics.sort();
    Ok(rubrics)
}

fn only_rubric(root: &Path) -> Result<PathBuf> {
    match &rubrics_in(root)?[..] {
        [only] => Ok(only.clone()),
        [] => bail!(
            "there is no rubric in rubrics/ or docs/rubrics/ under {}\n\
             write one with `rubric-audit init`, or name one with --rubric",
            root.display()
        ),
        several => {
            let option = |path: &PathBuf| {
                format!("  --rubric {}", path.strip_prefix(root).unwrap_or(path).display())
            };
            let options: Vec<String> = several.iter().map(option).collect();
            bail!("there are several rubrics; choose one:\n{}", options.join("\n"))
        }
    }
}
