//! `completions SHELL`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Exit, console};

#[derive(Args)]
pub(super) struct Options {
    /// Which shell
    shell: Shell,
}

impl Options {
    pub(super) fn run(&self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "rubric-audit", &mut script);
        console::print(&String::from_utf8(script)?)?;
        Ok(Exit::Done)
    }
}
