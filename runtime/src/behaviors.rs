//! The behavior system: the graphs that are on objects, with their variables and waiting flows.

use spindle_formats::pack::Behavior;
use spindle_formats::{Constant, Datum};
use spindle_vm::{Graph, GraphId, Heap, InstanceKey, Released, ReleasedOwners, Slot, StateHasher, Store};

use crate::compound::Maker;
use crate::game::Game;
use crate::slots::to_slots;
use crate::world::{ObjectKey, World};

#[derive(Clone, Debug)]
pub(crate) struct BehaviorSystem {
    pub store: Store,
    /// What all random numbers follow from.
    pub seed: u64,
    /// Room for making values in. It is empty in between.
    slots: Vec<Slot>,
}

/// The travellers while the next scene is being built: their places in world order, and their rows of variables.
pub(crate) struct Luggage {
    objects: ReleasedOwners,
    instances: Released,
}

pub(crate) fn can_name_objects(value: &Constant) -> bool {
    matches!(value, Constant::Object(_) | Constant::List(_) | Constant::Record(_))
}

impl BehaviorSystem {
    pub(crate) fn new(game: &Game, seed: u64) -> Self {
        Self { store: Store::new(game.program()), seed, slots: Vec::new() }
    }

    /// Puts a behavior on the newest object. The values that can name objects are left to [`Self::connect`].
    pub(crate) fn attach(&mut self, behavior: &Behavior, world: &World, heap: &mut Heap) {
        let Some(instance) = self.store.add(GraphId(behavior.graph as u16), &world.owners) else { return };
        self.seed_stream(instance, world.game().program().graph(GraphId(behavior.graph as u16)), world);
        for (column, value) in behavior.values.iter().filter(|(_, value)| !can_name_objects(value)) {
            self.set_variable(instance, *column, value.datum(), world, heap);
        }
    }

    /// Begins an instance's random numbers, if its graph draws any.
    pub(crate) fn seed_stream(&mut self, instance: InstanceKey, graph: &Graph, world: &World) {
        if let Some((column, object)) = graph.stream.and_then(|it| Some((it, self.store.owner_of(instance)?))) {
            let mut stream = StateHasher::default();
            stream.int(self.seed);
            stream.int(world.number(object));
            stream.text(&graph.id);
            self.store.set_variable(instance, column, stream.finish());
        }
    }

    /// Gives a behavior its objects, lists, maps and records. `find` gives the object for an index in its tree.
    pub(crate) fn connect(
        &mut self,
        object: ObjectKey,
        behavior: &Behavior,
        (world, heap): (&World, &mut Heap),
        find: impl Fn(u32) -> ObjectKey,
    ) {
        let graph = GraphId(behavior.graph as u16);
        for (first, value) in behavior.values.iter().filter(|(_, value)| can_name_objects(value)) {
            let Some(instance) = self.store.find(object, graph) else { return };
            let columns = &world.game().program().graph(graph).variables[usize::from(*first)..];
            Maker { world, heap, find: &find, slots: &mut self.slots }.add(value, &|slot| columns[slot].initial.kind);
            for (column, slot) in (*first..=u16::MAX).zip(self.slots.drain(..)) {
                self.store.set_variable(instance, column, slot);
            }
        }
    }

    pub(crate) fn set_variable(
        &mut self,
        instance: InstanceKey,
        first: u16,
        value: Datum,
        world: &World,
        heap: &mut Heap,
    ) {
        for (column, slot) in (first..=u16::MAX).zip(to_slots(value, heap, &world.owners)) {
            self.store.set_variable(instance, column, slot);
        }
    }

    /// Closes the gaps that removed objects have left, once there are enough of them to pay for it.
    pub(crate) fn close_gaps(&mut self, world: &mut World) {
        let gaps = world.owners.keys().len() - world.owners.count();
        if gaps * 4 > world.owners.keys().len() {
            world.owners.close_gaps();
            self.store.renumber(&world.owners);
        }
    }

    /// Takes all objects that are left out of world order, with their instances, each graph's as one range of rows.
    /// Keys stay good, so waiting flows and references need no care.
    pub(crate) fn release(&mut self, world: &mut World) -> Luggage {
        Luggage { objects: world.owners.release(), instances: self.store.release() }
    }

    /// Puts what was released behind all that has been built since.
    pub(crate) fn adopt(&mut self, world: &mut World, luggage: &Luggage) {
        world.owners.adopt(&luggage.objects);
        self.store.adopt(&luggage.instances, &world.owners);
    }

    /// Gives the shared variables their declared values, settings aside, switches faulted event nodes on again, and
    /// draws a new seed.
    pub(crate) fn restart(&mut self, game: &Game) {
        let pack = game.pack();
        for slot in pack.shared.iter().filter(|variable| !variable.setting).flat_map(|variable| variable.slots.clone())
        {
            let initial: Slot = pack.program.shared[usize::from(slot)].initial.bits;
            self.store.shared_mut()[usize::from(slot)] = initial;
        }
        let mut next_seed = StateHasher::default();
        next_seed.int(self.seed);
        self.seed = next_seed.finish();
        self.store.forgive_faults();
        self.store.set_time(0.0, 0.0, false);
    }
}
