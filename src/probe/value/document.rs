//! A data file as JSON values that remember how and where they were written.

use std::ops::Range;
use std::path::Path;

use serde_json::{Map, Value};
use serde_json_path::{JsonPath, NormalizedPath};

use super::{json, toml, yaml};
use crate::base::path::RootPath;
use crate::base::text::{one_line, quoted};
use crate::os::read_text;
use crate::search::{Location, Tree};

/// A value takes some 150 bytes of memory, however short it is in the file.
pub(super) const MAX_VALUES: usize = 5_000_000;
pub(super) const TOO_MANY_VALUES: &str = "it is over the limit of 5,000,000 values";

/// A value, with where it was written.
pub(super) struct Datum {
    pub(super) value: Value,
    pub(super) origin: Origin,
}

/// Where a value is in the text. The origins of its members are in the same order as they are.
#[derive(Default)]
pub(super) struct Origin {
    pub(super) span: Range<usize>,
    /// It or a member has a YAML tag such as `!Ref`, whose meaning only its program knows.
    pub(super) is_tagged: bool,
    members: Vec<Origin>,
}

/// Why a text could not be parsed, and at which byte.
pub(super) struct ParseError {
    pub(super) offset: usize,
    pub(super) why: String,
}

type Parser = fn(&str) -> Result<Vec<Datum>, ParseError>;

impl Datum {
    pub(super) fn scalar(value: impl Into<Value>, span: Range<usize>) -> Self {
        Self { value: value.into(), origin: Origin { span, ..Origin::default() } }
    }

    pub(super) fn list(span: Range<usize>) -> Self {
        Self::scalar(Value::Array(Vec::new()), span)
    }

    pub(super) fn mapping(span: Range<usize>) -> Self {
        Self::scalar(Map::new(), span)
    }

    /// Adds to a list, or to a mapping under a key that it does not have yet.
    pub(super) fn add(&mut self, key: &str, member: Self) {
        match &mut self.value {
            Value::Array(list) => list.push(member.value),
            Value::Object(map) => drop(map.insert(key.to_owned(), member.value)),
            _ => return,
        }
        self.origin.is_tagged |= member.origin.is_tagged;
        self.origin.members.push(member.origin);
    }
}

pub(super) struct DataFile {
    path: RootPath,
    text: String,
    documents: Vec<Datum>,
}

impl DataFile {
    pub(super) fn read(tree: &Tree, path: &RootPath) -> Result<Self, String> {
        let name = quoted(path.as_str());
        let (real, _) = tree.resolve(path.as_path())?.ok_or(format!("{name} does not exist"))?;
        let text = read_text(&tree.root.join(real))
            .map_err(|error| format!("{name} could not be read: {error}"))?;
        let documents = parse(path.as_path(), &text).map_err(|why| format!("{name} {why}"))?;
        Ok(Self { path: path.clone(), text, documents })
    }

    pub(super) fn only_document(&self) -> Option<&Value> {
        if let [only] = &self.documents[..] { Some(&only.value) } else { None }
    }

    /// What the query selects in each document.
    pub(super) fn select<'f>(&'f self, query: &'f JsonPath) -> impl Iterator<Item = Selected<'f>> {
        self.documents.iter().flat_map(move |document| {
            query.query_located(&document.value).into_iter().map(move |found| Selected {
                value: found.node(),
                path: found.to_location(),
                document,
                text: &self.text,
            })
        })
    }

    pub(super) fn locate(&self, selected: &Selected<'_>) -> Location {
        Location::at_offset(self.path.as_path(), &self.text, selected.origin().span.start)
    }
}

/// The documents of a file, or the end of a sentence that says why there are none.
pub(super) fn parse(path: &Path, text: &str) -> Result<Vec<Datum>, String> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (format, parser): (_, Parser) = match &*extension {
        "json" => ("JSON", json::parse),
        "yml" | "yaml" => ("YAML", yaml::parse),
        "toml" => ("TOML", toml::parse),
        // Most broken JSON is valid YAML, so guessing would hide the mistake.
        _ if text.trim_start().starts_with('{') => ("JSON", json::parse),
        _ => return guess(text).ok_or_else(|| "is not JSON, YAML or TOML".to_owned()),
    };
    parser(text).map_err(|ParseError { offset, why }| {
        let line = Location::at_offset(path, text, offset).line;
        format!("cannot be read as {format}; fix line {line}: {}", one_line(&why))
    })
}

/// For `Cargo.lock` or `CITATION.cff`. Any text is a YAML scalar, so only lists and mappings count.
fn guess(text: &str) -> Option<Vec<Datum>> {
    let is_structured = |documents: &Vec<Datum>| {
        !documents.is_empty() && documents.iter().all(|it| !it.origin.members.is_empty())
    };
    let parsers: [Parser; 3] = [json::parse, toml::parse, yaml::parse];
    parsers.iter().find_map(|parser| parser(text).ok().filter(is_structured))
}

pub(super) struct Selected<'f> {
    pub(super) value: &'f Value,
    path: NormalizedPath<'f>,
    document: &'f Datum,
    text: &'f str,
}

impl<'f> Selected<'f> {
    /// `$.agent['max-steps'][0]`.
    pub(super) fn name(&self) -> String {
        let is_bare = |key: &str| {
            key.starts_with(|c: char| !c.is_ascii_digit())
                && key.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        self.path.iter().fold("$".to_owned(), |name, step| match step.as_name() {
            Some(key) if is_bare(key) => format!("{name}.{key}"),
            Some(key) => format!("{name}['{key}']"),
            None => format!("{name}[{step}]"),
        })
    }

    /// The value's own text, with any quotes.
    pub(super) fn written(&self) -> &'f str {
        self.text.get(self.origin().span.clone()).unwrap_or_default()
    }

    pub(super) fn is_tagged(&self) -> bool {
        self.document.origin.is_tagged && self.origin().is_tagged
    }

    fn origin(&self) -> &'f Origin {
        let (mut value, mut origin) = (&self.document.value, &self.document.origin);
        for step in self.path.iter() {
            let member = match (value, step.as_index()) {
                (Value::Array(list), Some(at)) => list.get(at).map(|member| (at, member)),
                (Value::Object(map), _) => {
                    let at = map.keys().position(|key| step.as_name() == Some(key));
                    at.zip(step.as_name().and_then(|key| map.get(key)))
                }
                _ => None,
            };
            match member.and_then(|(at, member)| Some((member, origin.members.get(at)?))) {
                Some(inner) => (value, origin) = inner,
                None => break,
            }
        }
        origin
    }
}
