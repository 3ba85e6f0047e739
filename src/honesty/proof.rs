//! Shows that a green item can go red.

use std::sync::Arc;

use anyhow::{Context, Result};
use owo_colors::OwoColorize;
use serde::Serialize;

use super::Counterexample;
use crate::audit::Subject;
use crate::gate::Protected;
use crate::git::Repository;
use crate::judge::{Status, Verdict};
use crate::probe::Settings;
use crate::render::terminal::{Page, style};
use crate::rubric::Item;
use crate::scratch::{Origin, Scratch};
use crate::text::one_line;

#[derive(Serialize)]
pub(crate) struct Proofs {
    results: Vec<Trial>,
}

#[derive(Serialize)]
struct Trial {
    id: String,
    proof: Proof,
    evidence: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Proof {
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
        let is_needed = items.iter().any(|item| item.counterexample.is_some());
        let scratch =
            is_needed.then(|| Scratch::new(&subject.project, Origin::WorkingTree)).transpose()?;
        let mut bench = scratch.map(|scratch| Bench {
            subject: subject.on(scratch.project()),
            scratch,
            settings,
            state: State::Fresh,
        });
        let trial = |item: &Arc<Item>| match item.counterexample.as_ref().zip(bench.as_mut()) {
            Some((edit, bench)) => bench.trial(item, edit),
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
        let today = Scratch::new(project, Origin::WorkingTree)?;
        let now = subject.on(today.project()).measure(&claims, settings);
        let earlier = Scratch::new(project, Origin::Commit(commit))?;
        earlier.overlay(|file| protected.holds(file))?;
        let then = subject.on(earlier.project()).measure(&claims, settings);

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
                    () if earlier.has_doubted(&then.account().summary) => Proof::Inconclusive,
                    // A test of code that is not written yet fails to import, or to build.
                    () => Proof::Proven,
                };
                Trial::of(then, proof, &format!("at {revision}"))
            }
        };
        Ok(Self { results: items.iter().map(trial).collect() })
    }

    /// Something was proven, and nothing was tried in vain.
    pub(crate) fn hold(&self) -> bool {
        let proven = self.count(Proof::Proven);
        proven > 0 && proven + self.count(Proof::NoCounterexample) == self.results.len()
    }

    fn count(&self, proof: Proof) -> usize {
        self.results.iter().filter(|trial| trial.proof == proof).count()
    }

    pub(crate) fn write(&self, page: &mut Page) {
        for Trial { id, proof, evidence } in &self.results {
            let (label, style) = match proof {
                Proof::Proven => ("✓ proven", style(Status::Pass)),
                Proof::Survived => ("✗ survived", style(Status::Fail)),
                Proof::Inconclusive => ("? inconclusive", style(Status::Unmeasured)),
                Proof::NoCounterexample => {
                    ("○ no-counterexample", owo_colors::Style::new().dimmed())
                }
            };
            page.line(format_args!("{}  {}", label.style(style), one_line(id).bold()));
            if *proof != Proof::NoCounterexample {
                page.indented(|page| page.line(one_line(evidence).dimmed()));
            }
        }
        page.gap();
        page.line(format_args!(
            "{} proven, {} survived, {} inconclusive, {} with no counterexample",
            self.count(Proof::Proven),
            self.count(Proof::Survived),
            self.count(Proof::Inconclusive),
            self.count(Proof::NoCounterexample),
        ));
    }
}

impl Trial {
    fn new(item: &Item, proof: Proof, evidence: impl Into<String>) -> Self {
        Self { id: item.id.clone(), proof, evidence: evidence.into() }
    }

    fn of(verdict: &Verdict, proof: Proof, when: &str) -> Self {
        let (outcome, summary) = (verdict.outcome().as_str(), &verdict.account().summary);
        Self::new(verdict.item(), proof, format!("{outcome} {when}: {summary}"))
    }
}

/// One scratch copy for every trial, so that dependencies are compiled once.
struct Bench<'s> {
    scratch: Scratch,
    subject: Subject,
    settings: &'s Settings,
    state: State,
}

/// What edits have left of the copy.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Fresh,
    /// Its bytes are back, which spares a new copy. A process could still tell by a file's time.
    Restored,
    Edited,
}

impl Bench<'_> {
    /// Measures the item alone and on a fresh copy both times, so that only the edit differs.
    fn trial(&mut self, item: &Arc<Item>, edit: &Counterexample) -> Result<Trial> {
        self.refresh()?;
        let mut unedited = self.measure(item)?;
        if self.state == State::Restored && self.scratch.has_run_a_process() {
            self.refresh()?;
            unedited = self.measure(item)?;
        }
        if !unedited.outcome().is_green() {
            return Ok(Trial::of(&unedited, Proof::Inconclusive, "before the edit"));
        }
        self.refresh()?;
        self.state = State::Edited;
        let original = match edit.apply(&self.subject.project.root) {
            Ok(original) => original,
            Err(why) => return Ok(Trial::new(item, Proof::Inconclusive, format!("{why:#}"))),
        };
        let edited = self.measure(item)?;
        if original.is_some_and(|original| original.restore().is_ok()) {
            self.state = State::Restored;
        }
        let proof = match edited.outcome().status() {
            Status::Fail => Proof::Proven,
            Status::Pass => Proof::Survived,
            Status::Unmeasured => Proof::Inconclusive,
        };
        Ok(Trial::of(&edited, proof, "after the edit"))
    }

    fn refresh(&mut self) -> Result<()> {
        if self.state == State::Edited || self.scratch.has_run_a_process() {
            self.scratch.reset()?;
            self.state = State::Fresh;
        }
        Ok(())
    }

    fn measure(&self, item: &Arc<Item>) -> Result<Verdict> {
        let mut verdicts = self.subject.measure(std::slice::from_ref(item), self.settings);
        verdicts.pop().context("the item was not observed")
    }
}
