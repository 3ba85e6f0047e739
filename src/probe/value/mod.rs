//! The `value` probe.

mod conditions;
mod document;
mod json;
mod toml;
mod yaml;

use jsonschema::Validator;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use serde_json_path::JsonPath;

use super::{Cause, Context, Details, Direct, Kind, Method, Nesting, Note, Observation};
use crate::base::path::RootPath;
use crate::base::text::{count, excerpt, one_line, quoted};
use crate::search::Tree;
use crate::yaml::{Checked, Faults, FromYaml, Keys, Node};
use conditions::{Conditions, Miss};
use document::{DataFile, Selected};

/// The parser of queries recurses, and takes twice as long for each further level.
const MAX_QUERY_DEPTH: usize = 10;

/// Found when the query selects something, and every selected value meets every condition.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct DataValue {
    /// A JSON, YAML or TOML file.
    path: RootPath,
    /// A JSONPath (RFC 9535). Without it, `$`: the whole document.
    #[serde(default, skip_serializing_if = "Query::is_whole")]
    query: Query,
    #[serde(flatten)]
    conditions: Conditions,
    /// A file with a JSON Schema that each value must be valid against.
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<RootPath>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
struct Query {
    written: String,
    #[serde(skip)]
    path: JsonPath,
}

impl Default for Query {
    fn default() -> Self {
        Self { written: "$".to_owned(), path: JsonPath::default() }
    }
}

impl Query {
    fn is_whole(&self) -> bool {
        self.written == "$"
    }
}

impl FromYaml for Query {
    fn from_yaml(node: &Node, faults: &Faults, key: &str) -> Checked<Self> {
        let written = String::from_yaml(node, faults, key)?.trim().to_owned();
        let mut depths = written.chars().scan(0_usize, |depth, character| {
            *depth += usize::from("[(".contains(character));
            *depth = depth.saturating_sub(usize::from("])".contains(character)));
            Some(*depth)
        });
        let parsed = if depths.any(|depth| depth > MAX_QUERY_DEPTH) {
            Err(format!("it is nested more than {MAX_QUERY_DEPTH} deep"))
        } else {
            JsonPath::parse(&written).map_err(|error| error.to_string())
        };
        let path = parsed.map_err(|why| {
            let message = format!("the query {} is not JSONPath: {why}", quoted(&written));
            faults.add(node.span, message, "write `$.agent.steps`, `$.jobs[*]` or `$['a-b']`")
        })?;
        Ok(Self { written, path })
    }
}

impl Kind for DataValue {
    fn read(keys: &Keys<'_>, _: Nesting) -> Checked<Self> {
        let (path, query) = (keys.required("path"), keys.or_default("query"));
        let (conditions, schema) = (Conditions::read(keys), keys.optional("schema"));
        Ok(Self { path: path?, query, conditions, schema })
    }

    fn method(&self) -> Method<'_> {
        Method::Read(self)
    }

    fn named_paths(&self) -> Vec<RootPath> {
        self.schema.iter().chain([&self.path]).cloned().collect()
    }

    fn criteria(&self) -> Vec<RootPath> {
        self.schema.iter().cloned().collect()
    }

    fn notes(&self, cx: &Context<'_>) -> Vec<Note> {
        let mut note = Note::new("selected");
        if let Ok(file) = DataFile::read(&cx.tree, &self.path) {
            file.select(&self.query.path).for_each(|selected| note.count(|| seen(&selected)));
        }
        vec![note]
    }
}

impl Direct for DataValue {
    fn observe(&self, cx: &Context<'_>) -> Observation {
        self.look(&cx.tree).unwrap_or_else(|why| Observation::unknown(Cause::Unreadable, why))
    }
}

impl DataValue {
    fn look(&self, tree: &Tree) -> Result<Observation, String> {
        let file = DataFile::read(tree, &self.path)?;
        let schema = self.schema.as_ref().map(|path| read_schema(tree, path)).transpose()?;
        let details = |selected: &Selected<'_>, remark: &str| {
            let location = file.locate(selected);
            let summary = format!("{location}: {}{remark}", seen(selected));
            Details { summary, locations: vec![location], ..Details::default() }
        };
        let (mut first, mut doubt, mut total) = (None, None, 0);
        for selected in file.select(&self.query.path) {
            total += 1;
            match self.conditions.check(&selected, schema.as_ref()) {
                Err(Miss::Certain(how)) => {
                    return Ok(Observation::not_found(details(&selected, &format!(", {how}"))));
                }
                Err(Miss::Doubtful(why)) => {
                    doubt.get_or_insert_with(|| details(&selected, &format!(", {why}")));
                }
                Ok(()) => drop(first.get_or_insert(selected)),
            }
        }
        Ok(match (doubt, first) {
            (Some(doubt), _) => Observation::unknown(Cause::Unreadable, doubt),
            (None, Some(only)) if total == 1 => Observation::found(details(&only, "")),
            (None, Some(first)) => {
                Observation::found(details(&first, "").with_extent(count(total, "value")))
            }
            (None, None) => Observation::not_found(format!(
                "{} selects nothing in {}",
                quoted(&self.query.written),
                quoted(self.path.as_str())
            )),
        })
    }
}

fn seen(selected: &Selected<'_>) -> String {
    let shown = match selected.value {
        Value::Array(list) => format!("a list of {}", count(list.len(), "value")),
        Value::Object(map) => format!("a mapping of {}", count(map.len(), "key")),
        Value::Number(_) => quoted(selected.written()),
        other => quoted(&one_line(&other.to_string())),
    };
    format!("{} is {shown}", quoted(&one_line(&selected.name())))
}

fn read_schema(tree: &Tree, path: &RootPath) -> Result<Validator, String> {
    let (file, name) = (DataFile::read(tree, path)?, quoted(path.as_str()));
    let schema = file.only_document().ok_or(format!("{name} must hold exactly one schema"))?;
    jsonschema::options().offline().build(schema).map_err(|error| {
        format!(
            "{name} is not a JSON Schema that stands alone (no `$ref` is fetched): {}",
            quoted(&excerpt(&one_line(&error.to_string()), 0, 200))
        )
    })
}
