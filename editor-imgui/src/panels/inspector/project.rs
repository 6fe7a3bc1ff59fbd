//! The inspector of the project's settings.

use std::sync::Arc;

use spindle_formats::documents::{SETTINGS_FILE, Settings, is_id};
use spindle_formats::drawing::{AfterQuit, Filter, LARGEST_WINDOW_SCALE, Scaling};
use spindle_formats::{AssetKind, Color, Type, Value, Word};

use super::{actions, layers, row};
use crate::fields::{Field, Surroundings};
use crate::forms::{Keyed, whole};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::session::Session;

struct Setting {
    label: &'static str,
    doc: &'static str,
    field: Field,
    get: fn(&Settings) -> Value,
    /// Gives none, and changes nothing, for a value of another type.
    set: fn(&mut Settings, &Value) -> Option<()>,
}

const SETTINGS: [Setting; 16] = [
    Setting {
        label: "Name",
        doc: "The title of the game's window.",
        field: Field::Typed(Type::Text),
        get: |it| it.name.as_str().into(),
        set: |it, value| value.as_text().map(|name| it.name = name.to_owned()),
    },
    Setting {
        label: "Version",
        doc: "What you call this version of the game. A player's recording names it.",
        field: Field::Typed(Type::Text),
        get: |it| it.version.as_str().into(),
        set: |it, value| value.as_text().map(|version| it.version = version.to_owned()),
    },
    Setting {
        label: "Icon",
        doc: "The image of the game's window and of its page.",
        field: Field::Typed(Type::Asset(AssetKind::Image)),
        get: |it| it.icon.as_deref().unwrap_or_default().into(),
        set: |it, value| value.as_text().map(|id| it.icon = (!id.is_empty()).then(|| id.to_owned())),
    },
    Setting {
        label: "Start scene",
        doc: "The scene that the game begins with.",
        field: Field::Typed(Type::Asset(AssetKind::Scene)),
        get: |it| it.start_scene.as_deref().unwrap_or_default().into(),
        set: |it, value| value.as_text().map(|id| it.start_scene = (!id.is_empty()).then(|| id.to_owned())),
    },
    Setting {
        label: "Window size",
        doc: "How much of the world a camera at zoom 1 shows, in pixels.",
        field: Field::Ranged(Type::Vec2, [1.0, 16_384.0]),
        get: |it| Value::vec2(it.window_size.map(f64::from)),
        set: |it, value| value.as_vec2().map(|size| it.window_size = size.map(|side| side as u32)),
    },
    Setting {
        label: "Window scale",
        doc: "How many times that size the window opens at.",
        field: Field::Ranged(Type::Int, [1.0, LARGEST_WINDOW_SCALE as f64]),
        get: |it| Value::Int(it.window_scale.into()),
        set: |it, value| value.as_number().map(|scale| it.window_scale = scale as u32),
    },
    Setting {
        label: "Scaling",
        doc: "In a window of another shape, `fit` leaves bars and `fill` cuts off. `whole_pixels` suits pixel art.",
        field: Field::Typed(Scaling::TYPE),
        get: |it| it.scaling.word().into(),
        set: |it, value| value.as_text().and_then(Scaling::named).map(|scaling| it.scaling = scaling),
    },
    Setting {
        label: "Fullscreen",
        doc: "Whether the game begins on the whole display.",
        field: Field::Typed(Type::Bool),
        get: |it| it.fullscreen.into(),
        set: |it, value| matches!(value, Value::Bool(_)).then(|| it.fullscreen = *value == Value::Bool(true)),
    },
    Setting {
        label: "Pause if left",
        doc: "Whether the game and its sounds stand still while the player is in another window.",
        field: Field::Typed(Type::Bool),
        get: |it| it.pause_without_focus.into(),
        set: |it, value| matches!(value, Value::Bool(_)).then(|| it.pause_without_focus = *value == Value::Bool(true)),
    },
    Setting {
        label: "After quit",
        doc: "Whether the window closes at Quit game, or offers to play again. A web page always offers it.",
        field: Field::Typed(AfterQuit::TYPE),
        get: |it| it.after_quit.word().into(),
        set: |it, value| value.as_text().and_then(AfterQuit::named).map(|choice| it.after_quit = choice),
    },
    Setting {
        label: "Filter",
        doc: "Enlarged images keep hard pixels with `crisp` and `nearest`, and blend them with `smooth`.",
        field: Field::Typed(Filter::TYPE),
        get: |it| it.filter.word().into(),
        set: |it, value| value.as_text().and_then(Filter::named).map(|filter| it.filter = filter),
    },
    Setting {
        label: "Background",
        doc: "The color behind all objects.",
        field: Field::Typed(Type::Color),
        get: |it| Value::Text(it.background.to_string()),
        set: |it, value| value.as_text().and_then(Color::parse).map(|color| it.background = color),
    },
    Setting {
        label: "Gravity",
        doc: "How fast dynamic bodies fall, in pixels a second squared.",
        field: Field::Typed(Type::Vec2),
        get: |it| Value::vec2(it.gravity),
        set: |it, value| value.as_vec2().map(|gravity| it.gravity = gravity),
    },
    Setting {
        label: "Physics layers",
        doc: "The layers that colliders can be on beside `default`, with spaces between them.",
        field: Field::Typed(Type::Text),
        get: |it| Value::Text(it.physics_layers.join(" ")),
        set: |it, value| value.as_text().map(|names| it.physics_layers = spindle_formats::physics::layers(names)),
    },
    Setting {
        label: "Save folder",
        doc: "Where players' saves lie. Without one it follows the name, so renaming a released game would lose them.",
        field: Field::Typed(Type::Text),
        get: |it| it.saves_folder.as_deref().unwrap_or_default().into(),
        set: |it, value| value.as_text().map(|name| it.saves_folder = is_id(name).then(|| name.to_owned())),
    },
    Setting {
        label: "Ticks per second",
        doc: "How often the game advances. The picture is interpolated in between.",
        field: Field::Ranged(Type::Int, [1.0, 1000.0]),
        get: |it| Value::Int(it.ticks_per_second.into()),
        set: |it, value| value.as_number().map(|ticks| it.ticks_per_second = ticks as u32),
    },
];

pub(super) fn show(gui: &Gui, session: &mut Session) -> Option<()> {
    let compiled = session.compiled.clone();
    let around = Surroundings::of(&compiled.documents);
    gui.section((Icon::Settings, theme::LABEL), "Project settings", "", None);
    for Setting { label, doc, field, get, set } in &SETTINGS {
        if let Some(value) = row(gui, label, doc, field.clone(), &get(&compiled.documents.settings), &around) {
            session.edit(&format!("Set {label}"), |documents| set(Arc::make_mut(&mut documents.settings), &value));
        }
    }
    layers::show(gui, session);
    actions::show(gui, session);
    rarer(gui, session);
    Some(())
}

/// The look of the game's UI, and the limits.
fn rarer(gui: &Gui, session: &mut Session) {
    let (values, Settings { theme: look, loop_rounds, max_objects, max_waits, max_messages, .. }) =
        (session.written(SETTINGS_FILE), Settings::default());
    let mut form = Keyed { gui, session, file: SETTINGS_FILE, values: &values, table: &["text"] };
    let (scope, asset) = (gui.scope("Text and UI"), |kind| Field::Typed(Type::Asset(kind)));
    gui.section((Icon::Font, theme::LABEL), "Text and UI", "", None);
    form.row("font", "That of all text which names none.", asset(AssetKind::Font), "");
    form.table = &["ui"];
    let own = gui.scope("UI");
    form.row("font", "That of widgets, if it is to be another.", asset(AssetKind::Font), "");
    drop(own);
    for key in ["text_size", "spacing", "corner_radius", "border_width", "image_border"] {
        form.row(key, "In pixels. At -1, it follows from the size of the screen.", whole(-1.0, 1000.0), Value::Int(-1));
    }
    let colors = [look.text_color, look.panel_color, look.control_color, look.border_color, look.accent_color];
    for (key, color) in
        ["text_color", "panel_color", "control_color", "border_color", "accent_color"].into_iter().zip(colors)
    {
        form.row(key, "", Field::Typed(Type::Color), Value::Text(color.to_string()));
    }
    for key in ["panel_image", "button_image"] {
        form.row(key, "Drawn as nine slices in place of the rectangle.", asset(AssetKind::Image), "");
    }
    drop(scope);

    let _scope = gui.scope("Limits");
    gui.section((Icon::Warning, theme::LABEL), "Limits", "What stops a graph that runs away.", None);
    form.table = &["limits"];
    for (key, tip, default) in [
        ("loop_rounds", "A flow that makes more without waiting is stopped.", loop_rounds.cast_signed()),
        ("objects", "How many there can be at once.", max_objects.into()),
        ("waits", "How many flows and timers can wait at once.", max_waits.into()),
        ("messages", "How many can be heard in one tick.", max_messages.into()),
    ] {
        form.row(key, tip, whole(1.0, 1e12), Value::Int(default));
    }
}
