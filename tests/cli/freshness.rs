//! What makes a saved report stale, what `--out` may replace, and where a report's links lead.

use crate::support::{Project, RUBRIC, grep, has, item, lacks};

const FILES: [&str; 8] =
    ["a.md", "a.html", "a.json", "a.txt", "a.xml", "a.sarif", "a.github", "a.svg"];

fn every_format(more: &[&'static str]) -> Vec<&'static str> {
    FILES.iter().flat_map(|file| ["--out", file]).chain(more.iter().copied()).collect()
}

#[test]
fn a_moved_line_and_a_printed_address_leave_every_format_current() {
    let project = Project::with(&[("src/a.py", "needle = 1\n"), ("talk.md", "# A\n\nSay so.\n")]);
    let printing = "{type: command, run: 'seq $(($$ % 3 + 1)); echo \"<at $$>\"; exit 1'}";
    project.rubric_with(
        "source: {files: talk.md}\n",
        &[
            item("green", &grep("needle"), "quote: Say so"),
            item("closed", &grep("needle"), "expect: absent"),
            item("red", printing, "rationale: Known."),
        ],
    );
    project.run(&every_format(&[])).exits(0);
    project
        .write("src/a.py", "\n".repeat(10) + "needle = 1\n")
        .write("talk.md", "\n\n# A\n\nSay so.\n");
    project.run(&every_format(&["--check"])).exits(0);

    let rubric = project.read(RUBRIC);
    for (file, edited) in
        [(RUBRIC, rubric.replace(", rationale: Known.", "")), ("src/a.py", "needle = 2\n".into())]
    {
        project.write(RUBRIC, &rubric).write(file, edited);
        let stale = project.run(&every_format(&["--check"])).exits(1).err;
        FILES[..7].iter().for_each(|file| has(&stale, &[&format!("{file} is stale")]));
    }
}

#[test]
fn a_template_that_shows_the_output_is_current_too() {
    let project =
        Project::with(&[("t.j2", "{{ results[0].evidence }} ({{ results[0].claim }})\n")]);
    project.rubric(&[item("a", "{type: command, run: 'echo $$; exit 1'}", "")]);
    let arguments = ["--template", "t.j2", "--out", "a.md", "--check"];
    project.run(&arguments[..4]).exits(0);
    project.run(&arguments).exits(0);
    project.write(RUBRIC, project.read(RUBRIC).replace("Claim", "Other")).run(&arguments).exits(1);
}

#[test]
fn links_lead_from_the_report_to_the_code_and_the_source() {
    let project =
        Project::with(&[("src/my (a).py", "x = 0\nneedle = 1\n"), ("talk.md", "# A\n\nSay so.\n")]);
    project.rubric_with(
        "source: {files: talk.md, url: 'https://example.com/_a_/b?c=1&d=~2'}\n",
        &[
            item("green", &grep("needle"), "quote: Say so"),
            item("closed", &grep("needle"), "expect: absent"),
        ],
    );
    project.run(&["--out", "docs/a/AUDIT.md", "--out", "a.html"]).exits(0);
    has(
        &project.read("docs/a/AUDIT.md"),
        &[
            "[`src/my (a).py`](../../src/my%20%28a%29.py): `needle = 1`",
            "[`src/my (a).py:2`](../../src/my%20%28a%29.py#L2)",
            "“Say so” ([`talk.md:3`](../../talk.md?plain=1#L3))",
            "<https://example.com/_a_/b?c=1&d=~2>",
        ],
    );
    has(
        &project.read("a.html"),
        &[r#"href="src/my%20%28a%29.py#L2""#, r#"href="talk.md?plain=1#L3""#],
    );
    project.write(RUBRIC, project.read(RUBRIC).replace("https://example.com", "javascript:x"));
    lacks(&project.run(&["--format", "html"]).exits(0).out, &[r#"href="javascript"#]);
}

#[test]
fn out_replaces_a_report_but_no_evidence_and_nothing_of_gits() {
    let project = Project::with(&[
        ("src/a.py", "needle = 1\n"),
        ("lib/b.md", "Notes.\n"),
        ("t.j2", "{{ title }}"),
    ]);
    project.rubric(&[item("a", "{type: grep, pattern: needle, paths: [src/a.py, lib]}", "")]);
    project.link("alias.md", "src/a.py");
    for file in ["src/a.py", "alias.md", "lib/b.md", ".git/config", "lib/../.git/new"] {
        has(&project.run(&["--out", file]).exits(2).err, &["would overwrite"]);
    }
    project.run(&["--template", "t.j2", "--out", "src/a.py"]).exits(2);
    assert_eq!([project.read("src/a.py"), project.read("lib/b.md")], ["needle = 1\n", "Notes.\n"]);
    for _ in 0..2 {
        project.run(&["--out", "lib/AUDIT.md"]).exits(0);
        project.run(&["--template", "t.j2", "--out", "lib/audit.csv"]).exits(0);
    }
}
