//! The texts and lists that nodes give.
//!
//! A body reads its inputs where they lie in the heap, so it cannot add to that. It writes in a buffer of the
//! [`Draft`], which goes back there once its content has been copied to the heap. So a steady tick allocates nothing.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use glam::DVec2;
use spindle_formats::{AssetKind, Type, tiles};
use spindle_vm::{Heap, LayoutId, MAX_HEAP_BYTES, MAX_TEXT_BYTES, Slot, TEXT_OVERHEAD, Trouble};

use super::{FromSlots, Reader, ToSlots, Writer};
use crate::game::Game;
use crate::tiles::Search;
use crate::world::{ObjectKey, World};

/// Buffers, which are no state: a clone has none.
#[derive(Debug, Default)]
pub(crate) struct Draft {
    text: RefCell<String>,
    slots: RefCell<Vec<Slot>>,
    pub search: RefCell<Search>,
    /// Those of one map that are in sight.
    pub tiles: RefCell<Vec<(tiles::Cell, tiles::Tile)>>,
}

impl Clone for Draft {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What a node has done beyond reading its inputs and writing its outputs. It counts against the flow's loop rounds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effort(Cell<usize>);

impl Effort {
    /// Looking at an object takes about as long as moving this many bytes.
    const OBJECT: usize = 64;

    pub(crate) fn look_at(&self, objects: usize) {
        self.0.set(self.0.get() + objects * Self::OBJECT);
    }

    pub(crate) fn take(&mut self) -> usize {
        self.0.take()
    }
}

pub(crate) struct NewText(pub String);

pub(crate) struct NewList<T> {
    slots: Vec<Slot>,
    item: PhantomData<T>,
}

/// A list of texts: all their letters, and where each ends.
pub(crate) struct NewTexts(String, Vec<Slot>);

/// The id of an asset. `T` is the type of an input that takes it.
pub(crate) struct NewReference<T>(NewText, PhantomData<T>);

/// A list at an input.
#[derive(Clone)]
pub(crate) struct List<'a, T> {
    slots: &'a [Slot],
    heap: &'a Heap,
    game: Game,
    item: PhantomData<T>,
}

pub(crate) trait Asset {
    const KIND: AssetKind;
}

/// What a [`NewList`] can hold.
pub(crate) trait Item: ToSlots {
    const LAYOUT: LayoutId;

    fn slots(self) -> impl IntoIterator<Item = Slot>;
}

macro_rules! items {
    ($($rust:ty: $layout:ident, |$item:ident| $slots:expr;)+) => {$(
        impl Item for $rust {
            const LAYOUT: LayoutId = LayoutId::$layout;

            fn slots(self) -> impl IntoIterator<Item = Slot> {
                let $item = self;
                $slots
            }
        }
    )+};
}

items! {
    i64: INTS, |int| [int.cast_unsigned()];
    f64: FLOATS, |float| [float.to_bits()];
    DVec2: VEC2S, |vec2| vec2.to_array().map(f64::to_bits);
    ObjectKey: OBJECTS, |object| [object.to_slot()];
}

impl Draft {
    /// A fault, if a text of this many bytes must not be made.
    pub(crate) fn admit(bytes: usize) -> Result<(), Trouble> {
        if bytes <= MAX_TEXT_BYTES { Ok(()) } else { Err(Trouble::text_too_long()) }
    }

    pub(crate) fn blank(&self) -> String {
        let mut text = self.text.take();
        text.clear();
        text
    }

    /// Has a text of `bytes` written, unless that is too long.
    pub(crate) fn text(&self, bytes: usize, write: impl FnOnce(&mut String)) -> Result<NewText, Trouble> {
        Self::admit(bytes)?;
        let mut text = self.blank();
        write(&mut text);
        debug_assert_eq!(text.len(), bytes);
        Ok(NewText(text))
    }

    pub(crate) fn copy(&self, text: &str) -> Result<NewText, Trouble> {
        self.text(text.len(), |new| new.push_str(text))
    }

    pub(crate) fn list<T: Item>(&self, items: impl IntoIterator<Item = T>) -> NewList<T> {
        let mut list = NewList { slots: self.slots.take(), item: PhantomData };
        list.slots.clear();
        items.into_iter().for_each(|item| list.push(item));
        list
    }

    pub(crate) fn texts<'a>(&self, texts: impl Iterator<Item = &'a str> + Clone) -> Result<NewTexts, Trouble> {
        let fits = |sum: usize, text: &str| Some(sum + text.len() + TEXT_OVERHEAD).filter(|&sum| sum <= MAX_HEAP_BYTES);
        let too_many = || Trouble::Fault(format!("these texts would take more than {} MiB", MAX_HEAP_BYTES >> 20));
        texts.clone().try_fold(0, fits).ok_or_else(too_many)?;
        let mut letters = self.blank();
        let ends = self.list(texts.map(|text| {
            letters.push_str(text);
            letters.len() as i64
        }));
        Ok(NewTexts(letters, ends.slots))
    }

    /// A reference to the asset with this index in the pack, or to none.
    pub(crate) fn reference<T: Asset>(&self, game: &Game, index: Option<u32>) -> NewReference<T> {
        let mut id = self.blank();
        id.extend(index.map(|index| game.pack().id(T::KIND, index)));
        NewReference(NewText(id), PhantomData)
    }
}

impl<T: Item> NewList<T> {
    pub(crate) fn push(&mut self, item: T) {
        self.slots.extend(item.slots());
    }
}

impl NewList<ObjectKey> {
    /// Each object once.
    pub(crate) fn in_world_order(mut self, world: &World) -> Self {
        self.slots.sort_unstable_by_key(|&object| world.index(ObjectKey::from_slot(object)));
        self.slots.dedup();
        self
    }
}

impl ToSlots for NewText {
    fn ty() -> Option<Type> {
        Some(Type::Text)
    }

    fn write(self, writer: &mut Writer) {
        self.0.as_str().write(writer);
        writer.draft().text.replace(self.0);
    }
}

impl<T: Asset> ToSlots for NewReference<T> {
    fn ty() -> Option<Type> {
        Some(Type::Asset(T::KIND))
    }

    fn write(self, writer: &mut Writer) {
        self.0.write(writer);
    }
}

impl Writer<'_> {
    fn list(&mut self, layout: LayoutId, slots: Vec<Slot>) {
        let list = self.heap().new_list(layout, &slots).map_err(|trouble| self.outcome = Err(trouble));
        self.slot(list.unwrap_or(0));
        self.draft().slots.replace(slots);
    }
}

impl<T: Item> ToSlots for NewList<T> {
    fn ty() -> Option<Type> {
        T::ty().map(Type::list)
    }

    fn write(self, writer: &mut Writer) {
        writer.list(T::LAYOUT, self.slots);
    }
}

impl ToSlots for NewTexts {
    fn ty() -> Option<Type> {
        Some(Type::list(Type::Text))
    }

    fn write(self, writer: &mut Writer) {
        let (Self(letters, mut slots), mut start) = (self, 0);
        for slot in &mut slots {
            let end = *slot as usize;
            *slot = writer.heap().copy(&letters[std::mem::replace(&mut start, end)..end]);
        }
        writer.list(LayoutId::TEXTS, slots);
        writer.draft().text.replace(letters);
    }
}

impl<'a, T: FromSlots<'a>> FromSlots<'a> for List<'a, T> {
    fn ty() -> Option<Type> {
        T::ty().map(Type::list)
    }

    fn read(reader: &mut Reader<'_, 'a>) -> Self {
        Self {
            slots: reader.heap().slots(reader.slot()),
            heap: reader.heap(),
            game: reader.game().clone(),
            item: PhantomData,
        }
    }
}

impl<T> List<'_, T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }
}

impl<'a, T: FromSlots<'a>> Iterator for List<'a, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let mut reader = Reader::new(self.slots, self.heap, &self.game);
        let item = (!self.slots.is_empty()).then(|| T::read(&mut reader));
        self.slots = &self.slots[self.slots.len() - reader.slots_left()..];
        item
    }
}
