//! Going on with edited graphs. The VM takes variables and waiting flows along; this does the same for all else that
//! knows a graph, a column or an event by its number.

use std::collections::{BTreeMap, BTreeSet};

use slotmap::Key;
use spindle_formats::events::FIRST_LOOK;
use spindle_formats::machines::{Cell, state_code};
use spindle_formats::pack::Pack;
use spindle_formats::saves::{Entry, MachineEntry, Shape, Variables};
use spindle_vm::{Arguments, GraphId, InstanceKey, MAX_HEAP_BYTES, Origin, StateHasher, Store, Variable};

use super::Run;
use crate::behaviors::can_name_objects;
use crate::game::Game;
use crate::rooms::{Packer, Unpacker};
use crate::state::State;
use crate::world::ObjectKey;

impl Run {
    /// Goes on with a [successor](Game::successor) of its game, after the rest of a tick that is halted.
    pub fn hot_swap(&mut self, game: &Game) {
        self.finish_tick();
        let old = self.state.game.clone();
        let ended = migrate(&mut self.state, game);
        self.machine.load(game.program());
        take_first_looks(&mut self.state, &old, &mut self.machine);
        let mut checkpoints = std::mem::take(&mut self.state.checkpoints);
        for state in checkpoints.states_mut() {
            migrate(state, game);
            take_first_looks(state, &old, &mut self.machine);
        }
        self.state.checkpoints = checkpoints;

        let mut by_node = BTreeMap::<_, (ObjectKey, usize)>::new();
        ended.into_iter().for_each(|(object, origin)| by_node.entry(origin).or_insert((object, 0)).1 += 1);
        for (Origin { graph, node }, (first, count)) in by_node {
            let (graph, name) = (old.program().graph(graph), self.state.world.name(first).unwrap_or_default());
            let flows = if count == 1 { format!("A flow of `{name}` has") } else { format!("{count} flows have") };
            let (file, node) = (graph.file_of(node), &graph.nodes[node as usize]);
            self.state
                .outbox
                .note(format_args!("{flows} ended, because no flow can wait at `{node}` of {file} any more"));
        }
    }
}

fn instances(store: &Store, graph: GraphId) -> Vec<InstanceKey> {
    store.instances(graph).iter().copied().filter(|key| !key.is_null()).collect()
}

/// A graph's variables, or the shared ones.
#[derive(Clone, Copy)]
struct Declared<'a> {
    entries: &'a [Entry],
    slots: &'a [Variable],
}

impl<'a> Declared<'a> {
    fn of(pack: &'a Pack, graph: Option<GraphId>) -> Self {
        match graph.map(|graph| usize::from(graph.0)) {
            None => Self { entries: &pack.catalog.shared, slots: &pack.program.shared },
            Some(graph) => Self { entries: &pack.catalog.graphs[graph], slots: &pack.program.graphs[graph].variables },
        }
    }

    /// A graph's instances, or none for the shared variables.
    fn owners(store: &Store, graph: Option<GraphId>) -> Vec<Option<InstanceKey>> {
        graph.map_or(vec![None], |graph| instances(store, graph).into_iter().map(Some).collect())
    }

    fn reset(self, store: &mut Store, owner: Option<InstanceKey>, first: u16, width: usize) {
        for (column, slot) in (0..=u16::MAX).zip(self.slots).skip(first.into()).take(width) {
            match owner {
                Some(instance) => store.set_variable(instance, column, slot.initial.bits),
                None => store.shared_mut()[usize::from(column)] = slot.initial.bits,
            }
        }
    }
}

/// For each shape, a hash of what its values look like, and how many slots they take.
fn measures(shapes: &[Shape]) -> Vec<(u64, usize)> {
    let mut all = Vec::<(u64, usize)>::new();
    for shape in shapes {
        let mut hasher = StateHasher::default();
        let mut part = |name: &str, shape: &u32| {
            hasher.text(name);
            hasher.int(all[*shape as usize].0);
            all[*shape as usize].1
        };
        let width = match shape {
            Shape::Record(fields) => fields.iter().map(|(id, shape, _)| part(id, shape)).sum(),
            Shape::List(item) => part("[", item).min(1),
            Shape::Map([key, value]) => (part("{", key) + part(":", value)).min(1),
            plain => {
                hasher.text(&format!("{plain:?}"));
                if *plain == Shape::Vec2 { 2 } else { 1 }
            }
        };
        all.push((hasher.finish(), width));
    }
    all
}

/// Gives the flows that could not go on.
fn migrate(state: &mut State, game: &Game) -> Vec<(ObjectKey, Origin)> {
    let old = std::mem::replace(&mut state.game, game.clone());
    let (before, now) = (old.pack(), game.pack());
    let graphs = (0..).map(GraphId).zip(&now.program.graphs);
    let graphs: Vec<_> = graphs.filter_map(|(id, graph)| Some((old.graph(&graph.id)?, id))).collect();
    let (old_shapes, new_shapes) = (measures(&before.catalog.shapes), measures(&now.catalog.shapes));

    // A variable that has another type or name now is taken along as a saved game would take it.
    let mut retyped = Vec::<(Option<GraphId>, Vec<&Entry>, Vec<(_, Variables)>)>::new();
    for (from, to) in graphs.iter().map(|&(from, to)| (Some(from), Some(to))).chain([(None, None)]) {
        let (was, is) = (Declared::of(before, from), Declared::of(now, to));
        let earlier: BTreeMap<_, _> = was.entries.iter().map(|entry| (&entry.id, entry)).collect();
        let differs = |&(a, b): &(&Entry, &Entry)| {
            old_shapes[a.shape as usize] != new_shapes[b.shape as usize]
                || was.slots.get(usize::from(a.slot)).map(|it| &it.id)
                    != is.slots.get(usize::from(b.slot)).map(|it| &it.id)
        };
        let (changed, entries): (Vec<_>, Vec<_>) =
            is.entries.iter().filter_map(|it| Some((*earlier.get(&it.id)?, it))).filter(differs).unzip();
        if !changed.is_empty() {
            let store = &state.behaviors.store;
            let mut packer = Packer { by_index: true, ..Packer::new(&state.world, store, &state.heap, MAX_HEAP_BYTES) };
            let values = |owner| (owner, packer.variables(changed.iter().map(|&entry| (owner, entry))));
            retyped.push((to, entries, Declared::owners(store, from).into_iter().map(values).collect()));
        }
    }

    let ended = state.behaviors.store.migrate(&mut state.heap, game.program());
    state.world.set_game(game);
    state.ui.set_game(game);
    state.outbox.forget_origins();
    state.agenda.renumber(&old, game);
    state.rooms.redeclare(&old, game);
    state.animations.rehear(game);
    state.physics.rehear(&state.world);
    state.overlaps.rehear(&state.world);
    graphs.iter().for_each(|&(from, to)| fill_new_columns(state, &old, from, to));
    now.catalog.machines.iter().for_each(|machine| leave_lost_states(state, machine));
    let State { world, behaviors, heap, .. } = state;
    for (graph, entries, owners) in retyped {
        for (owner, values) in owners {
            for entry in &entries {
                Declared::of(now, graph).reset(
                    &mut behaviors.store,
                    owner,
                    entry.slot,
                    new_shapes[entry.shape as usize].1,
                );
            }
            Unpacker::new(world, &mut behaviors.store, heap).restore(owner, &values, |_| true);
        }
    }
    ended
}

/// Gives the variables that a graph has gained the plain values that its objects are stored with, and seeds its random
/// numbers if it has begun to draw any.
fn fill_new_columns(State { game, world, behaviors, heap, .. }: &mut State, old: &Game, from: GraphId, to: GraphId) {
    let (was, is) = (old.program().graph(from), game.program().graph(to));
    let known: BTreeSet<_> = was.variables.iter().map(|it| &it.id).collect();
    let is_new = |column: u16| !known.contains(&is.variables[usize::from(column)].id);
    if !(0..is.variables.len() as u16).any(is_new) {
        return;
    }
    for instance in instances(&behaviors.store, to) {
        if was.stream.is_none() {
            behaviors.seed_stream(instance, is, world);
        }
        let stored = behaviors.store.owner_of(instance).and_then(|object| world.stored(object));
        let own = stored.into_iter().flat_map(|it| &*it.behaviors).filter(|it| it.graph == u32::from(to.0));
        for (column, value) in own.flat_map(|it| &it.values).filter(|it| is_new(it.0) && !can_name_objects(&it.1)) {
            behaviors.set_variable(instance, *column, value.datum(), world, heap);
        }
    }
}

/// Has a machine begin anew wherever it is in a state that it no longer has.
fn leave_lost_states(State { game, behaviors, .. }: &mut State, machine: &MachineEntry) {
    let (graph, store) = (machine.graph.map(GraphId), &mut behaviors.store);
    let codes: Vec<_> = machine.states.iter().map(|name| state_code(name)).collect();
    for owner in Declared::owners(store, graph) {
        let holds_state = |cell: Cell| {
            let slot = cell.slot(machine.first);
            let code = owner.map_or(store.shared().get(usize::from(slot)).copied(), |it| store.variable(it, slot));
            code.is_some_and(|code| codes.contains(&code))
        };
        if !holds_state(Cell::State) || !holds_state(Cell::Next) {
            Declared::of(game.pack(), graph).reset(store, owner, machine.first, Cell::ALL.len());
        }
    }
}

/// Has each new `on_change` node note its variable's value, so that it does not take that for a change.
fn take_first_looks(state: &mut State, old: &Game, machine: &mut spindle_vm::Machine) {
    let game = state.game.clone();
    let Some(event) = game.event(FIRST_LOOK, "") else { return };
    for &graph in game.program().listeners(event) {
        let watched = old.graph(&game.program().graph(graph).id).zip(old.event(FIRST_LOOK, ""));
        let node = |game: &Game, graph, handler| {
            game.program().graph(graph).nodes[game.program().node_of(graph, handler) as usize].clone()
        };
        let known = watched.into_iter().flat_map(|(graph, event)| {
            old.program().handlers(graph, event).iter().map(move |&handler| node(old, graph, handler))
        });
        let known: BTreeSet<_> = known.collect();
        for &handler in
            game.program().handlers(graph, event).iter().filter(|&&it| !known.contains(&node(&game, graph, it)))
        {
            for instance in instances(&state.behaviors.store, graph) {
                machine.start(state, instance, handler, Arguments::default());
            }
        }
    }
}
