//! Everything Spindle stores, as plain data. Internal to Spindle.
//!
//! [`documents`] are what designers edit, the [`schema`] says which properties an object has, [`nodes`] describes the
//! node library, and the [`pack`] is what the compiler makes of them all. Nothing here knows how any of it runs.

pub mod diagnostic;
pub mod documents;
pub mod nodes;
pub mod pack;
pub mod schema;
pub mod types;
pub mod value;

pub use diagnostic::{Diagnostic, Place, Severity};
pub use documents::Documents;
pub use types::{AssetKind, Choices, Color, Constant, Datum, Type};
pub use value::{Table, Value};
