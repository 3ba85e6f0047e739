//! The real pytest and Node.js, in the user's tree and in a scratch copy.

use std::fs;

use crate::support::Answer::{Found, NotFound};
use crate::support::{Project, Run, column, has, item};

/// No checkout, since Wine has no git.
fn plain(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    fs::remove_dir_all(project.path(".git")).unwrap();
    project
}

/// The first test depends on the function, and the second does not.
#[track_caller]
fn proves(project: &Project, kind: &str, [sound, hollow]: [&str; 2]) {
    let probe = |node| format!("{{type: {kind}, node: '{node}', through: limit}}");
    project.rubric(&[item("sound", &probe(sound), ""), item("hollow", &probe(hollow), "")]);
    let report = project.audit(&[]);
    assert_eq!(column(&report["results"], "outcome"), ["implemented", "unmeasured"], "{report:#}");
    assert_eq!(report["proven"], 1);
    has(&column(&report["results"], "evidence")[1], &["passes without it"]);
}

#[test]
fn pytest_runs_from_the_projects_environment() {
    let tests = "import sys\r\nfrom app import limit\r\nimport helper\r\n\
                 def test_sound(): assert limit() == 3 and '.venv' in sys.prefix\r\n\
                 def test_hollow(): limit()\r\n\
                 def test_red(): assert limit() == 4\r\n";
    let project =
        plain(&[("app.py", "def limit():\r\n    return 3\r\n"), ("tests/test_a.py", tests)]);
    let venv = ["-m", "venv", "--without-pip", "--system-site-packages", ".venv"];
    Run::of(project.command("python").args(venv), "").exits(0);
    project.write(".venv/Lib/site-packages/helper/__init__.py", "");

    let probe = |name| format!("{{type: pytest, node: 'tests/test_a.py::{name}'}}");
    has(&project.observes(Found, &probe("test_sound")), &["tests/test_a.py"]);
    has(&project.observes(NotFound, &probe("test_red")), &["tests/test_a.py::test_red"]);
    proves(&project, "pytest", ["tests/test_a.py::test_sound", "tests/test_a.py::test_hollow"]);
    assert!(project.path(".venv/Lib/site-packages/helper/__init__.py").exists());
}

#[test]
fn node_runs_with_the_projects_packages() {
    let tests = "const test = require('node:test'), same = require('same');\r\n\
                 const { limit } = require('../app.js');\r\n\
                 test('sound', () => same(limit(), 3));\r\n\
                 test('hollow', () => { limit(); });\r\n\
                 test('red', () => same(limit(), 4));\r\n";
    let project = plain(&[
        ("app.js", "function limit() {\r\n  return 3;\r\n}\r\nmodule.exports = { limit };\r\n"),
        ("test/a.test.js", tests),
        ("node_modules/same/index.js", "module.exports = require('assert').strictEqual;"),
    ]);
    project.rubric(&[item("red", "{type: node-test, node: 'test/a.test.js::red'}", "")]);
    let result = &project.audit(&[])["results"][0];
    assert_eq!(result["outcome"], "missing", "{result:#}");
    assert_eq!(result["locations"][0]["path"], "test/a.test.js");
    assert_eq!(result["locations"][0]["line"], 5);
    proves(&project, "node-test", ["test/a.test.js::sound", "test/a.test.js::hollow"]);
}
