//! The input actions in the project's settings.

use std::sync::Arc;

use spindle_formats::Value;
use spindle_formats::documents::is_id;
use spindle_formats::input::{Action, MOST_ACTIONS, MOST_BINDINGS, MOST_GAMEPADS, WIDEST_DEAD_ZONE};

use crate::fields::{Field, Surroundings};
use crate::forms::{next_button, number, row, whole};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::session::{Session, Tone};

pub(super) fn show(gui: &Gui, session: &mut Session) {
    let (compiled, _scope) = (session.compiled.clone(), gui.scope("Input actions"));
    let (input, around) = (&compiled.documents.settings.input, Surroundings::of(&compiled.documents));
    gui.section(
        (Icon::Keyboard, theme::LABEL),
        "Input actions",
        "What graphs ask for, and the controls that drive each.",
        None,
    );
    let mut changed = input.clone();
    if let Some(id) = gui.word_field("New", "", "Name a new action, then Enter", gui.room()) {
        match is_id(&id) && input.ids().all(|it| it != id) && input.all_actions().len() < MOST_ACTIONS {
            true => {
                changed.actions.push(Action { id, name: None, bindings: Vec::new(), dead_zone: None, gamepad: None })
            }
            false => session.say(Tone::Warning, "An action needs a name of its own, with no spaces."),
        }
    }
    let (zone, tip) = (Value::number(input.dead_zone), "How far a stick moves before it counts, for all actions.");
    changed.dead_zone = row(gui, "Dead zone", tip, number(0.0, WIDEST_DEAD_ZONE), &zone, &around)
        .and_then(|it| it.as_number())
        .unwrap_or(input.dead_zone);
    let mut all = input.all_actions();
    all.sort_by_key(|it| it.id.starts_with("ui_"));
    for old in all {
        let (_scope, declared) = (gui.scope(&old.id), input.actions.iter().position(|it| it.id == old.id));
        let (mut action, bindings) =
            (old.clone(), Value::List(old.bindings.iter().map(|it| it.as_str().into()).collect()));
        gui.label(old.label(), if declared.is_some() { theme::TEXT } else { theme::LABEL }, "");
        if let Some(Value::List(names)) = Field::Controls.show(gui, "Bindings", &bindings, gui.room_beside(1), &around)
        {
            action.bindings = names.iter().filter_map(Value::as_text).map(str::to_owned).take(MOST_BINDINGS).collect();
        }
        let mut removes = false;
        gui.popup("More", next_button(gui, Icon::More, "More"), 300.0, || {
            let mut name = action.name.clone().unwrap_or_default();
            gui.label("Name", theme::LABEL, "What players read where they rebind it.");
            if gui.text_field("Name", &mut name, "", gui.room()) {
                action.name = Some(name).filter(|it| !it.is_empty());
            }
            let (zone, tip) =
                (Value::number(old.dead_zone.unwrap_or(input.dead_zone)), "How far a stick moves before it counts.");
            let zone = row(gui, "Dead zone", tip, number(0.0, WIDEST_DEAD_ZONE), &zone, &around);
            action.dead_zone = zone.and_then(|it| it.as_number()).or(old.dead_zone);
            let (pad, tip) = (Value::Int(old.gamepad.unwrap_or(0).into()), "The only one that counts. At 0, all do.");
            if let Some(Value::Int(pad)) = row(gui, "Gamepad", tip, whole(0.0, MOST_GAMEPADS.into()), &pad, &around) {
                action.gamepad = Some(pad as u8).filter(|&it| it > 0);
            }
            removes =
                declared.is_some() && gui.action(Some(Icon::Remove), "Remove, or reset a built-in one", gui.room());
        });
        match declared {
            Some(_) if removes => changed.actions.retain(|it| it.id != old.id),
            _ if action == old => {}
            Some(index) => changed.actions[index] = action,
            None => changed.actions.push(action),
        }
    }
    if changed != *input {
        session.edit("Change input actions", |documents| Arc::make_mut(&mut documents.settings).input = changed);
    }
}
