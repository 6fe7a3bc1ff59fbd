//! Who has heard that they touch whom, and the `On collision` events that keep that up to date.
//!
//! A contact is noted only when its event is heard. So each `enter` has its `exit`, whatever the events before it did.

use std::collections::{BTreeSet, VecDeque};

use glam::DVec2;
use spindle_vm::{GraphId, StateHasher};

use super::hull::Spot;
use super::neighbors::{ByOther, Contact, Lasting, Neighbors};
use crate::agenda::{Agenda, Hearing};
use crate::nodes::events;
use crate::world::{Components, ObjectKey, World};

const ENTER: &str = "on_collision.enter";
const EXIT: &str = "on_collision.exit";

/// That a listener touches another object in this step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub listener: ObjectKey,
    pub other: ObjectKey,
    pub spot: Spot,
    /// One that is not firm keeps a contact going, but begins none.
    pub firm: bool,
}

impl Touch {
    /// Out of line, since a sort has dozens of copies of its key.
    #[inline(never)]
    fn indexes(&self, world: &World) -> [Option<usize>; 2] {
        [self.listener, self.other].map(|object| world.index(object))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Exit,
    Enter,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    /// The members with a behavior that hears collisions.
    pub listeners: Components<Neighbors>,
    /// Those of them that have a contact.
    touching: Components<()>,
    by_other: ByOther,
    /// The members whose contacts may have changed since the last step. One between two others lasts unseen.
    pub changed: Components<()>,
    /// Whether this step looks at the contacts of those alone, which it does if they are few.
    pub is_partial: bool,
    /// An exit has the turn of its contact.
    unheard: VecDeque<(Change, Touch, u64)>,
    turns: u64,
}

impl Contacts {
    pub(super) fn add(&mut self, world: &World, object: ObjectKey) {
        let (game, behaviors) = (world.game(), world.stored(object).map_or(&[][..], |stored| &stored.behaviors));
        let mut graphs =
            [ENTER, EXIT].into_iter().filter_map(|name| game.event(name, "")).map(|it| game.program().listeners(it));
        let hears = graphs.any(|graphs| behaviors.iter().any(|it| graphs.contains(&GraphId(it.graph as u16))));
        if hears && self.listeners.get(object).is_none() {
            self.listeners.entry(object);
            self.note_change(object);
        }
    }

    pub(super) fn note_change(&mut self, member: ObjectKey) {
        if self.listeners.len() > 0 {
            self.changed.entry(member);
        }
    }

    pub(super) fn note_changes(&mut self, members: impl Iterator<Item = ObjectKey>) {
        members.for_each(|member| self.note_change(member));
    }

    /// One of the objects from which this step seeks touches.
    pub(super) fn seeker(&self, nth: usize) -> Option<ObjectKey> {
        if self.is_partial { self.changed.at(nth).map(|it| it.0) } else { self.listeners.at(nth).map(|it| it.0) }
    }

    /// Begins a step. Where most listeners rest, such as a field of coins, touches are sought from what has changed.
    pub(super) fn plan(&mut self, awake_bodies: usize) {
        let are_few = self.changed.len() + awake_bodies < self.listeners.len() / 2;
        // Without `by_other`, the listeners of what has gone since the last step were not noted.
        self.is_partial = are_few && self.by_other.0.is_some();
        if !self.is_partial {
            self.by_other = ByOther(are_few.then(BTreeSet::new));
            for listener in self.touching.keys().take_while(|_| are_few) {
                let contacts = self.listeners.get(listener).into_iter().flat_map(|it| &it.contacts);
                contacts.for_each(|contact| self.by_other.set(contact.other, listener, true));
            }
        }
    }

    pub(super) fn remove(&mut self, object: ObjectKey) {
        for contact in self.listeners.remove(object).iter().flat_map(|it| &it.contacts) {
            self.by_other.set(contact.other, object, false);
        }
        self.touching.remove(object);
        self.changed.remove(object);
        self.by_other.listeners(object).for_each(|listener| _ = self.changed.entry(listener));
    }

    pub(super) fn sever(&mut self) {
        for contact in self.listeners.iter_mut().flat_map(|(_, it)| &mut it.contacts) {
            contact.state = Lasting::Severed;
        }
        self.touching.keys().for_each(|listener| _ = self.changed.entry(listener));
    }

    /// Takes a touch that was found in this step, if its object listens.
    pub(super) fn note(&mut self, touch: Touch) {
        let Some(neighbors) = self.listeners.get_mut(touch.listener) else { return };
        let known = neighbors.find(touch.other).map(|index| &mut neighbors.contacts[index]);
        match known.filter(|contact| contact.state != Lasting::Severed) {
            Some(contact) => (contact.state, contact.spot) = (Lasting::Seen, touch.spot),
            None if touch.firm => self.unheard.push_back((Change::Enter, touch, 0)),
            None => {}
        }
    }

    /// Ends the contacts that the step has not found, and puts its events in order.
    pub(super) fn compare(&mut self, world: &World) {
        let mut check = |listener, &mut Contact { other, spot, ref mut state, turn }: &mut _| match state {
            Lasting::Seen => *state = Lasting::Unseen,
            _ => self.unheard.push_back((Change::Exit, Touch { listener, other, spot, firm: true }, turn)),
        };
        for object in if self.is_partial { &self.changed } else { &self.touching }.keys() {
            let own = self.listeners.get_mut(object).into_iter().flat_map(|it| &mut it.contacts);
            own.for_each(|contact| check(object, contact));
            if !self.is_partial {
                continue;
            }
            for listener in self.by_other.listeners(object).filter(|&it| self.changed.get(it).is_none()) {
                let Some(neighbors) = self.listeners.get_mut(listener) else { continue };
                neighbors.find(object).into_iter().for_each(|index| check(listener, &mut neighbors.contacts[index]));
            }
        }
        while self.changed.pop().is_some() {}
        // Of several touches of one pair, the first found is heard, so the sort must be stable.
        self.unheard.make_contiguous().sort_by_key(|(change, touch, turn)| (*change, touch.indexes(world), *turn));
    }

    pub(super) fn tell_next(&mut self, world: &World, agenda: &mut Agenda) -> bool {
        let Some((change, Touch { listener, other, spot, .. }, _)) = self.unheard.pop_front() else { return false };
        let Some(neighbors) = self.listeners.get_mut(listener).filter(|_| world.is_active(listener)) else {
            return true;
        };
        match (change, neighbors.find(other)) {
            (Change::Exit, Some(index)) => {
                neighbors.remove(index);
                self.by_other.set(other, listener, false);
                if neighbors.contacts.is_empty() {
                    self.touching.remove(listener);
                }
            }
            (Change::Enter, None) => {
                self.turns += 1;
                self.touching.entry(listener);
                self.by_other.set(other, listener, true);
                neighbors.push(Contact { other, spot, state: Lasting::Unseen, turn: self.turns });
            }
            _ => return true,
        }
        let [x, y, normal_x, normal_y] = numbers(spot).map(f64::to_bits);
        let event = world.game().event(if change == Change::Enter { ENTER } else { EXIT }, "");
        agenda.tell(listener, event, Hearing::Awake, &[other.to_slot(), x, y, normal_x, normal_y]);
        true
    }

    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        hasher.count(self.unheard.len());
        for neighbors in world.keys().filter_map(|object| self.listeners.get(object)) {
            let mut contacts = neighbors.contacts.clone();
            contacts.sort_unstable_by_key(|contact| contact.turn);
            hasher.count(contacts.len());
            for contact in contacts {
                hasher.int(world.number(contact.other));
                hasher.bool(contact.state == Lasting::Severed);
                numbers(contact.spot).into_iter().for_each(|number| hasher.float(number));
            }
        }
    }
}

fn numbers(Spot { point, normal }: Spot) -> [f64; 4] {
    [point.x, point.y, normal.x, normal.y].map(|number| number + 0.0)
}

events! {
    category "Events";

    /// Runs `enter` when the object's colliders begin to touch those of `other`, and `exit` when they no longer do.
    /// `normal` points away from `other`: it is (0, -1) for a floor.
    #[search("hit", "touch", "overlap", "trigger", "sensor", "contact", "area")]
    on_collision [enter, exit] -> (other: ObjectKey, point: DVec2, normal: DVec2);
}
