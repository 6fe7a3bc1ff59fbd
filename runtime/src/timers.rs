//! Timers: waits that are no flow's, and so can repeat and be cancelled. They sleep in the VM's queue, among the flows.

use spindle_vm::{EventId, Trouble};

use crate::behaviors::BehaviorSystem;
use crate::game::Game;
use crate::nodes::{Caller, events, nodes};

fn timer(game: &Game, behaviors: &BehaviorSystem, caller: &Caller, name: &str) -> Result<EventId, Trouble> {
    let heard = |&event: &EventId| {
        behaviors.store.graph_of(caller.instance).is_some_and(|graph| !game.program().handlers(graph, event).is_empty())
    };
    let unheard = Trouble::warning("this graph has no wired `on_timer` with that name");
    game.event("on_timer.out", name).filter(heard).ok_or(unheard)
}

events! {
    category "Events";

    /// Runs when this behavior's timer of that name is due.
    #[search("interval", "alarm")]
    on_timer(name: &str) [out];
}

nodes! {
    category "Time";

    /// Has this behavior's `on_timer` of that name run after some seconds, once or again and again, and at most once a
    /// tick. If that timer is running, it starts anew.
    #[search("interval", "alarm", "every", "schedule")]
    fn start_timer(behaviors: &mut BehaviorSystem, game: &Game, caller: &Caller; name: &str, seconds: f64 = 1.0, repeat: bool) {
        let event = timer(game, behaviors, caller, name)?;
        behaviors.store.start_timer(caller.instance, event, seconds, repeat);
        Ok(())
    }

    /// Ends this behavior's timer of that name, if it is running.
    #[search("stop", "clear")]
    fn cancel_timer(behaviors: &mut BehaviorSystem, game: &Game, caller: &Caller; name: &str) {
        let event = timer(game, behaviors, caller, name)?;
        behaviors.store.cancel_timer(caller.instance, event);
        Ok(())
    }
}
