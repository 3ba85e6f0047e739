//! The `value` probe.

use crate::support::Answer::{self, Found, NotFound, Unknown};
use crate::support::Project;

/// Each row starts with the probe's other keys.
#[track_caller]
fn holds(path: &str, bytes: impl AsRef<[u8]>, rows: &[(&str, Answer, &str)]) {
    Project::new().write(path, bytes).answers(rows.iter().map(|(keys, answer, words)| {
        (format!("{{type: value, path: {path}, {keys}}}"), *answer, *words)
    }));
}

#[test]
fn the_three_formats_give_the_same_answers_and_cite_the_line() {
    let json =
        "{\"on\": true, \"none\": [], \"name\": \"kit-1\", \"sizes\": [1, 2.5, 30],\n\"steps\": 0}";
    let yaml = "{on: true, none: [], name: kit-1, sizes: [1, 2.5, 30],\nsteps: 0}";
    let toml = "on = true\nsteps = 0\nnone = []\nname = 'kit-1'\nsizes = [1, 2.5, 30]";
    for (path, text) in [("c.json", json), ("c.YML", yaml), ("c.toml", toml), ("c.lock", toml)] {
        holds(
            path,
            text,
            &[
                (
                    "query: $.steps, min: 1",
                    NotFound,
                    ":2: `$.steps` is `0`, which is below `min: 1`",
                ),
                ("query: $.steps, min: 0, max: 0, equals: 0.0", Found, "`$.steps` is `0`"),
                ("query: $.steps", Found, ""),
                ("query: $.steps, equals: false", NotFound, "not `false`"),
                ("query: $.steps, equals: '0'", NotFound, "not `\"0\"`"),
                ("query: $.on, equals: True", Found, ""),
                ("query: '$.sizes[*]', max: 20", NotFound, "`$.sizes[2]` is `30`, which is above"),
                ("query: '$.sizes[?@ < 20]', matches: '^[12](\\.5)?$'", Found, "2 values"),
                ("query: $.sizes, equals: [1.0, 2.5, 30]", Found, ""),
                ("query: $.sizes, equals: [1, 2.5]", NotFound, ""),
                ("query: $.sizes, matches: '1'", Unknown, "[*]"),
                ("query: $.none, equals: []", Found, ""),
                ("query: '$.none[*]', min: 1", NotFound, "selects nothing"),
                ("query: $.name, matches: '^kit-\\d$'", Found, ""),
                ("query: $.name, matches: '^kit$'", NotFound, "does not match"),
                ("query: $.name, min: 1", NotFound, "not a number"),
            ],
        );
    }
}

#[test]
fn scalars_keep_their_text_and_two_readings_are_doubt() {
    let text = "quoted: '1.10'\nbare: 3.10\nshort: 3.1\none: '1.0'\nword: 'true'\ncount: '5'\nno: no\n\
                mode: 010\nbig: 9007199254740993\nnan: .nan\ninf: .inf\nblank:\nref: !Ref b\n\
                forced: !!str 5\nblock: |\n  a\nday: 2026-01-02\n";
    holds(
        "c.yml",
        text,
        &[
            ("query: $.quoted, equals: 1.10", Found, ""),
            ("query: $.quoted, equals: 1.1", NotFound, ""),
            ("query: $.bare, equals: 3.10, matches: '^3\\.10$'", Found, "`3.10`"),
            ("query: $.short, equals: 3.10", Unknown, "spell `equals` as the file does"),
            ("query: $.one, equals: 1.0", Found, ""),
            ("query: $.one, equals: 1", NotFound, ""),
            ("query: $.word, equals: true", NotFound, ""),
            ("query: $.count, min: 1", NotFound, "not a number"),
            ("query: $.forced, min: 1", NotFound, "not a number"),
            ("query: $.no, equals: no", Found, ""),
            ("query: $.no, equals: false", Unknown, "different ways"),
            ("query: $.no, equals: true", NotFound, ""),
            ("query: $.mode, equals: 010", Found, ""),
            ("query: $.mode, equals: 8", Unknown, "different ways"),
            ("query: $.mode, min: 9", Unknown, "different ways"),
            ("query: $.big, max: 9007199254740992", NotFound, ""),
            ("query: $.nan, min: 0", NotFound, "not a number"),
            ("query: $.inf, min: 0", Found, ""),
            ("query: $.inf, max: 20", NotFound, "above"),
            ("query: $.blank, equals: null", Found, ""),
            ("query: $.blank, equals: ''", NotFound, ""),
            ("query: $.ref, equals: b", Unknown, "tag"),
            ("query: $.block, equals: a", Found, ""),
            ("query: $.day, equals: 2026-01-02", Found, ""),
        ],
    );
    holds(
        "c.toml",
        "day = 2026-01-02\nbig = 1_000\nmask = 0xff\nnan = nan\n",
        &[
            ("query: $.day, equals: 2026-01-02", Found, ""),
            ("query: $.big, equals: 1000", Found, ""),
            ("query: $.mask, equals: 255", Found, ""),
            ("query: $.nan, max: 1", NotFound, "not a number"),
        ],
    );
}

#[test]
fn yaml_has_merges_and_several_documents() {
    let text = "base: &base {steps: 5, tries: 1}\nagent: {<<: *base, tries: 2}\n---\nagent: {steps: 0}\n---\n";
    holds(
        "c.yml",
        text,
        &[
            ("query: $.agent.tries, equals: 2", Found, ""),
            ("query: $.agent.steps, max: 5", Found, "2 values"),
            ("query: $.agent.steps, min: 1", NotFound, "c.yml:4"),
        ],
    );
    holds("c.yml", "# nothing\n", &[("query: $", NotFound, "selects nothing")]);
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let text = "\u{FEFF}{\r\n\t\"año\": 1\r\n}\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        holds("c.json", bytes, &[("query: $.año, equals: 1", Found, "c.json:2")]);
    }
    let large = format!("a: &a 1\nall:\n{}", "- *a\n".repeat(300_000));
    holds("c.yml", large, &[("query: '$.all[*]', min: 1", Found, "300000 values")]);
}

#[test]
fn a_file_that_cannot_be_read_is_unknown() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let bomb = format!("a0: &a0 [x]\n{}", (1..12).map(level).collect::<String>());
    for (path, text, why) in [
        ("c.json", "{\"a\": 1,\n\"a\": 2}", "line 2: duplicate key `a`"),
        ("c.yml", "a: 1\na: 2\n", "line 2: duplicate key `a`"),
        ("c.toml", "a = 1\na = 2\n", "line 2: duplicate key"),
        ("c.json", "", "JSON"),
        ("c.json", "{\"a\": NaN}", "JSON"),
        ("c.json", "{} {}", "JSON"),
        ("c.yml", "a: [\n", "YAML"),
        ("c.yml", "a: 1\n\0b: 2\n", "NUL"),
        ("c.yml", "a: {{ steps }}\n", "template"),
        ("c.yml", &bomb, "limit"),
        ("c.txt", "only words", "not JSON, YAML or TOML"),
        ("c.json", &"[".repeat(100_000), "JSON"),
        ("c.yml", &format!("{}a", "- ".repeat(100_000)), "YAML"),
        ("c.toml", &format!("a = {}", "[".repeat(100_000)), "TOML"),
        ("c.toml", &format!("{}a = 1", "a.".repeat(100_000)), "TOML"),
    ] {
        holds(path, text, &[("query: $.gone", Unknown, why)]);
    }
    Project::with(&[("folder/a", "")]).answers([
        ("{type: value, path: gone.json}".to_owned(), Unknown, "does not exist"),
        ("{type: value, path: folder}".to_owned(), Unknown, "not a regular file"),
    ]);
}

#[test]
fn a_schema_is_applied_to_each_value_and_nothing_is_fetched() {
    let server = super::server::Server::new(|_| super::server::reply(200, "", b"{}"));
    let project = Project::with(&[
        ("memo.json", r#"{"claims": [{"text": "a", "cites": 1}, {"text": "b"}]}"#),
        ("text.yml", "{$ref: '#/$defs/a', $defs: {a: {required: [text]}}}"),
        ("cites.json", r#"{"required": ["cites"]}"#),
        ("bad.json", r#"{"type": "sentence"}"#),
        ("remote.json", &format!(r#"{{"$ref": "{}/s.json"}}"#, server.url)),
    ]);
    let probe = |schema| {
        format!("{{type: value, path: memo.json, query: '$.claims[*]', schema: {schema}}}")
    };
    project.answers([
        (probe("text.yml"), Found, ""),
        (probe("cites.json"), NotFound, "\"cites\" is a required property"),
        (probe("bad.json"), Unknown, "not a JSON Schema"),
        (probe("gone.json"), Unknown, "does not exist"),
        (probe("remote.json"), Unknown, "no `$ref` is fetched"),
    ]);
    assert!(server.requests().is_empty());
}

#[test]
fn a_faulty_condition_is_refused() {
    for (keys, words) in [
        ("query: agent.steps", "not JSONPath"),
        (&format!("query: '$[?{}'", "(".repeat(5000)), "nested"),
        ("min: few", "takes a number"),
        ("max: nan", "takes a number"),
        ("min: 2, max: 1", "below `min`"),
        ("equals: ", "`equals` is empty"),
        ("matches: 'a*'", "empty string"),
    ] {
        Project::new().refuses(&format!("{{type: value, path: c.json, {keys}}}"), words);
    }
}

#[test]
fn comments_are_allowed_only_where_the_files_own_tool_allows_them() {
    let text =
        "{\n  // wh\u{e9} \"y\n  /* a */ \"url\": \"http://a/*b*/\",\n  \"list\": [1, 2,],\n}\n";
    for path in ["tsconfig.build.json", "a/.vscode/tasks.json", "devcontainer.json", "a.jsonc"] {
        let rows = [
            ("query: $.url, equals: 'http://a/*b*/'", Found, ":3: "),
            ("query: $.list, equals: [1, 2]", Found, ""),
        ];
        holds(path, text, &rows);
    }
    holds("package.json", text, &[("query: $.url", Unknown, "line 2")]);
    holds("a.jsonc", "{\"a\": 1 /* open", &[("query: $.a", Unknown, "")]);
}

#[test]
fn a_query_that_looks_into_a_tagged_value_is_unknown() {
    let text = "script:\n- !reference [.prepare, script]\n- make\nshared: !include a.yml\n\
                things:\n  a: {type: bucket, name: !Ref n, open: false}\n  b: {type: queue}\n";
    holds(
        "ci.yml",
        text,
        &[
            (r#"query: '$.script[?search(@, "curl")]'"#, Unknown, "`$.script[0]`"),
            ("query: $.shared.image", Unknown, "`$.shared`"),
            ("query: '$.things..image'", Unknown, "`$.things.a.name`"),
            (r#"query: '$.things[?@.name == "x"]'"#, Unknown, "tag"),
            (r#"query: '$.things[?@.type == $.shared]'"#, Unknown, "tag"),
            ("each: '$.script[0][*]'", Unknown, "tag"),
            (r#"query: '$.things[?@.type == "bucket"].open', equals: false"#, Found, ""),
            ("query: '$.things.b..image'", NotFound, "selects nothing"),
            ("query: $.shared", Found, ""),
        ],
    );
}

#[test]
fn each_requires_the_key_in_every_element_and_without_it_the_evidence_warns() {
    holds(
        "pods.yml",
        "kind: Pod\nnone: []\nall:\n- {name: a, safe: {on: true}}\n- {name: b}\n---\nname: second\n",
        &[
            ("each: '$.all[*]', query: $.name, matches: '^[ab]$'", Found, "2 values"),
            ("each: '$.all[*]', query: $.safe.on", NotFound, ":5: `$.all[1]` is a mapping"),
            ("each: '$.none[*]', query: $.name", NotFound, "`$.none[*]` selects nothing"),
            ("each: $, query: $.kind", NotFound, ":7: "),
            ("query: '$.all[*].safe.on'", Found, "`.safe.on` is absent from 1 of 2 elements"),
            ("query: $.kind", Found, "`.kind` is absent from 1 of 2"),
        ],
    );
}

#[test]
fn what_would_take_too_much_memory_is_unmeasured_and_names_the_limit() {
    let project = Project::new();
    let copies = |name: &str| format!("*{name}, ").repeat(150);
    let aliases = format!(
        "a: &a {{k: v}}\nb: &b [{}]\nc: &c [{}]\nd: [{}]\n",
        copies("a"),
        copies("b"),
        copies("c")
    );
    project
        .write("deep.json", r#"{"a":"#.repeat(100) + "1" + &"}".repeat(100))
        .write("a.yml", aliases);
    project.write("wide.json", format!("[{}1]", "1,".repeat(5000)));
    project.write("wide.toml", format!("a = [{}]", "1,".repeat(600_000)));
    let rows = [
        ("deep.json", "$..*..*..*..*..*..*.b"),
        ("deep.json", "$[?@..*..*..*..*..*..*.b]"),
        ("deep.json", &format!("${}", r#"["a","a","a"]"#.repeat(30))),
        ("wide.json", "$[?$[?$[?@ == 2]]]"),
        ("a.yml", "$.d"),
        ("wide.toml", "$.a"),
    ];
    let probe = |(path, query)| format!("{{type: value, path: {path}, query: '{query}'}}");
    project.answers(rows.map(|row| (probe(row), Unknown, "limit of")));
    project.answers([(probe(("deep.json", "$..a..a.a")), Found, "")]);
}
