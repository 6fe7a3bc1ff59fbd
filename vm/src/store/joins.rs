//! Flows that wait for other flows: for their sides, for a task to get going, or for a function on another object.
//!
//! The one that waits is a sleeper like any other, and a join counts what it waits for. Each of those is a flow of its
//! own, which knows the join as its parent. While the machine `attends` a join, it has not yet been left to wait.

use slotmap::Key;
use smallvec::SmallVec;

use super::sleep::{SleeperKey, State};
use super::{Flow, InstanceKey, Store, Task, Until};
use crate::Slot;

slotmap::new_key_type! {
    pub(crate) struct JoinKey;
}

/// Where a flow comes from, unless that is an event.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lineage {
    pub parent: JoinKey,
    pub side: u16,
    /// The hash of its name if it is a task, or else 0.
    pub task: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The function belongs to its own behavior, so it runs on if its caller ends.
    Call,
    All,
    Race,
    /// With the hash of its name. Nobody waits for its end.
    Task(u64),
}

#[derive(Clone, Debug)]
pub(crate) struct Join {
    pub waiter: SleeperKey,
    pub purpose: Purpose,
    pub attended: bool,
    /// For each side that has been started, the sleeper that it last was.
    sides: SmallVec<[SleeperKey; 4]>,
    unstarted: u16,
    pub(super) running: u16,
}

impl Join {
    pub(crate) fn is_over(&self) -> bool {
        self.unstarted == 0 && self.running == 0
    }

    /// The lineage of the next side, if one is still to be started.
    pub(crate) fn start_side(&mut self, key: JoinKey) -> Option<Lineage> {
        self.unstarted = self.unstarted.checked_sub(1)?;
        if let Purpose::Task(task) = self.purpose {
            return Some(Lineage { task, ..Lineage::default() });
        }
        self.running += 1;
        self.sides.push(SleeperKey::null());
        Some(Lineage { parent: key, side: self.sides.len() as u16 - 1, task: 0 })
    }
}

impl Store {
    pub(crate) fn suspend(&mut self, instance: InstanceKey, until: Until, flow: Flow) -> SleeperKey {
        let Lineage { parent, side, .. } = flow.lineage;
        let key = self.sleep(instance, until, Task::Flow(flow));
        if let Some(join) = self.joins.get_mut(parent) {
            join.sides[usize::from(side)] = key;
        }
        key
    }

    pub(crate) fn begin_join(&mut self, instance: InstanceKey, flow: Flow, purpose: Purpose, sides: u16) -> JoinKey {
        let waiter = SleeperKey::null();
        let join = Join { waiter, purpose, attended: true, sides: SmallVec::new(), unstarted: sides, running: 0 };
        let key = self.joins.insert(join);
        self.joins[key].waiter = self.suspend(instance, Until::Joined(key), flow);
        key
    }

    /// Notes that a flow has ended, with `results` if it is a function that came to its end. Returns its join if that
    /// is now over, and nobody attends it.
    pub(crate) fn side_ended(&mut self, lineage: Lineage, results: Option<&[Slot]>) -> Option<JoinKey> {
        let join = self.joins.get_mut(lineage.parent).filter(|join| !join.is_over())?;
        join.running -= 1;
        let values = &mut self.sleepers.flow_mut(join.waiter)?.values;
        match (join.purpose, results) {
            (Purpose::Call, Some(results)) => {
                let first = values.len() - results.len();
                values[first - 1] = 1;
                values[first..].copy_from_slice(results);
            }
            (Purpose::Race, _) => {
                *values.last_mut()? = !Slot::from(lineage.side);
                (join.unstarted, join.running) = (0, 0);
            }
            _ => {}
        }
        (join.is_over() && !join.attended).then_some(lineage.parent)
    }

    /// Ends a join, and the sides that lost its race. Gives its waiter.
    pub(crate) fn close_join(&mut self, key: JoinKey) -> Option<SleeperKey> {
        let join = self.joins.remove(key)?;
        join.sides.into_iter().for_each(|side| self.end_sleeper(side));
        Some(join.waiter)
    }

    /// Ends a join whose waiter cannot go on now, but will with its behavior's next waits.
    pub(crate) fn release_join(&mut self, key: JoinKey) {
        if let Some(waiter) = self.close_join(key)
            && let Some(instance) = self.sleepers.instance(waiter)
        {
            self.sleepers.schedule(waiter, self.instances[instance].pace, 0.0);
        }
    }

    /// Takes a flow out of its sleep.
    pub(crate) fn take_flow(&mut self, key: SleeperKey) -> Option<(InstanceKey, Flow)> {
        let instance = self.sleepers.instance(key)?;
        let Task::Flow(flow) = self.sleepers.remove(key, &mut self.instances[instance].sleepers) else { return None };
        Some((instance, flow))
    }

    /// Ends a flow that is not to go on. Who called it goes on without its results.
    pub(crate) fn abandon(&mut self, flow: Flow) {
        if let Some(join) = self.side_ended(flow.lineage, None) {
            self.release_join(join);
        }
        self.sleepers.recycle(flow.values);
    }

    /// Ends a timer, or a waiting flow with all its sides.
    pub(crate) fn end_sleeper(&mut self, key: SleeperKey) {
        let mut pending = SmallVec::<[_; 16]>::from_slice(&[key]);
        while let Some(key) = pending.pop() {
            if let Some(State::Joining(join)) = self.sleepers.state(key)
                && let Some(join) = self.joins.remove(join).filter(|join| join.purpose != Purpose::Call)
            {
                pending.extend(join.sides);
            }
            if let Some((_, flow)) = self.take_flow(key) {
                self.abandon(flow);
            }
        }
    }

    /// The flows that wait for one with this parent, and those that wait for them.
    pub(crate) fn ancestors(&self, parent: JoinKey) -> impl Iterator<Item = SleeperKey> {
        let waiter = |join| Some(self.joins.get(join)?.waiter);
        std::iter::successors(waiter(parent), move |&key| waiter(self.sleepers.flow(key)?.lineage.parent))
    }

    /// Lists an instance's waiting tasks with this hash of a name, or with 0 all its waiting flows that are no sides.
    /// Returns how many sleepers it has.
    pub(crate) fn find_tasks(&self, instance: InstanceKey, task: u64, found: &mut Vec<SleeperKey>) -> usize {
        let is_side = |flow: &Flow| self.joins.get(flow.lineage.parent).is_some_and(|it| it.purpose != Purpose::Call);
        let meant = |flow: &Flow| if task == 0 { !is_side(flow) } else { flow.lineage.task == task };
        let keys = self.sleepers.chain(self.instances[instance].sleepers).map(|(key, _)| key);
        keys.inspect(|&key| found.extend(self.sleepers.flow(key).filter(|flow| meant(flow)).map(|_| key))).count()
    }
}
