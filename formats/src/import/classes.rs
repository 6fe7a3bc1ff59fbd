//! A map's object whose class names an asset becomes that asset, and its fields set the variables of its behaviors.

use std::collections::HashMap;

use super::{Import, Result, Source};
use crate::documents::{BEHAVIORS, Documents, Graph, ObjectValues, PlacedObject, TAGS, WITH, slug};
use crate::schema::Property;
use crate::types::{AssetKind, Color, Type};
use crate::value::{Table, Value};

/// The value of a field as the outside tool types it.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldValue {
    /// The field is not filled in, so the variable keeps its value.
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Also the value of an enum.
    Text(String),
    Color(Color),
    /// A place in the scene, in pixels.
    Point([f64; 2]),
    /// The id of an object of the same scene, from [`Import::object_id`].
    Object(String),
    /// An object of another scene, by the ids of both.
    Elsewhere {
        scene: String,
        object: String,
    },
    File(Source),
    List(Vec<FieldValue>),
    Record(Vec<(String, FieldValue)>),
}

/// What the project has for outside names to mean.
pub(super) struct Classes<'a> {
    /// By their ids and names, each both as it is and [`loose`].
    assets: HashMap<String, (&'a str, &'a ObjectValues)>,
    graphs: HashMap<&'a str, &'a Graph>,
    types: HashMap<&'a str, Option<Type>>,
    /// The project with the enums and tables that this import makes, for types to name.
    pub declared: Documents,
}

/// A name without what tools spell differently: `MaxHealth`, `max_health` and `max-health` are one.
pub(super) fn loose(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The one of `known` that `name` is, or else the one that it loosely is.
pub(super) fn meant<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let wanted = loose(name);
    known.into_iter().filter(|it| loose(it) == wanted).min_by_key(|&it| (it != name, it))
}

impl<'a> Classes<'a> {
    pub(super) fn of(project: &'a Documents) -> Self {
        let objects = project.objects.values().map(|it| (it.id.as_str(), &it.values));
        let all = Vec::from_iter(objects.chain(project.containers.values().map(|it| (it.id.as_str(), &it.values))));
        let named = all.iter().filter_map(|&asset| Some((loose(asset.1.get(&["name"])?.as_text()?), asset)));
        let by_id = |spell: fn(&str) -> String| all.iter().map(move |&asset| (spell(asset.0), asset));
        Self {
            assets: named.chain(by_id(loose)).chain(by_id(str::to_owned)).filter(|(key, _)| !key.is_empty()).collect(),
            graphs: project.graphs.values().map(|graph| (graph.id.as_str(), &**graph)).collect(),
            types: HashMap::new(),
            declared: project.clone(),
        }
    }

    fn asset(&self, class: &str) -> Option<(&'a str, &'a ObjectValues)> {
        self.assets.get(class).or_else(|| self.assets.get(&loose(class))).copied()
    }

    /// The graph, the id and the type of each variable of an asset that a field names, as `speed` or as `patrol.speed`.
    fn variables(&self, asset: &'a ObjectValues, field: &str) -> Vec<(&'a str, &'a str, &'a str)> {
        let behaviors = asset.get(&[BEHAVIORS]).and_then(Value::as_table).into_iter().flat_map(Table::keys);
        let wanted = loose(field);
        let of_graph = |&graph: &&'a Graph| {
            let mut variables = graph.variables.iter().filter(|(_, variable)| !variable.local);
            let (id, variable) = variables.find(|&(id, variable)| {
                let names = [id, &format!("{}.{id}", graph.id), variable.name.as_ref().unwrap_or(id)];
                names.iter().any(|name| loose(name) == wanted)
            })?;
            Some((graph.id.as_str(), id.as_str(), variable.ty.as_str()))
        };
        behaviors.filter_map(|id| self.graphs.get(id.as_str())).filter_map(of_graph).collect()
    }
}

impl<'a> Import<'a> {
    /// The values of the asset that a class names.
    pub(super) fn asset_values(&self, class: &str) -> Option<&'a ObjectValues> {
        self.classes.asset(class).map(|(_, values)| values)
    }

    pub(super) fn is_container(&self, class: &str) -> bool {
        self.classes.asset(class).is_some_and(|(id, _)| self.project.containers.values().any(|it| it.id == id))
    }

    /// The id of the object asset or container that a class names: by its id or its name, in any spelling.
    pub fn asset_named(&self, class: &str) -> Option<String> {
        self.classes.asset(class).map(|(id, _)| id.to_owned())
    }

    /// Whether a field of this name would set a variable of the asset that a class names.
    pub fn has_variable(&self, class: &str, field: &str) -> bool {
        self.classes.asset(class).is_some_and(|(_, asset)| !self.classes.variables(asset, field).is_empty())
    }

    /// Makes `object` the asset that `class` names, and sets its variables by `fields`. Without such an asset the class
    /// becomes a tag. What finds no place is noted. Ask for the ids of the import's scenes first, since a field can name one.
    pub fn classify(
        &mut self,
        from: &Source,
        object: &mut PlacedObject,
        class: &str,
        fields: &[(String, FieldValue)],
    ) -> Result<()> {
        let asset = self.classes.asset(class);
        object.asset = asset.map(|(id, _)| id.to_owned());
        let mut left_out = Vec::new();
        for (field, value) in fields.iter().filter(|(_, value)| *value != FieldValue::None) {
            let variables = asset.map(|(_, asset)| self.classes.variables(asset, field)).unwrap_or_default();
            match (&variables[..], switch(field), value) {
                ([], Some(key), &FieldValue::Bool(on)) => object.values.set(&[key], on.into()),
                ([], ..) => left_out.push(format!("`{field}`")),
                _ => {}
            }
            for (graph, variable, spelling) in variables {
                let ty =
                    self.classes.types.entry(spelling).or_insert_with(|| self.classes.declared.type_named(spelling));
                let Some(ty) = ty.clone() else { continue };
                if let Some(value) = self.converted(value, &ty)? {
                    object.values.set(&[BEHAVIORS, graph, WITH, variable], value);
                } else {
                    let variable = format!("`{graph}.{variable}`, which is of the type {ty}");
                    self.note(
                        from,
                        format!("the field `{field}` of `{class}` is left out: it does not fit {variable}"),
                    );
                }
            }
        }
        let fields = left_out.join(", ");
        match asset {
            None if !class.is_empty() => {
                let tag = slug(class);
                let lost = if fields.is_empty() { fields } else { format!(", and its fields {fields} are left out") };
                self.note(from, format!("no asset is named `{class}`, so that class becomes the tag `{tag}`{lost}"));
                object.values.set(&[TAGS], Value::List(vec![Value::Text(tag)]));
            }
            _ if fields.is_empty() => {}
            None => self.note(from, format!("the fields {fields} are left out, since their object has no class")),
            Some((id, _)) => {
                self.note(from, format!("the fields {fields} are left out: no behavior of `{id}` has such a variable"));
            }
        }
        Ok(())
    }

    /// The value as a file spells one of this type, if it means one. A file that it names is brought in.
    pub(super) fn converted(&mut self, value: &FieldValue, ty: &Type) -> Result<Option<Value>> {
        use FieldValue as F;
        let project = self.project;
        let written = match (value, ty) {
            (F::None, _) => Some(ty.default_written()),
            (&F::Bool(bool), Type::Bool) => Some(bool.into()),
            (&F::Int(int), Type::Int | Type::Float) => Some(int.into()),
            (&F::Float(float), Type::Int | Type::Float) => Some(Value::number(float)),
            (F::Bool(bool), Type::Text) => Some(Value::Text(bool.to_string())),
            (F::Int(int), Type::Text) => Some(Value::Text(int.to_string())),
            (F::Float(float), Type::Text) => Some(Value::Text(float.to_string())),
            (F::Color(color), Type::Color | Type::Text) => Some(Value::Text(color.to_string())),
            (&F::Point(point), Type::Vec2) => Some(Value::vec2(point)),
            (F::Object(id), Type::Object | Type::Text)
            | (F::Elsewhere { scene: id, .. }, Type::Asset(AssetKind::Scene))
            | (F::Elsewhere { object: id, .. } | F::Text(id), Type::Text) => Some(id.as_str().into()),
            (F::File(file), Type::Text) => Some(file.as_str().into()),
            (F::File(file), Type::Asset(AssetKind::Image)) => Some(Value::Text(self.image(file)?.id)),
            (F::File(file), Type::Asset(AssetKind::Sound)) => Some(Value::Text(self.sound(file)?.0)),
            (F::File(file), Type::Asset(AssetKind::Font)) => Some(Value::Text(self.font(file)?)),
            (F::File(file), Type::Asset(_)) => self.converted(&F::Text(slug(file.stem())), ty)?,
            (F::Text(name), Type::Asset(AssetKind::Object)) => {
                Some(self.asset_named(name).as_ref().unwrap_or(name).as_str().into())
            }
            (F::Text(name), Type::Asset(kind)) => {
                let scenes = project.scenes.values().map(|it| it.id.as_str());
                let scenes = scenes.chain(self.names.claimed_ids(".scene.toml"));
                Some(meant(name, scenes.filter(|_| *kind == AssetKind::Scene)).unwrap_or(name).into())
            }
            (F::Text(name), Type::Enum(it)) => meant(name, it.values.iter().map(String::as_str)).map(Value::from),
            (F::Text(name), Type::Row(table)) => {
                let rows = project.tables.values().filter(|it| *it.id == **table).flat_map(|it| &it.rows);
                Some(meant(name, rows.map(|(id, _)| id.as_str())).unwrap_or(name).into())
            }
            (F::Text(text), Type::Color | Type::Object) => Some(text.as_str().into()),
            (F::Text(text), _) => Value::from_toml(text),
            (F::List(items), Type::List(item)) => {
                items.iter().map(|it| self.converted(it, item)).collect::<Result<Option<_>>>()?.map(Value::List)
            }
            (_, Type::List(item)) => self.converted(value, item)?.map(|only| Value::List(vec![only])),
            (F::Record(fields), _) => self.converted_record(fields, ty)?,
            _ => None,
        };
        Ok(written.filter(|written| ty.read(written).is_ok()))
    }

    fn converted_record(&mut self, fields: &[(String, FieldValue)], ty: &Type) -> Result<Option<Value>> {
        let mut table = Table::new();
        for (name, value) in fields.iter().filter(|(_, value)| *value != FieldValue::None) {
            let field = match ty {
                Type::Record(record) => {
                    record.fields.iter().find(|it| loose(&it.id) == loose(name)).map(|it| (it.id.as_str(), &it.ty))
                }
                Type::Map(pair) => Some((name.as_str(), &pair[1])),
                Type::Vec2 => meant(name, ["x", "y"]).zip(Some(&Type::Float)),
                _ => None,
            };
            let Some((id, ty)) = field else { return Ok(None) };
            let Some(value) = self.converted(value, ty)? else { return Ok(None) };
            table.insert(id.to_owned(), value);
        }
        let half = |key| table.get(key).cloned().unwrap_or(Value::Int(0));
        Ok(Some(if *ty == Type::Vec2 { Value::List(vec![half("x"), half("y")]) } else { Value::Table(table) }))
    }
}

/// The key of the switch that every object has, such as `enabled`, that a field names.
fn switch(field: &str) -> Option<&'static str> {
    meant(field, Property::stored_in(None).map(Property::spec).filter(|it| it.ty == Type::Bool).map(|it| it.key))
}
