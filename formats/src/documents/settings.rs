//! `spindle.toml`: what holds for the whole project.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{is_id, slug};
use crate::Word;
use crate::drawing::{AfterQuit, Filter, LARGEST_WINDOW_SCALE, Scaling};
use crate::input::InputSettings;
use crate::text::{Document, Entries, Fields, Style};
use crate::theme::Theme;
use crate::types::Color;
use crate::value::{Table, Value};

pub const SETTINGS_FILE: &str = "spindle.toml";

/// The version of the project files that this build writes, and the newest that it reads.
pub const FORMAT: i64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub name: String,
    /// What the game calls its version, in recordings.
    pub version: String,
    pub start_scene: Option<String>,
    /// `editor.play_open_scene`: whether the editor's Play begins at the open scene, and not at the start scene.
    pub play_open_scene: bool,
    /// `time.ticks_per_second`
    pub ticks_per_second: u32,
    /// `window.size`: how much of the world a camera at zoom 1 shows, in pixels.
    pub window_size: [u32; 2],
    /// `window.scale`: how many times that size the window opens at.
    pub window_scale: u32,
    /// `window.scaling`
    pub scaling: Scaling,
    /// `window.fullscreen`: whether the game begins so.
    pub fullscreen: bool,
    /// `window.background`
    pub background: Color,
    /// `window.icon`: the id of an image.
    pub icon: Option<String>,
    /// `window.pause_without_focus`
    pub pause_without_focus: bool,
    /// `window.after_quit`
    pub after_quit: AfterQuit,
    /// `drawing.filter`
    pub filter: Filter,
    /// `drawing.filters`: the images that have a filter of their own, by id.
    pub filters: BTreeMap<String, Filter>,
    /// `drawing.layers`, from back to front. [`Self::layers`] has the default one too.
    pub drawing_layers: Vec<DrawingLayer>,
    pub input: InputSettings,
    /// `text.font`: that of all text which names none.
    pub font: Option<String>,
    /// `ui`
    pub theme: Theme,
    /// `physics.gravity`, in pixels a second squared.
    pub gravity: [f64; 2],
    /// `physics.layers`: the layers that colliders can be on, beside the default one.
    pub physics_layers: Vec<String>,
    /// `saves.folder`: see [`Self::save_folder`].
    pub saves_folder: Option<String>,
    /// `limits.loop_rounds`: how many rounds a flow may make without waiting.
    pub loop_rounds: u64,
    /// `limits.objects`: how many objects there may be at once.
    pub max_objects: u32,
    /// `limits.waits`: how many flows may be waiting at once. Timers count too.
    pub max_waits: u32,
    /// `limits.messages`: how often messages may be heard in one tick.
    pub max_messages: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawingLayer {
    pub id: String,
    pub name: Option<String>,
    /// How much of the camera's movement it shows: at 0 it stays on the screen, at 1 in the world.
    pub parallax: [f64; 2],
    /// Whether, of the objects with one z, the lower is in front.
    pub y_sort: bool,
}

impl Default for DrawingLayer {
    fn default() -> Self {
        Self { id: String::new(), name: None, parallax: [1.0; 2], y_sort: false }
    }
}

impl DrawingLayer {
    /// The id of the layer that every project has, and that an object is on unless it or one above it names another.
    pub const DEFAULT: &str = "default";

    pub fn label(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.id)
    }

    fn read(fields: &mut Fields) -> Self {
        let mut it = Self { id: fields.id(is_id), name: fields.text("name"), ..Self::default() };
        fields.set("parallax", &mut it.parallax, |it| it.vec2());
        Self { y_sort: fields.flag("y_sort"), ..it }
    }

    fn value(&self) -> Value {
        Entries::id(&self.id)
            .text("name", self.name.as_deref())
            .unless("parallax", self.parallax, Self::default().parallax, Value::vec2)
            .unless("y_sort", self.y_sort, false, Value::Bool)
            .into()
    }
}

impl Settings {
    /// The name of the folder of a player's saves: the one that is given, or else one made of the game's name.
    pub fn save_folder(&self) -> String {
        self.saves_folder.clone().filter(|folder| is_id(folder)).unwrap_or_else(|| slug(&self.name))
    }

    /// All drawing layers from back to front. Unless it is listed, the default one is behind the others.
    pub fn layers(&self) -> Vec<DrawingLayer> {
        let is_listed = self.drawing_layers.iter().any(|layer| layer.id == DrawingLayer::DEFAULT);
        let default = (!is_listed).then(|| DrawingLayer { id: DrawingLayer::DEFAULT.to_owned(), ..Default::default() });
        default.into_iter().chain(self.drawing_layers.iter().cloned()).collect()
    }

    pub fn filter_of(&self, image: &str) -> Filter {
        self.filters.get(image).copied().unwrap_or(self.filter)
    }

    /// The size that the window opens at.
    pub fn opening_size(&self) -> [u32; 2] {
        self.window_size.map(|side| side.saturating_mul(self.window_scale))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: String::new(),
            version: String::new(),
            start_scene: None,
            play_open_scene: false,
            ticks_per_second: 60,
            window_size: [960, 540],
            window_scale: 1,
            scaling: Scaling::default(),
            fullscreen: false,
            background: Color([0x1b, 0x1e, 0x2b, 0xff]),
            icon: None,
            pause_without_focus: false,
            after_quit: AfterQuit::default(),
            filter: Filter::default(),
            filters: BTreeMap::new(),
            drawing_layers: Vec::new(),
            input: InputSettings::default(),
            font: None,
            theme: Theme::default(),
            gravity: [0.0, 980.0],
            physics_layers: Vec::new(),
            saves_folder: None,
            loop_rounds: 10_000_000,
            max_objects: 2_000_000,
            max_waits: 4_000_000,
            max_messages: 10_000_000,
        }
    }
}

impl Document for Settings {
    fn read(fields: &mut Fields) -> Self {
        fields.require("format", &FORMAT.to_string());
        fields.get("format", |format| format.int::<i64>(1..=FORMAT));
        let [name, version] = ["name", "version"].map(|key| fields.text(key).unwrap_or_default());
        let mut it = Self { name, version, start_scene: fields.text("start_scene"), ..Self::default() };
        fields.section("time", |time| time.set("ticks_per_second", &mut it.ticks_per_second, |it| it.int(1..=1000)));
        fields.section("window", |window| {
            window.set("size", &mut it.window_size, |it| it.size(16_384));
            window.set("scale", &mut it.window_scale, |it| it.int(1..=LARGEST_WINDOW_SCALE.into()));
            window.set("scaling", &mut it.scaling, |it| it.word());
            it.fullscreen = window.flag("fullscreen");
            window.set("background", &mut it.background, |it| it.color());
            (it.icon, it.pause_without_focus) = (window.text("icon"), window.flag("pause_without_focus"));
            window.set("after_quit", &mut it.after_quit, |it| it.word());
        });
        fields.section("drawing", |drawing| {
            drawing.set("filter", &mut it.filter, |it| it.word());
            drawing.set("filters", &mut it.filters, |it| Some(it.map(|it| it.word())?.into_iter().collect()));
            drawing.set("layers", &mut it.drawing_layers, |it| it.list(DrawingLayer::read));
        });
        fields.section("input", |input| it.input.read(input));
        fields.section("text", |text| it.font = text.text("font"));
        fields.section("ui", |ui| it.theme.read(ui));
        fields.section("physics", |physics| {
            physics.set("gravity", &mut it.gravity, |it| it.vec2());
            physics.set("layers", &mut it.physics_layers, |it| it.ids(crate::physics::MOST_LAYERS));
        });
        fields.section("saves", |saves| {
            let id = |value: &Value| value.as_text().filter(|it| is_id(it)).map(str::to_owned);
            it.saves_folder = saves.get("folder", |folder| folder.shaped(id, "letters, digits, `-` and `_`"));
        });
        fields.section("editor", |editor| it.play_open_scene = editor.flag("play_open_scene"));
        fields.section("limits", |limits| {
            limits.set("loop_rounds", &mut it.loop_rounds, |it| it.int(1..=1_000_000_000_000));
            limits.set("objects", &mut it.max_objects, |it| it.int(1..=100_000_000));
            limits.set("waits", &mut it.max_waits, |it| it.int(1..=100_000_000));
            limits.set("messages", &mut it.max_messages, |it| it.int(1..=1_000_000_000));
        });
        it
    }

    fn table(&self) -> Table {
        let (default, new) = (Self::default(), Entries::default);
        let int = |int: u32| Value::Int(int.into());
        let time = new().unless("ticks_per_second", self.ticks_per_second, default.ticks_per_second, int);
        let window = new()
            .unless("size", self.window_size, default.window_size, |size| Value::List(size.map(int).into()))
            .unless("scale", self.window_scale, default.window_scale, int)
            .unless("scaling", self.scaling, default.scaling, |it| it.word().into())
            .unless("fullscreen", self.fullscreen, false, Value::Bool)
            .unless("background", self.background, default.background, |color| Value::Text(color.to_string()))
            .text("icon", self.icon.as_deref())
            .unless("pause_without_focus", self.pause_without_focus, false, Value::Bool)
            .unless("after_quit", self.after_quit, default.after_quit, |it| it.word().into());
        let filters = self.filters.iter().map(|(image, filter)| (image.clone(), filter.word().into()));
        let drawing = new()
            .unless("filter", self.filter, default.filter, |it| it.word().into())
            .section("filters", Entries(filters.collect()))
            .list("layers", &self.drawing_layers, DrawingLayer::value);
        let physics = new().unless("gravity", self.gravity, default.gravity, Value::vec2).list(
            "layers",
            &self.physics_layers,
            |layer| layer.as_str().into(),
        );
        let limits = new()
            .unless("loop_rounds", self.loop_rounds, default.loop_rounds, |rounds| Value::Int(rounds as i64))
            .unless("objects", self.max_objects, default.max_objects, int)
            .unless("waits", self.max_waits, default.max_waits, int)
            .unless("messages", self.max_messages, default.max_messages, int);
        new()
            .maybe("format", Some(Value::Int(FORMAT)))
            .text("name", Some(&self.name))
            .unless("version", self.version.as_str(), "", Value::from)
            .text("start_scene", self.start_scene.as_deref())
            .section("time", time)
            .section("window", window)
            .section("drawing", drawing)
            .section("input", self.input.entries())
            .section("text", new().text("font", self.font.as_deref()))
            .section("ui", self.theme.entries())
            .section("physics", physics)
            .section("saves", new().text("folder", self.saves_folder.as_deref()))
            .section("limits", limits)
            .section("editor", new().unless("play_open_scene", self.play_open_scene, false, Value::Bool))
            .0
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            [_] | ["drawing", "filters" | "layers"] | ["input", "actions"] => Style::Section,
            _ => Style::Inline,
        }
    }
}
