//! Large and extreme input, in bounded memory.

use std::fs::File;

use serde_json::Value;

use crate::support::Answer::{NotFound, Unknown};
use crate::support::{Project, RUBRIC, Run, grep, has, item};

const SOURCE: (&str, &str) = ("src/a.py", "needle = 1\n");

/// Audits with 1 GiB of memory.
fn capped(project: &Project, arguments: &str) -> Run {
    project.shell(&format!("ulimit -d 1048576 && rubric-audit {arguments}"))
}

fn capped_audit(project: &Project) -> Value {
    capped(project, "--json --jobs 2").exits(0).json()
}

#[test]
fn a_rubric_over_16_mib_is_refused() {
    let project = Project::new();
    project.rubric_with(&"# padding\n".repeat(1_700_000), &[item("a", "{type: todo}", "")]);
    has(&capped(&project, "").exits(2).err, &["r.yml", "16 MiB"]);
    has(&capped(&project, "--rubric /dev/zero").exits(2).err, &["16 MiB"]);
}

#[test]
fn fifty_thousand_items_are_audited_and_one_more_is_refused() {
    let project = Project::with(&[SOURCE]);
    let items: Vec<_> = (0..=50_000)
        .map(|n| item(&format!("i{n}"), &grep(&format!("name_{n}_[a-z]+")), ""))
        .collect();
    has(&capped(project.rubric(&items), "").exits(2).err, &["50,000"]);
    has(&capped(project.rubric(&items[1..]), "").exits(0).out, &["0/50000 (0%)"]);
}

#[test]
fn probes_nest_32_deep_and_no_deeper() {
    let project = Project::with(&[SOURCE]);
    for (depth, code, naming) in [(32, 0, "1/1"), (33, 2, "32 deep"), (5000, 2, "32 deep")] {
        let probe = format!(
            "{}{}{}",
            "{type: all, of: [".repeat(depth),
            grep("needle"),
            "]}".repeat(depth)
        );
        has(&capped(project.rubric(&[item("a", &probe, "")]), "").exits(code).text(), &[naming]);
    }
}

#[test]
fn aliases_cannot_blow_a_rubric_up_but_may_be_many() {
    let project = Project::with(&[SOURCE]);
    let wide = |n: usize| format!("x-{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let deep = |n: usize| format!("x-{n}: &a{n} [*a{}]\n", n - 1);
    for (levels, naming) in [
        ((1..12).map(wide).collect::<String>(), "128 MiB"),
        ((1..5000).map(deep).collect(), "deep"),
    ] {
        project.rubric_with(&format!("x-0: &a0 [lol]\n{levels}"), &[item("a", "{type: todo}", "")]);
        has(&capped(&project, "").exits(2).err, &[RUBRIC, naming]);
    }
    let items: Vec<_> = (0..500).map(|n| item(&format!("i{n}"), "*p", "")).collect();
    assert_eq!(
        capped_audit(project.rubric_with(&format!("x-p: &p {}\n", grep("needle")), &items))["implemented"],
        500
    );
}

#[test]
fn a_file_over_256_mib_is_unknown_unless_it_is_binary() {
    let project =
        Project::with(&[SOURCE, ("src/big.bin", ""), ("big/big.txt", &"text\n".repeat(2000))]);
    for path in ["src/big.bin", "big/big.txt"] {
        File::options()
            .write(true)
            .open(project.path(path))
            .unwrap()
            .set_len((256 << 20) + 1)
            .unwrap();
    }
    project.observes(NotFound, &grep("other"));
    has(
        &project.observes(Unknown, "{type: grep, pattern: other, paths: big}"),
        &["big/big.txt", "256 MiB"],
    );
}

#[test]
fn a_long_line_is_searched_and_quoted_briefly() {
    let project = Project::with(&[("src/a.js", &format!("{} = needle", "x".repeat(20_000_000)))]);
    let evidence =
        capped_audit(project.rubric(&[item("a", &grep("needle"), "")]))["results"][0]["evidence"]
            .to_string();
    assert!(evidence.len() < 300 && evidence.contains("x = needle"), "{evidence}");
}

#[test]
fn a_flood_of_output_is_bounded() {
    let project = Project::new();
    project.rubric(&[item(
        "a",
        "{type: command, run: 'head -c 1500000000 /dev/zero; yes | head -n 99999 >&2; exit 1'}",
        "",
    )]);
    let result = &capped_audit(&project)["results"][0];
    assert_eq!(result["outcome"], "missing");
    assert!(result["evidence"].as_str().unwrap().len() < 2000);
}

#[test]
fn a_template_runs_out_of_fuel() {
    let project = Project::with(&[(
        "t.j2",
        &format!("{}{}", "{% for a in range(9999) %}".repeat(3), "{% endfor %}".repeat(3)),
    )]);
    project.rubric(&[item("a", "{type: todo}", "")]);
    has(&capped(&project, "--template t.j2").exits(2).err, &["t.j2", "fuel"]);
}
