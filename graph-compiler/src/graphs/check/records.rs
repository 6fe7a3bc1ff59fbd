//! The ports of the nodes about records, enums and tables, which follow from their settings.

use spindle_formats::types::{Field, Record};
use spindle_formats::{Constant, Type, Value};

use super::resolve::{input, output};
use super::{CheckedNode, Checker, Input, Meaning};
use crate::graphs::language::DataWord;

/// What such a node is about.
#[derive(Clone, Copy)]
pub(in crate::graphs) struct Subject<'a> {
    /// The record or the enum, or a table as a map from its rows to their records.
    pub ty: &'a Type,
    /// Those of a table.
    pub rows: Option<&'a Constant>,
}

impl<'a> Subject<'a> {
    /// The record, or that of the table.
    pub(in crate::graphs) fn record(self) -> Option<&'a Record> {
        if let Type::Record(record) = self.ty.item_parts().last().unwrap_or(self.ty) { Some(record) } else { None }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn data_node(&mut self, word: DataWord, node: &mut CheckedNode<'a>) -> Option<Meaning<'a>> {
        let subject = self.subject(word, node)?;
        // What the ports that are not the fields carry: the record, the enum, or a row of the table.
        let plain = subject.ty.item_parts().first().unwrap_or(subject.ty);
        let given = match word {
            DataWord::EnumValues | DataWord::TableRows => Type::list(plain.clone()),
            DataWord::GetRow => subject.ty.item_parts()[1].clone(),
            _ => plain.clone(),
        };
        for open in node.inputs.iter_mut().filter(|open| open.generic) {
            *open = input(open.name, Some(plain.clone()));
        }
        for open in node.outputs.iter_mut().filter(|open| open.generic) {
            *open = output(open.name, Some(given.clone()));
        }
        let fields = subject.record().map_or(&[][..], |record| &record.fields);
        match word {
            DataWord::MakeRecord => node.inputs.extend(fields.iter().map(field_input)),
            DataWord::SetFields => {
                let listed = self.listed_fields(node, subject.record()?)?;
                let has = |id: &str| node.document.from.contains_key(id) || node.document.with.contains_key(id);
                let set = fields.iter().zip(listed).filter(|(field, listed)| *listed || has(&field.id));
                node.inputs.extend(set.map(|(field, _)| field_input(field)));
            }
            DataWord::SplitRecord | DataWord::GetRow => {
                node.outputs.extend(fields.iter().map(|field| output(&field.id, Some(field.ty.clone()))));
            }
            _ => {}
        }
        Some(Meaning::Data(word, subject))
    }

    fn subject(&mut self, word: DataWord, node: &CheckedNode<'a>) -> Option<Subject<'a>> {
        let setting = match word {
            DataWord::MakeRecord | DataWord::SplitRecord | DataWord::SetFields => "record",
            DataWord::EnumValues | DataWord::EnumToInt | DataWord::EnumFromInt => "enum",
            DataWord::GetRow | DataWord::TableRows | DataWord::FindRow => "table",
        };
        let Some(id) = self.text_setting(node, setting)?.filter(|id| !id.is_empty()) else {
            return self.or_report(Err(self.at(node, setting, format!("no {setting} is chosen"))));
        };
        let (symbols, place) = (self.symbols, self.place(node.id).key(setting));
        let missing = || place.clone().error(format!("there is no {setting} `{id}`"));
        let (ty, rows) = match (setting, symbols.types.named.get(id)) {
            ("record", _) => (symbols.record(id, place, self.problems)?, None),
            ("enum", Some(ty @ (Some(Type::Enum(_)) | None))) => (ty.as_ref()?, None),
            ("enum", _) => {
                return self.or_report(Err(missing().suggest(id, symbols.documents.enums.values().map(|it| &*it.id))));
            }
            _ => {
                let table = symbols.tables.get(id).ok_or_else(|| missing().suggest(id, symbols.tables.keys().copied()));
                self.or_report(table)?.content.as_ref().map(|(ty, rows)| (ty, Some(rows)))?
            }
        };
        Some(Subject { ty, rows })
    }

    /// For each field of the record, whether the setting `fields` has it.
    fn listed_fields(&mut self, node: &CheckedNode, record: &Record) -> Option<Vec<bool>> {
        let names = node.document.settings.get("fields").map_or(Some(&[][..]), Value::as_list);
        let names = names.and_then(|names| names.iter().map(Value::as_text).collect::<Option<Vec<_>>>());
        let mut listed = vec![false; record.fields.len()];
        let found = names.ok_or_else(|| "expected a list of fields, as in [\"count\"]".to_owned()).and_then(|names| {
            names.into_iter().try_for_each(|name| record.field(name).map(|field| listed[field] = true))
        });
        self.or_report(found.map_err(|cause| self.at(node, "fields", cause))).map(|()| listed)
    }
}

/// An input that has the field's declared value unless it is given another.
pub(super) fn field_input(field: &Field) -> Input<'_> {
    Input { declared: Some(&field.value), ..input(&field.id, Some(field.ty.clone())) }
}
