"""Gzipped tar files whose bytes do not depend on the time, the user or the file system."""

from __future__ import annotations

import gzip
import io
import tarfile
from pathlib import Path

# Some tools take a time of zero for a missing one, and zip has none before 1980.
MODIFIED = 946_684_800


def write(path: Path, folder: str, programs: dict[str, bytes], others: dict[str, bytes]) -> None:
    """Packs files, given by name and content, into one folder. Only `programs` are executable."""
    with (
        gzip.GzipFile(path, "wb", mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as tar,
    ):
        for name, content in sorted({**programs, **others}.items()):
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size, entry.mtime = len(content), MODIFIED
            entry.mode = 0o755 if name in programs else 0o644
            tar.addfile(entry, io.BytesIO(content))
