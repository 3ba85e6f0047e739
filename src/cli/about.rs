//! `schema` and `completions`, which describe the program itself.

use anyhow::Result;
use clap::{CommandFactory, ValueEnum};
use clap_complete::Shell;

use super::{Cli, Exit, console};
use crate::render::{self, schema};

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Document {
    Rubric,
    Report,
}

pub(super) fn schema(of: Document) -> Result<Exit> {
    let schema = match of {
        Document::Rubric => schema::rubric(),
        Document::Report => schema::report(),
    };
    console::print(&render::json(&schema)?).map(|()| Exit::Done)
}

pub(super) fn completions(shell: Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rubric-audit", &mut script);
    console::print(&String::from_utf8(script)?).map(|()| Exit::Done)
}
