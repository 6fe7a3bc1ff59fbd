//! Opening an asset, and going to a place in one.

use std::collections::BTreeSet;

use spindle_formats::Place;
use spindle_formats::diagnostic::Step;
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::machines::Address;
use spindle_project::edits::values::{Subject, expand, listed_at};

use super::{Selection, Session};
use crate::panels::Panel;

impl Session {
    /// Selects an asset, and shows it in its tab if it has one.
    pub(crate) fn open(&mut self, file: &str) {
        let Some(asset) = assets::in_file(&self.compiled.documents, file) else { return };
        let kind = asset.kind;
        self.several.clear();
        self.selection = match kind {
            Kind::Object | Kind::Container => Selection::Object(Subject::new(file, asset.id)),
            _ => Selection::Asset(file.to_owned()),
        };
        let is_new = |open: &mut Option<String>| open.replace(file.to_owned()).as_deref() != Some(file);
        match kind {
            Kind::Scene | Kind::Container => {
                self.reveal(Panel::Scene);
                if is_new(&mut self.tree) {
                    self.compile();
                }
            }
            Kind::Graph => {
                self.reveal(Panel::Graph);
                if is_new(&mut self.graph) {
                    self.nodes.clear();
                    self.ports = None;
                }
            }
            Kind::Machine | Kind::Animation | Kind::Table | Kind::TileSet => {
                self.part = None;
                self.edited = Some(Address { file: file.to_owned(), local: None });
                self.reveal(Panel::Asset);
            }
            _ => {}
        }
    }

    /// Shows where a function of a graph begins.
    pub(crate) fn go_to_function(&mut self, file: &str, id: &str) {
        let nodes = self.compiled.documents.graphs.get(file).into_iter().flat_map(|graph| &graph.nodes);
        let mut begins =
            nodes.filter(|(_, it)| it.kind == "on_call" && it.settings.get("function") == Some(&id.into()));
        self.go_to(&begins.next().map_or(Place::file(file), |(node, _)| Place::file(file).key("nodes").key(node)));
    }

    /// Shows the node or the object that a problem is about.
    pub(crate) fn go_to(&mut self, place: &Place) {
        self.selection = Selection::Project;
        self.open(&place.file);
        if let Some(node) = place.node() {
            self.nodes = BTreeSet::from([node.to_owned()]);
            self.reveal_node = Some(node.to_owned());
        } else if let [Step::Key(_), Step::Index(listed), ..] = place.path[..]
            && let Some(tree) = expand(self.project.documents(), &place.file)
            && let Some((_, id)) =
                tree.ids().enumerate().find(|(at, _)| listed_at(&tree, &place.file, *at) == Some(listed))
        {
            self.selection = Selection::Object(Subject::new(&place.file, id));
        }
    }
}
