//! Random projects that are nearly always well typed.
//!
//! A [`Plan`] declares all that one graph can name of another, and a [`Maker`] then writes each graph node by node.
//! Each project has its own leanings: a few types, a few kinds of statement, and few variables with much sharing. So
//! features meet often, and the optimizer finds work.

mod calls;
mod collections;
mod engine;
mod expression;
mod flow;
mod literals;
mod maker;
mod stage;
mod statements;
mod values;

use spindle_formats::{Table, Value};

pub(crate) use expression::expression;

use crate::dice::Dice;
use crate::play;
use crate::project::{Keys, Project, table};
use crate::types::{Declared, Shapes, Ty};
use maker::Maker;

/// The id of the shared variables.
const SHARED: &str = "game";
/// How many things that can multiply, such as spawns and messages to all, a run may do.
const RATIONS: i64 = 12;
/// The few words that tags, timers, tasks and texts are made of, so that they meet.
const WORDS: [&str; 3] = ["a", "b", ""];

#[derive(Default)]
struct Plan {
    shapes: Shapes,
    /// The types that there are variables of. The first ones are used most.
    types: Vec<Ty>,
    shared: Vec<Declared>,
    graphs: Vec<Outline>,
    /// Whether it may use what the evaluator does not know: physics, sound, animation, machines and more.
    whole_engine: bool,
}

/// What a graph declares.
struct Outline {
    id: String,
    library: bool,
    variables: Vec<Declared>,
    functions: Vec<Function>,
}

/// Its first input is `depth`, which recursion counts down.
struct Function {
    name: String,
    inputs: Vec<Declared>,
    outputs: Vec<Declared>,
    pure: bool,
    public: bool,
}

pub(crate) fn project(dice: &mut Dice) -> Project {
    let mut project = Project::default();
    let mut plan = Plan { whole_engine: dice.one_in(4), ..Plan::default() };
    plan.choose_types(dice, &mut project);
    plan.shared =
        plan.types.iter().enumerate().map(|(it, ty)| plan.declare(dice, format!("s{it}"), ty.clone())).collect();
    let mut shared = declarations(&plan.shared);
    shared
        .values_mut()
        .filter(|_| dice.one_in(4))
        .for_each(|it| drop(as_table(it).insert("setting".into(), true.into())));
    shared.set("rations", table!("type" => "int", "value" => RATIONS));
    add(&mut project, "variables", table!("id" => SHARED, "variables" => shared));

    let libraries = usize::from(dice.one_in(3));
    let behaviors = dice.pick(&[1, 1, 1, 2, 2, 3]);
    plan.graphs = (0..behaviors + libraries).map(|index| plan.outline(dice, index, index >= behaviors)).collect();
    for outline in &plan.graphs {
        add(&mut project, "graph", Maker::new(dice, &plan, outline).graph());
    }
    plan.stage(dice, &mut project);
    let limits = table!("loop_rounds" => play::LOOP_ROUNDS as i64, "objects" => i64::from(play::OBJECTS), "waits" => i64::from(play::WAITS), "messages" => i64::from(play::MESSAGES));
    project.tables.insert("spindle.toml".into(), table!("format" => 1, "limits" => limits));
    project
}

fn add(project: &mut Project, ending: &str, asset: Table) {
    project.tables.insert(format!("{}.{ending}.toml", asset.text("id")), asset);
}

fn as_table(value: &mut Value) -> &mut Table {
    let Value::Table(table) = value else { unreachable!("a declaration is a table") };
    table
}

fn declarations(declared: &[Declared]) -> Table {
    let declaration = |it: &Declared| {
        let mut table = table!("type" => it.ty.to_string());
        table.extend(it.value.clone().map(|value| ("value".into(), value)));
        table.extend(it.local.then(|| ("local".into(), true.into())));
        (it.name.clone(), Value::Table(table))
    };
    declared.iter().map(declaration).collect()
}

impl Plan {
    fn choose_types(&mut self, dice: &mut Dice, project: &mut Project) {
        let plain = |dice: &mut Dice| Ty::PLAIN[dice.pick(&[0, 0, 0, 1, 1, 1, 2, 3, 3, 4, 4, 5, 6])].clone();
        self.types = (0..=dice.below(3)).map(|_| plain(dice)).collect();
        if dice.flip() {
            add(project, "enum", table!("id" => "mood", "values" => vec!["calm", "wary", "wild"]));
            let mut known = vec![plain(dice), plain(dice), Ty::Enum("mood".into())];
            for step in 0..dice.within(1..5) {
                self.shapes = Shapes::of(project);
                let newest = known[known.len() - 1].clone();
                let [inner, other] = [(); 2].map(|()| if dice.flip() { newest.clone() } else { dice.pick(&known) });
                let ty = match dice.below(8) {
                    0..3 => inner.list(),
                    3 | 4 => Ty::Map(if dice.one_in(3) { other } else { plain(dice) }.into(), inner.into()),
                    _ => self.record(dice, project, format!("record{step}"), [inner, other], &mut known),
                };
                known.push(ty);
            }
            self.types.truncate(1);
            self.types.splice(0..0, known.into_iter().skip(2).rev().take(4));
        }
        self.shapes = Shapes::of(project);
        if dice.one_in(3) {
            for id in ["hit", "ping"] {
                let fields = declarations(&self.ports(dice, "field"));
                add(project, "message", table!("id" => id, "fields" => fields));
            }
        }
        self.shapes = Shapes::of(project);
        for ty in [Ty::Int, Ty::Bool] {
            self.types.extend((!self.types.contains(&ty)).then_some(ty));
        }
    }

    /// Declares a record, and at times a table of it.
    fn record(&mut self, dice: &mut Dice, project: &mut Project, id: String, of: [Ty; 2], known: &mut Vec<Ty>) -> Ty {
        let types = of.into_iter().chain([dice.pick(&Ty::PLAIN)]).take(1 + dice.below(3));
        let fields: Vec<_> =
            ["p", "q", "r"].into_iter().zip(types).map(|(it, ty)| self.declare(dice, it.into(), ty)).collect();
        add(project, "record", table!("id" => id.clone(), "fields" => declarations(&fields)));
        self.shapes = Shapes::of(project);
        let ty = Ty::Record(id.clone());
        if dice.one_in(3) {
            let rows: Table = ["b", "a"].map(|row| (row.into(), self.literal(dice, &ty))).into();
            add(project, "table", table!("id" => format!("{id}s"), "record" => id.clone(), "rows" => rows));
            known.push(Ty::Row(format!("{id}s")));
        }
        ty
    }

    fn any_type(&self, dice: &mut Dice) -> Ty {
        self.types[dice.below(self.types.len()).min(dice.below(self.types.len() + 1))].clone()
    }

    fn declare(&self, dice: &mut Dice, name: String, ty: Ty) -> Declared {
        Declared { name, value: (!dice.one_in(5)).then(|| self.literal(dice, &ty)), ty, local: false }
    }

    fn ports(&self, dice: &mut Dice, prefix: &str) -> Vec<Declared> {
        let port = |dice: &mut Dice, index| {
            let ty = self.any_type(dice);
            self.declare(dice, format!("{prefix}{index}"), ty)
        };
        (0..dice.below(3)).map(|index| port(dice, index)).collect()
    }

    fn outline(&self, dice: &mut Dice, index: usize, is_library: bool) -> Outline {
        let fixed = |name: &str, ty, value: Option<i64>, local| Declared {
            name: name.into(),
            ty,
            value: value.map(Value::Int),
            local,
        };
        let mut variables = vec![fixed("fuel", Ty::Int, Some(4), true)];
        if !is_library {
            variables.extend([fixed("seat", Ty::Int, None, false), fixed("other", Ty::Object, None, false)]);
        }
        for (index, ty) in self.types.iter().enumerate() {
            for name in ["l", "m", "v", "w"].into_iter().take(if is_library { 2 } else { 4 }) {
                variables
                    .push(Declared { local: name < "v", ..self.declare(dice, format!("{name}{index}"), ty.clone()) });
            }
        }
        let count = if is_library || dice.one_in(3) { 1 + dice.below(3) } else { 0 };
        let function = |dice: &mut Dice, index| {
            let inputs = [vec![fixed("depth", Ty::Int, None, false)], self.ports(dice, "in")].concat();
            let (pure, mut outputs) = (dice.one_in(3), self.ports(dice, "out"));
            outputs.extend(pure.then(|| self.declare(dice, "result".into(), self.types[0].clone())));
            Function { name: format!("f{index}"), inputs, outputs, pure, public: !is_library && dice.flip() }
        };
        let functions = (0..count).map(|index| function(dice, index)).collect();
        Outline { id: ["g", "f", "h", "k"][index].into(), library: is_library, variables, functions }
    }

    fn behaviors(&self) -> impl Iterator<Item = &Outline> {
        self.graphs.iter().filter(|graph| !graph.library)
    }
}
