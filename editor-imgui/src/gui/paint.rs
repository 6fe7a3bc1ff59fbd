//! Painting shapes and text into the current window.

use std::borrow::Cow;

use glam::Vec2;
use imgui::{DrawListMut, Font};

use super::fonts::Icon;
use super::theme::Rgba;
use super::{Gui, raw};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub(crate) fn sized(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub(crate) fn around(center: Vec2, reach: f32) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    pub(crate) fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub(crate) fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The point `inset` from the left edge, half way down.
    pub(crate) fn left(self, inset: f32) -> Vec2 {
        Vec2::new(self.min.x + inset, self.center().y)
    }

    pub(crate) fn right(self, inset: f32) -> Vec2 {
        Vec2::new(self.max.x - inset, self.center().y)
    }
}

/// The point of a cubic Bézier curve that is `t` along it.
pub(crate) fn bezier([a, b, c, d]: [Vec2; 4], t: f32) -> Vec2 {
    let middle = b.lerp(c, t);
    a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
}

/// No line on screen has more characters than this, so no more are measured.
const LONGEST_LINE: usize = 400;

impl Gui<'_> {
    fn font(&self, size: f32) -> &Font {
        self.ui.fonts().get_font(self.fonts.at_least(size)).expect("the fonts were baked into this context's atlas")
    }

    pub(crate) fn width_of(&self, text: &str, size: f32) -> f32 {
        raw::text_width(self.font(size), size, text)
    }

    /// The first line of `text`, cut with an ellipsis where it is wider than `room`.
    pub(crate) fn fitted<'t>(&self, text: &'t str, size: f32, room: f32) -> Cow<'t, str> {
        let line = &text[..text.floor_char_boundary(LONGEST_LINE)];
        let line = line.lines().next().unwrap_or_default();
        if line.len() == text.len() && self.width_of(line, size) <= room + 0.5 {
            return text.into();
        }
        let room = room - self.width_of("…", size);
        let ends: Vec<_> = line.char_indices().map(|(start, c)| start + c.len_utf8()).collect();
        let fitting = ends.partition_point(|&end| self.width_of(&line[..end], size) <= room);
        format!("{}…", &line[..fitting.checked_sub(1).map_or(0, |last| ends[last])]).into()
    }

    /// Paints a line of text that begins at `left`, which is half way down it.
    pub(crate) fn write(&self, left: Vec2, size: f32, color: Rgba, text: &str) {
        raw::text(self, self.font(size), size, (left - Vec2::Y * size / 2.0).round(), color, text);
    }

    /// Paints a line of text that ends at `right`, and gives its width.
    pub(crate) fn write_before(&self, right: Vec2, size: f32, color: Rgba, text: &str) -> f32 {
        let width = self.width_of(text, size);
        self.write(right - Vec2::X * width, size, color, text);
        width
    }

    pub(crate) fn write_centered(&self, center: Vec2, size: f32, color: Rgba, text: &str) {
        self.write(center - Vec2::X * self.width_of(text, size) / 2.0, size, color, text);
    }

    pub(crate) fn icon(&self, center: Vec2, size: f32, color: Rgba, icon: Icon) {
        self.write_centered(center, size, color, icon.glyph().encode_utf8(&mut [0; 4]));
    }

    /// None for a rectangle whose size is no number: imgui would round its corners by that, and read outside a table.
    fn list_for(&self, rect: Rect) -> Option<DrawListMut<'_>> {
        rect.size().is_finite().then(|| self.get_window_draw_list())
    }

    pub(crate) fn fill(&self, rect: Rect, color: Rgba, rounding: f32) {
        let Some(list) = self.list_for(rect) else { return };
        list.add_rect(rect.min.to_array(), rect.max.to_array(), color).rounding(rounding).filled(true).build();
    }

    pub(crate) fn outline(&self, rect: Rect, color: Rgba, rounding: f32, thickness: f32) {
        let Some(list) = self.list_for(rect) else { return };
        list.add_rect(rect.min.to_array(), rect.max.to_array(), color).rounding(rounding).thickness(thickness).build();
    }

    pub(crate) fn line(&self, points: impl IntoIterator<Item = Vec2>, color: Rgba, thickness: f32) {
        let points = points.into_iter().map(|point| point.to_array()).collect();
        self.get_window_draw_list().add_polyline(points, color).thickness(thickness).build();
    }

    /// Fills a convex shape, whose corners go clockwise.
    pub(crate) fn polygon(&self, corners: impl IntoIterator<Item = Vec2>, color: Rgba) {
        let corners = corners.into_iter().map(|point| point.to_array()).collect();
        self.get_window_draw_list().add_polyline(corners, color).filled(true).build();
    }

    pub(crate) fn disc(&self, center: Vec2, radius: f32, color: Rgba) {
        self.get_window_draw_list().add_circle(center.to_array(), radius, color).filled(true).build();
    }
}
