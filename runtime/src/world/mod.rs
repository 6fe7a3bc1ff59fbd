//! The objects of a run.
//!
//! The numbers that graphs use most lie in columns in world order, where the VM reaches them directly. All else is
//! kept by an object's key, and so stays put when gaps are closed or a scene is swapped.

mod components;
mod figures;
mod groups;
mod held;
mod hierarchy;
mod looks;
mod parts;
mod pose;
mod properties;
mod recent;
mod watch;

use nonmax::{NonMaxU16, NonMaxU32};
use slotmap::{Key, SecondaryMap};
use spindle_formats::pack;
use spindle_formats::schema::FIELDS;
use spindle_vm::{Clock, Owners, StateHasher};

pub use spindle_vm::OwnerKey as ObjectKey;

pub(crate) use components::Components;
pub(crate) use figures::Figure;
pub(crate) use groups::nodes as group_nodes;
pub(crate) use held::{AssetIndex, Chosen, Held};
pub(crate) use looks::{Shape, Sprite, Veil};
pub(crate) use parts::Parts;
pub(crate) use pose::{Pose, direction};
pub(crate) use properties::hash_plain;
pub(crate) use watch::{Glimpse, Watcher};

use crate::camera::Crew;
use crate::game::{Game, TreeId};
use figures::Figures;
use groups::Groups;
use hierarchy::Links;
use recent::Recent;
use watch::Watches;

/// The stored object that an object was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub tree: TreeId,
    pub index: u32,
}

/// The switches that hold for all that is below an object too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Switches {
    pub enabled: bool,
    pub runs_while_paused: bool,
    pub on_screen: bool,
    /// Its drawing layer, by its place from the back. None leaves it to what is above.
    pub layer: Option<NonMaxU16>,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// Counts the objects of the run, from 1. It is what the hash knows an object by.
    pub number: u64,
    pub source: Source,
    /// As its source has it. A swap asks every object, and the stored ones lie far apart in memory.
    asset: Option<NonMaxU32>,
    own: Switches,
    /// Its own switches together with those of all above it.
    pub effective: Switches,
    pub keep_on_scene_load: bool,
    /// Destroyed, and not yet gone.
    pub doomed: bool,
    /// Counts its teleports, so that the picture knows not to glide.
    pub jumps: u8,
    pub z: i64,
}

impl Record {
    pub(crate) fn asset(&self) -> Option<u32> {
        self.asset.map(u32::from)
    }

    /// The drawing layer that it is on, by its place from the back.
    pub(crate) fn layer(&self, game: &Game) -> u32 {
        self.effective.layer.map_or(game.default_layer(), |it| it.get().into())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    game: Game,
    pub owners: Owners,
    records: SecondaryMap<ObjectKey, Record>,
    /// Only of the objects that have had a parent or a child.
    links: Components<Links>,
    /// The names that graphs have changed.
    names: Components<String>,
    pub parts: Parts,
    /// Only of the objects that have changed theirs.
    veils: Components<Veil>,
    figures: Figures,
    groups: Groups,
    /// By [`Watcher`].
    watches: [Watches; 3],
    pub crew: Crew,
    /// For each asset, how many valid objects it has.
    counts: Vec<u32>,
    created: u64,
    pub destroyed: Recent,
    pub renamed: Recent,
    /// The destroyed objects, in the order they were.
    pub doomed: Vec<ObjectKey>,
    /// The objects whose [`Self::pace`], parent or body may have changed since the systems were told.
    pub repaced: Vec<ObjectKey>,
    /// The objects whose emitter is new, switched or changed since the particles last went on.
    pub retuned: Vec<ObjectKey>,
}

impl World {
    pub(crate) fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            owners: Owners::new(FIELDS.len()),
            records: SecondaryMap::new(),
            links: Components::default(),
            names: Components::default(),
            parts: Parts::default(),
            veils: Components::default(),
            figures: Figures::default(),
            groups: Groups::default(),
            watches: Default::default(),
            crew: Crew::default(),
            counts: vec![0; game.pack().assets.len()],
            created: 0,
            destroyed: Recent::default(),
            renamed: Recent::default(),
            doomed: Vec::new(),
            repaced: Vec::new(),
            retuned: Vec::new(),
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// `game` must have the same objects and assets.
    pub(crate) fn set_game(&mut self, game: &Game) {
        self.game = game.clone();
        Vec::from_iter(self.keys()).into_iter().for_each(|key| self.note_arrival(key));
    }

    /// About how much memory a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        const PER_OBJECT: usize = size_of::<Record>() + size_of::<Figure>() + 12 * FIELDS.len() + 48;
        self.records.capacity().min(2 * self.owners.keys().len() + 1024) * PER_OBJECT
            + self.links.bytes()
            + self.parts.bytes()
    }

    /// Adds an object behind all others, as stored. Its behaviors and its references to objects are up to the caller.
    pub(crate) fn create(&mut self, source: Source, parent: Option<ObjectKey>, place: Option<[f64; 2]>) -> ObjectKey {
        let game = self.game.clone();
        let stored = &game.tree(source.tree).objects[source.index as usize];
        let mut fields: [f64; FIELDS.len()] = properties::stored_fields(stored);
        if let Some(place) = place {
            fields[..2].copy_from_slice(&place);
        }
        let key = self.owners.push(&fields.map(f64::to_bits));
        self.created += 1;
        let own = Switches { enabled: true, runs_while_paused: false, on_screen: false, layer: None };
        let record = Record {
            number: self.created,
            source,
            asset: stored.asset.and_then(NonMaxU32::new),
            own,
            effective: own,
            keep_on_scene_load: false,
            doomed: false,
            jumps: 0,
            z: 0,
        };
        self.records.insert(key, record);
        if let Some(asset) = stored.asset {
            self.counts[asset as usize] += 1;
        }
        if let Some(group) = stored.group {
            self.groups.add(key, group);
        }
        self.link(key, parent);
        self.apply_stored(key, stored);
        self.inherit(key);
        self.add_figure(key, stored);
        self.retune(key);
        self.note_arrival(key);
        self.repaced.push(key);
        key
    }

    fn retune(&mut self, key: ObjectKey) {
        if self.parts.emitters.get(key).is_some() && self.retuned.last() != Some(&key) {
            self.retuned.push(key);
        }
    }

    /// Takes an object out of the world. What is still below it is left at the top level.
    pub(crate) fn remove(&mut self, key: ObjectKey) {
        self.figures.remove(key);
        self.doom(key);
        self.unlink_all(key);
        self.records.remove(key);
        self.links.remove(key);
        self.names.remove(key);
        self.parts.remove(key);
        self.veils.remove(key);
        self.watches.iter_mut().for_each(|watches| watches.remove(key));
        self.crew.rest(key);
        self.groups.members.remove(key);
        self.owners.remove(key);
    }

    /// The number of the last object that was made.
    pub(crate) fn created(&self) -> u64 {
        self.created
    }

    /// The objects that came after the first `seen`, which is moved on to now. Unless that was 0, no scene may have been
    /// built since, as they are looked for at the end of world order.
    pub(crate) fn newcomers(&self, seen: &mut u64) -> impl Iterator<Item = ObjectKey> + use<'_> {
        let (seen, keys) = (std::mem::replace(seen, self.created), self.owners.keys());
        let is_old = |&key: &ObjectKey| !key.is_null() && self.number(key) <= seen;
        let first =
            if seen == self.created { keys.len() } else { keys.iter().rposition(is_old).map_or(0, |it| it + 1) };
        keys[first..].iter().copied().filter(|key| !key.is_null())
    }

    /// Counts objects from the first again, once all are removed.
    pub(crate) fn restart(&mut self) {
        self.created = 0;
    }

    pub(crate) fn record(&self, key: ObjectKey) -> Option<&Record> {
        self.records.get(key)
    }

    pub(crate) fn stored(&self, key: ObjectKey) -> Option<&pack::Object> {
        let Source { tree, index } = self.record(key)?.source;
        Some(&self.game.tree(tree).objects[index as usize])
    }

    pub(crate) fn asset(&self, key: ObjectKey) -> Option<u32> {
        self.record(key)?.asset()
    }

    /// Its place in world order. Only the order of these numbers means anything.
    pub(crate) fn index(&self, key: ObjectKey) -> Option<usize> {
        self.owners.index(key)
    }

    /// Puts objects into world order.
    pub(crate) fn sort(&self, objects: &mut [ObjectKey]) {
        objects.sort_unstable_by_key(|&object| self.index(object));
    }

    /// All objects in world order, the doomed too.
    pub(crate) fn keys(&self) -> impl DoubleEndedIterator<Item = ObjectKey> {
        self.owners.keys().iter().copied().filter(|key| !key.is_null())
    }

    pub(crate) fn name(&self, key: ObjectKey) -> Option<&str> {
        self.names.get(key).or_else(|| Some(&self.stored(key)?.name)).map(String::as_str)
    }

    pub(crate) fn is_valid(&self, key: ObjectKey) -> bool {
        self.record(key).is_some_and(|record| !record.doomed)
    }

    /// Whether it is valid, and enabled like all above it.
    pub(crate) fn is_active(&self, key: ObjectKey) -> bool {
        self.pace(key).is_some()
    }

    /// The clock that its behaviors and animations follow, and none if they stand still.
    pub(crate) fn pace(&self, key: ObjectKey) -> Option<Clock> {
        let record = self.record(key).filter(|record| record.effective.enabled && !record.doomed)?;
        Some(if record.effective.runs_while_paused { Clock::Real } else { Clock::Game })
    }

    pub(crate) fn count_of(&self, asset: u32) -> u32 {
        self.counts[asset as usize]
    }

    /// Makes one object invalid. It goes when it has heard `On destroy`.
    pub(crate) fn doom(&mut self, key: ObjectKey) {
        if let Some(record) = self.records.get_mut(key).filter(|record| !record.doomed) {
            record.doomed = true;
            self.destroyed.note(key);
            if let Some(asset) = record.asset() {
                self.counts[asset as usize] -= 1;
            }
            self.doomed.push(key);
            self.refresh_figure(key);
            self.note_change(key);
            self.repaced.push(key);
        }
    }

    /// What the hash knows an object by: 0 if there is none.
    pub(crate) fn number(&self, key: ObjectKey) -> u64 {
        self.record(key).map_or(0, |record| record.number)
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.int(self.created);
        hasher.count(self.owners.count());
        self.hash_groups(hasher);
        for (key, record) in self.keys().map(|key| (key, &self.records[key])) {
            let tree = self.game.tree(record.source.tree);
            hasher.int(record.number);
            hasher.text(&tree.id);
            hasher.text(&tree.objects[record.source.index as usize].id);
            hasher.int(self.parent(key).map_or(0, |parent| self.number(parent)));
            hasher.bool(record.doomed);
            hasher.bool(self.group_of(key).is_some());
            self.hash_tiles(key, hasher);
            self.hash_properties(key, hasher);
        }
    }
}
