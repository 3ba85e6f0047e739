# What a serious agent loop needs. Every probe is `todo`, so the gate fails until each has one.
# Each `how` says what evidence would count. Prefer a test that runs to a grep.
# Where the project does not do something, keep the item: declare it a gap with `expect: absent`
# and a probe that would find it, or leave it red and give it a `rationale`.
version: 1
title: Agent loop
items:
  - id: goal
    section: Goal and state
    claim: A run has a goal that a program can check, and stops when it is met.
    probe: {type: todo}
    why: A loop that cannot tell that it is done stops when it tires, or never.
    how: A test in which the second step meets the goal, and no third step is taken.

  - id: state
    section: Goal and state
    claim: A run's state is explicit data, and each step is given what earlier steps learned.
    probe: {type: todo}
    why: What lives only in a prompt cannot be inspected, saved or tested.
    how: A test that reads the state after two steps, and finds the first step's result in the second's input.

  - id: bounded-actions
    section: Actions
    claim: The agent chooses from a closed set of actions, whose arguments are validated.
    probe: {type: todo}
    why: A model will sooner or later ask for something that nobody planned for.
    how: A test in which the model names an unknown action, and then a known one with bad arguments. Neither runs.

  - id: permissions
    section: Actions
    claim: An action outside the run's permissions is refused by code, whatever the prompt says.
    probe: {type: todo}
    why: An instruction to a model is a request, and any text that it reads can overrule it.
    how: A test in which the model asks to write outside its folder, and the file stays as it was.

  - id: independent-evaluation
    section: Evaluation
    claim: What makes a result does not decide whether it is good.
    probe: {type: todo}
    why: A maker that grades itself reports success.
    how: A test in which the maker says that a bad result is done, and the run does not succeed.

  - id: success-rate
    section: Evaluation
    claim: The loop's success rate is measured on a fixed set of tasks, and has a floor.
    probe: {type: todo}
    why: One good run says little about a system that answers differently each time.
    how: A `command` probe that runs the tasks now and fails below the floor. A saved score is not evidence.

  - id: explicit-exits
    section: Exits
    claim: Every run ends with a named reason, and no failure is reported as success.
    probe: {type: todo}
    why: A caller must be able to tell "done" from "gave up".
    how: One test for each way of ending, which asserts the reason that the caller gets.

  - id: no-progress
    section: Exits
    claim: A run that makes no progress stops before its budget is spent.
    probe: {type: todo}
    why: A stuck loop repeats itself, at full price.
    how: A test with a maker that gives the same answer every time, which ends early as stalled.

  - id: step-budget
    section: Budgets
    claim: A run stops when its steps are spent, retries included.
    probe: {type: todo}
    why: A limit that retries do not count against is no limit.
    how: A test with a maker that always fails, which counts its calls.

  - id: cost-budget
    section: Budgets
    claim: A run stops when its time or its money is spent, even in the middle of a step.
    probe: {type: todo}
    why: One step can hang, or cost as much as a hundred.
    how: Tests with a fake clock and a fake meter, in which one step passes the limit.

  - id: error-classes
    section: Errors
    claim: Errors are told apart, and only those that may pass are retried.
    probe: {type: todo}
    why: Retrying a refused key wastes the budget, and giving up on a timeout wastes the run.
    how: A test in which a timeout is retried, and a permanent error ends the run after one call.

  - id: recovery
    section: Errors
    claim: A run that was killed can be resumed, without repeating an action that had effects.
    probe: {type: todo}
    why: Long runs get interrupted, and some actions must not happen twice.
    how: A test that stops a run after a step, resumes it from what was saved, and counts that step's effects.

  - id: failure-memory
    section: Errors
    claim: What went wrong in one attempt is given to the next.
    probe: {type: todo}
    why: Without it, every retry is the first try again.
    how: A test that fails an attempt, and finds the cause in the input of the next one.

  - id: human-approval
    section: People
    claim: An action that cannot be undone waits for a person's approval.
    probe: {type: todo}
    why: Some mistakes cost more than any run can earn.
    how: A test in which approval is refused, and one in which it never comes. The action runs in neither.

  - id: human-takeover
    section: People
    claim: A person can stop a run in flight, and take it over from where it stands.
    probe: {type: todo}
    why: Whoever sees a run go wrong should not have to wait for it to end.
    how: A test that pauses a run between steps, changes its state, and sees the next step use the change.

  - id: traces
    section: Observability
    claim: Every step leaves a trace of its input, its action, its result and its cost.
    probe: {type: todo}
    why: A run that cannot be read afterwards cannot be debugged or trusted.
    how: A test that fails a run on purpose, and reads each of its steps back from the trace.
