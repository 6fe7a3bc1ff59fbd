//! The docked panels, and where each of them lies at first.

mod assets;
mod console;
mod debugger;
mod game;
mod hierarchy;
mod inspector;
mod profiler;
mod scene;
mod tests;
mod versions;

use imgui::{Condition, Direction, StyleVar, WindowHoveredFlags};
use spindle_project::edits::assets::Kind;

use crate::backend::Backend;
use crate::canvas::Canvas;
use crate::editors::Editors;
use crate::gui::Gui;
use crate::gui::fonts::Icon;
use crate::gui::raw::{self, Dock};
use crate::gui::theme::{self, Rgba};
use crate::session::{Session, Tone, Topic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Panel {
    Hierarchy,
    Assets,
    Scene,
    Graph,
    Asset,
    Game,
    Inspector,
    Debugger,
    Console,
    Profiler,
    Tests,
    Versions,
}

/// Where a panel lies at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Area {
    TopLeft,
    BottomLeft,
    Middle,
    Right,
    Bottom,
}

impl Panel {
    pub(crate) const ALL: [Self; 12] = [
        Self::Hierarchy,
        Self::Assets,
        Self::Scene,
        Self::Graph,
        Self::Asset,
        Self::Game,
        Self::Inspector,
        Self::Debugger,
        Self::Console,
        Self::Profiler,
        Self::Tests,
        Self::Versions,
    ];

    fn title(self) -> &'static str {
        [
            "Hierarchy",
            "Assets",
            "Scene",
            "Graph",
            "Asset",
            "Game",
            "Inspector",
            "Debugger",
            "Console",
            "Profiler",
            "Tests",
            "Versions",
        ][self as usize]
    }

    /// Where the manual tells of it.
    pub(crate) fn page(self) -> &'static str {
        match self {
            Self::Hierarchy | Self::Assets | Self::Inspector | Self::Console => "editor.md#panels",
            Self::Scene => "editor.md#scenes",
            Self::Graph => "editor.md#graphs",
            Self::Asset => "editor.md#other-assets",
            Self::Game => "editor.md#play",
            Self::Debugger => "debugging.md",
            Self::Profiler => "debugging.md#the-profiler",
            Self::Tests => "testing.md#playthrough-tests",
            Self::Versions => "teamwork.md#snapshots",
        }
    }

    /// Whether it is one picture from edge to edge, in the middle of the window.
    fn is_view(self) -> bool {
        self.dock() == Area::Middle
    }

    pub(crate) fn dock(self) -> Area {
        match self {
            Self::Hierarchy => Area::TopLeft,
            Self::Assets => Area::BottomLeft,
            Self::Scene | Self::Graph | Self::Asset | Self::Game => Area::Middle,
            Self::Inspector | Self::Debugger => Area::Right,
            Self::Console | Self::Profiler | Self::Tests | Self::Versions => Area::Bottom,
        }
    }
}

/// What the panels remember from frame to frame.
#[derive(Default)]
pub(crate) struct Panels {
    assets: assets::Assets,
    hierarchy: hierarchy::Hierarchy,
    scene: scene::SceneView,
    canvas: Canvas,
    inspector: inspector::Inspector,
    console: console::Console,
    profiler: profiler::Profiler,
    tests: tests::Tests,
    versions: versions::VersionList,
    editors: Editors,
    /// Whether the last frame showed something that moves by itself.
    pub moves: bool,
    frames: u32,
}

impl Panels {
    pub(crate) fn show(&mut self, gui: &Gui, session: &mut Session, mut backend: Option<&mut Backend>, reset: bool) {
        raw::dock_space(gui, reset, |dock| {
            lay_out(dock, gui.io().display_size);
            session.revealed = [Panel::Inspector, Panel::Console, Panel::Scene].into();
        });
        // A tab can be brought to the front only once it has been docked.
        self.frames = if reset { 0 } else { self.frames.saturating_add(1) };
        let reveal = session.revealed.pop_front_if(|_| self.frames > 2);
        (self.moves, session.topic) = (false, None);
        for panel in Panel::ALL {
            let padding = panel.is_view().then(|| gui.push_style_var(StyleVar::WindowPadding([0.0; 2])));
            let window = gui.window(panel.title()).size([400.0, 300.0], Condition::FirstUseEver).collapsible(false);
            let window =
                window.scroll_bar(!panel.is_view()).scrollable(!panel.is_view()).focused(reveal == Some(panel)).begin();
            drop(padding);
            if let Some(tab) = gui.recording.and_then(|_| raw::tab_of(gui, panel.title())) {
                let hovered = tab.contains(gui.pointer()) && gui.is_any_item_hovered();
                let state = if window.is_some() { "shown" } else { "hidden" };
                gui.record_area(&format!("Tabs/{}", panel.title()), state, tab, hovered);
            }
            let Some(_window) = window else { continue };
            let _scope = gui.scope(panel.title());
            if gui.is_window_hovered_with_flags(WindowHoveredFlags::CHILD_WINDOWS) {
                session.topic = Some(Topic::Panel(panel));
            }
            match panel {
                Panel::Hierarchy => self.hierarchy.show(gui, session),
                Panel::Assets => self.assets.show(gui, session),
                Panel::Scene => self.scene.show(gui, session, backend.as_deref_mut()),
                Panel::Graph => self.canvas.show(gui, session),
                Panel::Game => game::show(gui, session, backend.as_deref_mut()),
                Panel::Inspector => self.inspector.show(gui, session),
                Panel::Console => self.console.show(gui, session),
                Panel::Debugger => debugger::show(gui, session),
                Panel::Profiler => self.profiler.show(gui, session),
                Panel::Tests => self.moves |= self.tests.show(gui, session),
                Panel::Versions => self.versions.show(gui, session),
                Panel::Asset => self.moves |= self.editors.show(gui, session, backend.as_deref_mut()),
            }
        }
    }
}

/// The side panels get what their rows need, and a larger window gives the rest to the middle.
fn lay_out(mut middle: Dock, [width, height]: [f32; 2]) {
    let share = |least: f32, most, whole: f32| ((whole * 0.2).clamp(least, most) / whole).min(0.4);
    let left_share = share(230.0, 300.0, width * 0.85) * 0.85;
    let mut left = middle.split(Direction::Left, left_share);
    let right = middle.split(Direction::Right, share(330.0, 380.0, width * (1.0 - left_share)));
    let bottom = middle.split(Direction::Down, share(150.0, 220.0, height));
    let bottom_left = left.split(Direction::Down, 0.52);
    let docks = [left, bottom_left, middle, right, bottom];
    Panel::ALL.into_iter().for_each(|panel| docks[panel.dock() as usize].put(panel.title()));
}

pub(crate) fn look_of(tone: Tone) -> (Icon, Rgba) {
    match tone {
        Tone::Log => (Icon::Log, theme::LABEL),
        Tone::Note => (Icon::Note, theme::KEPT),
        Tone::Warning => (Icon::Warning, theme::WARNING),
        Tone::Error => (Icon::Error, theme::ERROR),
    }
}

/// A kind of asset's icon, its color and its name.
pub(crate) fn look_of_kind(kind: Kind) -> (Icon, Rgba, &'static str) {
    match kind {
        Kind::Scene => (Icon::Scene, theme::SCENE, "Scene"),
        Kind::Object => (Icon::Object, theme::OBJECT, "Object asset"),
        Kind::Container => (Icon::Container, theme::OBJECT, "Container"),
        Kind::Graph => (Icon::Graph, theme::GRAPH, "Graph"),
        Kind::Machine => (Icon::Machine, theme::GRAPH, "Machine"),
        Kind::Animation => (Icon::Animation, theme::ANIMATION, "Animation"),
        Kind::Variables => (Icon::Variables, theme::VARIABLES, "Shared variables"),
        Kind::Record => (Icon::Record, theme::DATA, "Record"),
        Kind::Enum => (Icon::Enum, theme::DATA, "Enum"),
        Kind::Table => (Icon::Table, theme::DATA, "Table"),
        Kind::Message => (Icon::Message, theme::GRAPH, "Message"),
        Kind::TileSet => (Icon::TileSet, theme::SCENE, "Tile set"),
        Kind::TileMap => (Icon::TileMap, theme::SCENE, "Tile map"),
    }
}

/// A panel's list, which scrolls below the buttons above it.
fn scrolling(gui: &Gui, content: impl FnOnce()) {
    let _padding = gui.push_style_var(StyleVar::WindowPadding([3.0, 2.0]));
    gui.child_window("list").always_use_window_padding(true).build(content);
}
