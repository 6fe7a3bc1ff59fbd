//! Reading an untagged slot, or a vector of eight, as the type that an instruction says it has.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i64x8, u64x8};

use super::{Class, Slot};

pub(super) trait Word: Copy {
    const CLASS: Class;
    type Vector<S: Simd>;

    fn from_slot(slot: Slot) -> Self;
    fn to_slot(self) -> Slot;
    fn from_slots<S: Simd>(slots: u64x8<S>) -> Self::Vector<S>;
    fn to_slots<S: Simd>(vector: Self::Vector<S>) -> u64x8<S>;
}

macro_rules! words {
    ($($word:ty, $vector:ident, $class:ident;)+) => {$(
        impl Word for $word {
            const CLASS: Class = Class::$class;
            type Vector<S: Simd> = $vector<S>;

            #[inline(always)]
            fn from_slot(slot: Slot) -> Self {
                Self::from_ne_bytes(slot.to_ne_bytes())
            }

            #[inline(always)]
            fn to_slot(self) -> Slot {
                Slot::from_ne_bytes(self.to_ne_bytes())
            }

            #[inline(always)]
            fn from_slots<S: Simd>(slots: u64x8<S>) -> $vector<S> {
                slots.bitcast()
            }

            #[inline(always)]
            fn to_slots<S: Simd>(vector: $vector<S>) -> u64x8<S> {
                vector.bitcast()
            }
        }
    )+};
}

words! {
    i64, i64x8, Int;
    f64, f64x8, Float;
    Slot, u64x8, Any;
}
