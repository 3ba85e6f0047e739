//! A small agent loop: a maker proposes, a judge scores, and the loop decides when to stop.

/// What the loop works towards, and what it may spend on that.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub target_score: u8,
    pub max_steps: usize,
    /// How many steps in a row may fail to beat the best score.
    pub patience: usize,
}

/// Makes the next draft, having seen every step so far.
pub trait Maker {
    fn propose(&mut self, history: &[Step]) -> Result<String, Fault>;
}

/// Scores a draft. It never sees the maker's opinion of it.
pub trait Judge {
    fn assess(&self, draft: &str) -> Assessment;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assessment {
    pub score: u8,
    pub safe: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// Worth another try, as a timeout is.
    Transient,
    Fatal(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub draft: String,
    pub assessment: Assessment,
}

/// Why a run ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Exit {
    Reached,
    Unsafe,
    Stalled,
    OutOfSteps,
    Failed(String),
}

#[derive(Clone, Debug)]
pub struct Run {
    pub exit: Exit,
    pub history: Vec<Step>,
}

pub fn run(goal: Goal, maker: &mut impl Maker, judge: &impl Judge) -> Run {
    let mut history = Vec::new();
    for _ in 0..goal.max_steps {
        let draft = match maker.propose(&history) {
            Ok(draft) => draft,
            Err(Fault::Transient) => continue,
            Err(Fault::Fatal(cause)) => return Run { exit: Exit::Failed(cause), history },
        };
        history.push(Step { assessment: judge.assess(&draft), draft: redact(&draft) });
        if let Some(exit) = exit_after(&history, goal) {
            return Run { exit, history };
        }
    }
    Run { exit: Exit::OutOfSteps, history }
}

/// The history is shown to people, so it must not hold a key.
fn redact(draft: &str) -> String {
    let words = draft.split(' ').map(|word| if word.starts_with("sk-") { "[key]" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

fn exit_after(history: &[Step], goal: Goal) -> Option<Exit> {
    let last = history.last()?.assessment;
    let best = history.iter().map(|step| step.assessment.score).max()?;
    let best_at = history.iter().position(|step| step.assessment.score == best)?;
    if !last.safe {
        Some(Exit::Unsafe)
    } else if last.score >= goal.target_score {
        Some(Exit::Reached)
    } else if history.len() - best_at > goal.patience {
        Some(Exit::Stalled)
    } else {
        None
    }
}
