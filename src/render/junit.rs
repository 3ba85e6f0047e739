//! JUnit XML. Nothing is ever `skipped`: CI systems count a skip as harmless.

use super::xml::escape;
use crate::generated::COMMENT;
use crate::judge::Outcome;
use crate::report::{Blocker, Report, Timings};
use crate::text::one_line;

pub(super) fn render(report: &Report, timings: Timings) -> String {
    let rubric = report.rubric();
    let attribute = |text: &str| escape(&one_line(text));
    let case = |class: &str, name: &str, time: String, blocker: Option<Blocker<'_>>| {
        let body = blocker
            .map_or("/>".to_owned(), |it| format!(">\n      {}\n    </testcase>", problem(&it)));
        format!(
            "    <testcase classname=\"{}\" name=\"{}\"{time}{body}\n",
            attribute(class),
            attribute(name)
        )
    };
    let items = report.verdicts().iter().map(|verdict| {
        let time = match timings {
            Timings::Shown => format!(" time=\"{:.3}\"", verdict.cost().as_secs_f64()),
            Timings::Hidden => String::new(),
        };
        let blocker = (!verdict.outcome().is_green()).then(|| Blocker::of_verdict(verdict));
        case(
            verdict.item().section.as_deref().unwrap_or(rubric.title()),
            verdict.id(),
            time,
            blocker,
        )
    });
    let objections = report
        .objections()
        .iter()
        .map(|it| case("gate", &it.id, String::new(), Some(Blocker::of_objection(it))));
    let cases: Vec<String> = items.chain(objections).collect();

    let errors = report.blockers().filter(is_error).count();
    let failures = report.blockers().count() - errors;
    let totals = format!(
        r#"name="{}" tests="{}" failures="{failures}" errors="{errors}""#,
        attribute(rubric.title()),
        cases.len()
    );
    let property = |name: &str, value: &str| {
        format!("      <property name=\"{name}\" value=\"{}\"/>\n", attribute(value))
    };
    let provenance =
        rubric.provenance.as_deref().map(|text| property("provenance", text)).unwrap_or_default();
    let (headline, cases) = (property("headline", &report.headline()), cases.concat());
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {totals}>
  <testsuite {totals}>
    <properties>
{provenance}{headline}    </properties>
{cases}  </testsuite>
</testsuites>
{COMMENT}
"#
    )
}

fn is_error(blocker: &Blocker<'_>) -> bool {
    blocker.outcome == Outcome::Unmeasured.as_str()
}

fn problem(blocker: &Blocker<'_>) -> String {
    let element = if is_error(blocker) { "error" } else { "failure" };
    let (kind, message) = (blocker.outcome, escape(&one_line(&blocker.error)));
    format!(
        r#"<{element} type="{kind}" message="{message}">{}</{element}>"#,
        escape(&blocker.in_full())
    )
}
