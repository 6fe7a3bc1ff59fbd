//! Parents and children: what hangs below an object, and what it takes from above. Nothing here recurses.

use glam::DVec2;
use slotmap::Key;
use smallvec::SmallVec;
use spindle_formats::schema::field;
use spindle_vm::Trouble;

use super::{Components, ObjectKey, Pose, Switches, World};

/// Siblings are chained in no particular order. A null key is none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Links {
    parent: ObjectKey,
    child: ObjectKey,
    before: ObjectKey,
    after: ObjectKey,
}

fn some(key: ObjectKey) -> Option<ObjectKey> {
    (!key.is_null()).then_some(key)
}

impl Components<Links> {
    pub(super) fn children(&self, key: ObjectKey) -> impl Iterator<Item = ObjectKey> {
        std::iter::successors(self.get(key).and_then(|it| some(it.child)), |&child| some(self.get(child)?.after))
    }
}

impl World {
    fn links(&self, key: ObjectKey) -> Links {
        self.links.get(key).copied().unwrap_or_default()
    }

    pub(crate) fn parent(&self, key: ObjectKey) -> Option<ObjectKey> {
        some(self.links(key).parent)
    }

    /// Whether it hangs where its scene or asset has it: below that very object, or at the top level.
    pub(crate) fn is_below_stored_parent(&self, key: ObjectKey) -> bool {
        let source = |key| self.record(key).map(|record| (record.source.tree, record.source.index));
        let stored = source(key).and_then(|(tree, _)| Some((tree, self.stored(key)?.parent?)));
        self.parent(key).and_then(source) == stored
    }

    pub(crate) fn children(&self, key: ObjectKey) -> impl Iterator<Item = ObjectKey> {
        self.links.children(key)
    }

    /// The object, its parent, and so on up.
    pub(crate) fn lineage(&self, key: ObjectKey) -> impl Iterator<Item = ObjectKey> {
        std::iter::successors(Some(key), |&key| self.parent(key))
    }

    /// The object and all below it, each parent before its children.
    pub(crate) fn subtree(&self, root: ObjectKey) -> impl Iterator<Item = ObjectKey> {
        std::iter::successors(self.record(root).map(|_| root), move |&key| self.next_below(root, key, true))
    }

    /// The object after `key` in a walk over what is below `root`, which passes over `key`'s children unless `descend`.
    fn next_below(&self, root: ObjectKey, key: ObjectKey, descend: bool) -> Option<ObjectKey> {
        some(self.links(key).child)
            .filter(|_| descend)
            .or_else(|| self.lineage(key).take_while(|&key| key != root).find_map(|key| some(self.links(key).after)))
    }

    /// Visits an object, and the children of each for which `visit` is true.
    pub(super) fn walk(&mut self, root: ObjectKey, mut visit: impl FnMut(&mut Self, ObjectKey) -> bool) {
        let mut next = self.record(root).map(|_| root);
        while let Some(key) = next {
            let descend = visit(self, key);
            next = self.next_below(root, key, descend);
        }
    }

    pub(super) fn link(&mut self, key: ObjectKey, parent: Option<ObjectKey>) {
        let Some(parent) = parent else { return };
        let after = std::mem::replace(&mut self.links.entry(parent).child, key);
        *self.links.entry(key) = Links { parent, after, before: ObjectKey::null(), ..self.links(key) };
        if let Some(after) = self.links.get_mut(after) {
            after.before = key;
        }
    }

    fn unlink(&mut self, key: ObjectKey) {
        let Some(links) = self.links.get_mut(key) else { return };
        let Links { parent, before, after, .. } =
            std::mem::replace(links, Links { child: links.child, ..Links::default() });
        if let Some(after) = self.links.get_mut(after) {
            after.before = before;
        }
        match (some(before), some(parent)) {
            (Some(before), _) => self.links.entry(before).after = after,
            (None, Some(parent)) => self.links.entry(parent).child = after,
            (None, None) => {}
        }
        self.note_departure(key, parent);
    }

    pub(super) fn unlink_all(&mut self, key: ObjectKey) {
        self.unlink(key);
        while let Some(child) = some(self.links(key).child) {
            self.unlink(child);
            self.refresh_figure(child);
        }
    }

    /// Passes the switches down from an object, as far as they change anything.
    pub(super) fn inherit(&mut self, root: ObjectKey) {
        self.walk(root, |world, key| {
            let mut own = world.records[key].own;
            own.enabled &= world.groups.admits(key);
            let effective =
                world.parent(key).map(|parent| world.records[parent].effective).map_or(own, |above| Switches {
                    enabled: own.enabled && above.enabled,
                    runs_while_paused: own.runs_while_paused || above.runs_while_paused,
                    on_screen: own.on_screen || above.on_screen,
                    layer: own.layer.or(above.layer),
                });
            let changed = std::mem::replace(&mut world.records[key].effective, effective) != effective;
            if changed {
                world.repaced.push(key);
                world.retune(key);
                world.note_change(key);
                world.refresh_figure(key);
            }
            changed
        });
    }

    /// Dooms an object and all below it.
    pub(crate) fn destroy(&mut self, root: ObjectKey) {
        self.walk(root, |world, key| {
            let news = world.is_valid(key);
            world.doom(key);
            news
        });
    }

    /// Hangs an object below another, or at the top level, and leaves it where it is in the world.
    pub(crate) fn set_parent(&mut self, key: ObjectKey, parent: Option<ObjectKey>) -> Result<(), Trouble> {
        if !self.is_valid(key) || parent.is_some_and(|parent| !self.is_valid(parent)) {
            return Err(Trouble::NO_OBJECT);
        }
        if parent.is_some_and(|parent| self.lineage(parent).any(|above| above == key)) {
            return Err(Trouble::warning("an object cannot hang below itself, so its parent stays as it is"));
        }
        if let Some(pose) = self.world_pose(key).filter(|_| parent != self.parent(key)) {
            self.unlink(key);
            self.link(key, parent);
            self.note_arrival(key);
            self.set_world_pose(key, &pose);
            self.refresh_figure(key);
            self.inherit(key);
            self.walk(key, |world, key| {
                world.repaced.extend(world.parts.is_physical(key).then_some(key));
                true
            });
        }
        Ok(())
    }

    /// Its pose from its parent.
    #[inline]
    pub(crate) fn pose(&self, key: ObjectKey) -> Option<Pose> {
        let index = self.index(key)?;
        Some(Pose::from_fields(std::array::from_fn(|field| f64::from_bits(self.owners.get(field as u16, index)))))
    }

    #[inline]
    pub(crate) fn world_pose(&self, key: ObjectKey) -> Option<Pose> {
        if self.parent(key).is_none() { self.pose(key) } else { self.pose_through_parents(key) }
    }

    fn pose_through_parents(&self, key: ObjectKey) -> Option<Pose> {
        let lineage: SmallVec<[ObjectKey; 32]> = self.lineage(key).collect();
        lineage.into_iter().rev().filter_map(|key| self.pose(key)).reduce(|above, pose| above.then(&pose))
    }

    /// At the top level it reads no other field, so a block that turns its objects need not give way to it.
    pub(crate) fn world_position(&self, key: ObjectKey) -> Option<DVec2> {
        if self.parent(key).is_some() {
            return Some(self.world_pose(key)?.position);
        }
        let index = self.index(key)?;
        Some([0, 1].map(|field| f64::from_bits(self.owners.get(field, index))).into())
    }

    /// The pose from its parent that would put an object at `goal` in the world.
    fn pose_for(&self, key: ObjectKey, goal: &Pose) -> Pose {
        self.parent(key).and_then(|parent| self.world_pose(parent)).map_or(*goal, |above| above.towards(goal))
    }

    pub(crate) fn set_world_pose(&mut self, key: ObjectKey, goal: &Pose) {
        self.set_fields(key, 0, &self.pose_for(key, goal).fields());
    }

    pub(crate) fn set_world_position(&mut self, key: ObjectKey, position: DVec2) {
        self.set_fields(key, 0, &self.pose_for(key, &Pose { position, ..Pose::ORIGIN }).position.to_array());
    }

    pub(crate) fn set_world_rotation(&mut self, key: ObjectKey, rotation: f64) {
        self.set_fields(key, field::ROTATION, &[self.pose_for(key, &Pose { rotation, ..Pose::ORIGIN }).rotation]);
    }

    /// Moves an object to a place in the world without passing what lies between.
    pub(crate) fn teleport(&mut self, root: ObjectKey, position: DVec2) {
        self.set_world_position(root, position);
        self.note_jump(root);
    }

    /// Notes that an object and all below it has come to where it is without passing what lies between.
    pub(crate) fn note_jump(&mut self, root: ObjectKey) {
        self.owners.note_written(root);
        self.note_change(root);
        self.walk(root, |world, key| {
            world.records[key].jumps = world.records[key].jumps.wrapping_add(1);
            world.refresh_figure(key);
            true
        });
    }

    pub(crate) fn set_fields(&mut self, key: ObjectKey, first: u16, values: &[f64]) {
        if let Some(index) = self.index(key) {
            (first..).zip(values).for_each(|(field, value)| self.owners.set(field, index, value.to_bits()));
        }
    }
}
