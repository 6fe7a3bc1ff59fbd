//! What flow nodes do to variables and to the world, and what the engine's nodes give.

use spindle_formats::schema::Property;

use super::arithmetic::binary;
use super::flow::Frame;
use super::messages::{Audience, Delivery, Message};
use super::tick::Request;
use super::value::Val;
use super::waits::Task;
use super::{Evaluator, Node, PROPERTIES, Walk, observe, unknown};
use crate::play::{KEY, KEY_TICKS};
use crate::project::Keys;
use crate::types::Ty;

/// The nodes of the engine that the evaluator works out by itself.
#[rustfmt::skip]
pub(super) const NODES: [&str; 17] = [
    "log", "spawn", "destroy", "is_valid", "count_objects", "has_tag", "time", "is_paused", "set_time_scale", "pause_game",
    "load_scene", "restart_game", "quit_game", "start_timer", "cancel_timer", "key_held", "self",
];

impl<'a> Evaluator<'a> {
    pub(super) fn property(&self, object: Option<usize>, port: &str) -> Walk<Val> {
        let Some(property) = Property::with_port(port).filter(|it| PROPERTIES.contains(it)) else {
            return unknown("a property");
        };
        Ok(object.map_or_else(
            || self.shapes.blank(&Ty::of(&property.spec().ty)),
            |it| self.objects[it].properties[port].clone(),
        ))
    }

    pub(super) fn ask_about_the_world(&mut self, flow: usize, kind: &str, inputs: &[Val], output: &str) -> Walk<Val> {
        Ok(match (kind, inputs) {
            ("self", _) => Val::Object(Some(self.behaviors[self.flows[flow].behavior].object)),
            ("time", _) if output == "ticks" => Val::Int(self.clocks.ticks),
            ("time", _) => Val::Float(self.seconds(output == "real_seconds")),
            ("is_paused", _) => Val::Bool(self.clocks.now.1),
            ("key_held", [key]) => Val::Bool(key.text() == KEY && (KEY_TICKS[0]..KEY_TICKS[1]).contains(&self.played)),
            ("is_valid", [object]) => Val::Bool(object.object().is_some_and(|it| self.is_valid(it))),
            ("has_tag", [object, tag]) => Val::Bool(
                self.existing(object).is_some_and(|it| self.objects[it].tags.iter().any(|it| it == tag.text())),
            ),
            ("count_objects", [asset]) => {
                let is_one = |&&it: &&usize| {
                    self.is_valid(it) && !asset.text().is_empty() && self.objects[it].asset == asset.text()
                };
                Val::Int(self.order.iter().filter(is_one).count() as i64)
            }
            _ => return observe::ask_the_engine(self.shapes, kind, inputs, output).map_or_else(|| unknown(kind), Ok),
        })
    }

    /// Does what a flow node that neither steers nor waits does, and gives the output to go on at.
    pub(super) fn act(&mut self, flow: usize, frame: &mut Frame<'a>, node: Node<'a>) -> Walk<&'static str> {
        match node.kind {
            "set_variable" | "add_to_variable" => {
                let (home, name, old) = self.variable(flow, frame, node)?;
                let new = match node.kind {
                    "set_variable" => self.typed(flow, frame, node, "value", &old.ty())?,
                    _ => {
                        let usual = if old.ty().is_number() { Val::Int(1) } else { Val::Vec2([0.0; 2]) };
                        binary("add", old.clone(), self.given(flow, frame, node, "amount", &old.ty())?.unwrap_or(usual))
                    }
                };
                self.store(frame, home, name, new);
            }
            "properties" => self.set_properties(flow, frame, node)?,
            "send" | "send_to_tag" | "send_to_all" => {
                let id = node.table.text("message");
                let mut values = self.arguments(flow, frame, node, &self.shapes.messages[id])?;
                values.push(("sender".into(), self.compute(flow, "self", Vec::new(), "object")?));
                let audience = match node.kind {
                    "send" => Audience::Object(self.object_input(flow, frame, node)?),
                    "send_to_tag" => Audience::Tag(self.typed(flow, frame, node, "tag", &Ty::Text)?.text().into()),
                    _ => Audience::All,
                };
                self.later.push_back(Delivery::Message(audience, Message { id: id.into(), values }));
            }
            kind if NODES.contains(&kind) => {
                let inputs = self.all_ports(flow, frame, node)?;
                self.change_the_world(self.flows[flow].behavior, frame, node, &inputs)?;
            }
            kind if kind.starts_with("random_") => return self.roll(flow, frame, node),
            _ => return self.collection_statement(flow, frame, node),
        }
        Ok("out")
    }

    fn set_properties(&mut self, flow: usize, frame: &mut Frame<'a>, node: Node<'a>) -> Walk {
        let object = self.object_input(flow, frame, node)?;
        let mut values = Vec::new();
        for port in node.table.texts("set") {
            let ty = self.property(None, port)?.ty();
            values.push((
                port,
                self.given(flow, frame, node, port, &ty)?.map_or_else(|| unknown("a property without a value"), Ok)?,
            ));
        }
        for (object, (port, value)) in values.into_iter().filter_map(|it| Some((object?, it))) {
            let is_switch = matches!(value, Val::Bool(_));
            let asleep: Vec<_> = if is_switch { self.below(object) } else { Vec::new() }
                .into_iter()
                .filter(|&it| !self.is_active(it))
                .collect();
            self.objects[object].properties.insert(port.into(), value);
            asleep.into_iter().for_each(|it| self.ask_to_start(it));
            if is_switch {
                self.repace();
            }
        }
        for port in node.table.texts("get") {
            frame.give(node, [(port, self.property(object, port)?)]);
        }
        Ok(())
    }

    fn change_the_world(&mut self, behavior: usize, frame: &mut Frame<'a>, node: Node<'a>, inputs: &[Val]) -> Walk {
        let is_scene = |it: &Val| self.project.assets(".scene.toml").any(|(id, _)| id == it.text());
        match (node.kind, inputs) {
            ("log", [value]) => self.log.push(self.show(value)),
            ("spawn", [asset, position]) => {
                frame.give(node, [("object", Val::Object(self.spawn(asset.text(), position.clone())?))])
            }
            ("destroy", [object]) => {
                self.existing(object).inspect(|&it| self.destroy(it));
                self.repace();
            }
            ("set_time_scale", [scale]) if (0.0..=1000.0).contains(&scale.float()) => {
                self.clocks.next.0 = scale.float()
            }
            ("pause_game", [paused]) => self.clocks.next.1 = paused.holds(),
            ("load_scene", [scene, ..]) if is_scene(scene) => self.ask(Request::Load(scene.text().into())),
            ("restart_game", [scene]) if is_scene(scene) => self.ask(Request::Restart(Some(scene.text().into()))),
            ("restart_game", [scene]) if scene.text().is_empty() => self.ask(Request::Restart(None)),
            ("quit_game", _) => self.ask(Request::Quit),
            ("start_timer" | "cancel_timer", [name, rest @ ..]) => {
                self.cancel_timer(behavior, name.text());
                let names = self.listeners(behavior, "on_timer").into_iter().map(|it| it.table.text("name"));
                if let ([seconds, repeats], Some(name)) = (rest, names.into_iter().find(|&it| it == name.text())) {
                    self.sleep(behavior, Task::Timer(name, repeats.holds().then(|| seconds.float())), seconds.float());
                }
            }
            _ => {}
        }
        Ok(())
    }
}
