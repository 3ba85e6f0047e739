//! The code is held to the structure that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use regex::Regex;

use crate::support::repository;

struct SourceFile {
    /// From `src`.
    path: PathBuf,
    /// The top-level module that it belongs to.
    module: String,
    /// Without the lines that are comments.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let files = ignore::Walk::new(repository("src")).map(|entry| entry.unwrap().into_path());
    let read = |file: PathBuf| {
        let path = file.strip_prefix(repository("src")).unwrap().to_owned();
        let module = path.with_extension("").iter().next().unwrap().to_str().unwrap().to_owned();
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//"));
        SourceFile { path, module, code: code.collect() }
    };
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(read);
    files.filter(|file| !["lib", "main"].contains(&&*file.module)).collect()
}

/// Each module, with the number of its row in the table.
fn rows() -> BTreeMap<String, usize> {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| modules"));
    let rows = table.skip(2).take_while(|line| line.starts_with('|')).enumerate();
    let modules = rows.flat_map(|(row, line)| {
        let names = line.split('|').nth(1).unwrap().split(',');
        names.map(move |name| (name.trim_matches([' ', '`']).to_owned(), row))
    });
    modules.collect()
}

#[test]
fn imports_run_one_way() {
    let (rows, files) = (rows(), source_files());
    assert_eq!(BTreeSet::from_iter(files.iter().map(|it| &it.module)), rows.keys().collect());

    for SourceFile { path, module, code } in &files {
        // So many `super::` lead to the top of the crate as well.
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        let import =
            Regex::new(&format!(r"\b(?:crate::|(?:super::){{{depth}}})([\w{{]+)")).unwrap();
        let before_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for (_, [used]) in import.captures_iter(before_tests).map(|it| it.extract()) {
            let is_above = rows.get(used).is_some_and(|row| *row < rows[module]);
            assert!(is_above || used == module, "{} imports {used}", path.display());
        }
    }
}

#[test]
fn few_files_lie_loose() {
    let loose: Vec<_> =
        source_files().into_iter().map(|it| it.path).filter(|it| it.iter().count() == 1).collect();
    assert!(loose.len() <= 3, "{loose:?}");
}

#[test]
fn only_os_knows_the_system_or_starts_a_process() {
    let system = r"std::os::|rustix|signal_hook|process_wrap|cfg!?\((not\()?(unix|windows|target_)";
    let forbidden = Regex::new(&format!(r"{system}|\bCommand::new\(|\.spawn\(\)")).unwrap();
    for SourceFile { path, code, .. } in source_files().iter().filter(|it| it.module != "os") {
        assert_eq!(forbidden.find(code).map(|it| it.as_str()), None, "{}", path.display());
    }
}
