//! The gate: one yes or no, with a reason for each no.

mod compare;
mod configuration;
mod features;
mod feedback;
mod history;
mod log;
mod protected;
mod required;
mod revision;
mod snapshot;
mod staged;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};

pub(crate) use features::FeatureList;
pub(crate) use feedback::Reason;
pub(crate) use history::history;
pub(crate) use log::Log;
pub(crate) use protected::Protected;
pub(crate) use revision::Revision;
pub(crate) use staged::Staged;

use crate::audit::Subject;
use crate::honesty::Scrutiny;
use crate::probe::Settings;
use crate::project::{self, Project};
use crate::report::{Blocker, Objection};
use crate::review::Reviews;
use crate::rubric::Rubric;
use crate::score::{Gate, Pass};
use crate::scratch::Scratch;
use crate::text::count;
use required::Required;
use snapshot::Snapshot;

/// What the gate is asked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub(crate) root: Option<PathBuf>,
    pub(crate) rubric: Option<PathBuf>,
    /// Ids and tags.
    pub(crate) selectors: Vec<String>,
    /// If there are any, the question is only whether these features may be marked done.
    pub(crate) marks: Vec<String>,
    pub(crate) trusted: Option<String>,
    pub(crate) staged: bool,
    /// A hook requires fewer reviews, since it runs all the time, and every uncommitted mark.
    pub(crate) by_hook: bool,
    /// Something will act on the files afterwards, so they must not change meanwhile.
    pub(crate) guards_command: bool,
}

/// A rubric, its place in the user's checkout, and the revisions that the request named.
pub(crate) struct Terms {
    pub(crate) project: Project,
    pub(crate) rubric: Rubric,
    pub(crate) trusted: Option<Revision>,
    staged: Option<Staged>,
}

pub(crate) struct Decision {
    pub(crate) pass: Option<Pass>,
    reasons: Vec<Reason>,
    /// How much of the rubric was required.
    extent: String,
}

impl Decision {
    pub(crate) fn refusal(reasons: Vec<Reason>) -> Self {
        Self { pass: None, reasons, extent: "no item was decided".to_owned() }
    }

    pub(crate) fn led_by(mut self, reason: Reason) -> Self {
        self.reasons.insert(0, reason);
        self
    }
}

impl Request {
    /// Decides, and logs the decision. Whatever goes wrong is a refusal.
    pub(crate) fn decide(&self, settings: &Settings) -> (Decision, Result<()>) {
        let start = Instant::now();
        let mut objections = Vec::new();
        let decision = self.measure(settings, &mut objections).unwrap_or_else(|error| {
            // A file that was tampered with may be the very cause of the error.
            let so_far = objections.iter().map(Blocker::of_objection).map(Reason::from);
            Decision::refusal(so_far.chain([Reason::of_error(&error)]).collect())
        });
        let logged = self.log(&decision, start);
        (decision, logged)
    }

    pub(crate) fn log(&self, decision: &Decision, start: Instant) -> Result<()> {
        let root = project::find_root(self.root.as_deref(), self.rubric.as_deref())?;
        Log::of(&root)?.map_or(Ok(()), |log| log.append(decision, start.elapsed()))
    }

    fn folder(&self) -> &Path {
        self.root.as_deref().unwrap_or(Path::new("."))
    }

    /// Finds the rubric that rules: the trusted one, else the staged one, else the one on disk.
    pub(crate) fn terms(&self) -> Result<Terms> {
        let (root, named) = (self.root.as_deref(), self.rubric.as_deref());
        let trusted = self.trusted.as_ref().map(|name| Revision::commit(self.folder(), name));
        let trusted = trusted.transpose()?;
        let staged = self.staged.then(|| Staged::of(self.folder())).transpose()?;
        let index = staged.as_ref().map(|staged| &staged.index);
        let project = match trusted.as_ref().or(index) {
            Some(revision) => revision.project(root, named)?,
            None => Project::find(root, named)?,
        };
        let index = index.filter(|index| project.rubric.starts_with(&index.top));
        let rubric = match trusted.as_ref().or(index) {
            Some(revision) => revision.rubric(&project)?,
            None => Rubric::load(&project)?,
        };
        Ok(Terms { project, rubric, trusted, staged })
    }

    fn measure(&self, settings: &Settings, objections: &mut Vec<Objection>) -> Result<Decision> {
        let Terms { project, rubric, trusted, staged } = self.terms()?;
        let protected = trusted.as_ref().map(|it| Protected::at(it, &project, &rubric));
        let protected = protected.transpose()?;
        let scratch = match staged.as_ref().and_then(|staged| Some((staged, staged.difference()?)))
        {
            Some((_, place)) if self.guards_command => {
                bail!(
                    "the command would act on the working tree, which differs from the index: {place}"
                )
            }
            Some((staged, _)) => Some(staged.copy(&project)?),
            None => None,
        };
        let measured = scratch.as_ref().map_or_else(|| project.clone(), Scratch::project);
        let tampering = || match protected.as_ref().zip(trusted.as_ref()) {
            Some((protected, trusted)) => protected.objections(trusted, &measured.root),
            None => Ok(Vec::new()),
        };
        objections.extend(tampering()?);
        let subject = Subject::new(measured.clone(), rubric)?;
        let required = Required::of(self, &subject, &project.root, trusted.as_ref())?;
        let before = self.guards_command.then(|| Snapshot::of(&subject)).transpose()?;
        objections.extend(Reviews::among(&subject, &required.reviews).objections());
        objections.extend(required.objections);

        let verdicts = subject.measure(&required.items, settings);

        let early: HashSet<String> = objections.iter().map(|it| it.summary.clone()).collect();
        objections.extend(tampering()?.into_iter().filter(|late| !early.contains(&late.summary)));
        if let Some(before) = before {
            objections.extend(before.objections(&Snapshot::of(&subject)?));
        }
        if let Some(staged) = staged
            && !Staged::of(self.folder())?.holds_the_same_as(&staged.index)
        {
            bail!("the index changed while the probes ran");
        }
        objections.extend(Scrutiny::of(&subject, &verdicts)?.objections());

        let red = verdicts.iter().filter(|verdict| !verdict.outcome().is_green());
        let blockers =
            objections.iter().map(Blocker::of_objection).chain(red.map(Blocker::of_verdict));
        Ok(Decision {
            pass: match Gate::of(&required.items, &verdicts, objections) {
                Gate::Passed(pass) => Some(pass),
                Gate::Failed | Gate::Partial => None,
            },
            reasons: blockers.map(Reason::from).collect(),
            extent: extent(&subject, required.items.len(), required.reviews.len()),
        })
    }
}

fn extent(subject: &Subject, items: usize, reviews: usize) -> String {
    let rubric = &subject.rubric;
    let of_reviews = match rubric.guard.reviews.len() {
        0 => String::new(),
        all => format!(" and {reviews} of {}", count(all, "review")),
    };
    let caveat = if items == 0 { ", so no probe ran" } else { "" };
    let of_items = count(rubric.items.len(), "item");
    format!("required {items} of {of_items}{of_reviews} in {}{caveat}", rubric.name)
}

/// An objection that is about no line of the rubric.
fn objection(id: &str, outcome: &'static str, summary: String, why: &str, how: &str) -> Objection {
    Objection { id: id.into(), outcome, summary, why: why.into(), how: how.into(), line: 1 }
}
