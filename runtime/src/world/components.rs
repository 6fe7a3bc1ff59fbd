//! One kind of component, for the objects that have it. The others cost its system nothing.

use slotmap::SecondaryMap;

use super::ObjectKey;

#[derive(Clone, Debug)]
pub(crate) struct Components<T> {
    rows: SecondaryMap<ObjectKey, u32>,
    values: Vec<(ObjectKey, T)>,
}

impl<T> Default for Components<T> {
    fn default() -> Self {
        Self { rows: SecondaryMap::new(), values: Vec::new() }
    }
}

impl<T> Components<T> {
    pub(crate) fn get(&self, object: ObjectKey) -> Option<&T> {
        Some(&self.values[*self.rows.get(object)? as usize].1)
    }

    pub(crate) fn get_mut(&mut self, object: ObjectKey) -> Option<&mut T> {
        Some(&mut self.values[*self.rows.get(object)? as usize].1)
    }

    /// The object's component, which is made if it has none. The object must be in the world.
    pub(crate) fn entry(&mut self, object: ObjectKey) -> &mut T
    where
        T: Default,
    {
        if !self.rows.contains_key(object) {
            self.rows.insert(object, self.values.len() as u32);
            self.values.push((object, T::default()));
        }
        &mut self.values[self.rows[object] as usize].1
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.values.reserve(more);
    }

    pub(crate) fn remove(&mut self, object: ObjectKey) -> Option<T> {
        let row = self.rows.remove(object)?;
        let (_, value) = self.values.swap_remove(row as usize);
        if let Some(&(moved, _)) = self.values.get(row as usize) {
            self.rows[moved] = row;
        }
        Some(value)
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.values[..]) + self.rows.capacity() * size_of::<[u32; 2]>()
    }

    /// The one at this place in the order of [`Self::iter`].
    pub(crate) fn at(&self, row: usize) -> Option<(ObjectKey, &T)> {
        self.values.get(row).map(|(object, value)| (*object, value))
    }

    pub(crate) fn at_mut(&mut self, row: usize) -> (ObjectKey, &mut T) {
        let (object, value) = &mut self.values[row];
        (*object, value)
    }

    /// Its place in the order of [`Self::iter`]. When one is removed, the last takes its place.
    pub(crate) fn row(&self, object: ObjectKey) -> Option<usize> {
        self.rows.get(object).map(|&row| row as usize)
    }

    /// In the order of [`Self::iter`].
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (ObjectKey, &mut T)> {
        self.values.iter_mut().map(|(object, value)| (*object, value))
    }

    /// In the order of [`Self::iter`].
    pub(crate) fn keys(&self) -> impl Iterator<Item = ObjectKey> + Clone {
        self.values.iter().map(|(object, _)| *object)
    }

    /// In no order that a game may come to see: sort by [`World::index`](super::World::index) where it could.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (ObjectKey, &T)> + Clone {
        self.values.iter().map(|(object, value)| (*object, value))
    }
}

/// A set of objects.
impl Components<()> {
    pub(crate) fn set(&mut self, object: ObjectKey, is_in: bool) {
        if is_in {
            self.entry(object);
        } else {
            self.remove(object);
        }
    }

    pub(crate) fn pop(&mut self) -> Option<ObjectKey> {
        self.values.pop().map(|(object, ())| object).inspect(|&object| _ = self.rows.remove(object))
    }
}
