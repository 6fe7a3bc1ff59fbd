//! The nodes about records, enums and tables. Each has a setting that names one, and gives its ports their types.

use spindle_formats::Type::{Bool, Int, Text};
use spindle_formats::nodes::{DataSetting, SettingKind};

use super::{Construct, Word, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum DataWord {
    MakeRecord,
    SplitRecord,
    SetFields,
    EnumValues,
    EnumToInt,
    EnumFromInt,
    GetRow,
    TableRows,
    FindRow,
}

type Settings = &'static [(&'static str, SettingKind)];

const RECORD: Settings = &[("record", SettingKind::Data(DataSetting::Record))];
const FIELDS: Settings =
    &[("record", SettingKind::Data(DataSetting::Record)), ("fields", SettingKind::Data(DataSetting::Fields))];
const ENUM: Settings = &[("enum", SettingKind::Data(DataSetting::Enum))];
const TABLE: Settings = &[("table", SettingKind::Data(DataSetting::Table))];

const fn data(kind: &'static str, data: DataWord, settings: Settings, doc: &'static str) -> Word {
    word("Data", kind, Construct::Data(data), doc).settings(settings)
}

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
    data("make_record", DataWord::MakeRecord, RECORD,
        "A record, with an input for each field. One that is given nothing has its declared value.")
        .ports(&[], &[("result", None)]).search(&["struct", "new"]),
    data("split_record", DataWord::SplitRecord, RECORD, "The fields of a record, each as an output.")
        .ports(&[("record", None)], &[]).search(&["struct", "break", "get", "field"]),
    data("set_fields", DataWord::SetFields, FIELDS,
        "Changes the fields of a record that are listed in `fields`, or have a wire or a value.")
        .ports(&[("record", None)], &[]).flows(&["out"]).search(&["struct", "record", "member"]),

    data("enum_values", DataWord::EnumValues, ENUM, "A list of all values of an enum.")
        .ports(&[], &[("result", None)]).search(&["all", "options"]),
    data("enum_to_int", DataWord::EnumToInt, ENUM, "Where a value comes in its enum. The first is at 0.")
        .ports(&[("value", None)], &[("index", Some(Int))]).search(&["number", "index"]),
    data("enum_from_int", DataWord::EnumFromInt, ENUM, "The value of an enum at an index. The first is at 0.")
        .ports(&[("index", Some(Int))], &[("value", None)]).search(&["number", "index", "next"]),

    data("get_row", DataWord::GetRow, TABLE, "What a table has in a row: as a record, and each field as an output.")
        .ports(&[("row", None)], &[("record", None)]).search(&["table", "look up", "card", "item"]),
    data("table_rows", DataWord::TableRows, TABLE, "A list of all rows of a table, in the order of its file.")
        .ports(&[], &[("result", None)]).search(&["all", "ids"]),
    data("find_row", DataWord::FindRow, TABLE, "The row of a table that has this text as its id, if there is one.")
        .ports(&[("id", Some(Text))], &[("row", None), ("found", Some(Bool))]).search(&["table", "look up"]),
];
