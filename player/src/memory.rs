//! The allocator of Spindle's programs.

/// Loading and compiling a project is largely the making of small things, at which the system's allocator is slow.
pub use mimalloc::MiMalloc as Allocator;

/// Gives the system the memory that has lain unused for a second.
///
/// The allocator only thinks of that while it is at work, and a steady tick allocates nothing.
#[allow(unsafe_code)]
pub fn give_back_memory() {
    // SAFETY: It may be called at any time, and touches no block that is in use.
    unsafe { libmimalloc_sys::mi_collect(false) }
}
