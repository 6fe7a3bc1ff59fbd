//! What a pack knows of its variables' types, so that their values can outlive a scene or a run.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::pack_validation::require;
use crate::types::{Constant, DEEPEST_TYPE, Type};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    /// Each holds only earlier ones, by their index.
    pub shapes: Vec<Shape>,
    pub shared: Vec<Entry>,
    /// For each graph of the program, its stored variables.
    pub graphs: Vec<Vec<Entry>>,
    pub machines: Vec<MachineEntry>,
}

/// A type, as far as a saved value depends on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Bool,
    Int,
    Float,
    Text,
    Vec2,
    Color,
    Object,
    Enum(Vec<String>),
    /// A row of a table. It holds those that saves call otherwise: each one's id, and that name.
    Row(Vec<[String; 2]>),
    List(u32),
    Map([u32; 2]),
    /// Each field's id, shape and declared value.
    Record(Vec<(String, u32, Constant)>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// As saves name it: `game.score`.
    pub id: String,
    /// Its first column or shared slot.
    pub slot: u16,
    pub shape: u32,
    pub lifetime: Lifetime,
    /// Whether restoring a checkpoint leaves it as it is.
    pub keep_on_restore: bool,
}

/// A state machine, for those who show its state or change its definition while it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MachineEntry {
    pub id: String,
    /// The index of its graph, unless it is global.
    pub graph: Option<u16>,
    /// The column or shared slot of its first [`Cell`](crate::machines::Cell).
    pub first: u16,
    pub states: Vec<String>,
}

/// What a variable's value lasts through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lifetime {
    Run,
    /// It is part of a saved game.
    Saved,
    /// It is the player's, whatever game they load.
    Setting,
}

impl Catalog {
    /// The index of a type's shape. `known` has those of the types that have been added.
    pub fn add_shape(&mut self, ty: &Type, known: &mut HashMap<Type, u32>) -> u32 {
        if let Some(&index) = known.get(ty) {
            return index;
        }
        let mut add = |ty| self.add_shape(ty, known);
        let shape = match ty {
            Type::Bool => Shape::Bool,
            Type::Int => Shape::Int,
            Type::Float => Shape::Float,
            Type::Text | Type::Asset(_) | Type::Choice(_) => Shape::Text,
            Type::Row(_) => Shape::Row(Vec::new()),
            Type::Vec2 => Shape::Vec2,
            Type::Color => Shape::Color,
            Type::Object => Shape::Object,
            Type::Enum(it) => Shape::Enum(it.values.iter().cloned().collect()),
            Type::List(item) => Shape::List(add(item)),
            Type::Map(pair) => Shape::Map(pair.each_ref().map(add)),
            Type::Record(it) => {
                Shape::Record(it.fields.iter().map(|it| (it.id.clone(), add(&it.ty), it.value.clone())).collect())
            }
        };
        self.shapes.push(shape);
        *known.entry(ty.clone()).or_insert(self.shapes.len() as u32 - 1)
    }

    /// Whether an entry's slots are of its shape is seen where they are read or written.
    pub(crate) fn validate(&self, graphs: usize) -> Result<(), String> {
        let mut depths = Vec::with_capacity(self.shapes.len());
        for shape in &self.shapes {
            let parts = match shape {
                Shape::List(item) => vec![*item],
                Shape::Map(pair) => pair.into(),
                Shape::Record(fields) => fields.iter().map(|&(_, shape, _)| shape).collect(),
                _ => Vec::new(),
            };
            let depth = parts.iter().try_fold(0, |most, &part| Some(most.max(depths.get(part as usize)? + 1)));
            depths.push(depth.filter(|&depth| depth <= DEEPEST_TYPE).ok_or("a variable's type is too deep")?);
        }
        let mut entries = self.graphs.iter().flatten().chain(&self.shared);
        let all_have_one = entries.all(|entry| (entry.shape as usize) < self.shapes.len());
        require(all_have_one && self.graphs.len() == graphs, "a variable has no type")
    }
}
