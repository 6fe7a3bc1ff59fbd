//! Where objects are in the world, now and between two ticks, and what they take from those above them.

use glam::{DAffine2, DMat2, DVec2, Vec2};
use slotmap::{Key, SecondaryMap};
use spindle_formats::Color;

use super::order::Depth;
use crate::world::{Figure, ObjectKey, Pose, World};

/// An object as it is in the world, with all that is above it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub pose: Pose,
    pub opacity: f32,
    pub flash: Color,
    /// The y that a layer with y sorting goes by.
    pub sort_y: f64,
}

/// What a parent passes down.
#[derive(Clone, Copy, Debug)]
struct Above {
    survey: u64,
    place: Place,
    direction: DVec2,
    /// The band on which its children are sorted with it.
    holds: Option<u32>,
}

/// The parents that have been worked out: each once in a survey, however many objects hang below it.
#[derive(Debug, Default)]
pub(super) struct Parents {
    surveys: u64,
    known: SecondaryMap<ObjectKey, Above>,
    path: Vec<ObjectKey>,
}

/// One look at a world that does not change meanwhile.
pub(super) struct Survey<'a> {
    world: &'a World,
    columns: [&'a [u64]; 5],
    parents: &'a mut Parents,
}

impl Parents {
    pub(super) fn survey<'a>(&'a mut self, world: &'a World) -> Survey<'a> {
        self.surveys += 1;
        let rows = world.owners.keys().len();
        Survey { world, columns: [0, 1, 2, 3, 4].map(|field| &world.owners.column(field)[..rows]), parents: self }
    }
}

impl Survey<'_> {
    #[inline(always)]
    pub(super) fn place(&mut self, figure: &Figure) -> Place {
        let own = self.own(figure.key, figure.clearness, figure.flash);
        if figure.parent.is_null() { own } else { self.above(figure.parent).pass(own, figure.band) }
    }

    /// An object as if it were at the top level.
    #[inline(always)]
    fn own(&self, key: ObjectKey, opacity: f32, flash: Color) -> Place {
        let index = self.world.index(key).unwrap_or_default();
        let field = |field: usize| f64::from_bits(self.columns[field][index]);
        let pose = Pose {
            position: DVec2::new(field(0), field(1)),
            rotation: field(2),
            scale: DVec2::new(field(3), field(4)),
        };
        Place { pose, opacity, flash, sort_y: pose.position.y }
    }

    #[inline]
    fn above(&mut self, parent: ObjectKey) -> &Above {
        if self.parents.known.get(parent).is_none_or(|known| known.survey != self.parents.surveys) {
            self.work_out(parent);
        }
        &self.parents.known[parent]
    }

    /// From the top down to `parent`, as far as they are not known yet.
    #[inline(never)]
    fn work_out(&mut self, parent: ObjectKey) {
        let (world, survey) = (self.world, self.parents.surveys);
        let Parents { known, path, .. } = &mut *self.parents;
        path.extend(world.lineage(parent).take_while(|&key| known.get(key).is_none_or(|it| it.survey != survey)));
        while let Some(key) = self.parents.path.pop() {
            let (veil, band) = (world.veil(key), band_of(world, key));
            let own = self.own(key, veil.clearness(), veil.flash);
            let place = world.parent(key).map_or(own, |parent| self.parents.known[parent].pass(own, band));
            let holds = (!veil.sort_children).then_some(band);
            self.parents.known.insert(key, Above { survey, place, direction: heading(place.pose.rotation), holds });
        }
    }
}

impl Above {
    #[inline]
    fn pass(&self, own: Place, band: u32) -> Place {
        let Place { pose, opacity, flash, sort_y } = self.place;
        let pose = pose.then_along(self.direction, &own.pose);
        Place {
            pose,
            opacity: opacity * own.opacity,
            flash: if own.flash.0[3] > flash.0[3] { own.flash } else { flash },
            sort_y: if self.holds == Some(band) { sort_y } else { pose.position.y },
        }
    }
}

fn band_of(world: &World, key: ObjectKey) -> u32 {
    world.record(key).map_or(0, |record| Depth::band(world.game(), record))
}

/// The object whose y decides for this one: the highest above it that keeps its children together on their layer.
pub(super) fn sorted_with(world: &World, key: ObjectKey) -> ObjectKey {
    let holds = |&above: &ObjectKey| !world.veil(above).sort_children && band_of(world, above) == band_of(world, key);
    world.lineage(key).skip(1).take_while(holds).last().unwrap_or(key)
}

/// Where an object was when it was last captured.
#[derive(Clone, Copy, Debug)]
struct Trace {
    position: DVec2,
    rotation: f32,
    scale: Vec2,
    /// The low bits of the capture's number, and the object's count of teleports.
    stamp: u32,
}

/// Where the objects that were seen were at one moment.
#[derive(Debug, Default)]
pub(super) struct Traces {
    number: u32,
    traces: SecondaryMap<ObjectKey, Trace>,
}

impl Traces {
    pub(super) fn fill(&mut self, mut survey: Survey) {
        self.number = self.number.wrapping_add(1);
        for figure in survey.world.figures() {
            let Pose { position, rotation, scale } = survey.place(figure).pose;
            let rotation = within_half_a_turn(rotation) as f32;
            self.traces
                .insert(figure.key, Trace { position, rotation, scale: scale.as_vec2(), stamp: self.stamp(figure) });
        }
    }

    #[inline(always)]
    fn stamp(&self, figure: &Figure) -> u32 {
        self.number << u8::BITS | u32::from(figure.jumps)
    }

    /// The pose that is `back` of the way from where a figure is `now` to where it was.
    #[inline(always)]
    pub(super) fn blended(&self, figure: &Figure, now: Pose, back: f64) -> Pose {
        let Some(then) = self.traces.get(figure.key).filter(|then| then.stamp == self.stamp(figure)) else {
            return now;
        };
        let mut pose = Pose { position: now.position + (then.position - now.position) * back, ..now };
        if then.rotation != now.rotation as f32 {
            pose.rotation += within_half_a_turn(f64::from(then.rotation) - now.rotation) * back;
        }
        // A sprite that is mirrored to face the other way does not shrink through nothing.
        if then.scale != now.scale.as_vec2() && (now.scale * then.scale.as_dvec2()).min_element() >= 0.0 {
            pose.scale = now.scale.lerp(then.scale.as_dvec2(), back);
        }
        pose
    }
}

/// Added to a number, it rounds that to a whole one, which is then the sum's low bits. Many processors have no
/// instruction to round with.
const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

#[inline(always)]
pub(super) fn within_half_a_turn(degrees: f64) -> f64 {
    degrees - (degrees * (1.0 / 360.0) + ROUNDER - ROUNDER) * 360.0
}

/// The direction of an angle in degrees, to a millionth, and exact for right angles. It is several times as quick as
/// the world's, which must be right to the last bit.
#[inline(always)]
pub(super) fn heading(degrees: f64) -> DVec2 {
    const QUARTERS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    /// The series of the cosine, and of the sine over its angle, in the angle's square.
    const TERMS: [DVec2; 4] = [
        DVec2::new(1.0 / 40_320.0, 1.0 / 362_880.0),
        DVec2::new(-1.0 / 720.0, -1.0 / 5040.0),
        DVec2::new(1.0 / 24.0, 1.0 / 120.0),
        DVec2::new(-1.0 / 2.0, -1.0 / 6.0),
    ];
    let quarters = degrees * (1.0 / 90.0) + ROUNDER;
    let angle = (degrees - (quarters - ROUNDER) * 90.0).to_radians();
    let square = angle * angle;
    let series = (((TERMS[0] * square + TERMS[1]) * square + TERMS[2]) * square + TERMS[3]) * square + 1.0;
    QUARTERS[quarters.to_bits() as usize % 4].rotate(series * DVec2::new(1.0, angle))
}

/// From the pixels of what has this pose to the world's.
#[inline(always)]
pub(super) fn transform(Pose { position, rotation, scale }: Pose) -> DAffine2 {
    let x = if rotation == 0.0 { DVec2::X } else { heading(rotation) };
    DAffine2::from_mat2_translation(DMat2::from_cols(x * scale.x, x.perp() * scale.y), position)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::direction;

    #[test]
    fn a_heading_is_the_worlds_direction_to_a_millionth_and_exactly_at_right_angles() {
        for degrees in (-4000..4000).map(|step| f64::from(step) * 0.37).chain([1e9 + 0.5]) {
            assert!(heading(degrees).distance(direction(degrees)) < 1e-6, "{degrees}");
        }
        for degrees in (-9..9).map(|quarters| f64::from(quarters) * 90.0) {
            assert_eq!(heading(degrees), direction(degrees));
        }
    }
}
