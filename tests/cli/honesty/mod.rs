//! Coverage, seals, proofs, archives and diffs.
