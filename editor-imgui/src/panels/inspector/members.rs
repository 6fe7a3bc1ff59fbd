//! The lists of fields, ports and values that a record, a message, a function or an enum declares.

use spindle_formats::documents::Variable;
use spindle_formats::{Type, Value};
use spindle_project::edits::members::Owner;

use super::graph::range_rows;
use super::ranged;
use super::types::{self, Spelling};
use crate::fields::{Field, Surroundings};
use crate::forms::{next_button, row};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::session::Session;

/// `words` are the list's title, its button's name, what a new member is called, and what to say while it is empty.
pub(super) fn show(gui: &Gui, session: &mut Session, owner: Owner, [title, adds, noun, hint]: [&'static str; 4]) {
    let (compiled, library, _scope) = (session.compiled.clone(), session.library.clone(), gui.scope(title));
    let (around, ids) = (Surroundings::of(&compiled.documents), owner.ids(&compiled.documents));
    if gui.section((Icon::Rows, theme::DATA), title, "", Some((Icon::Add, adds))) {
        session.edit(adds, |documents| owner.add(documents, noun));
    }
    if ids.is_empty() && !hint.is_empty() {
        gui.hint(hint);
    }
    for (index, id) in ids.iter().enumerate() {
        let (_scope, declared) = (gui.scope(id), owner.declared(&compiled.documents).and_then(|it| it.get(id)));
        let width = if declared.is_some() { gui.label_width() } else { gui.room_beside(2) };
        if let Some(new) = gui.word_field("Name", id, "", width) {
            session.attempt(&format!("Rename {noun}"), |documents| owner.rename(documents, &library, id, &new));
        }
        let spelling = declared.map(|it| Spelling::of(it, compiled.documents.type_named(&it.ty).as_ref()));
        let retyped = spelling.as_ref().and_then(|spelling| {
            gui.same_line();
            types::picker(gui, "Type", spelling, gui.room_beside(2), &around)
        });
        if next_button(gui, Icon::Up, "Move up") {
            session.edit(&format!("Move {noun}"), |documents| owner.raise(documents, index));
        }
        if next_button(gui, Icon::Remove, "Remove") {
            session.redeclare(&format!("Remove {noun}"), |documents| owner.remove(documents, id));
        }
        let Some((declared, spelling)) = declared.zip(spelling) else { continue };
        if let Some(ty) = spelling.collection_rows(gui, &around).or(retyped) {
            session.redeclare("Change type", |it| {
                if let Some(member) = owner.declared_mut(it).and_then(|it| it.get_mut(id)) {
                    (member.ty, member.range) = (ty, None);
                }
            });
        }
        let mut changed = declared.clone();
        details(gui, &mut changed, &around);
        if changed != *declared {
            session.edit(&format!("Change {noun}"), |documents| {
                owner.declared_mut(documents).map(|it| it.insert(id.clone(), changed))
            });
        }
        gui.separator();
    }
}

/// Its value, and behind a button what is rarely set.
fn details(gui: &Gui, member: &mut Variable, around: &Surroundings) {
    let Some(ty) = around.documents.type_named(&member.ty).filter(|ty| *ty != Type::Object) else { return };
    let value = member.value.clone().unwrap_or_else(|| ty.default_written());
    gui.label("Value", theme::LABEL, "What it is where it is given none.");
    member.value =
        ranged(ty.clone(), member.range).show(gui, "Value", &value, gui.room_beside(1), around).or(member.value.take());
    gui.popup("More", next_button(gui, Icon::Settings, "More"), 320.0, || {
        for (label, text) in [("Label", &mut member.name), ("Tooltip", &mut member.tooltip)] {
            let now = text.as_deref().unwrap_or_default().into();
            if let Some(Value::Text(typed)) = row(gui, label, "", Field::Typed(Type::Text), &now, around) {
                *text = Some(typed).filter(|it| !it.is_empty());
            }
        }
        if ty.can_have_range() {
            range_rows(gui, &mut member.range, &value, around);
        }
    });
}
