//! A scratch copy is put back after each run, whatever the probe did to it.

use super::{json_of, project};
use crate::support::{Project, column, item};

const BREAKING: &str = "counterexample: {file: src/a.py, replace: needle, with: pin}";
const HARMLESS: &str = "counterexample: {file: src/a.py, append: '# a remark'}";

fn command(id: &str, run: &str, edit: &str) -> String {
    item(id, &format!("{{type: command, run: {}}}", serde_json::json!(run)), edit)
}

#[track_caller]
fn proofs(project: &Project, code: i32) -> Vec<String> {
    column(&json_of(project, code, &["prove"])["results"], "proof")
}

/// Each probe fails if it finds a trace of its first run, and would then pass for proven.
#[test]
fn no_run_sees_what_another_did() {
    let project = project();
    project.write("data/deep/x", "1\n").write("node_modules/dep/x.js", "").write("tool", "");
    project.write(".gitignore", "node_modules\n").link("alias", "data").commit();
    let traces = [
        "grep -q 1 data/deep/x && echo 2 >data/deep/x",
        "grep -q 1 data/deep/x && touch -r data/deep/x t && echo 2 >data/deep/x && touch -r t data/deep/x",
        "rm data/deep/x",
        "test -f data/deep/x && rm -r data",
        "test -f data/deep/x && rm -r data && mkdir -p data/deep",
        "test ! -L data && rm -r data && ln -s src data",
        "test -f tool && rm tool && mkdir tool",
        "test ! -x tool && chmod +x tool",
        "ls -ld data | grep -q ^drwx && chmod 500 data",
        "test -d alias/deep && rm alias && ln -s src alias",
        "test ! -e data/deep/y && : >data/deep/y",
        "test ! -e .git/refs/tags/t && git tag t",
        "git ls-files tool | grep -q . && git rm -q --cached tool",
        "test -e node_modules/dep && rm node_modules/dep",
        "! grep -q left src/a.py && echo '# left' >>src/a.py",
        "test -d .git && rm -rf .git",
    ];
    let items =
        traces.iter().enumerate().map(|(at, run)| command(&format!("i{at}"), run, HARMLESS));
    project.rubric(&items.collect::<Vec<_>>());
    assert_eq!(proofs(&project, 1), ["survived"; 16]);
    assert_eq!(project.git(&["status", "--porcelain", "--", ":!rubrics"]), "");
}

#[test]
fn only_what_changed_is_copied_again() {
    let project = project();
    let log = project.root.with_file_name("log");
    project.write("other", "").shell("touch -t 200101010000 other").exits(0);
    let run = format!("find other -mtime +365 >>{}; : >left; grep needle src/a.py", log.display());
    project.rubric(&[command("a", &run, BREAKING), command("b", &run, BREAKING)]).commit();
    assert_eq!(proofs(&project, 0), ["proven"; 2]);
    assert_eq!(project.read("../log"), "other\n".repeat(4));
}

#[test]
fn a_file_that_is_put_back_is_newer_than_any_build() {
    let project = project();
    let built = project.root.with_file_name("built").display().to_string();
    let build =
        format!("if test ! -e {built} -o src/a.py -nt {built}; then cp src/a.py {built}; fi");
    let run = format!("{build}; grep needle {built}");
    let deleting = "counterexample: {file: src, delete: true}";
    let after_deleting = format!("test -d src || {{ : >{built}; exit 1; }}; {run}");
    project.rubric(&[
        command("a", &run, BREAKING),
        command("b", &after_deleting, deleting),
        command("c", &run, BREAKING),
    ]);
    assert_eq!(proofs(&project, 0), ["proven"; 3]);
}

#[test]
fn git_in_the_copy_sees_the_edit_and_nothing_else() {
    for setting in ["core.splitIndex=false", "core.splitIndex=true"] {
        let project = project();
        let run = "git diff-index --quiet HEAD";
        let same_size = "counterexample: {file: src/a.py, replace: '1', with: '2'}";
        project.link("alias", "src");
        project.rubric(&[command("a", run, same_size), command("b", run, same_size)]).commit();
        project.git(&["-c", setting, "update-index", "--force-write-index"]);
        assert_eq!(proofs(&project, 0), ["proven"; 2], "{setting}");
    }
}

/// The counterexample is tried in a copy, and `through` makes its own from that.
#[test]
#[ignore = "needs Python: run scripts/test"]
fn a_path_into_the_users_tree_leads_into_a_copy_of_a_copy() {
    let project = Project::with(&[("code/app.py", "def limit():\n    return 1\n")]);
    let code = project.path("code");
    let project = project.using("cpython").env("PYTHONPATH", code);
    let run = "[python3, -c, 'import app; assert app.limit() == 1']";
    let probe = format!("{{type: command, run: {run}, through: limit}}");
    let edit = "counterexample: {file: code/app.py, replace: '1', with: '2'}";
    project.rubric(&[item("both", &probe, edit), item("through", &probe, "")]);
    assert_eq!(proofs(&project, 0), ["proven"; 2]);
}

/// The build outlives what its script wrote into the tree, and must not be taken for complete.
#[test]
fn a_build_script_that_writes_into_the_tree_runs_again() {
    let build = r#"fn main() {
        std::fs::write("made", "").unwrap();
        println!("cargo::rerun-if-changed=build.rs");
    }"#;
    let project = Project::with(&[
        (
            "Cargo.toml",
            "[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n",
        ),
        ("build.rs", build),
        ("src/lib.rs", "#[test]\nfn made() { std::fs::read(\"made\").unwrap(); }\n"),
    ]);
    let harmless = "counterexample: {file: src/lib.rs, append: '// a remark'}";
    project.rubric(&[item("a", "{type: cargo-test, node: made}", harmless)]);
    assert_eq!(proofs(&project, 1), ["survived"]);
}
