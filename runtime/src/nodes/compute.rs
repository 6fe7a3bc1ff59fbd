//! Running a node that is a function of its inputs, outside any run. The fuzzer's evaluator asks for values this way.

use spindle_formats::nodes::Signature;
use spindle_formats::{Constant, Type};
use spindle_vm::{Binding, Call, GraphId, InstanceKey, MAX_CALL_SLOTS, Origin, Slot, Trouble};

use super::{Body, Registry};
use crate::compound::Maker;
use crate::game::Game;
use crate::slots::from_slots;
use crate::state::State;
use crate::world::ObjectKey;

impl Registry {
    /// Whether a node looks at no part of the run, and changes none.
    pub fn is_function(&self, kind: &str) -> bool {
        let spec = self.specs.iter().find(|spec| spec.kind == kind);
        let name = spec.and_then(|spec| spec.signatures.first()).map_or(kind, |signature| &signature.function);
        self.functions.get(name).is_some_and(|function| function.binding == Binding::default())
    }

    /// What such a node gives for inputs that have the types of its signature. None for any other node, and for a fault.
    pub fn compute(&self, game: &Game, signature: &Signature, inputs: &[Constant]) -> Option<Vec<Constant>> {
        let function = self.functions.get(&signature.function).filter(|it| it.binding == Binding::default())?;
        let Body::Node { call: body, property: None, .. } = function.body else { return None };
        let mut state = State::new(game, 0);
        let (instance, origin) = (InstanceKey::default(), Origin { graph: GraphId(0), node: 0 });
        let mut call = Call { inputs: [0; MAX_CALL_SLOTS], outputs: [0; MAX_CALL_SLOTS], instance, origin, work: 0 };
        let (mut slots, find) = (Vec::new(), |_| ObjectKey::default());
        let mut maker = Maker { world: &state.world, heap: &mut state.heap, find, slots: &mut slots };
        inputs.iter().for_each(|input| maker.add(input, &|slot| function.inputs[slot]));
        call.inputs[..slots.len()].copy_from_slice(&slots);
        if let Err(Trouble::Fault(_)) = body(&mut state, &mut call) {
            return None;
        }
        let mut slots = &call.outputs[..];
        signature.outputs.iter().map(|ty| Some(constant(&state, ty, slots.split_off(..ty.width())?))).collect()
    }
}

/// The engine's nodes give plain values, and lists of those.
fn constant(state: &State, ty: &Type, slots: &[Slot]) -> Constant {
    let Type::List(item) = ty else { return from_slots(ty, slots, &state.heap, &state.world.owners).to_constant() };
    Constant::List(state.heap.slots(slots[0]).chunks(item.width()).map(|it| constant(state, item, it)).collect())
}
