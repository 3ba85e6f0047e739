//! Which writes a hook refuses.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Hook;
use crate::base::text::quoted;
use crate::gate::{Inputs, Reason};
use crate::git::Repository;
use crate::os::links::{follow, real};
use crate::protect::Protected;

/// What could turn a hook off, in a project or in the user's home. Each may be a folder.
const SETTINGS: &[&str] = &[
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".git/config",
    ".git/config.worktree",
    ".git/hooks",
    ".git/rubric-audit",
    ".gitconfig",
    ".omp/agent/config.yml",
    ".omp/agent/extensions",
    ".omp/config.yml",
    ".omp/extensions",
    ".omp/hooks",
    ".omp/settings.json",
    ".pi/agent/extensions",
    ".pi/agent/settings.json",
    ".pi/extensions",
    ".pi/settings.json",
];

impl Hook<'_> {
    /// Why one of these paths may not be written. The hook's own settings never may.
    pub(super) fn forbidden_write(
        &self,
        paths: &[String],
        guards_checks: bool,
    ) -> Result<Option<Reason>> {
        if paths.is_empty() {
            return Ok(None);
        }
        let Inputs { project, rubric, trusted, .. } = &self.inputs;
        let protected = match trusted {
            Some(trusted) => Protected::at(trusted, project, rubric)?,
            None => Protected::now(project, rubric)?,
        };
        let own = own_places(&project.root);
        for written in paths {
            for place in readings(written, self.cwd)? {
                let what = if is_setting(&place) || own.iter().any(|own| place.starts_with(own)) {
                    "is among the hook's own settings"
                } else if guards_checks && protected.holds(&place) {
                    "is protected"
                } else {
                    continue;
                };
                let shown = place.strip_prefix(&project.root).unwrap_or(&place).to_string_lossy();
                let error = format!("{} {what}, so the write was refused", quoted(&shown));
                let how = "Change the code instead. If the check itself is wrong, stop and tell its owner.";
                return Ok(Some(Reason::new(&shown, &error, Protected::WHY, how)));
            }
        }
        Ok(None)
    }
}

pub(super) fn evasion(what: &str) -> Reason {
    let why = "Every commit goes through the gate, and its hooks stay as they were installed.";
    let how = "Leave that out, and fix what `rubric-audit gate` reports.";
    Reason::new("hooks", &format!("the command was refused: {what}"), why, how)
}

/// Every place that a tool could take a path to mean. They differ over `@`, `~` and `link/..`.
pub(super) fn readings(written: &str, cwd: &Path) -> Result<Vec<PathBuf>> {
    let tidy = written.replace(|it: char| it.is_whitespace(), " ").replace('\\', "/");
    let tidy = tidy.trim().trim_start_matches('@').trim_start_matches("file://");
    let at_home = tidy.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
    let mut places = Vec::new();
    for path in [cwd.join(written), at_home.unwrap_or_else(|| cwd.join(tidy))] {
        let plain = follow(&path, &mut |_| None)?;
        places.extend([real(&path)?, real(&plain)?, plain]);
    }
    Ok(places)
}

fn is_setting(place: &Path) -> bool {
    SETTINGS.iter().map(Path::new).any(|setting| {
        let is_its_folder = |folder: &Path| folder != Path::new("") && place.ends_with(folder);
        place.ancestors().any(|up| up.ends_with(setting)) || setting.ancestors().any(is_its_folder)
    })
}

/// Where this project's settings really are, and this program.
fn own_places(root: &Path) -> Vec<PathBuf> {
    // Outside a checkout there is no hooks folder.
    let hooks = super::install::hooks_folder(root).ok();
    let hooks = hooks.iter().flat_map(|folder| super::install::GIT_HOOKS.map(|it| folder.join(it)));
    let places = SETTINGS.iter().map(|setting| root.join(setting)).chain(hooks);
    places.chain(env::current_exe()).flat_map(|place| real(&place)).collect()
}

/// The user's names for git commands. Git answers "none" with a failure.
pub(super) fn git_aliases(root: &Path) -> BTreeMap<String, String> {
    let listed = Repository::open(root)
        .and_then(|repository| repository.ask(&["config", "-z", "--get-regexp", r"^alias\."]));
    let alias = |entry: &str| {
        let (name, expansion) = entry.strip_prefix("alias.")?.split_once('\n')?;
        Some((name.to_owned(), expansion.to_owned()))
    };
    listed.unwrap_or_default().split('\0').filter_map(alias).collect()
}
