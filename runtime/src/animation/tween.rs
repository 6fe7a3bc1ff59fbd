//! A property on its way from the value that it had to another.

use spindle_formats::Constant;
use spindle_formats::animation::Easing;
use spindle_formats::schema::Property;
use spindle_vm::StateHasher;

use super::easing::blend;
use super::playback::drive;
use crate::world::{ObjectKey, World, hash_plain};

#[derive(Clone, Debug)]
pub(super) struct Tween {
    pub property: Property,
    pub from: Constant,
    pub to: Constant,
    pub easing: Easing,
    /// In parts of a tick, like `length`.
    pub elapsed: i64,
    pub length: i64,
}

impl Tween {
    /// Returns whether it has come to its end.
    pub(super) fn advance(&mut self, step: i64, object: ObjectKey, world: &mut World) -> bool {
        self.elapsed += step;
        let value = blend(self.from.datum(), self.to.datum(), self.easing, self.elapsed, self.length);
        drive(world, object, self.property, value).is_err() || self.elapsed >= self.length
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.text(self.property.spec().port);
        hash_plain(self.from.datum(), hasher);
        hash_plain(self.to.datum(), hasher);
        [self.easing as i64, self.elapsed, self.length].into_iter().for_each(|number| hasher.int(number as u64));
    }
}
