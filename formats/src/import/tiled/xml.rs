//! Tiled's XML in the shape of its JSON. An element's attributes become its keys, and stay text.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};
use serde_json::{Map, Value as Json};

/// How deep elements can lie in each other. JSON has a like limit, and the importer recurses.
const DEEPEST: usize = 64;

/// The key of what stands between an element's tags.
pub(super) const TEXT: &str = "text";
/// The key of the children of an element that only holds them.
const ITEMS: &str = "items";

struct Element {
    name: String,
    keys: Map<String, Json>,
    text: String,
}

/// The root, with its name as its `type`.
pub(super) fn read(text: &str) -> Result<Json, String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    elements(&mut reader).map_err(|cause| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        format!("line {}: {cause}", read.filter(|&byte| byte == b'\n').count() + 1)
    })
}

fn elements(reader: &mut Reader<&[u8]>) -> Result<Json, Box<dyn std::error::Error>> {
    let mut open = Vec::<Element>::new();
    loop {
        let depth = open.len();
        match (reader.read_event()?, open.last_mut()) {
            (Event::Start(_), _) if depth == DEEPEST => Err(format!("elements lie more than {DEEPEST} deep"))?,
            (Event::Start(start), _) => open.push(Element::begin(&start)?),
            (Event::Text(text), Some(element)) => element.text += &text.xml10_content(),
            (Event::CData(text), Some(element)) => element.text += &text.xml10_content(),
            (Event::GeneralRef(name), Some(element)) => element.text += &escape::unescape(&format!("&{};", &*name))?,
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => parent.adopt(child),
                (Some(mut root), None) => {
                    root.keys.insert("type".into(), root.name.into());
                    return Ok(root.keys.into());
                }
                (None, _) => {}
            },
            (Event::Eof, Some(element)) => Err(format!("it ends within `<{:.40}>`", element.name))?,
            (Event::Eof, None) => Err("it has no element")?,
            _ => {}
        }
    }
}

impl Element {
    fn begin(start: &BytesStart) -> quick_xml::Result<Self> {
        let mut keys = Map::new();
        for attribute in start.attributes() {
            let attribute = attribute?;
            keys.insert(attribute.key.0.into(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into());
        }
        Ok(Self { name: start.name().0.into(), keys, text: String::new() })
    }

    fn push(&mut self, key: &str, item: impl Into<Json>) {
        match self.keys.get_mut(key) {
            Some(Json::Array(items)) => items.push(item.into()),
            _ => self.set(key, vec![item.into()]),
        }
    }

    fn set(&mut self, key: &str, value: impl Into<Json>) {
        self.keys.insert(key.into(), value.into());
    }

    /// Puts an element that has ended where JSON has it.
    fn adopt(&mut self, mut child: Self) {
        let (name, text) = (std::mem::take(&mut child.name), std::mem::take(&mut child.text));
        match (&*self.name, &*name) {
            ("data" | "chunk", "tile") => self.push("data", child.keys.remove("gid").unwrap_or(0.into())),
            (_, "data" | "chunk") => {
                if !text.trim().is_empty() {
                    child.set("data", text);
                }
                if name == "data" { self.keys.append(&mut child.keys) } else { self.push("chunks", child.keys) }
            }
            (_, "image") => {
                for (from, to) in [("source", "image"), ("trans", "transparentcolor"), ("data", "imagedata")] {
                    self.keys.extend(child.keys.remove(from).map(|value| (to.into(), value)));
                }
            }
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                child.set("type", if name == "layer" { "tilelayer" } else { &name });
                self.push("layers", child.keys);
            }
            (_, "property" | "item" | "text") => {
                child.set(TEXT, text);
                if name == "text" { self.set(&name, child.keys) } else { self.push(ITEMS, child.keys) }
            }
            ("animation" | "wangsets" | "terraintypes", _) => self.push(ITEMS, child.keys),
            (_, "properties" | "animation" | "wangsets") => self.set(&name, child.keys.remove(ITEMS)),
            (_, "terraintypes") => self.set("terrains", child.keys.remove(ITEMS)),
            ("map", "tileset") | ("tileset", "tile") | ("objectgroup", "object") | ("wangset", "wangtile") => {
                self.push(&format!("{name}s"), child.keys);
            }
            ("wangset", "wangcolor") => self.push("colors", child.keys),
            (_, "ellipse" | "point" | "capsule") => self.set(&name, true),
            (_, "polygon" | "polyline") => {
                let points = child.keys.get("points").and_then(Json::as_str).unwrap_or_default().split_whitespace();
                let halves = points.map(|point| point.split_once(',').unwrap_or((point, "")));
                self.set(&name, halves.map(|(x, y)| Json::from_iter([("x", x), ("y", y)])).collect::<Vec<_>>());
            }
            _ => self.set(&name, child.keys),
        }
    }
}
