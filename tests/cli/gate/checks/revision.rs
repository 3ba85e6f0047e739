use super::blockers;
use crate::gate::*;
use crate::support::*;

#[test]
fn the_trusted_rubric_rules_whatever_became_of_it() {
    for script in [
        "rm -r rubrics",
        "mv rubrics/r.yml rubrics/soft.yml",
        "echo 'items: [' >rubrics/r.yml",
        "cp rubrics/r.yml rubrics/a.yml; echo >>rubrics/r.yml; git checkout -qb work; git add -A; git commit -qm x",
    ] {
        let (project, trusted) = guarded();
        project.write(CODE, RED).shell(script).exits(0);
        for named in [&[][..], &["--rubric", RUBRIC]] {
            let feedback = project.blocks(&[&["--trusted", &trusted], named].concat());
            assert_eq!(blockers(&feedback), [RUBRIC, "ticket"], "{script}");
        }
    }
}

#[test]
fn a_nearer_rubric_that_was_added_since_is_not_used() {
    let (project, trusted) = guarded();
    project
        .write(CODE, RED)
        .write("src/rubrics/r.yml", "items: {id: a, claim: A, probe: {type: file, path: .}}");
    let gate = project.shell(&format!("cd src; rubric-audit gate --trusted {trusted}")).exits(1);
    assert_eq!(blockers(&gate.out), ["ticket"]);
}

#[test]
fn the_root_may_be_a_subfolder() {
    let (project, _) = guarded();
    let script =
        "mkdir -p app/docs; mv src acceptance app; mv rubrics app/docs; touch app/src/rubrics";
    project.shell(script).exits(0);
    project.write(".gitignore", "*.log\n").commit();
    project.write("conftest.py", "").write("app/acceptance/a.log", "").link("../link", "project");
    let absolute = format!(
        "rubric-audit gate --root app --rubric {}",
        project.path("../link/app/docs/rubrics/r.yml").display()
    );
    let lines = [
        "cd app/src; rubric-audit gate",
        "cd app/docs; rubric-audit gate",
        "cd app/docs; rubric-audit gate --rubric rubrics/r.yml",
        "cd ..; rubric-audit gate --root project/app --rubric docs/rubrics/r.yml",
        &absolute,
    ];
    for line in lines {
        has(
            &project.shell(&format!("{line} --trusted HEAD")).exits(0).out,
            &["in docs/rubrics/r.yml"],
        );
    }
    let feedback =
        project.write("app/conftest.py", "").blocks(&["--root", "app", "--trusted", "HEAD"]);
    assert_eq!(blockers(&feedback), ["conftest.py"]);
}

#[test]
fn the_revision_must_have_exactly_one_rubric() {
    let project = Project::new();
    let empty = project.commit();
    project.rubric(&[item("a", &command("true"), "")]);
    has(&project.blocks(&["--trusted", &empty]), &["there is no rubric", &empty[..12]]);
    has(
        &project.blocks(&["--trusted", &empty, "--rubric", RUBRIC]),
        &["there is no rubrics/r.yml"],
    );
    for other in ["rubrics/.hidden.yml", "rubrics/archive/old.yml", "rubrics/notes.md", "z.yml"] {
        project.write(other, "");
    }
    project.passes(&["--trusted", &project.commit()]);
    let two = project.write("rubrics/second.YAML", "").commit();
    has(&project.blocks(&["--trusted", &two]), &["several rubrics"]);
    project.passes(&["--trusted", &two, "--rubric", RUBRIC]);
}

#[test]
fn a_linked_rubric_is_read_through_the_revisions_link() {
    let (project, _) = guarded();
    project.shell("mv rubrics/r.yml real.yml; ln -s ../real.yml rubrics/r.yml").exits(0);
    let arguments = ["--trusted", &project.commit(), "--rubric", RUBRIC];
    has(&project.passes(&arguments), &["in rubrics/r.yml"]);
    assert_eq!(blockers(&project.write("real.yml", "").blocks(&arguments)), ["real.yml"]);
}

#[test]
fn trust_needs_git() {
    let (project, _) = guarded();
    project.shell("rm -rf .git").exits(0);
    has(&project.blocks(&["--trusted", "HEAD"]), &["not in a git checkout"]);
}
