//! The UI's events and nodes. All else about a widget is a property.

use spindle_vm::Trouble;

use super::Ui;
use super::parts::Widget;
use crate::nodes as declare;
use crate::world::{ObjectKey, World};

declare::events! {
    category "UI";

    /// Runs when a button on or below this object is clicked, tapped or accepted, and when it goes down and comes up.
    #[search("click", "menu", "press", "tap")]
    on_button [clicked, pressed, released] -> (button: ObjectKey);

    /// Runs when the player moves a slider on or below this object.
    #[search("value", "volume", "drag", "menu")]
    on_slider [changed] -> (value: f64, slider: ObjectKey);

    /// Runs when the player switches a toggle on or below this object.
    #[search("checkbox", "switch", "option", "menu")]
    on_toggle [changed] -> (on: bool, toggle: ObjectKey);

    /// Runs when the player changes the text of a field on or below this object, and when they press Enter in it. The
    /// text is its property `field_text`.
    #[search("input", "type", "name", "edit", "enter")]
    on_text_field [changed, submitted] -> (field: ObjectKey);

    /// Runs when a widget on or below this object gets the focus, and when it loses it.
    #[search("select", "highlight", "menu", "navigate")]
    on_focus [gained, lost] -> (widget: ObjectKey);
}

declare::nodes! {
    category "UI";

    /// Has keys and gamepads work a button, a slider, a toggle or a text field.
    #[search("select", "grab", "menu", "type")]
    fn set_focus(ui: &mut Ui, world: &World; object: ObjectKey) {
        let no_widget = Trouble::warning("only a button, a slider, a toggle or a text field can have the focus");
        Widget::of(&world.parts, object).ok_or(no_widget)?;
        ui.give_focus(Some(object));
        Ok(())
    }

    /// Leaves keys and gamepads to the game again. A menu that is shown takes the focus back.
    #[search("unselect", "release", "blur")]
    fn clear_focus(ui: &mut Ui;) {
        ui.give_focus(None);
        Ok(())
    }

    /// The widget that has the focus, or none.
    #[search("selected", "current", "menu")]
    fn focused(ui: &Ui;) -> (widget: ObjectKey) {
        Ok(ui.focus.unwrap_or_default())
    }
}
