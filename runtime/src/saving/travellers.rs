//! The travellers of a saved game: noting where they came from, and building them anew from there.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use slotmap::Key;
use spindle_formats::saves::{Entry, Lifetime, Party, SavedGame, Seat, Traveller};
use spindle_formats::schema::Property;
use spindle_formats::{AssetKind, Datum};

use crate::build::Builder;
use crate::game::TreeId;
use crate::rooms::{Packer, Unpacker};
use crate::state::State;
use crate::world::{ObjectKey, World};

pub(super) fn is_saved(entry: &Entry) -> bool {
    entry.lifetime == Lifetime::Saved
}

/// Those that would travel if a scene were loaded now.
pub(super) fn gather(packer: &mut Packer) -> Vec<Party> {
    let (world, game) = (packer.world, packer.world.game());
    let is_kept =
        |&it: &ObjectKey| world.record(it).is_some_and(|it| it.keep_on_scene_load) && world.parent(it).is_none();
    let travellers = world.keys().filter(is_kept).flat_map(|top| world.subtree(top)).filter(|&it| world.is_valid(it));
    let (mut parties, mut trees) = (Vec::<Party>::new(), Vec::new());
    let (mut party_of_scene, mut party_of) = (BTreeMap::new(), BTreeMap::new());
    for object in travellers {
        let Some((record, stored)) = world.record(object).zip(world.stored(object)) else { continue };
        let (tree, parent) = (record.source.tree, world.parent(object).and_then(|it| party_of.get(&it).copied()));
        let in_place = parent.filter(|_| world.is_below_stored_parent(object));
        let party = match tree {
            TreeId::Scene(scene) => *party_of_scene.entry(scene).or_insert(parties.len()),
            // A part of another spawn of the same asset may have been hung here.
            TreeId::Asset(_) => {
                in_place.filter(|&it: &usize| !parties[it].members.contains_key(&stored.id)).unwrap_or(parties.len())
            }
        };
        if party == parties.len() {
            let spawned = matches!(tree, TreeId::Asset(_));
            parties.push(Party { origin: game.tree(tree).id.clone(), spawned, ..Party::default() });
            trees.push(game.tree(tree));
        }
        party_of.insert(object, party);
        let seat = world.pose(object).filter(|_| in_place != Some(party)).map(|pose| {
            let finite = |number: f64| if number.is_finite() { number } else { 0.0 };
            Seat {
                parent: parent
                    .zip(world.parent(object).and_then(|it| world.stored(it)))
                    .map(|(party, it)| (party as u32, it.id.clone())),
                position: pose.position.to_array().map(finite),
                rotation: finite(pose.rotation),
                scale: pose.scale.to_array().map(finite),
                enabled: world.get(object, Property::Enabled) == Some(Datum::Bool(true)),
            }
        });
        let variables = packer.variables(packer.entries_of(object).filter(|(_, entry)| is_saved(entry)));
        parties[party].members.insert(stored.id.clone(), Traveller { seat, variables });
    }
    for (Party { members, gone, .. }, tree) in parties.iter_mut().zip(trees) {
        let is_member = |index: u32| members.contains_key(&tree.objects[index as usize].id);
        let lost = tree.objects.iter().filter(|it| it.parent.is_some_and(is_member) && !members.contains_key(&it.id));
        gone.extend(lost.map(|object| object.id.clone()));
    }
    parties
}

/// A saved game on its way into a run. Its travellers exist before its scene, and are finished once that is built.
pub(crate) struct Homecoming {
    save: Arc<SavedGame>,
    /// For each party, unless the game has lost its origin: that, and what has been made of each of its objects.
    built: Vec<Option<(TreeId, Vec<ObjectKey>)>>,
}

impl Homecoming {
    /// Builds the travellers into an empty world.
    pub(crate) fn begin(state: &mut State, save: Arc<SavedGame>) -> Self {
        let built = save.travellers.iter().map(|party| build(state, party)).collect();
        let homecoming = Self { save, built };
        let world = &mut state.world;
        let members = homecoming.members(world);
        let seated = || members.iter().filter_map(|(_, &(object, traveller))| Some((object, traveller.seat.as_ref()?)));
        // All are set free first, since what was stored above one may now hang below it.
        seated().for_each(|(object, _)| _ = world.set_parent(object, None));
        for (object, seat) in seated() {
            match &seat.parent {
                Some((party, id)) => {
                    let parent = members.get(&(*party as usize, id.as_str())).map(|&(parent, _)| parent);
                    // Without the one that carried it, it is left behind.
                    if parent.is_none_or(|parent| world.set_parent(object, Some(parent)).is_err()) {
                        world.destroy(object);
                    }
                }
                None => _ = world.set(object, Property::KeepOnSceneLoad, Datum::Bool(true)),
            }
        }
        let lost = std::mem::take(&mut world.doomed);
        state.discard(&lost);
        homecoming
    }

    /// Each by its party's index and its id.
    fn members(&self, world: &World) -> BTreeMap<(usize, &str), (ObjectKey, &Traveller)> {
        let mut members = BTreeMap::new();
        for (index, (party, built)) in self.save.travellers.iter().zip(&self.built).enumerate() {
            for &object in built.iter().flat_map(|(_, made)| made) {
                let member = world.stored(object).and_then(|stored| party.members.get_key_value(&stored.id));
                members.extend(member.map(|(id, traveller)| ((index, id.as_str()), (object, traveller))));
            }
        }
        members
    }

    /// Sets what in the travellers names objects. `in_scene` finds those of the scene that has just been built.
    pub(crate) fn connect(&mut self, state: &mut State, in_scene: impl Fn(usize) -> ObjectKey) {
        let State { world, behaviors, heap, scenes, .. } = state;
        for &mut (tree, ref mut made) in self.built.iter_mut().flatten() {
            made.iter_mut().filter(|it| world.record(**it).is_none()).for_each(|gone| *gone = ObjectKey::null());
            let is_here = tree == TreeId::Scene(scenes.current);
            Builder { world, behaviors, heap, tree, made }.connect(|object| is_here.then(|| in_scene(object)));
        }
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = ObjectKey> {
        self.built.iter().flatten().flat_map(|(_, made)| made).copied()
    }

    /// Gives the travellers their places, and them and the run their saved variables.
    pub(crate) fn finish(&self, State { world, behaviors, heap, .. }: &mut State) {
        let members = self.members(world);
        let mut unpacker = Unpacker::new(world, &mut behaviors.store, heap);
        unpacker.restore(None, &self.save.shared, is_saved);
        members.values().for_each(|&(object, traveller)| unpacker.restore_on(object, &traveller.variables, is_saved));
        for &(object, traveller) in members.values() {
            if let Some(Seat { position: [x, y], rotation, scale: [width, height], enabled, .. }) = traveller.seat {
                world.set_fields(object, 0, &[x, y, rotation, width, height]);
                world.set(object, Property::Enabled, Datum::Bool(enabled)).ok();
            }
        }
    }
}

fn build(state: &mut State, party: &Party) -> Option<(TreeId, Vec<ObjectKey>)> {
    let State { game, world, behaviors, heap, .. } = state;
    let tree = match party.spawned {
        true => TreeId::Asset(game.find(AssetKind::Object, &party.origin)?),
        false => TreeId::Scene(game.find(AssetKind::Scene, &party.origin)?),
    };
    let (objects, gone) = (&game.tree(tree).objects, FxHashSet::from_iter(&party.gone));
    let mut wanted = Vec::with_capacity(objects.len());
    for object in objects.iter() {
        let is_seated = party.members.get(&object.id).is_some_and(|member| member.seat.is_some());
        wanted.push(is_seated || object.parent.is_some_and(|it| wanted[it as usize]) && !gone.contains(&object.id));
    }
    let count = wanted.iter().filter(|&&it| it).count();
    if count == 0 || world.owners.count() + count > game.pack().settings.max_objects as usize {
        return None;
    }
    let mut made = Vec::new();
    Builder { world, behaviors, heap, tree, made: &mut made }.create(|object| wanted[object], None);
    Some((tree, made))
}
