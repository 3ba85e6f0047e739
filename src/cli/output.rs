//! The choice between text and JSON, for the commands that have only those two.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::console;
use crate::base::generated::GENERATOR;
use crate::render::{self, page::Draw};

#[derive(Args)]
pub(super) struct Output {
    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Output {
    pub(super) fn print<T: Serialize + Draw>(&self, result: &T) -> Result<()> {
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
        console::draw(result)
    }
}
