//! Painting the tile map of the selected object, and the palette below the scene.

use glam::{DVec2, Vec2};
use imgui::{MouseButton, StyleVar};
use spindle_formats::Value;
use spindle_formats::tiles::{Cell, Flips, Region, Tile};
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::tiles::{self, MOST_PAINTED, Paint};
use spindle_project::edits::values::Sheet;

use super::Board;
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Rect, Row, theme};
use crate::session::Session;
use crate::sheets::Tiles;

/// Of the palette.
pub(super) const HEIGHT: f32 = 132.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tool {
    #[default]
    Brush,
    Rectangle,
    Fill,
    Picker,
    Eraser,
}

const TOOLS: [(Tool, Icon, &str); 5] = [
    (Tool::Brush, Icon::Brush, "Brush"),
    (Tool::Rectangle, Icon::Rectangle, "Rectangle"),
    (Tool::Fill, Icon::Bucket, "Fill"),
    (Tool::Picker, Icon::Picker, "Picker"),
    (Tool::Eraser, Icon::Clear, "Eraser (or hold Shift)"),
];

#[derive(Default)]
pub(super) struct Painter {
    tool: Tool,
    /// An index in the map's sets.
    set: usize,
    number: u32,
    flips: Flips,
    /// It is painted in place of the tile.
    terrain: Option<String>,
    /// Where a rectangle began, or where the brush last was.
    stroke: Option<Cell>,
}

/// The file of an object's tile map.
pub(super) fn map_of(session: &Session, sheet: &Sheet) -> Option<String> {
    let id = sheet.values.get(&["tiles", "map"]).and_then(Value::as_text)?;
    Some(assets::with_id(&session.compiled.documents, Kind::TileMap, id)?.file.to_owned())
}

impl Painter {
    pub(super) fn work(&mut self, board: &mut Board, file: &str) -> Option<()> {
        let (gui, view, compiled) = (board.gui, board.view, board.session.compiled.clone());
        let map = compiled.documents.tile_maps.get(file)?;
        let to_world = board.session.stage()?.run.object(*board.selected.first()?)?.transform();
        let cell_at = |point: Vec2| {
            let cell = map.grid.cell_at(to_world.inverse().transform_point2(view.to_plane(point).as_dvec2()));
            cell.clamp(Region::ALL.least, Region::ALL.most)
        };
        let to_screen = |point: DVec2| view.to_screen(to_world.transform_point2(point).as_vec2());
        let outline = |cell| {
            let corners = map.grid.outline();
            gui.line(
                corners.iter().chain(corners.first()).map(|corner| to_screen(map.grid.corner(cell) + *corner)),
                theme::TEXT,
                1.5,
            );
        };
        let cell = cell_at(gui.pointer());
        gui.record_area(
            "Cell",
            &format!("{} {}", cell.x, cell.y),
            Rect::around(to_screen(map.grid.center(Cell::ZERO)), 1.0),
            board.is_hovered,
        );
        if board.is_hovered {
            outline(cell);
        }

        let is_pressed = board.is_hovered && gui.is_mouse_clicked(MouseButton::Left);
        let last = if is_pressed { *self.stroke.insert(cell) } else { self.stroke? };
        let is_over = self.stroke.take_if(|_| !gui.is_mouse_down(MouseButton::Left)).is_some();
        let cells = match self.tool {
            Tool::Brush | Tool::Eraser if is_pressed || (last != cell && !is_over) => {
                self.stroke = Some(cell);
                let steps = (cell - last).abs().max_element().clamp(1, 4096);
                let between =
                    |step| map.grid.center(last).lerp(map.grid.center(cell), f64::from(step) / f64::from(steps));
                (0..=steps).map(|step| map.grid.cell_at(between(step))).collect()
            }
            Tool::Rectangle if is_over => Region::between(last, cell).cells().take(MOST_PAINTED + 1).collect(),
            Tool::Rectangle => {
                let Region { least, most } = Region::between(last, cell);
                let corners = [least, Cell::new(most.x, least.y), most, Cell::new(least.x, most.y), least];
                gui.line(corners.map(|it| to_screen(map.grid.center(it))), theme::ACCENT, 1.5);
                corners.into_iter().for_each(outline);
                return None;
            }
            Tool::Fill if is_pressed => {
                // A map has no edge, so a fill ends where its tiles do, or else with the view.
                let Rect { min, max } = view.area;
                let corners = [min, max, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)].map(cell_at);
                let seen = corners.map(|it| Region::between(it, it)).into_iter().reduce(Region::union)?;
                tiles::patch(map, cell, map.cells.bounds().filter(|it| it.contains(cell)).unwrap_or(seen))
            }
            Tool::Picker if is_over => {
                let tile = map.cells.get(cell)?;
                *self = Self { set: tile.set(), number: tile.number(), flips: tile.flips(), ..Self::default() };
                return None;
            }
            _ => return None,
        };
        let (name, paint) = match &self.terrain {
            _ if self.tool == Tool::Eraser || gui.io().key_shift => ("Erase tiles", Paint::Nothing),
            Some(terrain) => ("Paint terrain", Paint::Terrain(terrain.clone())),
            None => (
                "Paint tiles",
                Paint::Tile(
                    Tile::new(self.set, self.number).filter(|_| self.set < map.tile_sets.len())?.flipped(self.flips),
                ),
            ),
        };
        board.session.attempt(name, |documents| tiles::paint(documents, file, &cells, &paint))
    }

    pub(super) fn palette(&mut self, gui: &Gui, session: &mut Session, file: &str) {
        let (compiled, _scope) = (session.compiled.clone(), gui.scope("Palette"));
        let (documents, _padding) = (&compiled.documents, gui.push_style_var(StyleVar::WindowPadding([6.0, 2.0])));
        let Some(map) = documents.tile_maps.get(file) else { return };
        gui.child_window("palette").always_use_window_padding(true).build(|| {
            for (tool, icon, name) in TOOLS {
                self.tool = if gui.tool(icon, name, self.tool == tool) { tool } else { self.tool };
                gui.same_line_with_spacing(0.0, 2.0);
            }
            gui.same_line_with_spacing(0.0, 14.0);
            let Flips { x, y, diagonal, .. } = &mut self.flips;
            for (icon, name, is_on) in [
                (Icon::FlipX, "Flip across", x),
                (Icon::FlipY, "Flip down", y),
                (Icon::Rotate, "Flip diagonally", diagonal),
            ] {
                *is_on ^= gui.tool(icon, name, *is_on);
                gui.same_line_with_spacing(0.0, 2.0);
            }
            self.set = self.set.min(map.tile_sets.len().saturating_sub(1));
            let sets: Vec<_> = map.tile_sets.iter().map(|id| assets::with_id(documents, Kind::TileSet, id)).collect();
            let label = |index: usize| sets.get(index).copied().flatten().map_or("No tile set", |it| it.label());
            let shown = self.terrain.as_ref().map_or(label(self.set).to_owned(), |name| format!("Terrain: {name}"));
            gui.same_line_with_spacing(0.0, 14.0);
            gui.picker("Source", &shown, gui.room().min(220.0), || {
                for index in (0..sets.len()).filter(|&it| {
                    let _id = gui.distinct(it);
                    Row::new(label(it)).icon(Icon::TileSet, theme::SCENE).show(gui)
                }) {
                    (self.set, self.terrain) = (index, None);
                }
                for name in tiles::terrains(documents, map)
                    .names()
                    .iter()
                    .filter(|it| Row::new(it).icon(Icon::Wand, theme::GOLD).show(gui))
                {
                    self.terrain = Some(name.clone());
                }
                Row::new("Open the map").icon(Icon::Open, theme::DIM).show(gui).then(|| session.open(file))
            });
            let Some(set) = sets.get(self.set).copied().flatten().map(|it| &documents.tile_sets[it.file]) else {
                return gui.hint("This map has no tile set yet. Open it, and choose one in the inspector.");
            };
            let tiles = Tiles::of(gui, documents, set, map.grid.cell_size);
            let paint = |number, area| {
                tiles.paint(gui, number, area);
                if number == self.number && self.terrain.is_none() {
                    gui.outline(area, theme::ACCENT, 0.0, 3.0);
                }
            };
            let clicked =
                gui.child_window("tiles").build(|| gui.cells(tiles.count, (gui.room() / 34.0) as u32, 32.0, paint));
            if let Some(number) = clicked.flatten() {
                (self.number, self.terrain) = (number, None);
                self.tool = if matches!(self.tool, Tool::Eraser | Tool::Picker) { Tool::Brush } else { self.tool };
            }
        });
    }
}
