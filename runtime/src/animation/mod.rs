//! Animations and tweens: what is playing, and the phase of the tick that moves it on.
//!
//! Both hold their objects by key, so a traveller's run on without being told of the swap. Flows that wait for one are
//! let go only in [`advance`], once a tick: two flows that keep replacing each other's tween then take turns, rather
//! than keep the tick from ending.

pub(crate) mod easing;
mod nodes;
mod playback;
mod roster;
mod timeline;
mod tween;

use std::collections::BTreeSet;
use std::sync::Arc;

use slotmap::Key;
use spindle_formats::animation::{FASTEST, Target};
use spindle_vm::{Clock, InstanceKey, StateHasher, Trouble};

pub(crate) use nodes::{events, nodes};

use crate::agenda::{Delivery, Hearing};
use crate::game::Game;
use crate::nodes::Signal;
use crate::state::State;
use crate::world::{AssetIndex, ObjectKey, World};
use playback::{Playback, Stage, Targets, Warned};
use roster::{Entry, Owner, Roster, Waiter};
use timeline::{Ruler, Timeline};
use tween::Tween;

/// How many markers one animation can pass in a tick and have them heard.
const MOST_MARKERS: usize = 10_000;

/// The component that starts an object's first animation, and sets the speed of all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Animator {
    pub autoplay: AssetIndex,
    pub speed: f64,
    started: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Animations {
    ruler: Ruler,
    /// One for each of the pack's animations.
    timelines: Arc<[Timeline]>,
    playbacks: Roster<Playback>,
    tweens: Roster<Tween>,
    /// The animations of the current scene by their index, each with its rows' objects as they were when it was built.
    of_scene: Vec<(u32, Targets)>,
    /// The flows whose animation or tween has ended.
    released: Vec<Waiter>,
    /// Counts the flows that have waited, which gives each its signal.
    waits: i64,
    warned: Warned,
}

impl Animations {
    pub(crate) fn new(game: &Game) -> Self {
        let ruler = Ruler::new(game.pack().settings.ticks_per_second);
        Self {
            ruler,
            timelines: game.pack().animations.iter().map(|animation| Timeline::new(animation, game, ruler)).collect(),
            playbacks: Roster::default(),
            tweens: Roster::default(),
            of_scene: Vec::new(),
            released: Vec::new(),
            waits: 0,
            warned: BTreeSet::new(),
        }
    }

    /// After a hot swap, finds the events of the markers anew.
    pub(crate) fn rehear(&mut self, game: &Game) {
        self.timelines = Self::new(game).timelines;
    }

    /// Ends the last scene's animations, and finds the objects of this one's. `find` takes an index in the scene.
    pub(crate) fn enter_scene(&mut self, game: &Game, scene: u32, find: impl Fn(usize) -> ObjectKey) {
        self.playbacks.end_where(Owner::Scene, |_| true, &mut self.released);
        let target = |target: &Target| if let &Target::InScene(it) = target { find(it as usize) } else { Key::null() };
        let animations = (0..).zip(&game.pack().animations).filter(|(_, animation)| animation.scene == Some(scene));
        self.of_scene =
            animations.map(|(index, it)| (index, it.rows.iter().map(|row| target(&row.target)).collect())).collect();
    }

    /// Ends an object's animations and tweens.
    pub(crate) fn remove(&mut self, object: ObjectKey) {
        self.playbacks.end_where(Owner::Object(object), |_| true, &mut self.released);
        self.tweens.end_where(Owner::Object(object), |_| true, &mut self.released);
    }

    /// Forgets the flows that waited, once all objects are removed.
    pub(crate) fn restart(&mut self) {
        self.playbacks = Roster::default();
        self.released.clear();
        self.waits = 0;
    }

    /// Begins an animation anew, in place of the one on its channel, and gives its rows their first values.
    fn begin(&mut self, stage: &mut Stage, owner: Owner, index: u32, speed: f64) -> Result<Entry, Trouble> {
        let animations = &stage.game.pack().animations;
        let animation = &animations[index as usize];
        let targets = match owner {
            Owner::Object(object) => stage.targets_below(object, index, &mut self.warned),
            Owner::Scene => {
                let found = self.of_scene.binary_search_by_key(&index, |(index, _)| *index);
                let elsewhere = |_| Trouble::Warning(format!("`{}` belongs to another scene", animation.id).into());
                self.of_scene[found.map_err(elsewhere)?].1.clone()
            }
        };
        let makes_way = |other: &Playback| match owner {
            Owner::Object(_) => animations[other.animation as usize].channel == animation.channel,
            Owner::Scene => other.animation == index,
        };
        self.playbacks.end_where(owner, makes_way, &mut self.released);
        let timeline = &self.timelines[index as usize];
        let head = timeline.start(speed * owner_speed(stage.world, owner) < 0.0);
        let playback = Playback { animation: index, head, speed, paused: false, targets };
        playback.pose(timeline, stage, &mut self.warned);
        Ok(self.playbacks.add(owner, playback))
    }

    fn playing(&self, owner: Owner, animation: u32) -> Option<Entry> {
        self.playbacks.find(owner, |playback| playback.animation == animation)
    }

    /// A new wait for the flow of `instance`, if it is to `wait`.
    fn waiter(&mut self, instance: InstanceKey, wait: bool) -> (Option<Waiter>, Signal) {
        self.waits += i64::from(wait);
        let waiter = wait.then_some(Waiter { instance, signal: self.waits });
        (waiter, Signal(waiter.map_or(0, |waiter| waiter.signal)))
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        self.playbacks.hash(world, hasher, |playback, hasher| playback.hash(world, hasher));
        self.tweens.hash(world, hasher, Tween::hash);
        self.of_scene.iter().flat_map(|(_, targets)| targets).for_each(|&target| hasher.int(world.number(target)));
        world.keys().filter_map(|key| world.parts.animators.get(key)).for_each(|it| hasher.bool(it.started));
        Waiter::hash_all(&self.released, hasher);
        hasher.int(self.waits as u64);
    }
}

fn owner_speed(world: &World, owner: Owner) -> f64 {
    let Owner::Object(object) = owner else { return 1.0 };
    world.parts.animators.get(object).map_or(1.0, |animator| animator.speed.clamp(-FASTEST, FASTEST))
}

/// Whether an object has an animator that [`start_object`] has yet to see.
pub(crate) fn is_unstarted(world: &World, object: ObjectKey) -> bool {
    world.parts.animators.get(object).is_some_and(|animator| !animator.started)
}

/// Begins an object's autoplay, once, unless a graph has already played something on that channel.
pub(crate) fn start_object(state: &mut State, object: ObjectKey) {
    let State { game, world, behaviors, heap, outbox, animations, .. } = state;
    let active = world.is_active(object);
    let Some(animator) = world.parts.animators.get_mut(object).filter(|it| active && !it.started) else { return };
    animator.started = true;
    let Some(index) = animator.autoplay.0 else { return };
    let (owner, of) = (Owner::Object(object), |index: u32| &game.pack().animations[index as usize]);
    if of(index).scene.is_some() {
        let name = world.name(object).unwrap_or_default();
        let message = format!("this is a scene's animation, so it cannot be the autoplay of `{name}`");
        animations.warned.insert((index, None)).then(|| outbox.problem(playback::place(of(index)).warning(message)));
    } else if animations.playbacks.find(owner, |it| of(it.animation).channel == of(index).channel).is_none() {
        animations.begin(&mut Stage { game, world, behaviors, heap, outbox }, owner, index, 1.0).ok();
        state.settle();
    }
}

/// Begins the current scene's animations that have `autoplay`.
pub(crate) fn start_scene(state: &mut State) {
    let State { game, world, behaviors, heap, outbox, animations, .. } = state;
    for at in 0..animations.of_scene.len() {
        let index = animations.of_scene[at].0;
        if game.pack().animations[index as usize].autoplay {
            animations.begin(&mut Stage { game, world, behaviors, heap, outbox }, Owner::Scene, index, 1.0).ok();
        }
    }
    state.settle();
}

/// Moves the animations on by one tick and then the tweens, each in the order they began. What they have passed is put
/// on the agenda, and the flows that waited for those that have ended are made due.
pub(crate) fn advance(state: &mut State) {
    let State { game, world, behaviors, heap, outbox, animations, time, agenda, .. } = state;
    let Animations { ruler, timelines, playbacks, tweens, released, warned, .. } = animations;
    let stage = &mut Stage { game, world, behaviors, heap, outbox };
    let delta = |world: &World, owner| match owner {
        Owner::Scene => time.delta(Clock::Game),
        Owner::Object(object) => world.pace(object).map_or(0.0, |clock| time.delta(clock)),
    };
    let look = |Stage { world, .. }: &Stage, object, playback: &Playback| {
        let frame = playback.targets.first().and_then(|&it| world.parts.sprites.get(it)).map_or(0, |it| it.frame);
        let speed = owner_speed(world, Owner::Object(object));
        Some(frame as u64 ^ speed.to_bits() ^ world.pace(object)? as u64 ^ playback.head.at as u64)
    };
    playbacks.retain((stage, released), look, |stage, owner, playback| {
        let step = ruler.step(delta(stage.world, owner) * playback.speed * owner_speed(stage.world, owner));
        if playback.paused || step == 0 {
            return true;
        }
        let mut tell = |event| match owner {
            Owner::Scene => agenda.now.push_back(Delivery::ToAll(event)),
            Owner::Object(object) => agenda.tell(object, Some(event), Hearing::Awake, &[]),
        };
        let timeline = &timelines[playback.animation as usize];
        let mut markers = timeline.markers(playback.head, step);
        markers.by_ref().take(MOST_MARKERS).for_each(&mut tell);
        if markers.next().is_some() && warned.insert((playback.animation, None)) {
            let place = playback::place(&game.pack().animations[playback.animation as usize]);
            let message = format!("more than {MOST_MARKERS} markers were passed in one tick, and the rest not heard");
            stage.outbox.problem(place.warning(message));
        }
        let finished = playback.advance(timeline, step, stage, warned);
        timeline.on_finished.iter().flatten().copied().filter(|_| finished).for_each(tell);
        !finished
    });
    let look = |stage: &Stage, object, tween: &Tween| Some(stage.world.pace(object)? as u64 ^ tween.elapsed as u64);
    tweens.retain((stage, released), look, |stage, owner, tween| {
        let (step, Owner::Object(object)) = (ruler.step(delta(stage.world, owner)), owner) else { return false };
        step == 0 || !tween.advance(step, object, stage.world)
    });
    for Waiter { instance, signal } in released.drain(..) {
        behaviors.store.signal(instance, signal);
    }
    state.settle();
}
