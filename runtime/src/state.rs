//! All that a run is, in parts that nodes can ask for, and as the VM's host.

use spindle_formats::{Constant, Datum, Diagnostic, Place, Type};
use spindle_vm::{Call, Effects, Heap, Host, Memory, Origin, Report, Slot, StateHasher, Trouble};

use crate::agenda::{Agenda, Delivery, KEPT_ROOM};
use crate::animation::{self, Animations};
use crate::behaviors::BehaviorSystem;
use crate::checkpoints::Checkpoints;
use crate::game::Game;
use crate::input::Input;
use crate::library::Directory;
use crate::nodes::{Body, Caller, Draft, Effort, Part};
use crate::outbox::Outbox;
use crate::overlaps::Overlaps;
use crate::physics::Physics;
use crate::rooms::Rooms;
use crate::saving::Saves;
use crate::scenes::Scenes;
use crate::slots::{from_slots, names_from_slot, names_to_slot, to_slots};
use crate::sound::Sounds;
use crate::time::Time;
use crate::ui::Ui;
use crate::visuals::Visuals;
use crate::world::{ObjectKey, World};

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub game: Game,
    pub world: World,
    pub behaviors: BehaviorSystem,
    pub heap: Heap,
    pub physics: Physics,
    pub overlaps: Overlaps,
    pub time: Time,
    pub input: Input,
    pub ui: Ui,
    pub scenes: Scenes,
    pub rooms: Rooms,
    pub saves: Saves,
    pub checkpoints: Checkpoints,
    pub sounds: Sounds,
    pub animations: Animations,
    pub visuals: Visuals,
    pub agenda: Agenda,
    pub outbox: Outbox,
    pub caller: Caller,
    pub scratch: Scratch,
    pub draft: Draft,
    pub effort: Effort,
    pub directory: Directory,
    pub faulted: bool,
}

/// Buffers that are kept so that a steady tick does not allocate them anew.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub made: Vec<ObjectKey>,
    pub names: Vec<Constant>,
    pub cameras: Vec<ObjectKey>,
}

macro_rules! parts {
    ($($part:ty = $effects:expr;)+) => {
        $(impl Part for $part {
            const EFFECTS: Effects = $effects;
        })+
    };
}

parts! {
    Game = Effects::NONE;
    Draft = Effects::NONE;
    Effort = Effects::NONE;
    Directory = World::EFFECTS;
    Caller = Effects::CALLER;
    BehaviorSystem = Effects::STORE;
    World = Effects::part(0);
    Heap = Effects::part(1);
    Time = Effects::part(2);
    Input = Effects::part(3);
    Ui = Input::EFFECTS;
    Scenes = Effects::part(4);
    Rooms = Scenes::EFFECTS;
    Saves = Scenes::EFFECTS;
    Checkpoints = Scenes::EFFECTS;
    Outbox = Effects::part(5);
    Animations = Effects::part(10);
    Scratch = Effects::part(6);
    Physics = Effects::part(12);
    Overlaps = World::EFFECTS;
    Sounds = Effects::part(7);
    Visuals = Sounds::EFFECTS;
}

impl State {
    pub(crate) fn new(game: &Game, seed: u64) -> Self {
        Self {
            game: game.clone(),
            world: World::new(game),
            behaviors: BehaviorSystem::new(game, seed),
            heap: Heap::new(game.program()),
            physics: Physics::default(),
            overlaps: Overlaps::new(game),
            time: Time::new(game.pack().settings.ticks_per_second),
            input: Input::new(game),
            ui: Ui::new(game),
            scenes: Scenes::default(),
            rooms: Rooms::default(),
            saves: Saves::default(),
            checkpoints: Checkpoints::default(),
            sounds: Sounds::default(),
            animations: Animations::new(game),
            visuals: Visuals::default(),
            agenda: Agenda::default(),
            outbox: Outbox::default(),
            caller: Caller::default(),
            scratch: Scratch::default(),
            draft: Draft::default(),
            effort: Effort::default(),
            directory: Directory::new(game),
            faulted: false,
        }
    }

    /// Tells the behaviors which objects have been made, destroyed, enabled or disabled.
    pub(crate) fn settle(&mut self) {
        for index in 0..self.world.repaced.len() {
            let object = self.world.repaced[index];
            let pace = self.world.pace(object);
            self.behaviors.store.set_pace(object, pace);
            self.physics.notice(&self.world, object);
            self.overlaps.notice(&self.world, object);
            let unstarted =
                || self.behaviors.store.has_unstarted(object) || animation::is_unstarted(&self.world, object);
            if pace.is_some() && unstarted() {
                self.agenda.collect_messages(&mut self.behaviors.store);
                self.agenda.later.push_back(Delivery::Start(object));
            }
        }
        self.world.repaced.clear();
        self.world.repaced.shrink_to(KEPT_ROOM);
    }

    /// Takes objects out of every system. Nothing is heard.
    pub(crate) fn remove(&mut self, objects: &[ObjectKey]) {
        self.discard(objects);
        self.settle();
    }

    /// Likewise, while the objects that stay are not ready to be shown to the systems.
    pub(crate) fn discard(&mut self, objects: &[ObjectKey]) {
        self.visuals.remove(&self.world, objects, self.behaviors.seed);
        // From the last: lists then lose their ends, and free slots are given out again in rising order.
        for &object in objects.iter().rev() {
            self.physics.remove(object);
            self.behaviors.store.remove(object);
            self.animations.remove(object);
            self.input.remove(object);
            self.ui.remove(&self.world, object);
            self.world.remove(object);
        }
        self.world.doomed.clear();
        self.sounds.end_with_owners(&self.world);
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.int(self.behaviors.seed);
        self.time.hash(hasher);
        self.input.hash(&self.world, hasher);
        self.ui.hash(&self.world, hasher);
        self.scenes.hash(&self.game, hasher);
        self.rooms.hash(&self.world, hasher);
        self.saves.hash(hasher);
        self.checkpoints.hash(hasher);
        self.world.hash(hasher);
        crate::camera::hash(&self.world, hasher);
        self.physics.hash(&self.world, hasher);
        self.overlaps.hash(&self.world, hasher);
        self.behaviors.store.hash(&self.heap, &|object| self.world.number(object), hasher);
        self.sounds.hash(&self.world, hasher);
        self.animations.hash(&self.world, hasher);
        self.agenda.hash(&self.world, hasher);
    }

    /// About how much memory a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        const LEAST: usize = 32 << 10;
        let checkpoints: usize = self.checkpoints.states().map(Self::bytes).sum();
        LEAST
            + self.world.bytes()
            + self.behaviors.store.bytes()
            + self.heap.bytes()
            + self.physics.bytes()
            + self.visuals.bytes()
            + checkpoints
    }

    pub(crate) fn place(&self, Origin { graph, node }: Origin) -> Place {
        let graph = self.game.program().graph(graph);
        Place::file(graph.file_of(node)).key("nodes").key(&graph.nodes[node as usize])
    }
}

impl Host for State {
    fn memory(&mut self) -> Memory<'_> {
        Memory { store: &mut self.behaviors.store, heap: &mut self.heap, owners: &mut self.world.owners }
    }

    fn call(&mut self, import: usize, call: &mut Call) -> Result<(), Trouble> {
        let object = ObjectKey::from_slot(call.inputs[0]);
        let outcome = match self.game.body(import) {
            Body::Node { call: body, property, .. } => {
                if let Some(property) = property {
                    call.inputs.rotate_right(1);
                    call.inputs[0] = property as u64;
                }
                self.caller = Caller { instance: call.instance };
                self.outbox.speaker = Some(call.origin);
                body(self, call)
            }
            Body::Own(node) => node.call(self, call),
            Body::Get(property) => {
                let found = self.world.get(object, property);
                match *found.as_ref().unwrap_or(&property.spec().ty.default_value()) {
                    Datum::List(names) => call.outputs[0] = names_to_slot(names, &mut self.heap)?,
                    value => {
                        let slots = to_slots(value, &mut self.heap, &self.world.owners);
                        call.outputs.iter_mut().zip(&slots).for_each(|(output, &slot)| *output = slot);
                    }
                }
                if found.is_some() { Ok(()) } else { Err(self.world.lacks(object)) }
            }
            Body::Set(property) => {
                let value = match &property.spec().ty {
                    Type::List(_) => names_from_slot(call.inputs[1], &self.heap, &mut self.scratch.names)?,
                    ty => from_slots(ty, &call.inputs[1..], &self.heap, &self.world.owners),
                };
                self.world.set(object, property, value)
            }
        };
        call.work = self.effort.take();
        if !self.world.repaced.is_empty() {
            self.settle();
        }
        // Giving back the outcome whole would wait for each of the writes that made it.
        outcome?;
        Ok(())
    }

    fn write_name(&self, object: ObjectKey, text: &mut String) {
        text.push_str(self.world.name(object).unwrap_or("none"));
    }

    fn has_tag(&self, object: ObjectKey, tag: Slot) -> bool {
        self.world.stored(object).is_some_and(|stored| stored.tags.iter().any(|own| own == self.heap.text(tag)))
    }

    fn count_with_tag(&self, tag: Slot) -> usize {
        self.directory.with_tag(&self.world, self.heap.text(tag)).map_or(0, |objects| objects.len())
    }

    fn list_with_tag(&self, tag: Slot, objects: &mut Vec<ObjectKey>) {
        objects.extend(self.directory.with_tag(&self.world, self.heap.text(tag)).as_deref().unwrap_or_default());
    }

    fn report(&mut self, Report { origin, trouble }: Report) {
        let problem: Diagnostic = match trouble {
            Trouble::Warning(message) => self.place(origin).warning(message),
            Trouble::Error(message) | Trouble::Fault(message) => self.place(origin).error(message),
        };
        self.faulted |= problem.is_error();
        self.outbox.problem(problem);
    }
}
