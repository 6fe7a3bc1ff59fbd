//! Which objects have a tag or a name, and which are of an asset, without a look at the rest of the world.
//!
//! Nothing tells it of spawns or removals, so those pay nothing for it. A roll is brought up to date when a node asks for
//! it: new objects lie at the end of the world's order, and that order changes only when a scene is built. It is a cache
//! and no state: an empty one gives the same answers.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeSet;
use std::sync::Arc;

use spindle_vm::Trouble;

use super::names::Names;
use crate::game::Game;
use crate::world::{ObjectKey, World};

#[derive(Debug)]
pub(crate) struct Directory {
    /// All that any object of the pack has, sorted.
    tags: Arc<[String]>,
    /// One for each tag, and then one for each asset.
    rolls: RefCell<Vec<Roll>>,
    names: RefCell<Names>,
}

#[derive(Debug, Default)]
struct Roll {
    /// In world order.
    members: Vec<ObjectKey>,
    /// [`World::created`] and the count of [`World::destroyed`] when it was last brought up to date.
    created: u64,
    destroyed: u64,
}

impl Clone for Directory {
    fn clone(&self) -> Self {
        Self { tags: self.tags.clone(), rolls: RefCell::default(), names: RefCell::default() }
    }
}

impl Directory {
    pub(crate) fn new(game: &Game) -> Self {
        let objects = game.pack().scenes.iter().chain(&game.pack().assets).flat_map(|tree| tree.objects.iter());
        let tags: BTreeSet<_> = objects.flat_map(|object| &object.tags).collect();
        Self { tags: tags.into_iter().cloned().collect(), rolls: RefCell::default(), names: RefCell::default() }
    }

    /// To be called when the world's order has changed.
    pub(crate) fn forget(&mut self) {
        for roll in self.rolls.get_mut() {
            roll.members.clear();
            roll.created = 0;
        }
        self.names.take();
    }

    pub(super) fn names(&self) -> RefMut<'_, Names> {
        self.names.borrow_mut()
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
        // Until the end of its tick, a destroyed object has a place in world order to be found by.
        match world.destroyed.since(destroyed).filter(|it| it.clone().all(|object| world.index(object).is_some())) {
            Some(doomed) => {
                for object in doomed.filter(|&object| belongs(object)) {
                    let found = members.binary_search_by_key(&world.index(object), |&it| world.index(it));
                    found.into_iter().for_each(|at| _ = members.remove(at));
                }
            }
            None => members.retain(|&object| world.is_valid(object)),
        }
        members.extend(world.newcomers(created).filter(|&object| world.is_valid(object) && belongs(object)));
        drop(rolls);
        Ref::map(self.rolls.borrow(), |rolls| &rolls[index].members[..])
    }
}
