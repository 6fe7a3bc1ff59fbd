//! Finds places for the nodes that a graph's `[layout]` does not name.
//!
//! It lays a graph out the way people do. Each event begins a band; its flow runs left to right along the top, every
//! further branch starts a row of its own, and the nodes that compute an input hang below and left of its node.

use std::collections::HashMap;

use glam::Vec2;

use crate::gui::Rect;

const GAP: Vec2 = Vec2::new(48.0, 20.0);
const BAND_GAP: f32 = 44.0;
/// How far below the top of a row its inputs begin, which keeps them clear of the flow wire.
const BELOW_FLOW: f32 = 64.0;
/// The width of the strips in which the lowest node so far is kept track of.
const STRIP: f32 = 16.0;

#[derive(Clone, Default)]
pub(super) struct Block {
    pub size: Vec2,
    pub at: Option<Vec2>,
    pub has_flow: bool,
    /// The blocks that its flow outputs lead to, from the top one down.
    pub next: Vec<usize>,
    /// The blocks that its inputs come from, from the top one down.
    pub sources: Vec<usize>,
}

/// Gives every block a place. Those that have one keep it, and the others go below them.
pub(super) fn arrange(blocks: &mut [Block]) {
    let placed = blocks.iter().filter_map(|block| Some(Rect::sized(block.at?, block.size))).reduce(Rect::union);
    let (left, bottom) = placed.map_or((0.0, -BAND_GAP), |all| (all.min.x, all.max.y));
    let mut is_led_to = vec![false; blocks.len()];
    for block in &*blocks {
        block.next.iter().for_each(|&next| is_led_to[next] = true);
        block.sources.iter().for_each(|&source| is_led_to[source] |= !blocks[source].has_flow);
    }
    let mut starts: Vec<_> = (0..blocks.len()).collect();
    starts.sort_by_key(|&index| (!blocks[index].has_flow, is_led_to[index]));
    let mut sheet = Sheet { blocks, lowest: HashMap::new(), bottom };
    for start in starts {
        sheet.band(start, left);
    }
}

struct Sheet<'a> {
    blocks: &'a mut [Block],
    /// For each strip, where the next node may begin.
    lowest: HashMap<i32, f32>,
    bottom: f32,
}

impl Sheet<'_> {
    fn band(&mut self, start: usize, left: f32) {
        let nothing = Rect::sized(Vec2::new(left - GAP.x, 0.0), Vec2::ZERO);
        // Each with the node before it, and whether it goes on in that node's row.
        let mut pending = vec![(start, nothing, false)];
        while let Some((index, before, same_row)) = pending.pop() {
            if self.blocks[index].at.is_some() {
                continue;
            }
            let top = if same_row { before.min.y } else { self.bottom + BAND_GAP };
            let rect = self.put_with_inputs(index, before, top);
            let next = &self.blocks[index].next;
            let first = next.iter().position(|&next| self.blocks[next].at.is_none());
            pending.extend(next.iter().enumerate().rev().map(|(nth, &next)| (next, rect, Some(nth) == first)));
        }
    }

    fn put_with_inputs(&mut self, index: usize, before: Rect, top: f32) -> Rect {
        let columns = self.input_columns(index);
        let width = |column: &Vec<usize>| column.iter().map(|&it| self.blocks[it].size.x).fold(0.0, f32::max) + GAP.x;
        let widths: Vec<_> = columns.iter().map(width).collect();
        // Inputs may lie below the node before, but not further left, where they would stretch its own wires.
        let x = (before.max.x + GAP.x).max(before.min.x + widths.iter().sum::<f32>());
        let rect = self.put(index, Vec2::new(x, top));
        let top = rect.min.y + if self.blocks[index].has_flow { BELOW_FLOW } else { 0.0 };
        let mut right = x;
        for (column, width) in columns.iter().zip(widths) {
            for &input in column {
                self.put(input, Vec2::new(right - GAP.x - self.blocks[input].size.x, top));
            }
            right -= width;
        }
        rect
    }

    /// The unplaced nodes without flow ports that a block's inputs need, nearest column first.
    fn input_columns(&self, root: usize) -> Vec<Vec<usize>> {
        let mut depths = HashMap::from([(root, 0)]);
        let mut finished = Vec::new();
        let mut path = vec![(root, self.blocks[root].sources.iter().rev())];
        while let Some((index, sources)) = path.last_mut() {
            let is_new =
                |&&it: &&usize| self.blocks[it].at.is_none() && !self.blocks[it].has_flow && !depths.contains_key(&it);
            if let Some(&source) = sources.find(is_new) {
                depths.insert(source, 1);
                path.push((source, self.blocks[source].sources.iter().rev()));
            } else {
                finished.push(*index);
                path.pop();
            }
        }
        // In this order a node comes after all that read it, so it lands left of every one of them.
        let mut columns = Vec::new();
        for &index in finished.iter().rev() {
            let depth = depths[&index];
            for source in &self.blocks[index].sources {
                depths.entry(*source).and_modify(|it| *it = (depth + 1).max(*it));
            }
            if index != root {
                columns.resize(columns.len().max(depth), Vec::new());
                columns[depth - 1].push(index);
            }
        }
        columns
    }

    /// Puts a block at `wanted`, or as far below that as it takes to be under all that is there.
    fn put(&mut self, index: usize, wanted: Vec2) -> Rect {
        let size = self.blocks[index].size;
        let strips = (wanted.x / STRIP).floor() as i32..=((wanted.x + size.x) / STRIP).floor() as i32;
        let y = strips.clone().filter_map(|strip| self.lowest.get(&strip).copied()).fold(wanted.y, f32::max);
        let rect = Rect::sized(Vec2::new(wanted.x, y).round(), size);
        self.lowest.extend(strips.map(|strip| (strip, rect.max.y + GAP.y)));
        self.bottom = self.bottom.max(rect.max.y);
        self.blocks[index].at = Some(rect.min);
        rect
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(has_flow: bool, next: &[usize], sources: &[usize]) -> Block {
        Block { size: Vec2::new(120.0, 70.0), at: None, has_flow, next: next.to_vec(), sources: sources.to_vec() }
    }

    fn arranged(mut blocks: Vec<Block>) -> Vec<Rect> {
        arrange(&mut blocks);
        blocks.iter().map(|block| Rect::sized(block.at.unwrap(), block.size)).collect()
    }

    #[test]
    fn a_flow_runs_straight_and_values_come_from_the_left() {
        let flow = [block(true, &[], &[2, 3]), block(true, &[0], &[])];
        let [set, event, sum, get] = arranged([flow, [block(false, &[], &[3]), block(false, &[], &[])]].concat())[..]
        else {
            unreachable!()
        };
        assert_eq!(event.min.y, set.min.y);
        assert!(event.max.x < set.min.x && sum.max.x < set.min.x && get.max.x < sum.min.x);
    }

    #[test]
    fn no_two_nodes_overlap_however_they_are_wired() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let count = random.usize(1..30);
            let mut blocks = Vec::new();
            for _ in 0..count {
                let mut some = || (0..random.usize(..3)).map(|_| random.usize(..count)).collect::<Vec<_>>();
                let (next, sources) = (some(), some());
                blocks.push(Block {
                    size: Vec2::new(80.0, 40.0) * (1.0 + random.f32() * 2.0),
                    ..block(random.bool(), &next, &sources)
                });
            }
            blocks[0].at = random.bool().then_some(Vec2::new(300.0, -50.0));
            let rects = arranged(blocks);
            for (index, rect) in rects.iter().enumerate() {
                assert!(rects[..index].iter().all(|other| !rect.overlaps(*other)));
            }
        }
    }
}
