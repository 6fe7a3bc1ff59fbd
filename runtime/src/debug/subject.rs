//! The values of a run that can be watched, expected and asked about, and the names that designers call them by.

use smallvec::SmallVec;
use spindle_formats::machines::state_code;
use spindle_formats::schema::Property;
use spindle_formats::{Datum, Type, Value};
use spindle_vm::{Kind, Slot, StateHasher};

use crate::compound::excerpt;
use crate::run::Run;
use crate::slots::from_slots;
use crate::state::State;
use crate::world::ObjectKey;

/// Variables are by their names in other graphs, as in `game.score`. Only a game with probes has them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Shared(String),
    Variable(ObjectKey, String),
    Property(ObjectKey, Property),
    /// Whether the object is there, and not destroyed.
    Presence(ObjectKey),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// As `log` has it.
    pub text: String,
    /// As a file has it. An object, a list, a map or a record is its text.
    pub value: Value,
}

/// The behavior that short names are looked up in: its object, and its graph's id.
pub type Context<'a> = Option<(ObjectKey, &'a str)>;

type Slots = SmallVec<[(Kind, Slot); 2]>;

impl Reading {
    pub(super) fn of(state: &State, ty: &Type, slots: &[Slot]) -> Self {
        let text = excerpt(state, ty, slots);
        let is_plain = !ty.is_compound() && *ty != Type::Object;
        let value = if is_plain {
            ty.write(from_slots(ty, slots, &state.heap, &state.world.owners))
        } else {
            text.as_str().into()
        };
        Self { text, value }
    }

    /// What `whole` gives for a name, or else for that name without `.x` or `.y`, as that half of a vec2.
    pub(super) fn or_half(name: &str, whole: impl Fn(&str) -> Option<Self>) -> Option<Self> {
        whole(name).or_else(|| {
            let (name, axis) = name.rsplit_once('.')?;
            let half = whole(name)?.value.as_vec2()?[["x", "y"].iter().position(|&it| it == axis)?];
            Some(Self { text: half.to_string(), value: Value::number(half) })
        })
    }
}

impl Subject {
    /// `speed` or `position` in the context, `game.score`, or an object by its id or name and then `.position` or
    /// `.health.points`.
    pub(super) fn named(state: &State, context: Context, name: &str) -> Option<Self> {
        let on = |object, name: &str| {
            let property = Property::with_port(name).map(|property| Self::Property(object, property));
            Some(Self::Variable(object, name.into())).filter(|it| it.slots(state).is_some()).or(property)
        };
        let own =
            || context.and_then(|(object, graph)| on(object, &format!("{graph}.{name}")).or_else(|| on(object, name)));
        let shared = || Some(Self::Shared(name.into())).filter(|it| it.slots(state).is_some());
        let other = || {
            let (object, rest) = name.split_once('.')?;
            on(if object == "self" { context?.0 } else { find(state, object)? }, rest)
        };
        own().or_else(shared).or_else(other)
    }

    /// The type of a variable, and each of its slots.
    fn slots<'a>(&self, state: &'a State) -> Option<(&'a Type, Slots)> {
        let (Self::Shared(name) | Self::Variable(_, name)) = self else { return None };
        let (pack, store) = (state.game.pack(), &state.behaviors.store);
        let ((ty, first), graph) = (pack.probes.variables.get(name)?, state.game.graph(name.split_once('.')?.0));
        let columns = (*first..=u16::MAX).take(ty.width());
        let slots: Option<_> = match (self, graph) {
            (&Self::Variable(object, _), Some(graph)) => {
                let (instance, declared) = (store.find(object, graph)?, &state.game.program().graph(graph).variables);
                columns
                    .map(|it| Some((declared[usize::from(it)].initial.kind, store.variable(instance, it)?)))
                    .collect()
            }
            (Self::Shared(_), None) => columns
                .map(usize::from)
                .map(|it| Some((pack.program.shared[it].initial.kind, store.shared()[it])))
                .collect(),
            _ => None,
        };
        Some((ty, slots?))
    }

    pub(super) fn read(&self, state: &State) -> Option<Reading> {
        let world = &state.world;
        let value = match *self {
            Self::Presence(object) => Value::Bool(world.is_valid(object)),
            Self::Property(object, property) => match world.get(object, property)? {
                Datum::Object(index) => {
                    index.and_then(|it| world.name(world.owners.keys()[it as usize])).unwrap_or("none").into()
                }
                datum => property.spec().ty.write(datum),
            },
            _ => {
                let (ty, slots) = self.slots(state)?;
                return Some(Reading::of(state, ty, &Vec::from_iter(slots.iter().map(|it| it.1))));
            }
        };
        let text = match (&value, value.as_vec2(), value.as_number()) {
            (Value::Text(text), ..) => text.clone(),
            (_, Some([x, y]), _) => format!("({x}, {y})"),
            (Value::Float(_), _, Some(number)) => number.to_string(),
            _ => value.to_toml(),
        };
        Some(Reading { text, value })
    }

    /// A number that is the same for as long as its value is.
    pub(super) fn digest(&self, state: &State) -> Option<u64> {
        match *self {
            Self::Presence(object) => Some(state.world.is_valid(object).into()),
            Self::Property(object, property) => {
                let mut hasher = StateHasher::default();
                state.world.get(object, property)?;
                state.world.hash_property(object, property, &mut hasher);
                Some(hasher.finish())
            }
            _ => Some(state.heap.digest(self.slots(state)?.1.into_iter())),
        }
    }
}

/// The valid object that was placed with this id, or else the first of this name.
fn find(state: &State, name: &str) -> Option<ObjectKey> {
    let world = &state.world;
    let valid = || world.keys().filter(|&key| world.is_valid(key));
    let by_id = valid().find(|&key| crate::rooms::placed_as(world, key).is_some_and(|[_, id]| id == name));
    by_id.or_else(|| valid().find(|&key| world.name(key) == Some(name)))
}

pub(super) fn look_up(state: &State, context: Context, name: &str) -> Option<Reading> {
    Reading::or_half(name, |name| Subject::named(state, context, name)?.read(state))
}

impl Run {
    /// The value that a watch of this name shows.
    pub fn look_up(&self, context: Context, name: &str) -> Option<Reading> {
        look_up(&self.state, context, name)
    }

    /// What a watch of this name is about.
    pub fn subject(&self, context: Context, name: &str) -> Option<Subject> {
        let whole = |name| Subject::named(&self.state, context, name);
        whole(name).or_else(|| whole(name.strip_suffix(".x").or(name.strip_suffix(".y"))?))
    }

    /// The valid object that was placed with this id, or else the first of this name.
    pub fn find(&self, name: &str) -> Option<ObjectKey> {
        find(&self.state, name)
    }

    /// Each machine of a behavior with its state, or without one each global machine.
    pub fn machine_states(&self, behavior: Context) -> Vec<[&str; 2]> {
        let State { game, behaviors, .. } = &self.state;
        let graph = behavior.and_then(|(_, graph)| game.graph(graph));
        let machines = game.pack().catalog.machines.iter().filter(|it| it.graph == graph.map(|it| it.0));
        let states = machines.filter_map(|machine| {
            let code = match behavior {
                Some((object, _)) => behaviors.store.variable(behaviors.store.find(object, graph?)?, machine.first)?,
                None => *behaviors.store.shared().get(usize::from(machine.first))?,
            };
            Some([machine.id.as_str(), machine.states.iter().find(|state| state_code(state) == code)?])
        });
        states.collect()
    }
}
