//! The languages that have a parser. A language is one entry in [`LANGUAGES`].

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use tree_sitter::{Node, Parser, Tree};
use tree_sitter_language::LanguageFn;

use super::captures::LazyQuery;

/// A syntax tree takes some thirty times the memory of its text.
const MAX_PARSED_BYTES: usize = 32 << 20;
const PARSED_ONE_AT_A_TIME: usize = 2 << 20;

/// Finds the part of a node that counts as a comment, given the node and its parent.
type CommentFinder = fn(Node<'_>, Node<'_>, &str) -> Option<Range<usize>>;

pub(crate) struct Language {
    pub(crate) name: &'static str,
    extensions: &'static [&'static str],
    file_names: &'static [&'static str],
    interpreters: &'static [&'static str],
    pub(super) grammar: LanguageFn,
    /// A file that holds none of these has no comment, and needs no parse.
    pub(super) comment_openers: &'static [&'static str],
    /// The kinds of node that are comments.
    pub(super) comments: &'static [&'static str],
    /// The kinds of node that may be, or hold, a comment that the grammar does not call one.
    pub(super) comment_finders: &'static [(&'static str, CommentFinder)],
    /// What counts as a definition. A format for data has none.
    pub(super) definitions: Option<&'static LazyQuery>,
    /// Whether a file's path is part of the full name of what it defines.
    pub(super) files_are_modules: bool,
    /// The extensions of files that only declare what is defined elsewhere.
    pub(super) declaration_extensions: &'static [&'static str],
}

/// Joins files of `queries/` into one query.
macro_rules! query {
    ($($file:literal),+) => {{
        static QUERY: LazyQuery =
            LazyQuery::new(&[$(include_str!(concat!("queries/", $file, ".scm"))),+]);
        Some(&QUERY)
    }};
}

const SLASHES: Language = Language {
    name: "C",
    extensions: &["c"],
    file_names: &[],
    interpreters: &[],
    grammar: tree_sitter_c::LANGUAGE,
    comment_openers: &["//", "/*"],
    comments: &["comment"],
    comment_finders: &[],
    definitions: None,
    files_are_modules: false,
    declaration_extensions: &[],
};
const HASH: Language = Language { comment_openers: &["#"], ..SLASHES };
const ECMASCRIPT: Language = Language {
    comment_openers: &["//", "/*", "<!--", "-->"],
    comments: &["comment", "html_comment"],
    files_are_modules: true,
    ..SLASHES
};

pub(crate) static LANGUAGES: &[Language] = &[
    Language {
        name: "Python",
        extensions: &["py", "pyi", "pyw"],
        interpreters: &["python", "pypy"],
        grammar: tree_sitter_python::LANGUAGE,
        definitions: query!("python"),
        declaration_extensions: &["pyi"],
        files_are_modules: true,
        comment_openers: &["#", "\"", "'"],
        comment_finders: &[
            ("string", docstring),
            ("concatenated_string", docstring),
            ("parenthesized_expression", docstring),
        ],
        ..HASH
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        grammar: tree_sitter_rust::LANGUAGE,
        definitions: query!("rust"),
        files_are_modules: true,
        comment_openers: &["//", "/*", "doc"],
        comments: &["line_comment", "block_comment"],
        comment_finders: &[("attribute", doc_attribute)],
        ..SLASHES
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "mjs", "cjs", "jsx"],
        interpreters: &["node", "nodejs"],
        grammar: tree_sitter_javascript::LANGUAGE,
        definitions: query!("ecmascript", "javascript"),
        ..ECMASCRIPT
    },
    Language {
        name: "TypeScript",
        extensions: &["ts", "mts", "cts"],
        interpreters: &["ts-node", "tsx", "deno", "bun"],
        grammar: tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        definitions: query!("typescript", "ecmascript"),
        ..ECMASCRIPT
    },
    Language {
        name: "TSX",
        extensions: &["tsx"],
        grammar: tree_sitter_typescript::LANGUAGE_TSX,
        definitions: query!("typescript", "ecmascript"),
        ..ECMASCRIPT
    },
    Language {
        name: "Go",
        extensions: &["go"],
        grammar: tree_sitter_go::LANGUAGE,
        definitions: query!("go"),
        ..SLASHES
    },
    Language {
        name: "Java",
        extensions: &["java"],
        grammar: tree_sitter_java::LANGUAGE,
        definitions: query!("java"),
        comments: &["line_comment", "block_comment"],
        ..SLASHES
    },
    Language {
        definitions: query!("c"),
        comment_finders: &[("preproc_arg", comment_in_directive)],
        ..SLASHES
    },
    Language {
        name: "C++",
        // A header may be either language, and this grammar reads nearly all of C.
        extensions: &["cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "h++", "ipp", "inl"],
        grammar: tree_sitter_cpp::LANGUAGE,
        definitions: query!("c", "cpp"),
        comment_finders: &[("preproc_arg", comment_in_directive)],
        ..SLASHES
    },
    Language {
        name: "C#",
        extensions: &["cs", "csx"],
        grammar: tree_sitter_c_sharp::LANGUAGE,
        comments: &["comment", "documentation_comment"],
        definitions: query!("csharp"),
        comment_finders: &[("preproc_arg", comment_in_directive)],
        ..SLASHES
    },
    Language {
        name: "Ruby",
        extensions: &["rb", "rake", "gemspec", "ru"],
        file_names: &["Gemfile", "Rakefile", "Vagrantfile"],
        interpreters: &["ruby"],
        grammar: tree_sitter_ruby::LANGUAGE,
        definitions: query!("ruby"),
        comment_openers: &["#", "=begin", "__END__"],
        comments: &["comment", "uninterpreted"],
        ..HASH
    },
    Language {
        name: "shell",
        extensions: &["sh", "bash", "zsh", "ksh"],
        file_names: &[".bashrc", ".bash_profile", ".profile", ".zshrc", ".envrc"],
        interpreters: &["sh", "bash", "dash", "zsh", "ksh"],
        grammar: tree_sitter_bash::LANGUAGE,
        definitions: query!("shell"),
        ..HASH
    },
    Language {
        name: "YAML",
        extensions: &["yml", "yaml"],
        grammar: tree_sitter_yaml::LANGUAGE,
        ..HASH
    },
    Language {
        name: "TOML",
        extensions: &["toml"],
        file_names: &["Pipfile"],
        grammar: tree_sitter_toml_ng::LANGUAGE,
        ..HASH
    },
];

impl Language {
    pub(super) fn of_file(name: &str, extension: &str) -> Option<&'static Self> {
        LANGUAGES
            .iter()
            .find(|it| it.extensions.contains(&extension) || it.file_names.contains(&name))
    }

    pub(super) fn run_by(interpreter: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|it| it.interpreters.contains(&interpreter))
    }

    /// Parses the text and lends the tree to `read`, or says why it could not.
    pub(crate) fn parse<T>(&self, text: &str, read: impl FnOnce(&Tree) -> T) -> Result<T, String> {
        static LARGE_TREE: Mutex<()> = Mutex::new(());
        if text.len() > MAX_PARSED_BYTES {
            return Err(format!("it is over the limit of 32 MiB for parsing {}", self.name));
        }
        let _alone = (text.len() > PARSED_ONE_AT_A_TIME)
            .then(|| LARGE_TREE.lock().unwrap_or_else(PoisonError::into_inner));
        // The lexers take a NUL for the end of the file.
        let text =
            if text.contains('\0') { text.replace('\0', " ").into() } else { Cow::from(text) };
        let mut parser = Parser::new();
        parser.set_language(&self.grammar.into()).map_err(|error| error.to_string())?;
        let tree = parser.parse(&*text, None).ok_or(format!("the {} parser gave up", self.name))?;
        Ok(read(&tree))
    }
}

/// A string that stands alone as a statement does nothing, wherever it stands.
fn docstring(node: Node<'_>, parent: Node<'_>, _: &str) -> Option<Range<usize>> {
    fn is_inert(node: Node<'_>) -> bool {
        let mut cursor = node.walk();
        let mut children = node.named_children(&mut cursor).filter(|child| !child.is_extra());
        match node.kind() {
            "string" => children.all(|child| child.kind() != "interpolation"),
            "concatenated_string" => children.all(is_inert),
            _ => false,
        }
    }
    let alone = match parent.kind() {
        "expression_statement" => parent.named_child_count() == 1,
        kind => matches!(kind, "module" | "block"),
    };
    let value = if node.kind() == "parenthesized_expression" { node.named_child(0)? } else { node };
    (alone && is_inert(value)).then(|| node.byte_range())
}

/// `#[doc = "…"]` is what `///` stands for.
fn doc_attribute(node: Node<'_>, item: Node<'_>, text: &str) -> Option<Range<usize>> {
    let is_doc = text.get(node.named_child(0)?.byte_range()) == Some("doc");
    let is_text = node.child_by_field_name("value")?.kind().ends_with("string_literal");
    (is_doc && is_text).then(|| item.byte_range())
}

/// The grammars take all of `#define A 1 // why` after the name for the macro's value.
fn comment_in_directive(node: Node<'_>, _: Node<'_>, text: &str) -> Option<Range<usize>> {
    let value = text.as_bytes().get(node.byte_range())?;
    let (mut quote, mut at) = (None, 0);
    while let Some(&byte) = value.get(at) {
        match (quote, byte) {
            (_, b'\\') => at += 1,
            (None, b'"' | b'\'') if value[at + 1..].contains(&byte) => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            (None, b'/') if value.get(at + 1) == Some(&b'/') => {
                return Some(node.start_byte() + at..node.end_byte());
            }
            _ => {}
        }
        at += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_query_fits_its_grammar() {
        let fault = |language: &Language| language.definitions?.compiled(language).err();
        assert_eq!(LANGUAGES.iter().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
    }
}
