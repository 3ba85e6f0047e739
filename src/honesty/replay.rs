//! Runs an archived rubric on its own commit again, and compares.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use owo_colors::OwoColorize;
use serde::Serialize;

use super::Archive;
use super::recalled::Recalled;
use crate::git::{self, Repository};
use crate::judge::{Outcome, Verdict};
use crate::probe::Settings;
use crate::project::Project;
use crate::render::terminal::Page;
use crate::rubric::Rubric;
use crate::scratch::{Origin, Scratch};
use crate::search::read_text;
use crate::text::{self, count, one_line, quoted};

#[derive(Serialize)]
pub(crate) struct Replay {
    name: String,
    commit: String,
    pub(crate) reproduced: bool,
    /// Of this run.
    headline: String,
    recorded_headline: String,
    differences: Vec<Difference>,
    #[serde(skip)]
    provenance: Option<String>,
}

#[derive(Serialize)]
struct Difference {
    id: String,
    recorded: Option<Recalled>,
    outcome: Outcome,
    evidence: String,
}

impl Replay {
    /// `folder` holds the rubrics whose archive it is. The rubric itself need not exist any more.
    pub(crate) fn run(root: &Path, folder: &Path, name: &str, settings: &Settings) -> Result<Self> {
        let (archive, text) = open(folder, name)?;
        let commit = Repository::open(root)?.commit(&archive.commit).with_context(|| {
            format!("{name} was measured on a commit that this clone lacks (`git fetch origin {}` may get it)", archive.commit)
        })?;
        // The root and the rubrics may have been moved since.
        let top = git::checkout_top(root).unwrap_or(root);
        let then = |recorded: &Option<PathBuf>, today: &Path| -> PathBuf {
            recorded.as_ref().map_or(today.to_owned(), |path| top.join(path).components().collect())
        };
        let rubric = then(&archive.folder, folder).join(&archive.rubric);
        let root = then(&archive.root, root);
        let user = Project { root, rubric, reports: Vec::new(), redirect: None };
        let rubric = Rubric::parse(text.into_bytes(), &user.rubric_name())?;
        let scratch = Scratch::new(&user, Origin::Commit(commit.clone()))?;
        let mut subject = scratch.subject(rubric)?;
        // The seals of a rubric outside the checkout are today's.
        subject.dossier.seals.retain(|id| archive.sealed.iter().any(|sealed| sealed == id));
        let report = subject.audit(&[], settings)?;
        let differences = differences(&archive, report.verdicts());
        Ok(Self {
            name: name.to_owned(),
            commit,
            reproduced: differences.is_empty()
                && archive.outcomes.len() == report.verdicts().len()
                && archive.gate_ok == report.gate().passed(),
            headline: report.headline(),
            recorded_headline: archive.headline,
            differences,
            provenance: subject.rubric.provenance.clone(),
        })
    }

    pub(crate) fn write(&self, page: &mut Page) {
        self.provenance.iter().for_each(|provenance| page.field("provenance", provenance));
        page.line(self.headline.bold());
        if self.reproduced {
            return page.line(format_args!("{} {}", self.name, "is reproduced".green().bold()));
        }
        for Difference { id, recorded, outcome, evidence } in &self.differences {
            let recorded = recorded.map_or("nothing".to_owned(), |it| it.to_string());
            page.gap();
            page.line(format_args!(
                "{}  recorded {recorded}, now {}",
                one_line(id).bold(),
                outcome.as_str()
            ));
            page.indented(|page| page.field("evidence", evidence));
        }
        page.gap();
        page.field("recorded", &self.recorded_headline);
        let differing = count(self.differences.len(), "item");
        page.line(format_args!("{} {} ({differing})", self.name, "is different".red().bold()));
    }
}

/// The record, and the text of the rubric that it was made from.
fn open(folder: &Path, name: &str) -> Result<(Archive, String)> {
    let [rubric, record] = Archive::files(folder, name)?;
    if !record.exists() {
        let known = Archive::rubrics_beside(&folder.join(name))?;
        let names = known.iter().filter_map(|file| file.file_stem()?.to_str()).map(quoted);
        match &*names.collect::<Vec<_>>().join(", ") {
            "" => bail!("there is no archive/{name}.json; `rubric-audit archive {name}` makes it"),
            names => bail!("there is no archive/{name}.json; the archive holds {names}"),
        }
    }
    let archive = Archive::load(&record)?;
    let text = read_text(&rubric).with_context(|| format!("cannot read archive/{name}.yml"))?;
    ensure!(
        text::digest(&text) == archive.digest,
        "archive/{name}.yml was edited after it was archived; restore it from git"
    );
    Ok((archive, text))
}

fn differences(archive: &Archive, verdicts: &[Verdict]) -> Vec<Difference> {
    let recorded: HashMap<_, _> = archive.outcomes.iter().map(|it| (&*it.id, it.outcome)).collect();
    let compared = verdicts.iter().map(|verdict| Difference {
        id: verdict.id().to_owned(),
        recorded: recorded.get(verdict.id()).copied(),
        outcome: verdict.outcome(),
        evidence: verdict.account().summary.clone(),
    });
    compared.filter(|it| it.recorded != Some(it.outcome.into())).collect()
}
