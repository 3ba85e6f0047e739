//! The changes to a rubric that could raise its score with no change to the code.

use super::{Change, ChangeKind};
use crate::audit::Subject;
use crate::base::path::RootPath;
use crate::base::text::{quoted, same_words};
use crate::probe::Shape;
use crate::rubric::{Guard, Item, Review};
use crate::verdict::{Outcome, Verdict};

/// `unchanged` is what the old item would be today.
pub(super) fn of_item(old: &Item, unchanged: Outcome, now: Option<&Verdict>) -> Option<Change> {
    let what = match now {
        None => "it was removed",
        Some(now) if old.expect.is_claim() && !now.item().expect.is_claim() => {
            "it was turned into a gap"
        }
        Some(now) if now.outcome().is_green() => rewording(old, now.item())?,
        Some(_) => return None,
    };
    let summary = format!("{what}; as it was, it would be {} today", unchanged.as_str());
    Some(softened(&old.id, summary))
}

fn rewording(old: &Item, new: &Item) -> Option<&'static str> {
    let (before, after) = (Shape::of(&old.probe), Shape::of(&new.probe));
    let is_promoted = old.expect != new.expect && before == after;
    if before == Shape::Todo || is_promoted {
        return None;
    }
    // A further condition makes a claim harder to meet, but keeps a gap open more easily.
    let is_stronger = new.expect.is_claim() && after.requires(&before);
    match (same_words(&old.claim, &new.claim), is_stronger || after.fills_in(&before)) {
        (true, true) => None,
        (true, false) => Some("its `probe` changed"),
        (false, true) => Some("its `claim` changed"),
        (false, false) => Some("its `claim` and `probe` changed"),
    }
}

pub(super) fn of_rubric(old: &Subject, new: &Subject) -> Vec<Change> {
    let all = [seals(old, new), source(old, new), guard(&old.rubric.guard, &new.rubric.guard)];
    all.into_iter().flatten().collect()
}

fn seals(old: &Subject, new: &Subject) -> Vec<Change> {
    let fates = old.records.seals.iter().filter_map(|seal| match new.records.seals.get(&seal.id) {
        None => Some(softened(&seal.id, "its seal was removed")),
        Some(later) => {
            (!seal.lives_on_in(later)).then(|| softened(&seal.id, "its seal was replaced"))
        }
    });
    fates.collect()
}

fn source(old: &Subject, new: &Subject) -> Vec<Change> {
    let (before, after) = (&old.rubric.source, &new.rubric.source);
    let mut changes = removed("source.files", &before.files, &after.files);
    let Some(minimum @ 1..) = before.min_coverage else { return changes };
    let total = |subject: &Subject| subject.coverage.as_ref().map_or(0, |it| it.total);
    if before.units.unwrap_or_default() != after.units.unwrap_or_default() {
        changes.push(softened("source.units", "the minimum is now one of other units"));
    } else if changes.is_empty() && total(new) < total(old) {
        let summary = format!("the source had {} units, and has {}", total(old), total(new));
        changes.push(softened("source.files", summary));
    }
    if after.min_coverage < Some(minimum) {
        let now =
            after.min_coverage.map_or("there is none".to_owned(), |it| format!("it is {it}%"));
        changes.push(softened("source.min_coverage", format!("it was {minimum}%, and now {now}")));
    }
    changes
}

fn guard(old: &Guard, new: &Guard) -> Vec<Change> {
    let mut changes = removed("protect", &old.protect, &new.protect);
    let has_same_reviewers = old.reviewers.len() == new.reviewers.len()
        && old.reviewers.iter().all(|reviewer| new.reviewers.contains(reviewer));

    let keys = [
        ("reviewers", has_same_reviewers),
        ("judge", old.judge == new.judge),
        ("features", old.features == new.features),
    ];
    changes
        .extend(keys.iter().filter(|(_, same)| !same).map(|(key, _)| softened(key, "it changed")));
    for before in &old.reviews {
        let after = new.reviews.iter().find(|review| review.id == before.id);
        changes.extend(review(before, after).map(|what| softened(&before.id, what)));
    }
    changes
}

fn review(old: &Review, new: Option<&Review>) -> Option<&'static str> {
    let Some(new) = new else { return Some("the review was removed") };
    let faults = [
        (new.min_score < old.min_score, "its `min_score` was lowered"),
        (!same_words(&old.question, &new.question), "its `question` changed"),
        (old.paths.iter().any(|it| !new.paths.contains(it)), "one of its `paths` was removed"),
        (old.by.is_some() && new.by != old.by, "its `by` changed"),
    ];
    faults.into_iter().find_map(|(holds, what)| holds.then_some(what))
}

fn removed(key: &str, old: &[RootPath], new: &[RootPath]) -> Vec<Change> {
    let gone = old.iter().filter(|path| !new.contains(path));
    gone.map(|path| softened(key, format!("{} was removed", quoted(path.as_str())))).collect()
}

fn softened(id: &str, summary: impl Into<String>) -> Change {
    Change::new(ChangeKind::Softened, id, summary)
}
