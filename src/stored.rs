//! The envelope of every record that users commit: its format, its version and a checksum.
//!
//! The checksum catches a hand's edit and a bad merge. It is no signature: anyone can compute it.

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::generated::GENERATOR;
use crate::{render, text};

const CHECKSUM: &str = "checksum";

/// A record that serialises as a JSON object.
pub(crate) trait Record: Serialize + DeserializeOwned {
    /// What the record is, such as `seal`.
    const FORMAT: &'static str;
    const VERSION: u64;

    fn to_file(&self) -> Result<String> {
        let envelope =
            json!({"generator": GENERATOR, "format": Self::FORMAT, "version": Self::VERSION});
        let parts = [envelope, serde_json::to_value(self)?];
        let mut whole: Map<_, _> = parts
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(k, v)| (k.clone(), v.clone()))
            .collect();
        whole.insert(CHECKSUM.to_owned(), checksum(&whole).into());
        render::json(&whole)
    }

    /// Reads the file that messages call `name`.
    fn from_file(bytes: Vec<u8>, name: &str) -> Result<Self> {
        let format = Self::FORMAT;
        let damaged = || format!("{name} is not a whole {format}; restore it from git");
        let mut whole: Map<_, _> =
            serde_json::from_str(&text::decode(bytes)).with_context(damaged)?;
        let version = whole.get("version").and_then(Value::as_u64).with_context(damaged)?;
        if version > Self::VERSION {
            bail!(
                "{name} has {format} format version {version}, and this release reads up to {}; upgrade rubric-audit",
                Self::VERSION
            );
        }
        if whole.get("format").is_none_or(|written| written != format) {
            bail!(damaged());
        }
        if whole.remove(CHECKSUM).is_none_or(|written| written != checksum(&whole)) {
            bail!("{name} was edited after it was written; restore it from git");
        }
        serde_json::from_value(whole.into()).with_context(damaged)
    }
}

/// Of the content alone: a formatter may indent the file anew, or sort its keys.
fn checksum(record: &Map<String, Value>) -> String {
    let mut sorted = Value::from(record.clone());
    sorted.sort_all_objects();
    text::digest(sorted.to_string())
}
