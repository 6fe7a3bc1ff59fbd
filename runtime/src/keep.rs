//! The rules of *Keep on scene load*, as pure functions over flat arrays.

use std::collections::BTreeMap;

/// An object of the world that is being left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Present {
    /// May lie anywhere in the array, since parents change during a run.
    pub parent: Option<usize>,
    pub keep: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Traveller {
    pub top_level: bool,
    pub asset: Option<u32>,
    /// The object of the next scene that it came from, if it came from that scene.
    pub home: Option<usize>,
}

/// An object of the next scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stored {
    /// Always earlier in the array.
    pub parent: Option<usize>,
    pub keep: bool,
    pub asset: Option<u32>,
}

/// What becomes of an object of the next scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Built,
    /// Left out, and this traveller stands in for it.
    ReplacedBy(usize),
    /// Left out with what it hangs below.
    Dropped,
}

/// Which objects travel: those at the top level that have the switch on, and all below them.
pub(crate) fn travellers(objects: &[Present]) -> Vec<bool> {
    let mut known: Vec<_> = objects.iter().map(|object| object.parent.is_none().then_some(object.keep)).collect();
    let mut path = Vec::new();
    let answer = |start: usize| {
        let mut object = start;
        while let (None, Some(parent)) = (known[object], objects[object].parent) {
            path.push(object);
            object = parent;
        }
        let travels = known[object];
        path.drain(..).for_each(|below| known[below] = travels);
        travels == Some(true)
    };
    (0..objects.len()).map(answer).collect()
}

/// A traveller wins over the very object that it came from, at any depth. And a top-level one wins over each top-level
/// object of its asset that is kept itself; of several such travellers, the first.
pub(crate) fn fates(travellers: &[Traveller], scene: &[Stored]) -> Vec<Fate> {
    let mut fates = vec![Fate::Built; scene.len()];
    let mut first_of_asset = BTreeMap::new();
    for (index, traveller) in travellers.iter().enumerate().rev() {
        if let Some(home) = traveller.home {
            fates[home] = Fate::ReplacedBy(index);
        }
        if let Some(asset) = traveller.asset.filter(|_| traveller.top_level) {
            first_of_asset.insert(asset, index);
        }
    }
    for (index, object) in scene.iter().enumerate() {
        let twin = object.asset.filter(|_| object.keep).and_then(|asset| first_of_asset.get(&asset));
        fates[index] = match (fates[index], object.parent, twin) {
            (Fate::Built, None, Some(&twin)) => Fate::ReplacedBy(twin),
            (Fate::Built, Some(parent), _) if fates[parent] != Fate::Built => Fate::Dropped,
            (fate, ..) => fate,
        };
    }
    fates
}

/// For each traveller, the object that it stands in for: the one it came from, else the first.
pub(crate) fn places_taken(travellers: &[Traveller], fates: &[Fate]) -> Vec<Option<usize>> {
    let mut taken = vec![None; travellers.len()];
    for (object, &fate) in fates.iter().enumerate() {
        if let Fate::ReplacedBy(traveller) = fate
            && (taken[traveller].is_none() || travellers[traveller].home == Some(object))
        {
            taken[traveller] = Some(object);
        }
    }
    taken
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
        rng.bool().then(|| make(rng))
    }

    #[test]
    fn an_object_travels_exactly_when_the_top_of_its_tree_is_kept() {
        for seed in 0..300 {
            let rng = &mut Rng::with_seed(seed);
            let mut order: Vec<_> = (0..rng.usize(1..20)).collect();
            rng.shuffle(&mut order);
            let mut objects = vec![Present { parent: None, keep: false }; order.len()];
            for (rank, &object) in order.iter().enumerate() {
                let parent = (rank > 0 && rng.u8(..4) > 0).then(|| order[rng.usize(..rank)]);
                objects[object] = Present { parent, keep: rng.bool() };
            }
            let top = |object| std::iter::successors(Some(object), |&it: &usize| objects[it].parent).last().unwrap();
            let expected: Vec<_> = (0..objects.len()).map(|object| objects[top(object)].keep).collect();
            assert_eq!(travellers(&objects), expected, "seed {seed}");
        }
    }

    /// The rules as the manual words them, for one object at a time.
    fn naive_fate(travellers: &[Traveller], scene: &[Stored], object: usize) -> Fate {
        let Stored { parent, keep, asset } = scene[object];
        let itself = travellers.iter().position(|it| it.home == Some(object));
        let is_twin = |it: &Traveller| parent.is_none() && keep && it.top_level && asset.is_some() && it.asset == asset;
        match itself.or_else(|| travellers.iter().position(is_twin)) {
            Some(traveller) => Fate::ReplacedBy(traveller),
            None if parent.is_some_and(|it| naive_fate(travellers, scene, it) != Fate::Built) => Fate::Dropped,
            None => Fate::Built,
        }
    }

    #[test]
    fn the_duplicate_rules_equal_a_naive_model() {
        for seed in 0..1000 {
            let rng = &mut Rng::with_seed(seed);
            let scene: Vec<_> = (0..rng.usize(1..12))
                .map(|index| Stored {
                    parent: (index > 0 && rng.bool()).then(|| rng.usize(..index)),
                    keep: rng.bool(),
                    asset: maybe(rng, |rng| rng.u32(..3)),
                })
                .collect();
            let travellers: Vec<_> = (0..rng.usize(..6))
                .map(|_| Traveller {
                    top_level: rng.bool(),
                    asset: maybe(rng, |rng| rng.u32(..3)),
                    home: maybe(rng, |rng| rng.usize(..scene.len())),
                })
                .collect();
            let expected: Vec<_> = (0..scene.len()).map(|object| naive_fate(&travellers, &scene, object)).collect();
            assert_eq!(fates(&travellers, &scene), expected, "seed {seed}");

            let taken = places_taken(&travellers, &expected);
            for (index, traveller) in travellers.iter().enumerate() {
                let replaced = |&object: &usize| expected[object] == Fate::ReplacedBy(index);
                let place = traveller.home.filter(replaced).or_else(|| (0..scene.len()).find(replaced));
                assert_eq!(taken[index], place, "seed {seed}");
            }
        }
    }
}
