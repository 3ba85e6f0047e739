"""Fills target/dist. The program is compiled once, for the wheel, and copied from there."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import notices
import npm
import tarball
from release import DIST, REPOSITORY, Release

LARGEST_WHEEL = 12_000_000
PAPERS = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"]
NOTICES = REPOSITORY / "LICENSE-THIRD-PARTY"
# Left to itself, cargo would build the profile `dist` in target/dist.
BUILD = REPOSITORY / "target" / "package-build"


def run(*command: str | Path, **variables: str) -> None:
    """Runs a build tool, with the pinned ones first on PATH."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "CARGO_TARGET_DIR": str(BUILD), **variables}
    if subprocess.call(command, cwd=REPOSITORY, env=environment) != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")


def maturin(*arguments: str, **variables: str) -> None:
    run(Path(sys.executable).with_name("maturin"), *arguments, "--out", DIST, **variables)


def build_wheel(release: Release) -> None:
    system = release.system
    build = ["build", "--profile", "dist", "--target", system.target, "--compression-level", "9"]
    if system.os == "linux":
        # Zig links against glibc 2.17, and maturin checks that nothing newer is needed.
        maturin(*build, "--zig", "--compatibility", "manylinux2014", "--auditwheel", "check")
    elif system.os == "win32":
        # Windows does not come with the Visual C++ runtime.
        maturin(*build, RUSTFLAGS="-C target-feature=+crt-static")
    else:
        maturin(*build)

    size = release.wheel.stat().st_size
    if size > LARGEST_WHEEL:
        release.wheel.unlink()
        sys.exit(f"the wheel is {size:,} bytes, and may be at most {LARGEST_WHEEL:,}")


def program_in_wheel(release: Release) -> bytes:
    with zipfile.ZipFile(release.wheel) as wheel:
        ending = f".data/scripts/{release.system.program}"
        [name] = [name for name in wheel.namelist() if name.endswith(ending)]
        return wheel.read(name)


def pack_archive(release: Release, program: bytes, papers: dict[str, bytes]) -> None:
    archive = release.archive
    tarball.write(archive, release.archive_folder, {release.system.program: program}, papers)
    line = f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n"
    archive.with_name(f"{archive.name}.sha256").write_bytes(line.encode())


def pack_sources(release: Release) -> None:
    # To verify the crate is to compile it, which scripts/test-packages does.
    run("cargo", "package", "--quiet", "--locked", "--no-verify", "--allow-dirty")
    shutil.copy(BUILD / "package" / release.crate.name, release.crate)
    maturin("sdist")


def main() -> None:
    release = Release.here()
    if DIST.exists():
        shutil.rmtree(DIST)
    DIST.mkdir()

    third_party = notices.gather(release.system.target)
    # Maturin takes licences from the checkout. The source packages must not find this one there.
    NOTICES.write_bytes(third_party)
    try:
        build_wheel(release)
    finally:
        NOTICES.unlink()

    program = program_in_wheel(release)
    papers = {name: (REPOSITORY / name).read_bytes() for name in PAPERS}
    npm.pack_launcher(release, papers)
    papers[NOTICES.name] = third_party
    npm.pack_program(release, program, papers)
    pack_archive(release, program, papers)
    pack_sources(release)


if __name__ == "__main__":
    main()
