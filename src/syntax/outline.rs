//! What a source file defines, and what only looks as if it did.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use tree_sitter::{Node, Tree};

use super::captures::{Captures, Enclosure, Item, Role};
use super::{Language, comments, name};

/// A place where a name is introduced.
struct Entry {
    role: Role,
    offset: usize,
    /// The scope whose name comes before its own.
    within: Option<usize>,
}

/// One part of a qualified name. An anonymous class or object has an empty one.
struct Scope {
    name: String,
    within: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Outline {
    /// By the last part of their name, in the order of the file.
    entries: HashMap<String, Vec<Entry>>,
    scopes: Vec<Scope>,
    pub(crate) imports: Vec<Range<usize>>,
    pub(crate) calls: Vec<Range<usize>>,
    /// Set when the parser did not understand all of the file.
    pub(crate) damage: Option<Damage>,
}

pub(crate) struct Damage {
    pub(crate) first_line: usize,
    /// A name in one of these is no definition, whatever the parser made of the rest.
    pub(crate) comments: Vec<Range<usize>>,
}

/// An item that the next ones may lie in.
struct Open {
    range: Range<usize>,
    scope: Option<usize>,
    is_local: bool,
}

impl Outline {
    pub(crate) fn new(language: &Language, path: &Path, text: &str) -> Result<Self, String> {
        let Some(query) = language.definitions else { return Ok(Self::default()) };
        let query = query.compiled(language)?;
        language.parse(text, |tree| {
            let Captures { items, package, imports, calls } = Captures::of(query, tree, text)?;
            let damage = Damage::of(language, tree, text);
            let mut outline = Self { imports, calls, damage, ..Self::default() };
            let module = if language.files_are_modules { name::of_module(path) } else { package };
            let top = outline.nest(None, module);
            outline.place(items, top);
            if path
                .extension()
                .is_some_and(|ending| language.declaring.iter().any(|it| *it == ending))
            {
                outline.entries.values_mut().flatten().for_each(|it| it.role = Role::Declaration);
            }
            Ok(outline)
        })?
    }

    /// What each place that introduces this name is, with its offset. The name's parts must be
    /// the last ones of the full name.
    pub(crate) fn named(&self, parts: &[String]) -> impl Iterator<Item = (Role, usize)> {
        let (last, owners) = parts.split_last().unzip();
        let is_owned = move |entry: &&Entry| {
            let scope = |at: Option<usize>| self.scopes.get(at?);
            let mut around = std::iter::successors(scope(entry.within), |it| scope(it.within));
            let mut owners = owners.unwrap_or_default().iter().rev();
            owners.all(|owner| around.next().is_some_and(|scope| scope.name == *owner))
        };
        let entries = last.and_then(|last| self.entries.get(last)).into_iter().flatten();
        entries.filter(is_owned).map(|entry| (entry.role, entry.offset))
    }

    fn nest(&mut self, within: Option<usize>, names: Vec<String>) -> Option<usize> {
        names.into_iter().fold(within, |within, name| {
            self.scopes.push(Scope { name, within });
            Some(self.scopes.len() - 1)
        })
    }

    /// The items come outermost first.
    fn place(&mut self, items: Vec<Item>, top: Option<usize>) {
        let mut open: Vec<Open> = Vec::new();
        for Item { range, mut name, offset, role, encloses } in items {
            while open.last().is_some_and(|around| around.range.end < range.end) {
                open.pop();
            }
            let (scope, is_local) = open.last().map_or((top, false), |it| (it.scope, it.is_local));
            let own = name.pop().unwrap_or_default();
            let within = self.nest(scope, name);
            if let Some(role) = role {
                let role = match role {
                    Role::Binding | Role::Variable if is_local => Role::Local,
                    role => role,
                };
                self.entries.entry(own.clone()).or_default().push(Entry { role, offset, within });
            }
            let (scope, is_local) = match encloses {
                Enclosure::Nothing => continue,
                Enclosure::Members => (self.nest(within, vec![own]), false),
                Enclosure::Locals => (self.nest(within, vec![own]), true),
                Enclosure::UnnamedLocals => (scope, true),
            };
            open.push(Open { range, scope, is_local });
        }
    }
}

impl Damage {
    fn of(language: &Language, tree: &Tree, text: &str) -> Option<Self> {
        let mut unseen = Vec::from_iter(Some(tree.root_node()).filter(Node::has_error));
        let first = loop {
            let node = unseen.pop()?;
            let inner: Vec<_> = node.children(&mut node.walk()).filter(Node::has_error).collect();
            // An `extern "C" {` that one `#ifdef` opens and another closes hides nothing.
            if inner.is_empty() && node.kind() != "#endif" || node.is_error() {
                break node;
            }
            unseen.extend(inner.into_iter().rev());
        };
        let comments = comments::comments(language, tree, text);
        Some(Self { first_line: first.start_position().row + 1, comments })
    }
}
