//! The gate that a maker cannot skip or move.
