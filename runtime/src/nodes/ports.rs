//! The Rust types that a node's ports can have.

use glam::DVec2;
use smallvec::SmallVec;
use spindle_formats::schema::Property;
use spindle_formats::{AssetKind, Choices, Color, Type};
use spindle_vm::{Heap, Slot, Trouble};

use super::{Asset, Draft};
use crate::game::Game;
use crate::world::ObjectKey;

pub(crate) trait FromSlots<'a>: Sized {
    /// None for an input that takes any type.
    fn ty() -> Option<Type>;

    fn read(reader: &mut Reader<'_, 'a>) -> Self;
}

pub(crate) trait ToSlots {
    /// None for a [`Signal`].
    fn ty() -> Option<Type>;

    fn write(self, writer: &mut Writer);
}

/// A type that a node can both take and give.
pub(crate) trait Plain: Copy + ToSlots + for<'a> FromSlots<'a> {}

impl<T: Copy + ToSlots + for<'a> FromSlots<'a>> Plain for T {}

const ONLY_NUMBERS: &str = "a formula has neither texts nor lists";

/// Where the slots of one call lie.
#[derive(Clone, Copy)]
pub(crate) struct Places {
    pub next: usize,
    pub stride: usize,
}

impl Places {
    pub(crate) const IN_A_ROW: Self = Self { next: 0, stride: 1 };

    #[inline(always)]
    fn take(&mut self) -> usize {
        self.next += self.stride;
        self.next - self.stride
    }
}

pub(crate) struct Reader<'s, 'a> {
    slots: &'s [Slot],
    places: Places,
    run: Option<(&'a Heap, &'s Game)>,
    /// The node's setting, once that has been read.
    property: Option<Property>,
}

pub(crate) struct Writer<'a> {
    slots: &'a mut [Slot],
    places: Places,
    run: Option<(&'a mut Heap, &'a Draft)>,
    pub outcome: Result<(), Trouble>,
}

impl<'s, 'a> Reader<'s, 'a> {
    pub(crate) fn new(slots: &'s [Slot], heap: &'a Heap, game: &'s Game) -> Self {
        Self { run: Some((heap, game)), ..Self::of_numbers(slots, Places::IN_A_ROW) }
    }

    #[inline(always)]
    pub(crate) fn of_numbers(slots: &'s [Slot], places: Places) -> Self {
        Self { slots, places, run: None, property: None }
    }

    pub(super) fn heap(&self) -> &'a Heap {
        self.run.expect(ONLY_NUMBERS).0
    }

    pub(super) fn game(&self) -> &'s Game {
        self.run.expect(ONLY_NUMBERS).1
    }

    #[inline(always)]
    pub(crate) fn slot(&mut self) -> Slot {
        self.slots.get(self.places.take()).copied().unwrap_or(0)
    }

    pub(crate) fn text(&mut self) -> &'a str {
        self.heap().text(self.slot())
    }

    pub(super) fn slots_left(&self) -> usize {
        self.slots.len().saturating_sub(self.places.next)
    }
}

impl<'a> Writer<'a> {
    pub(crate) fn new(slots: &'a mut [Slot], heap: &'a mut Heap, draft: &'a Draft) -> Self {
        Self { slots, places: Places::IN_A_ROW, run: Some((heap, draft)), outcome: Ok(()) }
    }

    #[inline(always)]
    pub(crate) fn of_numbers(slots: &'a mut [Slot], places: Places) -> Self {
        Self { slots, places, run: None, outcome: Ok(()) }
    }

    pub(super) fn heap(&mut self) -> &mut Heap {
        self.run.as_mut().expect(ONLY_NUMBERS).0
    }

    pub(super) fn draft(&self) -> &'a Draft {
        self.run.as_ref().expect(ONLY_NUMBERS).1
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, slot: Slot) {
        if let Some(next) = self.slots.get_mut(self.places.take()) {
            *next = slot;
        }
    }
}

macro_rules! plain {
    ($($rust:ty: $ty:ident, $read:expr, $write:expr;)+) => {$(
        impl FromSlots<'_> for $rust {
            fn ty() -> Option<Type> {
                Some(Type::$ty)
            }

            #[inline]
            fn read(reader: &mut Reader) -> Self {
                $read(reader.slot())
            }
        }

        impl ToSlots for $rust {
            fn ty() -> Option<Type> {
                Some(Type::$ty)
            }

            #[inline]
            fn write(self, writer: &mut Writer) {
                writer.slot($write(self));
            }
        }
    )+};
}

plain! {
    bool: Bool, |slot| slot != 0, Slot::from;
    i64: Int, Slot::cast_signed, i64::cast_unsigned;
    f64: Float, f64::from_bits, f64::to_bits;
    Color: Color, Color::from_slot, Color::to_slot;
    ObjectKey: Object, ObjectKey::from_slot, ObjectKey::to_slot;
}

impl FromSlots<'_> for DVec2 {
    fn ty() -> Option<Type> {
        Some(Type::Vec2)
    }

    #[inline]
    fn read(reader: &mut Reader) -> Self {
        Self::new(f64::read(reader), f64::read(reader))
    }
}

impl ToSlots for DVec2 {
    fn ty() -> Option<Type> {
        Some(Type::Vec2)
    }

    #[inline]
    fn write(self, writer: &mut Writer) {
        self.x.write(writer);
        self.y.write(writer);
    }
}

impl<'a> FromSlots<'a> for &'a str {
    fn ty() -> Option<Type> {
        Some(Type::Text)
    }

    fn read(reader: &mut Reader<'_, 'a>) -> Self {
        reader.text()
    }
}

impl ToSlots for &str {
    fn ty() -> Option<Type> {
        Some(Type::Text)
    }

    fn write(self, writer: &mut Writer) {
        let handle = writer.heap().copy(self);
        writer.slot(handle);
    }
}

/// The nearest number that is allowed. A slider or a speed that overshoots is no mistake.
pub(crate) fn within(allowed: std::ops::RangeInclusive<f64>, number: f64) -> Result<f64, Trouble> {
    if number.is_nan() {
        return Err(Trouble::warning("an input here is not a number (NaN), so nothing happens"));
    }
    Ok(number.clamp(*allowed.start(), *allowed.end()))
}

/// A value of any type, as text.
pub(crate) struct AnyText<'a>(pub &'a str);

impl<'a> FromSlots<'a> for AnyText<'a> {
    fn ty() -> Option<Type> {
        None
    }

    fn read(reader: &mut Reader<'_, 'a>) -> Self {
        Self(reader.text())
    }
}

/// The setting of a node that is about one property. Its type only marks it for the registry.
impl FromSlots<'_> for Property {
    fn ty() -> Option<Type> {
        Some(Type::Choice(&Choices { name: "property", options: &[] }))
    }

    fn read(reader: &mut Reader) -> Self {
        let property = Self::ALL[reader.slot() as usize];
        *reader.property.insert(property)
    }
}

/// The slots of a value that has the type of the node's property.
pub(crate) struct PropertyValue(pub SmallVec<[Slot; 2]>);

impl FromSlots<'_> for PropertyValue {
    fn ty() -> Option<Type> {
        None
    }

    fn read(reader: &mut Reader) -> Self {
        let width = reader.property.map_or(0, |property| property.spec().ty.width());
        Self((0..width).map(|_| reader.slot()).collect())
    }
}

/// What the flow waits for, until [`Store::signal`](spindle_vm::Store::signal) gives it. With 0 it goes on at once.
pub(crate) struct Signal(pub i64);

impl ToSlots for Signal {
    fn ty() -> Option<Type> {
        None
    }

    fn write(self, writer: &mut Writer) {
        self.0.write(writer);
    }
}

/// A reference to an asset, looked up: its index in the pack, none for the empty id, or a warning that holds the id.
pub(crate) struct Reference(Result<Option<u32>, Trouble>);

impl Reference {
    fn read(kind: AssetKind, reader: &mut Reader) -> Self {
        let id = reader.text();
        let unknown = || Trouble::Warning(format!("there is no {} `{id}`", Type::Asset(kind)).into());
        Self(if id.is_empty() { Ok(None) } else { reader.game().find(kind, id).map(Some).ok_or_else(unknown) })
    }

    pub(crate) fn optional(&self) -> Result<Option<u32>, Trouble> {
        self.0.clone()
    }

    pub(crate) fn index(&self) -> Result<u32, Trouble> {
        self.optional()?.ok_or(Trouble::warning("nothing is chosen here, so nothing happens"))
    }
}

macro_rules! references {
    ($($name:ident: $kind:ident),+) => {$(
        pub(crate) struct $name(Reference);

        impl Asset for $name {
            const KIND: AssetKind = AssetKind::$kind;
        }

        impl std::ops::Deref for $name {
            type Target = Reference;

            fn deref(&self) -> &Reference {
                &self.0
            }
        }

        impl FromSlots<'_> for $name {
            fn ty() -> Option<Type> {
                Some(Type::Asset(AssetKind::$kind))
            }

            fn read(reader: &mut Reader) -> Self {
                Self(Reference::read(AssetKind::$kind, reader))
            }
        }
    )+};
}

references!(AnimationAsset: Animation, ImageAsset: Image, SceneAsset: Scene, ObjectAsset: Object, SoundAsset: Sound, TileSetAsset: TileSet, GroupId: Group);
references!(ActionId: Action);
