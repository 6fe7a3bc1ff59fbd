//! An Aseprite sprite as a sheet, an object asset that shows it, a clip for each tag and an object asset for each slice.

mod blend;
mod file;
mod render;

use std::collections::HashSet;

use aseprite_loader::binary::chunks::slice::{SliceChunk, SliceKey};
use aseprite_loader::binary::chunks::tags::AnimationDirection::{PingPong, PingPongReverse, Reverse};
use glam::{DVec2, dvec2};
use image::RgbaImage;

use super::classes::meant;
use super::sheet::{OBJECT, Run, Sheet};
use super::{Import, Result, Source, Summary};
use crate::documents::{ObjectAsset, ObjectValues, numbered, slug};
use crate::value::Value;
use file::Sprite;
use render::{Renderer, is_shown};

pub(super) const ENDINGS: [&str; 2] = ["aseprite", "ase"];

/// The slice of this name is the object's component of this name.
const HITBOX: &str = "hitbox";

const MOST_NAMES: usize = 1024;
/// A sprite with more slices than this is a sheet of things, and not one thing with a few shapes.
const MOST_SHAPES: usize = 8;

pub(super) fn first_frame(import: &Import, file: &Source) -> Result<RgbaImage> {
    let bytes = import.bytes(file)?;
    Sprite::read(&bytes).and_then(|sprite| Renderer::new(&sprite)?.next_frame()).map_err(|cause| file.error(cause))
}

pub(super) fn import(import: &mut Import) -> Result<Summary> {
    let file = import.source();
    let bytes = import.bytes(&file)?;
    let sprite = Sprite::read(&bytes).map_err(|cause| file.error(cause))?;
    let Sprite { header, frames, tags, slices, .. } = &sprite;
    if tags.len().max(slices.len()) > MOST_NAMES {
        return Err(file.error(format!("a sprite can have {MOST_NAMES} tags and as many slices at most")));
    }
    let size @ [width, height] = [header.width, header.height].map(u32::from);
    let mut sheet = Sheet::new(&file, size, frames.iter().map(|frame| frame.milliseconds.into()).collect())?;
    let mut renderer = Renderer::new(&sprite).map_err(|cause| file.error(cause))?;
    for (index, frame) in frames.iter().enumerate() {
        sheet.put(index, &renderer.next_frame().map_err(|cause| file.error(cause))?);
        sheet.markers[index] = frame.texts.iter().map(|&text| text.to_owned()).collect();
    }
    note_left_out(import, &sprite);

    let autoplay = add_clips(import, &sprite, &mut sheet)?;
    let (image, mut object) = sheet.object(import, autoplay)?;
    add_slices(import, &sprite, &sheet, &image, &mut object.values);
    import.add(OBJECT, &object);
    Ok(Summary::Aseprite { id: object.id, width, height, frames: frames.len(), tags: tags.len(), slices: slices.len() })
}

fn note_left_out(import: &mut Import, Sprite { header, layers, left_out, .. }: &Sprite) {
    let file = import.source();
    left_out.iter().for_each(|&note| import.note(&file, note));
    for layer in layers.iter().filter(|layer| !is_shown(layer)) {
        import.note(&file, format!("the layer `{}` is left out, since it is hidden or only a reference", layer.name));
    }
    let (wide, high) = (header.pixel_width, header.pixel_height);
    if wide != high && wide.min(high) > 0 {
        import
            .note(&file, format!("its pixels of {wide}:{high} are drawn square, unless its object gets that `scale`"));
    }
}

/// Tags and slices are known by their names, which Aseprite lets repeat.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let distinct = |name: &str| {
        let name = numbered(if name.is_empty() { "unnamed" } else { name }, " ", |name| taken.contains(name));
        taken.insert(name.clone());
        name
    };
    names.map(distinct).collect()
}

/// Gives the clip that the object begins with: that of the tag `idle`, or else the first.
fn add_clips(import: &mut Import, sprite: &Sprite, sheet: &mut Sheet) -> Result<Option<String>> {
    let last = sprite.frames.len() - 1;
    if sprite.tags.is_empty() {
        let all = Run { first: 0, last, backwards: false, ping_pong: false, plays: None };
        return (last > 0).then(|| sheet.add_clip(import, None, all)).transpose();
    }
    let names = distinct(sprite.tags.iter().map(|tag| tag.name));
    let first = meant("idle", names.iter().map(String::as_str)).unwrap_or(&names[0]);
    let mut autoplay = None;
    for (tag, name) in sprite.tags.iter().zip(&names) {
        let run = Run {
            first: last.min((*tag.frames.start()).into()),
            last: last.min((*tag.frames.end()).into()),
            backwards: matches!(tag.animation_direction, Reverse | PingPongReverse),
            ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
            plays: Some(tag.animation_repeat.into()).filter(|&plays| plays > 0),
        };
        let clip = sheet.add_clip(import, Some(name), run)?;
        autoplay = autoplay.or((name == first).then_some(clip));
    }
    Ok(autoplay)
}

/// A slice where it first shows, as far as it lies on the canvas.
struct Slice {
    name: String,
    key: SliceKey,
    corner: DVec2,
    size: DVec2,
}

impl Slice {
    fn of(name: String, chunk: &SliceChunk, canvas: DVec2) -> Option<Self> {
        chunk.slice_keys.iter().find_map(|&key| {
            let corner = dvec2(key.x.into(), key.y.into());
            let [corner, end] =
                [corner, corner + dvec2(key.width.into(), key.height.into())].map(|it| it.clamp(DVec2::ZERO, canvas));
            end.cmpgt(corner).all().then(|| Self { name: name.clone(), key, corner, size: end - corner })
        })
    }

    /// A point that the slice gives from its own corner, on the canvas.
    fn point(&self, x: i32, y: i32) -> DVec2 {
        dvec2(self.key.x.into(), self.key.y.into()) + dvec2(x.into(), y.into())
    }

    fn pivot(&self) -> Option<DVec2> {
        self.key.pivot.map(|pivot| self.point(pivot.x, pivot.y))
    }

    /// `frame` is the corner of its frame in the sheet.
    fn sprite(&self, image: &str, frame: DVec2) -> ObjectValues {
        let mut values = ObjectValues::default();
        values.set(&["sprite", "image"], image.into());
        let mut set = |key, pair: DVec2| values.set(&["sprite", key], Value::vec2(pair.into()));
        set("region_corner", frame + self.corner);
        set("region_size", self.size);
        self.pivot().into_iter().for_each(|pivot| set("pivot", (pivot - self.corner) / self.size));
        if let Some(center) = self.key.nine_patch {
            let start = self.point(center.x, center.y) - self.corner;
            let end = start + dvec2(center.width.into(), center.height.into());
            set("border_top_left", start.clamp(DVec2::ZERO, self.size));
            set("border_bottom_right", self.size - end.clamp(DVec2::ZERO, self.size));
            values.set(&["sprite", "kind"], "nine_slice".into());
        }
        values
    }
}

/// Each slice becomes an object asset. Where there are few, they also give the whole sprite its pivot, hitbox and colliders.
fn add_slices(import: &mut Import, sprite: &Sprite, sheet: &Sheet, image: &str, whole: &mut ObjectValues) {
    let (file, canvas) = (import.source(), dvec2(sprite.header.width.into(), sprite.header.height.into()));
    let mut slices = Vec::new();
    for (chunk, name) in sprite.slices.iter().zip(distinct(sprite.slices.iter().map(|slice| slice.name))) {
        let Some(slice) = Slice::of(name.clone(), chunk, canvas) else {
            import.note(&file, format!("the slice `{name}` is left out, since it lies outside the canvas"));
            continue;
        };
        if chunk.slice_keys.len() > 1 {
            import.note(&file, format!("the slice `{name}` changes between frames, and is taken as it first shows"));
        }
        let frame = sheet.corner((slice.key.frame_number as usize).min(sprite.frames.len() - 1));
        let id = import.asset_id(OBJECT, &file, &name, &format!("{} {name}", file.stem()));
        import.add(OBJECT, &ObjectAsset { id, values: slice.sprite(image, frame.map(f64::from).into()) });
        slices.push(slice);
    }
    if slices.len() > MOST_SHAPES {
        return;
    }
    let pivot = slices.iter().find_map(Slice::pivot);
    pivot.into_iter().for_each(|pivot| whole.set(&["sprite", "pivot"], Value::vec2((pivot / canvas).into())));
    for Slice { name, corner, size, .. } in slices.iter().filter(|slice| slice.key.nine_patch.is_none()) {
        let id = numbered(&slug(name), "-", |id| whole.get(&["colliders", id]).is_some());
        let offset = corner + size / 2.0 - pivot.unwrap_or(canvas / 2.0);
        let [size, offset] = [*size, offset.clamp(-canvas, canvas)].map(|pair| Value::vec2(pair.into()));
        let keys = if id == HITBOX { &[HITBOX][..] } else { &["colliders", &id] };
        let switch = (id != HITBOX).then(|| ("enabled", false.into()));
        for (key, value) in [("size", size), ("offset", offset)].into_iter().chain(switch) {
            whole.set(&[keys, &[key]].concat(), value);
        }
    }
}
