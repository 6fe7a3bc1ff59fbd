//! The nodes that make, find, move and destroy objects.

use glam::DVec2;
use slotmap::Key;
use spindle_vm::{Heap, Trouble};

use crate::behaviors::BehaviorSystem;
use crate::build::Builder;
use crate::game::TreeId;
use crate::nodes::{ObjectAsset, events, nodes};
use crate::state::Scratch;
use crate::world::{ObjectKey, World};

fn existing(world: &World, object: ObjectKey) -> Result<ObjectKey, Trouble> {
    world.record(object).map(|_| object).ok_or(Trouble::NO_OBJECT)
}

events! {
    category "Events";

    /// Runs once, when the object has been built or spawned, or when it is first enabled.
    #[search("begin", "ready", "create", "init")]
    on_start [out];

    /// Runs before the object goes. `unloading` is true if it goes with its scene.
    #[search("end", "remove", "die")]
    on_destroy [out] -> (unloading: bool);
}

nodes! {
    category "Objects";

    /// Makes an object from an asset, at a place in the world. It exists at once, and hears `on_start` when this phase
    /// of the tick ends.
    #[search("create", "instantiate", "new")]
    fn spawn(
        world: &mut World, behaviors: &mut BehaviorSystem, heap: &mut Heap, scratch: &mut Scratch;
        asset: ObjectAsset, position: DVec2
    ) -> (object: ObjectKey) {
        let tree = TreeId::Asset(asset.index()?);
        let most = world.game().pack().settings.max_objects;
        if world.owners.count() + world.game().tree(tree).objects.len() > most as usize {
            return Err(Trouble::Fault(format!("spawning would make more than {most} objects")));
        }
        let mut builder = Builder { world, behaviors, heap, tree, made: &mut scratch.made };
        builder.create(|_| true, Some(position.into()));
        builder.connect(|_| None);
        Ok(scratch.made.first().copied().unwrap_or_default())
    }

    /// Destroys an object and all below it. They are invalid at once, hear `on_destroy` near the end of the tick, and
    /// then go.
    #[search("remove", "delete", "kill", "free")]
    fn destroy(world: &mut World; object: ObjectKey) {
        world.destroy(existing(world, object)?);
        Ok(())
    }

    /// Whether this names an object, and one that has not been destroyed.
    #[search("exists", "alive", "none")]
    fn is_valid(world: &World; object: ObjectKey) -> (result: bool) {
        Ok(world.is_valid(object))
    }

    /// How many valid objects of an asset there are, enabled or not.
    #[search("number", "how many")]
    fn count_objects(world: &World; asset: ObjectAsset) -> (result: i64) {
        Ok(world.count_of(asset.index()?).into())
    }

    /// Hangs an object below another, or without a parent at the top level. It stays where it is in the world.
    #[search("attach", "detach", "child")]
    fn set_parent(world: &mut World; object: ObjectKey, parent: ObjectKey) {
        world.set_parent(object, (!parent.is_null()).then_some(parent))
    }

    /// Puts an object at a place in the world at once: it is not seen, and meets nothing, on the way.
    #[search("jump", "warp", "place", "position")]
    fn teleport(world: &mut World; object: ObjectKey, position: DVec2) {
        world.teleport(existing(world, object)?, position);
        Ok(())
    }

    /// Whether an object has a tag.
    #[search("kind", "label")]
    fn has_tag(world: &World; object: ObjectKey, tag: &str) -> (result: bool) {
        Ok(world.stored(object).ok_or(Trouble::NO_OBJECT)?.tags.iter().any(|own| own == tag))
    }
}
