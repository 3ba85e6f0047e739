//! A feature list. Only its ids and statuses are read: its `evidence` is what someone says.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::base::{encoding::decode, text::quoted};
use crate::git::Revision;
use crate::os::read_text;
use crate::rubric::Features;

const STATUS_FIELDS: [&str; 3] = ["status", "state", "passes"];

#[derive(Default)]
pub(crate) struct FeatureList(pub(crate) Vec<Feature>);

pub(crate) struct Feature {
    pub(crate) id: String,
    /// Each status field that it has, as a JSON pointer, with its value.
    pub(crate) statuses: Vec<(String, Value)>,
    pub(crate) state: FeatureState,
}

/// Where status fields disagree, the greatest counts.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FeatureState {
    Open,
    Done,
    Unknown(String),
}

impl FeatureList {
    pub(crate) fn load(keys: &Features, root: &Path) -> Result<Self> {
        let text = read_text(&root.join(keys.file.as_path()));
        Self::parse(keys, &text.with_context(|| format!("cannot read {}", keys.file))?)
    }

    /// In a revision from before the list was written, nothing is done.
    pub(super) fn at(keys: &Features, root: &Path, revision: &Revision) -> Result<Self> {
        let bytes = revision.read(&root.join(keys.file.as_path()))?;
        let list = bytes.map(|bytes| Self::parse(keys, &decode(bytes))).transpose();
        Ok(list.with_context(|| format!("in {}", revision.name))?.unwrap_or_default())
    }

    /// The list in the last commit. Where there is none to read, nothing is done.
    pub(crate) fn committed(keys: &Features, root: &Path) -> Self {
        let head = Revision::commit(root, "HEAD");
        head.and_then(|head| Self::at(keys, root, &head)).unwrap_or_default()
    }

    pub(crate) fn parse(keys: &Features, text: &str) -> Result<Self> {
        let file = &keys.file;
        let whole: Value =
            serde_json::from_str(text).with_context(|| format!("{file} is not JSON"))?;
        let field = keys.list.as_deref().unwrap_or("features");
        let is_bare = whole.is_array() && keys.list.is_none();
        let pointer = if is_bare { String::new() } else { step(field) };
        let entries = whole.pointer(&pointer).and_then(Value::as_array).with_context(|| {
            format!("{file} has no list under {}; `features.list` names the field", quoted(field))
        })?;
        let (mut features, mut ids) = (Vec::new(), BTreeSet::new());
        for (at, entry) in entries.iter().enumerate() {
            let feature = Feature::read(keys, entry, &format!("{pointer}/{at}"))
                .with_context(|| format!("{file}, feature number {}", at + 1))?;
            if !ids.insert(feature.id.clone()) {
                bail!("{file} has two features with the id {}", quoted(&feature.id));
            }
            features.push(feature);
        }
        Ok(Self(features))
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Feature> {
        self.0.iter().find(|feature| feature.id == id)
    }

    pub(super) fn with(&self, state: FeatureState) -> BTreeSet<String> {
        let features = self.0.iter().filter(|feature| feature.state == state);
        features.map(|feature| feature.id.clone()).collect()
    }

    /// The features that are done here, and were not before.
    pub(crate) fn marked_since(&self, before: &Self) -> Vec<String> {
        Vec::from_iter(&self.with(FeatureState::Done) - &before.with(FeatureState::Done))
    }
}

impl Feature {
    fn read(keys: &Features, entry: &Value, pointer: &str) -> Result<Self> {
        let field = keys.id.as_deref().unwrap_or("id");
        let id = entry.get(field).filter(|id| id.is_string() || id.is_number()).map(word);
        let id = id.with_context(|| {
            format!("it has no {}; `features.id` names the field", quoted(field))
        })?;
        let fields = keys.status.as_deref().map_or(STATUS_FIELDS.to_vec(), |field| vec![field]);
        let status =
            |field: &&str| Some((pointer.to_owned() + &step(field), entry.get(field)?.clone()));
        let statuses: Vec<(String, Value)> = fields.iter().filter_map(status).collect();
        let states = statuses.iter().map(|(_, status)| match keys.is_done(&word(status)) {
            Some(true) => FeatureState::Done,
            Some(false) => FeatureState::Open,
            None => FeatureState::Unknown(word(status)),
        });
        let state = states.max().with_context(|| {
            format!("it has no {}; `features.status` names the field", quoted(fields[0]))
        })?;
        Ok(Self { id, statuses, state })
    }
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

/// A field as one step of a JSON pointer.
fn step(field: &str) -> String {
    format!("/{}", field.replace('~', "~0").replace('/', "~1"))
}
