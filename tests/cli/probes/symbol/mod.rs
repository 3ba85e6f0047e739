//! The `symbol` probe.

mod doubt;
mod languages;
mod limits;
mod never_built;

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, has, item};

fn symbol(name: &str, more: &str) -> String {
    format!("{{type: symbol, name: '{name}', paths: [src]{more}}}")
}

/// Each group is what some names are in the file: a `kind`, `defined` for a definition of no kind,
/// or else the words with which the evidence rules them out.
#[track_caller]
fn sorts(file: &str, text: &str, groups: &[(&str, &str)]) {
    let rows = groups.iter().flat_map(|(what, names)| {
        names.split(' ').map(move |name| match *what {
            "function" | "type" | "constant" => {
                (symbol(name, &format!(", kind: {what}")), Found, "")
            }
            "defined" => (symbol(name, ""), Found, ""),
            "a variable" => (symbol(name, ", kind: constant"), NotFound, *what),
            "a macro" => (symbol(name, ""), Unknown, *what),
            _ => (symbol(name, ""), NotFound, *what),
        })
    });
    Project::with(&[(&format!("src/{file}"), text)]).answers(rows);
}

#[test]
fn a_definition_of_another_kind_is_named() {
    let project = Project::with(&[("src/a.py", "def run(): return 1\n")]);
    has(&project.observes(NotFound, &symbol("run", ", kind: Type")), &["a function", "src/a.py:1"]);
}

#[test]
fn files_that_only_declare_define_nothing() {
    sorts("a.pyi", "class Loop: ...\n", &[("a bare declaration", "Loop")]);
    let guard = |line| format!("#ifdef __cplusplus\n{line}\n#endif\n");
    let header = format!("{}int run(void);\n{}", guard("extern \"C\" {"), guard("}"));
    sorts("a.h", &header, &[("a bare declaration", "run")]);
}

#[test]
fn a_stub_says_more_than_an_import_that_comes_before_it() {
    let project = Project::with(&[("src/a.py", "import run\n"), ("src/b.py", "def run(): ...\n")]);
    has(&project.observes(NotFound, &symbol("run", "")), &["a stub at src/b.py:1"]);
}

#[test]
fn only_source_that_could_not_be_parsed_leaves_doubt() {
    let mut files = vec![
        ("src/a.zig", "fn steer() u8 { return 1; } fn run() void {}"),
        ("src/b.py", "def broken(:\n    return (\n# commented\n"),
        ("src/c.py", "def run(): return 1\n"),
    ];
    let texts = ["src/a.md", "src/a.json", "src/a.yml", "src/a.toml", "src/a.ini", "src/LICENSE"];
    files.extend(texts.map(|path| (path, "described")));
    Project::with(&files).answers([
        (symbol("steer", ""), Unknown, "src/a.zig"),
        (symbol("steer", ", exclude: src/a.zig"), NotFound, ""),
        (symbol("stee", ""), NotFound, ""),
        (symbol("run", ""), Found, "src/c.py:1"),
        (symbol("Loop.broken", ""), Unknown, "did not understand line"),
        (symbol("commented", ""), NotFound, ""),
        (symbol("described", ""), NotFound, ""),
        ("{type: symbol, name: run, paths: gone}".to_owned(), Unknown, "does not exist"),
    ]);
}

#[test]
fn a_name_that_nothing_could_have_is_refused() {
    for name in ["run()", "def run", "run|step", "Loop.", "::", "run_*"] {
        Project::new().refuses(&symbol(name, ""), "is not a name");
    }
}

#[test]
fn explain_lists_what_counts_and_what_does_not() {
    let project =
        Project::with(&[("src/a.py", "def run(): pass\n"), ("src/b.py", "def run(): return 1\n")]);
    let shown =
        project.rubric(&[item("a", &symbol("run", ""), "")]).run(&["explain", "a"]).exits(0);
    has(&shown.out, &["definitions", "src/b.py:1", "is a stub"]);
}
