//! Python's functions in all their shapes, and the ways in which its code is run.

use super::{BLOCKS, LOOP, PROVEN, UNMEASURED, concludes, pytest};
use crate::support::Project;

const SHAPES: &str = r#""""The module."""
from __future__ import annotations
import functools, inspect, sys
def one_line(x): return x + 1
named = lambda x: (x * 3)
@functools.cache
def cached(x):
    """Doubles."""
    if x:
        return 2 * x
async def later():
    return 7
def counts():
    yield 7
async def streams():
    yield 7
def outer():
    def inner():
        yield 7
    return list(inner())
def line():
    return sys._getframe().f_lineno
def table():
    return {"a": 7}
TABLE = table()
class Box:
    def __init__(self):
        self.unused = 7
    def __hidden(self):
        return 7
    @property
    def size(self):
        return self.__hidden()
"#;

const TESTS: &str = r#"
import asyncio, inspect, shapes
from shapes import *
async def collect():
    return [it async for it in streams()]
def test_values():
    assert (one_line(6), named(2), cached(4), asyncio.run(later())) == (7, 6, 8, 7)
    assert (list(counts()), asyncio.run(collect()), outer(), Box().size) == ([7], [7], [7], 7)
    assert TABLE == {"a": 7}
def test_nothing_else_has_changed():
    assert line() == 22
    assert (shapes.__doc__, cached.__doc__) == ("The module.", "Doubles.")
    assert inspect.getsource(later) == "async def later():\n    return 7\n"
    assert not [name for name in vars(shapes) if "rubric" in name]
"#;

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn every_shape_of_function_can_be_switched_off() {
    let saved_on_windows = format!("\u{FEFF}{}", SHAPES.replace('\n', "\r\n"));
    let project = Project::with(&[("shapes.py", &saved_on_windows), ("test_a.py", TESTS)]);
    let row = |name, outcome, words| (pytest("test_a.py::test_values", name), outcome, words);
    let rows = [
        row("[one_line, named, cached, later, Box.size, Box.__hidden]", PROVEN, ""),
        row("[counts, streams, inner]", PROVEN, "`streams` yields nothing"),
        row("outer", PROVEN, "returns `None`"),
        row("table", PROVEN, ""),
        row("Box.__init__", UNMEASURED, "passes without it"),
        (pytest("test_a.py::test_nothing_else_has_changed", "line"), PROVEN, ""),
    ];
    concludes(&project.using("python"), &rows);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn switches_reach_scripts_and_children_with_no_environment() {
    let script = "#!/usr/bin/env python3\nimport loop\ndef main():\n    \
        print(loop.Loop().step('rm'))\nif __name__ == '__main__':\n    main()\n";
    let test = "import subprocess, sys\ndef test_a():\n    \
        assert subprocess.check_output([sys.executable, '-B', 'tool'], env={}) == b'blocked\\n'\n";
    let project = Project::with(&[("loop.py", LOOP), ("tool", script), ("test_a.py", test)]);
    let command = |through| {
        format!("{{type: command, run: python3 -B tool, stdout: blocked, through: {through}}}")
    };
    let junit = |through| {
        let run = "python3 -B -m pytest -p no:cacheprovider --junitxml $RUBRIC_AUDIT_JUNIT";
        format!("{{type: junit, run: {run}, node: test_a, through: {through}}}")
    };
    let rows = [
        (pytest("test_a.py", "[main, is_safe]"), PROVEN, ""),
        (command("is_safe"), PROVEN, "an assertion fails it"),
        (command("note"), UNMEASURED, "passes without it"),
        (junit("is_safe"), PROVEN, "an assertion fails it"),
        (junit("note"), UNMEASURED, "passes without it"),
    ];
    concludes(&project.using("python"), &rows);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn a_run_that_cannot_be_a_fork_gets_a_process_of_its_own() {
    let threaded = "from concurrent.futures import ThreadPoolExecutor\nimport loop\n\
        POOL = ThreadPoolExecutor(1)\nPOOL.submit(int).result()\n\
        def test_a():\n    assert POOL.submit(loop.is_safe, 'ls').result()\n";
    let counted = "import os, loop\nPID = os.getpid()\n\
        def test_a():\n    assert loop.is_safe('ls') and PID == os.getpid()\n";
    let project =
        Project::with(&[("loop.py", LOOP), ("test_a.py", threaded), ("test_b.py", counted)]);
    let rows = [
        (pytest("test_a.py", "is_safe, isolate: true"), PROVEN, ""),
        (pytest("test_b.py", "is_safe"), PROVEN, ""),
    ];
    concludes(&project.using("python"), &rows);
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn an_import_path_into_the_users_tree_leads_to_the_copy() {
    let project = Project::with(&[("src/loop.py", LOOP), ("tests/test_loop.py", BLOCKS)]);
    let source = project.path("src");
    let project = project.using("python").env("PYTHONPATH", source);
    concludes(&project, &[(pytest("tests/test_loop.py", "is_safe"), PROVEN, "")]);

    // Here the tree that is measured is itself a copy.
    project.write("src/loop.py", "");
    project.run(&["gate", "--staged"]).exits(0);
}
