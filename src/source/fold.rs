//! Takes out of text all that a quote may get wrong: case, spacing, typography and emphasis.

use std::ops::Range;

use memchr::memmem::Finder;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::document::is_blank;

pub(super) struct Folded {
    text: String,
    /// For each byte of `text`, where its character starts in the original.
    origins: Vec<u32>,
}

impl Folded {
    pub(super) fn new(original: &str) -> Self {
        let mut folded = Self { text: String::new(), origins: Vec::new() };
        let all = original.char_indices().flat_map(|(at, it)| fold(it).map(move |it| (at, it)));
        let mut characters = all.peekable();
        while let Some((at, character)) = characters.next() {
            // Nobody can tell whether a hyphen at the end of a line belongs to its word.
            let joins_letters = character == '-'
                && folded.text.ends_with(|it: char| it.is_alphabetic() || is_combining_mark(it))
                && characters.peek().is_some_and(|(_, next)| next.is_alphabetic());
            if !joins_letters {
                folded.text.push(character);
                folded.origins.resize(folded.text.len(), u32::try_from(at).unwrap_or(u32::MAX));
            }
        }
        folded
    }

    /// The first match at or after `start`, from its first character to just inside its last.
    /// Offsets are those of the original. An empty quote is nowhere.
    pub(super) fn find(&self, quote: &Finder<'_>, start: usize) -> Option<Range<usize>> {
        let last = quote.needle().len().checked_sub(1)?;
        let from = self.origins.partition_point(|origin| (*origin as usize) < start);
        let at = from + quote.find(&self.text.as_bytes()[from..])?;
        Some(self.origins[at] as usize..self.origins[at + last] as usize + 1)
    }
}

pub(super) fn quote(text: &str) -> String {
    Folded::new(text).text.trim_matches('-').to_owned()
}

fn fold(character: char) -> impl Iterator<Item = char> {
    let replacement = match character {
        '*' | '_' | '`' | '~' | '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{2060}' => Some(""),
        '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' | '‹' | '›' => Some("'"),
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' => Some("\""),
        '\u{2010}'..='\u{2015}' | '−' => Some("-"),
        '…' => Some("..."),
        'ﬀ' => Some("ff"),
        'ﬁ' => Some("fi"),
        'ﬂ' => Some("fl"),
        'ﬃ' => Some("ffi"),
        'ﬄ' => Some("ffl"),
        'ß' => Some("ss"),
        'ς' => Some("σ"),
        _ => is_blank(character).then_some(""),
    };
    let kept = replacement.is_none().then(|| character.to_lowercase().nfd());
    replacement.unwrap_or_default().chars().chain(kept.into_iter().flatten())
}
