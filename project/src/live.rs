//! Keeping a running game up with a project that is being edited.

use spindle_formats::nodes::Library;
use spindle_formats::pack::Pack;
use spindle_formats::{Diagnostic, Documents, Place};
use spindle_graph_compiler::{Build, Compiler, Options};
use spindle_runtime::{Game, LoadError, Registry};

/// The newest game that a run can go on with.
pub struct Live {
    game: Game,
    /// What it was built from.
    documents: Documents,
    options: Options,
    /// For the builds that have only the project's code.
    compiler: Compiler,
}

impl Live {
    /// `options` are those that the game was built with.
    pub fn new(game: Game, documents: &Documents, options: Options) -> Self {
        Self { game, documents: documents.clone(), options, compiler: Compiler::default() }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Takes all of an edited project that a run can, given its build. With errors in that, the game stays as it is.
    /// Gives a warning about what else it leaves out.
    pub fn follow(
        &mut self,
        documents: &Documents,
        build: Build,
        library: &Library,
        registry: &Registry,
    ) -> Option<Diagnostic> {
        if build.has_errors() {
            return None;
        }
        let misfit = self.take(documents, build.pack, registry).err()?;
        let mixed = self.documents.with_code_of(documents);
        let build = self.compiler.compile(&mixed, library, self.options);
        let has_code = !build.has_errors() && self.take(&mixed, build.pack, registry).is_ok();
        let help = if has_code {
            "the graphs are up to date, and the rest is when the game starts anew"
        } else {
            "the game goes on as it was until it starts anew"
        };
        Some(Place::default().warning(misfit.to_string()).help(help))
    }

    fn take(&mut self, documents: &Documents, pack: Pack, registry: &Registry) -> Result<(), LoadError> {
        let ours = self.game.pack();
        let is_same = (&pack.program, &pack.probes, &pack.catalog) == (&ours.program, &ours.probes, &ours.catalog)
            && (&pack.scenes, &pack.assets, &pack.shared) == (&ours.scenes, &ours.assets, &ours.shared);
        // Moving a node changes no code, and must not cost the timeline its future.
        if !is_same || ours.misfit(&pack).is_some() {
            self.game = self.game.successor(pack, registry)?;
        }
        self.documents = documents.clone();
        Ok(())
    }
}
