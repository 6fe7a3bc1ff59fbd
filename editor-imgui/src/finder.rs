//! One search over commands, assets, the open scene's objects, and the nodes of all graphs.

use std::collections::HashMap;

use spindle_formats::documents::Graph;
use spindle_formats::stock::is_stock;
use spindle_formats::{Documents, Place, Value};
use spindle_project::edits::assets::{self, Kind};

use crate::commands::Command;
use crate::gui::fonts::Icon;
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Row};
use crate::literal::{spell, title};
use crate::panels::look_of_kind;
use crate::session::{Selection, Session};

/// More would not be read.
const MOST_SHOWN: usize = 200;

#[derive(Clone)]
enum Action {
    Run(Command),
    Go(Place),
    Select(Selection),
}

struct Entry {
    text: String,
    detail: String,
    icon: (Icon, Rgba),
    action: Action,
    /// The text and the detail, in lower case.
    words: String,
}

pub(crate) struct Finder {
    entries: Vec<Entry>,
    search: String,
    highlighted: usize,
}

impl Finder {
    pub(crate) fn new(session: &Session) -> Self {
        let (documents, mut entries) = (&session.compiled.documents, Vec::new());
        let mut add = |text: &str, detail: &str, icon, action| {
            let words = format!("{text} {detail}").to_lowercase();
            entries.push(Entry { text: text.to_owned(), detail: detail.to_owned(), icon, action, words });
        };
        for command in Command::all().filter(|&it| it != Command::Find && it.is_enabled(session)) {
            add(command.label(), command.shortcut(), (Icon::Command, theme::LABEL), Action::Run(command));
        }
        for asset in Kind::ALL.into_iter().flat_map(|kind| assets::list(documents, kind)) {
            let (icon, color, kind) = look_of_kind(asset.kind);
            add(asset.label(), kind, (icon, color), Action::Go(Place::file(asset.file)));
        }
        let scene = session.tree_title();
        for entry in session.outline.0.iter().filter(|_| session.play.is_none()) {
            add(&entry.name, &scene, (Icon::Object, theme::LABEL), Action::Select(entry.target.clone()));
        }
        let names = names(documents);
        for (file, graph) in documents.graphs.iter().filter(|(file, _)| !is_stock(file)) {
            let label = graph.name.as_ref().unwrap_or(&graph.id);
            for id in graph.nodes.keys() {
                let go = Action::Go(Place::file(file).key("nodes").key(id));
                add(&describe(graph, id, &names), label, (Icon::Component, theme::GRAPH), go);
            }
        }
        Self { entries, search: String::new(), highlighted: 0 }
    }

    /// Draws into a popup. It goes to what is chosen, or gives it if that is a command.
    pub(crate) fn show(&mut self, gui: &Gui, session: &mut Session) -> Option<Command> {
        gui.focus_first_field();
        let typed = gui.text_field("Search", &mut self.search, "A command, an asset, an object or a node", gui.room());
        let search = self.search.trim().to_lowercase();
        let has_all = |it: &&Entry| search.split_whitespace().all(|word| it.words.contains(word));
        let mut found: Vec<_> = self.entries.iter().filter(has_all).take(MOST_SHOWN).collect();
        found.sort_by_key(|it| !it.words.starts_with(&search));
        let scrolls = gui.move_highlight(&mut self.highlighted, found.len(), typed);

        let mut chosen = found.get(self.highlighted).filter(|_| gui.enter_pressed());
        gui.child_window("found").size([0.0, 320.0]).build(|| {
            if found.is_empty() {
                gui.hint("Nothing has all these words.");
            }
            for (nth, entry) in found.iter().enumerate() {
                let (_id, selected) = (gui.distinct(nth), nth == self.highlighted);
                if (Row { detail: &entry.detail, icon: Some(entry.icon), selected, ..Row::new(&entry.text) }).show(gui)
                {
                    chosen = Some(entry);
                }
                if selected && scrolls {
                    gui.set_scroll_here_y();
                }
            }
        });
        let action = chosen?.action.clone();
        gui.close_current_popup();
        match action {
            Action::Run(command) => return Some(command),
            Action::Go(place) => session.go_to(&place),
            Action::Select(selection) => session.selection = selection,
        }
        None
    }
}

/// What the editor calls the things that a node can name by an id.
pub(crate) fn names(documents: &Documents) -> HashMap<&str, &str> {
    let assets = Kind::ALL.into_iter().flat_map(|kind| assets::list(documents, kind)).map(|it| (it.id, it.name));
    let shared = documents.variables.values().flat_map(|it| &it.variables);
    let variables = documents.graphs.values().flat_map(|it| &it.variables).chain(shared).map(|(id, it)| (id, &it.name));
    let functions = documents.graphs.values().flat_map(|it| &it.functions).map(|(id, it)| (id, &it.name));
    let machines = documents.graphs.values().flat_map(|it| &it.machines).map(|(id, it)| (id, &it.name));
    let members = variables.chain(functions).chain(machines).map(|(id, name)| (id.as_str(), name.as_deref()));
    assets.chain(members).filter_map(|(id, name)| Some((id, name?))).collect()
}

/// A node's type, and what is written on it.
pub(crate) fn describe(graph: &Graph, id: &str, names: &HashMap<&str, &str>) -> String {
    let Some(node) = graph.nodes.get(id) else { return id.to_owned() };
    let say = |value: &Value| match value.as_text() {
        Some(text) => Vec::from_iter(text.split('.').map(|id| *names.get(id).unwrap_or(&id))).join("."),
        None => spell(value),
    };
    let written = Vec::from_iter(node.settings.values().chain(node.with.values()).map(say));
    if written.is_empty() { title(&node.kind) } else { format!("{}: {}", title(&node.kind), written.join(", ")) }
}
