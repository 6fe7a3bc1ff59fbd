//! `*.animation.toml`: rows of keys, a clip of sprite frames, and markers.

use indexmap::IndexMap;

use super::is_id;
use crate::text::{Document, Entries, Fields, Style};
use crate::value::{Table, Value};

/// Numbers and words are held as they are written, so that a wrong one stays with its key when keys are moved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    pub id: String,
    pub name: Option<String>,
    /// The scene that it belongs to. Without one, it is played on objects.
    pub scene: Option<String>,
    /// Whether it begins with its scene.
    pub autoplay: bool,
    /// An object plays one animation a channel.
    pub channel: Option<String>,
    pub length: Option<Value>,
    pub repeat: Option<Value>,
    pub markers: Vec<Marker>,
    pub clip: Option<Clip>,
    pub rows: IndexMap<String, Row>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marker {
    pub time: Option<Value>,
    pub name: Option<String>,
}

/// Frames of a sprite sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    pub object: Option<String>,
    pub frames: Option<Value>,
    pub frames_per_second: Option<Value>,
    /// The seconds of each frame, where they are not all shown equally long.
    pub durations: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// Without it, the object that the animation is played on.
    pub object: Option<String>,
    /// As a `properties` node names it.
    pub property: Option<String>,
    /// As `graph.variable`.
    pub variable: Option<String>,
    pub keys: Vec<Keyframe>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keyframe {
    pub time: Option<Value>,
    pub value: Option<Value>,
    /// How the value goes from this key to the next.
    pub easing: Option<Value>,
}

fn written(fields: &mut Fields, key: &'static str) -> Option<Value> {
    fields.get(key, |field| Some(field.value()))
}

impl Document for Animation {
    fn read(fields: &mut Fields) -> Self {
        let marker = |it: &mut Fields| Marker { time: written(it, "time"), name: it.text("name") };
        let clip = |it: &mut Fields| Clip {
            object: it.text("object"),
            frames: written(it, "frames"),
            frames_per_second: written(it, "frames_per_second"),
            durations: written(it, "durations"),
        };
        let key = |it: &mut Fields| Keyframe {
            time: written(it, "time"),
            value: written(it, "value"),
            easing: written(it, "easing"),
        };
        let row = |it: &mut Fields| Row {
            object: it.text("object"),
            property: it.text("property"),
            variable: it.text("variable"),
            keys: it.get("keys", |keys| keys.list(key)).unwrap_or_default(),
        };
        Self {
            id: fields.id(is_id),
            name: fields.text("name"),
            scene: fields.text("scene"),
            autoplay: fields.get("autoplay", |autoplay| autoplay.bool()).unwrap_or_default(),
            channel: fields.text("channel"),
            length: written(fields, "length"),
            repeat: written(fields, "repeat"),
            markers: fields.get("markers", |markers| markers.list(marker)).unwrap_or_default(),
            clip: fields.get("clip", |it| it.fields(clip)),
            rows: fields.get("rows", |rows| rows.by_id(row)).unwrap_or_default(),
        }
    }

    fn table(&self) -> Table {
        let new = Entries::default;
        let marker = |it: &Marker| new().maybe("time", it.time.clone()).text("name", it.name.as_deref()).into();
        let clip = |it: &Clip| {
            let frames = new().text("object", it.object.as_deref()).maybe("frames", it.frames.clone());
            frames
                .maybe("frames_per_second", it.frames_per_second.clone())
                .maybe("durations", it.durations.clone())
                .into()
        };
        let key = |it: &Keyframe| {
            let value = new().maybe("time", it.time.clone()).maybe("value", it.value.clone());
            value.maybe("easing", it.easing.clone()).into()
        };
        let row = |it: &Row| {
            let driven = new().text("object", it.object.as_deref()).text("property", it.property.as_deref());
            driven.text("variable", it.variable.as_deref()).list("keys", &it.keys, key).into()
        };
        Entries::id(&self.id)
            .text("name", self.name.as_deref())
            .text("scene", self.scene.as_deref())
            .unless("autoplay", self.autoplay, false, Value::Bool)
            .text("channel", self.channel.as_deref())
            .maybe("length", self.length.clone())
            .maybe("repeat", self.repeat.clone())
            .list("markers", &self.markers, marker)
            .maybe("clip", self.clip.as_ref().map(clip))
            .map("rows", &self.rows, row)
            .0
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            ["clip"] | ["rows"] | ["rows", _] => Style::Section,
            ["markers"] | ["rows", _, "keys"] => Style::Lines,
            _ => Style::Inline,
        }
    }
}
