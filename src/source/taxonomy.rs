//! A source's units, and where a quote stands in them.
//!
//! All of this is a pure function of the text.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use memchr::memmem::Finder;
use schemars::JsonSchema;
use serde::Serialize;

use super::document::Document;
use super::fold::{self, Folded};
use super::units::{self, Unit};
use super::{markdown, plain};
use crate::base::text::excerpt;
use crate::rubric::Units;

const MOST_TITLE_BYTES: usize = 160;

/// Where something stands in the source.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct SourcePlace {
    pub(crate) path: String,
    /// Counted from 1.
    pub(crate) line: usize,
    /// Counted from 1. Null in a file without form feeds.
    page: Option<usize>,
}

impl std::fmt::Display for SourcePlace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.path, self.line)?;
        self.page.map_or(Ok(()), |page| write!(formatter, " (page {page})"))
    }
}

/// All of the source's files, split into units.
pub(crate) struct Taxonomy {
    files: Vec<File>,
    /// Each with the number of its file, in order.
    units: Vec<(usize, Unit)>,
}

struct File {
    name: String,
    written: String,
    line_starts: Vec<usize>,
    page_breaks: Vec<usize>,
    document: Document,
    folded: Folded,
    folded_as_written: OnceCell<Folded>,
}

/// A quote that was found.
pub(crate) struct FoundQuote {
    pub(crate) place: SourcePlace,
    /// The first unit that holds all of it.
    pub(crate) unit: Option<usize>,
}

/// One unit, as reports and drafts show it.
pub(crate) struct Topic<'t> {
    pub(crate) place: SourcePlace,
    /// Its heading, or the start of its text.
    pub(crate) title: String,
    /// The heading that it stands under, or is.
    pub(crate) heading: &'t str,
}

impl Taxonomy {
    /// Splits files, each given as its name and its text.
    pub(crate) fn split(files: impl IntoIterator<Item = (String, String)>, by: Units) -> Self {
        let files: Vec<File> =
            files.into_iter().map(|(name, text)| File::new(name, text)).collect();
        let split = |(at, file): (usize, &File)| {
            units::split(&file.document, by).into_iter().map(move |unit| (at, unit))
        };
        let units = files.iter().enumerate().flat_map(split).collect();
        let mut taxonomy = Self { files, units };
        // No quote could ever cover a unit that only repeats an earlier one.
        let is_new = |at: usize| taxonomy.holder(taxonomy.text_of(at, |it| &it.whole)) == Some(at);
        let mut is_new = (0..taxonomy.len()).map(is_new).collect::<Vec<_>>().into_iter();
        taxonomy.units.retain(|_| is_new.next() == Some(true));
        taxonomy
    }

    pub(crate) fn len(&self) -> usize {
        self.units.len()
    }

    pub(crate) fn topic(&self, at: usize) -> Topic<'_> {
        let (file, unit) = &self.units[at];
        Topic {
            place: self.files[*file].place_of(unit.whole.start),
            title: excerpt(self.text_of(at, |unit| &unit.title), 0, MOST_TITLE_BYTES),
            heading: self.text_of(at, |unit| &unit.heading),
        }
    }

    /// A short passage that covers this unit and no earlier one.
    pub(crate) fn quote_for(&self, at: usize) -> &str {
        let (file, unit) = &self.units[at];
        let text = &self.files[*file].document.text;
        let mut passages = unit.passages(text).map(|range| &text[range]);
        passages.find(|it| self.holder(it) == Some(at)).unwrap_or(&text[unit.whole.clone()])
    }

    /// Finds a quote as a reader sees it, or as it was copied from the file with its markup.
    pub(crate) fn find(&self, quote: &str) -> Option<FoundQuote> {
        let spellings = [fold::quote(quote), fold::quote(&markdown::read(quote).text)];
        let in_a_unit = spellings.iter().find_map(|quote| {
            let (at, start) = self.first_unit_with(quote)?;
            Some(FoundQuote { place: self.files[self.units[at].0].place_of(start), unit: Some(at) })
        });
        in_a_unit.or_else(|| {
            let place = self.files.iter().find_map(|file| file.find_anywhere(&spellings[0]))?;
            Some(FoundQuote { place, unit: None })
        })
    }

    /// The sentence that is most like a quote that is not in the source.
    pub(crate) fn nearest(&self, quote: &str) -> Option<(SourcePlace, String)> {
        let (wanted, length) = (distinct_words(quote), quote.split_whitespace().count());
        let sentences = self.files.iter().flat_map(|file| {
            let Document { text, blocks, .. } = &file.document;
            let ranges = blocks.iter().flat_map(|block| units::sentences(text, &block.range));
            ranges.map(move |range| (file, range.start, &text[range]))
        });
        let shared_letters = |sentence: &str| -> usize {
            distinct_words(sentence).intersection(&wanted).map(String::len).sum()
        };
        // Of those that share the most, the one that is nearest in length.
        let (file, start, sentence) = sentences.min_by_key(|(.., sentence)| {
            (Reverse(shared_letters(sentence)), sentence.split(' ').count().abs_diff(length))
        })?;
        (shared_letters(sentence) > 0).then(|| (file.place_of(start), sentence.to_owned()))
    }

    fn text_of(&self, at: usize, part: impl Fn(&Unit) -> &Range<usize>) -> &str {
        let (file, unit) = &self.units[at];
        &self.files[*file].document.text[part(unit).clone()]
    }

    fn holder(&self, quote: &str) -> Option<usize> {
        self.first_unit_with(&fold::quote(quote)).map(|(at, _)| at)
    }

    /// The unit, and where the folded quote starts in its document.
    fn first_unit_with(&self, quote: &str) -> Option<(usize, usize)> {
        let finder = Finder::new(quote);
        let mut at = 0;
        while let Some((number, unit)) = self.units.get(at) {
            let Some(found) = self.files[*number].folded.find(&finder, unit.whole.start) else {
                at = self.units.partition_point(|(file, _)| file <= number);
                continue;
            };
            if found.end <= unit.whole.end {
                return Some((at, found.start));
            }
            at = self
                .units
                .partition_point(|(file, unit)| (file, unit.whole.end) < (number, found.end));
        }
        None
    }
}

impl File {
    fn new(name: String, written: String) -> Self {
        let is_markdown =
            [".md", ".markdown", ".mdx"].iter().any(|it| name.to_lowercase().ends_with(it));
        let document = if is_markdown { markdown::read(&written) } else { plain::read(&written) };
        let after = |byte| memchr::memchr_iter(byte, written.as_bytes()).map(|at| at + 1).collect();
        Self {
            name,
            line_starts: after(b'\n'),
            page_breaks: after(b'\x0c'),
            folded: Folded::new(&document.text),
            folded_as_written: OnceCell::new(),
            document,
            written,
        }
    }

    fn find_anywhere(&self, quote: &str) -> Option<SourcePlace> {
        let finder = Finder::new(quote);
        self.folded.find(&finder, 0).map(|found| self.place_of(found.start)).or_else(|| {
            let as_written = self.folded_as_written.get_or_init(|| Folded::new(&self.written));
            Some(self.place_as_written(as_written.find(&finder, 0)?.start))
        })
    }

    fn place_of(&self, in_document: usize) -> SourcePlace {
        self.place_as_written(self.document.origin(in_document))
    }

    fn place_as_written(&self, offset: usize) -> SourcePlace {
        let number = |starts: &[usize]| 1 + starts.partition_point(|start| *start <= offset);
        SourcePlace {
            path: self.name.clone(),
            line: number(&self.line_starts),
            page: (!self.page_breaks.is_empty()).then(|| number(&self.page_breaks)),
        }
    }
}

fn distinct_words(text: &str) -> HashSet<String> {
    let bare = |word: &str| fold::quote(word.trim_matches(|it: char| !it.is_alphanumeric()));
    text.split_whitespace().map(bare).collect()
}
