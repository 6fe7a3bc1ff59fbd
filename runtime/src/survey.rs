//! What a scene load asks of every stored object, worked out once and side by side.
//!
//! A stored object keeps its values in lists of their own, so in a large scene each question to it would wait for memory.

use spindle_formats::Datum;
use spindle_formats::pack::{Object, Tree};
use spindle_formats::schema::{Component, Property};

use crate::behaviors::can_name_objects;
use crate::keep::Stored;

#[derive(Debug)]
pub(crate) struct Survey {
    /// Each object, as the keep rules see it.
    pub stored: Vec<Stored>,
    /// The indexes of the objects that are remembered, ascending.
    pub remembered: Vec<u32>,
    /// For each object, its place among those.
    pub places_in_room: Vec<Option<u32>>,
    /// The indexes of the objects that may name others, ascending.
    pub referring: Vec<u32>,
}

impl Survey {
    pub(crate) fn of(tree: &Tree) -> Self {
        let (stored, places_in_room) = (Vec::with_capacity(tree.objects.len()), Vec::with_capacity(tree.objects.len()));
        let mut survey = Self { stored, places_in_room, remembered: Vec::new(), referring: Vec::new() };
        for (index, object) in (0..).zip(&*tree.objects) {
            let [keep, remember] =
                [Property::KeepOnSceneLoad, Property::Remember].map(|it| object.get(it) == Datum::Bool(true));
            survey.stored.push(Stored { parent: object.parent.map(|it| it as usize), keep, asset: object.asset });
            survey.places_in_room.push(remember.then_some(survey.remembered.len() as u32));
            survey.remembered.extend(remember.then_some(index));
            survey.referring.extend(refers(object).then_some(index));
        }
        survey
    }
}

fn refers(object: &Object) -> bool {
    object.behaviors.iter().flat_map(|it| &it.values).any(|(_, value)| can_name_objects(value))
        || object.parts.iter().any(|part| matches!(part.component, Component::Joint | Component::Camera))
}
