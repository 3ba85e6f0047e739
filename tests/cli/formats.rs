//! The reports for CI: SARIF, JUnit, GitHub annotations and the badge.

use quick_xml::events::Event;
use serde_json::Value;

use crate::report::mixed;
use crate::support::{Project, column, grep, has, item, lacks, runner};

pub const FORMATS: [&str; 8] =
    ["text", "markdown", "json", "html", "sarif", "junit", "github", "badge"];

pub fn hostile() -> Project {
    let words = r#""a | <img src=x onerror=alert(1)> \"' & ]]> --> \e[31m \0 \uFFFF 100%0A\n::warning::forged ##[error]x [a](b)""#;
    let project = Project::with(&[("src/a, b.txt", "needle <img src=x>\n")]);
    let noisy = r#"{type: command, run: 'printf "\n::warning::forged\n\001<img src=x>"; exit 1'}"#;
    let keys = format!("section: {words}, rationale: {words}, why: {words}");
    project.rubric_with(
        &format!("title: {words}\nprovenance: {words}\n"),
        &[
            format!("  - {{id: {words}, claim: {words}, probe: {noisy}, {keys}}}\n"),
            item("closed", &grep("needle"), "expect: absent"),
        ],
    );
    project
}

/// The names of the elements of a well-formed document, in order.
fn elements(xml: &str) -> Vec<String> {
    let (mut reader, mut names) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                assert!(tag.attributes().all(|attribute| attribute.is_ok()));
                names.push(String::from_utf8_lossy(tag.name().as_ref().as_ref()).into_owned());
            }
            Event::Eof => return names,
            _ => {}
        }
    }
}

#[test]
fn no_format_changes_the_exit_code_or_leaks_a_control_character() {
    let project = hostile();
    for format in FORMATS {
        let report = project.run(&["--format", format]).exits(0).out;
        assert_eq!(project.run(&["--format", format, "--gate"]).exits(1).out, report);
        lacks(&report, &["\x1b", "\0", "\x01", project.root.to_str().unwrap()]);
    }
}

#[test]
fn every_format_carries_the_provenance_before_the_score() {
    let project = mixed();
    for format in FORMATS {
        let report = project.run(&["--format", format]).exits(0).out;
        assert!(
            report.find("Rebuilt afterwards.").unwrap() < report.find("Conformance: 2/3").unwrap(),
            "{format}"
        );
    }
}

#[test]
fn the_extension_of_out_chooses_the_format() {
    let project = mixed();
    let files = [
        ("a.html", "html"),
        ("a.sarif", "sarif"),
        ("a.sarif.json", "sarif"),
        ("a.xml", "junit"),
        ("a.github", "github"),
        ("a.svg", "badge"),
    ];
    project.run(&files.map(|(file, _)| ["--out", file]).concat()).exits(0);
    for (file, format) in files {
        assert_eq!(project.read(file), project.run(&["--format", format]).out);
    }
}

#[test]
fn junit_has_an_error_for_unmeasured_and_never_a_skip() {
    let cases = |project: Project| {
        let xml = project.run(&["--format", "junit"]).exits(0).out;
        let names = elements(&xml);
        (names[names.iter().position(|name| name == "testcase").unwrap()..].join(" "), xml)
    };
    let (names, xml) = cases(mixed());
    assert_eq!(
        names,
        "testcase testcase testcase failure testcase error testcase testcase failure"
    );
    has(&xml, &[r#"tests="6" failures="2" errors="1""#, "2 != 3"]);
    assert_eq!(cases(hostile()).0, "testcase failure testcase failure");
}

#[test]
fn sarif_points_at_the_evidence_or_else_at_the_rubric() {
    let place = |result: &Value| {
        let place = &result["locations"][0]["physicalLocation"];
        format!(
            "{}:{}",
            place["artifactLocation"]["uri"].as_str().unwrap(),
            place["region"]["startLine"]
        )
    };
    let results = |project: &Project, root: &str| {
        project.run(&["--format", "sarif", "--root", root]).exits(0).json()["runs"][0]["results"]
            .take()
    };
    let places =
        |results: &Value| results.as_array().unwrap().iter().map(place).collect::<Vec<_>>();
    let project = mixed();
    assert_eq!(column(&results(&project, "."), "ruleId"), ["red", "lost", "closed"]);
    assert_eq!(
        places(&results(&project, ".")),
        ["rubrics/r.yml:7", "rubrics/r.yml:8", "src/a.py:1"]
    );
    project.shell("mkdir app && mv rubrics src app").exits(0);
    assert_eq!(places(&results(&project, "app"))[2], "app/src/a.py:1");
    assert_eq!(places(&results(&hostile(), "."))[1], "src/a%2C%20b.txt:1");
}

#[test]
#[ignore = "needs the SARIF schema: run scripts/test"]
fn sarif_is_valid_by_the_published_schema() {
    let schema = std::fs::read_to_string(runner("sarif").join("schema.json")).unwrap();
    // Its pattern for language tags has a stray bracket, which a strict validator refuses.
    let schema = schema.replace("{2}]?$", "{2}$");
    let validator = jsonschema::validator_for(
        &serde_json::from_str(schema.trim_start_matches('\u{FEFF}')).unwrap(),
    )
    .unwrap();
    for (project, only) in [(mixed(), &[][..]), (mixed(), &["--only", "green"]), (hostile(), &[])] {
        let mut log = project.run(&[&["--format", "sarif"], only].concat()).exits(0).json();
        validator.validate(&log).unwrap();
        log["runs"][0]["unknown"] = true.into();
        assert!(!validator.is_valid(&log));
    }
}

#[test]
fn annotations_are_one_for_each_blocker_and_cannot_be_forged() {
    let report = hostile().run(&["--format", "github"]).exits(0).out;
    let commands: Vec<&str> =
        report.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 2);
    has(commands[0], &["::error file=rubrics/r.yml,line=4,title=", "100%250A %3A%3Awarning"]);
    has(commands[1], &["::error file=src/a%2C b.txt,line=1,title=closed (gap-closed)::"]);
    lacks(&report, &["##["]);
}

#[test]
fn the_badge_cannot_flatter() {
    let project = mixed();
    let badge = |only: &[&str]| project.run(&[&["--format", "badge"], only].concat()).exits(0).out;
    has(&badge(&[]), &[">2/3 · 1 unmeasured · FAIL<"]);
    has(&badge(&["--only", "green"]), &[">1/1 · PARTIAL<"]);
    has(&badge(&["--only", "lost"]), &[">not measured · 1 unmeasured · PARTIAL<"]);
    assert_eq!(elements(&hostile().run(&["--format", "badge"]).out), elements(&badge(&[])));
}
