//! Keeps text as text in Markdown, as GitHub renders it.

use crate::base::text::one_line;

/// The text on one line, with nothing in it that is markup, in a paragraph or in a table.
pub(crate) fn escape(text: &str) -> String {
    let text = one_line(text);
    let text = text.trim();
    let characters: Vec<char> = text.chars().collect();
    let digits = characters.iter().take_while(|it| it.is_ascii_digit()).count();
    let mut escaped = String::with_capacity(text.len());
    for (at, &character) in characters.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|at| characters[at]), characters.get(at + 1));
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' => true,
            '_' => {
                !(before.is_some_and(char::is_alphanumeric)
                    && after.is_some_and(|it| it.is_alphanumeric()))
            }
            // At the start these open a block, and at the end `#` closes a heading.
            '#' => at == 0 || after.is_none_or(|it| *it == '#'),
            '-' | '+' | '=' => at == 0,
            '.' | ')' => at > 0 && at == digits && after.is_none_or(|it| *it == ' '),
            _ => false,
        };
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' if after != Some(&' ') => escaped.push_str("&amp;"),
            _ if is_markup => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// The text as inline code.
pub(crate) fn code(text: &str) -> String {
    let text = one_line(text);
    match text.trim() {
        "" => String::new(),
        // A backtick would end the span and a bar the table's cell.
        text if text.contains(['`', '|', '<']) => format!("<code>{}</code>", escape(text)),
        text => format!("`{text}`"),
    }
}

/// A sentence of our own, whose code spans stay code while the rest is escaped.
pub(crate) fn sentence(text: &str) -> String {
    let around = |words: &str| {
        let edge = |has_space: bool| if has_space { " " } else { "" };
        match escape(words) {
            inner if inner.is_empty() => edge(!words.is_empty()).to_owned(),
            inner => {
                format!("{}{inner}{}", edge(words.starts_with(' ')), edge(words.ends_with(' ')))
            }
        }
    };
    let mut rendered = String::new();
    for (words, span) in code_spans(text.trim()) {
        rendered += &around(words);
        // Two spans that touch would read as one run of backticks.
        rendered += if span.is_some() && rendered.ends_with('`') { " " } else { "" };
        rendered += &span.map(code).unwrap_or_default();
    }
    rendered
}

/// Takes a sentence apart: words and the code span after them, and last the remaining words.
pub(super) fn code_spans(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((before, inside, after)) = first_span(text) else { return Some((text, None)) };
        rest = Some(after);
        Some((before, Some(inside)))
    })
}

fn first_span(text: &str) -> Option<(&str, &str, &str)> {
    let (before, opened) = text.split_at(text.find('`')?);
    let (fence, inside) = opened.split_at(opened.find(|it| it != '`')?);
    let (inside, after) = inside.split_once(fence)?;
    Some((before, inside, after))
}
