//! The functions and the machines that a graph declares.

use spindle_formats::Place;
use spindle_formats::documents::Function;
use spindle_project::edits::document;
use spindle_project::edits::machines::{self, Address};
use spindle_project::edits::members::{self, Owner};

use crate::forms::next_button;
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::panels::Panel;
use crate::session::Session;

pub(super) fn functions(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let (graph, _scope) = (session.compiled.documents.graphs.get(file)?.clone(), gui.scope("Functions"));
    let tip = "Nodes that can be called from several places.";
    if gui.section((Icon::Function, theme::GRAPH), "Functions", tip, Some((Icon::Add, "Add function"))) {
        let at = members::free_place(&graph);
        let add = |it: &mut _| members::add_function(it, "function", at);
        let [_, begin, _] =
            session.edit("Add function", |documents| document(&mut documents.graphs, file).map(add))??;
        session.go_to(&Place::file(file).key("nodes").key(&begin));
    }
    for (id, function) in &graph.functions {
        let (_scope, mut changed) = (gui.scope(id), function.clone());
        let mut name = function.name.clone().unwrap_or_else(|| id.clone());
        if gui.text_field("Name", &mut name, "", gui.room_beside(2)) {
            let name = Some(name).filter(|it| !it.is_empty());
            session.edit("Rename", |it| document(&mut it.graphs, file).map(|graph| graph.functions[id].name = name));
        }
        gui.tip(&format!("An expression calls it as {id}(…)."));
        if next_button(gui, Icon::Open, "Go to its nodes") {
            session.go_to_function(file, id);
        }
        if next_button(gui, Icon::Remove, "Remove") {
            session.edit("Remove function", |it| {
                document(&mut it.graphs, file).map(|it| members::remove_function(it, id))
            });
        }
        let Function { pure, public, .. } = &mut changed;
        gui.label("Pure", theme::LABEL, "It only computes, so its calls need no flow wires.");
        gui.switch("Pure", pure);
        if !graph.library {
            gui.label("Public", theme::LABEL, "Other graphs can call it on an object that has this behavior.");
            gui.switch("Public", public);
        }
        if changed != *function {
            session.redeclare("Change function", |it| {
                document(&mut it.graphs, file).map(|graph| graph.functions.insert(id.clone(), changed));
            });
        }
        gui.indent_by(12.0);
        super::members::show(gui, session, Owner::Inputs(file, id), ["Inputs", "Add input", "input", ""]);
        super::members::show(gui, session, Owner::Outputs(file, id), ["Outputs", "Add output", "output", ""]);
        gui.unindent_by(12.0);
        gui.dummy([0.0, 6.0]);
    }
    Some(())
}

pub(super) fn machines(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let graph = session.compiled.documents.graphs.get(file).filter(|it| !it.library)?.clone();
    let (_scope, tip) = (gui.scope("Machines"), "Each object with this behavior is in one state of each.");
    let adds = gui.section((Icon::Machine, theme::GRAPH), "Machines", tip, Some((Icon::Add, "Add machine")));
    let mut opened =
        adds.then(|| session.edit("Add machine", |it| machines::add_local(it, file, "machine"))).flatten().flatten();
    for (id, machine) in &graph.machines {
        let (_scope, address) = (gui.scope(id), Address { file: file.to_owned(), local: Some(id.clone()) });
        let mut name = machine.name.clone().unwrap_or_else(|| id.clone());
        if gui.text_field("Name", &mut name, "", gui.room_beside(2)) {
            session.edit("Rename", |it| address.get_mut(it).map(|it| it.name = Some(name).filter(|it| !it.is_empty())));
        }
        opened = next_button(gui, Icon::Open, "Open its diagram").then_some(address).or(opened);
        if next_button(gui, Icon::Remove, "Remove") {
            session.edit("Remove machine", |it| document(&mut it.graphs, file).map(|it| it.machines.shift_remove(id)));
        }
    }
    (session.edited, session.part) = (Some(opened?), None);
    session.reveal(Panel::Asset);
    Some(())
}
