//! Nodes that take several types: choosing the first signature that their open inputs fit.

use smallvec::SmallVec;
use spindle_formats::Type;
use spindle_formats::nodes::Signature;

use super::given::Given;
use super::{CheckedNode, Checker, Meaning};

impl<'a> Checker<'a, '_> {
    /// The index of the first of some lists of input types that fits. Gives none after reporting why, or where the cause
    /// has been reported elsewhere.
    pub(super) fn first_fit<'t>(
        &mut self,
        node: &CheckedNode,
        candidates: impl Iterator<Item = &'t [Type]> + Clone,
        given: &[Given],
    ) -> Option<usize> {
        let open: SmallVec<[usize; 4]> = (0..given.len()).filter(|&input| node.inputs[input].generic).collect();
        if open.iter().any(|&input| matches!(given[input], Given::Unknown)) {
            return None;
        }
        let fits = |types: &[Type], input: usize| given[input].fits(&types[input]);
        let found = candidates.clone().position(|types| open.iter().all(|&input| fits(types, input)));
        if found.is_none() {
            let odd = open.iter().find(|&&input| !candidates.clone().any(|types| fits(types, input)));
            let list = |name: &dyn Fn(usize) -> String| Vec::from_iter(open.iter().map(|&it| name(it))).join(" and ");
            let takes: Vec<_> = candidates.map(|types| list(&|input| types[input].to_string())).collect();
            let cause = format!("`{}` cannot take {}", node.document.kind, list(&|input| given[input].describe()));
            let error = self.at_input(node, *odd.or(open.last())?, cause);
            self.problems.push(error.help(format!("it takes {}", takes.join(", or "))));
        }
        found
    }

    /// Gives an engine node the types and defaults of one of its signatures.
    pub(super) fn choose_signature(
        &mut self,
        node: &mut CheckedNode<'a>,
        signatures: &'a [Signature],
        given: &mut [Given<'a>],
    ) {
        let Some(index) = self.first_fit(node, signatures.iter().map(|it| &it.inputs[..]), given) else { return };
        let chosen = &signatures[index];
        for (port, (input, given)) in node.inputs.iter_mut().zip(given).enumerate() {
            (input.ty, input.default) = (Some(chosen.inputs[port].clone()), chosen.defaults[port].as_ref());
            if let (Given::Nothing, Some(default)) = (&*given, input.default) {
                *given = Given::Written(default);
            }
        }
        node.outputs.iter_mut().zip(&chosen.outputs).for_each(|(output, ty)| output.ty = Some(ty.clone()));
        if let Meaning::Call { signature, .. } = &mut node.meaning {
            *signature = Some(chosen);
        }
    }
}
