//! Texts, behind handles that fit a slot.
//!
//! A handle is copied like any number, in a register or a whole column, and nothing is counted. Instead, what no
//! variable, waiting flow or register names any more is found by a collection, and its buffer is used again. So a
//! game that formats its score in every tick soon stops allocating.

use std::sync::Arc;

use slotmap::{Key, KeyData, SlotMap};

use crate::{Linked, Slot};

/// The longest text that a flow may make.
pub const MAX_TEXT_BYTES: usize = 16 << 20;
/// How much text a run may hold at once.
pub const MAX_HEAP_BYTES: usize = 256 << 20;

/// What a text costs beyond its letters.
const OVERHEAD: usize = 48;
/// A collection waits for at least this much new text.
const LEAST_GARBAGE: usize = 16 << 10;
/// New buffers have this much room, so that reusing one for another short text seldom grows it.
const LEAST_BUFFER: usize = 64;
/// Larger buffers are given back to the allocator rather than kept.
const LARGEST_SPARE: usize = 1 << 10;

slotmap::new_key_type! {
    struct TextKey;
}

#[derive(Clone, Debug)]
pub struct Heap {
    /// Handles below 2³² are indexes of the program's constants. A key's version makes every other handle larger.
    program: Arc<Linked>,
    texts: SlotMap<TextKey, Entry>,
    spare: Spare,
    bytes: usize,
    collect_at: usize,
}

#[derive(Clone, Debug)]
struct Entry {
    text: String,
    marked: bool,
}

/// Buffers to use again. They are no state, so a clone has none.
#[derive(Debug, Default)]
struct Spare(Vec<String>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Heap {
    pub fn new(program: &Arc<Linked>) -> Self {
        let (texts, spare) = (SlotMap::with_key(), Spare::default());
        Self { program: program.clone(), texts, spare, bytes: 0, collect_at: LEAST_GARBAGE }
    }

    pub fn text(&self, handle: Slot) -> &str {
        let text = match u32::try_from(handle) {
            Ok(index) => self.program.program().texts.get(index as usize),
            Err(_) => self.texts.get(KeyData::from_ffi(handle).into()).map(|entry| &entry.text),
        };
        text.map_or("", String::as_str)
    }

    #[inline(never)]
    pub(crate) fn equal(&self, a: Slot, b: Slot) -> bool {
        a == b || self.text(a) == self.text(b)
    }

    /// An empty string to write a new text in, for [`Self::insert`].
    pub fn buffer(&mut self) -> String {
        self.spare.0.pop().unwrap_or_else(|| String::with_capacity(LEAST_BUFFER))
    }

    /// The handle is good until the next flow runs, and from then on only in a variable.
    pub fn insert(&mut self, text: String) -> Slot {
        self.bytes += text.len() + OVERHEAD;
        self.texts.insert(Entry { text, marked: false }).data().as_ffi()
    }

    pub fn copy(&mut self, text: &str) -> Slot {
        if text.is_empty() {
            return 0;
        }
        let mut buffer = self.buffer();
        buffer.push_str(text);
        self.insert(buffer)
    }

    #[inline]
    pub(crate) fn wants_collection(&self) -> bool {
        self.bytes > self.collect_at
    }

    /// Frees every text that is not among `roots`. Returns whether what is left is within [`MAX_HEAP_BYTES`].
    pub(crate) fn collect(&mut self, roots: impl Iterator<Item = Slot>) -> bool {
        let mut looked_at = 0;
        for handle in roots.inspect(|_| looked_at += size_of::<Slot>()).filter(|&handle| handle > u32::MAX.into()) {
            if let Some(entry) = self.texts.get_mut(KeyData::from_ffi(handle).into()) {
                entry.marked = true;
            }
        }
        self.texts.retain(|_, entry| {
            let live = std::mem::take(&mut entry.marked);
            if !live {
                self.bytes -= entry.text.len() + OVERHEAD;
                if entry.text.capacity() <= LARGEST_SPARE {
                    entry.text.clear();
                    self.spare.0.push(std::mem::take(&mut entry.text));
                }
            }
            live
        });
        // Waiting for as much garbage as this collection had to look at makes each new text pay a constant share.
        self.collect_at = self.bytes + (self.bytes + looked_at).clamp(LEAST_GARBAGE, MAX_HEAP_BYTES / 4);
        self.bytes <= MAX_HEAP_BYTES
    }
}
