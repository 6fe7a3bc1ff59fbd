//! `*.record.toml`, `*.message.toml`, `*.enum.toml` and `*.table.toml`: a project's own types and data.

use indexmap::IndexMap;

use super::{Variable, is_id};
use crate::text::{Document, Entries, Field, Fields, Style};
use crate::value::{Table, Value};

/// The most values that an enum can have.
pub const MOST_ENUM_VALUES: usize = 4096;

/// What saved games call an enum's values or a table's rows, where that is not their id.
pub type SavedNames = IndexMap<String, String>;

/// A record, or a message.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldSet {
    pub id: String,
    pub name: Option<String>,
    pub fields: IndexMap<String, Variable>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Enumeration {
    pub id: String,
    pub name: Option<String>,
    /// The first is the default.
    pub values: Vec<String>,
    pub saved_as: SavedNames,
}

/// Rows of one record, under stable ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataTable {
    pub id: String,
    pub name: Option<String>,
    pub record: String,
    /// In the order of the file, each with the fields that it gives a value.
    pub rows: Vec<(String, Table)>,
    pub saved_as: SavedNames,
}

fn saved_names(fields: &mut Fields) -> SavedNames {
    fields.get("saved_as", |names| names.map(|name| name.text())).unwrap_or_default()
}

impl Document for FieldSet {
    fn read(fields: &mut Fields) -> Self {
        Self { id: fields.id(is_id), name: fields.text("name"), fields: Variable::read_all(fields, "fields") }
    }

    fn table(&self) -> Table {
        Entries::id(&self.id).text("name", self.name.as_deref()).map("fields", &self.fields, Variable::value).0
    }

    fn style(keys: &[&str]) -> Style {
        if keys == ["fields"] { Style::Section } else { Style::Inline }
    }

    fn listed(&self) -> Vec<&String> {
        self.fields.keys().collect()
    }
}

impl Document for Enumeration {
    fn read(fields: &mut Fields) -> Self {
        Self {
            id: fields.id(is_id),
            name: fields.text("name"),
            values: fields.get("values", |values| values.ids(MOST_ENUM_VALUES)).unwrap_or_default(),
            saved_as: saved_names(fields),
        }
    }

    fn table(&self) -> Table {
        let text = |it: &String| it.as_str().into();
        let head = Entries::id(&self.id).text("name", self.name.as_deref());
        head.list("values", &self.values, text).map("saved_as", &self.saved_as, text).0
    }

    fn style(_: &[&str]) -> Style {
        Style::Inline
    }
}

impl Document for DataTable {
    fn read(fields: &mut Fields) -> Self {
        let rows = |rows: Field| rows.by_id(|row| row.rest());
        fields.require("record", "\"item\"");
        Self {
            id: fields.id(is_id),
            name: fields.text("name"),
            record: fields.text("record").unwrap_or_default(),
            rows: fields.get("rows", rows).into_iter().flatten().collect(),
            saved_as: saved_names(fields),
        }
    }

    fn table(&self) -> Table {
        let rows = self.rows.iter().map(|(id, row)| (id.clone(), Value::Table(row.clone())));
        let head = Entries::id(&self.id).text("name", self.name.as_deref()).text("record", Some(&self.record));
        head.map("saved_as", &self.saved_as, |it| it.as_str().into()).section("rows", Entries(rows.collect())).0
    }

    fn style(keys: &[&str]) -> Style {
        if matches!(keys, ["rows"] | ["rows", _]) { Style::Section } else { Style::Inline }
    }
}
