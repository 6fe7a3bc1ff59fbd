//! The batch interpreter: the same bytecode for a block of instances, an instruction at a time.
//!
//! Each instance is a lane, each register a column of lanes, and a branch splits the running lanes by a mask. The
//! [`Plan`] is the effect analysis: it says where a lane must leave the block. The [`Block`] holds the lanes' state,
//! and `interpret` moves it on, with `compute` for its registers, `lookups` for the heap and `transfer` for the `places` of its variables.

mod block;
mod compute;
mod interpret;
mod lookups;
mod places;
mod plan;
mod registers;
mod transfer;

pub use plan::{Obstacle, Unbatched};

pub(crate) use block::{Block, Job, Outcome};
pub(crate) use plan::{Plan, obstacles};

/// Enough to make dispatch cheap, and few enough that a graph's registers stay in the first-level cache.
pub(crate) const LANES: usize = Mask::BITS as usize;
/// Lanes are worked on in groups, and a group in which none is running is skipped.
pub(crate) const GROUP: usize = 16;
const GROUPS: usize = LANES / GROUP;

/// A set of lanes.
pub(crate) type Mask = u128;

/// The members of a set, lowest first.
#[inline(always)]
pub(crate) fn lanes_in(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}
