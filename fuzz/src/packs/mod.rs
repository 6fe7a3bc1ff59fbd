//! A damaged pack is refused, or runs within its budget.
//!
//! An input is a pack's MessagePack, which is given a right checksum, or else a recipe: the seed of a generated project
//! in two bytes, and then the seed of one mutation in every four.

mod code;
pub(crate) mod data;

use std::cell::RefCell;
use std::collections::HashMap;

use spindle_formats::pack::Pack;
use spindle_formats::pack_file::frame;
use spindle_graph_compiler::{compile, disassemble};

use crate::dice::Dice;
use crate::failure::{Outcome, holding_at_most};
use crate::project::{Files, Project};
use crate::{Marks, play};

/// Begins an input that is MessagePack.
const RAW: &[u8] = b"pack";
/// How many projects there are to begin with.
const PROJECTS: u64 = 1024;
/// How many seeds in a row damage the same one, which spares a seeded search most of the compiling.
const RUN: u64 = 25;
/// What reading and linking may take, of a pack that is smaller than a megabyte.
const MOST_BYTES_TO_LOAD: u64 = 64 << 20;

pub(crate) fn input(seed: u64) -> Vec<u8> {
    let (dice, project) = (&mut Dice::seeded(seed), (seed / RUN % PROJECTS) as u16);
    let mut recipe = Vec::from(project.to_le_bytes());
    if dice.one_in(8) {
        let mut body = body(&recipe);
        for _ in 0..=dice.below(3) {
            let at = dice.below(body.len());
            body[at] = if dice.flip() { dice.below(256) as u8 } else { body[at] ^ 1 << dice.below(8) };
        }
        return [RAW, &body].concat();
    }
    recipe.extend((0..4 * dice.pick(&[1, 1, 1, 2, 3, 6])).map(|_| dice.below(256) as u8));
    recipe
}

/// The seed of a recipe's project, and its mutations.
fn read_recipe(input: &[u8]) -> (u64, &[u8]) {
    let (seed, mutations) = input.split_first_chunk().unwrap_or((&[0; 2], &[]));
    (u64::from(u16::from_le_bytes(*seed)) % PROJECTS, mutations)
}

fn body(input: &[u8]) -> Vec<u8> {
    thread_local! {
        static PACKS: RefCell<HashMap<u64, Pack>> = RefCell::default();
    }
    if let Some(body) = input.strip_prefix(RAW) {
        return body.into();
    }
    let (seed, mutations) = read_recipe(input);
    let compiled = || compile(&Project::generated(seed).documents().0, play::library()).pack;
    let mut pack = PACKS.with_borrow_mut(|packs| packs.entry(seed).or_insert_with(compiled).clone());
    let mut mutations: Vec<_> = mutations.chunks(4).take(16).map(Dice::new).collect();
    mutations.retain_mut(|dice| dice.flip() || code::mutate(&mut pack.program, dice).is_none());
    data::mutate(&rmp_serde::to_vec_named(&pack).expect("a pack is plain data"), &mut mutations)
}

/// The damaged pack, beside the project that it was made from if that is known.
pub(crate) fn files(input: &[u8]) -> Files {
    let mut files =
        if input.starts_with(RAW) { Files::split(b"") } else { Project::generated(read_recipe(input).0).files() };
    files.0.extend([("damaged.pack".into(), frame(&body(input))), ("input".into(), input.into())]);
    files
}

pub(crate) fn check(input: &[u8], marks: &mut Marks) -> Outcome {
    let bytes = frame(&body(input));
    let game = holding_at_most(MOST_BYTES_TO_LOAD, || {
        let pack = Pack::from_bytes(&bytes).inspect(|_| marks.add("is decoded"));
        Ok(pack.ok().and_then(|pack| play::load(pack).ok()))
    })?;
    if let Some(game) = game {
        marks.add("is verified");
        let program = &game.pack().program;
        program
            .graphs
            .iter()
            .take(3)
            .for_each(|graph| drop((disassemble(program, &graph.id), game.batching(&graph.id))));
        play::alone(&game, marks);
    }
    Ok(())
}
