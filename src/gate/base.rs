//! `gate --base`: did this change make anything worse, and is what it calls done done?

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::features::FeatureState;
use super::required::Required;
use super::{Decision, FeatureList, Request};
use crate::audit::{Report, Subject};
use crate::base::text::count;
use crate::diff::{Baseline, Change, Diff, Since, Standing, Work};
use crate::probe::Settings;
use crate::records::Reviews;
use crate::records::approval::Softening;
use crate::rubric::{Item, Review};
use crate::verdict::{Objection, Verdict};

/// One run of the gate against a base.
pub(super) struct Trial<'t> {
    request: &'t Request,
    subject: &'t Subject,
    branch: &'t str,
    baseline: Baseline<'t>,
    features: Progress,
    /// The items to measure.
    items: Vec<Arc<Item>>,
    /// The ids of those that must be green, whatever they were at the base.
    demanded: HashSet<String>,
}

/// What became of the features since the base.
#[derive(Default)]
pub(crate) struct Progress {
    finished: Vec<String>,
    pub(crate) unfinished: BTreeSet<String>,
}

impl Progress {
    pub(crate) fn since(baseline: &Baseline<'_>, today: &Subject) -> Result<Self> {
        let Some(keys) = &today.rubric.guard.features else { return Ok(Self::default()) };
        let list = FeatureList::load(keys, &today.project.root)?;
        let old = baseline.old.as_ref();
        let before = match old.and_then(|old| old.rubric.guard.features.as_ref().zip(Some(old))) {
            // A list that was broken there must not block the change that mends it.
            Some((keys, old)) => FeatureList::at(keys, &old.project.root, &baseline.revision),
            None => FeatureList::at(keys, &baseline.home().root, &baseline.revision),
        };
        let before = before.unwrap_or_default();
        let unfinished = &list.with(FeatureState::Open) - &before.with(FeatureState::Done);
        Ok(Self { finished: list.marked_since(&before), unfinished })
    }
}

impl<'t> Trial<'t> {
    /// Adds to `objections` all that blocks a bare gate and needs no probe.
    pub(super) fn open(
        request: &'t Request,
        branch: &'t str,
        work: Work<'t>,
        objections: &mut Vec<Objection>,
    ) -> Result<Self> {
        let (subject, root) = (work.subject, &work.home.root);
        let baseline = Baseline::open(work, Since::Base(branch))?;
        let features = Progress::since(&baseline, subject)?;
        let asked = Required::of(request, subject, root, None)?;
        let is_selective = !request.selectors.is_empty() || !request.marks.is_empty();
        // A hook that selects its items has little time, and leaves the others to CI.
        let is_narrow = is_selective && request.by_hook;
        let usual = if is_narrow {
            request.clone()
        } else {
            Request { selectors: Vec::new(), ..request.clone() }
        };
        let usual = Required::of(&usual, subject, root, None)?;

        let ids =
            |items: &[Arc<Item>]| items.iter().map(|item| item.id.clone()).collect::<HashSet<_>>();
        let is_finished = |item: &&Arc<Item>| {
            item.feature.as_ref().is_some_and(|it| features.finished.contains(it))
        };
        let mut demanded = if is_selective { ids(&asked.items) } else { HashSet::new() };
        demanded.extend(usual.items.iter().filter(is_finished).map(|item| item.id.clone()));
        let (due, old) = (ids(&usual.items), ids(baseline.items()));
        let is_measured = |item: &&Arc<Item>| {
            demanded.contains(&item.id)
                || due.contains(&item.id)
                || !is_narrow && old.contains(&item.id)
        };
        let mut items: Vec<_> = subject.rubric.items.iter().filter(is_measured).cloned().collect();
        if let Some(shard) = request.shard {
            items = shard.select(&subject.rubric, &items);
        }

        let is_required = |review: &&Review| {
            asked.reviews.iter().chain(&usual.reviews).any(|it| it.id == review.id)
        };
        let reviews = subject.rubric.guard.reviews.iter().filter(is_required);
        objections.extend(Reviews::of(&subject.project, &subject.rubric, reviews).objections());
        objections.extend(usual.objections);
        let trial = Self { request, subject, branch, baseline, features, items, demanded };
        let excused = subject
            .coverage
            .iter()
            .filter(|_| !trial.has_lost_coverage())
            .find_map(|it| it.objection());
        objections
            .extend(subject.objections().into_iter().filter(|it| Some(it) != excused.as_ref()));
        Ok(trial)
    }

    fn has_lost_coverage(&self) -> bool {
        let before = self.baseline.old.as_ref().and_then(|old| old.coverage.as_ref());
        let pair = before.zip(self.subject.coverage.as_ref());
        pair.is_some_and(|(old, new)| new.covered * old.total < old.covered * new.total)
    }

    /// `late` gives what blocks because of what the probes did.
    pub(super) fn decide(
        &self,
        objections: &mut Vec<Objection>,
        late: impl FnOnce() -> Result<Vec<Objection>>,
        settings: &Settings,
    ) -> Result<Decision> {
        let (baseline, subject) = (&self.baseline, self.subject);
        let mut softenings = baseline.read(|_| true)?;
        let standing = baseline.standing(&softenings)?;
        if !self.request.reports && !(objections.is_empty() && standing.open.is_empty()) {
            objections.extend(self.objections_to(&standing));
            let extent = format!("{}; refused before any probe ran", self.extent(self.items.len()));
            return Ok(Decision::of(&self.items, &[], objections, extent));
        }

        let unfinished = &self.features.unfinished;
        let (mut now, regressions, drawn);
        if self.request.reports {
            let reviews =
                Reviews::of(&subject.project, &subject.rubric, &subject.rubric.guard.reviews);
            let (diff, verdicts) = Diff::measure(baseline, unfinished, settings)?;
            (now, regressions) = (verdicts.clone(), diff.regressed.clone());
            now.retain(|verdict| self.items.iter().any(|item| item.id == verdict.id()));
            softenings.clone_from(&diff.softenings);
            drawn = Some((diff, Report::new(subject, verdicts, reviews)));
        } else {
            now = subject.measure(&self.items, settings);
            let red = now
                .iter()
                .filter(|it| !it.outcome().is_green() && !self.demanded.contains(it.id()));
            let red: HashSet<&str> = red.map(Verdict::id).collect();
            let then = baseline.measure(|item| red.contains(&*item.id), settings)?;
            let found = baseline.judge([&then, &now], unfinished, &mut softenings, settings)?;
            (regressions, drawn) =
                (found.into_iter().map(|it: Change| it.id).collect::<Vec<_>>(), None);
        }
        let standing = baseline.standing(&softenings)?;
        objections.extend(self.objections_to(&standing));
        objections.extend(late()?);

        let stays_red = |it: &Verdict| {
            !it.outcome().is_green()
                && !self.demanded.contains(it.id())
                && !regressions.iter().any(|id| id == it.id())
        };
        let excused: HashSet<String> =
            now.extract_if(.., |it| stays_red(it)).map(|it| it.id().into()).collect();
        let required: Vec<_> =
            self.items.iter().filter(|it| !excused.contains(&it.id)).cloned().collect();
        let extent = self.extent(required.len()) + &self.remarks(excused.len(), &standing);
        let mut decision = Decision::of(&required, &now, objections, extent);
        for reason in decision
            .reasons
            .iter_mut()
            .skip(objections.len())
            .filter(|it| regressions.contains(&it.id))
        {
            reason.error.insert_str(0, "regressed: ");
        }
        (decision.diff, decision.report) = drawn.unzip();
        Ok(decision)
    }

    fn objections_to(&self, standing: &Standing) -> Vec<Objection> {
        let branch = shlex::try_quote(self.branch).unwrap_or(self.branch.into());
        let names: Vec<&str> = self.baseline.approvers().iter().map(|it| &*it.name).collect();
        let approval = match &names[..] {
            [] => format!(
                "Nobody can approve it until a `kind: human` reviewer is merged into {branch}."
            ),
            names => format!(
                "If it is meant, ask {} to run `rubric-audit approve --base {branch} --key FILE`.",
                names.join(" or ")
            ),
        };
        let faults: String =
            standing.faults.iter().map(|fault| format!(" Note that {fault}.")).collect();
        let how = format!(
            "Take back that part of your own change, or remove its cause. {approval}{faults}"
        );
        let why = "Checks may grow, but a change that could weaken one needs a second person.";
        let object = |Softening { id, summary, .. }: &Softening| {
            let line = self
                .subject
                .rubric
                .items
                .iter()
                .find(|item| item.id == *id)
                .map_or(1, |it| it.line);
            Objection::new(id, "softened", format!("softened: {summary}"), why, &how).at(line)
        };
        standing.open.iter().map(object).collect()
    }

    fn extent(&self, required: usize) -> String {
        let (rubric, commit) = (&self.subject.rubric, &self.baseline.revision.name);
        let part = self.request.shard.map(|shard| format!(" (part {shard})")).unwrap_or_default();
        let items = count(rubric.items.len(), "item");
        format!(
            "required {required} of {items} in {}{part}, against {} at {commit}",
            rubric.name, self.branch
        )
    }

    fn remarks(&self, red: usize, standing: &Standing) -> String {
        let is_under_minimum = self.subject.coverage.iter().any(|it| it.objection().is_some());
        let remarks = [
            (
                self.baseline.old.is_none(),
                "the base has no rubric, so every item is new".to_owned(),
            ),
            (red > 0, format!("{} still red", count(red, "item"))),
            (
                is_under_minimum && !self.has_lost_coverage(),
                "coverage still under its minimum".into(),
            ),
            (
                !standing.approved.is_empty(),
                format!("{} approved", count(standing.approved.len(), "softening")),
            ),
        ];
        remarks
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, remark)| format!("; {remark}"))
            .collect()
    }
}
