//! The types that a project declares: its records and enums, and the tables whose rows can be named.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{DEEPEST_TYPE, Enum, Field, Record, Type, TypeMistake};
use crate::diagnostic::{Diagnostic, Place};
use crate::documents::{DataTable, Documents, FieldSet, Filed, Variable, by_id, id_taken};

/// The most VM slots that a record can take.
pub const WIDEST_RECORD: usize = 256;
/// The most values that a record's fields can be declared with, together. Each `{}` in a file stands for them all.
pub const LARGEST_DECLARED_VALUES: usize = 4096;

#[derive(Default)]
pub struct Types<'a> {
    /// The records and enums. One with a mistake is there as none, so that its uses are not reported as well.
    pub named: BTreeMap<&'a str, Option<Type>>,
    /// Sorted by id.
    pub tables: IndexMap<&'a str, Filed<'a, DataTable>>,
}

impl Documents {
    /// The type with this spelling, if it has no mistake.
    pub fn type_named(&self, spelling: &str) -> Option<Type> {
        Type::built_in(spelling)
            .or_else(|| Types::gather(&self.with_stock_for(spelling), &mut Vec::new()).parse(spelling).ok())
    }
}

impl<'a> Types<'a> {
    /// The values of the records' fields are read only as far as is needed to have them: the compiler judges those.
    pub fn gather(documents: &'a Documents, problems: &mut Vec<Diagnostic>) -> Self {
        let mut types = Self { named: BTreeMap::new(), tables: by_id(&documents.tables, |it| &it.id, problems) };
        let mut records = by_id(&documents.records, |record| &record.id, problems);
        records.retain(|id, record| is_free(id, record.file, problems));
        types.named.extend(records.keys().map(|&id| (id, None)));
        for (id, Filed { file, document }) in by_id(&documents.enums, |it| &it.id, problems) {
            if let Some(record) = records.get(id) {
                problems.push(id_taken(id, file, record.file));
            } else if is_free(id, file, problems) {
                let values = IndexSet::from_iter(document.values.iter().cloned());
                if values.is_empty() {
                    let error = Place::file(file).key("values").error("an enum needs at least one value");
                    problems.push(error.help("list them, as in: values = [\"fire\", \"water\"]"));
                }
                let ty = (!values.is_empty()).then(|| Type::Enum(Arc::new(Enum { id: id.to_owned(), values })));
                types.named.insert(id, ty);
            }
        }
        types.declare_records(&records, problems);
        types
    }

    /// Declares each record after those that it holds.
    fn declare_records(&mut self, records: &IndexMap<&'a str, Filed<'a, FieldSet>>, problems: &mut Vec<Diagnostic>) {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Ahead,
            Open,
            Done,
        }
        let mut visits = vec![Visit::Ahead; records.len()];
        for root in 0..records.len() {
            let mut path = Vec::from_iter((visits[root] == Visit::Ahead).then_some((root, 0)));
            while let Some((record, next)) = path.pop() {
                let Filed { file, document } = records[record];
                visits[record] = Visit::Open;
                let Some((id, field)) = document.fields.get_index(next) else {
                    visits[record] = Visit::Done;
                    self.named.insert(&document.id, self.record(file, document, problems));
                    continue;
                };
                let held = match self.parse(&field.ty) {
                    Err(TypeMistake::Broken(held)) => records.get_index_of(held),
                    _ => None,
                };
                match held.map(|held| (held, visits[held])) {
                    Some((held, Visit::Ahead)) => path.extend([(record, next), (held, 0)]),
                    Some((_, Visit::Open)) => {
                        let place = Place::file(file).key("fields").key(id).key("type");
                        let error = place.error(format!("the record `{}` would hold itself", document.id));
                        problems.push(error.help("for a tree, make a table whose rows name other rows, with `row<…>`"));
                        path.push((record, next + 1));
                    }
                    _ => path.push((record, next + 1)),
                }
            }
        }
    }

    fn record(&self, file: &str, document: &FieldSet, problems: &mut Vec<Diagnostic>) -> Option<Type> {
        let place = Place::file(file).key("fields");
        let field = |(id, declared): (&String, &Variable)| {
            let ty = self.resolve(&declared.ty, || place.key(id).key("type"), problems)?;
            let value = declared.value.as_ref().and_then(|value| ty.read(value).ok());
            Some(Field { id: id.clone(), value: value.unwrap_or_else(|| ty.default_value().to_constant()), ty })
        };
        let fields: Vec<_> = document.fields.iter().take(WIDEST_RECORD + 1).map(field).collect();
        let record = Record::new(&document.id, fields.into_iter().collect::<Option<_>>()?);
        let size: usize = record.values.iter().map(|value| value.size()).sum();
        problems.push(if record.fields.is_empty() {
            place.error("a record needs at least one field").help("add one, as in: fields.count = { type = \"int\" }")
        } else if record.width > WIDEST_RECORD {
            let error = place.error(format!("a record can hold {WIDEST_RECORD} values at most"));
            error.help("a vec2 counts as two, a record as its fields, and a list or a map as one")
        } else if record.depth > DEEPEST_TYPE {
            place.error(Self::too_deep())
        } else if size > LARGEST_DECLARED_VALUES {
            place.error(format!("a record's fields can be declared with {LARGEST_DECLARED_VALUES} values at most"))
        } else {
            return Some(Type::Record(Arc::new(record)));
        });
        None
    }
}

fn is_free(id: &str, file: &str, problems: &mut Vec<Diagnostic>) -> bool {
    let taken = Type::built_in_words().any(|word| word == id);
    problems.extend(taken.then(|| Place::file(file).key("id").error(format!("`{id}` is a built-in type"))));
    !taken
}
