//! The types that a component's fields can have, each with its way to and from a property's value.

use glam::DVec2;
use spindle_formats::drawing::{Blend, ShapeKind, SpriteKind};
use spindle_formats::{Color, Datum, Type, Word};

use crate::game::Game;

/// A field that holds a property of the type `ty`. A value of another type leaves it as it is.
pub(crate) trait Held {
    fn get<'a>(&'a self, game: &'a Game, ty: &Type) -> Datum<'a>;
    fn set(&mut self, game: &Game, ty: &Type, value: Datum);
}

macro_rules! held {
    ($($field:ty => $variant:ident),+) => {$(
        impl Held for $field {
            fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
                Datum::$variant((*self).into())
            }

            fn set(&mut self, _: &Game, _: &Type, value: Datum) {
                if let Datum::$variant(value) = value {
                    *self = value.into();
                }
            }
        }
    )+};
}

held!(bool => Bool, i64 => Int, f64 => Float, DVec2 => Vec2, Color => Color);

macro_rules! held_as_word {
    ($($field:ty),+) => {$(
        impl Held for $field {
            fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
                Datum::Text(self.word())
            }

            fn set(&mut self, _: &Game, _: &Type, value: Datum) {
                if let Datum::Text(word) = value {
                    *self = Self::named(word).unwrap_or(*self);
                }
            }
        }
    )+};
}

held_as_word!(Blend, ShapeKind, SpriteKind);

impl Held for String {
    fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
        Datum::Text(self)
    }

    fn set(&mut self, _: &Game, _: &Type, value: Datum) {
        if let Datum::Text(text) = value {
            text.clone_into(self);
        }
    }
}

/// An asset by its index among the pack's of its kind. An id that names nothing is none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AssetIndex(pub Option<u32>);

impl Held for AssetIndex {
    fn get<'a>(&'a self, game: &'a Game, ty: &Type) -> Datum<'a> {
        Datum::Text(if let (&Type::Asset(kind), Some(index)) = (ty, self.0) { game.pack().id(kind, index) } else { "" })
    }

    fn set(&mut self, game: &Game, ty: &Type, value: Datum) {
        if let (&Type::Asset(kind), Datum::Text(id)) = (ty, value) {
            self.0 = game.find(kind, id);
        }
    }
}

/// One of the words of a choice.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chosen(pub &'static str);

impl Held for Chosen {
    fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
        Datum::Text(self.0)
    }

    fn set(&mut self, _: &Game, ty: &Type, value: Datum) {
        if let (Type::Choice(choices), Datum::Text(word)) = (ty, value) {
            self.0 = choices.options.iter().find(|&&option| option == word).unwrap_or(&self.0);
        }
    }
}
