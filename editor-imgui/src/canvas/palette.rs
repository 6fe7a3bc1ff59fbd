//! The search palette that nodes are added from.

use imgui::StyleColor;
use spindle_formats::documents::NoteKind;
use spindle_formats::nodes::{DataSetting, Library, Lowering, NodeSpec, PortSpec, SettingKind};
use spindle_formats::schema::Property;
use spindle_formats::{Table, Type, Value};
use spindle_graph_compiler::converts;
use spindle_project::edits::wires::Side;

use super::diagram::color_of;
use crate::fields::{Choice, Surroundings};
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Row};
use crate::{data, functions};

pub(super) const WIDTH: f32 = 340.0;

const NOTES: [(NoteKind, &str); 2] = [
    (NoteKind::Comment, "A text on the canvas, for whoever reads the graph."),
    (NoteKind::Frame, "A titled rectangle around the selected nodes, or here. What lies in it moves with it."),
];

pub(super) enum Addition {
    /// A type as it is, or one that is already set to a variable, a property, a function or the like.
    Node(&'static str, Table),
    Note(NoteKind),
}

pub(super) struct Offer {
    pub addition: Addition,
    title: String,
    category: &'static str,
    doc: &'static str,
    color: Rgba,
    /// All that it can be found by, in lower case.
    words: String,
}

pub(super) struct Palette {
    offers: Vec<Offer>,
    search: String,
    /// The index among the matches of the one that Enter adds.
    highlighted: usize,
}

/// The port that a wire was dragged from, which the new node has to have a counterpart for.
pub(super) type Need = (Side, Option<Type>);

/// Whether a node with these data ports, and the flow ports of `spec`, has a counterpart.
fn meets(need: Option<&Need>, spec: &NodeSpec, inputs: &[Option<Type>], outputs: &[Option<Type>]) -> bool {
    let joins = |given: &Option<Type>, wanted: &Option<Type>| {
        given.as_ref().zip(wanted.as_ref()).is_none_or(|(given, wanted)| converts(given, wanted))
    };
    match need {
        None => true,
        Some((Side::FlowIn, _)) => !spec.flows.is_empty(),
        Some((Side::FlowOut, _)) => {
            (!spec.flows.is_empty() || !spec.entries.is_empty()) && spec.lowering != Lowering::Event
        }
        Some((Side::DataIn, ty)) => outputs.iter().any(|output| joins(output, ty)),
        Some((Side::DataOut, ty)) => inputs.iter().any(|input| joins(ty, input)),
    }
}

impl Palette {
    pub(super) fn new(library: &Library, around: &Surroundings, need: Option<&Need>) -> Self {
        let mut offers = Vec::new();
        let mut presets = Vec::new();
        for spec in library.iter() {
            let color = color_of(library, spec);
            let offer = |title: String, doc, settings| {
                let words = [&title, spec.kind, spec.category, &spec.search.join(" ")].join(" ").to_lowercase();
                Offer {
                    addition: Addition::Node(spec.kind, settings),
                    title,
                    category: spec.category,
                    doc,
                    color,
                    words,
                }
            };
            let types = |ports: &[PortSpec], open: &Option<Type>| {
                ports.iter().map(|port| port.ty.clone().or(open.clone())).collect::<Vec<_>>()
            };
            let fits_with =
                |open: Option<Type>| meets(need, spec, &types(&spec.inputs, &open), &types(&spec.outputs, &open));
            if spec.kind == "expression" {
                // It has inputs only once it has a text.
                let example = Table::from([("expression".to_owned(), "a + b".into())]);
                offers.extend(meets(need, spec, &[None], &[None]).then(|| offer(spec.title(), spec.doc, example)));
            } else if fits_with(None) {
                offers.push(offer(spec.title(), spec.doc, Table::new()));
            }
            for setting in &spec.settings {
                let set_to = |value| Table::from([(setting.name.to_owned(), value)]);
                // These have most of their ports only once they are set, so any data wire may fit.
                let named = |choices: Vec<Choice>| {
                    let choices = choices.into_iter().filter(|_| meets(need, spec, &[None], &[None]));
                    choices.map(|it| {
                        offer(format!("{}: {}", spec.title(), it.label), spec.doc, set_to(Value::Text(it.id)))
                    })
                };
                match setting.kind {
                    SettingKind::Function => presets.extend(named(functions::callable(around))),
                    SettingKind::OwnFunction => presets.extend(named(functions::own(around))),
                    SettingKind::Data(DataSetting::Type | DataSetting::Fields) => {}
                    SettingKind::Data(setting) => presets.extend(named(data::choices(setting, around))),
                    SettingKind::Variable => {
                        for variable in around
                            .variables()
                            .into_iter()
                            .filter(|it| fits_with(around.documents.type_named(&it.detail)))
                        {
                            let title = spec.title().replace("variable", &variable.label);
                            presets.push(offer(title, spec.doc, set_to(Value::Text(variable.id))));
                        }
                    }
                    SettingKind::Properties => {
                        let sets = setting.name == "set";
                        let fitting = Property::ports().map(Property::spec).filter(|it| match need {
                            Some((Side::FlowIn | Side::FlowOut, _)) => sets,
                            _ if sets => meets(need, spec, &[Some(it.ty.clone()), Some(Type::Object)], &[]),
                            _ => meets(need, spec, &[Some(Type::Object)], &[Some(it.ty.clone())]),
                        });
                        presets.extend(fitting.map(|property| {
                            let title = crate::literal::title(&format!("{} {}", setting.name, property.port));
                            offer(title, property.doc, set_to(Value::List(vec![property.port.into()])))
                        }));
                    }
                    SettingKind::Value(_)
                    | SettingKind::AnimatedProperty
                    | SettingKind::Machine(_)
                    | SettingKind::Cases => {}
                }
            }
        }
        offers.extend(NOTES.iter().filter(|_| need.is_none()).map(|&(kind, doc)| {
            let (title, words) = (crate::literal::title(kind.name()), format!("{} notes", kind.name()));
            Offer { addition: Addition::Note(kind), title, category: "Notes", doc, color: theme::BUTTON, words }
        }));
        offers.sort_by_key(|offer| (offer.color != theme::EVENT_NODE, offer.category));
        offers.append(&mut presets);
        Self { offers, search: String::new(), highlighted: 0 }
    }

    /// The indexes of the offers that have every word of the search, the closest first.
    fn matches(&self) -> Vec<usize> {
        let search = self.search.trim().to_lowercase();
        let has_all = |offer: &Offer| search.split_whitespace().all(|word| offer.words.contains(word));
        let mut found: Vec<_> = (0..self.offers.len()).filter(|&index| has_all(&self.offers[index])).collect();
        found.sort_by_cached_key(|&index| {
            let title = self.offers[index].title.to_lowercase().replace(':', "");
            (title != search, !title.starts_with(&search), !title.contains(&search))
        });
        found
    }

    /// Draws into a popup, and gives what was chosen.
    pub(super) fn show(&mut self, gui: &Gui) -> Option<&Offer> {
        gui.focus_first_field();
        let typed = gui.text_field("Search", &mut self.search, "Search for a node", gui.room());
        let found = self.matches();
        let scrolls = gui.move_highlight(&mut self.highlighted, found.len(), typed);

        let mut chosen = found.get(self.highlighted).copied().filter(|_| gui.enter_pressed());
        let mut described = found.get(self.highlighted).copied();
        let _color = gui.push_style_color(StyleColor::Separator, theme::HOVER);
        gui.child_window("offers").size([0.0, 264.0]).build(|| {
            if found.is_empty() {
                gui.hint("No node has all these words.");
            }
            for (nth, &index) in found.iter().enumerate() {
                let (offer, selected) = (&self.offers[index], nth == self.highlighted);
                let _id = gui.distinct(index);
                if (Row { detail: offer.category, indent: 16.0, selected, ..Row::new(&offer.title) }).show(gui) {
                    chosen = Some(index);
                }
                gui.disc(gui.item_rect().left(10.0), 4.5, theme::mix(offer.color, theme::TEXT, 0.25));
                if gui.is_item_hovered() {
                    described = Some(index);
                }
                if selected && scrolls {
                    gui.set_scroll_here_y();
                }
            }
        });
        gui.separator();
        gui.child_window("doc").size([0.0, 52.0]).scroll_bar(false).build(|| {
            gui.paragraph("Doc", theme::LABEL, described.map_or("", |index| self.offers[index].doc));
        });
        chosen.map(|index| &self.offers[index]).inspect(|_| gui.close_current_popup())
    }
}
