//! Giving rapier the solid tiles that something is near.
//!
//! A fixed map is laid in small patches, each when a body may reach it in the coming step, and lifted again when none has
//! been near for a while. So a map's size costs neither loading, nor a step, nor a copy of the run. A map on a moving
//! body is laid whole. Laid tiles are fixtures like any other, so the rules for seams and one-way colliders hold for them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use glam::{DAffine2, DVec2};
use rapier2d::prelude::ColliderHandle;
use spindle_formats::physics::{self as stored, Shape, TagFilter};
use spindle_formats::tiles::{Cell, Orientation, Region};

use super::member::Member;
use super::parts::Kind;
use super::{Physics, Simulation};
use crate::tiles::{Block, Layer, transformed};
use crate::world::{Components, ObjectKey, World};

/// A patch has `1 << PATCH` cells a side.
const PATCH: i32 = 3;
/// The fewest steps from one clearing to the next. A patch goes in one if nothing has been near it since the last.
const LINGER: u32 = 60;
/// The most tiles that a map on a moving body can block with.
const MOST_MOVING: usize = 16_384;

/// How near to a body tiles are laid, in pixels, beyond where its speed can take it.
const MARGIN: f64 = 16.0;
/// Within a step, a dynamic body can bounce off in any direction. This far, in pixels, the tiles are ready for that.
const LONGEST_BOUNCE: f64 = 512.0;
/// Likewise for being struck by another.
const LONGEST_KNOCK: f64 = 128.0;
/// They are made ready for a knock of a multiple of this, so that those around sleeping bodies are seldom laid further.
const KNOCK_STRIDE: f64 = 16.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Tiling {
    maps: Components<Laid>,
    /// Since the last clearing: the steps, and those together with the bodies that were awake in each.
    steps: u32,
    work: usize,
    /// The knock that the tiles around all bodies are ready for. None if those around sleeping ones must be looked at.
    knock: Option<f64>,
    /// Buffers: the patches that are to be laid, and the boxes of what moves, each with its way.
    wanted: Vec<(ObjectKey, Cell)>,
    ways: Vec<([DVec2; 2], DVec2)>,
}

#[derive(Clone, Debug, Default)]
struct Laid {
    surface: Surface,
    /// By row and column. A map on a moving body has one.
    patches: BTreeMap<[i32; 2], Patch>,
    /// None while it is laid whole, or not at all.
    from_world: Option<DAffine2>,
}

#[derive(Clone, Debug, Default)]
struct Patch {
    fixtures: Vec<ColliderHandle>,
    is_needed: bool,
}

/// What a map's fixtures are made from, beside its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Surface {
    revision: u32,
    friction: f64,
    bounce: f64,
    /// One bit.
    pub layer: u32,
}

/// A map that blocks.
#[derive(Clone, Copy)]
pub(super) struct Solids<'a> {
    pub object: ObjectKey,
    pub layer: Layer<'a>,
    pub from_world: DAffine2,
}

impl Surface {
    pub(super) fn of(world: &World, layer: &Layer) -> Result<Self, String> {
        let settings = layer.settings;
        let tame = |number: f64, most: f64| if number > 0.0 { number.min(most) } else { 0.0 };
        Ok(Self {
            revision: settings.map.revision,
            friction: tame(settings.friction, 100.0),
            bounce: tame(settings.bounce, 1.0),
            layer: stored::mask([&*settings.physics_layer].into_iter(), &world.game().pack().settings)?,
        })
    }
}

impl<'a> Solids<'a> {
    pub(super) fn of(simulation: &Simulation, world: &'a World, object: ObjectKey) -> Option<Self> {
        let layer = world.tile_layer(object).filter(|it| it.settings.solid && it.settings.map.can_block)?;
        simulation.members.get(simulation.members.get(object).filter(|_| world.is_active(object))?.carrier)?.body?;
        let to_world = world.world_pose(object)?.affine();
        let from_world = to_world.matrix2.determinant().is_normal().then(|| to_world.inverse())?;
        from_world.is_finite().then_some(Self { object, layer, from_world })
    }

    /// Visits the regions from which tiles can reach a box in the world on its way, in the order of the way, and each
    /// with the part of that at which it ends. Where the map is empty, a long way costs next to nothing.
    pub(super) fn along(
        &self,
        bounds: [DVec2; 2],
        travel: DVec2,
        mut visit: impl FnMut(Region, f64) -> ControlFlow<()>,
    ) {
        let (bounds, travel) = (transformed(&self.from_world, bounds), self.from_world.transform_vector2(travel));
        _ = self.along_part(bounds, travel, [0.0, 1.0], &mut visit);
    }

    fn along_part(
        &self,
        bounds: [DVec2; 2],
        travel: DVec2,
        [from, to]: [f64; 2],
        visit: &mut impl FnMut(Region, f64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (reach, [start, end]) =
            (self.layer.legend.solid_reach.unwrap_or_default(), [from, to].map(|it| travel * it));
        let region = self.layer.reaching([bounds[0] + start.min(end), bounds[1] + start.max(end)], reach);
        let stride = bounds[1] - bounds[0] + reach[1] - reach[0] + self.layer.map.grid.size() * 2.0;
        let middle = from.midpoint(to);
        if !(end - start).abs().cmpgt(stride).any() || middle == from || middle == to {
            return visit(region, to);
        } else if self.layer.cells.parts_of(region).next().is_some() {
            self.along_part(bounds, travel, [from, middle], visit)?;
            self.along_part(bounds, travel, [middle, to], visit)?;
        }
        ControlFlow::Continue(())
    }
}

impl Tiling {
    /// Takes note that a member's fixtures are gone.
    pub(super) fn forget(&mut self, object: ObjectKey) {
        self.maps.remove(object);
    }
}

impl Physics {
    /// Takes note that cells of a region have changed. The next step lays what it needs of them anew.
    pub(crate) fn retile(&mut self, object: ObjectKey, region: Region) {
        let Some(simulation) = &mut self.0 else { return };
        let is_whole = simulation.tiling.maps.get(object).is_some_and(|laid| laid.from_world.is_none());
        let changed = region.squares(PATCH);
        simulation.rouse_all();
        simulation.tiling.knock = None;
        let rows = if is_whole { [0, 0] } else { [changed.least.y, changed.most.y] };
        simulation.lift(object, rows, |square, _| is_whole || changed.contains(square));
    }
}

impl Simulation {
    /// Begins a step: lifts what is outdated or left behind, and lays the maps that move.
    pub(super) fn review_tiles(&mut self, world: &World) {
        let tiling = &mut self.tiling;
        tiling.steps = LINGER.min(tiling.steps + 1);
        tiling.work += 1 + self.rapier.islands.num_active_bodies();
        // After a clearing all bodies are looked at, so it is the rarer the more of them sleep.
        let is_due = tiling.steps == LINGER && tiling.work >= self.members.loose_count();
        if is_due {
            (tiling.steps, tiling.work, tiling.knock) = (0, 0, None);
        }
        for (object, _) in world.parts.tiles.iter() {
            let solids = Solids::of(self, world, object).and_then(|solids| {
                let warn = |why| self.warnings.give(world, object, &format!("goes without its solid tiles: {why}"));
                Some((solids, Surface::of(world, &solids.layer).map_err(warn).ok()?))
            });
            let is_outdated = |laid: &Laid| solids.is_none_or(|(_, surface)| surface != laid.surface);
            if self.tiling.maps.get(object).is_some_and(is_outdated) {
                self.lift(object, [i32::MIN, i32::MAX], |_, _| true);
                self.tiling.forget(object);
            }
            let Some((solids, surface)) = solids else { continue };
            let carrier = self.members.entry(object).carrier;
            let is_fixed = self.members.entry(carrier).kind == Kind::Fixed;
            let (laid, from_world) = (self.tiling.maps.entry(object), is_fixed.then_some(solids.from_world));
            self.tiling.knock.take_if(|_| laid.from_world != from_world);
            (laid.surface, laid.from_world) = (surface, from_world);
            if is_fixed && is_due {
                self.lift(object, [i32::MIN, i32::MAX], |_, patch| !std::mem::take(&mut patch.is_needed));
            } else if !is_fixed && laid.patches.is_empty() {
                let region = solids.layer.cells.bounds().filter(|_| solids.layer.cells.count() <= MOST_MOVING);
                if region.is_none() && solids.layer.cells.count() > 0 {
                    let what = format!("goes without its solid tiles: a map that moves can have {MOST_MOVING} tiles");
                    self.warnings.give(world, object, &what);
                }
                self.lay(world, object, Cell::ZERO, region);
                self.weigh(world, carrier);
                self.contacts.note_change(object);
            }
        }
    }

    /// Lays what the bodies can reach when rapier next goes on by `seconds`, and what they have passed on their way here.
    pub(super) fn lay_tiles(&mut self, world: &World, seconds: f64) {
        if self.tiling.maps.iter().all(|(_, laid)| laid.from_world.is_none()) {
            return;
        }
        self.stir_woken();
        let mover = |member: &Member| {
            let body = &self.rapier.bodies[member.body.filter(|_| member.kind != Kind::Fixed)?];
            let pull = self.rapier.gravity * body.gravity_scale() + body.user_force() / body.mass().max(1e-6);
            let flight = (body.linvel().as_dvec2() + pull.as_dvec2() * seconds) * seconds;
            let way = if member.kind == Kind::Dynamic { flight } else { member.start.position - member.pose.position };
            way.is_finite().then_some((member.kind, body, way))
        };
        let awake = || self.members.stirred().filter_map(mover).filter(|(_, body, _)| !body.is_sleeping());
        let pushers = awake().filter(|(_, body, _)| body.colliders().iter().any(|&it| !self.fixtures[it].sensor));
        let knock = (2.0 * pushers.map(|(_, _, way)| way.length()).fold(0.0, f64::max)).min(LONGEST_KNOCK);
        let ready = self.tiling.knock.filter(|&ready| ready >= knock);
        let knock = *self.tiling.knock.insert(ready.unwrap_or((knock / KNOCK_STRIDE).ceil() * KNOCK_STRIDE));
        self.contacts.note_changes(self.tiling.maps.keys().filter(|_| ready.is_none()));
        let loose = ready.is_none().then(|| self.members.loose()).into_iter().flatten();
        let sleepers = loose.filter_map(mover).filter(|(_, body, _)| body.is_sleeping());
        let mut ways = std::mem::take(&mut self.tiling.ways);
        for (kind, body, way) in awake().chain(sleepers) {
            for &handle in body.colliders() {
                let bounds = self.hull(handle).bounds(MARGIN);
                ways.push((bounds, way));
                if kind == Kind::Dynamic {
                    let arm = (bounds[0].midpoint(bounds[1]) - body.translation().as_dvec2()).length()
                        + (bounds[1] - bounds[0]).length();
                    let swing = arm * (f64::from(body.angvel().abs()) * seconds).min(2.0);
                    let reach = (way.length() + swing).min(LONGEST_BOUNCE) + knock;
                    // The box around it holds a short way too.
                    ways.truncate(ways.len() - usize::from(way.length() <= reach));
                    ways.push(([bounds[0] - reach, bounds[1] + reach], DVec2::ZERO));
                }
            }
        }
        self.lay_along(world, &ways);
        ways.clear();
        self.tiling.ways = ways;
    }

    /// Lays what a character's colliders can reach.
    pub(super) fn lay_tiles_around(&mut self, world: &World, character: ObjectKey, reach: f64) {
        let Some(body) = self.members.get(character).and_then(|it| it.body).filter(|_| self.tiling.maps.len() > 0)
        else {
            return;
        };
        for index in 0..self.rapier.bodies[body].colliders().len() {
            let bounds = self.hull(self.rapier.bodies[body].colliders()[index]).bounds(reach + MARGIN);
            self.lay_along(world, &[(bounds, DVec2::ZERO)]);
        }
    }

    fn lay_along(&mut self, world: &World, ways: &[([DVec2; 2], DVec2)]) {
        let mut wanted = std::mem::take(&mut self.tiling.wanted);
        for (object, laid) in self.tiling.maps.iter_mut() {
            let Some((layer, from_world)) = world.tile_layer(object).zip(laid.from_world) else { continue };
            for &(bounds, way) in ways {
                Solids { object, layer, from_world }.along(bounds, way, |region, _| {
                    for square in layer.cells.parts_of(region).flat_map(|part| part.squares(PATCH).cells()) {
                        let patch = laid.patches.entry([square.y, square.x]).or_insert_with(|| {
                            wanted.push((object, square));
                            Patch::default()
                        });
                        patch.is_needed = true;
                    }
                    ControlFlow::Continue(())
                });
            }
        }
        wanted.drain(..).for_each(|(object, it)| self.lay(world, object, it, Some(Region::square(it, PATCH))));
        self.tiling.wanted = wanted;
    }

    /// Makes the fixtures of a region, as the patch `square`.
    fn lay(&mut self, world: &World, object: ObjectKey, square: Cell, region: Option<Region>) {
        let Surface { friction, bounce, layer, .. } = self.tiling.maps.entry(object).surface;
        let first = self.members.entry(object).fixtures.len();
        let pieces = world.tile_layer(object).zip(region).map(|(layer, region)| pieces(&layer, region));
        for (shape, offset, one_way) in pieces.into_iter().flatten() {
            let collider = stored::Collider {
                shape,
                offset: offset.into(),
                rotation: 0.0,
                enabled: true,
                sensor: false,
                one_way,
                friction,
                bounce,
                layer,
                mask: u32::MAX,
                tags: TagFilter::default(),
            };
            if self.insert_fixtures(world, object, None, &collider).is_none() {
                self.warnings.give(world, object, "goes without some solid tiles: its scale is too small or too large");
            }
        }
        let fixtures = self.members.entry(object).fixtures[first..].to_vec();
        fixtures.iter().for_each(|&handle| self.fit_fixture(handle));
        self.tiling.maps.entry(object).patches.insert([square.y, square.x], Patch { fixtures, is_needed: true });
    }

    /// Removes the patches between two rows of them that `goes` picks.
    fn lift(&mut self, object: ObjectKey, [top, bottom]: [i32; 2], mut goes: impl FnMut(Cell, &mut Patch) -> bool) {
        let Some(laid) = self.tiling.maps.get_mut(object) else { return };
        let gone =
            laid.patches.extract_if([top, i32::MIN]..=[bottom, i32::MAX], |&[y, x], it| goes(Cell::new(x, y), it));
        let mut handles: Vec<_> = gone.flat_map(|(_, patch)| patch.fixtures).collect();
        handles.iter().for_each(|&handle| self.remove_fixture(handle));
        if !handles.is_empty() {
            handles.sort_unstable_by_key(|handle| handle.into_raw_parts());
            let is_gone =
                |it: &ColliderHandle| handles.binary_search_by_key(&it.into_raw_parts(), |it| it.into_raw_parts());
            self.members.entry(object).fixtures.retain(|handle| is_gone(handle).is_err());
        }
    }
}

/// What blocks in a region: each shape with its place, and whether it is one-way.
///
/// Whole rectangular cells are joined along their rows, and then the rows that are alike. One-way rows stay apart, since
/// each is a floor.
fn pieces(layer: &Layer, region: Region) -> Vec<(Shape, DVec2, bool)> {
    let (grid, mut pieces, mut rows) = (layer.map.grid, Vec::new(), Vec::<(Region, bool)>::new());
    for (cell, tile) in layer.cells.by_rows(region) {
        match layer.legend.block(tile) {
            Some(Block::Cell { one_way }) if grid.orientation == Orientation::Orthogonal => match rows.last_mut() {
                Some((row, kind)) if *kind == one_way && row.most + Cell::X == cell => row.most = cell,
                _ => rows.push((Region::between(cell, cell), one_way)),
            },
            Some(block) => pieces.extend(layer.legend.solids(tile).map(|corners| {
                let shape = Shape::Polygon(corners.iter().map(|corner| corner.to_array()).collect());
                (shape, grid.corner(cell), block.is_one_way())
            })),
            None => {}
        }
    }
    rows.sort_by_key(|(row, _)| (row.least.x, row.most.x));
    rows.dedup_by(|(row, one_way), (above, is_one_way)| {
        let joins = !*one_way && !*is_one_way && row.least.x == above.least.x && row.most == above.most + Cell::Y;
        above.most = if joins { row.most } else { above.most };
        joins
    });
    pieces.extend(rows.into_iter().map(|(region, one_way)| {
        let [least, most] = grid.bounds(region);
        (Shape::Box((most - least).into()), least.midpoint(most), one_way)
    }));
    pieces
}
