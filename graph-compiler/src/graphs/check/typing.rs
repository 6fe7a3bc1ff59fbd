//! The order in which nodes get their types.
//!
//! A node's generic ports get theirs after those that its generic inputs are wired to. A flow node about a collection
//! takes two steps, because its other inputs may be wired from its own `item`, whose type follows from the collection
//! alone. An input whose type is fixed waits for nothing, and is checked last if its wire had no type at first.

use super::detours::see_through;
use super::given::Given;
use super::made_lists::OpenLists;
use super::{CheckedNode, Checker, NodeId, Source};
use crate::graphs::language::{CollectionWord, Visit};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Types the collection, and the ports that follow from it.
    Collection,
    Whole,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Ahead,
    Open,
    Done,
}

impl CheckedNode<'_> {
    fn has_two_stages(&self) -> bool {
        matches!(self.collection_word(), Some(CollectionWord::Change(_) | CollectionWord::Visit(_)))
    }

    /// The stage after which an output has its type.
    fn stage_of(&self, output: usize) -> Stage {
        let transforms = self.collection_word() == Some(CollectionWord::Visit(Visit::Transform));
        if self.has_two_stages() && !(transforms && output == 0) { Stage::Collection } else { Stage::Whole }
    }
}

impl<'a> Checker<'a, '_> {
    /// Gives every port its type, and checks every input against its own.
    /// `order` has all nodes, each after the pure ones that it takes values from.
    pub(super) fn infer_all(&mut self, nodes: &mut Vec<CheckedNode<'a>>, order: &[NodeId], rare: &[NodeId]) {
        let mut lists = OpenLists::find(nodes, order, rare);
        let mut states = vec![[State::Ahead; 2]; nodes.len()];
        let (mut path, mut late) = (Vec::new(), Vec::new());
        let begin = |path: &mut Vec<_>, states: &mut [[State; 2]], node: NodeId, stage: Stage| {
            if states[node][stage as usize] == State::Ahead {
                states[node][stage as usize] = State::Open;
                path.push((node, stage, 0));
            }
        };
        for &root in order {
            begin(&mut path, &mut states, root, Stage::Whole);
            while let Some(&(node, stage, input)) = path.last() {
                let first_stage = states[node][Stage::Collection as usize];
                if stage == Stage::Whole && first_stage == State::Ahead && nodes[node].has_two_stages() {
                    begin(&mut path, &mut states, node, Stage::Collection);
                    continue;
                }
                path.pop();
                if input == if stage == Stage::Whole { nodes[node].inputs.len() } else { 1 } {
                    match stage {
                        Stage::Collection => self.infer_collection(nodes, node),
                        Stage::Whole if nodes[node].is_open_list() => self.put_off(nodes, node, &mut lists),
                        Stage::Whole => self.infer_past_detours(nodes, node),
                    }
                    states[node][stage as usize] = State::Done;
                    continue;
                }
                path.push((node, stage, input + 1));
                let Source::Wire { node: far, output } = nodes[node].inputs[input].source else { continue };
                let needed = nodes[far].stage_of(output);
                // A hidden node has had its turn.
                match states.get(far).map_or(State::Done, |stages| stages[needed as usize]) {
                    State::Done => {}
                    _ if nodes[far].outputs[output].ty.is_some() => {}
                    _ if !nodes[node].inputs[input].generic && !nodes[far].is_open_list() => late.push((node, input)),
                    // Its collection waits for this very node, which can only be the `result` of a `list_transform`.
                    State::Ahead if states[far][Stage::Collection as usize] == State::Open => {
                        self.cut(nodes, node, input)
                    }
                    State::Ahead => begin(&mut path, &mut states, far, needed),
                    State::Open => self.cut(nodes, node, input),
                }
            }
        }
        self.close_lists(nodes, lists);
        for (node, input) in late {
            let is_cut = !see_through(nodes, node, input..input + 1).is_empty();
            let given = Given::at(nodes, node, input);
            self.settle(&mut nodes[node], input, &given);
            if is_cut {
                nodes[node].inputs[input].mean_none_for_self();
            }
        }
    }

    fn cut(&mut self, nodes: &mut [CheckedNode], node: NodeId, input: usize) {
        let error = self.at_input(&nodes[node], input, "the type of this wire depends on itself".into());
        self.problems.push(error.help("keep the value in a variable, whose type is declared"));
        nodes[node].inputs[input].source = Source::Loose;
    }
}
