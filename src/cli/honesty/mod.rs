//! The commands that let a rubric fail its author.

mod archive;
mod challenge;
mod diff;
mod prove;
mod replay;

use anyhow::Result;
use clap::{Args, Subcommand};
use serde::Serialize;

use super::{Exit, Place, console};
use crate::generated::GENERATOR;
use crate::render::{self, terminal::Page};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Seal new predictions, and then measure them
    Challenge(challenge::Options),
    /// Show that green items can go red
    Prove(prove::Options),
    /// Store the rubric with its commit and its outcomes
    Archive(archive::Options),
    /// Run an archived rubric on its commit again
    Replay(replay::Options),
    /// Split a change of score into what the code did and what the rubric did
    Diff(diff::Options),
}

impl Command {
    pub(super) fn run(&self, place: &Place) -> Result<Exit> {
        match self {
            Self::Challenge(options) => options.run(place),
            Self::Prove(options) => options.run(place),
            Self::Archive(options) => options.run(place),
            Self::Replay(options) => options.run(place),
            Self::Diff(options) => options.run(place),
        }
    }
}

#[derive(Args)]
struct Output {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Output {
    fn print<T: Serialize>(&self, result: &T, write: impl FnOnce(&T, &mut Page)) -> Result<()> {
        /// The mark keeps saved output from being searched as evidence.
        #[derive(Serialize)]
        struct Marked<'r, T> {
            generator: &'static str,
            #[serde(flatten)]
            result: &'r T,
        }
        if self.json {
            return console::print(&render::json(&Marked { generator: GENERATOR, result })?);
        }
        let mut page = Page::default();
        write(result, &mut page);
        console::print_styled(&page.finish())
    }
}

/// A "no" stays a "no" when the reader has left, as `head` does.
fn conclude(printed: Result<()>, failed: bool) -> Result<Exit> {
    match printed {
        Err(error) if !(failed && console::is_closed_pipe(&error)) => Err(error),
        _ => Ok(Exit::failed_if(failed)),
    }
}
