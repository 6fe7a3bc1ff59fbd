//! Texts, lists and maps, behind handles that fit a slot.
//!
//! A handle is copied like any number, in a register or a whole column, and nothing is counted. Instead, what no
//! variable, waiting flow, message or register names any more is found by a collection, and its buffer is used again.
//! So a game that formats its score in every tick soon stops allocating.

mod carrier;
mod compare;
mod effort;
mod lists;
mod maps;
mod spare;

use std::sync::Arc;

use slotmap::{Key, KeyData, SlotMap};

pub use lists::MAX_LIST_SLOTS;

pub(crate) use carrier::Carrier;
pub(crate) use compare::Digests;
pub(crate) use effort::Effort;

use crate::{Kind, Linked, Slot, Trouble};
use lists::List;
use spare::Spare;

/// The longest text that a flow may make.
pub const MAX_TEXT_BYTES: usize = 16 << 20;
/// How much a run may hold in texts, lists and maps at once.
pub const MAX_HEAP_BYTES: usize = 256 << 20;

/// What a text costs beyond its letters.
pub const TEXT_OVERHEAD: usize = 48;
/// A collection waits for at least this much that is new.
const LEAST_GARBAGE: usize = 16 << 10;

slotmap::new_key_type! {
    struct TextKey;
}

#[derive(Clone, Debug)]
pub struct Heap {
    /// Handles of texts below 2³² are indexes of the program's constants. A key's version makes every other larger.
    program: Arc<Linked>,
    texts: SlotMap<TextKey, Text>,
    /// By handle: the empty one, the program's constants, and then those of the run.
    lists: Vec<List>,
    free_lists: Vec<u32>,
    spare: Spare,
    bytes: usize,
    collect_at: usize,
    /// Goes up whenever a list may be changed in place, which its handle does not show.
    pub(crate) changes: u64,
}

#[derive(Clone, Debug)]
struct Text {
    text: String,
    marked: bool,
}

impl Heap {
    pub fn new(program: &Arc<Linked>) -> Self {
        let mut heap = Self {
            program: program.clone(),
            texts: SlotMap::with_key(),
            lists: vec![List::vacant()],
            free_lists: Vec::new(),
            spare: Spare::default(),
            bytes: 0,
            collect_at: LEAST_GARBAGE,
            changes: 0,
        };
        program.program().constant_lists.iter().for_each(|list| heap.add_constant(list));
        heap
    }

    #[inline]
    pub fn text(&self, handle: Slot) -> &str {
        let text = match u32::try_from(handle) {
            Ok(index) => self.program.program().texts.get(index as usize),
            Err(_) => self.texts.get(KeyData::from_ffi(handle).into()).map(|entry| &entry.text),
        };
        text.map_or("", String::as_str)
    }

    /// An empty string to write a new text in, for [`Self::insert`].
    #[inline]
    pub fn buffer(&mut self) -> String {
        self.spare.string()
    }

    /// The handle is good until the next flow runs, and from then on only in a variable.
    #[inline]
    pub fn insert(&mut self, text: String) -> Slot {
        self.bytes += text.len() + TEXT_OVERHEAD;
        self.texts.insert(Text { text, marked: false }).data().as_ffi()
    }

    pub fn copy(&mut self, text: &str) -> Slot {
        if text.is_empty() {
            return 0;
        }
        let mut buffer = self.buffer();
        buffer.push_str(text);
        self.insert(buffer)
    }

    /// The texts of a list, with a separator between them.
    pub(crate) fn join(&mut self, texts: Slot, separator: Slot, effort: &mut Effort) -> Result<Slot, Trouble> {
        let gap = self.text(separator).len();
        let lengths = self.slots(texts).iter().map(|&text| (self.text(text).len() + gap) as u64);
        let length = lengths.sum::<u64>().saturating_sub(gap as u64);
        if length > MAX_TEXT_BYTES as u64 {
            return Err(Trouble::text_too_long());
        }
        effort.spend(length as usize + size_of_val(self.slots(texts)))?;
        let mut joined = self.buffer();
        for (index, &text) in self.slots(texts).iter().enumerate() {
            joined.extend([if index == 0 { "" } else { self.text(separator) }, self.text(text)]);
        }
        Ok(self.insert(joined))
    }

    /// How many bytes a slot stands for, not counting what lies within its items.
    #[inline]
    pub(crate) fn weight(&self, kind: Kind, slot: Slot) -> usize {
        match kind {
            Kind::Text => self.text(slot).len(),
            Kind::List(_) => size_of_val(self.slots(slot)),
            Kind::Int | Kind::Float | Kind::Object => 0,
        }
    }

    #[inline]
    pub(crate) fn weigh(&self, kinds: &[Kind], slots: &[Slot]) -> usize {
        kinds.iter().zip(slots).map(|(&kind, &slot)| self.weight(kind, slot)).sum()
    }

    /// About how much memory its texts and lists take.
    pub fn bytes(&self) -> usize {
        let constants = self.program.program().constant_lists.iter().map(|list| size_of_val(&list.slots[..]));
        self.bytes + self.lists.len() * size_of::<List>() + constants.sum::<usize>()
    }

    #[inline]
    pub(crate) fn wants_collection(&self) -> bool {
        self.bytes > self.collect_at
    }

    /// Frees all that `roots` does not lead to. Returns whether what is left is within [`MAX_HEAP_BYTES`].
    pub(crate) fn collect(&mut self, roots: impl FnOnce(&mut Marker)) -> bool {
        let pending = std::mem::take(&mut self.spare.indexes);
        let mut marker = Marker { heap: self, pending, looked_at: 0 };
        roots(&mut marker);
        marker.follow_lists();
        let Marker { pending, looked_at, .. } = marker;
        self.spare.indexes = pending;

        self.texts.retain(|_, entry| {
            let live = std::mem::take(&mut entry.marked);
            if !live {
                self.bytes -= entry.text.len() + TEXT_OVERHEAD;
                self.spare.keep_string(std::mem::take(&mut entry.text));
            }
            live
        });
        self.free_unmarked_lists();
        // Waiting for as much garbage as this collection had to look at makes each new value pay a constant share.
        let work = self.bytes + (looked_at + self.lists.len() + self.texts.capacity()) * size_of::<Slot>();
        self.collect_at = self.bytes + work.clamp(LEAST_GARBAGE, MAX_HEAP_BYTES / 4);
        self.bytes <= MAX_HEAP_BYTES
    }
}

/// Is shown every slot that the run can still come to read.
pub(crate) struct Marker<'a> {
    heap: &'a mut Heap,
    /// The lists that are marked, and whose items are not yet.
    pending: Vec<u32>,
    looked_at: usize,
}

impl Marker<'_> {
    pub(crate) fn mark(&mut self, kind: Kind, slot: Slot) {
        self.looked_at += 1;
        match kind {
            Kind::Text if slot > u32::MAX.into() => {
                if let Some(entry) = self.heap.texts.get_mut(KeyData::from_ffi(slot).into()) {
                    entry.marked = true;
                }
            }
            Kind::List(_) if self.heap.mark_list(slot) => self.pending.push(slot as u32),
            _ => {}
        }
    }

    fn follow_lists(&mut self) {
        let program = self.heap.program.clone();
        while let Some(list) = self.pending.pop().map(Slot::from) {
            let kinds = &program.layout(self.heap.list(list).layout).slots;
            for (first, &kind) in kinds.iter().enumerate().filter(|(_, kind)| kind.is_handle()) {
                for index in (first..self.heap.slots(list).len()).step_by(kinds.len()) {
                    self.mark(kind, self.heap.slots(list)[index]);
                }
            }
        }
    }
}
