//! Lists, maps, records, enums and tables: reading them, going over them, and changing them in their places.

use spindle_formats::Table;
use spindle_formats::nodes::NodeSpec;

use super::maker::{Inputs, Maker, Next, Term, named, wire, written};
use crate::play::library;
use crate::project::{Keys, table};
use crate::types::{Declared, Ty};

/// The nodes whose first input is a collection of any items, each with the name of that input.
fn nodes_for(collection: &Ty) -> impl Iterator<Item = (&'static NodeSpec, &'static str)> + use<> {
    let input = match collection {
        Ty::List(_) => "list",
        Ty::Map(..) => "map",
        _ => "",
    };
    library().iter().filter(|spec| spec.signatures.is_empty()).filter_map(move |spec| {
        let port = spec.inputs.iter().find(|it| it.ty.is_none() && it.name == input);
        let is_concat = spec.kind == "list_concat" && input == "list";
        port.map(|_| (spec, input)).or(is_concat.then_some((spec, "a")))
    })
}

impl Maker<'_> {
    /// The plan's types, and all that are in them.
    fn all_types(&self) -> Vec<Ty> {
        let mut types = self.plan.types.clone();
        let mut next = 0;
        while let Some(ty) = types.get(next) {
            let inner = match ty {
                Ty::List(item) => vec![(**item).clone()],
                Ty::Map(key, value) => {
                    vec![(**key).clone(), (**value).clone(), key.clone().list(), value.clone().list()]
                }
                Ty::Record(id) => self.plan.shapes.records[id].iter().map(|it| it.ty.clone()).collect(),
                Ty::Enum(_) | Ty::Row(_) => vec![ty.clone().list()],
                _ => Vec::new(),
            };
            inner.into_iter().for_each(|it| types.extend((!types.contains(&it)).then_some(it)));
            next += 1;
        }
        types
    }

    /// The inputs after a node's collection, but for one that is asked for each item.
    fn other_inputs(&mut self, spec: &NodeSpec, collection: &Ty, depth: u8) -> Inputs {
        let is_per_item = |name| {
            ["list_sort", "list_filter", "list_find", "list_transform"].contains(&spec.kind) && name != "descending"
        };
        let ports = spec.inputs.iter().filter(|it| !["list", "map", "a"].contains(&it.name) && !is_per_item(it.name));
        let input = |port: &spindle_formats::nodes::PortSpec| match collection.of_port(spec.kind, port) {
            Ty::Int if port.ty.is_some() && !self.dice.one_in(30) => (port.name.into(), self.small()),
            ty => (port.name.into(), self.value_for(&ty, depth)),
        };
        ports.map(input).collect()
    }

    pub(super) fn collection_value(&mut self, ty: &Ty, depth: u8) -> Option<Term> {
        if self.dice.one_in(3)
            && let Some(made) = self.made(ty, depth)
        {
            return Some(made);
        }
        let types = self.all_types();
        let whole = self.dice.any(types.iter().filter(|it| !Ty::PLAIN.contains(it)))?;
        let shapes = &self.plan.shapes;
        let field = |maker: &mut Self, record: &str| {
            maker.dice.any(shapes.records[record].iter().filter(|it| it.ty == *ty)).map(|it| it.name.as_str())
        };
        let (kind, settings, input, output) = match whole {
            Ty::Record(id) => ("split_record", table!("record" => id.clone()), "record", field(self, id)?),
            Ty::Enum(id) if *ty == Ty::Int => ("enum_to_int", table!("enum" => id.clone()), "value", "index"),
            Ty::Row(id) => {
                let record = shapes.tables[id].text("record");
                (
                    "get_row",
                    table!("table" => id.clone()),
                    "row",
                    if *ty == Ty::Record(record.into()) { "record" } else { field(self, record)? },
                )
            }
            _ => {
                let pure = nodes_for(whole).filter(|(spec, _)| spec.flows.is_empty());
                let (spec, input) =
                    self.dice.any(pure.filter(|(spec, _)| whole.of_port(spec.kind, &spec.outputs[0]) == *ty))?;
                let inputs =
                    [named([(input, self.value(whole, depth))]), self.other_inputs(spec, whole, depth)].concat();
                return Some(wire(&self.node(spec.kind, table!(), inputs), spec.outputs[0].name));
            }
        };
        let inputs = named([(input, self.value_for(whole, depth))]);
        Some(wire(&self.node(kind, settings, inputs), output))
    }

    /// A value of a type that is no plain one, from its parts.
    fn made(&mut self, ty: &Ty, depth: u8) -> Option<Term> {
        let (kind, settings, inputs, output) = match ty {
            Ty::Record(id) => (
                "make_record",
                table!("record" => id.clone()),
                self.arguments(&self.plan.shapes.records[id], depth),
                "result",
            ),
            Ty::Enum(id) => ("enum_from_int", table!("enum" => id.clone()), named([("index", self.small())]), "value"),
            Ty::Row(id) => {
                ("find_row", table!("table" => id.clone()), named([("id", self.value(&Ty::Text, 0))]), "row")
            }
            Ty::List(item) => match &**item {
                Ty::Enum(id) if self.dice.flip() => ("enum_values", table!("enum" => id.clone()), vec![], "result"),
                Ty::Row(id) if self.dice.flip() => ("table_rows", table!("table" => id.clone()), vec![], "result"),
                item => {
                    let count = self.dice.below(4);
                    let settings =
                        if count == 0 || self.dice.flip() { table!("item" => item.to_string()) } else { table!() };
                    (
                        "make_list",
                        settings,
                        (0..count).map(|it| (it.to_string(), self.value(item, depth))).collect(),
                        "result",
                    )
                }
            },
            _ => return None,
        };
        let id = self.node(kind, settings, inputs);
        self.offer(&id, (kind == "find_row").then_some(("found", Ty::Bool)));
        Some(wire(&id, output))
    }

    /// A wire from a variable, or from something in it, that can be changed there.
    fn place(&mut self, variable: &str, mut ty: Ty) -> (Term, Ty) {
        let is_compound = |ty: &Ty| matches!(ty, Ty::List(_) | Ty::Map(..) | Ty::Record(_));
        let mut place = self.get(variable);
        while !self.dice.one_in(3) {
            let (kind, settings, inputs, output, inner): (_, Table, _, _, _) = match ty.clone() {
                Ty::List(item) if is_compound(&item) => {
                    ("list_get", table!(), named([("list", place), ("index", self.small())]), "item", *item)
                }
                Ty::Map(key, value) if is_compound(&value) => {
                    ("map_get", table!(), named([("map", place), ("key", self.value_for(&key, 1))]), "value", *value)
                }
                Ty::Record(id) => {
                    let Some(field) =
                        self.dice.any(self.plan.shapes.records[&id].iter().filter(|it| is_compound(&it.ty)))
                    else {
                        break;
                    };
                    ("split_record", table!("record" => id), named([("record", place)]), &field.name, field.ty.clone())
                }
                _ => break,
            };
            (place, ty) = (wire(&self.node(kind, settings, inputs), output), inner);
        }
        (place, ty)
    }

    pub(super) fn collection_statement(&mut self, mut next: Next) -> Next {
        let Some((variable, whole)) =
            self.variable_where(|ty| matches!(ty, Ty::List(_) | Ty::Map(..) | Ty::Record(_)), true)
        else {
            return next;
        };
        // A copy that is made before the change must not see it.
        let copy = self.variable_where(|it| *it == whole, true).filter(|_| self.dice.one_in(3));
        for name in
            copy.iter().map(|(name, _)| name).chain([&variable]).filter(|_| self.dice.flip()).collect::<Vec<_>>()
        {
            next = self.show_variable(name, &whole, next);
        }
        let (place, ty) = self.place(&variable, whole);
        let first = if let Ty::Record(id) = &ty {
            let fields: Vec<Declared> =
                self.plan.shapes.records[id].iter().filter(|_| self.dice.flip()).cloned().collect();
            let inputs = [named([("record", place)]), self.arguments(&fields, 2)].concat();
            self.step("set_fields", table!("record" => id.clone()), inputs, next)
        } else {
            self.on_collection(place, &ty, next)
        };
        let Some((copy, _)) = copy else { return first };
        let value = self.get(&variable);
        self.set(&copy, value, first)
    }

    fn on_collection(&mut self, place: Term, ty: &Ty, mut next: Next) -> Next {
        let rolls = !self.is_pure();
        let specs = nodes_for(ty)
            .filter(|(it, _)| !it.flows.is_empty() && (rolls || !["random_pick", "list_shuffle"].contains(&it.kind)));
        let weight = |spec: &NodeSpec| if ["list_add", "map_set", "for_each"].contains(&spec.kind) { 3 } else { 1 };
        let (spec, input) = self.dice.any(specs.flat_map(|it| vec![it; weight(it.0)]))?;
        let inputs = [named([(input, place)]), self.other_inputs(spec, ty, 2)].concat();
        let id = self.node(spec.kind, table!(), inputs);
        let lacking: &[&str] = if input == "map" { &["item"] } else { &["key", "value"] };
        let mut outputs: Vec<_> = spec
            .outputs
            .iter()
            .filter(|it| !lacking.contains(&it.name))
            .map(|it| (it.name, ty.of_port(spec.kind, it)))
            .collect();

        if let Some(port) =
            spec.inputs.get(1).filter(|it| input == "list" && ["key", "condition", "value"].contains(&it.name))
        {
            let wanted = match port.name {
                "key" if self.plan.shapes.has_order(&outputs[0].1) && self.dice.flip() => outputs[0].1.clone(),
                "key" => self.dice.pick(&[Ty::Int, Ty::Float, Ty::Text, Ty::Vec2, Ty::Bool]),
                "condition" => Ty::Bool,
                _ => self.any_type(),
            };
            let per_item: Vec<_> = outputs.extract_if(.., |(name, _)| *name != "result").collect();
            if *ty != wanted.clone().list() || port.name != "key" || self.dice.flip() {
                let term = self.asked_for_each(&id, &per_item, &wanted);
                self.connect(&id, port.name, term);
            }
            match spec.kind {
                "list_transform" => outputs[0].1 = wanted.list(),
                "list_find" => outputs = per_item,
                _ => {}
            }
        }
        (0..2).for_each(|_| self.offer(&id, outputs.clone()));
        let shown = self.dice.any(outputs);
        let show =
            |maker: &mut Self, next| shown.iter().fold(next, |next, (port, ty)| maker.show(wire(&id, port), ty, next));
        if spec.kind == "for_each" {
            self.opened(&id, |maker| maker.rounds(&id, next, show));
        } else {
            next = show(self, next);
            self.arms(&id, spec.flows, &next);
        }
        Some(id)
    }

    /// A value that is likely to depend on the item. No other input is wired from it.
    fn asked_for_each(&mut self, id: &str, outputs: &[(&str, Ty)], wanted: &Ty) -> Term {
        let known = std::mem::take(&mut self.body.outputs);
        (0..4).for_each(|_| self.offer(id, outputs.to_vec()));
        let (item, item_type) = (wire(id, "item"), &outputs[0].1);
        let term = match wanted {
            _ if item_type == wanted && self.dice.flip() => item,
            Ty::Bool if self.dice.flip() => {
                let (kind, other) =
                    (if item_type.is_number() { "less" } else { "not_equal" }, self.value(item_type, 0));
                self.operator(kind, [item, other])
            }
            Ty::Text if self.dice.flip() => {
                wire(&self.node("format", table!("template" => "{a}"), named([("a", item)])), "result")
            }
            Ty::Int if self.dice.flip() => self.operator("modulo", [wire(id, "index"), written(2)]),
            _ => self.value(wanted, 2),
        };
        self.body.outputs = known;
        term
    }
}
