//! The pass over the files, on all cores.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use super::file::Legibility;
use super::prefilter::Prefilter;
use super::{Location, Reach, Scope, Search, Sighting, SourceFile, Survey, Tree};
use crate::base::text::quoted;

/// Enough to show what kind of thing went wrong.
const MOST_DOUBTS: usize = 3;
/// As deep as the main thread's: the regex engines and the parsers recurse.
const STACK_BYTES: usize = 8 << 20;

/// What one search found in its whole scope. Each "first" is in path order.
pub(crate) struct Findings {
    pub(crate) hit: Option<Location>,
    /// The first thing that only looks like a hit, and what it really is.
    pub(crate) near: Option<(Location, String)>,
    /// The first file without a hit, for a search that needs every file.
    pub(crate) lacking: Option<PathBuf>,
    /// Why the search is not complete. Without a hit, any doubt rules out "not found".
    pub(crate) doubts: Vec<String>,
    pub(crate) files_searched: usize,
}

pub(crate) fn scan(tree: &Tree, searches: &[&dyn Search], jobs: NonZeroUsize) -> Vec<Findings> {
    let (files, scopes, scope_of) = plan(tree, searches);
    let literals: Vec<_> = searches.iter().map(|search| search.literals()).collect();
    let states = searches.iter().zip(&scope_of).map(|(it, at)| State::new(*it, &scopes[*at]));
    let (prefilter, states) = (Prefilter::new(&literals), states.collect());
    let pass = Scan { root: &tree.root, prefilter, states, files: &files, next: 0.into() };
    thread::scope(|threads| {
        for _ in 1..jobs.get().min(files.len()) {
            // If no more threads can be had, those that there are do the work.
            let _ = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(threads, || pass.work());
        }
        pass.work();
    });
    let totals: Vec<Totals> = scopes.iter().map(|scope| scope.totals(&files)).collect();
    let states = pass.states.into_iter().zip(scope_of);
    states.map(|(state, at)| state.findings(&totals[at], &files)).collect()
}

/// A file that some search wants. Its place in the list of them is its number.
struct Wanted {
    path: PathBuf,
    /// The most direct way in which any search came to it.
    reach: Reach,
    /// Once read: whether it counts only where it is named outright, or why it could not be read.
    read: OnceLock<Result<bool, String>>,
}

impl Wanted {
    fn was_searched(&self, reach: Reach) -> bool {
        matches!(self.read.get(), Some(Ok(aside)) if !aside || reach == Reach::Named)
    }
}

/// A scope as file numbers: one ascending list for each of its paths.
struct Members<'s> {
    scope: &'s Scope,
    by_path: Vec<Vec<(usize, Reach)>>,
    doubts: Vec<String>,
}

/// What holds for every search of one scope.
struct Totals {
    searched: Vec<usize>,
    doubts: Vec<String>,
}

/// Numbers the wanted files in path order, and resolves each distinct scope once.
fn plan<'s>(
    tree: &Tree,
    searches: &[&'s dyn Search],
) -> (Vec<Wanted>, Vec<Members<'s>>, Vec<usize>) {
    let mut first_seen: HashMap<PathBuf, (usize, Reach)> = HashMap::new();
    let mut scopes: Vec<Members<'s>> = Vec::new();
    let mut known: HashMap<&Scope, usize> = HashMap::new();
    let mut resolve = |scope: &'s Scope| {
        let mut members = Members { scope, by_path: Vec::new(), doubts: Vec::new() };
        for path in &scope.paths {
            let survey = Survey::of(tree, path, &scope.exclude);
            let number = |(path, reach): (PathBuf, Reach)| {
                let next = first_seen.len();
                let (number, most_direct) = first_seen.entry(path).or_insert((next, reach));
                *most_direct = reach.max(*most_direct);
                (*number, reach)
            };
            members.by_path.push(survey.files.into_iter().map(number).collect());
            members.doubts.extend(survey.doubts);
        }
        scopes.push(members);
        scopes.len() - 1
    };
    let number = |scope: &'s Scope| *known.entry(scope).or_insert_with(|| resolve(scope));
    let scope_of = searches.iter().map(|search| search.scope()).map(number).collect();

    let mut in_order: Vec<_> = first_seen.into_iter().collect();
    in_order.sort_unstable();
    let mut renumbered = vec![0; in_order.len()];
    for (rank, (_, (number, _))) in in_order.iter().enumerate() {
        renumbered[*number] = rank;
    }
    for list in scopes.iter_mut().flat_map(|members| &mut members.by_path) {
        list.iter_mut().for_each(|(number, _)| *number = renumbered[*number]);
        list.sort_unstable();
    }
    let wanted = |(path, (_, reach))| Wanted { path, reach, read: OnceLock::new() };
    (in_order.into_iter().map(wanted).collect(), scopes, scope_of)
}

impl Members<'_> {
    fn reach(&self, file: usize) -> Option<Reach> {
        let within = |list: &Vec<(usize, Reach)>| {
            Some(list[list.binary_search_by_key(&file, |it| it.0).ok()?].1)
        };
        self.by_path.iter().filter_map(within).max()
    }

    fn totals(&self, files: &[Wanted]) -> Totals {
        let (mut searched, mut doubts) = (Vec::new(), self.doubts.clone());
        for (path, list) in self.scope.paths.iter().zip(&self.by_path) {
            let before = (searched.len(), doubts.len());
            for &(number, reach) in list {
                match files[number].read.get() {
                    _ if files[number].was_searched(reach) => searched.push(number),
                    Some(Ok(_)) => {}
                    Some(Err(why)) => doubts.push(why.clone()),
                    None => doubts.push(format!("{} was not read", files[number].path.display())),
                }
            }
            if !list.is_empty() && before == (searched.len(), doubts.len()) {
                doubts
                    .push(format!("{} holds only binary files and reports", quoted(path.as_str())));
            }
        }
        searched.sort_unstable();
        searched.dedup();
        doubts.truncate(MOST_DOUBTS);
        Totals { searched, doubts }
    }
}

/// One search while the pass is under way.
struct State<'p> {
    search: &'p dyn Search,
    members: &'p Members<'p>,
    /// The number of the first file with a hit so far. Later files need no look.
    first_hit: AtomicUsize,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    hit: Option<(usize, Location)>,
    /// Ranked by its distance, then by its file.
    near: Option<((usize, usize), (Location, String))>,
    files_hit: Vec<usize>,
    doubts: BTreeMap<usize, String>,
}

impl<'p> State<'p> {
    fn new(search: &'p dyn Search, members: &'p Members<'p>) -> Self {
        Self { search, members, first_hit: AtomicUsize::new(usize::MAX), seen: Mutex::default() }
    }

    fn look(&self, number: usize, file: &SourceFile) {
        if self.first_hit.load(Relaxed) < number {
            return;
        }
        let reach = self.members.reach(number).filter(|reach| file.passed_over(*reach).is_none());
        let Some(sighting) = reach.map(|reach| self.search.inspect(file, reach)) else { return };
        let is_legible = file.legibility == Legibility::All
            || file.legibility == Legibility::Ascii && self.search.is_ascii();
        let sighting = match sighting {
            Sighting::Miss | Sighting::Near(..) if !is_legible => {
                Sighting::Doubt("its encoding is not certain; save it as UTF-8".to_owned())
            }
            sighting => sighting,
        };
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        match sighting {
            Sighting::Hit(location) => {
                keep_first(&mut seen.hit, number, location);
                if self.search.needs_every_file() {
                    seen.files_hit.push(number);
                } else {
                    self.first_hit.fetch_min(number, Relaxed);
                }
            }
            Sighting::Near(location, what) => {
                keep_first(&mut seen.near, (self.search.distance(&what), number), (location, what))
            }
            Sighting::Doubt(why) => {
                seen.doubts.insert(number, format!("{}: {why}", file.path.display()));
                if seen.doubts.len() > MOST_DOUBTS {
                    seen.doubts.pop_last();
                }
            }
            Sighting::Miss => {}
        }
    }

    fn findings(self, totals: &Totals, files: &[Wanted]) -> Findings {
        let mut seen = self.seen.into_inner().unwrap_or_else(PoisonError::into_inner);
        seen.files_hit.sort_unstable();
        let lacks = |number: &&usize| seen.files_hit.binary_search(number).is_err();
        let lacking =
            self.search.needs_every_file().then(|| totals.searched.iter().find(lacks)).flatten();
        let doubts = totals.doubts.iter().cloned().chain(seen.doubts.into_values());
        Findings {
            hit: seen.hit.map(|(_, location)| location),
            near: seen.near.map(|(_, near)| near),
            lacking: lacking.map(|number| files[*number].path.clone()),
            doubts: doubts.take(MOST_DOUBTS).collect(),
            files_searched: totals.searched.len(),
        }
    }
}

fn keep_first<Rank: Ord, T>(first: &mut Option<(Rank, T)>, rank: Rank, value: T) {
    if first.as_ref().is_none_or(|(best, _)| rank < *best) {
        *first = Some((rank, value));
    }
}

struct Scan<'p> {
    root: &'p Path,
    files: &'p [Wanted],
    prefilter: Prefilter,
    states: Vec<State<'p>>,
    next: AtomicUsize,
}

impl Scan<'_> {
    fn work(&self) {
        loop {
            let number = self.next.fetch_add(1, Relaxed);
            let Some(wanted) = self.files.get(number) else { return };
            let read = SourceFile::read(self.root, &wanted.path, wanted.reach).map(|file| {
                let candidates = match file.legibility {
                    Legibility::All => self.prefilter.candidates(&file.text),
                    _ => (0..self.states.len()).collect(),
                };
                for search in candidates {
                    self.states[search].look(number, &file);
                }
                file.passed_over(Reach::Folder).is_some()
            });
            wanted.read.get_or_init(|| read);
        }
    }
}
