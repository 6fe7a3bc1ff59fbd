//! A fitting widget for a value of any type. The inspector and the canvas both edit values through these.

use std::collections::BTreeMap;

use glam::Vec2;
use imgui::{ColorEditFlags, Drag, SliderFlags};
use spindle_formats::documents::Node;
use spindle_formats::input::Control;
use spindle_formats::nodes::{DataSetting, MachineSetting};
use spindle_formats::physics::DEFAULT_LAYER;
use spindle_formats::schema::Property;
use spindle_formats::{AssetKind, Color, Constant, Documents, Type, Value};
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::variables;

use crate::compounds;
use crate::data;
use crate::functions;
use crate::gui::{Gui, Row, theme};
use crate::literal;
use crate::machines;
use crate::outline::Outline;

/// What kind of value a field edits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Field {
    Typed(Type),
    /// A number, or each half of a vec2, between a least and a greatest value.
    Ranged(Type, [f64; 2]),
    /// A value of any type, which follows from how it is spelled.
    Literal,
    Variable,
    /// One that an object has, as `graph.variable`.
    BehaviorVariable,
    /// A list of keys, buttons and sticks.
    Controls,
    Properties,
    AnimatedProperty,
    /// A list of physics layers. An empty one means all.
    Mask,
    Machine(MachineSetting),
    Data(DataSetting),
    Function,
    OwnFunction,
    /// Words and whole numbers, with commas between them.
    Cases,
}

/// What a value can refer to.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub documents: &'a Documents,
    /// The objects of the scene that the value is in.
    pub objects: Option<&'a Outline>,
    /// The file of the graph that the value is in.
    pub graph: Option<&'a str>,
    /// The node that the value is on.
    pub node: Option<&'a Node>,
}

/// One of the values that a field offers.
pub(crate) struct Choice {
    pub id: String,
    pub label: String,
    pub detail: String,
}

impl Choice {
    pub(crate) fn new(id: &str, label: &str) -> Self {
        Self { id: id.to_owned(), label: label.to_owned(), detail: String::new() }
    }

    fn of_property(property: Property) -> Self {
        let spec = property.spec();
        Self { detail: spec.ty.to_string(), ..Self::new(spec.port, spec.port) }
    }
}

/// A longer list of choices has a search field.
const MOST_UNSEARCHED: usize = 14;
const NONE: &str = "None";

impl<'a> Surroundings<'a> {
    pub(crate) fn of(documents: &'a Documents) -> Self {
        Self { documents, objects: None, graph: None, node: None }
    }

    /// The variables that a node can name: its graph's own, then the shared ones, then those of other behaviors.
    pub(crate) fn variables(&self) -> Vec<Choice> {
        let mut owners = [Kind::Variables, Kind::Graph].map(|kind| assets::list(self.documents, kind)).concat();
        owners.sort_by_key(|owner| Some(owner.file) != self.graph);
        let mut choices = Vec::new();
        for owner in owners {
            for (id, variable) in variables::declared(self.documents, owner.file).into_iter().flatten() {
                let (name, detail) = (variables::name(id, variable), variable.ty.clone());
                if Some(owner.file) == self.graph {
                    choices.push(Choice { detail, ..Choice::new(id, name) });
                } else if !variable.local {
                    choices.push(Choice {
                        id: format!("{}.{id}", owner.id),
                        label: format!("{}.{name}", owner.label()),
                        detail,
                    });
                }
            }
        }
        choices
    }

    fn assets(&self, kind: AssetKind) -> Vec<Choice> {
        let of = |kind| assets::list(self.documents, kind).into_iter().map(|it| Choice::new(it.id, it.label()));
        match kind {
            AssetKind::Scene => of(Kind::Scene).collect(),
            AssetKind::Object => of(Kind::Object).chain(of(Kind::Container)).collect(),
            AssetKind::Animation => of(Kind::Animation).collect(),
            AssetKind::TileSet => of(Kind::TileSet).collect(),
            AssetKind::TileMap => of(Kind::TileMap).collect(),
            AssetKind::Group => {
                let groups = self.documents.scenes.values().flat_map(|scene| &scene.groups);
                let named: BTreeMap<_, _> = groups.map(|(id, it)| (id, it.name.as_ref().unwrap_or(id))).collect();
                named.into_iter().map(|(id, name)| Choice::new(id, name)).collect()
            }
            AssetKind::Layer => {
                self.documents.settings.layers().iter().rev().map(|it| Choice::new(&it.id, it.label())).collect()
            }
            AssetKind::Action => {
                self.documents.settings.input.all_actions().iter().map(|it| Choice::new(&it.id, it.label())).collect()
            }
            _ => self.documents.media_of(kind).map(|(file, _)| Choice::new(file, file)).collect(),
        }
    }
}

impl Field {
    /// The values to pick from, or none for a field that is typed into.
    pub(crate) fn choices(&self, around: &Surroundings) -> Option<Vec<Choice>> {
        let or_none = |choices: Vec<Choice>| [Choice::new("", NONE)].into_iter().chain(choices).collect();
        Some(match self {
            Self::Variable => around.variables(),
            Self::BehaviorVariable => {
                let is_shared =
                    |id: &str| around.documents.variables.values().any(|it| id.split('.').next() == Some(&it.id));
                around.variables().into_iter().filter(|it| !is_shared(&it.id)).collect()
            }
            Self::Controls => Control::all()
                .map(|it| Choice { detail: it.device().name().into(), ..Choice::new(it.name(), it.name()) })
                .collect(),
            Self::Machine(setting) => machines::choices(*setting, around),
            Self::Data(setting) => data::choices(*setting, around),
            Self::Function => functions::callable(around),
            Self::OwnFunction => functions::own(around),
            Self::Properties => Property::ports().map(Choice::of_property).collect(),
            Self::Mask => {
                let own = around.documents.settings.physics_layers.iter().map(String::as_str);
                [DEFAULT_LAYER].into_iter().chain(own).map(|layer| Choice::new(layer, layer)).collect()
            }
            Self::AnimatedProperty => Property::animated().map(Choice::of_property).collect(),
            Self::Typed(Type::Choice(choices)) => choices.options.iter().map(|word| Choice::new(word, word)).collect(),
            Self::Typed(Type::Asset(AssetKind::Layer)) => {
                [Choice::new("", "Inherited")].into_iter().chain(around.assets(AssetKind::Layer)).collect()
            }
            Self::Typed(Type::Asset(kind)) => or_none(around.assets(*kind)),
            Self::Typed(Type::Enum(enumeration)) => enumeration.values.iter().map(|it| Choice::new(it, it)).collect(),
            Self::Typed(Type::Row(table)) => or_none(data::rows(around.documents, table)),
            Self::Typed(Type::Object) => {
                let objects = around.objects.into_iter().flat_map(Outline::placed);
                or_none(objects.map(|(id, name)| Choice::new(id, name)).collect())
            }
            _ => return None,
        })
    }

    pub(crate) fn is_picked(&self) -> bool {
        matches!(
            self,
            Self::Variable
                | Self::BehaviorVariable
                | Self::Controls
                | Self::Properties
                | Self::Mask
                | Self::AnimatedProperty
                | Self::Machine(_)
                | Self::Data(_)
                | Self::Function
                | Self::OwnFunction
                | Self::Typed(Type::Choice(_) | Type::Asset(_) | Type::Object | Type::Enum(_) | Type::Row(_))
        )
    }

    fn picks_several(&self) -> bool {
        matches!(self, Self::Properties | Self::Mask | Self::Controls | Self::Data(DataSetting::Fields))
    }

    /// The value in a few words.
    pub(crate) fn summary(&self, value: &Value, around: &Surroundings) -> String {
        match (self, value) {
            (Self::Mask, Value::List(names)) if names.is_empty() => "All".to_owned(),
            (_, Value::List(names)) if self.picks_several() && names.is_empty() => NONE.to_owned(),
            (_, Value::List(names)) if self.picks_several() => {
                names.iter().filter_map(Value::as_text).collect::<Vec<_>>().join(", ")
            }
            (Self::Cases, Value::List(cases)) if cases.is_empty() => "Cases…".to_owned(),
            (Self::Cases, Value::List(cases)) => spell_cases(cases),
            (_, Value::Text(id))
                if id.is_empty()
                    && self.is_picked()
                    && !matches!(self, Self::Typed(_) | Self::Data(DataSetting::Type)) =>
            {
                "Choose…".to_owned()
            }
            (Self::Typed(Type::Text | Type::Color), Value::Text(text)) => text.clone(),
            (_, Value::Text(id)) if self.is_picked() => {
                let choice = self.choices(around).into_iter().flatten().find(|choice| choice.id == *id);
                choice.map_or_else(|| id.clone(), |choice| choice.label)
            }
            (Self::Typed(ty), _) if ty.is_compound() => value.to_toml(),
            _ => literal::spell(value),
        }
    }

    /// Draws the field, and gives the value that it was changed to.
    pub(crate) fn show(
        &self,
        gui: &Gui,
        name: &str,
        value: &Value,
        width: f32,
        around: &Surroundings,
    ) -> Option<Value> {
        if self.is_picked() {
            return gui.picker(name, &self.summary(value, around), width, || self.pick(gui, value, around));
        }
        let (ty, range) = match self {
            Self::Typed(ty) if ty.is_compound() => return compounds::field(gui, name, ty, value, width, around),
            Self::Cases => return cases_field(gui, name, value, width),
            Self::Typed(ty) => (ty, [f64::MIN, f64::MAX]),
            Self::Ranged(ty, range) => (ty, *range),
            _ => return literal_field(gui, name, value, width),
        };
        match ty.read(value) {
            Ok(Constant::Bool(mut on)) => gui.switch(name, &mut on).then_some(Value::Bool(on)),
            Ok(Constant::Int(int)) => int_field(gui, name, int, range, width).map(Value::Int),
            Ok(Constant::Float(float)) => float_field(gui, name, float, range, width).map(Value::number),
            Ok(Constant::Vec2(vec2)) => vec2_field(gui, name, vec2, range, width).map(Value::vec2),
            Ok(Constant::Text(mut text)) => gui.text_field(name, &mut text, "", width).then_some(Value::Text(text)),
            Ok(Constant::Color(color)) => color_field(gui, name, color, width).map(|it| Value::Text(it.to_string())),
            // A value that is wrong for its type shows as it was written, so that it can be mended.
            _ => literal_field(gui, name, value, width),
        }
    }

    /// Draws the list of choices into a popup, and gives the value that a click makes.
    pub(crate) fn pick(&self, gui: &Gui, value: &Value, around: &Surroundings) -> Option<Value> {
        let mut choices = self.choices(around)?;
        if choices.is_empty() {
            gui.hint(match self {
                Self::Machine(setting) => machines::hint(*setting),
                Self::Data(setting) => data::hint(*setting),
                Self::Function | Self::OwnFunction => "There are no functions yet. Add one in the graph's inspector.",
                _ => "There are no variables yet. Add one in the inspector.",
            });
        }
        let list = value.as_list().unwrap_or_default();
        let (mut picked, mut takes_first) = (None, false);
        if choices.len() > MOST_UNSEARCHED {
            let search = gui.search_field();
            takes_first = !search.is_empty() && gui.enter_pressed();
            choices.retain(|it| search.split_whitespace().all(|word| it.label.to_lowercase().contains(word)));
            choices.sort_by_key(|it| (it.label.to_lowercase() != search, !list.contains(&it.id.as_str().into())));
        }
        for choice in &choices {
            let _id = gui.distinct(&choice.id);
            let id = Value::from(choice.id.as_str());
            let selected = *value == id || list.contains(&id);
            if (Row { detail: &choice.detail, selected, ..Row::new(&choice.label) }).show(gui)
                || std::mem::take(&mut takes_first)
            {
                gui.close_current_popup();
                picked = Some(match self {
                    _ if self.picks_several() && selected => {
                        Value::List(list.iter().filter(|it| **it != id).cloned().collect())
                    }
                    _ if self.picks_several() => Value::List([list, &[id]].concat()),
                    _ => id,
                });
            }
        }
        picked
    }
}

fn spell_cases(cases: &[Value]) -> String {
    let spelled = cases.iter().map(|case| case.as_text().map_or_else(|| case.to_toml(), str::to_owned));
    spelled.collect::<Vec<_>>().join(", ")
}

fn cases_field(gui: &Gui, name: &str, value: &Value, width: f32) -> Option<Value> {
    let mut text = spell_cases(value.as_list().unwrap_or_default());
    gui.text_field(name, &mut text, "1, 2, 3", width).then(|| {
        let cases = text.split(',').map(str::trim).filter(|case| !case.is_empty());
        Value::List(cases.map(|case| case.parse().map_or_else(|_| case.into(), Value::Int)).collect())
    })
}

fn literal_field(gui: &Gui, name: &str, value: &Value, width: f32) -> Option<Value> {
    let mut text = literal::spell(value);
    gui.text_field(name, &mut text, "", width).then(|| literal::parse(&text))
}

fn int_field(gui: &Gui, name: &str, mut int: i64, [least, greatest]: [f64; 2], width: f32) -> Option<i64> {
    let _id = gui.distinct(name);
    gui.set_next_item_width(width);
    let changed = Drag::new("##int").speed(0.2).build(gui, &mut int);
    gui.record(name, &int.to_string());
    changed.then(|| int.clamp(least as i64, greatest as i64))
}

fn float_field(gui: &Gui, name: &str, mut float: f64, [least, greatest]: [f64; 2], width: f32) -> Option<f64> {
    let _id = gui.distinct(name);
    gui.set_next_item_width(width);
    // Small numbers such as a scale want fine steps, and places in pixels whole ones.
    let steps = if float.abs() < 10.0 { 20.0 } else { 1.0 };
    let drag = Drag::new("##float").speed(1.0 / steps as f32).display_format("%.10g");
    let changed = drag.flags(SliderFlags::NO_ROUND_TO_FORMAT).build(gui, &mut float);
    if changed && gui.is_mouse_down(imgui::MouseButton::Left) {
        float = (float * steps).round() / steps + 0.0;
    }
    gui.record(name, &float.to_string());
    (changed && float.is_finite()).then(|| float.clamp(least, greatest))
}

fn vec2_field(gui: &Gui, name: &str, vec2: [f64; 2], range: [f64; 2], width: f32) -> Option<[f64; 2]> {
    let _scope = gui.scope(name);
    let half = |name, number, color| {
        let changed = float_field(gui, name, number, range, ((width - 4.0) / 2.0).max(1.0));
        let edge = gui.item_rect().left(1.0);
        gui.line([edge - Vec2::Y * 7.0, edge + Vec2::Y * 7.0], theme::faded(color, 0.8), 2.0);
        changed
    };
    let x = half("x", vec2[0], theme::ERROR);
    gui.same_line_with_spacing(0.0, 4.0);
    let y = half("y", vec2[1], theme::SCENE);
    x.or(y).map(|_| [x.unwrap_or(vec2[0]), y.unwrap_or(vec2[1])])
}

fn color_field(gui: &Gui, name: &str, color: Color, width: f32) -> Option<Color> {
    let _id = gui.distinct(name);
    let mut channels = color.0.map(|channel| f32::from(channel) / 255.0);
    gui.set_next_item_width(width);
    let flags = ColorEditFlags::DISPLAY_HEX | ColorEditFlags::ALPHA_BAR | ColorEditFlags::ALPHA_PREVIEW_HALF;
    let changed = gui.color_edit4_config("##color", &mut channels).flags(flags | ColorEditFlags::NO_OPTIONS).build();
    gui.record(name, &color.to_string());
    changed.then(|| Color(channels.map(|channel| (channel * 255.0).round() as u8)))
}
