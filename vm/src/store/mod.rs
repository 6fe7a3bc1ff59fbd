//! The instance store: every behavior instance with its variables and waiting flows, and the shared variables.
//!
//! An instance is a key that leads to a row in its graph's table. The keys belong to the run, so they stay good when
//! rows move, be it to close gaps or to cross a scene load.

mod hash;
mod joins;
mod mail;
mod migrate;
mod roots;
mod rows;
mod sleep;
mod table;
mod travel;

use std::collections::BTreeSet;
use std::sync::Arc;

use slotmap::{Key, SecondaryMap, SlotMap};

use crate::{EventId, GraphId, HandlerId, Linked, OwnerKey, Owners, Report, Slot};

pub use sleep::{Clock, Waiting};
pub use travel::Released;

pub(crate) use joins::{JoinKey, Lineage, Purpose};
pub(crate) use mail::{Address, Letter, Mail};
pub(crate) use roots::mark_frame;
pub(crate) use rows::Rows;
pub(crate) use sleep::{Flow, SleeperKey, Task, Until};
pub(crate) use table::{Awake, Table};

use joins::Join;
use sleep::{Sleepers, State};

slotmap::new_key_type! {
    pub struct InstanceKey;
}

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub graph: GraphId,
    pub row: u32,
    pub owner: OwnerKey,
    /// The clock that its owner follows, and none while that stands still.
    pub pace: Option<Clock>,
    started: bool,
    /// The newest of its waiting flows and timers.
    sleepers: SleeperKey,
    /// The next one on its owner.
    next: InstanceKey,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) program: Arc<Linked>,
    pub(crate) instances: SlotMap<InstanceKey, Instance>,
    pub(crate) tables: Vec<Table>,
    pub(crate) shared: Vec<Slot>,
    pub(crate) sleepers: Sleepers,
    pub(crate) joins: SlotMap<JoinKey, Join>,
    pub(crate) mail: Mail,
    /// While it is, the instances on the game clock hear nothing.
    pub(crate) paused: bool,
    pub(crate) warned: BTreeSet<Report>,
    /// The first instance on each owner that has any.
    firsts: SecondaryMap<OwnerKey, InstanceKey>,
    newest: InstanceKey,
}

impl Instance {
    pub(crate) fn clock(&self) -> Option<Clock> {
        self.pace.filter(|_| self.started)
    }
}

impl Store {
    pub fn new(program: &Arc<Linked>) -> Self {
        Self {
            program: program.clone(),
            instances: SlotMap::with_key(),
            tables: Self::new_tables(program),
            shared: program.program().shared.iter().map(|variable| variable.initial.bits).collect(),
            sleepers: Sleepers::default(),
            joins: SlotMap::with_key(),
            mail: Mail::default(),
            paused: false,
            warned: BTreeSet::new(),
            firsts: SecondaryMap::new(),
            newest: InstanceKey::null(),
        }
    }

    fn new_tables(program: &Linked) -> Vec<Table> {
        let graphs = program.program().graphs.iter().zip(&program.graphs);
        graphs.map(|(it, linked)| Table::new(it.variables.len(), it.handlers.len(), linked.reached)).collect()
    }

    /// Puts a graph on the owner that has just been made, with its variables as declared. It hears nothing until it has a
    /// pace and is started.
    pub fn add(&mut self, graph: GraphId, owners: &Owners) -> Option<InstanceKey> {
        let &owner = owners.keys().last().filter(|owner| !owner.is_null())?;
        let table = &mut self.tables[usize::from(graph.0)];
        let row = table.instances.len() as u32;
        let (sleepers, next) = (SleeperKey::null(), InstanceKey::null());
        let key = self.instances.insert(Instance { graph, row, owner, pace: None, started: false, sleepers, next });
        match self.instances.get_mut(std::mem::replace(&mut self.newest, key)).filter(|it| it.owner == owner) {
            Some(before) => before.next = key,
            None => _ = self.firsts.insert(owner, key),
        }
        table.instances.push(key);
        table.owners.push(owners.keys().len() as u32 - 1);
        table.variables.push(self.program.graph(graph).variables.iter().map(|variable| variable.initial.bits));
        table.rows.insert(owner, row);
        Some(key)
    }

    /// Lets an instance hear events from now on. Returns whether that is news.
    pub fn start(&mut self, key: InstanceKey) -> bool {
        let Some(instance) = self.instances.get_mut(key).filter(|instance| !instance.started) else { return false };
        instance.started = true;
        self.tables[usize::from(instance.graph.0)].set_clock(instance.row as usize, instance.clock());
        true
    }

    /// Removes an owner's instances, and ends their flows and timers.
    pub fn remove(&mut self, owner: OwnerKey) {
        let mut next = self.firsts.remove(owner);
        while let Some(key) = next {
            next = self.next_on(key);
            while let Some(newest) = self.instances.get(key).map(|it| it.sleepers).filter(|it| !it.is_null()) {
                self.end_sleeper(newest);
            }
            if let Some(instance) = self.instances.remove(key) {
                self.tables[usize::from(instance.graph.0)].remove(instance.row as usize, owner);
            }
        }
    }

    /// Moves an owner's instances to a clock. With none they hear no events, and their waits stand still.
    pub fn set_pace(&mut self, owner: OwnerKey, pace: Option<Clock>) {
        let mut next = self.first_on(owner).unwrap_or_default();
        while let Some(instance) = self.instances.get_mut(next) {
            next = instance.next;
            if std::mem::replace(&mut instance.pace, pace) != pace {
                self.tables[usize::from(instance.graph.0)].set_clock(instance.row as usize, instance.clock());
                self.sleepers.move_all(instance.sleepers, pace);
            }
        }
    }

    /// Closes the tables' gaps and learns the owners' new indexes, after [`Owners::close_gaps`].
    pub fn renumber(&mut self, owners: &Owners) {
        for graph in 0..self.tables.len() {
            self.tables[graph].close_gaps();
            self.place_rows(graph, owners);
        }
    }

    /// Notes where each row is that has no owner index yet.
    fn place_rows(&mut self, graph: usize, owners: &Owners) {
        let table = &mut self.tables[graph];
        let unplaced = table.owners.len()..table.instances.len();
        // Instances may lie far apart in memory. In a loop this short, many of them are on their way at once.
        unplaced.clone().for_each(|row| self.instances[table.instances[row]].row = row as u32);
        table.owners.reserve(unplaced.len());
        for row in unplaced {
            let instance = &self.instances[table.instances[row]];
            table.owners.push(owners.index(instance.owner).expect("instances are removed with their owner") as u32);
            table.awake.set(row, instance.clock());
            table.rows.insert(instance.owner, row as u32);
        }
    }

    /// An owner's instances, in the order in which they were added.
    pub fn on(&self, owner: OwnerKey) -> impl Iterator<Item = InstanceKey> + Clone {
        std::iter::successors(self.first_on(owner), |&key| self.next_on(key))
    }

    pub fn first_on(&self, owner: OwnerKey) -> Option<InstanceKey> {
        self.firsts.get(owner).copied()
    }

    /// The one after this on the same owner.
    pub fn next_on(&self, instance: InstanceKey) -> Option<InstanceKey> {
        self.instances.get(instance).map(|it| it.next).filter(|next| !next.is_null())
    }

    pub fn has_unstarted(&self, owner: OwnerKey) -> bool {
        self.on(owner).any(|key| !self.instances[key].started)
    }

    pub fn find(&self, owner: OwnerKey, graph: GraphId) -> Option<InstanceKey> {
        self.on(owner).find(|&key| self.instances[key].graph == graph)
    }

    pub fn owner_of(&self, instance: InstanceKey) -> Option<OwnerKey> {
        Some(self.instances.get(instance)?.owner)
    }

    pub fn graph_of(&self, instance: InstanceKey) -> Option<GraphId> {
        Some(self.instances.get(instance)?.graph)
    }

    /// Whether an instance is started, and on a clock that is running.
    pub fn is_awake(&self, instance: InstanceKey) -> bool {
        self.instances.get(instance).and_then(Instance::clock).is_some_and(|clock| clock == Clock::Real || !self.paused)
    }

    /// How many rows a graph's table has, gaps included.
    pub fn rows(&self, graph: GraphId) -> usize {
        self.tables[usize::from(graph.0)].instances.len()
    }

    /// A graph's instances in world order, with a null key in each gap.
    pub fn instances(&self, graph: GraphId) -> &[InstanceKey] {
        &self.tables[usize::from(graph.0)].instances
    }

    /// How many instances lie before a row, gaps aside.
    pub fn instances_before(&self, graph: GraphId, row: usize) -> usize {
        self.tables[usize::from(graph.0)].instances.iter().take(row).filter(|key| !key.is_null()).count()
    }

    pub fn variable(&self, instance: InstanceKey, column: u16) -> Option<Slot> {
        let instance = self.instances.get(instance)?;
        let variables = &self.tables[usize::from(instance.graph.0)].variables;
        (usize::from(column) < variables.width()).then(|| variables.get(column.into(), instance.row as usize))
    }

    pub fn set_variable(&mut self, instance: InstanceKey, column: u16, slot: Slot) {
        if let Some(instance) = self.instances.get(instance) {
            let variables = &mut self.tables[usize::from(instance.graph.0)].variables;
            if usize::from(column) < variables.width() {
                variables.set(column.into(), instance.row as usize, slot);
            }
        }
    }

    pub fn shared(&self) -> &[Slot] {
        &self.shared
    }

    pub fn shared_mut(&mut self) -> &mut [Slot] {
        &mut self.shared
    }

    /// Switches on the event nodes that faults have switched off.
    pub fn forgive_faults(&mut self) {
        self.tables.iter_mut().for_each(|table| table.silenced.fill(false));
    }

    /// Takes from a store of the same program what has been switched off, and what has been warned of.
    pub fn take_faults_of(&mut self, other: &Self) {
        self.tables.iter_mut().zip(&other.tables).for_each(|(table, other)| table.silenced.clone_from(&other.silenced));
        self.warned.clone_from(&other.warned);
    }

    /// Sets the clocks, in seconds, and makes due what has waited long enough. Paused, the game clock wakes nothing.
    pub fn set_time(&mut self, game: f64, real: f64, paused: bool) {
        self.paused = paused;
        self.sleepers.advance([game, real], paused);
        self.mail.begin_tick(paused);
    }

    /// How many messages have been sent, or let go after a pause, since the last call.
    pub fn take_posted(&mut self) -> usize {
        std::mem::take(&mut self.mail.new)
    }

    /// An instance's waiting flows, newest first.
    pub fn waiting(&self, instance: InstanceKey) -> impl Iterator<Item = Waiting> {
        self.instances.get(instance).into_iter().flat_map(|instance| self.sleepers.waiting(instance.sleepers))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        const PER_INSTANCE: usize = 100;
        const PER_SLEEPER: usize = 170;
        let slots: usize = self.tables.iter().map(|it| it.variables.width() * it.instances.len() * 5 / 4).sum();
        (slots + self.sleepers.kept) * size_of::<Slot>()
            + self.instances.capacity() * PER_INSTANCE
            + self.sleepers.count() * PER_SLEEPER
    }

    pub(crate) fn waiting_flow(&self, key: SleeperKey) -> Option<(InstanceKey, GraphId, &Flow)> {
        let instance = self.sleepers.instance(key)?;
        Some((instance, self.graph_of(instance)?, self.sleepers.flow(key)?))
    }

    /// An instance's flows that wait for a message, newest first.
    pub(crate) fn listeners(&self, instance: InstanceKey, event: EventId) -> impl Iterator<Item = SleeperKey> {
        let chain = self.sleepers.chain(self.instances[instance].sleepers);
        chain.filter(move |(_, sleeper)| sleeper.state == State::Hearing(event)).map(|(key, _)| key)
    }

    /// Makes due the flow of this instance that waits for `signal`, if there is one.
    pub fn signal(&mut self, instance: InstanceKey, signal: i64) {
        if let Some(instance) = self.instances.get(instance) {
            self.sleepers.signal(instance.sleepers, signal);
        }
    }

    /// Whether a flow of this instance still waits for `signal`.
    pub fn waits_for(&self, instance: InstanceKey, signal: i64) -> bool {
        self.instances.get(instance).is_some_and(|it| self.sleepers.listener(it.sleepers, signal).is_some())
    }

    /// Has an instance hear `event` after some seconds, once or again and again. A timer for that event starts anew.
    pub fn start_timer(&mut self, instance: InstanceKey, event: EventId, seconds: f64, repeat: bool) {
        self.cancel_timer(instance, event);
        let task = Task::Timer { event, period: repeat.then_some(seconds.max(0.0)) };
        self.sleep(instance, Until::Seconds(seconds), task);
    }

    pub fn cancel_timer(&mut self, instance: InstanceKey, event: EventId) {
        if let Some(instance) = self.instances.get_mut(instance) {
            self.sleepers.cancel_timer(&mut instance.sleepers, event);
        }
    }

    fn sleep(&mut self, key: InstanceKey, until: Until, task: Task) -> SleeperKey {
        let Some(instance) = self.instances.get_mut(key) else { return SleeperKey::null() };
        self.sleepers.add(key, &mut instance.sleepers, instance.pace, until, task);
        instance.sleepers
    }

    /// Takes the next task that is due. One whose instance has stopped hearing goes back to sleep instead.
    pub(crate) fn next_due(&mut self) -> Option<(InstanceKey, Task)> {
        while let Some((sleeper, key)) = self.sleepers.next_due() {
            let awake = self.is_awake(key);
            let instance = &mut self.instances[key];
            if awake {
                return Some((key, self.sleepers.wake(sleeper, &mut instance.sleepers, instance.pace)));
            }
            self.sleepers.schedule(sleeper, instance.pace, 0.0);
        }
        None
    }

    pub(crate) fn is_silenced(&self, graph: GraphId, handler: HandlerId) -> bool {
        self.tables[usize::from(graph.0)].silenced[handler.0 as usize]
    }
}
