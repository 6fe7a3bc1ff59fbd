//! Checking the project's input actions.

use spindle_formats::documents::SETTINGS_FILE;
use spindle_formats::input::{Control, InputSettings, MOST_ACTIONS};
use spindle_formats::{Diagnostic, Place};

/// The settings as a pack has them: with the built-in actions too.
pub(crate) fn compile(settings: &InputSettings, problems: &mut Vec<Diagnostic>) -> InputSettings {
    let (place, mut settings) = (Place::file(SETTINGS_FILE).key("input").key("actions"), settings.clone());
    if settings.actions.len() > MOST_ACTIONS {
        let count = settings.actions.len();
        problems.push(place.clone().error(format!("there is room for {MOST_ACTIONS} actions, not for {count}")));
        settings.actions.truncate(MOST_ACTIONS);
    }
    for action in &settings.actions {
        for (index, name) in action.bindings.iter().enumerate() {
            if let Err(message) = Control::try_from(name.clone()) {
                let error = place.key(&action.id).key("bindings").index(index).error(message);
                let error = error.help("controls have names such as space, left_shift, mouse_left, touch and pad_a");
                problems.push(error.suggest(name, Control::all().map(Control::name)));
            }
        }
    }
    InputSettings { actions: settings.all_actions(), ..settings }
}
