use rubric_audit::{Observation, Unknown};

fn give_the_benefit_of_the_doubt(unknown: Unknown) -> Observation {
    Observation::NotFound(unknown.into())
}

fn main() {}
