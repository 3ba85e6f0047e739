"""Checks the answers of an audit, and then times it beside other tools."""

from __future__ import annotations

import json
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Mapping, Sequence

RUNS = 9
RUBRIC = "rubrics/bench.yml"


def compare(folder: Path, commands: Mapping[str, list[str]]) -> None:
    """Prints a row for each command. They run in turn, so that a slow moment costs them alike.

    Each row after the first also gives the time of the first as a multiple of its own.
    """
    quiet = subprocess.DEVNULL
    kilobytes, seconds = {}, defaultdict(list)
    for work, command in commands.items():
        # This run also warms the caches. A child of ours would be charged with our memory.
        timed = ["time", "--format=%M", *command]
        report = subprocess.run(timed, cwd=folder, stdout=quiet, stderr=subprocess.PIPE, check=True)
        kilobytes[work] = int(report.stderr.split()[-1])
    for _ in range(RUNS):
        for work, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, stdout=quiet, stderr=quiet, check=True)
            seconds[work].append(time.perf_counter() - start)
    medians = [statistics.median(seconds[work]) for work in commands]
    for row, (work, median) in enumerate(zip(commands, medians)):
        ratio = f"{medians[0] / median:.2f} ×" if row else ""
        memory = f"{kilobytes[work] / 1024:.0f} MB"
        print(f"| {work} | {median * 1000:,.0f} ms | {memory} | {ratio} |", flush=True)


class Bench:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self.binary, self.scratch = binary, scratch

    def project(self, name: str, copies: int = 0) -> Path:
        """A git checkout whose `src` holds that many copies of Python's library."""
        root = self.scratch / name
        (root / "rubrics").mkdir(parents=True)
        subprocess.run(["git", "init", "-q", root], check=True)
        library = Path(sysconfig.get_path("stdlib"))
        for copy in range(copies):
            for file in library.rglob("*.py"):
                path = file.relative_to(library)
                if "site-packages" not in path.parts:
                    write(root / "src" / str(copy) / path, file.read_bytes())
        return root

    def checked(self, root: Path, key: str, wanted: str, *arguments: str) -> list[str]:
        """The command, once each of its results has been seen to have the wanted value."""
        command = [str(self.binary), *arguments, "--json"]
        report = json.loads(subprocess.check_output(command, cwd=root))
        values = Counter(result[key] for result in report["results"])
        if set(values) != {wanted}:
            sys.exit(f"{root.name}: expected only {wanted}, got {dict(values)}")
        return command

    def audit(
        self,
        work: str,
        root: Path,
        probes: Sequence[Mapping[str, object]],
        outcome: str,
        beside: Mapping[str, list[str]] | None = None,
    ) -> None:
        expect = "absent" if outcome == "gap-open" else "present"
        write_rubric(root, [{"expect": expect, "probe": probe} for probe in probes])
        installed = {name: it for name, it in (beside or {}).items() if shutil.which(it[0])}
        compare(root, {work: self.checked(root, "outcome", outcome), **installed})


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def write_rubric(root: Path, items: Sequence[Mapping[str, object]], **keys: object) -> None:
    numbered = [{"id": n, "claim": f"Claim {n}.", **item} for n, item in enumerate(items)]
    write(root / RUBRIC, json.dumps({**keys, "items": numbered}, indent=1))


def commit(root: Path) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", "add", "--all"], cwd=root, check=True)
    subprocess.run(["git", *identity, "commit", "-qm", "Add everything"], cwd=root, check=True)


def grep(pattern: str, paths: str = "src") -> dict[str, str]:
    return {"type": "grep", "pattern": pattern, "paths": paths}


def symbol(name: str) -> dict[str, str]:
    return {"type": "symbol", "name": name, "paths": "src"}
