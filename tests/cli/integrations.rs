//! The GitHub action's script, and the hooks for pre-commit.

use crate::support::{Project, Run, grep, has, item, lacks, repository};

const SOURCE: (&str, &str) = ("src/a.py", "needle = 1\n");

/// Runs the action with these inputs over its defaults, and returns its summary too.
fn action(project: &Project, inputs: &str) -> (Run, String) {
    project.write("../summary", "");
    let defaults =
        "AUDIT_ROOT=. AUDIT_RUBRIC= AUDIT_CHECK= AUDIT_BASE= AUDIT_GATE=false AUDIT_TRUSTED=";
    let script = repository("scripts/action");
    let run = project.shell(&format!(
        "GITHUB_STEP_SUMMARY=../summary {defaults} {inputs} bash '{}'",
        script.display()
    ));
    (run, project.read("../summary"))
}

#[test]
fn the_action_reports_a_red_rubric_and_fails_only_on_request() {
    let project = Project::with(&[SOURCE]);
    let counted = item("counted", "{type: command, run: 'printf x >> ../runs'}", "");
    project
        .rubric(&[counted, item("red", &grep("other"), "")])
        .run(&["--out", "AUDIT.md"])
        .exits(0);
    let (run, summary) = action(project.write("../runs", ""), "AUDIT_CHECK=AUDIT.md");
    has(&run.exits(0).out, &["\n::error file=rubrics/r.yml,line=3"]);
    has(&summary, &["**Conformance: 1/2 (50%)**"]);
    assert_eq!(project.read("../runs"), "x");

    has(&action(&project, "AUDIT_GATE=true").0.exits(1).out, &["::error::the gate"]);
    action(&project, "AUDIT_GATE=yes").0.exits(2);
    action(&project, "AUDIT_RUBRIC=gone.yml").0.exits(2);
    project.write("src/b.py", "other = 1\n");
    has(&action(&project, "AUDIT_CHECK=AUDIT.md AUDIT_GATE=true").0.exits(1).out, &["is stale"]);
}

#[test]
fn the_action_fetches_the_base_and_holds_the_rubric_to_it() {
    let project = Project::with(&[SOURCE]);
    let base = project
        .rubric(&[item("a", &grep("needle"), ""), item("dropped", &grep("other"), "")])
        .commit();
    project.rubric(&[item("a", &grep("needle"), "")]).commit();
    project.shell("git clone -q --depth 1 file://$PWD ../shallow").exits(0);
    let (run, summary) =
        action(&project, &format!("AUDIT_ROOT=../shallow AUDIT_BASE={base} AUDIT_GATE=true"));
    has(&run.exits(1).out, &["::error::the diff", "::error::the gate"]);
    has(&summary, &["dropped", "softened"]);
    lacks(&action(&project, "AUDIT_BASE=HEAD AUDIT_GATE=true").0.exits(0).out, &["::error"]);
}

#[test]
#[ignore = "needs pre-commit: run scripts/test"]
fn pre_commit_refuses_a_red_commit() {
    let hooks = Project::new();
    let manifest = std::fs::read(repository(".pre-commit-hooks.yaml")).unwrap();
    let revision = hooks.write(".pre-commit-hooks.yaml", manifest).commit();
    // `language: system` takes the binary under test, and spares a second build of it.
    let uses = |id: &str| format!("{{id: rubric-audit-{id}, language: system}}");
    let config = format!(
        "repos: [{{repo: '{}', rev: {revision}, hooks: [{}, {}]}}]",
        hooks.root.display(),
        uses("lint"),
        uses("gate")
    );
    let project = Project::with(&[SOURCE, ("src/b.py", ""), (".pre-commit-config.yaml", &config)]);
    let project = project.using("pre-commit").env("PRE_COMMIT_HOME", hooks.path("../cache"));
    project.rubric(&[item("kept", &grep("needle"), "")]);
    project.shell("pre-commit install && git add -A && git commit -m Green").exits(0);
    // The file stays on disk, untracked, where only the index tells the truth.
    has(
        &project.shell("git rm -q --cached src/a.py && git commit -m Red").exits(1).text(),
        &["error:", "kept"],
    );
}
