//! What git tracks but is not here, and scopes that share a walk.

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, column, grep, has, item};

const CLEAN: (&str, &str) = ("src/a.py", "x = 1\n");
const SYMBOL: &str = "{type: symbol, name: needle, paths: src}";

#[test]
fn an_lfs_pointer_is_neither_a_match_nor_an_absence() {
    let oid = "7".repeat(64);
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 9\n");
    let project = Project::with(&[CLEAN, ("src/b.yml", &pointer)]);
    let value = "{type: value, path: src/b.yml, query: $.a}";
    for probe in [&grep("needle"), &grep("sha256"), SYMBOL, value] {
        has(&project.observes(Unknown, probe), &["src/b.yml", "git lfs pull"]);
    }
    project.observes(Found, &grep("x = 1"));
    project.observes(Found, "{type: file, path: src/b.yml}");
}

#[test]
fn the_index_says_what_is_a_submodule() {
    let declared = "[submodule \"old\"]\n\tpath = src/old\n";
    let project = Project::with(&[CLEAN, ("src/lib/.DS_Store", "x\n"), (".gitmodules", declared)]);
    project.shell("mkdir src/old; git add src/a.py").exits(0);
    project.observes(NotFound, &grep("needle"));
    project.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},src/lib", "1".repeat(40)),
    ]);
    for change in
        ["true", "git update-index --split-index", "git init -q src/lib", "rm -rf src/lib"]
    {
        project.shell(change).exits(0);
        for probe in [&grep("needle"), SYMBOL, "{type: file, path: 'src/**/*.c'}"] {
            has(&project.observes(Unknown, probe), &["src/lib is a submodule"]);
        }
    }
}

#[test]
fn a_skipped_file_is_unknown_when_it_is_gone_and_a_deleted_one_is_not() {
    let project = Project::with(&[CLEAN, ("src/b.py", "y = 1\n"), ("src/c.py", "")]);
    project.commit();
    project.shell("git update-index --skip-worktree src/b.py; rm src/c.py").exits(0);
    project.observes(NotFound, &grep("needle"));
    project.shell("rm src/b.py").exits(0);
    for probe in [&grep("needle"), SYMBOL, "{type: file, path: src/b.py}"] {
        has(&project.observes(Unknown, probe), &["src/b.py", "skip-worktree"]);
    }
    project.observes(NotFound, "{type: file, path: src/c.py}");
}

#[test]
fn scopes_that_share_a_walk_get_the_answers_that_each_gets_alone() {
    let hit = "needle\n";
    let files = [("src/a/x.py", hit), ("src/a.py", hit), ("src/b/c/y.rs", hit), ("src/z.py", "")];
    let project = Project::with(&files);
    project.link("src/b/gone", "nowhere");
    let excludes = [
        "src/none",
        "src/a",
        "src/a, src/a.py",
        "'**/*.py'",
        "'src/a*', '*/b'",
        "'src/a*', '**/c'",
        "'**/{x,a}.py', src/b/c, src/b/gone",
        "'src/**'",
        "'src/['",
        ".",
    ];
    let mut items = Vec::new();
    for keys in ["paths: src", "paths: [src/a.py, 'src/**/*.py'], every_file: true"] {
        for exclude in excludes {
            let probe = format!("{{type: grep, pattern: needle, {keys}, exclude: [{exclude}]}}");
            items.push(item(&format!("i{}", items.len()), &probe, ""));
        }
    }
    let evidence =
        |items: &[String]| column(&project.rubric(items).audit(&[])["results"], "evidence");
    let alone: Vec<String> = items.chunks(1).flat_map(evidence).collect();
    assert_eq!(evidence(&items), alone);
    has(&alone[2], &["src/b/c/y.rs:1"]);
    has(&alone[6], &["no match", "1 file searched"]);
}
