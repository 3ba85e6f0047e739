"""The licences of the crates in the program, which must go wherever the program goes."""

from __future__ import annotations

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from release import NAME, output

LICENCE_NAME = re.compile("licen[cs]e|copying|copyright|notice", re.IGNORECASE)
NOT_LINKED = {".github", "benches", "examples", "test_data", "tests"}
INTRODUCTION = f"""\
{NAME} holds Rust's standard library (MIT OR Apache-2.0) and the crates listed here.
The licence files that they ship follow the list. A crate that ships none is under the
standard text of the licence that it names.
"""
RULE = "=" * 80


class Crate(TypedDict):
    """The fields of `cargo metadata` that are used here."""

    name: str
    version: str
    license: str | None
    authors: list[str]
    repository: str | None
    manifest_path: str


def linked_crates(target: str) -> list[Crate]:
    # Only `cargo tree` leaves out macros, and what the tests and build scripts use.
    edges = ["--edges=normal,no-proc-macro", f"--target={target}"]
    tree = output("cargo", "tree", "--locked", "--prefix=none", *edges)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    command = ["cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={target}"]
    crates: list[Crate] = json.loads(output(*command))["packages"]
    known = {(crate["name"], f"v{crate['version']}"): crate for crate in crates}
    if unknown := linked - known.keys():
        sys.exit(f"cargo tree lists crates that cargo metadata does not: {sorted(unknown)}")
    return [crate for key, crate in known.items() if key in linked]


def files_below(folder: Path) -> Iterator[Path]:
    """Fails on a folder that it cannot list, which `rglob` would take for an empty one."""
    for path in folder.iterdir():
        if path.is_dir():
            yield from files_below(path)
        else:
            yield path


def licence_files(folder: Path) -> list[Path]:
    """Looks below the top too, where a crate keeps the licences of code that it has copied."""
    files = (path.relative_to(folder) for path in files_below(folder))
    return sorted(
        file
        for file in files
        if LICENCE_NAME.search(str(file)) and file.suffix != ".rs"
        if file.parts[0] not in NOT_LINKED
    )


def gather(target: str) -> bytes:
    """Lists the crates, then gives each distinct text once, under the files that hold it."""
    listed = []
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for crate in linked_crates(target):
        title = f"{crate['name']} {crate['version']}"
        facts = [crate["license"], crate["repository"], *crate["authors"]]
        listed.append("\n    ".join([title, *filter(None, facts)]))
        folder = Path(crate["manifest_path"]).parent
        for file in licence_files(folder):
            text = (folder / file).read_text(encoding="utf-8").strip("\n")
            holders[text].append(f"{title}: {file.as_posix()}")
    texts = ["\n".join([RULE, *files, RULE, text, ""]) for text, files in holders.items()]
    return "\n".join([INTRODUCTION, *listed, "", *texts]).encode()
