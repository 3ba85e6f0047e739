//! The report for a person at a terminal: what blocks the gate, then the headline.

use owo_colors::OwoColorize;

use super::page::{Draw, Page, style};
use super::records;
use crate::audit::Report;
use crate::base::generated::HEADING;
use crate::base::text::{count, one_line};
use crate::render::Timings;
use crate::verdict::{Gate, Outcome, Status, Verdict};

pub(crate) fn render(report: &Report, timings: Timings) -> String {
    let (mut page, rubric, score) = (Page::default(), report.rubric(), report.score());
    let (name, file) = (one_line(rubric.title()), one_line(&rubric.name));
    page.line(format_args!("{HEADING}{} ({file})", name.bold()));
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
        let outcome = outcome.style(style(Status::Fail));
        page.line(format_args!("{outcome}  {}", one_line(&objection.id).bold()));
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
            let summary = one_line(&verdict.details().summary);
            page.line(format_args!("{}  {}", title(verdict, timings), summary.dimmed()));
        }
        page.gap();
    }
    report.coverage.iter().for_each(|coverage| coverage.draw(&mut page));
    report.predictions.draw(&mut page);
    records::accepted_reviews(&mut page, &report.reviews);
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
    report.headline_with(|it| it.bold().to_string(), |gate| gate.style(style(status)).to_string())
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
        page.details(label, verdict.details());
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
