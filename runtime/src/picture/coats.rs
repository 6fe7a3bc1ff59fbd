//! What draws: the components of an object, and the systems that cover the whole screen.

use spindle_formats::pack;
use spindle_formats::schema::Component;

use super::draw_list::DrawList;
use super::geometry::Area;
use super::pen::Pen;
use super::sprites::Face;
use super::{particles, real_time, shapes, sprites};
use crate::game::Game;
use crate::state::State;
use crate::world::{ObjectKey, Parts, World};
use crate::{text, ui};

/// Draws one component of an object, in the object's own pixels.
type Coat = fn(&State, ObjectKey, &mut Pen);

/// Draws in front of all objects. It is told how far the frame is on its way from the tick before to the last.
type Cover = fn(&State, f64, &mut DrawList);

/// The components that draw, from back to front on one object. One that is not listed here costs a frame nothing.
const COATS: &[(Component, Coat)] = &[
    (Component::Tiles, crate::tiles::draw),
    (Component::Panel, ui::draw_panel),
    (Component::Button, ui::draw_button),
    (Component::Bar, ui::draw_bar),
    (Component::Slider, ui::draw_slider),
    (Component::Toggle, ui::draw_toggle),
    (Component::TextField, ui::draw_text_field),
    (Component::Label, ui::draw_label),
    (Component::Box, sprites::draw_box),
    (Component::Shape, shapes::draw),
    (Component::Sprite, sprites::draw),
    (Component::Particles, particles::draw),
    (Component::Text, text::draw),
];

/// From back to front.
pub(super) const COVERS: &[Cover] = &[fades, crate::rooms::cover];

/// Some of [`COATS`], a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coats(u16);

const _: () = assert!(COATS.len() <= u16::BITS as usize);

impl Coats {
    pub(crate) fn of(object: &pack::Object) -> Self {
        let bit = |part: &pack::Part| COATS.iter().position(|&(component, _)| component == part.component);
        Self(object.parts.iter().filter_map(bit).fold(0, |bits, bit| bits | 1 << bit))
    }

    /// All that an object with these coats draws, if that is one quad.
    pub(crate) fn face(self, parts: &Parts, game: &Game, key: ObjectKey) -> Option<Face> {
        match self.0.is_power_of_two().then(|| COATS[self.0.ilog2() as usize].0)? {
            Component::Sprite => parts.sprites.get(key)?.face(game),
            Component::Box => parts.boxes.get(key).map(|part| Face::of_box(part.size, part.color)),
            _ => None,
        }
    }

    pub(super) fn draw(self, state: &State, key: ObjectKey, pen: &mut Pen) {
        let rank = pen.list.order.rank();
        for (_, (_, draw)) in COATS.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 != 0) {
            pen.list.order.begin(rank, pen.list.made.len());
            draw(state, key, pen);
        }
    }
}

fn fades(state: &State, blend: f64, list: &mut DrawList) {
    for (color, amount) in [state.visuals.fade, state.visuals.glare].map(|fade| fade.at(real_time(state, blend))) {
        list.fade(color, amount);
    }
}

/// The rectangle around an object's sprite, box, shape, text and UI element, in its own pixels.
pub(crate) fn extent(world: &World, key: ObjectKey) -> Option<Area> {
    let Parts { boxes, shapes, sprites, texts, elements, .. } = &world.parts;
    let extents = [
        boxes.get(key).map(|part| Area::centered(part.size.abs())),
        shapes.get(key).and_then(|shape| shape.extent()),
        sprites.get(key).and_then(|sprite| sprite.extent(world.game())),
        texts.get(key).and_then(|text| text.extent(world.game())),
        elements.get(key).map(|element| element.area()),
    ];
    extents.into_iter().flatten().reduce(Area::union)
}
