//! Putting a stock behavior on an object, and copying one into the project.

use spindle_formats::documents::{BEHAVIORS, Files, Graph, TAGS};
use spindle_formats::stock::{self, FOLDER, PREFIX};
use spindle_formats::{Documents, Table, Value};

use super::assets::{self, Kind};
use super::values::Subject;

/// What an object needs for a behavior to do anything.
#[derive(Clone, Copy)]
enum Need {
    Character,
    Component(&'static str),
    /// Doors, chasers and dialogues look for this tag unless they are told another.
    Player,
}

const HITBOX: Need = Need::Component("hitbox");

/// Those that are offered, in that order. The other stock graphs serve these.
const OFFERED: [(&str, &[Need]); 18] = [
    ("platformer", &[Need::Character, HITBOX, Need::Player]),
    ("top-down", &[Need::Character, HITBOX, Need::Player]),
    ("bullet", &[]),
    ("follow-path", &[]),
    ("patrol", &[]),
    ("chase", &[]),
    ("health", &[HITBOX]),
    ("spawner", &[]),
    ("lifetime", &[]),
    ("screen-edge", &[]),
    ("draggable", &[]),
    ("door", &[HITBOX]),
    ("dialogue", &[HITBOX]),
    ("animate", &[]),
    ("hazard", &[HITBOX]),
    ("menu", &[]),
    ("button", &[Need::Component("button")]),
    ("volume", &[Need::Component("slider")]),
];

/// The stock behaviors of which the project has no copy.
pub fn offered(documents: &Documents) -> impl Iterator<Item = &'static Graph> {
    let is_copied = |id: &str| documents.graphs.iter().any(|(file, own)| own.id == id && !stock::is_stock(file));
    let graph = |name| stock::all().graphs.values().find(|graph| graph.id.strip_prefix(PREFIX) == Some(name));
    OFFERED.iter().filter_map(move |&(name, _)| graph(name)).filter(move |graph| !is_copied(&graph.id)).map(|it| &**it)
}

/// Puts a behavior on an object. A stock one brings the components and the tag that it needs and the object lacks.
pub fn add_behavior(documents: &mut Documents, subject: &Subject, id: &str) {
    let needs = OFFERED.iter().filter(|(name, _)| id.strip_prefix(PREFIX) == Some(name)).flat_map(|(_, needs)| *needs);
    subject.change(documents, |stored, inherited| {
        let empty = || Value::Table(Table::new());
        for need in needs {
            let now = |key| stored.get(&[key]).or(inherited.get(&[key])).cloned();
            match need {
                Need::Character if now("body").is_none() => {
                    if now("colliders").is_none() {
                        stored.set(&["colliders", "main"], empty());
                    }
                    stored.set(&["body", "kind"], "character".into());
                }
                Need::Component(key) if now(key).is_none() => stored.set(&[key], empty()),
                Need::Player if now(TAGS).is_none() => stored.set(&[TAGS], Value::List(vec!["player".into()])),
                _ => {}
            }
        }
        stored.set(&[BEHAVIORS, id], empty());
    });
}

/// Copies a stock graph into the project, with the behaviors and objects that it spawns, and gives its file. The copy
/// keeps the id, and so takes the stock one's place on every object.
pub fn copy(documents: &mut Documents, id: &str) -> Option<String> {
    let mut used = Documents::default().with_stock_for(id).into_owned();
    // A library also serves other behaviors than this one.
    used.graphs.retain(|_, graph| graph.id == id || !graph.library);
    adopt(documents, Kind::Graph, &used, |it| &mut it.graphs);
    adopt(documents, Kind::Object, &used, |it| &mut it.objects);
    adopt(documents, Kind::Container, &used, |it| &mut it.containers);
    assets::with_id(documents, Kind::Graph, id).map(|asset| asset.file.to_owned())
}

fn adopt<T>(documents: &mut Documents, kind: Kind, used: &Documents, files: fn(&mut Documents) -> &mut Files<T>) {
    let mut originals = std::mem::take(files(&mut used.clone()));
    for asset in assets::list(used, kind) {
        let stem = asset.file.trim_start_matches(FOLDER).split('.').next().unwrap_or_default();
        let file = kind.free_file(documents, stem);
        if assets::with_id(documents, kind, asset.id).is_none() {
            files(documents).extend(originals.remove(asset.file).map(|document| (file, document)));
        }
    }
}
