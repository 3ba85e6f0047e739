//! Real git, and the documented payloads of the other harnesses.

mod events;
mod git;
mod install;
mod managers;
mod tools;

use std::path::Path;

use crate::support::{BINARY, Project};

impl Project {
    /// Installed hooks find the binary on PATH.
    pub(super) fn with_binary(self) -> Self {
        self.on_path(Path::new(BINARY).parent().unwrap())
    }
}
