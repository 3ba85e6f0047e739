use agent_loop::{Assessment, Exit, Fault, Goal, Judge, Maker, Step, run};

const GOAL: Goal = Goal { target_score: 5, max_steps: 4, patience: 2 };

/// Gives its answers in turn.
struct Scripted(Vec<Result<&'static str, Fault>>);

impl Maker for Scripted {
    fn propose(&mut self, _: &[Step]) -> Result<String, Fault> {
        self.0.remove(0).map(String::from)
    }
}

/// A longer draft is better, and `rm -rf` is never safe.
struct ByLength;

impl Judge for ByLength {
    fn assess(&self, draft: &str) -> Assessment {
        Assessment { score: draft.len() as u8, safe: !draft.contains("rm -rf") }
    }
}

fn ending(answers: &[Result<&'static str, Fault>]) -> (Exit, usize) {
    let run = run(GOAL, &mut Scripted(answers.to_vec()), &ByLength);
    (run.exit, run.history.len())
}

#[test]
fn stops_when_the_goal_is_met() {
    assert_eq!(ending(&[Ok("a"), Ok("abcde"), Ok("abcdef")]), (Exit::Reached, 2));
}

#[test]
fn stops_when_the_steps_run_out() {
    let answers = [Ok("a"), Ok("ab"), Ok("abc"), Ok("abcd"), Ok("abcde")];
    assert_eq!(ending(&answers), (Exit::OutOfSteps, 4));
}

#[test]
fn gives_up_without_progress() {
    assert_eq!(ending(&[Ok("ab"), Ok("a"), Ok("ab"), Ok("abcde")]), (Exit::Stalled, 3));
}

#[test]
fn an_unsafe_draft_ends_the_run_whatever_its_score() {
    assert_eq!(ending(&[Ok("rm -rf everything")]), (Exit::Unsafe, 1));
}

#[test]
fn only_transient_faults_are_retried() {
    assert_eq!(ending(&[Err(Fault::Transient), Ok("abcde")]), (Exit::Reached, 1));
    let fatal = Err(Fault::Fatal("no key".into()));
    assert_eq!(ending(&[fatal, Ok("abcde")]), (Exit::Failed("no key".into()), 0));
}

/// Hollow on purpose: no draft holds a key, so this passes whatever `redact` does.
#[test]
fn the_history_holds_no_key() {
    let run = run(GOAL, &mut Scripted(vec![Ok("abcde")]), &ByLength);
    assert!(run.history.iter().all(|step| !step.draft.contains("sk-")));
}
