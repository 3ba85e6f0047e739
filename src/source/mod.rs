//! The document that a rubric's questions come from, and how much of it the rubric asks about.

mod coverage;
mod document;
mod fold;
mod markdown;
mod plain;
mod taxonomy;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use coverage::{Coverage, Unasked, read_source};
pub(crate) use taxonomy::Taxonomy;

/// For the patterns in this module's own code.
fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("the tests compile every pattern")
}
