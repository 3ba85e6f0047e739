//! One audit from end to end: read the rubric, observe, judge and score.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::honesty::{Dossier, Scrutiny};
use crate::judge::Verdict;
use crate::probe::{self, Observed, Settings, Site};
use crate::project::Project;
use crate::report::Report;
use crate::review::Reviews;
use crate::rubric::{Item, Rubric};
use crate::search::Tree;

/// An audit that has not run yet.
#[derive(Clone, Debug)]
#[must_use]
pub struct Audit {
    root: PathBuf,
    rubric: Option<PathBuf>,
    execute: bool,
}

impl Audit {
    /// Audits the project at `root` against the only rubric in its `rubrics` folder.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), rubric: None, execute: true }
    }

    /// Uses this rubric instead. It may lie outside the root.
    pub fn rubric(self, file: impl Into<PathBuf>) -> Self {
        Self { rubric: Some(file.into()), ..self }
    }

    /// Runs nothing: what would execute or download is unmeasured.
    pub fn no_exec(self) -> Self {
        Self { execute: false, ..self }
    }

    /// Observes every item.
    ///
    /// # Errors
    ///
    /// Only when there is no audit at all, as when the rubric is missing or refused. A probe that
    /// cannot look is no error: its item is [unmeasured](crate::Outcome::Unmeasured).
    pub fn run(self) -> Result<Report, Error> {
        let settings = Settings { execute: self.execute, ..Settings::default() };
        let subject =
            Project::find(Some(&self.root), self.rubric.as_deref()).and_then(Subject::load);
        subject.and_then(|subject| subject.audit(&[], &settings)).map_err(Error)
    }
}

/// Why there was no audit.
pub struct Error(anyhow::Error);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

/// The same as `Display`, since a test that unwraps shows this.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

/// A valid rubric, and the tree that it is to be held against.
pub(crate) struct Subject {
    pub(crate) project: Project,
    pub(crate) rubric: Arc<Rubric>,
    pub(crate) dossier: Dossier,
}

impl Subject {
    pub(crate) fn load(project: Project) -> anyhow::Result<Self> {
        let rubric = Rubric::load(&project)?;
        Self::new(project, rubric)
    }

    /// Takes a rubric from anywhere, and makes the checks that need the project beside it.
    pub(crate) fn new(project: Project, rubric: Rubric) -> anyhow::Result<Self> {
        let dossier = Dossier::load(&project, &rubric)?;
        Ok(Self { project, rubric: Arc::new(rubric), dossier })
    }

    /// The same rubric, with the same seals, held against another tree.
    pub(crate) fn on(&self, project: Project) -> Self {
        Self { project, rubric: Arc::clone(&self.rubric), dossier: self.dossier.clone() }
    }

    pub(crate) fn site(&self) -> Site<'_> {
        Site {
            tree: Tree::new(&self.project.root, self.project.own_paths()),
            defaults: &self.rubric.defaults,
            redirect: self.project.redirect.as_deref(),
        }
    }

    /// Observes and judges these items.
    pub(crate) fn measure(&self, items: &[Arc<Item>], settings: &Settings) -> Vec<Verdict> {
        let withheld: Vec<_> = items.iter().map(|item| self.withholds(item)).collect();
        let asked = items.iter().zip(&withheld).filter(|(_, why)| why.is_none());
        let questions: Vec<_> = asked.map(|(item, _)| item.question()).collect();
        let mut observed = probe::observe(&questions, &self.site(), settings).into_iter();
        let verdict = |(item, why): (&Arc<Item>, Option<String>)| {
            let observed = why.map(Observed::withheld).or_else(|| observed.next())?;
            Some(Verdict::new(Arc::clone(item), observed))
        };
        items.iter().zip(withheld).filter_map(verdict).collect()
    }

    /// Why an item's probe must not even run.
    pub(crate) fn withholds(&self, item: &Item) -> Option<String> {
        if self.dossier.seals.awaits(item) {
            return Some("its prediction is not sealed: run `rubric-audit challenge`".to_owned());
        }
        self.project.redirect.as_ref()?.forbids(&item.probe, &self.project.root)
    }

    /// Audits the items that the ids and tags in `only` select or, with none, the whole rubric.
    pub(crate) fn audit(&self, only: &[String], settings: &Settings) -> anyhow::Result<Report> {
        let items =
            if only.is_empty() { self.rubric.items.clone() } else { self.rubric.select(only)? };
        // Like the probes that read, reviews see the tree before anything executes.
        let reviews = Reviews::of(self);
        let verdicts = self.measure(&items, settings);
        let scrutiny = Scrutiny::of(self, &verdicts)?;
        let report = Report::new(Arc::clone(&self.rubric), verdicts, scrutiny, reviews);
        Ok(if only.is_empty() { report } else { report.partial() })
    }
}
