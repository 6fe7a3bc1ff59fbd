//! Changing a value in its place: in a variable, or deep in the lists, maps and records that a variable holds.
//!
//! The way there makes each list on it the variable's own, and puts it back at once. If a step is missing, it reads as
//! an empty list, what is changed is a list that nothing holds, and the node that wanted the change has one warning.

use smallvec::SmallVec;
use spindle_formats::Type;

use super::access::Access;
use super::values::Values;
use super::{Lowerer, Slots, checked};
use crate::graphs::check::{Meaning, NodeId, Step, way_to_place};
use crate::graphs::ir::{Reg, TooLarge};

pub(super) struct Place {
    holder: Holder,
    /// Where the value begins among the slots of the holder.
    first: usize,
}

enum Holder {
    Local(Slots),
    Variable(Access),
    Item { list: Reg, index: Reg },
}

impl Lowerer<'_> {
    /// Evaluates these inputs of a node that changes a place, and then goes to the place at its first input.
    pub(super) fn place_now(
        &mut self,
        id: NodeId,
        inputs: impl Iterator<Item = usize>,
    ) -> Result<(Place, Values), TooLarge> {
        let nodes = self.nodes;
        self.moment += 1;
        let Ok(way) = way_to_place(nodes, id) else {
            // A node on the way is disabled, and so there is nothing to change.
            let (blank, values) = (self.blank(self.input_type(id, 0)), self.inputs_of(id, inputs)?);
            return Ok((Place { holder: Holder::Local(self.scratch(&blank)), first: 0 }, values));
        };
        let object = self.inputs_of(way.variable, 0..nodes[way.variable].inputs.len())?;
        let mut keys = SmallVec::<[Slots; 4]>::new();
        for &step in &way.steps {
            keys.push(match step {
                Step::Item(node) | Step::Value(node) => self.inputs_of(node, 1..2)?.remove(0),
                Step::Field(..) => Slots::new(),
            });
        }
        let values = self.inputs_of(id, inputs)?;

        let Meaning::Get(storage) = nodes[way.variable].meaning else { return checked(None) };
        let holder = self.variable(way.variable, storage, &object).map_or_else(Holder::Local, Holder::Variable);
        let mut place = Place { holder, first: 0 };
        for (&step, key) in way.steps.iter().zip(&keys) {
            let (Step::Item(node) | Step::Value(node) | Step::Field(node, _)) = step;
            match (step, checked(nodes[node].inputs[0].ty.as_ref())) {
                (Step::Field(_, field), Type::Record(record)) => place.first += record.slots_of(field).start,
                (Step::Item(_), ty) => {
                    place = Place { holder: Holder::Item { list: self.own_at(&place, ty), index: key[0] }, first: 0 };
                }
                (_, ty) => {
                    let list = self.own_at(&place, ty);
                    place = Place { holder: Holder::Item { list, index: self.find_key(list, key) }, first: key.len() };
                }
            }
        }
        Ok((place, values))
    }

    /// Like [`Self::place_now`] for a list or a map, which it gives for changing in place.
    pub(super) fn own_list_now(
        &mut self,
        id: NodeId,
        inputs: impl Iterator<Item = usize>,
    ) -> Result<(Reg, Values), TooLarge> {
        let (place, values) = self.place_now(id, inputs)?;
        let ty = checked(self.nodes[id].inputs[0].ty.as_ref());
        Ok((self.own_at(&place, ty), values))
    }

    fn own_at(&mut self, place: &Place, ty: &Type) -> Reg {
        let list = match place.holder {
            Holder::Local(ref registers) => registers[place.first],
            Holder::Variable(ref access) => {
                let kinds = self.pools.kinds(ty);
                self.load(&access.after(place.first), &kinds)[0]
            }
            Holder::Item { list, index } => self.item_part(list, index, place.first, ty)[0],
        };
        let own = self.own(list);
        self.put_unshared(place, &[0], &[own]);
        own
    }

    /// Writes these slots of the value at a place.
    pub(super) fn put(&mut self, place: &Place, slots: &[usize], values: &[Reg]) {
        let values = self.shared(values);
        self.put_unshared(place, slots, &values);
    }

    fn put_unshared(&mut self, place: &Place, slots: &[usize], values: &[Reg]) {
        let slots = slots.iter().map(|slot| place.first + slot);
        match place.holder {
            Holder::Local(ref registers) => {
                self.assign_unshared(&slots.map(|slot| registers[slot]).collect::<Slots>(), values);
            }
            Holder::Variable(ref access) => {
                slots.zip(values).for_each(|(slot, &value)| self.store_unshared(&access.after(slot), &[value]));
            }
            Holder::Item { list, index } => {
                slots.zip(values).for_each(|(slot, &value)| self.set_item_unshared(list, index, slot, &[value]));
            }
        }
    }
}
