//! A name has no definition only if each mention of it is known to be something else.

use super::symbol;
use crate::support::Answer::{self, Found, NotFound, Unknown};
use crate::support::Project;

/// Each sample is a file with this extension. `more` is added to a probe for `name` in that file.
#[track_caller]
pub(super) fn each(answer: Answer, name: &str, more: &str, samples: &[(&str, &str)]) {
    let file = |(n, (ending, text)): (usize, &(&str, &str))| {
        (format!("src/{n}/a.{ending}"), format!("{text}\n"))
    };
    let files: Vec<_> = samples.iter().enumerate().map(file).collect();
    let probe = |n| symbol(name, more).replace("[src]", &format!("[src/{n}]"));
    let rows = (0..samples.len()).map(|n| (probe(n), answer, ""));
    Project::with(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))))
        .answers(rows);
}

#[test]
fn less_common_definitions_are_found() {
    each(
        Found,
        "needle",
        "",
        &[
            ("py", "registry = Registry()\nneedle = registry.needle"),
            ("py", "[first, needle] = LIMITS"),
            ("ts", "export const { needle } = makeSlice();"),
            ("ts", "const slice = make();\nexport const { needle } = slice.actions;"),
            ("ts", "interface needle<in out T, out U = T> { a: T }"),
            ("js", "(function () { exports.needle = 5; })();"),
            ("c", "static int needle[10];"),
            ("c", "int (*needle)(void);"),
            ("c", "#define ACCEPT \"*/*\"\nint needle(void) { return 1; }\n/* end */"),
            ("cc", "namespace a { std::mutex needle; }"),
        ],
    );
    each(
        Found,
        "needle",
        ", kind: type",
        &[
            ("hpp", "struct KIT_API needle {\n  int cap;\n};"),
            ("hpp", "class KIT_API needle : public Base {\n  int cap;\n};"),
        ],
    );
}

#[test]
fn a_binding_that_is_not_understood_leaves_doubt() {
    each(
        Unknown,
        "needle",
        "",
        &[
            ("py", "first, *needle = LIMITS"),
            ("py", "for needle in ALL: pass"),
            ("py", "with open(a) as (b, needle): pass"),
            ("py", "print(needle := 1)"),
            ("py", "match a:\n    case [needle]: pass"),
            ("py", "def load():\n    global needle\n    needle = make()"),
            ("py", "def install():\n    Loop.needle = helper"),
            ("py", "class A:\n    def __init__(self):\n        self.needle = make()"),
            ("py", "from registry import main\nneedle = main.needle"),
            ("py", "setattr(Loop, 'needle', helper)"),
            ("py", "globals()['needle'] = helper"),
            ("py", "State = Enum('State', 'idle needle')"),
            ("py", "for name in ('needle', 'pin'):\n    setattr(Loop, name, helper)"),
            ("py", "def __getattr__(name):\n    if name == 'needle': return load()"),
            ("ts", "import { slice } from './slice';\nexport const { needle } = slice.actions;"),
            ("ts", "export const { a: { b: [needle] } } = make();"),
            ("ts", "export const { a, ...needle } = make();"),
            ("ts", "export { helper as needle };"),
            ("ts", "export let needle: Step;\nexport function load() { needle = make(); }"),
            ("js", "exports.needle = guarded(async () => { await work() });"),
            ("js", "module.exports = { needle: helper };"),
            ("js", "function load() { window['needle'] = helper; }"),
            ("js", "function load() { return { needle: guarded(() => work()) }; }"),
            ("js", "Object.defineProperty(exports, 'needle', { get: helper });"),
            ("js", "if (ready) { var needle = make(); }"),
            ("js", "class A { ['needle']() { work(); } }"),
            ("c", "#define MAKE(n) int n(void) { return 1; }\nMAKE(needle);"),
            ("c", "#define ALL int needle(void) { return 1; }\nALL"),
            ("c", "static DEFINE_MUTEX(needle);"),
            ("c", "struct a { FIELD(needle); };"),
            ("cc", "TEST(Suite, needle) { work(); }"),
            ("cc", "class A { make_getter(needle); };"),
            ("cc", "auto [first, needle] = make();"),
            ("rs", "macro_rules! all { () => { make!(needle); } }"),
            ("rs", "impl A { getter!(\"needle\"); }"),
            ("rs", "#[proc_macro_derive(needle)]\npub fn derive(a: T) -> T { a }"),
            ("java", "record A(int needle) {}"),
            ("cs", "record A(int needle);"),
            ("cs", "class A {\n#if X\n#else\nint needle() { return 1; }\n#endif\n}"),
            ("rb", "class A\n  has_many :needle\nend"),
            ("rb", "%w[needle pin].each { |name| define_method(name) { 1 } }"),
            ("rb", "class_eval <<~CODE\n  def needle; 1; end\nCODE"),
            ("cc", "make_test(needle) { work(); }"),
            ("rs", "#[export_name = \"needle\"]\nfn f() { work() }"),
            ("sh", "(( needle = 1 ))"),
            ("sh", "alias needle='work now'"),
            ("sh", "load() { needle=1; }"),
            ("sh", "load() { read -r needle; }"),
        ],
    );
}

#[test]
fn a_use_leaves_no_doubt() {
    each(
        NotFound,
        "needle",
        "",
        &[
            (
                "py",
                "@needle\nclass A(needle, a=needle):\n    b: needle[int] = [needle.c, {needle: d.needle}]",
            ),
            (
                "py",
                "__all__ = ['needle']\nrun(needle=f'{needle}')\nfor a in needle: b[needle] = -needle",
            ),
            ("py", "def f(needle):\n    for needle, *a in b: yield (needle := 1)"),
            ("py", "import lib\nneedle = lib.needle"),
            ("ts", "class A extends needle<needle> { b: needle[] = a.needle ?? `${needle}` }"),
            ("ts", "import * as lib from 'lib';\nconst { needle } = lib;\nexport { needle };"),
            ("ts", "class A { needle: number; f(a) { this.needle = a; } }"),
            ("tsx", "export const a = <needle.A needle={needle}>needle</needle.A>;"),
            (
                "js",
                "function f(needle) { needle = 1; a[needle] = /needle/; return { needle, b: { needle: 1 } }; }",
            ),
            (
                "go",
                "package a\nvar b = needle.C{needle: needle(d.needle)}\ntype E struct{ *needle }",
            ),
            (
                "rs",
                "#[derive(needle)]\nstruct A(needle::B<needle>);\nfn f() { assert!(needle(\"needle\")); }",
            ),
            ("rs", "macro_rules! m { ($a:expr) => { $a.needle(b::needle) } }"),
            (
                "java",
                "@needle class A extends needle { needle b = needle.c(d.needle, needle::e); }",
            ),
            (
                "c",
                "#ifdef needle\nneedle *a[needle] = { &needle };\nint f(needle b, int needle);\n#endif",
            ),
            ("c", "struct a { int needle; };\nvoid f(void) { int needle; CHECK(needle); }"),
            ("cc", "class A : needle { needle::B<needle> c; };"),
            ("cs", "[needle] class A : needle { needle<needle> b = needle.C(d.needle); }"),
            ("rb", "needle.run(needle)\ndef f\n  send_to(:needle, needle: 1)\nend"),
            ("sh", "needle \"$needle\" needle > needle\nf() { local needle; needle=1; }"),
        ],
    );
}

#[test]
fn a_computed_value_may_be_a_function_or_a_type() {
    let computed = [
        ("py", "needle = partial(run, 1)"),
        ("py", "needle = A | B"),
        ("ts", "export const needle = guarded(() => work());"),
        ("go", "package a\nvar needle = guarded(work)"),
        ("java", "class A { static final Runnable needle = () -> work(); }"),
        ("cc", "auto needle = [] { work(); };"),
    ];
    each(Unknown, "needle", ", kind: function", &computed);
    each(Unknown, "needle", ", kind: type", &computed[..3]);
    let plain = [
        ("py", "needle = 60 * 60"),
        ("ts", "const needle = [a];"),
        ("go", "package a\nvar needle = 1"),
    ];
    each(NotFound, "needle", ", kind: function", &plain);
}

#[test]
fn an_object_that_is_handed_on_may_get_any_owner() {
    each(
        Unknown,
        "Loop.run",
        "",
        &[
            ("js", "Object.assign(Loop.prototype, { run() { work(); } });"),
            ("js", "Loop.prototype = { run() { work(); } };"),
            ("rb", "Loop.class_eval do\n  def run; 1; end\nend"),
        ],
    );
    each(NotFound, "Loop.run", "", &[("js", "register({ run() { work(); } });")]);
}

#[test]
fn a_syntax_error_leaves_doubt_only_as_far_as_it_may_reach() {
    let broken = "func broken() { a := := 1 }";
    each(
        NotFound,
        "needle",
        "",
        &[("go", &format!("package a\nfunc f() {{ needle() }}\n{broken}"))],
    );
    each(
        Unknown,
        "needle",
        "",
        &[
            ("go", "package a\nfunc f() { needle(); a := := 1 }"),
            ("go", &format!("package a\n{broken}\nfunc f() {{ needle() }}\n{broken}")),
        ],
    );
}

/// Only one statement is parsed to find a definition, so it must be cut out rightly.
#[test]
fn what_only_looks_like_a_statement_defines_nothing() {
    each(
        NotFound,
        "needle",
        "",
        &[
            ("py", "a = '''\ndef needle(): return 1\nb = 1\n'''"),
            ("py", "run(\nneedle = 1\n)"),
            ("py", "run(a,\nneedle = 1\nif b else 2,\n)"),
            ("py", "a = f'''{\n'''\ndef needle(): return 1\nb = 1\n'''}'''"),
            ("go", "package a\nvar b = `\nfunc needle() { c() }\nvar d = 1\n`"),
            ("go", "package a\nfunc b() {\nvar needle = 1\nvar c = needle\n}"),
            ("rs", "/* /* */\nuse a;\nfn needle() { b() }\nuse c;\n*/"),
            ("rs", "const A: &str = r###\"\";\nfn needle() { b() }\nconst C: &str = \"\"###;"),
        ],
    );
}

#[test]
fn the_first_definition_in_path_order_is_cited() {
    let project = Project::with(&[
        ("src/a.py", "needle()\n"),
        ("src/b.py", "def needle(): pass\nif a:\n    b()\nelse:\n    c, \\\n  needle = d\n"),
        ("src/c.py", "def needle(): return 1\n"),
        ("src/d.go", "package kit\n\nimport \"a\"\n\nfunc b() {}\n\nfunc (c *C) Pin() { a.B() }\n"),
    ]);
    project.answers([
        (symbol("needle", ""), Found, "src/b.py:6"),
        (symbol("kit.C.Pin", ""), Found, "src/d.go:7"),
    ]);
}
