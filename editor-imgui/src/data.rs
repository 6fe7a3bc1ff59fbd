//! What the settings that name a type, a table or a message can be set to.

use spindle_formats::nodes::DataSetting;
use spindle_formats::{Documents, Type};

use crate::fields::{Choice, Surroundings};

pub(crate) fn choices(setting: DataSetting, around: &Surroundings) -> Vec<Choice> {
    let documents = around.documents;
    let offer = |id: &str, name: &Option<String>| Choice::new(id, name.as_deref().unwrap_or(id));
    match setting {
        DataSetting::Type => {
            let types = types(documents).into_iter().map(|ty| Choice::new(&ty, &ty));
            [Choice::new("", "As wired")].into_iter().chain(types).collect()
        }
        DataSetting::Record => documents.records.values().map(|it| offer(&it.id, &it.name)).collect(),
        DataSetting::Enum => documents.enums.values().map(|it| offer(&it.id, &it.name)).collect(),
        DataSetting::Table => documents.tables.values().map(|it| offer(&it.id, &it.name)).collect(),
        DataSetting::Message => documents.messages.values().map(|it| offer(&it.id, &it.name)).collect(),
        DataSetting::Fields => {
            let chosen = around.node.and_then(|node| node.settings.get("record")?.as_text());
            let fields = documents.records.values().filter(|it| Some(&*it.id) == chosen).flat_map(|it| &it.fields);
            fields.map(|(id, field)| Choice { detail: field.ty.clone(), ..offer(id, &field.name) }).collect()
        }
    }
}

/// What to say where there is no choice.
pub(crate) fn hint(setting: DataSetting) -> &'static str {
    match setting {
        DataSetting::Type | DataSetting::Record => "There are no records yet. Make one in Assets with New.",
        DataSetting::Enum => "There are no enums yet. Make one in Assets with New.",
        DataSetting::Table => "There are no tables yet. Make one in Assets with New.",
        DataSetting::Message => "There are no messages yet. Make one in Assets with New.",
        DataSetting::Fields => "Choose a record first.",
    }
}

/// The spellings of the types that are no collections: the plain ones, the project's, and then those that name things.
pub(crate) fn types(documents: &Documents) -> Vec<String> {
    let (plain, rarer) =
        Type::DECLARABLE.iter().partition::<Vec<_>, _>(|ty| !matches!(ty, Type::Asset(_) | Type::Choice(_)));
    (plain.into_iter().map(Type::to_string))
        .chain(documents.enums.values().map(|it| it.id.clone()))
        .chain(documents.records.values().map(|it| it.id.clone()))
        .chain(documents.tables.values().map(|it| format!("row<{}>", it.id)))
        .chain(rarer.into_iter().map(Type::to_string))
        .collect()
}

/// The rows of a table.
pub(crate) fn rows(documents: &Documents, table: &str) -> Vec<Choice> {
    let rows = documents.tables.values().filter(|it| it.id == table).flat_map(|it| &it.rows);
    rows.map(|(id, _)| Choice::new(id, id)).collect()
}
