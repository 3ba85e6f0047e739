//! Reads what a harness sends to its hook. Everything here is a pure function of that text.

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use super::Harness;
use crate::base::text::quoted;

const SHELLS: &[&str] = &["bash", "powershell", "shell", "local_shell", "run_shell_command"];
const WRITERS: &[&str] =
    &["write", "edit", "multiedit", "notebookedit", "write_file", "replace", "apply_patch"];
/// Any other tool, such as an MCP server's, is taken to write if its name holds one of these.
const WRITING_VERBS: &[&str] =
    &["write", "edit", "patch", "replace", "create", "move", "rename", "delete", "insert"];
const PATH_FIELDS: &[&str] =
    &["file_path", "notebook_path", "path", "paths", "relative_path", "source", "destination"];
const PATCH_FIELDS: &[&str] = &["command", "input", "patch"];
const PATCH_HEADERS: &[&str] =
    &["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

#[derive(Debug, PartialEq)]
pub(super) struct Event {
    pub(super) cwd: Option<String>,
    pub(super) moment: Moment,
}

#[derive(Debug, PartialEq)]
pub(super) enum Moment {
    Before(Tool),
    After(Tool),
    /// The agent says that it is done. That it was refused before makes no difference.
    Stop,
}

#[derive(Debug, PartialEq)]
pub(super) enum Tool {
    Write { paths: Vec<String>, pending: Option<Pending> },
    Shell { script: String },
    Other,
}

/// What a tool is about to put in a file.
#[derive(Debug, PartialEq)]
pub(super) enum Pending {
    Whole(String),
    /// Old text, and the new text for it.
    Edits(Vec<(String, String)>),
}

impl Event {
    pub(super) fn read(harness: Harness, bytes: &[u8]) -> Result<Self> {
        let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        let event: Map<String, Value> = serde_json::from_slice(bytes)?;
        let text = |field: &str| {
            event.get(field).and_then(Value::as_str).with_context(|| format!("it has no `{field}`"))
        };
        let tool =
            || Tool::read(text("tool_name")?, event.get("tool_input").unwrap_or(&Value::Null));
        let [before, after, stop] = harness.events();
        let moment = match text("hook_event_name")? {
            name if name == before => Moment::Before(tool()?),
            name if name == after || name == "PostToolUseFailure" => Moment::After(tool()?),
            name if name == stop || name == "SubagentStop" => Moment::Stop,
            name => bail!("{} is none of {harness}'s {before}, {after} and {stop}", quoted(name)),
        };
        Ok(Self { cwd: text("cwd").ok().map(str::to_owned), moment })
    }
}

impl Tool {
    fn read(name: &str, input: &Value) -> Result<Self> {
        let name = name.to_lowercase();
        if SHELLS.contains(&&*name) {
            let script = match &input["command"] {
                Value::String(script) => script.clone(),
                words @ Value::Array(list) if list.iter().all(Value::is_string) => {
                    shlex::try_join(texts(words))?
                }
                _ => bail!("the tool {} has no `command`", quoted(&name)),
            };
            return Ok(Self::Shell { script });
        }
        let named = PATH_FIELDS.iter().flat_map(|field| texts(&input[field]));
        let patches = PATCH_FIELDS.iter().map(|field| &input[field]).chain([input]).flat_map(texts);
        let mut paths: Vec<String> =
            named.map(str::to_owned).chain(patches.flat_map(patched_paths)).collect();
        paths.retain(|path| !path.is_empty());
        let is_writer = WRITERS.contains(&&*name);
        if is_writer && paths.is_empty() {
            bail!("the tool {} names no file", quoted(&name));
        }
        let writes = is_writer || WRITING_VERBS.iter().any(|verb| name.contains(verb));
        Ok(if writes { Self::Write { paths, pending: Pending::read(input) } } else { Self::Other })
    }
}

impl Pending {
    fn read(input: &Value) -> Option<Self> {
        if let Some(content) = input["content"].as_str() {
            return Some(Self::Whole(content.to_owned()));
        }
        let edit = |edit: &Value| {
            let text = |fields: [&str; 2]| fields.iter().find_map(|field| edit[field].as_str());
            Some((text(["old_string", "oldText"])?.into(), text(["new_string", "newText"])?.into()))
        };
        let edits = input["edits"].as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
        edits.iter().map(edit).collect::<Option<_>>().map(Self::Edits)
    }

    /// The file afterwards, unless that depends on how the tool matches.
    pub(super) fn applied_to(&self, before: &str) -> Option<String> {
        match self {
            Self::Whole(content) => Some(content.clone()),
            Self::Edits(edits) => edits.iter().try_fold(before.to_owned(), |text, (old, new)| {
                (text.matches(old).count() == 1).then(|| text.replace(old, new))
            }),
        }
    }
}

/// The files that an `apply_patch` text touches.
pub(super) fn patched_paths(text: &str) -> Vec<String> {
    let path = |line: &str| {
        let path = PATCH_HEADERS.iter().find_map(|header| line.trim().strip_prefix(header))?;
        Some(path.trim().to_owned())
    };
    text.lines().filter_map(path).collect()
}

/// A string, or the strings in a list.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    values.iter().filter_map(Value::as_str)
}
