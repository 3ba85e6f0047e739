//! `prove --before`: runs today's checks on the code of an earlier revision.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::scripts::Checks;
use super::{Proof, Trial};
use crate::audit::Subject;
use crate::base::text::quoted;
use crate::git::Repository;
use crate::probe::{Cause, Settings};
use crate::protect::Protected;
use crate::rubric::Item;
use crate::scratch::{Origin, Scratch};
use crate::verdict::Verdict;

/// With these, the check did not run on the revision's code. A test that only fails to import or
/// to build did: that is how it fails on code that is not written yet.
const NO_CHECK: [Cause; 4] =
    [Cause::LeftTheCopy, Cause::NoSuchTest, Cause::NotRun, Cause::NotStarted];

pub(super) fn trials(
    subject: &Subject,
    items: &[Arc<Item>],
    revision: &str,
    settings: &Settings,
) -> Result<Vec<Trial>> {
    let project = &subject.project;
    let commit = Repository::open(&project.root)?.commit(revision)?;
    let protected = Protected::now(project, &subject.rubric)?;
    let claims: Vec<_> = items.iter().filter(|item| item.expect.is_claim()).cloned().collect();
    let today = Scratch::new(&project.root, Origin::WorkingTree)?;
    let now = subject.on(project.in_copy(&today)).measure(&claims, settings);

    let earlier = Scratch::new(&project.root, Origin::Commit(commit))?;
    let there = subject.on(project.in_copy(&earlier));
    earlier.overlay(|file| protected.holds(file))?;
    // A claim that is only read may be about the very tests that the others need.
    let (running, reading): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|it| it.probe.executes());
    let mut then = there.measure(&reading, settings);
    let checks: Vec<_> = running.iter().map(|it| Checks::of(&it.probe, &project.root)).collect();
    let all = Checks::joined(&project.root, &checks);
    earlier.overlay(|file| all.holds(file))?;
    let is_new = |file: &&Path| !earlier.place_of(file).exists();
    let new_files: HashMap<&str, Option<&Path>> = running
        .iter()
        .map(|it| &*it.id)
        .zip(checks.iter().map(|it| it.unclear().find(is_new)))
        .collect();
    then.extend(there.measure(&running, settings));

    let (now, then) = (by_id(&now), by_id(&then));
    let when = format!("at {revision}");
    let trial = |item: &Arc<Item>| {
        if !item.expect.is_claim() {
            return Ok(Trial::untried(item, "a gap is no claim to prove"));
        }
        let (now, then) =
            now.get(&*item.id).zip(then.get(&*item.id)).context("it was not observed")?;
        let new_file = new_files.get(&*item.id).copied().flatten();
        Ok(if !now.outcome().is_green() {
            Trial::of(now, Proof::Inconclusive, "today")
        } else if then.outcome().is_green() {
            Trial::of(then, Proof::Survived, &when)
        } else if then.observation().causes().iter().any(|cause| NO_CHECK.contains(cause)) {
            Trial::of(then, Proof::Inconclusive, &when)
        } else if let Some(file) = new_file {
            let name = quoted(&project.name_of(file));
            let why = format!(
                "its command names {name}, which is not there {when}; \
                 if that is part of the check, list it under `protect`"
            );
            Trial::new(item, Proof::Inconclusive, why)
        } else {
            Trial::of(then, Proof::Proven, &when)
        })
    };
    items.iter().map(trial).collect()
}

fn by_id(verdicts: &[Verdict]) -> HashMap<&str, &Verdict> {
    verdicts.iter().map(|verdict| (verdict.id(), verdict)).collect()
}
