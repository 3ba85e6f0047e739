//! A checkout as a commit or the index holds it, whatever has become of the working tree.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Bound;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::git::{self, Blobs, Repository, Stored, StoredKind};
use crate::links::follow;
use crate::project::{Project, RUBRIC_FOLDERS, is_rubric_name};
use crate::rubric::Rubric;

/// Every path here is absolute: it is where the file would be in the user's checkout.
pub(crate) struct Revision {
    pub(crate) name: String,
    pub(super) top: PathBuf,
    pub(super) files: BTreeMap<PathBuf, Stored>,
    blobs: RefCell<Blobs>,
}

impl Revision {
    /// A commit of the checkout that holds `folder`.
    pub(crate) fn commit(folder: &Path, revision: &str) -> Result<Self> {
        Self::new(folder, |repository| {
            let commit = repository.commit(revision)?;
            Ok((commit.chars().take(12).collect(), repository.files_at(&commit)?))
        })
    }

    pub(super) fn new(
        folder: &Path,
        list: impl FnOnce(&Repository) -> Result<(String, BTreeMap<PathBuf, Stored>)>,
    ) -> Result<Self> {
        let folder = real_folder(folder)?;
        let top = git::checkout_top(&folder).context("the root is not in a git checkout")?;
        let repository = Repository::open(top)?;
        let (name, files) = list(&repository)?;
        Ok(Self {
            name,
            top: top.to_owned(),
            files: files.into_iter().map(|(path, stored)| (top.join(path), stored)).collect(),
            blobs: RefCell::new(repository.blobs()?),
        })
    }

    pub(super) fn bytes(&self, stored: &Stored) -> Result<Vec<u8>> {
        self.blobs.borrow_mut().read(&stored.object)
    }

    /// The files at or under a path.
    pub(super) fn under<'r>(&'r self, path: &'r Path) -> impl Iterator<Item = &'r PathBuf> {
        let onwards = self.files.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        onwards.map(|(file, _)| file).take_while(move |file| file.starts_with(path))
    }

    /// The links that a path goes through, and the place that it leads to.
    pub(super) fn way_to(&self, path: &Path) -> Result<(Vec<PathBuf>, PathBuf)> {
        let (mut way, mut fault) = (Vec::new(), Ok(()));
        let end = follow(path, &mut |place| {
            let link = self.files.get(place).filter(|stored| stored.kind == StoredKind::Link)?;
            way.push(place.to_owned());
            let target = self.bytes(link).map_err(|error| fault = Err(error)).ok()?;
            Some(OsString::from_vec(target).into())
        })?;
        fault.map(|()| (way, end))
    }

    /// The file that a path leads to, if there is one.
    pub(crate) fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let stored = self.files.get(&self.way_to(path)?.1);
        stored.map(|stored| self.bytes(stored)).transpose()
    }

    /// Finds the root and the rubric as [`Project::find`] would have in this revision, so that
    /// no rubric that was added, moved or deleted since can change which one rules.
    pub(super) fn project(&self, root: Option<&Path>, rubric: Option<&Path>) -> Result<Project> {
        let here = real_folder(Path::new("."))?;
        let root = root.map_or_else(|| Ok(self.root_above(&here)), real_folder)?;
        let rubric = match rubric {
            Some(named) => self.named_rubric(&[here.join(named), root.join(named)])?,
            None => self.only_rubric(&root)?,
        };
        Ok(Project { root, rubric, reports: Vec::new(), redirect: None })
    }

    pub(super) fn rubric(&self, project: &Project) -> Result<Rubric> {
        let name = project.rubric_name();
        let bytes = self.read(&project.rubric)?;
        let bytes = bytes.with_context(|| format!("there is no {name} in {}", self.name))?;
        Rubric::parse(bytes, &name)
    }

    fn root_above(&self, here: &Path) -> PathBuf {
        let is_root = |folder: &&Path| {
            *folder == self.top || !folder.ends_with("docs") && self.has_rubrics_folder(folder)
        };
        here.ancestors().find(is_root).unwrap_or(&self.top).to_owned()
    }

    fn has_rubrics_folder(&self, root: &Path) -> bool {
        let mut folders = RUBRIC_FOLDERS.iter().map(|name| root.join(name));
        folders.any(|folder| self.under(&folder).any(|file| *file != folder))
    }

    fn named_rubric(&self, readings: &[PathBuf; 2]) -> Result<PathBuf> {
        // Links inside the checkout are for the revision to resolve, and not for the disk.
        let mut outside =
            |place: &Path| place.read_link().ok().filter(|_| !place.starts_with(&self.top));
        let first = follow(&readings[0], &mut outside)?;
        match self.read(&first)? {
            Some(_) => Ok(first),
            None => Ok(follow(&readings[1], &mut outside)?),
        }
    }

    fn only_rubric(&self, root: &Path) -> Result<PathBuf> {
        let rubrics_in = |name: &&str| -> Vec<PathBuf> {
            let folder = root.join(name);
            let is_rubric =
                |file: &&PathBuf| is_rubric_name(file) && file.parent() == Some(&folder);
            self.under(&folder).filter(is_rubric).cloned().collect()
        };
        let rubrics = RUBRIC_FOLDERS.iter().map(rubrics_in).find(|rubrics| !rubrics.is_empty());
        match rubrics.as_deref().unwrap_or_default() {
            [only] => Ok(only.clone()),
            [] => bail!("there is no rubric in rubrics/ or docs/rubrics/ in {}", self.name),
            _ => bail!("there are several rubrics in {}; choose one with --rubric", self.name),
        }
    }
}

fn real_folder(folder: &Path) -> Result<PathBuf> {
    folder.canonicalize().with_context(|| format!("cannot open the root {}", folder.display()))
}
