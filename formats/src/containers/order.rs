//! The world order of one file's objects: depth first, with siblings as listed. Nothing here recurses.

use super::ids::Ids;
use super::placed;
use crate::diagnostic::Diagnostic;
use crate::documents::PlacedObject;
use crate::prefetch::{Prefetch, prefetching};

/// An object and its parent, as indexes in their file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub index: usize,
    pub parent: Option<usize>,
}

/// Objects without an id of their own are left out. One whose parent is wrong counts as having none.
pub(super) fn world_order(file: &str, objects: &[PlacedObject], problems: &mut Vec<Diagnostic>) -> Vec<Slot> {
    let (mut ids, id_at) = (Ids::with_capacity(objects.len()), |index: usize| objects[index].id.as_str());
    let (mut listed, mut children) = (Vec::with_capacity(objects.len()), Vec::new());
    let all = prefetching::<2, _>(objects.iter(), |object, depth| object.id.prefetch(depth));
    for (index, object) in all.enumerate().filter(|(_, object)| !object.id.is_empty()) {
        if ids.add(index, id_at) {
            listed.push(Slot { index, parent: None });
            children.extend(object.parent.as_deref().filter(|id| !id.is_empty()).map(|parent| (index, parent)));
        } else {
            let error =
                placed(file, index).key("id").error(format!("an earlier object has the id `{}` too", object.id));
            problems.push(error.help("give one of the two another id"));
        }
    }
    if children.is_empty() {
        return listed;
    }

    let mut parents = vec![None; objects.len()];
    for (index, id) in children {
        parents[index] = ids.find(id, id_at);
        if parents[index].is_none() {
            let place = placed(file, index).key("parent");
            let around = id.match_indices('/').filter_map(|(end, _)| ids.find(&id[..end], id_at));
            problems.push(match around.map(|around| &objects[around]).find(|around| around.asset.is_some()) {
                Some(container) => place
                    .error(format!("nothing can be put below `{id}`, since it is inside a container"))
                    .help(format!("add the object to the container, or unpack `{}`", container.id)),
                None => {
                    let ids = objects.iter().map(|object| object.id.as_str());
                    place.error(format!("there is no object `{id}` to be the parent")).suggest(id, ids)
                }
            });
        }
    }
    for cycle in cycles(&parents) {
        let message = format!("`{}` is below itself", objects[cycle[0]].id);
        let chain = chain(&cycle, |index| &objects[index].id);
        problems.push(placed(file, cycle[0]).key("parent").error(message).help(format!("the parents go {chain}")));
        parents[cycle[0]] = None;
    }
    depth_first(listed, &parents)
}

fn depth_first(mut slots: Vec<Slot>, parents: &[Option<usize>]) -> Vec<Slot> {
    // Each object's children are a linked list, and so is the top level.
    let (mut first_child, mut next_sibling, mut next) = (vec![None; parents.len()], vec![None; parents.len()], None);
    while let Some(Slot { index, .. }) = slots.pop() {
        next_sibling[index] = parents[index].map_or(&mut next, |parent| &mut first_child[parent]).replace(index);
    }
    let mut waiting = Vec::from_iter(next);
    while let Some(index) = waiting.pop() {
        waiting.extend(next_sibling[index].into_iter().chain(first_child[index]));
        slots.push(Slot { index, parent: parents[index] });
    }
    slots
}

/// The cycles that following `next` leads into.
pub(super) fn cycles(next: &[Option<usize>]) -> Vec<Vec<usize>> {
    let mut reached_from = vec![None; next.len()];
    let mut cycles = Vec::new();
    for start in 0..next.len() {
        let mut at = Some(start);
        while let Some(index) = at.filter(|&index| reached_from[index].is_none()) {
            reached_from[index] = Some(start);
            at = next[index];
        }
        if let Some(first) = at.filter(|&index| reached_from[index] == Some(start)) {
            cycles.push(std::iter::successors(Some(first), |&index| next[index].filter(|&it| it != first)).collect());
        }
    }
    cycles
}

/// A cycle for a message, as in `a → b → a`.
pub(super) fn chain<'a>(cycle: &[usize], id: impl Fn(usize) -> &'a str) -> String {
    const MOST_NAMED: usize = 8;
    let named = cycle.iter().take(MOST_NAMED).map(|&index| id(index));
    named.chain((cycle.len() > MOST_NAMED).then_some("…")).chain([id(cycle[0])]).collect::<Vec<_>>().join(" → ")
}
