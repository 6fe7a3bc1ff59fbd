//! Choosing the type of a variable, a field or a port.

use spindle_formats::documents::Variable;
use spindle_formats::{Type, Types};

use crate::data;
use crate::fields::Surroundings;
use crate::gui::{Gui, Row, theme};

/// A type as the inspector has it: what one value is, and whether the variable holds one, a list or a map of them.
#[derive(Clone)]
pub(super) struct Spelling {
    value: String,
    /// The key of a map.
    key: Option<String>,
    is_list: bool,
}

impl Spelling {
    pub(super) fn of(variable: &Variable, ty: Option<&Type>) -> Self {
        match ty.map(Type::item_parts).unwrap_or_default() {
            [item] => Self { value: item.to_string(), key: None, is_list: true },
            [key, value] => Self { value: value.to_string(), key: Some(key.to_string()), is_list: false },
            _ => Self { value: variable.ty.clone(), key: None, is_list: false },
        }
    }

    fn whole(self) -> String {
        match self.key {
            Some(key) => format!("map<{key}, {}>", self.value),
            None if self.is_list => format!("list<{}>", self.value),
            None => self.value,
        }
    }

    /// Draws the rows that make a list or a map of it, and gives the type that a click has changed it to.
    pub(super) fn collection_rows(&self, gui: &Gui, around: &Surroundings) -> Option<String> {
        const SHAPES: [&str; 3] = ["One value", "A list", "A map"];
        let now = if self.key.is_some() { 2 } else { self.is_list.into() };
        gui.label("Holds", theme::LABEL, "One value of its type, a list of them, or one for each key.");
        let shown = |&shape: &usize| Row { selected: shape == now, ..Row::new(SHAPES[shape]) }.show(gui);
        let shape = gui.picker("Holds", SHAPES[now], gui.room(), || (0..SHAPES.len()).filter(shown).min());
        let key = self.key.as_ref().and_then(|key| {
            gui.label("Key", theme::LABEL, "The type of the map's keys.");
            type_picker(gui, "Key", key, gui.room(), around)
        });
        let shape = shape.or(key.as_ref().map(|_| now))?;
        let key = (shape == 2).then(|| key.or(self.key.clone()).unwrap_or_else(|| Type::Text.to_string()));
        Some(Self { value: self.value.clone(), key, is_list: shape == 1 }.whole())
    }
}

/// Picks what one value is, and gives the whole type.
pub(super) fn picker(gui: &Gui, name: &str, now: &Spelling, width: f32, around: &Surroundings) -> Option<String> {
    type_picker(gui, name, &now.value, width, around).map(|value| Spelling { value, ..now.clone() }.whole())
}

/// Any type can be typed, such as one with collections in each other.
fn type_picker(gui: &Gui, name: &str, now: &str, width: f32, around: &Surroundings) -> Option<String> {
    gui.picker(name, now, width, || {
        let types = Types::gather(around.documents, &mut Vec::new());
        let shown = |spelling: &String| {
            let clicked = Row { selected: spelling == now, indent: 16.0, ..Row::new(spelling) }.show(gui);
            gui.disc(gui.item_rect().left(10.0), 4.5, theme::of_type(types.parse(spelling).ok().as_ref()));
            clicked
        };
        let (search, mut offered) = (gui.search_field(), data::types(around.documents));
        offered.retain(|it| it.to_lowercase().contains(&search) && *it != search);
        offered.splice(..0, types.parse(&search).is_ok().then(|| search.clone()));
        let entered = offered.first().filter(|_| !search.is_empty() && gui.enter_pressed()).cloned();
        entered.inspect(|_| gui.close_current_popup()).or(offered.into_iter().filter(shown).reduce(|first, _| first))
    })
}
