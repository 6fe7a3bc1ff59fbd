//! Nodes that are made from their declarations alone, so that a new one is covered by itself, and the statements about
//! objects, scenes, clocks and chance.

use std::sync::LazyLock;

use spindle_formats::nodes::{Lowering, MachineSetting, NodeSpec, SettingKind, Signature};
use spindle_formats::schema::Property;
use spindle_formats::{Table, Value};

use super::maker::{Inputs, Maker, Next, Term, named, wire, written};
use super::stage::{STATES, TRANSITIONS};
use super::{SHARED, WORDS};
use crate::evaluator;
use crate::play::{library, signatures};
use crate::project::{Keys, Spell, table};
use crate::types::Ty;

/// Whether a declaration says all that it takes to use the node as a value or as a plain statement.
fn is_self_contained(spec: &NodeSpec) -> bool {
    let is_machine = spec.settings.iter().any(|it| matches!(it.kind, SettingKind::Machine(_)));
    let is_typed = spec.settings.is_empty() && spec.inputs.iter().chain(&spec.outputs).all(|port| port.ty.is_some());
    !spec.kind.starts_with("on_")
        && (spec.lowering != Lowering::Language
            || is_machine
            || (is_typed && spec.flows.is_empty() && !spec.outputs.is_empty()))
}

/// Every output of a node without flow ports that can be made from its declaration, in each of its signatures.
static VALUES: LazyLock<Vec<(&NodeSpec, &Signature, &str, Ty)>> = LazyLock::new(|| {
    let pure = library().iter().filter(|spec| spec.flows.is_empty() && is_self_contained(spec));
    let forms = pure.flat_map(|spec| signatures(spec).iter().map(move |signature| (spec, signature)));
    forms
        .flat_map(|(spec, it)| {
            spec.outputs.iter().zip(&it.outputs).map(move |(port, ty)| (spec, it, port.name, Ty::of(ty)))
        })
        .collect()
});

impl Maker<'_> {
    /// The types of node that this project may have.
    pub(super) fn usable(&self) -> impl Iterator<Item = &'static NodeSpec> + use<> {
        let usable = self.is_usable();
        library().iter().filter(move |spec| usable(spec))
    }

    fn is_usable(&self) -> impl Fn(&NodeSpec) -> bool + use<> {
        let (whole, has_machines) = (self.plan.whole_engine, !self.outline.library);
        let is_machine = |spec: &NodeSpec| spec.settings.iter().any(|it| matches!(it.kind, SettingKind::Machine(_)));
        move |spec| if whole { has_machines || !is_machine(spec) } else { evaluator::knows(spec) }
    }

    /// A node with its settings and inputs, unless the project has nothing for a setting to name.
    pub(super) fn specified(&mut self, spec: &NodeSpec) -> Option<String> {
        let signature = self.dice.any(signatures(spec));
        self.specified_to(spec, signature, 2)
    }

    fn specified_to(&mut self, spec: &NodeSpec, signature: Option<&Signature>, depth: u8) -> Option<String> {
        let (mut settings, mut open) = (Table::new(), self.any_type());
        for setting in &spec.settings {
            settings.set(setting.name, self.setting(setting.name, &setting.kind, &mut open)?);
        }
        let mut inputs = self.owner(settings.text("machine"));
        for (index, port) in spec.inputs.iter().enumerate() {
            let term = match port.ty.as_ref().map(Ty::of) {
                None if port.name == "weights" => self.value(&Ty::Float.list(), depth),
                None if spec.settings.is_empty() => {
                    self.value(&signature.map_or(open.clone(), |it| Ty::of(&it.inputs[index])), depth)
                }
                None => self.value_for(&open, depth),
                // The evaluator knows neither entrances nor transitions.
                Some(_) if index > 0 && spec.mark.is_some() && !self.plan.whole_engine => continue,
                Some(_) if self.dice.one_in(6) => continue,
                Some(Ty::Text) if self.dice.flip() => written(self.dice.pick(&WORDS)),
                Some(Ty::Float) if port.name == "seconds" => self.seconds(),
                Some(ty) => self.value_for(&ty, depth),
            };
            inputs.push((port.name.into(), term));
        }
        let id = self.node(spec.kind, settings, inputs);
        let ty = |index: usize| spec.outputs[index].ty.as_ref().or(signature.map(|it| &it.outputs[index])).map(Ty::of);
        self.offer(&id, spec.outputs.iter().enumerate().filter_map(|(index, port)| Some((port.name, ty(index)?))));
        if spec.kind.starts_with("on_") {
            self.offer_heard(&id);
        }
        Some(id)
    }

    /// A setting may decide the type of the `open` ports.
    fn setting(&mut self, name: &str, kind: &SettingKind, open: &mut Ty) -> Option<Value> {
        Some(match kind {
            _ if name == "message" => self.dice.any(self.plan.shapes.messages.keys())?.clone().spell(),
            SettingKind::Value(ty) if Ty::of(ty) == Ty::Text => self.dice.pick(&["a", "a", "b"]).into(),
            SettingKind::Value(ty) => self.plan.literal(self.dice, &Ty::of(ty)),
            SettingKind::AnimatedProperty => {
                let property = self.dice.any(Property::animated())?.spec();
                *open = Ty::of(&property.ty);
                property.port.into()
            }
            SettingKind::Machine(MachineSetting::Nearby) => self.dice.pick(&["local", "local", "global"]).into(),
            SettingKind::Machine(MachineSetting::Anywhere) => self.dice.pick(&["local", "global", "g.local"]).into(),
            SettingKind::Machine(MachineSetting::State) => self.dice.pick(&STATES).into(),
            SettingKind::Machine(MachineSetting::Transition) => self.dice.pick(&TRANSITIONS).into(),
            SettingKind::Machine(MachineSetting::Trigger) => "a".into(),
            _ if name == "variable" && self.dice.one_in(3) => {
                format!("{SHARED}.{}", self.dice.any(&self.plan.shared)?.name).spell()
            }
            _ if name == "variable" => {
                self.dice.any(self.outline.variables.iter().filter(|it| !it.local))?.name.clone().spell()
            }
            _ => return None,
        })
    }

    pub(super) fn engine_value(&mut self, ty: &Ty, depth: u8) -> Option<Term> {
        if self.dice.one_in(8) {
            let port = self.property(|it| it == ty)?.spec().port;
            let object = self.someone();
            return Some(wire(&self.node("properties", table!("get" => vec![port]), object), port));
        }
        let usable = self.is_usable();
        let (spec, signature, output, _) =
            self.dice.any(VALUES.iter().filter(|(spec, .., it)| it == ty && usable(spec)))?;
        Some(wire(&self.specified_to(spec, Some(signature), depth)?, output))
    }

    /// Any node at all, with something of what it gives shown.
    pub(super) fn engine_statement(&mut self, next: Next) -> Next {
        let in_function = self.body.function.is_some();
        let specs = self.usable().filter(|spec| is_self_contained(spec) && !(in_function && spec.kind == "guard"));
        match self.dice.any(specs)? {
            spec if spec.kind == "spawn" => self.spawn(next),
            spec => self.statement_of(spec.kind, next),
        }
    }

    fn statement_of(&mut self, kind: &str, mut next: Next) -> Next {
        let spec = library().get(kind).expect("there is such a node");
        let Some(id) = self.specified(spec) else { return next };
        if let Some((port, ty)) =
            self.dice.any(&spec.outputs).and_then(|port| Some((port.name, Ty::of(port.ty.as_ref()?))))
        {
            next = self.show(wire(&id, port), &ty, next);
        }
        match spec.flows {
            [] => return next,
            [only] => self.then(&id, only, next),
            several => self.arms(&id, several, &next),
        }
        Some(id)
    }

    fn property(&mut self, wanted: impl Fn(&Ty) -> bool) -> Option<Property> {
        let whole = self.plan.whole_engine;
        let usable = Property::ports().filter(|it| whole || evaluator::PROPERTIES.contains(it));
        self.dice.any(usable.filter(|it| wanted(&Ty::of(&it.spec().ty))))
    }

    pub(super) fn set_properties(&mut self, next: Next) -> Next {
        let own = self.dice.pick(&[Property::Position, Property::Rotation]);
        let property = if self.reaches_out() { self.property(|_| true)? } else { own };
        let object = if self.reaches_out() { self.someone() } else { Inputs::new() };
        self.set_property(property, object, next)
    }

    fn set_property(&mut self, property: Property, object: Inputs, next: Next) -> Next {
        let port = property.spec().port;
        let inputs = [object, named([(port, self.value_for(&Ty::of(&property.spec().ty), 2))])].concat();
        let id =
            self.step("properties", table!("set" => vec![port], "get" => vec!["position", "rotation"]), inputs, next)?;
        self.offer(&id, [("position", Ty::Vec2), ("rotation", Ty::Float)]);
        Some(id)
    }

    fn spawn(&mut self, next: Next) -> Next {
        let inputs = named([("asset", written("thing")), ("position", self.value(&Ty::Vec2, 1))]);
        let id = self.node("spawn", table!(), inputs);
        self.offer(&id, [("object", Ty::Object)]);
        let (variable, value) = self.dice.pick(&[("g.seat", Ty::Int), ("g.other", Ty::Object)]);
        let inputs = named([("object", wire(&id, "object")), ("value", self.value(&value, 1))]);
        let set = self.step("set_variable", table!("variable" => variable), inputs, next.clone());
        self.then(&id, "out", set);
        if self.dice.one_in(30) { Some(id) } else { self.paid("game.rations", Some(id), next) }
    }

    /// Notes how many objects there are. A block that has read this is spoiled when one of its lanes spawns or destroys.
    pub(super) fn census(&mut self, next: Next) -> Next {
        let count = self.node("count_objects", table!(), named([("asset", written("thing"))]));
        self.step("add_to_variable", table!("variable" => "seat"), named([("amount", wire(&count, "result"))]), next)
    }

    pub(super) fn object_statement(&mut self, next: Next) -> Next {
        let property = match self.dice.below(8) {
            0..3 => return self.spawn(next),
            3..5 => return self.statement_of("destroy", next),
            5 | 6 => Property::Enabled,
            _ => self.dice.pick(&[Property::RunsWhilePaused, Property::KeepOnSceneLoad]),
        };
        let object = self.someone();
        self.set_property(property, object, next)
    }

    pub(super) fn scene_statement(&mut self, next: Next) -> Next {
        let kind = self.dice.pick(&["load_scene", "load_scene", "load_scene", "load_scene", "restart_game"]);
        let (load, ticks) = (self.statement_of(kind, next.clone()), self.node("time", table!(), vec![]));
        let terms = [wire(&ticks, "ticks"), written(self.dice.within(0..5))];
        let test = self.dice.pick(&["equal", "greater"]);
        let condition = self.operator(test, terms);
        self.fork(condition, load, next)
    }

    pub(super) fn clock_statement(&mut self, next: Next) -> Next {
        let (kind, input) = match self.dice.below(6) {
            0 => ("set_time_scale", ("scale", written(self.dice.pick(&[0.0, 0.5, 1.0, 2.0, -1.0])))),
            1 | 2 => ("pause_game", ("paused", self.value(&Ty::Bool, 2))),
            3 => return self.statement_of("cancel_timer", next),
            _ => return self.statement_of("start_timer", next),
        };
        self.step(kind, table!(), named([input]), next)
    }

    pub(super) fn roll(&mut self, next: Next) -> Next {
        let kind = self.dice.pick(&["random_int", "random_int", "random_float", "random_chance", "random_weighted"]);
        self.statement_of(kind, next)
    }
}
