//! The mouse and fingers on the objects whose graphs hear of them.

use glam::DVec2;
use smallvec::SmallVec;
use spindle_formats::input::{Control, MouseButton};
use spindle_vm::{Clock, StateHasher};

use super::{Source, Targets};
use crate::agenda::Hearing;
use crate::camera::Lens;
use crate::picture::{Area, Depth, extent};
use crate::state::State;
use crate::ui;
use crate::world::{ObjectKey, Pose, Watcher, World};

pub(crate) const EVENTS: &[&str] = &[
    "on_hover.entered",
    "on_hover.exited",
    "on_pointer.pressed",
    "on_pointer.dragged",
    "on_pointer.released",
    "on_pointer.clicked",
];
const HOVER_EVENTS: &[&str] = EVENTS.split_at(2).0;
const PRESS_EVENTS: &[&str] = EVENTS.split_at(2).1;

#[derive(Clone, Debug, Default)]
pub(super) struct Touched {
    /// The objects that have been pressed, each with what still holds it.
    grips: SmallVec<[(Source, ObjectKey); 4]>,
    hovered: Option<ObjectKey>,
    pub targets: Targets,
}

impl Touched {
    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        hasher.int(world.number(self.hovered.unwrap_or_default()));
        hasher.count(self.grips.len());
        for &(source, object) in &self.grips {
            source.hash(hasher);
            hasher.int(world.number(object));
        }
    }
}

/// A point of the screen in an object's own pixels. It is not finite for an object that is scaled to nothing.
pub(crate) fn local(world: &World, lens: Lens, key: ObjectKey, point: DVec2) -> Option<DVec2> {
    let pose = world.world_pose(key).filter(|pose| pose.scale.cmpne(DVec2::ZERO).all())?;
    let position = lens.for_object(world, key).to_world(point);
    Some(pose.towards(&Pose { position, ..pose }).position)
}

fn shown_extent(world: &World, key: ObjectKey) -> Option<Area> {
    extent(world, key).filter(|_| world.is_shown(key))
}

/// Of the objects that hear one of these events, the one that is in front at a point. What is below an object counts as
/// part of it, unless that hears them too.
fn topmost(state: &mut State, events: &[&str], topic: &str, point: DVec2) -> Option<ObjectKey> {
    let State { game, world, behaviors, input, .. } = state;
    let events: SmallVec<[_; 4]> = events.iter().filter_map(|name| game.event(name, topic)).collect();
    events.first()?;
    let (store, targets) = (&behaviors.store, &mut input.touched.targets);
    world.take_changes(Watcher::Pointer, |world, key| targets.update(world, key, shown_extent(world, key)));
    targets.aim(world, point, input.lens);
    let is_for = |graph| events.iter().any(|&event| !game.program().handlers(graph, event).is_empty());
    let hears = |&object: &ObjectKey| {
        let mut instances = std::iter::successors(store.first_on(object), |&it| store.next_on(it));
        instances.any(|it| store.is_awake(it) && store.graph_of(it).is_some_and(is_for))
    };
    let listener = |part| world.lineage(part).find(hears);
    debug_assert!(world.keys().all(|it| listener(it).is_none() || targets.knows(world, it, shown_extent(world, it))));
    let hits = targets.hit().filter_map(|part| Some((Depth::of(world, part), listener(part)?)));
    hits.max_by_key(|hit| hit.0).map(|hit| hit.1)
}

/// A finger does what the left button does.
fn button(source: Source) -> &'static str {
    if source.control == Control::Touch { MouseButton::LEFT.name() } else { source.control.name() }
}

fn tell(state: &mut State, object: ObjectKey, event: &str, source: Source, point: DVec2) {
    let position = state.input.lens.for_object(&state.world, object).to_world(point).to_array().map(f64::to_bits);
    state.agenda.tell(object, state.game.event(event, button(source)), Hearing::Awake, &position);
}

pub(super) fn press(state: &mut State, source: Source, point: DVec2) {
    if let Some(object) = topmost(state, PRESS_EVENTS, button(source), point) {
        state.input.touched.grips.push((source, object));
        tell(state, object, "on_pointer.pressed", source, point);
    }
}

/// The mouse or a finger has moved.
pub(super) fn moved(state: &mut State, is_its: impl Fn(Source) -> bool, point: DVec2) {
    for (source, object) in state.input.touched.grips.clone().into_iter().filter(|&(source, _)| is_its(source)) {
        tell(state, object, "on_pointer.dragged", source, point);
    }
}

/// `is_meant` unless the window has lost the focus.
pub(super) fn release(state: &mut State, source: Source, point: DVec2, is_meant: bool) {
    let Some(index) = state.input.touched.grips.iter().position(|it| it.0 == source) else { return };
    let (_, object) = state.input.touched.grips.remove(index);
    tell(state, object, "on_pointer.released", source, point);
    if is_meant && topmost(state, PRESS_EVENTS, button(source), point) == Some(object) {
        tell(state, object, "on_pointer.clicked", source, point);
    }
}

/// Tells the objects that the mouse has come over or has left, be it that it moved or they did.
pub(super) fn hover(state: &mut State) {
    let is_there = state.input.mouse.is_some() || !state.input.fingers.is_empty();
    state.input.is_over_ui = is_there && ui::solid_at(state, state.input.pointer).is_some();
    let point = state.input.mouse.filter(|_| !state.input.is_over_ui);
    let hovered = point.and_then(|point| topmost(state, HOVER_EVENTS, "", point));
    let before = state.input.touched.hovered;
    // One that has been paused under the mouse is told when it goes on, or it would stay lit for good.
    let is_paused = |object| state.time.is_paused() && state.world.pace(object) == Some(Clock::Game);
    if before == hovered || (hovered.is_none() && before.is_some_and(is_paused)) {
        return;
    }
    state.input.touched.hovered = hovered;
    for (object, event) in [(before, "on_hover.exited"), (hovered, "on_hover.entered")] {
        object
            .into_iter()
            .for_each(|object| state.agenda.tell(object, state.game.event(event, ""), Hearing::Awake, &[]));
    }
}
