//! What is done to the selected nodes as a whole.

use glam::Vec2;
use spindle_formats::documents::media_kind;
use spindle_formats::{AssetKind, Table, Value};
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::wires::{self, Wire};
use spindle_project::edits::{cuttings, nodes};

use super::Board;
use super::shape::Shape;
use crate::commands::Command;
use crate::drag::Load;
use crate::session::{Selection, Tone};

impl Board<'_> {
    fn selected(&self) -> impl Iterator<Item = &Shape> {
        self.diagram.shapes.iter().filter(|shape| self.session.nodes.contains(&shape.id))
    }

    fn corner(&self) -> Option<Vec2> {
        self.selected().map(|shape| shape.rect.min).reduce(Vec2::min)
    }

    /// Does a command of the Edit menu.
    pub(super) fn obey(&mut self, command: Command) -> Option<()> {
        let copied = || {
            let mut graph = self.session.compiled.documents.graphs.get(self.file)?.as_ref().clone();
            self.selected().for_each(|shape| nodes::place(&mut graph, &shape.id, shape.rect.min.as_dvec2().into()));
            self.corner().map(|_| cuttings::copy(&graph, &self.session.nodes))
        };
        let (text, at) = match command {
            Command::SelectAll => {
                self.session.nodes = self.diagram.shapes.iter().map(|it| it.id.clone()).collect();
                return None;
            }
            Command::Duplicate => (copied()?, self.corner()? + 40.0),
            Command::Paste => {
                let at = if self.view.area.contains(self.gui.pointer()) { self.pointer() } else { self.view.center };
                (self.gui.clipboard_text().unwrap_or_default(), at)
            }
            _ => {
                self.gui.set_clipboard_text(copied()?);
                return (command == Command::Cut).then(|| self.remove_selected_nodes());
            }
        };
        match self.edit(command.label(), |graph| cuttings::paste(graph, &text, at.as_dvec2().into()))? {
            Ok(pasted) => self.session.nodes = pasted,
            Err(refusal) => self.session.say(Tone::Warning, refusal),
        }
        Some(())
    }

    /// Lines up their left edges on axis 0, or their tops on axis 1.
    pub(super) fn align(&mut self, axis: usize) -> Option<()> {
        let (corner, is_on_axis) = (self.corner()?, glam::BVec2::new(axis == 0, axis == 1));
        let places: Vec<_> =
            self.selected().map(|it| (it.id.clone(), Vec2::select(is_on_axis, corner, it.rect.min))).collect();
        self.edit("Align nodes", |graph| {
            places.iter().for_each(|(id, at)| nodes::place(graph, id, at.as_dvec2().into()))
        })
    }

    /// Lays out the whole graph anew.
    pub(super) fn arrange(&mut self) {
        let diagram = self.diagram;
        self.edit("Arrange nodes", |graph| super::tidy::tidy(diagram, graph));
    }

    pub(super) fn collapse(&mut self) -> Option<()> {
        let (library, chosen, file) = (self.session.library.clone(), self.session.nodes.clone(), self.file);
        let pinned = self.pinned()?;
        let call = self.session.attempt("Collapse to function", |documents| {
            let mut changed = documents.clone();
            changed.graphs.insert(file.to_owned(), pinned.into());
            cuttings::collapse(&mut changed, &library, file, &chosen).inspect(|_| *documents = changed)
        })?;
        self.session.nodes = [call].into();
        Some(())
    }

    /// The two wires that would lead a wire through the selected node, if that is one without any.
    pub(super) fn spliced(&self, wire: &Wire) -> Option<[Wire; 2]> {
        let shape = self
            .selected()
            .next()
            .filter(|it| self.session.nodes.len() == 1 && it.sockets.iter().all(|it| !it.is_wired))?;
        cuttings::splice(&self.session.compiled.documents, &self.session.library, self.file, wire, &shape.id)
    }

    pub(super) fn move_nodes(&mut self, shift: Vec2, onto: Option<&Wire>) {
        let places: Vec<_> = self.selected().map(|shape| (shape.id.clone(), shape.rect.min + shift)).collect();
        let spliced = onto.and_then(|wire| self.spliced(wire));
        let name = match (&spliced, places.len()) {
            (Some(_), _) => "Splice node",
            (_, 1) => "Move node",
            _ => "Move nodes",
        };
        self.edit(name, |graph| {
            places.iter().for_each(|(id, at)| nodes::place(graph, id, at.as_dvec2().into()));
            spliced.iter().flatten().for_each(|wire| wires::connect(graph, wire));
        });
    }

    /// The file that declares what the first selected node names, and the id if that is a function.
    pub(super) fn definition(&self) -> Option<(String, Option<String>)> {
        let documents = &self.session.compiled.documents;
        let node = documents.graphs.get(self.file)?.nodes.get(self.session.nodes.first()?)?;
        let file_of =
            |id: &str| Kind::ALL.into_iter().find_map(|kind| assets::with_id(documents, kind, id)).map(|it| it.file);
        for (key, named) in
            node.settings.iter().chain(&node.with).filter_map(|(key, value)| Some((key.as_str(), value.as_text()?)))
        {
            let (file, member) = match (key, named.split_once('.')) {
                ("function" | "variable" | "machine", Some((owner, member))) => (file_of(owner), member),
                ("function" | "variable", None) => (Some(self.file), named),
                ("machine", None) => (file_of(named).or(Some(self.file)), named),
                ("message" | "record" | "enum" | "table" | "scene" | "asset" | "animation", _) => {
                    (file_of(named), named)
                }
                _ => continue,
            };
            return Some((file?.to_owned(), (key == "function").then(|| member.to_owned())));
        }
        None
    }

    pub(super) fn go_to_definition(&mut self) {
        match self.definition() {
            Some((file, Some(function))) => self.session.go_to_function(&file, &function),
            Some((file, None)) => {
                self.session.open(&file);
                self.session.nodes.clear();
            }
            None => {}
        }
    }

    /// Makes a node of a variable or an asset that was dragged here. With Shift, a variable's is the one that sets it.
    pub(super) fn receive(&mut self, load: &Load) -> Option<()> {
        let compiled = self.session.compiled.clone();
        let (kind, is_setting, key, id) = match load {
            Load::Variable(file, id) => {
                let owner = assets::in_file(&compiled.documents, file)?;
                let named = if file == self.file { id.clone() } else { format!("{}.{id}", owner.id) };
                (if self.gui.io().key_shift { "set_variable" } else { "get_variable" }, true, "variable", named)
            }
            Load::Asset(file) if media_kind(file) == Some(AssetKind::Sound) => {
                ("play_sound", false, "sound", file.clone())
            }
            Load::Asset(file) => {
                let asset = assets::in_file(&compiled.documents, file);
                let (kind, is_setting, key) = match asset.map(|it| it.kind) {
                    Some(Kind::Scene) => ("load_scene", false, "scene"),
                    Some(Kind::Object | Kind::Container) => ("spawn", false, "asset"),
                    Some(Kind::Animation) => ("play_animation", false, "animation"),
                    Some(Kind::Message) => ("send", true, "message"),
                    Some(Kind::Record) => ("make_record", true, "record"),
                    Some(Kind::Enum) => ("enum_values", true, "enum"),
                    Some(Kind::Table) => ("table_rows", true, "table"),
                    Some(Kind::Machine) => ("get_state", true, "machine"),
                    _ => {
                        self.session.say(Tone::Warning, "No node begins with such an asset.");
                        return None;
                    }
                };
                (kind, is_setting, key, asset?.id.to_owned())
            }
        };
        let (written, at) = (Table::from([(key.to_owned(), Value::Text(id))]), self.pointer().as_dvec2().into());
        let id = self.edit("Add node", |graph| {
            let id = nodes::add(graph, kind, Table::new(), at);
            let node = &mut graph.nodes[&id];
            *(if is_setting { &mut node.settings } else { &mut node.with }) = written;
            id
        })?;
        (self.session.nodes, self.session.selection) = ([id].into(), Selection::Asset(self.file.to_owned()));
        Some(())
    }
}
