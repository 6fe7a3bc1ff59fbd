//! Which objects have a tag or a name, which are of an asset, and which are near, without a look at the rest of the world.
//!
//! Nothing tells it of spawns, moves or removals, so those pay nothing for it. It is brought up to date when a node asks:
//! new objects lie at the end of the world's order, and that order changes only when a scene is built. It is a cache and
//! no state: an empty one gives the same answers.

mod names;
mod places;
mod point_tree;
mod roll;

use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;
use spindle_vm::Trouble;

use crate::game::Game;
use crate::world::{ObjectKey, World};
use names::Names;
use places::Places;
pub(super) use point_tree::Rank;
use roll::Roll;

#[derive(Debug, Default)]
pub(crate) struct Directory {
    /// All that any object of the pack has, sorted.
    tags: Arc<[String]>,
    rolls: RefCell<Rolls>,
    names: RefCell<Names>,
    /// Of the rolls that have been searched by distance. None stands for the whole world.
    places: RefCell<FxHashMap<Option<RollId>, Places>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RollId(usize);

#[derive(Debug, Default)]
struct Rolls {
    /// One for each tag, and then one for each asset.
    all: Vec<Roll>,
    /// [`World::created`] when they were last brought up to date.
    created: u64,
}

impl Clone for Directory {
    fn clone(&self) -> Self {
        Self { tags: self.tags.clone(), ..Self::default() }
    }
}

impl Directory {
    pub(crate) fn new(game: &Game) -> Self {
        let objects = game.pack().scenes.iter().chain(&game.pack().assets).flat_map(|tree| tree.objects.iter());
        let tags: BTreeSet<_> = objects.flat_map(|object| &*object.tags).collect();
        Self { tags: tags.into_iter().cloned().collect(), ..Self::default() }
    }

    /// To be called when the world's order has changed.
    pub(crate) fn forget(&mut self) {
        let Rolls { all, created } = self.rolls.get_mut();
        if std::mem::take(created) > 0 {
            all.iter_mut().for_each(Roll::clear);
        }
        self.names.take();
        self.places.get_mut().values_mut().for_each(Places::forget);
    }

    pub(super) fn names(&self) -> RefMut<'_, Names> {
        self.names.borrow_mut()
    }

    pub(super) fn tag(&self, tag: &str) -> Result<RollId, Trouble> {
        const UNKNOWN: Trouble = Trouble::warning("no object or asset of this project has this tag");
        self.tags.binary_search_by(|known| known.as_str().cmp(tag)).map(RollId).map_err(|_| UNKNOWN)
    }

    /// The valid ones, in world order.
    pub(crate) fn with_tag(&self, world: &World, tag: &str) -> Result<Ref<'_, [ObjectKey]>, Trouble> {
        Ok(self.members(world, self.tag(tag)?))
    }

    pub(super) fn asset(&self, asset: u32) -> RollId {
        RollId(self.tags.len() + asset as usize)
    }

    /// The valid ones, in world order.
    pub(super) fn members(&self, world: &World, roll: RollId) -> Ref<'_, [ObjectKey]> {
        let mut rolls = self.rolls.borrow_mut();
        let Rolls { all, created } = &mut *rolls;
        all.resize_with(self.tags.len() + world.game().pack().assets.len(), Roll::default);
        for object in world.newcomers(created).filter(|&object| world.is_valid(object)) {
            let tags = world.stored(object).into_iter().flat_map(|it| &*it.tags).filter_map(|tag| self.tag(tag).ok());
            tags.chain(world.asset(object).map(|it| self.asset(it))).for_each(|roll| all[roll.0].add(world, object));
        }
        all[roll.0].drop_destroyed(world);
        drop(rolls);
        Ref::map(self.rolls.borrow(), |rolls| rolls.all[roll.0].members())
    }

    /// Visits those of a roll, or without one of the world, that rank no later than a limit, which each visit may bring
    /// forward. Some may not be valid. Returns among how many it has searched.
    pub(super) fn search(
        &self,
        (world, roll): (&World, Option<RollId>),
        (place, radius): (DVec2, f64),
        mut visit: impl FnMut(ObjectKey, Rank, &mut Rank),
    ) -> usize {
        let (members, keys) = (roll.map(|roll| self.members(world, roll)), world.owners.keys());
        let members = members.as_deref().unwrap_or(keys);
        let visit = |rank: Rank, limit: &mut Rank| visit(keys[rank.1 as usize], rank, limit);
        self.places.borrow_mut().entry(roll).or_default().search((world, members), (place, (radius, u32::MAX)), visit);
        members.len()
    }
}
