//! Gives the UI's elements their sizes and places: by anchors, and in rows and columns.
//!
//! Each axis is measured from the leaves up and then shared out from the roots down. Widths come first, because the
//! height of a label depends on where its lines are broken.

use std::mem::replace;
use std::ops::Range;

use glam::DVec2;
use spindle_formats::Datum;
use spindle_formats::schema::{Property, field};

use super::parts::{Element, Layout};
use super::skin::Skin;
use crate::picture::{Area, extent};
use crate::text::share_before;
use crate::world::{ObjectKey, Pose, World};

/// No element is larger, so that sums of sizes stay finite.
const LARGEST: f64 = 1e6;

/// The active elements that are being arranged, each before its children. It is kept only so that a tick need not allocate it.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree(Vec<Node>);

#[derive(Clone, Debug, Default)]
struct Node {
    key: ObjectKey,
    children: Range<usize>,
    placing: Placing,
    /// Along each axis: whether it has a size of its own, and whether it takes the room that there is.
    fixed: [bool; 2],
    fills: [bool; 2],
    margin: f64,
    /// From its middle to where its object is put.
    shift: DVec2,
    natural: DVec2,
    size: DVec2,
    /// From the middle of its parent, or for a root from the screen's origin.
    middle: DVec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Placing {
    /// It stays at its position.
    #[default]
    Free,
    /// At this share of the room that is left around it.
    Anchored(DVec2),
    InLayout,
}

/// A graph can give a length any number.
fn length(given: f64) -> f64 {
    if given > 0.0 { given.min(LARGEST) } else { 0.0 }
}

impl Node {
    fn of_element(key: ObjectKey, element: &Element, in_layout: bool) -> Self {
        let side = |[first, last]: [&str; 2]| match element.anchor.0 {
            anchor if anchor.contains(first) => 0.0,
            anchor if anchor.contains(last) => 1.0,
            _ => 0.5,
        };
        let placing = match element.anchor.0 {
            "none" if in_layout => Placing::InLayout,
            "none" => Placing::Free,
            _ => Placing::Anchored([["left", "right"], ["top", "bottom"]].map(side).into()),
        };
        let natural = element.size.map(length);
        Self {
            key,
            placing,
            fixed: natural.cmpgt(DVec2::ZERO).into(),
            fills: [element.fill_x, element.fill_y],
            margin: length(element.margin),
            shift: element.offset,
            natural,
            ..Self::default()
        }
    }

    /// A sprite, a box, a shape or a text in a layout.
    fn of_picture(world: &World, key: ObjectKey) -> Option<Self> {
        let area = extent(world, key)?.transformed(&Pose { position: DVec2::ZERO, ..world.pose(key)? }.affine());
        let (natural, shift) = (area.size().map(length), -area.center());
        Some(Self { key, placing: Placing::InLayout, fixed: [true; 2], shift, natural, ..Self::default() })
    }

    fn outer(&self, axis: usize) -> f64 {
        self.natural[axis] + 2.0 * self.margin
    }

    /// Gives it a size, and puts it at a share of the room between two edges.
    fn fit(&mut self, axis: usize, [from, to]: [f64; 2], share: f64, stretches: bool) {
        let room = length(to - from - 2.0 * self.margin);
        self.size[axis] = match (self.fills[axis], self.fixed[axis]) {
            (false, true) => self.natural[axis],
            (false, false) if !stretches && axis == 0 => self.natural[axis].min(room),
            (false, false) if !stretches => self.natural[axis],
            _ => room,
        };
        self.middle[axis] = from + self.margin + libm::floor((room - self.size[axis]) * share) + self.size[axis] / 2.0;
    }
}

/// How an element holds its children.
struct Holder<'a> {
    layout: Option<&'a Layout>,
    padding: f64,
    gap: f64,
}

impl<'a> Holder<'a> {
    fn of(world: &'a World, key: ObjectKey, skin: &Skin) -> Self {
        let (layout, parts) = (world.parts.layouts.get(key), &world.parts);
        let or_themed = |given: Option<f64>, themed| given.filter(|&given| given >= 0.0).map_or(themed, length);
        let themed =
            (parts.panels.get(key).map(|_| 2.0 * skin.spacing)).or(parts.buttons.get(key).map(|_| skin.spacing));
        Self {
            layout,
            padding: or_themed(layout.map(|it| it.padding), themed.unwrap_or(0.0)),
            gap: or_themed(layout.map(|it| it.gap), skin.spacing),
        }
    }

    fn runs_along(&self, axis: usize) -> bool {
        self.layout.is_some_and(|layout| (layout.direction.0 == "row") == (axis == 0))
    }

    /// The length of the children that follow each other, with their gaps, and how many they are.
    fn line(&self, children: &[Node], axis: usize) -> (f64, usize) {
        let lengths = children.iter().filter(|it| it.placing == Placing::InLayout).map(|it| it.outer(axis));
        let count = lengths.clone().count();
        (lengths.sum::<f64>() + self.gap * count.saturating_sub(1) as f64, count)
    }

    /// Anchored children count only without a layout: beside one they are badges and the like.
    fn measure(&self, children: &[Node], axis: usize) -> f64 {
        let counts = |it: &&Node| match it.placing {
            Placing::Free => false,
            Placing::Anchored(_) => self.layout.is_none(),
            Placing::InLayout => true,
        };
        let largest = children.iter().filter(counts).map(|it| it.outer(axis)).fold(0.0, f64::max);
        (if self.runs_along(axis) { self.line(children, axis).0 } else { largest }) + 2.0 * self.padding
    }

    fn place(&self, children: &mut [Node], axis: usize, [from, to]: [f64; 2]) {
        let edges = [from + self.padding, to - self.padding];
        for child in children.iter_mut() {
            match (child.placing, self.layout) {
                (Placing::Anchored(share), _) => child.fit(axis, edges, share[axis], false),
                (Placing::InLayout, Some(layout)) => {
                    child.fit(axis, edges, share_before(layout.align), layout.align.0 == "stretch");
                }
                _ => child.size[axis] = child.natural[axis],
            }
        }
        if let Some(layout) = self.layout.filter(|_| self.runs_along(axis)) {
            self.line_up(layout, children, axis, edges);
        }
    }

    fn line_up(&self, layout: &Layout, children: &mut [Node], axis: usize, [from, to]: [f64; 2]) {
        let (line, count) = self.line(children, axis);
        let fillers = children.iter().filter(|it| it.placing == Placing::InLayout && it.fills[axis]).count();
        let (mut edge, mut gap, mut spare) = (from, self.gap, to - from - line);
        match layout.justify.0 {
            _ if fillers > 0 => spare /= fillers as f64,
            "spread" if count > 1 => gap += length(spare) / (count - 1) as f64,
            _ => edge += spare * share_before(layout.justify),
        }
        for child in children.iter_mut().filter(|it| it.placing == Placing::InLayout) {
            let outer = length(child.outer(axis) + if child.fills[axis] { spare } else { 0.0 });
            // Edges lie on whole pixels from the parent's, so that they are sharp.
            child.fit(axis, [edge, edge + outer].map(|edge| from + libm::round(edge - from)), 0.0, true);
            edge += outer + gap;
        }
    }
}

impl Tree {
    /// Begins anew with those of these elements that are roots.
    pub(super) fn plant(&mut self, world: &World, keys: impl Iterator<Item = ObjectKey>) {
        let elements = &world.parts.elements;
        let is_root = |&key: &_| world.is_active(key) && world.parent(key).is_none_or(|it| elements.get(it).is_none());
        self.0.clear();
        self.0.extend(keys.filter(is_root).filter_map(|key| Some(Node::of_element(key, elements.get(key)?, false))));
    }

    pub(super) fn arrange(&mut self, world: &mut World, skin: &Skin, screen: Area) {
        let roots = self.gather(world);
        for axis in 0..2 {
            for index in (0..self.0.len()).rev() {
                let Node { key, ref children, fixed, size, .. } = self.0[index];
                if !fixed[axis] {
                    let own = skin.natural_size(world, key, if axis == 0 { f64::INFINITY } else { size.x })[axis];
                    let held = Holder::of(world, key, skin).measure(&self.0[children.clone()], axis);
                    // An even size has its middle on a whole pixel, and so has its text.
                    self.0[index].natural[axis] = 2.0 * libm::ceil(length(own.max(held)) / 2.0);
                }
            }
            let bare = Holder { layout: None, padding: 0.0, gap: 0.0 };
            bare.place(&mut self.0[..roots], axis, [screen.min[axis], screen.max[axis]]);
            for index in 0..self.0.len() {
                let Node { key, children, size, .. } = self.0[index].clone();
                Holder::of(world, key, skin).place(&mut self.0[children], axis, [-0.5, 0.5].map(|it| it * size[axis]));
            }
        }
        self.0.iter().enumerate().for_each(|(index, node)| node.apply(world, index < roots));
    }

    /// Adds what is below the roots. Returns how many those are.
    fn gather(&mut self, world: &World) -> usize {
        let (nodes, elements) = (&mut self.0, &world.parts.elements);
        let order = |node: &Node| world.index(node.key);
        nodes.sort_unstable_by_key(order);
        let (roots, mut index) = (nodes.len(), 0);
        while let Some(&Node { key, .. }) = nodes.get(index) {
            let (first, in_layout) = (nodes.len(), world.parts.layouts.get(key).is_some());
            let children = world.children(key).filter(|&child| elements.get(key).is_some() && world.is_active(child));
            nodes.extend(children.filter_map(|child| match elements.get(child) {
                Some(element) => Some(Node::of_element(child, element, in_layout)),
                None => in_layout.then(|| Node::of_picture(world, child))?,
            }));
            nodes[first..].sort_unstable_by_key(order);
            nodes[index].children = first..nodes.len();
            index += 1;
        }
        roots
    }
}

impl Node {
    fn apply(&self, world: &mut World, is_root: bool) {
        let (key, position) = (self.key, self.middle + self.shift);
        if world.parts.elements.get_mut(key).is_some_and(|it| replace(&mut it.actual_size, self.size) != self.size) {
            world.note_change(key);
        }
        if self.placing == Placing::Free {
            return;
        }
        if is_root && world.record(key).is_some_and(|record| !record.effective.on_screen) {
            world.set(key, Property::OnScreen, Datum::Bool(true)).ok();
        }
        if is_root && world.world_position(key) != Some(position) {
            world.set_world_position(key, position);
        } else if !is_root && world.pose(key).is_some_and(|pose| pose.position != position) {
            world.set_fields(key, field::POSITION, &position.to_array());
        }
    }
}
