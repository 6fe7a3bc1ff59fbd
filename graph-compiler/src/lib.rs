//! Checks a project and compiles it to a game pack. Internal to Spindle.

mod graphs;
mod symbols;

use spindle_formats::nodes::Library;
use spindle_formats::pack::Pack;
use spindle_formats::{Diagnostic, Documents};

pub use graphs::{NodePorts, Port, disassemble, language_nodes, ports};

use symbols::Symbols;

/// What compiling gives.
#[derive(Debug)]
pub struct Build {
    /// Where there are errors, this holds all that has none: enough for the editor to show a scene, not to play it.
    pub pack: Pack,
    pub problems: Vec<Diagnostic>,
}

impl Build {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Diagnostic::is_error)
    }
}

/// Compiles a project, and finds all its problems at once.
pub fn compile(documents: &Documents, library: &Library) -> Build {
    let mut problems = Vec::new();
    let symbols = Symbols::gather(documents, &mut problems);
    let (program, shared) = graphs::compile(&symbols, library, &mut problems);
    let pack = Pack { settings: (*documents.settings).clone(), program, shared, ..Pack::default() };
    Build { pack, problems }
}
