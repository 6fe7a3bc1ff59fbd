//! The nodes about lists and maps. A port's name says which type it has, once the collection's is known.

use spindle_formats::Type::{Bool, Int, Text};
use spindle_formats::nodes::{DataSetting, SettingKind};

use super::{Construct, Ports, Word, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum CollectionWord {
    MakeList,
    /// A `make_list` that is yet to take its type from the one input that it is wired to.
    OpenList,
    Read(Read),
    /// Its first input is wired from a place, and is changed there.
    Change(Change),
    Visit(Visit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum Read {
    Length,
    IsEmpty,
    Get,
    First,
    Last,
    Contains,
    IndexOf,
    Slice,
    Concat,
    Join,
    MapGet,
    MapGetOr,
    MapHas,
    MapKeys,
    MapValues,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum Change {
    Add,
    AddAll,
    Insert,
    Set,
    Remove,
    RemoveAt,
    Pop,
    Clear,
    Resize,
    Reverse,
    Shuffle,
    Sort,
    MapSet,
    MapRemove,
}

/// The flow nodes that give one item after another, and change nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graphs) enum Visit {
    ForEach,
    Filter,
    Find,
    Transform,
    Pick,
}

macro_rules! ports {
    ($($name:ident $(: $ty:ident)?),*) => { const { &[$((stringify!($name), ports!(@type $($ty)?))),*] } };
    (@type) => { None };
    (@type $ty:ident) => { Some($ty) };
}

const fn read(category: &'static str, kind: &'static str, read: Read, doc: &'static str) -> Word {
    word(category, kind, Construct::Collection(CollectionWord::Read(read)), doc)
}

const fn change(category: &'static str, kind: &'static str, change: Change, doc: &'static str) -> Word {
    word(category, kind, Construct::Collection(CollectionWord::Change(change)), doc).flows(&["out"])
}

const fn visit(category: &'static str, kind: &'static str, visit: Visit, doc: &'static str) -> Word {
    word(category, kind, Construct::Collection(CollectionWord::Visit(visit)), doc).flows(&["out"])
}

const LIST: Ports = ports![list];
const MAP: Ports = ports![map];

#[rustfmt::skip]
pub(super) static WORDS: &[Word] = &[
    visit("Flow", "for_each", Visit::ForEach,
        "Runs `body` for each item of a `list`, or each key and value of a `map`, as it was at first, and then `done`.")
        .ports(ports![list, map], ports![item, key, value, index: Int]).flows(&["body", "done"])
        .search(&["loop", "iterate", "list", "map", "array"]),

    word("Lists", "make_list", Construct::Collection(CollectionWord::MakeList),
        "A list of its inputs `0`, `1` and so on. Their type follows from the wires, unless `item` names it.")
        .settings(const { &[("item", SettingKind::Data(DataSetting::Type))] }).ports(&[], ports![result])
        .search(&["array", "new"]),
    read("Lists", "list_length", Read::Length, "How many items a list has.")
        .ports(LIST, ports![result: Int]).search(&["array", "size", "count"]),
    read("Lists", "list_is_empty", Read::IsEmpty, "Whether a list has no items.")
        .ports(LIST, ports![result: Bool]).search(&["array"]),
    read("Lists", "list_get", Read::Get, "The item at an index. The first is at 0.")
        .ports(ports![list, index: Int], ports![item]).search(&["array", "at", "element"]),
    read("Lists", "list_first", Read::First, "The first item of a list.")
        .ports(LIST, ports![item]).search(&["array", "front", "head"]),
    read("Lists", "list_last", Read::Last, "The last item of a list.")
        .ports(LIST, ports![item]).search(&["array", "back", "top", "peek"]),
    read("Lists", "list_contains", Read::Contains, "Whether a list has an item that equals this one.")
        .ports(ports![list, item], ports![result: Bool]).search(&["array", "has", "includes"]),
    read("Lists", "list_index_of", Read::IndexOf, "The index of the first item that equals this one, or -1.")
        .ports(ports![list, item], ports![index: Int]).search(&["array", "find", "position"]),
    read("Lists", "list_slice", Read::Slice,
        "The items from `start` up to but without `end`, as far as the list has them.")
        .ports(ports![list, start: Int, end: Int], ports![result]).search(&["array", "part", "range", "take"]),
    read("Lists", "list_concat", Read::Concat, "The items of `a`, and then those of `b`.")
        .ports(ports![a, b], ports![result]).search(&["array", "combine", "merge"]),
    read("Text", "join", Read::Join, "The items of any list as text, with the separator between them.")
        .ports(ports![list, separator: Text], ports![result: Text]).search(&["string", "list", "concatenate"]),

    change("Lists", "list_add", Change::Add, "Puts an item at the end of a list.")
        .ports(ports![list, item], &[]).search(&["array", "append", "push"]),
    change("Lists", "list_add_all", Change::AddAll, "Puts the items of another list at the end of a list.")
        .ports(ports![list, items], &[]).search(&["array", "append", "extend"]),
    change("Lists", "list_insert", Change::Insert, "Puts an item into a list, so that it is at the index.")
        .ports(ports![list, index: Int, item], &[]).search(&["array", "prepend"]),
    change("Lists", "list_set", Change::Set, "Replaces the item at an index.")
        .ports(ports![list, index: Int, item], &[]).search(&["array", "replace", "element"]),
    change("Lists", "list_remove", Change::Remove, "Takes out the first item that equals this one, if there is one.")
        .ports(ports![list, item], ports![removed: Bool]).search(&["array", "delete", "erase"]),
    change("Lists", "list_remove_at", Change::RemoveAt, "Takes out the item at an index, and gives it.")
        .ports(ports![list, index: Int], ports![item]).search(&["array", "delete", "erase", "queue", "shift"]),
    change("Lists", "list_pop", Change::Pop, "Takes out the last item, and gives it.")
        .ports(LIST, ports![item]).search(&["array", "stack", "remove", "draw"]),
    change("Lists", "list_clear", Change::Clear, "Takes all items out of a list.")
        .ports(LIST, &[]).search(&["array", "empty"]),
    change("Lists", "list_resize", Change::Resize,
        "Gives a list this length: it loses its last items, or gets copies of `item` at its end.")
        .ports(ports![list, length: Int, item], &[]).search(&["array", "fill", "truncate", "grid"]),
    change("Lists", "list_reverse", Change::Reverse, "Turns the order of a list around.")
        .ports(LIST, &[]).search(&["array", "flip", "backwards"]),
    change("Lists", "list_sort", Change::Sort,
        "Sorts a list by `key`, which is asked for each `item`, or else by the items. Equal ones keep their order.")
        .ports(ports![list, key, descending: Bool], ports![item, index: Int]).search(&["array", "order", "rank"]),

    visit("Lists", "list_filter", Visit::Filter, "The items for which `condition` holds. It is asked for each `item`.")
        .ports(ports![list, condition: Bool], ports![result, item, index: Int]).search(&["array", "where", "keep"]),
    visit("Lists", "list_find", Visit::Find,
        "Asks `condition` for one `item` after another, and goes on at `found` with the first for which it holds.")
        .ports(ports![list, condition: Bool], ports![item, index: Int]).flows(&["found", "missing"])
        .search(&["array", "search", "any"]),
    visit("Lists", "list_transform", Visit::Transform, "A list of what `value` is for each `item`.")
        .ports(ports![list, value], ports![result, item, index: Int]).search(&["array", "map", "convert"]),

    visit("Random", "random_pick", Visit::Pick, "Rolls one item of a list.")
        .ports(LIST, ports![item, index: Int]).search(&["array", "choose", "any", "draw"]),
    change("Random", "list_shuffle", Change::Shuffle, "Puts the items of a list into a random order.")
        .ports(LIST, &[]).search(&["array", "mix", "deck"]),

    read("Maps", "map_length", Read::Length, "How many keys a map has.")
        .ports(MAP, ports![result: Int]).search(&["dictionary", "size", "count"]),
    read("Maps", "map_get", Read::MapGet, "The value at a key.")
        .ports(ports![map, key], ports![value]).search(&["dictionary", "look up"]),
    read("Maps", "map_get_or", Read::MapGetOr, "The value at a key, or `fallback` if the map lacks the key.")
        .ports(ports![map, key, fallback], ports![value]).search(&["dictionary", "look up", "default"]),
    read("Maps", "map_has", Read::MapHas, "Whether a map has a key.")
        .ports(ports![map, key], ports![result: Bool]).search(&["dictionary", "contains"]),
    read("Maps", "map_keys", Read::MapKeys, "A list of a map's keys, in the order in which they were added.")
        .ports(MAP, ports![result]).search(&["dictionary"]),
    read("Maps", "map_values", Read::MapValues, "A list of a map's values, in the order of their keys.")
        .ports(MAP, ports![result]).search(&["dictionary"]),
    change("Maps", "map_set", Change::MapSet, "Gives a key a value. A new key comes last.")
        .ports(ports![map, key, value], &[]).search(&["dictionary", "add", "insert", "put"]),
    change("Maps", "map_remove", Change::MapRemove, "Takes out a key with its value, if the map has it.")
        .ports(ports![map, key], ports![removed: Bool]).search(&["dictionary", "delete", "erase"]),
    change("Maps", "map_clear", Change::Clear, "Takes all keys out of a map.")
        .ports(MAP, &[]).search(&["dictionary", "empty"]),
];
