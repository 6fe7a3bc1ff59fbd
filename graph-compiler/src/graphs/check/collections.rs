//! The types of the nodes about lists and maps, which follow from the collection at their first input.

use spindle_formats::{Type, Value};

use super::detours::see_through;
use super::given::{Given, common_type};
use super::{CheckedNode, Checker, Meaning, NodeId};
use crate::graphs::language::{Change, CollectionWord, Construct, Read, Visit};

impl<'a> Checker<'a, '_> {
    pub(super) fn collection_node(&mut self, word: CollectionWord, node: &mut CheckedNode<'a>) -> Option<Meaning<'a>> {
        match word {
            CollectionWord::MakeList => self.made_list(node)?,
            // It is about a list or a map, as its wire says. Until it has one, it offers both inputs.
            CollectionWord::Visit(Visit::ForEach) => {
                let document = node.document;
                let has = |port| document.from.contains_key(port) || document.with.contains_key(port);
                let lacks: &[_] = match (has("list"), has("map")) {
                    (true, _) => &["map", "key", "value"],
                    (false, true) => &["list", "item"],
                    (false, false) => &["key", "value"],
                };
                node.inputs.retain(|input| !lacks.contains(&input.name));
                node.outputs.retain(|output| !lacks.contains(&output.name));
            }
            _ => {}
        }
        Some(Meaning::Plain(Construct::Collection(word)))
    }

    /// The first stage of a flow node, which knows what its first input is given and nothing else.
    pub(super) fn infer_collection(&mut self, nodes: &mut [CheckedNode<'a>], node: NodeId) {
        see_through(nodes, node, 0..1);
        let given = Given::at(nodes, node, 0);
        self.type_ports(&mut nodes[node], &[given]);
    }

    pub(super) fn infer_collection_node(&mut self, word: CollectionWord, node: &mut CheckedNode, given: &[Given]) {
        match word {
            CollectionWord::MakeList | CollectionWord::OpenList => self.infer_made_list(node, given),
            CollectionWord::Read(_) => self.type_ports(node, given),
            CollectionWord::Change(Change::Sort) => {
                node.inputs[1].ty = self.per_item_type(node, &given[1]);
                if let Some(key) = node.inputs[1].ty.as_ref().filter(|key| !has_order(key)) {
                    let error = self.at_input(node, 1, format!("a list cannot be sorted by {key}"));
                    self.problems.push(error.help("wire `key` to a number or a text that follows from `item`"));
                }
            }
            CollectionWord::Visit(Visit::Transform) => {
                node.inputs[1].ty = self.per_item_type(node, &given[1]);
                node.outputs[0].ty = node.inputs[1].ty.clone().and_then(|value| self.list_of(node, value));
            }
            CollectionWord::Change(_) | CollectionWord::Visit(_) => {}
        }
    }

    /// The type of the second input, which can be any. If it is given nothing, that is the items'.
    fn per_item_type(&mut self, node: &CheckedNode, given: &Given) -> Option<Type> {
        match given {
            Given::Nothing => node.inputs[0].ty.as_ref().map(|list| list.item_parts()[0].clone()),
            Given::Written(_) => self.told(node, 1, given.own_type()),
            _ => given.own_type(),
        }
    }

    fn told(&mut self, node: &CheckedNode, input: usize, ty: Option<Type>) -> Option<Type> {
        self.or_report(ty.ok_or_else(|| {
            let error = self.at_input(node, input, "the type of this value cannot be told from what is in it".into());
            error.help("its items must be of one type; for records, declare a variable with this value")
        }))
    }

    /// Types the collection, and by their names the generic ports that follow from it.
    fn type_ports(&mut self, node: &mut CheckedNode, given: &[Given]) {
        let Some(collection) = self.collection_type(node, given) else { return };
        let parts = collection.item_parts();
        let (first, last) = (&parts[0], &parts[parts.len() - 1]);
        let word = node.collection_word();
        let is_per_item = matches!(word, Some(CollectionWord::Change(Change::Sort) | CollectionWord::Visit(_)));
        let ty = |port: &str| match (port, word) {
            ("item" | "key", _) => first.clone(),
            ("value" | "fallback", _) => last.clone(),
            ("result", Some(CollectionWord::Read(Read::MapKeys))) => Type::list(first.clone()),
            ("result", Some(CollectionWord::Read(Read::MapValues))) => Type::list(last.clone()),
            _ => collection.clone(),
        };
        for input in node.inputs.iter_mut().skip(1).filter(|input| input.generic) {
            if input.name == "map" {
                input.ty = Some(Type::map(Type::Text, Type::Int));
            } else if !is_per_item {
                // Beside a wired collection, a wire of another type would change nothing.
                (input.ty, input.generic) = (Some(ty(input.name)), !matches!(given[0], Given::Wire(_)));
            }
        }
        let skipped = usize::from(word == Some(CollectionWord::Visit(Visit::Transform)));
        for output in node.outputs.iter_mut().skip(skipped).filter(|output| output.generic) {
            output.ty = Some(ty(output.name));
        }
        node.inputs[0].ty = Some(collection);
    }

    /// The type of the first input. Unless that has a wire, what the others are given counts too.
    fn collection_type(&mut self, node: &CheckedNode, given: &[Given]) -> Option<Type> {
        let name = node.inputs[0].name;
        let beside =
            |port| node.inputs.iter().zip(given).find(|(input, _)| input.name == port).map(|(_, it)| it.clone());
        let ty = match (&given[0], name == "map") {
            (Given::Wire(ty @ Type::List(_)), false) | (Given::Wire(ty @ Type::Map(_)), true) => {
                return Some(ty.clone());
            }
            (wrong @ Given::Wire(_), _) | (wrong @ Given::Items(_), true) => {
                let kind = if name == "map" { "map" } else { "list" };
                let cause = format!("`{name}` takes a {kind}, but this wire carries {}", wrong.describe());
                return self.or_report(Err(self.at_input(node, 0, cause)));
            }
            (Given::Written(_) | Given::Nothing, _) if node.changes_place() => return None,
            _ if given.iter().any(Given::is_unknown) => return None,
            (list, false) => {
                let others = beside("item").into_iter().chain(beside("b").iter().flat_map(Given::items)).collect();
                let item = shared_type(list.items(), others);
                if item.is_none() && matches!(list, Given::Items(_)) {
                    return None;
                }
                item.map(Type::list)
            }
            (map, true) => {
                let pairs: Vec<_> = map.items().iter().map(Given::items).collect();
                let column = |index: usize| pairs.iter().filter_map(move |pair| pair.get(index).cloned());
                let table = if let Given::Written(Value::Table(table)) = map { Some(table) } else { None };
                let words: Vec<_> = table.iter().flat_map(|it| it.keys()).map(|key| key.as_str().into()).collect();
                let keys = column(0).chain(words.iter().map(Given::Written)).collect();
                let values = column(1).chain(table.iter().flat_map(|it| it.values()).map(Given::Written)).collect();
                let key = shared_type(keys, Vec::from_iter(beside("key")));
                key.zip(shared_type(values, Vec::from_iter(beside("fallback")))).map(|(key, it)| Type::map(key, it))
            }
        };
        self.told(node, 0, ty)
    }
}

/// The type of a collection's own items that suits the others too. If there is none, those have the mistake.
fn shared_type<'a>(mut own: Vec<Given<'a>>, others: Vec<Given<'a>>) -> Option<Type> {
    let count = own.len();
    own.extend(others);
    common_type(&own).or_else(|| common_type(&own[..count]))
}

/// Whether one value of this type can come before another. Of records, the first field that differs decides.
fn has_order(ty: &Type) -> bool {
    match ty {
        Type::Color | Type::Object | Type::List(_) | Type::Map(_) => false,
        Type::Record(record) => record.fields.iter().all(|field| has_order(&field.ty)),
        _ => true,
    }
}
