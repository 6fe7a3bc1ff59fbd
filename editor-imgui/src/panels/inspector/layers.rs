//! The list of drawing layers in the project's settings, with the frontmost at the top.

use spindle_formats::documents::DrawingLayer;
use spindle_formats::{Type, Value};
use spindle_project::edits::layers;

use crate::fields::{Field, Surroundings};
use crate::forms::row;
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::session::Session;

pub(super) fn show(gui: &Gui, session: &mut Session) {
    let _scope = gui.scope("Drawing layers");
    let tip = "What is on a layer is drawn in front of all that is on the layers below it here.";
    if gui.section((Icon::Layers, theme::LABEL), "Drawing layers", tip, Some((Icon::Add, "Add layer"))) {
        session.edit("Add layer", |documents| layers::add(documents, "Layer"));
    }
    let all = session.compiled.documents.settings.layers();
    for (index, layer) in all.iter().enumerate().rev() {
        let (id, mut name) = (layer.id.as_str(), layer.label().to_owned());
        let (_scope, _id) = (gui.scope(id), gui.distinct(index));
        if gui.text_field("Name", &mut name, "", gui.room_beside(4)) {
            session.edit("Rename layer", |documents| layers::rename(documents, id, &name));
        }
        let button = |icon, name, applies: bool| {
            gui.same_line_with_spacing(0.0, 0.0);
            let _disabled = gui.begin_disabled(!applies);
            gui.icon_button(icon, if applies { theme::LABEL } else { theme::faded(theme::DIM, 0.4) }, name)
        };
        gui.popup("More", button(Icon::More, "More", true), 320.0, || {
            let (around, mut changed) = (Surroundings::of(&session.compiled.documents), layer.clone());
            let tip = "How much of the camera's movement it shows: at 0 it stays on the screen.";
            let parallax = row(gui, "Parallax", tip, Field::Typed(Type::Vec2), &Value::vec2(layer.parallax), &around);
            changed.parallax = parallax.and_then(|it| it.as_vec2()).unwrap_or(layer.parallax);
            gui.label("Y sort", theme::LABEL, "Of the objects with one z, the lower is in front.");
            if gui.switch("Y sort", &mut changed.y_sort) || changed != *layer {
                session.edit("Change layer", |documents| layers::replace(documents, changed));
            }
        });
        let forward = button(Icon::Up, "Bring forward", index + 1 < all.len());
        if button(Icon::Down, "Send backward", index > 0) || forward {
            session.edit("Move layer", |documents| layers::shift(documents, id, if forward { 1 } else { -1 }));
        }
        if button(Icon::Delete, "Delete layer", id != DrawingLayer::DEFAULT) {
            session.edit("Delete layer", |documents| layers::remove(documents, id));
        }
    }
}
