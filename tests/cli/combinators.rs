//! `all`, `any`, `not` and `todo`.

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, column, grep, has, item};

const YES: &str = "{type: file, path: a}";
const NO: &str = "{type: file, path: b}";
const LOST: &str = "{type: todo}";

#[test]
fn logic_has_three_values() {
    let project = Project::with(&[("a", "")]);
    for (parts, all, any) in [
        ([YES, YES], Found, Found),
        ([YES, NO], NotFound, Found),
        ([NO, NO], NotFound, NotFound),
        ([LOST, YES], Unknown, Found),
        ([LOST, NO], NotFound, Unknown),
        ([LOST, LOST], Unknown, Unknown),
    ] {
        project.observes(all, &format!("{{type: all, of: [{}]}}", parts.join(", ")));
        project.observes(any, &format!("{{type: any, of: [{}]}}", parts.join(", ")));
    }
    for (part, not) in [(YES, NotFound), (NO, Found), (LOST, Unknown)] {
        project.observes(not, &format!("{{type: not, of: {part}}}"));
    }
}

#[test]
fn a_green_is_executed_only_if_an_executed_part_made_it_green() {
    let project = Project::with(&[("a", "")]);
    let both = |kind: &str, run: &str| {
        format!("{{type: {kind}, of: [{YES}, {{type: command, run: '{run}'}}]}}")
    };
    project.rubric(&[
        item("a", &both("any", "false"), ""),
        item("b", &both("any", "true"), ""),
        item("c", &both("all", "true"), ""),
    ]);
    let report = project.audit(&[]);
    assert_eq!(column(&report["results"], "basis"), ["read", "executed", "executed"]);
    assert_eq!(report["executed"], 2);
}

#[test]
fn all_cites_each_of_its_parts() {
    let project = Project::with(&[("src/a.py", "one = 1\ntwo = 2\n")]);
    let evidence =
        project.observes(Found, &format!("{{type: all, of: [{}, {}]}}", grep("one"), grep("two")));
    has(&evidence, &["src/a.py:1", "src/a.py:2"]);
}
