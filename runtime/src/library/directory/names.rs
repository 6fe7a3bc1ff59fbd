//! Which objects have each name. Like the rest of the [`Directory`](super::Directory), it catches up when it is asked.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::world::{ObjectKey, World};

#[derive(Debug, Default)]
pub(in crate::library) struct Names {
    /// By the [`digest`] of their name, in world order. Those that have been destroyed or renamed stay until they are come
    /// across.
    bearers: FxHashMap<u64, VecDeque<ObjectKey>>,
    /// How many have been listed since all were last looked through.
    added: usize,
    /// [`World::created`] and the count of [`World::renamed`] when it was last brought up to date.
    created: u64,
    renamed: u64,
}

fn bears(world: &World, object: ObjectKey, name: &str) -> bool {
    world.is_valid(object) && world.name(object) == Some(name)
}

/// Two names may have the same, and then share a list.
fn digest(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

fn belongs(world: &World, object: ObjectKey, list: u64) -> bool {
    world.is_valid(object) && world.name(object).map(digest) == Some(list)
}

impl Names {
    /// The valid objects that have a name, in world order.
    pub(in crate::library) fn bearers<'a>(
        &'a mut self,
        world: &'a World,
        name: &'a str,
    ) -> impl Iterator<Item = ObjectKey> {
        self.catch_up(world);
        let list = digest(name);
        let mut listed = self.bearers.get_mut(&list);
        if let Some(listed) = &mut listed {
            while listed.pop_front_if(|&mut object| !belongs(world, object, list)).is_some() {}
        }
        listed.into_iter().flat_map(|it| it.iter().copied()).filter(move |&object| bears(world, object, name))
    }

    fn catch_up(&mut self, world: &World) {
        let renamed = world.renamed.since(&mut self.renamed);
        if renamed.is_none() {
            self.bearers.clear();
            self.created = 0;
        }
        let newcomers = world.newcomers(&mut self.created).filter(|&object| world.is_valid(object));
        newcomers.for_each(|object| self.listed_with(world, object).push_back(object));
        for object in renamed.into_iter().flatten().filter(|&object| world.is_valid(object)) {
            let listed = self.listed_with(world, object);
            listed.retain(|&other| other != object && world.is_valid(other));
            listed.insert(listed.partition_point(|&other| world.index(other) < world.index(object)), object);
        }
        if self.added > 2 * world.owners.count() {
            self.added = 0;
            self.bearers.retain(|&list, listed| {
                listed.retain(|&object| belongs(world, object, list));
                !listed.is_empty()
            });
        }
    }

    /// The list that an object is about to be added to.
    fn listed_with(&mut self, world: &World, object: ObjectKey) -> &mut VecDeque<ObjectKey> {
        self.added += 1;
        self.bearers.entry(digest(world.name(object).unwrap_or_default())).or_default()
    }
}
