//! Where a rubric's questions come from.

use schemars::JsonSchema;
use serde::Serialize;

use crate::path::RootPath;
use crate::yaml::{Checked, Faults, FromYaml, Keys, Node};

/// The document that the claims were drawn from.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Source {
    /// Its title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    /// Who published it.
    #[serde(skip_serializing_if = "Option::is_none")]
    publisher: Option<String>,
    /// When it was received.
    #[serde(skip_serializing_if = "Option::is_none")]
    received: Option<String>,
    /// What kind of document it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    nature: Option<String>,
    /// Where it can be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    /// The document itself, as Markdown or text files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) files: Vec<RootPath>,
    #[serde(flatten)]
    #[schemars(skip)]
    free: serde_json::Map<String, serde_json::Value>,
}

impl FromYaml for Source {
    fn from_yaml(node: &Node, faults: &Faults, _: &str) -> Checked<Self> {
        Keys::read(node, faults, "`source`", |keys| {
            Ok(Self {
                title: keys.prose("title"),
                publisher: keys.prose("publisher"),
                received: keys.prose("received"),
                nature: keys.prose("nature"),
                url: keys.prose("url"),
                files: keys.or_default("files"),
                free: keys.free(),
            })
        })
    }
}
