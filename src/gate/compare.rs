//! How files on disk differ from a revision, by their bytes.
//!
//! Git is not asked: its index flags, filters and exclude files are all in the maker's hands.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Revision;
use crate::git::{Stored, StoredKind};
use crate::search::Rules;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    Added,
    Deleted,
    Edited,
    /// Only its part that configures a test runner is protected, and that differs.
    Reconfigured,
    MadeExecutable,
    NoLongerExecutable,
    /// The revision names a commit of another repository, and holds no content to compare.
    Submodule,
}

/// The part of a checkout that is compared.
pub(super) trait Watched {
    fn holds(&self, file: &Path) -> bool;

    /// Whether it could hold anything in this folder.
    fn reaches(&self, folder: &Path) -> bool;
}

pub(super) struct Comparison<'c> {
    pub(super) revision: &'c Revision,
    pub(super) watched: &'c dyn Watched,
    /// The top of the checkout, or of a copy of it.
    pub(super) disk: &'c Path,
}

impl Comparison<'_> {
    pub(super) fn changes(&self) -> Result<BTreeMap<PathBuf, Change>> {
        let mut found = BTreeMap::new();
        self.list(&self.revision.top, &Rules::default(), false, &mut found)?;
        let mut changes = BTreeMap::new();
        for (path, stored) in self.revision.files.iter().filter(|it| self.watched.holds(it.0)) {
            let change = self.change(path, stored, found.remove(path));
            changes.extend(change.with_context(|| self.cannot(path))?.map(|it| (path.clone(), it)));
        }
        changes.extend(found.into_keys().map(|path| (path, Change::Added)));
        Ok(changes)
    }

    /// Finds the watched files, less those that the revision ignores and does not hold.
    /// It follows no link, so a folder that was swapped for one has lost its files.
    fn list(
        &self,
        folder: &Path,
        rules: &Rules,
        is_ignored: bool,
        found: &mut BTreeMap<PathBuf, Metadata>,
    ) -> Result<()> {
        let own_rules = self.revision.read(&folder.join(".gitignore"))?.unwrap_or_default();
        let rules = rules.with(folder, &text::decode(own_rules));
        for entry in fs::read_dir(self.on_disk(folder)).with_context(|| self.cannot(folder))? {
            let entry = entry.with_context(|| self.cannot(folder))?;
            let path = folder.join(entry.file_name());
            let is_ignored = is_ignored || rules.name(&path, entry.path().is_dir());
            let is_aside = is_ignored || path == self.revision.top.join(".git");
            if is_aside && self.revision.under(&path).next().is_none() {
                continue;
            }
            let is_submodule = |stored: &Stored| stored.kind == StoredKind::Submodule;
            if !entry.file_type().with_context(|| self.cannot(&path))?.is_dir() {
                if self.watched.holds(&path) {
                    let metadata = entry.metadata().with_context(|| self.cannot(&path))?;
                    found.insert(path, metadata);
                }
            } else if self.watched.reaches(&path)
                && !self.revision.files.get(&path).is_some_and(is_submodule)
            {
                self.list(&path, &rules, is_ignored, found)?;
            }
        }
        Ok(())
    }

    fn change(
        &self,
        path: &Path,
        stored: &Stored,
        now: Option<Metadata>,
    ) -> Result<Option<Change>> {
        let now = match (stored.kind, now) {
            (StoredKind::Submodule, _) => return Ok(Some(Change::Submodule)),
            (_, None) => return Ok(Some(Change::Deleted)),
            (_, Some(now)) => now,
        };
        let (then, place) = (self.revision.bytes(stored)?, self.on_disk(path));
        let is_same = if stored.kind == StoredKind::Link {
            now.is_symlink() && fs::read_link(place)?.into_os_string().into_vec() == then
        } else {
            now.is_file() && now.len() == then.len() as u64 && fs::read(place)? == then
        };
        Ok(match (is_same, stored.kind, is_executable(&now)) {
            (false, ..) => Some(Change::Edited),
            (true, StoredKind::File, true) => Some(Change::MadeExecutable),
            (true, StoredKind::Executable, false) => Some(Change::NoLongerExecutable),
            _ => None,
        })
    }

    pub(super) fn on_disk(&self, path: &Path) -> PathBuf {
        self.disk.join(path.strip_prefix(&self.revision.top).unwrap_or(path))
    }

    fn cannot(&self, path: &Path) -> String {
        format!("cannot compare {} with {}", path.display(), self.revision.name)
    }
}

pub(super) fn is_executable(metadata: &Metadata) -> bool {
    metadata.permissions().mode() & 0o100 != 0
}
