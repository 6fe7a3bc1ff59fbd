//! `*.import.toml`: what an import brought. The next import of the same file tells by it who has changed what.

use indexmap::IndexMap;

use super::is_id;
use crate::text::{Document, Entries, Field, Fields, Kind, Style};
use crate::value::{Table, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportRecord {
    pub id: String,
    /// The imported file's path from the project folder, with `/`.
    pub source: String,
    /// The checksum of that file, by which it is known again after a move.
    pub checksum: String,
    /// For each document, the ids that its objects were given, by what the outside file calls them.
    pub ids: IndexMap<String, IndexMap<String, String>>,
    /// By the file in the project.
    pub made: IndexMap<String, Made>,
}

/// A file of the project as the import made it, without the designer's edits.
#[derive(Clone, Debug, PartialEq)]
pub struct Made {
    /// The outside file that it is from, as a path from the imported one's folder. None is the imported one itself.
    pub from: Option<String>,
    /// Which part of that file it is, such as a level or a tag.
    pub part: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Document(Table),
    /// The checksum of a media file.
    Media(String),
}

impl ImportRecord {
    pub const ENDING: &str = ".import.toml";

    pub fn checksum(bytes: &[u8]) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
    }
}

impl Made {
    /// What the project knows it by, if its record has it at `file`. That is a document's id, wherever it has moved.
    pub fn id<'a>(&'a self, file: &'a str) -> &'a str {
        match &self.content {
            Content::Document(table) => table.get("id").and_then(Value::as_text).unwrap_or_default(),
            Content::Media(_) => file,
        }
    }

    fn read(fields: &mut Fields) -> Self {
        let (from, part) = (fields.text("from"), fields.text("part").unwrap_or_default());
        let checksum = fields.text("checksum").unwrap_or_default();
        let document = fields.get("document", |document| document.fields(|all| all.rest()));
        Self { from, part, content: document.map_or(Content::Media(checksum), Content::Document) }
    }

    fn value(&self) -> Value {
        let origin = Entries::default().text("from", self.from.as_deref()).unless("part", &*self.part, "", Value::from);
        match &self.content {
            Content::Document(table) => origin.maybe("document", Some(Value::Table(table.clone()))).into(),
            Content::Media(checksum) => origin.text("checksum", Some(checksum)).into(),
        }
    }
}

impl Document for ImportRecord {
    fn read(fields: &mut Fields) -> Self {
        let ids = |ids: Field| ids.map(|of_document| of_document.map(|id| id.text()));
        Self {
            id: fields.id(is_id),
            source: fields.text("source").unwrap_or_default(),
            checksum: fields.text("checksum").unwrap_or_default(),
            ids: fields.get("ids", ids).unwrap_or_default(),
            made: fields.get("made", |made| made.map(|file| file.fields(Made::read))).unwrap_or_default(),
        }
    }

    fn table(&self) -> Table {
        let ids = |ids: &IndexMap<String, String>| {
            Value::Table(ids.iter().map(|(key, id)| (key.clone(), id.as_str().into())).collect())
        };
        let source = Entries::id(&self.id).text("source", Some(&self.source)).text("checksum", Some(&self.checksum));
        source.map("ids", &self.ids, ids).map("made", &self.made, Made::value).0
    }

    fn style(keys: &[&str]) -> Style {
        match keys {
            ["made", file, "document", keys @ ..] if !keys.is_empty() => {
                Kind::of(file).map_or(Style::Inline, |kind| (kind.style)(keys))
            }
            _ => Style::Section,
        }
    }
}
