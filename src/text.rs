//! Decoding text as people save it, and showing it safely.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use sha2::{Digest, Sha256};

/// An encoding in which ordinary text holds NUL bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wide {
    Utf16Le,
    Utf16Be,
    Utf32Le,
    Utf32Be,
}

impl Wide {
    /// Recognises a byte order mark, or UTF-16 that lacks one but starts with ASCII.
    pub(crate) fn detect(bytes: &[u8]) -> Option<Self> {
        let ascii_at = |side: usize| {
            let is_ascii = |unit: &[u8]| {
                unit[1 - side] == 0
                    && (unit[side].is_ascii_graphic() || unit[side].is_ascii_whitespace())
            };
            bytes.len() >= 8 && bytes.chunks_exact(2).take(16).all(is_ascii)
        };
        match bytes {
            [0xFF, 0xFE, 0, 0, ..] => Some(Self::Utf32Le),
            [0, 0, 0xFE, 0xFF, ..] => Some(Self::Utf32Be),
            [0xFF, 0xFE, ..] => Some(Self::Utf16Le),
            [0xFE, 0xFF, ..] => Some(Self::Utf16Be),
            _ if ascii_at(0) => Some(Self::Utf16Le),
            _ if ascii_at(1) => Some(Self::Utf16Be),
            _ => None,
        }
    }

    fn decode(self, bytes: &[u8]) -> String {
        let utf32 = |number: fn([u8; 4]) -> u32| {
            let (units, _) = bytes.as_chunks();
            let character = |unit: &[u8; 4]| char::from_u32(number(*unit)).unwrap_or('\u{FFFD}');
            units.iter().map(character).collect()
        };
        match self {
            Self::Utf16Le => UTF_16LE.decode_without_bom_handling(bytes).0.into_owned(),
            Self::Utf16Be => UTF_16BE.decode_without_bom_handling(bytes).0.into_owned(),
            Self::Utf32Le => utf32(u32::from_le_bytes),
            Self::Utf32Be => utf32(u32::from_be_bytes),
        }
    }
}

/// Decodes a file, drops its byte order mark and ends every line with `\n`.
///
/// Bytes that are not UTF-8 are read as Windows-1252, which covers Latin-1.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    let mut text = match Wide::detect(&bytes) {
        Some(wide) => wide.decode(&bytes),
        None => String::from_utf8(bytes).unwrap_or_else(|error| decode_mixed(error.as_bytes())),
    };
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

fn decode_mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}

/// The text on one line, with nothing in it that a terminal would obey.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => shown.push(' '),
            hidden if is_unprintable(hidden) => shown.extend(hidden.escape_unicode()),
            visible => shown.push(visible),
        }
    }
    Cow::Owned(shown)
}

/// Control characters, separators, the overrides that reorder what a reader sees, and the two
/// characters that XML forbids besides.
fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// At most `limit` bytes of the text, keeping the part at byte `focus` in view.
pub(crate) fn excerpt(text: &str, focus: usize, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let start = text.floor_char_boundary(focus.saturating_sub(limit / 3).min(text.len() - limit));
    let end = text.floor_char_boundary(start + limit);
    let ellipsis = |cut: bool| if cut { "…" } else { "" };
    format!("{}{}{}", ellipsis(start > 0), &text[start..end], ellipsis(end < text.len()))
}

/// Sets a name or a pattern off from the sentence around it, as a Markdown code span.
pub(crate) fn quoted(text: &str) -> String {
    let text = excerpt(text, 0, 300);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// "1 file", "2 files".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The candidate that `typed` is most likely a slip for.
pub(crate) fn nearest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = excerpt(typed, 0, 200).trim().to_lowercase();
    let tolerance = (typed.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .map(|name| (strsim::damerau_levenshtein(&typed, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// `sha256:` and the digest in hexadecimal.
pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().fold(String::from("sha256:"), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        let text = "the first line is ASCII\naño\n";
        let marked = format!("\u{FEFF}{text}");
        for saved in [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            b"the first line is ASCII\na\xF1o\n".to_vec(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        ] {
            assert_eq!(decode(saved), text);
        }
    }

    #[test]
    fn one_line_disarms_escapes_and_overrides() {
        assert_eq!(one_line("a\n\x1b[31m\u{202E}"), r"a \u{1b}[31m\u{202e}");
    }

    #[test]
    fn an_excerpt_keeps_its_focus() {
        let line = format!("{}needle", "é".repeat(500));
        let shown = excerpt(&line, 1000, 40);
        assert!(shown.starts_with('…') && shown.ends_with("needle"), "{shown}");
    }
}
