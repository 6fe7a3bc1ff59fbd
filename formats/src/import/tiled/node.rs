//! Tiled's files as trees in the shape of its JSON, and reading typed values from them. XML has numbers as text.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::DVec2;
use serde_json::Value as Json;
use typed_arena::Arena;

use super::xml;
use crate::import::{Import, ImportError, Result, Source};
use crate::physics::LARGEST;
use crate::tiles::FARTHEST_CELL;
use crate::types::Color;

/// The most bytes of one file. Its tree takes many times as much.
const LARGEST_TEXT: usize = 64 << 20;

/// The files that have been read. Many objects name one template.
pub(super) struct Files<'a> {
    arena: &'a Arena<(Source, Json)>,
    opened: HashMap<Source, &'a (Source, Json)>,
}

/// A map, a layer, an object or a value of one.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub file: &'a Source,
    pub json: &'a Json,
    /// What it is, for errors.
    what: &'static str,
    /// An object's template, which has the values that the object lacks.
    template: Option<(&'a Source, &'a Json)>,
}

impl<'a> Files<'a> {
    pub(super) fn new(arena: &'a Arena<(Source, Json)>) -> Self {
        Self { arena, opened: HashMap::new() }
    }

    /// The root of a file that must be a `map`, a `tileset` or a `template`.
    pub(super) fn open(&mut self, import: &Import, file: &Source, what: &'static str) -> Result<Node<'a>> {
        let (file, json) = match self.opened.get(file) {
            Some(&known) => known,
            None => {
                let read = &*self.arena.alloc((file.clone(), read(import, file)?));
                *self.opened.entry(file.clone()).or_insert(read)
            }
        };
        let root = Node { file, json, what, template: None };
        // Early versions do not say what a JSON file is.
        let telling = [("layers", "map"), ("object", "template"), ("tilewidth", "tileset")];
        match root.text("type").or_else(|| telling.iter().find(|(key, _)| root.has(key)).map(|&(_, kind)| kind)) {
            Some(kind) if kind == what => Ok(root),
            Some(kind @ ("tileset" | "template")) if what == "map" => {
                Err(file.error(format!("this is a Tiled {kind}: import a map that uses it")))
            }
            _ => Err(file.error(format!("this is no Tiled {what}"))),
        }
    }
}

fn read(import: &Import, file: &Source) -> Result<Json> {
    let text = import.text(file)?;
    if text.len() > LARGEST_TEXT {
        Err(file.error(format!("a Tiled file can have {} MiB at most: save its layers compressed", LARGEST_TEXT >> 20)))
    } else if matches!(&*file.ending(), "json" | "tmj" | "tsj" | "tj") {
        serde_json::from_str(&text).map_err(|error| file.error(format!("this is no JSON, or it is damaged: {error}")))
    } else {
        xml::read(&text).map_err(|cause| file.error(format!("this is no XML, or it is damaged: {cause}")))
    }
}

impl<'a> Node<'a> {
    /// `cause` goes on from what this is.
    pub(super) fn error(self, cause: impl std::fmt::Display) -> ImportError {
        self.file.error(format!("{} {cause}", self.called()))
    }

    pub(super) fn lacks(self, key: &str) -> ImportError {
        self.error(format!("has no `{key}`"))
    }

    /// As in "the layer `Ground`".
    pub(super) fn called(self) -> String {
        match (self.name(), self.json.get("id")) {
            ("", Some(id)) => format!("the {} with the id {:.20}", self.what, plain(id)),
            ("", None) => format!("the {}", self.what),
            (name, _) => format!("the {} `{name:.60}`", self.what),
        }
    }

    pub(super) fn with_template(self, template: Self) -> Self {
        Self { template: Some((template.file, template.json)), ..self }
    }

    /// Its template and then itself, each alone.
    pub(super) fn layers(self) -> impl Iterator<Item = Self> {
        let all = self.template.into_iter().chain([(self.file, self.json)]);
        all.map(move |(file, json)| Self { file, json, template: None, ..self })
    }

    /// Another value of its file.
    pub(super) fn beside(self, json: &'a Json, what: &'static str) -> Self {
        Self { json, what, template: None, ..self }
    }

    pub(super) fn child(self, key: &str, what: &'static str) -> Option<Self> {
        let found = self.layers().filter_map(|it| Some(it.beside(it.json.get(key).filter(|it| !it.is_null())?, what)));
        found.last()
    }

    pub(super) fn has(self, key: &str) -> bool {
        self.child(key, "").is_some()
    }

    pub(super) fn list(self, key: &str, what: &'static str) -> Result<Vec<Self>> {
        let items = self.read(key, "a list", |it| it.json.as_array().map(|items| (it, items)))?;
        Ok(items.into_iter().flat_map(|(list, items)| items.iter().map(move |it| list.beside(it, what))).collect())
    }

    fn read<T>(
        self,
        key: &str,
        expected: impl std::fmt::Display,
        read: impl FnOnce(Self) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.child(key, "") else { return Ok(None) };
        let wrong =
            || format!("{} has `{:.40}` as its `{key}`, which must be {expected}", self.called(), plain(value.json));
        read(value).map(Some).ok_or_else(|| value.file.error(wrong()))
    }

    pub(super) fn text(self, key: &str) -> Option<&'a str> {
        self.child(key, "")?.json.as_str()
    }

    pub(super) fn required_text(self, key: &str) -> Result<&'a str> {
        self.text(key).ok_or_else(|| self.lacks(key))
    }

    pub(super) fn name(self) -> &'a str {
        self.text("name").unwrap_or_default()
    }

    /// That of a map or a layer. Objects and tiles have it under `type` too.
    pub(super) fn class(self) -> &'a str {
        let keys = if matches!(self.what, "object" | "tile") { &["class", "type"][..] } else { &["class"] };
        let written = self.layers().flat_map(|it| keys.iter().filter_map(move |key| it.text(key)));
        written.filter(|class| !class.is_empty()).last().unwrap_or_default()
    }

    /// The file that a key names, if it names one.
    pub(super) fn path(self, key: &str) -> Option<Source> {
        let value = self.child(key, "")?;
        value.json.as_str().filter(|path| !path.is_empty()).map(|path| value.file.beside(path))
    }

    pub(super) fn word<T>(self, key: &str, meaning: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        self.read(key, "one of the words that Tiled writes there", |it| meaning(it.json.as_str()?))
    }

    pub(super) fn number(self, key: &str) -> Result<Option<f64>> {
        let expected = format_args!("a number from -{LARGEST} to {LARGEST}");
        self.read(key, expected, |it| number(it.json).filter(|number| number.abs() <= LARGEST))
    }

    /// Two numbers, each of which is `default` if it is not there.
    pub(super) fn pair(self, [x, y]: [&str; 2], default: f64) -> Result<DVec2> {
        Ok(DVec2::new(self.number(x)?.unwrap_or(default), self.number(y)?.unwrap_or(default)))
    }

    pub(super) fn whole<T: TryFrom<i64>>(self, key: &str, range: RangeInclusive<i64>) -> Result<Option<T>> {
        let (least, most) = (range.start(), range.end());
        let expected = format_args!("a whole number from {least} to {most}");
        self.read(key, expected, |it| T::try_from(whole(it.json).filter(|it| range.contains(it))?).ok())
    }

    /// A number of columns or rows, which is 0 if it is not there.
    pub(super) fn count(self, key: &str) -> Result<u32> {
        Ok(self.whole(key, 0..=FARTHEST_CELL.into())?.unwrap_or(0))
    }

    pub(super) fn flag(self, key: &str) -> Result<Option<bool>> {
        self.read(key, "true or false", |it| flag(it.json))
    }

    pub(super) fn color(self, key: &str) -> Result<Option<Color>> {
        let read = |it: Self| {
            it.json.as_str().and_then(|text| if text.is_empty() { Some(None) } else { color(text).map(Some) })
        };
        Ok(self.read(key, "a color such as #rrggbb", read)?.flatten())
    }
}

/// A text without its quotes, and a list or a table without its content.
fn plain(json: &Json) -> String {
    match json {
        Json::String(text) => text.clone(),
        Json::Array(_) => "[…]".into(),
        Json::Object(_) => "{…}".into(),
        _ => json.to_string(),
    }
}

pub(super) fn number(json: &Json) -> Option<f64> {
    json.as_f64().or_else(|| json.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

pub(super) fn whole(json: &Json) -> Option<i64> {
    json.as_i64().or_else(|| number(json).filter(|it| it.fract() == 0.0 && it.abs() < 1e15).map(|it| it as i64))
}

pub(super) fn flag(json: &Json) -> Option<bool> {
    json.as_bool().or_else(|| json.as_str()?.parse().ok()).or_else(|| Some(whole(json)? != 0))
}

/// Tiled writes the opacity first, and may leave the `#` out.
pub(super) fn color(text: &str) -> Option<Color> {
    let digits = text.trim_start_matches('#');
    let Color(mut channels) = Color::parse(&format!("#{digits}"))?;
    channels.rotate_left(usize::from(digits.len() == 8));
    Some(Color(channels))
}
