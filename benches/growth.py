"""Times work beside a tenth of it, which should take at least a tenth of the time."""

from __future__ import annotations

from pathlib import Path
from typing import Callable

from timing import Bench, compare, grep, symbol, write, write_rubric


def comment_lines(root: Path, count: int) -> None:
    write(root / "src/a.py", "def run():\n    a = 1\n" + "    # old\n" * count + "    return a\n")
    write_rubric(root, [{"probe": symbol("run")}])


def chained_calls(root: Path, count: int) -> None:
    write(root / "src/a.js", "function run() { start()" + ".then(step)" * count + "; }\n")
    write_rubric(root, [{"probe": symbol("run")}])


def source_units(root: Path, count: int) -> None:
    rules = [f"The service answers request {n} in time." for n in range(count)]
    write(root / "spec.md", "".join(f"# Part {n}\n\n{rule}\n\n" for n, rule in enumerate(rules)))
    items = [{"quote": rule, "probe": {"type": "file", "path": "spec.md"}} for rule in rules]
    write_rubric(root, items, source={"files": "spec.md"})


def items(root: Path, count: int) -> None:
    write(root / "src/a.py", "steps = 1\n")
    write_rubric(root, [{"probe": grep("steps")}] * count)


WORKS: list[tuple[str, Callable[[Path, int], None], int, str]] = [
    ("comment lines in one Python function", comment_lines, 400_000, "json"),
    ("chained calls in JavaScript", chained_calls, 40_000, "json"),
    ("units of a source, each quoted", source_units, 10_000, "json"),
    ("items, as JSON", items, 50_000, "json"),
    ("items, as HTML", items, 50_000, "html"),
]


def growth(bench: Bench) -> None:
    for number, (work, build, count, report_format) in enumerate(WORKS):
        commands = {}
        for label, size in ((f"{count:,} {work}", count), ("… a tenth of them", count // 10)):
            root = bench.project(f"growth-{number}-{size}")
            build(root, size)
            bench.checked(root, "outcome", "implemented")
            commands[label] = [str(bench.binary), f"--root={root}", f"--format={report_format}"]
        compare(bench.scratch, commands)
