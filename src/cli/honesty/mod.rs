//! The commands that let a rubric fail its author.

use anyhow::Result;
use clap::Subcommand;

use super::{Exit, Place};

#[derive(Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(&self, _: &Place) -> Result<Exit> {
        match *self {}
    }
}
