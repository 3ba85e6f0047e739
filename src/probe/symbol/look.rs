//! What one file says about a name.
//!
//! To find a definition takes a look at the few places that may be one. To rule a definition out
//! takes a look at every mention, which is needed only when no file has one.

use std::cell::LazyCell;
use std::ops::Range;

use memchr::memmem;

use super::test_module::is_test_module;
use super::{Category, Symbol, is_word};
use crate::base::text::quoted;
use crate::search::{Reach, Sighting, SourceFile};
use crate::syntax::{Language, Mention, Outline, Role, Syntax};

pub(super) const CALL: &str = "a call";
pub(super) const MENTION: &str = "a mention";
const TYPINGS: &str = "a declaration file, which counts only if `paths` names it";

impl Symbol {
    /// A hit, or a miss where the name does not occur. `None` leaves the rest to a closer look.
    pub(super) fn look_for_definition(&self, file: &SourceFile, reach: Reach) -> Option<Sighting> {
        if !file.syntax.may_define(&file.path) || self.mentions(file).next().is_none() {
            return Some(Sighting::Miss);
        }
        let Syntax::Parsed(language) = file.syntax else { return None };
        let may_define = |word: &Range<usize>| language.may_define_at(&file.text, word.clone());
        let mut places = self.mentions(file).filter(may_define).map(|word| word.start).peekable();
        places.peek().filter(|_| counts(language, file, reach))?;
        let find = |outline: &Outline| self.definition(language, outline, file);
        let in_statement = file.statements.find(language, (&file.path, &file.text), places, find);
        let found = in_statement.unwrap_or_else(|| find(file.outline(language).ok()?))?;
        Some(Sighting::Hit(file.locate(found)))
    }

    /// An error says why the name may be defined here.
    pub(super) fn look_closely(&self, file: &SourceFile, reach: Reach) -> Result<Sighting, String> {
        let near = |what: &str, at| Ok(Sighting::Near(file.locate(at), what.to_owned()));
        let Some(first) = self.mentions_in_code(file).next() else {
            return self
                .mentions(file)
                .next()
                .map_or(Ok(Sighting::Miss), |it| near(MENTION, it.start));
        };
        let word = quoted(self.word.as_str());
        let Syntax::Parsed(language) = file.syntax else {
            return Err(format!(
                "{word} occurs on line {}, but there is no parser for this file; `exclude` it, or use `grep`",
                file.locate(first).line
            ));
        };
        if !counts(language, file, reach) {
            return near(TYPINGS, first);
        }
        let outline = file.outline(language)?;
        if let Some(at) = self.definition(language, outline, file) {
            return Ok(Sighting::Hit(file.locate(at)));
        }
        if is_test_module(language, file) {
            return near(Role::Disabled.describe(), first);
        }
        self.rule_out(language, outline, file)?;
        let namesake = outline.named(self.unqualified()).find(|(role, _)| self.accepts(*role));
        let (what, at) = (outline.named(&self.parts).min().map(|(role, at)| (role.describe(), at)))
            .or_else(|| Some(("a definition that belongs to something else", namesake?.1)))
            .or_else(|| {
                Some((Role::Import.describe(), self.first(Mention::Import, outline, file)?))
            })
            .or_else(|| Some((CALL, self.first(Mention::Call, outline, file)?)))
            .unwrap_or((MENTION, first));
        near(what, at)
    }

    /// Fails unless each mention is known to be something other than what is sought.
    fn rule_out(
        &self,
        language: &Language,
        outline: &Outline,
        file: &SourceFile,
    ) -> Result<(), String> {
        let (word, line) = (quoted(self.word.as_str()), |at| file.locate(at).line);
        let mut namesakes =
            outline.named(self.unqualified()).filter(|(role, _)| self.accepts(*role));
        // After an error, a definition may have lost its owner.
        if let Some(damage) = &outline.damage
            && (namesakes.next().is_some()
                || self.mentions_in_code(file).any(|at| damage.extent.contains(&at)))
        {
            let (name, line) = (language.name, damage.first_line);
            return Err(format!(
                "{word} occurs, but the {name} parser did not understand line {line}"
            ));
        }
        if let Some(line) = self.first(Mention::Unclear, outline, file).map(line) {
            return Err(format!(
                "line {line} may define {word}, by a macro or a binding that is not understood; use `grep`"
            ));
        }
        let is_value = |role| matches!(role, Role::Constant | Role::Binding | Role::Variable);
        if let Some(kind @ (Category::Function | Category::Type)) = self.kind
            && let Some((_, at)) = outline
                .named(&self.parts)
                .find(|(role, at)| is_value(*role) && outline.is_computed(*at))
        {
            let (line, kind) = (line(at), kind.as_str());
            return Err(format!(
                "line {line} gives {word} a value that may be a {kind}; leave out `kind`"
            ));
        }
        if let [.., owner, _] = &self.parts[..]
            && (file.text.contains(owner) || file.path.to_string_lossy().contains(owner))
            && let Some((_, at)) = namesakes.find(|(_, at)| outline.is_unowned(*at))
        {
            return Err(format!("line {} defines {word} for an owner that is not known", line(at)));
        }
        Ok(())
    }

    fn definition(
        &self,
        language: &Language,
        outline: &Outline,
        file: &SourceFile,
    ) -> Option<usize> {
        let is_aside = LazyCell::new(|| is_test_module(language, file));
        let fitting = outline.named(&self.parts).filter(|(role, _)| self.accepts(*role));
        fitting.map(|(_, at)| at).find(|at| outline.is_test(*at) || !*is_aside)
    }

    /// Each place where the last part of the name stands as a whole word.
    fn mentions(&self, file: &SourceFile) -> impl Iterator<Item = Range<usize>> {
        let (text, word) = (&file.text, self.word.as_str());
        let places = memmem::find_iter(text.as_bytes(), word).map(|at| at..at + word.len());
        places.filter(|it| {
            !text[..it.start].ends_with(is_word) && !text[it.end..].starts_with(is_word)
        })
    }

    fn mentions_in_code(&self, file: &SourceFile) -> impl Iterator<Item = usize> {
        self.mentions(file).map(|word| word.start).filter(|at| !file.is_comment(*at))
    }

    fn first(&self, wanted: Mention, outline: &Outline, file: &SourceFile) -> Option<usize> {
        self.mentions_in_code(file).find(|at| outline.mention(*at) == wanted)
    }

    fn unqualified(&self) -> &[String] {
        &self.parts[self.parts.len().saturating_sub(1)..]
    }

    fn accepts(&self, role: Role) -> bool {
        let category = match role {
            Role::Function => Some(Category::Function),
            Role::Type => Some(Category::Type),
            Role::Constant | Role::Binding => Some(Category::Constant),
            Role::Variable | Role::Module => None,
            _ => return false,
        };
        self.kind.is_none() || self.kind == category
    }
}

fn counts(language: &Language, file: &SourceFile, reach: Reach) -> bool {
    reach == Reach::Named || !language.holds_only_typings(&file.path)
}
