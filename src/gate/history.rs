//! What the gate has refused, and what that cost.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::Log;
use crate::text::{count, excerpt, one_line};

#[derive(Default)]
struct Tally<'e> {
    refusals: usize,
    /// Of the whole runs that it blocked.
    seconds: f64,
    last_error: &'e str,
}

pub(crate) fn history(root: &Path) -> Result<String> {
    let log = Log::of(root)?.context("the log is kept under .git, and this is no git checkout")?;
    let (entries, unread) = log.read()?;
    let refused: Vec<_> = entries.iter().filter(|entry| !entry.passed).collect();
    let mut tallies: BTreeMap<&str, Tally<'_>> = BTreeMap::new();
    for entry in &refused {
        let by_id: BTreeMap<_, _> = entry.reasons.iter().map(|it| (&it.id, &it.error)).collect();
        for (id, error) in by_id {
            let tally = tallies.entry(id).or_default();
            tally.refusals += 1;
            tally.seconds += entry.seconds;
            tally.last_error = error;
        }
    }
    let mut rows: Vec<_> = tallies.into_iter().collect();
    rows.sort_by_key(|(_, tally)| Reverse(tally.refusals));

    let mut text = format!(
        "{} in {:.1} s, of which {} in {:.1} s\n",
        count(entries.len(), "decision"),
        entries.iter().fold(0.0, |sum, entry| sum + entry.seconds),
        count(refused.len(), "refusal"),
        refused.iter().fold(0.0, |sum, entry| sum + entry.seconds),
    );
    if unread > 0 {
        text += &format!("left out: {}, torn or from a later release\n", count(unread, "line"));
    }
    if !rows.is_empty() {
        text += "\nrefusals   seconds  item: last error\n";
    }
    for (id, Tally { refusals, seconds, last_error }) in rows {
        let what = format!("{id}: {}", excerpt(last_error, 0, 100));
        text += &format!("{refusals:>8}  {seconds:>8.1}  {}\n", one_line(&what));
    }
    Ok(text)
}
