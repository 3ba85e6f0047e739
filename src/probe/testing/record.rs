//! A runner's own record of a test, and the one rule from records to an observation.

use super::Selection;
use crate::probe::{Account, Observation};
use crate::search::Location;
use crate::text::{count, quoted};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::probe) enum TestResult {
    /// It ran and passed, even if it was expected to fail.
    Passed,
    /// It ran and failed, even if it was expected to.
    Failed,
    Skipped,
    /// It gave no answer. The words finish a sentence that starts with its name.
    Broken(String),
}

#[derive(Clone, Debug)]
pub(in crate::probe) struct Record {
    pub(in crate::probe) name: String,
    pub(in crate::probe) result: TestResult,
    /// The runner's own words: the assertion, the error, the reason for a skip.
    pub(in crate::probe) output: String,
    pub(in crate::probe) location: Option<Location>,
}

impl Record {
    pub(in crate::probe) fn new(name: &str, result: TestResult) -> Self {
        Self { name: name.to_owned(), result, output: String::new(), location: None }
    }

    pub(in crate::probe) fn broken(name: &str, why: impl Into<String>, output: String) -> Self {
        Self { output, ..Self::new(name, TestResult::Broken(why.into())) }
    }

    fn account(&self, what: &str) -> Account {
        let summary = Account::from(format!("{} {what}", quoted(&self.name)));
        summary.at(self.location.clone()).with_output(self.output.clone())
    }
}

/// Judges the records of all the tests that `selection` selects.
pub(super) fn conclude(selection: &Selection, records: &[Record]) -> Observation {
    let with = |result: TestResult| records.iter().filter(move |record| record.result == result);
    let (passed, skipped) = (with(TestResult::Passed).count(), with(TestResult::Skipped).count());
    if let Some(failure) = with(TestResult::Failed).next() {
        let extent =
            format!("{} of {}", with(TestResult::Failed).count(), count(records.len(), "test"));
        let account = failure.account("failed");
        return Observation::not_found(if records.len() > 1 {
            account.with_extent(extent)
        } else {
            account
        });
    }
    for record in records {
        if let TestResult::Broken(why) = &record.result {
            return Observation::unknown(record.account(why));
        }
    }
    let node = quoted(&selection.node);
    match with(TestResult::Skipped).next() {
        Some(skip) if passed == 0 => Observation::unknown(skip.account("was skipped")),
        Some(skip) if !selection.allow_skips => Observation::unknown(
            skip.account("was skipped; `allow_skips: true` would accept the rest"),
        ),
        Some(_) => {
            let account = Account::from(format!("{node} ran and passed, with skips allowed"));
            Observation::found(account.with_extent(format!("{passed} passed, {skipped} skipped")))
        }
        None if passed == 0 => Observation::unknown(format!("there is no test {node}")),
        None => Observation::found(
            Account::from(format!("{node} ran and passed")).with_extent(count(passed, "test")),
        ),
    }
}
