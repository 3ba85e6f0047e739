//! From a document's blocks to the units that a rubric should ask about.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::document::{Block, Document, Kind};
use super::regex;
use crate::rubric::Units;

/// The key words of RFC 2119. In quotation marks one is mentioned, and not used.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?:^|[^"“\pL\pN])_?(MUST|SHALL|SHOULD|REQUIRED|RECOMMENDED|MAY|OPTIONAL)(?:$|_\W|_$|[^"”\w])"#,
    )
});
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| regex(r#"[.!?]["'”’)\]]* |[。！？]"#));
static CONTENTS: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)^\W*(?:table of )?contents\W*$"));
const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "cf", "vs", "viz", "sec", "fig", "dr", "mr", "ms"];
/// A shorter passage says too little to stand for its unit.
const LEAST_QUOTED_WORDS: usize = 4;
const MOST_PASSAGES: usize = 20;

/// Every range is in the document's text.
pub(super) struct Unit {
    pub(super) whole: Range<usize>,
    pub(super) title: Range<usize>,
    /// Empty before the first heading.
    pub(super) heading: Range<usize>,
    /// The blocks that say something.
    body: Vec<Range<usize>>,
}

impl Unit {
    /// What a draft could quote, best first: a sentence, and then ever more from the start.
    pub(super) fn passages(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let all = self.body.iter().flat_map(|block| sentences(text, block));
        let all: Vec<Range<usize>> = all.take(MOST_PASSAGES).collect();
        let says_enough = |it: &Range<usize>| {
            let sentence = &text[it.clone()];
            sentence.split(' ').count() >= LEAST_QUOTED_WORDS && !sentence.ends_with(':')
        };
        let (long, short): (Vec<_>, Vec<_>) = all.iter().cloned().partition(says_enough);
        let from_the_start = all.into_iter().map(|sentence| self.whole.start..sentence.end);
        long.into_iter().chain(short).chain(from_the_start)
    }
}

pub(super) fn split(document: &Document, by: Units) -> Vec<Unit> {
    let text = &document.text;
    let mut units = Vec::new();
    for section in document.blocks.chunk_by(|_, next| next.kind != Kind::Heading) {
        let heading = section.first().filter(|first| first.kind == Kind::Heading);
        let heading = heading.map_or(0..0, |heading| heading.range.clone());
        if CONTENTS.is_match(&text[heading.clone()]) {
            continue;
        }
        let unit = |whole, title, body| Unit { whole, title, heading: heading.clone(), body };
        match by {
            Units::Headings if heading.is_empty() || body(section).is_empty() => {}
            Units::Headings => units.push(unit(extent(section), heading.clone(), body(section))),
            Units::ListItems => {
                let runs = section.chunk_by(|_, next| next.kind == Kind::MoreOfItem);
                let items = runs.filter(|run| run[0].kind == Kind::ListItem);
                units.extend(items.map(|it| unit(extent(it), it[0].range.clone(), body(it))));
            }
            Units::Requirements => {
                let all = body(section).into_iter().flat_map(|block| sentences(text, &block));
                let binding = all.filter(|sentence| is_requirement(&text[sentence.clone()]));
                units.extend(binding.map(|it| unit(it.clone(), it.clone(), vec![it])));
            }
        }
    }
    units
}

fn body(blocks: &[Block]) -> Vec<Range<usize>> {
    let said = blocks.iter().filter(|block| !matches!(block.kind, Kind::Heading | Kind::Aside));
    said.map(|block| block.range.clone()).collect()
}

fn extent(blocks: &[Block]) -> Range<usize> {
    let ends = blocks.first().zip(blocks.last());
    ends.map_or(0..0, |(first, last)| first.range.start..last.range.end)
}

fn is_requirement(sentence: &str) -> bool {
    REQUIREMENT.is_match(sentence) && !sentence.contains("are to be interpreted as described in")
}

pub(super) fn sentences(text: &str, block: &Range<usize>) -> Vec<Range<usize>> {
    let words = &text[block.clone()];
    let is_real = |end: &regex::Match<'_>| {
        let word = words[..end.start()].rsplit([' ', '(']).next().unwrap_or_default();
        let next = words[end.end()..].split(' ').next().unwrap_or_default();
        let goes_on =
            word == "etc" && (next.starts_with(char::is_lowercase) || is_requirement(next));
        !goes_on && !ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word))
    };
    let ends = SENTENCE_END.find_iter(words).filter(is_real).map(|end| end.end());
    let mut start = 0;
    let sentence = |end: usize| {
        let piece = &words[std::mem::replace(&mut start, end)..end];
        let from = block.start + end - piece.trim_start().len();
        Some(from..from + piece.trim().len()).filter(|range| !range.is_empty())
    };
    ends.chain([words.len()]).filter_map(sentence).collect()
}
