//! Warnings about graphs that compile, but cannot be what the designer meant.
//!
//! Each takes linear time, and stays quiet where it is not sure. They look at graphs as drawn: disabling a node is
//! meant, so it brings no warning to the nodes around it, and a disabled node gets none.

mod drawing;
mod exits;
mod partners;
mod unread;
mod wiring;

use spindle_formats::pack::Pack;
use spindle_formats::{Diagnostic, Place};

pub(super) use drawing::Wires;

use super::check::Drawn;
use crate::symbols::{GraphSymbol, Symbols};
use drawing::Drawing;

/// Is shown each graph once, in any order, and borrows nothing from it.
#[derive(Default)]
pub(crate) struct Lints {
    found: Vec<Diagnostic>,
    reads: unread::Reads,
    partners: partners::Partners,
    exits: exits::Exits,
}

fn place(symbol: &GraphSymbol, node: &str) -> Place {
    Place::file(symbol.file).key("nodes").key(node)
}

impl Lints {
    pub(super) fn look_at<'a>(&mut self, graph: usize, symbol: &'a GraphSymbol<'a>, drawn: &Drawn<'a>) {
        let drawing = Drawing::new(symbol, drawn);
        drawing.check_wiring(&drawn.order, &mut self.found);
        self.reads.note(graph, &drawing);
        self.partners.note(graph, &drawing);
        self.exits.note(graph, &drawing);
    }

    pub(crate) fn finish(mut self, symbols: &Symbols, pack: &Pack) -> Vec<Diagnostic> {
        self.partners.find_lonely(symbols, &mut self.found);
        self.reads.find_unread(symbols, &mut self.found);
        self.exits.find_lost_entrances(symbols, pack, &mut self.found);
        self.exits.find_cut_waits(symbols, pack, &mut self.found);
        self.found
    }
}
