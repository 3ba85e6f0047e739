//! The comments of a syntax tree.

use std::ops::Range;

use tree_sitter::Tree;

use super::Language;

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
