//! Code that is never built into the product defines nothing.

use super::doubt::each;
use super::symbol;
use crate::support::Answer::{Found, NotFound};
use crate::support::Project;

#[test]
fn code_that_every_build_drops_is_no_definition() {
    each(
        NotFound,
        "needle",
        "",
        &[
            ("cc", "#if false\nint needle() { return go(); }\n#endif"),
            ("c", "#if (0) && defined(A) /* off */\nint needle = 1;\nMAKE(needle);\n#endif"),
            ("c", "#if 1\n#elif A\nint needle = 1;\n#else\nint needle = 2;\n#endif"),
            ("c", "#ifdef A\n#elif 0\nint needle = 1;\n#endif"),
            ("cs", "class A {\n#if false\n#if B\n#endif\nint needle() { return 1; }\n#endif\n}"),
            ("go", "//go:build ignore\n\npackage a\n\nfunc needle() { x() }"),
            ("go", "//go:build linux && ignore\n\npackage a\n\nfunc needle() { x() }"),
            ("rs", "#[cfg(test)]\nmod tests { fn needle() { go(); } }"),
            ("rs", "use a;\n#[cfg(all(unix, test))]\n/// Helps.\n#[inline]\nfn needle() { go(); }"),
            ("rs", "#![cfg(test)]\nuse a;\nfn needle() { go(); }"),
            ("rs", "#[cfg(any())]\nimpl A { fn needle() { go(); } }"),
            ("py", "if False:\n    def needle(): return 1"),
            ("js", "if (false) { function needle() { go(); } }"),
            ("d.ts", "export interface needle { a: 1 }"),
        ],
    );
}

#[test]
fn code_that_some_build_keeps_is_a_definition() {
    each(
        Found,
        "needle",
        "",
        &[
            ("c", "#if 0 || A\nint needle = 1;\n#endif"),
            ("c", "#if 0\n#elif A\nint needle = 1;\n#endif"),
            ("cs", "class A {\n#if false\n#endif\nint needle() { return 1; }\n}"),
            ("go", "//go:build !ignore\n\npackage a\n\n//go:build ignore\nfunc needle() { x() }"),
            ("rs", "#[cfg(any(test, feature = \"a\"))]\nfn needle() { go(); }"),
            ("rs", "#[cfg(test)]\nuse a;\n#[cfg(not(test))]\nfn needle() { go(); }"),
            ("rs", "#[cfg(test)]\nmod tests { #[test] fn needle() { go(); } }"),
            ("py", "if 0: pass\nelse:\n    def needle(): return 1"),
        ],
    );
}

#[test]
fn a_declaration_file_counts_when_it_is_named_outright() {
    let project = Project::with(&[("src/a.d.ts", "export interface Loop { a: 1 }\n")]);
    project.answers([
        (symbol("Loop", ""), NotFound, "only if `paths` names it"),
        (symbol("Loop", "").replace("[src]", "[src/a.d.ts]"), Found, "src/a.d.ts:1"),
    ]);
}

#[test]
fn a_module_for_tests_may_have_files_of_its_own() {
    let project = Project::with(&[
        ("src/lib.rs", "mod shipped;\n#[cfg(test)]\npub(crate) mod tests;\n"),
        ("src/shipped.rs", "fn run() { go(); }\n"),
        ("src/tests/mod.rs", "mod more;\nfn helper() { go(); }\n#[test]\nfn checks() { go(); }\n"),
        ("src/tests/more.rs", "fn deeper() { go(); }\n"),
    ]);
    project.answers([
        (symbol("run", ""), Found, ""),
        (symbol("checks", ""), Found, ""),
        (symbol("helper", ""), NotFound, "never built"),
        (symbol("deeper", ""), NotFound, "never built"),
    ]);
}
