//! Random tables, random changes to them, and random ways to spell them in TOML.

use fastrand::Rng;

use crate::text::print::{dotted, inline, tables};
use crate::value::{Table, Value};

/// Mostly words that documents know, so that much of a table is understood.
const KEYS: [&str; 14] = [
    "id",
    "type",
    "nodes",
    "objects",
    "objects",
    "variables",
    "behaviors",
    "with",
    "from",
    "content",
    "physics",
    "gravity",
    "a",
    "é.\"b",
];

pub(super) fn table(rng: &mut Rng, depth: usize) -> Table {
    (0..rng.usize(..5)).map(|_| (rng.choice(KEYS).unwrap().to_owned(), value(rng, depth))).collect()
}

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 4 } else { 9 }) {
        0 => Value::Int(rng.i64(-9..99)),
        1 => Value::Float(rng.choice([0.5, -0.0, 1.0, 1e300, f64::INFINITY]).unwrap()),
        2 => rng.choice(["a", "b.c", "# [x], {y} = \"z\" \\"]).unwrap().into(),
        3 => Value::List((0..rng.usize(..3)).map(|_| Value::Int(rng.i64(0..9))).collect()),
        4 => Value::List((0..rng.usize(1..4)).map(|_| item(rng, depth - 1)).collect()),
        _ => Value::Table(table(rng, depth - 1)),
    }
}

fn item(rng: &mut Rng, depth: usize) -> Value {
    let mut item = table(rng, depth);
    item.insert("id".to_owned(), Value::Text(rng.char('a'..='h').to_string()));
    Value::Table(item)
}

pub(super) fn change(rng: &mut Rng, table: &mut Table) {
    let (at, action) = (rng.usize(..table.len().max(1)), rng.usize(..8));
    match (table.get_index_mut(at).map(|(_, value)| value), action) {
        (Some(Value::Table(inner)), 2..) => change(rng, inner),
        (Some(Value::List(items)), 2..) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            match (&mut items[at], action) {
                (_, 2) => rng.shuffle(items),
                (_, 3) => drop(items.remove(at)),
                (Value::Table(inner), 5..) => change(rng, inner),
                _ => items.insert(at + rng.usize(..2), item(rng, 1)),
            }
        }
        (Some(_), 0 | 2 | 3) => drop(table.shift_remove_index(at)),
        _ => drop(table.insert(rng.choice(KEYS).unwrap().to_owned(), value(rng, 2))),
    }
}

/// Changes one whole number, if a random walk comes upon one.
pub(super) fn change_number(rng: &mut Rng, table: &mut Table) -> bool {
    let mut next = rng.choice(table.values_mut());
    loop {
        next = match next {
            Some(Value::Table(table)) => rng.choice(table.values_mut()),
            Some(Value::List(items)) => rng.choice(items.iter_mut()),
            Some(Value::Int(int)) => break *int += 1,
            _ => return false,
        };
    }
    true
}

pub(super) fn spell(rng: &mut Rng, table: &Table) -> String {
    let text = section(rng, &[], table) + &trivia(rng);
    let text = if rng.bool() { text.trim_end() } else { &text };
    if rng.bool() { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text.to_owned() }
}

fn line_end(rng: &mut Rng) -> String {
    if rng.u8(..4) == 0 { format!("  # note {}\n", rng.u16(..)) } else { "\n".to_owned() }
}

fn trivia(rng: &mut Rng) -> String {
    (0..rng.usize(..3)).map(|_| line_end(rng)).collect::<String>() + rng.choice(["", "", "\t"]).unwrap()
}

/// The pairs of a table in any order, then the tables below it that got headers.
fn section(rng: &mut Rng, keys: &[&str], table: &Table) -> String {
    let (mut pairs, mut sections) = (Vec::new(), Vec::new());
    gather(rng, keys, keys.len(), table, &mut pairs, Some(&mut sections));
    rng.shuffle(&mut pairs);
    let lines = pairs.iter().map(|pair| trivia(rng) + pair + &line_end(rng));
    lines.chain(sections).collect()
}

fn gather(
    rng: &mut Rng,
    keys: &[&str],
    header: usize,
    table: &Table,
    pairs: &mut Vec<String>,
    mut sections: Option<&mut Vec<String>>,
) {
    for (key, value) in table {
        let keys = &[keys, &[key]].concat();
        let mut head = |brackets: [&str; 2]| trivia(rng) + &brackets.join(&dotted(keys)) + &line_end(rng);
        let (table_header, item_header) = (head(["[", " ]"]), head(["[[", "]]"]));
        match (value, sections.as_deref_mut(), tables(value), rng.u8(..4)) {
            (Value::Table(inner), sections, _, 0) if !inner.is_empty() => {
                gather(rng, keys, header, inner, pairs, sections)
            }
            (Value::Table(inner), Some(sections), _, 1 | 2) => {
                let body = section(rng, keys, inner);
                let first = body.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
                let implied = first.is_some_and(|line| line.starts_with('[')) && rng.u8(..4) > 0;
                sections.push(if implied { body } else { table_header + &body });
            }
            (_, Some(sections), Some(items), 1..) => {
                sections.extend(items.iter().map(|item| item_header.clone() + &section(rng, keys, item)));
            }
            _ => pairs.push([dotted(&keys[header..]), spell_value(rng, value)].join(rng.choice([" = ", "="]).unwrap())),
        }
    }
}

fn spell_value(rng: &mut Rng, value: &Value) -> String {
    let mut items = Vec::new();
    let [open, close] = match value {
        Value::Table(table) if rng.bool() => {
            gather(rng, &[], 0, table, &mut items, None);
            ["{", "}"]
        }
        Value::List(list) if rng.bool() => {
            items.extend(list.iter().map(|item| spell_value(rng, item)));
            ["[", "]"]
        }
        _ => return inline(value),
    };
    let commas = items.len() - usize::from(!items.is_empty() && rng.bool());
    let mut text = open.to_owned() + &trivia(rng);
    for (index, item) in items.iter().enumerate() {
        text.extend([item.as_str(), if index < commas { "," } else { "" }, &trivia(rng)]);
    }
    text + close
}
