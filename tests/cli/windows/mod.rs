//! What is particular to Windows. These need `python`, with pytest, and `node` on PATH.

mod commands;
mod paths;
mod runners;

fn command(keys: &str) -> String {
    format!("{{type: command, {keys}}}")
}
