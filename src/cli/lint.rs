//! `lint`.

use anyhow::Result;

use super::{Exit, Place, console};
use crate::base::text::{count, one_line};

pub(super) fn run(place: &Place) -> Result<Exit> {
    let rubric = place.subject()?.rubric;
    let claims = rubric.items.iter().filter(|item| item.expect.is_claim()).count();
    let (claims, gaps) =
        (count(claims, "claim"), count(rubric.items.len() - claims, "declared gap"));
    console::print(&format!("{} is valid: {claims}, {gaps}\n", one_line(&rubric.name)))?;
    Ok(Exit::Done)
}
