//! Asking the processor for data some items before a loop comes to it.
//!
//! A document is many small allocations, which are seldom in the cache, and one can be asked for only once the one that
//! points at it is there. So each item is visited several times on its way, one pointer deeper each time.

use indexmap::IndexMap;

use crate::documents::{Node, PlacedObject, PortRef, Variable};
use crate::pack;
use crate::types::Constant;
use crate::value::Value;

/// How many items lie between two visits.
const GAP: usize = 6;
/// How many items of a list or a table are asked for. A processor finds the rest of a long one by itself.
const MOST_ITEMS: usize = 32;
const CACHE_LINE: usize = 64;

/// The same items. Before each is given out, `fetch` has been called for it with each depth below `DEPTHS`.
#[expect(clippy::manual_inspect, reason = "only `map` lets a slice be collected without a copy")]
pub fn prefetching<const DEPTHS: usize, I: Iterator + Clone>(
    items: I,
    fetch: impl Fn(I::Item, usize),
) -> impl Iterator<Item = I::Item> {
    let mut scouts: [I; DEPTHS] = std::array::from_fn(|_| items.clone());
    for (depth, scout) in scouts.iter_mut().enumerate() {
        scout.take((DEPTHS - depth) * GAP).for_each(|item| fetch(item, depth));
    }
    items.map(move |item| {
        for (depth, scout) in scouts.iter_mut().enumerate() {
            scout.next().into_iter().for_each(|ahead| fetch(ahead, depth));
        }
        item
    })
}

/// Nothing here changes anything but the processor's cache.
pub trait Prefetch: Sized {
    /// Asks for what lies this many pointers away, and reads only what is nearer.
    #[inline]
    fn prefetch(&self, depth: usize) {
        if let Some(depth) = depth.checked_sub(1) {
            return self.prefetch_beyond(depth);
        }
        // It need not begin where a line does, so its last byte may lie in one more.
        let (start, last) = (std::ptr::from_ref(self).cast::<u8>(), size_of::<Self>() - 1);
        (0..last).step_by(CACHE_LINE).for_each(|offset| ask_for(start.wrapping_add(offset)));
        ask_for(start.wrapping_add(last));
    }

    /// Prefetches all that it points at, to this depth.
    fn prefetch_beyond(&self, depth: usize);
}

#[inline]
#[cfg_attr(target_arch = "x86_64", allow(unsafe_code))]
fn ask_for(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: Every such processor has the instruction, which takes any address and reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Prefetches the first items of a list.
#[inline]
pub fn items<T: Prefetch>(list: &[T], depth: usize) {
    list.iter().take(MOST_ITEMS).for_each(|item| item.prefetch(depth));
}

impl Prefetch for String {
    #[inline]
    fn prefetch_beyond(&self, depth: usize) {
        if depth == 0 && !self.is_empty() {
            ask_for(self.as_ptr());
        }
    }
}

impl<T: Prefetch> Prefetch for Option<T> {
    #[inline]
    fn prefetch_beyond(&self, depth: usize) {
        self.iter().for_each(|it| it.prefetch_beyond(depth));
    }
}

impl<T: Prefetch> Prefetch for IndexMap<String, T> {
    #[inline]
    fn prefetch_beyond(&self, depth: usize) {
        for (key, value) in self.iter().take(MOST_ITEMS) {
            key.prefetch(depth);
            value.prefetch(depth);
        }
    }
}

impl Prefetch for Value {
    fn prefetch_beyond(&self, depth: usize) {
        match self {
            Self::Text(text) => text.prefetch_beyond(depth),
            Self::List(list) => items(list, depth),
            Self::Table(table) => table.prefetch_beyond(depth),
            Self::Bool(_) | Self::Int(_) | Self::Float(_) => {}
        }
    }
}

impl<K> Prefetch for (K, Constant) {
    #[inline]
    fn prefetch_beyond(&self, _: usize) {}
}

macro_rules! through_fields {
    ($($owner:ty: $($field:tt).+ $(, $($more:tt).+)*;)+) => {$(
        impl Prefetch for $owner {
            #[inline]
            fn prefetch_beyond(&self, depth: usize) {
                self.$($field).+.prefetch_beyond(depth);
                $(self.$($more).+.prefetch_beyond(depth);)*
            }
        }
    )+};
}

through_fields! {
    PortRef: node, port;
    Node: kind, settings, from, with, then;
    Variable: ty, value;
    PlacedObject: id, asset, values.0;
}

impl Prefetch for pack::Object {
    #[inline]
    fn prefetch_beyond(&self, depth: usize) {
        items(&self.values, depth);
        items(&self.parts, depth);
        items(&self.behaviors, depth);
    }
}

impl Prefetch for pack::Part {
    #[inline]
    fn prefetch_beyond(&self, depth: usize) {
        items(&self.values, depth);
    }
}

impl Prefetch for pack::Behavior {
    #[inline]
    fn prefetch_beyond(&self, depth: usize) {
        items(&self.values, depth);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn each_item_is_given_out_in_its_turn_after_one_visit_at_each_depth() {
        for count in [0, 1, GAP, 3 * GAP + 1, 100] {
            let visits = RefCell::new(vec![Vec::new(); count]);
            let given = prefetching::<3, _>(0..count, |item, depth| visits.borrow_mut()[item].push(depth));
            assert!(given.inspect(|&item| assert_eq!(visits.borrow()[item], [0, 1, 2])).eq(0..count));
        }
    }
}
