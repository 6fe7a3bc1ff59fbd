//! The inspector of a graph or of shared variables: the selected node, and the declarations.

use spindle_formats::documents::Variable;
use spindle_formats::{Type, Value};
use spindle_project::edits::{document, nodes, stock, variables};

use super::types::{self, Spelling};
use super::{ranged, row};
use crate::canvas::written_on;
use crate::drag::Load;
use crate::fields::{Field, Surroundings};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::literal::title;
use crate::panels::look_of;
use crate::session::{Line, Session};

pub(super) fn selected_node(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let id = session.nodes.first().filter(|_| session.nodes.len() == 1)?.clone();
    let (compiled, library, ports) = (session.compiled.clone(), session.library.clone(), session.ports());
    let node = compiled.documents.graphs.get(file)?.nodes.get(&id)?;
    let (_scope, _id) = (gui.scope("Node"), gui.distinct(&id));
    gui.section((Icon::Component, theme::GRAPH), &title(&node.kind), &id, None);
    for problem in compiled.problems.iter().filter(|it| it.place.file == file && it.place.node() == Some(&id)) {
        let line = Line::from(problem);
        gui.paragraph("Problem", look_of(line.tone).1, &line.text);
    }
    let mut enabled = !node.disabled;
    gui.label("Enabled", theme::LABEL, "A disabled node does nothing: flows pass it, and its outputs give defaults.");
    if gui.switch("Enabled", &mut enabled) {
        session.edit(if enabled { "Enable node" } else { "Disable node" }, |documents| {
            document(&mut documents.graphs, file).map(|graph| nodes::set_disabled(graph, |it| it == id, !enabled))
        });
    }
    let spec = library.get(&node.kind)?;
    gui.paragraph("Doc", theme::DIM, spec.doc);
    let around = Surroundings { graph: Some(file), node: Some(node), ..Surroundings::of(&compiled.documents) };
    for written in written_on(node, spec, ports.get(&id)?) {
        if let Some(value) = row(gui, &title(written.slot.name()), "", written.field, &written.value, &around) {
            session.write_on_node(file, &id, &written.slot, Some(value));
        }
    }
    Some(())
}

/// What there is to say of a graph that ships with the program, and the way to change it.
pub(super) fn stock_behavior(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let graph = session.compiled.documents.graphs.get(file)?.clone();
    gui.paragraph("Doc", theme::TEXT, graph.tooltip.as_deref().unwrap_or_default());
    gui.hint("This is a stock behavior. A copy of it can be changed, and takes its place on all objects.");
    if gui.action(Some(Icon::Add), "Copy into the project", gui.room()) {
        let copy = session.edit("Copy stock behavior", |documents| stock::copy(documents, &graph.id))??;
        session.open(&copy);
    }
    Some(())
}

pub(super) fn heading(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let mut tooltip = session.compiled.documents.graphs.get(file)?.tooltip.clone().unwrap_or_default();
    gui.label("Tooltip", theme::LABEL, "What the inspector says of it on an object.");
    if gui.text_field("Tooltip", &mut tooltip, "", gui.room()) {
        let tooltip = Some(tooltip).filter(|it| !it.is_empty());
        session.edit("Set Tooltip", |documents| document(&mut documents.graphs, file).map(|it| it.tooltip = tooltip));
    }
    let mut is_library = session.compiled.documents.graphs.get(file)?.library;
    gui.label("Library", theme::LABEL, "It holds only functions, which all graphs can call, and is put on no object.");
    if gui.switch("Library", &mut is_library) {
        session
            .edit("Set Library", |documents| document(&mut documents.graphs, file).map(|it| it.library = is_library));
    }
    let documents = &session.compiled.documents;
    let (now, tip) = (Value::Int(documents.graphs.get(file)?.order), "Graphs with a lower order hear an event first.");
    let Value::Int(order) = row(gui, "Order", tip, Field::Typed(Type::Int), &now, &Surroundings::of(documents))? else {
        return None;
    };
    session.edit("Set Order", |documents| document(&mut documents.graphs, file).map(|graph| graph.order = order))?
}

pub(super) fn variables(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let compiled = session.compiled.clone();
    let declared = variables::declared(&compiled.documents, file)?;
    let is_shared = compiled.documents.variables.contains_key(file);
    let _scope = gui.scope("Variables");
    let tip = if is_shared { "These belong to the run." } else { "Each object with this behavior has its own." };
    if gui.section((Icon::Variables, theme::VARIABLES), "Variables", tip, Some((Icon::Add, "Add variable"))) {
        session.edit("Add variable", |documents| variables::add(documents, file, "variable", Type::Int));
    }
    if declared.is_empty() {
        gui.hint("A variable remembers a value from one event to the next. Add one with the plus above.");
    }
    for (id, variable) in declared {
        let _scope = gui.scope(id);
        let mut changed = variable.clone();
        gui.icon_button(Icon::Grip, theme::DIM, "Drag it into a graph. With Shift, it is set there");
        session.offer(gui, variables::name(id, variable), || Load::Variable(file.to_owned(), id.clone()));
        gui.same_line_with_spacing(0.0, 0.0);
        if declaration(gui, id, &mut changed, is_shared, &Surroundings::of(&compiled.documents)) {
            session.edit("Remove variable", |documents| variables::remove(documents, file, id));
        } else if changed.ty != variable.ty {
            session.redeclare("Change type", |documents| variables::change(documents, file, id, |it| *it = changed));
        } else if changed != *variable {
            session.edit("Change variable", |documents| variables::change(documents, file, id, |it| *it = changed));
        }
        gui.separator();
    }
    Some(())
}

/// A new range takes in the `value` that the variable has.
pub(super) fn range_rows(gui: &Gui, range: &mut Option<[f64; 2]>, value: &Value, around: &Surroundings) {
    let mut has_range = range.is_some();
    gui.label("Has range", theme::LABEL, "Keeps the values that objects give it between a least and a greatest one.");
    if gui.switch("Has range", &mut has_range) {
        let [x, y] = value.as_vec2().or(value.as_number().map(|number| [number; 2])).unwrap_or_default();
        *range = has_range.then_some([x.min(y).min(0.0), x.max(y).max(100.0)]);
    }
    if let Some([least, most]) = range {
        let end = |label, now: f64, allowed| {
            row(gui, label, "", Field::Ranged(Type::Float, allowed), &Value::number(now), around)?.as_number()
        };
        *least = end("Least", *least, [f64::NEG_INFINITY, *most]).unwrap_or(*least);
        *most = end("Greatest", *most, [*least, f64::INFINITY]).unwrap_or(*most);
    }
}

/// Edits a variable in place, and says whether it is to be removed.
fn declaration(gui: &Gui, id: &str, variable: &mut Variable, is_shared: bool, around: &Surroundings) -> bool {
    let mut name = variables::name(id, variable).to_owned();
    if gui.text_field("Name", &mut name, "", gui.label_width()) {
        variable.name = Some(name);
    }
    gui.same_line();
    let ty = around.documents.type_named(&variable.ty);
    let spelling = Spelling::of(variable, ty.as_ref());
    let retyped = types::picker(gui, "Type", &spelling, gui.room_beside(1), around);
    gui.same_line_with_spacing(0.0, 0.0);
    let removes = gui.icon_button(Icon::Remove, theme::DIM, "Remove");
    if let Some(changed) = spelling.collection_rows(gui, around).or(retyped) {
        variable.ty = changed;
    }

    if let Some(ty) = ty.filter(|ty| *ty != Type::Object) {
        let value = variable.value.clone().unwrap_or_else(|| ty.default_written());
        let changed = row(gui, "Value", "What it starts as.", ranged(ty.clone(), variable.range), &value, around);
        variable.value = changed.or(variable.value.take());
        if ty.can_have_range() && !variable.local {
            range_rows(gui, &mut variable.range, &value, around);
        }
    }
    if !variable.local {
        let mut tooltip = variable.tooltip.clone().unwrap_or_default();
        gui.label("Tooltip", theme::LABEL, "What the inspector says of it, to whoever tunes it.");
        if gui.text_field("Tooltip", &mut tooltip, "", gui.room()) {
            variable.tooltip = Some(tooltip);
        }
    }
    if !variable.local && !is_shared {
        gui.label("Hidden", theme::LABEL, "It is not for tuning, so the inspector of an object leaves it out.");
        gui.switch("Hidden", &mut variable.hidden);
    }
    if !variable.local && !variable.setting {
        gui.label("Saved", theme::LABEL, "A saved game holds it, if it is shared or on a kept object.");
        gui.switch("Saved", &mut variable.saved);
    }
    if is_shared && !variable.setting {
        gui.label(
            "Keep on restore",
            theme::LABEL,
            "Restoring a checkpoint leaves it as it is, like a count of deaths.",
        );
        gui.switch("Keep on restore", &mut variable.keep_on_restore);
    }
    let (label, tip, on) = match is_shared {
        true => ("Setting", "It is the player's choice, and outlasts restarts and the run.", &mut variable.setting),
        false => ("Local", "It belongs to one flow, and starts anew with each.", &mut variable.local),
    };
    gui.label(label, theme::LABEL, tip);
    gui.switch(label, on);
    removes
}
