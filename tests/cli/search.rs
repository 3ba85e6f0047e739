//! What `grep` and `file` observe.

use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, grep, has, item};

const HIT: &str = "needle = 1\n";
const CLEAN: (&str, &str) = ("src/a.py", "x = 1\n");

/// A search for `needle` with these further keys.
fn needle(keys: &str) -> String {
    format!("{{type: grep, pattern: needle, {keys}}}")
}

fn with_keys(pattern: &str, keys: &str) -> String {
    format!("{{type: grep, pattern: '{pattern}', paths: src, {keys}}}")
}

#[test]
fn evidence_is_the_first_match_in_path_order_with_its_line_quoted() {
    let project =
        Project::with(&[("src/b.py", HIT), ("src/a.py", "\n\x0c\n  needle = 2\n"), ("z.py", HIT)]);
    assert_eq!(project.observes(Found, &needle("paths: [z.py, src]")), "src/a.py:3: `needle = 2`");
    let location = &project.audit(&[])["results"][0]["locations"][0];
    assert_eq!(location.to_string(), r#"{"path":"src/a.py","line":3,"text":"needle = 2"}"#);
}

#[test]
fn a_comment_is_not_evidence_and_the_evidence_says_so() {
    let project = Project::with(&[("src/a.py", "'''needle'''\nx = 1  # needle\n")]);
    has(&project.observes(NotFound, &grep("needle")), &["a comment at src/a.py:1", "in: anywhere"]);
    has(&project.observes(Found, &needle("paths: src, in: Anywhere")), &["src/a.py:1"]);
    has(&project.observes(Found, &with_keys("^# needle$", "in: comments")), &["src/a.py:2"]);
    project.observes(NotFound, &with_keys("x = 1", "in: comments"));
}

#[test]
fn the_pattern_sees_the_code_as_if_the_comments_were_not_there() {
    let code = "try:  # why\n    # and why\n    save()  # needle\nfinally:\n    pass\n";
    let project = Project::with(&[("src/a.py", code)]);
    project.observes(Found, &grep(r"save\(\)$"));
    project.observes(Found, &grep(r"save(?!.*needle)"));
    project.observes(NotFound, &grep("save.*needle"));
    project.observes(NotFound, &grep(r"\s+$"));
    has(&project.observes(Found, &with_keys(r"try:\s+save", "multiline: true")), &["src/a.py:1"]);
    project.observes(NotFound, &grep(r"try:\s+save"));
}

#[test]
fn a_prohibition_sees_comments_and_a_double_negation_does_not() {
    let project = Project::with(&[("src/a.py", "x = 1  # needle\n")]);
    let not = |probe: &str| format!("{{type: not, of: {probe}}}");
    project.observes(NotFound, &not(&grep("needle")));
    project.observes(NotFound, &not(&format!("{{type: any, of: [{}]}}", grep("needle"))));
    project.observes(Found, &not(&needle("paths: src, in: code")));
    project.observes(NotFound, &not(&not(&grep("needle"))));
}

#[test]
fn prose_is_comment_through_a_folder_and_code_when_named() {
    let project = Project::with(&[CLEAN, ("src/README.md", "No needle.\n")]);
    project.observes(NotFound, &grep("needle"));
    project.observes(Found, &needle("paths: [src, src/README.md]"));
    project.observes(Found, &needle("paths: 'src/*.md'"));
}

#[test]
fn options_change_how_the_pattern_is_read() {
    let project = Project::with(&[("src/a.py", "lifecycle = run(x) + TA\u{17F}\u{212A}\n")]);
    project.observes(Found, &with_keys("run(x)", "literal: yes"));
    project.observes(NotFound, &grep("run(x)"));
    project.observes(NotFound, &with_keys("cycle", "word: true"));
    project.observes(Found, &with_keys("task", "ignore_case: true"));
    project.observes(NotFound, &grep("LIFECYCLE"));
}

#[test]
fn every_file_names_the_first_that_lacks_it_and_needs_the_whole_scope() {
    let project = Project::with(&[("src/a.py", HIT), ("src/b.py", "# needle\n"), ("src/c.py", "")]);
    has(&project.observes(NotFound, &needle("paths: src, every_file: true")), &["`src/b.py`"]);
    project.observes(Found, &needle("paths: src, exclude: 'src/{b,c}.py', every_file: true"));
    project.observes(Unknown, &needle("paths: [src/a.py, gone], every_file: true"));
}

#[test]
fn paths_are_read_as_people_write_them() {
    let project = Project::with(&[
        CLEAN,
        ("src/x/b.py", HIT),
        ("app/[id]/[page].ts", HIT),
        ("app/i/p.ts", ""),
    ]);
    for paths in [
        "./src/",
        r"src\x\b.py",
        "src/**/*.py",
        "{lib,src}/x/*",
        "s*/x",
        "app/[id]/[page].ts",
        "app/[id]/*.ts",
    ] {
        project.observes(Found, &needle(&format!("paths: '{paths}'")));
    }
    project.observes(NotFound, &needle("paths: 'src/*.py'"));
    project.observes(NotFound, &needle("paths: src, exclude: src/x"));
    project.observes(NotFound, &needle("paths: src, exclude: '**/b.py'"));
}

#[test]
fn a_path_that_yields_no_file_is_unknown_unless_another_has_a_match() {
    let project = Project::with(&[
        CLEAN,
        ("img/logo.png", "\0needle"),
        ("hit.py", HIT),
        (".gitignore", "out/\n"),
        ("out/a.py", HIT),
    ]);
    for idle in ["gone", "src/*.go", "img", "out", "src/[a"] {
        has(&project.observes(Unknown, &needle(&format!("paths: [src, '{idle}']"))), &[idle]);
        project.observes(Found, &needle(&format!("paths: [hit.py, '{idle}']")));
    }
    project.observes(Unknown, &needle("paths: src, exclude: src/a.py"));
    project.observes(Unknown, &needle("paths: hit.py, exclude: hit.py"));
}

#[test]
fn only_gitignore_hides_a_file_and_only_an_untracked_one() {
    let project = Project::with(&[CLEAN, ("src/out/deep/b.py", HIT), (".gitignore", "out/\n")]);
    project.observes(NotFound, &grep("needle"));
    project.observes(Found, &needle("paths: src/out/deep/b.py"));
    project.git(&["add", "-f", "src/out/deep/b.py"]);
    project.observes(Found, &grep("needle"));

    for (file, rule) in [
        (".ignore", "*.py"),
        (".git/info/exclude", "*.py"),
        (".gitignore", "*.{py,js}"),
        (".gitignore", "*.py\n!b.py"),
    ] {
        let project = Project::with(&[("src/a.txt", ""), ("src/.hidden/b.py", HIT), (file, rule)]);
        project.observes(Found, &grep("needle"));
    }
}

#[test]
fn without_git_an_ignored_file_might_be_tracked() {
    let project = Project::with(&[CLEAN, ("src/b.py", HIT), (".gitignore", "b.py\n")])
        .env("PATH", "/nowhere");
    has(&project.observes(Unknown, &grep("needle")), &["src/b.py", "git"]);
    std::fs::remove_dir_all(project.path(".git")).unwrap();
    project.observes(NotFound, &grep("needle"));
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_absent() {
    let project = Project::with(&[("src/kept/a.py", "x = 1\n"), ("src/left/b.py", HIT)]);
    project.rubric(&[item("a", &grep("needle"), "")]).commit();
    project.git(&["worktree", "add", "-q", "../linked"]);
    project.git(&["-C", "../linked", "sparse-checkout", "set", "rubrics", "src/kept"]);
    assert_eq!(project.outcomes(&["--root", "../linked"]), ["unmeasured"]);

    project.git(&["sparse-checkout", "set", "--sparse-index", "rubrics", "src/kept"]);
    for paths in ["src", "src/left", "src/left/b.py", "'**/*.py'"] {
        let evidence = project.observes(Unknown, &needle(&format!("paths: {paths}")));
        has(&evidence, &["src/left/b.py is left out of this sparse checkout"]);
    }
    project.observes(Found, &grep("x = 1"));
    project.observes(NotFound, &needle("paths: src/kept"));
    project.observes(NotFound, &needle("paths: src, exclude: src/left"));
    for (path, answer) in [("src/left", Unknown), ("**/b.py", Unknown), ("**/c.py", NotFound)] {
        project.observes(answer, &format!("{{type: file, path: '{path}'}}"));
    }
    project.git(&["sparse-checkout", "disable"]);
    project.observes(NotFound, &grep("thread"));
}

#[test]
fn a_submodule_that_is_not_checked_out_is_not_empty() {
    let (library, project) = (Project::with(&[("b.py", HIT)]), Project::with(&[CLEAN]));
    library.commit();
    let url = library.root.to_str().unwrap();
    project.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", url, "src/lib"]);
    project.commit();
    project.observes(Found, &grep("needle"));
    project.observes(NotFound, &grep("thread"));

    project.git(&["submodule", "deinit", "-q", "src/lib"]);
    for paths in ["src", "'src/**/*.py'", "src/lib/b.py"] {
        let evidence = project.observes(Unknown, &needle(&format!("paths: {paths}")));
        has(&evidence, &["src/lib is a submodule", "git submodule update"]);
    }
    project.observes(NotFound, &needle("paths: 'src/*.py'"));
    project.observes(NotFound, &needle("paths: src, exclude: src/lib"));
    project.observes(Unknown, "{type: file, path: src/lib/LICENSE}");
    std::fs::remove_dir_all(project.path(".git")).unwrap();
    project.observes(Unknown, &grep("needle"));
    project.shell("rm .gitmodules; ln -s gone .gitmodules").exits(0);
    has(&project.observes(Unknown, &grep("needle")), &[".gitmodules could not be read"]);
}

#[test]
fn a_root_inside_a_checkout_obeys_its_gitignore_unless_it_is_ignored_itself() {
    let project = Project::with(&[(".gitignore", "b.py\nvendor/\n")]);
    for (root, outcome) in [("app", "missing"), ("vendor/app", "implemented")] {
        project.write(format!("{root}/src/a.py"), "").write(format!("{root}/src/b.py"), HIT);
        project.rubric(&[item("a", &grep("needle"), "")]);
        assert_eq!(project.outcomes(&["--root", root, "--rubric", "rubrics/r.yml"]), [outcome]);
    }
}

#[test]
fn a_file_is_searched_however_it_was_saved() {
    let utf16: Vec<u8> =
        "\u{FEFF}\r\naño = 1\r\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [
        &utf16[..],
        b"\r\na\xF1o = 1\r\n",
        "\u{FEFF}\raño = 1".as_bytes(),
        "# \0\naño = 1\n".as_bytes(),
    ] {
        let project = Project::new();
        project.write("src/a.py", saved);
        has(&project.observes(Found, &grep("^año = 1$")), &["src/a.py:2"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let name = std::ffi::OsStr::from_bytes(b"src/caf\xE9.py");
    Project::with(&[CLEAN]).write(name, HIT).observes(Found, &grep("needle"));
}

#[test]
fn a_file_that_could_not_be_decoded_does_not_pass_for_absent() {
    let unmarked: Vec<u8> = "a needle\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf32: Vec<u8> =
        "\u{FEFF}a needle\n".chars().flat_map(|it| u32::from(it).to_le_bytes()).collect();
    let utf32_be: Vec<u8> =
        "\u{FEFF}a needle\n".chars().flat_map(|it| u32::from(it).to_be_bytes()).collect();
    for (name, saved) in [
        ("src/a.py", &unmarked),
        ("src/a.txt", &unmarked),
        ("src/a.txt", &utf32),
        ("src/a.txt", &utf32_be),
    ] {
        let project = Project::with(&[CLEAN]);
        has(&project.write(name, saved).observes(Unknown, &grep("needle")), &[name, "encoding"]);
    }
    // One stray byte makes the rest of a UTF-8 file look like another encoding.
    let project = Project::with(&[CLEAN]);
    project.write("src/a.py", ["año = 1 # ".as_bytes(), b"\xA9 2026\n"].concat());
    project.observes(Unknown, &grep("año"));
    project.observes(NotFound, &grep("needle"));
}

#[test]
fn binary_and_special_files_are_passed_over_unless_named() {
    let project = Project::with(&[CLEAN, ("src/logo.png", "\0\0needle")]);
    project.shell("mkfifo src/pipe.py src/.gitignore").exits(0);
    project.observes(NotFound, &grep("needle"));
    project.observes(Found, &needle("paths: src/logo.png"));
    project.observes(Unknown, &needle("paths: src/pipe.py"));
}

#[test]
fn links_are_followed_inside_the_root_and_are_unknown_out_of_it() {
    let project = Project::with(&[CLEAN, ("lib/b.py", HIT), ("../outside/c.py", HIT)]);
    project.link("src/again", ".").link("lib/back", "../src").observes(NotFound, &grep("needle"));
    for target in ["../../outside", "../../outside/c.py", "nowhere", "link.py"] {
        has(
            &project.link("src/link.py", target).observes(Unknown, &grep("needle")),
            &["src/link.py"],
        );
        project.observes(Unknown, &needle("paths: src/link.py"));
        project.observes(NotFound, &needle("paths: src, exclude: src/link.py"));
        std::fs::remove_file(project.path("src/link.py")).unwrap();
    }
    project.link("src/one", "../lib").link("src/two", "../lib");
    has(&project.observes(Found, &needle("paths: src, exclude: src/one")), &["src/two/b.py"]);
}

#[test]
fn the_rubric_and_its_reports_are_not_evidence() {
    let project = Project::with(&[
        CLEAN,
        ("rubrics/archive/old.yml", HIT),
        ("t.j2", "{{ results[0].summary }}\n"),
    ]);
    let everywhere = needle("paths: ., in: anywhere");
    project.rubric(&[item("a", &everywhere, "")]).link("src/r.yml", "../rubrics/r.yml");
    for format in ["text", "markdown", "json", "html", "sarif", "junit", "github", "badge"] {
        project.write(format!("saved-{format}"), project.run(&["--format", format]).exits(0).out);
    }
    project.run(&["--template", "t.j2", "--out", "own.md"]).exits(0);
    has(&project.read("own.md"), &["needle"]);
    project.observes(NotFound, &everywhere);
    project.observes(NotFound, "{type: file, path: '*.md'}");
    project.observes(Found, &needle("paths: rubrics/r.yml"));
    project.observes(Found, &needle("paths: saved-json"));
    has(&project.observes(Found, &needle("paths: rubrics")), &["archive/old.yml"]);
}

#[test]
fn source_code_cannot_hide_behind_the_mark_of_a_report() {
    let marked = "<!-- Generated by rubric-audit. Do not edit. -->\nlet needle = 1;\n";
    Project::with(&[("src/a.js", marked)]).observes(Found, &grep("needle"));
}

#[test]
fn a_spent_backtracking_budget_is_unknown_but_a_match_elsewhere_still_counts() {
    let project = Project::with(&[("src/a.txt", &"a".repeat(100))]);
    let pattern = r"^(a|aa)+\1(?<!a)$|needle";
    has(&project.observes(Unknown, &grep(pattern)), &["src/a.txt", "budget"]);
    project.write("src/b.py", HIT).observes(Found, &grep(pattern));
    project.observes(NotFound, &grep(r"^(\w+\s?)+:$"));
}

#[test]
fn file_finds_files_folders_and_globs_even_if_ignored() {
    let project =
        Project::with(&[("dist/kit.whl", ""), (".gitignore", "dist/\n"), ("../outside", "")]);
    let file = |path: &str| format!("{{type: file, path: '{path}'}}");
    for path in ["dist", "dist/kit.whl", "**/*.whl", "d*"] {
        project.observes(Found, &file(path));
    }
    for path in ["LICENSE", "*.whl", "gone/*", "dist/kit.whl/x", "**/r.yml", "**/HEAD"] {
        project.observes(NotFound, &file(path));
    }
    project.link("LICENSE", "../outside");
    project.observes(Unknown, &file("LICENSE"));
    project.observes(Unknown, &file("LICEN[CS]E*"));
}
