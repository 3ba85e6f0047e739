//! Tells the tests and scripts that a probe runs from the code that they check.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::probe::{Probe, test_files};
use crate::switch::is_test_file;

const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ksh", "zsh"];
/// The word after one of these, less any flags, is a script. `run` is for `uv run` and `go run`.
const INTERPRETERS: [&str; 15] = [
    "python", "pypy", "node", "deno", "bun", "tsx", "ts-node", "ruby", "perl", "php", "lua",
    "Rscript", "pwsh", "source", "run",
];
/// After one of these flags comes code, or the name of a module.
const NO_FILE_FLAGS: [&str; 3] = ["-c", "-e", "-m"];
/// Programs that only look at the files that they are given.
const READERS: [&str; 16] = [
    "[", "[[", "cat", "cmp", "diff", "find", "git", "grep", "head", "jq", "ls", "rg", "stat",
    "tail", "test", "wc",
];
/// What may stand before the program.
const PREFIXES: [&str; 11] =
    ["!", "{", "do", "elif", "else", "env", "exec", "if", "then", "until", "while"];

/// Every path in it is absolute, but for the endings.
#[derive(Default)]
pub(super) struct Checks {
    root: PathBuf,
    files: BTreeSet<PathBuf>,
    /// Scripts whose folder is not known, as after a `cd`.
    endings: Vec<PathBuf>,
    /// A test needs its helpers and fixtures, so all the project's tests go with it.
    runs_tests: bool,
    unclear: Vec<PathBuf>,
}

impl Checks {
    pub(super) fn of(probe: &Probe, root: &Path) -> Self {
        let mut checks = Self { root: root.to_owned(), ..Self::default() };
        for leaf in probe.leaves() {
            checks.runs_tests |= leaf.is_test();
            if let Some(run) = leaf.command_line() {
                let named = leaf.named_paths().into_iter().map(|it| root.join(it.as_path()));
                checks.add_command(
                    &run.words(),
                    &named.filter(|it| it.is_file()).collect::<Vec<_>>(),
                );
            } else if leaf.is_test() {
                checks.files.extend(test_files(leaf).iter().map(|it| root.join(it.as_path())));
            }
        }
        checks
    }

    pub(super) fn joined(root: &Path, all: &[Self]) -> Self {
        Self {
            root: root.to_owned(),
            files: all.iter().flat_map(|it| it.files.clone()).collect(),
            endings: all.iter().flat_map(|it| it.endings.clone()).collect(),
            runs_tests: all.iter().any(|it| it.runs_tests),
            unclear: Vec::new(),
        }
    }

    pub(super) fn holds(&self, file: &Path) -> bool {
        self.files.contains(file)
            || self.endings.iter().any(|ending| file.ends_with(ending))
            || self.runs_tests && file.strip_prefix(&self.root).is_ok_and(is_test_file)
    }

    /// The files given to a program that is not known. They may be its script, or what it checks.
    pub(super) fn unclear(&self) -> impl Iterator<Item = &Path> {
        self.unclear.iter().map(PathBuf::as_path)
    }

    /// `named` are the files that the words of the whole probe may stand for.
    fn add_command(&mut self, words: &[&str], named: &[PathBuf]) {
        let start = words.iter().position(|it| !PREFIXES.contains(it) && !it.contains('='));
        let Some(words @ [program, arguments @ ..]) = start.map(|start| &words[start..]) else {
            return;
        };
        if READERS.contains(program) {
            return;
        }
        if program.contains('/') && !files_for(program, named).is_empty() {
            return self.add_script(program, named);
        }
        let is_an_interpreter =
            |word: &&str| is_one_of(&SHELLS, word) || is_one_of(&INTERPRETERS, word);
        if let Some(at) = words.iter().rposition(is_an_interpreter) {
            let mut rest = words[at + 1..].iter();
            let flags = if is_one_of(&SHELLS, words[at]) { &["-c"][..] } else { &NO_FILE_FLAGS };
            let is_inline = |flag: &str| flags.contains(&flag);
            match rest.find(|word| !word.starts_with('-') || is_inline(word)) {
                Some(&"-c") if is_one_of(&SHELLS, words[at]) => {
                    return self.add_shell_line(rest.next().unwrap_or(&""), named);
                }
                Some(script) if !files_for(script, named).is_empty() => {
                    return self.add_script(script, named);
                }
                Some(script) if Path::new(script).extension().is_some() => {
                    self.add_script(script, named)
                }
                _ => {}
            }
        } else if program.contains('/') {
            self.add_script(program, named);
        }
        for argument in arguments {
            let folder_too = Path::new(argument).join("file");
            self.runs_tests |= argument.contains(['/', '.']) && is_test_file(&folder_too);
            self.runs_tests |=
                files_for(argument, named).iter().any(|_| is_test_file(Path::new(argument)));
            self.unclear.extend(files_for(argument, named));
        }
    }

    fn add_shell_line(&mut self, line: &str, named: &[PathBuf]) {
        let spaced = line.replace("\\\n", " ").replace([';', '|', '&', '(', ')', '`', '\n'], " ; ");
        let words = shlex::split(&spaced).unwrap_or_default();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        words.split(|word| *word == ";").for_each(|command| self.add_command(command, named));
    }

    fn add_script(&mut self, word: &str, named: &[PathBuf]) {
        self.runs_tests |= is_test_file(Path::new(word));
        match &files_for(word, named)[..] {
            [] => self.endings.extend(ending(word)),
            files => self.files.extend(files.iter().cloned()),
        }
    }
}

fn is_one_of(programs: &[&str], word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    programs.contains(&name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
}

fn files_for(word: &str, named: &[PathBuf]) -> Vec<PathBuf> {
    let ending = ending(word);
    named
        .iter()
        .filter(|file| ending.as_ref().is_some_and(|it| file.ends_with(it)))
        .cloned()
        .collect()
}

/// The names in a relative path, less any `.` and `..`.
fn ending(word: &str) -> Option<PathBuf> {
    let names = Path::new(word).components().filter(|it| matches!(it, Component::Normal(_)));
    Some(names.collect::<PathBuf>())
        .filter(|it| !word.starts_with('/') && it.iter().next().is_some())
}
