//! The messages that have been sent, and are still to be heard.

use std::collections::VecDeque;

use super::InstanceKey;
use crate::{Event, EventId, OwnerKey, Slot, Trouble};

/// How many slots all of them may take. A letter itself counts as two.
const MOST_SLOTS: usize = 1 << 25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Letter {
    pub event: EventId,
    pub to: Address,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Address {
    Object(OwnerKey),
    /// A text.
    Tag(Slot),
    All,
    /// Who was paused when it came.
    Behavior(InstanceKey),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    letters: VecDeque<Letter>,
    /// Their arguments, one letter's after another's.
    slots: VecDeque<Slot>,
}

impl Queue {
    fn size(&self) -> usize {
        2 * self.letters.len() + self.slots.len()
    }

    pub(super) fn push(&mut self, letter: Letter, arguments: impl Iterator<Item = Slot>) {
        self.letters.push_back(letter);
        self.slots.extend(arguments);
    }

    pub(super) fn iter<'a>(
        &'a self,
        events: &'a [Event],
    ) -> impl Iterator<Item = (Address, &'a Event, impl Iterator<Item = &'a Slot>)> {
        let mut end = 0;
        self.letters.iter().map(move |letter| {
            let (event, start) = (&events[letter.event.0 as usize], end);
            end += event.arguments.len();
            (letter.to, event, self.slots.range(start..end))
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mail {
    pub(super) queue: Queue,
    /// What waits for the end of a pause.
    pub(super) held: Queue,
    /// How many of the queue's last letters the host does not know of yet.
    pub(super) new: usize,
    /// How many of its first ones are to be delivered now.
    pub due: usize,
    /// How many hearings this tick's letters may come to.
    spent: u64,
}

impl Mail {
    #[inline]
    pub(crate) fn post(
        &mut self,
        letter: Letter,
        arguments: impl Iterator<Item = Slot>,
        hearings: u64,
        limit: u64,
    ) -> Result<(), Trouble> {
        self.spent += hearings;
        if self.spent > limit || self.queue.size() + self.held.size() > MOST_SLOTS {
            return Err(self.refuse(limit));
        }
        self.queue.letters.push_back(letter);
        arguments.for_each(|slot| self.queue.slots.push_back(slot));
        self.new += 1;
        Ok(())
    }

    /// The count begins anew, or every other flow that sends in this tick would be stopped as well.
    #[cold]
    fn refuse(&mut self, limit: u64) -> Trouble {
        Trouble::Fault(if std::mem::take(&mut self.spent) > limit {
            format!("more than {limit} messages would be heard in one tick")
        } else {
            format!("more than {} MiB of messages are waiting to be heard", (MOST_SLOTS * size_of::<Slot>()) >> 20)
        })
    }

    /// The next letter, with its arguments. It stays in the queue, which keeps its texts and lists alive, until `pop`.
    #[inline]
    pub(crate) fn peek(&self, events: &[Event], arguments: &mut Vec<Slot>) -> Option<Letter> {
        let letter = *self.queue.letters.front().filter(|_| self.due > 0)?;
        arguments.clear();
        arguments.extend((0..events[letter.event.0 as usize].arguments.len()).map(|index| self.queue.slots[index]));
        Some(letter)
    }

    #[inline]
    pub(crate) fn second(&self) -> Option<Letter> {
        self.queue.letters.get(1).copied().filter(|_| self.due > 1)
    }

    /// Of the first letter.
    #[inline]
    pub(crate) fn argument(&self, index: usize) -> Slot {
        self.queue.slots.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn pop(&mut self, arguments: usize) {
        self.due -= 1;
        self.queue.letters.pop_front();
        (0..arguments).for_each(|_| _ = self.queue.slots.pop_front());
    }

    /// What is sent during a pause to more behaviors than there is room for is lost, and the next sender is stopped.
    pub(crate) fn hold(&mut self, event: EventId, instance: InstanceKey, arguments: &[Slot]) {
        if self.held.size() <= MOST_SLOTS {
            self.held.push(Letter { event, to: Address::Behavior(instance) }, arguments.iter().copied());
        }
    }

    pub(super) fn begin_tick(&mut self, paused: bool) {
        self.spent = 0;
        if !paused {
            self.new += self.held.letters.len();
            self.queue.letters.append(&mut self.held.letters);
            self.queue.slots.append(&mut self.held.slots);
        }
    }
}
