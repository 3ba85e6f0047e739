//! Symbols, values, artifacts and the other test runners.
