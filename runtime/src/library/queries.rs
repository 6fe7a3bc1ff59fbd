//! Finding objects. Only valid ones are found, and always in world order.

use glam::DVec2;
use slotmap::Key;
use spindle_vm::Trouble;

use super::Directory;
use crate::nodes::{Draft, Effort, NewList, NewReference, ObjectAsset, nodes};
use crate::world::{ObjectKey, Pose, World};

/// Which objects a search around a place can find.
struct Around<'a> {
    position: DVec2,
    radius: f64,
    tag: &'a str,
    asset: ObjectAsset,
    include_disabled: bool,
    /// The one that asks.
    object: ObjectKey,
}

impl Around<'_> {
    /// Visits each with its distance.
    fn search(
        &self,
        (world, directory, effort): (&World, &Directory, &Effort),
        mut visit: impl FnMut(ObjectKey, f64),
    ) -> Result<(), Trouble> {
        let asset = self.asset.optional()?;
        let roll = match (self.tag, asset) {
            ("", None) => None,
            ("", Some(asset)) => Some(directory.of_asset(world, asset)),
            (tag, _) => Some(directory.with_tag(world, tag)?),
        };
        let candidates = roll.as_deref().unwrap_or(world.owners.keys());
        effort.look_at(candidates.len());
        for &other in candidates.iter().filter(|&&other| other != self.object) {
            let present = if self.include_disabled { world.is_valid(other) } else { world.is_active(other) };
            if present
                && (asset.is_none() || world.asset(other) == asset)
                && let Some(distance) = world.world_position(other).map(|place| place.distance(self.position))
                && distance <= self.radius
            {
                visit(other, distance);
            }
        }
        Ok(())
    }
}

fn or_none(object: Option<ObjectKey>) -> (ObjectKey, bool) {
    (object.unwrap_or_default(), object.is_some())
}

fn pose_of(world: &World, object: ObjectKey) -> Result<Pose, Trouble> {
    world.world_pose(object).ok_or(Trouble::NO_OBJECT)
}

nodes! {
    category "Finding objects";

    /// All valid objects that have a tag, enabled or not, in world order.
    #[search("get all", "group", "every", "list")]
    fn objects_with_tag(world: &World, directory: &Directory, draft: &Draft; tag: &str) -> (result: NewList<ObjectKey>) {
        Ok(draft.list(directory.with_tag(world, tag)?.iter().copied()))
    }

    /// All valid objects of an asset, enabled or not, in world order.
    #[search("get all", "instances", "class", "every", "list")]
    fn objects_of_asset(
        world: &World, directory: &Directory, draft: &Draft; asset: ObjectAsset
    ) -> (result: NewList<ObjectKey>) {
        Ok(draft.list(directory.of_asset(world, asset.index()?).iter().copied()))
    }

    /// All valid objects that have a name, enabled or not, in world order.
    #[search("get all", "every", "list")]
    fn objects_named(
        world: &World, directory: &Directory, draft: &Draft; name: &str
    ) -> (result: NewList<ObjectKey>) {
        Ok(draft.list(directory.names().bearers(world, name)))
    }

    /// The first of `objects_with_tag`, or none.
    #[search("find", "get", "player", "any")]
    fn first_with_tag(world: &World, directory: &Directory; tag: &str) -> (result: ObjectKey, found: bool) {
        Ok(or_none(directory.with_tag(world, tag)?.first().copied()))
    }

    /// The first of `objects_of_asset`, or none.
    #[search("find", "get", "instance", "player", "any")]
    fn first_of_asset(world: &World, directory: &Directory; asset: ObjectAsset) -> (result: ObjectKey, found: bool) {
        Ok(or_none(directory.of_asset(world, asset.index()?).first().copied()))
    }

    /// The first of `objects_named`, or none.
    #[search("find", "get", "by name", "look up")]
    fn first_named(world: &World, directory: &Directory; name: &str) -> (result: ObjectKey, found: bool) {
        Ok(or_none(directory.names().bearers(world, name).next()))
    }

    /// How many valid objects have a tag, enabled or not.
    #[search("number", "how many", "left", "group")]
    fn count_with_tag(world: &World, directory: &Directory; tag: &str) -> (result: i64) {
        Ok(directory.with_tag(world, tag)?.len() as i64)
    }

    /// The enabled object that is nearest to a place in the world, within `radius`, and is not `object`. Of two that are
    /// as near, it is the first in world order. It must have the `tag` and be of the `asset`, where those are given.
    #[search("closest", "target", "enemy", "find", "homing")]
    fn nearest_object(
        world: &World, directory: &Directory, effort: &Effort;
        position: DVec2, radius: f64 = f64::INFINITY, tag: &str, asset: ObjectAsset, include_disabled: bool,
        object: ObjectKey
    ) -> (result: ObjectKey, found: bool, distance: f64) {
        let mut best = (ObjectKey::null(), false, 0.0);
        let around = Around { position, radius, tag, asset, include_disabled, object };
        around.search((world, directory, effort), |other, distance| {
            if !best.1 || distance < best.2 {
                best = (other, true, distance);
            }
        })?;
        Ok(best)
    }

    /// All objects that `nearest_object` would choose from, in world order. It goes by their positions; `overlap_circle`
    /// goes by their colliders.
    #[search("radius", "near", "range", "area", "explosion", "list")]
    fn objects_within(
        world: &World, directory: &Directory, effort: &Effort, draft: &Draft;
        position: DVec2, radius: f64 = 100.0, tag: &str, asset: ObjectAsset, include_disabled: bool, object: ObjectKey
    ) -> (result: NewList<ObjectKey>) {
        let mut found = draft.list([]);
        let around = Around { position, radius, tag, asset, include_disabled, object };
        around.search((world, directory, effort), |other, _| found.push(other))?;
        Ok(found)
    }

    /// The object that an object hangs below, or none at the top level.
    #[search("get", "above", "owner", "hierarchy")]
    fn parent_of(world: &World; object: ObjectKey) -> (result: ObjectKey, found: bool) {
        world.record(object).ok_or(Trouble::NO_OBJECT)?;
        Ok(or_none(world.parent(object)))
    }

    /// The valid objects that hang right below an object, or with `deep` all below it, in world order.
    #[search("get", "descendants", "hierarchy", "list")]
    fn children_of(world: &World, draft: &Draft; object: ObjectKey, deep: bool) -> (result: NewList<ObjectKey>) {
        world.record(object).ok_or(Trouble::NO_OBJECT)?;
        let valid = |&child: &ObjectKey| world.is_valid(child);
        let found = if deep {
            draft.list(world.subtree(object).skip(1).filter(valid))
        } else {
            draft.list(world.children(object).filter(valid))
        };
        Ok(found.in_world_order(world))
    }

    /// The first valid object of a name, in world order, at any depth below an object; or none.
    #[search("get", "descendant", "part", "hierarchy", "by name")]
    fn find_child(world: &World, effort: &Effort; object: ObjectKey, name: &str) -> (result: ObjectKey, found: bool) {
        world.record(object).ok_or(Trouble::NO_OBJECT)?;
        let below = world.subtree(object).skip(1).inspect(|_| effort.look_at(1));
        let named = below.filter(|&it| world.name(it) == Some(name) && world.is_valid(it));
        Ok(or_none(named.min_by_key(|&it| world.index(it))))
    }

    /// The asset that an object was made from, or none if it was only placed in a scene.
    #[search("class", "type", "kind", "prefab", "is a")]
    fn asset_of(world: &World, draft: &Draft; object: ObjectKey) -> (result: NewReference<ObjectAsset>) {
        Ok(draft.reference(world.game(), world.record(object).ok_or(Trouble::NO_OBJECT)?.asset()))
    }

    /// The place in the world at which a child of `object` with this position would be, such as the muzzle of a gun.
    #[search("transform", "global", "offset", "muzzle")]
    fn to_world(world: &World; position: DVec2, object: ObjectKey) -> (result: DVec2) {
        Ok(pose_of(world, object)?.then(&Pose { position, ..Pose::ORIGIN }).position + 0.0)
    }

    /// The position that a child of `object` would need to be at this place in the world.
    #[search("transform", "inverse", "relative")]
    fn to_local(world: &World; position: DVec2, object: ObjectKey) -> (result: DVec2) {
        Ok(pose_of(world, object)?.towards(&Pose { position, ..Pose::ORIGIN }).position + 0.0)
    }
}
