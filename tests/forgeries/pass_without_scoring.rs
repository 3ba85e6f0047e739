use rubric_audit::{Gate, Pass};

fn main() {
    let _ = Gate::Passed(Pass(()));
}
