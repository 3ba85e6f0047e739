use rubric_audit::Observation;

fn main() {
    let rationale = "Deliberate, so it should count.";
    let _ = Observation::Found(rationale.into());
}
