//! Moving the global state machines on, between the stages of the machines' phase. Local ones are bytecode alone.

use spindle_formats::machines::{Cell, Machine, NO_STATE, Progress, Stage, Transition};
use spindle_vm::{Clock, Slot};

use crate::state::State;

/// Does what the global machines must have done before a stage's event is heard.
pub(crate) fn prepare(state: &mut State, stage: Stage) {
    let delta = state.time.delta(Clock::Game);
    for machine in &state.game.pack().machines {
        let mut running = Running { machine, slots: state.behaviors.store.shared_mut() };
        match stage {
            Stage::Decide => running.count(delta),
            Stage::Exit => running.leave(),
            Stage::Enter => running.enter(),
            Stage::Tick => {}
        }
    }
}

struct Running<'a> {
    machine: &'a Machine,
    slots: &'a mut [Slot],
}

impl Running<'_> {
    fn get(&self, cell: Cell) -> Slot {
        self.slots[usize::from(cell.slot(self.machine.first))]
    }

    /// Returns what it held.
    fn set(&mut self, cell: Cell, value: Slot) -> Slot {
        std::mem::replace(&mut self.slots[usize::from(cell.slot(self.machine.first))], value)
    }

    fn is_settled(&self) -> bool {
        self.get(Cell::Progress) == Progress::Settled as Slot
    }

    fn seconds(&self) -> f64 {
        f64::from_bits(self.get(Cell::Seconds))
    }

    fn count(&mut self, delta: f64) {
        if self.is_settled() {
            self.set(Cell::Seconds, (self.seconds() + delta).to_bits());
        }
    }

    fn leave(&mut self) {
        self.set(Cell::Heard, NO_STATE);
        if self.is_settled()
            && let Some(next) = self.decide()
        {
            self.set(Cell::Next, next);
            self.set(Cell::Heard, self.get(Cell::State));
            self.set(Cell::Progress, Progress::Left as Slot);
        }
    }

    fn decide(&mut self) -> Option<Slot> {
        let asked = self.set(Cell::Asked, NO_STATE);
        let next = Some(asked).filter(|&asked| asked != NO_STATE && asked != self.get(Cell::State));
        let next = next.or_else(|| self.machine.transitions.iter().find(|it| self.is_open(it)).map(|it| it.to));
        self.machine.flags.clone().for_each(|flag| self.slots[usize::from(flag)] = 0);
        next
    }

    fn is_open(&self, transition: &Transition) -> bool {
        let state = self.get(Cell::State);
        transition.from.map_or(state != transition.to, |from| state == from)
            && transition.seconds.is_none_or(|least| least <= self.seconds())
            && [transition.trigger, transition.guard].into_iter().flatten().all(|it| self.slots[usize::from(it)] != 0)
    }

    fn enter(&mut self) {
        self.set(Cell::Heard, NO_STATE);
        if !self.is_settled() {
            let next = self.get(Cell::Next);
            self.set(Cell::State, next);
            self.set(Cell::Heard, next);
            self.set(Cell::Seconds, 0f64.to_bits());
            self.set(Cell::Progress, Progress::Settled as Slot);
        }
    }
}
