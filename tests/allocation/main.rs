//! Counting what games allocate. This is a test binary of its own, because it replaces the allocator.

mod growth;
mod steady;
