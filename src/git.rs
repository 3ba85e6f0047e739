//! The `git` program.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, bail};

/// What git tells its hooks about the repository (`git rev-parse --local-env-vars`). Left in
/// place, they would point every `git` that we or a test starts at that repository.
pub(crate) const REPOSITORY_VARIABLES: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// The top of the checkout that holds `folder`. It needs no `git` program.
pub(crate) fn checkout_top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// A `git` command in `folder` that obeys neither a file monitor nor replaced objects: the first
/// would run a stranger's program, and the second would change what a commit holds.
pub(crate) fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).stdin(Stdio::null());
    git.args(["--no-replace-objects", "--no-optional-locks", "-c", "core.fsmonitor=false"]);
    for name in REPOSITORY_VARIABLES {
        git.env_remove(name);
    }
    git
}

/// What the command printed, or git's own words for why it failed.
pub(crate) fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().map_err(|error| anyhow!("could not run git: {error}"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("git failed: {}", complaint.lines().next().unwrap_or("it gave no reason"));
    }
    Ok(output.stdout)
}

/// The paths that a command printed with `-z`.
pub(crate) fn paths(printed: &[u8]) -> impl Iterator<Item = PathBuf> {
    let names = printed.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    names.map(|name| PathBuf::from(OsStr::from_bytes(name)))
}
