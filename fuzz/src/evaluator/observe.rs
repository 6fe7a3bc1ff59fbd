//! Between the evaluator's values and the engine's: the state of both as lines, and the engine's pure functions.

use std::sync::LazyLock;

use spindle_formats::nodes::Signature;
use spindle_formats::types::Types;
use spindle_formats::{Constant, Datum, Documents, Type};
use spindle_runtime::{Game, Run};

use super::value::Val;
use super::{Evaluator, PROPERTIES};
use crate::play;
use crate::project::Project;
use crate::types::{Shapes, Ty};

/// How much of a value counts. The engine shows only the beginning of a long one.
const MOST_CHARACTERS: usize = 400;

/// A variable's id and type.
type Watched = (String, Type);

/// Reads from a run what [`Evaluator::state`] gives.
pub(crate) struct Observer<'a> {
    shapes: &'a Shapes,
    shared: Vec<Watched>,
    graphs: Vec<(&'a str, Vec<Watched>)>,
}

fn take(shapes: &Shapes, ty: &Ty, value: &Constant) -> Val {
    match ty {
        Ty::List(item) => Val::List((**item).clone(), value.parts().iter().map(|it| take(shapes, item, it)).collect()),
        _ => shapes.read(ty, Some(&value.datum().to_value()), &|_| None),
    }
}

/// None for a value that means nothing outside its run or project.
fn give(value: &Val) -> Option<Constant> {
    Some(match value {
        &Val::Bool(it) => Constant::Bool(it),
        &Val::Int(it) => Constant::Int(it),
        &Val::Float(it) => Constant::Float(it),
        &Val::Vec2(it) => Constant::Vec2(it),
        &Val::Color(it) => Constant::Color(it),
        Val::Text(it) | Val::Word(Ty::Choice(_), it) => Constant::Text(it.clone()),
        Val::List(_, items) => Constant::List(items.iter().map(give).collect::<Option<_>>()?),
        _ => return None,
    })
}

/// An output of a node of the engine that is a function of its inputs.
pub(super) fn ask_the_engine(shapes: &Shapes, kind: &str, inputs: &[Val], output: &str) -> Option<Val> {
    static EMPTY: LazyLock<Game> = LazyLock::new(empty_game);
    let spec = play::library().get(kind).filter(|spec| super::knows(spec))?;
    let argument = |(input, ty): (&Val, &Type)| {
        Some(input.clone().into(&Ty::of(ty))).filter(|it| it.ty() == Ty::of(ty)).as_ref().and_then(give)
    };
    let fitting = |signature: &'static Signature| {
        Some((signature, inputs.iter().zip(&signature.inputs).map(argument).collect::<Option<Vec<_>>>()?))
    };
    let (signature, inputs) = play::signatures(spec).iter().find_map(fitting)?;
    let index = spec.outputs.iter().position(|port| port.name == output)?;
    Some(take(
        shapes,
        &Ty::of(&signature.outputs[index]),
        &play::registry().compute(&EMPTY, signature, &inputs)?[index],
    ))
}

fn empty_game() -> Game {
    play::load(spindle_graph_compiler::compile(&Documents::default(), play::library()).pack)
        .expect("an empty game loads")
}

impl<'a> Observer<'a> {
    pub(crate) fn new(project: &'a Project, documents: &Documents, shapes: &'a Shapes) -> Self {
        let types = Types::gather(documents, &mut Vec::new());
        let watched = |table, prefix: &str| {
            let stored = shapes.declared(table, "variables").into_iter().filter(|it| !it.local);
            Vec::from_iter(
                stored.filter_map(|it| Some((format!("{prefix}{}", it.name), types.parse(&it.ty.to_string()).ok()?))),
            )
        };
        let shared =
            project.assets(".variables.toml").flat_map(|(id, table)| watched(table, &format!("{id}."))).collect();
        Self {
            shapes,
            shared,
            graphs: project.assets(".graph.toml").map(|(id, table)| (id, watched(table, ""))).collect(),
        }
    }

    pub(crate) fn state(&self, run: &Run) -> Vec<String> {
        let shared = self.shared.iter().map(|(id, ty)| (id.clone(), run.shared_text(id, ty).unwrap_or_default()));
        let mut lines = vec![line(shared)];
        for object in run.objects().filter_map(|key| run.object(key)) {
            let show =
                |ty: &Type, value: Datum| take(self.shapes, &Ty::of(ty), &value.to_constant()).show(&|_| String::new());
            let properties = PROPERTIES
                .into_iter()
                .filter_map(|it| Some((it.spec().port.into(), show(&it.spec().ty, object.get(it)?))));
            let graphs = self.graphs.iter().filter(|(id, _)| object.behaviors().any(|it| it == *id));
            let variables = graphs.flat_map(|(graph, variables)| variables.iter().map(move |it| (graph, it)));
            let variables = variables.map(|(graph, (id, ty))| {
                (format!("{graph}.{id}"), object.variable_text(graph, id, ty).unwrap_or_default())
            });
            lines.push(line(properties.chain(variables)));
        }
        lines
    }
}

impl Evaluator<'_> {
    /// The shared variables, and then each object's properties and variables, a line each.
    pub(crate) fn state(&self) -> Vec<String> {
        let show = |prefix: String, variables: &super::Variables| {
            Vec::from_iter(variables.iter().map(|(id, it)| (format!("{prefix}{id}"), self.show(it))))
        };
        let object = |&it: &usize| {
            let behaviors = self.objects[it].behaviors.iter().map(|&it| &self.behaviors[it]);
            let variables = behaviors.flat_map(|it| show(format!("{}.", self.graphs[it.graph].id), &it.variables));
            line(show(String::new(), &self.objects[it].properties).into_iter().chain(variables))
        };
        [line(show(String::new(), &self.shared))].into_iter().chain(self.order.iter().map(object)).collect()
    }
}

fn line(values: impl IntoIterator<Item = (String, String)>) -> String {
    let mut values: Vec<_> =
        values.into_iter().map(|(name, value)| format!("{name}={value:.MOST_CHARACTERS$}")).collect();
    values.sort();
    values.join(" ")
}
