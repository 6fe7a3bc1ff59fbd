//! Telling a system which of its objects have changed, so that it can pass over the others.

use spindle_formats::pack;
use spindle_vm::{Owners, Slot, WriteMark};

use super::{Components, ObjectKey, World};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Watcher {
    /// Of the UI's elements, and of what lies in a layout.
    Ui,
    Cameras,
    /// Of the objects that hear the pointer, and of all below them.
    Pointer,
}

/// The fields of an object's pose as they were last seen. Bytecode changes them without a word.
#[derive(Clone, Debug, Default)]
pub(crate) struct Glimpse {
    /// Where the object was in world order.
    index: usize,
    seen: [Slot; 5],
}

impl Glimpse {
    /// Returns whether the pose has changed since the last look.
    pub(crate) fn look(&mut self, owners: &Owners, object: ObjectKey) -> bool {
        if owners.keys().get(self.index) != Some(&object) {
            let Some(index) = owners.index(object) else { return false };
            self.index = index;
        }
        let mut changed = false;
        for (field, seen) in (0..).zip(&mut self.seen) {
            let now = owners.get(field, self.index);
            changed |= std::mem::replace(seen, now) != now;
        }
        changed
    }
}

impl<T> Components<T> {
    /// Visits those whose object's fields were written since `mark`, or all where that is the shorter way.
    pub(crate) fn each_written(
        &mut self,
        owners: &Owners,
        mark: &mut WriteMark,
        mut visit: impl FnMut(ObjectKey, &mut T),
    ) {
        let is_few = |written: usize| written < self.len();
        match owners.written_since(mark).filter(|it| is_few(it.clone().map(|it| it.len()).sum())) {
            Some(written) => {
                for &object in written.flat_map(|indexes| &owners.keys()[indexes]) {
                    self.get_mut(object).into_iter().for_each(|it| visit(object, it));
                }
            }
            None => self.iter_mut().for_each(|(object, it)| visit(object, it)),
        }
    }
}

#[derive(Clone, Debug, Default)]
struct Watch {
    glimpse: Glimpse,
    is_noted: bool,
    /// Whether all that comes below it is watched too.
    is_whole: bool,
}

/// The objects of one watcher, and all that is above one.
#[derive(Clone, Debug, Default)]
pub(super) struct Watches {
    all: Components<Watch>,
    noted: Vec<ObjectKey>,
    followed: WriteMark,
}

impl Watch {
    fn note(&mut self, key: ObjectKey, noted: &mut Vec<ObjectKey>) {
        if !std::mem::replace(&mut self.is_noted, true) {
            noted.push(key);
        }
    }
}

impl Watches {
    fn note(&mut self, key: ObjectKey) {
        self.all.get_mut(key).into_iter().for_each(|watch| watch.note(key, &mut self.noted));
    }

    fn note_all(&mut self) {
        self.all.iter_mut().for_each(|(key, watch)| watch.note(key, &mut self.noted));
    }

    pub(super) fn remove(&mut self, key: ObjectKey) {
        // A watcher may not ask for a long time.
        if self.all.remove(key).is_some() && self.noted.len() > 2 * self.all.len() {
            self.noted.retain(|&key| self.all.get(key).is_some());
        }
    }
}

impl World {
    fn watch(&mut self, watcher: Watcher, key: ObjectKey) {
        let mut next = Some(key);
        while let Some(above) = next {
            self.watches[watcher as usize].all.entry(above);
            next = self.parent(above).filter(|&it| self.watches[watcher as usize].all.get(it).is_none());
        }
        self.watches[watcher as usize].note(key);
    }

    /// For when an object has been made, or has got another parent or other graphs.
    pub(super) fn note_arrival(&mut self, key: ObjectKey) {
        let is_in_layout = self.parent(key).is_some_and(|parent| self.parts.layouts.get(parent).is_some());
        let concerns = [
            (Watcher::Ui, is_in_layout || self.parts.elements.get(key).is_some()),
            (Watcher::Cameras, self.parts.cameras.get(key).is_some()),
            // Its own objects are taken in below, each with all that it has under it.
            (Watcher::Pointer, false),
        ];
        for (watcher, is_its) in concerns {
            if is_its || self.watches[watcher as usize].all.get(key).is_some() {
                self.watch(watcher, key);
            }
        }
        let watches = &self.watches[Watcher::Pointer as usize].all;
        let is_whole = |key| watches.get(key).is_some_and(|watch| watch.is_whole);
        if !is_whole(key) && (self.parent(key).is_some_and(is_whole) || self.hears_pointer(key)) {
            self.walk(key, |world, key| {
                world.watch(Watcher::Pointer, key);
                !std::mem::replace(&mut world.watches[Watcher::Pointer as usize].all.entry(key).is_whole, true)
            });
        }
    }

    fn hears_pointer(&self, key: ObjectKey) -> bool {
        let graphs = self.game.pointer_graphs();
        let hears = |behavior: &pack::Behavior| graphs.contains(behavior.graph as usize);
        !graphs.is_empty() && self.stored(key).is_some_and(|stored| stored.behaviors.iter().any(hears))
    }

    /// For when an object leaves its parent, which may have to close the gap.
    pub(super) fn note_departure(&mut self, key: ObjectKey, parent: ObjectKey) {
        let watches = &mut self.watches[Watcher::Ui as usize];
        if watches.all.get(key).is_some() && self.parts.elements.get(parent).is_some() {
            watches.note(parent);
        }
        self.note_change(key);
    }

    /// For any change to an object but one of its fields.
    pub(crate) fn note_change(&mut self, key: ObjectKey) {
        self.watches.iter_mut().for_each(|watches| watches.note(key));
    }

    pub(crate) fn note_change_to_all(&mut self, watcher: Watcher) {
        self.watches[watcher as usize].note_all();
    }

    /// Of the changes that are still to be taken, those that are not of a pose or of something above.
    pub(crate) fn noted(&self, watcher: Watcher) -> &[ObjectKey] {
        &self.watches[watcher as usize].noted
    }

    /// Visits each of a watcher's objects that has changed since the last call, or hangs below one that has. Others may be
    /// among them, and the order means nothing.
    pub(crate) fn take_changes(&mut self, watcher: Watcher, mut visit: impl FnMut(&Self, ObjectKey)) {
        let (place, watches) = (watcher as usize, &mut self.watches[watcher as usize]);
        if watches.all.len() == 0 {
            return;
        }
        watches.all.each_written(&self.owners, &mut watches.followed, |key, watch| {
            if watch.glimpse.look(&self.owners, key) {
                watch.note(key, &mut watches.noted);
            }
        });
        // One label may hang among a whole level's objects.
        let (mut next, mut steps_left) = (0, watches.all.len());
        while let Some(&key) = watches.noted.get(next).filter(|_| steps_left > 0) {
            for child in self.links.children(key).take(steps_left) {
                watches.note(child);
                steps_left -= 1;
            }
            next += 1;
        }
        if steps_left == 0 {
            watches.note_all();
        }
        while let Some(key) = self.watches[place].noted.pop() {
            if let Some(watch) = self.watches[place].all.get_mut(key) {
                watch.is_noted = false;
                watch.glimpse.look(&self.owners, key);
                visit(self, key);
            }
        }
    }
}
