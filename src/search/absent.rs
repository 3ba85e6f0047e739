//! What belongs to the project and was not checked out. It must not pass for "not there".

use std::collections::BTreeMap;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::Target;
use crate::git;
use crate::os::read_text;

/// By their paths from the root.
#[derive(Default)]
pub(super) struct Absences(BTreeMap<PathBuf, Absence>);

enum Absence {
    LeftOutOfSparseCheckout,
    EmptySubmodule,
}

impl Absences {
    pub(super) fn under(root: &Path) -> Result<Self, String> {
        let top = git::checkout_top(root);
        let mut absences = Self::default();
        absences.add_submodules(root, top.unwrap_or(root))?;
        if top.is_some_and(may_be_sparse) {
            let listed = git::output(git::command(root).args(["ls-files", "-z", "-t"])).map_err(
                |_| "`git ls-files` could not tell what this sparse checkout lacks (run it to see why)",
            )?;
            let skipped = git::paths(&listed)
                .filter_map(|line| Some(PathBuf::from(line.to_string_lossy().strip_prefix("S ")?)));
            let lacking = skipped.filter(|path| root.join(path).symlink_metadata().is_err());
            absences.0.extend(lacking.map(|path| (path, Absence::LeftOutOfSparseCheckout)));
        }
        Ok(absences)
    }

    /// Git is not asked, since a downloaded archive has the same empty folders and no `.git`.
    fn add_submodules(&mut self, root: &Path, checkout: &Path) -> Result<(), String> {
        let file = checkout.join(".gitmodules");
        // A folder that cannot be entered is the walk's to report, if it is in scope.
        if file.symlink_metadata().is_err() {
            return Ok(());
        }
        let declared = read_text(&file).map_err(|error| {
            format!("a .gitmodules could not be read, so a submodule may be missing: {error}")
        })?;
        let settings = declared.lines().filter_map(|line| line.split_once('='));
        for (_, path) in settings.filter(|(key, _)| key.trim() == "path") {
            let folder = checkout.join(path.trim().trim_matches('"'));
            let is_below = |real: &PathBuf| real != checkout && real.starts_with(checkout);
            let Some(folder) = folder.canonicalize().ok().filter(is_below) else { continue };
            if fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none()) {
                let inside = folder.strip_prefix(root).ok();
                self.0.extend(inside.map(|path| (path.to_owned(), Absence::EmptySubmodule)));
            } else {
                self.add_submodules(root, &folder)?;
            }
        }
        Ok(())
    }

    /// Why `target` may stand for more than is on disk, if it may.
    pub(super) fn doubt(
        &self,
        target: &Target,
        is_excluded: &dyn Fn(&Path) -> bool,
    ) -> Option<String> {
        let base = &*target.base;
        let above = base.ancestors().skip(1).filter_map(|up| self.0.get_key_value(up));
        let onwards = self.0.range::<Path, _>((Bound::Included(base), Bound::Unbounded));
        let within =
            onwards.take_while(|(path, _)| path.starts_with(base)).filter(|(path, why)| {
                target.holds(path)
                    || matches!(why, Absence::EmptySubmodule) && target.reaches_into(path)
            });
        let (path, why) = above.chain(within).find(|(path, _)| !is_excluded(path))?;
        let why = match why {
            Absence::LeftOutOfSparseCheckout => "is left out of this sparse checkout",
            Absence::EmptySubmodule => {
                "is a submodule that is not checked out (run `git submodule update --init --recursive`)"
            }
        };
        Some(format!("{} {why}", path.display()))
    }
}

/// Most checkouts are whole, and telling so takes no process. Where it cannot be told, git is asked.
fn may_be_sparse(top: &Path) -> bool {
    let pointer = fs::read_to_string(top.join(".git")).unwrap_or_default();
    let own = pointer.strip_prefix("gitdir:").map_or(".git", str::trim);
    top.join(own).join("info/sparse-checkout").try_exists().unwrap_or(true)
}
