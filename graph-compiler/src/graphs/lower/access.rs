//! Reading and writing variables and properties: directly on the behavior's own object, else through a reference.

use spindle_formats::schema::Property;
use spindle_vm::{Kind, Op};

use super::values::Values;
use super::{Lowerer, Slots, checked};
use crate::graphs::check::{Meaning, NodeId, Source, Storage};
use crate::graphs::ir::{Detail, Reg, TooLarge};
use crate::graphs::language::Construct;

/// How to reach a value that lies in slots side by side.
#[derive(Clone, Copy)]
pub(super) struct Access {
    load: Op,
    store: Op,
    object: Option<Reg>,
    graph: Option<u16>,
    first: u16,
}

impl Access {
    fn own(load: Op, store: Op, first: u16) -> Self {
        Self { load, store, object: None, graph: None, first }
    }

    pub(super) fn variable(first: u16) -> Self {
        Self::own(Op::LoadVariable, Op::StoreVariable, first)
    }

    fn through(object: Reg, graph: u16, first: u16) -> Self {
        Self { load: Op::LoadVariableOf, store: Op::StoreVariableOf, object: Some(object), graph: Some(graph), first }
    }

    /// The way to what begins some slots further on.
    pub(super) fn after(self, slots: usize) -> Self {
        Self { first: self.first + slots as u16, ..self }
    }

    fn detail(&self, slot: usize) -> Detail {
        let column = self.first + slot as u16;
        self.graph.map_or(Detail::Index(column), |graph| Detail::Behavior { graph, column })
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn get_variable(&mut self, node: NodeId, storage: Storage<'a>, inputs: &[Slots]) -> Slots {
        match self.variable(node, storage, inputs) {
            Ok(access) => {
                let kinds = self.pools.kinds(checked(self.nodes[node].outputs[0].ty.as_ref()));
                self.load(&access, &kinds)
            }
            Err(registers) => registers,
        }
    }

    pub(super) fn set_variable(&mut self, node: NodeId, storage: Storage<'a>, inputs: &[Slots]) {
        match self.variable(node, storage, inputs) {
            Ok(access) => self.store(&access, &inputs[0]),
            Err(registers) => self.assign(&registers, &inputs[0]),
        }
    }

    pub(super) fn get_properties(
        &mut self,
        node: NodeId,
        get: &[Property],
        inputs: &[Slots],
    ) -> Result<Values, TooLarge> {
        let mut values = Values::new();
        for property in get {
            let ty = &property.spec().ty;
            match self.field(node, *property, inputs) {
                Some(access) => values.push(self.load(&access, &ty.slots())),
                None => values.extend(self.call(property.getter(), &inputs[0], [ty.clone()], true)?),
            }
        }
        Ok(values)
    }

    pub(super) fn set_properties(&mut self, node: NodeId, set: &[Property], inputs: &[Slots]) -> Result<(), TooLarge> {
        for (property, value) in set.iter().zip(&inputs[1..]) {
            match self.field(node, *property, inputs) {
                Some(access) => self.store(&access, value),
                None => drop(self.call(property.setter(), &[&inputs[0][..], value].concat(), [], false)?),
            }
        }
        Ok(())
    }

    /// The way to a variable, or its registers if it is local.
    pub(super) fn variable(&mut self, node: NodeId, storage: Storage<'a>, inputs: &[Slots]) -> Result<Access, Slots> {
        Ok(match storage {
            Storage::Local { id, ty, initial } => return Err(self.named(None, id, ty, Some(initial))),
            Storage::Shared { slot } => Access::own(Op::LoadShared, Op::StoreShared, slot),
            Storage::Behavior { graph, column } if graph != self.graph || !self.is_self(node, inputs.len() - 1) => {
                Access::through(inputs[inputs.len() - 1][0], graph, column)
            }
            Storage::Own { column } if let Some(object) = self.flow.call.object => {
                Access::through(object, self.flow.call.library.map_or(self.graph, |graph| graph as u16), column)
            }
            Storage::Own { column } | Storage::Behavior { column, .. } => Access::variable(column),
        })
    }

    fn field(&self, node: NodeId, property: Property, inputs: &[Slots]) -> Option<Access> {
        let own = Access::own(Op::LoadField, Op::StoreField, property.spec().field?);
        let object = Some(inputs[0][0]);
        Some(if self.is_self(node, 0) {
            own
        } else {
            Access { load: Op::LoadFieldOf, store: Op::StoreFieldOf, object, ..own }
        })
    }

    fn is_self(&self, node: NodeId, input: usize) -> bool {
        match self.nodes[node].inputs[input].source {
            _ if self.flow.call.object.is_some() => false,
            Source::Wire { node, .. } => matches!(self.nodes[node].meaning, Meaning::Plain(Construct::SelfObject)),
            ref source => matches!(source, Source::SelfObject),
        }
    }

    pub(super) fn load(&mut self, access: &Access, kinds: &[Kind]) -> Slots {
        let load = |(slot, &kind)| self.compute(access.load, kind, access.object.as_slice(), access.detail(slot));
        kinds.iter().enumerate().map(load).collect()
    }

    pub(super) fn store(&mut self, access: &Access, value: &[Reg]) {
        let value = self.shared(value);
        self.store_unshared(access, &value);
    }

    pub(super) fn store_unshared(&mut self, access: &Access, value: &[Reg]) {
        for (slot, &value) in value.iter().enumerate() {
            let inputs: Slots = [value].into_iter().chain(access.object).collect();
            self.push(access.store, &[], &inputs, access.detail(slot));
        }
    }
}
