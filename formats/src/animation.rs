//! An animation as the pack holds it, with every name resolved that can be before it is played.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Place;
use crate::pack::Pack;
use crate::pack_validation::{holds, require};
use crate::schema::Property;
use crate::types::{Constant, Type};
use crate::words::words;

/// The latest time of a key or a marker, and the longest tween, in seconds.
pub const LONGEST: f64 = 1e6;
/// What a clip has that names none.
pub const FRAMES_PER_SECOND: f64 = 10.0;
/// The greatest speed, forwards or backwards.
pub const FASTEST: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    pub id: String,
    /// For warnings to name.
    pub file: String,
    /// An index in [`Pack::scenes`], if it is a scene's.
    pub scene: Option<u32>,
    pub autoplay: bool,
    pub channel: String,
    pub length: f64,
    pub repeat: Repeat,
    pub rows: Vec<Row>,
    /// Sorted by time.
    pub markers: Vec<Marker>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    pub time: f64,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// None for the row that a clip has become.
    pub id: Option<String>,
    pub target: Target,
    pub driven: Driven,
    /// Sorted by time, and at least one.
    pub keys: Vec<Keyframe>,
}

/// Whose value a row drives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The object that the animation is played on.
    Itself,
    /// The object below that one which [`answers_to`] this.
    Below(String),
    /// An index in the objects of the animation's scene.
    InScene(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Driven {
    Property(Property),
    /// An index in the program's graphs, and the variable's first column there.
    Variable {
        graph: u16,
        column: u16,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keyframe {
    pub time: f64,
    pub value: Constant,
    /// How the value goes from this key to the next.
    pub easing: Easing,
}

words! {
    /// What an animation does at its end.
    Repeat "way to repeat" {
        Once = "once",
        Loop = "loop",
        PingPong = "ping_pong",
    }
}

words! {
    /// The curve along which one value becomes another.
    Easing "easing" {
        Linear = "linear",
        Hold = "hold",
        EaseIn = "ease_in",
        EaseOut = "ease_out",
        EaseInOut = "ease_in_out",
        SineIn = "sine_in",
        SineOut = "sine_out",
        SineInOut = "sine_in_out",
        CubicIn = "cubic_in",
        CubicOut = "cubic_out",
        CubicInOut = "cubic_in_out",
        BackIn = "back_in",
        BackOut = "back_out",
        BackInOut = "back_in_out",
        ElasticIn = "elastic_in",
        ElasticOut = "elastic_out",
        ElasticInOut = "elastic_in_out",
        BounceIn = "bounce_in",
        BounceOut = "bounce_out",
        BounceInOut = "bounce_in_out",
    }
}

/// What a row of an object's animation may call the object with this id: `car-1/wheel` is a `wheel` too.
pub fn answers_to(id: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(id), |id| Some(id.split_once('/')?.1))
}

impl Animation {
    /// Where a row is written.
    pub fn place_of(&self, row: &Row) -> Place {
        let file = Place::file(&self.file);
        row.id.as_ref().map_or_else(|| file.key("clip"), |id| file.key("rows").key(id))
    }

    pub(crate) fn validate(&self, pack: &Pack) -> Result<(), String> {
        let scene = self.scene.map(|scene| pack.scenes.get(scene as usize).ok_or("there is no scene")).transpose()?;
        let markers = self.markers.iter().map(|marker| marker.time);
        require(in_order(markers.chain([self.length])), "the markers or the length are out of order")?;
        for row in &self.rows {
            require(!row.keys.is_empty() && in_order(row.keys.iter().map(|key| key.time)), "keys are out of order")?;
            let found = match row.target {
                Target::InScene(index) => scene.is_some_and(|scene| (index as usize) < scene.objects.len()),
                Target::Itself | Target::Below(_) => scene.is_none(),
            };
            require(found, "a row has no object")?;
            require(row.keys.iter().all(|key| row.driven.takes(&key.value, pack)), "a key has the wrong type")?;
        }
        Ok(())
    }
}

fn in_order(times: impl Iterator<Item = f64>) -> bool {
    [0.0].into_iter().chain(times).chain([LONGEST]).is_sorted()
}

impl Driven {
    fn takes(self, value: &Constant, pack: &Pack) -> bool {
        value.datum().ty().is_some_and(|ty| ty != Type::Object)
            && match self {
                Self::Property(property) => property.spec().animates && value.datum().is(&property.spec().ty),
                Self::Variable { graph, column } => pack
                    .program
                    .graphs
                    .get(usize::from(graph))
                    .is_some_and(|graph| holds(&pack.program, graph, column, value)),
            }
    }
}
