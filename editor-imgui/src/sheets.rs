//! An image that is cut into equal frames: a sprite's sheet, or a tile set's.

use glam::{UVec2, Vec2};
use spindle_formats::documents::TileSet;
use spindle_formats::{Documents, Value};
use spindle_runtime::Frame;

use crate::gui::images::Image;
use crate::gui::{Gui, Rect};

#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    image: Image,
    /// How many frames there are across and down.
    pub grid: UVec2,
    /// The first frame's pixels.
    cut: Rect,
    spacing: f32,
    /// The frame that stands for it.
    pub first: u32,
}

impl Sheet {
    /// The whole image, as one frame.
    pub(crate) fn of_image(gui: &Gui, documents: &Documents, file: &str) -> Option<Self> {
        let image = gui.image(documents.media.get(file)?)?;
        Some(Self { image, grid: UVec2::ONE, cut: Rect::sized(Vec2::ZERO, image.size), spacing: 0.0, first: 0 })
    }

    /// That of the sprite of an object asset, or of a container's root.
    pub(crate) fn of_asset(gui: &Gui, documents: &Documents, file: &str) -> Option<Self> {
        let values =
            documents.objects.get(file).map(|it| &it.values).or(documents.containers.get(file).map(|it| &it.values))?;
        let whole = Self::of_image(gui, documents, values.get(&["sprite", "image"])?.as_text()?)?;
        let number = |key| values.get(&["sprite", key]).and_then(Value::as_number).unwrap_or_default() as u32;
        let pair = |key| values.get(&["sprite", key]).and_then(Value::as_vec2).unwrap_or_default().into();
        let region =
            Frame::whole(0, whole.image.size.as_uvec2().into()).part(pair("region_corner"), pair("region_size"));
        let grid = UVec2::new(number("columns"), number("rows")).clamp(UVec2::ONE, region.extent().as_uvec2());
        let Frame { corner, size, .. } = region.cell(grid.to_array().map(i64::from), number("spacing").into(), 0);
        let cut = Rect::sized(corner.map(f32::from).into(), size.map(f32::from).into());
        Some(Self { grid, cut, spacing: number("spacing") as f32, first: number("frame"), ..whole })
    }

    /// `cell` is the size of a tile, unless the set has its own.
    pub(crate) fn of_tiles(gui: &Gui, documents: &Documents, set: &TileSet, cell: [u32; 2]) -> Option<Self> {
        let whole = Self::of_image(gui, documents, set.image.as_ref()?)?;
        let size = UVec2::from(set.tile_size.unwrap_or(cell)).max(UVec2::ONE).as_vec2();
        let (margin, spacing) = (set.margin as f32, set.spacing as f32);
        let grid = ((whole.image.size - margin + spacing) / (size + spacing)).as_uvec2().max(UVec2::ONE);
        Some(Self { grid, cut: Rect::sized(Vec2::splat(margin), size), spacing, ..whole })
    }

    pub(crate) fn count(self) -> u32 {
        self.grid.element_product()
    }

    pub(crate) fn frame_size(self) -> Vec2 {
        self.cut.size()
    }

    /// Paints a frame as large as fits into the middle of an area.
    pub(crate) fn paint(self, gui: &Gui, frame: u32, area: Rect) {
        let place = UVec2::new(frame % self.grid.x, frame % self.count() / self.grid.x).as_vec2();
        let source = self.cut.moved(place * (self.frame_size() + self.spacing));
        let size = self.frame_size() * (area.size() / self.frame_size()).min_element();
        gui.paint_image(self.image, source, Rect::sized((area.center() - size / 2.0).round(), size), [1.0; 4]);
    }
}

impl Gui<'_> {
    /// Buttons of one size in rows of `columns`, of which `paint` fills those in view. Gives the index that was clicked.
    pub(crate) fn cells(&self, count: u32, columns: u32, side: f32, mut paint: impl FnMut(u32, Rect)) -> Option<u32> {
        let (columns, step) = (columns.max(1), side + 2.0);
        let size = UVec2::new(columns, count.div_ceil(columns)).as_vec2() * step;
        let clicked = self.invisible_button("##cells", size.max(Vec2::ONE).to_array());
        let (whole, is_hovered) = (self.item_rect(), self.is_item_hovered());
        let view = Rect::sized(self.window_pos().into(), self.window_size().into());
        let [first, last] = [view.min, view.max].map(|corner| ((corner - whole.min) / step).as_uvec2());
        let mut hit = None;
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x.min(columns - 1)).map(move |x| (x, y))) {
            let Some(index) = y.checked_mul(columns).map(|row| row + x).filter(|&index| index < count) else { break };
            let area = Rect::sized(whole.min + UVec2::new(x, y).as_vec2() * step, Vec2::splat(side));
            let is_hit = is_hovered && area.grown(1.0).contains(self.pointer());
            self.fill(area, if is_hit { crate::gui::theme::HOVER } else { crate::gui::theme::DEEP }, 0.0);
            paint(index, area);
            if self.recording.is_some() {
                self.record_area(&index.to_string(), "", area, is_hit);
            }
            hit = hit.or(is_hit.then_some(index));
        }
        hit.filter(|_| clicked)
    }
}

/// The tiles of a set: those of its image, and those that it lists beyond them.
#[derive(Clone, Copy)]
pub(crate) struct Tiles<'a> {
    documents: &'a Documents,
    set: &'a TileSet,
    pub sheet: Option<Sheet>,
    pub count: u32,
    pub columns: u32,
}

impl<'a> Tiles<'a> {
    pub(crate) fn of(gui: &Gui, documents: &'a Documents, set: &'a TileSet, cell: [u32; 2]) -> Self {
        let sheet = Sheet::of_tiles(gui, documents, set, cell);
        let count = sheet.map_or(0, Sheet::count).max(set.tiles.last_key_value().map_or(0, |(last, _)| last + 1));
        Self { documents, set, sheet, count, columns: sheet.map_or(12, |it| it.grid.x) }
    }

    pub(crate) fn paint(self, gui: &Gui, number: u32, area: Rect) {
        let kind = self.set.tiles.get(&number);
        let own = kind.and_then(|kind| {
            let file = kind.image.as_ref().or(kind.region.and(self.set.image.as_ref()))?;
            let whole = Sheet::of_image(gui, self.documents, file)?;
            let cut = kind
                .region
                .map(|it| it.map(|it| it as f32))
                .map(|[x, y, w, h]| Rect::sized([x, y].into(), [w, h].into()));
            Some(Sheet { cut: cut.unwrap_or(whole.cut), ..whole })
        });
        match (own.or(self.sheet.filter(|it| number < it.count())), kind.and_then(|it| it.color)) {
            (Some(sheet), _) => sheet.paint(gui, number, area),
            (None, Some(color)) => gui.fill(area, color.0.map(|channel| f32::from(channel) / 255.0), 0.0),
            (None, None) => {}
        }
    }
}
