//! The behavior system: the graphs that are on objects, with their variables and waiting flows.

use spindle_formats::pack::Behavior;
use spindle_formats::{Constant, Datum};
use spindle_vm::{GraphId, Heap, InstanceKey, Released, ReleasedOwners, Slot, Store};

use crate::game::Game;
use crate::slots::to_slots;
use crate::world::{ObjectKey, World};

#[derive(Clone, Debug)]
pub(crate) struct BehaviorSystem {
    pub store: Store,
}

/// The travellers while the next scene is being built: their places in world order, and their rows of variables.
pub(crate) struct Luggage {
    objects: ReleasedOwners,
    instances: Released,
}

impl BehaviorSystem {
    pub(crate) fn new(game: &Game) -> Self {
        Self { store: Store::new(game.program()) }
    }

    /// Puts a behavior on the newest object. Its object variables are left as none.
    pub(crate) fn attach(&mut self, behavior: &Behavior, world: &World, heap: &mut Heap) {
        let Some(instance) = self.store.add(GraphId(behavior.graph as u16), &world.owners) else { return };
        for (column, value) in behavior.values.iter().filter(|(_, value)| !matches!(value, Constant::Object(_))) {
            self.set_variable(instance, *column, value.datum(), world, heap);
        }
    }

    /// Sets the object variables of a behavior. `find` gives the object for an index in its tree.
    pub(crate) fn connect(&mut self, object: ObjectKey, behavior: &Behavior, find: impl Fn(u32) -> ObjectKey) {
        for (column, value) in &behavior.values {
            if let &Constant::Object(Some(index)) = value
                && let Some(instance) = self.store.find(object, GraphId(behavior.graph as u16))
            {
                self.store.set_variable(instance, *column, find(index).to_slot());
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

    /// Gives the shared variables their declared values, settings aside, and switches faulted event nodes on again.
    pub(crate) fn restart(&mut self, game: &Game) {
        let pack = game.pack();
        for slot in pack.shared.iter().filter(|variable| !variable.setting).flat_map(|variable| variable.slots.clone())
        {
            let initial: Slot = pack.program.shared[usize::from(slot)].initial.bits;
            self.store.shared_mut()[usize::from(slot)] = initial;
        }
        self.store.forgive_faults();
        self.store.set_time(0.0, 0.0, false);
    }
}
