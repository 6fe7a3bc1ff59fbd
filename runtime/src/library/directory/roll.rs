//! The objects with one tag, or those of one asset, in world order.

use crate::world::{ObjectKey, World};

#[derive(Debug, Default)]
pub(super) struct Roll {
    /// The members lie from `first` on, so that taking one out is quick near either end.
    list: Vec<ObjectKey>,
    first: usize,
    /// The count of [`World::destroyed`] when those were last taken out.
    destroyed: u64,
}

impl Roll {
    pub(super) fn members(&self) -> &[ObjectKey] {
        &self.list[self.first..]
    }

    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.first = 0;
    }

    pub(super) fn add(&mut self, world: &World, object: ObjectKey) {
        // A roll that nobody asks for must not grow with all that there have ever been.
        if self.list.len() == self.list.capacity() {
            self.drop_destroyed(world);
            self.list.drain(..std::mem::take(&mut self.first));
            self.list.reserve(self.list.len());
        }
        self.list.push(object);
    }

    pub(super) fn drop_destroyed(&mut self, world: &World) {
        // Until the end of its tick, a destroyed object has a place in world order to be found by.
        match world.destroyed.since(&mut self.destroyed).filter(|it| it.clone().all(|it| world.index(it).is_some())) {
            Some(doomed) => doomed.for_each(|object| self.remove(world, object)),
            None => {
                self.list.drain(..std::mem::take(&mut self.first));
                self.list.retain(|&object| world.is_valid(object));
            }
        }
    }

    fn remove(&mut self, world: &World, object: ObjectKey) {
        let Ok(at) = self.members().binary_search_by_key(&world.index(object), |&it| world.index(it)) else { return };
        if at < self.members().len() / 2 {
            self.list.copy_within(self.first..self.first + at, self.first + 1);
            self.first += 1;
        } else {
            self.list.remove(self.first + at);
        }
    }
}
