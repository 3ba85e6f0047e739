//! A file as the searches see it: read once, and parsed at most once for each purpose.

use std::cell::OnceCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Location, Reach};
use crate::base::{encoding::Decoded, generated};
use crate::os;
use crate::syntax::{Language, Outline, Part, Split, Syntax};

/// As for git, a file is binary if this much of its start holds a NUL.
const SNIFFED_BYTES: u64 = 8000;
const REPORT: &str = "a generated report";

pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) syntax: Syntax,
    pub(super) legibility: Legibility,
    /// Why the file is evidence only when it is named outright.
    aside: Option<&'static str>,
    split: OnceCell<Result<Split, String>>,
    parts: [OnceCell<String>; 2],
    outline: OnceCell<Result<Outline, String>>,
}

/// Which of a file's characters are certain to have been decoded rightly.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Legibility {
    All,
    Ascii,
    Nothing,
}

impl SourceFile {
    /// Reads `path` under `root`. `reach` is the most direct way in which any search came to it.
    pub(crate) fn read(root: &Path, path: &Path, reach: Reach) -> Result<Self, String> {
        Self::try_read(root, path, reach)
            .map_err(|error| format!("{} could not be read: {error}", path.display()))
    }

    fn try_read(root: &Path, path: &Path, reach: Reach) -> io::Result<Self> {
        let (file, size) = os::open(&root.join(path))?;
        let mut bytes = Vec::with_capacity(SNIFFED_BYTES as usize + 1);
        (&file).take(SNIFFED_BYTES).read_to_end(&mut bytes)?;
        let syntax = Syntax::of(path, &bytes);
        let is_source = matches!(syntax, Syntax::Parsed(_));
        let start = bytes.contains(&0).then(|| Decoded::new(&bytes).text).unwrap_or_default();
        let is_wide = is_wide(&start);
        let is_binary = !is_source && !is_wide && start.contains('\0');
        let is_needed = !is_binary || reach == Reach::Named;
        let decoded =
            Decoded::new(&if is_needed { os::read_rest(&file, size, bytes)? } else { Vec::new() });
        let legibility = match () {
            () if is_wide => Legibility::Nothing,
            () if decoded.is_lossy || decoded.is_guessed() => Legibility::Ascii,
            () => Legibility::All,
        };
        let text = decoded.into_lines();
        let aside = match () {
            () if is_binary => Some("binary"),
            () if !is_source && generated::is_report(&text) => Some(REPORT),
            () => None,
        };
        let (split, parts, outline) = Default::default();
        Ok(Self { path: path.to_owned(), text, syntax, legibility, aside, split, parts, outline })
    }

    /// Why a search that came to the file in this way passes over it.
    pub(crate) fn passed_over(&self, reach: Reach) -> Option<&'static str> {
        self.aside.filter(|_| reach != Reach::Named)
    }

    pub(crate) fn is_report(&self) -> bool {
        self.aside == Some(REPORT)
    }

    /// The file's code or its comments, line for line.
    pub(crate) fn part(&self, language: &Language, part: Part) -> Result<&str, String> {
        let split = self.split.get_or_init(|| Split::new(language, &self.text)).as_ref()?;
        Ok(self.parts[part as usize].get_or_init(|| split.keep(part, &self.text)))
    }

    pub(crate) fn locate(&self, offset: usize) -> Location {
        Location::at_offset(&self.path, &self.text, offset)
    }

    pub(crate) fn outline(&self, language: &Language) -> Result<&Outline, String> {
        let outline = self.outline.get_or_init(|| Outline::new(language, &self.path, &self.text));
        outline.as_ref().map_err(Clone::clone)
    }
}

impl Location {
    /// Quotes the line that holds byte `offset` of a file's text.
    pub(crate) fn at_offset(path: &Path, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let whole = &text[start..before.len() + after.find('\n').unwrap_or(after.len())];
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        Self::new(path, line, whole, before.len() - start)
    }
}

/// UTF-32, and UTF-16 with no byte order mark, decode to letters with NULs between them.
fn is_wide(text: &str) -> bool {
    let is_binary = |byte: u8| byte != 0 && byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let nuls = text.matches('\0').count();
    (text.len() * 2 / 5..text.len() * 4 / 5).contains(&nuls)
        && text.bytes().filter(|it| is_binary(*it)).count() * 50 <= nuls
}
