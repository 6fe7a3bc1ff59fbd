//! Who has heard that they touch whom, and the `On collision` events that keep that up to date.
//!
//! A contact is noted only when its event is heard. So each `enter` has its `exit`, whatever the events before it did.

use std::collections::VecDeque;

use glam::DVec2;
use smallvec::SmallVec;
use spindle_vm::{GraphId, StateHasher};

use super::hull::Spot;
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    other: ObjectKey,
    spot: Spot,
    state: Lasting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Lasting {
    /// Not yet found in this step.
    Unseen,
    Seen,
    /// It is of the scene before.
    Severed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Exit,
    Enter,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    /// The members with a behavior that hears collisions.
    pub listeners: Components<SmallVec<[Contact; 2]>>,
    unheard: VecDeque<(Change, Touch)>,
}

impl Contacts {
    pub(super) fn add(&mut self, world: &World, object: ObjectKey) {
        let (game, behaviors) = (world.game(), world.stored(object).map_or(&[][..], |stored| &stored.behaviors));
        let mut graphs =
            [ENTER, EXIT].into_iter().filter_map(|name| game.event(name, "")).map(|it| game.program().listeners(it));
        if graphs.any(|graphs| behaviors.iter().any(|behavior| graphs.contains(&GraphId(behavior.graph as u16)))) {
            self.listeners.entry(object);
        }
    }

    pub(super) fn remove(&mut self, object: ObjectKey) {
        self.listeners.remove(object);
    }

    pub(super) fn sever(&mut self) {
        for contact in self.listeners.iter_mut().flat_map(|(_, contacts)| contacts) {
            contact.state = Lasting::Severed;
        }
    }

    /// Takes a touch that was found in this step, if its object listens.
    pub(super) fn note(&mut self, touch: Touch) {
        let Some(contacts) = self.listeners.get_mut(touch.listener) else { return };
        match contacts.iter_mut().find(|contact| contact.other == touch.other && contact.state != Lasting::Severed) {
            Some(contact) => (contact.state, contact.spot) = (Lasting::Seen, touch.spot),
            None if touch.firm => self.unheard.push_back((Change::Enter, touch)),
            None => {}
        }
    }

    /// Ends the contacts that the step has not found, and puts its events in order.
    pub(super) fn compare(&mut self, world: &World) {
        for (listener, contacts) in self.listeners.iter_mut() {
            for Contact { other, spot, state } in contacts {
                match state {
                    Lasting::Seen => *state = Lasting::Unseen,
                    _ => self
                        .unheard
                        .push_back((Change::Exit, Touch { listener, other: *other, spot: *spot, firm: true })),
                }
            }
        }
        // Of several touches of one pair, the first found is heard, so the sort must be stable.
        let order =
            |&(change, touch): &(Change, Touch)| (change, world.index(touch.listener), world.index(touch.other));
        self.unheard.make_contiguous().sort_by_key(order);
    }

    pub(super) fn tell_next(&mut self, world: &World, agenda: &mut Agenda) -> bool {
        let Some((change, Touch { listener, other, spot, .. })) = self.unheard.pop_front() else { return false };
        let Some(contacts) = self.listeners.get_mut(listener).filter(|_| world.is_active(listener)) else {
            return true;
        };
        match (change, contacts.iter().position(|contact| contact.other == other)) {
            (Change::Exit, Some(index)) => _ = contacts.remove(index),
            (Change::Enter, None) => contacts.push(Contact { other, spot, state: Lasting::Unseen }),
            _ => return true,
        }
        let [x, y, normal_x, normal_y] = numbers(spot).map(f64::to_bits);
        let event = world.game().event(if change == Change::Enter { ENTER } else { EXIT }, "");
        agenda.tell(listener, event, Hearing::Awake, &[other.to_slot(), x, y, normal_x, normal_y]);
        true
    }

    pub(super) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        hasher.count(self.unheard.len());
        for contacts in world.keys().filter_map(|object| self.listeners.get(object)) {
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
