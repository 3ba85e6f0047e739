//! Drafts a rubric from a document: one quoted `todo` item for each unit.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;

use crate::base::path::RootPath;
use crate::rubric::{Rubric, Units};
use crate::source::{Taxonomy, read_source};

/// Beside the rubric, for documents that lie outside the root.
const COPIES: &str = "sources";
const EXTENSIONS: [&str; 4] = ["md", "markdown", "mdx", "txt"];
const MOST_ID_WORDS: usize = 6;
const PREFACE: &str = "\
# One item for each unit of the source, so that the source chose the questions.
# Reword each claim until it is about this project, and keep its quote. Then give it a probe,
# or declare it a gap with `expect: absent`. A unit whose item is deleted is reported as unasked.
";

pub(crate) struct Draft {
    pub(crate) text: String,
    /// Documents that must be copied into the root, each with its new place.
    pub(crate) copies: Vec<(PathBuf, String)>,
}

impl Draft {
    /// `rubric` is the absolute path that the draft is for.
    pub(crate) fn of(
        documents: &[PathBuf],
        units: Units,
        root: &Path,
        rubric: &Path,
    ) -> Result<Self> {
        let (mut files, mut copies) = (Vec::<(String, String)>::new(), Vec::new());
        for file in expand(documents)? {
            let text = read_source(&file)
                .map_err(|why| anyhow!("cannot read {}: {why}", file.display()))?;
            let mut place = file.canonicalize()?;
            if !place.starts_with(root) {
                place = rubric.with_file_name(COPIES).join(file.file_name().unwrap_or_default());
                copies.push((place.clone(), text.clone()));
            }
            let name = name_from(root, &place)
                .with_context(|| format!("a rubric there cannot name {}", file.display()))?;
            match files.iter().find(|(taken, _)| *taken == name) {
                Some((_, other)) => ensure!(*other == text, "two documents would both be {name}"),
                None => files.push((name, text)),
            }
        }
        let taxonomy = Taxonomy::split(files.clone(), units);
        if taxonomy.len() == 0 {
            let has_some = |other: &&Units| Taxonomy::split(files.clone(), **other).len() > 0;
            let hint = Units::value_variants().iter().find(has_some);
            let hint = hint.map(|other| format!("; try `--units {}`", other.as_str()));
            let hint = hint.unwrap_or_default();
            bail!("the document has no {} to ask about{hint}", units.as_str());
        }
        let text = write(&taxonomy, files.iter().map(|(name, _)| &**name), units)?;
        Rubric::parse(text.clone().into_bytes(), "the draft")?;
        Ok(Self { text, copies })
    }
}

/// A folder stands for the Markdown and text files under it, in path order.
fn expand(documents: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for document in documents {
        if !fs::metadata(document).is_ok_and(|it| it.is_dir()) {
            files.push(document.clone());
            continue;
        }
        let so_far = files.len();
        let mut walk = ignore::WalkBuilder::new(document);
        for entry in walk.standard_filters(false).hidden(true).sort_by_file_path(Path::cmp).build()
        {
            let file = entry?.into_path();
            let extension = file.extension().unwrap_or_default();
            if EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)) && !file.is_dir() {
                files.push(file);
            }
        }
        ensure!(files.len() > so_far, "{} holds no Markdown or text file", document.display());
    }
    Ok(files)
}

/// The path as a rubric writes it, if a rubric would read it back the same.
fn name_from(root: &Path, file: &Path) -> Option<String> {
    let name = file.strip_prefix(root).ok()?.to_str()?;
    RootPath::new(name).filter(|path| path.as_str() == name.trim()).map(|path| path.to_string())
}

fn write<'f>(
    taxonomy: &Taxonomy,
    files: impl Iterator<Item = &'f str>,
    units: Units,
) -> Result<String> {
    let mut text = format!("{PREFACE}version: 1\nsource:\n  units: {}\n  files:\n", units.as_str());
    for file in files {
        writeln!(text, "    - {}", scalar(file))?;
    }
    text += "items:";
    let mut ids = Ids::default();
    for unit in 0..taxonomy.len() {
        let (topic, quote) = (taxonomy.topic(unit), taxonomy.quote_for(unit));
        let named_for = if units == Units::Requirements { topic.heading } else { &topic.title };
        writeln!(text, "\n  - id: {}", scalar(&ids.next(named_for)))?;
        if units != Units::Headings && !topic.heading.is_empty() {
            writeln!(text, "    section: {}", scalar(topic.heading))?;
        }
        let claim = if units == Units::Requirements { quote } else { &topic.title };
        writeln!(text, "    claim: {}\n    quote: {}", scalar(claim), scalar(quote))?;
        writeln!(text, "    probe: {{type: todo}}")?;
    }
    Ok(text)
}

#[derive(Default)]
struct Ids {
    taken: HashSet<String>,
    uses: HashMap<String, usize>,
}

impl Ids {
    /// The first words of the title, less its section number, and then a number if that is taken.
    fn next(&mut self, title: &str) -> String {
        let is_number = |word: &str| word.contains('.') && !word.contains(char::is_alphabetic);
        let title = title.split_once(' ').filter(|it| is_number(it.0)).map_or(title, |it| it.1);
        let title = title.to_lowercase().replace(['\'', '’'], "");
        let words = title.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<&str> = words.take(MOST_ID_WORDS).collect();
        let stem = if words.is_empty() { "item".to_owned() } else { words.join("-") };
        let uses = self.uses.entry(stem.clone()).or_default();
        loop {
            *uses += 1;
            let id = if *uses == 1 { stem.clone() } else { format!("{stem}-{uses}") };
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}

/// One line of text as a YAML value, in quotes only where it needs them.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with([':', ' '])
        && !text.contains(": ")
        && !text.contains(" #")
        && !["null", "true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', "''")) }
}
