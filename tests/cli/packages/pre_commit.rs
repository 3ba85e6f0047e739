//! The hook for pre-commit that installs the wheel.

use super::*;
use crate::docs::blocks;

#[test]
#[ignore = "needs pre-commit, Python and npm: run scripts/test"]
fn the_hook_in_the_manual_needs_only_the_wheel() {
    let manual = fs::read_to_string(repository("docs/ci.md")).unwrap();
    let hook = blocks(&manual, "text").into_iter().find(|it| it.contains("language: python"));
    let config = format!("repos:\n{}", hook.unwrap().replace("VERSION", VERSION));
    let project = Project::with(&[
        ("src/a.py", "needle\n"),
        ("src/b.py", ""),
        (".pre-commit-config.yaml", &config),
    ]);
    // A folder stands in for the index. pre-commit builds an empty package of its own as well.
    put_packages(&project, "../index");
    let index = [project.path("../index"), runner("setuptools").join("wheels")];
    let (index, cache) = (index.map(|it| it.display().to_string()), project.path("../cache"));
    let project = project
        .using("pre-commit")
        .env("PRE_COMMIT_HOME", cache)
        .env("PIP_NO_INDEX", "1")
        .env("PIP_ONLY_BINARY", "rubric-audit")
        .env("PIP_FIND_LINKS", index.join(" "));
    project.rubric(&[item("kept", &grep("needle"), "")]);

    // Not `Project::shell`, which would put the binary under test on PATH.
    let shell = |line| Run::of(project.command("sh").args(["-c", line]), "");
    shell("pre-commit install && git add -A && git commit -m Green").exits(0);
    has(&shell("git rm -q src/a.py && git commit -m Red").exits(1).text(), &["error:", "kept"]);
}
