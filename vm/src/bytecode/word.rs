//! Reading an untagged slot, or a vector of four, as the type that an instruction says it has.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, i64x4, u64x4};

use super::{Class, Slot};

pub(super) trait Word: Copy {
    const CLASS: Class;
    type Vector<S: Simd>;

    fn from_slot(slot: Slot) -> Self;
    fn to_slot(self) -> Slot;
    fn from_slots<S: Simd>(slots: u64x4<S>) -> Self::Vector<S>;
    fn to_slots<S: Simd>(vector: Self::Vector<S>) -> u64x4<S>;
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
            fn from_slots<S: Simd>(slots: u64x4<S>) -> $vector<S> {
                slots.bitcast()
            }

            #[inline(always)]
            fn to_slots<S: Simd>(vector: $vector<S>) -> u64x4<S> {
                vector.bitcast()
            }
        }
    )+};
}

words! {
    i64, i64x4, Int;
    f64, f64x4, Float;
    Slot, u64x4, Any;
}
