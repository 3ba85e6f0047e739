"""Each way to install what is in target/dist.

A way is given an empty folder, and returns the command that starts what it installed there.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from release import DIST, NAME, REPOSITORY, Release
from trial import expect, put_to_work

Command = list[str | Path]


def find(name: str, folder: Path | None = None) -> str:
    """Finds a program as a shell would. On Windows, npm and what it installs end in `.cmd`."""
    return shutil.which(name, path=folder) or sys.exit(f"{name} is not in {folder or 'PATH'}")


def run(folder: Path, *command: str | Path, stdin: bytes = b"") -> None:
    if subprocess.run(command, cwd=folder, input=stdin, check=False).returncode != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")


def unpack(tarball: Path, folder: Path) -> None:
    # GNU tar would take the drive in a Windows path for a host.
    run(folder, "tar", "-xzf", "-", stdin=tarball.read_bytes())


def pip(folder: Path, *arguments: str | Path) -> Command:
    venv.create(folder, symlinks=os.name != "nt")
    run(folder, sys.executable, "-m", "pip", "--python", folder, "install", "--quiet", *arguments)
    return [find(NAME, folder / ("Scripts" if os.name == "nt" else "bin"))]


def wheel(release: Release, folder: Path) -> Command:
    return pip(folder, "--no-index", "--find-links", DIST, "--only-binary", ":all:", NAME)


def uvx(release: Release, folder: Path) -> Command:
    tool = find("uvx", Path(sys.executable).parent)
    return [tool, "--quiet", "--offline", "--cache-dir", folder, "--from", release.wheel, NAME]


def npm(release: Release, folder: Path) -> Command:
    # An override only says where a package is, so the launcher must still ask for the program.
    program = release.system.npm_name
    manifest = {
        "devDependencies": {NAME: f"file:{release.npm_package(NAME).as_posix()}"},
        "overrides": {program: f"file:{release.npm_package(program).as_posix()}"},
    }
    (folder / "package.json").write_text(json.dumps(manifest))
    flags = ["--offline", "--ignore-scripts", "--include=dev", "--no-audit", "--loglevel=error"]
    run(folder, find("npm"), "install", "--cache", folder / "cache", *flags)
    return [find(NAME, folder / "node_modules" / ".bin")]


def archive(release: Release, folder: Path) -> Command:
    listed = Path(f"{release.archive}.sha256").read_text().split()
    digest = hashlib.sha256(release.archive.read_bytes()).hexdigest()
    expect("the checksum", listed, [digest, release.archive.name])
    unpack(release.archive, folder)
    return [find(NAME, folder / release.archive_folder)]


def crate(release: Release, folder: Path) -> Command:
    unpack(release.crate, folder)
    source = folder / release.crate.stem
    run(folder, "cargo", "install", "--quiet", "--locked", "--path", source, "--root", folder)
    return [find(NAME, folder / "bin")]


def sdist(release: Release, folder: Path) -> Command:
    return pip(folder, "--no-cache-dir", release.sdist)


def git(release: Release, folder: Path) -> Command:
    """Installs the last commit, whatever the working tree holds."""
    return pip(folder, "--no-cache-dir", f"git+{REPOSITORY.as_uri()}")


PREBUILT = [wheel, uvx, npm, archive]
WAYS = {way.__name__: way for way in [*PREBUILT, crate, sdist, git]}


def without_rust(path: str, spare: Path) -> str:
    """A PATH less the folders that hold Rust. Links in `spare` keep what else was in them."""
    kept = []
    for folder in path.split(os.pathsep):
        if not any(shutil.which(name, path=folder) for name in ["cargo", "rustc", "rustup"]):
            kept.append(folder)
        elif os.name != "nt":
            kept.append(tempfile.mkdtemp(dir=spare))
            for file in Path(folder).absolute().iterdir():
                if not file.name.startswith(("cargo", "rust")):
                    Path(kept[-1], file.name).symlink_to(file)
    return os.pathsep.join(kept)


def main(names: list[str]) -> None:
    if unknown := set(names) - set(WAYS):
        sys.exit(f"no such way: {', '.join(sorted(unknown))}. There are {', '.join(WAYS)}")
    release, path = Release.here(), os.environ["PATH"]
    for name in names or WAYS:
        print(f"{name}: installing", flush=True)
        with tempfile.TemporaryDirectory() as temporary:
            base, way = Path(temporary).resolve(), WAYS[name]
            os.environ["PATH"] = without_rust(path, base) if way in PREBUILT else path
            (base / "install").mkdir()
            put_to_work(way(release, base / "install"), release.version, base / "project")
        print(f"{name}: audited and gated", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
