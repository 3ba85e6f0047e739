//! Keeps the processes of a scratch run out of the user's tree, and tells when that failed.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs, io, mem};

use super::inventory::Inventory;
use super::relocation::Relocation;
use super::watch::Watch;
use crate::probe::Probe;
use crate::process;
use crate::search::read_text;
use crate::text::quoted;

/// Where tools and downloads are kept. CI often puts them in the checkout, to cache them.
const TOOL_HOMES: [&str; 8] = [
    "CARGO_HOME",
    "GOCACHE",
    "GOMODCACHE",
    "GOPATH",
    "GOROOT",
    "HOME",
    "RUSTUP_HOME",
    "XDG_CACHE_HOME",
];

#[derive(Debug)]
pub(crate) struct Redirect {
    relocation: Relocation,
    temp: PathBuf,
    /// The project's own files in the user's tree.
    files: BTreeSet<PathBuf>,
    /// The ignored folders that hold what was built from them.
    built: BTreeSet<PathBuf>,
    watch: Option<Watch>,
    /// Whether there is a way back that only a watch could rule out.
    needs_watch: bool,
    memory: Mutex<Memory>,
}

#[derive(Debug, Default)]
struct Memory {
    has_run_a_process: bool,
    /// Whether one was started since the last call of `doubt`.
    is_watching: bool,
    doubts: BTreeSet<String>,
}

impl Redirect {
    pub(super) fn new(relocation: &Relocation, user: &Inventory, temp: &Path) -> io::Result<Self> {
        let python = temp.join("python");
        let kept = user.dependencies.iter().map(|dependency| &dependency.folder);
        let places = [&relocation.from, &relocation.to].into_iter().chain(kept);
        let places: Vec<&[u8]> = places.map(|place| place.as_os_str().as_bytes()).collect();
        fs::create_dir(&python)?;
        fs::write(python.join("places"), places.join(&0))?;
        fs::write(python.join("sitecustomize.py"), include_str!("sitecustomize.py"))?;
        let built = user.built_folders();
        Ok(Self {
            relocation: relocation.clone(),
            temp: temp.to_owned(),
            files: user.files.clone(),
            watch: Watch::over(user.folders.iter().chain(&built)),
            built,
            needs_watch: user.dependencies.iter().any(|it| it.has_workspace_links(&user.top)),
            memory: Mutex::default(),
        })
    }

    /// Adjusts a command that already has its probe's folder and environment.
    pub(crate) fn apply(&self, command: &mut Command) {
        self.memory().has_run_a_process = true;
        if !mem::replace(&mut self.memory().is_watching, true) {
            // Whatever was opened until now, no probe opened it.
            drop(self.watch.as_ref().map(Watch::opened));
        }
        self.move_variables(command);
        self.guard_python(command);
        self.separate_builds(command);
    }

    fn move_variables(&self, command: &mut Command) {
        let own = command.get_envs().map(|(name, _)| name.to_owned());
        let names: BTreeSet<OsString> = env::vars_os().map(|(name, _)| name).chain(own).collect();
        for name in names.iter().filter_map(|name| name.to_str()) {
            let value = process::variable(command, name).filter(|_| !TOOL_HOMES.contains(&name));
            if let Some(moved) = value.and_then(|value| self.moved(&value)) {
                command.env(name, moved);
            }
        }
    }

    /// A value, or a list of paths, with all that leads into the user's tree moved.
    fn moved(&self, value: &OsStr) -> Option<OsString> {
        let part = |part: &[u8]| {
            let as_path = || self.relocation.path(Path::new(OsStr::from_bytes(part)));
            let as_path = || as_path().map(|path| path.into_os_string().into_vec());
            // A path that starts in the tree may climb out of it.
            let climbs = part.starts_with(b"/") && part.windows(3).any(|it| it == b"/..");
            let as_text = self.relocation.text(part).filter(|_| !climbs);
            as_text.or_else(as_path).unwrap_or_else(|| part.to_vec())
        };
        let parts: Vec<Vec<u8>> = value.as_bytes().split(|byte| *byte == b':').map(part).collect();
        Some(OsString::from_vec(parts.join(&b':'))).filter(|moved| moved != value)
    }

    /// For an interpreter outside the copy, whose editable installs were not made anew.
    fn guard_python(&self, command: &mut Command) {
        let mut import_path = self.temp.join("python").into_os_string();
        if let Some(rest) = process::variable(command, "PYTHONPATH").filter(|it| !it.is_empty()) {
            import_path.extend([":".into(), rest]);
        }
        // Bytecode would land in the user's packages, and `uv run` would reinstall them.
        command.env("PYTHONPATH", import_path).env("PYTHONDONTWRITEBYTECODE", "1");
        command.env_remove("PYTHONPYCACHEPREFIX").env("UV_NO_SYNC", "1");
    }

    /// In a build folder shared with the user, cargo could run the user's binary, or replace it.
    fn separate_builds(&self, command: &mut Command) {
        let target = process::variable(command, "CARGO_TARGET_DIR").map(PathBuf::from);
        let is_in_the_copy = |it: &PathBuf| it.is_relative() || it.starts_with(&self.relocation.to);
        command.env("CARGO_TARGET_DIR", target.filter(is_in_the_copy).unwrap_or("target".into()));
        command.env("CARGO_BUILD_BUILD_DIR", self.temp.join("cargo/{workspace-path-hash}"));
    }

    /// Why what ran since the last call may have measured the user's tree.
    pub(crate) fn doubt(&self) -> Option<String> {
        let has_run = mem::take(&mut self.memory().is_watching);
        has_run.then(|| self.way_back())?.inspect(|why| self.remember(why))
    }

    fn way_back(&self) -> Option<String> {
        let Some(watch) = &self.watch else {
            let why = "`node_modules` has links into the working tree, and this system cannot \
                       tell whether the scratch run followed one";
            return self.needs_watch.then(|| why.to_owned());
        };
        let Ok(opened) = watch.opened() else {
            return Some(
                "the working tree was too busy to tell whether the scratch run read it".into(),
            );
        };
        let is_code = |file: &PathBuf| {
            self.files.contains(file) || file.parent().is_some_and(|it| self.built.contains(it))
        };
        let mut code = opened.into_iter().filter(is_code).map(source_of_bytecode);
        let strayed = code.find(|file| file.is_file() && self.differs(file))?;
        let name = strayed.strip_prefix(&self.relocation.from).unwrap_or(&strayed);
        Some(format!(
            "the working tree's own {} was opened during the scratch run, and is not the copy's",
            quoted(&name.to_string_lossy())
        ))
    }

    fn differs(&self, file: &Path) -> bool {
        let copy = self.relocation.path(file).and_then(|copy| fs::read(copy).ok());
        copy.is_none() || copy != fs::read(file).ok()
    }

    /// Why a probe must not run at all: its `run`, or a script named there, spells out the way back.
    pub(crate) fn forbids(&self, probe: &Probe, root: &Path) -> Option<String> {
        let Some(run) = probe.to_json().get("run").map(ToString::to_string) else {
            return probe.parts().iter().find_map(|part| self.forbids(part, root));
        };
        let scripts = probe.named_paths().into_iter().map(|path| root.join(path.as_path()));
        // A script that is only a link belongs to a dependency.
        let scripts = scripts.filter(|path| !path.is_symlink()).flat_map(|path| read_text(&path));
        let mut texts = [run.replace("\\n", " ")].into_iter().chain(scripts);
        let why = "it names the working tree by its absolute path, so it cannot run on a copy";
        let names_the_tree = texts.any(|text| self.relocation.text(text.as_bytes()).is_some());
        names_the_tree.then(|| why.to_owned()).inspect(|why| self.remember(why))
    }

    /// The user's own file in place of one that no copy can have, because git ignores it.
    pub(crate) fn ignored_original(&self, in_the_copy: &Path) -> Option<PathBuf> {
        let original =
            self.relocation.from.join(in_the_copy.strip_prefix(&self.relocation.to).ok()?);
        (!in_the_copy.exists() && !self.files.contains(&original)).then_some(original)
    }

    pub(super) fn has_run_a_process(&self) -> bool {
        self.memory().has_run_a_process
    }

    pub(super) fn has_doubted(&self, evidence: &str) -> bool {
        self.memory().doubts.iter().any(|doubt| evidence.contains(doubt))
    }

    pub(super) fn forget(&self) {
        *self.memory() = Memory::default();
    }

    fn remember(&self, doubt: &str) {
        self.memory().doubts.insert(doubt.to_owned());
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Python loads `__pycache__/loop.cpython-313.pyc` without ever opening `loop.py`.
fn source_of_bytecode(file: PathBuf) -> PathBuf {
    let cache = file.parent().filter(|folder| folder.ends_with("__pycache__"));
    let source = cache.zip(file.file_prefix()).map(|(cache, module)| cache.with_file_name(module));
    source.map_or(file, |source| source.with_extension("py"))
}
