//! Reading written values, and checking the ids in them.

use spindle_formats::documents::media_kind;
use spindle_formats::types::Record;
use spindle_formats::{AssetKind, Constant, Diagnostic, Place, Type, Value};

use super::Symbols;

impl<'a> Symbols<'a> {
    /// The ids that a reference of this kind can name.
    pub(crate) fn ids(&self, kind: AssetKind) -> Box<dyn Iterator<Item = &'a str> + '_> {
        match kind {
            AssetKind::Scene => Box::new(self.scenes.keys().copied()),
            AssetKind::Animation => Box::new(self.animations.keys().copied()),
            AssetKind::TileSet => Box::new(self.tile_sets.keys().copied()),
            AssetKind::TileMap => Box::new(self.tile_maps.keys().copied()),
            AssetKind::Group => Box::new(self.groups.iter().copied()),
            AssetKind::Layer => Box::new(self.layers.iter().copied()),
            AssetKind::Action => Box::new(self.documents.settings.input.ids()),
            AssetKind::Object => Box::new(self.templates.assets.keys().copied()),
            AssetKind::Image | AssetKind::Sound | AssetKind::Font => {
                Box::new(self.documents.media_of(kind).map(|(id, _)| id))
            }
        }
    }

    fn has(&self, kind: AssetKind, id: &str) -> bool {
        match kind {
            AssetKind::Scene => self.scenes.contains_key(id),
            AssetKind::Animation => self.animations.contains_key(id),
            AssetKind::TileSet => self.tile_sets.contains_key(id),
            AssetKind::TileMap => self.tile_maps.contains_key(id),
            AssetKind::Group => self.groups.contains(id),
            AssetKind::Layer => self.layers.contains(id),
            AssetKind::Action => self.ids(kind).any(|known| known == id),
            AssetKind::Object => self.templates.assets.contains_key(id),
            AssetKind::Image | AssetKind::Sound | AssetKind::Font => {
                self.documents.media.contains_key(id) && media_kind(id) == Some(kind)
            }
        }
    }

    /// A warning if the id of an asset or a row names nothing.
    fn dangling(&self, ty: &Type, id: &str, place: impl Fn() -> Place) -> Option<Diagnostic> {
        match ty {
            &Type::Asset(kind) if !self.has(kind, id) => {
                let mut warning = place().warning(format!("there is no {ty} `{id}`"));
                if kind == AssetKind::Layer {
                    warning =
                        warning.help("add it to the project's drawing layers; a collider has a `layer` of its own");
                }
                if kind == AssetKind::Action {
                    warning = warning.help("declare it under [input.actions] in spindle.toml");
                }
                Some(warning.suggest(id, self.ids(kind)))
            }
            Type::Row(table) => {
                let rows = &self.tables.get(&**table).filter(|table| !table.rows.contains(id))?.rows;
                Some(
                    place().warning(format!("the table `{table}` has no row `{id}`")).suggest(id, rows.iter().copied()),
                )
            }
            _ => None,
        }
    }

    /// Reads a written value as `ty`. A wrong value is an error and gives none; an id that names nothing is a warning.
    /// `object` gives the index to hold for an object's id.
    pub(crate) fn constant(
        &self,
        ty: &Type,
        value: &Value,
        place: impl Fn() -> Place,
        problems: &mut Vec<Diagnostic>,
        mut object: impl FnMut(&str, &mut Vec<Diagnostic>) -> Option<u32>,
    ) -> Option<Constant> {
        if let (Some(record), Some(id)) = (ty.table_record(), value.as_text()) {
            return self.whole_table(id, record, place, problems);
        }
        let constant = ty.read_with(value, &mut |ty, id| {
            problems.extend(self.dangling(ty, id, &place));
            if *ty == Type::Object { object(id, problems) } else { None }
        });
        constant.map_err(|message| problems.push(place().error(message))).ok()
    }

    /// Whether a file's values are read before the tables are known.
    fn is_data(&self, file: &str) -> bool {
        self.documents.tables.contains_key(file) || self.documents.records.contains_key(file)
    }

    /// A table as a map from its rows' ids. The empty id is the empty map.
    fn whole_table(
        &self,
        id: &str,
        record: &Record,
        place: impl Fn() -> Place,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<Constant> {
        let cause = match self.types.tables.get(id).map(|table| &table.document.record) {
            None => {
                let warning =
                    || place().warning(format!("there is no table `{id}`")).suggest(id, self.tables.keys().copied());
                problems.extend((!id.is_empty()).then(warning));
                return Some(Constant::List(Vec::new()));
            }
            Some(other) if *other != record.id => format!("the table `{id}` holds `{other}`, not `{}`", record.id),
            Some(_) if self.is_data(&place().file) => "a record or a table cannot hold a table".to_owned(),
            Some(_) => return self.tables[id].content.as_ref().map(|(_, rows)| rows.clone()),
        };
        problems.push(place().error(cause));
        None
    }

    /// Like [`Self::constant`] outside any scene, where an object's id has nothing to name.
    pub(crate) fn sceneless_constant(
        &self,
        ty: &Type,
        value: &Value,
        place: impl Fn() -> Place,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<Constant> {
        let mut names_object = false;
        let constant = self.constant(ty, value, &place, problems, |_, _| {
            names_object = true;
            None
        });
        if names_object {
            let help = "give an object variable its value where the behavior is put on an object in a scene";
            problems.push(place().error("only a scene can name an object by its id").help(help));
            return None;
        }
        constant
    }
}
