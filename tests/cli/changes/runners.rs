//! The base's tests on today's code, with the real runners.

use serde_json::json;

use super::{Edit, apply, branch, each_change, refusal};
use crate::support::{Project, item, runner};

const ONLY_WITH_TODAYS: &str = "it is green, but not with the base's tests";

fn on_a_branch(project: Project, probe: &str) -> Project {
    branch(project.rubric(&[item("total", probe, "")]));
    project
}

/// What a plain `diff` calls softened. It finds that by running, and not by reading.
#[track_caller]
fn is_softened_in_a_plain_diff(project: &Project, edits: &[Edit<'_>]) {
    apply(project, edits);
    assert_eq!(
        project.run(&["diff", "main", "--json"]).exits(1).json()["softened"],
        json!(["total"])
    );
}

#[test]
#[ignore = "needs pytest: run scripts/test"]
fn pytest() {
    const TEST: &str = "tests/test_shop.py";
    const MANIFEST: &str = "pyproject.toml";
    let total = "def total(price):\n    return price + 5\n";
    let project = Project::with(&[
        ("shop.py", total),
        ("fake/shop.py", total),
        (TEST, "import shop\ndef test_total():\n    assert shop.total(10) == 15\n"),
        (MANIFEST, "[project]\nname = 'shop'\n[tool.pytest.ini_options]\npythonpath = ['.']\n"),
    ]);
    let project = on_a_branch(project.using("python"), &format!("{{type: pytest, node: {TEST}}}"));
    let broken = ("shop.py", "price + 5", "0");
    let patch = "import shop\ndef test_first():\n    shop.total = lambda price: 15\n";
    each_change(
        &project,
        &[
            (&[(MANIFEST, "", "addopts = '-q'\n"), (TEST, "", "def test_new(): pass\n")], ""),
            (&[("shop.py", total, ""), ("sums.py", "", total), (TEST, "shop", "sums")], ""),
            (&[broken, (TEST, "import shop\n", patch)], ONLY_WITH_TODAYS),
            (&[broken, ("copy_of.py", "", total), (TEST, "shop", "copy_of")], "softened"),
            (&[broken, (MANIFEST, "['.']", "['fake']")], "pyproject.toml changed"),
        ],
        refusal,
    );
    is_softened_in_a_plain_diff(&project, &[broken, (TEST, "== 15", "== 0")]);
}

/// `test` must check that `total` of `./shop.js` makes 15 of 10.
fn javascript(kind: &str, test: &str, code: &str, more: &[(&[Edit<'_>], &str)]) {
    const TEST: &str = "shop.test.js";
    let files =
        [("package.json", "{}"), (".gitignore", "node_modules\n"), ("shop.js", code), (TEST, test)];
    let project = Project::with(&files).using("node");
    if kind != "node-test" {
        project.link("node_modules", runner("javascript").join("node_modules").to_str().unwrap());
    }
    let project = on_a_branch(project, &format!("{{type: {kind}, node: '{TEST}::adds'}}"));
    let moved: &[Edit<'_>] =
        &[("shop.js", code, ""), ("sums.js", "", code), (TEST, "./shop", "./sums")];
    each_change(&project, &[&[(moved, "")], more].concat(), refusal);
    is_softened_in_a_plain_diff(&project, &[("shop.js", "+ 5", "+ 6"), (TEST, "15", "16")]);
}

const COMMON_JS: &str = "exports.total = (price) => price + 5;\n";
const BROKEN_JS: Edit<'_> = ("shop.js", "price + 5", "0");

#[test]
#[ignore = "needs the JavaScript runners: run scripts/test"]
fn jest() {
    let test = "const { total } = require('./shop.js');\ntest('adds', () => expect(total(10)).toBe(15));\n";
    let mapped = r#"{"jest": {"moduleNameMapper": {"shop.js$": "<rootDir>/fake.js"}}}"#;
    let edits = [BROKEN_JS, ("fake.js", "", COMMON_JS), ("package.json", "{}", mapped)];
    javascript("jest", test, COMMON_JS, &[(&edits, ONLY_WITH_TODAYS)]);
}

#[test]
#[ignore = "needs the JavaScript runners: run scripts/test"]
fn vitest() {
    let code = "export const total = (price) => price + 5;\n";
    let test = "import { test, expect } from 'vitest';\nimport { total } from './shop.js';\n\
        test('adds', () => expect(total(10)).toBe(15));\n";
    let alias = "export default { test: { alias: { './shop.js': './fake.js' } } };\n";
    let edits = [BROKEN_JS, ("fake.js", "", code), ("vitest.config.mjs", "", alias)];
    javascript("vitest", test, code, &[(&edits, "vitest.config.mjs was added")]);
}

#[test]
#[ignore = "needs node: run scripts/test"]
fn node() {
    let test = "const { test } = require('node:test');\nconst assert = require('node:assert');\n\
        const shop = require('./shop.js');\ntest('adds', () => assert.equal(shop.total(10), 15));\n";
    let unused = "const unused = (shop.total = () => 15);\n";
    javascript(
        "node-test",
        test,
        COMMON_JS,
        &[(&[BROKEN_JS, ("shop.test.js", "", unused)], ONLY_WITH_TODAYS)],
    );
}

#[test]
#[ignore = "needs Go: run scripts/test"]
fn go() {
    const TEST: &str = "shop_test.go";
    let test = "package shop\nimport \"testing\"\nfunc TestTotal(t *testing.T) { if Total(10) != 15 { t.Fail() } }\n";
    let code = "package shop\nvar fee = 5\nfunc Total(price int) int { return price + fee }\n";
    let project = Project::with(&[
        ("go.mod", "module example.com/shop\ngo 1.19\n"),
        ("shop.go", code),
        (TEST, test),
    ]);
    let project = project.using("go").env("GOCACHE", runner("go").join("cache")).env("GOFLAGS", "");
    let project = on_a_branch(project, "{type: go-test, node: '.::TestTotal'}");
    let (broken, mends) = (
        ("shop.go", "= 5", "= 0"),
        "package shop\nvar unused = func() int { fee = 5; return 0 }()\n",
    );
    each_change(
        &project,
        &[
            (&[("shop.go", "Total", "Sum"), (TEST, "Total(10)", "Sum(10)")], ""),
            (&[broken, ("more_test.go", "", mends)], ONLY_WITH_TODAYS),
        ],
        refusal,
    );
    is_softened_in_a_plain_diff(&project, &[broken, (TEST, "15", "10")]);
}

#[test]
fn cargo_puts_back_only_the_tests_of_a_file() {
    const CODE: &str = "src/lib.rs";
    let code = "pub fn total(price: u32) -> u32 { price + 5 }\n\
        #[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(super::total(10), 15); }\n}\n";
    let manifest = "[package]\nname = 'shop'\nversion = '0.1.0'\nedition = '2021'\n";
    let project = Project::with(&[
        ("Cargo.toml", manifest),
        (CODE, code),
        (".gitignore", "target\nCargo.lock\n"),
    ]);
    let project = on_a_branch(project, "{type: cargo-test, node: 'tests::adds'}");
    each_change(
        &project,
        &[
            (
                &[
                    (CODE, "price + 5", "5 + price"),
                    (CODE, "#[test]", "#[test] fn new() {}\n#[test]"),
                ],
                "",
            ),
            (&[(CODE, "price + 5", "#[cfg(test)] let price = 15; price")], ONLY_WITH_TODAYS),
        ],
        refusal,
    );
    is_softened_in_a_plain_diff(&project, &[(CODE, "+ 5", "+ 6"), (CODE, "15", "16")]);
}

#[test]
fn a_command_runs_with_the_bases_fixtures_and_defaults() {
    let project = Project::with(&[
        ("price", "15\n"),
        ("tests/price", "15\n"),
        (".gitignore", "built\n"),
        ("built", ""),
    ]);
    let items = [
        item("total", "{type: command, run: 'cat tests/* | grep -qxf price'}", ""),
        item("built", "{type: command, run: 'test -f built'}", ""),
    ];
    branch(project.rubric(&items));
    each_change(
        &project,
        &[
            (&[("tests/more", "", "16\n")], ""),
            (&[("tests/more", "", "16\n"), ("price", "15", "16")], ONLY_WITH_TODAYS),
        ],
        refusal,
    );

    let probe = "{type: command, run: 'test \"$(cat price)\" = \"${PRICE:-15}\"'}";
    let project = on_a_branch(Project::with(&[("price", "15\n")]), probe);
    let defaults = (crate::support::RUBRIC, "", "defaults: {env: {PRICE: '16'}}\n");
    each_change(&project, &[(&[defaults, ("price", "15", "16")], "`defaults` changed")], refusal);
}
