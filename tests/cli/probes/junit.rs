//! The `junit` probe.

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::Project;

const COPY: &str = "junit, run: 'echo >>runs; cp r.xml $RUBRIC_AUDIT_JUNIT'";

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn pytest_as_the_producer() {
    let tests = "
import pytest
@pytest.fixture
def broken(): raise OSError
def test_passes(): pass
def test_fails(): assert 1 < 0
def test_fixture(broken): pass
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_xfail(): assert 0
@pytest.mark.xfail(run=False)
def test_not_run(): pass
@pytest.mark.xfail(strict=True)
def test_xpass(): pass
@pytest.mark.parametrize('n', [1, 0])
def test_each(n): assert n
tries = []
@pytest.mark.flaky(reruns=1)
def test_retried(): tries.append(1); assert len(tries) > 1
";
    let project = Project::with(&[("test_a.py", tests)]).using("python");
    project.tests_answer(
        "junit, run: [pytest, --junitxml=$RUBRIC_AUDIT_JUNIT]",
        &[
            ("test_a::test_passes", Found, ""),
            ("test_passes", Found, ""),
            ("test_pass", Unknown, "there is no test"),
            ("test_b::test_passes", Unknown, "there is no test"),
            ("test_fails", NotFound, "assert 1 < 0"),
            ("test_fixture", Unknown, "error"),
            ("test_skipped", Unknown, "skipped"),
            ("test_xfail", NotFound, ""),
            ("test_not_run", Unknown, "skipped"),
            ("test_xpass", Found, ""),
            ("test_each", NotFound, ""),
            ("test_each[1]", Found, ""),
            ("test_retried", Unknown, "run again"),
        ],
    );
}

#[test]
#[ignore = "needs node: run scripts/test"]
fn node_as_the_producer() {
    let tests = "import {describe, it, beforeEach} from 'node:test';
        it('passes', () => {}); it('fails', () => { throw 1; }); it.todo('planned');
        describe('S', () => { beforeEach(() => { throw 1; }); it('unprepared', () => {}); });";
    let run = "junit, run: 'node --test --test-reporter=junit >$RUBRIC_AUDIT_JUNIT'";
    Project::with(&[("a.test.mjs", tests)]).using("node").tests_answer(
        run,
        &[
            ("passes", Found, ""),
            ("fails", NotFound, ""),
            ("planned", Unknown, "skipped"),
            ("unprepared", Unknown, "could not be set up"),
        ],
    );
}

#[test]
fn the_dialects_of_other_producers_are_read_from_one_run() {
    let report = r#"<?xml version="1.0"?>
<testsuite name="maven">
  <testcase classname="a.Loop" name="each(int)[1]"><system-out><![CDATA[<failure/>]]></system-out></testcase>
  <testcase classname="a.Loop" name="flaky"><flakyFailure/></testcase>
  <testcase classname="a.Loop" name="a &lt; b"/>
  <testcase classname="a.Loop" name="twice"/><testcase classname="a.Other" name="twice"><failure/></testcase>
  <testcase classname="a.Torn" name="down"/><testcase classname="a.Torn" name=""><error/></testcase>
  <testcase name="some[1]"/><testcase name="some[2]"><skipped/></testcase>
</testsuite>
<?xml version="1.0"?>
<testsuites>
  <testsuite><testcase classname="kit::runs" name="t::ok"/>
    <testcase name="t::aborts"><failure type="test abort"/></testcase>
    <testcase name="disabled" status="notrun"/></testsuite>
  <testsuite><testcase name="beside_error"/><error/></testsuite>
  <testsuite failures="1"><testcase name="miscounted"/></testsuite>
</testsuites>"#;
    let project = Project::with(&[("r.xml", report)]);
    project.tests_answer(
        COPY,
        &[
            ("a.Loop::each", Found, ""),
            ("flaky", Unknown, "run again"),
            ("a < b", Found, ""),
            ("twice", NotFound, "a.Other::twice"),
            ("a.Loop::twice", Found, ""),
            ("down", Unknown, "class that has an error"),
            ("some", Unknown, "allow_skips"),
            ("kit::runs::t::ok", Found, ""),
            ("t::ok", Found, ""),
            ("t::aborts", Unknown, "crashed"),
            ("disabled", Unknown, "skipped"),
            ("beside_error", Unknown, "suite that has an error"),
            ("miscounted", Unknown, "counts a failure"),
        ],
    );
    assert_eq!(project.read("runs"), "\n");
    project.tests_answer(&format!("{COPY}, allow_skips: true"), &[("some", Found, "")]);
}

#[test]
fn no_sound_report_is_no_answer() {
    for (report, why) in [
        ("", "it is empty"),
        ("<testsuite><testcase name='t'/>", "cut off"),
        ("<testsuite>\n<testcase name='t'></testsuite>", "line 2"),
        ("<html><testcase name='t'/></html>", "`html`"),
        ("<testsuite><testcase name='t'/></testsuite>Traceback", "outside any element"),
        ("<testsuite><testcase name='t'>&verdict;</testcase></testsuite>", "verdict"),
        ("<testsuite><testcase name='t' name='u'/></testsuite>", "not JUnit XML"),
        (&"<testsuite>".repeat(1000), "nested"),
    ] {
        Project::with(&[("r.xml", report)]).tests_answer(COPY, &[("t", Unknown, why)]);
    }
    let project = Project::with(&[("r.xml", "<testsuite><testcase name='t'/></testsuite>")]);
    let probe = |run: &str| format!("{{type: junit, node: t, run: {run}}}");
    project.answers([
        (probe("'true'"), Unknown, "wrote no report"),
        (probe("[no-such-runner]"), Unknown, "not installed"),
        (probe("'cp r.xml $RUBRIC_AUDIT_JUNIT; kill -9 $$'"), Unknown, "SIGKILL"),
        (probe("'cp r.xml $RUBRIC_AUDIT_JUNIT; sleep 600', timeout: 200ms"), Unknown, "timed out"),
        (probe("'cp r.xml $RUBRIC_AUDIT_JUNIT; exit 1'"), Found, ""),
    ]);
    project.refuses(&probe("'true', isolate: true"), "`isolate` is not a key");
}

#[test]
fn only_a_shape_that_is_known_to_mean_a_pass_is_a_pass() {
    let report = r#"<testsuites><testsuite>
  <testcase name="cap"/><testcase name="cap/stops"><failure type="REQUIRE"/></testcase>
  <testcase name="capped"><properties><property name="a"><value/></property></properties></testcase>
  <testcase name="sets with data set #0"/><testcase name='sets with data set "x"'><failure/></testcase>
  <testcase name="warned" assertions="0"><warning>a dependency is missing</warning></testcase>
  <testcase name="odd"><aborted/></testcase><testcase name="worded">FAILED</testcase>
  <testcase name="marked" skipped="true"/><testcase name="unmarked" skipped="0"/>
  <testcase name="outer"><testcase name="inner"><failure/></testcase></testcase>
  <testcase name="slow" status="fail"><failure message="Timeout"/></testcase>
  <testcase name="crashed" status="fail"><failure message="SEGFAULT"/></testcase>
  <testcase name="failed" status="fail"><failure message="Failed"/></testcase>
  <testcase name="late"><failure>Error: Timeout of 2000ms exceeded.</failure></testcase>
  <testcase classname="pool" name="opens"/><testcase classname="pool" name="closes"/>
  <testcase classname="pool" name='"after each" hook for "closes"'><failure/></testcase>
</testsuite><testsuite>
  <testcase classname="reads" name="db reads"/><testcase classname="writes" name="db writes"/>
  <testcase classname='"after all" hook for "writes"' name='db "after all" hook for "writes"'><failure/></testcase>
</testsuite></testsuites>"#;
    let joined = format!("{report}\u{FEFF}<testsuite><testcase name='joined'/></testsuite>");
    Project::with(&[("r.xml", &joined)]).tests_answer(
        COPY,
        &[
            ("cap", NotFound, "cap/stops"),
            ("capped", Found, ""),
            ("sets", NotFound, "data set"),
            ("warned", Unknown, "`warning`"),
            ("odd", Unknown, "not known to mean a pass"),
            ("worded", Unknown, "FAILED"),
            ("marked", Unknown, "`skipped`"),
            ("unmarked", Found, ""),
            ("outer", NotFound, ""),
            ("slow", Unknown, "time limit"),
            ("crashed", Unknown, "crashed"),
            ("failed", NotFound, ""),
            ("late", Unknown, "time limit"),
            ("pool::opens", Found, ""),
            ("pool::closes", Unknown, "hook"),
            ("db reads", Unknown, "hook"),
            ("joined", Found, ""),
        ],
    );
}
