//! Finding objects. Only valid ones are found, and always in world order.

use glam::DVec2;
use slotmap::Key;
use spindle_vm::Trouble;

use super::directory::{Directory, Rank};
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
    /// Visits each that ranks no later than a limit, which the visit may bring forward.
    fn search(
        &self,
        (world, directory, effort): (&World, &Directory, &Effort),
        mut visit: impl FnMut(ObjectKey, Rank, &mut Rank),
    ) -> Result<(), Trouble> {
        let asset = self.asset.optional()?;
        let roll =
            if self.tag.is_empty() { asset.map(|it| directory.asset(it)) } else { Some(directory.tag(self.tag)?) };
        let candidates = directory.search((world, roll), (self.position, self.radius), |other, rank, limit| {
            let present = if self.include_disabled { world.is_valid(other) } else { world.is_active(other) };
            if present && other != self.object && (asset.is_none() || world.asset(other) == asset) {
                visit(other, rank, limit);
            }
        });
        // What it has really looked at depends on a cache, and so must not decide on a fault.
        effort.look_at(candidates);
        Ok(())
    }
}

/// Goes through what is below `root` and through the bearers of the name side by side, until either gives the answer.
fn first_below(
    world: &World,
    directory: &Directory,
    effort: &Effort,
    root: ObjectKey,
    name: &str,
) -> Option<ObjectKey> {
    /// Most objects have no more below them, and so need no list of all names.
    const HEAD_START: usize = 64;
    let mut first = None;
    let mut below = world.subtree(root).skip(1).map(|object| {
        effort.look_at(1);
        if world.name(object) == Some(name) && world.is_valid(object) {
            first = first.into_iter().chain([object]).min_by_key(|&it| world.index(it));
        }
    });
    if below.nth(HEAD_START).is_none() {
        return first;
    }
    for bearer in directory.names().bearers(world, name) {
        for (steps, above) in world.lineage(bearer).enumerate() {
            if above == root && steps > 0 {
                return Some(bearer);
            }
            if below.next().is_none() {
                return first;
            }
        }
    }
    None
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
        Ok(draft.list(directory.members(world, directory.asset(asset.index()?)).iter().copied()))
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
        Ok(or_none(directory.members(world, directory.asset(asset.index()?)).first().copied()))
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
        around.search((world, directory, effort), |other, rank, limit| (best, *limit) = ((other, true, rank.0), rank))?;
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
        around.search((world, directory, effort), |other, _, _| found.push(other))?;
        Ok(found.in_world_order(world))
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
    fn find_child(
        world: &World, directory: &Directory, effort: &Effort; object: ObjectKey, name: &str
    ) -> (result: ObjectKey, found: bool) {
        world.record(object).ok_or(Trouble::NO_OBJECT)?;
        Ok(or_none(first_below(world, directory, effort, object, name)))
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
