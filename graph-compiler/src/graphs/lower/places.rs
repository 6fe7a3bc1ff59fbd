//! Changing a value in its place: in a variable, or deep in the lists, maps and records that a variable holds.
//!
//! The way there makes each list on it the variable's own, and puts it back at once. If a step is missing, it reads as
//! an empty list, what is changed is a list that nothing holds, and the node that wanted the change has one warning.

use std::ops::Range;

use spindle_formats::Type;

use super::access::Access;
use super::values::Values;
use super::{Lowerer, Slots, checked};
use crate::graphs::check::{Meaning, NodeId, Step, Way, way_to_place};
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

/// The way to the place at a node's first input, with the values that choose it.
pub(super) struct Route {
    node: NodeId,
    /// None where a node on the way is disabled, and so there is nothing to change.
    way: Option<Way>,
    /// The inputs of the `get_variable`.
    object: Values,
    /// The index or key of each step.
    keys: Values,
}

impl Lowerer<'_> {
    /// Evaluates what chooses the place at a node's first input, and some of its other inputs.
    pub(super) fn route_now(&mut self, id: NodeId, inputs: Range<usize>) -> Result<(Route, Values), TooLarge> {
        self.moment += 1;
        let (way, mut object, mut keys) = (way_to_place(self.nodes, id).ok(), Values::new(), Values::new());
        if let Some(way) = &way {
            object = self.inputs_of(way.variable, 0..self.nodes[way.variable].inputs.len())?;
            for &step in &way.steps {
                keys.push(match step {
                    Step::Item(node) | Step::Value(node) => self.inputs_of(node, 1..2)?.remove(0),
                    Step::Field(..) => Slots::new(),
                });
            }
        }
        let inputs = self.inputs_of(id, inputs)?;
        self.probe_node(id);
        Ok((Route { node: id, way, object, keys }, inputs))
    }

    /// Has a route stay as it is while the node gives new outputs, which it may be wired from.
    pub(super) fn pin(&mut self, route: &mut Route) {
        route.object.iter_mut().chain(&mut route.keys).for_each(|value| *value = self.scratch(value));
    }

    /// The list or map at the end of a route, for changing in place until the next pure node is evaluated.
    pub(super) fn own_list(&mut self, route: &Route) -> Reg {
        let place = self.follow(route);
        self.own_at(&place, self.input_type(route.node, 0))
    }

    pub(super) fn follow(&mut self, Route { node, way, object, keys }: &Route) -> Place {
        let nodes = self.nodes;
        let Some(way) = way else {
            let blank = self.blank(self.input_type(*node, 0));
            return Place { holder: Holder::Local(self.scratch(&blank)), first: 0 };
        };
        let Meaning::Get(storage) = nodes[way.variable].meaning else { return checked(None) };
        let holder = self.variable(way.variable, storage, object).map_or_else(Holder::Local, Holder::Variable);
        let mut place = Place { holder, first: 0 };
        for (&step, key) in way.steps.iter().zip(keys) {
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
        place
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
