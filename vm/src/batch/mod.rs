//! The batch interpreter: the same bytecode for a block of instances, an instruction at a time.
//!
//! Each instance is a lane, each register a column of lanes, and a branch splits the running lanes by a mask. The
//! [`Plan`] is the effect analysis: it says where a lane must leave the block. The [`Block`] holds the lanes' state,
//! and `interpret` moves it on, with `compute` for its registers, `lookups` for the heap, `transfer` for the `places` of
//! its variables, `others` for other objects, the `ledger` for shared variables, and `calls` for the host. [`Access`] is its
//! way to memory.

mod access;
mod analysis;
mod block;
mod calls;
mod compute;
mod folds;
mod interpret;
mod ledger;
mod lookups;
mod masks;
mod others;
mod places;
mod plan;
mod registers;
mod transfer;

pub use analysis::{Obstacle, Unbatched};

pub(crate) use access::{Access, End, Stretch};
pub(crate) use analysis::Analysis;
pub(crate) use block::{Block, Job, Outcome};
pub(crate) use plan::Plan;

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

/// Like [`lanes_in`], in fewer instructions a lane.
#[inline(always)]
fn for_each_lane(mask: Mask, mut visit: impl FnMut(usize)) {
    for first in [0, 64] {
        let mut half = (mask >> first) as u64;
        while half != 0 {
            visit((first | half.trailing_zeros() as usize) % LANES);
            half &= half - 1;
        }
    }
}
