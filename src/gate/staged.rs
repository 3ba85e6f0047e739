//! What a commit would hold now.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Revision;
use super::compare::{Comparison, Watched};
use crate::git::{self, Repository, Stored, StoredKind};
use crate::project::Project;
use crate::scratch::{Origin, Scratch};
use crate::text::quoted;

pub(crate) struct Staged {
    pub(crate) index: Revision,
    /// Under `git commit -a` or `git commit PATH`, a hook is told of an index of its own.
    file: Option<PathBuf>,
}

struct Everything;

impl Watched for Everything {
    fn holds(&self, _: &Path) -> bool {
        true
    }

    fn reaches(&self, _: &Path) -> bool {
        true
    }
}

impl Staged {
    pub(crate) fn of(folder: &Path) -> Result<Self> {
        let file = env::var_os("GIT_INDEX_FILE").map(std::path::absolute).transpose()?;
        let list = |repository: &Repository| Ok(("the index".into(), entries(repository, &file)?));
        Ok(Self { index: Revision::new(folder, list)?, file })
    }

    /// The first way in which the working tree is not known to equal the index.
    pub(crate) fn difference(&self) -> Option<String> {
        let top = &self.index.top;
        let comparison = Comparison { revision: &self.index, watched: &Everything, disk: top };
        let shown =
            |file: &PathBuf| quoted(&file.strip_prefix(top).unwrap_or(file).to_string_lossy());
        match comparison.changes() {
            Ok(changes) => changes.keys().next().map(shown),
            Err(error) => Some(format!("{error:#}")),
        }
    }

    pub(super) fn copy(&self, project: &Project) -> Result<Scratch> {
        Scratch::new(project, Origin::Index(self.file.clone()))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.index.files.is_empty()
    }

    pub(crate) fn holds_the_same_as(&self, other: &Revision) -> bool {
        self.index.files == other.files
    }
}

/// The index as its difference from nothing, which leaves out what `git add -N` only announced.
fn entries(repository: &Repository, file: &Option<PathBuf>) -> Result<BTreeMap<PathBuf, Stored>> {
    let nothing = repository.ask(&["hash-object", "-t", "tree", "--stdin"])?;
    let mut git = repository.command();
    git.envs(file.iter().map(|file| ("GIT_INDEX_FILE", file)));
    git.args(["diff-index", "--cached", "--ita-invisible-in-index", "--ignore-submodules=none"]);
    let listed = git::output(git.args(["-z", &nothing]))?;
    let fields: Vec<&[u8]> = listed.split(|byte| *byte == 0).collect();
    let entry = |[facts, path]: &[&[u8]; 2]| {
        let facts: Vec<&str> = str::from_utf8(facts).ok()?.split(' ').collect();
        let [_, mode, _, object, "A"] = facts[..] else { return None };
        let stored = Stored { kind: StoredKind::of_mode(mode), object: object.to_owned() };
        Some((PathBuf::from(OsStr::from_bytes(path)), stored))
    };
    let entries = fields.as_chunks().0.iter().map(entry).collect::<Option<_>>();
    entries.context("the index has unmerged files")
}
