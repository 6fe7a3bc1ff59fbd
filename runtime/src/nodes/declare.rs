//! Declaring nodes.
//!
//! A node's body gets nothing but the parts of the run that it names, so its effects cannot be understated. One that
//! takes a part mutably, or has no output, is a flow node. One that only reads can be called for the lanes of a block.

use spindle_vm::{Binding, Effects, InstanceKey};

/// A field of [`State`](crate::state::State) that a node can ask for, by that field's name.
pub(crate) trait Part {
    const EFFECTS: Effects;
}

pub(crate) trait Access {
    const BINDING: Binding;
}

impl<T: Part> Access for &T {
    const BINDING: Binding = Binding { reads: T::EFFECTS, writes: Effects::NONE };
}

impl<T: Part> Access for &mut T {
    const BINDING: Binding = Binding { reads: T::EFFECTS, writes: T::EFFECTS };
}

/// The behavior whose flow has come to the node.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Caller {
    pub instance: InstanceKey,
}

/// A port's name from its identifier, which is a raw one for names such as `loop`.
pub(crate) fn port_name(identifier: &'static str) -> &'static str {
    identifier.trim_start_matches("r#")
}

/// Declares a module's nodes, as its function `nodes`.
///
/// ```text
/// /// What it does.
/// #[search("other", "words")]
/// fn name(part: &Part, other: &mut Other; input: Type, another: Type = default) -> (output: Type) { Ok(output) }
/// ```
///
/// A last output of the type [`Signal`](super::Signal) is no port, but makes the flow wait. A first input of the type
/// `Property` is a setting, and gives its type to a [`PropertyValue`](super::PropertyValue).
///
/// `#[mark(…)]` after the search words gives it a [`Mark`](spindle_formats::nodes::Mark).
///
/// `fn name<T: Trait = i64 | f64>(…)` declares a node for each of these types, of which a graph gets the first that fits.
macro_rules! nodes {
    (@each $declare:ident) => { [$declare()] };
    (@each $declare:ident $($case:ty),+) => { [$($declare::<$case>()),+] };
    (
        category $category:literal;
        $(
            $(#[doc = $doc:literal])+
            #[search($($word:literal),*)]
            $(#[mark($mark:ident)])?
            fn $name:ident $(<$open:ident: $bound:ident = $($case:ty)|+>)?
            ($($part:ident: $access:ty),*; $($input:ident: $ty:ty $(= $default:expr)?),*)
            $(-> ($($output:ident: $gives:ty),+))? $body:block
        )+
    ) => {
        pub(crate) fn nodes() -> Vec<$crate::nodes::Declaration> {
            use spindle_formats::nodes::{Lowering, NodeSpec, PortSpec};
            #[allow(unused_imports)]
            use $crate::nodes::{Access, Body, Declaration, FromSlots, Reader, ToSlots, Writer, port_name};
            let mut declarations = Vec::new();
            $({
                #[allow(unused_parens, clippy::too_many_arguments)]
                fn body$(<$open: $bound>)?($($part: $access,)* $($input: $ty),*)
                -> Result<($($($gives),+)?), spindle_vm::Trouble> $body

                #[allow(unused_parens, unused_variables, unused_mut, clippy::let_unit_value)]
                fn call$(<$open: $bound>)?(state: &mut $crate::state::State, call: &mut spindle_vm::Call)
                -> Result<(), spindle_vm::Trouble> {
                    let mut reader = Reader::new(&call.inputs, &state.heap, &state.game);
                    $(let $input = FromSlots::read(&mut reader);)*
                    let ($($($output),+)?) = body$(::<$open>)?($(&mut state.$part,)* $($input),*)?;
                    let mut writer = Writer::new(&mut call.outputs, &mut state.heap, &state.draft);
                    $($(ToSlots::write($output, &mut writer);)+)?
                    writer.outcome
                }

                fn declare$(<$open: $bound>)?() -> Declaration {
                    let binding = spindle_vm::Binding::default() $(| <$access>::BINDING)*;
                    let outputs: &[(&str, Option<spindle_formats::Type>)] =
                        &[$($((stringify!($output), <$gives as ToSlots>::ty())),+)?];
                    let waits = outputs.last().is_some_and(|(_, ty)| ty.is_none());
                    let is_pure = binding.writes == spindle_vm::Effects::NONE && !waits && !outputs.is_empty();
                    let spec = NodeSpec {
                        kind: stringify!($name),
                        doc: concat!($($doc),+).trim(),
                        category: $category,
                        search: &[$($word),*],
                        settings: Vec::new(),
                        inputs: vec![$(PortSpec {
                            name: port_name(stringify!($input)),
                            ty: <$ty as FromSlots>::ty(),
                            default: None $(.or(Some($default.into())))?,
                        }),*],
                        outputs: (outputs.iter().filter(|(_, ty)| ty.is_some()))
                            .map(|(name, ty)| PortSpec { name: port_name(name), ty: ty.clone(), default: None })
                            .collect(),
                        entries: &[],
                        flows: if is_pure { &[] } else { &["out"] },
                        lowering: if waits { Lowering::WaitingCall } else { Lowering::Call },
                        knows_caller: binding.reads.meets(spindle_vm::Effects::CALLER),
                        mark: None $(.or(Some(spindle_formats::nodes::Mark::$mark)))?,
                        signatures: Vec::new(),
                    };
                    Declaration { spec, function: Some((binding, Body::Node(call$(::<$open>)?, None))) }
                }
                declarations.extend($crate::nodes::nodes!(@each declare $($($case),+)?));
            })+
            declarations
        }
    };
}
pub(crate) use nodes;

/// Declares a module's event nodes, as its function `events`. Each flow output hears the event `name.output`.
///
/// ```text
/// /// When it runs.
/// #[search("other", "words")]
/// name(topic: Type) [output, another] -> (argument: Type);
/// ```
macro_rules! events {
    (
        category $category:literal;
        $(
            $(#[doc = $doc:literal])+
            #[search($($word:literal),*)]
            $name:ident $(($topic:ident: $ty:ty))? [$($flow:ident),+] $(-> ($($output:ident: $gives:ty),+))?;
        )+
    ) => {
        pub(crate) fn events() -> Vec<$crate::nodes::Declaration> {
            use spindle_formats::nodes as specs;
            vec![$({
                let spec = specs::NodeSpec {
                    kind: stringify!($name),
                    doc: concat!($($doc),+).trim(),
                    category: $category,
                    search: &[$($word),*],
                    settings: vec![$(specs::SettingSpec {
                        name: stringify!($topic),
                        kind: specs::SettingKind::Value(
                            <$ty as $crate::nodes::FromSlots>::ty().unwrap_or(spindle_formats::Type::Text),
                        ),
                    })?],
                    inputs: Vec::new(),
                    outputs: vec![$($(specs::PortSpec {
                        name: stringify!($output),
                        ty: <$gives as $crate::nodes::ToSlots>::ty(),
                        default: None,
                    }),+)?],
                    flows: &[$(stringify!($flow)),+],
                    entries: &[],
                    lowering: specs::Lowering::Event,
                    knows_caller: false,
                    mark: None,
                    signatures: Vec::new(),
                };
                $crate::nodes::Declaration { spec, function: None }
            }),+]
        }
    };
}
pub(crate) use events;
