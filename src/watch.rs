//! `spindle run --watch`.

use std::time::{Duration, Instant};

use spindle_formats::nodes::Library;
use spindle_graph_compiler::Options;
use spindle_project::{Live, Project, Winner};
use spindle_runtime::{Game, Registry};

use crate::terminal::{complain, show};

const INTERVAL: Duration = Duration::from_millis(200);

pub(crate) struct Watcher<'a> {
    project: Project,
    live: Live,
    library: &'a Library,
    registry: &'a Registry,
    looked: Instant,
}

impl<'a> Watcher<'a> {
    pub(crate) fn new(project: Project, game: &Game, library: &'a Library, registry: &'a Registry) -> Self {
        let live = Live::new(game.clone(), project.documents(), Options::SHIPPED);
        Self { project, live, library, registry, looked: Instant::now() }
    }

    /// A game to go on with, if the files have changed and give one.
    pub(crate) fn newer(&mut self) -> Option<Game> {
        (self.looked.elapsed() >= INTERVAL).then_some(())?;
        let incoming = self.project.look_outside();
        self.looked = Instant::now();
        let files = incoming.as_ref()?.files.join(", ");
        self.project.take_in(incoming?, Winner::Files);

        let (build, before) = (self.project.build(self.library), self.live.game().clone());
        show(&self.project, &build.problems);
        if build.has_errors() {
            complain("The game goes on with the last code that had no errors.\n");
        }
        let warning = self.live.follow(self.project.documents(), build, self.library, self.registry);
        show(&self.project, warning.as_slice());
        (!self.live.game().is(&before)).then(|| {
            complain(&format!("Swapped in {files}\n"));
            self.live.game().clone()
        })
    }
}
