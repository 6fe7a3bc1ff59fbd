//! Each behavior's stream of random numbers, and the nodes that roll it.

use spindle_vm::StateHasher;

use super::flow::Frame;
use super::value::Val;
use super::{Evaluator, Node, Walk, unknown};

pub(super) fn first_state(seed: u64, number: u64, graph: &str) -> u64 {
    let mut hasher = StateHasher::default();
    hasher.int(seed);
    hasher.int(number);
    hasher.text(graph);
    hasher.finish()
}

/// The seed after a restart.
pub(super) fn next_seed(seed: u64) -> u64 {
    let mut hasher = StateHasher::default();
    hasher.int(seed);
    hasher.finish()
}

/// A number below `end`.
pub(super) fn below(roll: u64, end: u128) -> u64 {
    ((u128::from(roll) * end) >> 64) as u64
}

impl<'a> Evaluator<'a> {
    /// SplitMix64.
    pub(super) fn next_roll(&mut self, flow: usize) -> u64 {
        let state = &mut self.behaviors[self.flows[flow].behavior].stream;
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mix = |it: u64, shift: u32, factor: u64| (it ^ it >> shift).wrapping_mul(factor);
        mix(mix(mix(*state, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
    }

    pub(super) fn roll(&mut self, flow: usize, frame: &mut Frame<'a>, node: Node<'a>) -> Walk<&'static str> {
        let (inputs, roll) = (self.all_ports(flow, frame, node)?, self.next_roll(flow));
        let unit = (roll >> 11) as f64 / (1_u64 << 53) as f64;
        let outputs = match (node.kind, &inputs[..]) {
            ("random_chance", [chance]) => return Ok(if unit < chance.float() { "true" } else { "false" }),
            ("random_int", [a, b]) => {
                let (low, span) = (a.int().min(b.int()), u128::from(a.int().abs_diff(b.int())) + 1);
                vec![Val::Int(low.wrapping_add_unsigned(below(roll, span)))]
            }
            ("random_float", [min, max]) => vec![Val::Float(min.float() + (max.float() - min.float()) * unit)],
            ("random_pick", [Val::List(ty, items)]) => {
                let index = below(roll, items.len() as u128);
                vec![
                    items.get(index as usize).cloned().unwrap_or_else(|| self.shapes.blank(ty)),
                    Val::Int(if items.is_empty() { -1 } else { index as i64 }),
                ]
            }
            ("random_weighted", [Val::List(_, weights)]) => {
                let sum = |last: usize| weights[..=last].iter().map(|it| it.float().max(0.0)).sum();
                let sums: Vec<f64> = (0..weights.len()).map(sum).collect();
                vec![Val::Int(
                    sums.iter().position(|&sum| sum > unit * sums[sums.len() - 1]).map_or(-1, |it| it as i64),
                )]
            }
            _ => return unknown(node.kind),
        };
        frame.give(node, node.spec.outputs.iter().map(|it| it.name).zip(outputs));
        Ok("out")
    }
}
