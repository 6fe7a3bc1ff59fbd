//! Puts what an importer has made into a project's documents.
//!
//! Each file has three versions: what the last import made, what the designer has made of that, and what this import
//! makes. Where only the outside file has changed, the project follows it. Where both have, the designer wins.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use spindle_formats::documents::{Content, ImportRecord, Made, Scene, numbered};
use spindle_formats::import::Imported;
use spindle_formats::merge::{Conflict, Side, three_way};
use spindle_formats::text::Kind;
use spindle_formats::{Diagnostic, Documents, Place, Table, Value};

/// The longest value that a note about a conflict spells out.
const LONGEST_SHOWN: usize = 60;

/// What the project knows something by: the ending of a document's kind or none for media, and its id.
type Identity<'a> = (Option<&'static str>, &'a str);

fn identity<'a>((file, made): (&'a String, &'a Made)) -> Identity<'a> {
    (Kind::of(file).map(|kind| kind.ending), made.id(file))
}

/// Where the project has it now.
fn locate<'a>(documents: &'a Documents, (ending, id): Identity) -> Option<&'a str> {
    match ending.and_then(Kind::of) {
        Some(kind) => kind.ids(documents).into_iter().find(|&(own, _)| own == id).map(|(_, file)| file),
        None => documents.media.get_key_value(id).map(|(file, _)| file.as_str()),
    }
}

/// Drops the records of imports of which the designer has deleted everything, so that their names are free again.
pub(super) fn forget_deleted(documents: &mut Documents) {
    let all = documents.clone();
    documents.imports.retain(|_, record| record.made.iter().any(|made| locate(&all, identity(made)).is_some()));
}

/// Gives warnings about where the project does not follow the outside file.
pub fn apply(documents: &mut Documents, Imported { record, media, .. }: Imported) -> Vec<Diagnostic> {
    let before = documents.clone();
    let bases: HashMap<_, _> =
        before.imports.values().flat_map(|it| &it.made).map(|made| (identity(made), &made.1.content)).collect();
    let mut notes = Vec::new();
    for (file, made) in &record.made {
        let base = bases.get(&identity((file, made))).copied();
        match (&made.content, Kind::of(file)) {
            (Content::Document(new), Some(kind)) => notes.extend(merge(documents, kind, file, base, new)),
            _ => {
                let own = documents.media.get(file).map(|own| Content::Media(ImportRecord::checksum(own)));
                if own.is_none() || own.as_ref() == base {
                    documents.media.extend(media.get(file).map(|bytes| (file.clone(), bytes.clone())));
                } else if base != Some(&made.content) && own.as_ref() != Some(&made.content) {
                    let warning = "this has changed both here and outside the project, and stays as it is here";
                    notes.push(
                        Place::file(file).warning(warning).help("to take the new one, delete it and import again"),
                    );
                }
            }
        }
    }
    let earlier = before.imports.iter().find(|(_, earlier)| earlier.id == record.id);
    keep_record(documents, earlier.map(|(file, _)| file.clone()), record);
    if let Some((_, earlier)) = earlier {
        remove_unmade(documents, earlier, &mut notes);
    }
    notes
}

fn merge(documents: &mut Documents, kind: &Kind, file: &str, base: Option<&Content>, new: &Table) -> Vec<Diagnostic> {
    let (Some(Content::Document(base)), Some(own)) = (base, kind.table(documents, file)) else {
        return kind.put(file, new.clone(), documents);
    };
    let merged = three_way(kind, [base, &own, new], Side::Ours);
    let own_scene = documents.scenes.get(file).cloned();
    let mut notes = kind.put(file, merged.table, documents);
    notes.extend(merged.conflicts.iter().map(|conflict| Place::file(file).warning(explain(conflict))));
    if let Some((own, merged)) = own_scene.zip(documents.scenes.get_mut(file)) {
        let kept = keep_parents(&own, Arc::make_mut(merged));
        let note = |id| {
            Place::file(file).warning(format!("`{id}` is gone from the imported file, and stays for what is in it"))
        };
        notes.extend(kept.iter().map(note));
    }
    notes
}

fn explain(conflict: &Conflict) -> String {
    match (&conflict.ours, conflict.theirs.as_ref().map(Value::to_toml)) {
        (None, _) => format!("`{conflict}` has changed in the imported file, and stays deleted"),
        (_, None) => format!("`{conflict}` is gone from the imported file, and stays since it was edited here"),
        (_, Some(theirs)) => {
            let theirs =
                if theirs.len() <= LONGEST_SHOWN { format!("is now {theirs}") } else { "has changed".to_owned() };
            format!("`{conflict}` {theirs} in the imported file, and stays as it was edited here")
        }
    }
}

/// Puts back the removed objects and groups that others still lie in, and gives their ids. What the outside file has
/// added to one that the designer has deleted goes with that.
fn keep_parents(own: &Scene, merged: &mut Scene) -> Vec<String> {
    let own_objects: HashMap<_, _> = own.objects.iter().map(|object| (&object.id, object)).collect();
    let mut kept = Vec::new();
    loop {
        let mut ids: HashSet<_> = merged.objects.iter().map(|object| object.id.clone()).collect();
        let (mut restored, count) = (Vec::new(), merged.objects.len());
        merged.objects.retain(|object| match object.parent.as_ref().filter(|&parent| !ids.contains(parent)) {
            Some(parent) if own_objects.contains_key(parent) => {
                restored.push(own_objects[parent].clone());
                ids.insert(parent.clone())
            }
            Some(_) => own_objects.contains_key(&object.id),
            None => true,
        });
        if restored.is_empty() && merged.objects.len() == count {
            break;
        }
        kept.extend(restored.iter().map(|object| object.id.clone()));
        merged.objects.splice(..0, restored);
    }
    for object in &mut merged.objects {
        let Some(id) = object.group.clone().filter(|id| !merged.groups.contains_key(id)) else { continue };
        match own.groups.get(&id) {
            Some(group) => {
                merged.groups.insert(id.clone(), group.clone());
                kept.push(id);
            }
            None => object.group = None,
        }
    }
    kept
}

/// Stores the record. Other imports that share a file with it, as maps do a tile set, get the same base for that file.
fn keep_record(documents: &mut Documents, file: Option<String>, record: ImportRecord) {
    let contents: HashMap<_, _> = record.made.iter().map(|made| (identity(made), &made.1.content)).collect();
    for other in documents.imports.values_mut().filter(|other| other.id != record.id) {
        if other.made.iter().any(|made| contents.contains_key(&identity(made))) {
            for (file, made) in &mut Arc::make_mut(other).made {
                if let Some(content) = contents.get(&identity((file, made))).map(|&content| content.clone()) {
                    made.content = content;
                }
            }
        }
    }
    let path = |stem: &str| format!("imports/{stem}{}", ImportRecord::ENDING);
    let file = file.unwrap_or_else(|| path(&numbered(&record.id, "-", |it| documents.imports.contains_key(&path(it)))));
    if record.made.is_empty() {
        documents.imports.remove(&file);
    } else {
        documents.imports.insert(file, Arc::new(record));
    }
}

/// Removes what the earlier import made and no import makes any more, unless the designer has edited it or uses it.
fn remove_unmade(documents: &mut Documents, earlier: &ImportRecord, notes: &mut Vec<Diagnostic>) {
    let all = documents.clone();
    let still_made: HashSet<_> = all.imports.values().flat_map(|it| &it.made).map(identity).collect();
    let mut note = |file: &str, reason| {
        notes.push(Place::file(file).warning(format!("this is gone from the imported file, and stays since {reason}")));
    };
    let mut unmade = HashMap::new();
    for made in earlier.made.iter().filter(|&made| !still_made.contains(&identity(made))) {
        let Some(file) = locate(&all, identity(made)) else { continue };
        let own = match Kind::of(file) {
            Some(kind) => kind.table(&all, file).map(Content::Document),
            None => all.media.get(file).map(|bytes| Content::Media(ImportRecord::checksum(bytes))),
        };
        if own.as_ref() == Some(&made.1.content) {
            unmade.insert(file, identity(made).1);
        } else {
            note(file, "it was edited here");
        }
    }
    let mut users = if unmade.is_empty() { Vec::new() } else { all.changed_files(&Documents::default()) };
    users.retain(|file| !unmade.contains_key(file.as_str()) && !all.imports.contains_key(file));
    while let Some(user) = users.pop() {
        let table = Kind::of(&user).and_then(|kind| kind.table(&all, &user)).unwrap_or_default();
        let mut texts = HashSet::new();
        gather_texts(&table, &mut texts);
        for (file, _) in unmade.extract_if(|_, id| texts.contains(id)) {
            note(file, "the project may still use it");
            users.push(file.to_owned());
        }
    }
    for file in unmade.into_keys() {
        match Kind::of(file) {
            Some(kind) => kind.remove(documents, file),
            None => drop(documents.media.remove(file)),
        }
    }
}

/// Every text in a table that can be a reference.
fn gather_texts<'a>(table: &'a Table, texts: &mut HashSet<&'a str>) {
    let mut values = Vec::from_iter(table.iter().filter(|&(key, _)| key != "id" && key != "name").map(|it| it.1));
    while let Some(value) = values.pop() {
        match value {
            Value::Text(text) => drop(texts.insert(text)),
            Value::List(items) => values.extend(items),
            Value::Table(table) => gather_texts(table, texts),
            _ => {}
        }
    }
}
