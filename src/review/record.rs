//! A review as it is stored, and what its signature covers.

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::{Answer, ssh};
use crate::audit::Subject;
use crate::rubric::{Review, Reviewer};
use crate::stored::{self, Record};

#[derive(Serialize, Deserialize)]
pub(super) struct Signed {
    #[serde(flatten)]
    pub(super) statement: Statement,
    pub(super) signature: String,
}

/// All of it is signed, as compact JSON with the keys in this order.
#[derive(Serialize, Deserialize)]
pub(super) struct Statement {
    /// The rubric's file name, less its extension.
    pub(super) rubric: String,
    pub(super) id: String,
    pub(super) question: String,
    pub(super) digest: String,
    #[serde(flatten)]
    pub(super) answer: Answer,
    /// Whether the judge gave the answer. It is then a model's, whoever holds the key.
    pub(super) by_judge: bool,
    /// The digests that were reviewed before, which the judge is not asked about again.
    pub(super) earlier: Vec<String>,
}

impl Record for Signed {
    const FORMAT: &'static str = "review";
    const VERSION: u64 = 1;
}

impl Statement {
    pub(super) fn message(&self) -> Result<Vec<u8>> {
        Ok(serde_json::to_vec(self)?)
    }
}

impl Signed {
    pub(super) fn path(subject: &Subject, review: &Review) -> PathBuf {
        subject.project.state_folder("reviews").join(stored::file_name(&review.id))
    }

    pub(super) fn load(subject: &Subject, review: &Review) -> Result<Option<Self>> {
        let name = format!("reviews/{}/{}", rubric_name(subject), stored::file_name(&review.id));
        let path = Self::path(subject, review);
        // Reading a named pipe would wait for ever.
        match path.metadata().and_then(|it| it.is_file().then(|| fs::read(&path)).transpose()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => {
                let bytes = read.with_context(|| format!("cannot read {name}"))?;
                let bytes = bytes.with_context(|| format!("{name} is not a file"))?;
                Self::from_file(bytes, &name).map(Some)
            }
        }
    }

    /// Who signed this as an answer to that review.
    pub(super) fn signer<'s>(&self, subject: &'s Subject, review: &Review) -> Result<&'s Reviewer> {
        if self.statement.rubric != rubric_name(subject) || self.statement.id != review.id {
            bail!("the record was signed for another review");
        }
        let reviewers = &subject.rubric.guard.reviewers;
        ssh::signer(reviewers, &self.statement.message()?, &self.signature)?
            .context("the record does not bear the signature of anyone in `reviewers`")
    }
}

/// An archived rubric goes by the name of the one that it came from.
pub(super) fn rubric_name(subject: &Subject) -> String {
    let folder = subject.project.state_folder("reviews");
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
