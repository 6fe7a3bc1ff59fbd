//! Characters that stand still. Steps pass over them until they get a velocity, or a solid near them changes.

use glam::DVec2;
use rapier2d::prelude::ColliderHandle;
use smallvec::SmallVec;

use super::Simulation;
use super::hull::Hull;
use super::parts::Kind;
use crate::world::{Components, ObjectKey};

/// How near to a character a change concerns it, in pixels.
const NEAR: f64 = 1.0;
/// A walk takes about as long as looking around so many changes.
const CHANGES_A_WALK: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Standing {
    characters: Components<()>,
    /// Where solids have come or gone since the characters last walked.
    changes: Vec<[DVec2; 2]>,
}

impl Standing {
    pub(super) fn has(&self, object: ObjectKey) -> bool {
        self.characters.get(object).is_some()
    }

    pub(super) fn set(&mut self, character: ObjectKey, stands: bool) {
        self.characters.set(character, stands);
    }
}

impl Simulation {
    /// Has a character walk in the next step.
    pub(super) fn rouse(&mut self, object: ObjectKey) {
        if self.standing.characters.remove(object).is_some() {
            self.members.stir(object);
            self.scratch.steered.push(object);
        }
    }

    pub(super) fn rouse_all(&mut self) {
        self.standing.changes.clear();
        while let Some((object, ())) = self.standing.characters.at(0) {
            self.rouse(object);
        }
    }

    /// Takes note that a fixture has come to the place that `hull` gives, or is about to leave it.
    pub(super) fn disturb(&mut self, handle: ColliderHandle, hull: impl Fn(&Self) -> Hull) {
        if self.standing.characters.len() == 0 || self.fixtures[handle].sensor {
            return;
        }
        self.rouse(self.fixtures[handle].carrier);
        // A dynamic body gets out of a character by itself, and none stands still on one.
        if self.fixtures[handle].kind != Kind::Dynamic {
            self.standing.changes.push(hull(self).bounds(NEAR));
        }
        if self.standing.changes.len() > CHANGES_A_WALK * self.standing.characters.len() {
            self.rouse_all();
        }
    }

    pub(super) fn rouse_disturbed(&mut self) {
        while let Some(bounds) = self.standing.changes.pop() {
            let carriers = self.rapier.near(bounds, DVec2::ZERO).map(|(handle, _)| self.fixtures[handle].carrier);
            let standing: SmallVec<[_; 16]> = carriers.filter(|&it| self.standing.has(it)).collect();
            standing.into_iter().for_each(|character| self.rouse(character));
        }
    }
}
