//! Takes a reviewer's answer, checks it and signs it.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::material::Material;
use super::record::{self, Signed, Statement};
use super::{Standing, judge, ssh};
use crate::atomic;
use crate::audit::Subject;
use crate::path::RootPath;
use crate::probe::Settings;
use crate::rubric::{Review, TOP_SCORE};
use crate::search::Location;
use crate::stored::Record;
use crate::text::{nearest, quoted};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) score: u32,
    /// Each is `PATH:LINE`.
    pub(crate) citations: Vec<String>,
    pub(crate) note: Option<String>,
}

pub(crate) enum Scorer<'s> {
    /// Whoever holds the key has answered.
    Signer(Answer),
    Judge(&'s Settings),
}

/// Writes the record of one review. It writes none that would not count.
pub(crate) fn sign(
    subject: &Subject,
    id: &str,
    key: &Path,
    scorer: Scorer<'_>,
) -> Result<Standing> {
    let review = find(subject, id)?;
    let material = Material::of(subject, review)?;
    let by_judge = matches!(scorer, Scorer::Judge(_));
    let previous = match Signed::load(subject, review) {
        // A reviewer may sign over a damaged record. The judge may not forget what it was asked.
        Err(_) if !by_judge => None,
        loaded => loaded?.map(|signed| signed.statement),
    };
    let mut earlier = previous.map_or_else(Vec::new, |it| [it.earlier, vec![it.digest]].concat());
    let answer = match scorer {
        Scorer::Signer(answer) => answer.checked(&subject.project.root)?,
        Scorer::Judge(settings) => {
            super::require_author(review, true)?;
            require_reviewer(subject, key)?;
            judge::ask(subject, review, &material, &earlier, settings)?
        }
    };
    earlier.retain(|digest| *digest != material.digest);
    let statement = Statement {
        rubric: record::rubric_name(subject),
        id: review.id.clone(),
        question: review.question.clone(),
        digest: material.digest,
        answer,
        by_judge,
        earlier,
    };
    let signed = Signed { signature: ssh::sign(key, &statement.message()?)?, statement };
    let standing = Standing::by(&signed, subject, review).context("nothing was written")?;
    atomic::replace_all(&[(&Signed::path(subject, review), &signed.to_file()?)])?;
    Ok(standing)
}

fn find<'s>(subject: &'s Subject, id: &str) -> Result<&'s Review> {
    let reviews = &subject.rubric.guard.reviews;
    reviews.iter().find(|review| review.id == id).with_context(|| {
        let hint = nearest(id, reviews.iter().map(|review| &*review.id));
        let hint = hint.map(|id| format!("; did you mean {}?", quoted(id))).unwrap_or_default();
        format!("no review in {} has the id {}{hint}", subject.rubric.name, quoted(id))
    })
}

/// Tries the key, so that the judge's one answer is not lost for want of a signature.
fn require_reviewer(subject: &Subject, key: &Path) -> Result<()> {
    let trial = b"not a review";
    let signer = ssh::signer(&subject.rubric.guard.reviewers, trial, &ssh::sign(key, trial)?)?;
    signer.map(drop).with_context(|| format!("{} is not a key in `reviewers`", key.display()))
}

impl Answer {
    /// With its citations in their plain form, if they all exist.
    pub(super) fn checked(self, root: &Path) -> Result<Self> {
        if self.score > TOP_SCORE {
            bail!("a score is 0, 1 or 2, not {}", self.score);
        }
        if self.citations.is_empty() {
            bail!("a score needs at least one citation");
        }
        let citations = self.citations.iter().map(|citation| cited(root, citation));
        Ok(Self { citations: citations.collect::<Result<_>>()?, ..self })
    }
}

fn cited(root: &Path, citation: &str) -> Result<String> {
    let parts = citation.trim().rsplit_once(':');
    let parts = parts.and_then(|(path, line)| Some((RootPath::new(path)?, line.parse().ok()?)));
    let (path, line) = parts.with_context(|| {
        format!("the citation {} is not PATH:LINE, with PATH from the root", quoted(citation))
    })?;
    let location = Location::quote(root, path.as_path(), line);
    let location =
        location.with_context(|| format!("the cited line {} does not exist", quoted(citation)))?;
    Ok(location.to_string())
}
