//! The stock behaviors, with the messages, types and objects that they use. They are documents that ship in the program.
//!
//! A project uses one by naming its id, and gets only those that it names. One of its own with that id takes its place.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use indexmap::IndexMap;

use crate::documents::{Documents, Files, ObjectValues, PlacedObject, Variable, is_id};
use crate::prefetch::{Prefetch, prefetching};
use crate::text::Kind;
use crate::value::{Table, Value};

/// What all their ids begin with.
pub const PREFIX: &str = "stock-";
/// The folder that they seem to lie in. No project has it, since hidden folders are not read.
pub const FOLDER: &str = ".stock/";

macro_rules! files {
    ($($name:literal)+) => {
        &[$((concat!($name, ".toml"), include_str!(concat!("../stock/", $name, ".toml")))),+]
    };
}

/// Each one's name and text.
pub const FILES: &[(&str, &str)] = files! {
    "platformer.graph" "top-down.graph" "bullet.graph" "follow-path.graph" "patrol.graph" "chase.graph" "health.graph"
    "spawner.graph" "lifetime.graph" "screen-edge.graph" "draggable.graph" "door.graph" "dialogue.graph"
    "animate.graph" "hazard.graph" "menu.graph" "button.graph" "volume.graph"
    "dialogue-box.graph" "motion.graph" "dialogue-box.container" "dialogue-choice.object"
    "line.record" "choice.record" "path-end.enum" "edge-rule.enum" "cue.enum" "deed.enum"
    "damage.message" "hurt.message" "died.message" "jumped.message" "arrived.message" "dropped.message"
    "line-shown.message" "dialogue-ended.message"
};

pub fn all() -> &'static Documents {
    static ALL: LazyLock<Documents> = LazyLock::new(|| {
        let mut documents = Documents::default();
        for (name, text) in FILES {
            let read = Kind::of(name).and_then(|kind| kind.read(&format!("{FOLDER}{name}"), text, &mut documents).ok());
            debug_assert!(read.is_some_and(|problems| problems.is_empty()), "{name} has a mistake");
        }
        documents
    });
    &ALL
}

pub fn is_stock(file: &str) -> bool {
    file.starts_with(FOLDER)
}

/// The words of some documents that may be stock ids. It errs on the side of too many.
#[derive(Default)]
struct Mentions(BTreeSet<String>);

impl Mentions {
    /// One that may hold several, as a type or a formula does.
    fn spelling(&mut self, text: &str) {
        if text.contains(PREFIX) {
            let words = text.split(|letter: char| !is_id(letter.encode_utf8(&mut [0; 4])));
            self.0.extend(words.filter(|word| word.starts_with(PREFIX)).map(str::to_owned));
        }
    }

    fn table(&mut self, table: &Table) {
        for (key, value) in table {
            self.spelling(key);
            self.value(value);
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.spelling(text),
            Value::List(items) => items.iter().for_each(|item| self.value(item)),
            Value::Table(table) => self.table(table),
            Value::Bool(_) | Value::Int(_) | Value::Float(_) => {}
        }
    }

    fn variables(&mut self, variables: &IndexMap<String, Variable>) {
        for variable in variables.values() {
            self.spelling(&variable.ty);
            variable.value.iter().for_each(|value| self.value(value));
        }
    }

    fn objects(&mut self, objects: &[PlacedObject]) {
        for object in prefetching::<3, _>(objects.iter(), Prefetch::prefetch) {
            object.asset.iter().for_each(|asset| self.spelling(asset));
            object.content.values().chain([&object.values]).for_each(|ObjectValues(values)| self.table(values));
        }
    }

    fn of(documents: &Documents) -> Self {
        let mut it = Self::default();
        for graph in prefetching::<3, _>(documents.graphs.values(), |it, depth| it.variables.prefetch(depth)) {
            it.variables(&graph.variables);
            graph.functions.values().flat_map(|it| [&it.inputs, &it.outputs]).for_each(|ports| it.variables(ports));
            let nodes = prefetching::<4, _>(graph.nodes.values(), |node, depth| {
                [&node.settings, &node.with].into_iter().for_each(|table| table.prefetch(depth));
            });
            let written = nodes.flat_map(|node| node.settings.values().chain(node.with.values()));
            written.for_each(|value| it.value(value));
        }
        documents.variables.values().for_each(|set| it.variables(&set.variables));
        documents.records.values().chain(documents.messages.values()).for_each(|set| it.variables(&set.fields));
        let assets = documents.objects.values().map(|asset| &asset.values.0);
        prefetching::<4, _>(assets, Prefetch::prefetch).for_each(|values| it.table(values));
        documents.scenes.values().for_each(|scene| it.objects(&scene.objects));
        for container in documents.containers.values() {
            it.table(&container.values.0);
            it.objects(&container.objects);
        }
        for table in documents.tables.values() {
            it.spelling(&table.record);
            table.rows.iter().for_each(|(_, row)| it.table(row));
        }
        it
    }

    /// Adds to `documents` the stock ones that are mentioned and that they lack, then those that these mention.
    fn add_to(mut self, documents: &mut Documents) {
        fn add<T>(wanted: &Mentions, stock: &Files<T>, own: &mut Files<T>, id: fn(&T) -> &String) -> Files<T> {
            let is_wanted = |it: &T| wanted.0.contains(id(it)) && own.values().all(|own| id(own) != id(it));
            let added: Files<T> =
                stock.iter().filter(|(_, it)| is_wanted(it)).map(|(file, it)| (file.clone(), it.clone())).collect();
            own.extend(added.clone());
            added
        }
        while !self.0.is_empty() {
            let stock = all();
            self = Self::of(&Documents {
                graphs: add(&self, &stock.graphs, &mut documents.graphs, |it| &it.id),
                objects: add(&self, &stock.objects, &mut documents.objects, |it| &it.id),
                containers: add(&self, &stock.containers, &mut documents.containers, |it| &it.id),
                records: add(&self, &stock.records, &mut documents.records, |it| &it.id),
                enums: add(&self, &stock.enums, &mut documents.enums, |it| &it.id),
                messages: add(&self, &stock.messages, &mut documents.messages, |it| &it.id),
                ..Documents::default()
            });
        }
    }

    fn join(self, documents: &Documents) -> Cow<'_, Documents> {
        let mut documents = Cow::Borrowed(documents);
        if !self.0.is_empty() {
            self.add_to(documents.to_mut());
        }
        documents
    }
}

impl Documents {
    /// These documents, and the stock ones that they use.
    pub fn with_stock(&self) -> Cow<'_, Self> {
        Mentions::of(self).join(self)
    }

    /// These documents, and the stock ones that an id or the spelling of a type needs.
    pub fn with_stock_for(&self, spelling: &str) -> Cow<'_, Self> {
        let mut mentions = Mentions::default();
        mentions.spelling(spelling);
        mentions.join(self)
    }
}
