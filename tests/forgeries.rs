//! The rules that live in the types: none of these programs may compile.

#[test]
fn forgeries_do_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/forgeries/*.rs");
}
