//! `prove`: shows that a green item can go red.

mod counterexample;

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use crate::audit::Subject;
use crate::git::Repository;
use crate::probe::{Cause, Settings};
use crate::protect::Protected;
use crate::rubric::Item;
use crate::scratch::{Origin, Scratch};
use crate::verdict::Verdict;

#[derive(Serialize)]
pub(crate) struct Proofs {
    pub(crate) results: Vec<Trial>,
}

#[derive(Serialize)]
pub(crate) struct Trial {
    pub(crate) id: String,
    pub(crate) proof: Proof,
    pub(crate) evidence: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Proof {
    Proven,
    Survived,
    NoCounterexample,
    Inconclusive,
}

impl Proofs {
    pub(crate) fn by_counterexample(
        subject: &Subject,
        items: &[Arc<Item>],
        settings: &Settings,
    ) -> Result<Self> {
        // One copy serves every trial, so that dependencies are compiled once.
        let is_needed = items.iter().any(|item| item.counterexample.is_some());
        let scratch = is_needed
            .then(|| Scratch::new(&subject.project.root, Origin::WorkingTree))
            .transpose()?;

        let trial = |item: &Arc<Item>| match item.counterexample.as_ref().zip(scratch.as_ref()) {
            Some((edit, copy)) => counterexample::trial(subject, item, edit, copy, settings),
            None => Ok(Trial::new(item, Proof::NoCounterexample, "it has no `counterexample`")),
        };
        Ok(Self { results: items.iter().map(trial).collect::<Result<_>>()? })
    }

    /// Runs today's rubric and protected files on the code of `revision`.
    pub(crate) fn before(
        subject: &Subject,
        items: &[Arc<Item>],
        revision: &str,
        settings: &Settings,
    ) -> Result<Self> {
        let project = &subject.project;
        let commit = Repository::open(&project.root)?.commit(revision)?;
        let protected = Protected::now(project, &subject.rubric)?;
        let claims: Vec<_> = items.iter().filter(|item| item.expect.is_claim()).cloned().collect();
        let today = Scratch::new(&project.root, Origin::WorkingTree)?;
        let now = subject.on(project.in_copy(&today)).measure(&claims, settings);
        let earlier = Scratch::new(&project.root, Origin::Commit(commit))?;
        earlier.overlay(|file| protected.holds(file))?;
        let then = subject.on(project.in_copy(&earlier)).measure(&claims, settings);

        let mut pairs = now.iter().zip(&then);
        let trial = |item: &Arc<Item>| match item.expect.is_claim().then(|| pairs.next()).flatten()
        {
            None => Trial::new(item, Proof::NoCounterexample, "a gap is no claim to prove"),
            Some((now, _)) if !now.outcome().is_green() => {
                Trial::of(now, Proof::Inconclusive, "today")
            }
            Some((_, then)) => {
                let proof = match () {
                    () if then.outcome().is_green() => Proof::Survived,
                    () if then.observation().causes().contains(&Cause::LeftTheCopy) => {
                        Proof::Inconclusive
                    }
                    // A test of code that is not written yet fails to import, or to build.
                    () => Proof::Proven,
                };
                Trial::of(then, proof, &format!("at {revision}"))
            }
        };
        Ok(Self { results: items.iter().map(trial).collect() })
    }

    /// Something was proven, and nothing survived or was inconclusive.
    pub(crate) fn hold(&self) -> bool {
        let proven = self.count(Proof::Proven);
        proven > 0 && proven + self.count(Proof::NoCounterexample) == self.results.len()
    }

    pub(crate) fn count(&self, proof: Proof) -> usize {
        self.results.iter().filter(|trial| trial.proof == proof).count()
    }
}

impl Trial {
    fn new(item: &Item, proof: Proof, evidence: impl Into<String>) -> Self {
        Self { id: item.id.clone(), proof, evidence: evidence.into() }
    }

    fn of(verdict: &Verdict, proof: Proof, when: &str) -> Self {
        let (outcome, summary) = (verdict.outcome().as_str(), &verdict.details().summary);
        Self::new(verdict.item(), proof, format!("{outcome} {when}: {summary}"))
    }
}
