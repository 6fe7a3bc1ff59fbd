//! Declaring nodes.
//!
//! A node's body gets nothing but the parts of the run that it names, so its effects cannot be understated. One that
//! takes a part mutably, or has no output, is a flow node. One that only reads can be called for the lanes of a block.

use spindle_formats::nodes::{Lowering, Mark, NodeSpec, PortSpec, SettingKind, SettingSpec};
use spindle_formats::{Type, Value};
use spindle_vm::{Binding, Effects, InstanceKey};

use super::{Body, Declaration};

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

/// Lets the macro spell out a formula for every node. Only those of nodes without parts are kept.
pub(crate) fn no_part<T: Access>() -> T {
    unreachable!("a formula takes no part of the run")
}

type PortType = fn() -> Option<Type>;
type PortDefault = fn() -> Option<Value>;

/// What the macros have read of a node. It is a constant, so hundreds of them take no code in a shipped game.
pub(crate) struct Outline {
    pub kind: &'static str,
    pub doc: &'static str,
    pub category: &'static str,
    pub search: &'static [&'static str],
    /// Those of an event are its settings.
    pub inputs: &'static [(&'static str, PortType, PortDefault)],
    pub outputs: &'static [(&'static str, PortType)],
}

impl Outline {
    #[inline(never)]
    pub(crate) fn function(&self, binding: Binding, body: Body, mark: Option<Mark>) -> Declaration {
        let waits = self.outputs.last().is_some_and(|(_, ty)| ty().is_none());
        let is_pure = binding.writes == Effects::NONE && !waits && !self.outputs.is_empty();
        let spec = NodeSpec {
            inputs: self.inputs.iter().map(|&(name, ty, default)| port(name, ty(), default())).collect(),
            flows: if is_pure { &[] } else { &["out"] },
            knows_caller: binding.reads.meets(Effects::CALLER),
            mark,
            ..self.spec(if waits { Lowering::WaitingCall } else { Lowering::Call })
        };
        Declaration { spec, function: Some((binding, body)) }
    }

    #[inline(never)]
    pub(crate) fn event(&self, flows: &'static [&'static str]) -> Declaration {
        let setting = |&(name, ty, _): &(_, PortType, _)| SettingSpec {
            name,
            kind: SettingKind::Value(ty().unwrap_or(Type::Text)),
        };
        let settings = self.inputs.iter().map(setting).collect();
        Declaration { spec: NodeSpec { settings, flows, ..self.spec(Lowering::Event) }, function: None }
    }

    fn spec(&self, lowering: Lowering) -> NodeSpec {
        NodeSpec {
            kind: self.kind,
            doc: self.doc.trim(),
            category: self.category,
            search: self.search,
            settings: Vec::new(),
            inputs: Vec::new(),
            outputs: self.outputs.iter().filter_map(|&(name, ty)| Some(port(name, Some(ty()?), None))).collect(),
            entries: &[],
            flows: &[],
            lowering,
            knows_caller: false,
            mark: None,
            signatures: Vec::new(),
        }
    }
}

/// The identifier is a raw one for names such as `loop`.
fn port(identifier: &'static str, ty: Option<Type>, default: Option<Value>) -> PortSpec {
    PortSpec { name: identifier.trim_start_matches("r#"), ty, default }
}

/// Declares a module's nodes, as its function `nodes`.
///
/// ```text
/// /// What it does.
/// #[search("other", "words")]
/// fn name(part: &Part, other: &mut Other; input: Type, another: Type = default) -> (output: Type) { Ok(output) }
/// ```
///
/// A node without parts, texts or lists is a [`Formula`](spindle_vm::Formula), and so must always give `Ok`.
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
            #[allow(unused_imports)]
            use $crate::nodes::{Access, Body, Declaration, FromSlots, Outline, Places, Reader, ToSlots, Writer};
            let mut declarations = Vec::new();
            $({
                #[allow(unused_parens, clippy::too_many_arguments)]
                #[inline]
                fn body$(<$open: $bound>)?($($part: $access,)* $($input: $ty),*)
                -> Result<($($($gives),+)?), spindle_vm::Trouble> $body

                #[allow(unused_parens, unused_variables, unused_mut, clippy::let_unit_value)]
                fn in_run$(<$open: $bound>)?(state: &mut $crate::state::State, call: &mut spindle_vm::Call)
                -> Result<(), spindle_vm::Trouble> {
                    let mut reader = Reader::new(&call.inputs, &state.heap, &state.game);
                    $(let $input = FromSlots::read(&mut reader);)*
                    let ($($($output),+)?) = body$(::<$open>)?($(&mut state.$part,)* $($input),*)?;
                    let mut writer = Writer::new(&mut call.outputs, &mut state.heap, &state.draft);
                    $($(ToSlots::write($output, &mut writer);)+)?
                    writer.outcome
                }

                #[allow(unused_parens, unused_variables, unused_mut, clippy::let_unit_value)]
                #[inline(always)]
                fn formula$(<$open: $bound>)?(slots: &mut [spindle_vm::Slot], places: Places) {
                    let mut reader = Reader::of_numbers(slots, places);
                    $(let $input = FromSlots::read(&mut reader);)*
                    let outputs = body$(::<$open>)?($($crate::nodes::no_part::<$access>(),)* $($input),*);
                    let ($($($output),+)?) = outputs.unwrap_or_else(|_| unreachable!("a formula has no trouble"));
                    let mut writer = Writer::of_numbers(slots, places);
                    $($(ToSlots::write($output, &mut writer);)+)?
                }

                fn for_one$(<$open: $bound>)?(slots: &mut spindle_vm::Slots) {
                    formula$(::<$open>)?(slots, Places::IN_A_ROW);
                }

                fn for_many$(<$open: $bound>)?(sheet: &mut spindle_vm::Sheet, count: usize) {
                    let stride = sheet[0].len();
                    for next in 0..count.min(stride) {
                        formula$(::<$open>)?(sheet.as_flattened_mut(), Places { next, stride });
                    }
                }

                fn declare$(<$open: $bound>)?() -> Declaration {
                    const PARTS: &[&str] = &[$(stringify!($part)),*];
                    let outline = &const {
                        Outline {
                            kind: stringify!($name),
                            doc: concat!($($doc),+),
                            category: $category,
                            search: &[$($word),*],
                            inputs: &[$((
                                stringify!($input),
                                <$ty as FromSlots>::ty,
                                || None $(.or(Some($default.into())))?,
                            )),*],
                            outputs: &[$($((stringify!($output), <$gives as ToSlots>::ty)),+)?],
                        }
                    };
                    let body = Body::Node {
                        call: in_run$(::<$open>)?,
                        formula: const {
                            let (for_one, for_many) = (for_one$(::<$open>)?, for_many$(::<$open>)?);
                            if PARTS.is_empty() { Some(spindle_vm::Formula { for_one, for_many }) } else { None }
                        },
                        property: None,
                    };
                    let mark = None $(.or(Some(spindle_formats::nodes::Mark::$mark)))?;
                    outline.function(spindle_vm::Binding::default() $(| <$access>::BINDING)*, body, mark)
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
            use $crate::nodes::Outline;
            const EVENTS: &[(Outline, &[&str])] = &[$((
                Outline {
                    kind: stringify!($name),
                    doc: concat!($($doc),+),
                    category: $category,
                    search: &[$($word),*],
                    inputs: &[$((stringify!($topic), <$ty as $crate::nodes::FromSlots>::ty, || None))?],
                    outputs: &[$($((stringify!($output), <$gives as $crate::nodes::ToSlots>::ty)),+)?],
                },
                &[$(stringify!($flow)),+],
            )),+];
            EVENTS.iter().map(|(outline, flows)| outline.event(flows)).collect()
        }
    };
}
pub(crate) use events;
