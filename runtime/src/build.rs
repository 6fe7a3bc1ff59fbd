//! Making objects from a stored tree: a scene, or an asset that is spawned.

use slotmap::Key;
use spindle_formats::pack;
use spindle_formats::prefetch::{Prefetch, prefetching};
use spindle_vm::Heap;

use crate::behaviors::BehaviorSystem;
use crate::game::TreeId;
use crate::world::{ObjectKey, Source, World};

/// Builds one tree in two steps, because its references may lead forwards, or to travellers that are not back yet.
pub(crate) struct Builder<'a> {
    pub world: &'a mut World,
    pub behaviors: &'a mut BehaviorSystem,
    pub heap: &'a mut Heap,
    pub tree: TreeId,
    /// For each object of the tree, the object that was made of it, or the null key.
    pub made: &'a mut Vec<ObjectKey>,
}

impl Builder<'_> {
    /// Makes the objects that are `wanted`, at the top level where their parents are not. `place` is for the first, if given.
    pub(crate) fn create(&mut self, wanted: impl Fn(usize) -> bool, mut place: Option<[f64; 2]>) {
        let game = self.world.game().clone();
        self.made.clear();
        let objects = &game.tree(self.tree).objects;
        // An asset that is spawned often is in the cache.
        let is_scene = matches!(self.tree, TreeId::Scene(_));
        let fetch = |stored: &pack::Object, depth| {
            if is_scene {
                stored.prefetch(depth);
            }
        };
        for (index, stored) in prefetching::<3, _>(objects.iter(), fetch).enumerate() {
            if !wanted(index) {
                self.made.push(ObjectKey::null());
                continue;
            }
            let source = Source { tree: self.tree, index: index as u32 };
            let parent = stored.parent.map(|parent| self.made[parent as usize]).filter(|it| !it.is_null());
            self.made.push(self.world.create(source, parent, place.take()));
            stored.behaviors.iter().for_each(|behavior| self.behaviors.attach(behavior, self.world, self.heap));
        }
    }

    /// Sets all that names an object of the tree. One that was not made is found with `stand_in`.
    pub(crate) fn connect(&mut self, stand_in: impl Fn(usize) -> Option<ObjectKey>) {
        let find = |index: u32| stand_in(index as usize).unwrap_or(self.made[index as usize]);
        let game = self.world.game().clone();
        let (stored, referring) = (&game.tree(self.tree).objects, game.survey(self.tree).referring.iter());
        let objects = referring.map(|&index| (&stored[index as usize], self.made[index as usize]));
        for (stored, object) in objects.filter(|(_, object)| !object.is_null()) {
            stored
                .behaviors
                .iter()
                .for_each(|behavior| self.behaviors.connect(object, behavior, (self.world, self.heap), find));
            if let Some(joints) = self.world.parts.joints.get_mut(object) {
                joints.connect(stored, find);
            }
            if let Some(camera) = self.world.parts.cameras.get_mut(object) {
                camera.connect(stored, find);
            }
        }
    }
}
