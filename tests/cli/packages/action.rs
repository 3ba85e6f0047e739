//! How the GitHub action gets its program. A folder stands in for the server.

use super::*;

const RELEASE: &str = "../server/owner/rubric-audit/releases/download";

/// A checkout of the action, and beside it the release that was made from the same source.
fn released() -> (Project, String) {
    let (action, folder) = (stand_in().using("curl"), format!("{RELEASE}/v{VERSION}"));
    put_packages(&action, &folder);
    (action, folder)
}

/// Runs a step of action.yml from the audited project's folder, `..`, after `settings`.
fn step(action: &Project, id: &str, settings: &str) -> Run {
    let manifest = yaml("action.yml");
    let step = manifest["runs"]["steps"].as_array().unwrap().iter().find(|it| it["id"] == id);
    let temporary = tempfile::tempdir().unwrap();
    let system = system().replace("linux", "Linux").replace("darwin", "macOS");
    let (os, cpu) = system.split_once('-').unwrap();
    action.write("../output", "").write("../path", "").shell(&format!(
        r#"set -a; GITHUB_ACTION_PATH=$PWD; cd ..; GITHUB_WORKSPACE=$PWD
        RUNNER_TEMP='{}' RUNNER_OS={os} RUNNER_ARCH={} GITHUB_OUTPUT=$PWD/output GITHUB_PATH=$PWD/path
        GITHUB_SERVER_URL=file://$PWD/server ACTION_REPOSITORY=owner/rubric-audit
        {settings}
        {}; status=$?
        program=$RUNNER_TEMP/rubric-audit/bin/rubric-audit
        [ ! -e "$program" ] || echo "installed: $("$program" --version)"
        exit $status"#,
        temporary.path().display(),
        cpu.to_uppercase(),
        step.unwrap()["run"].as_str().unwrap(),
    ))
}

/// Checks that the download leaves the work to the build, and returns the key of the cache.
#[track_caller]
fn passes_on(action: &Project, settings: &str, reason: &str) -> String {
    let out = step(action, "download", settings).exits(0).out;
    has(&out, &[reason]);
    lacks(&out, &["installed:"]);
    has(&action.read("../path"), &["/rubric-audit/bin\n"]);
    action.read("../output").strip_prefix("key=").unwrap().to_owned()
}

#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn the_release_of_the_same_source_is_used() {
    let (action, _) = released();
    action.write("README.md", "A later commit may change what is not compiled.\n");
    let out = step(&action, "download", "").exits(0).out;
    has(&out, &[&format!("installed: rubric-audit {VERSION}")]);
    has(&action.read("../path"), &["/rubric-audit/bin\n"]);
    assert_eq!(action.read("../output"), "");
}

#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn a_checksum_that_differs_is_an_error() {
    let (action, folder) = released();
    let archive = format!("{folder}/{}", archive(&action));
    for damage in [format!("echo >>{archive}"), format!(": >{archive}.sha256")] {
        put_packages(&action, &folder);
        action.shell(&damage).exits(0);
        let out = step(&action, "download", "").exits(2).out;
        has(&out, &["::error::", "differs from its checksum"]);
        lacks(&out, &["installed:"]);
        assert_eq!(action.read("../output"), "");
    }
}

#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn what_cannot_be_downloaded_is_left_to_the_build() {
    let (action, folder) = released();
    let key = passes_on(&action, "ACTION_REPOSITORY=", "named by a path");
    assert_ne!(passes_on(&action, "RUNNER_ARCH=X86", "there is none for"), key);

    let archive = archive(&action);
    let foreign = format!(
        "set -e; cd {folder}; tar -xzf {archive}; printf 'exit 127' | tee */rubric-audit
        tar -czf {archive} $(basename {archive} .tar.gz); sha256sum {archive} >{archive}.sha256"
    );
    action.shell(&foreign).exits(0);
    assert_eq!(passes_on(&action, "", "does not run on this system"), key);

    for file in [&archive, &format!("{archive}.sha256"), "source.sha256"] {
        fs::remove_file(action.path(&folder).join(file)).unwrap();
        assert_eq!(passes_on(&action, "", &format!("{file} could not be fetched")), key);
    }
}

/// The real crate lists its sources too, so one that the action overlooks will show here.
#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn a_change_to_any_source_rules_out_the_release_and_the_cache() {
    let manifest = fs::read_to_string(repository("Cargo.toml")).unwrap();
    let manifest: Value = toml::from_str(&manifest).unwrap();
    let included = manifest["package"]["include"].as_array().unwrap().iter();
    let included = included.map(|it| it.as_str().unwrap().trim_start_matches('/'));
    let sources = included.filter(|it| !it.starts_with("README") && !it.starts_with("LICENSE"));

    let mut keys = Vec::new();
    for source in sources.chain(["Cargo.toml", "Cargo.lock"]) {
        let (action, _) = released();
        let file = if repository(source).is_dir() { &format!("{source}/new") } else { source };
        action.shell(&format!("mkdir -p $(dirname {file}) && echo >>{file}")).exits(0);
        let key = passes_on(&action, "", &format!("source differs from that of v{VERSION}"));
        assert!(!keys.contains(&key), "{source}");
        keys.push(key);
    }
}

#[test]
fn the_build_takes_no_setting_from_the_audited_project() {
    let action = stand_in();
    // Any one of these would fail the build. The action lies inside the project, as with `uses: ./`.
    let broken = "[build]\nrustflags = ['--no-such-flag']\n";
    action.write("../rust-toolchain.toml", "[toolchain]\npath = '/no/such/toolchain'\n");
    action.write("../.cargo/config.toml", broken).write(".cargo/config.toml", broken);
    let settings =
        "RUSTUP_TOOLCHAIN=/no/such/toolchain RUSTFLAGS=--no-such-flag RUSTC_WRAPPER=false
        CARGO_BUILD_TARGET=none CARGO_PROFILE_RELEASE_LTO=maybe CARGO_HOME=$PWD/.cargo";
    let out = step(&action, "build", settings).exits(0).out;
    has(&out, &[&format!("installed: rubric-audit {VERSION}")]);
}
