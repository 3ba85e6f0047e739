use super::blockers;
use crate::gate::*;
use crate::support::*;

fn set(project: &Project, f1: &str, f2: &str) {
    project.write(LIST, feature_list(&[("f1", f1), ("f2", f2)]));
}

#[test]
fn a_bare_gate_leaves_out_open_features() {
    let (project, _) = with_features();
    has(&project.passes(&[]), &["required 0 of 2 items in rubrics/r.yml, so no probe ran"]);
    for (done, open) in [("passing", "not-started"), (" Pass", "In_Progress"), ("DONE", "blocked")]
    {
        set(&project, done, open);
        has(&project.passes(&[]), &["required 1 of 2 items in rubrics/r.yml\n"]);
        assert_eq!(blockers(&project.blocks(&["f2"])), ["red"]);
        set(&project, open, done);
        assert_eq!(blockers(&project.blocks(&[])), ["red"]);
        project.passes(&["fast"]);
    }
}

#[test]
fn without_a_list_a_feature_is_only_a_tag() {
    let project = Project::with(&[(CODE, RED)]);
    project.rubric(&[item("a", &grep("needle"), "feature: f1")]);
    for selection in [&[][..], &["f1"]] {
        has(&project.write(CODE, RED).blocks(selection), &["error: a: missing", "required 1 of 1"]);
        has(&project.write(CODE, GREEN).passes(selection), &["required 1 of 1"]);
    }
}

#[test]
fn the_usual_shapes_need_no_keys() {
    let (project, _) = with_features();
    for (open, done) in [
        (r#""passes": false"#, r#""passes": true"#),
        (r#""state": "active""#, r#""state": "passing""#),
        (r#""status": "active", "passes": false"#, r#""status": "active", "passes": true"#),
    ] {
        let list =
            |f2: &str| format!("\u{FEFF}[{{\"id\": \"f1\", {done}}},\r\n{{\"id\": \"f2\", {f2}}}]");
        project.write(LIST, list(open)).passes(&[]);
        assert_eq!(blockers(&project.write(LIST, list(done)).blocks(&[])), ["red"]);
    }
}

#[test]
fn other_names_work_through_the_keys() {
    let project = Project::with(&[(CODE, RED)]);
    let head = "features: {file: funcionalidades.json, list: a/b~1, id: número, status: estado, \
                done: pasa, open: [sin-empezar]}\n";
    project.rubric_with(head, &[item("a", &grep("needle"), "feature: 7")]);
    let save = |word: &str| {
        let list = format!(r#"{{"a/b~1": [{{"número": 7, "estado": "{word}", "status": "x"}}]}}"#);
        project.write("funcionalidades.json", list)
    };
    save("sin_empezar").passes(&[]);
    assert_eq!(blockers(&save("pasa").blocks(&[])), ["a"]);
    has(&save("active").blocks(&[]), &["how: Write pasa (done) or sin_empezar (open)."]);
    has(&project.write("funcionalidades.json", "[]").blocks(&[]), &["no list under `a/b~1`"]);
}

#[test]
fn a_list_that_does_not_fit_the_rubric_blocks() {
    let (project, _) = with_features();
    for (list, blocking, words) in [
        (&[("f1", "done"), ("f2", "completed")][..], &["f2", "red"][..], "status `completed`"),
        (&[("f1", "done")], &["f2", "red"], "lacks it"),
        (&[("f1", "done"), ("f2", "active"), ("f3", "done")], &["f3"], "no claim checks it"),
    ] {
        let feedback = project.write(LIST, feature_list(list)).blocks(&[]);
        assert_eq!(blockers(&feedback), blocking);
        has(&feedback, &[words]);
        has(&project.blocks(&["fast"]), &[words]);
    }
}

#[test]
fn a_gap_does_not_make_a_feature_done() {
    let project = Project::with(&[(CODE, RED), (LIST, &feature_list(&[("f1", "done")]))]);
    project.rubric_with(FEATURES, &[item("a", &grep("needle"), "feature: f1, expect: absent")]);
    assert_eq!(blockers(&project.blocks(&[])), ["f1"]);
}

#[test]
fn a_list_that_cannot_be_read_blocks() {
    let (project, _) = with_features();
    for (list, words) in [
        ("{", "is not JSON"),
        (r#"{"features": {}}"#, "no list under `features`"),
        (r#"[{"id": "a", "state": "active"}, {"id": null}]"#, "feature number 2: it has no `id`"),
        (r#"[{"id": "f1"}]"#, "it has no `status`"),
        (r#"[{"id": "f1", "status": null}]"#, "unknown status `null`"),
        (&feature_list(&[("f1", "done"), ("f1", "active")]), "two features with the id `f1`"),
    ] {
        has(&project.write(LIST, list).blocks(&[]), &[LIST, words]);
    }
    has(&project.shell("rm feature_list.json; rubric-audit gate").exits(1).out, &["cannot read"]);
}

#[test]
fn a_feature_that_was_done_at_the_trusted_revision_stays_required() {
    let (project, while_open) = with_features();
    set(&project, "active", "done");
    let while_done = project.commit();
    let while_broken = project.write(LIST, "{").commit();
    project.shell("rm feature_list.json").exits(0);
    let while_absent = project.commit();
    set(&project, "active", "active");
    project.passes(&["--trusted", &while_open]);
    project.passes(&["--trusted", &while_absent]);
    assert_eq!(blockers(&project.blocks(&["--trusted", &while_done])), ["red"]);
    has(&project.blocks(&["--trusted", &while_broken]), &[&while_broken[..12], "is not JSON"]);
}

#[test]
fn reviews_are_required_as_items_are() {
    let (project, _) = with_features();
    let reviews = "reviews:\n\
        - {id: all, question: Q, paths: src}\n\
        - {id: one, question: Q, paths: src, feature: f1, tags: slow}\n";
    project.write(RUBRIC, project.read(RUBRIC) + reviews);
    let feedback = project.blocks(&[]);
    assert_eq!(blockers(&feedback), ["all"]);
    has(&feedback, &["required 0 of 2 items and 1 of 2 reviews"]);
    assert_eq!(blockers(&project.blocks(&["slow"])), ["one"]);
    set(&project, "done", "active");
    assert_eq!(blockers(&project.blocks(&[])), ["all", "one"]);
    project.passes(&["fast"]);
    project.write(RUBRIC, project.read(RUBRIC) + "- {id: b, question: Q, paths: src, feature: f9}");
    assert_eq!(blockers(&project.blocks(&["fast"])), ["f9"]);
}

#[test]
fn faulty_keys_are_refused() {
    for (head, words) in [
        ("features: {file: a, done: x, open: X}", "`x` is both done and open"),
        ("features: {list: a}", "needs `file`"),
        ("protect: [../up]", "leaves the root"),
        ("reviews: {id: a, question: Q, paths: .}", "duplicate id `a`"),
        ("reviews: {id: b, question: Q, paths: ., min_score: 0}", "takes 1 or 2"),
        ("reviewers: {name: n, kind: human, key: AAAA}", "not an SSH public key"),
        (
            "reviewers: [{name: a, kind: human, key: ssh-rsa A x}, {name: b, kind: model, key: ssh-rsa A}]",
            "duplicate key",
        ),
    ] {
        let project = Project::new();
        project.rubric_with(&format!("{head}\n"), &[item("a", "{type: todo}", "")]);
        has(&project.run(&["lint"]).exits(2).err, &["r.yml:1:", words]);
    }
}

#[test]
fn a_feature_that_was_always_done_still_needs_a_claim() {
    let (project, _) = with_features();
    project.write(LIST, feature_list(&[("f1", "done"), ("f2", "active"), ("f3", "done")]));
    assert_eq!(blockers(&project.blocks(&["--trusted", &project.commit()])), ["f3"]);
}
