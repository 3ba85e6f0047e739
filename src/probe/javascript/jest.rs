//! The `jest` probe.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Log, Session, Tests, Tool, Wanted, selecting};
use crate::base::path::RootPath;
use crate::probe::{Kind, Method, Nesting};
use crate::yaml::{Checked, Keys};

const JEST: Tool = Tool {
    program: "jest",
    remedy: "install the project's packages, or set `cwd` to the folder that has them",
    by_hand: &["--ci", "--runTestsByPath"],
    reporter: ("jest.cjs", include_str!("reporters/jest.cjs")),
    run,
    shares_files: true,
};

/// Found when the tests of `FILE[::NAME]` ran under jest and passed.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Jest {
    #[serde(flatten)]
    tests: Tests,
}

impl Kind for Jest {
    fn read(keys: &Keys<'_>, _: Nesting) -> Checked<Self> {
        Ok(Self { tests: Tests::read(keys, &JEST)? })
    }

    fn method(&self) -> Method<'_> {
        Method::Test(&self.tests)
    }

    fn named_paths(&self) -> Vec<RootPath> {
        self.tests.named_paths()
    }
}

fn run(session: &Session<'_>, wanted: &[Wanted<'_>]) -> Result<Log, String> {
    session.start(|jest, reporter| {
        // Without `--ci`, a snapshot that is not stored yet is written, and passes.
        jest.args(["--ci", "--bail=0", "--coverage=false", "--watchman=false", "--forceExit"]);
        jest.args(["--reporters=default", "--testRunner", reporter, "--runTestsByPath"]);
        jest.args(selecting(wanted));
    })
}
