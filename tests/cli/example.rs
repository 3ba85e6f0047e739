//! The project that the README audits.

use crate::support::{Project, has};

#[test]
fn the_example_shows_passes_a_red_with_a_rationale_and_a_gap() {
    let report = Project::copy_of("examples/agent-loop").run(&["--gate"]).exits(1).out;
    has(&report, &["7/8 (88%)", "1 declared gaps", "1 unmeasured", "2 proven", "**Rationale:**"]);
}
