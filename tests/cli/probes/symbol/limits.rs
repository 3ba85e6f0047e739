//! Every parse has a budget.

use super::symbol;
use crate::support::{Project, has, item};

/// Audits one symbol in these files, with 512 MiB of memory.
fn capped_report(files: &[(&str, &str)]) -> String {
    let project = Project::with(files);
    project.rubric(&[item("a", &symbol("needle", ""), "")]);
    project.shell("ulimit -d 524288 && rubric-audit --jobs 2").exits(0).out
}

#[test]
fn a_tree_that_would_not_fit_is_unmeasured() {
    let table = format!("int a[] = {{needle,{}}};\n", "1,".repeat(1_000_000));
    let nested = format!("int a = needle{}", "(".repeat(2_000_000));
    has(
        &capped_report(&[("src/a.c", &table), ("src/b.c", &nested)]),
        &["1 unmeasured", "over the limit of"],
    );
}

#[test]
fn long_runs_and_long_chains_are_within_the_budget() {
    let comments = format!("def needle():\n  a = 1\n{}  return a\n", "  # old\n".repeat(40_000));
    let chain = format!("function needle() {{ a{} }}\n", ".b()".repeat(40_000));
    for file in [("src/a.py", &*comments), ("src/a.js", &chain)] {
        has(&capped_report(&[file]), &["1/1"]);
    }
}

#[test]
fn a_lexer_that_keeps_reading_ahead_is_stopped() {
    let text = format!("def needle():\n  a = 1\n{}  return a\n", "  # ''' \n".repeat(40_000));
    has(&capped_report(&[("src/a.py", &text)]), &["1 unmeasured", "over the limit of"]);
}
