//! Sprites and boxes.

use glam::{BVec2, DAffine2, DVec2, Vec2};
use spindle_formats::Color;
use spindle_formats::drawing::{Blend, SpriteKind};

use super::draw_list::{DrawList, Ink, Paint, Quad};
use super::geometry::{Area, Borders, Frame};
use super::pen::Pen;
use crate::game::Game;
use crate::state::State;
use crate::world::{ObjectKey, Sprite};

/// A box or a plain sprite, worked out as far as it can be without knowing where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    frame: Frame,
    area: [Vec2; 2],
    color: Color,
    paint: Paint,
    blend: Blend,
}

impl Face {
    pub(super) fn of_box(size: DVec2, color: Color) -> Self {
        let half = size.as_vec2() / 2.0;
        Self { frame: Frame::default(), area: [-half, half], color, paint: Paint::Fill, blend: Blend::Normal }
    }

    #[inline(always)]
    fn quad(&self, ink: Ink) -> Option<Quad> {
        let quad = Ink { blend: self.blend, ..ink }.apply(Quad::of(self.paint, self.frame), self.color);
        (quad.color[3] > 0).then_some(quad)
    }

    #[inline(always)]
    pub(super) fn draw(&self, list: &mut DrawList, transform: &DAffine2, ink: Ink) {
        if let Some(quad) = self.quad(ink) {
            list.place(transform, Area { min: self.area[0].as_dvec2(), max: self.area[1].as_dvec2() }, quad);
        }
    }

    /// Like [`Self::draw`] to the last bit, for a transform that only scales and moves.
    #[inline(always)]
    pub(super) fn draw_upright(&self, list: &mut DrawList, origin: DVec2, scale: DVec2, ink: Ink) {
        if let Some(quad) = self.quad(ink) {
            list.place_upright(self.area.map(|corner| (scale * corner.as_dvec2() + origin).as_vec2()), quad);
        }
    }
}

impl Sprite {
    /// The part of its image that it shows, and the area that this covers before it is flipped.
    fn layout(&self, game: &Game) -> Option<(Frame, Area)> {
        let image = self.image.0?;
        let whole = Frame::whole(image, game.pack().images[image as usize].size);
        let region = whole.part(self.region_corner, self.region_size);
        let frame = region.cell([self.columns, self.rows], self.spacing, self.frame);
        let size = DVec2::select(self.size.cmpgt(DVec2::ZERO), self.size, frame.extent());
        Some((frame, Area::sized(-self.pivot * size, size)))
    }

    fn mirror(&self) -> DVec2 {
        DVec2::select(BVec2::new(self.flip_x, self.flip_y), DVec2::NEG_ONE, DVec2::ONE)
    }

    pub(super) fn extent(&self, game: &Game) -> Option<Area> {
        Some(self.layout(game)?.1.transformed(&DAffine2::from_scale(self.mirror())))
    }

    /// None unless it is one quad.
    pub(super) fn face(&self, game: &Game) -> Option<Face> {
        let is_one_quad = self.kind == SpriteKind::Plain && self.outline_width <= 0.0 && self.parallax == DVec2::ONE;
        let (frame, Area { min, max }) = self.layout(game).filter(|_| is_one_quad)?;
        let area = [min, max].map(|corner| (corner * self.mirror()).as_vec2());
        Some(Face { frame, area, color: self.tint, paint: Paint::Image, blend: self.blend })
    }
}

pub(super) fn draw_box(state: &State, key: ObjectKey, pen: &mut Pen) {
    if let Some(part) = state.world.parts.boxes.get(key) {
        pen.fill(Area::centered(part.size), part.color);
    }
}

pub(super) fn draw(state: &State, key: ObjectKey, pen: &mut Pen) {
    let Some(sprite) = state.world.parts.sprites.get(key) else { return };
    let Some((frame, area)) = sprite.layout(&state.game) else { return };
    let mut pen = pen.with_parallax(sprite.parallax);
    let mut pen = pen.within(DAffine2::from_scale(sprite.mirror()));
    if sprite.kind == SpriteKind::Plain && sprite.outline_width > 0.0 {
        pen.faded(f64::from(sprite.tint.0[3]) / 255.0).outline(frame, area, sprite.outline_width, sprite.outline_color);
    }
    let mut pen = pen.blended(sprite.blend);
    match sprite.kind {
        SpriteKind::Plain => pen.image(frame, area, sprite.tint),
        SpriteKind::NineSlice => {
            let borders = Borders { top_left: sprite.border_top_left, bottom_right: sprite.border_bottom_right };
            pen.nine_slice(frame, borders, area, sprite.tint);
        }
        SpriteKind::Tiled => {
            let beyond = DVec2::select(BVec2::new(sprite.endless_x, sprite.endless_y), DVec2::INFINITY, DVec2::ZERO);
            pen.tiled(frame, area.grown(beyond), area.min + sprite.scroll, sprite.tint);
        }
    }
}
