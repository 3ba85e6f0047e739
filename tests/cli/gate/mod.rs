//! The gate, hooks and reviews.
