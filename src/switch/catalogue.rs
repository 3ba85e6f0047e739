//! The functions that a project defines outside its tests, and which of them a name means.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FunctionName, backend};
use crate::base::path::RootPath;
use crate::base::text::{nearest, quoted};
use crate::search::{Location, Reach, Scope, SourceFile, Tree};
use crate::syntax::{Language, Syntax};

const TEST_FOLDERS: &[&str] = &["test", "tests", "__tests__", "__mocks__", "testdata"];
const DEPENDENCY_FOLDERS: &[&str] = &["node_modules", "site-packages"];
const MOST_CANDIDATES: usize = 10;

/// All the definitions of one name in one file. A property with a setter has two.
#[derive(Clone)]
pub(crate) struct Function {
    /// A name that `through` takes for this function and no other.
    pub(crate) name: String,
    /// From the root.
    pub(crate) file: PathBuf,
    /// The parts of its name within the file, such as `["Loop", "run"]`.
    pub(crate) parts: Vec<String>,
    /// The first line of its first definition.
    pub(crate) location: Location,
    /// The whole file, with every line ended by `\n`.
    pub(crate) text: Arc<str>,
    pub(crate) definitions: Vec<Definition>,
    pub(super) language: &'static Language,
    /// What comes before `parts` in its full name.
    module: Vec<String>,
    is_stub: bool,
}

/// Ranges of bytes in [`Function::text`].
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) range: Range<usize>,
    pub(crate) body: Range<usize>,
}

pub(crate) struct Catalogue {
    /// In path order, with stubs and with what no back end can wire.
    all: Vec<Function>,
    /// Why a file was not read.
    doubts: Vec<String>,
}

impl Catalogue {
    pub(crate) fn of(tree: &Tree) -> Self {
        Self::read(tree, |_| true)
    }

    /// Enough of it to look these names up.
    pub(crate) fn for_names(tree: &Tree, names: &[&FunctionName]) -> Self {
        let words: Vec<&String> = names.iter().filter_map(|name| name.parts.last()).collect();
        Self::read(tree, |text| words.iter().any(|word| text.contains(*word)))
    }

    fn read(tree: &Tree, is_wanted: impl Fn(&str) -> bool) -> Self {
        let survey = Scope::new(Vec::from_iter(RootPath::new("."))).survey(tree);
        let mut catalogue = Self { all: Vec::new(), doubts: survey.doubts };
        for (path, _) in survey.files.iter().filter(|(path, _)| may_hold_product_code(path)) {
            let file = SourceFile::read(&tree.root, path, Reach::Folder);
            match file
                .and_then(|it| if is_wanted(&it.text) { functions_in(&it) } else { Ok(vec![]) })
            {
                Ok(functions) => catalogue.all.extend(functions),
                Err(why) => catalogue.doubts.push(why),
            }
        }
        catalogue.shorten_names();
        catalogue
    }

    /// Leaves out the file wherever the rest of a name is enough.
    fn shorten_names(&mut self) {
        let mut namesakes: HashMap<&[String], Vec<&Function>> = HashMap::new();
        for function in self.functions() {
            namesakes.entry(function.last_part()).or_default().push(function);
        }
        let is_unique = |function: &Function| {
            let others = namesakes.get(function.last_part()).into_iter().flatten();
            others.filter(|other| other.is_called(&function.parts)).take(2).count() == 1
        };
        let unique: Vec<bool> = self.all.iter().map(is_unique).collect();
        for (function, _) in self.all.iter_mut().zip(unique).filter(|(_, unique)| *unique) {
            function.name = function.short_name();
        }
    }

    /// The functions that are no stubs, in the languages that have a back end.
    pub(crate) fn functions(&self) -> impl Iterator<Item = &Function> {
        self.all.iter().filter(|function| function.can_be_wired())
    }

    /// The one function of that name outside `tests`, or a sentence that says why there is none.
    pub(crate) fn find(
        &self,
        name: &FunctionName,
        tests: &[RootPath],
    ) -> Result<&Function, String> {
        let is_in = |function: &Function, file: &RootPath| function.file == file.as_path();
        let in_scope = || {
            let outside = self.all.iter().filter(|it| !tests.iter().any(|file| is_in(it, file)));
            outside.filter(|it| name.file.as_ref().is_none_or(|file| is_in(it, file)))
        };
        let (mut real, others): (Vec<_>, Vec<_>) =
            in_scope().filter(|it| it.is_called(&name.parts)).partition(|it| it.can_be_wired());
        // Otherwise `run` could not be told from `Loop.run` in the same file.
        if name.file.is_some() && real.iter().any(|it| it.parts == name.parts) {
            real.retain(|it| it.parts == name.parts);
        }
        let written = quoted(&name.written);
        match (&real[..], others.first()) {
            ([only], _) => Ok(only),
            ([_, ..], _) => Err(format!("{written} is ambiguous: write {}", candidates(&real))),
            ([], Some(other)) if other.is_stub => {
                Err(format!("{written} is only a stub, in {}", quoted(&other.location.path)))
            }
            ([], Some(other)) => {
                Err(other.refusal(&format!("it is written in {}", other.language.name)))
            }
            ([], None) => {
                let similar = nearest(&name.written, in_scope().map(|it| &*it.name));
                let namesake = in_scope().find(|it| name.parts.ends_with(it.last_part()));
                let hint = match (namesake.map(|it| &*it.name).or(similar), self.doubts.first()) {
                    (Some(similar), _) => format!("did you mean {}?", quoted(similar)),
                    (None, Some(doubt)) => doubt.clone(),
                    (None, None) => "for code that is no function in Python, JavaScript, \
                        TypeScript, Go or Rust, write a `counterexample`"
                        .to_owned(),
                };
                Err(format!("no function {written} was found outside the tests; {hint}"))
            }
        }
    }
}

impl Function {
    /// The sentence for a function that cannot be switched off.
    pub(crate) fn refusal(&self, why: &str) -> String {
        let name = quoted(&self.short_name());
        format!("{name} cannot be switched off: {why}; write a `counterexample` instead")
    }

    pub(super) fn long_name(&self) -> String {
        // With neither a dot nor a slash, the file would be read as a module.
        let path = &self.location.path;
        let folder = if path.contains(['.', '/']) { "" } else { "./" };
        format!("{folder}{path}::{}", self.short_name())
    }

    fn short_name(&self) -> String {
        self.parts.join(if self.language.name == "Rust" { "::" } else { "." })
    }

    fn last_part(&self) -> &[String] {
        &self.parts[self.parts.len().saturating_sub(1)..]
    }

    fn is_called(&self, name: &[String]) -> bool {
        let mut outwards = self.module.iter().chain(&self.parts).rev();
        name.iter().rev().all(|part| outwards.next() == Some(part))
    }

    fn can_be_wired(&self) -> bool {
        !self.is_stub && backend(self.language).is_some()
    }
}

fn candidates(functions: &[&Function]) -> String {
    let names = functions.iter().take(MOST_CANDIDATES).map(|it| quoted(&it.long_name()));
    let rest = functions.len().saturating_sub(MOST_CANDIDATES);
    let rest = (rest > 0).then(|| format!("one of {rest} more"));
    names.chain(rest).collect::<Vec<_>>().join(" or ")
}

fn functions_in(file: &SourceFile) -> Result<Vec<Function>, String> {
    let Syntax::Parsed(language) = file.syntax else { return Ok(Vec::new()) };
    let outline =
        file.outline(language).map_err(|why| format!("{}: {why}", file.path.display()))?;
    let text: Arc<str> = (*file.text).into();
    let (mut functions, mut seen) = (Vec::<Function>::new(), HashMap::new());
    for (full_name, found) in outline.functions() {
        let definition = Definition { range: found.range.clone(), body: found.body.clone() };
        // An anonymous class or object gives its members an empty qualifier.
        let named = full_name.into_iter().filter(|part| !part.is_empty());
        let mut module: Vec<String> = named.map(str::to_owned).collect();
        let at = *seen.entry((module.clone(), found.is_stub)).or_insert(functions.len());
        if let Some(same) = functions.get_mut(at) {
            same.definitions.push(definition);
            continue;
        }
        let parts = module.split_off(module_length(&module, &file.path, language));
        let function = Function {
            name: String::new(),
            file: file.path.clone(),
            parts,
            location: file.locate(found.range.start),
            text: Arc::clone(&text),
            definitions: vec![definition],
            language,
            module,
            is_stub: found.is_stub,
        };
        functions.push(Function { name: function.long_name(), ..function });
    }
    Ok(functions)
}

/// How many parts of a full name stand for the file's path, or for its package.
fn module_length(full_name: &[String], file: &Path, language: &Language) -> usize {
    let owners = &full_name[..full_name.len().saturating_sub(1)];
    if language.name == "Go" {
        return owners.len().min(1);
    }
    let path = file.parent().into_iter().flatten().chain(file.file_stem());
    owners.iter().zip(path).take_while(|(owner, step)| OsStr::new(owner) == *step).count()
}

fn may_hold_product_code(path: &Path) -> bool {
    // A script with no extension may name its language on its first line.
    let may_be_parsed =
        path.extension().is_none() || matches!(Syntax::of(path, b""), Syntax::Parsed(_));
    may_be_parsed && !is_test_file(path) && !lies_in(path, DEPENDENCY_FOLDERS)
}

/// Whether a path from the root is named as tests and their helpers usually are.
pub(crate) fn is_test_file(path: &Path) -> bool {
    let stem = path.file_stem().and_then(OsStr::to_str).unwrap_or_default();
    let is_named_so = match path.extension().and_then(OsStr::to_str) {
        Some("py") => {
            stem.starts_with("test_")
                || stem.ends_with("_test")
                || matches!(stem, "conftest" | "tests")
        }
        Some("go") => stem.ends_with("_test"),
        Some("rs") => stem == "tests",
        _ => {
            stem == "test"
                || [".test", ".spec", "_test", "-test"].iter().any(|it| stem.ends_with(it))
        }
    };
    is_named_so || lies_in(path, TEST_FOLDERS)
}

fn lies_in(path: &Path, folders: &[&str]) -> bool {
    path.parent().into_iter().flatten().any(|step| folders.iter().any(|name| step == *name))
}
