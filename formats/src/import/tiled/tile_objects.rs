//! Objects that show a tile, as sprites. Their size and their flips become a scale, so that their colliders follow.

use glam::DVec2;

use super::layers::Look;
use super::node::Node;
use super::objects::Object;
use super::properties::Blocking;
use super::shapes::{Form, add_colliders};
use super::tile_sets::Set;
use super::{Map, point, tidy};
use crate::documents::animation::{Keyframe, Row};
use crate::documents::{Animation, ObjectValues, TileFrame};
use crate::import::{Import, Result};
use crate::tiles::{Flips, Orientation};
use crate::value::Value;

const ANIMATION: &str = ".animation.toml";

/// Each word of `objectalignment`, with the point of the picture that lies at the object.
const ALIGNMENTS: [(&str, [f64; 2]); 9] = [
    ("topleft", [0.0, 0.0]),
    ("top", [0.5, 0.0]),
    ("topright", [1.0, 0.0]),
    ("left", [0.0, 0.5]),
    ("center", [0.5, 0.5]),
    ("right", [1.0, 0.5]),
    ("bottomleft", [0.0, 1.0]),
    ("bottom", [0.5, 1.0]),
    ("bottomright", [1.0, 1.0]),
];

fn pair(x: u32, y: u32) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

impl Map<'_, '_, '_> {
    /// An asset that has a look of its own keeps that, and is put where the tile's middle is.
    pub(super) fn draw_tile(
        &mut self,
        object: &Object,
        look: &Look,
        blocking: Blocking,
        asset: Option<&ObjectValues>,
        values: &mut ObjectValues,
    ) -> Result<()> {
        let Some((set, number, id)) = object.tile else { return Ok(()) };
        let (node, flips) = (object.node, id.flips(self.grid.orientation == Orientation::Hexagonal));
        let Some((_, [.., width, height])) = self.sets.all[set].picture(number) else { return Ok(()) };
        let (own, frame) = (pair(width, height), self.projection.frame(node)?);
        let (center, degrees, scale, corners) = self.layout(node, &self.sets.all[set], own, flips)?;
        self.show_on(look, corners.map(|corner| frame.transform_point2(corner)));

        let has = |key: &str| asset.is_some_and(|asset| asset.get(&[key]).is_some());
        let is_drawn = !["sprite", "box", "shape"].into_iter().any(has) && !self.import.is_container(object.class);
        let is_sprite = is_drawn || has("sprite");
        let drift = if is_sprite { self.drift(look)? } else { DVec2::ZERO };
        self.put(
            look,
            frame.transform_point2(center) + drift,
            node.number("rotation")?.unwrap_or(0.0) + degrees,
            values,
        );
        values.set_unless(&["scale"], point(scale), point(DVec2::ONE));
        let (set, kind) = (&self.sets.all[set], self.sets.all[set].document.tiles.get(&number));
        if is_drawn {
            let frames = kind.map_or(&[][..], |kind| &kind.frames);
            let shown = frames.first().map_or(number, |frame| frame.tile);
            for (key, value) in picture(set, shown).or(picture(set, number)).into_iter().flatten() {
                values.set_unless(&["sprite", key], value, point(DVec2::ZERO));
            }
            if frames.len() > 1 && !has("animator") {
                values.set(&["animator", "autoplay"], Value::Text(animation(self.import, set, number, frames)));
            }
        }
        if is_sprite {
            look.apply_to("sprite", values);
        }

        let of_tile = kind.map(|kind| Blocking {
            solid: kind.solid.or((kind.one_way || !kind.shapes.is_empty()).then_some(true)),
            one_way: Some(kind.one_way),
        });
        let blocking = blocking.or(of_tile.unwrap_or_default());
        if asset.is_none() && blocking.solid.unwrap_or(set.document.solid) {
            let centered =
                |points: &Vec<[f64; 2]>| Form::Polygon(points.iter().map(|&it| DVec2::from(it) - own / 2.0).collect());
            let mut forms: Vec<_> = kind.into_iter().flat_map(|kind| &kind.shapes).map(centered).collect();
            forms.extend(forms.is_empty().then_some(Form::Box(own)));
            let colliders = forms.iter().filter_map(|form| form.colliders().ok()).flatten().collect();
            add_colliders(values, colliders, Blocking { solid: Some(true), ..blocking }.switch());
        }
        Ok(())
    }

    /// In an object's own pixels: the middle of its picture, how that is turned and scaled, and the corners of its box.
    fn layout(&self, node: Node, set: &Set, own: DVec2, flips: Flips) -> Result<(DVec2, f64, DVec2, [DVec2; 4])> {
        let size = node.pair(["width", "height"], 0.0)?;
        let size = DVec2::select(size.cmpgt(DVec2::ZERO), size, own);
        let usual = if self.grid.orientation == Orientation::Isometric { [0.5, 1.0] } else { [0.0, 1.0] };
        let alignment = ALIGNMENTS.iter().find(|&&(word, _)| Some(word) == set.node.text("objectalignment"));
        let corner = -size * DVec2::from(alignment.map_or(usual, |&(_, point)| point));
        let mut scale = size / own;
        if set.node.text("fillmode") == Some("preserve-aspect-fit") {
            scale = DVec2::splat(scale.min_element());
        }
        let room = if flips.diagonal { DVec2::new(size.y, size.x) } else { size };
        let center =
            corner + DVec2::new(room.x / 2.0, size.y - room.y / 2.0) + DVec2::from(set.document.offset) * scale;
        let [x, y] = [flips.x, flips.y].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
        let (degrees, signs) = if flips.diagonal { (90.0, [y, -x]) } else { (60.0 * f64::from(flips.sixths), [x, y]) };
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|it| corner + size * it);
        Ok((center, degrees, scale * DVec2::from(signs), corners))
    }
}

/// The keys of a sprite that shows a tile.
fn picture(set: &Set, number: u32) -> Option<[(&'static str, Value); 3]> {
    let (image, region @ [x, y, width, height]) = set.picture(number)?;
    let size = if set.is_whole_image(image, region) { DVec2::ZERO } else { pair(width, height) };
    Some([("image", image.into()), ("region_corner", point(pair(x, y))), ("region_size", point(size))])
}

/// Hands in the animation that shows a tile's frames on a sprite, and gives its id.
fn animation(import: &mut Import, set: &Set, number: u32, frames: &[TileFrame]) -> String {
    let name = format!("{} tile {number}", set.document.id);
    let id = import.asset_id(ANIMATION, set.node.file, &format!("{}/{number}", set.part), &name);
    let mut animation = Animation { id: id.clone(), repeat: Some("loop".into()), ..Animation::default() };
    let mut time = 0.0;
    for frame in frames {
        for (key, value) in picture(set, frame.tile).into_iter().flatten() {
            let row = || Row { property: Some(format!("sprite_{key}")), ..Row::default() };
            let keys = &mut animation.rows.entry(key.to_owned()).or_insert_with(row).keys;
            if keys.last().is_none_or(|last| last.value.as_ref() != Some(&value)) {
                keys.push(Keyframe {
                    time: Some(Value::number(tidy(time))),
                    value: Some(value),
                    easing: Some("hold".into()),
                });
            }
        }
        time += frame.seconds;
    }
    animation.length = Some(Value::number(tidy(time)));
    import.add(ANIMATION, &animation);
    id
}
