//! Edits files in a copy, and puts them back without making the copy again.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::Scratch;
use crate::os::interrupt::uninterrupted;

#[derive(Default)]
pub(super) struct Edits {
    /// Each edited place, with where its original waits if it had one.
    pending: Vec<(PathBuf, Option<PathBuf>)>,
    /// Even an edit that was undone leaves a later time on its file.
    pub(super) were_made: bool,
}

impl Scratch {
    /// Writes a file of the copy, which need not exist.
    pub(crate) fn write(&self, file: &Path, bytes: &[u8]) -> Result<()> {
        let file = self.inside(file)?;
        let permissions = file.metadata().map(|original| original.permissions());
        let outermost_new = file.ancestors().take_while(|step| !step.exists()).last();
        Ok(uninterrupted(|| {
            self.set_aside(outermost_new.unwrap_or(&file))?;
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(&file, bytes)?;
            permissions.map_or(Ok(()), |permissions| fs::set_permissions(&file, permissions))
        })?)
    }

    /// Removes a file or a folder of the copy. Of a link, it removes only the link.
    pub(crate) fn remove(&self, path: &Path) -> Result<()> {
        let (folder, name) = path.parent().zip(path.file_name()).context("it has no name")?;
        let path = self.inside(folder)?.join(name);
        Ok(uninterrupted(|| self.set_aside(&path))?)
    }

    /// Puts back what `write` and `remove` changed. What probes wrote stays.
    pub(crate) fn undo_edits(&self) -> Result<()> {
        let pending = std::mem::take(&mut self.edits.borrow_mut().pending);
        let undo = |(place, original): (PathBuf, Option<PathBuf>)| {
            match place.symlink_metadata() {
                Ok(edited) if edited.is_dir() => fs::remove_dir_all(&place)?,
                Ok(_) => fs::remove_file(&place)?,
                Err(_) => {}
            }
            original.map_or(Ok(()), |original| fs::rename(original, &place))?;
            // With its old time, a build would keep what it made of the edit.
            match place.symlink_metadata() {
                Ok(restored) if restored.is_file() => {
                    fs::File::open(place)?.set_modified(SystemTime::now())
                }
                _ => Ok(()),
            }
        };
        uninterrupted(|| pending.into_iter().rev().try_for_each(undo))
            .context("cannot undo an edit of the scratch copy")
    }

    fn inside(&self, path: &Path) -> Result<PathBuf> {
        let real = crate::os::links::real(path)?;
        let is_inside = real.starts_with(&self.root);
        ensure!(is_inside, "it lies behind a link that leads out of the scratch copy");
        Ok(real)
    }

    fn set_aside(&self, place: &Path) -> io::Result<()> {
        let aside = || tempfile::tempdir_in(self.temp.path()).map(|it| it.keep().join("original"));
        let original = place.symlink_metadata().is_ok().then(aside).transpose()?;
        original.iter().try_for_each(|original| fs::rename(place, original))?;
        let mut edits = self.edits.borrow_mut();
        edits.were_made = true;
        edits.pending.push((place.to_owned(), original));
        Ok(())
    }
}
