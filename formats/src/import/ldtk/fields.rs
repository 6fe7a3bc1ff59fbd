//! The fields of entities and levels.

use glam::dvec2;
use serde_json::Value as Json;

use super::World;
use super::json::{Field, Layer};
use crate::documents::Scene;
use crate::import::FieldValue;
use crate::types::Color;

pub(super) type Fields = Vec<(String, FieldValue)>;

impl World<'_, '_> {
    /// `layer` is that of the entity, whose grid its points are on.
    pub(super) fn fields(&self, scene: &Scene, layer: Option<&Layer>, fields: &[Field]) -> Fields {
        fields.iter().map(|it| (it.identifier.clone(), self.value(scene, layer, &it.kind, &it.value))).collect()
    }

    /// Adds what LDtk knows without a field, as far as the asset has variables for it. Gives whether it has any.
    pub(super) fn offer(&self, class: &str, offered: Vec<(&str, FieldValue)>, fields: &mut Fields) -> bool {
        let taken = offered.into_iter().filter(|(name, _)| self.import.has_variable(class, name));
        let count = fields.len();
        // A field of the same name comes later, and wins.
        fields.splice(..0, taken.map(|(name, value)| (name.to_owned(), value)));
        fields.len() > count
    }

    fn value(&self, scene: &Scene, layer: Option<&Layer>, kind: &str, value: &Json) -> FieldValue {
        let kind = kind.strip_prefix("Array<").and_then(|item| item.strip_suffix('>')).unwrap_or(kind);
        match (value, kind) {
            (Json::Null, _) => FieldValue::None,
            (&Json::Bool(bool), _) => FieldValue::Bool(bool),
            (Json::Number(number), _) => number
                .as_i64()
                .map(FieldValue::Int)
                .or(number.as_f64().map(FieldValue::Float))
                .unwrap_or(FieldValue::None),
            (Json::String(text), "Color") => Color::parse(text).map_or(FieldValue::None, FieldValue::Color),
            (Json::String(path), "FilePath") if !path.is_empty() => FieldValue::File(self.file.beside(path)),
            (Json::String(text), _) => FieldValue::Text(text.clone()),
            (Json::Array(items), _) => {
                FieldValue::List(items.iter().map(|item| self.value(scene, layer, kind, item)).collect())
            }
            (_, "Point") => {
                let cell = dvec2(value["cx"].as_f64().unwrap_or(0.0), value["cy"].as_f64().unwrap_or(0.0));
                let center = layer.map_or(cell, |layer| layer.offset() + (cell + 0.5) * f64::from(layer.grid));
                FieldValue::Point(center.into())
            }
            (_, "EntityRef") => match value["entityIid"].as_str().and_then(|iid| self.objects.get(iid)).cloned() {
                Some((own, object)) if own == scene.id => FieldValue::Object(object),
                Some((scene, object)) => FieldValue::Elsewhere { scene, object },
                None => FieldValue::None,
            },
            (Json::Object(parts), _) => {
                let parts = parts.iter().filter(|&(key, _)| key != "tilesetUid");
                FieldValue::Record(parts.map(|(key, it)| (key.clone(), self.value(scene, layer, "", it))).collect())
            }
        }
    }
}
