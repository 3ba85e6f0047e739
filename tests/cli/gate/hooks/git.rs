use crate::gate::*;
use crate::support::*;

const HOOK: &str = ".git/hooks/pre-commit";

fn hooked() -> Project {
    let project = guarded().0.with_binary();
    project.run(&["hook", "install", "git", "--trusted", "main"]).exits(0);
    project
}

#[test]
fn every_way_of_committing_measures_what_it_commits() {
    for folder in [".", "../linked"] {
        let project = hooked();
        project.git(&["worktree", "add", "-q", "../linked"]);
        let run = |script: &str| {
            project.shell(&format!("cd {folder}/src; git reset -q --hard; {script}"))
        };
        for red in [
            "echo >a.py; git add a.py; echo needle >a.py; git commit -m x",
            "echo >a.py; git commit -am x",
            "echo >a.py; git commit -m x a.py",
        ] {
            has(&run(red).exits(1).err, &["why: The shop rule."]);
        }
        run("touch b; git add b; echo >a.py; git commit -m x").exits(0);
        run("echo >a.py; git add a.py; echo x >b; git commit -m x b").exits(0);
        has(&run("echo true >../acceptance/check.sh; git commit -am x").exits(1).err, &["differs"]);
    }
}

#[test]
fn the_trusted_revision_is_pinned() {
    let project = hooked();
    has(&project.read(HOOK), &[&project.git(&["rev-parse", "main"])]);
    project.shell("echo true >acceptance/check.sh; git commit -anm x").exits(0);
    project.shell("git commit --allow-empty -m x").exits(1);
}

#[test]
fn a_red_merge_is_refused() {
    let project = hooked();
    project
        .shell("git checkout -qb side; echo >src/a.py; git commit -anm x; git checkout -q main")
        .exits(0);
    has(&project.shell("git merge --no-ff -m x side").exits(1).err, &["error: ticket"]);
}

#[test]
fn without_the_binary_nothing_is_committed() {
    let (project, _) = guarded();
    project.run(&["hook", "install", "git"]).exits(0);
    let script = "mkdir ../bin; ln -s $(command -v git) ../bin; PATH=$PWD/../bin git commit --allow-empty -m x";
    has(&project.shell(script).exits(1).err, &["not found"]);
}

#[test]
fn an_existing_hook_still_runs_first_and_comes_back_whole() {
    let theirs = "echo \"${0##*/} $#\" >>../ran; test ! -e ../veto || exit 1; git add -u; exit 0\n";
    for (setup, name) in [
        (format!("printf '#!/usr/bin/env sh\\n' | cat - ../theirs >{HOOK}"), "pre-commit 0\n"),
        (format!("cp ../theirs {HOOK}"), "pre-commit.before-rubric-audit 0\n"),
        (format!("ln -s ../../../theirs {HOOK}"), "pre-commit.before-rubric-audit 0\n"),
    ] {
        let project = guarded().0.with_binary();
        project.write("../theirs", theirs).shell(&format!("{setup}; chmod +x {HOOK}")).exits(0);
        let state = || (project.shell("ls -F .git/hooks").out, project.read(HOOK));
        let original = state();
        for _ in 0..2 {
            let told = project.run(&["hook", "install", "git"]).exits(0).out;
            assert_eq!(told.contains("the earlier hook now runs as"), name.contains("before"));
        }
        project.commit();
        assert_eq!(project.read("../ran"), name);
        project.shell("touch ../veto; git commit --allow-empty -m x").exits(1);
        let restaged = project.shell("rm ../veto; echo >src/a.py; git commit --allow-empty -m x");
        has(&restaged.exits(1).err, &["error: ticket"]);
        project.run(&["hook", "uninstall", "git"]).exits(0);
        assert_eq!(state(), original);
    }
}

#[test]
fn a_disabled_hook_stays_disabled() {
    let project = guarded().0.with_binary();
    project.write(HOOK, "#!/bin/sh\nexit 1\n").run(&["hook", "install", "git"]).exits(0);
    project.commit();
    project.shell("echo >src/a.py; git commit -am x").exits(1);
}

#[test]
fn two_roots_share_one_hook() {
    let project = guarded().0.with_binary();
    project.shell("mkdir 'my app'; cp -r src acceptance rubrics 'my app'").exits(0);
    project.commit();
    project
        .shell("rubric-audit hook install git; cd 'my app'; rubric-audit hook install git")
        .exits(0);
    project.shell("echo >src/a.py; git commit -am x").exits(1);
    project.shell("rubric-audit hook uninstall git; git commit -am x").exits(0);
    project.shell("echo >'my app/src/a.py'; git commit -am x").exits(1);
}

#[test]
fn the_hooks_path_is_obeyed_inside_the_project_only() {
    let project = guarded().0.with_binary();
    project.git(&["config", "core.hooksPath", "../elsewhere"]);
    has(&project.run(&["hook", "install", "git"]).exits(2).err, &["outside the project"]);
    assert!(!project.path("../elsewhere").exists());
    project.git(&["config", "core.hooksPath", "tools"]);
    project.run(&["hook", "install", "git"]).exits(0);
    project.shell("echo >src/a.py; git commit -am x").exits(1);
}
