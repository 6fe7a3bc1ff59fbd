//! Works out where each particle is and how it looks, from its puff, its number and its age.

use glam::{DAffine2, DMat2, DVec2};
use spindle_formats::drawing::MOST_PARTICLES;

use super::draw_list::overlaid;
use super::geometry::{Area, Frame};
use super::pen::Pen;
use super::places::heading;
use super::shapes::Style;
use crate::game::Game;
use crate::state::State;
use crate::visuals::{Cloud, Emitter, Puff, scatter};
use crate::world::ObjectKey;

/// The size of a particle that has neither one of its own nor an image.
const DOT: f64 = 8.0;
/// With less damping than this, dividing by it loses more than leaving it out.
const LEAST_DAMPING: f64 = 0.001;

pub(super) fn draw(state: &State, key: ObjectKey, pen: &mut Pen) {
    if let Some((emitter, cloud)) = state.world.parts.emitters.get(key).zip(state.visuals.particles.clouds.get(key)) {
        draw_cloud(&state.game, emitter, cloud, pen);
    }
}

/// The newest are in front. `pen` is that of the emitter's object.
pub(super) fn draw_cloud(game: &Game, emitter: &Emitter, cloud: &Cloud, pen: &mut Pen) {
    let now = cloud.clock - cloud.delta * pen.lag();
    let sheet = emitter.image.0.map(|image| Frame::whole(image, game.pack().images[image as usize].size));
    let mut pen = pen.blended(emitter.blend);
    let mut pen = if emitter.local { pen } else { pen.in_world() };
    for puff in &cloud.puffs {
        let too_old = cloud.emitted.wrapping_sub(puff.first).saturating_sub(MOST_PARTICLES);
        for nth in too_old..puff.count {
            let along = f64::from(nth + 1) / f64::from(puff.count);
            let age = now - puff.born + f64::from(puff.seconds) * (1.0 - along);
            let number = u64::from(puff.first.wrapping_add(nth)) * 2;
            let dice = [number, number + 1].map(|number| scatter(cloud.seed, number));
            Particle { emitter, puff, along, age, dice }.draw(sheet, &mut pen);
        }
    }
}

#[derive(Clone, Copy)]
struct Particle<'a> {
    emitter: &'a Emitter,
    puff: &'a Puff,
    /// How far into its puff it was born, from 0 to 1.
    along: f64,
    age: f64,
    /// Its own numbers from -1 to 1.
    dice: [[DVec2; 2]; 2],
}

/// From 1 down to 1 less the variation.
fn varied(variation: f64, die: f64) -> f64 {
    1.0 - variation.clamp(0.0, 1.0) * (die + 1.0) / 2.0
}

impl Particle<'_> {
    fn draw(&self, sheet: Option<Frame>, pen: &mut Pen) {
        let (emitter, [_, [DVec2 { x: life, y: size }, _]]) = (self.emitter, self.dice);
        let progress = self.age / (emitter.longest_life() * varied(emitter.lifetime_variation, life));
        if !(0.0..1.0).contains(&progress) {
            return;
        }
        let ramp = |part: f64, length: f64| if part < length { part / length } else { 1.0 };
        let mut pen = pen.faded(ramp(progress, emitter.fade_in) * ramp(1.0 - progress, emitter.fade_out));
        let mut pen = pen.within(
            self.transform(varied(emitter.size_variation, size) * (1.0 + (emitter.end_scale - 1.0) * progress)),
        );
        let color = overlaid(emitter.color, emitter.end_color, progress as f32);
        let width = |own: f64| if emitter.size > 0.0 { emitter.size } else { own };
        match sheet {
            Some(sheet) => {
                let frames = emitter.columns.max(1) as f64 * emitter.rows.max(1) as f64;
                let frame = sheet.cell([emitter.columns, emitter.rows], 0, (progress * frames) as i64);
                pen.image(frame, Area::centered(frame.extent() * (width(frame.extent().x) / frame.extent().x)), color);
            }
            None if emitter.round => pen.ellipse(Area::centered(DVec2::splat(width(DOT))), Style::filled(color)),
            None => pen.fill(Area::centered(DVec2::splat(width(DOT))), color),
        }
    }

    fn transform(&self, scale: f64) -> DAffine2 {
        let (Self { emitter, puff, age, .. }, [[spot, launch], [_, turn]]) = (*self, self.dice);
        let (origin, axes) = match emitter.local {
            true => (DVec2::ZERO, DMat2::IDENTITY),
            false => (puff.way[0].lerp(puff.way[1], self.along), puff.axes.as_dmat2()),
        };
        let speed = f64::from(puff.speed) * varied(emitter.speed_variation, launch.y);
        let velocity = axes * heading(f64::from(puff.direction) + emitter.spread * launch.x / 2.0) * speed;
        // How much of its first velocity is left, how far that has carried it, and how far gravity has.
        let (left, carried, pulled) = if emitter.damping > LEAST_DAMPING {
            let left = libm::exp(-emitter.damping * age);
            let carried = (1.0 - left) / emitter.damping;
            (left, carried, (age - carried) / emitter.damping)
        } else {
            (1.0, age, age * age / 2.0)
        };
        let position = origin + axes * (spot * emitter.area / 2.0) + velocity * carried + emitter.gravity * pulled;
        let x = if emitter.align {
            (velocity * left + emitter.gravity * carried).normalize_or(DVec2::X)
        } else if emitter.spin == 0.0 {
            DVec2::X
        } else {
            heading(turn.x * 180.0 + emitter.spin * turn.y * age)
        } * (scale * axes.determinant().abs().sqrt());
        DAffine2::from_cols(x, x.perp(), position)
    }
}
