"""What an installed program must be able to do, in a small project of its own."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

# The symbol needs a grammar, which is C, and the command needs a child process.
RUBRIC = """\
items:
  - {id: text, claim: It retries., probe: {type: grep, pattern: retry, paths: src}}
  - {id: symbol, claim: It has a function., probe: {type: symbol, name: retry, paths: src}}
  - {id: command, claim: It has git., probe: {type: command, run: [git, --version]}}
"""
STOP = json.dumps({"hook_event_name": "Stop"})


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"{what}: expected {wanted!r}, and found {found!r}")


def put_to_work(program: Sequence[str | Path], version: str, project: Path) -> None:
    def run(*arguments: str, exits: int, stdin: str = "") -> str:
        command = [*program, *arguments]
        ran = subprocess.run(
            command, cwd=project, input=stdin, capture_output=True, encoding="utf-8", check=False
        )
        expect(f"{ran.stdout}{ran.stderr}exit of {' '.join(arguments)}", ran.returncode, exits)
        return ran.stdout

    def outcomes() -> list[str]:
        return [result["outcome"] for result in json.loads(run("--json", exits=0))["results"]]

    subprocess.run(["git", "init", "--quiet", project], check=True)
    for folder in ["rubrics", "src"]:
        (project / folder).mkdir()
    (project / "rubrics" / "trial.yml").write_text(RUBRIC)
    code = project / "src" / "agent.py"
    expect("the version", run("--version", exits=0).split(), ["rubric-audit", version])

    code.write_text("def retry():\n    return 3\n")
    expect("a green audit", outcomes(), ["implemented"] * 3)
    run("gate", exits=0)
    run("hook", "run", "claude-code", stdin=STOP, exits=0)

    code.write_text("def give_up():\n    return 0\n")
    expect("a red audit", outcomes(), ["missing", "missing", "implemented"])
    run("gate", exits=1)
    run("hook", "run", "claude-code", stdin=STOP, exits=2)
