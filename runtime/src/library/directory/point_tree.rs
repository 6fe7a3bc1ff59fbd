//! A tree of boxes around points, in which the nearest is found without a look at the rest.
//!
//! Points may move and join at any time. A box then only grows, which slows a search and never changes its result.

use glam::DVec2;

/// How many points share a leaf.
const LEAF: usize = 8;

/// How far a point is, and its place in world order, which decides between two that are as far.
pub(in crate::library) type Rank = (f64, u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub place: DVec2,
    pub order: u32,
}

#[derive(Debug, Default)]
pub(super) struct PointTree {
    points: Vec<Point>,
    /// The root is at 1, and the children of a node at twice its index and the next. The second half are the leaves.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    least: DVec2,
    greatest: DVec2,
    /// The least order of its points.
    first: u32,
}

impl Node {
    const EMPTY: Self = Self { least: DVec2::INFINITY, greatest: DVec2::NEG_INFINITY, first: u32::MAX };

    /// A point that is not a number is at no distance from anything, and is left out.
    fn around(self, &Point { place, order }: &Point) -> Self {
        if place.is_nan() {
            return self;
        }
        Self { least: self.least.min(place), greatest: self.greatest.max(place), first: self.first.min(order) }
    }

    /// None of its points ranks before this. Rounding keeps that so, as it keeps the order of numbers.
    fn best(&self, place: DVec2) -> Rank {
        let apart = |axis| (self.least[axis] - place[axis]).max(place[axis] - self.greatest[axis]).max(0.0);
        (DVec2::new(apart(0), apart(1)).length(), self.first)
    }
}

impl PointTree {
    /// Each by its slot, which it keeps until the next [`Self::fill`].
    pub(super) fn points(&self) -> &[Point] {
        &self.points
    }

    pub(super) fn fill(&mut self, points: impl Iterator<Item = Point>) {
        self.points.clear();
        self.points.extend(points);
        let leaves = (self.points.len() * 9 / 8).div_ceil(LEAF).next_power_of_two();
        self.nodes.clear();
        self.nodes.resize(2 * leaves, Node::EMPTY);
        divide(&mut self.nodes, 1, &mut self.points, leaves * LEAF);
    }

    /// Gives the point's slot, and none if there is no room for it.
    pub(super) fn add(&mut self, point: Point) -> Option<usize> {
        let slot = Some(self.points.len()).filter(|&slot| slot < self.nodes.len() / 2 * LEAF)?;
        self.points.push(point);
        self.put(slot, point.place);
        Some(slot)
    }

    pub(super) fn put(&mut self, slot: usize, place: DVec2) {
        self.points[slot].place = place;
        let mut node = self.nodes.len() / 2 + slot / LEAF;
        while node > 0 {
            self.nodes[node] = self.nodes[node].around(&self.points[slot]);
            node /= 2;
        }
    }

    /// Visits the points that rank no later than `limit`, which each visit may bring forward. Returns how many points it
    /// has looked at.
    pub(super) fn search(&self, place: DVec2, limit: &mut Rank, visit: &mut dyn FnMut(Rank, &mut Rank)) -> usize {
        self.search_below(1, place, limit, visit)
    }

    fn search_below(
        &self,
        node: usize,
        place: DVec2,
        limit: &mut Rank,
        visit: &mut dyn FnMut(Rank, &mut Rank),
    ) -> usize {
        if let Some(leaf) = node.checked_sub(self.nodes.len() / 2) {
            for point in self.points.iter().skip(leaf * LEAF).take(LEAF) {
                let rank = (point.place.distance(place), point.order);
                if rank <= *limit {
                    visit(rank, limit);
                }
            }
            return LEAF;
        }
        let [left, right] = [2 * node, 2 * node + 1].map(|child| (self.nodes[child].best(place), child));
        let children = if right < left { [right, left] } else { [left, right] };
        let search = |(best, child)| if best <= *limit { self.search_below(child, place, limit, visit) } else { 0 };
        children.map(search).iter().sum()
    }
}

/// Sorts a node's points into its leaves, which have `room` for so many and are filled from the first.
fn divide(nodes: &mut [Node], node: usize, points: &mut [Point], room: usize) {
    nodes[node] = points.iter().fold(Node::EMPTY, Node::around);
    if room == LEAF {
        return;
    }
    let (size, middle) = (nodes[node].greatest - nodes[node].least, points.len().min(room / 2));
    if middle < points.len() {
        let axis = usize::from(size.y > size.x);
        points.select_nth_unstable_by(middle, |a, b| a.place[axis].total_cmp(&b.place[axis]));
    }
    let (left, right) = points.split_at_mut(middle);
    divide(nodes, 2 * node, left, room / 2);
    divide(nodes, 2 * node + 1, right, room / 2);
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn nearest(tree: &PointTree, place: DVec2, radius: f64) -> (Option<Rank>, usize) {
        let mut found = None;
        let looks =
            tree.search(place, &mut (radius, u32::MAX), &mut |rank, limit| (*limit, found) = (rank, Some(rank)));
        (found, looks)
    }

    #[test]
    fn a_search_finds_what_a_look_at_all_finds_however_points_move_and_join() {
        const ODD: [f64; 6] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e308, -0.0, 1e-200];
        let (mut tree, mut hits) = (PointTree::default(), 0);
        for seed in 0..120 {
            let rng = &mut Rng::with_seed(seed);
            let (spread, odd) = (rng.choice([1, 4, 30, 9000]).unwrap(), rng.choice([0, 0, 3, 60]).unwrap());
            let number = |rng: &mut Rng| {
                if rng.u8(..) < odd { ODD[rng.usize(..6)] } else { rng.i32(..spread).rem_euclid(spread).into() }
            };
            let place = |rng: &mut Rng| DVec2::new(number(rng), number(rng));
            tree.fill((0..rng.u32(1..300)).map(|order| Point { place: place(rng), order }));
            for _ in 0..40 {
                tree.put(rng.usize(..tree.points().len()), place(rng));
                tree.add(Point { place: place(rng), order: tree.points().len() as u32 });
                let (center, radius) = (place(rng), if rng.bool() { f64::INFINITY } else { number(rng) });
                let ranks = tree.points().iter().map(|point| (point.place.distance(center), point.order));
                let (mut expected, mut found) = (Vec::from_iter(ranks.filter(|rank| rank.0 <= radius)), Vec::new());
                tree.search(center, &mut (radius, u32::MAX), &mut |rank, _| found.push(rank));
                [&mut expected, &mut found].into_iter().for_each(|it| it.sort_by(|a, b| a.partial_cmp(b).unwrap()));
                assert_eq!(
                    (&found, nearest(&tree, center, radius).0),
                    (&expected, expected.first().copied()),
                    "{seed}"
                );
                hits += found.len();
            }
        }
        assert!(hits > 100_000);
    }

    #[test]
    fn the_nearest_takes_few_looks_in_a_field_on_a_line_and_in_a_heap_and_from_afar() {
        for [width, height] in [[4000.0, 4000.0], [1e6, 0.0], [0.0, 0.0]] {
            let (mut tree, rng) = (PointTree::default(), &mut Rng::with_seed(1));
            let mut place = || DVec2::new(rng.f64() * width, rng.f64() * height);
            tree.fill((0..20_000).map(|order| Point { place: place(), order }));
            for offset in [DVec2::ZERO, DVec2::splat(-3e6)] {
                let looks: usize = (0..100).map(|_| nearest(&tree, place() + offset, f64::INFINITY).1).sum();
                assert!(looks < 100 * 40, "{looks} in {width} by {height}");
            }
        }
    }
}
