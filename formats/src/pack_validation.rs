//! Checking that a pack holds together, so that whoever runs it can index without looking.

use spindle_vm::{Graph, Program};

use crate::Place;
use crate::pack::{Object, Pack, Sound, Tree};
use crate::schema::{Component, Property};
use crate::sound::SAMPLE_RATES;
use crate::types::{AssetKind, Constant};

pub(crate) fn require(holds: bool, flaw: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(flaw.to_owned()) }
}

/// Whether the graph's columns from this one on are those of a variable that can hold the value.
pub(crate) fn holds(program: &Program, graph: &Graph, column: u16, value: &Constant) -> bool {
    value.takes(program, &mut graph.variables.iter().skip(column.into()).map(|it| it.initial.kind))
}

impl Pack {
    /// Says what is wrong with a pack that no compiler made. Its program is left to the VM's verifier.
    pub fn validate(&self) -> Result<(), String> {
        require(self.settings.ticks_per_second > 0, "it has no ticks")?;
        require(!self.settings.opening_size().contains(&0), "its window has no size")?;
        require(self.settings.input.is_valid(), "its input actions are out of bounds")?;
        require(self.settings.theme.is_valid(), "its theme is out of bounds")?;
        for kind in AssetKind::SORTED.iter().copied() {
            require(
                (0..self.count(kind)).map(|index| self.id(kind, index)).is_sorted(),
                "its assets are out of order",
            )?;
        }
        let is_playable = |sound: &Sound| sound.frames > 0 && SAMPLE_RATES.contains(&sound.sample_rate);
        require(self.sounds.iter().all(is_playable), "a sound has no length or sample rate")?;
        let slots = self.program.shared.len();
        require(self.shared.iter().all(|it| usize::from(it.slots.end) <= slots), "a shared variable has no slots")?;
        self.catalog.validate(self.program.graphs.len())?;
        require(self.machines.iter().all(|it| it.fits(&self.program.shared)), "a machine has no slots")?;
        require(self.tile_sets.iter().all(|it| it.flaws(&Place::default()).is_empty()), "a tile set is unsound")?;
        require(self.tile_maps.iter().all(|it| it.flaws(&Place::default()).is_empty()), "a tile map is unsound")?;
        for tree in self.scenes.iter().chain(&self.assets) {
            require(tree.groups.iter().all(|it| (it.index as usize) < self.groups.len()), "a group has no id")?;
            for (index, object) in tree.objects.iter().enumerate() {
                self.validate_object(tree, index, object).map_err(|flaw| format!("in `{}`, {flaw}", tree.id))?;
            }
        }
        self.animations.iter().try_for_each(|it| it.validate(self).map_err(|flaw| format!("in `{}`, {flaw}", it.id)))
    }

    fn validate_object(&self, tree: &Tree, index: usize, object: &Object) -> Result<(), String> {
        require(object.parent.is_none_or(|parent| (parent as usize) < index), "an object comes before its parent")?;
        require(object.asset.is_none_or(|asset| (asset as usize) < self.assets.len()), "an object has no asset")?;
        require(object.group.is_none_or(|group| (group as usize) < self.groups.len()), "an object has no group")?;
        let in_tree = |value: &Constant| value.objects().all(|it| (it as usize) < tree.objects.len());

        let fit = |component: Option<Component>, values: &[(Property, Constant)]| {
            values.iter().all(|(property, value)| {
                property.spec().component == component && value.datum().is(&property.spec().ty) && in_tree(value)
            })
        };
        let parts_fit = object.parts.iter().all(|part| fit(Some(part.component), &part.values));
        require(fit(None, &object.values) && parts_fit, "a property has the wrong type")?;

        require(object.behaviors.is_sorted_by(|a, b| a.graph < b.graph), "behaviors are out of order")?;
        for behavior in &*object.behaviors {
            let graph = self.program.graphs.get(behavior.graph as usize).ok_or("a behavior has no graph")?;
            for (column, value) in &behavior.values {
                require(
                    holds(&self.program, graph, *column, value) && in_tree(value),
                    "a variable has the wrong type",
                )?;
            }
        }
        Ok(())
    }
}
