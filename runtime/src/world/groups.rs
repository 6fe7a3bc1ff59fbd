//! The groups of the running scene, and the nodes that switch them.
//!
//! A group is a switch above its members, as a parent's is, so each keeps its own `enabled` through it.

use spindle_formats::AssetKind;
use spindle_formats::pack::Tree;
use spindle_vm::{StateHasher, Trouble};

use super::{Components, ObjectKey, World};
use crate::nodes::{GroupId, nodes};

/// Groups are by their index in the pack.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    /// None for those that only other scenes have.
    enabled: Vec<Option<bool>>,
    pub members: Components<u32>,
    /// All that each group has had in this scene, in world order.
    rolls: Vec<Vec<ObjectKey>>,
}

impl Groups {
    pub(super) fn add(&mut self, object: ObjectKey, group: u32) {
        *self.members.entry(object) = group;
        self.rolls.resize_with(self.rolls.len().max(group as usize + 1), Vec::new);
        self.rolls[group as usize].push(object);
    }

    /// Whether an object is in no group that is off.
    pub(super) fn admits(&self, object: ObjectKey) -> bool {
        self.members.get(object).is_none_or(|&group| self.enabled[group as usize] != Some(false))
    }
}

impl World {
    /// Takes the groups of a scene that is about to be built. Travellers leave theirs, and stay off if that was.
    pub(crate) fn enter_groups(&mut self, scene: &Tree) {
        while let Some(traveller) = self.groups.members.at(0).map(|(object, _)| object) {
            self.records[traveller].own.enabled &= self.groups.admits(traveller);
            self.groups.members.remove(traveller);
        }
        self.groups.rolls.clear();
        self.groups.enabled.clear();
        self.groups.enabled.resize(self.game.pack().groups.len(), None);
        scene.groups.iter().for_each(|group| self.groups.enabled[group.index as usize] = Some(group.enabled));
    }

    pub(crate) fn group_of(&self, object: ObjectKey) -> Option<u32> {
        self.groups.members.get(object).copied()
    }

    pub(crate) fn is_group_enabled(&self, group: u32) -> Result<bool, Trouble> {
        let id = self.game.pack().id(AssetKind::Group, group);
        self.groups.enabled[group as usize]
            .ok_or_else(|| Trouble::Warning(format!("this scene has no group `{id}`").into()))
    }

    pub(crate) fn enable_group(&mut self, group: u32, enabled: bool) -> Result<(), Trouble> {
        if self.is_group_enabled(group)? != enabled {
            self.groups.enabled[group as usize] = Some(enabled);
            let rolls = std::mem::take(&mut self.groups.rolls);
            rolls.get(group as usize).into_iter().flatten().for_each(|&member| self.inherit(member));
            self.groups.rolls = rolls;
        }
        Ok(())
    }

    pub(super) fn hash_groups(&self, hasher: &mut StateHasher) {
        for (id, enabled) in self.game.pack().groups.iter().zip(&self.groups.enabled) {
            if let Some(enabled) = *enabled {
                hasher.text(id);
                hasher.bool(enabled);
            }
        }
    }
}

nodes! {
    category "Scenes";

    /// Switches a group of this scene on or off. While it is off, its objects are not drawn, collide with nothing and
    /// hear no events. Each keeps its own `enabled`.
    #[search("disable", "folder", "show", "hide", "activate", "wave")]
    fn enable_group(world: &mut World; group: GroupId, enabled: bool = true) {
        world.enable_group(group.index()?, enabled)
    }

    /// Whether a group of this scene is switched on.
    #[search("folder", "active")]
    fn is_group_enabled(world: &World; group: GroupId) -> (result: bool) {
        world.is_group_enabled(group.index()?)
    }
}
