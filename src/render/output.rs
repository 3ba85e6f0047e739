//! A report for `--out`: what each file is to hold, and whether it may be written or is stale.

use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use similar::TextDiff;

use super::{Format, Template, Timings};
use crate::audit::{Report, Subject};
use crate::base::{encoding::decode, generated, text::one_line};
use crate::git;
use crate::os::{is_same_file, links, read_text};
use crate::records::places;

/// After this, a longer diff than necessary will do.
const DIFF_DEADLINE: Duration = Duration::from_secs(2);

/// How the user asked for a report.
pub(crate) struct Output<'o> {
    /// The format that was named, if any.
    pub(crate) format: Option<Format>,
    pub(crate) template: Option<Template>,
    pub(crate) timings: Timings,
    pub(crate) root: &'o Path,
}

impl Output<'_> {
    pub(crate) fn format_for(&self, file: Option<&Path>) -> Option<Format> {
        self.format.or_else(|| Format::of_file(file?)).or_else(|| self.template.as_ref()?.format())
    }

    pub(crate) fn render(&self, report: &Report, format: Format) -> Result<String> {
        let in_checkout =
            git::checkout_top(self.root).and_then(|top| self.root.strip_prefix(top).ok());
        match &self.template {
            Some(template) => template.render(report, self.timings, format),
            None => format.render(report, self.timings, in_checkout.unwrap_or(Path::new(""))),
        }
    }

    pub(crate) fn content(&self, report: &Report, file: &Path) -> Result<String> {
        let format = self.format_for(Some(file)).unwrap_or(Format::Markdown);
        let rendered = self.render(report, format)?;
        Ok(match format {
            Format::Text => anstream::adapter::strip_str(&rendered).to_string(),
            _ if format.is_markup() && Format::of_file(file) == Some(format) => {
                generated::marked(rendered)
            }
            _ => rendered,
        })
    }
}

/// A file that does not hold what the audit gives now.
pub(crate) struct Outdated {
    pub(crate) diff: String,
    pub(crate) advice: String,
}

pub(crate) fn compare(file: &Path, fresh: &str) -> Result<Option<Outdated>> {
    // Decoded alike, so that a checkout with other line ends is not stale.
    let (name, fresh) = (one_line(&file.to_string_lossy()).into_owned(), decode(fresh));
    let (stored, state) = match read_text(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => (String::new(), "missing"),
        Ok(stored) if stored == fresh => return Ok(None),
        stored => (stored.with_context(|| format!("cannot read {name}"))?, "stale"),
    };
    let diff = TextDiff::configure().timeout(DIFF_DEADLINE).diff_lines(&stored, &fresh);
    Ok(Some(Outdated {
        diff: diff.unified_diff().header(&name, "what the audit gives now").to_string(),
        advice: format!("{name} is {state}: run the same command without --check"),
    }))
}

pub(crate) fn refuse_to_overwrite(
    out: &Path,
    template: Option<&Path>,
    subject: &Subject,
) -> Result<()> {
    if out == Path::new("-") {
        bail!("--out takes a file; leave it out to print the report");
    }
    let Subject { project, rubric, .. } = subject;
    let place = links::real(out).with_context(|| format!("cannot write {}", out.display()))?;

    let sources = rubric.source.files.iter().map(|file| project.root.join(file.as_path()));
    let mut inputs = vec![(project.rubric.clone(), "the rubric")];
    inputs.extend(template.map(|file| (file.to_owned(), "the template")));
    inputs.extend(sources.map(|file| (file, "the rubric's source")));
    inputs.extend(
        places::stored_paths(project).into_iter().map(|it| (it, "a seal, review or archive")),
    );
    for (input, what) in inputs {
        if place.starts_with(&input) || is_same_file(&place, &input) {
            bail!("--out {} would overwrite {what}", out.display());
        }
    }
    Ok(())
}
