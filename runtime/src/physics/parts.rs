//! The components that the world keeps for physics. Colliders and joints stay in the pack until they are changed.

use std::borrow::Cow;

use smallvec::SmallVec;
use spindle_formats::pack::{self, Part};
use spindle_formats::schema::{Component, Property};
use spindle_formats::{Constant, Datum};
use spindle_vm::StateHasher;

use crate::world::{Chosen, ObjectKey};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    Dynamic,
    Kinematic,
    #[default]
    Fixed,
    Character,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub kind: Chosen,
    pub mass: f64,
    pub gravity_scale: f64,
    pub damping: f64,
    pub spin_damping: f64,
    pub lock_rotation: bool,
    pub continuous: bool,
    pub max_slope: f64,
    pub step_height: f64,
}

impl Body {
    pub(super) fn kind(&self) -> Kind {
        match self.kind.0 {
            "dynamic" => Kind::Dynamic,
            "kinematic" => Kind::Kinematic,
            "character" => Kind::Character,
            _ => Kind::Fixed,
        }
    }

    /// A graph can set any number. This has each within the range that files are held to, and the default for a NaN.
    pub(super) fn tamed(&self) -> Self {
        let tame = |number: f64, property: Property| match (property.spec().range, property.spec().default) {
            (_, Datum::Float(default)) if number.is_nan() => default,
            (range, _) => range.map_or(number, |[least, most]| number.clamp(least, most)),
        };
        Self {
            mass: tame(self.mass, Property::Mass),
            gravity_scale: tame(self.gravity_scale, Property::GravityScale),
            damping: tame(self.damping, Property::Damping),
            spin_damping: tame(self.spin_damping, Property::SpinDamping),
            max_slope: tame(self.max_slope, Property::MaxSlope),
            step_height: tame(self.step_height, Property::StepHeight),
            ..*self
        }
    }
}

/// An object's parts of one kind, each with its index among all its parts.
pub(super) fn stored(object: &pack::Object, component: Component) -> impl Iterator<Item = (usize, &Part)> {
    object.parts.iter().enumerate().filter(move |(_, part)| part.component == component)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Colliders {
    /// The parts that are on although stored as off, or the other way round. Sorted.
    switched: Vec<usize>,
    /// The properties that have been set during the run. Each holds for all of the object's colliders. Sorted.
    edits: Vec<(Property, Constant)>,
    /// Counts the changes to both.
    pub(super) revision: u32,
}

impl Colliders {
    pub(super) fn is_switched(&self, part: usize) -> bool {
        self.switched.binary_search(&part).is_ok()
    }

    pub(super) fn set_switched(&mut self, part: usize, switched: bool) {
        match (self.switched.binary_search(&part), switched) {
            (Ok(index), false) => _ = self.switched.remove(index),
            (Err(index), true) => self.switched.insert(index, part),
            _ => return,
        }
        self.revision = self.revision.wrapping_add(1);
    }

    /// A property of the object's first collider, if graphs can reach it.
    pub(crate) fn get<'a>(&'a self, object: &'a pack::Object, property: Property) -> Option<Datum<'a>> {
        let (_, first) = stored(object, Component::Collider).next().filter(|_| !property.spec().port.is_empty())?;
        let edit = self.edits.iter().find(|&&(edited, _)| edited == property);
        Some(edit.map_or_else(|| first.get(property), |(_, value)| value.datum()))
    }

    pub(crate) fn set(&mut self, property: Property, value: Datum) {
        match self.edits.binary_search_by_key(&property, |&(edited, _)| edited) {
            Ok(index) if self.edits[index].1.datum() == value => return,
            Ok(index) => self.edits[index].1 = value.to_constant(),
            Err(index) => self.edits.insert(index, (property, value.to_constant())),
        }
        self.revision = self.revision.wrapping_add(1);
    }

    /// A stored collider as it is now.
    pub(super) fn current<'a>(&self, stored: &'a Part) -> Cow<'a, Part> {
        let mut part = Cow::Borrowed(stored);
        // Of two values for a property, the first counts.
        self.edits.iter().for_each(|edit| part.to_mut().values.insert(0, edit.clone()));
        part
    }

    /// The values of the edits are hashed as the object's properties.
    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.count(self.switched.len());
        self.switched.iter().for_each(|&part| hasher.count(part));
        hasher.count(self.edits.len());
        self.edits.iter().for_each(|(property, _)| hasher.text(property.spec().port));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    /// For each stored joint, the object at its other end, or none for the world.
    pub(super) others: SmallVec<[Option<ObjectKey>; 1]>,
}

impl Joints {
    /// `find` gives the object for an index in the stored one's tree.
    pub(crate) fn connect(&mut self, object: &pack::Object, find: impl Fn(u32) -> ObjectKey) {
        let other = |(_, part): (_, &Part)| match part.get(Property::JointOther) {
            Datum::Object(index) => index.map(&find),
            _ => None,
        };
        self.others = stored(object, Component::Joint).map(other).collect();
    }
}
