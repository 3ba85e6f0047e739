//! A throwaway project, and the real binary run in it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use jsonschema::Validator;
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_rubric-audit");
pub const RUBRIC: &str = "rubrics/r.yml";

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The folder of the runner that `tests/runners/NAME` describes. It is installed on first use.
pub fn runner(name: &str) -> PathBuf {
    static INSTALLED: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());
    let install = || {
        let status = Command::new(repository("scripts/install-runners")).arg(name).status();
        status.is_ok_and(|status| status.success())
    };
    let is_installed = *INSTALLED.lock().unwrap().entry(name.to_owned()).or_insert_with(install);
    assert!(is_installed, "{name} is not installed: `scripts/install-runners {name}` says why");
    repository("target/runners").join(name)
}

/// The committed schema of the `rubric` or the `report`.
pub fn validator(name: &str) -> Validator {
    let schema = fs::read(repository(&format!("schemas/{name}.schema.json"))).unwrap();
    jsonschema::validator_for(&serde_json::from_slice(&schema).unwrap()).unwrap()
}

/// One item of a rubric. `more` is further keys, such as `expect: absent`.
pub fn item(id: &str, probe: &str, more: &str) -> String {
    let comma = if more.is_empty() { "" } else { ", " };
    format!("  - {{id: {id}, claim: Claim {id}., probe: {probe}{comma}{more}}}\n")
}

/// A `grep` of the folder `src`.
pub fn grep(pattern: &str) -> String {
    format!("{{type: grep, pattern: '{pattern}', paths: [src]}}")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Found,
    NotFound,
    Unknown,
}

/// A git checkout in `project/`, in a temporary folder that also has room beside it.
pub struct Project {
    _base: TempDir,
    pub root: PathBuf,
    variables: Vec<(String, OsString)>,
}

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new() -> Self {
        let base = TempDir::new().unwrap();
        let root = dunce::canonicalize(base.path()).unwrap().join("project");
        fs::create_dir(&root).unwrap();
        let project = Self { _base: base, root, variables: Vec::new() };
        // The least that git takes for a repository. Under Wine there is no git to make one.
        project.write(".git/HEAD", "ref: refs/heads/main\n").write(".git/config", "");
        for folder in ["hooks", "info", "objects", "refs"] {
            fs::create_dir(project.path(".git").join(folder)).unwrap();
        }
        project
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    /// A copy of a folder of this repository, less its build folder.
    pub fn copy_of(folder: &str) -> Self {
        let (project, folder) = (Self::new(), repository(folder));
        for entry in ignore::WalkBuilder::new(&folder).hidden(false).require_git(false).build() {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                project.write(path.strip_prefix(&folder).unwrap(), fs::read(&path).unwrap());
            }
        }
        project
    }

    /// Sets a variable for every program that is started from now on.
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.retain(|(set, _)| set != name);
        self.variables.push((name.to_owned(), value.into()));
        self
    }

    /// Puts a folder first on PATH.
    pub fn on_path(self, folder: &Path) -> Self {
        let set = self.variables.iter().find(|(name, _)| name == "PATH").map(|(_, it)| it.clone());
        let rest = set.or_else(|| env::var_os("PATH")).unwrap();
        let path = env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(&rest)));
        self.env("PATH", path.unwrap())
    }

    /// Puts the `bin` folder of a runner first on PATH, and after it those of the runners it needs.
    pub fn using(self, name: &str) -> Self {
        let needs = fs::read_to_string(repository(&format!("tests/runners/{name}/needs")));
        let project = needs.unwrap_or_default().split_whitespace().fold(self, Self::using);
        project.on_path(&runner(name).join("bin"))
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn link(&self, path: &str, target: &str) -> &Self {
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        #[cfg(windows)]
        std::os::windows::fs::symlink_file(target, self.path(path)).unwrap();
        self
    }

    pub fn rubric(&self, items: &[String]) -> &Self {
        self.rubric_with("", items)
    }

    /// `head` is the top-level keys before `items`, each on its line.
    pub fn rubric_with(&self, head: &str, items: &[String]) -> &Self {
        self.write(RUBRIC, format!("{head}items:\n{}", items.concat()))
    }

    /// Any program, in the root, shielded from the settings of whoever runs the tests.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            let prefixes = [
                "GIT_",
                "PYTHON",
                "PYTEST",
                "VIRTUAL_ENV",
                "CONDA_",
                "GOROOT",
                "NODE_OPTIONS",
                "CARGO_TARGET",
                "CARGO_BUILD",
                "CLICOLOR",
                "NO_COLOR",
            ];
            if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test");
            command.env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        command.current_dir(&self.root).envs(self.variables.iter().cloned());
        command
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        Run::of(self.command("git").args(arguments), "").exits(0).out.trim().to_owned()
    }

    /// Commits everything, and returns the commit.
    #[track_caller]
    pub fn commit(&self) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Step"]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(BINARY).args(arguments), "")
    }

    /// Runs a line of shell, in which `rubric-audit` is the binary under test.
    pub fn shell(&self, line: &str) -> Run {
        let script = format!("PATH=\"$0:$PATH\"\n{line}");
        Run::of(
            self.command("sh").args(["-c", &script]).arg(Path::new(BINARY).parent().unwrap()),
            "",
        )
    }

    /// The JSON report of an audit.
    #[track_caller]
    pub fn audit(&self, arguments: &[&str]) -> Value {
        self.run(&[&["--json"], arguments].concat()).exits(0).json()
    }

    #[track_caller]
    pub fn outcomes(&self, arguments: &[&str]) -> Vec<String> {
        column(&self.audit(arguments)["results"], "outcome")
    }

    /// Audits one probe, as a claim and as a gap, and returns its evidence.
    #[track_caller]
    pub fn observes(&self, answer: Answer, probe: &str) -> String {
        self.rubric(&[item("claim", probe, ""), item("gap", probe, "expect: absent")]);
        let results = &self.audit(&[])["results"];
        let expected = match answer {
            Answer::Found => ["implemented", "gap-closed"],
            Answer::NotFound => ["missing", "gap-open"],
            Answer::Unknown => ["unmeasured", "unmeasured"],
        };
        let evidence = column(results, "evidence").remove(0);
        assert_eq!(column(results, "outcome"), expected, "{probe}\n{evidence}");
        evidence
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        // A program may exit without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}", self.text());
        self
    }

    /// Both streams.
    pub fn text(&self) -> String {
        format!("{}{}", self.out, self.err)
    }

    /// Standard output as JSON. An audit's report must also fit the committed schema.
    #[track_caller]
    pub fn json(&self) -> Value {
        static REPORT: LazyLock<Validator> = LazyLock::new(|| validator("report"));
        let json: Value = serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}:\n{}", self.text()));
        if json.get("conformance_rate").is_some() && json.get("gate_ok").is_some() {
            REPORT.validate(&json).unwrap();
        }
        json
    }
}

/// The text under `key` in each object of a list.
#[track_caller]
pub fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// Waits for something that another process does. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "never happened: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// A zombie has ended, whether or not anyone has reaped it.
pub fn is_running(pid: &str) -> bool {
    let state = Run::of(Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]), "").out;
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}
