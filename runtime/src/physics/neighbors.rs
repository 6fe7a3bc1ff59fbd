//! The contacts that have been heard of, kept so that they can be found from either side.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spindle_vm::Slot;

use super::hull::Spot;
use crate::world::ObjectKey;

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub other: ObjectKey,
    pub spot: Spot,
    pub state: Lasting,
    /// Its place among all that have begun. Nothing else puts the exits of objects that are gone in order.
    pub turn: u64,
}

/// The contacts of one listener, in no order.
#[derive(Clone, Debug, Default)]
pub(super) struct Neighbors {
    pub contacts: SmallVec<[Contact; 2]>,
    /// Where each lies, once there have been many, as there are on a floor.
    places: Option<Box<Places>>,
}

#[derive(Clone, Debug)]
struct Places(FxHashMap<ObjectKey, usize>);

impl Neighbors {
    const MANY: usize = 32;

    pub(super) fn find(&self, other: ObjectKey) -> Option<usize> {
        match &self.places {
            Some(places) => places.0.get(&other).copied(),
            None => self.contacts.iter().position(|contact| contact.other == other),
        }
    }

    pub(super) fn push(&mut self, contact: Contact) {
        self.contacts.push(contact);
        match &mut self.places {
            Some(places) => _ = places.0.insert(contact.other, self.contacts.len() - 1),
            None if self.contacts.len() < Self::MANY => {}
            None => self.places = Some(Box::new(Places(self.contacts.iter().map(|it| it.other).zip(0..).collect()))),
        }
    }

    pub(super) fn remove(&mut self, index: usize) {
        let gone = self.contacts.swap_remove(index);
        if let Some(places) = &mut self.places {
            places.0.remove(&gone.other);
            places.0.extend(self.contacts.get(index).map(|moved| (moved.other, index)));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lasting {
    /// Not yet found in this step.
    Unseen,
    Seen,
    /// It is of the scene before.
    Severed,
}

/// Each contact by its other object, and then its listener. It is kept up only while few members change.
#[derive(Clone, Debug, Default)]
pub(super) struct ByOther(pub Option<BTreeSet<[Slot; 2]>>);

impl ByOther {
    pub(super) fn set(&mut self, other: ObjectKey, listener: ObjectKey, touches: bool) {
        let pair = [other, listener].map(ObjectKey::to_slot);
        if let Some(all) = &mut self.0 {
            _ = if touches { all.insert(pair) } else { all.remove(&pair) };
        }
    }

    pub(super) fn listeners(&self, other: ObjectKey) -> impl Iterator<Item = ObjectKey> {
        let [first, last] = [0, Slot::MAX].map(|listener| [other.to_slot(), listener]);
        self.0.iter().flat_map(move |all| all.range(first..=last)).map(|pair| ObjectKey::from_slot(pair[1]))
    }
}
