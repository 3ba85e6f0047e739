//! Temporary folders, which are removed whatever a probe did to them and however the program ends.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use super::interrupt::litter;
use super::system;

const PREFIX: &str = "rubric-audit-";
/// The file that is locked for as long as its folder is in use. It holds the folder's name, so
/// that neither a namesake nor a copy that someone keeps is taken for ours.
const LOCK: &str = "in-use";
const CONTENT: &str = "work";

/// A folder outside the tree that is removed when dropped, and on a signal too. After SIGKILL,
/// the next run that makes one removes it.
pub(crate) struct TempFolder {
    outer: PathBuf,
    content: PathBuf,
    _lock: File,
}

impl TempFolder {
    pub(crate) fn new() -> io::Result<Self> {
        static SWEPT: Once = Once::new();
        let folder = Self::make()?;
        SWEPT.call_once(|| folder.outer.parent().into_iter().for_each(remove_abandoned));
        Ok(folder)
    }

    fn make() -> io::Result<Self> {
        let mut litter = litter();
        // The library's own error would put an absolute path in a report.
        let made = tempfile::TempDir::with_prefix(PREFIX).map_err(|it| it.kind())?;
        let outer = made.path().canonicalize()?;
        let mut lock = File::create_new(outer.join(LOCK))?;
        // Where files cannot be locked it stays empty, and no other run removes the folder.
        if lock.lock().is_ok() {
            lock.write_all(name(&outer))?;
        }
        let content = outer.join(CONTENT);
        fs::create_dir(&content)?;
        litter.folders.push(outer.clone());
        drop(made.keep());
        Ok(Self { outer, content, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.content
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        let mut litter = litter();
        discard(&self.outer);
        litter.folders.retain(|folder| *folder != self.outer);
    }
}

/// Removes a temporary folder. Its lock goes last, so that a later run can finish the job.
pub(super) fn discard(outer: &Path) {
    // Another thread may still be writing into it.
    if (0..3).any(|_| remove_all(&outer.join(CONTENT)).is_ok()) {
        let _ = remove_all(outer);
    }
}

/// Removes the folders of this user's runs that were killed.
fn remove_abandoned(temp: &Path) {
    for entry in fs::read_dir(temp).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|it| it.is_dir() && system::is_this_users(&it))
            && let Some(_lock) = take_over(&entry.path())
        {
            discard(&entry.path());
        }
    }
}

/// The lock of a folder that is ours, if no run holds it.
fn take_over(outer: &Path) -> Option<File> {
    let (lock, _) = super::open(&outer.join(LOCK)).ok()?;
    lock.try_lock_shared().ok()?;
    let mut written = Vec::new();
    (&lock).take(256).read_to_end(&mut written).ok()?;
    (written == name(outer)).then_some(lock)
}

fn name(folder: &Path) -> &[u8] {
    folder.file_name().unwrap_or_default().as_encoded_bytes()
}

/// Removes whatever is at `path`, read-only folders too. Of a link, it removes only the link.
pub(crate) fn remove_all(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            open_up(path);
            fs::remove_dir_all(path)
        }),
        Ok(_) => fs::remove_file(path),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

/// Lets the owner list and change a folder, and all the folders in it.
fn open_up(top: &Path) {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let _ = system::make_private(&folder);
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let below = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.extend(below.map(|entry| entry.path()));
    }
}
