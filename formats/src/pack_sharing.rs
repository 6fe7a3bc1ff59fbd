//! The lists that the objects of one asset have in common. In a file, an object leaves out each that is
//! the same as that of its *peer*: the last object of that asset before it.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::pack::Object;
use crate::types::Constant;

/// A list that is not copied when it is cloned. An empty one has no count of its users to keep.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Vec<T>")]
pub struct Shared<T>(Option<Arc<[T]>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> From<Vec<T>> for Shared<T> {
    fn from(items: Vec<T>) -> Self {
        Self((!items.is_empty()).then(|| items.into()))
    }
}

impl<T> Deref for Shared<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self[..].serialize(serializer)
    }
}

impl<T> Shared<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Empties it if it is like its peer's, and returns whether it has.
    fn leave_to(&mut self, peers: &Self, is_same: impl Fn(&T, &T) -> bool) -> bool {
        self.0.take_if(|own| match_up(own, peers, is_same)).is_some()
    }

    fn take_from(&mut self, peers: &Self, was_left: bool) {
        if was_left {
            self.0.clone_from(&peers.0);
        }
    }
}

/// Whether its tags, its parts and its behaviors are left to its peer, and the rest of an object.
type Stored = ([bool; 3], Object);

pub(crate) fn serialize<S: Serializer>(objects: &[Object], serializer: S) -> Result<S::Ok, S::Error> {
    let mut latest_of_asset = FxHashMap::default();
    serializer.collect_seq(objects.iter().map(|object| -> Stored {
        let mut rest = object.clone();
        let left = latest_of_asset.insert(object.asset, object).map(|peer| {
            [
                rest.tags.leave_to(&peer.tags, |a, b| a == b),
                rest.parts.leave_to(&peer.parts, |a, b| {
                    a.component == b.component && a.name.bytes().eq(b.name.bytes()) && are_alike(&a.values, &b.values)
                }),
                rest.behaviors.leave_to(&peer.behaviors, |a, b| a.graph == b.graph && are_alike(&a.values, &b.values)),
            ]
        });
        (left.unwrap_or_default(), rest)
    }))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[Object]>, D::Error> {
    deserializer.deserialize_seq(Objects)
}

struct Objects;

impl<'de> Visitor<'de> for Objects {
    type Value = Arc<[Object]>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (mut objects, mut latest_of_asset) = (Vec::<Object>::new(), FxHashMap::default());
        while let Some(([tags, parts, behaviors], mut object)) = list.next_element::<Stored>()? {
            if let Some(peer) = latest_of_asset.insert(object.asset, objects.len()).map(|index| &objects[index]) {
                object.tags.take_from(&peer.tags, tags);
                object.parts.take_from(&peer.parts, parts);
                object.behaviors.take_from(&peer.behaviors, behaviors);
            } else if tags || parts || behaviors {
                return Err(A::Error::custom("an object is like an earlier one of its asset, and there is none"));
            }
            objects.push(object);
        }
        Ok(objects.into())
    }
}

fn match_up<T>(a: &[T], b: &[T], is_same: impl Fn(&T, &T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
}

fn are_alike<K: PartialEq>(a: &[(K, Constant)], b: &[(K, Constant)]) -> bool {
    match_up(a, b, |a, b| a.0 == b.0 && has_same_bits(&a.1, &b.1))
}

/// Unlike `==`, it tells 0 from -0.
fn has_same_bits(a: &Constant, b: &Constant) -> bool {
    use Constant::{Float, List, Record, Vec2};
    match (a, b) {
        (Float(a), Float(b)) => a.to_bits() == b.to_bits(),
        (Vec2(a), Vec2(b)) => a.map(f64::to_bits) == b.map(f64::to_bits),
        (List(a), List(b)) | (Record(a), Record(b)) => match_up(a, b, has_same_bits),
        _ => a == b,
    }
}

#[cfg(test)]
mod tests {
    use std::ptr;

    use super::*;
    use crate::binary::message_pack;
    use crate::pack::{Behavior, Pack, Part, Tree};
    use crate::schema::{Component, Property};

    fn through_bytes(objects: &[Object]) -> Arc<[Object]> {
        let pack = Pack { scenes: vec![Tree { objects: objects.into(), ..Tree::default() }], ..Pack::default() };
        let read = Pack::from_bytes(&pack.to_bytes()).unwrap();
        assert_eq!(format!("{read:?}"), format!("{pack:?}"));
        Arc::clone(&read.scenes[0].objects)
    }

    fn object(asset: u32, collider: &str, value: Constant) -> Object {
        let part = Part { component: Component::Collider, name: collider.into(), values: Vec::new() };
        Object {
            asset: Some(asset),
            tags: vec![format!("tag{asset}")].into(),
            parts: vec![Part { values: vec![(Property::Mass, Constant::Float(asset.into()))], ..part }].into(),
            behaviors: vec![Behavior { graph: asset, values: vec![(0, value)] }].into(),
            ..Object::default()
        }
    }

    #[test]
    fn objects_of_one_asset_share_each_list_that_is_the_same() {
        let placed = [(0, "a", 1), (1, "a", 1), (0, "a", 2), (0, "b", 2)];
        let read = through_bytes(&placed.map(|(asset, name, value)| object(asset, name, Constant::Int(value))));
        let shared = |a: &Object, b: &Object| {
            [ptr::eq(&*a.tags, &*b.tags), ptr::eq(&*a.parts, &*b.parts), ptr::eq(&*a.behaviors, &*b.behaviors)]
        };
        assert_eq!(shared(&read[0], &read[2]), [true, true, false]);
        assert_eq!(shared(&read[2], &read[3]), [true, false, true]);
    }

    #[test]
    fn an_object_cannot_leave_a_list_to_a_peer_that_is_not_there() {
        let read = |left| {
            let bytes = message_pack(&[([left, false, false], Object::default())]);
            deserialize(&mut rmp_serde::Deserializer::from_read_ref(&bytes)).is_ok()
        };
        assert_eq!([false, true].map(read), [true, false]);
    }

    #[test]
    fn a_zero_keeps_its_sign() {
        let makers: [fn(f64) -> Constant; 3] = [
            Constant::Float,
            |zero| Constant::Vec2([1.0, zero]),
            |zero| Constant::List(vec![Constant::Record(vec![Constant::Float(zero)])]),
        ];
        for make in makers {
            let read = through_bytes(&[0.0, -0.0].map(|zero| object(0, "a", make(zero))));
            assert!(!ptr::eq(&*read[0].behaviors, &*read[1].behaviors));
        }
    }
}
