//! The audit itself: the program without a command.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use similar::TextDiff;

use super::{Exit, Place, console};
use crate::audit::Subject;
use crate::project::Project;
use crate::render::{Format, Template, terminal};
use crate::report::{Report, Timings};
use crate::text::one_line;
use crate::{atomic, generated};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Audit")]
pub(super) struct Options {
    /// Measure only these items. The report is then partial, and has no verdict
    #[arg(long, value_name = "ID_OR_TAG", value_delimiter = ',', conflicts_with = "gate")]
    only: Vec<String>,
    /// [default: by the extension of --out; else text at a terminal and markdown otherwise]
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the report to this file. Repeat it for several formats from one run
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Render this minijinja template, which is given the JSON report's data
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Write nothing, and exit 1 if an --out file is stale or missing
    #[arg(long, requires = "out", conflicts_with = "timings")]
    check: bool,
    /// Exit 1 unless the gate passes
    #[arg(long)]
    gate: bool,
    /// Run and download nothing: such items are unmeasured. For a stranger's rubric
    #[arg(long)]
    no_exec: bool,
    /// Add what each item cost
    #[arg(long)]
    timings: bool,
    /// Search with this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Options {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        let subject = Subject::load(Project { reports: self.out.clone(), ..place.project()? })?;
        self.refuse_to_overwrite(&subject.project.rubric, "the rubric")?;
        self.template.iter().try_for_each(|file| self.refuse_to_overwrite(file, "the template"))?;
        let template = self.template.as_deref().map(Template::load).transpose()?;

        let report = self.audit(&subject)?;
        let gate_failed = self.gate && !report.gate().passed();
        let is_current = match self.deliver(&report, template.as_ref()) {
            Err(error) if gate_failed && console::is_closed_pipe(&error) => true,
            delivered => delivered?,
        };
        if gate_failed && !io::stdout().is_terminal() {
            console::remark(&terminal::headline(&report));
        }
        Ok(Exit::failed_if(gate_failed || !is_current))
    }

    fn refuse_to_overwrite(&self, input: &Path, what: &str) -> Result<()> {
        let identity = |path: &Path| path.metadata().map(|file| (file.dev(), file.ino())).ok();
        match self
            .out
            .iter()
            .find(|out| identity(out).is_some_and(|out| Some(out) == identity(input)))
        {
            Some(out) => bail!("--out {} would overwrite {what}", out.display()),
            None => Ok(()),
        }
    }

    fn audit(&self, subject: &Subject) -> Result<Report> {
        let mut settings = console::settings(self.no_exec);
        settings.jobs = self.jobs.unwrap_or(settings.jobs);
        let only: Vec<String> =
            self.only.iter().map(|selector| selector.trim().to_owned()).collect();
        subject.audit(&only, &settings)
    }

    fn timings(&self) -> Timings {
        if self.timings { Timings::Shown } else { Timings::Hidden }
    }

    /// Renders for the file `out`, or for standard output.
    fn render(
        &self,
        report: &Report,
        template: Option<&Template>,
        out: Option<&Path>,
    ) -> Result<(String, Format)> {
        let at_terminal = out.is_none() && template.is_none() && io::stdout().is_terminal();
        let format = (self.json.then_some(Format::Json).or(self.format))
            .or_else(|| Format::of_file(out?))
            .or_else(|| template?.format())
            .unwrap_or(if at_terminal { Format::Text } else { Format::Markdown });
        let Some(template) = template else {
            return Ok((format.render(report, self.timings())?, format));
        };
        let rendered = template.render(report, self.timings(), format)?;
        Ok((
            if out.and_then(Format::of_file) == Some(Format::Markdown) {
                generated::marked(rendered)
            } else {
                rendered
            },
            format,
        ))
    }

    /// Prints, writes or checks the report. False means that `--check` found a stale file.
    fn deliver(&self, report: &Report, template: Option<&Template>) -> Result<bool> {
        if self.out.is_empty() {
            match self.render(report, template, None)? {
                (text, Format::Text) => console::print_styled(&text)?,
                (text, _) => console::print(&text)?,
            }
            return Ok(true);
        }
        let for_file = |out: &PathBuf| match self.render(report, template, Some(out))? {
            (text, Format::Text) => Ok(anstream::adapter::strip_str(&text).to_string()),
            (text, _) => Ok(text),
        };
        let rendered = self.out.iter().map(for_file).collect::<Result<Vec<String>>>()?;
        let files: Vec<(&Path, &str)> = self
            .out
            .iter()
            .map(PathBuf::as_path)
            .zip(rendered.iter().map(String::as_str))
            .collect();
        if io::stdout().is_terminal() {
            console::print_styled(&Format::Text.render(report, self.timings())?)?;
        }
        if self.check {
            return files
                .iter()
                .try_fold(true, |all, (path, fresh)| Ok(is_current(path, fresh)? && all));
        }
        atomic::replace_all(&files)?;
        files.iter().for_each(|(path, _)| {
            console::remark(&format!("wrote {}", one_line(&path.to_string_lossy())))
        });
        Ok(true)
    }
}

/// Shows the difference if the file does not hold `fresh`.
fn is_current(path: &Path, fresh: &str) -> Result<bool> {
    let name = one_line(&path.to_string_lossy()).into_owned();
    let (stored, state) = match crate::search::read_text(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => (String::new(), "missing"),
        Ok(stored) if stored == fresh => return Ok(true),
        stored => (stored.with_context(|| format!("cannot read {name}"))?, "stale"),
    };
    let diff = TextDiff::from_lines(&*stored, fresh)
        .unified_diff()
        .header(&name, "what the audit gives now")
        .to_string();
    console::print(&(console::printable(&diff) + "\n"))?;
    console::remark(&format!("{name} is {state}: run the same command without --check"));
    Ok(false)
}
