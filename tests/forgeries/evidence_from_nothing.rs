use rubric_audit::{Evidence, Observation};

fn main() {
    let _ = Observation::Found(Evidence { account: Default::default() });
}
