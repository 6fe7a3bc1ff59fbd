//! Counting what games and projects allocate. This is a test binary of its own, because it replaces the allocator.

mod editing;
mod growth;
mod steady;
