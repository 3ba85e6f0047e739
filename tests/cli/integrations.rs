//! The hooks that this repository offers to pre-commit.

use crate::support::{Project, grep, has, item, repository};

const SOURCE: (&str, &str) = ("src/a.py", "needle = 1\n");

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
