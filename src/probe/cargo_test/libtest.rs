//! Runs Rust test binaries and reads their results.
//!
//! Stable libtest has no format for machines, and a test can print a line that looks like a
//! result. So no line of a single test is believed: only the closing list of failures, and only
//! when it agrees with the closing counts and the exit code.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::panic::Panic;
use crate::base::text::{excerpt, nearest};
use crate::base::timeout::Timeout;
use crate::os::path_of;
use crate::os::process::{self, Ending, last_lines};
use crate::probe::Context;
use crate::probe::Failure;
use crate::probe::testing::{Attempt, Rerun, Runner, TestRecord, TestResult};

const FAILURE_EXIT_CODE: i32 = 101;
const KEPT_LINES: usize = 20;
const KEPT_LINE_BYTES: usize = 1000;

/// A test binary, as cargo would run it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Binary {
    folder: PathBuf,
    program: PathBuf,
    environment: Vec<(OsString, OsString)>,
}

impl Binary {
    pub(super) fn noted_in(notes: &Path) -> io::Result<Vec<Self>> {
        let mut binaries = Vec::new();
        for note in fs::read_dir(notes)? {
            let note = fs::read(note?.path())?;
            let mut fields = note.split(|byte| *byte == 0);
            let mut path = || fields.next().map(path_of).ok_or(io::ErrorKind::InvalidData);
            let (folder, program) = (path()?, path()?);
            let variable = |field: &[u8]| {
                let (name, value) = field.split_at(memchr::memchr(b'=', field)?);
                Some((path_of(name).into(), path_of(&value[1..]).into()))
            };
            let environment = fields.filter_map(variable).collect();
            binaries.push(Self { folder, program, environment });
        }
        binaries.sort();
        Ok(binaries)
    }

    fn command(&self) -> Command {
        let mut command = process::command(self.folder.join(&self.program));
        command.current_dir(&self.folder).env_clear().envs(self.environment.iter().cloned());
        command.env_remove("RUST_TEST_NOCAPTURE");
        command
    }

    /// Each test's name, and whether it is ignored.
    fn list(
        &self,
        cx: &Context<'_>,
        timeout: Timeout,
    ) -> Result<BTreeMap<String, bool>, Box<TestRecord>> {
        let mut tests = BTreeMap::new();
        for only_ignored in [false, true] {
            let mut command = self.command();
            command.args(["--list", "--format", "terse"]).args(only_ignored.then_some("--ignored"));
            let finished = cx.launcher.run_reading(command, timeout, &mut |line| {
                tests.extend(
                    line.strip_suffix(": test").map(|name| (name.to_owned(), only_ignored)),
                );
            });
            if !matches!(finished.ending, Ending::Exited(0)) {
                let ending = &finished.ending;
                let why =
                    format!("was not found, and a test binary {ending} when asked for its tests");
                return Err(Box::new(TestRecord::broken("", ending, why, finished.output())));
            }
            if tests.is_empty() {
                break;
            }
        }
        Ok(tests)
    }
}

pub(super) struct Suite<'s> {
    binaries: Vec<(Binary, BTreeMap<String, bool>)>,
    /// A binary that could not list its tests, as one with `harness = false` may not.
    unlisted: Option<TestRecord>,
    cx: &'s Context<'s>,
    timeout: Timeout,
}

impl<'s> Suite<'s> {
    pub(super) fn list(binaries: Vec<Binary>, cx: &'s Context<'s>, timeout: Timeout) -> Self {
        let mut suite = Self { binaries: Vec::new(), unlisted: None, cx, timeout };
        for binary in binaries {
            match binary.list(cx, timeout) {
                Ok(tests) => suite.binaries.push((binary, tests)),
                Err(record) => suite.unlisted = Some(*record),
            }
        }
        suite
    }

    /// The usual slip is to leave out the test's module.
    fn why_not_found(&self, node: &str) -> Option<TestRecord> {
        let names = || self.binaries.iter().flat_map(|(_, tests)| tests.keys().map(String::as_str));
        let same = names().find(|name| name.rsplit("::").next() == node.rsplit("::").next());
        match same.or_else(|| nearest(node, names())) {
            Some(name) => Some(TestRecord::misspelled(node, name)),
            None => {
                self.unlisted.clone().map(|record| TestRecord { name: node.to_owned(), ..record })
            }
        }
    }

    /// One record for each of the tests, none of which is ignored.
    fn run_tests(&self, binary: &Binary, names: &[&str]) -> Vec<TestRecord> {
        let mut command = binary.command();
        command.args(["--exact", "--format", "pretty", "--color", "never"]).args(names);
        let mut transcript =
            Transcript { asked: names.iter().copied().collect(), ..Transcript::default() };
        let finished =
            self.cx.launcher.run_reading(command, self.timeout, &mut |line| transcript.take(line));
        if transcript.is_borne_out_by(&finished.ending) {
            return names.iter().map(|it| transcript.record(it, binary, self.cx.root())).collect();
        }
        if names.len() > 1 && !matches!(finished.ending, Ending::TimedOut(_)) {
            return names.iter().flat_map(|name| self.run_tests(binary, &[name])).collect();
        }
        let why = format!("gave no result: its process {}", finished.ending);
        let (ending, output) = (&finished.ending, finished.output());
        names.iter().map(|it| TestRecord::broken(it, ending, &why, output.clone())).collect()
    }
}

impl Runner for Suite<'_> {
    fn run(&self, nodes: &[&str]) -> Vec<Attempt> {
        let mut found: Vec<Vec<TestRecord>> = vec![Vec::new(); nodes.len()];
        for (binary, tests) in &self.binaries {
            let selected: Vec<Vec<_>> =
                nodes.iter().map(|node| selected_by(node, tests).collect()).collect();
            let mut names: Vec<&str> =
                selected.iter().flatten().filter(|(_, ignored)| !ignored).map(|it| it.0).collect();
            names.sort_unstable();
            names.dedup();
            // Given no name, libtest runs every test.
            let records =
                if names.is_empty() { Vec::new() } else { self.run_tests(binary, &names) };
            let ran: HashMap<&str, TestRecord> = names.into_iter().zip(records).collect();
            let record = |name: &str| {
                ran.get(name).cloned().unwrap_or_else(|| TestRecord::new(name, TestResult::Skipped))
            };
            for (records, selected) in found.iter_mut().zip(selected) {
                records.extend(selected.into_iter().map(|(name, _)| record(name)));
            }
        }
        let attempt = |(node, mut records): (&&str, Vec<TestRecord>)| {
            if records.is_empty() {
                records.extend(self.why_not_found(node));
                return Attempt { records, rerun: Rerun::No };
            }
            Attempt::rerun_if_broken(records)
        };
        nodes.iter().zip(found).map(attempt).collect()
    }
}

/// The test of that name, and those in the module of that name.
fn selected_by<'t>(
    node: &'t str,
    tests: &'t BTreeMap<String, bool>,
) -> impl Iterator<Item = (&'t str, bool)> {
    let alike = tests
        .range(node.to_owned()..)
        .map_while(move |(name, ignored)| Some((name, name.strip_prefix(node)?, ignored)));
    alike
        .filter(|(_, rest, _)| rest.is_empty() || rest.starts_with("::"))
        .map(|(name, _, ignored)| (&**name, *ignored))
}

#[derive(Default)]
struct Transcript<'n> {
    asked: HashSet<&'n str>,
    /// The last lines that each failed test printed before its backtrace.
    printed: HashMap<&'n str, VecDeque<String>>,
    /// The line that announced each one's last panic, and the first line of its message.
    panics: HashMap<&'n str, (String, String)>,
    printing: Option<&'n str>,
    /// The names under the last `failures:`.
    failures: HashSet<&'n str>,
    last_line: String,
}

impl Transcript<'_> {
    fn take(&mut self, line: &str) {
        let asked = |name: Option<&str>| self.asked.get(name?).copied();
        if let Some(name) =
            asked(line.strip_prefix("---- ").and_then(|it| it.strip_suffix(" stdout ----")))
        {
            self.printing = Some(name);
        } else if line == "failures:" {
            (self.printing, self.failures) = (None, HashSet::new());
        } else if line == "stack backtrace:" || line.starts_with("note: run with `RUST_BACKTRACE") {
            self.printing = None;
        } else if let Some(name) = self.printing {
            let lines = self.printed.entry(name).or_default();
            if let Some(heading) = lines.back().filter(|it| Panic::is_announced_by(it)) {
                self.panics.insert(name, (heading.clone(), excerpt(line, 0, KEPT_LINE_BYTES)));
            }
            lines.drain(..lines.len().saturating_sub(KEPT_LINES));
            lines.push_back(excerpt(line, 0, KEPT_LINE_BYTES));
        } else {
            self.failures.extend(asked(line.strip_prefix("    ")));
        }
        if !line.is_empty() {
            self.last_line = excerpt(line, 0, KEPT_LINE_BYTES);
        }
    }

    fn is_borne_out_by(&self, ending: &Ending) -> bool {
        let failed = self.failures.len();
        let (word, code) = if failed == 0 { ("ok", 0) } else { ("FAILED", FAILURE_EXIT_CODE) };
        let passed = self.asked.len() - failed;
        let counts = format!("test result: {word}. {passed} passed; {failed} failed; 0 ignored;");
        matches!(ending, Ending::Exited(exit) if *exit == code)
            && self.last_line.starts_with(&counts)
    }

    fn record(&self, name: &str, binary: &Binary, root: &Path) -> TestRecord {
        if !self.failures.contains(name) {
            return TestRecord::new(name, TestResult::Passed);
        }
        let lines: Vec<&str> =
            self.printed.get(name).into_iter().flatten().map(String::as_str).collect();
        let panic = self.panics.get(name).and_then(|it| Panic::of(&it.0, &it.1, &binary.folder));
        let failure = match &panic {
            Some(panic) => panic.failure(root),
            // It returned an error, or `#[should_panic]` got no panic.
            None if lines.iter().any(|it| it.starts_with("note: test did not panic")) => {
                Failure::Assertion
            }
            None => Failure::Error,
        };
        TestRecord {
            output: last_lines(&lines.join("\n")),
            location: panic.and_then(|panic| panic.location(root)),
            failure: Some(failure),
            ..TestRecord::new(name, TestResult::Failed)
        }
    }
}

#[cfg(any(test, fuzzing))]
pub(in crate::probe) fn fuzz(
    text: &str,
    finished: process::Finished,
    root: &Path,
) -> Option<Attempt> {
    let mut transcript = Transcript { asked: ["t::a", "t::b"].into(), ..Transcript::default() };
    text.lines().for_each(|line| transcript.take(line));
    let binary = Binary { folder: root.into(), program: root.into(), environment: Vec::new() };
    let records = vec![transcript.record("t::a", &binary, root)];
    transcript.is_borne_out_by(&finished.ending).then_some(Attempt { records, rerun: Rerun::No })
}
