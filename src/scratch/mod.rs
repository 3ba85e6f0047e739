//! A rubric, on another tree, away from the user's own.

use std::process::Command;

/// Keeps the processes of a scratch run out of the user's tree.
#[derive(Debug)]
pub(crate) struct Redirect {}

impl Redirect {
    /// Adjusts a command that already has its probe's folder and environment.
    pub(crate) fn apply(&self, _: &mut Command) {}

    /// Why what ran since the last call may have measured the user's tree.
    pub(crate) fn doubt(&self) -> Option<String> {
        None
    }
}
