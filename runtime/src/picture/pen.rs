//! What every system draws with: a pen that adds quads to the list, in an object's own pixels and at its depth.

use glam::{DAffine2, DMat2, DVec2};
use spindle_formats::Color;
use spindle_formats::drawing::Blend;

use super::draw_list::{DrawList, Ink, MOST_QUADS, Paint, Quad, narrow};
use super::geometry::{Area, Borders, Flips, Frame};
use super::order::Rank;
use crate::camera::Lens;

/// One drawing layer, of the world or of the screen, as this frame shows it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    pub to_screen: DAffine2,
    /// What that scales each axis by, unless it turns them.
    pub zoom: Option<DVec2>,
    /// How far the screen moves things for each unit of parallax that they lack.
    pub drift: DMat2,
    pub y_sort: bool,
}

impl Band {
    const SCREEN: Self = Self { to_screen: DAffine2::IDENTITY, zoom: None, drift: DMat2::ZERO, y_sort: false };

    /// What a lens shows without any parallax.
    pub(super) fn rigid(lens: Lens) -> Self {
        let to_screen = lens.transform();
        let DMat2 { x_axis, y_axis } = to_screen.matrix2;
        let zoom = (x_axis.y == 0.0 && y_axis.x == 0.0).then_some(DVec2::new(x_axis.x, y_axis.y));
        Self { to_screen, zoom, ..Self::SCREEN }
    }

    /// The part of a rank that comes from standing at this y.
    #[inline]
    pub(super) fn y(&self, y: f64) -> i32 {
        if self.y_sort { Rank::y(y) } else { 0 }
    }

    pub(super) fn drifting(lens: Lens) -> Self {
        let rigid = Self::rigid(lens);
        Self { drift: rigid.to_screen.matrix2 * DMat2::from_diagonal(lens.travel()), ..rigid }
    }
}

/// It leaves out what is out of sight or not finite, and gives all else its object's opacity and flash.
pub struct Pen<'a> {
    pub(super) list: &'a mut DrawList,
    pub(super) band: &'a Band,
    /// From its pixels to the screen's.
    pub(super) transform: DAffine2,
    pub(super) ink: Ink,
    /// The part of the screen that it may draw on, if it is kept within one.
    pub(super) clip: Option<Area>,
}

impl DrawList {
    /// A pen in the screen's pixels that draws in front of all that is there.
    pub fn pen(&mut self) -> Pen<'_> {
        Pen { list: self, band: &Band::SCREEN, transform: DAffine2::IDENTITY, ink: Ink::PLAIN, clip: None }
    }

    /// Covers the screen with a color, from not at all at 0 to wholly at 1.
    pub fn fade(&mut self, color: Color, amount: f64) {
        let screen = self.screen();
        self.pen().faded(amount).fill(screen, color);
    }

    /// Covers the stripe of the screen between two points on the way across it in `direction`, from 0 to 1.
    pub fn wipe(&mut self, color: Color, direction: DVec2, [from, to]: [f64; 2]) {
        let (screen, along) = (self.screen(), direction.normalize_or(DVec2::X));
        let turn = DAffine2::from_cols(along, along.perp(), DVec2::ZERO);
        let Area { min, max } = screen.transformed(&turn.inverse());
        let [from, to] = [from, to].map(|amount| min.x + (max.x - min.x) * amount);
        if from < to {
            self.pen().within(turn).fill(Area { min: min.with_x(from), max: max.with_x(to) }, color);
        }
    }

    fn screen(&self) -> Area {
        Area::sized(DVec2::ZERO, self.size.as_dvec2())
    }
}

impl Pen<'_> {
    fn with(&mut self, transform: DAffine2, ink: Ink) -> Pen<'_> {
        Pen { list: self.list, band: self.band, transform, ink, clip: self.clip }
    }

    /// A pen whose pixels `transform` leads to this one's.
    pub fn within(&mut self, transform: DAffine2) -> Pen<'_> {
        self.with(self.transform * transform, self.ink)
    }

    /// A pen that draws in the world, or on the screen for an object that is there.
    pub fn in_world(&mut self) -> Pen<'_> {
        self.with(self.band.to_screen, self.ink)
    }

    /// A pen whose opacity is multiplied with this, from 0 to 1.
    pub fn faded(&mut self, opacity: f64) -> Pen<'_> {
        let opacity = if opacity > 0.0 { opacity.min(1.0) as f32 } else { 0.0 };
        self.with(self.transform, Ink { opacity: self.ink.opacity * opacity, ..self.ink })
    }

    pub fn blended(&mut self, blend: Blend) -> Pen<'_> {
        self.with(self.transform, Ink { blend, ..self.ink })
    }

    /// A pen whose layer's parallax is multiplied with this.
    pub fn with_parallax(&mut self, parallax: DVec2) -> Pen<'_> {
        self.with(DAffine2::from_translation(self.band.drift * (1.0 - parallax)) * self.transform, self.ink)
    }

    /// The smallest rectangle of its pixels that holds all that is seen. None if it is scaled to nothing, or not finite.
    pub fn visible(&self) -> Option<Area> {
        let back = Some(self.transform).filter(|it| it.matrix2.determinant().is_normal())?.inverse();
        Some(self.clip.unwrap_or(self.list.screen()).transformed(&back))
            .filter(|area| back.is_finite() && area.size().is_finite())
    }

    /// How many of the screen's pixels one of its own is long, on average.
    pub fn scale(&self) -> f64 {
        self.transform.matrix2.determinant().abs().sqrt()
    }

    /// How much of a tick the frame is behind the run, from 0 to 1.
    pub fn lag(&self) -> f64 {
        self.list.lag
    }

    /// Whether its layer sorts by y.
    pub fn sorts_by_y(&self) -> bool {
        self.band.y_sort
    }

    /// On a layer with y sorting, has what is drawn from now on sorted as if the object stood at this point.
    pub fn sort_at(&mut self, point: DVec2) {
        if self.band.y_sort && self.clip.is_none() {
            let place = self.band.to_screen.inverse().transform_point2(self.transform.transform_point2(point));
            self.list.order.begin(Rank { y: Rank::y(place.y), ..self.list.order.rank() }, self.list.made.len());
        }
    }

    /// Keeps what `draw` draws within the upright part of the screen around `area`.
    pub fn clipped(&mut self, area: Area, draw: impl FnOnce(&mut Pen)) {
        let (outer, screen) = (self.clip, self.list.screen());
        let clip = area.transformed(&self.transform).intersection(outer.unwrap_or(screen));
        if clip.size().min_element() > 0.0 && self.list.made.len() < MOST_QUADS - 1 {
            self.clip_to(clip);
            draw(&mut Pen { clip: Some(clip), ..self.with(self.transform, self.ink) });
            self.list.made.truncate(MOST_QUADS - 1);
            self.clip_to(outer.unwrap_or(screen));
        }
    }

    fn clip_to(&mut self, Area { min, max }: Area) {
        let corners = [min, min.with_x(max.x), min.with_y(max.y), max].map(narrow);
        self.list.made.push(Quad { corners, paint: Paint::Clip, ..Quad::default() });
    }

    #[inline]
    pub(super) fn add(&mut self, area: Area, quad: Quad, color: Color) {
        let quad = self.ink.apply(quad, color);
        if quad.color[3] > 0 {
            self.list.place(&self.transform, area, quad);
        }
    }

    /// A rectangle with hard edges, so that two which touch leave no seam.
    pub fn fill(&mut self, area: Area, color: Color) {
        self.add(area, Quad::default(), color);
    }

    /// Stretches a frame over `area`. Two areas that share an edge leave no seam, and no pixel beside the frame shows.
    #[inline]
    pub fn image(&mut self, frame: Frame, area: Area, tint: Color) {
        self.add(area, Quad::of(Paint::Image, frame), tint);
    }

    /// As [`Self::image`], mirrored within its area.
    #[inline]
    pub fn tile(&mut self, frame: Frame, area: Area, flips: Flips, tint: Color) {
        let (index, mirrored) = (self.list.made.len(), glam::BVec2::new(flips.x, flips.y));
        let area =
            Area { min: DVec2::select(mirrored, area.max, area.min), max: DVec2::select(mirrored, area.min, area.max) };
        self.image(frame, area, tint);
        if let Some(quad) = self.list.made.get_mut(index).filter(|_| flips.diagonal) {
            quad.corners.swap(1, 2);
        }
    }

    /// Repeats a frame over `area`, at its own size. One of the repeats has its top left corner at `origin`.
    pub fn tiled(&mut self, frame: Frame, area: Area, origin: DVec2, tint: Color) {
        // Only the repeats that are seen, so that the numbers stay small however far the pattern goes.
        let repeat_at = |point: DVec2| origin + ((point - origin) / frame.extent()).floor() * frame.extent();
        let repeats = |Area { min, max }| Area { min: repeat_at(min), max: repeat_at(max) + frame.extent() };
        let seen = self.visible().map(|visible| area.intersection(repeats(visible)));
        let Some(area) = seen.filter(|area| area.size().min_element() > 0.0) else { return };
        let from = ((area.min - origin) / frame.extent()).fract_gl();
        let ([left, top], [right, bottom]) = (narrow(from), narrow(from + area.size() / frame.extent()));
        self.add(area, Quad { detail: [left, top, right, bottom], ..Quad::of(Paint::Tiled, frame) }, tint);
    }

    /// Stretches a frame over `area`, but not its corners, and its edges only along their length. Where the area is too
    /// small for the borders, they shrink.
    pub fn nine_slice(&mut self, frame: Frame, borders: Borders, area: Area, tint: Color) {
        let [columns, rows] = [0, 1].map(|axis| {
            let (corner, length) = (frame.corner[axis], frame.size[axis]);
            // At least one pixel is left to stretch.
            let room = length.saturating_sub(1);
            let near = (borders.top_left[axis] as u16).min(room);
            let far = (borders.bottom_right[axis] as u16).min(room - near);
            let (min, max) = (area.min[axis], area.max[axis]);
            let shrink = ((max - min) / f64::from((near + far).max(1))).clamp(-1.0, 1.0);
            let first = min + f64::from(near) * shrink;
            let second = if shrink.abs() < 1.0 { first } else { max - f64::from(far) * shrink };
            [(0, near, min, first), (near, length - near - far, first, second), (length - far, far, second, max)]
                .map(|(offset, length, from, to)| (corner.saturating_add(offset), length, from, to))
        });
        let shows = |&(_, length, from, to): &(u16, u16, f64, f64)| length > 0 && from != to;
        for (y, height, top, bottom) in rows.into_iter().filter(shows) {
            for (x, width, left, right) in columns.into_iter().filter(shows) {
                let area = Area { min: DVec2::new(left, top), max: DVec2::new(right, bottom) };
                self.image(Frame { corner: [x, y], size: [width, height], ..frame }, area, tint);
            }
        }
    }

    /// A line around what [`Self::image`] would show, `width` pixels of the image wide.
    pub fn outline(&mut self, frame: Frame, area: Area, width: f64, color: Color) {
        let beyond = width.min(spindle_formats::drawing::WIDEST_OUTLINE) / frame.extent();
        let [x, y] = narrow(beyond);
        let quad = Quad { detail: [-x, -y, 1.0 + x, 1.0 + y], ..Quad::of(Paint::Outline, frame) };
        self.add(area.grown(area.size() * beyond), quad, color);
    }

    /// One glyph of a font, with its origin on the baseline at `origin`, and an em of `size` pixels. The renderer
    /// rasterizes it at the size that it has in the window. With an `outline` above 0, it is a line along the glyph's
    /// edge that reaches that many pixels to each side.
    pub fn glyph(&mut self, font: u32, glyph: u16, origin: DVec2, size: f64, outline: f64, color: Color) {
        /// No glyph reaches further from its origin, in ems.
        const REACH: f32 = 4.0;
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
            .map(|corner| narrow(self.transform.transform_point2(origin + corner * size)));
        let (source, detail) = ([glyph, 0, 0, 0], [(outline / size) as f32; 4]);
        let quad = Quad { paint: Paint::Glyph, image: font, source, detail, corners, ..Quad::default() };
        let quad = self.ink.apply(quad, color);
        if quad.color[3] > 0 {
            self.list.add_near(quad.size().max_element() * REACH, quad);
        }
    }
}
