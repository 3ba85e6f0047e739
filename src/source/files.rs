//! Which files a source's paths stand for, and their text.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::base::generated::is_report;
use crate::base::path::RootPath;
use crate::os::read_text;
use crate::search::Target;

const MARKDOWN: [&str; 3] = ["md", "markdown", "mdx"];
/// A glob such as `spec/*` may match these, which hold no text to ask about.
const PICTURES: [&str; 7] = ["gif", "ico", "jpeg", "jpg", "png", "svg", "webp"];

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|it| extensions.iter().any(|one| it.eq_ignore_ascii_case(one)))
}

pub(super) fn is_markdown(file: &Path) -> bool {
    has_extension(file, &MARKDOWN)
}

pub(crate) fn is_markdown_or_text(file: &Path) -> bool {
    is_markdown(file) || has_extension(file, &["txt"])
}

/// The files that a path or a glob stands for, by their paths from `root` and in that order.
/// Of a folder's files, only the `wanted` ones count. Hidden files and reports do not.
pub(crate) fn list(
    root: &Path,
    path: &RootPath,
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, String> {
    let target = Target::new(root, path)?;
    let base = root.join(&target.base);
    if !target.is_glob() && !fs::metadata(&base).map_err(|error| error.to_string())?.is_dir() {
        return Ok(vec![target.base]);
    }
    let from_root = |file: &Path| file.strip_prefix(root).unwrap_or(file).to_owned();
    let (top, reach) = (root.to_owned(), Target::new(root, path)?);
    let mut walk = WalkBuilder::new(&base);
    walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_path(Path::cmp);
    walk.filter_entry(move |entry| {
        entry.path().strip_prefix(&top).is_ok_and(|it| reach.holds(it) || reach.reaches_into(it))
    });
    let mut files = Vec::new();
    for entry in walk.build().filter(|_| base.is_dir()) {
        let entry = entry.map_err(|error| error.to_string())?;
        let file = from_root(entry.path());
        let counts = match target.names(&file) {
            true => !has_extension(&file, &PICTURES),
            false => target.holds(&file) && wanted(&file),
        };
        let is_a_report = || read_text(entry.path()).is_ok_and(|text| is_report(&text));
        if counts && !entry.path().is_dir() && !is_a_report() {
            files.push(file);
        }
    }
    match (files.is_empty(), target.is_glob()) {
        (true, true) => Err("it matches no file".to_owned()),
        (true, false) => Err("it holds no Markdown or text file".to_owned()),
        (false, _) => Ok(files),
    }
}

/// The text of one file of a source, or why there is none.
pub(crate) fn read_source(file: &Path) -> Result<String, String> {
    match read_text(file).map_err(|error| error.to_string())? {
        text if text.starts_with("%PDF-") => Err("it is a PDF".into()),
        text if text.contains('\0') => Err("it is not text".into()),
        text if text.contains('\x1b') => Ok(anstream::adapter::strip_str(&text).to_string()),
        text => Ok(text),
    }
}
