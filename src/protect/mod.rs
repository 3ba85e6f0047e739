//! The files that say what passes, which whoever does the work must leave alone.

mod compare;
mod configuration;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

pub(crate) use compare::Comparison;

use crate::base::{encoding::decode, path::RootPath, text::quoted};
use crate::git::{FileKind, Revision};
use crate::os::read_text;
use crate::project::Project;
use crate::records::places;
use crate::rubric::Rubric;
use crate::search::{Scope, Target, Tree};
use crate::verdict::Objection;
use compare::Change;

/// Every path here is absolute.
pub(crate) struct Protected {
    root: PathBuf,
    /// `protect`, as it was written.
    listed: Vec<(RootPath, Target)>,
    /// The source and the files that say what a probe accepts.
    named: Vec<Target>,
    /// Protected with all that is under them.
    places: BTreeSet<PathBuf>,
    /// The words of the judge's command. One that is a folder protects nothing.
    judge: Vec<PathBuf>,
    /// The folders from the root down to each listed file.
    configured: BTreeSet<PathBuf>,
}

impl Protected {
    pub(crate) const WHY: &str = "Whoever does the work may not change what checks it.";

    /// Going by the working tree.
    pub(crate) fn now(project: &Project, rubric: &Rubric) -> Result<Self> {
        let survey =
            Scope::new(rubric.guard.protect.clone()).survey(&Tree::new(&project.root, Vec::new()));
        let files: Vec<_> = survey.files.iter().map(|it| project.root.join(&it.0)).collect();
        let mut protected = Self::new(project, rubric, files.iter())?;
        protected.places.extend(project.rubric.canonicalize());
        protected.places.extend(files.iter().flat_map(|file| file.canonicalize()));
        Ok(protected)
    }

    /// Going by a revision. A protected link protects what it leads to.
    pub(crate) fn at(revision: &Revision, project: &Project, rubric: &Rubric) -> Result<Self> {
        let mut protected = Self::new(project, rubric, revision.files.keys())?;
        let links = revision.files.iter().filter(|(_, stored)| stored.kind == FileKind::Link);
        let mut links: Vec<&PathBuf> = links.map(|(link, _)| link).collect();
        links.push(&project.rubric);
        let mut passed = Vec::new();
        while let Some(at) = links.iter().position(|link| protected.holds(link)) {
            let link = links.swap_remove(at);
            let (on_the_way, end) = revision.way_to(link)?;
            if !end.starts_with(&revision.top) {
                bail!("the protected link {} leads out of the checkout", link.display());
            }
            protected.places.insert(end);
            passed.extend(on_the_way);
        }
        protected.places.extend(passed);
        Ok(protected)
    }

    fn new<'f>(
        project: &Project,
        rubric: &Rubric,
        files: impl Iterator<Item = &'f PathBuf>,
    ) -> Result<Self> {
        let root = &project.root;
        let target = |path: &RootPath| Target::new(root, path).map_err(|why| anyhow!(why));
        let listed = rubric.guard.protect.iter().map(|path| Ok((path.clone(), target(path)?)));
        let criteria = rubric.items.iter().flat_map(|item| item.probe.criteria());
        let named: BTreeSet<RootPath> = criteria.chain(rubric.source.files.clone()).collect();
        let judge = rubric.guard.judge.iter().flat_map(|judge| judge.possible_paths());
        let mut protected = Self {
            root: root.clone(),
            listed: listed.collect::<Result<_>>()?,
            named: named.iter().map(target).collect::<Result<_>>()?,
            places: [project.rubric.clone(), places::state_folder(project, "sealed")].into(),
            judge: judge
                .flat_map(|word| Some(root.join(RootPath::new(&word)?.as_path())))
                .collect(),
            configured: BTreeSet::new(),
        };
        let tests =
            files.filter(|file| protected.listed.iter().any(|it| protected.has(&it.1, file)));
        let above = tests.flat_map(|test| test.ancestors().skip(1));
        protected.configured = above.filter(|up| up.starts_with(root)).map(Into::into).collect();
        Ok(protected)
    }

    fn targets(&self) -> impl Iterator<Item = &Target> {
        self.listed.iter().map(|(_, target)| target).chain(&self.named)
    }

    fn has(&self, target: &Target, file: &Path) -> bool {
        file.strip_prefix(&self.root).is_ok_and(|file| target.holds(file))
    }

    pub(crate) fn holds(&self, file: &Path) -> bool {
        configuration::is_a_runners_own(file)
            && file.parent().is_some_and(|folder| self.configured.contains(folder))
            || file.ancestors().any(|up| self.places.contains(up))
            || self.judge.iter().any(|word| word == file)
            || self.targets().any(|target| self.has(target, file))
    }

    /// Whether this folder could hold a protected file.
    fn reaches(&self, folder: &Path) -> bool {
        let bases = self.targets().map(|target| self.root.join(&target.base));
        let mut places = bases.chain(self.places.iter().chain(&self.judge).cloned());
        places.any(|place| place.starts_with(folder) || folder.starts_with(place))
    }

    /// Each way in which the root, or a copy of it, departs from the trusted revision.
    pub(crate) fn objections(&self, trusted: &Revision, root: &Path) -> Result<Vec<Objection>> {
        let depth = self.root.strip_prefix(&trusted.top)?.components().count();
        let (disk, revision) = (root.ancestors().nth(depth).unwrap_or(root), &trusted.name);
        let mut objections = Vec::new();
        for (path, target) in &self.listed {
            if !trusted.files.keys().any(|file| self.has(target, file)) {
                let summary = format!("{} matches no file in {revision}", quoted(path.as_str()));
                let why = "A path that matches nothing protects nothing.";
                let how = "Have the rubric's owner correct `protect`, and trust that commit.";
                objections.push(Objection::new("protect", "unmeasured", summary, why, how));
            }
        }
        let comparison = Comparison { revision: trusted, watched: Some(self), disk };
        let mut changes = comparison.changes()?;
        for file in self.reconfigured(&comparison)? {
            changes.entry(file).or_insert(Change::Reconfigured);
        }
        for (path, change) in changes {
            let shown = path.strip_prefix(&self.root).unwrap_or(&path).to_string_lossy();
            let word = shlex::try_quote(&shown).unwrap_or(shown.clone());
            let restore = format!("Run `git restore --source={revision} -SW -- {word}`.");
            let (what, undo) = match change {
                Change::MadeExecutable => continue,
                Change::Added => ("is not in", "Remove it.".to_owned()),
                Change::Deleted => ("was deleted since", restore),
                Change::Edited => ("differs from", restore),
                Change::Reconfigured => (
                    "gives the test runner other options than in",
                    "Put the runner's part of it back.".to_owned(),
                ),
                Change::NoLongerExecutable => ("is not executable, as it is in", restore),
                Change::Submodule => (
                    "is a submodule, which cannot be compared with",
                    "Copy its files into this repository.".to_owned(),
                ),
            };
            let how = format!("{undo} If the check itself is wrong, stop and tell its owner.");
            let summary = format!("the protected {} {what} {revision}", quoted(&shown));
            objections.push(Objection::new(&shown, "tampered", summary, Self::WHY, &how));
        }
        Ok(objections)
    }

    /// The files that a runner shares with other tools, where its own part is not as it was.
    fn reconfigured(&self, comparison: &Comparison<'_>) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for folder in &self.configured {
            for (name, part) in configuration::SHARED_FILES {
                let file = folder.join(name);
                let (then, place) = (comparison.revision.read(&file)?, comparison.on_disk(&file));
                let now = place.is_file().then(|| read_text(&place)).transpose();
                let now = now.with_context(|| format!("cannot read {}", file.display()))?;
                if then.map(decode).as_deref().and_then(part) != now.as_deref().and_then(part) {
                    files.push(file);
                }
            }
        }
        Ok(files)
    }
}
