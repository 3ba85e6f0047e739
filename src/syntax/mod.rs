//! What kind of text a file holds, and which parts of it are comments.

mod comments;
mod languages;

use std::path::Path;

pub(crate) use comments::{Part, Split};
pub(crate) use languages::Language;

const PROSE: &[&str] =
    &["md", "markdown", "mdown", "mkd", "mdx", "rst", "rest", "adoc", "asciidoc"];
const DATA: &[&str] = &["txt", "text", "log", "json", "jsonl", "csv", "tsv", "lock", "sum", "snap"];

#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Parsed(&'static Language),
    /// Markdown, reStructuredText or AsciiDoc.
    Prose,
    /// A format that has neither comments nor definitions.
    Data,
    /// Anything else. It may be source code in a language that has no parser here.
    Other,
}

impl Syntax {
    /// Goes by the file's name, and failing that by a `#!` line at the start of `head`.
    pub(crate) fn of(path: &Path, head: &[u8]) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match Language::of_file(&name, &extension) {
            Some(language) => Self::Parsed(language),
            None if PROSE.contains(&&*extension) => Self::Prose,
            None if DATA.contains(&&*extension) => Self::Data,
            None => interpreter(head).and_then(Language::run_by).map_or(Self::Other, Self::Parsed),
        }
    }
}

/// `python` for `#!/usr/bin/env -S python3.12 -u`.
fn interpreter(head: &[u8]) -> Option<&str> {
    let line = head.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?;
    let programs =
        str::from_utf8(line).ok()?.split_whitespace().filter_map(|w| w.rsplit('/').next());
    let mut programs = programs.filter(|name| *name != "env" && !name.starts_with('-'));
    Some(programs.next()?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}
