//! The properties that an object can have.
//!
//! One table (`properties.rs`) gives the keys of object and scene files, the inspector's rows, the ports of the
//! `properties` node and what an animation can drive.

mod properties;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use spindle_vm::{Field, Kind};

use crate::types::{Datum, Type};

pub use properties::{CHANNEL, Component, LONGEST_FIELD, Property, TEXT_ALIGN, TRANSITION};

#[derive(Debug)]
pub struct PropertySpec {
    /// The table that the key lies in; none for what every object has.
    pub component: Option<Component>,
    /// The key in files, and empty if the property exists only during a run.
    pub key: &'static str,
    /// The name in a `properties` node, and empty if graphs cannot reach it.
    pub port: &'static str,
    pub label: &'static str,
    pub doc: &'static str,
    pub ty: Type,
    pub default: Datum<'static>,
    /// The least and the greatest value that a file may give a number, or each half of a vec2.
    pub range: Option<[f64; 2]>,
    /// Whether an animation row or a tween may drive it.
    pub animates: bool,
    /// Where the world keeps it, if bytecode reads and writes it directly: the first of its [`FIELDS`].
    pub field: Option<u16>,
    /// If it matters to only some kinds of its component: the words for those, which the component's first key chooses.
    pub only: &'static [&'static str],
}

#[derive(Debug)]
pub struct ComponentSpec {
    pub key: &'static str,
    pub label: &'static str,
    pub doc: &'static str,
    /// Whether an object can have several, each under a name of its own, as in `colliders.main`.
    pub named: bool,
}

/// The columns that the world keeps for every object, and that both interpreters use without a call. All are floats.
pub const FIELDS: &[&str] =
    &["position.x", "position.y", "rotation", "scale.x", "scale.y", "velocity.x", "velocity.y", "spin"];

/// [`FIELDS`] as a program declares them.
pub fn fields() -> Vec<Field> {
    FIELDS.iter().map(|&name| Field { name: name.into(), kind: Kind::Float }).collect()
}

/// The index of each property's first column in [`FIELDS`].
pub mod field {
    pub const POSITION: u16 = 0;
    pub const ROTATION: u16 = 2;
    pub const SCALE: u16 = 3;
    pub const VELOCITY: u16 = 5;
    pub const SPIN: u16 = 7;
}

impl PropertySpec {
    /// A property that files store and graphs reach under the same name.
    const fn new(key: &'static str, label: &'static str, ty: Type, default: Datum<'static>) -> Self {
        Self {
            component: None,
            key,
            port: key,
            label,
            doc: "",
            ty,
            default,
            range: None,
            animates: true,
            field: None,
            only: &[],
        }
    }

    /// A constant cannot hold the type of a list, so one whose default is a list is written with the type of its items.
    fn with_list_type(self) -> Self {
        if matches!(self.default, Datum::List(_)) { Self { ty: Type::list(self.ty), ..self } } else { self }
    }

    /// Moves it into a component, where graphs reach it as `port`.
    const fn of(mut self, component: Component, port: &'static str) -> Self {
        (self.component, self.port) = (Some(component), port);
        self
    }

    /// Moves it into a component. Graphs cannot reach it.
    const fn inside(self, component: Component) -> Self {
        self.of(component, "").still()
    }

    const fn only(mut self, only: &'static [&'static str]) -> Self {
        self.only = only;
        self
    }

    const fn field(mut self, field: u16) -> Self {
        self.field = Some(field);
        self
    }

    const fn range(mut self, least: f64, greatest: f64) -> Self {
        self.range = Some([least, greatest]);
        self
    }

    const fn still(mut self) -> Self {
        self.animates = false;
        self
    }

    /// Keeps it from graphs: it is as the files have it.
    const fn fixed(mut self) -> Self {
        self.port = "";
        self.still()
    }

    const fn unstored(mut self) -> Self {
        self.key = "";
        self
    }
}

impl Property {
    /// The property that files store under `key`, in a component's table or at the top of an object.
    pub fn stored_as(component: Option<Component>, key: &str) -> Option<Self> {
        Self::stored_in(component).find(|property| property.spec().key == key)
    }

    /// The stored properties of a component, or of every object, in the inspector's order.
    pub fn stored_in(component: Option<Component>) -> impl Iterator<Item = Self> {
        static STORED: LazyLock<Vec<Vec<Property>>> = LazyLock::new(|| {
            let stored = Property::ALL.iter().copied().filter(|it| !it.spec().key.is_empty());
            let components = Component::ALL.iter().copied().map(Some).chain([None]);
            components.map(|of| stored.clone().filter(|it| it.spec().component == of).collect()).collect()
        });
        STORED[component.map_or(Component::ALL.len(), |it| it as usize)].iter().copied()
    }

    /// Whether it matters to its component, given the word that is stored under a key of that.
    pub fn matters<'a>(self, word: impl FnOnce(&str) -> Option<&'a str>) -> bool {
        let (only, first) = (self.spec().only, Self::stored_in(self.spec().component).next().map(Self::spec));
        let kind = first.map(|first| word(first.key).map_or(first.default, Datum::Text));
        only.is_empty() || only.iter().any(|&word| kind == Some(Datum::Text(word)))
    }

    /// The properties that a `properties` node offers.
    pub fn ports() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|property| !property.spec().port.is_empty())
    }

    /// The properties that an animation row or a tween can drive.
    pub fn animated() -> impl Iterator<Item = Self> {
        Self::ports().filter(|property| property.spec().animates && property.spec().ty != Type::Object)
    }

    pub fn with_port(port: &str) -> Option<Self> {
        Self::ports().find(|property| property.spec().port == port)
    }

    /// The host function that bytecode calls to read a property that is no field.
    pub fn getter(self) -> String {
        self.function("get")
    }

    /// The host function that bytecode calls to write a property that is no field.
    pub fn setter(self) -> String {
        self.function("set")
    }

    /// The host function that does something to this property.
    pub fn function(self, verb: &str) -> String {
        format!("{verb} {}", self.spec().port)
    }
}

impl Component {
    pub fn stored_as(key: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|component| component.spec().key == key)
    }
}

/// Declares an enum whose variants each have a spec, with the variant's doc comment as its `doc`.
macro_rules! table {
    ($(#[$meta:meta])* $name:ident: $spec:ident, finished by $finish:path { $($(#[doc = $doc:literal])+ $variant:ident = $value:expr;)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn spec(self) -> &'static $spec {
                const WRITTEN: [$spec; $name::ALL.len()] = [$({
                    let mut spec = $value;
                    spec.doc = concat!($($doc),+).trim_ascii();
                    spec
                }),+];
                static SPECS: std::sync::LazyLock<[$spec; $name::ALL.len()]> =
                    std::sync::LazyLock::new(|| WRITTEN.map($finish));
                &SPECS[self as usize]
            }
        }
    };
}
use table;
