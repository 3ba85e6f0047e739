//! Seals new predictions, and only then measures them.

use std::sync::Arc;

use anyhow::{Result, bail};
use owo_colors::OwoColorize;
use serde::Serialize;

use super::coverage::Unasked;
use super::predictions::Predictions;
use super::seal::Seal;
use crate::atomic;
use crate::audit::Subject;
use crate::judge::Outcome;
use crate::probe::{Probe, Settings};
use crate::render::terminal::Page;
use crate::rubric::Item;
use crate::stored::Record;
use crate::text::{count, one_line};

#[derive(Serialize)]
pub(crate) struct Challenge {
    /// The ids that this run sealed.
    new: Vec<String>,
    #[serde(flatten)]
    predictions: Predictions,
    /// The sealed items that still have no first answer.
    unanswered: Vec<Unanswered>,
    unasked: Vec<Unasked>,
    /// The ids of the green items that rest on a grep alone.
    grep_only: Vec<String>,
}

#[derive(Serialize)]
struct Unanswered {
    id: String,
    evidence: String,
}

impl Challenge {
    pub(crate) fn run(mut subject: Subject, settings: &Settings) -> Result<Self> {
        if subject.project.live_rubric() != subject.project.rubric {
            bail!("{} is archived, and takes no new questions", subject.rubric.name);
        }
        let new = seal_new(&mut subject)?;
        let grep_only = grep_only(&subject);
        let unanswered = record_first_answers(&mut subject, settings)?;
        let Subject { rubric, dossier, .. } = subject;
        Ok(Self {
            new,
            predictions: Predictions::of(&rubric, &dossier.seals, &[]),
            unanswered,
            unasked: dossier.coverage.map(|coverage| coverage.unasked).unwrap_or_default(),
            grep_only,
        })
    }

    pub(crate) fn write(&self, page: &mut Page) {
        match self.new.len() {
            0 => page.line("Nothing new to seal."),
            new => page.line(format_args!("Sealed {}. Commit the seals.", count(new, "question"))),
        }
        self.predictions.write_all(page);
        let unanswered = self.unanswered.iter().map(|it| format!("{}: {}", it.id, it.evidence));
        list(page, "Could not look, so the first answer is still to come:", unanswered);
        if self.new.is_empty() {
            let unasked = self.unasked.iter().map(Unasked::to_string);
            list(page, "The source says this, and nobody has asked about it:", unasked);
            list(page, "These are green on a grep alone:", self.grep_only.iter().cloned());
            page.gap();
            page.line("Write the questions that you expect to fail as items with `predict: fail`.");
            page.line("Then run `rubric-audit challenge` again, before you look for the answers.");
        }
    }
}

fn list(page: &mut Page, heading: &str, lines: impl ExactSizeIterator<Item = String>) {
    if lines.len() > 0 {
        page.gap();
        page.line(heading.bold());
        page.indented(|page| lines.for_each(|line| page.line(one_line(&line))));
    }
}

fn seal_new(subject: &mut Subject) -> Result<Vec<String>> {
    let mut new = Vec::new();
    for item in &subject.rubric.items {
        if let Some(seal) = Seal::of(item).filter(|_| subject.dossier.seals.awaits(item)) {
            atomic::create(&seal.file(&subject.project), seal.to_file()?.as_bytes())?;
            new.push(seal.id.clone());
            subject.dossier.seals.insert(seal);
        }
    }
    Ok(new)
}

fn record_first_answers(subject: &mut Subject, settings: &Settings) -> Result<Vec<Unanswered>> {
    let open = |item: &Arc<Item>| {
        let seal = subject.dossier.seals.get(&item.id)?;
        let is_open = seal.first_answer.is_none() && !seal.is_conceded_by(item);
        is_open.then(|| (Arc::clone(item), seal.clone()))
    };
    let (items, seals): (Vec<_>, Vec<_>) = subject.rubric.items.iter().filter_map(open).unzip();
    let mut unanswered = Vec::new();
    for (verdict, seal) in subject.measure(&items, settings).iter().zip(seals) {
        if verdict.outcome() == Outcome::Unmeasured {
            unanswered
                .push(Unanswered { id: seal.id, evidence: verdict.account().summary.clone() });
            continue;
        }
        let seal = seal.completed(verdict);
        atomic::replace_all(&[(&seal.file(&subject.project), &seal.to_file()?)])?;
        subject.dossier.seals.insert(seal);
    }
    Ok(unanswered)
}

fn grep_only(subject: &Subject) -> Vec<String> {
    fn only_greps(probe: &Probe) -> bool {
        probe.name() == "grep" || !probe.parts().is_empty() && probe.parts().iter().all(only_greps)
    }
    let items = subject.rubric.items.iter().filter(|item| only_greps(&item.probe));
    let verdicts = subject.measure(&items.cloned().collect::<Vec<_>>(), &Settings::default());
    verdicts.iter().filter(|it| it.outcome().is_green()).map(|it| it.id().to_owned()).collect()
}
