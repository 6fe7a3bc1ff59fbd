//! How types are spelled: `int`, `list<vec2>`, `map<text, item>`, `row<cards>`.

use std::fmt;

use super::{AssetKind, Type, Types};
use crate::Word;
use crate::diagnostic::{Diagnostic, Place};

/// How many lists, maps and records may lie in each other. All code that walks a [`Type`] recurses, and relies on this.
pub const DEEPEST_TYPE: usize = 16;

/// The words that take other words in angle brackets, each with an example.
const GENERIC: &[(&str, &str)] = &[("list", "list<int>"), ("map", "map<text, int>"), ("row", "row<cards>")];

/// Why a spelling gives no type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypeMistake<'a> {
    Unknown(&'a str),
    UnknownTable(&'a str),
    /// It names a record or an enum whose own declaration has a mistake.
    Broken(&'a str),
    /// The brackets or commas are wrong. It holds an example of how they are right.
    Misspelled(&'static str),
    TooDeep,
}

impl Type {
    /// The built-in types that are one word, and that a variable can be declared with.
    pub const DECLARABLE: &[Type] = &[
        Self::Bool,
        Self::Int,
        Self::Float,
        Self::Text,
        Self::Vec2,
        Self::Color,
        Self::Object,
        Self::Asset(AssetKind::Scene),
        Self::Asset(AssetKind::Object),
        Self::Asset(AssetKind::Image),
        Self::Asset(AssetKind::Sound),
        Self::Asset(AssetKind::Font),
        Self::Asset(AssetKind::Animation),
        Self::Asset(AssetKind::Group),
        Self::Asset(AssetKind::Layer),
        Self::Asset(AssetKind::TileSet),
        Self::Asset(AssetKind::TileMap),
        Self::Asset(AssetKind::Action),
        Self::Choice(&crate::schema::TRANSITION),
        Self::Choice(&crate::schema::CHANNEL),
        crate::animation::Easing::TYPE,
    ];

    /// Whether its values name something, and are texts during a run.
    pub fn is_id(&self) -> bool {
        matches!(self, Self::Asset(_) | Self::Row(_))
    }

    /// The word that its spelling begins with.
    pub fn word(&self) -> &str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Text => "text",
            Self::Vec2 => "vec2",
            Self::Color => "color",
            Self::Object => "object",
            Self::Asset(AssetKind::Scene) => "scene",
            Self::Asset(AssetKind::Object) => "asset",
            Self::Asset(AssetKind::Image) => "image",
            Self::Asset(AssetKind::Sound) => "sound",
            Self::Asset(AssetKind::Font) => "font",
            Self::Asset(AssetKind::Animation) => "animation",
            Self::Asset(AssetKind::Group) => "group",
            Self::Asset(AssetKind::Layer) => "layer",
            Self::Asset(AssetKind::TileSet) => "tile_set",
            Self::Asset(AssetKind::TileMap) => "tile_map",
            Self::Asset(AssetKind::Action) => "action",
            Self::Choice(choices) => choices.name,
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Row(_) => "row",
            Self::Record(record) => &record.id,
            Self::Enum(enumeration) => &enumeration.id,
        }
    }

    /// The words that no record or enum can have as its id.
    pub(crate) fn built_in_words() -> impl Iterator<Item = &'static str> {
        Self::DECLARABLE.iter().map(Self::word).chain(GENERIC.iter().map(|&(word, _)| word))
    }

    pub(super) fn built_in(word: &str) -> Option<Self> {
        Self::DECLARABLE.iter().find(|ty| ty.word() == word).cloned()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(item) => write!(f, "list<{item}>"),
            Self::Map(pair) => write!(f, "map<{}, {}>", pair[0], pair[1]),
            Self::Row(table) => write!(f, "row<{table}>"),
            _ => f.write_str(self.word()),
        }
    }
}

impl Types<'_> {
    pub fn parse<'s>(&self, spelling: &'s str) -> Result<Type, TypeMistake<'s>> {
        let mut rest = spelling;
        let ty = self.next_type(&mut rest, 0)?;
        match () {
            () if !rest.trim().is_empty() => Err(TypeMistake::Misspelled("map<text, list<int>>")),
            () if ty.depth() > DEEPEST_TYPE => Err(TypeMistake::TooDeep),
            () => Ok(ty),
        }
    }

    /// Like [`Self::parse`], and reports a mistake that has not been reported elsewhere.
    pub fn resolve(&self, spelling: &str, place: impl Fn() -> Place, problems: &mut Vec<Diagnostic>) -> Option<Type> {
        self.parse(spelling).map_err(|mistake| problems.extend(self.explain(mistake, spelling, place()))).ok()
    }

    fn explain(&self, mistake: TypeMistake, spelling: &str, place: Place) -> Option<Diagnostic> {
        Some(match mistake {
            TypeMistake::Unknown(word) => {
                let words: Vec<_> = Type::DECLARABLE.iter().map(Type::word).collect();
                let others = "list<…>, map<…, …>, row<…>, and the project's records and enums";
                let error = place.error(format!("there is no type `{word}`"));
                let known = words.iter().copied().chain(self.named.keys().copied());
                error.help(format!("the types are {}, {others}", words.join(", "))).suggest(word, known)
            }
            TypeMistake::UnknownTable(id) => {
                place.error(format!("there is no table `{id}`")).suggest(id, self.tables.keys().copied())
            }
            TypeMistake::Broken(_) => return None,
            TypeMistake::Misspelled(example) => {
                place.error(format!("`{spelling}` is no type")).help(format!("write it as in `{example}`"))
            }
            TypeMistake::TooDeep => place.error(Self::too_deep()),
        })
    }

    pub fn too_deep() -> String {
        format!("lists, maps and records can lie {DEEPEST_TYPE} deep in each other at most")
    }

    /// Takes one type from the start of `rest`, which lies in `depth` pairs of brackets.
    fn next_type<'s>(&self, rest: &mut &'s str, depth: usize) -> Result<Type, TypeMistake<'s>> {
        let word = next_word(rest);
        let Some(&(_, example)) = GENERIC.iter().find(|&&(generic, _)| generic == word) else {
            return match (Type::built_in(word), self.named.get(word)) {
                (Some(ty), _) => Ok(ty),
                (_, Some(ty)) => ty.clone().ok_or(TypeMistake::Broken(word)),
                _ if word.is_empty() && depth > 0 => Err(TypeMistake::Misspelled("list<int>")),
                _ => Err(TypeMistake::Unknown(word)),
            };
        };
        if depth > DEEPEST_TYPE {
            return Err(TypeMistake::TooDeep);
        }
        let skip = |rest: &mut &'s str, mark| {
            rest.trim_start().strip_prefix(mark).map(|after| *rest = after).ok_or(TypeMistake::Misspelled(example))
        };
        skip(rest, '<')?;
        let ty = match word {
            "list" => Type::list(self.next_type(rest, depth + 1)?),
            "map" => {
                let key = self.next_type(rest, depth + 1)?;
                skip(rest, ',')?;
                Type::map(key, self.next_type(rest, depth + 1)?)
            }
            _ => match next_word(rest) {
                table if self.tables.contains_key(table) => Type::Row(table.into()),
                table => return Err(TypeMistake::UnknownTable(table)),
            },
        };
        skip(rest, '>').map(|()| ty)
    }
}

fn next_word<'s>(rest: &mut &'s str) -> &'s str {
    let word;
    (word, *rest) = rest.split_at(rest.find(['<', '>', ',']).unwrap_or(rest.len()));
    word.trim()
}
