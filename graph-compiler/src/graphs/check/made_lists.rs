//! The ports and the type of a `make_list`.
//!
//! This is the one place where a type goes against a wire. A list with no `item` setting and only one reader is like
//! a written value: it takes the type that the reader wants, so that ints become floats, and words an enum's values.

use std::sync::LazyLock;

use spindle_formats::types::DEEPEST_TYPE;
use spindle_formats::{Type, Types};

use super::detours::see_through;
use super::given::{Given, common_type};
use super::resolve::{input, output};
use super::{CheckedNode, Checker, Meaning, NodeId, Source};
use crate::graphs::language::{CollectionWord, Construct};

/// The most items that one node can make a list of.
const MOST_ITEMS: usize = 256;

static NUMBERS: LazyLock<Vec<String>> = LazyLock::new(|| (0..MOST_ITEMS).map(|number| number.to_string()).collect());

const MAKE_LIST: Construct = Construct::Collection(CollectionWord::MakeList);

/// The lists that wait for their readers. In a graph without any, all is empty.
#[derive(Default)]
pub(super) struct OpenLists {
    /// By node.
    uses: Vec<Use>,
    /// Each after those that are its items.
    put_off: Vec<NodeId>,
}

#[derive(Clone, Copy, Default)]
struct Use {
    wires: usize,
    /// The node and input at the end of one of them.
    reader: (NodeId, usize),
    /// How many open lists lie in each other here.
    depth: usize,
}

impl OpenLists {
    pub(super) fn find(nodes: &mut [CheckedNode], order: &[NodeId], rare: &[NodeId]) -> Self {
        let is_untyped = |node: &CheckedNode| {
            node.collection_word() == Some(CollectionWord::MakeList) && node.outputs[0].generic && !node.disabled
        };
        if !rare.iter().any(|&node| is_untyped(&nodes[node])) {
            return Self::default();
        }
        let mut uses = vec![Use::default(); nodes.len()];
        let is_reroute =
            |node: &CheckedNode| matches!(node.meaning, Meaning::Plain(Construct::Reroute)) && !node.disabled;
        for &reader in order {
            for index in 0..nodes[reader].inputs.len() {
                let Source::Wire { node: mut far, .. } = nodes[reader].inputs[index].source else { continue };
                if is_reroute(&nodes[far])
                    && let Source::Wire { node, output } = nodes[far].inputs[0].source
                {
                    (far, nodes[reader].inputs[index].source) = (node, Source::Wire { node, output });
                }
                let wires = match nodes[reader].meaning {
                    _ if is_reroute(&nodes[reader]) => continue,
                    // It may use the input in several places.
                    Meaning::Expression(_) => 2,
                    _ => 1,
                };
                uses[far] = Use { wires: uses[far].wires + wires, reader: (reader, index), depth: 0 };
            }
        }
        for (node, _) in nodes.iter_mut().zip(&uses).filter(|(node, used)| is_untyped(node) && used.wires == 1) {
            node.meaning = Meaning::Plain(Construct::Collection(CollectionWord::OpenList));
        }
        Self { uses, put_off: Vec::new() }
    }
}

impl CheckedNode<'_> {
    /// How many inputs of a `make_list` are items. The last may only be there to put the next wire on.
    pub(in crate::graphs) fn item_count(&self) -> usize {
        let is_given = |name: &str| self.document.from.contains_key(name) || self.document.with.contains_key(name);
        self.inputs.len() - usize::from(self.inputs.last().is_some_and(|last| !is_given(last.name)))
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn made_list(&mut self, node: &mut CheckedNode<'a>) -> Option<()> {
        let place = self.place(node.id).key("item");
        let item = match self.text_setting(node, "item")?.filter(|spelling| !spelling.is_empty()) {
            Some(spelling) => Some(self.symbols.types.resolve(spelling, || place.clone(), self.problems)?),
            None => None,
        };
        let ports = node.document.from.keys().chain(node.document.with.keys());
        let count = ports.filter_map(|port| port.parse::<u32>().ok()).map(|it| it as usize + 1).max().unwrap_or(0);
        if count > MOST_ITEMS {
            let error = self.place(node.id).error(format!("a `make_list` can have {MOST_ITEMS} items at most"));
            return self.or_report(Err(error.help("join several with `list_concat`, or write the list as one value")));
        }
        node.inputs.extend(NUMBERS.iter().take(count + 1).map(|name| input(name, item.clone())));
        if let Some(item) = item {
            node.outputs[0] = output("result", Some(self.list_of(node, item)?));
        }
        Some(())
    }

    /// The type of a list of these, or none after reporting that it is too deep.
    pub(super) fn list_of(&mut self, node: &CheckedNode, item: Type) -> Option<Type> {
        let list = Some(Type::list(item)).filter(|list| list.depth() <= DEEPEST_TYPE);
        self.or_report(list.ok_or_else(|| self.place(node.id).error(Types::too_deep())))
    }

    /// Types the ports of a `make_list` by what they are given, unless its setting or its reader has done that.
    pub(super) fn infer_made_list(&mut self, node: &mut CheckedNode, given: &[Given]) {
        if node.outputs[0].ty.is_some() || given.iter().any(Given::is_unknown) {
            return;
        }
        let Some(item) = common_type(given) else {
            let first = given.iter().find_map(Given::own_type);
            let odd = given.iter().position(|item| first.as_ref().is_none_or(|ty| !item.fits(ty))).unwrap_or(0);
            let cause = match first {
                Some(first) => format!("the items must be of one type, not {first} and {}", given[odd].describe()),
                None => "the type of these items cannot be told from their values".to_owned(),
            };
            return self.problems.push(self.at_input(node, odd, cause).help("the setting `item` names the type"));
        };
        if let Some(list) = self.list_of(node, item) {
            give_type(node, list);
        }
    }

    pub(super) fn put_off(&mut self, nodes: &mut [CheckedNode<'a>], node: NodeId, lists: &mut OpenLists) {
        let inputs = 0..nodes[node].inputs.len();
        see_through(nodes, node, inputs);
        let depths = nodes[node].inputs.iter().map(|input| match input.source {
            Source::Wire { node, .. } => lists.uses.get(node).map_or(0, |used| used.depth),
            _ => 0,
        });
        let depth = 1 + depths.max().unwrap_or(0);
        if depth > DEEPEST_TYPE {
            nodes[node].meaning = Meaning::Plain(MAKE_LIST);
            return self.problems.push(self.place(nodes[node].id).error(Types::too_deep()));
        }
        lists.uses[node].depth = depth;
        lists.put_off.push(node);
    }

    pub(super) fn close_lists(&mut self, nodes: &mut [CheckedNode<'a>], lists: OpenLists) {
        for &node in lists.put_off.iter().rev() {
            let (reader, input) = lists.uses[node].reader;
            let wanted = nodes[reader].inputs[input].ty.clone().filter(|ty| matches!(ty, Type::List(_)));
            nodes[node].meaning = Meaning::Plain(MAKE_LIST);
            if let Some(list) = wanted.and_then(|list| self.list_of(&nodes[node], list.item_parts()[0].clone())) {
                give_type(&mut nodes[node], list);
            }
            self.infer(nodes, node);
            let given = Given::at(nodes, reader, input);
            self.settle(&mut nodes[reader], input, &given);
        }
    }
}

fn give_type(node: &mut CheckedNode, list: Type) {
    node.inputs.iter_mut().for_each(|input| input.ty = list.item_parts().first().cloned());
    node.outputs[0].ty = Some(list);
}
