//! The `vitest` probe.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Log, Session, Tests, Tool, Wanted, selecting};
use crate::base::path::RootPath;
use crate::probe::{Kind, Method, Nesting};
use crate::yaml::{Checked, Keys};

const VITEST: Tool = Tool {
    program: "vitest",
    remedy: "install the project's packages, or set `cwd` to the folder that has them",
    by_hand: &["run"],
    reporter: ("vitest.mjs", include_str!("reporters/vitest.mjs")),
    run,
    shares_files: true,
};

/// Found when the tests of `FILE[::NAME]` ran under vitest and passed.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Vitest {
    #[serde(flatten)]
    tests: Tests,
}

impl Kind for Vitest {
    fn read(keys: &Keys<'_>, _: Nesting) -> Checked<Self> {
        Ok(Self { tests: Tests::read(keys, &VITEST)? })
    }

    fn method(&self) -> Method<'_> {
        Method::Test(&self.tests)
    }

    fn named_paths(&self) -> Vec<RootPath> {
        self.tests.named_paths()
    }
}

fn run(session: &Session<'_>, wanted: &[Wanted<'_>]) -> Result<Log, String> {
    session.start(|vitest, reporter| {
        // Without `CI`, a snapshot that is not stored yet is written, and passes. With it, a
        // `test.only` fails without having run.
        vitest.env("CI", "1").env_remove("UPDATE_SNAPSHOT");
        vitest.args(["run", "--allowOnly", "--no-update", "--no-cache", "--bail=0"]);
        vitest.args(["--coverage.enabled=false", "--reporter", reporter]).args(selecting(wanted));
    })
}
