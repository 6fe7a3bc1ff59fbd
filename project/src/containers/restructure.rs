//! Turning a placed container into ordinary objects, and back. Neither changes what the scene looks like or does.

use std::collections::{HashMap, HashSet};

use spindle_formats::Documents;
use spindle_formats::containers::{Expansion, ROOT};
use spindle_formats::documents::{Container, ObjectValues, PlacedObject};
use spindle_formats::schema::Property;

use super::references::{inherited, leaves, moved, references};
use crate::edits::values::{GONE, Subject, expand, listed_at, part_of, placed, placed_mut, remove_and_prune, scope};
use crate::edits::{Refusal, assets, document};

/// An object that its file places itself.
struct Listed<'a> {
    tree: Expansion<'a>,
    /// Its index in `tree`.
    index: usize,
    /// All that the file places.
    objects: &'a [PlacedObject],
    /// Its index in `objects`.
    listed: usize,
    /// Its own values, and those that it takes from its asset.
    values: ObjectValues,
    /// Its asset with its file, if that is a container.
    container: Option<(&'a str, &'a Container)>,
}

impl<'a> Listed<'a> {
    fn find(documents: &'a Documents, subject: &Subject) -> Result<Self, Refusal> {
        let Subject { file, id } = subject;
        let tree = expand(documents, file).ok_or(GONE)?;
        let index = tree.index_of(id).ok_or(GONE)?;
        let listed = listed_at(&tree, file, index).ok_or("This comes from a container. Change it there.")?;
        let objects = placed(documents, file).ok_or(GONE)?;
        let asset_file = tree.objects[index].asset.map(|_| tree.objects[index].layers[0].file);
        let container = asset_file.and_then(|file| Some((file, &**documents.containers.get(file)?)));
        let values = subject.sheet(documents).ok_or(GONE)?.values;
        Ok(Self { tree, index, objects, listed, values, container })
    }
}

/// Turns the content of a placed container into objects of the scene or container that places it.
pub fn unpack(documents: &mut Documents, subject: &Subject) -> Result<(), Refusal> {
    let Listed { tree, index, objects, listed, values, container } = Listed::find(documents, subject)?;
    let (container_file, container) = container.ok_or("Only a placed container can be unpacked.")?;
    let mut root = PlacedObject { asset: None, values, ..objects[listed].clone() };

    let outside = |id: &str| if id == ROOT { root.id.clone() } else { format!("{}/{id}", root.id) };
    let moved = |values: &ObjectValues| moved(documents, &tree, values, Some(index), scope(documents, &subject.file)).0;
    let instance = |template: &PlacedObject| {
        let mut values = moved(&template.values);
        if tree.find(Some(index), &template.id).is_some_and(|it| tree.objects[it].get(&["name"]).is_none()) {
            values.set(&["name"], template.id.as_str().into());
        }
        PlacedObject {
            id: outside(&template.id),
            asset: template.asset.clone(),
            parent: Some(outside(template.parent.as_deref().unwrap_or(ROOT))),
            group: None,
            values,
            content: template.content.iter().map(|(path, edit)| (path.clone(), moved(edit))).collect(),
        }
    };
    let mut instances: Vec<_> = container.objects.iter().map(instance).collect();
    let taken: HashSet<_> = objects.iter().map(|object| &object.id).collect();
    if let Some(clash) = instances.iter().find(|instance| taken.contains(&instance.id)) {
        return Err(Refusal(format!("There is an object with the id `{}` already.", clash.id)));
    }

    // Each edit goes to the new object that is its target, or holds it. What did nothing stays, and is still reported.
    root.content.retain(|path, edit| {
        let Some(target) = tree.find(Some(index), path).filter(|&target| target != index) else { return true };
        let mut around = std::iter::successors(Some(target), |&it| tree.objects[it].owner);
        let Some((holder, at)) = around.find_map(|it| Some((it, listed_at(&tree, container_file, it)?))) else {
            return true;
        };
        let (inherited, mut idle) = (inherited(documents, &tree, &subject.file, target), ObjectValues::default());
        for (keys, value) in leaves(&edit.0, &[]) {
            let values = match tree.local_id(Some(holder), &tree.full_id(Some(index), path)) {
                _ if part_of(&keys).is_some_and(|part| inherited.get(part).is_none()) => &mut idle,
                Some(path) if path != ROOT => instances[at].content.entry(path.to_owned()).or_default(),
                _ => &mut instances[at].values,
            };
            values.set(&keys, value.clone());
        }
        *edit = idle;
        !edit.0.is_empty()
    });

    // Instances come before what the file itself has put below the root.
    let first_child = objects[..listed].iter().position(|object| object.parent.as_ref() == Some(&root.id));
    let at = first_child.unwrap_or(listed + 1);
    let objects = placed_mut(documents, &subject.file).ok_or(GONE)?;
    objects[listed] = root;
    objects.splice(at..at, instances);
    Ok(())
}

/// Moves an object of a scene, and all below it, into a new container, and places that instead. Gives the new file.
pub fn make_container(documents: &mut Documents, subject: &Subject) -> Result<String, Refusal> {
    let Listed { tree, index, objects, listed, mut values, container } = Listed::find(documents, subject)?;
    if container.is_some() {
        return Err("This is a container already. Unpack it first, or put it below another object.".into());
    }
    if !documents.scenes.contains_key(&subject.file) {
        return Err("Only an object of a scene can be made a container.".into());
    }
    // The tree is in depth-first order, so what is below an object follows it without a gap.
    let below = (index + 1..tree.objects.len()).take_while(|&it| tree.objects[it].parent >= Some(index));
    let below: Vec<_> = below.filter_map(|it| listed_at(&tree, &subject.file, it)).collect();
    let mut members: Vec<_> = below.iter().map(|&listed| objects[listed].clone()).collect();
    let mover = Mover::new(documents, &subject.id, &members)?;

    let mut root = PlacedObject { values: ObjectValues::default(), ..objects[listed].clone() };
    for key in [Property::Position, Property::Rotation, Property::Scale].map(|property| property.spec().key) {
        root.values.0.extend(values.0.shift_remove_entry(key));
    }
    root.values.overlay(&mover.move_in(&mut values));
    for member in &mut members {
        member.id = mover.inside(&member.id).unwrap_or_default();
        member.parent = member.parent.as_deref().and_then(|parent| mover.inside(parent)).filter(|it| it != ROOT);
        member.group = None;
        let edits = member.content.iter_mut().map(|(path, edit)| (format!("{}/{path}", member.id), edit));
        let all = [(member.id.clone(), &mut member.values)].into_iter().chain(edits);
        root.content.extend(all.map(|(path, it)| (path, mover.move_in(it))).filter(|(_, left)| !left.0.is_empty()));
        member.content.retain(|_, edit| !edit.0.is_empty());
    }
    let below: HashSet<_> = below.into_iter().collect();
    let mut others: Vec<_> =
        (0..objects.len()).filter(|it| !below.contains(it)).map(|it| objects[it].clone()).collect();
    for object in &mut others {
        [&mut object.values].into_iter().chain(object.content.values_mut()).for_each(|values| mover.follow(values));
    }

    let name = tree.objects[index].name().to_owned();
    let file = assets::create(documents, assets::Kind::Container, &name);
    let container = document(&mut documents.containers, &file).ok_or(GONE)?;
    container.values.overlay(&values);
    container.objects = members;
    root.asset = Some(container.id.clone());
    *others.iter_mut().find(|object| object.id == subject.id).ok_or(GONE)? = root;
    *placed_mut(documents, &subject.file).ok_or(GONE)? = others;
    Ok(file)
}

/// Rewrites references for a tree that moves into a container.
struct Mover<'a> {
    documents: &'a Documents,
    root: &'a str,
    /// The container's id for each object below the root, by the scene's.
    ids: HashMap<String, String>,
}

impl<'a> Mover<'a> {
    fn new(documents: &'a Documents, root: &'a str, members: &[PlacedObject]) -> Result<Self, Refusal> {
        // What was unpacked from this root gets its short id back, and so keeps its id in the scene.
        let short = |id: &str| id.strip_prefix(root).and_then(|it| it.strip_prefix('/')).unwrap_or(id).to_owned();
        let ids: HashMap<_, _> = members.iter().map(|member| (member.id.clone(), short(&member.id))).collect();
        if ids.values().collect::<HashSet<_>>().len() < members.len() {
            return Err("Two of these objects would have the same id in the container.".into());
        }
        Ok(Self { documents, root, ids })
    }

    /// The container's id for what the scene calls `id`, which may be an instance inside one of the moved objects.
    fn inside(&self, id: &str) -> Option<String> {
        let mut ends = [id.len()].into_iter().chain(id.rmatch_indices('/').map(|(slash, _)| slash));
        let member = ends.find_map(|end| Some(format!("{}{}", self.ids.get(&id[..end])?, &id[end..])));
        if id == self.root { Some(ROOT.to_owned()) } else { member }
    }

    /// Makes values fit for the container, and gives those that must stay in the scene because they name its objects.
    fn move_in(&self, values: &mut ObjectValues) -> ObjectValues {
        let mut left = ObjectValues::default();
        for reference in references(self.documents, values) {
            let mut moved = reference.clone();
            if moved.rename(|id| self.inside(id)).is_none() {
                moved.store(values);
            } else {
                remove_and_prune(values, &reference.keys(), &ObjectValues::default());
                reference.store(&mut left);
            }
        }
        self.follow(&mut left);
        left
    }

    /// Makes values that stay in the scene name the instances.
    fn follow(&self, values: &mut ObjectValues) {
        for mut reference in references(self.documents, values) {
            reference.rename(|id| self.inside(id).filter(|it| it != ROOT).map(|it| format!("{}/{it}", self.root)));
            reference.store(values);
        }
    }
}
