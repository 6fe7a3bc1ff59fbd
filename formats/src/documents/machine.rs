//! State machines: `[machines.ID]` in a graph's file for a local one, and `*.machine.toml` for a global one.

use indexmap::IndexMap;

use super::is_id;
use crate::text::{Document, Entries, Fields, Style};
use crate::value::{Table, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    pub name: Option<String>,
    pub start: Option<String>,
    pub states: Vec<String>,
    /// By id. Where several could be taken, the first is.
    pub transitions: Vec<(String, Transition)>,
    /// Where the editor's diagram shows each state, and [`Self::ANY_STATE`].
    pub layout: IndexMap<String, [f64; 2]>,
}

/// A machine that belongs to the run rather than to a behavior.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlobalMachine {
    pub id: String,
    pub machine: Machine,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transition {
    /// Without it, every state but `to`.
    pub from: Option<String>,
    pub to: Option<String>,
    /// The trigger that it waits for.
    pub on: Option<String>,
    /// How many seconds the machine must have been in its state.
    pub after: Option<Value>,
}

impl Document for GlobalMachine {
    fn read(fields: &mut Fields) -> Self {
        Self { id: fields.id(is_id), machine: Machine::read(fields) }
    }

    fn table(&self) -> Table {
        Entries::id(&self.id).rest(self.machine.entries().0).0
    }

    fn style(keys: &[&str]) -> Style {
        if let ["transitions" | "layout"] = keys { Style::Section } else { Style::Inline }
    }
}

impl Machine {
    /// What the layout calls the box that the transitions without a `from` leave.
    pub const ANY_STATE: &str = "*";

    pub(super) fn read(fields: &mut Fields) -> Self {
        let transition = |fields: &mut Fields| Transition {
            from: fields.text("from"),
            to: fields.text("to"),
            on: fields.text("on"),
            after: fields.get("after", |after| Some(after.value())),
        };
        Self {
            name: fields.text("name"),
            start: fields.text("start"),
            states: fields.get("states", |states| states.texts()).unwrap_or_default(),
            transitions: fields.get("transitions", |it| it.by_id(transition)).into_iter().flatten().collect(),
            layout: fields.get("layout", |layout| layout.map(|place| place.vec2())).unwrap_or_default(),
        }
    }

    pub(super) fn entries(&self) -> Entries {
        let transition = |transition: &Transition| {
            Entries::default()
                .text("from", transition.from.as_deref())
                .text("to", transition.to.as_deref())
                .text("on", transition.on.as_deref())
                .maybe("after", transition.after.clone())
                .into()
        };
        Entries::default()
            .text("name", self.name.as_deref())
            .text("start", self.start.as_deref())
            .list("states", &self.states, |state| state.as_str().into())
            .map("transitions", &IndexMap::from_iter(self.transitions.iter().cloned()), transition)
            .map("layout", &self.layout, |&place| Value::vec2(place))
    }
}
