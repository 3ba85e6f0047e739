//! What blocks the gate without being an item.

use schemars::JsonSchema;
use serde::Serialize;

/// Something other than an item that blocks the gate: too little coverage, a withdrawn question,
/// a review that is not accepted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Objection {
    /// The id of the withdrawn item or of the review, or `coverage`.
    pub(crate) id: String,
    /// One word for its state, such as `withdrawn` or `unmeasured`.
    pub(crate) outcome: &'static str,
    /// What is wrong, in one line. Names in it are Markdown code spans.
    pub(crate) summary: String,
    /// The rule that it breaks.
    pub(crate) why: String,
    /// What to do next.
    pub(crate) how: String,
    /// The line of the rubric that it is about.
    #[serde(skip)]
    pub(crate) line: usize,
}
