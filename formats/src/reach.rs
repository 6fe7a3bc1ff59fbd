//! Which assets a game can reach. A reference is always an id that some document spells out, unless a `find_` node makes it.

use std::collections::{HashMap, HashSet};

use crate::documents::{Documents, Files, SETTINGS_FILE, Settings, media_kind};
use crate::text::Kind;
use crate::types::AssetKind;
use crate::value::{Table, Value};

/// The nodes that make a reference from any text, and to what.
const FINDERS: [(&str, AssetKind); 4] = [
    ("find_asset", AssetKind::Object),
    ("find_image", AssetKind::Image),
    ("find_sound", AssetKind::Sound),
    ("find_animation", AssetKind::Animation),
];

/// The keys and texts of the documents that were read so far.
#[derive(Default)]
struct Mentions {
    seen: HashSet<String>,
    unfollowed: Vec<String>,
}

impl Mentions {
    fn word(&mut self, word: &str) {
        if !self.seen.contains(word) {
            self.seen.insert(word.to_owned());
            self.unfollowed.push(word.to_owned());
        }
    }

    fn table(&mut self, table: &Table) {
        for (key, value) in table {
            self.word(key);
            self.value(value);
            value.as_text().filter(|_| key == "expression").inspect(|formula| self.formula(formula));
        }
    }

    /// It can call nodes, and have ids in quotes. With an escape in it, it counts as naming anything.
    fn formula(&mut self, formula: &str) {
        let names = formula.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let quoted = ['"', '\''].into_iter().flat_map(|quote| formula.split(quote));
        names.chain(quoted).for_each(|word| self.word(word));
        if formula.contains('\\') {
            FINDERS.iter().for_each(|(node, _)| self.word(node));
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.word(text),
            Value::List(items) => items.iter().for_each(|item| self.value(item)),
            Value::Table(table) => self.table(table),
            Value::Bool(_) | Value::Int(_) | Value::Float(_) => {}
        }
    }

    fn file(&mut self, documents: &Documents, file: &str) {
        if let Some(mut table) = Kind::of(file).and_then(|kind| kind.table(documents, file)) {
            table.shift_remove("id");
            self.table(&table);
        }
    }
}

/// The id and the file of each.
fn listed<T>(files: &Files<T>, id: fn(&T) -> &String) -> Vec<(&str, &str)> {
    files.iter().map(|(file, document)| (id(document).as_str(), file.as_str())).collect()
}

impl Documents {
    /// These documents without the objects, animations, tiles, images and sounds that no run can come to.
    ///
    /// Every scene counts as reached, since a run can begin in any, and so does every font, since any may supply a missing
    /// letter. A graph that is on no object stays, for others may name its variables, but what only it names does not.
    #[must_use]
    pub fn reachable(&self) -> Self {
        let mut all = self.with_stock().into_owned();
        // A filter is set for an image, and is no use of it.
        all.settings = Settings { filters: Default::default(), ..(*self.settings).clone() }.into();
        let of_kind = |kind| match kind {
            AssetKind::Object => [listed(&all.objects, |it| &it.id), listed(&all.containers, |it| &it.id)].concat(),
            AssetKind::Animation => listed(&all.animations, |it| &it.id),
            _ => all.media_of(kind).map(|(file, _)| (file, file)).collect(),
        };
        let graphs = listed(&all.graphs, |it| &it.id);
        let tiles = [listed(&all.tile_sets, |it| &it.id), listed(&all.tile_maps, |it| &it.id)].concat();
        let mut unread = HashMap::<_, Vec<_>>::new();
        for (id, file) in [graphs, tiles, of_kind(AssetKind::Object), of_kind(AssetKind::Animation)].concat() {
            unread.entry(id).or_default().push(file);
        }

        let mut mentions = Mentions::default();
        let libraries = all.graphs.iter().filter(|(_, graph)| graph.library).map(|(file, _)| file);
        let data = all.variables.keys().chain(all.tables.keys()).chain(all.records.keys()).chain(all.messages.keys());
        for file in all.scenes.keys().chain(libraries).chain(data).map(String::as_str).chain([SETTINGS_FILE]) {
            mentions.file(&all, file);
        }
        while let Some(word) = mentions.unfollowed.pop() {
            unread.remove(word.as_str()).into_iter().flatten().for_each(|file| mentions.file(&all, file));
            let found = FINDERS.iter().filter(|(node, _)| *node == word).flat_map(|&(_, kind)| of_kind(kind));
            found.for_each(|(id, _)| mentions.word(id));
        }

        let (mut kept, is_named) = (self.clone(), |id: &str| mentions.seen.contains(id));
        kept.objects.retain(|_, it| is_named(&it.id));
        kept.containers.retain(|_, it| is_named(&it.id));
        kept.animations.retain(|_, it| is_named(&it.id));
        kept.tile_sets.retain(|_, it| is_named(&it.id));
        kept.tile_maps.retain(|_, it| is_named(&it.id));
        kept.media.retain(|file, _| is_named(file) || media_kind(file) == Some(AssetKind::Font));
        std::sync::Arc::make_mut(&mut kept.settings).filters.retain(|image, _| is_named(image));
        kept
    }
}
