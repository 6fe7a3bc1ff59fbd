//! Rows of a label and a field, as the inspector has them.

use spindle_formats::documents::ObjectValues;
use spindle_formats::{Type, Value};
use spindle_project::edits::keys;

use crate::fields::{Field, Surroundings};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};
use crate::literal::title;
use crate::session::Session;

/// Gives the value that it was changed to.
pub(crate) fn row(
    gui: &Gui,
    label: &str,
    tip: &str,
    field: Field,
    value: &Value,
    around: &Surroundings,
) -> Option<Value> {
    gui.label(label, theme::LABEL, tip);
    field.show(gui, label, value, gui.room(), around)
}

/// A row that picks one of some words, and gives its index.
pub(crate) fn choice_row(gui: &Gui, label: &str, tip: &str, now: &str, words: &[impl AsRef<str>]) -> Option<usize> {
    gui.label(label, theme::LABEL, tip);
    let offer = |&index: &usize| {
        let (_id, word) = (gui.distinct(index), words[index].as_ref());
        Row { selected: word == now, ..Row::new(word) }.show(gui)
    };
    gui.picker(label, now, gui.room(), || (0..words.len()).filter(offer).min())
}

/// An icon button right behind the last item.
pub(crate) fn next_button(gui: &Gui, icon: Icon, name: &'static str) -> bool {
    gui.same_line_with_spacing(0.0, 0.0);
    gui.icon_button(icon, theme::DIM, name)
}

pub(crate) fn number(least: f64, most: f64) -> Field {
    Field::Ranged(Type::Float, [least, most])
}

pub(crate) fn whole(least: f64, most: f64) -> Field {
    Field::Ranged(Type::Int, [least, most])
}

/// The rows for the plain keys of one table of a file.
pub(crate) struct Keyed<'a> {
    pub gui: &'a Gui<'a>,
    pub session: &'a mut Session,
    pub file: &'a str,
    /// All that the file says.
    pub values: &'a ObjectValues,
    pub table: &'a [&'a str],
}

impl Keyed<'_> {
    /// A value that is set to its default is taken out of the file.
    pub(crate) fn row(&mut self, key: &str, tip: &str, field: Field, default: impl Into<Value>) {
        let (keys, label, default) = ([self.table, &[key]].concat(), title(key), default.into());
        let (compiled, now) = (self.session.compiled.clone(), self.values.get(&keys).unwrap_or(&default));
        if let Some(value) = row(self.gui, &label, tip, field, now, &Surroundings::of(&compiled.documents)) {
            self.set(key, Some(value).filter(|it| *it != default));
        }
    }

    pub(crate) fn set(&mut self, key: &str, value: Option<Value>) {
        let keys = [self.table, &[key]].concat();
        self.session.attempt(&format!("Set {}", title(key)), |documents| keys::set(documents, self.file, &keys, value));
    }
}
