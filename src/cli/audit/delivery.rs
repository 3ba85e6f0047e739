//! Prints a report, writes it to files, or checks that the files already hold it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use similar::TextDiff;

use crate::cli::console;
use crate::render::{Format, Template};
use crate::report::{Report, Timings};
use crate::search::read_text;
use crate::text::{decode, one_line};
use crate::{atomic, generated};

/// After this, a longer diff than necessary will do.
const DIFF_DEADLINE: Duration = Duration::from_secs(2);

pub(super) struct Delivery<'r> {
    pub(super) report: &'r Report,
    /// The format that the user named, if any.
    pub(super) format: Option<Format>,
    pub(super) template: Option<Template>,
    pub(super) timings: Timings,
    pub(super) root_in_checkout: &'r Path,
}

impl Delivery<'_> {
    pub(super) fn print(&self) -> Result<()> {
        let for_a_person = self.template.is_none() && io::stdout().is_terminal();
        match self.format_for(None).unwrap_or(if for_a_person {
            Format::Text
        } else {
            Format::Markdown
        }) {
            Format::Text => console::print_styled(&self.render(Format::Text)?),
            format => console::print(&self.render(format)?),
        }
    }

    pub(super) fn write(&self, files: &[PathBuf]) -> Result<()> {
        let contents = self.contents(files)?;
        atomic::replace_all(
            &files
                .iter()
                .map(PathBuf::as_path)
                .zip(contents.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )?;
        files.iter().for_each(|file| {
            console::remark(&format!("wrote {}", one_line(&file.to_string_lossy())))
        });
        Ok(())
    }

    /// Whether every file is current. It shows the difference for each that is not.
    pub(super) fn check(&self, files: &[PathBuf]) -> Result<bool> {
        let mut pairs = files.iter().zip(self.contents(files)?);
        pairs.try_fold(true, |all, (file, fresh)| Ok(is_current(file, fresh)? && all))
    }

    fn format_for(&self, file: Option<&Path>) -> Option<Format> {
        self.format.or_else(|| Format::of_file(file?)).or_else(|| self.template.as_ref()?.format())
    }

    fn render(&self, format: Format) -> Result<String> {
        match &self.template {
            Some(template) => template.render(self.report, self.timings, format),
            None => format.render(self.report, self.timings, self.root_in_checkout),
        }
    }

    /// What each file is to hold. A person at a terminal is shown the verdicts too.
    fn contents(&self, files: &[PathBuf]) -> Result<Vec<String>> {
        if io::stdout().is_terminal() {
            console::print_styled(&Format::Text.render(
                self.report,
                self.timings,
                self.root_in_checkout,
            )?)?;
        }
        let content = |file: &PathBuf| {
            let format = self.format_for(Some(file)).unwrap_or(Format::Markdown);
            let rendered = self.render(format)?;
            Ok(match format {
                Format::Text => anstream::adapter::strip_str(&rendered).to_string(),
                _ if format.is_markup() && Format::of_file(file) == Some(format) => {
                    generated::marked(rendered)
                }
                _ => rendered,
            })
        };
        files.iter().map(content).collect()
    }
}

fn is_current(file: &Path, fresh: String) -> Result<bool> {
    // Decoded alike, so that a checkout with other line ends is not stale.
    let (name, fresh) =
        (one_line(&file.to_string_lossy()).into_owned(), decode(fresh.into_bytes()));
    let (stored, state) = match read_text(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => (String::new(), "missing"),
        Ok(stored) if stored == fresh => return Ok(true),
        stored => (stored.with_context(|| format!("cannot read {name}"))?, "stale"),
    };
    let diff = TextDiff::configure().timeout(DIFF_DEADLINE).diff_lines(&stored, &fresh);
    let diff = diff.unified_diff().header(&name, "what the audit gives now").to_string();
    console::print(&(console::printable(&diff) + "\n"))?;
    console::remark(&format!("{name} is {state}: run the same command without --check"));
    Ok(false)
}
