//! Emitters, and the record of what they have emitted.
//!
//! No particle is stored or moved. An emitter notes one puff for each tick in which it emits, and the picture works out
//! where each particle is from its puff, its number and its age. A tick so costs the same for ten particles as for ten
//! thousand, and so does a clone of the run.

use std::collections::VecDeque;

use glam::{DVec2, Mat2};
use spindle_formats::Color;
use spindle_formats::drawing::{Blend, LONGEST_PARTICLE_LIFE, MOST_PARTICLES};
use spindle_vm::Clock;

use crate::picture::Depth;
use crate::time::Time;
use crate::world::{AssetIndex, Components, ObjectKey, Pose, World};

/// How many emitters that are gone can have particles left. Past that, an emitter's particles go with it.
const MOST_STRAYS: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Emitter {
    pub emitting: bool,
    pub rate: f64,
    pub burst: i64,
    pub prewarm: bool,
    pub lifetime: f64,
    pub lifetime_variation: f64,
    pub area: DVec2,
    pub direction: f64,
    pub spread: f64,
    pub speed: f64,
    pub speed_variation: f64,
    pub gravity: DVec2,
    pub damping: f64,
    pub spin: f64,
    pub align: bool,
    pub local: bool,
    pub image: AssetIndex,
    pub columns: i64,
    pub rows: i64,
    pub round: bool,
    pub size: f64,
    pub size_variation: f64,
    pub end_scale: f64,
    pub color: Color,
    pub end_color: Color,
    pub fade_in: f64,
    pub fade_out: f64,
    pub blend: Blend,
}

impl Emitter {
    /// How long a particle lives at most, whatever a graph has set.
    pub(crate) fn longest_life(&self) -> f64 {
        if self.lifetime > 0.0 { self.lifetime.min(LONGEST_PARTICLE_LIFE) } else { 0.0 }
    }

    /// How many particles it emits in some seconds.
    fn yield_in(&self, seconds: f64) -> f64 {
        let count = self.rate * seconds;
        if self.emitting && count > 0.0 { count.min(MOST_PARTICLES.into()) } else { 0.0 }
    }
}

/// Particles that were born evenly over a stretch of time and of the emitter's way, or all at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Puff {
    /// When the last was, on its cloud's clock, and how long they took.
    pub born: f64,
    pub seconds: f32,
    /// Where the emitter was in the world before the first and at the last, and how it was turned and stretched.
    pub way: [DVec2; 2],
    pub axes: Mat2,
    /// The emitter's then, so that aiming it does not turn what has left it.
    pub direction: f32,
    pub speed: f32,
    /// The number of the first among all of its cloud.
    pub first: u32,
    pub count: u32,
}

/// The particles of one emitter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cloud {
    pub seed: u64,
    /// In seconds, with how far it went on in the last tick.
    pub clock: f64,
    pub delta: f64,
    /// The oldest first.
    pub puffs: VecDeque<Puff>,
    pub emitted: u32,
    /// The part of a particle that the rate has asked for since the last whole one.
    owed: f64,
    /// Where the emitter was in the last tick, with its count of teleports.
    last: Option<(DVec2, u8)>,
}

/// The particles of an emitter that is gone.
#[derive(Clone, Debug)]
pub(crate) struct Stray {
    pub emitter: Emitter,
    pub cloud: Cloud,
    pub pose: Pose,
    pub band: u32,
    pub z: i32,
    pub opacity: f32,
    pace: Clock,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Particles {
    pub clouds: Components<Cloud>,
    pub strays: Vec<Stray>,
    /// The emitters that may have particles to make or to show. The clocks of the others stand still.
    busy: Components<()>,
}

impl Cloud {
    /// Notes particles that were born over the last `seconds`, while the emitter came `from` somewhere to `pose`.
    fn emit(&mut self, emitter: &Emitter, count: u32, seconds: f64, from: DVec2, pose: &Pose) {
        let count = count.min(MOST_PARTICLES);
        if count > 0 {
            self.puffs.push_back(Puff {
                born: self.clock,
                seconds: seconds as f32,
                way: [from, pose.position],
                axes: pose.affine().matrix2.as_mat2(),
                direction: emitter.direction as f32,
                speed: emitter.speed as f32,
                first: self.emitted,
                count,
            });
            self.emitted = self.emitted.wrapping_add(count);
            self.prune(emitter);
        }
    }

    /// Forgets the puffs that no frame between the last two ticks can show.
    fn prune(&mut self, emitter: &Emitter) {
        let (oldest, emitted) = (self.clock - self.delta - emitter.longest_life(), self.emitted);
        let is_over = |it: &mut Puff| it.born < oldest || emitted.wrapping_sub(it.first) - it.count >= MOST_PARTICLES;
        while self.puffs.pop_front_if(is_over).is_some() {}
    }

    fn age(&mut self, emitter: &Emitter, delta: f64) {
        (self.clock, self.delta) = (self.clock + delta, delta);
        self.prune(emitter);
    }
}

impl Particles {
    /// An object's cloud, which begins with its burst when it is first asked for. None without an emitter.
    fn cloud<'a>(&mut self, world: &'a World, object: ObjectKey, seed: u64) -> Option<(&mut Cloud, &'a Emitter, Pose)> {
        let (emitter, pose) = (world.parts.emitters.get(object)?, world.world_pose(object)?);
        let is_new = self.clouds.get(object).is_none();
        let cloud = self.clouds.entry(object);
        if is_new {
            cloud.seed = seed.rotate_left(32) ^ world.number(object);
            let before = if emitter.prewarm { emitter.longest_life() } else { 0.0 };
            cloud.emit(emitter, emitter.yield_in(before) as u32, before, pose.position, &pose);
            cloud.emit(emitter, emitter.burst.clamp(0, MOST_PARTICLES.into()) as u32, 0.0, pose.position, &pose);
        }
        Some((cloud, emitter, pose))
    }

    /// Emits at once, `offset` from the object in the world. None without an emitter.
    pub(super) fn burst(
        &mut self,
        world: &World,
        object: ObjectKey,
        seed: u64,
        count: u32,
        offset: DVec2,
    ) -> Option<()> {
        self.busy.entry(world.parts.emitters.get(object).map(|_| object)?);
        let (cloud, emitter, pose) = self.cloud(world, object, seed)?;
        let position = pose.position + offset;
        cloud.emit(emitter, count, 0.0, position, &Pose { position, ..pose });
        Some(())
    }

    pub(super) fn advance(&mut self, world: &mut World, time: &Time, seed: u64) {
        self.strays.retain_mut(|stray| {
            stray.cloud.age(&stray.emitter, time.delta(stray.pace));
            !stray.cloud.puffs.is_empty()
        });
        for object in world.retuned.drain(..).filter(|&it| world.parts.emitters.get(it).is_some()) {
            self.busy.entry(object);
        }
        for row in (0..self.busy.len()).rev() {
            let Some((object, ())) = self.busy.at(row) else { continue };
            if self.advance_one(world, time, object, seed).is_none() {
                self.clouds.get_mut(object).into_iter().for_each(|cloud| cloud.last = None);
                self.busy.remove(object);
            }
        }
    }

    /// None if it has nothing more to do.
    fn advance_one(&mut self, world: &World, time: &Time, object: ObjectKey, seed: u64) -> Option<()> {
        let (pace, jumps) = (world.pace(object)?, world.record(object)?.jumps);
        let (cloud, emitter, pose) = self.cloud(world, object, seed)?;
        let last = cloud.last.replace((pose.position, jumps)).filter(|last| last.1 == jumps);
        cloud.age(emitter, time.delta(pace));
        let due = cloud.owed + emitter.yield_in(cloud.delta);
        cloud.owed = due.fract();
        cloud.emit(emitter, due as u32, cloud.delta, last.map_or(pose.position, |(from, _)| from), &pose);
        (emitter.yield_in(1.0) > 0.0 || !cloud.puffs.is_empty()).then_some(())
    }

    /// Lets the particles of an object that is about to go live out their lives.
    pub(super) fn abandon(&mut self, world: &World, object: ObjectKey, seed: u64) {
        self.busy.remove(object);
        let Some((_, emitter, pose)) = self.cloud(world, object, seed) else { return };
        let Some((cloud, record)) = self.clouds.remove(object).zip(world.record(object)) else { return };
        if record.effective.enabled && !cloud.puffs.is_empty() && self.strays.len() < MOST_STRAYS {
            self.strays.push(Stray {
                emitter: emitter.clone(),
                cloud,
                pose,
                band: Depth::band(world.game(), record),
                z: Depth::z(record),
                opacity: world.lineage(object).map(|above| world.veil(above).clearness()).product(),
                pace: if record.effective.runs_while_paused { Clock::Real } else { Clock::Game },
            });
        }
    }

    /// What was left behind in the world goes with its scene.
    pub(super) fn enter_scene(&mut self, world: &World) {
        self.strays.clear();
        for (object, cloud) in self.clouds.iter_mut() {
            cloud.last = None;
            if world.parts.emitters.get(object).is_none_or(|emitter| !emitter.local) {
                cloud.puffs.clear();
            }
        }
    }
}
