//! A CSV file as a table, and a record with a field for each column.
//!
//! A field that the project has already keeps its type, which the designer may have chosen. A new one gets the type that
//! all cells of its column fit.

mod grid;
mod numbers;

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use super::classes::{loose, meant};
use super::{FieldValue, Import, Result, Source, Summary};
use crate::documents::{DataTable, FieldSet, Variable, is_id, numbered, slug};
use crate::types::{Color, Type, WIDEST_RECORD};
use crate::value::{Table, Value};
use grid::Grid;
use numbers::{Decimal, is_number, truth};

const TABLE: &str = ".table.toml";
const RECORD: &str = ".record.toml";

/// The most cells in the columns of a table, as for any that is written in a file.
const MOST_VALUES: usize = 1_000_000;

struct Sheet {
    file: Source,
    grid: Grid,
}

pub(super) fn import(import: &mut Import) -> Result<Summary> {
    let file = import.source();
    let sheet = Sheet { grid: Grid::read(&import.text(&file)?).map_err(|cause| file.error(cause))?, file };
    let Sheet { file, grid } = &sheet;
    let (ids, columns) = sheet.columns(import)?;
    let mut rows = Vec::from_iter(sheet.row_ids(ids, columns[0])?.into_iter().map(|id| (id, Table::new())));

    let id = import.asset_id(TABLE, file, "", file.stem());
    let wanted = import.project.tables.values().find(|table| table.id == id).map_or(&id, |table| &table.record);
    let present = import.project.records.values().find(|record| record.id == *wanted);
    // A record that is the designer's, or another table's, is used as it is.
    let is_designers = present.is_some() && !import.names.has_made(RECORD, wanted);
    let record_id = if is_designers { wanted.clone() } else { import.asset_id(RECORD, file, "", file.stem()) };
    // A field can name the rows of this very table.
    import.classes.declared.tables.insert(String::new(), DataTable { id: id.clone(), ..DataTable::default() }.into());
    let mut fields = IndexMap::<String, Variable>::new();
    let usual_decimal = sheet.usual_decimal(&columns);
    for column in columns {
        let name = grid.header.cell(column);
        let unused = || present.iter().flat_map(|it| &it.fields).filter(|(id, _)| !fields.contains_key(*id));
        let namesake = unused().find(|(id, field)| field.name.as_ref().unwrap_or(id) == name);
        let known = namesake.map(|(id, _)| id.as_str()).or_else(|| meant(name, unused().map(|(id, _)| id.as_str())));
        if is_designers && known.is_none() {
            import.note(file, format!("the column `{name}` is left out: the record `{record_id}` has no such field"));
            continue;
        }
        let is_taken = |id: &str| id == "record" || fields.contains_key(id);
        let field = known.map_or_else(|| numbered(&slug(name).replace('-', "_"), "_", is_taken), str::to_owned);
        let declared = present.and_then(|record| import.classes.declared.type_named(&record.fields.get(&field)?.ty));
        let ty = match declared {
            Some(Type::Int) if !is_designers && sheet.fitting_type(column, usual_decimal) == Type::Float => Type::Float,
            Some(declared) => declared,
            None => sheet.new_type(import, column, usual_decimal),
        };
        for (index, value) in sheet.values(import, column, &ty, usual_decimal)? {
            rows[index].1.insert(field.clone(), value);
        }
        let name = (name != field).then(|| name.to_owned());
        fields.insert(field, Variable { name, ty: ty.to_string(), ..Variable::default() });
    }
    let summary = Summary::Table { id: id.clone(), rows: rows.len(), columns: fields.len() };
    if !is_designers {
        import.add(RECORD, &FieldSet { id: record_id.clone(), name: None, fields });
    }
    import.add(TABLE, &DataTable { id, record: record_id, rows, ..DataTable::default() });
    Ok(summary)
}

/// The id of the row that a cell names.
fn row_id(cell: &str) -> String {
    if is_id(cell) { cell.to_owned() } else { slug(cell) }
}

/// As a spreadsheet heads it: `A`, and `AA` after `Z`.
fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

impl Sheet {
    /// The cells of a column that are not empty, each after the index of its row.
    fn cells(&self, column: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.grid.rows.iter().map(move |row| row.cell(column)).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    fn place(&self, row: usize, column: usize) -> String {
        let row = &self.grid.rows[row];
        format!("`{:.40}` in line {}, column `{}`,", row.cell(column), row.line, self.grid.header.cell(column))
    }

    /// The column with the rows' ids, and those that become fields. There is at least one of these.
    fn columns(&self, import: &mut Import) -> Result<(Option<usize>, Vec<usize>)> {
        let Grid { above, header, rows, .. } = &self.grid;
        for line in above {
            import.note(
                &self.file,
                format!("line {line} is left out: line {} is taken to name the columns", header.line),
            );
        }
        let (mut named, unnamed): (Vec<_>, Vec<_>) =
            (0..header.cells.len()).partition(|&it| !header.cell(it).is_empty());
        let filled = rows.iter().flat_map(|row| row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()));
        let lost = filled.map(|(column, _)| column).filter(|column| unnamed.binary_search(column).is_ok());
        for column in BTreeSet::from_iter(lost) {
            import.note(&self.file, format!("column {} is left out, since it has no name", letters(column)));
        }
        if let Some(last) = rows.last().filter(|row| ["total", "sum"].contains(&loose(row.cell(0)).as_str())) {
            import.note(&self.file, format!("line {} looks like a total, and becomes a row like any other", last.line));
        }
        let ids = named.iter().copied().find(|&column| loose(header.cell(column)) == "id");
        if named.len() > 1 {
            named.retain(|&column| Some(column) != ids);
        }
        if named.len() > WIDEST_RECORD || (named.len() + 1) * rows.len() > MOST_VALUES {
            return Err(self
                .file
                .error(format!("a table can have {WIDEST_RECORD} columns and {MOST_VALUES} cells at most")));
        }
        Ok((ids, named))
    }

    /// Without a column of ids they are made of the first, and a repeated one gets a number.
    fn row_ids(&self, ids: Option<usize>, first: usize) -> Result<Vec<String>> {
        let (mut lines, mut repeats) = (IndexMap::new(), HashMap::new());
        for (index, row) in self.grid.rows.iter().enumerate() {
            let id = match ids.map(|column| (column, row.cell(column))) {
                Some((_, "")) => return Err(self.file.error(format!("line {} has no id", row.line))),
                Some((column, cell)) => match lines.get(&row_id(cell)) {
                    Some(line) => {
                        return Err(self
                            .file
                            .error(format!("{} is the id of line {line} too", self.place(index, column))));
                    }
                    None => row_id(cell),
                },
                None => {
                    let (mut id, stem) = (slug(row.cell(first)), slug(row.cell(first)));
                    let number = repeats.entry(stem.clone()).or_insert(1);
                    while lines.contains_key(&id) {
                        *number += 1;
                        id = format!("{stem}-{number}");
                    }
                    id
                }
            };
            lines.insert(id, row.line);
        }
        Ok(lines.into_keys().collect())
    }

    /// The decimal marks with which all cells of a column are numbers.
    fn decimals(&self, column: usize) -> Vec<Decimal> {
        let fits = |decimal: &Decimal| self.cells(column).all(|(_, cell)| decimal.read(cell).is_some());
        Decimal::BOTH.into_iter().filter(fits).collect()
    }

    /// The decimal mark of the columns that leave no doubt about it, if they agree.
    fn usual_decimal(&self, columns: &[usize]) -> Option<Decimal> {
        let mut certain = columns.iter().map(|&column| self.decimals(column)).filter(|it| it.len() == 1).flatten();
        certain.next().filter(|&first| certain.all(|other| other == first))
    }

    fn decimal(&self, column: usize, usual: Option<Decimal>) -> Result<Decimal> {
        let doubtful = |&(_, cell): &(usize, &str)| {
            let [point, comma] = Decimal::BOTH.map(|decimal| decimal.read(cell));
            point != comma && (cell.contains(',') || self.grid.mark == b';')
        };
        match (&self.decimals(column)[..], usual, self.cells(column).find(doubtful)) {
            (&[only], ..) | (_, Some(only), _) => Ok(only),
            ([_, _], None, Some((row, _))) => {
                let fix = "save the numbers without marks for thousands, or with another count of decimals";
                Err(self.file.error(format!("{} may have thousands or a fraction: {fix}", self.place(row, column))))
            }
            _ => Ok(Decimal::Point),
        }
    }

    fn fitting_type(&self, column: usize, usual: Option<Decimal>) -> Type {
        let all = |fits: &dyn Fn(&str) -> bool| self.cells(column).all(|(_, cell)| fits(cell));
        let decimal = self.decimal(column, usual).unwrap_or(Decimal::Point);
        match () {
            () if self.cells(column).next().is_none() => Type::Text,
            () if all(&|cell| matches!(decimal.read(cell), Some(Value::Int(_)))) => Type::Int,
            () if all(&|cell| decimal.read(cell).is_some()) => Type::Float,
            () if all(&|cell| truth(cell, false).is_some()) => Type::Bool,
            () if all(&|cell| Color::parse(cell).is_some()) => Type::Color,
            () => Type::Text,
        }
    }

    /// The fitting type, with a note if a few cells keep a column from being numbers.
    fn new_type(&self, import: &mut Import, column: usize, usual: Option<Decimal>) -> Type {
        let ty = self.fitting_type(column, usual);
        let numbers = self.cells(column).filter(|(_, cell)| is_number(cell)).count();
        let odd = self.cells(column).find(|(_, cell)| usual.unwrap_or(Decimal::Point).read(cell).is_none());
        if let Some((row, _)) = odd.filter(|_| ty == Type::Text && 2 * numbers >= self.cells(column).count()) {
            import.note(&self.file, format!("{} is no number, so that column is text", self.place(row, column)));
        }
        ty
    }

    /// The values of a column, each after the index of its row.
    fn values(
        &self,
        import: &mut Import,
        column: usize,
        ty: &Type,
        usual: Option<Decimal>,
    ) -> Result<Vec<(usize, Value)>> {
        let decimal = if matches!(ty, Type::Int | Type::Float) { self.decimal(column, usual)? } else { Decimal::Point };
        let read = |(row, cell)| {
            let fix = "mend the cell, or give the record's field another type";
            let misfit = || self.file.error(format!("{} is no {ty}: {fix}", self.place(row, column)));
            Ok((row, value(import, cell, ty, decimal)?.filter(|it| ty.read(it).is_ok()).ok_or_else(misfit)?))
        };
        self.cells(column).map(read).collect()
    }
}

/// A list or a vec2 is its items between commas or semicolons, or written as in a project's file.
fn value(import: &mut Import, cell: &str, ty: &Type, decimal: Decimal) -> Result<Option<Value>> {
    Ok(match ty {
        Type::Int | Type::Float => {
            decimal.read(cell).map(|it| if let Value::Float(it) = it { Value::number(it) } else { it })
        }
        Type::Bool => truth(cell, true).map(Value::Bool),
        Type::Row(_) => Some(Value::Text(row_id(cell))),
        Type::List(_) | Type::Vec2 if !cell.starts_with('[') => {
            let item = ty.item_parts().first().unwrap_or(&Type::Float);
            let items =
                cell.split(if cell.contains(';') { ';' } else { ',' }).map(str::trim).filter(|it| !it.is_empty());
            items.map(|it| value(import, it, item, decimal)).collect::<Result<Option<_>>>()?.map(Value::List)
        }
        _ => import.converted(&FieldValue::Text(cell.to_owned()), ty)?,
    })
}
