//! Looking into a run and changing it from outside, as the editor does.

use glam::DAffine2;
use smallvec::SmallVec;
use spindle_formats::schema::{Component, Property};
use spindle_formats::{AssetKind, Datum, Type, pack};
use spindle_vm::{InstanceKey, Slot, Variable};

use super::Run;
use crate::compound::excerpt;
use crate::game::TreeId;
use crate::picture::{Area, Depth, extent};
use crate::slots::{from_slots, to_slots};
use crate::state::State;
use crate::world::{ObjectKey, Pose};

/// One object of a run. In the values that it gives, an object is a number for [`Run::object_at`].
#[derive(Clone, Copy)]
pub struct ObjectView<'a> {
    state: &'a State,
    key: ObjectKey,
    stored: &'a pack::Object,
}

impl Run {
    /// In world order.
    pub fn objects(&self) -> impl Iterator<Item = ObjectKey> {
        self.state.world.keys()
    }

    pub fn object(&self, key: ObjectKey) -> Option<ObjectView<'_>> {
        Some(ObjectView { state: &self.state, key, stored: self.state.world.stored(key)? })
    }

    /// The object that a [`Datum::Object`] of this tick stands for.
    pub fn object_at(&self, index: u32) -> Option<ObjectView<'_>> {
        self.object(*self.state.world.owners.keys().get(index as usize)?)
    }

    /// A shared variable, named as in graphs, if it has this type, and that is no list, map or record.
    pub fn shared(&self, id: &str, ty: Type) -> Option<Datum<'_>> {
        let state = &self.state;
        let first = column(state, &state.game.pack().program.shared, id, &ty).filter(|_| !ty.is_compound())?;
        Some(from_slots(&ty, &state.behaviors.store.shared()[first.into()..], &state.heap, &state.world.owners))
    }

    /// A shared variable as text, if it has this type.
    pub fn shared_text(&self, id: &str, ty: &Type) -> Option<String> {
        let state = &self.state;
        let first = column(state, &state.game.pack().program.shared, id, ty)?;
        Some(excerpt(state, ty, &state.behaviors.store.shared()[first.into()..][..ty.width()]))
    }

    /// The id of each group of the running scene, and whether it is on.
    pub fn groups(&self) -> impl Iterator<Item = (&str, bool)> {
        let State { game, world, scenes, .. } = &self.state;
        let groups = game.tree(TreeId::Scene(scenes.current)).groups.iter();
        groups.map(|it| (game.pack().id(AssetKind::Group, it.index), world.is_group_enabled(it.index) == Ok(true)))
    }

    pub fn enable_group(&mut self, id: &str, enabled: bool) {
        if let Some(group) = self.state.game.find(AssetKind::Group, id) {
            // Its scene may be over by the time that the editor's hand reaches it.
            self.state.world.enable_group(group, enabled).ok();
            self.state.settle();
        }
    }

    pub fn set_property(&mut self, key: ObjectKey, property: Property, value: Datum) {
        // The object may be gone by the time that the editor's hand reaches it.
        self.state.world.set(key, property, value).ok();
        self.state.settle();
    }

    pub fn set_shared(&mut self, id: &str, value: Datum) {
        let state = &mut self.state;
        if let Some(first) = value.ty().and_then(|ty| column(state, &state.game.pack().program.shared, id, &ty)) {
            let slots = to_slots(value, &mut state.heap, &state.world.owners);
            state.behaviors.store.shared_mut()[first.into()..][..slots.len()].copy_from_slice(&slots);
        }
    }

    pub fn set_variable(&mut self, key: ObjectKey, graph: &str, variable: &str, value: Datum) {
        let state = &mut self.state;
        if let Some((instance, first)) = value.ty().and_then(|ty| locate(state, key, graph, variable, &ty)) {
            state.behaviors.set_variable(instance, first, value, &state.world, &mut state.heap);
        }
    }
}

impl<'a> ObjectView<'a> {
    /// The id that it was placed with, and empty if it was spawned.
    pub fn id(&self) -> &'a str {
        if self.scene().is_some() { &self.stored.id } else { "" }
    }

    /// The scene that it was placed in, which for a traveller is not the current one.
    pub fn scene(&self) -> Option<&'a str> {
        let tree = self.state.world.record(self.key)?.source.tree;
        matches!(tree, TreeId::Scene(_)).then(|| self.state.game.tree(tree).id.as_str())
    }

    /// The id of the scene or the asset that it was made from, and its own id there.
    pub fn source(&self) -> [&'a str; 2] {
        [self.state.world.record(self.key).map_or("", |it| &self.state.game.tree(it.source.tree).id), &self.stored.id]
    }

    pub fn name(&self) -> &'a str {
        self.state.world.name(self.key).unwrap_or_default()
    }

    pub fn parent(&self) -> Option<ObjectKey> {
        self.state.world.parent(self.key)
    }

    /// Of two objects, the one with the greater depth is drawn in front.
    pub fn depth(&self) -> Option<Depth> {
        Depth::of(&self.state.world, self.key)
    }

    /// The rectangle around what it draws, in its own pixels.
    pub fn extent(&self) -> Option<Area> {
        extent(&self.state.world, self.key)
    }

    pub fn group(&self) -> Option<&'a str> {
        Some(self.state.game.pack().id(AssetKind::Group, self.state.world.group_of(self.key)?))
    }

    /// None if it lacks the property's component.
    pub fn get(&self, property: Property) -> Option<Datum<'a>> {
        // Every object has the fields of a velocity, so that bytecode need not ask.
        let world = &self.state.world;
        let lacks_body =
            property.spec().component == Some(Component::Body) && world.parts.bodies.get(self.key).is_none();
        world.get(self.key, property).filter(|_| !lacks_body)
    }

    /// From its own pixels to the world's.
    pub fn transform(&self) -> DAffine2 {
        self.state.world.world_pose(self.key).unwrap_or(Pose::ORIGIN).affine()
    }

    /// Loops of points around its colliders and its hitbox, in the world.
    pub fn collider_outlines(&self) -> Vec<Vec<glam::DVec2>> {
        let mut outlines = crate::physics::outlines(&self.state.world, self.key).unwrap_or_default();
        outlines.extend(crate::overlaps::outline(&self.state.world, self.key));
        outlines
    }

    /// The ids of the graphs that are on it.
    pub fn behaviors(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let graphs = &self.state.game.pack().program.graphs;
        self.stored.behaviors.iter().map(|behavior| graphs[behavior.graph as usize].id.as_str())
    }

    /// A variable of one of its behaviors, if that has this type, and it is no list, map or record.
    pub fn variable(&self, graph: &str, variable: &str, ty: Type) -> Option<Datum<'a>> {
        let slots = self.slots(graph, variable, &ty).filter(|_| !ty.is_compound())?;
        Some(from_slots(&ty, &slots, &self.state.heap, &self.state.world.owners))
    }

    /// A variable of one of its behaviors as text, if that has this type.
    pub fn variable_text(&self, graph: &str, variable: &str, ty: &Type) -> Option<String> {
        Some(excerpt(self.state, ty, &self.slots(graph, variable, ty)?))
    }

    fn slots(&self, graph: &str, variable: &str, ty: &Type) -> Option<SmallVec<[Slot; 2]>> {
        let (instance, first) = locate(self.state, self.key, graph, variable, ty)?;
        (first..=u16::MAX)
            .take(ty.width())
            .map(|column| self.state.behaviors.store.variable(instance, column))
            .collect()
    }
}

fn locate(state: &State, object: ObjectKey, graph: &str, variable: &str, ty: &Type) -> Option<(InstanceKey, u16)> {
    let graph = state.game.graph(graph)?;
    let first = column(state, &state.game.program().graph(graph).variables, variable, ty)?;
    Some((state.behaviors.store.find(object, graph)?, first))
}

/// The first slot of a variable, if its slots are those of this type.
fn column(state: &State, slots: &[Variable], id: &str, ty: &Type) -> Option<u16> {
    let name = ty.slot_names(id).into_iter().next()?;
    let first = slots.iter().position(|slot| slot.id == name)?;
    let kinds: Vec<_> = slots[first..].iter().take(ty.width()).map(|slot| slot.initial.kind).collect();
    ty.has_slots(&state.game.pack().program, &kinds).then_some(first as u16)
}
