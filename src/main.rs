//! The `rubric-audit` program.

fn main() -> std::process::ExitCode {
    rubric_audit::cli::main()
}
