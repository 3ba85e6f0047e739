//! The licences of other people's code, in the packages that hold it.

use super::*;

#[test]
#[ignore = "needs Python and npm: run scripts/test"]
fn only_the_packages_that_hold_the_program_hold_its_notices() {
    let project = Project::new().using("cpython");
    put_packages(&project, "dist");
    let holds = |list: String| project.shell(&list).exits(0).out.contains("/LICENSE-THIRD-PARTY");
    let tarball_holds = |name: &str| holds(format!("tar -tzf dist/{name}"));

    assert!(holds("python3 -m zipfile -l dist/*.whl".to_owned()));
    assert!(tarball_holds(&archive(&project)));
    assert!(tarball_holds(&format!("rubric-audit-{}-{VERSION}.tgz", system())));
    for name in ["*.crate", "rubric_audit-*.tar.gz", &format!("rubric-audit-{VERSION}.tgz")] {
        assert!(!tarball_holds(name), "{name}");
    }
}

#[test]
#[ignore = "needs Python: run scripts/test"]
fn the_notices_cover_each_linked_crate_and_no_other() {
    let checkout = stand_in().using("cpython");
    let add_crate = |folder: &str, name: &str, rest: &str| {
        let manifest =
            format!("[package]\nname = '{name}'\nversion = '1.0.0'\nlicense = 'MIT'\n{rest}");
        checkout.write(format!("{folder}/Cargo.toml"), manifest);
        checkout.write(format!("{folder}/src/lib.rs"), "");
    };
    let root = "[dependencies]\ndirect.path = 'direct'\nbare.path = 'bare'\n\
        [dev-dependencies]\ntesting.path = 'testing'";
    add_crate(".", "rubric-audit", root);
    add_crate("direct", "direct", "[dependencies]\nindirect.path = '../indirect'");
    add_crate("bare", "bare", "repository = 'https://example.com/bare'");
    for name in ["indirect", "testing"] {
        add_crate(name, name, "");
    }
    checkout
        .write("direct/LICENSE", "Shared terms\n")
        .write("indirect/COPYING.txt", "Shared terms\r\n")
        .write("indirect/src/copied/LICENSE", "Terms of copied code\n")
        .write("indirect/tests/LICENSE", "Terms of a fixture\n");

    let print = "import notices, release; \
        print(notices.gather(release.Release.here().system.target).decode())";
    let script =
        format!("cargo generate-lockfile --offline && cd packaging && python3 -c '{print}'");
    let out = checkout.shell(&script).exits(0).out;

    has(&out, &["direct 1.0.0: LICENSE\nindirect 1.0.0: COPYING.txt\n", "Terms of copied code"]);
    has(&out, &["bare 1.0.0\n    MIT\n    https://example.com/bare\n"]);
    assert_eq!(out.matches("Shared terms").count(), 1, "{out}");
    for unlinked in ["testing", "a fixture", "rubric-audit 1.0.0"] {
        assert!(!out.contains(unlinked), "{out}");
    }

    // A licence that cannot be read is not a crate that ships none.
    checkout.link("bare/LICENSE", "nowhere");
    has(&checkout.shell(&script).exits(1).err, &["bare/LICENSE"]);
}
