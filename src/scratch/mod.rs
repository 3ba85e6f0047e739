//! Copies of a checkout, in which probes can run and files can be edited.
//!
//! The user's tree, index and refs are only ever read. The copy has a `.git` of its own, borrows
//! the user's dependency folders, and gives each process an environment that leads into the copy.

mod checkout;
mod dependencies;
mod edit;
mod inventory;
mod redirect;
mod relocation;

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

pub(crate) use redirect::Redirect;

use crate::os::{TempFolder, interrupt::uninterrupted};
use checkout::Checkout;
use edit::Edits;
use inventory::Inventory;
use relocation::Relocation;

/// What a scratch copy is a copy of.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// A commit, by its full name.
    Commit(String),
    /// The files that git tracks or that no `.gitignore` ignores. It needs no git.
    WorkingTree,
    /// What a commit would hold now: by this index file, or by the checkout's own.
    Index(Option<PathBuf>),
}

/// A copy of a whole checkout. It is removed when dropped, and on a signal too.
pub(crate) struct Scratch {
    temp: TempFolder,
    origin: Origin,
    inventory: Inventory,
    relocation: Relocation,
    pub(crate) redirect: Arc<Redirect>,
    /// The copy of the root.
    root: PathBuf,
    edits: RefCell<Edits>,
}

impl Scratch {
    pub(crate) fn new(root: &Path, origin: Origin) -> Result<Self> {
        let inventory = Inventory::around(root)?;
        let temp = TempFolder::new().context("cannot make a scratch folder")?;
        if temp.path().starts_with(&inventory.top) {
            bail!("the temporary folder lies inside the project; set TMPDIR to one outside it");
        }
        // Some tools name a project after its folder.
        let name = inventory.top.file_name().unwrap_or_default();
        let relocation = Relocation::new(&inventory.top, &temp.path().join("tree").join(name));
        let redirect = uninterrupted(|| Redirect::new(&relocation, &inventory, temp.path()))
            .map(Arc::new)
            .context("cannot write to the scratch folder")?;
        let root = relocation.path(root).context("the root is not in the copy")?;
        let scratch =
            Self { temp, origin, inventory, relocation, redirect, root, edits: RefCell::default() };
        scratch.lay_out()?;
        Ok(scratch)
    }

    /// The copy's place for a path in the user's tree. Any other path stays as it is.
    pub(crate) fn place_of(&self, path: &Path) -> PathBuf {
        self.relocation.path(path).unwrap_or_else(|| path.to_owned())
    }

    /// Undoes every edit, and all that probes left in the copy. Compiled dependencies stay.
    pub(crate) fn reset(&self) -> Result<()> {
        if !self.edits.take().were_made && !self.has_run_a_process() {
            return Ok(());
        }
        uninterrupted(|| {
            fs::remove_dir_all(&self.relocation.to)?;
            self.await_later_timestamps()
        })
        .context("cannot clear the scratch copy")?;
        self.redirect.forget();
        self.lay_out()
    }

    /// Whether a probe has started a process since the copy was laid out.
    pub(crate) fn has_run_a_process(&self) -> bool {
        self.redirect.has_run_a_process()
    }

    /// Makes the chosen files what the user's are: absent, where those are. `is_chosen` is given
    /// each file's absolute path in the user's tree.
    pub(crate) fn overlay(&self, is_chosen: impl Fn(&Path) -> bool) -> Result<()> {
        let Relocation { from, to } = &self.relocation;
        let own = Inventory::around(to)?.files;
        uninterrupted(|| {
            for file in own {
                if is_chosen(&from.join(file.strip_prefix(to)?)) {
                    fs::remove_file(file)?;
                }
            }
            for original in self.inventory.files.iter().filter(|file| is_chosen(file)) {
                let copy = to.join(original.strip_prefix(from)?);
                self.clear_the_way(&copy)?;
                self.relocation.copy(original, &copy)?;
            }
            anyhow::Ok(())
        })
        .context("cannot put today's files in the scratch copy")
    }

    /// Removes what is at `path`, and any file or link that stands where it needs a folder.
    fn clear_the_way(&self, path: &Path) -> std::io::Result<()> {
        let top = &self.relocation.to;
        let way: Vec<&Path> = path.ancestors().take_while(|step| step != top).collect();
        match way.into_iter().rev().find(|step| step.is_symlink() || step.is_file()) {
            Some(obstacle) => fs::remove_file(obstacle),
            None if path.is_dir() => fs::remove_dir_all(path),
            None => Ok(()),
        }
    }

    /// A signal waits for this: what is still being written cannot be removed.
    fn lay_out(&self) -> Result<()> {
        uninterrupted(|| {
            fs::create_dir_all(&self.relocation.to)?;
            let checkout = Checkout::new(&self.inventory.top, &self.relocation);
            match &self.origin {
                Origin::WorkingTree => {
                    self.inventory.copy(&self.relocation)?;
                    if self.inventory.is_checkout {
                        checkout.track_as_the_user_does()?;
                    }
                }
                _ if !self.inventory.is_checkout => bail!("the root is not part of a git checkout"),
                Origin::Commit(commit) => checkout.of_commit(commit)?,
                Origin::Index(file) => checkout.of_index(file.as_deref())?,
            }
            let root = &self.root;
            fs::create_dir_all(root)?;
            if root.canonicalize()? != *root {
                bail!("the root is a link there");
            }
            dependencies::borrow(&self.inventory.dependencies, &self.relocation)
        })
        .context("cannot make the scratch copy")
    }

    /// Cargo rebuilds only what is newer than its last build, and some clocks count whole seconds.
    fn await_later_timestamps(&self) -> std::io::Result<()> {
        let clock = self.temp.path().join("clock");
        let now = || fs::write(&clock, "tick").and_then(|()| clock.metadata()?.modified());
        let last_build = now()?;
        while now()? <= last_build {
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(())
    }
}
