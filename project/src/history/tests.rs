use std::sync::Arc;

use fastrand::Rng;
use spindle_formats::documents::{Files, Node, PlacedObject};
use spindle_formats::{Documents, Table, Value};

use super::{History, MOST_STEPS};

/// Adds, removes, moves or changes a few items. Ids repeat, as they can in a file with mistakes.
fn stir<T>(items: &mut Vec<T>, random: &mut Rng, item: impl Fn(String, i64) -> T) {
    for _ in 0..random.usize(1..4) {
        let (at, new) = (random.usize(..=items.len()), item(random.u8(..30).to_string(), random.i64(0..3)));
        match random.u8(..6) {
            0 if at < items.len() => drop(items.remove(at)),
            1 if at < items.len() => items[at] = new,
            2 => items[at..].reverse(),
            _ => items.insert(at, new),
        }
    }
}

fn one_of<'a, T: Clone + Default>(files: &'a mut Files<T>, random: &mut Rng) -> &'a mut T {
    if random.u8(..20) == 0 {
        files.pop_first();
    }
    Arc::make_mut(files.entry(random.u8(..2).to_string()).or_default())
}

fn change(documents: &mut Documents, random: &mut Rng) {
    let object = |id, n: i64| PlacedObject { id, asset: Some(n.to_string()), ..PlacedObject::default() };
    match random.u8(..6) {
        0 => stir(&mut one_of(&mut documents.scenes, random).objects, random, object),
        1 => stir(&mut one_of(&mut documents.containers, random).objects, random, object),
        2 => {
            let row = |id, n| (id, Table::from([("n".into(), Value::Int(n))]));
            stir(&mut one_of(&mut documents.tables, random).rows, random, row);
        }
        3 => {
            let graph = one_of(&mut documents.graphs, random);
            let (mut nodes, mut layout) = (graph.nodes.drain(..).collect(), graph.layout.drain(..).collect());
            stir(&mut nodes, random, |id, n| (id, Node { kind: n.to_string(), ..Node::default() }));
            stir(&mut layout, random, |id, n| (id, [n as f64; 2]));
            (graph.nodes, graph.layout, graph.order) =
                (nodes.into_iter().collect(), layout.into_iter().collect(), random.i64(..));
        }
        4 => one_of(&mut documents.objects, random).id = random.u8(..).to_string(),
        _ => drop(documents.media.insert(random.u8(..3).to_string(), [random.u8(..)].into())),
    }
}

#[test]
fn undo_and_redo_lead_to_exactly_the_versions_that_there_were() {
    // Unlike equality, this tells the order of nodes.
    let spelled = |history: &History| format!("{:?}", history.now());
    for seed in 0..10 {
        let (random, mut history) = (&mut Rng::with_seed(seed), History::new(Documents::default()));
        let (mut versions, mut at) = (vec![spelled(&history)], 0);
        for _ in 0..300 {
            let (revision, times) = (history.revision(), random.usize(1..5));
            match random.u8(..10) {
                0 => {
                    (0..times).for_each(|_| history.undo());
                    at = usize::saturating_sub(at, times);
                }
                1 => {
                    (0..times).for_each(|_| history.redo());
                    at = (at + times).min(versions.len() - 1);
                }
                _ => {
                    history.edit("Edit", None, |documents| (0..times).for_each(|_| change(documents, random)));
                    if history.revision() != revision {
                        at += 1;
                        versions.splice(at.., [spelled(&history)]);
                    }
                }
            }
            assert_eq!(spelled(&history), versions[at], "seed {seed}");
        }
        for version in versions[..at].iter().rev() {
            history.undo();
            assert_eq!(&spelled(&history), version, "seed {seed}");
        }
        assert_eq!(history.undo_name(), None);
    }
}

#[test]
fn only_the_oldest_steps_are_let_go() {
    let mut history = History::new(Documents::default());
    for step in 1..=MOST_STEPS + 5 {
        history.edit("Name", None, |documents| Arc::make_mut(&mut documents.settings).name = step.to_string());
    }
    (0..2 * MOST_STEPS).for_each(|_| history.undo());
    assert_eq!(history.now().settings.name, "5");
    (0..2 * MOST_STEPS).for_each(|_| history.redo());
    assert_eq!(history.now().settings.name, (MOST_STEPS + 5).to_string());
}
