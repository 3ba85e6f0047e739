//! Splits a change of score into what the code did and what the rubric did.
//!
//! Three things are measured: the old rubric on the old code, the old rubric on today's code, and
//! today's rubric on today's code.

mod softening;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::audit::Subject;
use crate::git::Repository;
use crate::probe::{Probe, Settings, Shape};
use crate::project::{self, Project};
use crate::rubric::Item;
use crate::scratch::{Origin, Scratch};
use crate::verdict::{Fraction, Outcome, Score, Status, Verdict};

#[derive(Serialize)]
pub(crate) struct Diff {
    pub(crate) revision: String,
    /// The old rubric on the old code.
    pub(crate) before: Tally,
    /// The old rubric on today's code.
    pub(crate) between: Tally,
    /// Today's rubric on today's code.
    pub(crate) after: Tally,
    pub(crate) regressed: Vec<String>,
    pub(crate) softened: Vec<String>,
    pub(crate) improved: Vec<String>,
    pub(crate) added: Vec<String>,
    /// Each entry of the four lists, with its reason.
    pub(crate) changes: Vec<Change>,
    #[serde(skip)]
    pub(crate) provenance: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Tally {
    pub(crate) implemented: usize,
    pub(crate) measured: usize,
    pub(crate) unmeasured: usize,
}

#[derive(Serialize)]
pub(crate) struct Change {
    /// An item's or a review's id, or a key of the rubric.
    pub(crate) id: String,
    pub(crate) change: ChangeKind,
    /// One line. Names in it are Markdown code spans.
    pub(crate) summary: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ChangeKind {
    Regressed,
    Softened,
    Improved,
    Added,
}

impl Diff {
    /// `may_be_renamed` lets the only rubric at `revision` stand for today's.
    pub(crate) fn run(
        today: &Subject,
        revision: &str,
        may_be_renamed: bool,
        settings: &Settings,
    ) -> Result<Self> {
        let commit = Repository::open(&today.project.root)?.commit(revision)?;
        let scratch = Scratch::new(&today.project.root, Origin::Commit(commit))?;
        let old = old_subject(&scratch, &today.project, may_be_renamed)
            .with_context(|| format!("cannot compare with {revision}"))?;
        let before = old.measure(&old.rubric.items, settings);
        let (between, after) = on_todays_code(&old.on(today.project.clone()), today, settings);

        let now: HashMap<&str, &Verdict> = after.iter().map(|it| (it.id(), it)).collect();
        let mut changes = softening::of_rubric(&old, today);
        for (then, same_item) in before.iter().zip(&between) {
            let now = now.get(then.id()).copied();
            let was_asked = !old.records.seals.awaits(then.item())
                && !then.item().probe.leaves().iter().any(|it| matches!(it, Probe::Todo(_)));
            changes.extend(now.and_then(|now| regression(then, now, was_asked)));
            changes.extend(softening::of_item(then.item(), same_item.outcome(), now));
            if !then.outcome().is_green() && same_item.outcome().is_green() {
                changes.push(Change::between(ChangeKind::Improved, then, same_item));
            }
        }
        let known: HashSet<&str> = before.iter().map(Verdict::id).collect();
        let added = after.iter().filter(|verdict| !known.contains(verdict.id()));
        changes.extend(added.map(|it| {
            let summary = format!("{}: {}", it.outcome().as_str(), it.item().claim);
            Change::new(ChangeKind::Added, it.id(), summary)
        }));
        changes.sort_by_key(|change| change.change);
        Ok(Self {
            revision: revision.to_owned(),
            before: Tally::of(&before),
            between: Tally::of(&between),
            after: Tally::of(&after),
            regressed: ids(&changes, ChangeKind::Regressed),
            softened: ids(&changes, ChangeKind::Softened),
            improved: ids(&changes, ChangeKind::Improved),
            added: ids(&changes, ChangeKind::Added),
            changes,
            provenance: today.rubric.provenance.clone(),
        })
    }

    pub(crate) fn is_worse(&self) -> bool {
        !self.regressed.is_empty() || !self.softened.is_empty()
    }
}

fn old_subject(scratch: &Scratch, today: &Project, may_be_renamed: bool) -> Result<Subject> {
    let mut project = today.in_copy(scratch);
    let name = today.rubric_name();
    if project.rubric == today.rubric {
        bail!("{name} lies outside the checkout, so git has no earlier version of it");
    }
    if !project.rubric.exists() {
        // Otherwise a new file name would hide every softening.
        project.rubric = match &project::rubrics_in(&project.root)?[..] {
            [only] if may_be_renamed => only.clone(),
            _ => bail!("it has no {name}"),
        };
    }
    if project.rubric.canonicalize().ok() == today.rubric.canonicalize().ok() {
        bail!("{name} is a link out of the checkout, so git has no earlier version of it");
    }
    Subject::load(project)
}

/// The verdicts of both rubrics. A question that both ask is observed once.
fn on_todays_code(
    old: &Subject,
    today: &Subject,
    settings: &Settings,
) -> (Vec<Verdict>, Vec<Verdict>) {
    // What only reads sees the tree before anything executes.
    let mut between =
        old.measure(&old.rubric.items, &Settings { execute: false, ..Settings::default() });
    let after = today.measure(&today.rubric.items, settings);
    let has_same_defaults = old.rubric.defaults == today.rubric.defaults;
    let question = |item: &Item| (item.id.clone(), item.expect.is_claim(), Shape::of(&item.probe));
    let reusable =
        after.iter().filter(|it| has_same_defaults && today.withholds(it.item()).is_none());
    let answers: HashMap<_, _> =
        reusable.map(|verdict| (question(verdict.item()), verdict)).collect();
    let (mut places, mut left): (Vec<usize>, Vec<Arc<Item>>) = Default::default();
    for (at, item) in old.rubric.items.iter().enumerate() {
        if between[at].outcome() != Outcome::Unmeasured || old.withholds(item).is_some() {
            continue;
        }
        match answers.get(&question(item)) {
            Some(verdict) => between[at] = Verdict::clone(verdict),
            None => {
                places.push(at);
                left.push(Arc::clone(item));
            }
        }
    }
    places.into_iter().zip(old.measure(&left, settings)).for_each(|(at, it)| between[at] = it);
    (between, after)
}

/// What the scratch run could not measure may have been green, unless it was not asked yet.
fn regression(then: &Verdict, now: &Verdict, was_asked: bool) -> Option<Change> {
    let has_regressed = match (then.outcome().status(), now.outcome().status()) {
        (Status::Pass, Status::Fail | Status::Unmeasured) => true,
        (Status::Unmeasured, Status::Fail) => was_asked,
        _ => false,
    };
    has_regressed.then(|| Change::between(ChangeKind::Regressed, then, now))
}

fn ids(changes: &[Change], kind: ChangeKind) -> Vec<String> {
    let mut seen = HashSet::new();
    let of_kind = changes.iter().filter(|change| change.change == kind);
    of_kind.filter(|change| seen.insert(&change.id)).map(|change| change.id.clone()).collect()
}

impl Change {
    fn new(change: ChangeKind, id: &str, summary: impl Into<String>) -> Self {
        Self { id: id.to_owned(), change, summary: summary.into() }
    }

    fn between(kind: ChangeKind, then: &Verdict, now: &Verdict) -> Self {
        let was = match then.outcome() {
            Outcome::Unmeasured => format!("unmeasured ({})", then.details().summary),
            outcome => outcome.as_str().to_owned(),
        };
        let (is, evidence) = (now.outcome().as_str(), &now.details().summary);
        Self::new(kind, then.id(), format!("was {was}, now {is}: {evidence}"))
    }
}

impl Tally {
    fn of(verdicts: &[Verdict]) -> Self {
        let score = Score::of(verdicts);
        let Fraction { part: implemented, whole: measured } = score.conformance();
        Self { implemented, measured, unmeasured: score.unmeasured }
    }
}
