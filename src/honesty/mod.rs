//! What lets a rubric fail its author: coverage of the source, seals, proofs, archives and diffs.

mod archive;
pub(crate) mod challenge;
mod counterexample;
mod coverage;
pub(crate) mod diff;
pub(crate) mod draft;
mod likeness;
mod predictions;
pub(crate) mod proof;
mod recalled;
pub(crate) mod replay;
mod seal;
mod source;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use archive::Archive;
pub(crate) use counterexample::Counterexample;
#[cfg(any(test, fuzzing))]
pub(crate) use source::Taxonomy;

use crate::audit::Subject;
use crate::judge::Verdict;
use crate::project::Project;
use crate::render::terminal::Page;
use crate::report::Objection;
use crate::rubric::Rubric;
use archive::Milestone;
use coverage::Coverage;
use predictions::Predictions;
use seal::Seals;

/// What is on file about a rubric. It is read before any probe runs, so that none can alter it.
#[derive(Clone, Debug)]
pub(crate) struct Dossier {
    coverage: Option<Coverage>,
    pub(crate) seals: Seals,
    orphans: Vec<Objection>,
    archives: Vec<Milestone>,
}

impl Dossier {
    pub(crate) fn load(project: &Project, rubric: &Rubric) -> Result<Self> {
        let archived = Archive::of_rubric(&project.rubric)?;
        let coverage = Coverage::of(project, rubric)?;
        let mut seals = Seals::load(project)?;
        if let Some(archive) = archived {
            // It cannot have withdrawn a question that was asked after its time.
            let holds = |id: &str| rubric.items.iter().any(|item| item.id == id);
            seals.retain(|id| holds(id) || archive.sealed.iter().any(|sealed| sealed == id));
        }
        let orphans = seal::orphans(project)?;
        Ok(Self { coverage, seals, orphans, archives: Archive::history(project)? })
    }
}

/// What a report says of the rubric itself.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Scrutiny {
    /// How much of the source the items ask about. Null without `source.files`.
    coverage: Option<Coverage>,
    predictions: Predictions,
    #[serde(skip)]
    orphans: Vec<Objection>,
    /// The archived versions of this rubric, oldest first, as they were recorded.
    archives: Vec<Milestone>,
}

impl Scrutiny {
    /// `verdicts` may be those of some items only.
    pub(crate) fn of(subject: &Subject, verdicts: &[Verdict]) -> Result<Self> {
        let Dossier { coverage, seals, orphans, archives } = subject.dossier.clone();
        Ok(Self {
            coverage,
            predictions: Predictions::of(&subject.rubric, &seals, verdicts),
            orphans,
            archives,
        })
    }

    pub(crate) fn objections(&self) -> Vec<Objection> {
        let coverage = self.coverage.iter().filter_map(Coverage::objection);
        coverage.chain(self.predictions.objections()).chain(self.orphans.clone()).collect()
    }

    /// Adds what does not block to the text report.
    pub(crate) fn write(&self, page: &mut Page) {
        self.coverage.iter().for_each(|coverage| coverage.write(page));
        self.predictions.write(page);
    }
}
