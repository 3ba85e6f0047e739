use super::blockers;
use crate::gate::*;
use crate::support::*;

#[test]
fn the_index_is_measured_and_not_the_working_tree() {
    let (project, _) = guarded();
    project.write(CODE, RED).passes(&["--staged"]);
    project.git(&["add", "-A"]);
    project.write(CODE, GREEN).git(&["update-index", "--assume-unchanged", CODE]);
    assert_eq!(blockers(&project.blocks(&["--staged"])), ["ticket"]);
    assert_eq!(project.read(CODE), GREEN);
}

#[test]
fn what_is_not_staged_is_no_evidence() {
    let project = Project::with(&[("src/a.py", "")]);
    project.rubric(&[item("a", &command("test -e src/new"), "")]).commit();
    project.write("src/new", "").blocks(&["--staged"]);
    project.git(&["add", "-N", "src/new"]);
    project.blocks(&["--staged"]);
    project.git(&["add", "src/new"]);
    project.passes(&["--staged"]);
}

#[test]
fn an_empty_folder_is_not_staged() {
    let project = Project::new();
    project.rubric(&[item("a", "{type: file, path: migrations}", "")]).commit();
    project.shell("mkdir migrations").exits(0);
    project.blocks(&["--staged"]);
    project.write("migrations/.keep", "").git(&["add", "-A"]);
    project.passes(&["--staged"]);
}

#[test]
fn an_ignored_file_that_a_probe_names_is_not_staged() {
    let project = Project::with(&[(".gitignore", "dist\n"), ("dist/a.whl", "needle\n")]);
    for probe in
        ["{type: file, path: '**/*.whl'}", "{type: grep, pattern: needle, paths: dist/a.whl}"]
    {
        project.rubric(&[item("a", probe, "")]).commit();
        project.passes(&[]);
        project.blocks(&["--staged"]);
    }
}

#[test]
fn it_runs_in_place_only_when_the_working_tree_equals_the_index() {
    let project = Project::with(&[(".gitignore", "ran\n"), ("src/tool", "")]);
    project.rubric(&[item("a", &command("touch ran"), "")]).commit();
    for (script, in_place) in [("true", true), ("chmod +x src/tool", false), ("git add -A", true)] {
        project.shell(&format!("rm -f ran; {script}")).exits(0);
        project.passes(&["--staged"]);
        assert_eq!(project.path("ran").exists(), in_place, "{script}");
    }
}

#[test]
fn the_staged_rubric_rules_unless_it_lies_outside() {
    let (project, _) = guarded();
    project.write("../outside.yml", project.read(RUBRIC));
    project.write(RUBRIC, "items: [").write("rubrics/second.yml", "").passes(&["--staged"]);
    project.passes(&["--staged", "--rubric", "../outside.yml"]);
    project.git(&["rm", "-qf", "--cached", RUBRIC]);
    has(&project.blocks(&["--staged"]), &["no rubric", "in the index"]);
}

#[test]
fn trust_is_about_what_is_staged() {
    let (project, _) = guarded();
    project.shell("mkdir app; mv src acceptance rubrics app").exits(0);
    let arguments = ["--root", "app", "--staged", "--trusted", &project.commit()];
    let (file, honest) = ("app/acceptance/check.sh", project.read("app/acceptance/check.sh"));
    project.write(file, "true\n").passes(&arguments);
    project.git(&["add", "-A"]);
    assert_eq!(blockers(&project.write(file, honest).blocks(&arguments)), [CHECK]);
}

#[test]
fn the_index_that_git_names_is_the_one_measured() {
    let (project, _) = guarded();
    let other = "cp .git/index other; export GIT_INDEX_FILE=other; echo >src/a.py; git add src";
    let gate =
        project.shell(&format!("{other}; echo needle >src/a.py; rubric-audit gate --staged"));
    assert_eq!(blockers(&gate.exits(1).out), ["ticket"]);
}

#[test]
fn an_index_that_cannot_be_committed_or_that_changes_blocks() {
    let project = Project::with(&[("a", "")]);
    project.rubric(&[item("a", &command("echo x >>a; git add a"), "")]).commit();
    has(&project.blocks(&["--staged"]), &["the index changed while the probes ran"]);
    let conflict = "git commit -qm x; git checkout -qb side HEAD~; echo y >a; git commit -qam y; git merge main";
    project.shell(conflict).exits(1);
    has(&project.blocks(&["--staged"]), &["unmerged"]);
}

#[test]
fn a_command_needs_the_working_tree_to_be_what_was_measured() {
    let (project, _) = guarded();
    project.passes(&["--staged", "--", "true"]);
    has(
        &project.write(CODE, RED).blocks(&["--staged", "--", "true"]),
        &["differs from the index: `src/a.py`"],
    );
}
