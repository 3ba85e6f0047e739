//! What a review is of: a question, and the files under its paths.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::json;

use crate::audit::Subject;
use crate::rubric::Review;
use crate::search::{Reach, Scope, SourceFile, Tree};
use crate::text;

/// The folders beside a rubric that this tool writes to.
const STATE_FOLDERS: [&str; 3] = ["archive", "reviews", "sealed"];

pub(super) struct Material {
    /// From the root, in path order.
    pub(super) files: Vec<PathBuf>,
    pub(super) digest: String,
}

impl Material {
    pub(super) fn of(subject: &Subject, review: &Review) -> Result<Self> {
        let root = &subject.project.root;
        let state = STATE_FOLDERS.iter().filter_map(|kind| {
            let of_this_rubric = subject.project.state_folder(kind);
            Some(of_this_rubric.parent()?.strip_prefix(root).ok()?.to_owned())
        });
        let state: Vec<PathBuf> = state.collect();
        let survey = Scope::new(review.paths.clone()).survey(&Tree::new(root, state.clone()));
        if let Some(doubt) = survey.doubts.first() {
            bail!("the files under review are not all known: {doubt}");
        }
        let (mut files, mut digests) = (Vec::new(), Vec::new());
        for (path, _) in survey.files {
            let file = SourceFile::read(root, &path, Reach::Folder).map_err(|why| anyhow!(why))?;
            if file.is_report() || state.iter().any(|folder| path.starts_with(folder)) {
                continue;
            }
            let bytes = fs::read(root.join(&path));
            let bytes = bytes.with_context(|| format!("{} could not be read", path.display()))?;
            digests.push([text::digest(path.as_os_str().as_bytes()), text::digest(bytes)]);
            files.push(path);
        }
        if files.is_empty() {
            bail!("there is no file to review");
        }
        Ok(Self { files, digest: text::digest(json!([review.question, digests]).to_string()) })
    }
}
