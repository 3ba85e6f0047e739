//! An edit that must turn a green item red.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use crate::path::RootPath;
use crate::process::interrupt::uninterrupted;
use crate::text::{self, Wide, quoted};
use crate::yaml::{Checked, Faults, FromYaml, Keys, Node};

/// An edit that must turn the item red. `prove` makes it in a scratch copy.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Counterexample {
    /// The file to edit.
    file: RootPath,
    /// Text to replace wherever it occurs in the file. It is no pattern.
    #[serde(skip_serializing_if = "Option::is_none")]
    replace: Option<String>,
    /// What takes its place. It may be empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    with: Option<String>,
    /// Lines to add to the file, which need not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    append: Option<String>,
    /// Delete the file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    delete: bool,
}

impl FromYaml for Counterexample {
    fn from_yaml(node: &Node, faults: &Faults, _: &str) -> Checked<Self> {
        Keys::read(node, faults, "a counterexample", |keys| {
            let file = keys.required("file");
            let [replace, with, append] = ["replace", "with", "append"].map(|key| {
                let read = |node: &Node| match node.text() {
                    Some("") if key != "replace" => Ok(String::new()),
                    _ => String::from_yaml(node, faults, key),
                };
                keys.get(key).map(read).transpose()
            });
            let delete = keys.or_default("delete");
            let edit =
                Self { file: file?, replace: replace?, with: with?, append: append?, delete };
            match (&edit.replace, &edit.with, &edit.append, delete) {
                (Some(_), Some(_), None, false)
                | (None, None, Some(_), false)
                | (None, None, None, true) => Ok(edit),
                _ => Err(faults.add(
                    node.span,
                    "a counterexample makes exactly one edit",
                    "give `replace` and `with`, or `append`, or `delete: true`",
                )),
            }
        })
    }
}

/// A file as it was before an edit.
pub(super) struct Original {
    file: PathBuf,
    bytes: Vec<u8>,
}

impl Original {
    pub(super) fn restore(self) -> io::Result<()> {
        fs::write(self.file, self.bytes)
    }
}

impl Counterexample {
    /// Edits the scratch copy at `root`. Only a file that was changed in place can be restored.
    pub(super) fn apply(&self, root: &Path) -> Result<Option<Original>> {
        let (file, name) = (root.join(self.file.as_path()), quoted(self.file.as_str()));
        // Deleting a link leaves its target alone. Anything else would reach through it.
        let touched = if self.delete { file.parent().unwrap_or(&file) } else { &file };
        let existing = touched.ancestors().find(|path| path.symlink_metadata().is_ok());
        let is_inside =
            existing.and_then(|it| it.canonicalize().ok()).is_some_and(|it| it.starts_with(root));
        ensure!(is_inside, "{name} lies behind a link that leads out of the scratch copy");
        if self.append.is_none() && file.symlink_metadata().is_err() {
            bail!("{name} does not exist, or git ignores it");
        }
        let cannot = || format!("{name} could not be edited");
        if self.delete {
            let is_folder = file.is_dir() && !file.is_symlink();
            let removed = if is_folder { fs::remove_dir_all(file) } else { fs::remove_file(file) };
            return removed.map(|()| None).with_context(cannot);
        }
        let bytes = file.exists().then(|| fs::read(&file)).transpose().with_context(cannot)?;
        let edited = self.edit(bytes.clone().unwrap_or_default()).with_context(cannot)?;
        uninterrupted(|| {
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(&file, edited)
        })
        .with_context(cannot)?;
        Ok(bytes.map(|bytes| Original { file, bytes }))
    }

    /// Bytes outside the edit stay as they are: a change of encoding could fail a test by itself.
    fn edit(&self, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
        let wide = Wide::detect(&bytes);
        let has_crlf = memchr::memmem::find(&bytes, &encode("\r\n", wide)).is_some();
        let as_saved =
            |text: &str| encode(&text.replace('\n', if has_crlf { "\r\n" } else { "\n" }), wide);
        let Some((old, new)) = self.replace.as_ref().zip(self.with.as_ref()) else {
            let so_far = text::decode(bytes.clone());
            let start = if so_far.is_empty() || so_far.ends_with('\n') { "" } else { "\n" };
            let lines = self.append.as_deref().unwrap_or_default().trim_end_matches('\n');
            bytes.extend(as_saved(&format!("{start}{lines}\n")));
            return Ok(bytes);
        };
        ensure!(old != new, "`replace` and `with` are the same");
        let (wanted, mut edited, mut done) = (as_saved(old), Vec::new(), 0);
        for start in memchr::memmem::find_iter(&bytes, &wanted) {
            edited.extend(&bytes[done..start]);
            edited.extend(as_saved(new));
            done = start + wanted.len();
        }
        ensure!(done > 0, "it does not hold {}", quoted(old));
        Ok([&edited, &bytes[done..]].concat())
    }
}

fn encode(text: &str, wide: Option<Wide>) -> Vec<u8> {
    match wide {
        None => text.into(),
        Some(Wide::Utf16Le) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some(Wide::Utf16Be) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Some(Wide::Utf32Le) => text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
        Some(Wide::Utf32Be) => text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
    }
}
