//! Having the processor fetch what a stretch of objects is about to need.
//!
//! After much spawning and destroying, the records and components of neighbors in world order lie far apart. A system that
//! does all its work on one object after another then waits for each load in turn. In a loop of nothing but those loads,
//! the waits overlap.

/// How many objects are fetched together: few enough that all of them stay in the first-level cache.
pub(crate) const STRETCH: usize = 64;

/// `look` reads a number from each place that the item will need. Nothing changes but the processor's cache.
#[inline]
pub(crate) fn read_ahead<T>(items: &[T], look: impl Fn(&T) -> Option<u64>) {
    std::hint::black_box(items.iter().filter_map(look).fold(0, |sum, number| sum ^ number));
}
