//! `*.test.toml`: a playthrough, which is input and what is expected to come of it.

use indexmap::IndexMap;

use super::is_id;
use crate::recording::MOST_TICKS;
use crate::text::{Document, Entries, Field, Fields, Style};
use crate::value::{Table, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playthrough {
    pub id: String,
    pub name: Option<String>,
    /// Without one it begins as the game does.
    pub scene: Option<String>,
    /// The bits of the run's seed.
    pub seed: i64,
    /// Without it, it ends with its last input or expectation.
    pub ticks: Option<u64>,
    /// The `assert` nodes that must be reached, each as `graph.node`.
    pub asserts: Vec<String>,
    pub input: Vec<Gesture>,
    pub expect: Vec<Expectation>,
}

/// What the player does before one tick. Controls and actions are by their names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gesture {
    pub tick: u64,
    /// Where on the screen the mouse goes first, or the finger is.
    pub at: Option<[f64; 2]>,
    pub press: Option<String>,
    /// `for`: after how many ticks that is released.
    pub held_for: Option<u64>,
    /// How far a control of a gamepad is pressed.
    pub value: Option<f64>,
    pub release: Option<String>,
    pub tap: Option<String>,
    /// The number of the gamepad or the finger.
    pub unit: Option<u8>,
    /// What is typed, or else the letter on `key_cap`.
    pub text: Option<String>,
    pub key_cap: Option<String>,
    /// The corners of the part of the screen that the window shows.
    pub visible: Option<[[f64; 2]; 2]>,
    /// Any other event.
    pub event: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expectation {
    /// Without one it holds at the end.
    pub tick: Option<u64>,
    pub scene: Option<String>,
    /// As they are written: see [`Self::named_values`].
    pub values: Table,
    /// By how much numbers may differ.
    pub within: f64,
    /// The objects that must not be there.
    pub gone: Vec<String>,
}

fn tick(field: Field) -> Option<u64> {
    field.int(0..=MOST_TICKS as i64)
}

fn count(count: Option<u64>) -> Option<Value> {
    count.map(|count| Value::Int(count as i64))
}

impl Gesture {
    fn read(fields: &mut Fields) -> Self {
        let corners = |value: &Value| match value.as_list()? {
            [min, max] => Some([min.as_vec2()?, max.as_vec2()?]),
            _ => None,
        };
        fields.require("tick", "1");
        Self {
            tick: fields.get("tick", |it| it.int(1..=MOST_TICKS as i64)).unwrap_or(1),
            at: fields.get("at", |it| it.vec2()),
            press: fields.text("press"),
            held_for: fields.get("for", tick),
            value: fields.get("value", |it| it.number(0.0..=1.0)),
            release: fields.text("release"),
            tap: fields.text("tap"),
            unit: fields.get("unit", |it| it.int(0..=u8::MAX.into())),
            text: fields.text("text"),
            key_cap: fields.text("key_cap"),
            visible: fields.get("visible", |it| it.shaped(corners, "two corners, as in [[0, 0], [960, 540]]")),
            event: fields.text("event"),
        }
    }

    fn value(&self) -> Value {
        Entries::default()
            .maybe("tick", count(Some(self.tick)))
            .maybe("at", self.at.map(Value::vec2))
            .text("press", self.press.as_deref())
            .maybe("for", count(self.held_for))
            .maybe("value", self.value.map(Value::number))
            .text("release", self.release.as_deref())
            .text("tap", self.tap.as_deref())
            .maybe("unit", count(self.unit.map(u64::from)))
            .text("text", self.text.as_deref())
            .text("key_cap", self.key_cap.as_deref())
            .maybe("visible", self.visible.map(|corners| Value::List(corners.map(Value::vec2).into())))
            .text("event", self.event.as_deref())
            .into()
    }
}

/// Without quotes, `game.score = 3` is a table within a table, and means the same as with them.
fn flatten<'a>(prefix: &str, table: &'a Table, values: &mut IndexMap<String, &'a Value>) {
    for (key, value) in table {
        match value {
            Value::Table(inner) => flatten(&format!("{prefix}{key}."), inner, values),
            value => drop(values.insert(format!("{prefix}{key}"), value)),
        }
    }
}

impl Expectation {
    /// By what a watch would call them: `game.score`, `hero.position`, `hero.health.points`.
    pub fn named_values(&self) -> IndexMap<String, &Value> {
        let mut values = IndexMap::new();
        flatten("", &self.values, &mut values);
        values
    }

    fn read(fields: &mut Fields) -> Self {
        let mut it = Self { tick: fields.get("tick", tick), scene: fields.text("scene"), ..Self::default() };
        fields.section("values", |values| it.values = values.rest());
        fields.set("within", &mut it.within, |it| it.number(0.0..=f64::MAX));
        fields.set("gone", &mut it.gone, |it| it.texts());
        it
    }

    fn value(&self) -> Value {
        Entries::default()
            .maybe("tick", count(self.tick))
            .text("scene", self.scene.as_deref())
            .unless("within", self.within, 0.0, Value::number)
            .list("gone", &self.gone, |it| it.as_str().into())
            .map("values", &self.values, Value::clone)
            .into()
    }
}

impl Document for Playthrough {
    fn read(fields: &mut Fields) -> Self {
        Self {
            id: fields.id(is_id),
            name: fields.text("name"),
            scene: fields.text("scene"),
            seed: fields.get("seed", |it| it.int(i64::MIN..=i64::MAX)).unwrap_or_default(),
            ticks: fields.get("ticks", tick),
            asserts: fields.get("asserts", |it| it.texts()).unwrap_or_default(),
            input: fields.get("input", |it| it.list(Gesture::read)).unwrap_or_default(),
            expect: fields.get("expect", |it| it.list(Expectation::read)).unwrap_or_default(),
        }
    }

    fn table(&self) -> Table {
        Entries::id(&self.id)
            .text("name", self.name.as_deref())
            .text("scene", self.scene.as_deref())
            .unless("seed", self.seed, 0, Value::Int)
            .maybe("ticks", count(self.ticks))
            .list("asserts", &self.asserts, |it| it.as_str().into())
            .list("input", &self.input, Gesture::value)
            .list("expect", &self.expect, Expectation::value)
            .0
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            ["input"] => Style::Lines,
            ["expect"] | ["expect", "values"] => Style::Section,
            _ => Style::Inline,
        }
    }
}
