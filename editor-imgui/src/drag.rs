//! Dragging an asset or a variable from one panel into another.

use glam::Vec2;
use imgui::{ItemHoveredFlags, Key, MouseButton};

use crate::gui::{Gui, theme};
use crate::session::Session;
use crate::viewpoint::DRAG_THRESHOLD;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Load {
    /// The file of a document, an image, a sound or a font.
    Asset(String),
    /// The file that declares it, and its id.
    Variable(String, String),
}

pub(crate) struct Dragged {
    label: String,
    /// None once the drag has been called off.
    load: Option<Load>,
}

impl Session {
    /// Lets the last item be dragged away.
    pub(crate) fn offer(&mut self, gui: &Gui, label: &str, load: impl FnOnce() -> Load) {
        let begins = gui.is_item_active() && gui.is_mouse_dragging_with_threshold(MouseButton::Left, DRAG_THRESHOLD);
        if begins && self.dragged.is_none() {
            self.dragged = Some(Dragged { label: label.to_owned(), load: Some(load()) });
        }
    }

    /// What is being dragged over the last item.
    pub(crate) fn hovering(&self, gui: &Gui) -> Option<&Load> {
        let load = self.dragged.as_ref()?.load.as_ref()?;
        gui.is_item_hovered_with_flags(ItemHoveredFlags::ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM).then_some(load)
    }

    /// What was just let go over the last item.
    pub(crate) fn dropped(&self, gui: &Gui) -> Option<Load> {
        self.hovering(gui).filter(|_| !gui.is_mouse_down(MouseButton::Left)).cloned()
    }

    /// Shows what is dragged at the pointer, and ends the drag. Called after all panels.
    pub(crate) fn carry(&mut self, gui: &Gui) {
        self.dragged.take_if(|_| !gui.is_mouse_down(MouseButton::Left));
        let Some(dragged) = &mut self.dragged else { return };
        dragged.load.take_if(|_| gui.is_key_pressed(Key::Escape));
        if dragged.load.is_some() && gui.pointer().cmpge(Vec2::ZERO).all() {
            gui.explain(theme::TEXT, &dragged.label);
        }
    }
}
