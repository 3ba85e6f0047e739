//! The score, the reports and the exit codes of an audit.

use pulldown_cmark::{Event, Options, Parser};

use crate::support::{Project, RUBRIC, column, grep, has, item, lacks};

const SOURCE: (&str, &str) = ("src/a.py", "needle = 1\n");

/// One item of each outcome.
pub fn mixed() -> Project {
    let project = Project::with(&[SOURCE]);
    let head = "title: Shop\nprovenance: Rebuilt afterwards.\nsource: {title: A talk, received: 2026-01-01}\n";
    project.rubric_with(
        head,
        &[
            item("green", &grep("needle"), "section: Basics, tags: fast"),
            item("ran", "{type: command, run: 'true'}", "section: Basics"),
            item(
                "red",
                "{type: command, run: 'echo 2 != 3; exit 1'}",
                "section: Basics, rationale: On purpose.",
            ),
            item("lost", "{type: grep, pattern: needle, paths: gone}", "section: Safety"),
            item(
                "open",
                &grep("span|trace"),
                "section: Safety, expect: absent, gap_note: Not yet.",
            ),
            item("closed", &grep("needle"), "expect: absent"),
        ],
    );
    project
}

#[test]
fn the_report_in_each_format_that_shows_what_was_printed() {
    let project = mixed();
    for format in ["text", "json"] {
        insta::assert_snapshot!(format, project.run(&["--format", format]).exits(0).out);
    }
}

#[test]
fn the_report_in_markdown() {
    insta::assert_snapshot!("markdown", mixed().run(&["--format", "markdown"]).exits(0).out);
}

#[test]
fn a_gap_blocks_from_the_moment_that_it_is_closed() {
    let project = Project::with(&[SOURCE]);
    project.rubric(&[item("tracing", &grep("trace_id"), "expect: absent")]);
    project.run(&["gate"]).exits(0);
    project.write("src/spans.py", "trace_id = 1\n");
    has(&project.run(&["gate"]).exits(1).text(), &["tracing: the gap has closed"]);
}

#[test]
fn the_headline_and_the_gate() {
    let project = Project::with(&[SOURCE]);
    let (yes, no, lost) = (grep("needle"), grep("other"), "{type: todo}");
    let gap = "expect: absent";
    for (second, headline, code) in [
        (
            item("b", &no, gap),
            "1/1 (100%)** verifiable claims implemented · 1 declared gaps · 0 unmeasured · gate **PASS**",
            0,
        ),
        (
            item("b", &no, "rationale: Fine."),
            "1/2 (50%)** verifiable claims implemented · 0 declared gaps · 0 unmeasured · gate **FAIL**",
            1,
        ),
        (
            item("b", &yes, gap),
            "1/1 (100%)** verifiable claims implemented · 1 declared gaps (1 closed) · 0 unmeasured · gate **FAIL**",
            1,
        ),
        (
            item("b", lost, ""),
            "1/1 (100%)** verifiable claims implemented · 0 declared gaps · 1 unmeasured · gate **FAIL**",
            1,
        ),
        (
            item("b", lost, gap),
            "1/1 (100%)** verifiable claims implemented · 1 declared gaps · 1 unmeasured · gate **FAIL**",
            1,
        ),
    ] {
        project.rubric(&[item("a", &yes, ""), second]);
        has(&project.run(&[]).exits(0).out, &[&format!("\n**Conformance: {headline}\n")]);
        project.run(&["--gate"]).exits(code);
    }
    project.rubric(&[item("a", lost, "")]);
    has(&project.run(&[]).exits(0).out, &["**Conformance: not measured** ·"]);
    assert!(project.audit(&[])["conformance_rate"].is_null());
}

#[test]
fn only_gives_a_partial_report_without_a_verdict() {
    let project = mixed();
    let report = project.audit(&["--only", "fast,open"]);
    assert_eq!(
        [&report["partial"], &report["total_items"], &report["gate_ok"]].map(ToString::to_string),
        ["true", "2", "null"]
    );
    let markdown = project.run(&["--only", "fast"]).exits(0).out;
    has(&markdown, &["PARTIAL"]);
    lacks(&markdown, &["PASS"]);
    project.run(&["--only", "fast", "--gate"]).exits(2);
    has(&project.run(&["--only", "fast,fats"]).exits(2).err, &["`fats`", "did you mean `fast`"]);
    project.run(&["--only", ""]).exits(2);
}

#[test]
fn a_comma_separates_tags_and_may_be_part_of_an_id() {
    let project = Project::new();
    let probe = "{type: file, path: rubrics}";
    let odd = format!("  - {{id: 'a,b', claim: C, probe: {probe}}}\n");
    project.rubric(&[odd, item("c", probe, "tags: 'fast, slow'")]);
    for (only, id) in [("a,b", "a,b"), ("slow", "c"), ("c, fast", "c")] {
        assert_eq!(column(&project.audit(&["--only", only])["results"], "id"), [id]);
        has(&project.run(&["gate", only]).exits(0).out, &["required 1 of 2"]);
    }
}

#[test]
fn the_same_observations_give_the_same_bytes_from_anywhere() {
    let project = mixed();
    let first = project.run(&[]).exits(0).out;
    project.write("src/unrelated.py", "x = 1\n").commit();
    let elsewhere =
        project.shell("cp -R . ../elsewhere && cd ../elsewhere/src && rubric-audit --jobs 1");
    assert_eq!(elsewhere.exits(0).out, first);
}

#[test]
fn timings_are_there_only_on_request() {
    let project = mixed();
    assert!(project.audit(&[])["results"][1].get("seconds").is_none());
    for format in ["text", "markdown"] {
        assert_eq!(
            project.run(&["--timings", "--format", format]).exits(0).out.matches(" s)").count(),
            6
        );
    }
    project.rubric(&[item("a", "{type: command, run: sleep 0.02}", "")]);
    assert!(project.audit(&["--timings"])["results"][0]["seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn words_from_a_rubric_or_a_file_stay_words_in_markdown() {
    let hostile = r#""1. x\n\n## Forged\n<script>a</script> <!-- [a](b) ![c](d) `e` *f* _g_ | ~~h~~ &amp; {{ 6 * 7 }} \e[31m #""#;
    let shape = |words: &str, line: &str| {
        let project = Project::with(&[("src/a.txt", line)]);
        let keys = format!("section: {words}, rationale: {words}, gap_note: {words}, why: {words}");
        let items = [("a", "needle", ""), ("b", "other", ""), ("c", "other", ", expect: absent")]
            .map(|(id, pattern, more)| {
                format!(
                    "  - {{id: {id}, claim: {words}, probe: {}, {keys}{more}}}\n",
                    grep(pattern)
                )
            });
        project.rubric_with(
            &format!("title: {words}\nprovenance: {words}\nsource: {{url: {words}}}\n"),
            &items,
        );
        let markdown = project.run(&[]).exits(0).out;
        let (mut structure, mut text) = (Vec::new(), String::new());
        for event in Parser::new_ext(
            &markdown,
            Options::all() - Options::ENABLE_SMART_PUNCTUATION - Options::ENABLE_HEADING_ATTRIBUTES,
        ) {
            match event {
                Event::Text(words) | Event::Code(words) => text += &words,
                Event::InlineHtml(tag) if matches!(&*tag, "<code>" | "</code>") => {}
                other => structure.push(format!("{other:?}")),
            }
        }
        (structure, text)
    };
    let line = "`needle` | </code><b>x</b> ``";
    let (structure, text) = shape(hostile, line);
    assert_eq!(structure, shape("plain", "needle").0);
    has(
        &text,
        &[
            "1. x  ## Forged <script>a</script> <!-- [a](b) ![c](d) `e` *f* _g_ | ~~h~~ &amp; {{ 6 * 7 }}",
            line,
        ],
    );
    lacks(&text, &["\x1b"]);
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let project = mixed();
    let text = |variables: &str| {
        project.shell(&format!("{variables} rubric-audit --format text")).exits(0).out
    };
    lacks(&text(""), &["\x1b"]);
    has(&text("CLICOLOR_FORCE=1"), &["\x1b["]);
    lacks(&text("CLICOLOR_FORCE=1 NO_COLOR=1"), &["\x1b"]);
}

#[test]
fn a_backtick_in_a_files_name_opens_no_code_span() {
    let project = Project::with(&[("src/a`b.py", "needle = 1\n")]);
    let markdown = project.rubric(&[item("a", &grep("needle"), "")]).run(&[]).exits(0).out;
    has(&markdown, &[r"[<code>src/a\`b.py</code>](src/a%60b.py): `needle = 1`"]);
}

#[test]
fn out_follows_the_extension_and_writes_several_reports_from_one_run() {
    let project = Project::new();
    project.rubric(&[item("a", "{type: command, run: 'printf x >> ../runs'}", "")]);
    let run = project
        .run(&["--out", "docs/AUDIT.md", "--out", "a.json", "--out", "a.txt", "--out", "AUDIT"])
        .exits(0);
    assert_eq!((&*run.out, &*project.read("../runs")), ("", "x"));
    for (file, format) in [
        ("docs/AUDIT.md", "markdown"),
        ("a.json", "json"),
        ("a.txt", "text"),
        ("AUDIT", "markdown"),
    ] {
        assert_eq!(project.read(file), project.run(&["--format", format]).out);
    }
    project.run(&["--json", "--out", "b.md"]).exits(0);
    assert_eq!(project.read("b.md"), project.read("a.json"));
}

#[test]
fn check_shows_a_stale_report_and_writes_nothing() {
    let project = mixed();
    let check = || project.run(&["--out", "AUDIT.md", "--check"]);
    has(&check().exits(1).err, &["missing"]);
    assert!(!project.path("AUDIT.md").exists());
    project.run(&["--out", "AUDIT.md"]).exits(0);
    let written = project.read("AUDIT.md");
    check().exits(0);
    project.write("src/a.py", "x = 1\n");
    has(&check().exits(1).out, &["-**Conformance: 2/3", "+**Conformance: 1/3"]);
    assert_eq!(project.read("AUDIT.md"), written);
    project.run(&["--check"]).exits(2);
}

#[test]
fn a_refused_run_loses_no_file() {
    let project = mixed();
    project.write("kept.md", "kept").write("t.j2", "{{ typo }}").link("alias.md", RUBRIC);
    let rubric = project.read(RUBRIC);
    for more in [
        ["--out", RUBRIC],
        ["--out", "alias.md"],
        ["--out", "nowhere/../rubrics/r.yml"],
        ["--out", "rubrics/sealed/r/a.json"],
        ["--out", "-"],
        ["--out", "src"],
        ["--out", "src/a.py/x.md"],
        ["--template", "t.j2"],
    ] {
        project.run(&[&["--out", "kept.md"], &more[..]].concat()).exits(2);
    }
    project.run(&["--template", "t.j2", "--out", "t.j2"]).exits(2);
    assert_eq!(
        [RUBRIC, "kept.md", "t.j2"].map(|file| project.read(file)),
        [&*rubric, "kept", "{{ typo }}"]
    );
}

#[test]
fn a_template_gets_the_json_data_escaped_for_its_format() {
    let project = Project::with(&[SOURCE]);
    project.rubric_with("title: '<a> *b*'\n", &[item("a", &grep("needle"), "")]);
    let source = "{{ implemented }} of {{ measured }}: {{ title }}{{ results[0].rationale }}\n";
    for (name, rendered) in
        [("t.j2", r"&lt;a&gt; \*b\*"), ("t.txt.j2", "<a> *b*"), ("t.html.j2", "&lt;a&gt; *b*")]
    {
        assert_eq!(
            project.write(name, source).run(&["--template", name]).exits(0).out,
            format!("1 of 1: {rendered}\n")
        );
    }
    for faulty in ["\n{{ implemnted }}", "\n{% if gate_okk %}{% endif %}", "\n{% if %}"] {
        has(&project.write("t.j2", faulty).run(&["--template", "t.j2"]).exits(2).err, &["t.j2:2"]);
    }
}
