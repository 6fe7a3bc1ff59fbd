//! Which objects have a tag, and which are of an asset, without a look at the rest of the world.
//!
//! Nothing tells it of spawns or removals, so those pay nothing for it. A roll is brought up to date when a node asks for
//! it: new objects lie at the end of the world's order, and that order changes only when a scene is built. It is a cache
//! and no state: an empty one gives the same answers.

use std::cell::{Ref, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use spindle_vm::Trouble;

use crate::game::Game;
use crate::world::{ObjectKey, World};

#[derive(Debug)]
pub(crate) struct Directory {
    /// All that any object of the pack has, sorted.
    tags: Arc<[String]>,
    /// One for each tag, and then one for each asset.
    rolls: RefCell<Vec<Roll>>,
}

#[derive(Debug, Default)]
struct Roll {
    /// In world order.
    members: Vec<ObjectKey>,
    /// [`World::created`] and [`World::destroyed`] when it was last brought up to date.
    created: u64,
    destroyed: u64,
}

impl Clone for Directory {
    fn clone(&self) -> Self {
        Self { tags: self.tags.clone(), rolls: RefCell::default() }
    }
}

impl Directory {
    pub(crate) fn new(game: &Game) -> Self {
        let objects = game.pack().scenes.iter().chain(&game.pack().assets).flat_map(|tree| tree.objects.iter());
        let tags: BTreeSet<_> = objects.flat_map(|object| &object.tags).collect();
        Self { tags: tags.into_iter().cloned().collect(), rolls: RefCell::default() }
    }

    /// To be called when the world's order has changed.
    pub(crate) fn forget(&mut self) {
        for roll in self.rolls.get_mut() {
            roll.members.clear();
            roll.created = 0;
        }
    }

    /// The valid objects that have a tag, in world order.
    pub(super) fn with_tag(&self, world: &World, tag: &str) -> Result<Ref<'_, [ObjectKey]>, Trouble> {
        const UNKNOWN: Trouble = Trouble::warning("no object or asset of this project has this tag");
        let roll = self.tags.binary_search_by(|known| known.as_str().cmp(tag)).map_err(|_| UNKNOWN)?;
        Ok(self
            .members(world, roll, |object| world.stored(object).is_some_and(|it| it.tags.contains(&self.tags[roll]))))
    }

    /// The valid objects of an asset, in world order.
    pub(super) fn of_asset(&self, world: &World, asset: u32) -> Ref<'_, [ObjectKey]> {
        self.members(world, self.tags.len() + asset as usize, |object| world.asset(object) == Some(asset))
    }

    fn members(&self, world: &World, index: usize, belongs: impl Fn(ObjectKey) -> bool) -> Ref<'_, [ObjectKey]> {
        let mut rolls = self.rolls.borrow_mut();
        if rolls.len() <= index {
            rolls.resize_with(index + 1, Roll::default);
        }
        let Roll { members, created, destroyed } = &mut rolls[index];
        if std::mem::replace(destroyed, world.destroyed()) != world.destroyed() {
            members.retain(|&object| world.is_valid(object));
        }
        let seen = std::mem::replace(created, world.created());
        if seen != world.created() {
            let old = members.len();
            let newcomers = world.keys().rev().take_while(|&object| world.number(object) > seen);
            members.extend(newcomers.filter(|&object| world.is_valid(object) && belongs(object)));
            members[old..].reverse();
        }
        drop(rolls);
        Ref::map(self.rolls.borrow(), |rolls| &rolls[index].members[..])
    }
}
