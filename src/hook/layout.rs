//! Writes a user's JSON file again without reformatting more than we must.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::value::RawValue;
use serde_json::{Serializer, Value};

/// The value, indented as `original` is.
pub(super) fn like(original: &str, value: &Value) -> Result<String> {
    let indents = original.lines().map(|line| &line[..line.len() - line.trim_start().len()]);
    let is_indent = |it: &&str| !it.is_empty() && it.chars().all(|it| it == ' ' || it == '\t');
    let indent = indents.into_iter().find(is_indent).unwrap_or("  ");
    let mut bytes = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter))?;
    Ok(String::from_utf8(bytes)? + "\n")
}

/// Where the value at a JSON pointer is written in `text`.
pub(super) fn place_of(text: &str, pointer: &str) -> Option<Range<usize>> {
    let mut part = text;
    for step in pointer.split('/').skip(1) {
        let below = match serde_json::from_str::<HashMap<String, &RawValue>>(part) {
            Ok(fields) => *fields.get(&step.replace("~1", "/").replace("~0", "~"))?,
            Err(_) => *serde_json::from_str::<Vec<&RawValue>>(part)
                .ok()?
                .get(step.parse::<usize>().ok()?)?,
        };
        part = below.get();
    }
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Some(start..start + part.len())
}
