//! From a run to a draw list. The picture lives outside the run, so a game that nobody watches pays nothing for it.

use glam::{DAffine2, DVec2, Vec2};
use slotmap::SecondaryMap;
use spindle_formats::Color;

use crate::draw_list::{DrawItem, DrawList, Look};
use crate::run::Run;
use crate::world::{ObjectKey, Pose, World};

/// A camera that is no object: the editor's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub center: Vec2,
    pub zoom: f32,
    pub size: Vec2,
}

#[derive(Debug, Default)]
pub struct Picture {
    /// The last two moments that were captured, the newer first.
    captured: [Places; 2],
    present: Places,
    order: Vec<(Depth, Coat, ObjectKey)>,
    list: DrawList,
}

/// Where the objects that are seen, and those above them, are in the world at one moment.
#[derive(Debug, Default)]
struct Places {
    moment: Option<u64>,
    /// Each with the object's count of teleports.
    poses: SecondaryMap<ObjectKey, (Pose, u8)>,
    path: Vec<ObjectKey>,
}

/// An object's place from back to front: the world before the screen, then by layer, by z, and in world order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth {
    on_screen: bool,
    layer: u32,
    z: i64,
    index: u32,
}

impl Depth {
    pub(crate) fn of(world: &World, key: ObjectKey) -> Option<Self> {
        let record = world.record(key)?;
        let layer = record.effective.layer.unwrap_or(world.game().default_layer());
        Some(Self { on_screen: record.effective.on_screen, layer, z: record.z, index: world.index(key)? as u32 })
    }
}

/// What one object can show, from back to front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Coat {
    Box,
    Sprite,
    Text,
}

fn drawn(world: &World) -> impl Iterator<Item = (ObjectKey, Coat)> {
    let parts = &world.parts;
    (parts.boxes.iter().map(|(key, _)| (key, Coat::Box)))
        .chain(parts.sprites.iter().map(|(key, _)| (key, Coat::Sprite)))
        .chain(parts.texts.iter().map(|(key, _)| (key, Coat::Text)))
        .filter(|&(key, _)| world.is_active(key))
}

/// The active camera with the highest priority, and of several the first, with its zoom.
pub(crate) fn camera(world: &World) -> Option<(ObjectKey, f64)> {
    let cameras = world.parts.cameras.iter().filter(|&(key, _)| world.is_active(key));
    let (key, camera) = cameras.min_by_key(|&(key, camera)| (std::cmp::Reverse(camera.priority), world.index(key)))?;
    Some((key, camera.zoom))
}

impl View {
    /// What the game's own camera shows, were it not turned.
    pub fn of(run: &Run) -> Self {
        let world = &run.state.world;
        let size = Vec2::from(run.game().pack().settings.window_size.map(|side| side as f32));
        let eye = camera(world).and_then(|(key, zoom)| Some((world.world_pose(key)?.position.as_vec2(), zoom as f32)));
        let (center, zoom) = eye.unwrap_or((size / 2.0, 1.0));
        Self { center, zoom, size }
    }
}

impl Places {
    fn fill(&mut self, run: &Run) {
        let world = &run.state.world;
        self.moment = Some(run.moment);
        self.poses.clear();
        for key in drawn(world).map(|(key, _)| key).chain(camera(world).map(|(key, _)| key)) {
            // Each ancestor is worked out once, however many objects hang below it.
            self.path.extend(world.lineage(key).take_while(|&key| !self.poses.contains_key(key)));
            while let Some(key) = self.path.pop() {
                let (Some(pose), Some(record)) = (world.pose(key), world.record(key)) else { continue };
                let above = world.parent(key).and_then(|parent| self.poses.get(parent));
                self.poses.insert(key, (above.map_or(pose, |(above, _)| above.then(&pose)), record.jumps));
            }
        }
    }

    /// The pose on the way from where an object was `before` to where it is.
    fn blended(&self, before: Option<&Self>, key: ObjectKey, blend: f64) -> Pose {
        let (now, jumps) = self.poses.get(key).copied().unwrap_or((Pose::ORIGIN, 0));
        let Some(&(then, _)) = before.and_then(|before| before.poses.get(key)).filter(|then| then.1 == jumps) else {
            return now;
        };
        // The short way round; and a sprite that is mirrored to face the other way does not shrink through nothing.
        let turn = (now.rotation - then.rotation + 180.0).rem_euclid(360.0) - 180.0;
        let mirrored = (now.scale * then.scale).min_element() < 0.0;
        Pose {
            position: then.position.lerp(now.position, blend),
            rotation: now.rotation - turn * (1.0 - blend),
            scale: if mirrored { now.scale } else { then.scale.lerp(now.scale, blend) },
        }
    }
}

impl Picture {
    /// Notes where things are. A draw glides from there if it comes one tick later.
    pub fn capture(&mut self, run: &Run) {
        if self.captured[0].moment != Some(run.moment) {
            self.captured.swap(0, 1);
        }
        self.captured[0].fill(run);
    }

    /// What the game's camera sees, `blend` of the way from the tick before to the last. Without a camera, the world's
    /// origin is the top left corner.
    pub fn draw(&mut self, run: &Run, blend: f32) -> &DrawList {
        let size = DVec2::from(run.game().pack().settings.window_size.map(f64::from));
        let to_view = |pose_of: &dyn Fn(ObjectKey) -> Pose| {
            let Some((camera, zoom)) = camera(&run.state.world) else { return DAffine2::IDENTITY };
            let eye = Pose { scale: DVec2::splat(zoom.recip()), ..pose_of(camera) };
            DAffine2::from_translation(size / 2.0) * eye.affine().inverse()
        };
        self.fill(run, size, blend.into(), to_view, Some(DAffine2::IDENTITY))
    }

    /// The last tick through another camera. What is on the screen is shown in the world, from its origin.
    pub fn draw_from(&mut self, run: &Run, view: View) -> &DrawList {
        let (size, zoom) = (view.size.as_dvec2(), f64::from(view.zoom));
        let shift = size / 2.0 - view.center.as_dvec2() * zoom;
        self.fill(run, size, 1.0, |_| DAffine2::from_scale_angle_translation(DVec2::splat(zoom), 0.0, shift), None)
    }

    fn fill(
        &mut self,
        run: &Run,
        size: DVec2,
        blend: f64,
        world_to_view: impl Fn(&dyn Fn(ObjectKey) -> Pose) -> DAffine2,
        screen_to_view: Option<DAffine2>,
    ) -> &DrawList {
        let world = &run.state.world;
        self.present.fill(run);
        let before = self.captured.iter().find(|it| blend < 1.0 && it.moment == run.moment.checked_sub(1));
        let pose_of = |key| self.present.blended(before, key, blend);
        let world_to_view = world_to_view(&pose_of);

        self.order.clear();
        self.order.extend(drawn(world).filter_map(|(key, coat)| Some((Depth::of(world, key)?, coat, key))));
        self.order.sort_unstable();

        let list = &mut self.list;
        (list.size, list.background) = (size.as_vec2(), Some(run.game().pack().settings.background));
        list.items.clear();
        list.text.clear();
        for &(Depth { on_screen, .. }, coat, key) in &self.order {
            let to_view = screen_to_view.filter(|_| on_screen).unwrap_or(world_to_view);
            let transform = (to_view * pose_of(key).affine()).as_affine2();
            if let Some((color, look)) = look(world, key, coat, &mut list.text) {
                let item = DrawItem { transform, color, look };
                list.items.extend(is_in_view(&item, list.size).then_some(item));
            }
        }
        list
    }
}

fn look(world: &World, key: ObjectKey, coat: Coat, text: &mut String) -> Option<(Color, Look)> {
    Some(match coat {
        Coat::Box => {
            let part = world.parts.boxes.get(key)?;
            (part.color, Look::Box { size: part.size.as_vec2() })
        }
        Coat::Sprite => {
            let part = world.parts.sprites.get(key)?;
            let image = part.image.0?;
            let [corner, size] = part.frame_in(world.game().pack().images[image as usize].size);
            (part.tint, Look::Image { image, corner, size })
        }
        Coat::Text => {
            let part = world.parts.texts.get(key).filter(|part| part.size > 0.0)?;
            let anchor = match part.align.0 {
                "left" => 0.0,
                "right" => 1.0,
                _ => 0.5,
            };
            let start = text.len();
            text.push_str(&part.text);
            (part.color, Look::Text { bytes: start..text.len(), size: part.size as f32, anchor })
        }
    })
}

/// Only a renderer knows how wide a text is, so that always counts as seen. What lies at NaN never does.
fn is_in_view(DrawItem { transform, look, .. }: &DrawItem, view: Vec2) -> bool {
    let (Look::Box { size } | Look::Image { size, .. }) = look else { return transform.is_finite() };
    let reach = (transform.matrix2.abs() * size.abs() + view) / 2.0;
    transform.is_finite() && (transform.translation - view / 2.0).abs().cmple(reach).all()
}
