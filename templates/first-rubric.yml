# Each item is a claim about this project, with a probe that observes it.
# `rubric-audit` measures them all; `rubric-audit explain ID` shows the work behind one.
version: 1
items:
  - id: readme
    claim: The project has a README.
    probe: {type: file, path: README*}

  # The strongest evidence is a test that runs.
  - id: first-test
    claim: A test passes.
    probe: {type: todo}

  # Until it has a probe, an item blocks the gate.
  - id: hardest-question
    claim: Write here the claim that you most expect to fail.
    probe: {type: todo}
    rationale: Shown beside a red mark. It never turns one green.

  # A declared gap holds while its probe finds nothing, and fails once it does.
  - id: tracing
    claim: Runs emit trace spans.
    expect: absent
    gap_note: Say here what exists instead.
    probe: {type: grep, pattern: 'opentelemetry|trace_id', paths: [.]}
