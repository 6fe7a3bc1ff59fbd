//! Whether a run of one pack can go on with another.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::animation::{Animation, Driven};
use crate::documents::Settings;
use crate::pack::{Object, Pack, Tree};

impl Pack {
    /// What differs in a later pack, beside its code and the values that objects give their behaviors.
    pub fn misfit(&self, later: &Self) -> Option<String> {
        let trees = |old: &[Tree], new: &[Tree], noun: &str| match old
            .iter()
            .map(|it| &it.id)
            .eq(new.iter().map(|it| &it.id))
        {
            true => old
                .iter()
                .zip(new)
                .find(|(a, b)| !self.has_same_objects(later, a, b))
                .map(|(it, _)| format!("the {noun} `{}`", it.id)),
            false => Some(format!("the list of {noun}s")),
        };
        let others = [
            (
                self.settings == Settings { play_open_scene: self.settings.play_open_scene, ..later.settings.clone() },
                "the settings",
            ),
            (self.groups == later.groups, "the groups"),
            (
                (&self.images, &self.sounds, &self.fonts) == (&later.images, &later.sounds, &later.fonts),
                "images, sounds and fonts",
            ),
            ((&self.tile_sets, &self.tile_maps) == (&later.tile_sets, &later.tile_maps), "tiles"),
            (
                self.animations.iter().map(without_columns).eq(later.animations.iter().map(without_columns)),
                "animations",
            ),
        ];
        let other = others.into_iter().find(|(is_same, _)| !is_same).map(|(_, what)| what.to_owned());
        other
            .or_else(|| trees(&self.scenes, &later.scenes, "scene"))
            .or_else(|| trees(&self.assets, &later.assets, "object asset"))
    }

    fn has_same_objects(&self, later: &Self, old: &Tree, new: &Tree) -> bool {
        fn graphs<'a>(pack: &'a Pack, object: &Object) -> BTreeSet<&'a str> {
            object.behaviors.iter().map(|it| pack.program.graphs[it.graph as usize].id.as_str()).collect()
        }
        let is_same = |(a, b): (&Object, &Object)| {
            (&a.id, &a.name, a.parent, a.asset, a.group) == (&b.id, &b.name, b.parent, b.asset, b.group)
                && (&a.values, &a.tags, &a.parts) == (&b.values, &b.tags, &b.parts)
                && graphs(self, a) == graphs(later, b)
        };
        old.groups == new.groups
            && old.objects.len() == new.objects.len()
            && (Arc::ptr_eq(&old.objects, &new.objects) || old.objects.iter().zip(&*new.objects).all(is_same))
    }
}

/// Its rows' variables may come to lie elsewhere.
fn without_columns(animation: &Animation) -> Animation {
    let mut animation = animation.clone();
    for row in animation.rows.iter_mut().filter(|row| matches!(row.driven, Driven::Variable { .. })) {
        row.driven = Driven::Variable { graph: 0, column: 0 };
    }
    animation
}
