//! Adding, deleting, re-parenting and grouping the objects of a scene or a container.

use std::collections::HashSet;

use glam::{DAffine2, DMat2, DVec2};
use spindle_formats::containers::Expansion;
use spindle_formats::documents::{Group, PlacedObject};
use spindle_formats::schema::Property;
use spindle_formats::{Documents, Value};

use super::values::{self, Subject, expand, listed_at, placed_mut};
use super::{Refusal, assets, document, fresh_id, label, numbered};

/// Where in a scene or a container an object goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot<'a> {
    /// The top level of a scene, or right below a container's root.
    Top,
    Below(&'a str),
    InGroup(&'a str),
}

/// A file's expanded objects.
struct Tree<'a> {
    file: &'a str,
    expansion: Expansion<'a>,
    /// A container's root.
    root: Option<usize>,
}

fn gone() -> Refusal {
    values::GONE.into()
}

impl<'a> Tree<'a> {
    fn of(documents: &'a Documents, file: &'a str) -> Result<Self, Refusal> {
        let root = values::scope(documents, file);
        Ok(Self { file, expansion: expand(documents, file).ok_or_else(gone)?, root })
    }

    fn index(&self, id: &str) -> Result<usize, Refusal> {
        self.expansion.index_of(id).ok_or_else(gone)
    }

    /// Where the file lists an object. Only those that it lists can have their structure changed.
    fn listed(&self, index: usize) -> Result<usize, Refusal> {
        listed_at(&self.expansion, self.file, index).ok_or_else(|| match self.root {
            Some(root) if root == index => "This is the container's root.".into(),
            _ => "This comes from a container. Change it there, or unpack the container.".into(),
        })
    }

    /// The parent that a spot gives.
    fn parent(&self, spot: Spot) -> Result<Option<usize>, Refusal> {
        let Spot::Below(id) = spot else { return Ok(self.root) };
        let index = self.index(id)?;
        if Some(index) != self.root {
            self.listed(index)?;
        }
        Ok(Some(index))
    }

    /// An object without an id or values at a spot.
    fn blank(&self, spot: Spot) -> Result<PlacedObject, Refusal> {
        let parent = self.parent(spot)?.filter(|&parent| Some(parent) != self.root);
        Ok(PlacedObject {
            parent: parent.map(|parent| self.expansion.objects[parent].written_id.to_owned()),
            group: if let Spot::InGroup(group) = spot { Some(group.to_owned()) } else { None },
            ..PlacedObject::default()
        })
    }

    /// An object, its parent, and so on up.
    fn line(&self, index: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(index, |&index| self.expansion.objects[index].parent)
    }

    fn world(&self, index: Option<usize>) -> DAffine2 {
        self.line(index).fold(DAffine2::IDENTITY, |below, index| {
            let get = |property: Property| self.expansion.objects[index].get(&[property.spec().key]);
            let local = DAffine2::from_scale_angle_translation(
                get(Property::Scale).and_then(Value::as_vec2).map_or(DVec2::ONE, DVec2::from),
                get(Property::Rotation).and_then(Value::as_number).unwrap_or_default().to_radians(),
                get(Property::Position).and_then(Value::as_vec2).unwrap_or_default().into(),
            );
            local * below
        })
    }
}

/// Adds an object without an asset.
pub fn add(documents: &mut Documents, file: &str, name: &str, spot: Spot) -> Result<Subject, Refusal> {
    let tree = Tree::of(documents, file)?;
    let names: HashSet<_> = tree.expansion.objects.iter().map(|object| object.name()).collect();
    let name = numbered(name, " ", |name| names.contains(name));
    insert(documents, file, &name, spot, |object| object.values.set(&["name"], name.as_str().into()))
}

/// Places an object asset or a container.
pub fn place(documents: &mut Documents, file: &str, asset_file: &str, spot: Spot) -> Result<Subject, Refusal> {
    let asset = assets::in_file(documents, asset_file).ok_or_else(gone)?;
    let (id, name) = (asset.id.to_owned(), asset.label().to_owned());
    let placed = expand(documents, asset_file).ok_or("Only an object asset or a container can be placed.")?;
    if placed.objects.iter().flat_map(|object| &object.layers).any(|layer| layer.file == file) {
        return Err("A container cannot hold itself.".into());
    }
    insert(documents, file, &name, spot, |object| object.asset = Some(id))
}

fn insert(
    documents: &mut Documents,
    file: &str,
    name: &str,
    spot: Spot,
    fill: impl FnOnce(&mut PlacedObject),
) -> Result<Subject, Refusal> {
    let tree = Tree::of(documents, file)?;
    let id = fresh_id(name, |id| tree.expansion.find(tree.root, id).is_some());
    let subject = Subject::new(file, &tree.expansion.full_id(tree.root, &id));
    let object = PlacedObject { id, ..tree.blank(spot)? };
    fill(placed_mut(documents, file).ok_or_else(gone)?.push_mut(object));
    Ok(subject)
}

/// Where their file lists some objects, and all below them.
pub(crate) fn listed_with_all_below(documents: &Documents, subjects: &[Subject]) -> Result<HashSet<usize>, Refusal> {
    let tree = Tree::of(documents, &subjects.first().ok_or_else(gone)?.file)?;
    let (objects, mut listed) = (&tree.expansion.objects, HashSet::new());
    let mut indexes = subjects.iter().map(|it| tree.index(&it.id)).collect::<Result<Vec<_>, _>>()?;
    indexes.sort_unstable();
    let mut end = 0;
    for index in indexes {
        if index >= end {
            tree.listed(index)?;
            // The tree is in depth-first order, so what is below an object follows it without a gap.
            end = (index + 1..objects.len()).find(|&it| objects[it].parent < Some(index)).unwrap_or(objects.len());
            listed.extend((index..end).filter_map(|index| tree.listed(index).ok()));
        }
    }
    Ok(listed)
}

/// Deletes an object and all below it.
pub fn delete(documents: &mut Documents, subject: &Subject) -> Result<(), Refusal> {
    delete_all(documents, std::slice::from_ref(subject))
}

/// Like [`delete`], for several objects of one file.
pub fn delete_all(documents: &mut Documents, subjects: &[Subject]) -> Result<(), Refusal> {
    let (doomed, mut places) = (listed_with_all_below(documents, subjects)?, 0..);
    let placed = placed_mut(documents, &subjects[0].file).ok_or_else(gone)?;
    placed.retain(|_| places.next().is_some_and(|it| !doomed.contains(&it)));
    Ok(())
}

/// Makes an object the sibling that comes right before another.
pub fn move_before(documents: &mut Documents, subject: &Subject, other: &str) -> Result<(), Refusal> {
    let before = documents.clone();
    let tree = Tree::of(&before, &subject.file)?;
    let index = tree.index(other)?;
    let (from, to) = (tree.listed(tree.index(&subject.id)?)?, tree.listed(index)?);
    let group = before.scenes.get(&subject.file).and_then(|scene| scene.objects[to].group.as_deref());
    let parent = tree.expansion.objects[index].parent.map(|parent| &*tree.expansion.objects[parent].id);
    move_to(documents, subject, parent.map(Spot::Below).or(group.map(Spot::InGroup)).unwrap_or(Spot::Top))?;
    let placed = placed_mut(documents, &subject.file).ok_or_else(gone)?;
    let object = placed.remove(from);
    placed.insert(if from < to { to - 1 } else { to }, object);
    Ok(())
}

/// Moves an object below another, into a group or to the top level. It stays where it is in the world.
pub fn move_to(documents: &mut Documents, subject: &Subject, spot: Spot) -> Result<(), Refusal> {
    let tree = Tree::of(documents, &subject.file)?;
    let index = tree.index(&subject.id)?;
    let (listed, parent) = (tree.listed(index)?, tree.parent(spot)?);
    if tree.line(parent).any(|above| above == index) {
        return Err("An object cannot go below itself.".into());
    }
    let into_parent = tree.world(parent).inverse();
    let placement = into_parent * tree.world(Some(index));
    let turn = (into_parent * tree.world(tree.expansion.objects[index].parent)).matrix2;
    let PlacedObject { parent, group, .. } = tree.blank(spot)?;
    let object = &mut placed_mut(documents, &subject.file).ok_or_else(gone)?[listed];
    (object.parent, object.group) = (parent, group);

    // Below a parent that is scaled to nothing, no values give the old place.
    if !placement.is_finite() {
        return Ok(());
    }
    let tidy = |number: f64| (number * 1e6).round() / 1e6 + 0.0;
    let pair = |pair: DVec2| Value::vec2(pair.to_array().map(tidy));
    set_property(documents, subject, Property::Position, pair(placement.translation));
    if !turn.abs_diff_eq(DMat2::IDENTITY, 1e-9) && placement.matrix2.determinant() != 0.0 {
        let (scale, angle, _) = placement.to_scale_angle_translation();
        set_property(documents, subject, Property::Rotation, Value::number(tidy(angle.to_degrees())));
        set_property(documents, subject, Property::Scale, pair(scale));
    }
    Ok(())
}

/// Sets one of the properties that every object has.
pub fn set_property(documents: &mut Documents, subject: &Subject, property: Property, value: Value) {
    let spec = property.spec();
    values::set(documents, subject, &[spec.key], value, &spec.default.to_value());
}

/// Adds an empty group to a scene, and gives its id.
pub fn add_group(documents: &mut Documents, file: &str, name: &str) -> Option<String> {
    let groups = &mut document(&mut documents.scenes, file)?.groups;
    let name = numbered(name, " ", |name| groups.values().any(|group| group.name.as_deref() == Some(name)));
    let id = fresh_id(&name, |id| groups.contains_key(id));
    groups.insert(id.clone(), Group { name: label(&name), ..Group::default() });
    Some(id)
}

pub fn set_group(documents: &mut Documents, file: &str, id: &str, name: &str, enabled: bool) {
    if let Some(group) = document(&mut documents.scenes, file).and_then(|scene| scene.groups.get_mut(id)) {
        *group = Group { name: label(name), enabled };
    }
}

/// Removes a group. Its objects stay in the scene.
pub fn remove_group(documents: &mut Documents, file: &str, id: &str) {
    if let Some(scene) = document(&mut documents.scenes, file) {
        scene.groups.shift_remove(id);
        for object in &mut scene.objects {
            object.group.take_if(|group| group == id);
        }
    }
}
