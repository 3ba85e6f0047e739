//! The report for a person at a terminal: what blocks the gate, then the headline.

use std::fmt::Display;

use owo_colors::{OwoColorize, Style};

use crate::generated::HEADING;
use crate::judge::{Outcome, Status, Verdict};
use crate::probe::Account;
use crate::report::{Report, Timings};
use crate::score::Gate;
use crate::text::{count, one_line};

/// Lines of styled text.
#[derive(Default)]
pub(crate) struct Page {
    text: String,
    pub(crate) indent: usize,
}

impl Page {
    /// Adds a line that is already safe to print.
    pub(crate) fn line(&mut self, line: impl Display) {
        self.text += &format!("{:1$}{line}\n", "", self.indent);
    }

    /// Leaves one empty line before whatever comes next.
    pub(crate) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub(crate) fn field(&mut self, label: &str, words: &str) {
        self.line(format_args!("{} {}", format!("{label}:").dimmed(), one_line(words)));
    }

    /// The bar keeps what a process printed from passing for a line of the report.
    pub(crate) fn account(&mut self, label: &str, account: &Account) {
        self.field(label, &account.sentence());
        for printed in account.output.lines() {
            self.line(format_args!("  {} {}", "│".dimmed(), one_line(printed)));
        }
    }

    pub(crate) fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += 2;
        write(self);
        self.indent -= 2;
    }

    pub(crate) fn finish(self) -> String {
        self.text
    }
}

pub(super) fn render(report: &Report, timings: Timings) -> String {
    let (mut page, rubric, score) = (Page::default(), report.rubric(), report.score());
    page.line(format_args!(
        "{HEADING}{} ({})",
        one_line(rubric.title()).bold(),
        one_line(&rubric.name)
    ));
    if let Some(provenance) = &rubric.provenance {
        page.field("provenance", provenance);
    }
    for verdict in report.blocking() {
        page.gap();
        verdict_in_full(&mut page, verdict, timings);
    }
    for objection in report.objections() {
        page.gap();
        let outcome = format!("✗ {}", objection.outcome);
        page.line(format_args!(
            "{}  {}",
            outcome.style(style(Status::Fail)),
            one_line(&objection.id).bold()
        ));
        page.indented(|page| {
            page.field("evidence", &objection.summary);
            page.field("why", &objection.why);
            page.field("how", &objection.how);
        });
    }
    page.gap();
    // Beside something that blocks, a list of greens would only push it off the screen.
    if report.blocking().count() + report.objections().len() == 0 || timings == Timings::Shown {
        for verdict in report.verdicts().iter().filter(|verdict| verdict.outcome().is_green()) {
            page.line(format_args!(
                "{}  {}",
                title(verdict, timings),
                one_line(&verdict.account().summary).dimmed()
            ));
        }
        page.gap();
    }
    report.scrutiny.write(&mut page);
    report.reviews.write(&mut page);
    page.gap();
    let open_gaps =
        report.verdicts().iter().filter(|verdict| verdict.outcome() == Outcome::GapOpen).count();
    let read = score.implemented - score.executed;
    page.line(format_args!(
        "{} implemented ({} executed, {read} only read), {} still open",
        count(score.implemented, "claim"),
        score.executed,
        count(open_gaps, "gap"),
    ));
    page.line(headline(report));
    page.finish()
}

pub(crate) fn headline(report: &Report) -> String {
    let status = match report.gate() {
        Gate::Passed(_) => Status::Pass,
        Gate::Failed => Status::Fail,
        Gate::Partial => Status::Unmeasured,
    };
    report.headline_with(
        |fraction| fraction.bold().to_string(),
        |gate| gate.style(style(status)).to_string(),
    )
}

pub(crate) fn style(status: Status) -> Style {
    match status {
        Status::Pass => Style::new().green().bold(),
        Status::Fail => Style::new().red().bold(),
        Status::Unmeasured => Style::new().yellow().bold(),
    }
}

/// "✗ missing  takeover".
pub(crate) fn title(verdict: &Verdict, timings: Timings) -> String {
    let outcome = verdict.outcome();
    let mark = match outcome {
        Outcome::Implemented => '✓',
        Outcome::GapOpen => '○',
        Outcome::Missing | Outcome::GapClosed => '✗',
        Outcome::Unmeasured => '?',
    };
    let cost = match timings {
        Timings::Shown => format!(" ({:.3} s)", verdict.cost().as_secs_f64()),
        Timings::Hidden => String::new(),
    };
    let outcome = format!("{mark} {}", outcome.as_str()).style(style(outcome.status())).to_string();
    format!("{outcome}  {}{cost}", one_line(verdict.id()).bold())
}

fn verdict_in_full(page: &mut Page, verdict: &Verdict, timings: Timings) {
    let item = verdict.item();
    page.line(title(verdict, timings));
    page.indented(|page| {
        page.field(if item.expect.is_claim() { "claim" } else { "declared absent" }, &item.claim);
        let label =
            if verdict.outcome() == Outcome::Unmeasured { "could not look" } else { "evidence" };
        page.account(label, verdict.account());
        let notes = [
            ("gap note", &item.gap_note),
            ("rationale", &item.rationale),
            ("why", &item.why),
            ("how", &item.how),
        ];
        for (label, words) in notes {
            words.iter().for_each(|words| page.field(label, words));
        }
    });
}
