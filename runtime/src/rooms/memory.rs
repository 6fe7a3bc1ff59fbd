//! `remember`: noting how a placed object was left, and building it like that again.
//!
//! Such objects are watched for as long as they are in the world, as travellers too, and cost nothing meanwhile. The
//! memory lies in the order of the pack, as a scene load meets it. Only saved games and the hash go by ids.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spindle_formats::prefetch::{Prefetch, prefetching};
use spindle_formats::saves::{self, Placement, Remembered, Saved};
use spindle_formats::schema::Property;
use spindle_formats::{AssetKind, Datum, Place, pack};
use spindle_vm::StateHasher;

use super::values::{Packer, Unpacker};
use crate::game::{Game, TreeId};
use crate::keep::Fate;
use crate::state::State;
use crate::world::{ObjectKey, Pose, Source, World};

/// How many bytes the variables of one scene's remembered objects may take.
const MOST_BYTES: usize = 32 << 20;

/// One for each object that a scene remembers, in their order.
type Room = [Remembered];

#[derive(Clone, Debug, Default)]
pub(crate) struct Rooms {
    /// By the index of the scene.
    memory: Arc<BTreeMap<u32, Arc<Room>>>,
    watches: Arc<Vec<Watch>>,
}

#[derive(Clone, Debug)]
struct Watch {
    object: ObjectKey,
    source: Source,
    place_in_room: u32,
    /// Its variables as its scene stores them.
    stored: Box<[Option<Saved>]>,
    /// It goes with the scene that is being left, and so has not been destroyed.
    is_leaving: bool,
}

impl Rooms {
    /// What the game no longer has, or no longer remembers, is dropped.
    pub(crate) fn from_save(game: &Game, memory: &saves::Memory) -> Self {
        let room = |(id, saved): (&String, &saves::Room)| {
            let (scene, saved) = (game.find(AssetKind::Scene, id)?, FxHashMap::from_iter(saved.iter()));
            let (tree, survey) = (game.tree(TreeId::Scene(scene)), game.survey(TreeId::Scene(scene)));
            let ids = survey.remembered.iter().map(|&index| tree.objects[index as usize].id.as_str());
            Some((scene, ids.map(|id| saved.get(id).copied().cloned().unwrap_or_default()).collect()))
        };
        Self { memory: Arc::new(memory.iter().filter_map(room).collect()), watches: Arc::default() }
    }

    pub(crate) fn forget(&mut self, scene: u32) {
        if self.memory.contains_key(&scene) {
            Arc::make_mut(&mut self.memory).remove(&scene);
        }
        Arc::make_mut(&mut self.watches).retain(|watch| watch.source.tree != TreeId::Scene(scene));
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

    /// What a saved game remembers: the watched objects as they are now, and all others. `scene` is the running one.
    pub(crate) fn to_save(&self, packer: &mut Packer, scene: u32) -> saves::Memory {
        let (game, mut now) = (packer.world.game(), self.clone());
        now.note_watched(packer, scene);
        let room = |(scene, objects): (&str, Vec<(&str, &Remembered)>)| {
            (scene.to_owned(), objects.into_iter().map(|(id, it)| (id.to_owned(), it.clone())).collect())
        };
        now.by_ids(game).map(room).collect()
    }

    /// The scenes of which anything is remembered, each with those objects.
    fn by_ids<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = (&'a str, Vec<(&'a str, &'a Remembered)>)> {
        self.memory.iter().filter_map(|(&scene, room)| {
            let (tree, survey) = (game.tree(TreeId::Scene(scene)), game.survey(TreeId::Scene(scene)));
            let changed = survey.remembered.iter().zip(&**room).filter(|(_, it)| **it != Remembered::default());
            let objects = Vec::from_iter(changed.map(|(&index, it)| (tree.objects[index as usize].id.as_str(), it)));
            (!objects.is_empty()).then_some((tree.id.as_str(), objects))
        })
    }

    /// Remembers the watched objects as they are now. `running` is the scene that they are in.
    fn note_watched(&mut self, packer: &mut Packer, running: u32) {
        let (world, memory) = (packer.world, Arc::make_mut(&mut self.memory));
        for watches in self.watches.chunk_by(|a, b| a.source.tree == b.source.tree) {
            let tree @ TreeId::Scene(scene) = watches[0].source.tree else { continue };
            let objects = &world.game().tree(tree).objects;
            let stored = |watch: &Watch| &objects[watch.source.index as usize];
            let blank = || vec![Remembered::default(); world.game().survey(tree).remembered.len()].into();
            let room = Arc::make_mut(memory.entry(scene).or_insert_with(blank));
            for watch in prefetching::<3, _>(watches.iter(), |watch, depth| stored(watch).prefetch(depth)) {
                let (before, now) = (&mut room[watch.place_in_room as usize], watch.look(packer, stored(watch)));
                // A place in another scene means nothing in its own, and neither does that of who carries it off.
                let place = if scene != running || watch.travels(world) { before.place } else { now.place };
                *before = Remembered { place, ..now };
            }
        }
    }

    /// Drops from a scene that is about to be built what was destroyed, with all below it.
    pub(crate) fn leave_out(&self, game: &Game, scene: u32, fates: &mut [Fate]) {
        let Some(room) = self.memory.get(&scene) else { return };
        let survey = game.survey(TreeId::Scene(scene));
        for (index, object) in survey.stored.iter().enumerate() {
            let is_destroyed = survey.places_in_room[index].is_some_and(|place| room[place as usize].destroyed);
            if fates[index] == Fate::Built
                && (is_destroyed || object.parent.is_some_and(|parent| fates[parent] != Fate::Built))
            {
                fates[index] = Fate::Dropped;
            }
        }
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        let rooms = BTreeMap::from_iter(self.by_ids(world.game()).map(|(id, it)| (id, BTreeMap::from_iter(it))));
        if !rooms.is_empty() {
            hasher.int(saves::digest(&rooms));
        }
        for watch in &*self.watches {
            hasher.int(world.number(watch.object));
            hasher.bool(watch.is_leaving);
        }
    }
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
    rooms.note_watched(&mut packer, scenes.current);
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
    let watches = made.filter_map(|object| {
        let source = Some(world.record(object)?.source).filter(|it| matches!(it.tree, TreeId::Scene(_)))?;
        let place_in_room = world.game().survey(source.tree).places_in_room[source.index as usize]?;
        let stored = packer.entries_of(object).map(|(owner, entry)| packer.variable(owner, entry)).collect();
        Some(Watch { object, source, place_in_room, stored, is_leaving: false })
    });
    Arc::make_mut(&mut rooms.watches).extend(watches);
    let memory_of = |&Watch { object, source, place_in_room, .. }: &Watch| {
        let TreeId::Scene(scene) = source.tree else { return None };
        Some((object, &rooms.memory.get(&scene)?[place_in_room as usize]))
    };
    let memories = rooms.watches[first..].iter().filter_map(memory_of);
    let mut unpacker = Unpacker::new(world, &mut behaviors.store, heap);
    memories.clone().for_each(|(object, memory)| unpacker.restore_on(object, &memory.variables, |_| true));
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
