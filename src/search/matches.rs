//! The lines on which a pattern matches, in the code of a file, in its comments, or anywhere.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Location, Reach, SourceFile};
use crate::pattern::Pattern;
use crate::syntax::{Part, Syntax};
use crate::yaml::{Checked, Faults, Node, keywords};

/// After this many lines that use up the backtracking budget, the rest of a file is not tried.
const MOST_UNFINISHED_LINES: usize = 8;

/// Which part of a file is searched.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum Region {
    Code,
    Comments,
    Anywhere,
}

keywords!(Region { Code => "code", Comments => "comments", Anywhere => "anywhere" });

/// Where a match starts. Both are counted from 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    line: usize,
    column: usize,
}

impl Spot {
    pub(crate) fn locate(self, file: &SourceFile) -> Location {
        let whole = file.text.split('\n').nth(self.line).unwrap_or_default();
        Location::new(&file.path, self.line + 1, whole, self.column)
    }
}

/// Matches in order, at most one for a line. An error is a place that could not be judged.
type Matches<'a> = Box<dyn Iterator<Item = Result<Spot, String>> + 'a>;

pub(crate) fn matches<'a>(
    pattern: &'a Pattern,
    region: Region,
    file: &'a SourceFile,
    reach: Reach,
) -> Matches<'a> {
    let anywhere = || in_text(pattern, &file.text);
    let part = match region {
        Region::Anywhere => return anywhere(),
        Region::Code => Part::Code,
        Region::Comments => Part::Comments,
    };
    let whole_file_is = match file.syntax {
        Syntax::Parsed(language) => {
            // Parsing costs a hundred times more than searching.
            if !pattern.looks_beyond_its_match() && anywhere().next().is_none() {
                return Box::new(std::iter::empty());
            }
            return match file.part(language, part) {
                Ok(kept) if pattern.looks_beyond_its_match() => in_text(pattern, kept),
                Ok(kept) => also_as_written(pattern, in_text(pattern, kept), &file.text),
                Err(why) => {
                    Box::new(std::iter::once(Err(format!("{why}; `in: anywhere` needs no parser"))))
                }
            };
        }
        Syntax::Other if part == Part::Comments => {
            let why = "it matches, but there is no parser to tell whether in a comment";
            return Box::new(anywhere().take(1).map(|_| Err(why.to_owned())));
        }
        Syntax::Prose if reach == Reach::Folder => Part::Comments,
        Syntax::Prose | Syntax::Data | Syntax::Other => Part::Code,
    };
    if part == whole_file_is { anywhere() } else { Box::new(std::iter::empty()) }
}

/// Drops matches that exist only because something was left out of the line. Such a line would
/// otherwise count or not, depending on whether another line had caused a parse.
fn also_as_written<'a>(pattern: &'a Pattern, found: Matches<'a>, text: &'a str) -> Matches<'a> {
    let mut lines = text.split('\n').enumerate();
    Box::new(found.filter(move |spot| {
        let written =
            spot.as_ref().ok().and_then(|spot| lines.find(|(line, _)| *line == spot.line));
        written.is_none_or(|(_, written)| pattern.find(written) != Ok(None))
    }))
}

fn in_text<'a>(pattern: &'a Pattern, text: &'a str) -> Matches<'a> {
    if pattern.options().multiline {
        across_lines(pattern, text)
    } else {
        line_by_line(pattern, text)
    }
}

fn line_by_line<'a>(pattern: &'a Pattern, text: &'a str) -> Matches<'a> {
    let found = text.split('\n').enumerate().filter_map(|(line, content)| {
        pattern.find(content).transpose().map(|found| found.map(|column| Spot { line, column }))
    });
    let mut unfinished = 0;
    Box::new(found.take_while(move |spot| {
        unfinished += usize::from(spot.is_err());
        unfinished <= MOST_UNFINISHED_LINES
    }))
}

fn across_lines<'a>(pattern: &'a Pattern, text: &'a str) -> Matches<'a> {
    // The number and the first byte of the next line to search.
    let mut next = Some((0, 0));
    Box::new(std::iter::from_fn(move || {
        let (line, start) = next.take()?;
        Some(pattern.find_from(text, start).transpose()?.map(|found| {
            // A match that opens with white space is cited where its substance starts.
            let substance = text[found.clone()].find(|c: char| !c.is_whitespace()).unwrap_or(0);
            let (before, after) = text[start..].split_at(found.start + substance - start);
            let line = line + before.matches('\n').count();
            next = after.find('\n').map(|end| (line + 1, start + before.len() + end + 1));
            Spot { line, column: before.len() - before.rfind('\n').map_or(0, |end| end + 1) }
        }))
    }))
}
