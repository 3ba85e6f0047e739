//! Keeps text as text in XML and HTML.

use super::links::{Links, Piece};
use crate::base::text::one_line;

/// For an element or an attribute. Line breaks stay; what XML forbids is spelled out.
pub(super) fn escape(text: &str) -> String {
    let line = |line| quick_xml::escape::escape(one_line(line)).replace("&apos;", "&#39;");
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// A sentence of our own in HTML, with its code spans as code.
pub(super) fn sentence(text: &str) -> String {
    let piece = |(words, code): (&str, Option<&str>)| match code {
        Some(code) => format!("{}<code>{}</code>", escape(words), escape(code.trim())),
        None => escape(words),
    };
    super::markdown::code_spans(text).map(piece).collect()
}

/// As [`sentence`], with a link to each file.
pub(super) fn evidence(summary: &str, links: &Links) -> String {
    let code = |text: &str| format!("<code>{}</code>", escape(text));
    let link = |text: &str, path, line| {
        format!(r#"<a href="{}">{}</a>"#, links.to(path, line), code(text))
    };
    let piece = |piece| match piece {
        Piece::Words(text) => escape(text),
        Piece::Code(text) => code(text),
        Piece::File { text, path } => link(text, path, None),
        Piece::Line { path, line } => link(&format!("{path}:{line}"), path, Some(line)),
    };
    links.pieces(summary).into_iter().map(piece).collect()
}
