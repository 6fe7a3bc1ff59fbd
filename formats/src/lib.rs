//! Everything Spindle stores, as plain data. Internal to Spindle.
//!
//! [`documents`] are what designers edit, and [`text`] is how files spell them. The [`schema`] says which properties an
//! object has, [`containers`] which objects a scene has and where their values come from, [`nodes`] describes the
//! node library, and the [`pack`] is what the compiler makes of them all. Nothing here knows how any of it runs.

pub mod animation;
mod binary;
mod built_in;
pub mod containers;
pub mod diagnostic;
pub mod difference;
pub mod documents;
pub mod drawing;
pub mod events;
pub mod font;
pub mod image;
#[cfg(feature = "import")]
pub mod import;
pub mod input;
pub mod machines;
pub mod merge;
pub mod nodes;
mod notices;
pub mod pack;
pub mod pack_file;
mod pack_sharing;
mod pack_validation;
mod pack_versions;
pub mod physics;
pub mod prefetch;
pub mod probes;
mod reach;
pub mod recording;
pub mod saves;
pub mod schema;
pub mod shipped;
pub mod sound;
pub mod stock;
pub mod text;
pub mod theme;
pub mod tiles;
pub mod types;
pub mod value;
mod words;

pub use built_in::built_in_font;
pub use diagnostic::{Diagnostic, Place, Severity};
pub use documents::Documents;
pub use types::{AssetKind, Choices, Color, Constant, Datum, Type, Types};
pub use value::{Table, Value};
pub use words::{Word, counted};
