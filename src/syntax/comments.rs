//! Splits a source file into its code and its comments.

use std::ops::Range;

use tree_sitter::Tree;

use super::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Code,
    Comments,
}

/// Where a file's comments and docstrings are, in order.
pub(crate) struct Split(Vec<Range<usize>>);

impl Split {
    pub(crate) fn new(language: &Language, text: &str) -> Result<Self, String> {
        if !language.comment_openers.iter().any(|opener| text.contains(opener)) {
            return Ok(Self(Vec::new()));
        }
        language.parse(text, |tree| Self(comments(language, tree, text)))
    }

    /// The text with the other part left out, line for line.
    ///
    /// What is left out between two kept pieces of a line leaves one space, so that it cannot
    /// join them. At the end of a line it takes the space before it along.
    pub(crate) fn keep(&self, part: Part, text: &str) -> String {
        let mut kept = String::with_capacity(text.len());
        let mut piece = |range: Range<usize>, of: Part| {
            let (piece, after) = (&text[range.clone()], &text[range.end..]);
            if of == part {
                kept.push_str(piece);
            } else if !piece.is_empty() {
                leave_out(piece, after, &mut kept);
            }
        };
        let mut at = 0;
        for comment in &self.0 {
            piece(at..comment.start, Part::Code);
            piece(comment.clone(), Part::Comments);
            at = comment.end;
        }
        piece(at..text.len(), Part::Code);
        kept
    }
}

fn leave_out(piece: &str, after: &str, kept: &mut String) {
    let breaks = piece.bytes().filter(|byte| *byte == b'\n').count();
    if breaks > 0 || after.is_empty() || after.starts_with('\n') {
        kept.truncate(kept.trim_end_matches([' ', '\t']).len());
        kept.extend(std::iter::repeat_n('\n', breaks));
    } else if !kept.is_empty() && !kept.ends_with('\n') {
        kept.push(' ');
    }
}

pub(super) fn comments(language: &Language, tree: &Tree, text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let (mut cursor, mut ancestors) = (tree.walk(), Vec::new());
    loop {
        let node = cursor.node();
        let kind = node.kind();
        let comment = if language.comments.contains(&kind) {
            Some(node.byte_range())
        } else {
            let finder = language.comment_finders.iter().find(|it| it.0 == kind);
            finder.zip(ancestors.last()).and_then(|((_, find), parent)| find(node, *parent, text))
        };
        if let Some(comment) = comment {
            let start = comment.start.max(found.last().map_or(0, |last| last.end));
            found.push(
                text.floor_char_boundary(start)..text.floor_char_boundary(comment.end.max(start)),
            );
        } else if cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if ancestors.pop().is_none() {
                return found;
            }
            cursor.goto_parent();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::syntax::Syntax;

    fn part(part: Part, name: &str, text: &str) -> String {
        let Syntax::Parsed(language) = Syntax::of(Path::new(name), text.as_bytes()) else {
            panic!("{name} has no parser");
        };
        Split::new(language, text).unwrap().keep(part, text)
    }

    /// In each sample, `YES` is code and `NO` is comment.
    #[test]
    fn code_is_told_from_comment_in_every_language() {
        for (name, text) in [
            (
                "a.py",
                "'NO'\ndef f():\n    r'''NO\n    NO'''  # NO\n    ('NO' 'NO')\n    f'{YES}'\n    return '# YES'\n",
            ),
            ("a.py", "x = (\n  'YES'\n)\nf('''YES''')\nif x:\n    'NO'\n"),
            (
                "a.rs",
                "//! NO\n/* /* NO */ NO */\n#[doc = \"NO\"]\nfn f() { m!(/* NO */ \"// YES\"); }\n",
            ),
            ("a.js", "/** NO */ const a = `// YES ${/* NO */ 1}`, b = /\\/*YES/; // NO\n"),
            ("a.ts", "// \0 NO\nlet a = <T>('//YES'); /* NO */\n"),
            ("a.tsx", "const a = <p>// YES {/* NO */}</p>;\n"),
            ("a.go", "package a // NO\nvar a = `/* YES */` /* NO */\n"),
            ("A.java", "/** NO */ class A { String a = \"//YES\"; } // NO\n"),
            ("a.c", "#define A \"//YES\" // NO\n#define B YES /* NO */\n#include <a.h> // NO\n"),
            ("a.h", "#pragma once // NO\nauto a = R\"(// YES)\"; // NO\n"),
            ("a.cs", "/// NO\nclass A { string a = @\"// YES\"; /* NO */ }\n"),
            ("a.rb", "=begin\nNO\n=end\na = \"#{YES} # YES\" # NO\n__END__\nNO\n"),
            ("run", "#!/usr/bin/env bash\necho ${#YES} a#YES # NO\ncat <<E\n# YES\nE\n"),
            ("a.YML", "a: b#YES # NO\nc: |\n  # YES\n# NO\n"),
            ("a.toml", "a = '# YES' # NO\n"),
        ] {
            let (code, comments) = (part(Part::Code, name, text), part(Part::Comments, name, text));
            let tally = |text: &str| ["YES", "NO", "\n"].map(|word| text.matches(word).count());
            let [yes, no, lines] = tally(text);
            assert_eq!(tally(&code), [yes, 0, lines], "{name}: {code}");
            assert_eq!(tally(&comments), [0, no, lines], "{name}: {comments}");
        }
    }

    #[test]
    fn what_is_left_out_neither_joins_nor_trails() {
        let text = "int/**/a; /* b */ // c\n";
        assert_eq!(part(Part::Code, "a.c", text), "int a;\n");
        assert_eq!(part(Part::Comments, "a.c", text), "/**/ /* b */ // c\n");
    }

    #[test]
    fn comments_are_still_told_apart_far_down_a_long_file() {
        for (name, line) in [("a.yml", "- a: 1\n"), ("a.py", "a = 1\n")] {
            let text = format!("{}# NO\n{line}", line.repeat(70_000));
            assert!(!part(Part::Code, name, &text).contains("NO"), "{name}");
        }
    }
}
