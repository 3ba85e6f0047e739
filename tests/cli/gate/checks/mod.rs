//! Every branch of the gate itself, with quick probes only.

mod command;
mod exits;
mod features;
mod feedback;
mod for_hooks;
mod history;
mod protected;
mod revision;
mod shards;
mod staged;
mod task_lists;
mod trusted;

/// The ids on the `error:` lines.
fn blockers(feedback: &str) -> Vec<&str> {
    let errors = feedback.lines().filter_map(|line| line.strip_prefix("error: "));
    errors.map(|error| error.split(": ").next().unwrap()).collect()
}
