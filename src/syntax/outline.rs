//! The names in a source file: definitions, and also stubs, declarations and imports.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use tree_sitter::{Node, Tree};

use super::captures::{Captures, Construct, Enclosure, Role};
use super::{Language, comments, name};

/// A place where a name is introduced.
struct Occurrence {
    role: Role,
    offset: usize,
    /// The qualifier whose name comes before its own.
    within: Option<usize>,
}

/// One part of a qualified name. An anonymous class or object has an empty one.
struct Qualifier {
    name: String,
    within: Option<usize>,
}

/// A named function that has a body. The ranges are in bytes.
#[cfg_attr(not(test), expect(dead_code, reason = "only `Outline::functions` hands it out"))]
pub(crate) struct Function {
    /// The qualifier that is the last part of its name.
    name: Option<usize>,
    /// Without the decorators, attributes or `export` before it.
    pub(crate) range: Range<usize>,
    /// A block, with its braces if it has any, or the expression of a lambda.
    pub(crate) body: Range<usize>,
    pub(crate) is_stub: bool,
}

#[derive(Default)]
pub(crate) struct Outline {
    /// By the last part of their name, in the order of the file.
    occurrences: HashMap<String, Vec<Occurrence>>,
    qualifiers: Vec<Qualifier>,
    functions: Vec<Function>,
    pub(crate) imports: Vec<Range<usize>>,
    pub(crate) calls: Vec<Range<usize>>,
    /// Set when the parser did not understand all of the file.
    pub(crate) damage: Option<Damage>,
}

/// What is known of a file that has a syntax error.
pub(crate) struct Damage {
    pub(crate) first_line: usize,
    /// A name in one of these is no definition, whatever the parser made of the rest.
    pub(crate) comments: Vec<Range<usize>>,
}

/// A construct that the next ones may lie in.
struct Enclosing {
    range: Range<usize>,
    qualifier: Option<usize>,
    is_local: bool,
}

impl Outline {
    pub(crate) fn new(language: &Language, path: &Path, text: &str) -> Result<Self, String> {
        let Some(query) = language.definitions else { return Ok(Self::default()) };
        let query = query.compiled(language)?;
        language.parse(text, |tree| {
            let Captures { constructs, package, imports, calls } = Captures::of(query, tree, text)?;
            let damage = Damage::of(language, tree, text);
            let mut outline = Self { imports, calls, damage, ..Self::default() };
            let module = if language.files_are_modules { name::of_module(path) } else { package };
            let top = outline.nest(None, module);
            outline.add(constructs, top);
            let extension = path.extension().unwrap_or_default();
            if language.declaration_extensions.iter().any(|it| *it == extension) {
                let all = outline.occurrences.values_mut().flatten();
                all.for_each(|it| it.role = Role::Declaration);
                outline.functions.clear();
            }
            Ok(outline)
        })?
    }

    /// What each place that introduces this name is, with its offset. The name's parts must be
    /// the last ones of the full name.
    pub(crate) fn named(&self, parts: &[String]) -> impl Iterator<Item = (Role, usize)> {
        let (last, owners) = parts.split_last().unzip();
        let is_owned = move |occurrence: &&Occurrence| {
            let mut around = self.outwards(occurrence.within);
            let mut owners = owners.unwrap_or_default().iter().rev();
            owners.all(|owner| around.next() == Some(owner))
        };
        let occurrences = last.and_then(|last| self.occurrences.get(last)).into_iter().flatten();
        occurrences.filter(is_owned).map(|occurrence| (occurrence.role, occurrence.offset))
    }

    /// Each function with the parts of its qualified name, in the order of the file.
    #[cfg_attr(not(test), expect(dead_code, reason = "nothing edits or compares bodies yet"))]
    pub(crate) fn functions(&self) -> impl Iterator<Item = (Vec<&str>, &Function)> {
        self.functions.iter().map(|function| {
            let mut parts: Vec<_> = self.outwards(function.name).collect();
            parts.reverse();
            (parts, function)
        })
    }

    /// The parts of a qualified name, last first.
    fn outwards(&self, last: Option<usize>) -> impl Iterator<Item = &str> {
        let qualifier = |at: Option<usize>| self.qualifiers.get(at?);
        std::iter::successors(qualifier(last), move |it| qualifier(it.within)).map(|it| &*it.name)
    }

    fn nest(&mut self, within: Option<usize>, names: Vec<String>) -> Option<usize> {
        names.into_iter().fold(within, |within, name| {
            self.qualifiers.push(Qualifier { name, within });
            Some(self.qualifiers.len() - 1)
        })
    }

    /// The constructs come outermost first.
    fn add(&mut self, constructs: Vec<Construct>, top: Option<usize>) {
        let mut stack: Vec<Enclosing> = Vec::new();
        for Construct { range, mut name, offset, role, encloses, body } in constructs {
            while stack.last().is_some_and(|around| around.range.end < range.end) {
                stack.pop();
            }
            let (outer, is_local) =
                stack.last().map_or((top, false), |it| (it.qualifier, it.is_local));
            let own = name.pop().unwrap_or_default();
            let within = self.nest(outer, name);
            if let Some(role) = role {
                let role = match role {
                    Role::Binding | Role::Variable if is_local => Role::Local,
                    role => role,
                };
                let occurrence = Occurrence { role, offset, within };
                self.occurrences.entry(own.clone()).or_default().push(occurrence);
            }
            let (qualifier, is_local) = match encloses {
                Enclosure::Nothing => continue,
                Enclosure::Members => (self.nest(within, vec![own]), false),
                Enclosure::Locals => (self.nest(within, vec![own]), true),
                Enclosure::UnnamedLocals => (outer, true),
            };
            // `const a = function b() {}` is one function with two names.
            let body = body.filter(|body| self.functions.last().is_none_or(|it| it.body != *body));
            if let (Some(body), Some(Role::Function | Role::Stub)) = (body, role) {
                let (range, is_stub) = (range.clone(), role == Some(Role::Stub));
                self.functions.push(Function { name: qualifier, range, body, is_stub });
            }
            stack.push(Enclosing { range, qualifier, is_local });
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample is the text before, of and after one function, with that function's body.
    #[test]
    fn a_function_has_its_name_its_range_and_its_body() {
        for (ending, [before, whole, after], body, is_stub) in [
            ("py", ["class A:\n  ", "def f(a):\n    pass", "\n"], "pass", true),
            ("js", ["const A = { ", "f: function g() { h() }", " }"], "{ h() }", false),
            ("ts", ["class A { g(): void; ", "f = (a: B) => a.b", " }"], "a.b", false),
            ("go", ["package m\n", "func (a *A) f() { g() }", "\n"], "{ g() }", false),
            ("rs", ["impl<T> A<T> { ", "fn f() { todo!() }", " }"], "{ todo!() }", true),
        ] {
            let (language, text) = (Language::of_file("", ending), [before, whole, after].concat());
            let outline = Outline::new(language.unwrap(), Path::new("m"), &text).unwrap();
            let found = outline.functions().map(|(name, it)| {
                (name.join("."), &text[it.range.clone()], &text[it.body.clone()], it.is_stub)
            });
            assert_eq!(Vec::from_iter(found), [("m.A.f".to_owned(), whole, body, is_stub)]);
        }
    }
}
