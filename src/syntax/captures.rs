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
//! | `@excuse` | a filler if it says "not implemented" or the like |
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

/// What introduces a name. Of those that are no definition, the most telling comes first.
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

/// How an item bears on the names inside it.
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

pub(super) struct Item {
    pub(super) range: Range<usize>,
    pub(super) name: Vec<String>,
    /// Where the name is.
    pub(super) offset: usize,
    pub(super) role: Option<Role>,
    pub(super) encloses: Enclosure,
}

#[derive(Default)]
pub(super) struct Captures {
    /// In the order of the file, each before those inside it.
    pub(super) items: Vec<Item>,
    pub(super) package: Vec<String>,
    pub(super) imports: Vec<Range<usize>>,
    pub(super) calls: Vec<Range<usize>>,
}

/// What is known only once every match has been seen. Nodes go by their ids.
#[derive(Default)]
struct Pending<'t> {
    /// By the offset of the name: the number of the pattern, the item and its body.
    named: BTreeMap<usize, (usize, Item, Option<Node<'t>>)>,
    scopes: BTreeMap<usize, Item>,
    blocks: HashSet<usize>,
    fillers: HashSet<usize>,
    working: HashSet<usize>,
    voided: Vec<(Range<usize>, Role)>,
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
            let item = |node: Node<'_>, role, encloses| {
                let own = get("name").map(innermost_declarator);
                let parts = get("owner").into_iter().chain(own).map(source).flat_map(name::parts);
                let offset = own.unwrap_or(node).start_byte();
                Item { range: node.byte_range(), name: parts.collect(), offset, role, encloses }
            };
            for (capture, node) in captures() {
                match capture {
                    "package" => found.package = name::parts(source(node)),
                    "import" => found.imports.push(node.byte_range()),
                    "call" => found.calls.push(node.byte_range()),
                    "block" => drop(pending.blocks.insert(node.id())),
                    "works" => drop(pending.working.insert(node.id())),
                    "excuse" if !not_implemented.is_match(source(node)) => {}
                    "filler" | "excuse" => drop(pending.fillers.insert(node.id())),
                    "ambient" => pending.voided.push((node.byte_range(), Role::Declaration)),
                    "disabled" => {
                        let end = get("enabled").map_or(node.end_byte(), |it| it.start_byte());
                        pending.voided.push((node.start_byte()..end, Role::Disabled));
                    }
                    "closure" => found.items.push(item(node, None, Enclosure::UnnamedLocals)),
                    "scope" => {
                        pending.scopes.insert(node.id(), item(node, None, Enclosure::Members));
                    }
                    "anonymous" => {
                        let unnamed = item(node, None, Enclosure::Members);
                        pending.scopes.entry(node.id()).or_insert(unnamed);
                    }
                    _ => {
                        if let Some((_, role, encloses)) = ROLES.iter().find(|it| it.0 == capture) {
                            let item = item(node, Some(*role), *encloses);
                            pending.propose(matched.pattern_index, item, get("body"));
                        }
                    }
                }
            }
        }
        drop(matches);
        if cursor.did_exceed_match_limit() {
            return Err("it is too intricate to search for definitions".to_owned());
        }
        found.items.extend(pending.settle());
        found.items.sort_by_key(|item| (item.range.start, Reverse(item.range.end), item.offset));
        Ok(found)
    }
}

impl<'t> Pending<'t> {
    fn propose(&mut self, pattern: usize, item: Item, body: Option<Node<'t>>) {
        if self.named.get(&item.offset).is_none_or(|(earlier, ..)| pattern < *earlier) {
            self.named.insert(item.offset, (pattern, item, body));
        }
    }

    fn settle(mut self) -> Vec<Item> {
        for (range, role) in &self.voided {
            self.named.range_mut(range.clone()).for_each(|(_, it)| it.1.role = Some(*role));
        }
        let (named, scopes) = (take(&mut self.named), take(&mut self.scopes));
        let judge = |(_, item, body): (usize, Item, Option<Node<'_>>)| match body {
            Some(body) if item.role == Some(Role::Function) && self.is_stub(body) => {
                Item { role: Some(Role::Stub), ..item }
            }
            _ => item,
        };
        named.into_values().map(judge).chain(scopes.into_values()).collect()
    }

    /// What the parser did not understand does not count as work.
    fn is_stub(&self, body: Node<'_>) -> bool {
        let mut unjudged = vec![body];
        while let Some(node) = unjudged.pop() {
            if self.blocks.contains(&node.id()) {
                unjudged.extend(node.named_children(&mut node.walk()));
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
