//! The `not` probe.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Combining, Kind, Method, Nesting, Observation, Probe, read_parts};
use crate::yaml::{Checked, Keys};

/// Found when its part is not found. Unknown stays unknown.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Not {
    /// The probe that must find nothing.
    of: Box<Probe>,
}

impl Kind for Not {
    fn read(keys: &Keys<'_>, nesting: Nesting) -> Checked<Self> {
        let parts = read_parts(keys, Nesting { negated: !nesting.negated, ..nesting })?;
        match <[Probe; 1]>::try_from(parts) {
            Ok([only]) => Ok(Self { of: Box::new(only) }),
            Err(_) => Err(keys.faults.add(
                keys.need("of")?.span,
                "`not` takes one probe under `of`, not several",
                "to forbid each of them, put them in an `any`",
            )),
        }
    }

    fn method(&self) -> Method<'_> {
        Method::Combine(self)
    }
}

impl Combining for Not {
    fn parts(&self) -> &[Probe] {
        std::slice::from_ref(&self.of)
    }

    fn combine(&self, parts: &[Observation]) -> Observation {
        match Observation::decided_by(true, parts) {
            Observation::Found(evidence) => Observation::NotFound(evidence),
            Observation::NotFound(evidence) => Observation::Found(evidence),
            unknown @ Observation::Unknown(_) => unknown,
        }
    }

    fn inverts(&self) -> bool {
        true
    }
}
