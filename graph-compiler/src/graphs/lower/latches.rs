//! What nodes remember for each behavior lies in hidden variables, so it is batched, kept and hashed like any other.

use spindle_formats::{Constant, Type, Value};
use spindle_vm::{Kind, Op, Variable};

use super::access::Access;
use super::{Lowerer, ScopeId, Slots, checked};
use crate::graphs::check::{Control, Meaning, NodeId};
use crate::graphs::ir::{Detail, Reg, TooLarge};
use crate::graphs::language::{ControlWord, Latch};

/// As for a wait, a microsecond short of the end counts.
const TOLERANCE: f64 = 1e-6;

impl Lowerer<'_> {
    /// A variable behind all that the graph declares. A library's node has one in each graph that calls it.
    pub(super) fn hidden(&mut self, name: String, ty: &Type, initial: &Constant) -> Result<Access, TooLarge> {
        if let Some(&first) = self.hidden.get(&name) {
            return Ok(Access::variable(first));
        }
        let first = self.variables.len() as u16;
        let literals = self.pools.literals(ty, initial);
        self.variables
            .extend(ty.slot_names(&name).into_iter().zip(literals).map(|(id, initial)| Variable { id, initial }));
        self.hidden.insert(name, first);
        u16::try_from(self.variables.len())
            .map_err(|_| TooLarge("it has too many variables, and nodes that remember"))?;
        Ok(Access::variable(first))
    }

    pub(super) fn memory_of(&mut self, id: NodeId, ty: &Type, initial: &Constant) -> Result<Access, TooLarge> {
        let library = self.flow.call.library.map_or("", |library| &self.graphs.get(library).symbol.document.id);
        self.hidden(format!("{library}:{}", self.nodes[id].id), ty, initial)
    }

    /// For a cooldown the time at which it ends, and for the others whether the first output is next.
    fn latch(&mut self, id: NodeId, latch: Latch) -> Result<(Access, Reg), TooLarge> {
        let is_open = self.nodes[id].document.settings.get("starts_closed") != Some(&Value::Bool(true));
        let (ty, initial) = match latch {
            Latch::Cooldown => (Type::Float, Constant::Float(f64::NEG_INFINITY)),
            _ => (Type::Bool, Constant::Bool(is_open)),
        };
        let (access, kinds) = (self.memory_of(id, &ty, &initial)?, self.pools.kinds(&ty));
        Ok((access, self.load(&access, &kinds)[0]))
    }

    pub(super) fn pass_latch(
        &mut self,
        id: NodeId,
        latch: Latch,
        inputs: &[Slots],
        scope: ScopeId,
    ) -> Result<(), TooLarge> {
        let (access, state) = self.latch(id, latch)?;
        let (zero, float) = (self.flow.function.int(0), |this: &mut Self, op, inputs: &[Reg]| {
            this.compute(op, Kind::Float, inputs, Detail::None)
        });
        let (passes, next) = match latch {
            Latch::DoOnce => (state, zero),
            Latch::Gate => (state, state),
            Latch::FlipFlop => (state, self.int_of(Op::Equal, &[state, zero])),
            Latch::Cooldown => {
                let (now, [none, tolerance]) =
                    (float(self, Op::LoadClock, &[]), [0.0, TOLERANCE].map(|it| self.float(it)));
                let reached = float(self, Op::AddFloat, &[now, tolerance]);
                let passes = self.int_of(Op::AtMostFloat, &[state, reached]);
                let seconds = float(self, Op::MaxFloat, &[none, inputs[0][0]]);
                let end = float(self, Op::AddFloat, &[now, seconds]);
                (passes, float(self, Op::Select, &[passes, end, state]))
            }
        };
        self.store(&access, &[next]);
        self.go_by(id, passes, scope)
    }

    /// What a flow does at a further input.
    pub(super) fn set_latch(&mut self, id: NodeId, entry: &str) -> Result<(), TooLarge> {
        let Meaning::Control(Control::Word(ControlWord::Latch(latch))) = self.nodes[id].meaning else {
            return checked(None);
        };
        let (access, state) = self.latch(id, latch)?;
        let [zero, one] = [0, 1].map(|int| self.flow.function.int(int));
        let next = match entry {
            _ if latch == Latch::Cooldown => self.float(f64::NEG_INFINITY),
            "toggle" => self.int_of(Op::Equal, &[state, zero]),
            "close" => zero,
            _ => one,
        };
        self.store(&access, &[next]);
        Ok(())
    }
}
