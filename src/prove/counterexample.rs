//! Makes an item's counterexample in a scratch copy, and measures the item before and after.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Proof, Trial};
use crate::audit::Subject;
use crate::base::{encoding::Decoded, text::quoted};
use crate::os::read_bytes;
use crate::probe::Settings;
use crate::rubric::{Counterexample, Item};
use crate::scratch::Scratch;
use crate::verdict::Status;

/// Measures the item alone and on a clean copy both times, so that only the edit differs.
pub(super) fn trial(
    user: &Subject,
    item: &Arc<Item>,
    edit: &Counterexample,
    copy: &Scratch,
    settings: &Settings,
) -> Result<Trial> {
    let subject = user.on(user.project.in_copy(copy));
    let measure = || {
        let mut verdicts = subject.measure(std::slice::from_ref(item), settings);
        verdicts.pop().context("the item was not observed")
    };
    copy.reset()?;
    let unedited = measure()?;
    if !unedited.outcome().is_green() {
        return Ok(Trial::of(&unedited, Proof::Inconclusive, "before the edit"));
    }
    copy.reset()?;
    if let Err(why) = apply(edit, copy, &subject.project.root) {
        return Ok(Trial::new(item, Proof::Inconclusive, format!("{why:#}")));
    }
    let edited = measure()?;
    let proof = match edited.outcome().status() {
        Status::Fail => Proof::Proven,
        Status::Pass => Proof::Survived,
        Status::Unmeasured => Proof::Inconclusive,
    };
    Ok(Trial::of(&edited, proof, "after the edit"))
}

fn apply(edit: &Counterexample, copy: &Scratch, root: &Path) -> Result<()> {
    let (file, name) = (root.join(edit.file.as_path()), quoted(edit.file.as_str()));
    let exists = file.symlink_metadata().is_ok();
    ensure!(exists || edit.append.is_some(), "{name} does not exist, or git ignores it");
    let rewrite = || {
        let bytes = if exists { read_bytes(&file)? } else { Vec::new() };
        copy.write(&file, &edited(edit, &Decoded::new(&bytes))?)
    };
    let done = if edit.delete { copy.remove(&file) } else { rewrite() };
    done.with_context(|| format!("{name} could not be edited"))
}

/// The file keeps its encoding and its line ends, since a change of those could fail a test too.
fn edited(edit: &Counterexample, file: &Decoded) -> Result<Vec<u8>> {
    let line_end = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
    let as_saved = |text: &str| text.replace('\n', line_end);
    let text = if let Some((old, new)) = edit.replace.as_ref().zip(edit.with.as_ref()) {
        ensure!(old != new, "`replace` and `with` are the same");
        ensure!(file.text.contains(&as_saved(old)), "it does not hold {}", quoted(old));
        file.text.replace(&as_saved(old), &as_saved(new))
    } else {
        let start =
            if file.text.is_empty() || file.text.ends_with(['\n', '\r']) { "" } else { "\n" };
        let lines = edit.append.as_deref().unwrap_or_default().trim_end_matches('\n');
        file.text.clone() + &as_saved(&format!("{start}{lines}\n"))
    };
    file.encode(&text).context("its encoding cannot hold the result")
}
