//! `docs/self-audit.md`, run as it is written.

use crate::support::{Project, repository};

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
fn every_command_prints_what_the_page_shows() {
    let project = Project::copy_of("examples/agent-loop");
    let steps = steps(&std::fs::read_to_string(repository("docs/self-audit.md")).unwrap());
    assert!(steps.len() > 10);
    for (command, shown) in steps {
        assert_eq!(project.shell(&format!("exec 2>&1\n{command}")).out, shown, "\n$ {command}");
    }
}

#[test]
fn every_green_item_of_the_example_is_proven() {
    let proofs = Project::copy_of("examples/agent-loop").run(&["prove"]).exits(0).out;
    assert!(proofs.ends_with("8 proven, 0 survived, 0 inconclusive, 1 with no counterexample\n"));
}
