//! The committed JSON Schemas.

use serde_json::{Value, json};

use crate::support::{Project, RUBRIC, repository, validator};

#[test]
fn the_committed_schemas_are_current() {
    for name in ["rubric", "report"] {
        let committed =
            std::fs::read_to_string(repository(&format!("schemas/{name}.schema.json"))).unwrap();
        let current = Project::new().run(&["schema", name]).exits(0).out;
        assert!(
            committed == current,
            "run: cargo run -- schema {name} > schemas/{name}.schema.json"
        );
    }
}

#[test]
fn every_rubric_in_the_repository_is_valid() {
    let (schema, mut seen) = (validator("rubric"), 0);
    for entry in ignore::Walk::new(repository("")) {
        let path = entry.unwrap().into_path();
        let is_in_rubrics =
            path.strip_prefix(repository("")).unwrap().iter().any(|part| part == "rubrics");
        if is_in_rubrics && path.extension().is_some_and(|it| it == "yml")
            || path.ends_with("first-rubric.yml")
        {
            let rubric: Value =
                serde_saphyr::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
            schema.validate(&rubric).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            seen += 1;
        }
    }
    assert!(seen > 1);
}

#[test]
fn the_schema_and_the_reader_agree() {
    let (schema, project) = (validator("rubric"), Project::new());
    for (more, probe, is_valid) in [
        (
            json!({"x-mine": [1], "tags": "one"}),
            json!({"type": "grep", "pattern": 404, "paths": "src"}),
            true,
        ),
        (
            json!({}),
            json!({"type": "not", "of": {"type": "command", "run": ["sleep", 1], "timeout": 5, "fail_codes": 3}}),
            true,
        ),
        (json!({"waived": true}), json!({"type": "todo"}), false),
        (json!({"expect": "gone"}), json!({"type": "todo"}), false),
        (json!({}), json!({"type": "grep", "pattern": "a"}), false),
        (json!({}), json!({"type": "file", "path": "a", "node": "b"}), false),
        (json!({}), json!({"type": "all", "of": []}), false),
    ] {
        let mut item = json!({"id": 1, "claim": "C", "probe": probe});
        item.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let rubric = json!({"items": [item]});
        assert_eq!(schema.is_valid(&rubric), is_valid, "{rubric}");
        project.write(RUBRIC, rubric.to_string()).run(&["lint"]).exits(if is_valid {
            0
        } else {
            2
        });
    }
}

/// A refusal lists the keys that the reader knows, and the schema must offer just those.
#[test]
fn the_schema_offers_the_keys_of_every_probe() {
    let (project, schema) = (Project::new(), Project::new().run(&["schema", "rubric"]).json());
    for probe in schema["definitions"]["Probe"]["oneOf"].as_array().unwrap() {
        let kind = &probe["properties"]["type"]["const"];
        project.write(
            RUBRIC,
            json!({"items": [{"id": 1, "claim": "C", "probe": {"type": kind, "unheard-of": 1}}]})
                .to_string(),
        );
        let refusal = project.run(&["lint"]).exits(2).err;
        let known =
            refusal.split_once("its keys are ").unwrap().1.split(';').next().unwrap().split(", ");
        let offered = probe["properties"].as_object().unwrap().keys().map(String::as_str);
        assert_eq!(offered.collect::<std::collections::BTreeSet<_>>(), known.collect(), "{kind}");
    }
}
