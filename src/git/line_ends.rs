//! Line ends, which git may convert when it checks a file out.

use std::path::Path;

use crate::os::SHELL_READS_CRLF;

/// Whether carriage returns make another program of a file: after `set -e`, one turns it off.
pub(crate) fn line_ends_matter(file: &Path, bytes: &[u8]) -> bool {
    let first_line = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let names_a_shell =
        first_line.starts_with(b"#!") && first_line.windows(2).any(|it| it == b"sh");
    let is_named_so = file.extension().is_some_and(|it| it == "sh" || it == "bash");
    !SHELL_READS_CRLF && (names_a_shell || is_named_so)
}
