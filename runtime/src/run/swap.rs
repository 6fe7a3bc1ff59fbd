//! Leaving one scene for the next, and restarting. [`keep`] has the rules; this applies them to the world.

use glam::DVec2;
use spindle_formats::{AssetKind, Place, pack};

use super::Run;
use super::tick::Phase;
use crate::agenda::{Delivery, Hearing};
use crate::build::Builder;
use crate::checkpoints::Checkpoints;
use crate::game::TreeId;
use crate::keep::{self, Fate, Present, Traveller};
use crate::overlaps::Overlaps;
use crate::physics::Physics;
use crate::rooms::{self, Rooms};
use crate::saving::Homecoming;
use crate::scenes::Destination;
use crate::state::State;
use crate::time::Time;
use crate::world::{ObjectKey, Pose, World};

impl Run {
    /// Chooses the travellers, and dooms all else.
    pub(super) fn unload(&mut self, next: u32) -> Phase {
        let world = &mut self.state.world;
        let present = |&object: &ObjectKey| Present {
            parent: world.parent(object).and_then(|parent| world.index(parent)),
            keep: world.record(object).is_some_and(|record| record.keep_on_scene_load),
        };
        let travels = keep::travellers(&world.owners.keys().iter().map(present).collect::<Vec<_>>());
        self.state.rooms.begin_leaving(|it| world.is_valid(it) && world.index(it).is_some_and(|index| !travels[index]));
        for index in (0..travels.len()).filter(|&index| !travels[index]) {
            world.doom(world.owners.keys()[index]);
        }
        self.state.scenes.unloading = Some(world.created());
        self.state.settle();
        Phase::Unload { told: 0, next }
    }

    /// Removes what has heard that it goes, and what has been spawned since.
    pub(super) fn tear_down(&mut self, next: u32) -> Phase {
        let state = &mut self.state;
        rooms::leave(state);
        let (world, last) = (&mut state.world, state.scenes.unloading.take().unwrap_or(0));
        let stays = |world: &World, object| world.is_valid(object) && world.number(object) <= last;
        let (travellers, leaving): (Vec<_>, Vec<_>) = world.keys().partition(|&object| stays(world, object));
        for &key in &travellers {
            if world.parent(key).is_some_and(|parent| !stays(world, parent)) {
                world.set_parent(key, None).ok();
            }
            // Noted now, while its record is at hand: travellers may lie far apart in memory.
            self.travellers.extend(traveller(world, key, TreeId::Scene(next)).map(|traveller| (key, traveller)));
        }
        state.physics.leave_scene(world, &travellers);
        state.remove(&leaving);
        state.time.lift_pause();
        Phase::Build { next }
    }

    pub(super) fn restart(&mut self, scene: Option<u32>) -> Phase {
        self.clear();
        self.arrive(scene.unwrap_or(self.state.scenes.first), None)
    }

    /// Restarts into the saved game that has been read.
    pub(super) fn resume(&mut self) -> Phase {
        let Some((save, _)) = self.state.saves.loading.take() else { return self.restart(None) };
        self.clear();
        let state = &mut self.state;
        let scene = state.game.find(AssetKind::Scene, &save.scene);
        state.scenes.heading = scene.map(|scene| Destination::named(&state.game, scene, &save.entrance));
        let scene = scene.unwrap_or_else(|| {
            let cause = format!("the saved game is in `{}`, which is gone, so it goes on at the start", save.scene);
            state.outbox.problem(Place::default().warning(cause));
            state.scenes.first
        });
        (state.rooms, state.saves.seconds_before) = (Rooms::from_save(&state.game, &save.remembered), save.seconds);
        let homecoming = Homecoming::begin(state, save);
        let world = &state.world;
        self.travellers
            .extend(world.keys().filter_map(|key| Some((key, traveller(world, key, TreeId::Scene(scene))?))));
        self.arrive(scene, Some(homecoming))
    }

    /// Ends all that a restart does not spare.
    fn clear(&mut self) {
        let state = &mut self.state;
        state.remove(&state.world.keys().collect::<Vec<_>>());
        state.world.restart();
        state.physics = Physics::default();
        state.overlaps = Overlaps::new(&state.game);
        state.animations.restart();
        state.sounds.restart();
        state.visuals.restart();
        state.checkpoints = Checkpoints::default();
        state.behaviors.restart(&state.game);
        state.time = Time::new(state.game.pack().settings.ticks_per_second);
        (state.rooms, state.saves.loading, state.saves.seconds_before) = (Rooms::default(), None, 0.0);
    }

    /// Builds a scene in front of the objects that there are, which are the travellers.
    pub(super) fn arrive(&mut self, scene: u32, mut homecoming: Option<Homecoming>) -> Phase {
        self.moment += 2;
        let (state, tree) = (&mut self.state, TreeId::Scene(scene));
        let game = state.game.clone();
        let objects = &game.tree(tree).objects;
        state.scenes.current = scene;
        state.scenes.entrance = state.scenes.heading.take().and_then(|destination| destination.entrance);
        state.world.enter_groups(game.tree(tree));
        state.directory.forget();

        let (keys, travellers): (Vec<_>, Vec<_>) = self.travellers.drain(..).unzip();
        let mut fates = keep::fates(&travellers, &game.survey(tree).stored);
        state.rooms.leave_out(&game, scene, &mut fates);
        let stand_in =
            |object: usize| if let Fate::ReplacedBy(index) = fates[object] { Some(keys[index]) } else { None };

        let State { world, behaviors, heap, scratch, .. } = state;
        let luggage = behaviors.release(world);
        let mut builder = Builder { world, behaviors, heap, tree, made: &mut scratch.made };
        builder.create(|object| fates[object] == Fate::Built, None);
        builder.behaviors.adopt(builder.world, &luggage);
        builder.connect(stand_in);
        let made = std::mem::take(&mut state.scratch.made);
        homecoming.iter_mut().for_each(|it| it.connect(state, |object| stand_in(object).unwrap_or(made[object])));
        rooms::recall(state, made.iter().copied().chain(homecoming.iter().flat_map(Homecoming::objects)));
        homecoming.inspect(|homecoming| homecoming.finish(state));
        let entrance =
            state.scenes.entrance.map(|it| rooms::enter(&mut state.world, game.tree(tree), it, made[it as usize]));
        state.scratch.made = made;
        state.world.reorder_figures();
        state.visuals.enter_scene(&state.world);
        crate::camera::forget(&mut state.world);
        state.animations.enter_scene(&game, scene, |object| stand_in(object).unwrap_or(state.scratch.made[object]));
        state.agenda.now.push_back(Delivery::StartScene);

        // What was caused during the swap comes after the start of the scene's own objects.
        state.agenda.collect_messages(&mut state.behaviors.store);
        let waiting = std::mem::take(&mut state.agenda.later);
        state.settle();
        state.overlaps.enter_scene(&state.world);
        state.agenda.promote(&state.world);
        state.agenda.later.extend(waiting);
        state.agenda.promote(&state.world);
        greet(state, &keys, &keep::places_taken(&travellers, &fates), objects, entrance);
        for (index, object) in objects.iter().enumerate() {
            if let Some(name) = stand_in(index).and_then(|traveller| state.world.name(traveller)) {
                let scene = &game.tree(tree).id;
                state
                    .outbox
                    .note(format_args!("Left `{}` out of `{scene}`: the kept `{name}` stands in for it", object.name));
            }
        }
        Phase::Arrive
    }
}

fn traveller(world: &World, key: ObjectKey, next: TreeId) -> Option<Traveller> {
    let (source, asset) = world.record(key).map(|it| (it.source, it.asset()))?;
    let home = (source.tree == next).then_some(source.index as usize);
    Some(Traveller { top_level: world.parent(key).is_none(), asset, home })
}

/// Has the travellers hear `On scene loaded`, each with its entrance or the place of the object that it stands in for.
fn greet(
    state: &mut State,
    travellers: &[ObjectKey],
    taken: &[Option<usize>],
    objects: &[pack::Object],
    entrance: Option<DVec2>,
) {
    let Some(event) = state.game.event("on_scene_loaded.out", "") else { return };
    let mut poses: Vec<Pose> = Vec::with_capacity(objects.len());
    for object in objects {
        let pose = Pose::stored(object);
        poses.push(object.parent.map_or(pose, |parent| poses[parent as usize].then(&pose)));
    }
    for (&traveller, taken) in
        travellers.iter().zip(taken).filter(|&(&it, _)| state.behaviors.store.first_on(it).is_some())
    {
        let pose = taken.map(|object| poses[object]).or_else(|| state.world.world_pose(traveller));
        let entrance = entrance.filter(|_| rooms::uses_entrances(&state.world, traveller));
        let [x, y] = entrance.unwrap_or(pose.unwrap_or(Pose::ORIGIN).position).to_array().map(f64::to_bits);
        state.agenda.tell(traveller, Some(event), Hearing::Active, &[taken.is_some().into(), x, y]);
    }
}
