//! `remember`: noting how a placed object was left, and building it like that again.
//!
//! Such objects are watched for as long as they are in the world, as travellers too, and cost nothing meanwhile. The
//! memory has the form that a saved game has, so a load needs nothing more.

use std::sync::Arc;

use spindle_formats::saves::{self, Memory, Placement, Remembered, Saved};
use spindle_formats::schema::Property;
use spindle_formats::{Datum, Place, pack};
use spindle_vm::StateHasher;

use super::values::{Packer, Unpacker, placed_as};
use crate::game::{Game, TreeId};
use crate::keep::Fate;
use crate::read_ahead::{STRETCH, read_ahead, touch};
use crate::state::State;
use crate::world::{ObjectKey, Pose, Source, World};

/// How many bytes the variables of one scene's remembered objects may take.
const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Rooms {
    memory: Arc<Memory>,
    watches: Arc<Vec<Watch>>,
}

#[derive(Clone, Debug)]
struct Watch {
    object: ObjectKey,
    source: Source,
    /// Its variables as its scene stores them.
    stored: Arc<[Option<Saved>]>,
    /// It goes with the scene that is being left, and so has not been destroyed.
    is_leaving: bool,
}

impl Rooms {
    pub(crate) fn with(memory: Memory) -> Self {
        Self { memory: Arc::new(memory), watches: Arc::default() }
    }

    pub(crate) fn forget(&mut self, game: &Game, scene: u32) {
        let tree = TreeId::Scene(scene);
        if self.memory.contains_key(&game.tree(tree).id) {
            Arc::make_mut(&mut self.memory).remove(&game.tree(tree).id);
        }
        Arc::make_mut(&mut self.watches).retain(|watch| watch.source.tree != tree);
    }

    /// After a hot swap from `old`, lists what the watched objects are stored with by their new variables.
    pub(crate) fn redeclare(&mut self, old: &Game, new: &Game) {
        for watch in Arc::make_mut(&mut self.watches) {
            let [before, now] = [old, new].map(|game| {
                let behaviors = game.tree(watch.source.tree).objects[watch.source.index as usize].behaviors.iter();
                Vec::from_iter(behaviors.flat_map(|it| &game.pack().catalog.graphs[it.graph as usize]).map(|it| &it.id))
            });
            let stored = |id| watch.stored.get(before.iter().position(|&it| it == id)?)?.clone();
            watch.stored = now.into_iter().map(stored).collect();
        }
    }

    pub(crate) fn watched(&self) -> usize {
        self.watches.len()
    }

    /// Before what is not kept is doomed.
    pub(crate) fn begin_leaving(&mut self, is_leaving: impl Fn(ObjectKey) -> bool) {
        for watch in Arc::make_mut(&mut self.watches) {
            watch.is_leaving = is_leaving(watch.object);
        }
    }

    /// All that is remembered, with the watched objects as they are now. `scene` is the running one.
    pub(crate) fn memory_now(&self, packer: &mut Packer, scene: u32) -> Memory {
        let mut memory = Memory::clone(&self.memory);
        let world = packer.world;
        let fetch = |stretch: &&[Watch]| read_ahead(stretch, |watch| touch(world.stored(watch.object)?));
        for watch in self.watches.chunks(STRETCH).inspect(fetch).flatten() {
            let tree = world.game().tree(watch.source.tree);
            let stored = &tree.objects[watch.source.index as usize];
            let room = Arc::make_mut(memory.entry(tree.id.clone()).or_default());
            let mut now = watch.look(packer, stored);
            // A place in another scene means nothing in its own, and neither does that of who carries it off.
            if watch.source.tree != TreeId::Scene(scene) || watch.travels(packer.world) {
                now.place = room.get(&stored.id).and_then(|before| before.place);
            }
            if now == Remembered::default() {
                room.remove(&stored.id);
            } else {
                room.insert(stored.id.clone(), now);
            }
        }
        memory.retain(|_, room| !room.is_empty());
        memory
    }

    /// Drops from a scene that is about to be built what was destroyed, with all below it.
    pub(crate) fn leave_out(&self, scene: &pack::Tree, fates: &mut [Fate]) {
        let Some(room) = self.memory.get(&scene.id) else { return };
        for (index, object) in scene.objects.iter().enumerate() {
            let is_destroyed = || is_remembered(object) && room.get(&object.id).is_some_and(|it| it.destroyed);
            if fates[index] == Fate::Built
                && (object.parent.is_some_and(|parent| fates[parent as usize] != Fate::Built) || is_destroyed())
            {
                fates[index] = Fate::Dropped;
            }
        }
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        if !self.memory.is_empty() {
            hasher.int(saves::digest(&self.memory));
        }
        for watch in &*self.watches {
            hasher.int(world.number(watch.object));
            hasher.bool(watch.is_leaving);
        }
    }
}

fn is_remembered(object: &pack::Object) -> bool {
    object.get(Property::Remember) == Datum::Bool(true)
}

impl Watch {
    fn is_there(&self, world: &World) -> bool {
        self.is_leaving || world.is_valid(self.object)
    }

    fn travels(&self, world: &World) -> bool {
        let top = world.lineage(self.object).last().and_then(|top| world.record(top));
        top.is_some_and(|top| top.keep_on_scene_load)
    }

    fn look(&self, packer: &mut Packer, stored: &pack::Object) -> Remembered {
        let (world, object) = (packer.world, self.object);
        if !self.is_there(world) {
            return Remembered { destroyed: true, ..Remembered::default() };
        }
        let in_world = !world.is_below_stored_parent(object);
        let pose = if in_world { world.world_pose(object) } else { world.pose(object) };
        let placement = |pose: Pose| {
            let finite = pose.position.is_finite() && pose.rotation.is_finite();
            finite.then_some(Placement { position: pose.position.into(), rotation: pose.rotation, in_world })
        };
        let place = pose.and_then(placement).filter(|&now| in_world || Some(now) != placement(Pose::stored(stored)));
        let enabled = world.get(object, Property::Enabled).filter(|&now| now != stored.get(Property::Enabled));
        let changed = packer.entries_of(object).zip(&*self.stored).filter_map(|((owner, entry), stored)| {
            let now = packer.variable(owner, entry).filter(|now| Some(now) != stored.as_ref())?;
            Some((entry.id.clone(), now))
        });
        let enabled = enabled.map(|now| now == Datum::Bool(true));
        Remembered { destroyed: false, place, enabled, variables: changed.collect() }
    }
}

/// Notes how the scene is left, just before its objects go.
pub(crate) fn leave(state: &mut State) {
    let State { rooms, world, behaviors, heap, scenes, outbox, .. } = state;
    if rooms.watches.is_empty() {
        return;
    }
    let mut packer = Packer::new(world, &behaviors.store, heap, MOST_BYTES);
    rooms.memory = Arc::new(rooms.memory_now(&mut packer, scenes.current));
    Arc::make_mut(&mut rooms.watches).retain(|watch| world.is_valid(watch.object));
    if packer.room.is_none() {
        let (scene, most) = (&world.game().tree(TreeId::Scene(scenes.current)).id, MOST_BYTES >> 20);
        let cause = format!("the variables that `{scene}` remembers take more than {most} MiB, so some are forgotten");
        outbox.problem(Place::default().warning(cause));
    }
}

/// Begins to watch those of these new objects that are remembered, and makes them as they were left.
pub(crate) fn recall(state: &mut State, made: impl Iterator<Item = ObjectKey>) {
    let State { rooms, world, behaviors, heap, .. } = state;
    let first = rooms.watches.len();
    let mut packer = Packer::new(world, &behaviors.store, heap, MOST_BYTES);
    for object in made.filter(|&it| world.stored(it).is_some_and(is_remembered) && placed_as(world, it).is_some()) {
        let stored = packer.entries_of(object).map(|(owner, entry)| packer.variable(owner, entry)).collect();
        let watch = world.record(object).map(|it| Watch { object, source: it.source, stored, is_leaving: false });
        Arc::make_mut(&mut rooms.watches).extend(watch);
    }
    let memory_of = |watch: &Watch| {
        let [scene, id] = placed_as(world, watch.object)?;
        Some((watch.object, rooms.memory.get(scene)?.get(id)?))
    };
    let memories: Vec<_> = rooms.watches[first..].iter().filter_map(memory_of).collect();
    let mut unpacker = Unpacker::new(world, &mut behaviors.store, heap);
    memories.iter().for_each(|&(object, memory)| unpacker.restore_on(object, &memory.variables, |_| true));
    for (object, &Remembered { place, enabled, .. }) in memories {
        match place {
            Some(Placement { position, rotation, in_world: true }) => {
                world.set_world_position(object, position.into());
                world.set_world_rotation(object, rotation);
            }
            Some(Placement { position: [x, y], rotation, .. }) => world.set_fields(object, 0, &[x, y, rotation]),
            None => {}
        }
        if let Some(enabled) = enabled {
            world.set(object, Property::Enabled, Datum::Bool(enabled)).ok();
        }
    }
}
