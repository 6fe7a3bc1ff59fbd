//! The nodes that compute and look up. Expected values come from the nodes' definitions, tables and plain models.

mod angles;
mod asserts;
mod assets;
mod blends;
mod colors;
mod noise;
mod numbers;
mod numerals;
mod operators;
mod overloads;
mod queries;
mod text;
mod total;
mod vectors;

use spindle_test_kit::{Play, Sketch};

/// A project with one object, which runs these statements when it starts.
fn starting_with(statements: &str) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.graph("g", &format!("on_start(|| {{ {statements} }});"));
    sketch.scene("a", &["box: behaviors.g = {}"]);
    sketch
}

fn logging(expressions: impl Iterator<Item = impl std::fmt::Display>) -> Play {
    starting_with(&expressions.map(|expression| format!("log({expression});")).collect::<String>()).play()
}

/// Asserts what each expression gives, as text, and that none warns.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut play = logging(cases.iter().map(|(expression, _)| expression));
    let lines = play.ticks(0);
    assert_eq!((play.problems(), lines.len()), (&[][..], cases.len()));
    for ((expression, expected), line) in cases.iter().zip(lines) {
        assert_eq!(line, *expected, "from {expression}");
    }
}

/// Asserts what each expression gives, to six decimals.
#[track_caller]
fn check_near(cases: &[(&str, f64)]) {
    let numbers = numbers(logging(cases.iter().map(|(expression, _)| expression)));
    assert_eq!(numbers.len(), cases.len());
    for ((expression, expected), number) in cases.iter().zip(numbers) {
        assert!((number - expected).abs() < 1e-6, "{expression} gives {number}, not {expected}");
    }
}

/// What has been logged at the start.
fn numbers(mut play: Play) -> Vec<f64> {
    play.ticks(0).iter().map(|line| line.parse().unwrap()).collect()
}
