//! What a probe saw. Only this module's parent can make [`Evidence`].

use schemars::JsonSchema;
use serde::Serialize;

use crate::search::Location;
use crate::text::quoted;

/// The most parts of a combined probe whose evidence is spelled out.
const MOST_PARTS: usize = 10;

/// The answer of a probe.
#[derive(Clone, Debug)]
pub enum Observation {
    /// It is there.
    Found(Evidence),
    /// Everything in scope was looked at, and it is not there.
    NotFound(Evidence),
    /// The probe could not look.
    Unknown(Unknown),
}

/// What a probe saw. Nothing but observing makes one.
#[derive(Clone, Debug)]
pub struct Evidence {
    account: Account,
}

/// Why a probe could not look. It is evidence of nothing.
#[derive(Clone, Debug)]
pub struct Unknown {
    account: Account,
}

/// Whether something ran, or files were only read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Basis {
    #[default]
    Read,
    Executed,
}

/// An observation in words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Account {
    /// One line that is the same on every machine. Names in it are Markdown code spans.
    pub(crate) summary: String,
    /// How much was looked at, such as "12 files searched". It changes with unrelated edits.
    pub(crate) extent: Option<String>,
    /// What a process printed. It may hold times and absolute paths.
    pub(crate) output: String,
    pub(crate) locations: Vec<Location>,
    pub(crate) basis: Basis,
}

impl Evidence {
    /// What was seen, in one line.
    pub fn summary(&self) -> &str {
        &self.account.summary
    }
}

impl Unknown {
    /// What stood in the way, in one line.
    pub fn reason(&self) -> &str {
        &self.account.summary
    }
}

impl Observation {
    pub(super) fn found(account: impl Into<Account>) -> Self {
        Self::Found(Evidence { account: account.into() })
    }

    pub(super) fn not_found(account: impl Into<Account>) -> Self {
        Self::NotFound(Evidence { account: account.into() })
    }

    /// Anyone may doubt: an unknown is never green.
    pub(crate) fn unknown(account: impl Into<Account>) -> Self {
        Self::Unknown(Unknown { account: account.into() })
    }

    /// Whether it was found, if that is known.
    pub(crate) fn answer(&self) -> Option<bool> {
        match self {
            Self::Found(_) => Some(true),
            Self::NotFound(_) => Some(false),
            Self::Unknown(_) => None,
        }
    }

    pub(crate) fn account(&self) -> &Account {
        match self {
            Self::Found(Evidence { account })
            | Self::NotFound(Evidence { account })
            | Self::Unknown(Unknown { account }) => account,
        }
    }

    pub(super) fn executed(mut self) -> Self {
        let (Self::Found(Evidence { account })
        | Self::NotFound(Evidence { account })
        | Self::Unknown(Unknown { account })) = &mut self;
        account.basis = Basis::Executed;
        self
    }

    /// Three-valued `any` (a found part decides) and `all` (a part that is not found decides).
    pub(super) fn decided_by(deciding: bool, parts: &[Self]) -> Self {
        let answering = |answer| parts.iter().filter(move |part| part.answer() == answer);
        // An executed part is the stronger witness. Among equals, `max_by_key` takes the last.
        let witness = answering(Some(deciding)).rev().max_by_key(|part| part.account().basis);
        match witness {
            Some(witness) => witness.clone(),
            None if parts.is_empty() => Self::unknown("there is nothing to observe"),
            None if answering(None).next().is_some() => {
                Self::unknown(Account::joined(answering(None)))
            }
            None if deciding => Self::not_found(Account::joined(parts.iter())),
            None => Self::found(Account::joined(parts.iter())),
        }
    }
}

impl Account {
    /// The summary with the extent.
    pub(crate) fn sentence(&self) -> String {
        self.extent
            .as_ref()
            .map_or_else(|| self.summary.clone(), |extent| format!("{} ({extent})", self.summary))
    }

    /// A line of a file, quoted.
    pub(super) fn line(location: Location) -> Self {
        let summary = format!("{location}: {}", quoted(&location.text));
        Self { summary, locations: vec![location], ..Self::default() }
    }

    /// Adds the line that the summary is about.
    pub(super) fn at(mut self, location: Option<Location>) -> Self {
        if let Some(Self { summary, locations, .. }) = location.map(Self::line) {
            self.summary = format!("{} at {summary}", self.summary);
            self.locations = locations;
        }
        self
    }

    pub(super) fn with_extent(self, extent: String) -> Self {
        Self { extent: Some(extent), ..self }
    }

    pub(super) fn with_output(self, output: String) -> Self {
        Self { output, ..self }
    }

    fn joined<'a>(parts: impl Iterator<Item = &'a Observation>) -> Self {
        let accounts: Vec<&Self> = parts.map(Observation::account).collect();
        let shown = || accounts.iter().take(MOST_PARTS);
        let mut summaries: Vec<String> = shown().map(|part| part.summary.clone()).collect();
        if accounts.len() > MOST_PARTS {
            summaries.push(format!("and {} more", accounts.len() - MOST_PARTS));
        }
        let outputs: Vec<&str> =
            shown().map(|part| &*part.output).filter(|it| !it.is_empty()).collect();
        Self {
            summary: summaries.join("; "),
            extent: None,
            output: outputs.join("\n"),
            locations: shown().flat_map(|part| part.locations.clone()).collect(),
            basis: accounts.iter().map(|part| part.basis).max().unwrap_or_default(),
        }
    }
}

impl From<String> for Account {
    fn from(summary: String) -> Self {
        Self { summary, ..Self::default() }
    }
}

impl From<&str> for Account {
    fn from(summary: &str) -> Self {
        summary.to_owned().into()
    }
}
