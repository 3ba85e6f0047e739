//! A file as the searches see it: read once, and parsed at most once for each purpose.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::{Location, Reach};
use crate::generated;
use crate::syntax::{Language, Outline, Part, Split, Syntax};
use crate::text::{self, Wide};

const MAX_BYTES: u64 = 256 << 20;
/// As for git, a file is binary if this much of its start holds a NUL.
const SNIFFED_BYTES: u64 = 8000;
const REPORT: &str = "a generated report";

pub(crate) struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) syntax: Syntax,
    /// Why the file is evidence only when it is named outright.
    aside: Option<&'static str>,
    split: OnceCell<Result<Split, String>>,
    parts: [OnceCell<String>; 2],
    outline: OnceCell<Result<Outline, String>>,
}

impl SourceFile {
    /// Reads `path` under `root`. `reach` is the most direct way in which any search came to it.
    pub(crate) fn read(root: &Path, path: &Path, reach: Reach) -> Result<Self, String> {
        Self::try_read(root, path, reach)
            .map_err(|error| format!("{} could not be read: {error}", path.display()))
    }

    fn try_read(root: &Path, path: &Path, reach: Reach) -> io::Result<Self> {
        let (file, size) = open(&root.join(path))?;
        let mut bytes = Vec::with_capacity(SNIFFED_BYTES as usize + 1);
        (&file).take(SNIFFED_BYTES).read_to_end(&mut bytes)?;
        let syntax = Syntax::of(path, &bytes);
        let is_source = matches!(syntax, Syntax::Parsed(_));
        let is_binary = !is_source && bytes.contains(&0) && Wide::detect(&bytes).is_none();
        let text = if is_binary && reach != Reach::Named {
            String::new()
        } else {
            read_rest(&file, size, bytes)?
        };
        let aside = match () {
            () if is_binary => Some("binary"),
            () if !is_source && generated::is_report(&text) => Some(REPORT),
            () => None,
        };
        Ok(Self {
            path: path.to_owned(),
            text,
            syntax,
            aside,
            split: OnceCell::new(),
            parts: Default::default(),
            outline: OnceCell::new(),
        })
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

/// The decoded text of a regular file that is within the size limit.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let (file, size) = open(path)?;
    read_rest(&file, size, Vec::new())
}

fn open(path: &Path) -> io::Result<(File, u64)> {
    // Opening a named pipe would otherwise wait for a writer.
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok((file, metadata.len()))
}

fn read_rest(file: &File, size: u64, mut bytes: Vec<u8>) -> io::Result<String> {
    if size <= MAX_BYTES {
        bytes.try_reserve_exact((size as usize + 1).saturating_sub(bytes.len()))?;
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > MAX_BYTES {
        return Err(io::Error::other("it is over the limit of 256 MiB"));
    }
    Ok(text::decode(bytes))
}
