//! What a search makes of comments that it cannot be sure of, and of notebooks.
//! Each language's own rules are tested beside the lexer.

use serde_json::{Value, json};

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, grep, has};

fn with_keys(pattern: &str, keys: &str) -> String {
    format!("{{type: grep, pattern: '{pattern}', paths: src, {keys}}}")
}

#[test]
fn in_an_unknown_language_a_line_that_looks_like_a_comment_is_doubt() {
    let project = Project::with(&[("src/a.ada", "Run;\n  -- needle\n#pragma once\n")]);
    has(&project.observes(Unknown, &grep("needle")), &["src/a.ada", "line 2", "is not known"]);
    for (answer, pattern, keys) in [
        (Found, "Run", ""),
        (NotFound, "thread", ""),
        (Found, "#pragma once", ""),
        (Found, r";\s+-- needle", "multiline: true"),
        (Unknown, "^.*needle", ""),
        (Unknown, r"needle\s+", "multiline: true"),
        (Found, "needle", "in: anywhere"),
        (Unknown, "Run", "in: comments"),
        (NotFound, "thread", "in: comments"),
    ] {
        project.observes(answer, &with_keys(pattern, keys));
    }
    project.write("src/b.ada", "needle;\n").observes(Found, &grep("needle"));
}

#[test]
fn a_damaged_file_still_has_code_but_no_sure_comment() {
    let project = Project::with(&[("src/a.kt", "run() // needle\nval a = \"open\n")]);
    project.observes(Found, &grep("run"));
    has(&project.observes(Unknown, &grep("needle")), &["does not seem to end"]);
    project.observes(Unknown, &with_keys("needle", "in: comments"));
    project.observes(Unknown, &grep(r"run\(\)$"));
}

#[test]
fn a_script_in_yaml_has_comments_of_its_own() {
    let steps = "- run: |\n    # needle\n    cargo build \\\n      --locked\n# thread\n";
    let project = Project::with(&[("src/ci.yml", steps)]);
    project.observes(Unknown, &grep("needle"));
    project.observes(Found, &grep("--locked"));
    project.observes(NotFound, &grep("thread"));
}

fn notebook(language: &str, cells: &Value) -> String {
    let whole = json!({"cells": cells, "metadata": {"kernelspec": {"language": language}}});
    serde_json::to_string_pretty(&whole).unwrap()
}

#[test]
fn a_notebook_is_searched_as_its_cells() {
    let outputs =
        json!([{"text": ["printed\n"]}, {"data": {"image/png": "pixels", "text/plain": "shown"}}]);
    let text = notebook(
        "python",
        &json!([
            {"cell_type": "markdown", "source": "Some prose."},
            {"cell_type": "code", "source": ["# remark\n", "load(\"pr", "od\")"], "outputs": outputs},
            {"cell_type": "code", "source": "%%sql\nselect 1 -- aside"},
        ]),
    );
    let project = Project::with(&[("src/a.ipynb", &text)]);
    let line = text.lines().position(|line| line.contains("load(")).unwrap() + 1;
    let evidence = project.observes(Found, &grep(r#"^load\("prod"\)$"#));
    assert_eq!(evidence, format!("src/a.ipynb:{line}: `load(\"prod\")`"));
    for comment in ["prose", "remark", "aside"] {
        project.observes(NotFound, &grep(comment));
        project.observes(Found, &with_keys(comment, "in: comments"));
    }
    has(&project.observes(NotFound, &grep("printed")), &["a cell's output"]);
    project.observes(NotFound, &with_keys("shown", "in: comments"));
    project.observes(Found, &with_keys("^shown$", "in: anywhere"));
    project.observes(NotFound, &with_keys("pixels|cell_type", "in: anywhere"));
}

#[test]
fn a_notebook_that_is_not_understood_is_doubt() {
    let text = notebook("apl", &json!([{"cell_type": "code", "source": "# needle"}]));
    let project = Project::with(&[("src/a.ipynb", &text)]);
    project.observes(Unknown, &grep("needle"));
    project.observes(NotFound, &grep("thread"));
    project.write("src/a.ipynb", format!("<<<<<<< HEAD\n{text}"));
    for pattern in ["needle", "thread"] {
        has(&project.observes(Unknown, &grep(pattern)), &["not a valid notebook"]);
    }
}
