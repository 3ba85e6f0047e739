//! Puts the gate into git and into agent harnesses.
