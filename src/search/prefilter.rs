//! Tells, in one pass over a file, which searches could match in it.

use std::collections::{HashMap, HashSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::pattern::Literals;

/// Above this many bytes of literals, the fastest automaton takes too long to build.
const DFA_LIMIT: usize = 64 << 10;

pub(super) struct Prefilter {
    automaton: Option<AhoCorasick>,
    /// For each literal, the searches that it stands for.
    owners: Vec<Vec<usize>>,
    /// The searches that have no literal, and must see every file.
    unfiltered: Vec<usize>,
}

impl Prefilter {
    pub(super) fn new(searches: &[Option<&Literals>]) -> Self {
        let mut owners: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut unfiltered = Vec::new();
        for (search, literals) in searches.iter().enumerate() {
            match literals {
                Some(literals) => {
                    literals.iter().for_each(|it| owners.entry(it).or_default().push(search))
                }
                None => unfiltered.push(search),
            }
        }
        let (literals, owners): (Vec<&str>, Vec<Vec<usize>>) = owners.into_iter().unzip();
        let is_small = literals.iter().map(|literal| literal.len()).sum::<usize>() <= DFA_LIMIT;
        let kind = if is_small { AhoCorasickKind::DFA } else { AhoCorasickKind::ContiguousNFA };
        match AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(kind)).build(&literals)
        {
            Ok(automaton) => {
                Self { automaton: (!literals.is_empty()).then_some(automaton), owners, unfiltered }
            }
            Err(_) => Self { automaton: None, owners, unfiltered: (0..searches.len()).collect() },
        }
    }

    /// The searches that need a closer look at this text, in order.
    pub(super) fn candidates(&self, text: &str) -> Vec<usize> {
        let occurrences =
            self.automaton.iter().flat_map(|automaton| automaton.find_overlapping_iter(text));
        let present: HashSet<usize> = occurrences.map(|found| found.pattern().as_usize()).collect();
        let mut candidates = self.unfiltered.clone();
        candidates.extend(present.into_iter().flat_map(|literal| &self.owners[literal]));
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}
