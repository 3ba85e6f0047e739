//! Whether two versions of an item still ask the same question. Probes come as their JSON.

use serde_json::Value;

/// Wrapping a claim's lines anew is no change.
pub(super) fn same_words(old: &str, new: &str) -> bool {
    old.split_whitespace().eq(new.split_whitespace())
}

pub(super) fn is_todo(probe: &Value) -> bool {
    probe["type"] == "todo"
}

pub(super) fn has_todo(probe: &Value) -> bool {
    is_todo(probe) || parts(probe).iter().any(has_todo)
}

/// Whether `new` is `old`, with at most a probe in place of each `todo`.
pub(super) fn fills_in(old: &Value, new: &Value) -> bool {
    let (before, after) = (parts(old), parts(new));
    let has_its_shape =
        !before.is_empty() && old["type"] == new["type"] && before.len() == after.len();
    is_todo(old)
        || old == new
        || has_its_shape && before.iter().zip(after).all(|(a, b)| fills_in(a, b))
}

/// Whether `new` is an `all` that cannot be found unless `old` is.
pub(super) fn holds(old: &Value, new: &Value) -> bool {
    let required = conditions(new);
    conditions(old).into_iter().all(|condition| required.contains(&condition))
}

fn conditions(probe: &Value) -> Vec<&Value> {
    if probe["type"] == "all" {
        parts(probe).iter().flat_map(conditions).collect()
    } else {
        vec![probe]
    }
}

fn parts(probe: &Value) -> &[Value] {
    match &probe["of"] {
        Value::Array(parts) => parts,
        Value::Null => &[],
        only => std::slice::from_ref(only),
    }
}
