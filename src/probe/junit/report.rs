//! Reads JUnit XML, in the dialects of its common producers.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::base::text::quoted;
use crate::os::process::last_lines;
use crate::probe::testing::{TestRecord, TestResult};
use crate::probe::{Cause, Failure};

const MAX_DEPTH: usize = 100;
/// The names under which Maven and Gradle report an error of a whole class.
const CLASS_ERRORS: &[&str] = &["", "initializationError", "executionError", "classMethod"];
/// The kinds of `<failure>` with which nextest and Node.js say that a test gave no answer.
const NO_ANSWER: &[&str] = &[
    "test abort",
    "test timeout",
    "execution failure",
    "hookFailed",
    "cancelledByParent",
    "testTimeoutFailure",
];

#[derive(Default)]
pub(super) struct JunitReport {
    cases: Vec<Case>,
}

struct Case {
    class: String,
    name: String,
    /// What speaks against a plain pass.
    remarks: Vec<Remark>,
}

#[derive(Clone)]
struct Remark {
    result: TestResult,
    output: String,
}

/// An element whose end has not come yet.
enum Open {
    Suite { first_case: usize, declares_trouble: bool, remarks: Vec<Remark> },
    Case(Case),
    Remark(Remark),
    Other,
}

impl JunitReport {
    /// Several reports in a row, as `cat` joins them, are read as one.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self::read(&mut reader).map_err(|why| {
            let before = text.bytes().take(reader.buffer_position() as usize);
            format!("line {}: {why}", before.filter(|byte| *byte == b'\n').count() + 1)
        })
    }

    fn read(reader: &mut Reader<&[u8]>) -> Result<Self, String> {
        let (mut report, mut open, mut has_root) = (Self::default(), Vec::new(), false);
        loop {
            let text = match reader.read_event().map_err(|error| error.to_string())? {
                Event::Start(tag) => {
                    open.push(Open::new(&tag, &open, report.cases.len())?);
                    has_root = true;
                    continue;
                }
                Event::End(_) => {
                    report.close(&mut open);
                    continue;
                }
                Event::Text(text) => text.into_inner(),
                Event::CData(text) => text.into_inner(),
                Event::GeneralRef(name) if name.is_char_ref() => " ".into(),
                // An entity of the report's own could stand for a `<failure/>`.
                Event::GeneralRef(name) => unescape(&format!("&{};", name.into_inner()))
                    .map_err(|error| error.to_string())?
                    .into_owned()
                    .into(),
                Event::Eof if !open.is_empty() => return Err("it is cut off".to_owned()),
                Event::Eof if !has_root => return Err("it is empty".to_owned()),
                Event::Eof => return Ok(report),
                _ => continue,
            };
            match open.last_mut() {
                Some(Open::Remark(remark)) => remark.output.push_str(&text),
                None if !text.trim().is_empty() => {
                    return Err("there is text outside any element".to_owned());
                }
                _ => {}
            }
        }
    }

    fn close(&mut self, open: &mut Vec<Open>) {
        match open.pop() {
            Some(Open::Case(case)) => self.cases.push(case),
            Some(Open::Remark(remark)) => {
                let owner = open.iter_mut().rev().find_map(|element| match element {
                    Open::Case(Case { remarks, .. }) | Open::Suite { remarks, .. } => Some(remarks),
                    _ => None,
                });
                owner.into_iter().for_each(|remarks| remarks.push(remark.clone()));
            }
            Some(Open::Suite { first_case, declares_trouble, remarks }) => {
                let cases = self.cases.get_mut(first_case..).unwrap_or_default();
                let is_clean = cases.iter().all(|case| case.remarks.is_empty());
                let result = match remarks.iter().find(|remark| remark.is_trouble()) {
                    Some(_) => TestResult::Broken(
                        Cause::SetUp,
                        "is in a suite that has an error".to_owned(),
                    ),
                    None if declares_trouble && is_clean => TestResult::Broken(
                        Cause::Unreadable,
                        "is in a suite that counts a failure without naming it".to_owned(),
                    ),
                    None if !remarks.is_empty() => TestResult::Skipped,
                    None => return,
                };
                cases.iter_mut().for_each(|case| case.remarks.push(Remark::new(result.clone())));
            }
            Some(Open::Other) | None => {}
        }
    }

    /// The records of the tests that `[CLASSNAME::]NAME` selects. Both parts may hold `::`.
    pub(super) fn records(&self, node: &str) -> Vec<TestRecord> {
        let selected: Vec<_> = self.cases.iter().filter(|case| case.is_selected_by(node)).collect();
        let spoils_selected = |case: &&Case| {
            CLASS_ERRORS.contains(&&*case.name)
                && case.remarks.iter().any(Remark::is_trouble)
                && selected.iter().any(|selected| selected.class == case.class)
        };
        let spoiled = self.cases.iter().find(spoils_selected).map(|case| {
            let output = case.remarks.first().map(|remark| last_lines(&remark.output));
            let why = "is in a class that has an error";
            TestRecord::broken(node, Cause::SetUp, why, output.unwrap_or_default())
        });
        selected.iter().map(|case| case.record()).chain(spoiled).collect()
    }
}

impl Case {
    /// A name stands for each of its parameters too: `test[1]`, `test(int)[1]`.
    fn is_selected_by(&self, node: &str) -> bool {
        let is_name = |name: &str| {
            let rest = self.name.strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '(']))
        };
        let after_class = node.strip_prefix(&self.class).and_then(|rest| rest.strip_prefix("::"));
        is_name(node) || after_class.is_some_and(is_name)
    }

    fn record(&self) -> TestRecord {
        // A parameter may hold a time or an absolute path.
        let name = self.name.split('[').find(|start| !start.is_empty()).unwrap_or_default();
        let name = match &*self.class {
            "" => name.to_owned(),
            class => format!("{class}::{name}"),
        };
        let gravity = |remark: &&Remark| match remark.result {
            TestResult::Failed => 0,
            TestResult::Broken(..) => 1,
            TestResult::Skipped => 2,
            TestResult::Passed => 3,
        };
        match self.remarks.iter().min_by_key(gravity) {
            Some(Remark { result, output }) => {
                // The message comes first. The rest may quote the test's own source.
                let message = output.lines().next().unwrap_or_default();
                let failure = Failure::told_by(message).or_else(|| Failure::told_by(output));
                TestRecord {
                    output: last_lines(output),
                    failure,
                    ..TestRecord::new(&name, result.clone())
                }
            }
            None => TestRecord::new(&name, TestResult::Passed),
        }
    }
}

impl Remark {
    fn new(result: TestResult) -> Self {
        Self { result, output: String::new() }
    }

    fn is_trouble(&self) -> bool {
        matches!(self.result, TestResult::Failed | TestResult::Broken(..))
    }
}

impl Open {
    fn new(tag: &BytesStart<'_>, around: &[Self], cases: usize) -> Result<Self, String> {
        let attributes = Attributes::of(tag)?;
        let broken = |cause, why: &str| TestResult::Broken(cause, why.to_owned());
        let (kind, message) = (attributes.get("type"), attributes.get("message"));
        let result = match &*tag.local_name().as_ref().to_lowercase() {
            _ if around.len() >= MAX_DEPTH => {
                return Err(format!("it is nested more than {MAX_DEPTH} deep"));
            }
            "testsuites" | "testsuite" => {
                let counts = |key| attributes.get(key).parse().is_ok_and(|count: u64| count > 0);
                let declares_trouble = counts("failures") || counts("errors");
                let (first_case, remarks) = (cases, Vec::new());
                return Ok(Self::Suite { first_case, declares_trouble, remarks });
            }
            other if around.is_empty() => {
                return Err(format!("it starts with {}, not `testsuite`", quoted(other)));
            }
            "testcase" => return Ok(Self::Case(attributes.case())),
            "failure" if message.starts_with("[XPASS(strict)]") => TestResult::Passed,
            "failure" if NO_ANSWER.iter().any(|start| kind.starts_with(start)) => {
                broken(Cause::Crashed, "crashed, timed out or could not be set up")
            }
            "failure" => TestResult::Failed,
            "skipped" if kind == "pytest.xfail" && !message.contains("[NOTRUN]") => {
                TestResult::Failed
            }
            "skipped" => TestResult::Skipped,
            "error" => broken(Cause::Crashed, "is reported with an error, which is no verdict"),
            "flakyfailure" | "flakyerror" | "rerunfailure" | "rerunerror" | "rerun" => {
                broken(Cause::Flaky, "failed, and passed only when it was run again")
            }
            _ => return Ok(Self::Other),
        };
        Ok(Self::Remark(Remark { result, output: format!("{message}\n") }))
    }
}

struct Attributes(Vec<(String, String)>);

impl Attributes {
    fn of(tag: &BytesStart<'_>) -> Result<Self, String> {
        let mut all = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(|error| error.to_string())?;
            all.push((attribute.key.as_ref().to_lowercase(), value.trim().to_owned()));
        }
        Ok(Self(all))
    }

    fn get(&self, key: &str) -> &str {
        self.0.iter().find(|(name, _)| name == key).map_or("", |(_, value)| value)
    }

    /// GoogleTest, CTest and Bazel give a test's fate in an attribute.
    fn case(&self) -> Case {
        let remark = |key| match &*self.get(key).to_lowercase() {
            "" | "run" | "completed" | "pass" | "passed" | "success" | "ok" => None,
            "fail" | "failed" | "failure" => Some(TestResult::Failed),
            "notrun" | "disabled" | "skip" | "skipped" | "suppressed" => Some(TestResult::Skipped),
            other => Some(TestResult::Broken(
                Cause::Unreadable,
                format!("has the {key} {}", quoted(other)),
            )),
        };
        let remarks =
            ["status", "result"].into_iter().filter_map(remark).map(Remark::new).collect();
        Case { class: self.get("classname").to_owned(), name: self.get("name").to_owned(), remarks }
    }
}
