//! Leaves nothing behind on SIGINT or SIGTERM: no process, no scratch folder, no half a file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::process::Group;

/// What would be left behind if the program ended now.
pub(super) struct Litter {
    pub(super) groups: Vec<Group>,
    folders: Vec<PathBuf>,
}

static LITTER: Mutex<Litter> = Mutex::new(Litter { groups: Vec::new(), folders: Vec::new() });

pub(super) fn litter() -> MutexGuard<'static, Litter> {
    LITTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Cleans up on a signal, calls `last`, and then dies of the signal if `last` has not exited.
pub(crate) fn on_signal(last: impl FnOnce() + Send + 'static) -> io::Result<()> {
    super::system::on_signal(|| {
        wind_up();
        last();
    })
}

/// Ends every child and removes every temporary folder. The caller must then exit: from here on
/// no other thread can start a process, report on one, or write a file.
pub(crate) fn wind_up() {
    let litter = litter();
    litter.groups.iter().for_each(Group::end);
    for folder in &litter.folders {
        remove(folder);
    }
    std::mem::forget(litter);
}

/// Does work that a signal must not cut short.
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = litter();
    work()
}

/// A folder outside the tree that is removed when dropped, and on a signal too.
pub(crate) struct TempFolder(PathBuf);

impl TempFolder {
    pub(crate) fn new() -> io::Result<Self> {
        let mut litter = litter();
        // The library's own error would put an absolute path in a report.
        let made = tempfile::TempDir::with_prefix("rubric-audit-").map_err(|error| error.kind())?;
        let path = made.path().canonicalize()?;
        litter.folders.push(path.clone());
        drop(made.keep());
        Ok(Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        let mut litter = litter();
        remove(&self.0);
        litter.folders.retain(|folder| *folder != self.0);
    }
}

/// Tries again because another thread may still be writing into the folder.
fn remove(folder: &Path) {
    let _ = (0..3).any(|_| std::fs::remove_dir_all(folder).is_ok());
}
