//! From a run to a draw list. The picture lives outside the run, so a game that nobody watches pays nothing for it.
//!
//! A frame is one walk over the world's figures. A box or a plain sprite becomes its quad right there; any other object
//! gets a [`Pen`], which each of its components in `coats.rs` draws with.

mod coats;
mod draw_list;
mod geometry;
mod order;
mod particles;
mod pen;
mod places;
mod shapes;
mod sprites;

use glam::Vec2;
use spindle_vm::Clock;

pub(crate) use coats::{Coats, extent};
pub use draw_list::{DrawList, Paint, Quad};
pub(crate) use draw_list::{MOST_QUADS, overlaid};
pub use geometry::{Area, Borders, Flips, Frame};
pub use order::Depth;
pub use pen::Pen;
pub use shapes::Style;
pub(crate) use sprites::Face;

use crate::camera::{Lens, Shot};
use crate::run::Run;
use crate::state::State;
use crate::world::{Figure, Pose, World};
use draw_list::Ink;
use order::Rank;
use pen::Band;
use places::{Parents, Traces, within_half_a_turn};

/// A camera that is no object: the editor's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub center: Vec2,
    pub zoom: f32,
    pub size: Vec2,
}

impl View {
    /// What the game's own camera shows, were it not turned.
    pub fn of(run: &Run) -> Self {
        let Lens { center, zoom, size, .. } = Lens::of(&run.state.world);
        Self { center: center.as_vec2(), zoom: zoom as f32, size: size.as_vec2() }
    }
}

#[derive(Debug, Default)]
pub struct Picture {
    /// The last two moments that were captured, the newer first.
    captured: [Capture; 2],
    easel: Easel,
}

#[derive(Debug, Default)]
struct Capture {
    moment: Option<u64>,
    traces: Traces,
    shot: Option<(Shot, Lens)>,
}

/// All that one frame is made with.
#[derive(Debug, Default)]
struct Easel {
    parents: Parents,
    /// By [`Depth::band`].
    bands: Vec<Band>,
    list: DrawList,
}

/// The real clock, `blend` of the way from the tick before to the last.
fn real_time(state: &State, blend: f64) -> f64 {
    state.time.seconds(Clock::Real) - state.time.delta(Clock::Real) * (1.0 - blend)
}

impl Picture {
    /// Notes where things are. A draw glides from there if it comes one tick later.
    pub fn capture(&mut self, run: &Run) {
        if self.captured[0].moment != Some(run.moment) {
            self.captured.swap(0, 1);
        }
        let (world, capture) = (&run.state.world, &mut self.captured[0]);
        capture.moment = Some(run.moment);
        capture.traces.fill(self.easel.parents.survey(world));
        capture.shot = Shot::current(world).map(|shot| (shot, Lens::of(world)));
    }

    /// What the game's camera sees, `blend` of the way from the tick before to the last. Without a camera, the world's
    /// origin is the top left corner.
    pub fn draw(&mut self, run: &Run, blend: f32) -> &DrawList {
        let (state, world, back) = (&run.state, &run.state.world, 1.0 - f64::from(blend));
        let before = self.captured.iter().find(|it| back > 0.0 && it.moment == run.moment.checked_sub(1));
        let mut lens = Lens::of(world);
        if let Some((_, then)) = before.and_then(|it| it.shot).filter(|&(then, _)| Some(then) == Shot::current(world)) {
            lens.center += (then.center - lens.center) * back;
            lens.zoom += (then.zoom - lens.zoom) * back;
            lens.rotation += within_half_a_turn(then.rotation - lens.rotation) * back;
        }
        lens.center = lens.to_world(lens.size / 2.0 + state.visuals.shake.offset(real_time(state, blend.into())));
        let screen = Band::rigid(Lens::flat(world));
        self.easel.lay_out(world, |parallax| Band::drifting(lens.with_parallax(parallax.into())), screen);
        let list = self.easel.fill(state, lens.size.as_vec2(), before.map(|it| (&it.traces, back)));
        list.scaling = state.game.pack().settings.scaling;
        coats::COVERS.iter().for_each(|cover| cover(state, blend.into(), list));
        list
    }

    /// The last tick through another camera, without parallax. What is on the screen is shown in the world, from its
    /// origin.
    pub fn draw_from(&mut self, run: &Run, View { center, zoom, size }: View) -> &DrawList {
        let band =
            Band::rigid(Lens { center: center.as_dvec2(), zoom: zoom.into(), rotation: 0.0, size: size.as_dvec2() });
        self.easel.lay_out(&run.state.world, |_| band, band);
        let list = self.easel.fill(&run.state, size, None);
        list.scaling = Default::default();
        list
    }
}

/// Out of line, so that the loop over a crowd of sprites keeps its values in the processor's registers.
#[inline(never)]
fn draw_coats(state: &State, figure: &Figure, list: &mut DrawList, band: &Band, pose: Pose, ink: Ink) {
    let transform = band.to_screen * places::transform(pose);
    figure.coats.draw(state, figure.key, &mut Pen { list, band, transform, ink, clip: None });
}

impl Easel {
    /// `in_world` gives the band of a layer with some parallax.
    fn lay_out(&mut self, world: &World, in_world: impl Fn([f64; 2]) -> Band, on_screen: Band) {
        let listed = world.game().pack().settings.drawing_layers.iter().map(|it| (it.parallax, it.y_sort));
        let layers = listed.chain([([1.0; 2], false)]);
        self.bands.clear();
        self.bands.extend(layers.clone().map(|(parallax, y_sort)| Band { y_sort, ..in_world(parallax) }));
        self.bands.extend(layers.map(|(_, y_sort)| Band { y_sort, ..on_screen }));
    }

    /// `before` is where things were, and how much of the way back to there they are shown.
    fn fill(&mut self, state: &State, size: Vec2, before: Option<(&Traces, f64)>) -> &mut DrawList {
        let (list, mut survey) = (&mut self.list, self.parents.survey(&state.world));
        list.clear();
        list.lag = before.map_or(0.0, |(_, back)| back);
        (list.size, list.background) = (size, Some(state.game.pack().settings.background));
        for figure in state.world.figures() {
            let (place, band) = (survey.place(figure), &self.bands[figure.band as usize]);
            let pose = match before {
                Some((traces, back)) => traces.blended(figure, place.pose, back),
                None => place.pose,
            };
            let ink = Ink { opacity: place.opacity, flash: place.flash, ..Ink::PLAIN };
            list.order.begin(Rank { band: figure.band, z: figure.z, y: band.y(place.sort_y) }, list.made.len());
            match (&figure.face, band.zoom) {
                (Some(face), Some(zoom)) if pose.rotation == 0.0 => {
                    face.draw_upright(list, zoom * pose.position + band.to_screen.translation, zoom * pose.scale, ink);
                }
                (Some(face), _) => face.draw(list, &(band.to_screen * places::transform(pose)), ink),
                (None, _) if ink.opacity > 0.0 => draw_coats(state, figure, list, band, pose, ink),
                (None, _) => {}
            }
        }
        for stray in &state.visuals.particles.strays {
            let band = &self.bands[stray.band as usize];
            list.order.begin(Rank { band: stray.band, z: stray.z, y: band.y(stray.pose.position.y) }, list.made.len());
            let (transform, ink) = (band.to_screen * stray.pose.affine(), Ink { opacity: stray.opacity, ..Ink::PLAIN });
            particles::draw_cloud(
                &state.game,
                &stray.emitter,
                &stray.cloud,
                &mut Pen { list, band, transform, ink, clip: None },
            );
        }
        list.order.sort(list.made.len());
        list
    }
}
