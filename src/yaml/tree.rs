//! A YAML document as a tree that remembers where each part was written.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_saphyr::granit_parser::{self as granit, Event, Parser, ScalarStyle};

use super::{Checked, Fault, Faults};
use crate::text::quoted;

/// Room for the deepest probe allowed, and little enough for any stack.
const MAX_DEPTH: usize = 100;
/// Roughly the bytes that a document may take once every alias is written out.
const MAX_WEIGHT: usize = 128 << 20;
const NODE_WEIGHT: usize = 16;

/// A range of bytes in the document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) span: Span,
    pub(crate) line: usize,
    pub(super) shape: Rc<Shape>,
    depth: usize,
    weight: usize,
}

#[derive(Debug)]
pub(super) enum Shape {
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Node>),
    /// Keys are distinct scalars, and merge keys are already expanded.
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub(crate) fn text(&self) -> Option<&str> {
        match &*self.shape {
            Shape::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The text of a scalar that has no quotes.
    pub(crate) fn plain_text(&self) -> Option<&str> {
        match &*self.shape {
            Shape::Scalar { text, plain: true } => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.plain_text(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    pub(crate) fn elements(&self) -> Option<&[Node]> {
        match &*self.shape {
            Shape::List(elements) => Some(elements),
            _ => None,
        }
    }

    /// The keys and values of a mapping.
    pub(crate) fn entries(&self) -> Option<&[(Node, Node)]> {
        match &*self.shape {
            Shape::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// What the node is, for "expected …, found …".
    pub(crate) fn describe(&self) -> String {
        match &*self.shape {
            Shape::Scalar { text, .. } if text.is_empty() => "nothing".to_owned(),
            Shape::Scalar { text, .. } => quoted(text),
            Shape::List(_) => "a list".to_owned(),
            Shape::Map(_) => "a mapping".to_owned(),
        }
    }

    /// The node as JSON. A bare scalar becomes a number, a boolean or null only where JSON would
    /// write it back the same, so `1.10` and `010` keep their text.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        use serde_json::Value;
        match &*self.shape {
            Shape::Scalar { .. } if self.is_null() => Value::Null,
            Shape::Scalar { text, plain } => match text.parse::<Value>() {
                Ok(Value::Bool(flag)) if *plain => flag.into(),
                Ok(Value::Number(number)) if *plain && number.to_string() == *text => number.into(),
                _ => text.as_str().into(),
            },
            Shape::List(elements) => elements.iter().map(Self::to_json).collect(),
            Shape::Map(entries) => {
                entries.iter().map(|(key, value)| (key.key(), value.to_json())).collect()
            }
        }
    }

    pub(crate) fn key(&self) -> &str {
        self.text().unwrap_or_default()
    }
}

/// Parses the one document in `text`.
pub(crate) fn parse(text: &str, faults: &Faults) -> Checked<Node> {
    let mut builder = Builder { faults, open: Vec::new(), anchors: HashMap::new(), document: None };
    for parsed in Parser::new_from_str(text) {
        let (event, span) = parsed.map_err(|error| faults.record(syntax_fault(text, &error)))?;
        let place = Span { start: offset(text, &span.start), end: offset(text, &span.end) };
        builder.take(event, place, span.start.line())?;
    }
    builder.document.ok_or_else(|| {
        faults.add(
            Span::default(),
            "the file is empty",
            "`rubric-audit init` writes a first rubric",
        )
    })
}

/// Pasted text brings faults that cannot be seen, and that the parser notices only later.
fn syntax_fault(text: &str, error: &granit::ScanError) -> Fault {
    let at = text.floor_char_boundary(offset(text, error.marker()));
    let line_end = text[at..].find('\n').map_or(text.len(), |length| at + length);
    let hard_space = text[..line_end]
        .rfind(":\u{A0}")
        .map(|colon| colon + 1)
        .or(text[..line_end].rfind("\n\u{A0}").map(|end| end + 1));
    let (start, problem, help) = match hard_space {
        Some(at) => (at, "this is a no-break space (U+00A0)".to_owned(), "type an ordinary space"),
        None if text[at..].starts_with("```") => {
            (at, "this is a Markdown fence".to_owned(), "remove the line")
        }
        None => (
            at,
            error.info(),
            "indent with spaces, close each bracket, and put text that holds `: `, ` #` or a backslash in single quotes",
        ),
    };
    Fault::new(
        Span { start, end: text.ceil_char_boundary(start + 1) },
        format!("not YAML: {problem}"),
        help,
    )
}

fn offset(text: &str, marker: &granit::Marker) -> usize {
    marker.byte_offset().unwrap_or_else(|| {
        text.char_indices().nth(marker.index()).map_or(text.len(), |(offset, _)| offset)
    })
}

/// A list or a mapping whose end has not come yet.
struct Open {
    span: Span,
    line: usize,
    anchor: usize,
    children: Vec<Node>,
}

struct Builder<'f> {
    faults: &'f Faults,
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    document: Option<Node>,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Span, line: usize) -> Checked<()> {
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            let message =
                format!("YAML reads {} as a tag and would drop it", quoted(&tag.original()));
            self.faults.add(span, message, "put the whole value in single quotes");
        }
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let text = match style {
                    ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                        value.trim_end_matches('\n')
                    }
                    // The parser spells a value that was left out as `~`.
                    ScalarStyle::Plain { .. } if span.start == span.end => "",
                    _ => &value,
                };
                let plain = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none();
                let weight = NODE_WEIGHT + text.len();
                let shape = Rc::new(Shape::Scalar { text: text.to_owned(), plain });
                self.place(Node { span, line, shape, depth: 0, weight }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => match self.anchors.get(&anchor_id) {
                Some(node) => self.place(Node { span, line, ..node.clone() }, 0),
                None => {
                    Err(self.faults.add(span, "this alias is inside its own anchor", "remove it"))
                }
            },
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                self.open.push(Open { span, line, anchor: anchor_id, children: Vec::new() });
                self.check_depth(self.open.len(), span)
            }
            Event::SequenceEnd { .. } => self.close(span, |_, children| Shape::List(children)),
            Event::MappingEnd { .. } => self.close(span, |this, children| this.mapping(&children)),
            _ => Ok(()),
        }
    }

    fn close(&mut self, end: Span, shape: impl FnOnce(&Self, Vec<Node>) -> Shape) -> Checked<()> {
        let Some(Open { span, line, anchor, children }) = self.open.pop() else { return Ok(()) };
        let span = Span { start: span.start, end: end.end };
        let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
        let weight = NODE_WEIGHT + children.iter().map(|child| child.weight).sum::<usize>();
        self.check_depth(depth, span)?;
        if weight > MAX_WEIGHT {
            let message = "with its aliases written out, this passes the limit of 128 MiB";
            return Err(self.faults.add(span, message, "use fewer aliases of aliases"));
        }
        let shape = Rc::new(shape(self, children));
        self.place(Node { span, line, shape, depth, weight }, anchor)
    }

    fn check_depth(&self, depth: usize, span: Span) -> Checked<()> {
        if depth <= MAX_DEPTH {
            return Ok(());
        }
        let message = format!("this is nested more than {MAX_DEPTH} deep");
        Err(self.faults.add(span, message, "probes may be nested at most 32 deep"))
    }

    fn place(&mut self, node: Node, anchor: usize) -> Checked<()> {
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        match (self.open.last_mut(), &self.document) {
            (Some(parent), _) => parent.children.push(node),
            // A stray `---` opens a document with nothing in it.
            (None, _) if node.plain_text() == Some("") => {}
            (None, None) => self.document = Some(node),
            (None, Some(_)) => {
                let message = "a second YAML document starts here, and would not be read";
                return Err(self.faults.add(node.span, message, "remove the `---` above it"));
            }
        }
        Ok(())
    }

    fn mapping(&self, children: &[Node]) -> Shape {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        for [key, value] in children.as_chunks().0 {
            match key.text() {
                None => {
                    let message = format!("a key must be text, not {}", key.describe());
                    self.faults.add(key.span, message, "put text that starts with `{` in quotes");
                }
                Some(name) if !seen.insert(name) => {
                    let help = "if a new item starts here, it needs a `- ` in front";
                    self.faults.add(key.span, format!("duplicate key {}", quoted(name)), help);
                }
                Some(_) if key.plain_text() == Some("<<") => {
                    merged.extend(value.elements().unwrap_or(std::slice::from_ref(value)));
                }
                Some(_) => entries.push((key.clone(), value.clone())),
            }
        }
        for source in merged {
            let Some(inherited) = source.entries() else {
                let message = format!("`<<` merges a mapping, not {}", source.describe());
                self.faults.add(source.span, message, "write `<<: *name`");
                continue;
            };
            entries.extend(inherited.iter().filter(|(key, _)| seen.insert(key.key())).cloned());
        }
        Shape::Map(entries)
    }
}
