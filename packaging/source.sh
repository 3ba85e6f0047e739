# shellcheck shell=bash
# Tells one source tree from another. A release and the action must agree on how.

# What the program is built from.
sources=(Cargo.toml Cargo.lock src templates rubrics/starters)

sha256=(sha256sum -b)
command -v sha256sum >/dev/null || sha256=(shasum -a 256 -b)

# Prints the digest of standard input.
digest() {
    "${sha256[@]}" | cut -c 1-64
}

# Prints one digest for the names and contents of the sources in the current folder.
source_digest() {
    find "${sources[@]}" -type f -print0 | LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | digest
}
