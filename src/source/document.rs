//! A file as a reader sees it: blocks of text, without markup or page furniture.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Document {
    /// Every block in turn, with single spaces between its words.
    pub(super) text: String,
    pub(super) blocks: Vec<Block>,
    /// Pairs of an offset in `text` and the offset in the file that it came from.
    origins: Vec<(usize, usize)>,
    /// Where the block that is being written starts.
    open: usize,
}

pub(super) struct Block {
    pub(super) kind: Kind,
    pub(super) range: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Kind {
    Heading,
    #[default]
    Prose,
    ListItem,
    /// A further paragraph of the list item before it.
    MoreOfItem,
    /// Code, a drawing or navigation. It can be quoted, but it makes no unit.
    Aside,
}

impl Document {
    /// Adds words, which start at `origin` in the file, to the open block.
    pub(super) fn write(&mut self, words: &str, origin: usize) {
        let mut origin = origin;
        for line in words.split_inclusive('\n') {
            self.origins.push((self.text.len(), origin));
            origin += line.len();
            for character in line.chars() {
                if !is_blank(character) {
                    self.text.push(character);
                } else if !self.pending().is_empty() && !self.text.ends_with(' ') {
                    self.text.push(' ');
                }
            }
        }
    }

    /// What the open block holds so far.
    pub(super) fn pending(&self) -> &str {
        &self.text[self.open..]
    }

    pub(super) fn end_block(&mut self, kind: Kind) {
        let words = self.pending().trim_end();
        if words.is_empty() {
            return;
        }
        let says_nothing = kind != Kind::Heading && !words.contains(char::is_alphanumeric);
        let range = self.open..self.open + words.len();
        self.blocks.push(Block { kind: if says_nothing { Kind::Aside } else { kind }, range });
        if !self.text.ends_with(' ') {
            self.text.push(' ');
        }
        self.open = self.text.len();
    }

    /// An offset in the file, on the line that this offset in `text` came from.
    pub(super) fn origin(&self, offset: usize) -> usize {
        let before = self.origins.partition_point(|(start, _)| *start <= offset);
        before.checked_sub(1).map_or(0, |at| self.origins[at].1)
    }
}

/// White space, and what neither shows nor may stand in a YAML file.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}
