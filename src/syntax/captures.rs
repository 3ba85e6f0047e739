//! Runs a language's query from `queries/`, and gives its captures their meaning.
//!
//! | capture | what it marks |
//! |---|---|
//! | `@name`, `@owner` | the name of what the pattern is about, and a receiver that comes before it |
//! | `@function`, `@type`, `@constant`, … | what it is: see [`ROLES`]. For each name, the first pattern wins |
//! | `@scope`, `@anonymous`, `@closure` | what holds definitions without being one |
//! | `@package` | a name that comes before all others in the file |
//! | `@body` | a function's body. It is a stub if it is a filler, or a `@block` of nothing else |
//! | `@filler` | a statement that does nothing, or stands for work not done |
//! | `@maybe_filler` | a filler if it says "not implemented" or the like |
//! | `@works` | a body that is no stub even if it is empty |
//! | `@import`, `@call` | uses of a name |
//! | `@ambient` | code that only declares |
//! | `@disabled`, `@enabled` | code that is never compiled, and its `#else` |

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::mem::take;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use tree_sitter::{Node, Query, QueryCursor, StreamingIterator, Tree};

use super::{Language, name};

static NOT_IMPLEMENTED: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i-u)not[ _-]?(been )?(yet[ _-]?)?impl|unimpl|\b(fixme|tbd|nyi|stub)\b|implement me",
        // A todo may also be what the program is about.
        r#"|\b(?-i:TODO)\b|["'`]todo\s*([-:!.,("'`]|implement)"#,
        r"|(must|should|to) (be )?(implement|overrid)|abstract method|subclass responsibility",
    ))
});

/// What introduces a name. When none counts, `symbol` reports the earliest in this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Function,
    Type,
    Constant,
    /// A constant, unless it is in a function.
    Binding,
    Variable,
    Module,
    /// A macro is given the name, and may define it.
    MacroArgument,
    Stub,
    Disabled,
    Declaration,
    Local,
    Import,
}

impl Role {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Function => "a function",
            Self::Type => "a type",
            Self::Constant | Self::Binding => "a constant",
            Self::Variable => "a variable",
            Self::Module => "a module",
            Self::MacroArgument => "an argument of a macro",
            Self::Stub => "a stub",
            Self::Disabled => "code that is switched off",
            Self::Declaration => "a bare declaration",
            Self::Local => "a local variable",
            Self::Import => "an import",
        }
    }
}

/// What the names inside a construct are to it.
#[derive(Clone, Copy)]
pub(super) enum Enclosure {
    Nothing,
    Members,
    Locals,
    UnnamedLocals,
}

const ROLES: &[(&str, Role, Enclosure)] = &[
    ("function", Role::Function, Enclosure::Locals),
    ("type", Role::Type, Enclosure::Members),
    ("module", Role::Module, Enclosure::Members),
    ("constant", Role::Constant, Enclosure::Nothing),
    ("binding", Role::Binding, Enclosure::Nothing),
    ("variable", Role::Variable, Enclosure::Nothing),
    ("local", Role::Local, Enclosure::Nothing),
    ("stub", Role::Stub, Enclosure::Nothing),
    ("declaration", Role::Declaration, Enclosure::Nothing),
    ("imported", Role::Import, Enclosure::Nothing),
    ("macro", Role::MacroArgument, Enclosure::Nothing),
];

/// A query that is compiled when the first file needs it.
pub(super) struct LazyQuery {
    sources: &'static [&'static str],
    compiled: OnceLock<Result<Query, String>>,
}

impl LazyQuery {
    pub(super) const fn new(sources: &'static [&'static str]) -> Self {
        Self { sources, compiled: OnceLock::new() }
    }

    pub(super) fn compiled(&self, language: &Language) -> Result<&Query, String> {
        let compile = || {
            Query::new(&language.grammar.into(), &self.sources.concat())
                .map_err(|error| format!("the query for {} is faulty: {error}", language.name))
        };
        self.compiled.get_or_init(compile).as_ref().map_err(Clone::clone)
    }
}

/// A piece of source that introduces a name, or that holds others which do.
pub(super) struct Construct {
    pub(super) range: Range<usize>,
    pub(super) name: Vec<String>,
    /// Where the name is.
    pub(super) offset: usize,
    pub(super) role: Option<Role>,
    pub(super) encloses: Enclosure,
    pub(super) body: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Captures {
    /// In the order of the file, each before those inside it.
    pub(super) constructs: Vec<Construct>,
    pub(super) package: Vec<String>,
    pub(super) imports: Vec<Range<usize>>,
    pub(super) calls: Vec<Range<usize>>,
}

/// What is known only once every match has been seen. Nodes go by their ids.
#[derive(Default)]
struct Pending<'t> {
    /// By the offset of the name: the number of the pattern, the construct and its body.
    named: BTreeMap<usize, (usize, Construct, Option<Node<'t>>)>,
    scopes: BTreeMap<usize, Construct>,
    blocks: HashSet<usize>,
    fillers: HashSet<usize>,
    working: HashSet<usize>,
    /// Every name in one of these ranges gets that role.
    overridden: Vec<(Range<usize>, Role)>,
}

impl Captures {
    pub(super) fn of(query: &Query, tree: &Tree, text: &str) -> Result<Self, String> {
        let not_implemented = NOT_IMPLEMENTED.as_ref().map_err(ToString::to_string)?;
        let (mut found, mut pending) = (Self::default(), Pending::default());
        let mut cursor = QueryCursor::new();
        let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
        while let Some(matched) = matches.next() {
            let captures = || {
                let names = query.capture_names();
                matched.captures().iter().map(|it| (names[it.index as usize], it.node))
            };
            let get = |wanted| captures().find(|(name, _)| *name == wanted).map(|(_, node)| node);
            let source = |node: Node<'_>| text.get(node.byte_range()).unwrap_or_default();
            let build = |node: Node<'_>, role, encloses| {
                let own = get("name").map(innermost_declarator);
                let parts = get("owner").into_iter().chain(own).map(source).flat_map(name::parts);
                let offset = own.unwrap_or(node).start_byte();
                let (range, body) = (node.byte_range(), get("body").map(|it| it.byte_range()));
                Construct { range, name: parts.collect(), offset, role, encloses, body }
            };
            for (capture, node) in captures() {
                match capture {
                    "package" => found.package = name::parts(source(node)),
                    "import" => found.imports.push(node.byte_range()),
                    "call" => found.calls.push(node.byte_range()),
                    "block" => drop(pending.blocks.insert(node.id())),
                    "works" => drop(pending.working.insert(node.id())),
                    "maybe_filler" if !not_implemented.is_match(source(node)) => {}
                    "filler" | "maybe_filler" => drop(pending.fillers.insert(node.id())),
                    "ambient" => pending.overridden.push((node.byte_range(), Role::Declaration)),
                    "disabled" => {
                        let end = get("enabled").map_or(node.end_byte(), |it| it.start_byte());
                        pending.overridden.push((node.start_byte()..end, Role::Disabled));
                    }
                    "closure" => found.constructs.push(build(node, None, Enclosure::UnnamedLocals)),
                    "scope" => {
                        pending.scopes.insert(node.id(), build(node, None, Enclosure::Members));
                    }
                    "anonymous" => {
                        let unnamed = build(node, None, Enclosure::Members);
                        pending.scopes.entry(node.id()).or_insert(unnamed);
                    }
                    _ => {
                        if let Some((_, role, encloses)) = ROLES.iter().find(|it| it.0 == capture) {
                            let construct = build(node, Some(*role), *encloses);
                            pending.propose(matched.pattern_index, construct, get("body"));
                        }
                    }
                }
            }
        }
        drop(matches);
        if cursor.did_exceed_match_limit() {
            return Err("it is too intricate to search for definitions".to_owned());
        }
        found.constructs.extend(pending.finish());
        found.constructs.sort_by_key(|it| (it.range.start, Reverse(it.range.end), it.offset));
        Ok(found)
    }
}

impl<'t> Pending<'t> {
    fn propose(&mut self, pattern: usize, construct: Construct, body: Option<Node<'t>>) {
        if self.named.get(&construct.offset).is_none_or(|(earlier, ..)| pattern < *earlier) {
            self.named.insert(construct.offset, (pattern, construct, body));
        }
    }

    fn finish(mut self) -> Vec<Construct> {
        for (range, role) in &self.overridden {
            self.named.range_mut(range.clone()).for_each(|(_, it)| it.1.role = Some(*role));
        }
        let (named, scopes) = (take(&mut self.named), take(&mut self.scopes));
        let mark_stub = |(_, construct, body): (usize, Construct, Option<Node<'_>>)| match body {
            Some(body) if construct.role == Some(Role::Function) && self.is_stub(body) => {
                Construct { role: Some(Role::Stub), ..construct }
            }
            _ => construct,
        };
        named.into_values().map(mark_stub).chain(scopes.into_values()).collect()
    }

    /// What the parser did not understand does not count as work.
    fn is_stub(&self, body: Node<'_>) -> bool {
        let mut unchecked = vec![body];
        while let Some(node) = unchecked.pop() {
            if self.blocks.contains(&node.id()) {
                unchecked.extend(node.named_children(&mut node.walk()));
            } else if !(self.fillers.contains(&node.id()) || node.is_extra() || node.is_error()) {
                return false;
            }
        }
        !self.working.contains(&body.id())
    }
}

/// In C and C++, the name in `*(*run)(int)` lies under a declarator for each sign.
fn innermost_declarator(mut node: Node<'_>) -> Node<'_> {
    while node.kind().ends_with("_declarator") {
        match node.child_by_field_name("declarator").or_else(|| node.named_child(0)) {
            Some(inner) => node = inner,
            None => break,
        }
    }
    node
}
