//! What is playing, in the order it began, with the flows that wait for its end.

use std::ops::{Index, IndexMut};

use slotmap::{SecondaryMap, SlotMap};
use smallvec::SmallVec;
use spindle_vm::{InstanceKey, StateHasher};

use crate::read_ahead::{STRETCH, read_ahead};
use crate::world::{ObjectKey, World};

slotmap::new_key_type! {
    pub(super) struct Entry;
}

/// What an animation or a tween takes its clock from, and ends with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Scene,
    Object(ObjectKey),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Waiter {
    pub instance: InstanceKey,
    pub signal: i64,
}

impl Waiter {
    /// No two have the same signal, so that says whose flow it is.
    pub(super) fn hash_all(waiters: &[Self], hasher: &mut StateHasher) {
        hasher.count(waiters.len());
        waiters.iter().for_each(|waiter| hasher.int(waiter.signal as u64));
    }
}

#[derive(Clone, Debug)]
struct Running<T> {
    owner: Owner,
    what: T,
    waiters: SmallVec<[Waiter; 1]>,
}

type Entries = SmallVec<[Entry; 4]>;

#[derive(Clone, Debug)]
pub(super) struct Roster<T> {
    all: SlotMap<Entry, Running<T>>,
    /// Those that have ended stay in here until the next [`Self::retain`].
    order: Vec<Entry>,
    of_objects: SecondaryMap<ObjectKey, Entries>,
    of_scene: Entries,
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self { all: SlotMap::with_key(), order: Vec::new(), of_objects: SecondaryMap::new(), of_scene: Entries::new() }
    }
}

impl<T> Roster<T> {
    /// An object that is to own something must be in the world.
    pub(super) fn add(&mut self, owner: Owner, what: T) -> Entry {
        let entry = self.all.insert(Running { owner, what, waiters: SmallVec::new() });
        self.order.push(entry);
        match owner {
            Owner::Scene => self.of_scene.push(entry),
            Owner::Object(object) => {
                self.of_objects.entry(object).into_iter().for_each(|it| it.or_default().push(entry))
            }
        }
        entry
    }

    pub(super) fn wait_for(&mut self, entry: Entry, waiter: Option<Waiter>) {
        self.all[entry].waiters.extend(waiter);
    }

    /// An owner's entries, the oldest first.
    pub(super) fn of(&self, owner: Owner) -> &[Entry] {
        match owner {
            Owner::Scene => &self.of_scene,
            Owner::Object(object) => self.of_objects.get(object).map_or(&[], Entries::as_slice),
        }
    }

    pub(super) fn find(&self, owner: Owner, is_it: impl Fn(&T) -> bool) -> Option<Entry> {
        self.of(owner).iter().copied().find(|&entry| is_it(&self[entry]))
    }

    pub(super) fn end_where(&mut self, owner: Owner, ends: impl Fn(&T) -> bool, released: &mut Vec<Waiter>) {
        while let Some(entry) = self.find(owner, &ends) {
            self.end(entry, released);
        }
    }

    fn end(&mut self, entry: Entry, released: &mut Vec<Waiter>) {
        let Some(Running { owner, waiters, .. }) = self.all.remove(entry) else { return };
        released.extend(waiters);
        match owner {
            Owner::Scene => self.of_scene.retain(|other| *other != entry),
            Owner::Object(object) => self.of_objects[object].retain(|other| *other != entry),
        }
    }

    /// Visits all in order, and ends those that do not go on. `look` is as for [`read_ahead`].
    pub(super) fn retain<Stage>(
        &mut self,
        (stage, released): (&mut Stage, &mut Vec<Waiter>),
        look: impl Fn(&Stage, ObjectKey, &T) -> Option<u64>,
        mut goes_on: impl FnMut(&mut Stage, Owner, &mut T) -> bool,
    ) {
        let (mut order, mut staying) = (std::mem::take(&mut self.order), 0);
        for first in (0..order.len()).step_by(STRETCH) {
            let stretch = first..order.len().min(first + STRETCH);
            read_ahead(&order[stretch.clone()], |&entry| match self.all.get(entry)? {
                Running { owner: Owner::Object(object), what, .. } => look(stage, *object, what),
                _ => None,
            });
            for turn in stretch {
                let entry = order[turn];
                if self.all.get_mut(entry).is_some_and(|running| goes_on(stage, running.owner, &mut running.what)) {
                    order[staying] = entry;
                    staying += 1;
                } else {
                    self.end(entry, released);
                }
            }
        }
        order.truncate(staying);
        self.order = order;
    }

    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher, hash: impl Fn(&T, &mut StateHasher)) {
        hasher.count(self.all.len());
        for running in self.order.iter().filter_map(|&entry| self.all.get(entry)) {
            hasher.int(if let Owner::Object(object) = running.owner { world.number(object) } else { 0 });
            hash(&running.what, hasher);
            Waiter::hash_all(&running.waiters, hasher);
        }
    }
}

impl<T> Index<Entry> for Roster<T> {
    type Output = T;

    fn index(&self, entry: Entry) -> &T {
        &self.all[entry].what
    }
}

impl<T> IndexMut<Entry> for Roster<T> {
    fn index_mut(&mut self, entry: Entry) -> &mut T {
        &mut self.all[entry].what
    }
}
