//! Overlap tests between hitboxes, which need no physics.
//!
//! Hitboxes that filter and listen alike form a `crowd`. A test looks only at pairs of crowds of which one wants to hear
//! of the other, so ten thousand bullets are never compared with each other: the larger crowd is sorted into a `grid`,
//! and the smaller one looks things up in it. Between two tests the crowds do not change, but for newcomers, so a query
//! only reads, and a graph that asks stays batched.

mod crowd;
mod crowds;
mod grid;
mod hitbox;
mod meetings;
mod nodes;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spindle_formats::Place;
use spindle_vm::StateHasher;

pub(crate) use hitbox::{Hitbox, outline};
pub(crate) use meetings::events;
pub(crate) use nodes::nodes;

use crate::agenda::Agenda;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::world::{ObjectKey, World};
use crowd::Ears;
use crowds::Crowds;
use meetings::Meetings;

/// How many pairs of hitboxes whose bounding boxes meet one test can take.
const MOST_PAIRS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Overlaps {
    ears: Arc<Ears>,
    crowds: Crowds,
    /// The number of the last object that has joined a crowd.
    newest: u64,
    meetings: Meetings,
    has_warned: bool,
}

impl Overlaps {
    pub(crate) fn new(game: &Game) -> Self {
        Self {
            ears: Arc::new(Ears::of(game)),
            crowds: Crowds::default(),
            newest: 0,
            meetings: Meetings::default(),
            has_warned: false,
        }
    }

    /// Takes in an object that is new, switched or destroyed. The tests find out when it has gone.
    pub(crate) fn notice(&mut self, world: &World, object: ObjectKey) {
        self.crowds.stir(object);
        if world.parts.hitboxes.get(object).is_none() || world.number(object) <= self.newest {
            return;
        }
        let Some(habits) = self.ears.habits(world, object) else { return };
        self.newest = world.number(object);
        self.crowds.add(&habits, object, self.newest);
    }

    /// After a hot swap, sorts the hitboxes into crowds by what their graphs hear now. Overlaps that have begun go on.
    pub(crate) fn rehear(&mut self, world: &World) {
        self.ears = Arc::new(Ears::of(world.game()));
        let (old, mut homes) = (std::mem::take(&mut self.crowds), FxHashMap::default());
        let mut members: Vec<_> = old.all().iter().flat_map(|crowd| &crowd.members).collect();
        members.sort_unstable_by_key(|member| member.number);
        for (member, habits) in members.into_iter().filter_map(|it| Some((it, self.ears.habits(world, it.object)?))) {
            homes.insert(member.number, self.crowds.adopt(&habits, *member));
        }
        // An object that is gone is still known by its tags to those that are owed its exit.
        self.meetings.rehome(|number, crowd| {
            homes.get(&number).copied().unwrap_or_else(|| self.crowds.with(&old.all()[crowd].deaf(&self.ears)))
        });
    }

    /// Ends a phase. Its new objects have heard `On start`, so their way begins where they lie now.
    pub(crate) fn end_phase(&mut self, world: &World) {
        self.crowds.place_newcomers(world);
    }

    /// Overlaps do not travel, and every hitbox begins anew where it lies now.
    pub(crate) fn enter_scene(&mut self, world: &World) {
        self.meetings.sever();
        self.crowds.stir_all();
        self.crowds.follow(world, false);
        self.crowds.trim();
    }

    /// Notes where all hitboxes have come to, and unless the game is paused, finds the overlaps that are to be heard.
    pub(crate) fn test(&mut self, world: &World, paused: bool, outbox: &mut Outbox) {
        self.crowds.follow(world, true);
        if paused || self.crowds.all().is_empty() {
            return;
        }
        self.meetings.begin();
        if self.crowds.pairs(MOST_PAIRS, |members, crowds| self.meetings.consider(members, crowds)).is_some() {
            return self.meetings.conclude(world);
        }
        self.meetings.abandon();
        if !std::mem::replace(&mut self.has_warned, true) {
            let cause = format!("more than {MOST_PAIRS} pairs of hitboxes meet at once, so no overlap is heard");
            let help = "give the `on_overlap` nodes a `tag`, or the hitboxes a `mask`";
            outbox.problem(Place::default().warning(cause).help(help));
        }
    }

    /// Puts the test's next event on the agenda. Returns whether there was one.
    pub(crate) fn tell_next(&mut self, world: &World, agenda: &mut Agenda) -> bool {
        self.meetings.tell_next(world, self.crowds.all(), agenda)
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        let members = self.crowds.all().iter().flat_map(|crowd| &crowd.members);
        let mut members: Vec<_> = members.filter(|it| it.is_present && world.is_valid(it.object)).collect();
        members.sort_unstable_by_key(|member| member.number);
        members.iter().for_each(|member| member.hash(world, hasher));
        self.meetings.hash(hasher);
    }
}
