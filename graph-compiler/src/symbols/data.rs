//! A project's records, tables and messages, and other lists of typed fields.

use indexmap::{IndexMap, IndexSet};
use spindle_formats::documents::{Filed, Variable, by_id};
use spindle_formats::types::{Field, Items};
use spindle_formats::{Constant, Diagnostic, Place, Type};

use super::Symbols;

/// The ports that the nodes about a message have beside its fields.
const MESSAGE_PORTS: &[&str] = &["object", "tag", "sender"];
/// The port that the nodes about a record have beside its fields.
const RECORD_PORTS: &[&str] = &["record"];

pub(crate) struct TableSymbol<'a> {
    pub rows: IndexSet<&'a str>,
    /// A map from each row to its record. It is none where the table's record has a mistake.
    pub content: Option<(Type, Constant)>,
}

pub(crate) struct MessageSymbol {
    /// None where the type of one is wrong.
    pub fields: Option<Vec<Field>>,
}

impl<'a> Symbols<'a> {
    pub(super) fn gather_data(&mut self, problems: &mut Vec<Diagnostic>) {
        // Any value can name a row, so all rows have their ids before one value is read.
        for (&id, table) in &self.types.tables {
            let rows = table.document.rows.iter().map(|(id, _)| id.as_str()).collect();
            self.tables.insert(id, TableSymbol { rows, content: None });
        }
        for index in 0..self.tables.len() {
            self.tables[index].content = self.table_content(index, problems);
        }
        for (file, document) in &self.documents.records {
            let place = Place::file(file).key("fields");
            reserve(RECORD_PORTS, "record", &document.fields, &place, problems);
            // A mistake in a field's type was reported when the types were gathered.
            if let Some(Some(Type::Record(_))) = self.types.named.get(document.id.as_str()) {
                self.fields(&document.fields, &place, problems);
            }
        }
        for (id, Filed { file, document }) in by_id(&self.documents.messages, |message| &message.id, problems) {
            let place = Place::file(file).key("fields");
            let is_free = reserve(MESSAGE_PORTS, "message", &document.fields, &place, problems);
            let fields = self.fields(&document.fields, &place, problems).filter(|_| is_free);
            let fields = fields.and_then(|fields| super::functions::fit(fields, &place, problems));
            self.messages.insert(id, MessageSymbol { fields });
        }
    }

    /// The fields that are declared in the table at `place`, or none if the type of one is wrong.
    pub(crate) fn fields(
        &self,
        declared: &IndexMap<String, Variable>,
        place: &Place,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<Vec<Field>> {
        let field = |(id, declared): (&String, &Variable)| {
            let Variable { local, setting, saved, keep_on_restore, range, .. } = *declared;
            let marks = [
                ("local", local),
                ("setting", setting),
                ("saved", saved),
                ("keep_on_restore", keep_on_restore),
                ("range", range.is_some()),
            ];
            for (key, _) in marks.iter().filter(|(_, on)| *on) {
                problems.push(place.key(id).key(key).error(format!("only a variable can have `{key}`")));
            }
            let (ty, value) = self.typed(declared, || place.key(id), problems)?;
            Some(Field { id: id.clone(), ty, value })
        };
        let fields: Vec<_> = declared.iter().map(field).collect();
        fields.into_iter().collect()
    }

    /// The type of a declaration, and its value or else the default.
    pub(super) fn typed(
        &self,
        declared: &Variable,
        place: impl Fn() -> Place,
        problems: &mut Vec<Diagnostic>,
    ) -> Option<(Type, Constant)> {
        let ty = self.types.resolve(&declared.ty, || place().key("type"), problems)?;
        let value = (declared.value.as_ref())
            .and_then(|value| self.sceneless_constant(&ty, value, || place().key("value"), problems))
            .unwrap_or_else(|| ty.default_value().to_constant());
        Some((ty, value))
    }

    /// The record with this id, or none after reporting why.
    pub(crate) fn record(&self, id: &str, place: Place, problems: &mut Vec<Diagnostic>) -> Option<&Type> {
        match self.types.named.get(id) {
            Some(ty @ (Some(Type::Record(_)) | None)) => ty.as_ref(),
            _ => {
                let records = self.documents.records.values().map(|record| record.id.as_str());
                problems.push(place.error(format!("there is no record `{id}`")).suggest(id, records));
                None
            }
        }
    }

    fn table_content(&self, index: usize, problems: &mut Vec<Diagnostic>) -> Option<(Type, Constant)> {
        let Filed { file, document } = self.types.tables[index];
        let ty = self.record(&document.record, Place::file(file).key("record"), problems)?;
        let Type::Record(record) = ty else { return None };
        let content = Type::map(Type::Row(document.id.as_str().into()), ty.clone());
        let mut rows = Items::default();
        for (id, row) in &document.rows {
            let mut values: Vec<_> = record.fields.iter().map(|field| field.value.clone()).collect();
            for (key, value) in row {
                let place = || Place::file(file).key("rows").key(id).key(key);
                if let Ok(field) = record.field(key).map_err(|cause| problems.push(place().error(cause)))
                    && let Some(value) = self.sceneless_constant(&record.fields[field].ty, value, place, problems)
                {
                    values[field] = value;
                }
            }
            let added = rows.add(Constant::Record(vec![Constant::Text(id.clone()), Constant::Record(values)]));
            added.map_err(|cause| problems.push(Place::file(file).key("rows").error(cause))).ok()?;
        }
        Some((content, rows.into()))
    }
}

/// Reports the fields that are named like one of `ports`, and says whether there are none.
fn reserve(
    ports: &[&str],
    owner: &str,
    fields: &IndexMap<String, Variable>,
    place: &Place,
    problems: &mut Vec<Diagnostic>,
) -> bool {
    let before = problems.len();
    for port in ports.iter().filter(|&&port| fields.contains_key(port)) {
        let error = place.key(port).error(format!("a {owner}'s field cannot be called `{port}`"));
        problems.push(error.help(format!("the nodes about a {owner} have a port of that name already")));
    }
    problems.len() == before
}
