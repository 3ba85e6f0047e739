//! A version of a rubric, stored with the commit that it was measured on and what came of that.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recalled::Recalled;
use crate::atomic;
use crate::audit::Subject;
use crate::generated::GENERATOR;
use crate::git::{self, Repository};
use crate::probe::Settings;
use crate::project::Project;
use crate::report::Report;
use crate::search::read_text;
use crate::stored::{self, Record};
use crate::text::{self, quoted};

const FOLDER: &str = "archive";
const MOST_NAME_BYTES: usize = 100;
const MOST_CHANGES_SHOWN: usize = 10;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Archive {
    /// The file name of the rubric that it came from.
    pub(crate) rubric: String,
    /// Where the root and the rubric's folder were then, from the top of the checkout.
    /// Without them, they are taken to be where they are today.
    pub(super) root: Option<PathBuf>,
    pub(super) folder: Option<PathBuf>,
    /// One more than that of any earlier archive. Unlike a time, it is the same in every clone.
    sequence: u64,
    pub(crate) commit: String,
    pub(super) digest: String,
    pub(crate) headline: String,
    pub(super) gate_ok: bool,
    /// The ids that had a seal.
    pub(super) sealed: Vec<String>,
    pub(super) outcomes: Vec<Entry>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) id: String,
    pub(super) outcome: Recalled,
}

impl Record for Archive {
    const FORMAT: &'static str = "archive record";
    const VERSION: u64 = 1;
}

/// The score that an archive recorded.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Milestone {
    name: String,
    implemented: usize,
    /// Implemented and missing claims.
    measured: usize,
    /// Claims and gaps.
    unmeasured: usize,
    #[serde(skip)]
    sequence: u64,
}

impl Archive {
    /// Where the rubric and the record of that name lie, for the rubrics in `folder`.
    pub(crate) fn files(folder: &Path, name: &str) -> Result<[PathBuf; 2]> {
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|it| it.is_alphanumeric() || "._-+".contains(it));
        ensure!(
            is_plain && name.len() <= MOST_NAME_BYTES,
            "{} cannot name an archive: use letters, digits, `.`, `_` and `-`, as in `v1`",
            quoted(name)
        );
        Ok(["yml", "json"].map(|extension| folder.join(FOLDER).join(format!("{name}.{extension}"))))
    }

    /// Audits the commit that is checked out, and stores the rubric with its outcomes.
    pub(crate) fn store(subject: &Subject, name: &str, settings: &Settings) -> Result<Self> {
        let project = &subject.project;
        ensure!(
            project.live_rubric() == project.rubric,
            "{} is archived already",
            subject.rubric.name
        );
        let [copy, record] = Self::files(project.rubric.parent().unwrap_or(&project.root), name)?;
        if let Some(taken) = [&copy, &record].into_iter().find(|it| it.symlink_metadata().is_ok()) {
            bail!("{} already exists, and an archive is never replaced", project.name_of(taken));
        }
        let commit = clean_commit(&project.root)?;
        let bytes = fs::read(&project.rubric).context("cannot read the rubric")?;
        let is_as_loaded = text::decode(bytes.clone()) == subject.rubric.text;
        ensure!(is_as_loaded, "{} changed while it was being read", subject.rubric.name);
        let archive = Self::of(subject, commit, &subject.audit(&[], settings)?);
        let written = archive.to_file()?;
        atomic::create(&copy, &bytes)?;
        atomic::create(&record, written.as_bytes())
            .inspect_err(|_| drop(fs::remove_file(&copy)))?;
        Ok(archive)
    }

    fn of(subject: &Subject, commit: String, report: &Report) -> Self {
        let (dossier, file) = (&subject.dossier, subject.project.rubric.file_name());
        let (project, outcomes) = (&subject.project, report.verdicts().iter());
        let top = git::checkout_top(&project.root).unwrap_or(&project.root);
        let from_top = |path: &Path| path.strip_prefix(top).map(Path::to_owned).ok();
        Self {
            rubric: file.unwrap_or_default().to_string_lossy().into_owned(),
            root: from_top(&project.root),
            folder: project.rubric.parent().and_then(from_top),
            sequence: dossier.archives.last().map_or(1, |last| last.sequence.saturating_add(1)),
            commit,
            digest: subject.rubric.digest.clone(),
            headline: report.headline(),
            gate_ok: report.gate().passed(),
            sealed: dossier.seals.iter().map(|seal| seal.id.clone()).collect(),
            outcomes: outcomes
                .map(|it| Entry { id: it.id().to_owned(), outcome: it.outcome().into() })
                .collect(),
        }
    }

    pub(super) fn load(record: &Path) -> Result<Self> {
        let name = Path::new(FOLDER).join(record.file_name().unwrap_or_default());
        let archive = Self::read(record, &name.to_string_lossy())?;
        let is_file_name = Path::new(&archive.rubric).file_name() == Some(archive.rubric.as_ref());
        let mut steps = archive.folder.iter().chain(&archive.root).flat_map(|it| it.components());
        let is_inside = steps.all(|step| matches!(step, Component::Normal(_)));
        ensure!(
            is_file_name && is_inside,
            "{} names no rubric; restore it from git",
            name.display()
        );
        Ok(archive)
    }

    /// The record of this rubric, if it is an archived one.
    pub(crate) fn of_rubric(rubric: &Path) -> Result<Option<Self>> {
        let record = rubric.with_extension("json");
        let is_in_archive = rubric.parent().is_some_and(|folder| folder.ends_with(FOLDER));
        (is_in_archive && record != rubric && is_record(&record))
            .then(|| Self::load(&record))
            .transpose()
    }

    /// The archived rubrics beside a live one, whichever rubric they came from.
    pub(crate) fn rubrics_beside(live: &Path) -> io::Result<Vec<PathBuf>> {
        let records = stored::files_in(&live.with_file_name(FOLDER))?;
        Ok(records.iter().filter(|it| is_record(it)).map(|it| it.with_extension("yml")).collect())
    }

    /// The archives of the project's rubric, oldest first.
    pub(super) fn history(project: &Project) -> Result<Vec<Milestone>> {
        let (live, mut history) = (project.live_rubric(), Vec::new());
        for rubric in Self::rubrics_beside(&live).context("cannot list the rubric's archive")? {
            let archive = Self::load(&rubric.with_extension("json"))?;
            if live.ends_with(&archive.rubric) {
                history.push(archive.milestone(&rubric));
            }
        }
        history.sort_by_key(|milestone| milestone.sequence);
        Ok(history)
    }

    fn milestone(&self, rubric: &Path) -> Milestone {
        let with = |outcome| self.outcomes.iter().filter(|it| it.outcome == outcome).count();
        Milestone {
            name: rubric.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            implemented: with(Recalled::Implemented),
            measured: with(Recalled::Implemented) + with(Recalled::Missing),
            unmeasured: with(Recalled::Unmeasured),
            sequence: self.sequence,
        }
    }
}

/// Whether a JSON file is, or was, a record of ours. A folder called `archive` may hold others.
fn is_record(file: &Path) -> bool {
    read_text(file).map_or(file.exists(), |text| {
        let is_cut_short = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err();
        let is_marked = text.contains(GENERATOR) && text.contains(Archive::FORMAT);
        is_marked || is_cut_short && file.with_extension("yml").exists()
    })
}

/// The commit that is checked out, if the working tree is that and nothing else.
fn clean_commit(root: &Path) -> Result<String> {
    let repository = Repository::open(root).context("an archive names a commit")?;
    let status = ["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"];
    let changes = repository.ask(&status)?;
    if !changes.is_empty() {
        let shown: Vec<&str> = changes.lines().take(MOST_CHANGES_SHOWN).collect();
        bail!(
            "there are uncommitted changes, which nobody could replay; commit them first:\n{}",
            shown.join("\n")
        );
    }
    // `git status` takes these files' word for it.
    let listed = repository.ask(&["ls-files", "-v", ":/"])?;
    let is_hidden = |line: &&str| {
        line.starts_with(char::is_lowercase)
            || line.strip_prefix("S ").is_some_and(|file| root.join(file).exists())
    };
    if let Some((_, file)) = listed.lines().find(is_hidden).and_then(|line| line.split_once(' ')) {
        bail!(
            "git was told to overlook changes to {file}, so it may be uncommitted; undo that with `git update-index`"
        );
    }
    repository.commit("HEAD").context("nothing is committed yet")
}
