//! The audit itself: the program without a command.

mod delivery;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use super::{Exit, Place, console};
use crate::audit::Subject;
use crate::project::Project;
use crate::render::{Format, Template, terminal};
use crate::report::{Report, Timings};
use crate::{git, links};
use delivery::Delivery;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Audit")]
pub(super) struct Options {
    /// Measure only these items. The report is then partial, and has no verdict
    #[arg(long, value_name = "ID_OR_TAG", conflicts_with = "gate")]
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
        self.out.iter().try_for_each(|out| self.refuse_to_overwrite(out, &subject))?;
        let template = self.template.as_deref().map(Template::load).transpose()?;

        let report = self.audit(&subject)?;
        let root = &subject.project.root;
        let delivery = Delivery {
            report: &report,
            format: self.json.then_some(Format::Json).or(self.format),
            template,
            timings: if self.timings { Timings::Shown } else { Timings::Hidden },
            root_in_checkout: git::checkout_top(root)
                .and_then(|top| root.strip_prefix(top).ok())
                .unwrap_or(Path::new("")),
        };
        let gate_failed = self.gate && !report.gate().passed();
        let delivered = match &self.out[..] {
            [] => delivery.print().map(|()| Exit::Done),
            files if self.check => {
                delivery.check(files).map(|is_current| Exit::failed_if(!is_current))
            }
            files => delivery.write(files).map(|()| Exit::Done),
        };
        if gate_failed && !io::stdout().is_terminal() {
            console::remark(&terminal::headline(&report));
        }
        match delivered {
            Err(error) if !(gate_failed && console::is_closed_pipe(&error)) => Err(error),
            Ok(exit) if !gate_failed => Ok(exit),
            _ => Ok(Exit::Failed),
        }
    }

    fn refuse_to_overwrite(&self, out: &Path, subject: &Subject) -> Result<()> {
        if out == Path::new("-") {
            bail!("--out takes a file; leave it out to print the report");
        }
        let Subject { project, rubric, .. } = subject;
        let place = links::real(out).with_context(|| format!("cannot write {}", out.display()))?;
        let identity = |path: &Path| path.metadata().map(|file| (file.dev(), file.ino())).ok();
        let sources = rubric.source.files.iter().map(|file| project.root.join(file.as_path()));
        let inputs = [(project.rubric.clone(), "the rubric")]
            .into_iter()
            .chain(self.template.clone().map(|file| (file, "the template")))
            .chain(sources.map(|file| (file, "the rubric's source")))
            .chain(project.stored_paths().into_iter().map(|it| (it, "a seal, review or archive")));
        for (input, what) in inputs {
            if place.starts_with(&input)
                || identity(&place).is_some_and(|it| Some(it) == identity(&input))
            {
                bail!("--out {} would overwrite {what}", out.display());
            }
        }
        Ok(())
    }

    fn audit(&self, subject: &Subject) -> Result<Report> {
        let mut settings = console::settings(self.no_exec);
        settings.jobs = self.jobs.unwrap_or(settings.jobs);
        subject.audit(&self.only, &settings)
    }
}
