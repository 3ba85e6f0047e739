//! The tutorial and the guide to hard questions, run as they are written.

use crate::support::{Project, has, repository};

/// Each command of the page's `console` blocks, with what the page says that it prints.
fn steps(page: &str) -> Vec<(String, String)> {
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split_once("```\n").unwrap().0);
    let mut lines = blocks.flat_map(|block| block.split_inclusive('\n'));
    let mut steps: Vec<(String, String)> = Vec::new();
    while let Some(line) = lines.next() {
        let Some(command) = line.strip_prefix("$ ") else {
            steps.last_mut().unwrap().1 += line;
            continue;
        };
        let mut command = command.to_owned();
        if command.contains("<<'EOF'") {
            command.extend(lines.by_ref().take_while(|line| *line != "EOF\n").chain(["EOF\n"]));
        }
        steps.push((command, String::new()));
    }
    steps
}

#[test]
fn the_guide_to_hard_questions_shows_what_its_commands_print() {
    follow("docs/guides/challenge.md", &Project::copy_of("examples/agent-loop"));
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn the_tutorial_leads_to_a_report_with_proven_items() {
    let project = Project::copy_of("examples/tutorial").using("python");
    follow("docs/tutorial.md", &project);
    has(&project.read("AUDIT.md"), &["3 implemented (3 proven, "]);
}

fn follow(page: &str, project: &Project) {
    let steps = steps(&std::fs::read_to_string(repository(page)).unwrap());
    assert!(steps.len() > 5);
    for (command, shown) in steps {
        assert_eq!(project.shell(&format!("exec 2>&1\n{command}")).out, shown, "\n$ {command}");
    }
}

#[test]
fn only_the_hollow_test_of_the_example_survives() {
    let proofs = Project::copy_of("examples/agent-loop").run(&["prove"]).exits(1).out;
    assert!(proofs.ends_with("8 proven, 1 survived, 0 inconclusive, 1 with no counterexample\n"));
}
