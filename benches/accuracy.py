#!/usr/bin/env python3
"""Compares the `symbol` probe with Universal Ctags on a folder of real code.

usage: benches/accuracy.py BINARY LANGUAGE FOLDER

LANGUAGE is Python, TypeScript, Go or Rust. It prints a row of the table in docs/symbols.md, and
then each name on which the two disagree, with the probe's evidence.
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

EXTENSIONS = {"Python": "py", "TypeScript": "ts", "Go": "go", "Rust": "rs"}
# Ctags lists these too, but `symbol` takes none of them for a definition.
NOT_DEFINITIONS = {
    "Python": {"namespace", "unknown", "module"},
    "TypeScript": {"property"},
    "Go": {"package", "packageName", "member", "anonMember", "methodSpec"},
    "Rust": {"field", "implementation"},
}
# The evidence for a name that was seen where Ctags saw it, and that does not count by our rules.
RULED_OUT = re.compile(
    "there is (a stub|a bare declaration|a local variable|code that is never built|a declaration file)"
)
CALL = re.compile(r"\b([A-Za-z_]\w*)\(")
ASSIGNED = re.compile(r"\b([A-Za-z_]\w*) = ")


def tags(root: Path, language: str) -> list[dict[str, str]]:
    command = ["ctags", "-R", "--output-format=json", f"--languages={language}", "-f", "-", "src"]
    return [json.loads(line) for line in subprocess.check_output(command, cwd=root).splitlines()]


def is_definition(tag: dict[str, str], language: str) -> bool:
    # In TypeScript, Ctags does not tell local variables from the others. Indentation does.
    is_variable = language == "TypeScript" and tag["kind"] in ("constant", "variable")
    is_local = is_variable and tag["pattern"].startswith(("/^ ", "/^\t"))
    return tag["kind"] not in NOT_DEFINITIONS[language] and not is_local


def audit(binary: Path, root: Path, names: set[str]) -> list[dict[str, str]]:
    items = [
        {"id": name, "claim": name, "probe": {"type": "symbol", "name": name, "paths": "src"}}
        for name in sorted(names)
    ]
    (root / "rubrics").mkdir(exist_ok=True)
    (root / "rubrics/symbols.yml").write_text(json.dumps({"items": items}, indent=1))
    return list(json.loads(subprocess.check_output([binary, "--json"], cwd=root))["results"])


def verdict(result: dict[str, str]) -> str:
    is_ruled_out = result["outcome"] == "missing" and RULED_OUT.search(result["evidence"])
    return "ruled out" if is_ruled_out else result["outcome"]


def main() -> None:
    if len(sys.argv) != 4 or sys.argv[2] not in EXTENSIONS:
        sys.exit(__doc__)
    binary, language, folder = Path(sys.argv[1]).resolve(), sys.argv[2], Path(sys.argv[3])
    with tempfile.TemporaryDirectory() as scratch:
        root, called, assigned = Path(scratch), set(), set()
        for file in folder.rglob(f"*.{EXTENSIONS[language]}"):
            copy = root / "src" / file.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
            text = file.read_text(errors="replace")
            called.update(CALL.findall(text))
            assigned.update(ASSIGNED.findall(text))
        listed = tags(root, language)
        names = {tag["name"] for tag in listed if is_definition(tag, language)}
        # These two are dropped from a qualified name, so they cannot stand alone.
        unusable = {"crate", "prototype"}
        defined = audit(binary, root, {name for name in names if name.isidentifier()} - unusable)
        used = audit(binary, root, called - assigned - {tag["name"] for tag in listed} - unusable)

    of_defined, of_used = Counter(map(verdict, defined)), Counter(it["outcome"] for it in used)
    row = [
        len(defined),
        *(of_defined[it] for it in ("implemented", "ruled out", "unmeasured", "missing")),
    ]
    row += [len(used), *(of_used[it] for it in ("missing", "unmeasured", "implemented"))]
    print(f"| {language} | " + " | ".join(f"{number:,}" for number in row) + " |")
    for group, results, agreed in (("defined", defined, "implemented"), ("used", used, "missing")):
        for result in results:
            if result["outcome"] != agreed:
                print(group, verdict(result), result["id"], result["evidence"], sep="\t")


if __name__ == "__main__":
    main()
