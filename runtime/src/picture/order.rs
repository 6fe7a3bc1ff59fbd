//! What is in front of what.
//!
//! Quads are made in world order, so a stable sort by depth is all that is left to do. It is a radix sort over only the
//! bits in which this frame's depths differ, and none at all where they come in order.

use super::draw_list::MOST_QUADS;
use super::places::sorted_with;
use crate::game::Game;
use crate::world::{ObjectKey, Record, World};

/// Y sorting tells places apart to this many parts of a pixel.
const STEPS_PER_PIXEL: f64 = 16.0;
const INDEX_BITS: u32 = MOST_QUADS.ilog2();
const DIGIT_BITS: u32 = 11;
/// Fewer keys than this are sorted sooner than the counts of a digit are summed.
const FEW: usize = 512;

/// An object's place from back to front: the world before the screen, then by layer, by z, by y where the layer sorts
/// by that, and in world order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth {
    rank: Rank,
    index: u32,
}

/// A depth without world order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub band: u32,
    pub z: i32,
    pub y: i32,
}

impl Depth {
    pub(crate) fn of(world: &World, key: ObjectKey) -> Option<Self> {
        let (record, game) = (world.record(key)?, world.game());
        let layer = record.layer(game);
        let y_sort = game.pack().settings.drawing_layers.get(layer as usize).is_some_and(|layer| layer.y_sort);
        let y = if y_sort { Rank::y(world.world_position(sorted_with(world, key))?.y) } else { 0 };
        Some(Self {
            rank: Rank { band: Self::band(game, record), z: Self::z(record), y },
            index: world.index(key)? as u32,
        })
    }

    /// How many bands the world has, and the screen too. The last is the default layer of a pack that lists none.
    pub(super) fn bands_per_space(game: &Game) -> u32 {
        game.pack().settings.drawing_layers.len() as u32 + 1
    }

    /// Counts the world's layers from the back, and then the screen's.
    pub(crate) fn band(game: &Game, record: &Record) -> u32 {
        let layer = record.layer(game);
        u32::from(record.effective.on_screen) * Self::bands_per_space(game) + layer
    }

    pub(crate) fn z(record: &Record) -> i32 {
        record.z.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }
}

impl Rank {
    /// A step reaches half its length to each side of a whole pixel, so no rounding error takes one into the next.
    #[inline]
    pub(crate) fn y(y: f64) -> i32 {
        (y * STEPS_PER_PIXEL + 0.5_f64.copysign(y)) as i32
    }

    #[inline]
    fn parts(self) -> [i64; 3] {
        [self.band.into(), self.z.into(), self.y.into()]
    }
}

#[derive(Debug, Default)]
pub(super) struct Order {
    /// Each rank holds from the quad at its index to where the next begins.
    stretches: Vec<(Rank, u32)>,
    /// The low bits of each are the index of a quad. Empty if the quads are in order as they are.
    keys: Vec<u64>,
    spare: Vec<u64>,
}

impl Order {
    pub(super) fn clear(&mut self) {
        self.stretches.clear();
        self.keys.clear();
    }

    /// Says that the quads from this index on have this rank.
    #[inline(always)]
    pub(super) fn begin(&mut self, rank: Rank, index: usize) {
        match self.stretches.last_mut() {
            Some(last) if last.0 == rank => {}
            Some(last) if last.1 as usize == index => last.0 = rank,
            _ => self.stretches.push((rank, index as u32)),
        }
    }

    pub(super) fn rank(&self) -> Rank {
        self.stretches.last().map_or_else(Rank::default, |&(rank, _)| rank)
    }

    /// The index of the quad that is drawn as the nth. Those that were made after the sort are in front.
    #[inline]
    pub(super) fn index_of(&self, nth: usize) -> usize {
        self.keys.get(nth).map_or(nth, |&key| key as usize % MOST_QUADS)
    }

    pub(super) fn sort(&mut self, quads: usize) {
        let Self { stretches, keys, spare } = self;
        stretches.pop_if(|&mut (_, first)| first as usize == quads);
        if stretches.is_sorted() {
            return;
        }
        let (mut least, mut most) = ([i64::MAX; 3], [i64::MIN; 3]);
        for (rank, _) in stretches.iter() {
            for (part, value) in rank.parts().into_iter().enumerate() {
                (least[part], most[part]) = (least[part].min(value), most[part].max(value));
            }
        }
        let widths = [0, 1, 2].map(|part| i64::BITS - (most[part] - least[part]).leading_zeros());
        let bits: u32 = widths.iter().sum();
        let end_of = |stretch: usize| stretches.get(stretch + 1).map_or(quads as u64, |next| next.1.into());

        if bits + INDEX_BITS > u64::BITS {
            spare.clear();
            spare.extend(0..stretches.len() as u64);
            spare.sort_unstable_by_key(|&stretch| stretches[stretch as usize]);
            return keys.extend(spare.iter().flat_map(|&it| stretches[it as usize].1.into()..end_of(it as usize)));
        }
        keys.resize(quads, 0);
        for (stretch, &(rank, first)) in stretches.iter().enumerate() {
            let [band, z, y] = rank.parts();
            let packed = ((band - least[0]) << widths[1] | (z - least[1])) << widths[2] | (y - least[2]);
            for index in first.into()..end_of(stretch) {
                keys[index as usize] = packed.cast_unsigned() << INDEX_BITS | index;
            }
        }
        if quads < FEW { keys.sort_unstable() } else { radix_sort(keys, spare, bits) }
    }
}

/// Sorts by the `bits` above the index, and keeps the order of keys that are equal in those.
fn radix_sort(keys: &mut Vec<u64>, spare: &mut Vec<u64>, bits: u32) {
    spare.resize(keys.len(), 0);
    let width = bits.div_ceil(bits.div_ceil(DIGIT_BITS));
    let mask = ((1 << width) - 1) & ((1 << DIGIT_BITS) - 1);
    for shift in (INDEX_BITS..INDEX_BITS + bits).step_by(width as usize) {
        let digit = |key: u64| (key >> shift) as usize & mask;
        let mut places = [0_u32; 1 << DIGIT_BITS];
        keys.iter().for_each(|&key| places[digit(key)] += 1);
        places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
        for &key in keys.iter() {
            let place = &mut places[digit(key)];
            spare[*place as usize] = key;
            *place += 1;
        }
        std::mem::swap(keys, spare);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quads_come_in_the_order_of_a_stable_sort_however_many_and_far_apart_their_ranks_are() {
        let mut order = Order::default();
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let reach = [0; 3].map(|_| rng.choice([0, 1, 40, 70_000, i32::MAX]).unwrap());
            let mut ranks = Vec::new();
            order.clear();
            for _ in 0..rng.choice([1, 5, 900]).unwrap() {
                let [band, z, y] = reach.map(|reach| rng.i32(-reach..=reach));
                let rank = Rank { band: band.unsigned_abs(), z, y };
                order.begin(rank, ranks.len());
                ranks.extend(std::iter::repeat_n(rank, rng.usize(0..4)));
            }
            order.sort(ranks.len());
            let mut expected = Vec::from_iter(0..ranks.len());
            expected.sort_by_key(|&index| ranks[index]);
            assert_eq!(Vec::from_iter((0..ranks.len()).map(|nth| order.index_of(nth))), expected, "seed {seed}");
        }
    }
}
