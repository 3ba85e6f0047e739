#!/usr/bin/env python3
"""Times rubric-audit on real code, and prints the table of docs/performance.md.

usage: benches/run.py [BINARY]

The code is the library of the Python that runs this. It needs GNU time, and also times ripgrep,
alint and pytest if it finds them.
Every audit's outcomes are checked before it is timed. Run it on an idle machine.
"""

from __future__ import annotations

import json
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
RUNS = 9


def compare(folder: Path, commands: dict[str, list[str]]) -> None:
    """Prints a row for each command. They run in turn, so that a slow moment costs them alike."""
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
    for work in commands:
        median = statistics.median(seconds[work])
        print(f"| {work} | {median * 1000:,.0f} ms | {kilobytes[work] / 1024:.0f} MB |", flush=True)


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

    def audit(
        self,
        work: str,
        root: Path,
        probes: list[dict[str, str]],
        outcome: str,
        beside: dict[str, list[str]] | None = None,
    ) -> None:
        expect = "absent" if outcome == "gap-open" else "present"
        items = [
            {"id": number, "claim": work, "expect": expect, "probe": probe}
            for number, probe in enumerate(probes)
        ]
        write(root / "rubrics/bench.yml", json.dumps({"items": items}, indent=1).encode())
        command = [str(self.binary), "--json"]
        report = json.loads(subprocess.check_output(command, cwd=root))
        outcomes = Counter(result["outcome"] for result in report["results"])
        if set(outcomes) != {outcome}:
            sys.exit(f"{work}: expected only {outcome}, got {dict(outcomes)}")
        compare(root, {work: command, **(beside or {})})


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def grep(pattern: str, paths: str = "src") -> dict[str, str]:
    return {"type": "grep", "pattern": pattern, "paths": paths}


def absent(count: int) -> list[dict[str, str]]:
    """Gaps that hold are the most work: every byte must be ruled out for every pattern."""
    return [grep(rf"def replay_{n}\b|class \w*Tracer{n}\b") for n in range(count)]


def size(root: Path) -> str:
    sizes = [file.stat().st_size for file in (root / "src").rglob("*.py")]
    return f"{sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files"


def peers(root: Path, probes: list[dict[str, str]]) -> dict[str, list[str]]:
    """The same search for each peer that is installed."""
    patterns = [probe["pattern"] for probe in probes]
    rule = {"kind": "file_content_forbidden", "paths": "src/**/*.py", "level": "error"}
    rules = [{**rule, "id": f"r{n}", "pattern": pattern} for n, pattern in enumerate(patterns)]
    write(root / "alint.yml", json.dumps({"version": 1, "rules": rules}).encode())
    write(root / "patterns", "\n".join(patterns).encode())
    # With Unicode's word boundaries ripgrep is far slower.
    ripgrep = ["rg", "--files-without-match", "--no-unicode", "--file=patterns", "src"]
    commands = {
        "… ripgrep, in one pass": ripgrep,
        "… alint": ["alint", "check", "--config=alint.yml"],
    }
    return {work: command for work, command in commands.items() if shutil.which(command[0])}


def searching(bench: Bench) -> None:
    root = bench.project("library", copies=1)
    for count in (50, 500):
        probes = absent(count)
        bench.audit(f"{count} gaps, {size(root)}", root, probes, "gap-open", peers(root, probes))
    bench.audit("1 gap with no literal", root, [grep(r"[xq]\d{9}[jz]{4}")], "gap-open")

    modules = sorted((root / "src/0").glob("*.py"))
    real_function = re.compile(r"^def (\w+)\(.*\):\n    (?:if|for|try|while|with)\b", re.MULTILINE)
    found = [name for module in modules for name in real_function.findall(module.read_text())]
    real_class = re.compile(r"^class (\w+)\b.*:\n(?:    .*\n|\n)*?    def __init__", re.MULTILINE)
    found += [name for module in modules for name in real_class.findall(module.read_text())]
    names = list(dict.fromkeys(found))[:500]
    symbols = [{"type": "symbol", "name": name, "paths": "src"} for name in names]
    bench.audit(f"{len(names)} symbols that exist", root, symbols, "implemented")

    for file in (root / "src").rglob("*.py"):
        file.write_bytes(b"# There is no telemetry_hook here.\n" + file.read_bytes())
    bench.audit(
        "1 gap that hits a comment in every file", root, [grep("telemetry_hook")], "gap-open"
    )


def scaling(bench: Bench) -> None:
    root = bench.project("tenfold", copies=10)
    for count in (500, 5000):
        bench.audit(f"{count:,} gaps, {size(root)}", root, absent(count), "gap-open")


def starting(bench: Bench) -> None:
    root = bench.project("small")
    for number in range(30):
        write(
            root / f"src/m{number}.py", f"# A step.\ndef step_{number}():\n    return 1\n".encode()
        )
    write(root / ".gitignore", b"node_modules/\n")
    probes = [grep(rf"def step_{number}\b", ".") for number in range(30)]
    bench.audit("30 claims, 30 small files", root, probes, "implemented")
    for number in range(50_000):
        write(root / f"node_modules/p{number // 50}/{number}.js", b"exports.a = 1;\n")
    bench.audit(
        "the same beside an ignored `node_modules` of 50,000 files", root, probes, "implemented"
    )


def testing_rust(bench: Bench) -> None:
    root = bench.project("crate")
    write(root / "Cargo.toml", b'[package]\nname = "a"\nedition = "2021"\n')
    tests = "".join(f"#[test] fn t{number}() {{ assert_eq!(1 + 1, 2) }}\n" for number in range(50))
    write(root / "src/lib.rs", tests.encode())
    probes = [{"type": "cargo-test", "node": f"t{number}"} for number in range(50)]
    bare = {"… one `cargo test --tests`": ["cargo", "test", "--tests"]}
    bench.audit("50 cargo-test probes", root, probes, "implemented", bare)


def testing_python(bench: Bench) -> None:
    if subprocess.run(["python3", "-c", "import pytest"], check=False).returncode != 0:
        return
    for count in (20, 200):
        root = bench.project(f"pytest-{count}")
        for number in range(count):
            write(root / f"tests/test_{number}.py", b"def test_a():\n    assert 1 + 1 == 2\n")
        nodes = [f"tests/test_{number}.py::test_a" for number in range(count)]
        probes = [{"type": "pytest", "node": node} for node in nodes]
        pytest = ["python3", "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", *nodes]
        bare = {"… one `pytest`": pytest}
        bench.audit(f"{count} pytest probes, a file each", root, probes, "implemented", bare)


def main() -> None:
    if len(sys.argv) > 1:
        binary = Path(sys.argv[1]).resolve()
    else:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY, check=True)
        binary = REPOSITORY / "target/release/rubric-audit"
    print("| work | time | peak memory |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for part in (searching, scaling, starting, testing_rust, testing_python):
            part(Bench(binary, Path(scratch)))


if __name__ == "__main__":
    main()
