//! Scratch runs on real projects: the copy is what is measured, and the user's tree stays as it is.

use std::process::Stdio;

use super::{NO, YES, json_of, project};
use crate::support::{Project, column, eventually, has, is_running, item, runner};

/// Every file in the project with its size and time, and git's own with their content.
fn fingerprint(project: &Project) -> String {
    let files = "find . -name .git -prune -o -type f -exec ls -ldn {} + -exec cksum {} + | sort";
    project.shell(&format!("{files}; find .git -type f -exec cksum {{}} + | sort")).exits(0).out
}

/// Proves each probe with the same edit, and checks that the project is untouched.
#[track_caller]
fn proofs(project: &Project, edit: &str, probes: &[&str]) -> Vec<String> {
    let more = format!("counterexample: {{{edit}}}");
    let items = probes.iter().enumerate().map(|(at, it)| item(&format!("i{at}"), it, &more));
    let before = fingerprint(project.rubric(&items.collect::<Vec<_>>()));
    let run = project.run(&["prove", "--json"]);
    assert_eq!(fingerprint(project), before);
    println!("{}", run.text());
    column(&run.json()["results"], "proof")
}

fn command(run: &str) -> String {
    format!("{{type: command, run: {}}}", serde_json::json!(run))
}

const PYTHON_EDIT: &str = "file: code/app/__init__.py, replace: '= 1', with: '= 2'";

/// A package in `code/`, installed as editable into a new environment at `venv`.
fn python_project(venv: &str, layout: &str) -> Project {
    let project = Project::with(&[
        (".gitignore", ".venv/\n__pycache__/\n*.egg-info/\n"),
        ("code/app/__init__.py", "LIMIT = 1\ndef main():\n    return LIMIT - 1\n"),
        ("tests/test_app.py", "import app\ndef test_limit():\n    assert app.LIMIT == 1\n"),
    ])
    .using("cpython");
    let manifest = "[build-system]\nrequires = ['setuptools']\nbuild-backend = 'setuptools.build_meta'\n\
        [project]\nname = 'app'\nversion = '1'\nscripts = {app = 'app:main'}\n";
    project.write(
        "pyproject.toml",
        format!("{manifest}[tool.setuptools]\npackages = ['app']\npackage-dir = {layout}\n"),
    );
    let wheels = runner("setuptools").join("wheels");
    let pip = format!("{venv}/bin/pip install -q --no-index -f '{}'", wheels.display());
    project
        .shell(&format!("python3 -m venv {venv} && {pip} pytest -e . && {venv}/bin/app"))
        .exits(0);
    project.commit();
    project
}

/// setuptools writes a path file for the first, and an import hook for the second.
const LAYOUTS: [&str; 2] = ["{'' = 'code'}", "{app = 'code/app'}"];

#[test]
#[ignore = "needs setuptools: run scripts/test"]
fn an_editable_install_in_the_projects_venv_leads_into_the_copy() {
    for layout in LAYOUTS {
        let project = python_project(".venv", layout);
        let probes = [
            "{type: pytest, node: tests/test_app.py}",
            &command(".venv/bin/app"),
            &command(".venv/bin/python -I -c 'import app; assert app.LIMIT == 1'"),
            "{type: not, of: {type: grep, pattern: 'LIMIT = 2', paths: .}}",
        ];
        assert_eq!(proofs(&project, PYTHON_EDIT, &probes), ["proven"; 4]);

        project.commit();
        project.write("code/app/__init__.py", "LIMIT = 2\ndef main():\n    return 1\n");
        let diff = json_of(&project, 1, &["diff", "HEAD"]);
        assert_eq!(
            (&diff["before"]["implemented"], &diff["after"]["implemented"]),
            (&4.into(), &0.into())
        );
    }
}

#[test]
#[ignore = "needs setuptools: run scripts/test"]
fn an_editable_install_in_an_active_environment_is_redirected_or_doubted() {
    for layout in LAYOUTS {
        let project = python_project("../env", layout);
        let venv = project.path("../env").canonicalize().unwrap();
        let project = project.on_path(&venv.join("bin")).env("VIRTUAL_ENV", venv);
        let probes = ["{type: pytest, node: tests/test_app.py}", &command("app")];
        assert_eq!(proofs(&project, PYTHON_EDIT, &probes), ["proven"; 2]);
        if cfg!(target_os = "linux") {
            let isolated = command("python -I -c 'import app; assert app.LIMIT == 1'");
            assert_eq!(proofs(&project, PYTHON_EDIT, &[&isolated]), ["inconclusive"]);
        }
    }
}

#[test]
fn paths_in_the_environment_lead_into_the_copy() {
    let project = project();
    project.link("../alias", "project");
    let (source, alias) = (project.path("src"), project.path("../alias/src"));
    let own = format!(
        "{{type: command, run: 'grep needle $OWN/a.py', env: {{OWN: '{}'}}}}",
        source.display()
    );
    let project =
        project.env("PYTHONPATH", format!("/usr:{}", source.display())).env("ALIAS", alias);
    let probes = [
        &*own,
        &command("grep needle ${PYTHONPATH##*:}/a.py"),
        &command("grep needle $ALIAS/a.py"),
    ];
    assert_eq!(
        proofs(&project, "file: src/a.py, replace: needle, with: x", &probes),
        ["proven"; 3]
    );
}

#[test]
fn a_probe_that_spells_out_the_users_tree_does_not_run() {
    let project = project();
    let script = format!("cd {} && touch ran", project.root.display());
    project.write("check.sh", &script);
    let probes = [&*command(&script), &command("sh check.sh")];
    assert_eq!(proofs(&project, "file: src/a.py, append: x", &probes), ["inconclusive"; 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_way_back_that_nothing_redirects_is_noticed() {
    let project = project();
    project.write("../where", project.root.to_str().unwrap());
    let probe = command(&format!(
        "grep needle $(cat {}/where)/src/a.py",
        project.root.parent().unwrap().display()
    ));
    project.write("src/a.py", "x = 1\n").rubric(&[item("a", &probe, "")]).commit();
    project.write("src/a.py", "needle = 1\n");
    has(&project.run(&["prove", "--before", "HEAD"]).exits(1).out, &["inconclusive", "src/a.py"]);
}

#[test]
#[ignore = "needs node and npm: run scripts/test"]
fn workspace_links_in_node_modules_lead_into_the_copy() {
    let project = Project::with(&[
        (".gitignore", "node_modules/\n"),
        (
            "package.json",
            r#"{"workspaces": ["packages/*"], "dependencies": {"loader": "file:loader-1.0.0.tgz"}}"#,
        ),
        (
            "packages/limit/package.json",
            r#"{"name": "@app/limit", "version": "1.0.0", "bin": {"limit": "cli.js"}}"#,
        ),
        ("packages/limit/index.js", "module.exports = 1;\n"),
        ("packages/limit/cli.js", "#!/usr/bin/env node\nprocess.exit(require('.') - 1);\n"),
        ("../loader/package.json", r#"{"name": "loader", "version": "1.0.0"}"#),
        ("../loader/index.js", "module.exports = (name) => require(name);\n"),
    ]).using("node");
    let npm = "npm --offline --cache ../cache --silent";
    project.shell(&format!("{npm} pack ../loader && {npm} install --no-audit")).exits(0);
    let probes = [
        &*command("node -e \"require('loader'); process.exit(require('@app/limit') - 1)\""),
        &command("node_modules/.bin/limit"),
        &command("node -e \"process.exit(require('loader')('@app/limit') - 1)\""),
    ];
    let edit = "file: packages/limit/index.js, replace: '1', with: '2'";
    if cfg!(target_os = "linux") {
        assert_eq!(proofs(&project, edit, &probes), ["proven", "proven", "inconclusive"]);
    }

    // As on macOS and Windows. Even the package that loads another by name must stay in the copy.
    let project = project.env("RUBRIC_AUDIT_NO_WATCH", "1");
    assert_eq!(proofs(&project, edit, &probes), ["proven"; 3]);

    let index = "packages/limit/index.js";
    project.write(index, "exports.limit = function limit() { return 1; };\n");
    let check = "node -e \"require('assert').equal(require('loader')('@app/limit').limit(), 1)\"";
    let probe = format!("{{type: command, run: {check:?}, through: limit}}");
    project.rubric(&[item("limit", &probe, "")]).commit();
    assert_eq!(project.audit(&[])["proven"], 1);
    project.write(index, "exports.limit = () => 2;\n").run(&["gate", "--staged"]).exits(0);
    project.git(&["add", index]);
    project.git(&["restore", "--source=HEAD", index]);
    has(&project.run(&["gate", "--staged"]).exits(1).out, &["limit: missing"]);
}

#[test]
fn cargo_neither_runs_nor_spoils_the_users_build() {
    let project = Project::with(&[
        (".gitignore", "/shared\n"),
        (
            "Cargo.toml",
            "[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n",
        ),
        ("src/lib.rs", "pub const LIMIT: u8 = 1;\n#[test]\nfn limit() { assert_eq!(LIMIT, 1); }\n"),
    ]);
    let shared = project.path("shared");
    project.write(
        ".cargo/config.toml",
        format!("build.target-dir = {shared:?}\nbuild.build-dir = {shared:?}\n"),
    );
    project.shell("cargo test --quiet --lib").exits(0);
    let probes = ["{type: cargo-test, node: limit}"; 2];
    assert_eq!(
        proofs(&project, "file: src/lib.rs, replace: '= 1', with: '= 2'", &probes),
        ["proven"; 2]
    );
}

#[test]
fn the_copy_knows_what_is_tracked_and_its_git_is_its_own() {
    let project = project();
    project
        .write(".gitignore", "*.gen\n")
        .write("src/kept.gen", "pin\n")
        .write("src/loose.gen", "absent_name\n");
    project.git(&["add", "-f", "src/kept.gen"]);
    project.commit();
    project.git(&["tag", "v1"]);
    let probes = [
        "{type: grep, pattern: pin, paths: src}",
        &command(
            "git tag mine && git diff-index --quiet v1 && git commit -q --allow-empty -m More",
        ),
    ];
    assert_eq!(
        proofs(&project, "file: src/kept.gen, replace: pin, with: x", &probes),
        ["proven"; 2]
    );
}

#[test]
fn the_root_may_be_a_subfolder_or_no_checkout_at_all() {
    let project = Project::with(&[("app/src/a.py", "needle\n"), ("common.txt", "")]);
    let probe = format!("{{type: all, of: [{YES}, {}]}}", command("test -f ../common.txt"));
    let edit = "counterexample: {file: src/a.py, replace: needle, with: x}";
    project.write("app/rubrics/r.yml", format!("items:\n{}", item("a", &probe, edit))).commit();
    let story = "rubric-audit prove && rubric-audit archive v1 && rubric-audit replay v1 && rubric-audit diff HEAD";
    project.shell(&format!("cd app && {story}")).exits(0);
    project.write(
        "app/rubrics/r.yml",
        format!(
            "items:
{}",
            item("a", YES, edit)
        ),
    );
    project.shell("rm -rf .git && cd app && rubric-audit prove").exits(0);
}

#[test]
fn a_submodule_is_measured_at_its_own_commit_or_not_at_all() {
    let project = project();
    let library = "git init -q ../lib && cd ../lib && echo absent_name > x.py && git add . && git commit -qm One";
    project.shell(library).exits(0);
    project.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        "../lib",
        "src/lib",
    ]);
    project.rubric(&[item("a", NO, "")]).commit();
    project.run(&["archive", "v1"]).exits(0);
    project.write("src/lib/x.py", "").run(&["replay", "v1"]).exits(0);
    project.git(&["rm", "-qf", "src/lib"]);
    has(&project.run(&["replay", "v1"]).exits(1).out, &["now unmeasured"]);
}

#[test]
fn an_interrupt_leaves_no_copy_and_no_process() {
    let project = project();
    let (temp, pid) = (project.path("../temp"), project.root.with_file_name("pid"));
    std::fs::create_dir(&temp).unwrap();
    let probe =
        command(&format!("echo $$ > {0}.new; mv {0}.new {0}; exec sleep 600", pid.display()));
    project.rubric(&[item("a", &probe, "counterexample: {file: src/a.py, delete: true}")]);
    let project = project.env("TMPDIR", &temp);
    let mut prove = project.command(crate::support::BINARY);
    let mut prove = prove.arg("prove").stdout(Stdio::null()).spawn().unwrap();
    eventually("the probe starts", || pid.exists());
    assert_eq!(temp.read_dir().unwrap().count(), 1);
    project.shell(&format!("kill -INT {}", prove.id())).exits(0);
    assert!(!prove.wait().unwrap().success());
    assert_eq!(temp.read_dir().unwrap().count(), 0);
    eventually("the probe ends", || !is_running(&project.read("../pid")));
}
