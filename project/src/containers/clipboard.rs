//! Objects as text, to be pasted into any scene or container.

use std::collections::{HashMap, HashSet};

use spindle_formats::Documents;
use spindle_formats::documents::{PlacedObject, Scene};
use spindle_formats::text::Kind;

use super::references::references;
use crate::edits::values::{Subject, expand, placed, placed_mut, scope};
use crate::edits::{Refusal, assets, fresh_id, objects};

const FILE: &str = "copied.scene.toml";

fn kind() -> &'static Kind {
    Kind::of(FILE).expect("scenes are a kind of document")
}

/// Some objects of one file and all below them, as the text of a scene's file.
pub fn copy(documents: &Documents, subjects: &[Subject]) -> Result<String, Refusal> {
    let file = &subjects.first().ok_or("Select an object first.")?.file;
    let listed = objects::listed_with_all_below(documents, subjects)?;
    let placed = placed(documents, file).unwrap_or_default();
    let objects = (0..).zip(placed).filter(|(index, _)| listed.contains(index)).map(|(_, it)| it.clone()).collect();
    let scene = Scene { id: "copied".into(), objects, ..Scene::default() };
    let documents = Documents { scenes: [(FILE.to_owned(), scene.into())].into(), ..Documents::default() };
    Ok(kind().write(&kind().table(&documents, FILE).unwrap_or_default()))
}

/// Adds the objects in the text of a scene's file under new ids, and gives the topmost of them. What they said of each
/// other, the copies say of each other.
pub fn paste(documents: &mut Documents, file: &str, text: &str) -> Result<Vec<Subject>, Refusal> {
    let mut read = Documents::default();
    kind().read(FILE, text, &mut read).ok();
    let part =
        read.scenes.remove(FILE).filter(|it| !it.objects.is_empty()).ok_or("There are no objects on the clipboard.")?;
    let (tree, root) = (expand(documents, file).ok_or("Open a scene first.")?, scope(documents, file));
    for asset in part.objects.iter().filter_map(|it| it.asset.as_ref()).collect::<HashSet<_>>() {
        let placed =
            assets::with_id(documents, assets::Kind::Container, asset).and_then(|it| expand(documents, it.file));
        if placed.iter().flat_map(|it| &it.objects).flat_map(|it| &it.layers).any(|layer| layer.file == file) {
            return Err("A container cannot hold itself.".into());
        }
    }
    let (mut ids, mut taken) = (HashMap::new(), HashSet::new());
    for PlacedObject { id, asset, .. } in &part.objects {
        let fresh =
            fresh_id(asset.as_deref().unwrap_or("object"), |id| taken.contains(id) || tree.find(root, id).is_some());
        taken.insert(fresh.clone());
        ids.insert(id.as_str(), fresh);
    }
    // A path into a placed container begins with the id of that.
    let renamed = |id: &str| {
        let mut ends = id.match_indices('/').map(|(end, _)| end).chain([id.len()]).rev();
        ends.find_map(|end| Some(format!("{}{}", ids.get(&id[..end])?, &id[end..])))
    };
    let (mut copies, mut tops) = (part.objects.clone(), Vec::new());
    for object in &mut copies {
        // An object without a name goes by its id.
        if object.values.get(&["name"]).is_none() && !asset_has_name(documents, object) {
            object.values.set(&["name"], object.id.rsplit('/').next().unwrap_or_default().into());
        }
        object.id = renamed(&object.id).unwrap_or_default();
        let parent = object.parent.take();
        object.parent = parent.as_deref().and_then(renamed);
        if object.parent.is_none() {
            object.parent = parent.filter(|id| tree.find(root, id).is_some());
            tops.push(Subject::new(file, &tree.full_id(root, &object.id)));
        }
        object.group.take_if(|group| documents.scenes.get(file).is_none_or(|it| !it.groups.contains_key(group)));
        for values in object.content.values_mut().chain([&mut object.values]) {
            for mut reference in references(documents, values) {
                reference.rename(renamed);
                reference.store(values);
            }
        }
    }
    placed_mut(documents, file).ok_or("Objects go into a scene or a container.")?.extend(copies);
    Ok(tops)
}

fn asset_has_name(documents: &Documents, object: &PlacedObject) -> bool {
    let named = |kind| assets::with_id(documents, kind, object.asset.as_deref()?)?.name;
    named(assets::Kind::Object).or(named(assets::Kind::Container)).is_some()
}
