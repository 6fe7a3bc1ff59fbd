//! What is only there to be seen: particles, flashes, shakes and fades.
//!
//! It is part of the run, so that a clone or a rewind shows the same picture. But no graph can read any of it, and it
//! draws on no behavior's random numbers, so it never changes a result and is no part of the state hash.

mod nodes;
mod particles;
mod screen;

use glam::DVec2;
use spindle_formats::Color;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) use nodes::nodes;
pub(crate) use particles::{Cloud, Emitter, Puff};

use crate::state::State;
use crate::world::{Components, ObjectKey, World};
use particles::Particles;
use screen::{Fade, Shake};

#[derive(Clone, Debug, Default)]
pub(crate) struct Visuals {
    pub particles: Particles,
    flashes: Components<Flash>,
    pub shake: Shake,
    pub fade: Fade,
    /// The screen's flash, which lies in front of its fade.
    pub glare: Fade,
    /// What a graph has asked of the window since the player last looked.
    pub fullscreen: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Flash {
    color: Color,
    seconds: f64,
    age: f64,
}

/// Four numbers from -1 to 1 that depend on nothing but these two.
pub(crate) fn scatter(seed: u64, number: u64) -> [DVec2; 2] {
    let [a, b, c, d] = bytemuck::cast(xxh3_64_with_seed(&number.to_le_bytes(), seed));
    [[a, b], [c, d]].map(|halves: [i16; 2]| (DVec2::from(halves.map(f64::from)) + 0.5) / 32_768.0)
}

/// Moves all on by a tick.
pub(crate) fn advance(State { visuals, world, time, behaviors, .. }: &mut State) {
    visuals.particles.advance(world, time, behaviors.seed);
    for row in (0..visuals.flashes.len()).rev() {
        let Some((object, &Flash { color: Color(mut color), seconds, age })) = visuals.flashes.at(row) else {
            continue;
        };
        color[3] = (f64::from(color[3]) * (1.0 - age / seconds)).round() as u8;
        world.set_flash(object, Color(color));
        if color[3] == 0 {
            visuals.flashes.remove(object);
        } else {
            visuals.flashes.entry(object).age += world.pace(object).map_or(0.0, |clock| time.delta(clock));
        }
    }
}

impl Visuals {
    /// For objects that are about to leave the world.
    pub(crate) fn remove(&mut self, world: &World, objects: &[ObjectKey], seed: u64) {
        if world.parts.emitters.len() + self.flashes.len() > 0 {
            for &object in objects {
                self.flashes.remove(object);
                self.particles.abandon(world, object, seed);
            }
        }
    }

    /// Ends what belonged to the last scene's world. A fade goes on.
    pub(crate) fn enter_scene(&mut self, world: &World) {
        self.particles.enter_scene(world);
        self.shake = Shake::default();
    }

    /// About how much memory a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        let clouds =
            self.particles.clouds.iter().map(|(_, it)| it).chain(self.particles.strays.iter().map(|it| &it.cloud));
        clouds.map(|cloud| size_of::<Cloud>() + cloud.puffs.len() * size_of::<Puff>()).sum()
    }

    pub(crate) fn restart(&mut self) {
        *self = Self { fullscreen: self.fullscreen, ..Self::default() };
    }
}
