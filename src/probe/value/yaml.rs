//! Reads YAML as data, by the core schema of YAML 1.2.
//!
//! Unlike a rubric, a data file may hold several documents and tags, and its scalars have types.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Number, Value};
use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle};

use super::document::{Datum, Flaw, MAX_VALUES, TOO_MANY_VALUES};
use crate::text::quoted;

/// As deep as JSON may be.
const MAX_DEPTH: usize = 128;
/// So many bytes of a string take the memory of one more value.
const BYTES_PER_VALUE: usize = 150;

pub(super) fn parse(text: &str) -> Result<Vec<Datum>, Flaw> {
    // The parser takes a NUL for the end of the file.
    if let Some(offset) = text.find('\0') {
        return Err(Flaw { offset, why: "it holds a NUL".to_owned() });
    }
    let offset = |marker: &Marker| marker.byte_offset().unwrap_or(marker.index());
    let mut builder = Builder::default();
    for parsed in Parser::new_from_str(text) {
        let (event, span) = parsed.map_err(|error| Flaw {
            offset: offset(error.marker()),
            why: error.info().to_string(),
        })?;
        let span = offset(&span.start)..offset(&span.end);
        builder.take(event, span.clone()).map_err(|why| Flaw { offset: span.start, why })?;
    }
    Ok(builder.documents)
}

/// A value, with what a copy of it would cost.
#[derive(Clone)]
struct Weighed {
    datum: Datum,
    weight: usize,
    depth: usize,
    /// What it is called as a key, if it is a scalar.
    text: Option<String>,
}

/// A list or a mapping whose end has not come yet.
struct Open {
    whole: Weighed,
    anchor: usize,
    key: Option<String>,
    merged: Option<Datum>,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: HashMap<usize, Weighed>,
    documents: Vec<Datum>,
    weight: usize,
}

impl Builder {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) -> Result<(), String> {
        let is_tagged = event.tag().is_some_and(|tag| !tag.is_yaml_core_schema());
        let new = |mut datum: Datum, text: Option<String>| {
            datum.origin.is_tagged = is_tagged;
            let weight = 1 + text.as_ref().map_or(0, String::len) / BYTES_PER_VALUE;
            Weighed { datum, weight, depth: 0, text }
        };
        let (whole, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_typed = match tag.as_ref().and_then(|tag| tag.core_suffix()) {
                    Some(kind) => kind != "str",
                    None => matches!(style, ScalarStyle::Plain { .. }),
                };
                let typed = is_typed.then(|| resolve(&value)).flatten();
                let datum = Datum::scalar(typed.unwrap_or_else(|| Value::from(&*value)), span);
                let scalar = new(datum, Some(value.into_owned()));
                self.spend(scalar.weight)?;
                return self.place(scalar, anchor_id);
            }
            Event::Alias { anchor_id, .. } => {
                let copy =
                    self.anchors.get(&anchor_id).ok_or("an alias is in its own anchor")?.clone();
                self.spend(copy.weight)?;
                return self.place(copy, 0);
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return self.close(),
            Event::SequenceStart { anchor_id, .. } => (new(Datum::list(span), None), anchor_id),
            Event::MappingStart { anchor_id, .. } => (new(Datum::mapping(span), None), anchor_id),
            _ => return Ok(()),
        };
        self.open.push(Open { whole, anchor, key: None, merged: None });
        self.spend(1)
    }

    fn spend(&mut self, weight: usize) -> Result<(), String> {
        self.weight += weight;
        if self.weight > MAX_VALUES {
            return Err(format!("with its aliases written out, {TOO_MANY_VALUES}"));
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        let Some(Open { mut whole, anchor, merged, .. }) = self.open.pop() else { return Ok(()) };
        let sources = match merged {
            Some(list) if list.value.is_array() => list.into_members().map(|it| it.1).collect(),
            other => Vec::from_iter(other),
        };
        for source in sources {
            if !source.value.is_object() {
                return Err("`<<` merges only mappings".to_owned());
            }
            // A key that is there already wins.
            source.into_members().for_each(|(key, member)| _ = whole.datum.add(&key, member));
        }
        self.place(whole, anchor)
    }

    fn place(&mut self, member: Weighed, anchor: usize) -> Result<(), String> {
        if self.open.len() + member.depth > MAX_DEPTH {
            return Err(format!("it is nested more than {MAX_DEPTH} deep"));
        }
        if anchor != 0 {
            self.spend(member.weight)?;
            self.anchors.insert(anchor, member.clone());
        }
        let Some(Open { whole, key, merged, .. }) = self.open.last_mut() else {
            // A stray `---` opens a document with nothing in it.
            let is_blank = member.datum.value.is_null() && member.datum.origin.span.is_empty();
            self.documents.extend((!is_blank).then_some(member.datum));
            return Ok(());
        };
        whole.weight += member.weight;
        whole.depth = whole.depth.max(member.depth + 1);
        match key.take() {
            None if whole.datum.value.is_object() => {
                let name = member.text.ok_or("a key is a list or a mapping; is it a template?")?;
                if whole.datum.value.get(&name).is_some() || name == "<<" && merged.is_some() {
                    return Err(format!("duplicate key {}", quoted(&name)));
                }
                *key = Some(name);
            }
            Some(name) if name == "<<" => *merged = Some(member.datum),
            name => _ = whole.datum.add(&name.unwrap_or_default(), member.datum),
        }
        Ok(())
    }
}

/// What a bare scalar is, unless it is text. `010`, which is 8 or 10 by the version of YAML, stays
/// text, as do `.inf` and `.nan`, which JSON lacks.
pub(super) fn resolve(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let in_radix = |digits, radix| u64::from_str_radix(digits, radix).ok().map(Value::from);
    match (text, unsigned.as_bytes()) {
        ("" | "~" | "null" | "Null" | "NULL", _) => Some(Value::Null),
        ("true" | "True" | "TRUE", _) => Some(true.into()),
        ("false" | "False" | "FALSE", _) => Some(false.into()),
        (_, [b'0', b'x', ..]) => in_radix(text.strip_prefix("0x")?, 16),
        (_, [b'0', b'o', ..]) => in_radix(text.strip_prefix("0o")?, 8),
        (_, [b'0', b'0'..=b'9', ..]) => None,
        _ => number(text).map(Value::Number),
    }
}

/// A finite decimal number, whole if it can be.
pub(super) fn number(text: &str) -> Option<Number> {
    let whole = text.parse().ok().and_then(Number::from_i128);
    whole.or_else(|| Number::from_f64(text.parse().ok()?))
}
