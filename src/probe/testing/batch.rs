//! Runs many probes' tests in one process, without letting one of them spoil another's result.

use std::collections::{HashMap, HashSet};

use super::record::conclude;
use super::{Record, Runner, TestProbe, TestResult};
use crate::probe::{Observation, Site};

pub(in crate::probe) struct Member<'p> {
    pub(in crate::probe) probe: &'p dyn TestProbe,
    /// A failure would make an item green, so it counts only if it happens alone too.
    pub(in crate::probe) confirm_failure: bool,
}

/// What one run says about one node. When the node ran alone, it is final.
#[derive(Clone)]
pub(in crate::probe) struct Attempt {
    pub(in crate::probe) records: Vec<Record>,
    pub(in crate::probe) standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::probe) enum Standing {
    Settled,
    /// The process ended before it got there. It runs again with the others that are left.
    Unreached,
    /// It went wrong, perhaps because of its company. It runs again alone.
    Suspect,
}

impl Attempt {
    /// Something kept the node from giving any answer.
    pub(in crate::probe) fn broken(
        node: &str,
        why: impl Into<String>,
        output: String,
        standing: Standing,
    ) -> Self {
        Self { records: vec![Record::broken(node, why, output)], standing }
    }

    pub(in crate::probe) fn could_not_run(node: &str, why: &str) -> Self {
        Self::broken(node, format!("could not run: {why}"), String::new(), Standing::Settled)
    }

    pub(in crate::probe) fn suspect_if_broken(records: Vec<Record>) -> Self {
        let is_broken = records.iter().any(|record| matches!(record.result, TestResult::Broken(_)));
        Self { records, standing: if is_broken { Standing::Suspect } else { Standing::Settled } }
    }
}

/// One observation for each member. They share a runner and its configuration.
pub(in crate::probe) fn observe(members: &[Member<'_>], site: &Site<'_>) -> Vec<Observation> {
    let runner = match members.first().map(|first| first.probe.prepare(site)) {
        Some(Ok(runner)) => runner,
        Some(Err(why)) => return vec![Observation::unknown(why); members.len()],
        None => return Vec::new(),
    };
    let node = |member: &Member<'_>| member.probe.selection().node.clone();
    let nodes: Vec<String> = members.iter().map(node).collect();
    let doubted: HashSet<String> =
        members.iter().filter(|member| member.confirm_failure).map(node).collect();
    let records = settle(&*runner, &nodes, &doubted);
    let observation = |member: &Member<'_>| {
        let selection = member.probe.selection();
        conclude(selection, records.get(&*selection.node).map_or(&[], Vec::as_slice))
    };
    members.iter().map(observation).collect()
}

fn settle<'n>(
    runner: &dyn Runner,
    nodes: &'n [String],
    doubted: &HashSet<String>,
) -> HashMap<&'n str, Vec<Record>> {
    let mut seen = HashSet::new();
    let mut together: Vec<&str> =
        nodes.iter().map(String::as_str).filter(|node| seen.insert(*node)).collect();
    let (mut settled, mut alone) = (HashMap::new(), Vec::new());
    while together.len() > 1 {
        let mut unreached = Vec::new();
        for (node, Attempt { records, standing }) in together.iter().zip(runner.run(&together)) {
            let failed = records.iter().any(|record| record.result == TestResult::Failed);
            match standing {
                Standing::Unreached => unreached.push(*node),
                Standing::Suspect => alone.push(*node),
                Standing::Settled if failed && doubted.contains(*node) => alone.push(*node),
                Standing::Settled => drop(settled.insert(*node, records)),
            }
        }
        // With no progress, there is no telling which member stops the rest.
        if unreached.len() == together.len() {
            break;
        }
        together = unreached;
    }
    for node in alone.into_iter().chain(together) {
        settled.extend(runner.run(&[node]).pop().map(|attempt| (node, attempt.records)));
    }
    settled
}
