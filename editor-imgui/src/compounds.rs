//! A list, a map or a record, part by part.

use spindle_formats::{Table, Type, Value};

use crate::fields::{Field, Surroundings};
use crate::forms::{next_button, row};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::literal::title;

/// One line of TOML, and a button that opens the parts. What is typed counts whenever it is a value of the type.
pub(crate) fn field(
    gui: &Gui,
    name: &str,
    ty: &Type,
    value: &Value,
    width: f32,
    around: &Surroundings,
) -> Option<Value> {
    let mut text = value.to_toml();
    let typed =
        gui.text_field(name, &mut text, "", (width - gui.frame_height()).max(1.0)).then(|| Value::from_toml(&text));
    let _scope = gui.scope(name);
    let edited =
        gui.popup("Parts", next_button(gui, Icon::More, "Edit the parts"), 380.0, || parts(gui, ty, value, around));
    typed.or(edited).flatten().filter(|value| ty.read(value).is_ok())
}

fn parts(gui: &Gui, ty: &Type, value: &Value, around: &Surroundings) -> Option<Value> {
    if let Type::Record(record) = ty {
        let (mut fields, mut has_changed) = (value.as_table().cloned().unwrap_or_default(), false);
        for field in &record.fields {
            let now = fields.get(&field.id).cloned().unwrap_or_else(|| field.ty.write(field.value.datum()));
            if let Some(value) = row(gui, &title(&field.id), "", Field::Typed(field.ty.clone()), &now, around) {
                fields.insert(field.id.clone(), value);
                has_changed = true;
            }
        }
        return has_changed.then_some(Value::Table(fields));
    }
    let types = ty.item_parts();
    let old: Vec<Vec<Value>> = match value {
        Value::Table(table) => table.iter().map(|(key, value)| vec![key.as_str().into(), value.clone()]).collect(),
        Value::List(pairs) if types.len() == 2 => {
            pairs.iter().map(|it| it.as_list().unwrap_or_default().to_vec()).collect()
        }
        _ => value.as_list().unwrap_or_default().iter().map(|item| vec![item.clone()]).collect(),
    };
    let mut items = old.clone();
    for (index, item) in old.iter().enumerate() {
        let (_scope, width) = (gui.scope(&index.to_string()), gui.room_beside(2) / types.len() as f32 - 4.0);
        for (part, (ty, value)) in types.iter().zip(item).enumerate() {
            let name = if part + 1 < types.len() { "Key" } else { "Value" };
            if let Some(value) = Field::Typed(ty.clone()).show(gui, name, value, width.max(1.0), around) {
                items[index][part] = value;
            }
            gui.same_line_with_spacing(0.0, 4.0);
        }
        if gui.icon_button(Icon::Up, theme::DIM, "Move up") {
            items.swap(index.saturating_sub(1), index);
        }
        if next_button(gui, Icon::Remove, "Remove") {
            items.remove(index);
            break;
        }
    }
    if gui.action(Some(Icon::Add), "Add", gui.room()) {
        items.push(match types {
            [key, value] => vec![free_key(key, &old, around)?, value.default_written()],
            _ => types.iter().map(Type::default_written).collect(),
        });
    }
    (items != old).then(|| spell(items, types.len() == 2))
}

fn free_key(ty: &Type, items: &[Vec<Value>], around: &Surroundings) -> Option<Value> {
    let offered = Field::Typed(ty.clone()).choices(around).into_iter().flatten().map(|it| Value::Text(it.id));
    let counted = (0..=items.len() as i64)
        .flat_map(|n| [Value::Int(n), Value::Text(format!("key_{n}")), Value::vec2([n as f64, 0.0])]);
    let mut keys = offered.chain(counted).chain([ty.default_written(), Value::Bool(true)]);
    keys.find(|key| ty.read(key).is_ok() && items.iter().all(|item| item.first() != Some(key)))
}

fn spell(items: Vec<Vec<Value>>, is_map: bool) -> Value {
    let entry = |item: &Vec<Value>| Some((item.first()?.as_text()?.to_owned(), item.get(1)?.clone()));
    match items.iter().map(entry).collect::<Option<Table>>() {
        _ if !is_map => Value::List(items.concat()),
        Some(table) if table.len() == items.len() => Value::Table(table),
        _ => Value::List(items.into_iter().map(Value::List).collect()),
    }
}
