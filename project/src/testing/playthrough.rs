//! Plays one `*.test.toml`, and finds what differs from its expectations.

use spindle_formats::documents::{Expectation, Playthrough};
use spindle_formats::{Diagnostic, Documents, Place, Value};
use spindle_runtime::debug::{Coverage, NodeRef};
use spindle_runtime::{Game, Options, Run};

use super::errors;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// How many it has played.
    pub ticks: u64,
    /// It has passed if there are none.
    pub differences: Vec<Diagnostic>,
}

pub fn check(game: &Game, documents: &Documents, file: &str) -> Outcome {
    play(game, documents, file, &documents.tests[file]).unwrap_or_else(|differences| Outcome { ticks: 0, differences })
}

fn play(game: &Game, documents: &Documents, file: &str, test: &Playthrough) -> Result<Outcome, Vec<Diagnostic>> {
    let place = Place::file(file);
    let tape = test.tape(file, &game.pack().settings.input)?;
    let asserts: Vec<_> = test.asserts.iter().map(|name| assert_named(documents, name)).collect();
    let mut coverage = Coverage::new(game, asserts.iter().flatten().cloned().collect());
    let options = Options { scene: test.scene.clone(), seed: test.seed as u64, ..Options::default() };
    let mut run = coverage.start(&options).map_err(|error| vec![place.key("scene").error(error.to_string())])?;

    let mut due: Vec<_> = test.expect.iter().enumerate().collect();
    due.sort_by_key(|(_, it)| it.tick.unwrap_or(u64::MAX));
    let (mut due, mut differences, mut ticks) = (due.into_iter().peekable(), Vec::new(), 0);
    loop {
        differences.extend(
            errors(&mut run).map(|it| Diagnostic { message: format!("in tick {ticks}, {}", it.message), ..it }),
        );
        let is_over = ticks == tape.ticks() || run.has_quit();
        while let Some((index, expected)) = due.next_if(|(_, it)| is_over || it.tick == Some(ticks)) {
            let place = place.key("expect").index(index);
            match expected.tick {
                Some(tick) if tick > ticks => {
                    differences.push(place.key("tick").error(format!("the game quit in tick {ticks}")))
                }
                _ => compare(&run, expected, &place, ticks, &mut differences),
            }
        }
        if is_over {
            break;
        }
        ticks += 1;
        coverage.tick(&mut run, tape.input(ticks));
    }
    for (index, (name, node)) in test.asserts.iter().zip(&asserts).enumerate() {
        let place = place.key("asserts").index(index);
        differences.extend(match node {
            None => Some(
                place
                    .error(format!("there is no assert `{name}`"))
                    .help("write the ids of its graph and its node, as in `hero.is_alive`"),
            ),
            Some(node) => {
                coverage.missing().contains(node).then(|| place.error(format!("no flow came to the assert `{name}`")))
            }
        });
    }
    Ok(Outcome { ticks, differences })
}

fn assert_named(documents: &Documents, name: &str) -> Option<NodeRef> {
    let (id, node) = name.split_once('.')?;
    let (file, graph) = documents.graphs.iter().find(|(_, graph)| graph.id == id)?;
    (graph.nodes.get(node)?.kind == "assert").then(|| NodeRef { file: file.clone(), node: node.into() })
}

fn compare(run: &Run, expected: &Expectation, place: &Place, tick: u64, differences: &mut Vec<Diagnostic>) {
    let mut differ = |place: Place, text: String| differences.push(place.error(format!("after tick {tick}, {text}")));
    if let Some(scene) = expected.scene.as_ref().filter(|&scene| scene != run.scene()) {
        differ(place.key("scene"), format!("the scene is `{}`, not `{scene}`", run.scene()));
    }
    for (name, value) in &expected.named_values() {
        let text = match run.look_up(None, name) {
            Some(found) if is_near(&found.value, value, expected.within) => continue,
            Some(found) => format!("`{name}` is {}, not {}", found.value.to_toml(), value.to_toml()),
            None => format!("there is no `{name}` in the scene `{}`", run.scene()),
        };
        differ(place.key("values").key(name), text);
    }
    for (index, name) in expected.gone.iter().enumerate() {
        let mut trees = run.game().pack().scenes.iter().chain(&run.game().pack().assets);
        let is_known = trees.any(|tree| tree.objects.iter().any(|it| it.id == *name || it.name == *name));
        if run.find(name).is_some() {
            differ(place.key("gone").index(index), format!("`{name}` is still there"));
        } else if !is_known {
            differ(
                place.key("gone").index(index),
                format!("`{name}` is gone only because the project has no such object"),
            );
        }
    }
}

fn is_near(found: &Value, expected: &Value, within: f64) -> bool {
    match (found, expected, found.as_number().zip(expected.as_number())) {
        (Value::Int(a), Value::Int(b), _) => a.abs_diff(*b) as f64 <= within,
        (_, _, Some((a, b))) => a == b || (a - b).abs() <= within || (a.is_nan() && b.is_nan()),
        (Value::List(a), Value::List(b), _) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_near(a, b, within))
        }
        _ => found == expected,
    }
}
