//! The few elements that a tick has to look at, kept up from the world's changes.

use glam::DVec2;

use super::parts::Widget;
use crate::camera::Lens;
use crate::input::Targets;
use crate::picture::Area;
use crate::world::{Components, ObjectKey, Watcher, World};

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    /// The menus that are shown.
    menus: Components<()>,
    solids: Targets,
    /// The elements that have changed since they were arranged, and those that hold them.
    unarranged: Components<()>,
}

/// The area of a panel or a widget that is shown.
fn solid(world: &World, key: ObjectKey) -> Option<Area> {
    let is_solid = world.parts.panels.get(key).is_some() || Widget::of(&world.parts, key).is_some();
    Some(world.parts.elements.get(key).filter(|_| is_solid && world.is_shown(key))?.area())
}

fn is_menu(world: &World, key: ObjectKey) -> bool {
    world.parts.elements.get(key).is_some_and(|element| element.menu) && world.is_shown(key)
}

impl Roster {
    pub(super) fn catch_up(&mut self, world: &mut World) {
        world.take_changes(Watcher::Ui, |world, key| {
            self.menus.set(key, is_menu(world, key));
            self.solids.update(world, key, solid(world, key));
            let is_element = |key| world.parts.elements.get(key).is_some();
            for holder in world.lineage(key).skip(usize::from(!is_element(key))) {
                if !is_element(holder) || self.unarranged.get(holder).is_some() && holder != key {
                    break;
                }
                self.unarranged.entry(holder);
            }
        });
        debug_assert!(world.parts.elements.keys().all(|key| {
            self.menus.get(key).is_some() == is_menu(world, key) && self.solids.knows(world, key, solid(world, key))
        }));
    }

    pub(super) fn remove(&mut self, key: ObjectKey) {
        self.menus.remove(key);
        self.solids.remove(key);
        self.unarranged.remove(key);
    }

    /// As of when it last caught up.
    pub(super) fn menus(&self) -> impl Iterator<Item = ObjectKey> {
        self.menus.keys()
    }

    /// The panels and widgets that are shown at a point of the screen.
    pub(super) fn solids_at(&mut self, world: &mut World, point: DVec2, lens: Lens) -> &Targets {
        self.catch_up(world);
        self.solids.aim(world, point, lens);
        &self.solids
    }

    /// The elements that are to be arranged. They are for the caller to take out.
    pub(super) fn unarranged(&mut self, world: &mut World) -> &mut Components<()> {
        self.catch_up(world);
        &mut self.unarranged
    }
}
