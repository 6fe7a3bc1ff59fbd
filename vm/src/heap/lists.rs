//! Lists: items of a few slots each, side by side.
//!
//! They are values, copied on write, without counting references. Bytecode marks a list as shared whenever it puts
//! its handle in a second place, and takes a copy of a shared one before it changes anything. So a list that lies in
//! one variable is changed where it is. The mark is never taken off: each holder pays for one copy, and then has its own.

use std::cmp::Ordering;

use super::maps::Keys;
use super::{Effort, Heap};
use crate::{ConstantList, Kind, LayoutId, Slot, Trouble};

/// The most slots that one list or map can have.
pub const MAX_LIST_SLOTS: usize = 1 << 24;

const LEAST_ROOM: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct List {
    pub slots: Vec<Slot>,
    pub length: usize,
    /// The slots of an item.
    pub stride: usize,
    /// The slots that it is counted as. Unlike a capacity, that is the same in a clone. Only a vacant list has none.
    room: usize,
    pub keys: Keys,
    pub layout: LayoutId,
    pub shared: bool,
    marked: bool,
}

impl List {
    pub(super) fn vacant() -> Self {
        Self { shared: true, ..Self::default() }
    }

    fn bytes(&self) -> usize {
        self.room * size_of::<Slot>() + size_of::<Self>() + self.keys.bytes()
    }
}

/// The slots of this many items, unless that is more than a list can have.
fn slots_for(items: u64, stride: usize) -> Result<usize, Trouble> {
    let most = MAX_LIST_SLOTS / stride.max(1);
    let too_long = || Trouble::Fault(format!("this list or map would have more than {most} items"));
    if items <= most as u64 { Ok(items as usize * stride) } else { Err(too_long()) }
}

/// Reading.
impl Heap {
    /// A handle that names nothing reads as the empty list.
    #[inline]
    pub(super) fn list(&self, handle: Slot) -> &List {
        usize::try_from(handle).ok().and_then(|index| self.lists.get(index)).unwrap_or_else(|| &self.lists[0])
    }

    /// The slots of all items, one item after another.
    #[inline]
    pub fn slots(&self, list: Slot) -> &[Slot] {
        &self.list(list).slots
    }

    #[inline]
    pub fn length(&self, list: Slot) -> usize {
        usize::try_from(list).ok().and_then(|index| self.lists.get(index)).map_or(0, |list| list.length)
    }

    #[inline]
    pub(crate) fn item(&self, list: Slot, index: Slot, slot: usize) -> Option<Slot> {
        let list = self.lists.get(usize::try_from(list).ok()?).filter(|list| index < list.length as u64)?;
        list.slots.get(index as usize * list.stride + slot).copied()
    }
}

/// Making, sharing and freeing.
impl Heap {
    /// A new list of these slots, which must be whole items. The handle is good for as long as that of a new text. Of
    /// a map's items that have one key, the first is found.
    pub fn new_list(&mut self, layout: LayoutId, slots: &[Slot]) -> Result<Slot, Trouble> {
        let stride = self.program.layout(layout).slots.len();
        let length = slots.len() / stride;
        if length == 0 {
            return Ok(0);
        }
        let slots = &slots[..slots_for(length as u64, stride)?];
        let handle = self.allocate(layout, slots.len());
        let list = &mut self.lists[handle as usize];
        list.slots.extend_from_slice(slots);
        (list.length, list.shared) = (length, true);
        self.share_items(handle, 0);
        self.bytes += self.index_keys(handle);
        Ok(handle)
    }

    /// Constants are never freed, and cost the run nothing.
    pub(super) fn add_constant(&mut self, ConstantList { layout, slots }: &ConstantList) {
        let stride = self.program.layout(*layout).slots.len();
        self.lists.push(List {
            slots: slots.clone(),
            length: slots.len() / stride,
            stride,
            layout: *layout,
            ..List::vacant()
        });
        self.index_keys(self.lists.len() as Slot - 1);
    }

    fn allocate(&mut self, layout: LayoutId, slots: usize) -> Slot {
        let handle = self.free_lists.pop().unwrap_or_else(|| {
            self.lists.push(List::vacant());
            self.lists.len() as u32 - 1
        });
        let (list, room) = (&mut self.lists[handle as usize], slots.max(LEAST_ROOM).next_power_of_two());
        (list.slots, list.room, list.shared) = (self.spare.list(room), room, false);
        (list.layout, list.stride) = (layout, self.program.layout(layout).slots.len());
        if self.program.layout(layout).key > 0 {
            list.keys = self.spare.keys.pop().unwrap_or_default();
        }
        self.bytes += list.bytes();
        handle.into()
    }

    #[inline]
    pub(crate) fn share(&mut self, list: Slot) {
        if let Some(list) = usize::try_from(list).ok().and_then(|index| self.lists.get_mut(index)) {
            list.shared = true;
        }
    }

    /// Marks the lists within the items from this one on.
    fn share_items(&mut self, list: Slot, from: usize) {
        let (layout, stride) = (self.list(list).layout, self.list(list).stride);
        for slot in 0..stride {
            if matches!(self.program.layout(layout).slots[slot], Kind::List(_)) {
                for index in (from * stride + slot..self.slots(list).len()).step_by(stride) {
                    self.share(self.slots(list)[index]);
                }
            }
        }
    }

    /// Whether a list may be changed in place. Else it takes [`Self::duplicate`].
    #[inline]
    pub(crate) fn is_own(&mut self, list: Slot) -> bool {
        self.changes += 1;
        !self.list(list).shared
    }

    pub(crate) fn duplicate(&mut self, list: Slot, layout: LayoutId, effort: &mut Effort) -> Result<Slot, Trouble> {
        // The new list may come to have a handle that was vacant.
        let list = if self.length(list) == 0 { 0 } else { list };
        let copy = self.allocate(layout, self.slots(list).len());
        self.extend(copy, list, 0..i64::MAX, effort)?;
        if let Ok([copy, list]) = self.lists.get_disjoint_mut([copy as usize, list as usize]) {
            copy.keys.clone_from(&list.keys);
            self.bytes += copy.keys.bytes();
        }
        Ok(copy)
    }

    /// Returns whether that is news.
    pub(super) fn mark_list(&mut self, list: Slot) -> bool {
        let list = usize::try_from(list).ok().and_then(|index| self.lists.get_mut(index));
        list.is_some_and(|list| list.room > 0 && !std::mem::replace(&mut list.marked, true))
    }

    pub(super) fn free_unmarked_lists(&mut self) {
        for (handle, list) in (0..).zip(&mut self.lists) {
            if list.room > 0 && !std::mem::take(&mut list.marked) {
                self.bytes -= list.bytes();
                self.spare.keep_list(std::mem::take(&mut list.slots));
                self.spare.keys.extend(list.keys.take_for_reuse());
                (list.length, list.room, list.shared) = (0, 0, true);
                self.free_lists.push(handle);
            }
        }
    }
}

/// Changing. Compiled code does it only to lists that are its own, and to any other nothing happens.
impl Heap {
    #[inline]
    pub(super) fn own(&mut self, list: Slot) -> Option<&mut List> {
        self.lists.get_mut(usize::try_from(list).ok()?).filter(|list| !list.shared)
    }

    #[inline]
    pub(crate) fn item_mut(&mut self, list: Slot, index: Slot, slot: usize) -> Option<&mut Slot> {
        let list = self.own(list).filter(|list| index < list.length as u64)?;
        list.slots.get_mut(index as usize * list.stride + slot)
    }

    /// Adds an item of one slot where there is room for it. Returns whether it could.
    #[inline]
    pub(crate) fn push(&mut self, list: Slot, slot: Slot) -> bool {
        let Some(list) = self.own(list).filter(|list| list.stride == 1 && list.length < list.room) else {
            return false;
        };
        list.slots.push(slot);
        list.length += 1;
        true
    }

    /// Adds blank items at the end.
    pub(crate) fn grow(&mut self, handle: Slot, items: u64) -> Result<&mut [Slot], Trouble> {
        let Some(list) = self.own(handle) else { return Ok(&mut []) };
        let (old, new) = (list.slots.len(), slots_for(items.saturating_add(list.length as u64), list.stride)?);
        let list = &mut self.lists[handle as usize];
        if new > list.room {
            let room = new.next_power_of_two();
            self.bytes += (room - std::mem::replace(&mut list.room, room)) * size_of::<Slot>();
            let outgrown = std::mem::replace(&mut list.slots, self.spare.list(room));
            list.slots.extend_from_slice(&outgrown);
            self.spare.keep_list(outgrown);
        }
        list.slots.resize(new, 0);
        list.length += items as usize;
        Ok(&mut list.slots[old..])
    }

    /// Puts blank items before the one at `index`, or at the end.
    pub(crate) fn insert_items(
        &mut self,
        list: Slot,
        index: Slot,
        count: i64,
        effort: &mut Effort,
    ) -> Result<(), Trouble> {
        let (length, stride) = (self.length(list), self.list(list).stride);
        if index > length as u64 {
            return Err(Trouble::NO_ITEM);
        }
        let added = slots_for(count.max(0) as u64, stride)?;
        effort.spend(((length - index as usize) * stride + added) * size_of::<Slot>())?;
        self.grow(list, count.max(0) as u64)?;
        if let Some(list) = self.own(list) {
            list.slots[index as usize * stride..].rotate_right(added);
        }
        Ok(())
    }

    /// Takes out `count` items from `index` on, or as many as there are.
    pub(crate) fn remove_items(
        &mut self,
        list: Slot,
        index: Slot,
        count: i64,
        effort: &mut Effort,
    ) -> Result<(), Trouble> {
        let Some(list) = self.own(list).filter(|_| count > 0) else { return Ok(()) };
        if index >= list.length as u64 {
            return Err(Trouble::NO_ITEM);
        }
        let items = index as usize..(index + count as u64).min(list.length as u64) as usize;
        effort.spend((list.length - items.end) * list.stride * size_of::<Slot>() + list.keys.bytes())?;
        list.slots.drain(items.start * list.stride..items.end * list.stride);
        list.length -= items.len();
        let before = list.keys.bytes();
        list.keys.remove(items);
        self.bytes -= before - list.keys.bytes();
        Ok(())
    }

    /// Adds those of a range of another list's items that it has, or of its own.
    pub(crate) fn extend(
        &mut self,
        list: Slot,
        source: Slot,
        items: std::ops::Range<i64>,
        effort: &mut Effort,
    ) -> Result<(), Trouble> {
        let (from, first) = (self.list(source), self.length(list));
        let [start, end] = [items.start, items.end].map(|it| it.clamp(0, from.length as i64) as usize);
        if start >= end || from.layout != self.list(list).layout || self.list(list).shared {
            return Ok(());
        }
        let (slots, at) = (start * from.stride..end * from.stride, first * from.stride);
        effort.spend(slots.len() * size_of::<Slot>())?;
        self.grow(list, (end - start) as u64)?;
        match self.lists.get_disjoint_mut([list as usize, source as usize]) {
            Ok([list, source]) => list.slots[at..].copy_from_slice(&source.slots[slots]),
            Err(_) => self.lists[list as usize].slots.copy_within(slots, at),
        }
        self.share_items(list, first);
        Ok(())
    }

    /// Orders a list by another that has a key for each item. Items with equal keys keep their order.
    pub(crate) fn sort(
        &mut self,
        list: Slot,
        keys: Slot,
        descending: bool,
        effort: &mut Effort,
    ) -> Result<(), Trouble> {
        let (length, stride, room) = (self.length(list), self.list(list).stride, self.list(list).room);
        if self.list(list).shared || length < 2 || self.length(keys) != length {
            return Ok(());
        }
        let mut order = std::mem::take(&mut self.spare.indexes);
        let (slots, kinds) = (self.slots(keys), &self.program.layout(self.list(keys).layout).slots);
        let weights = kinds.iter().cycle().zip(slots).map(|(&kind, &slot)| self.weight(kind, slot) + size_of::<Slot>());
        effort.spend(weights.fold(0, usize::saturating_add).saturating_mul(length.ilog2() as usize))?;

        let key = |item: u32| &slots[item as usize * kinds.len()..][..kinds.len()];
        order.extend(0..length as u32);
        order.sort_unstable_by(|&a, &b| {
            let mut orders = kinds.iter().zip(key(a)).zip(key(b)).map(|((&kind, &a), &b)| self.order(kind, a, b));
            let order = orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal);
            (if descending { order.reverse() } else { order }).then(a.cmp(&b))
        });
        let (mut sorted, slots) = (self.spare.list(room), &mut self.lists[list as usize].slots);
        order.drain(..).for_each(|item| sorted.extend_from_slice(&slots[item as usize * stride..][..stride]));
        self.spare.keep_list(std::mem::replace(slots, sorted));
        self.spare.indexes = order;
        Ok(())
    }
}
