//! The readers of what test runners print, for [`crate::fuzz`].

use std::path::Path;

use super::testing::{TestRecord, TestResult};
use super::{cargo_test, go_test, javascript, pytest};
use crate::base::encoding::decode;
use crate::os::process::{Ending, Finished};

/// Whatever a runner prints and however it exits, no reader makes a pass out of nothing.
pub fn runners(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for reader in [pytest::fuzz, cargo_test::fuzz, go_test::fuzz, javascript::fuzz] {
        for code in [0, 1, 101] {
            let (ending, stdout, stderr) =
                (Ending::Exited(code), Default::default(), Default::default());
            let finished = Finished { ending, every_line_was_read: true, stdout, stderr };
            let attempt = reader(&text, finished, Path::new("/nowhere"));
            // JSON can spell any word with escapes.
            assert!(
                !attempt.is_some_and(|it| has_a_pass(&it.records))
                    || text.contains("pass")
                    || text.contains(r"\u")
            );
        }
    }
}

/// A JUnit report that has a pass has none once it is cut off.
pub fn junit(bytes: &[u8]) {
    let text = decode(bytes);
    if has_a_pass(&super::junit::fuzz(&text)) {
        let inside_the_first_case = text.find("testcase").unwrap_or(text.len());
        let inside_the_last_tag = text.rfind('>').unwrap_or(text.len());
        assert!(inside_the_first_case < inside_the_last_tag);
        for cut in [inside_the_first_case, inside_the_last_tag]
            .into_iter()
            .filter(|_| text.trim_end().ends_with('>'))
        {
            assert!(!has_a_pass(&super::junit::fuzz(&text[..cut])));
        }
    }
}

fn has_a_pass(records: &[TestRecord]) -> bool {
    records.iter().any(|record| record.result == TestResult::Passed)
}
