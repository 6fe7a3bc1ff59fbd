//! Checks the values that one file gives an object against the schema and the graphs' variables.

use std::cmp::Ordering;

use spindle_formats::containers::{Expansion, Layer, Source};
use spindle_formats::documents::{BEHAVIORS, PlacedObject, TAGS, WITH, is_id};
use spindle_formats::drawing::MOST_POINTS;
use spindle_formats::pack::{Behavior, Part, Shared};
use spindle_formats::schema::{Component, Property};
use spindle_formats::{Constant, Diagnostic, Place, Table, Type, Value};

use crate::symbols::Symbols;

/// What is right in a layer. Its lists are sorted as an object's are.
#[derive(Default)]
pub(super) struct Checked {
    pub name: Option<String>,
    pub values: Vec<(Property, Constant)>,
    pub tags: Option<Shared<String>>,
    pub parts: Shared<Part>,
    pub behaviors: Shared<Behavior>,
    /// The ids that the layer names. Each [`Constant::Object`] above is an index here, since what it names differs from
    /// one instance of a container to the next.
    pub references: Vec<String>,
}

pub(super) fn layer<'a>(
    symbols: &Symbols,
    expansion: &Expansion,
    layer: &Layer<'a>,
    problems: &mut Vec<Diagnostic>,
) -> Checked {
    let (checked, parts, behaviors) = Default::default();
    let mut checker = Checker { symbols, expansion, layer, problems, checked, parts, behaviors };
    layer.values.0.iter().for_each(|(key, value)| checker.key(key, value));
    let Checker { mut checked, mut parts, mut behaviors, .. } = checker;
    checked.values.sort_by_key(|&(property, _)| property);
    parts.sort_by(part_order);
    behaviors.sort_by_key(|behavior| behavior.graph);
    Checked { parts: parts.into(), behaviors: behaviors.into(), ..checked }
}

pub(super) fn part_order(a: &Part, b: &Part) -> Ordering {
    a.component.cmp(&b.component).then_with(|| a.name.bytes().cmp(b.name.bytes()))
}

struct Checker<'a, 'b> {
    symbols: &'b Symbols<'b>,
    expansion: &'b Expansion<'b>,
    layer: &'b Layer<'a>,
    problems: &'b mut Vec<Diagnostic>,
    checked: Checked,
    parts: Vec<Part>,
    behaviors: Vec<Behavior>,
}

fn place(layer: &Layer, keys: &[&str]) -> Place {
    keys.iter().fold(layer.place(), |place, key| place.key(key))
}

/// What is wrong with the number at `key`, or with a half of its vec2.
pub(crate) fn number_mistake(key: &str, range: Option<[f64; 2]>, value: &Value) -> Option<String> {
    let halves = value.as_list().unwrap_or(std::slice::from_ref(value));
    halves.iter().filter_map(Value::as_number).find_map(|number| match range {
        _ if !number.is_finite() => Some(format!("`{key}` must be a finite number, not {number}")),
        Some([least, _]) if number < least => Some(format!("`{key}` must be at least {least}, not {number}")),
        Some([_, most]) if number > most => Some(format!("`{key}` must be at most {most}, not {number}")),
        _ => None,
    })
}

impl<'a> Checker<'a, '_> {
    fn error(&self, keys: &[&str], message: impl Into<String>) -> Diagnostic {
        place(self.layer, keys).error(message)
    }

    fn table(&mut self, keys: &[&str], value: &'a Value) -> Option<&'a Table> {
        if value.as_table().is_none() {
            self.problems.push(self.error(keys, format!("expected a table, but this is {}", value.describe())));
        }
        value.as_table()
    }

    fn key(&mut self, key: &str, value: &'a Value) {
        if let Some(property) = Property::stored_as(None, key) {
            match self.property(property, &[key], value) {
                Some(Constant::Text(name)) if property == Property::Name => self.checked.name = Some(name),
                constant => self.checked.values.extend(constant.map(|constant| (property, constant))),
            }
        } else if key == BEHAVIORS {
            self.table(&[key], value).into_iter().flatten().for_each(|(graph, value)| self.behavior(graph, value));
        } else if key == TAGS {
            self.tags(value);
        } else if let Some(component) = Component::stored_as(key) {
            self.component(component, value);
        } else {
            self.problems.push(self.unknown(key));
        }
    }

    fn unknown(&self, key: &str) -> Diagnostic {
        let placed_keys: &[_] = match self.layer.source {
            Source::Placed(_) => &PlacedObject::KEYS,
            Source::Edit(..) if PlacedObject::KEYS.contains(&key) => {
                let error = self.error(&[key], format!("an instance's `{key}` cannot be edited, only its values"));
                return error.help("change it in the container, or unpack the placed one");
            }
            Source::Asset if PlacedObject::KEYS.contains(&key) => {
                return self.error(&[key], format!("only a placed object has `{key}`"));
            }
            Source::Asset if key == "objects" => {
                let error = self.error(&[key], "an object asset is one object, and holds no others");
                return error.help("a tree of objects is a container: end the file's name with `.container.toml`");
            }
            Source::Asset | Source::Edit(..) => &[],
        };
        let known = (Property::stored_in(None).map(|property| property.spec().key))
            .chain(Component::ALL.iter().map(|component| component.spec().key))
            .chain([TAGS, BEHAVIORS])
            .chain(placed_keys.iter().copied());
        let error = self.error(&[key], format!("unknown key `{key}`"));
        let mut owners = Component::ALL.iter().filter(|&&it| Property::stored_as(Some(it), key).is_some());
        match owners.next() {
            Some(owner) => error.help(format!("it is a key inside `{}`", owner.spec().key)),
            None => error.suggest(key, known),
        }
    }

    fn component(&mut self, component: Component, value: &'a Value) {
        let key = component.spec().key;
        if !component.spec().named {
            return self.part(component, "", &[key], value);
        }
        for (name, value) in self.table(&[key], value).into_iter().flatten() {
            if is_id(name) && value.as_table().is_some() {
                self.part(component, name, &[key, name], value);
            } else {
                let error = self.error(&[key, name], format!("each of `{key}` is a table under an id of its own"));
                self.problems.push(error.help(format!("write it as `{key}.main = {{ … }}`")));
            }
        }
    }

    fn part(&mut self, component: Component, name: &str, keys: &[&str], value: &'a Value) {
        let Some(table) = self.table(keys, value) else { return };
        let mut values = Vec::with_capacity(table.len());
        for (key, value) in table {
            let keys = [keys, &[key]].concat();
            if let Some(property) = Property::stored_as(Some(component), key) {
                values.extend(self.property(property, &keys, value).map(|constant| (property, constant)));
            } else {
                let known: Vec<_> = Property::stored_in(Some(component)).map(|property| property.spec().key).collect();
                let error = self.error(&keys, format!("unknown key `{key}` in `{}`", component.spec().key));
                self.problems.push(error.help(format!("its keys are {}", known.join(", "))).suggest(key, known));
            }
        }
        values.sort_by_key(|&(property, _)| property);
        self.parts.push(Part { component, name: name.to_owned(), values });
    }

    fn property(&mut self, property: Property, keys: &[&str], value: &'a Value) -> Option<Constant> {
        let spec = property.spec();
        let constant = self.constant(&spec.ty, keys, value)?;
        let points = value.as_list().filter(|_| property == Property::ShapePoints).map_or(0, <[_]>::len);
        let too_many =
            (points > MOST_POINTS).then(|| format!("a shape can have {MOST_POINTS} points at most, not {points}"));
        let Some(mistake) = too_many.or(number_mistake(spec.key, spec.range, value)) else { return Some(constant) };
        self.problems.push(self.error(keys, mistake));
        None
    }

    fn constant(&mut self, ty: &Type, keys: &[&str], value: &Value) -> Option<Constant> {
        let Self { symbols, expansion, layer, .. } = *self;
        let place = || place(layer, keys);
        let template = || Some(&symbols.templates.assets[expansion.objects[layer.scope?].asset?]);
        let is_object_asset = layer.source == Source::Asset && template().is_some_and(|it| !it.is_container);
        if is_object_asset {
            return symbols.sceneless_constant(ty, value, place, self.problems);
        }
        symbols.constant(ty, value, place, self.problems, |id, problems| {
            if expansion.find(layer.scope, id).is_none() {
                let around = if layer.scope.is_some() { "container" } else { "scene" };
                let ids = expansion.ids().filter_map(|id| expansion.local_id(layer.scope, id));
                problems.push(place().warning(format!("this {around} has no object `{id}`")).suggest(id, ids));
            }
            self.checked.references.push(id.to_owned());
            Some(self.checked.references.len() as u32 - 1)
        })
    }

    fn tags(&mut self, value: &Value) {
        let tag = |tag: &Value| tag.as_text().filter(|tag| is_id(tag)).map(str::to_owned);
        let Some(mut tags) = value.as_list().and_then(|tags| tags.iter().map(tag).collect::<Option<Vec<_>>>()) else {
            let error = self.error(&[TAGS], "expected a list of tags, as in [\"enemy\", \"flying\"]");
            return self.problems.push(error.help("a tag is made of letters, digits, `-` and `_`"));
        };
        tags.sort_unstable();
        tags.dedup();
        self.checked.tags = Some(tags.into());
    }

    fn behavior(&mut self, id: &str, value: &'a Value) {
        let graphs = &self.symbols.graphs;
        let Some((index, _, graph)) = graphs.get_full(id) else {
            let warning = place(self.layer, &[BEHAVIORS, id]).warning(format!("there is no graph `{id}`"));
            return self.problems.push(warning.suggest(id, graphs.keys().copied()));
        };
        if graph.document.library {
            let error = self.error(&[BEHAVIORS, id], format!("`{id}` is a library, which is put on no object"));
            return self.problems.push(error.help("any behavior can call its functions"));
        }
        let mut values = Vec::new();
        for (key, value) in self.table(&[BEHAVIORS, id], value).into_iter().flatten() {
            if key != WITH {
                let error = self.error(&[BEHAVIORS, id, key], format!("unknown key `{key}` in a behavior"));
                let variable = if graph.variables.contains_key(key.as_str()) { key } else { "variable" };
                self.problems.push(error.help(format!("a variable is given its value by `{WITH}.{variable} = …`")));
                continue;
            }
            for (name, value) in self.table(&[BEHAVIORS, id, WITH], value).into_iter().flatten() {
                let keys = [BEHAVIORS, id, WITH, name];
                match graph.variables.get(name.as_str()) {
                    None => {
                        let error = self.error(&keys, format!("the graph `{id}` has no variable `{name}`"));
                        self.problems.push(error.suggest(name, graph.variables.keys().copied()));
                    }
                    Some(None) => {}
                    Some(Some(variable)) => match variable.slot {
                        Some(slot) => match variable.range.and_then(|it| number_mistake(name, Some(it), value)) {
                            Some(mistake) => self.problems.push(self.error(&keys, mistake)),
                            None => values.extend(self.constant(&variable.ty, &keys, value).map(|it| (slot, it))),
                        },
                        None => {
                            let message = format!("`{name}` is local to a flow, so an object cannot give it a value");
                            self.problems.push(self.error(&keys, message));
                        }
                    },
                }
            }
        }
        values.sort_by_key(|&(slot, _)| slot);
        self.behaviors.push(Behavior { graph: index as u32, values });
    }
}
