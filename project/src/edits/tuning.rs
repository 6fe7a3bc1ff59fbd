//! Taking over into the project what was changed in a running game.

use spindle_formats::documents::ObjectValues;
use spindle_formats::schema::Property;
use spindle_formats::{Constant, Documents, Type, Value};
use spindle_runtime::debug::Change;
use spindle_runtime::{ObjectKey, Run};

use super::assets::{self, Kind};
use super::values::{self, Subject};
use super::{document, variables};

/// A value that the designer has given something while it ran.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    pub target: Target,
    /// Whose it is, and what: `hero: Speed`.
    pub label: String,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// With the keys of the value, and what that is by default.
    Object(Subject, Vec<String>, Value),
    /// By file and id, like a group.
    Shared(String, String),
    Group(String, String),
}

impl Tuning {
    /// None where the project has no place for it. A value of a spawned object is one of its asset, except for where it is.
    pub fn of(change: &Change, run: &Run, documents: &Documents) -> Option<Self> {
        let written = |ty: &Type, value: &Constant| (*ty != Type::Object).then(|| ty.write(value.datum()));
        let on = |object, keys: Vec<String>, what: &str, default, value| {
            let (subject, name) = origin(run, documents, object)?;
            Some(Self { target: Target::Object(subject, keys, default), label: format!("{name}: {what}"), value })
        };
        match change {
            &Change::Property { object, property, ref value } => {
                (property != Property::Position || run.object(object)?.scene().is_some()).then_some(())?;
                let (spec, sheet) = (property.spec(), origin(run, documents, object)?.0.sheet(documents)?);
                let default = spec.ty.write(spec.default);
                on(object, keys_of(property, &sheet.values)?, spec.label, default, written(&spec.ty, value)?)
            }
            Change::Variable { object, graph, variable: id, value } => {
                let variable = documents.graphs.values().find(|it| it.id == *graph)?.variables.get(id)?;
                let (ty, keys) = (documents.type_named(&variable.ty)?, values::variable_keys(graph, id));
                let default = variable.value.clone().unwrap_or_else(|| ty.default_written());
                on(*object, keys.map(String::from).into(), variables::name(id, variable), default, written(&ty, value)?)
            }
            Change::Shared { id: name, value } => {
                let (set, id) = name.split_once('.')?;
                let (file, set) = documents.variables.iter().find(|(_, it)| it.id == set)?;
                let value = written(&documents.type_named(&set.variables.get(id)?.ty)?, value)?;
                Some(Self { target: Target::Shared(file.clone(), id.into()), label: name.clone(), value })
            }
            Change::Group { id, enabled } => {
                let (file, scene) = documents.scenes.iter().find(|(_, it)| it.id == run.scene())?;
                let label = format!("{}: Enabled", scene.groups.get(id)?.name.as_ref().unwrap_or(id));
                Some(Self { target: Target::Group(file.clone(), id.clone()), label, value: Value::Bool(*enabled) })
            }
            Change::Swap(_) => None,
        }
    }

    pub fn apply(&self, documents: &mut Documents) {
        let value = self.value.clone();
        match &self.target {
            Target::Object(subject, keys, default) => {
                values::set(documents, subject, &Vec::from_iter(keys.iter().map(String::as_str)), value, default);
            }
            Target::Shared(file, id) => variables::change(documents, file, id, |it| it.value = Some(value)),
            Target::Group(file, id) => {
                let group = document(&mut documents.scenes, file).and_then(|scene| scene.groups.get_mut(id));
                group.into_iter().for_each(|group| group.enabled = value == Value::Bool(true));
            }
        }
    }
}

/// What an object was made from, and what to call that.
fn origin(run: &Run, documents: &Documents, object: ObjectKey) -> Option<(Subject, String)> {
    let object = run.object(object)?;
    let [tree, id] = object.source();
    if object.scene().is_some() {
        return Some((Subject::new(assets::with_id(documents, Kind::Scene, tree)?.file, id), object.name().into()));
    }
    let asset =
        assets::with_id(documents, Kind::Object, tree).or_else(|| assets::with_id(documents, Kind::Container, tree))?;
    Some((Subject::new(asset.file, id), format!("every {}", object.name())))
}

/// Of several colliders or the like, a run's properties are those of the first.
fn keys_of(property: Property, values: &ObjectValues) -> Option<Vec<String>> {
    let (spec, mut keys) = (property.spec(), Vec::new());
    if let Some(component) = spec.component.map(|it| it.spec()) {
        keys.push(component.key.into());
        if component.named {
            keys.push(values.get(&[component.key])?.as_table()?.keys().next()?.clone());
        }
    }
    keys.push(spec.key.into());
    Some(keys)
}
