//! From `paths` and `exclude` to the files that they stand for.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Entry, Target, Tree, Walk};
use crate::base::{path::RootPath, text::quoted};
use crate::yaml::{Checked, Keys, NonEmpty};

#[derive(Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub(crate) struct Scope {
    /// The files, folders and globs to search.
    #[schemars(length(min = 1))]
    pub(crate) paths: Vec<RootPath>,
    /// Files, folders and globs to leave out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) exclude: Vec<RootPath>,
}

/// How a search came to a file, from the least direct way to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Folder,
    Glob,
    Named,
}

/// What some paths stand for today.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) files: Vec<(PathBuf, Reach)>,
    pub(crate) passed_over: Vec<(PathBuf, &'static str)>,
    /// Why `files` may not be all that there is.
    pub(crate) doubts: Vec<String>,
}

impl Scope {
    pub(crate) fn new(paths: Vec<RootPath>) -> Self {
        Self { paths, exclude: Vec::new() }
    }

    pub(crate) fn read(keys: &Keys<'_>) -> Checked<Self> {
        let paths = keys.required::<NonEmpty<RootPath>>("paths");
        let exclude = keys.or_default("exclude");
        Ok(Self { paths: paths?.0, exclude })
    }

    /// "`src`, `lib` (less `src/old`)".
    pub(crate) fn describe(&self) -> String {
        let list = |paths: &[RootPath]| {
            paths.iter().map(|path| quoted(path.as_str())).collect::<Vec<_>>().join(", ")
        };
        match &self.exclude[..] {
            [] => list(&self.paths),
            exclude => format!("{} (less {})", list(&self.paths), list(exclude)),
        }
    }

    /// Every file in scope, once and in path order.
    pub(crate) fn survey(&self, tree: &Tree) -> Survey {
        let mut whole = Survey::default();
        for path in &self.paths {
            let Survey { files, passed_over, doubts } = Survey::of(tree, path, &self.exclude);
            whole.files.extend(files);
            whole.passed_over.extend(passed_over);
            whole.doubts.extend(doubts);
        }
        whole.files.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
        whole.files.dedup_by(|later, first| later.0 == first.0);
        whole
    }
}

impl Survey {
    pub(super) fn of(tree: &Tree, path: &RootPath, exclude: &[RootPath]) -> Self {
        let mut survey = Self::default();
        if let Err(why) = survey.gather(tree, path, exclude) {
            survey.doubts.push(why);
        }
        if survey.files.is_empty() && survey.doubts.is_empty() {
            let mut reasons: Vec<&str> = survey.passed_over.iter().map(|(_, why)| *why).collect();
            reasons.sort_unstable();
            reasons.dedup();
            let only = if reasons.is_empty() {
                String::new()
            } else {
                format!(" (passed over: {})", reasons.join("; "))
            };
            survey.doubts.push(format!("{} yields no file to search{only}", quoted(path.as_str())));
        }
        survey
    }

    fn gather(&mut self, tree: &Tree, path: &RootPath, exclude: &[RootPath]) -> Result<(), String> {
        let target = Target::new(&tree.root, path)?;
        let exclude: Vec<Target> =
            exclude.iter().map(|path| Target::new(&tree.root, path)).collect::<Result<_, _>>()?;
        let is_excluded = |path: &Path| exclude.iter().any(|excluded| excluded.holds(path));
        let is_whole = tree.require_whole(&target, &is_excluded);
        match tree.resolve(&target.base)? {
            Some((real, kind)) if kind.is_dir() => {
                tree.walk(&target.base, &real, Walk::Project, &mut |path, entry| {
                    self.note(path, entry, &target, is_excluded(path))
                })
            }
            _ if target.is_glob() => {}
            None => return is_whole.and(Err(format!("{} does not exist", quoted(path.as_str())))),
            Some(_) if is_excluded(&target.base) => {
                self.passed_over.push((target.base, "excluded"))
            }
            Some(_) => {
                self.files.push((target.base, Reach::Named));
                return Ok(());
            }
        }
        is_whole
    }

    /// Takes note of one entry, and says whether to enter it.
    fn note(&mut self, path: &Path, entry: Entry, target: &Target, is_excluded: bool) -> bool {
        let is_match = target.is_glob() && target.names(path);
        let may_be_folder = matches!(entry, Entry::Folder | Entry::Unseen { is_folder: true, .. });
        if !(is_match || may_be_folder && target.reaches_into(path) || target.holds(path)) {
            return false;
        }
        match entry {
            _ if is_excluded => self.passed_over.push((path.to_owned(), "excluded")),
            Entry::Folder => return true,
            Entry::File => self
                .files
                .push((path.to_owned(), if is_match { Reach::Glob } else { Reach::Folder })),
            Entry::Special => self.passed_over.push((path.to_owned(), "not a regular file")),
            Entry::PassedOver(why) => self.passed_over.push((path.to_owned(), why)),
            Entry::Unseen { why, .. } => self.doubts.push(why),
        }
        false
    }
}
