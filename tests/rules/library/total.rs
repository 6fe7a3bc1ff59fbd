//! Every engine node that only computes or looks up has an answer for any input.

use fastrand::Rng;
use spindle_formats::Type;
use spindle_formats::nodes::Lowering;

use super::starting_with;

const INTS: &[&str] =
    &["0", "1", "-1", "3", "64", "-65", "4294967296", "9223372036854775807", "-9223372036854775807 - 1"];
const FLOATS: &[&str] =
    &["0.0", "-0.0", "0.5", "-1.0", "5e-324", "9.3e18", "1.7e308", "-1.7e308", "1 / 0", "-1 / 0", "0 / 0"];
const TEXTS: &[&str] = &[r#""""#, r#"" ""#, r#""é🦊""#, r#""İßΣ""#, r#""-0""#, r##""#é2345""##, r#""box""#];

/// None for a type whose default must do.
fn awkward(ty: &Type, rng: &mut Rng) -> Option<String> {
    let mut pick = |values: &[&str]| values[rng.usize(..values.len())].to_owned();
    Some(match ty {
        Type::Bool => pick(&["true", "false"]),
        Type::Int => pick(INTS),
        Type::Float => pick(FLOATS),
        Type::Text => pick(TEXTS),
        Type::Vec2 => format!("[{}, {}]", pick(FLOATS), pick(FLOATS)),
        Type::Color => pick(&["make_color(0, 0, 0, 0)", "make_color(1, 1, 1)", "make_color(1, 0, 0.5)"]),
        Type::Object => pick(&["me", "parent_of(me)"]),
        _ => return None,
    })
}

#[test]
fn no_input_makes_a_pure_node_panic_hang_or_take_all_memory() {
    let (mut rng, mut sketch) = (Rng::with_seed(7), starting_with(""));
    let library = sketch.library().clone();
    let is_pure_call = |lowering, flows: &[_]| lowering == Lowering::Call && flows.is_empty();
    for node in library.iter().filter(|it| is_pure_call(it.lowering, it.flows) && it.settings.is_empty()) {
        let plain = node.signatures.is_empty().then(|| node.inputs.iter().flat_map(|it| it.ty.clone()).collect());
        for types in node.signatures.iter().map(|it| it.inputs.clone()).chain(plain) {
            let mut flow = |_| {
                let given = |(input, ty)| Some(format!("r#{input} = {}", awkward(ty, &mut rng)?));
                let inputs: Vec<_> = node.inputs.iter().map(|it| it.name).zip(&types).filter_map(given).collect();
                format!("on_start(|| log({}({})));", node.kind, inputs.join(", "))
            };
            sketch.graph("g", &(0..40).map(&mut flow).collect::<String>());
            let mut play = sketch.play();
            let faults = play.problems().iter().filter(|problem| problem.contains("longer than 16 MiB")).count();
            assert_eq!(play.ticks(0).len() + faults, 40, "{}: {:?}", node.kind, play.problems());
        }
    }
}
