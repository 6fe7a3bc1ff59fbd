//! The components that the world keeps for physics. What a collider or a joint is like stays in the pack.

use smallvec::SmallVec;
use spindle_formats::Datum;
use spindle_formats::pack::{self, Part};
use spindle_formats::schema::{Component, Property};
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
}

impl Colliders {
    pub(super) fn is_switched(&self, part: usize) -> bool {
        self.switched.binary_search(&part).is_ok()
    }

    /// Returns whether that changed anything.
    pub(super) fn set_switched(&mut self, part: usize, switched: bool) -> bool {
        match (self.switched.binary_search(&part), switched) {
            (Ok(index), false) => _ = self.switched.remove(index),
            (Err(index), true) => self.switched.insert(index, part),
            _ => return false,
        }
        true
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.count(self.switched.len());
        self.switched.iter().for_each(|&part| hasher.count(part));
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
