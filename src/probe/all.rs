//! The `all` probe.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Combining, Kind, Method, Nesting, Observation, Probe, read_parts};
use crate::yaml::{Checked, Keys};

/// Found when every part is found. One part that is not found decides, whatever else is unknown.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct All {
    /// The parts.
    #[schemars(length(min = 1))]
    of: Vec<Probe>,
}

impl Kind for All {
    fn read(keys: &Keys<'_>, nesting: Nesting) -> Checked<Self> {
        Ok(Self { of: read_parts(keys, nesting)? })
    }

    fn method(&self) -> Method<'_> {
        Method::Combine(self)
    }
}

impl Combining for All {
    fn parts(&self) -> &[Probe] {
        &self.of
    }

    fn combine(&self, parts: &[Observation]) -> Observation {
        Observation::decided_by(false, parts)
    }
}
