//! One animation while it plays: finding its rows' objects, and giving them their values.

use std::collections::BTreeSet;

use slotmap::Key;
use smallvec::SmallVec;
use spindle_formats::animation::{Animation, Driven, Row, Target, answers_to};
use spindle_formats::schema::Property;
use spindle_formats::{Datum, Place};
use spindle_vm::{GraphId, Heap, StateHasher, Trouble};

use super::timeline::{Playhead, Reached, Timeline};
use crate::behaviors::BehaviorSystem;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::world::{ObjectKey, World};

/// The object of each row, or the null key.
pub(super) type Targets = SmallVec<[ObjectKey; 4]>;

/// The animations, and the rows of them, that have had their one warning. This is no state of the run.
pub(super) type Warned = BTreeSet<(u32, Option<usize>)>;

#[derive(Clone, Debug)]
pub(super) struct Playback {
    /// An index in the pack's animations.
    pub animation: u32,
    pub head: Playhead,
    pub speed: f64,
    pub paused: bool,
    pub targets: Targets,
}

/// All that rows write to.
pub(super) struct Stage<'a> {
    pub game: &'a Game,
    pub world: &'a mut World,
    pub behaviors: &'a mut BehaviorSystem,
    pub heap: &'a mut Heap,
    pub outbox: &'a mut Outbox,
}

pub(super) fn place(animation: &Animation) -> Place {
    Place::file(&animation.file).key("id")
}

/// Sets a property, and keeps a curve that overshoots within the property's range.
pub(super) fn drive(world: &mut World, object: ObjectKey, property: Property, value: Datum) -> Result<(), Trouble> {
    let value = match (property.spec().range, value) {
        (Some([least, most]), Datum::Float(number)) => Datum::Float(number.clamp(least, most)),
        (Some([least, most]), Datum::Vec2(halves)) => Datum::Vec2(halves.map(|half| half.clamp(least, most))),
        (Some([least, most]), Datum::Int(number)) => Datum::Int(number.clamp(least as i64, most as i64)),
        _ => value,
    };
    world.set(object, property, value)
}

impl Playback {
    /// Returns whether it has come to its end.
    pub(super) fn advance(&mut self, timeline: &Timeline, step: i64, stage: &mut Stage, warned: &mut Warned) -> bool {
        let reached = timeline.advance(&mut self.head, step);
        self.pose(timeline, stage, warned);
        if reached == Reached::Seam {
            self.jump(stage);
        }
        reached == Reached::End
    }

    /// Gives each row its value. One whose object has gone meanwhile does nothing.
    pub(super) fn pose(&self, timeline: &Timeline, stage: &mut Stage, warned: &mut Warned) {
        let (game, time) = (stage.game, timeline.time(self.head));
        let animation = &game.pack().animations[self.animation as usize];
        for (index, (row, &target)) in animation.rows.iter().zip(&self.targets).enumerate() {
            if !stage.set(target, row.driven, timeline.sample(index, &row.keys, time))
                && let Some(name) = stage.world.name(target)
                && warned.insert((self.animation, Some(index)))
            {
                let lacking = match row.driven {
                    Driven::Property(property) => property.spec().component.map_or("", |it| it.spec().key),
                    Driven::Variable { graph, .. } => &game.pack().program.graphs[usize::from(graph)].id,
                };
                let message = format!("`{name}` has no `{lacking}`, so this does nothing");
                stage.outbox.problem(animation.place_of(row).warning(message));
            }
        }
    }

    /// Keeps the objects that a loop's seam takes elsewhere from being seen on the way.
    fn jump(&self, Stage { game, world, .. }: &mut Stage) {
        let leaps = |row: &Row| {
            matches!(row.driven, Driven::Property(Property::Position | Property::WorldPosition))
                && row.keys.first().map(|key| &key.value) != row.keys.last().map(|key| &key.value)
        };
        let rows = game.pack().animations[self.animation as usize].rows.iter().zip(&self.targets);
        rows.filter(|(row, _)| leaps(row)).for_each(|(_, &target)| world.note_jump(target));
    }

    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        hasher.text(&world.game().pack().animations[self.animation as usize].id);
        hasher.int(self.head.at as u64);
        hasher.bool(self.head.placed);
        hasher.float(self.speed);
        hasher.bool(self.paused);
        self.targets.iter().for_each(|&target| hasher.int(world.number(target)));
    }
}

impl Stage<'_> {
    /// The objects of an animation that is played on `root`. Of several that answer to a row's name, it takes the one
    /// that is in the fewest containers, and of those the oldest.
    pub(super) fn targets_below(&mut self, root: ObjectKey, index: u32, warned: &mut Warned) -> Targets {
        let world = &*self.world;
        let animation = &self.game.pack().animations[index as usize];
        let target = |(number, row): (usize, &Row)| {
            let Target::Below(name) = &row.target else { return root };
            let named = world.subtree(root).skip(1).filter_map(|key| {
                let depth = answers_to(&world.stored(key)?.id).position(|it| it == name)?;
                Some((depth, world.number(key), key))
            });
            named.min().map(|(.., key)| key).unwrap_or_else(|| {
                if warned.insert((index, Some(number))) {
                    let root = world.name(root).unwrap_or_default();
                    let message = format!("there is no `{name}` below `{root}`, so this does nothing");
                    self.outbox.problem(animation.place_of(row).key("object").warning(message));
                }
                ObjectKey::null()
            })
        };
        animation.rows.iter().enumerate().map(target).collect()
    }

    /// Returns whether the object has what is driven.
    fn set(&mut self, object: ObjectKey, driven: Driven, value: Datum) -> bool {
        match driven {
            Driven::Property(property) => drive(self.world, object, property, value).is_ok(),
            Driven::Variable { graph, column } => {
                let store = &self.behaviors.store;
                let Some(instance) = store.find(object, GraphId(graph)) else { return false };
                // Writing the same text again would only make garbage.
                let has = |text| store.variable(instance, column).is_some_and(|it| self.heap.text(it) == text);
                if !matches!(value, Datum::Text(text) if has(text)) {
                    self.behaviors.set_variable(instance, column, value, self.world, self.heap);
                }
                true
            }
        }
    }
}
