name: rubric-audit
description: Audits a project against its rubric, with a step summary and annotations.
inputs:
  root:
    description: The folder that the rubric's paths start from.
    default: .
  rubric:
    description: The rubric, if the root has several or none of its own.
    default: ""
  check:
    description: A committed Markdown report. The step fails if it is stale, as with `--check`.
    default: ""
  base:
    description: The revision to compare with. The step fails on a regression or a softened rubric. `auto` takes the base of the pull request, merge queue or push. Empty turns it off.
    default: auto
  gate:
    description: With `base`, the step fails unless `gate --base` passes. With `true`, it fails unless the plain gate does.
    default: "false"
  trusted:
    description: For a gate of `true`, the revision whose rubric and protected files it holds the code to. Without it, the base.
    default: ""
runs:
  using: composite
  steps:
    - name: Install rubric-audit
      shell: bash
      run: |
        cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/rubric-audit"
        echo "$RUNNER_TEMP/rubric-audit/bin" >>"$GITHUB_PATH"
    - name: Audit
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action"
      env:
        AUDIT_ROOT: ${{ inputs.root }}
        AUDIT_RUBRIC: ${{ inputs.rubric }}
        AUDIT_CHECK: ${{ inputs.check }}
        AUDIT_BASE: ${{ inputs.base }}
        AUDIT_GATE: ${{ inputs.gate }}
        AUDIT_TRUSTED: ${{ inputs.trusted }}
