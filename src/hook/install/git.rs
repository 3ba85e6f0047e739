//! Git's hooks, which may already be the user's or a hook manager's.
//!
//! Theirs runs first, since it may format and stage files. A shell script gains a block at its
//! top and keeps its name, which managers go by. Anything else is moved aside and called.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Call, from, shell_line};
use crate::git::{self, Repository};
use crate::os::{self, atomic, links::real};

/// A merge that makes a commit does not run `pre-commit`.
pub(in crate::hook) const GIT_HOOKS: [&str; 2] = ["pre-commit", "pre-merge-commit"];
const ASIDE: &str = "before-rubric-audit";
const BLOCK_START: &str = r#"# >>> rubric-audit: runs the rest of this hook, then `gate --staged`
if [ "${1-}" != --the-rest ]; then
    "$0" --the-rest || exit
"#;
const BLOCK_END: &str = "    exit 0\nfi\nshift\n# <<< rubric-audit\n";
/// The hook that we write where there is no shell script to add to.
const BLANK: &str = r#"#!/bin/sh
if [ -x "$0.before-rubric-audit" ]; then exec "$0.before-rubric-audit"; fi
"#;

pub(in crate::hook) fn hooks_folder(root: &Path) -> Result<PathBuf> {
    Ok(real(&root.join(Repository::open(root)?.ask(&["rev-parse", "--git-path", "hooks"])?))?)
}

/// The top of the checkout, where git runs a hook, and the hooks' files.
fn places(root: &Path) -> Result<(&Path, [PathBuf; 2])> {
    let top = git::checkout_top(root).context("the root is not in a git checkout")?;
    let shared = top.join(Repository::open(top)?.ask(&["rev-parse", "--git-common-dir"])?);
    let folder = hooks_folder(top)?;
    if !folder.starts_with(top) && !folder.starts_with(real(&shared)?) {
        bail!(
            "git's hooks are in {}, outside the project, and nothing is written there\n\
             add `rubric-audit hook run git` to that pre-commit hook, or unset core.hooksPath",
            folder.display()
        );
    }
    Ok((top, GIT_HOOKS.map(|name| folder.join(name))))
}

/// A hook that is a shell script, taken apart.
struct Script {
    /// All of it but our block.
    theirs: String,
    /// The lines of our block that run the gate: one for each root in the checkout.
    gates: Vec<String>,
}

impl Script {
    /// `None` unless it is an executable shell script, and no link to someone else's file.
    fn read(file: &Path) -> Result<Option<Self>> {
        let is_plain = |it: fs::Metadata| it.is_file() && os::is_executable(&it);
        if !file.symlink_metadata().is_ok_and(is_plain) {
            return Ok(None);
        }
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        let Some(text) = String::from_utf8(bytes).ok().filter(|text| is_shell(text)) else {
            return Ok(None);
        };
        let Some((before, block)) = text.split_once(BLOCK_START) else {
            return Ok(Some(Self { theirs: text, gates: Vec::new() }));
        };
        let (gates, after) = block.split_once(BLOCK_END).with_context(|| {
            format!("the rubric-audit block in {} was edited; remove it by hand", file.display())
        })?;
        let gates = gates.split_inclusive('\n').map(str::to_owned).collect();
        Ok(Some(Self { theirs: format!("{before}{after}"), gates }))
    }

    /// Whether there was a gate for this root.
    fn remove_gate(&mut self, top: &Path, root: &Path) -> Result<bool> {
        let start =
            shell_line(&["hook", "run", "git", "--root", &from(top, root)].map(Into::into))?;
        let before = self.gates.len();
        self.gates.retain(|line| !line.starts_with(&format!("    {start} ")));
        Ok(self.gates.len() < before)
    }

    fn write(&self, file: &Path) -> Result<()> {
        let (first_line, rest) = self.theirs.split_once('\n').unwrap_or((&self.theirs, ""));
        let text = match self.gates.concat() {
            gates if gates.is_empty() => self.theirs.clone(),
            gates => format!("{first_line}\n{BLOCK_START}{gates}{BLOCK_END}{rest}"),
        };
        atomic::replace_all(&[(file, &text)])
    }
}

fn is_shell(script: &str) -> bool {
    let line = script.split_once('\n').and_then(|(line, _)| line.strip_prefix("#!"));
    let mut words = line.unwrap_or_default().split([' ', '/']);
    words.any(|word| ["sh", "bash", "dash", "zsh", "ksh"].contains(&word))
}

pub(super) fn install(call: &Call) -> Result<Vec<PathBuf>> {
    let (top, files) = places(&call.project.root)?;
    let gate = format!("    {} || exit 1\n", call.line(top)?);
    for file in &files {
        let existing = Script::read(file)?;
        let is_new = existing.is_none();
        if is_new && file.symlink_metadata().is_ok() {
            if let Some(earlier) = moved_aside(file) {
                bail!("{} is in the way; move it first", earlier.display());
            }
            rename(file, &file.with_extension(ASIDE))?;
        }
        let mut script = existing.unwrap_or(Script { theirs: BLANK.into(), gates: Vec::new() });
        script.remove_gate(top, &call.project.root)?;
        script.gates.push(gate.clone());
        script.write(file)?;
        if is_new {
            os::make_executable(file)
                .with_context(|| format!("cannot make {} executable", file.display()))?;
        }
    }
    Ok(files.into())
}

/// The hook that `file` took the place of, if any.
pub(super) fn moved_aside(file: &Path) -> Option<PathBuf> {
    Some(file.with_extension(ASIDE)).filter(|aside| aside.symlink_metadata().is_ok())
}

pub(super) fn uninstall(root: &Path) -> Result<Vec<PathBuf>> {
    let (top, files) = places(root)?;
    let mut changed = Vec::new();
    for file in files {
        let Some(mut script) = Script::read(&file)? else { continue };
        if !script.remove_gate(top, root)? {
            continue;
        }
        if !script.gates.is_empty() || script.theirs != BLANK {
            script.write(&file)?;
        } else if let Some(aside) = moved_aside(&file) {
            rename(&aside, &file)?;
        } else {
            fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
        }
        changed.push(file);
    }
    Ok(changed)
}

fn rename(file: &Path, to: &Path) -> Result<()> {
    fs::rename(file, to).with_context(|| format!("cannot move {}", file.display()))
}
