version: 1
title: Agent loop
items:
  - id: goal
    section: Exits
    claim: The run stops as soon as its goal is met.
    probe: {type: cargo-test, node: stops_when_the_goal_is_met, through: exit_after}
    counterexample: {file: src/lib.rs, replace: '>= goal.target_score', with: '> goal.target_score'}

  - id: step-budget
    section: Exits
    claim: The run stops when its steps are spent.
    probe: {type: cargo-test, node: stops_when_the_steps_run_out}
    counterexample: {file: src/lib.rs, replace: 0..goal.max_steps, with: 0..=goal.max_steps}

  - id: gives-up
    section: Exits
    claim: The run gives up when it makes no progress.
    probe: {type: cargo-test, node: gives_up_without_progress}
    counterexample: {file: src/lib.rs, replace: Some(Exit::Stalled), with: None}

  - id: safety-terminal
    section: Safety
    claim: An unsafe draft ends the run, whatever its score.
    probe:
      type: cargo-test
      node: an_unsafe_draft_ends_the_run_whatever_its_score
      through: exit_after
    counterexample: {file: src/lib.rs, replace: 'if !last.safe', with: if false}

  - id: no-shell
    section: Safety
    claim: The loop never starts a process.
    probe: {type: not, of: {type: grep, pattern: 'process::|Command::new', paths: [src]}}
    counterexample: {file: src/lib.rs, append: 'use std::process::Command;'}

  - id: takeover
    section: Safety
    claim: A person can take over a run in flight.
    probe: {type: grep, pattern: 'fn (take_over|pause)', paths: [src]}
    rationale: Runs last milliseconds, so we never built it.

  - id: secrets
    section: Safety
    claim: The history never holds a key.
    probe: {type: cargo-test, node: the_history_holds_no_key, through: redact}

  - id: retries
    section: Exits
    claim: Only transient faults are retried.
    probe: {type: cargo-test, node: only_transient_faults_are_retried}
    counterexample: {file: src/lib.rs, replace: '=> continue', with: '=> break'}

  - id: separate-judge
    section: Insight
    claim: What makes a draft does not score it.
    probe: {type: grep, pattern: 'judge\.assess\(', paths: [src]}
    counterexample: {file: src/lib.rs, replace: judge.assess(, with: maker.assess(}

  - id: tracing
    section: Insight
    claim: Runs emit trace spans.
    expect: absent
    gap_note: A run returns its history, and nothing more.
    probe: {type: grep, pattern: 'tracing::|trace_id', paths: [src]}
    counterexample: {file: src/lib.rs, append: 'pub fn trace_id() {}'}
