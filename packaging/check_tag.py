"""Refuses to release a tag that Cargo.toml does not agree with.

usage: check_tag.py TAG URL_OF_THE_REPOSITORY
"""

import re
import sys

from release import Release


def main(tag: str, repository: str) -> None:
    release = Release.here()
    if tag != f"v{release.version}":
        sys.exit(f"the tag is {tag}, and Cargo.toml has version {release.version}")
    if not re.fullmatch(r"\d+\.\d+\.\d+", release.version):
        sys.exit(f"{release.version} has a suffix, and only MAJOR.MINOR.PATCH is released")
    # npm refuses a package that names another repository, by when PyPI would have published.
    if release.repository != repository:
        sys.exit(f'Cargo.toml must have repository = "{repository}"')


if __name__ == "__main__":
    main(*sys.argv[1:])
