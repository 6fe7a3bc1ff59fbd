//! The hitboxes that have the same tags, layer and mask and hear the same overlaps, and where each was last found.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::DVec2;
use slotmap::Key;
use spindle_formats::pack::Behavior;
use spindle_formats::physics::Layering;
use spindle_vm::{EventId, StateHasher};

use super::grid::LazyGrid;
use super::hitbox::{Bounds, Shape};
use super::meetings::Change;
use crate::game::Game;
use crate::read_ahead::{STRETCH, read_ahead};
use crate::world::{ObjectKey, World};

/// One of the events of `On overlap`.
#[derive(Clone, Debug)]
struct Ear {
    change: Change,
    /// Empty for any object.
    tag: String,
    event: EventId,
}

/// What each graph of a game hears.
#[derive(Debug)]
pub(super) struct Ears(Vec<Vec<Ear>>);

/// All that decides which crowd an object is in.
pub(super) struct Habits<'a> {
    ears: &'a Ears,
    layering: Layering,
    tags: &'a [String],
    behaviors: &'a [Behavior],
}

#[derive(Debug)]
struct Profile {
    layering: Layering,
    tags: Vec<String>,
    /// Those that hear any overlap.
    graphs: Vec<u32>,
    /// Sorted by tag, each once.
    ears: Vec<Ear>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Member {
    pub object: ObjectKey,
    pub number: u64,
    pub shape: Shape,
    /// How far it had come since it was found before that, unless it had jumped.
    pub travel: DVec2,
    jumps: u8,
    /// Whether it was switched on and in reach. If not, its shape means nothing.
    pub is_present: bool,
    /// Whether it was last found changed, or about to go.
    is_restless: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Crowd {
    profile: Arc<Profile>,
    /// The other crowd with these habits. Of the two, the later one takes the members that are new or restless.
    pub twin: Option<usize>,
    pub members: Vec<Member>,
    /// How many of them have been placed. The others are the newcomers of this phase.
    placed: usize,
    grid: LazyGrid<u32>,
}

impl Ears {
    pub(super) fn of(game: &Game) -> Self {
        let mut ears = vec![Vec::new(); game.pack().program.graphs.len()];
        for change in [Change::Enter, Change::Exit] {
            for (tag, event) in game.topics(change.event()) {
                for graph in game.program().listeners(event) {
                    ears[usize::from(graph.0)].push(Ear { change, tag: tag.into(), event });
                }
            }
        }
        Self(ears)
    }

    pub(super) fn habits<'a>(&'a self, world: &'a World, object: ObjectKey) -> Option<Habits<'a>> {
        let stored = world.stored(object)?;
        let layering = Layering::of_hitbox(stored, &world.game().pack().settings)?.ok()?;
        Some(Habits { ears: self, layering, tags: &stored.tags, behaviors: &stored.behaviors })
    }
}

impl Habits<'_> {
    fn graphs(&self) -> impl Iterator<Item = u32> {
        self.behaviors.iter().map(|behavior| behavior.graph).filter(|&graph| !self.ears.0[graph as usize].is_empty())
    }
}

impl Hash for Habits<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.layering.layer, self.layering.mask, self.tags).hash(hasher);
        self.graphs().for_each(|graph| graph.hash(hasher));
    }
}

impl Profile {
    fn has_tag(&self, tag: &str) -> bool {
        tag.is_empty() || self.tags.iter().any(|own| own == tag)
    }
}

impl Member {
    pub(super) fn way(&self) -> Bounds {
        self.shape.way(self.travel)
    }

    /// Notes where it lies now. Returns whether its object is still in the world, and else forgets that.
    #[inline(always)]
    fn follow(&mut self, world: &World, may_sweep: bool) -> bool {
        let Some((record, hitbox)) = world.record(self.object).zip(world.parts.hitboxes.get(self.object)) else {
            self.object = ObjectKey::null();
            return false;
        };
        let shape = Shape::of(world, self.object, hitbox).filter(|_| record.effective.enabled && !record.doomed);
        let has_glided = may_sweep && hitbox.swept && self.is_present && self.jumps == record.jumps;
        self.is_restless = record.doomed || shape != self.is_present.then_some(self.shape);
        (self.is_present, self.jumps) = (shape.is_some(), record.jumps);
        if let Some(shape) = shape {
            self.travel = if has_glided { shape.center - self.shape.center } else { DVec2::ZERO };
            self.shape = shape;
        }
        true
    }

    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        let Shape { center, half, turn, radius } = self.shape;
        hasher.int(self.number);
        hasher.bool(world.record(self.object).is_some_and(|record| record.jumps == self.jumps));
        [center, half, turn].iter().flat_map(DVec2::to_array).chain([radius]).for_each(|number| hasher.float(number));
    }
}

impl Crowd {
    pub(super) fn new(habits: &Habits) -> Self {
        let mut ears: Vec<_> = habits.graphs().flat_map(|graph| &habits.ears.0[graph as usize]).cloned().collect();
        ears.sort_by(|a, b| (&a.tag, a.change).cmp(&(&b.tag, b.change)));
        ears.dedup_by_key(|ear| ear.event);
        let profile =
            Profile { layering: habits.layering, tags: habits.tags.into(), graphs: habits.graphs().collect(), ears };
        Self { profile: Arc::new(profile), twin: None, members: Vec::new(), placed: 0, grid: LazyGrid::default() }
    }

    /// An empty twin for this crowd, which has this index.
    pub(super) fn new_twin(&self, index: usize) -> Self {
        Self { profile: self.profile.clone(), twin: Some(index), members: Vec::new(), placed: 0, grid: <_>::default() }
    }

    pub(super) fn listens(&self) -> bool {
        !self.profile.ears.is_empty()
    }

    pub(super) fn is_tested_against(&self, other: &Self) -> bool {
        let (own, other) = (&*self.profile, &*other.profile);
        let hears = |listener: &Profile, other: &Profile| listener.ears.iter().any(|ear| other.has_tag(&ear.tag));
        own.layering.meets(other.layering) && (hears(own, other) || hears(other, own))
    }

    pub(super) fn takes(&self, habits: &Habits) -> bool {
        let Profile { layering, tags, graphs, .. } = &*self.profile;
        *layering == habits.layering && tags == habits.tags && habits.graphs().eq(graphs.iter().copied())
    }

    /// Whether something finds it that looks for a tag, or with the empty one for all.
    pub(super) fn answers_to(&self, tag: &str, asker: Layering) -> bool {
        self.profile.layering.meets(asker) && self.profile.has_tag(tag)
    }

    /// The events that a member hears of a member of `other`.
    pub(super) fn events(&self, change: Change, other: &Self) -> impl Iterator<Item = EventId> {
        let ears = self.profile.ears.iter();
        ears.filter(move |ear| ear.change == change && other.profile.has_tag(&ear.tag)).map(|ear| ear.event)
    }

    pub(super) fn add(&mut self, object: ObjectKey, number: u64) {
        self.members.push(Member { object, number, ..Member::default() });
    }

    /// Takes a member that has been placed.
    pub(super) fn adopt(&mut self, member: Member) {
        self.members.push(member);
        self.placed = self.members.len();
        self.grid.forget();
    }

    /// The habits of a member that hears nothing.
    pub(super) fn deaf<'a>(&'a self, ears: &'a Ears) -> Habits<'a> {
        Habits { ears, layering: self.profile.layering, tags: &self.profile.tags, behaviors: &[] }
    }

    pub(super) fn newcomers(&self) -> &[Member] {
        &self.members[self.placed..]
    }

    pub(super) fn place_newcomers(&mut self, world: &World) {
        let first = std::mem::replace(&mut self.placed, self.members.len());
        for member in &mut self.members[first..] {
            member.follow(world, false);
            self.grid.forget();
        }
    }

    /// Whether following would change nothing.
    pub(super) fn is_current(&self, world: &World) -> bool {
        self.members.iter().all(|old| {
            let mut member = *old;
            member.follow(world, true) && member == *old
        })
    }

    /// Notes where all members lie now, and drops those that are gone. Returns how many are restless.
    pub(super) fn follow(&mut self, world: &World, may_sweep: bool) -> usize {
        let (mut has_gone, mut restless) = (false, 0);
        for stretch in self.members.chunks_mut(STRETCH) {
            read_ahead(stretch, |&Member { object, .. }| {
                let (record, hitbox) = (world.record(object)?, world.parts.hitboxes.get(object)?);
                let place = world.index(object)? as u64 ^ u64::from(world.parent(object).is_some());
                // A hitbox may lie in two cache lines.
                Some(place ^ u64::from(record.jumps) ^ u64::from(hitbox.enabled) ^ hitbox.shape.0.len() as u64)
            });
            for member in stretch {
                let is_there = member.follow(world, may_sweep);
                has_gone |= !is_there;
                restless += usize::from(is_there && member.is_restless);
            }
        }
        if has_gone {
            self.members.retain(|member| !member.object.is_null());
        }
        self.placed = self.members.len();
        self.grid.forget();
        restless
    }

    /// Takes out the members that are restless, or those that are not.
    pub(super) fn give_up(&mut self, restless: bool) -> Vec<Member> {
        let given = self.members.extract_if(.., |member| member.is_restless == restless).collect();
        self.placed = self.members.len();
        given
    }

    /// The last way of each member that is present, by its row.
    pub(super) fn ways(&self) -> impl Iterator<Item = (u32, Bounds)> {
        (0..).zip(&self.members).filter(|(_, member)| member.is_present).map(|(row, member)| (row, member.way()))
    }

    /// Visits the members whose last way met these bounds.
    pub(super) fn near(&self, bounds: Bounds, mut visit: impl FnMut(&Member)) {
        self.grid.search(self.ways(), &bounds, |row| visit(&self.members[row as usize]));
    }
}
