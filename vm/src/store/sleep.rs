//! Waiting flows and timers.
//!
//! A sleeper lies in its clock's queue and costs a tick nothing until it is due. An instance's sleepers are also
//! chained together, so that they can be held, moved to the other clock or ended with it. Their queue entries are
//! left behind then, and known as stale when they come up.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use slotmap::{Key, SlotMap};
use smallvec::SmallVec;

use super::{InstanceKey, JoinKey, Lineage};
use crate::scalar::callers;
use crate::{EventId, GraphId, HandlerId, Linked, Slot};

/// A wait that is this many nanoseconds short is over, so that rounding adds no tick.
const TOLERANCE: i64 = 1_000;
/// A longer list of values is given back to the allocator rather than kept.
const LARGEST_SPARE: usize = 1 << 10;

slotmap::new_key_type! {
    pub(crate) struct SleeperKey;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// Follows the time scale, and stops for a pause.
    Game,
    Real,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Until {
    Seconds(f64),
    Signal(i64),
    Message(EventId),
    Joined(JoinKey),
}

#[derive(Clone, Debug)]
pub(crate) enum Task {
    Flow(Flow),
    Timer { event: EventId, period: Option<f64> },
}

/// A suspended flow.
#[derive(Clone, Debug)]
pub(crate) struct Flow {
    pub handler: HandlerId,
    /// The instruction that it waits at.
    pub pc: u32,
    pub depth: u32,
    pub lineage: Lineage,
    /// Its stack, then one for each live register of that instruction's frame, then one for each result.
    pub values: Values,
}

pub(crate) type Values = SmallVec<[Slot; 4]>;

impl Flow {
    /// Where it waits and where its callers are, innermost first, each with its values.
    pub(crate) fn frames<'a>(
        &'a self,
        program: &'a Linked,
        graph: GraphId,
    ) -> impl Iterator<Item = (usize, &'a [Slot])> {
        let frame = program.graph(graph).frame_at(self.pc as usize);
        let (stack, own) = self.values.split_at(self.values.len() - frame.live.len() - frame.results.len());
        std::iter::once((self.pc as usize, own)).chain(callers(&program.linked(graph).sites, stack))
    }
}

/// A waiting flow, as a debugger shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waiting {
    pub pc: usize,
    /// None unless it waits for a time.
    pub seconds_left: Option<f64>,
}

impl Task {
    fn values(&self) -> usize {
        if let Self::Flow(flow) = self { flow.values.len() } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    Queued {
        clock: Clock,
        end: f64,
    },
    Held {
        left: f64,
    },
    Listening {
        signal: i64,
    },
    Hearing(EventId),
    Joining(JoinKey),
    /// `late` is by how many seconds.
    Due {
        late: f64,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Sleeper {
    pub instance: InstanceKey,
    newer: SleeperKey,
    older: SleeperKey,
    /// Counts the waits of the run, and so orders those that end together.
    pub number: u64,
    pub state: State,
    pub task: Task,
}

/// Ends are compared in whole nanoseconds, so that rounding cannot reorder waits that are meant to end together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    end: i64,
    number: u64,
    sleeper: SleeperKey,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sleepers {
    all: SlotMap<SleeperKey, Sleeper>,
    queues: [BinaryHeap<Reverse<Entry>>; 2],
    /// Here an entry's end counts from now, so that both clocks' can be sorted together.
    due: VecDeque<Entry>,
    pub now: [f64; 2],
    /// How many values the flows have.
    pub kept: usize,
    begun: u64,
    /// Emptied value lists that had outgrown their inline room.
    spare: Vec<Values>,
}

fn nanoseconds(seconds: f64) -> i64 {
    libm::round(seconds * 1e9) as i64
}

impl Sleepers {
    pub(crate) fn count(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn instance(&self, key: SleeperKey) -> Option<InstanceKey> {
        Some(self.all.get(key)?.instance)
    }

    pub(super) fn state(&self, key: SleeperKey) -> Option<State> {
        Some(self.all.get(key)?.state)
    }

    pub(super) fn number(&self, key: SleeperKey) -> u64 {
        self.all.get(key).map_or(0, |sleeper| sleeper.number)
    }

    pub(super) fn task(&self, key: SleeperKey) -> Option<&Task> {
        Some(&self.all.get(key)?.task)
    }

    pub(crate) fn flow(&self, key: SleeperKey) -> Option<&Flow> {
        if let Task::Flow(flow) = &self.all.get(key)?.task { Some(flow) } else { None }
    }

    pub(super) fn flow_mut(&mut self, key: SleeperKey) -> Option<&mut Flow> {
        if let Task::Flow(flow) = &mut self.all.get_mut(key)?.task { Some(flow) } else { None }
    }

    pub(super) fn add(
        &mut self,
        instance: InstanceKey,
        chain: &mut SleeperKey,
        pace: Option<Clock>,
        until: Until,
        task: Task,
    ) {
        self.begun += 1;
        self.kept += task.values();
        let (newer, older, number) = (SleeperKey::null(), *chain, self.begun);
        *chain = self.all.insert(Sleeper { instance, newer, older, number, state: State::Held { left: 0.0 }, task });
        if let Some(older) = self.all.get_mut(older) {
            older.newer = *chain;
        }
        match until {
            Until::Seconds(seconds) => self.schedule(*chain, pace, seconds.max(0.0)),
            Until::Signal(signal) => self.all[*chain].state = State::Listening { signal },
            Until::Message(event) => self.all[*chain].state = State::Hearing(event),
            Until::Joined(join) => self.all[*chain].state = State::Joining(join),
        }
    }

    pub(super) fn schedule(&mut self, key: SleeperKey, pace: Option<Clock>, left: f64) {
        let sleeper = &mut self.all[key];
        let Some(clock) = pace else {
            sleeper.state = State::Held { left };
            return;
        };
        let end = self.now[clock as usize] + left;
        sleeper.state = State::Queued { clock, end };
        let queue = &mut self.queues[clock as usize];
        queue.push(Reverse(Entry { end: nanoseconds(end), number: sleeper.number, sleeper: key }));
        if queue.len() > 2 * self.all.len() + 64 {
            let mut entries = std::mem::take(queue).into_vec();
            entries.retain(|Reverse(entry)| is_current(&self.all, entry, clock));
            entries.sort_unstable();
            entries.dedup();
            *queue = entries.into();
        }
    }

    /// An instance's sleepers, newest first.
    pub(super) fn chain(&self, newest: SleeperKey) -> impl Iterator<Item = (SleeperKey, &Sleeper)> {
        let get = |key| self.all.get(key).map(|sleeper| (key, sleeper));
        std::iter::successors(get(newest), move |(_, sleeper)| get(sleeper.older))
    }

    pub(super) fn waiting(&self, newest: SleeperKey) -> impl Iterator<Item = Waiting> {
        self.chain(newest).filter_map(|(_, sleeper)| {
            let Task::Flow(flow) = &sleeper.task else { return None };
            let seconds_left = match sleeper.state {
                State::Queued { clock, end } => Some((end - self.now[clock as usize]).max(0.0)),
                State::Held { left } => Some(left),
                _ => None,
            };
            Some(Waiting { pc: flow.pc as usize, seconds_left })
        })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (SleeperKey, &Sleeper)> {
        self.all.iter()
    }

    /// Gives a sleeper, if it still is one, another task in the same place of its queue.
    pub(super) fn retask(&mut self, key: SleeperKey, task: impl FnOnce(&Sleeper) -> (Task, State)) {
        if let Some(sleeper) = self.all.get_mut(key) {
            self.kept -= sleeper.task.values();
            (sleeper.task, sleeper.state) = task(sleeper);
            self.kept += sleeper.task.values();
        }
    }

    pub(super) fn move_all(&mut self, newest: SleeperKey, pace: Option<Clock>) {
        let mut key = newest;
        while let Some(&Sleeper { state, older, .. }) = self.all.get(key) {
            match state {
                State::Queued { clock, end } => self.schedule(key, pace, end - self.now[clock as usize]),
                State::Held { left } => self.schedule(key, pace, left),
                State::Listening { .. } | State::Hearing(_) | State::Joining(_) | State::Due { .. } => {}
            }
            key = older;
        }
    }

    pub(super) fn remove(&mut self, key: SleeperKey, chain: &mut SleeperKey) -> Task {
        let Sleeper { newer, older, task, .. } = self.all.remove(key).expect("a chain holds only living sleepers");
        *self.all.get_mut(newer).map_or(chain, |newer| &mut newer.older) = older;
        if let Some(older) = self.all.get_mut(older) {
            older.newer = newer;
        }
        self.kept -= task.values();
        task
    }

    pub(super) fn cancel_timer(&mut self, chain: &mut SleeperKey, event: EventId) {
        let is_it = |sleeper: &Sleeper| matches!(sleeper.task, Task::Timer { event: it, .. } if it == event);
        let timer = self.chain(*chain).find(|(_, sleeper)| is_it(sleeper)).map(|(key, _)| key);
        if let Some(key) = timer {
            self.remove(key, chain);
        }
    }

    pub(super) fn signal(&mut self, newest: SleeperKey, signal: i64) {
        if let Some(key) = self.listener(newest, signal) {
            self.all[key].state = State::Due { late: 0.0 };
            self.due.push_back(Entry { end: 0, number: self.all[key].number, sleeper: key });
        }
    }

    pub(super) fn listener(&self, newest: SleeperKey, signal: i64) -> Option<SleeperKey> {
        self.chain(newest).find(|(_, it)| it.state == State::Listening { signal }).map(|(key, _)| key)
    }

    pub(super) fn advance(&mut self, now: [f64; 2], paused: bool) {
        self.now = now;
        let clocks: &[_] = if paused { &[Clock::Real] } else { &[Clock::Game, Clock::Real] };
        for &clock in clocks {
            let (queue, now) = (&mut self.queues[clock as usize], now[clock as usize]);
            let reached = nanoseconds(now).saturating_add(TOLERANCE);
            while let Some(&Reverse(entry)) = queue.peek().filter(|Reverse(entry)| entry.end <= reached) {
                queue.pop();
                if is_current(&self.all, &entry, clock)
                    && let State::Queued { end, .. } = self.all[entry.sleeper].state
                {
                    self.all[entry.sleeper].state = State::Due { late: now - end };
                    self.due.push_back(Entry { end: nanoseconds(end - now), ..entry });
                }
            }
        }
        self.due.make_contiguous().sort_unstable();
    }

    pub(super) fn next_due(&mut self) -> Option<(SleeperKey, InstanceKey)> {
        let mut due = std::iter::from_fn(|| self.due.pop_front());
        due.find_map(|entry| Some((entry.sleeper, self.all.get(entry.sleeper)?.instance)))
    }

    /// Takes a due sleeper's task. A repeating timer stays, and counts its next round from when this one was due.
    pub(super) fn wake(&mut self, key: SleeperKey, chain: &mut SleeperKey, pace: Option<Clock>) -> Task {
        let sleeper = &mut self.all[key];
        let (&Task::Timer { event, period: Some(period) }, State::Due { late }) = (&sleeper.task, sleeper.state) else {
            return self.remove(key, chain);
        };
        self.begun += 1;
        sleeper.number = self.begun;
        self.schedule(key, pace, (period - late).max(0.0));
        Task::Timer { event, period: Some(period) }
    }

    pub(super) fn flows(&self) -> impl Iterator<Item = (InstanceKey, &Flow)> {
        self.all.values().filter_map(|sleeper| match &sleeper.task {
            Task::Flow(flow) => Some((sleeper.instance, flow)),
            Task::Timer { .. } => None,
        })
    }

    /// An empty list for this many values.
    pub(crate) fn values(&mut self, count: usize) -> Values {
        let inline = Values::new();
        if count > inline.capacity() { self.spare.pop().unwrap_or(inline) } else { inline }
    }

    pub(crate) fn recycle(&mut self, mut values: Values) {
        if values.spilled() && values.capacity() <= LARGEST_SPARE {
            values.clear();
            self.spare.push(values);
        }
    }
}

fn is_current(all: &SlotMap<SleeperKey, Sleeper>, entry: &Entry, clock: Clock) -> bool {
    all.get(entry.sleeper).is_some_and(|sleeper| {
        let same = |on, end| on == clock && nanoseconds(end) == entry.end && sleeper.number == entry.number;
        matches!(sleeper.state, State::Queued { clock, end } if same(clock, end))
    })
}
