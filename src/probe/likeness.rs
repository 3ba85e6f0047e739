//! Whether two versions of a probe still ask the same question.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Probe;

/// A probe in a form that can be compared and stored. It serialises as the probe does.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Shape {
    Todo,
    All {
        of: Vec<Shape>,
    },
    Any {
        of: Vec<Shape>,
    },
    Not {
        of: Box<Shape>,
    },
    /// Any other probe, with all of its keys.
    #[serde(untagged)]
    Leaf(Value),
}

impl Shape {
    pub(crate) fn of(probe: &Probe) -> Self {
        let of: Vec<Self> = probe.parts().iter().map(Self::of).collect();
        match (probe, of.first()) {
            (Probe::Todo(_), _) => Self::Todo,
            (Probe::All(_), _) => Self::All { of },
            (Probe::Any(_), _) => Self::Any { of },
            (Probe::Not(_), Some(only)) => Self::Not { of: Box::new(only.clone()) },
            _ => Self::Leaf(probe.to_json()),
        }
    }

    /// Whether this is `old`, with at most a probe in place of each `todo`.
    pub(crate) fn fills_in(&self, old: &Self) -> bool {
        match (old, self) {
            (Self::Todo, _) => true,
            (Self::Not { of: old }, Self::Not { of: new }) => new.fills_in(old),
            (Self::All { of: old }, Self::All { of: new })
            | (Self::Any { of: old }, Self::Any { of: new }) => {
                old.len() == new.len() && new.iter().zip(old).all(|(new, old)| new.fills_in(old))
            }
            _ => old == self,
        }
    }

    /// Whether this cannot be found unless `old` is.
    pub(crate) fn requires(&self, old: &Self) -> bool {
        let required = self.conditions();
        old.conditions().into_iter().all(|condition| required.contains(&condition))
    }

    fn conditions(&self) -> Vec<&Self> {
        match self {
            Self::All { of } => of.iter().flat_map(Self::conditions).collect(),
            _ => vec![self],
        }
    }
}
