//! Play and Stop. The game runs from a pack, so nothing that happens in it can reach the documents.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use spindle_formats::pack::Pack;
use spindle_player::{Devices, Pacer, Speakers, Viewport};
use spindle_project::edits::assets::{self, Asset, Kind};
use spindle_runtime::{Cue, Game, ObjectKey, Options, Output, Picture, Registry, Run};

use super::{Log, Selection, Session, Tone};
use crate::panels::Panel;

/// A run with what it takes to draw it.
pub(crate) struct Stage {
    pub run: Run,
    pub picture: Picture,
}

impl Stage {
    fn new(run: Run) -> Self {
        let mut picture = Picture::default();
        picture.capture(&run);
        Self { run, picture }
    }

    /// A scene, a container or an object asset as it is stored, with nothing running.
    pub(crate) fn preview(mut pack: Pack, registry: &Registry, shown: Asset) -> Result<Self, Box<dyn Error>> {
        if shown.kind != Kind::Scene {
            pack.scenes = pack.assets.iter().filter(|tree| tree.id == shown.id).cloned().collect();
            pack.settings.start_scene = None;
        }
        let game = Game::load(pack, registry)?;
        Ok(Self::new(Run::preview(&game, shown.id)?))
    }

    /// The object that was placed with this id.
    pub(crate) fn find(&self, id: &str) -> Option<ObjectKey> {
        self.run.objects().find(|&key| self.run.object(key).is_some_and(|object| object.id() == id))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// Or at the open scene, if there is none.
    AtStartScene,
    AtOpenScene,
    /// The open scene runs in the Scene tab, and no other is loaded.
    InEditor,
}

pub(crate) struct Play {
    pub is_paused: bool,
    /// Whether one tick is to run although it is paused.
    pub steps: bool,
    pub stage: Stage,
    pub pacer: Pacer,
    /// Where the Game tab has shown it in the last frame, and whether the pointer was on it.
    pub shown: Option<(Viewport, bool)>,
    speakers: Speakers,
    /// What was selected before, and is again after Stop.
    selection: Selection,
}

impl Session {
    pub(crate) fn start(&mut self, at: Start) {
        let build = self.project.build(&self.library);
        if build.has_errors() {
            self.reveal = Some(Panel::Console);
            return self.say(Tone::Error, "The game cannot play while the project has errors. The console lists them.");
        }
        let documents = self.project.documents();
        let open =
            self.tree.as_ref().and_then(|file| assets::in_file(documents, file)).filter(|it| it.kind == Kind::Scene);
        let scene = if at != Start::AtStartScene { open } else { assets::start_scene(documents).or(open) };
        let options = Options {
            scene: scene.map(|it| it.id.to_owned()),
            seed: fastrand::u64(..),
            saves: self.saves.clone(),
            stays_in_scene: at == Start::InEditor,
            ..Options::default()
        };
        let pacer = Pacer::new(documents.settings.ticks_per_second);
        let start = || -> Result<Stage, Box<dyn Error>> {
            let game = Game::load(build.pack, &self.registry)?;
            Ok(Stage::new(Run::start(&game, &options)?))
        };
        let stage = match start() {
            Ok(stage) => stage,
            Err(error) => return self.say(Tone::Error, format!("The game cannot start: {error}")),
        };
        let selection = self.selection.clone();
        if let Selection::Object(subject) = &selection
            && scene.is_some_and(|scene| scene.file == subject.file)
        {
            self.selection = stage.find(&subject.id).map_or(Selection::Project, Selection::Live);
        }
        self.play = Some(Play {
            is_paused: false,
            steps: false,
            stage,
            pacer,
            shown: None,
            speakers: Speakers::default(),
            selection,
        });
        self.log = Log::default();
        self.reveal = Some(if at == Start::InEditor { Panel::Scene } else { Panel::Game });
    }

    pub(crate) fn stop(&mut self) {
        let Some(mut play) = self.play.take() else { return };
        let settings = play.stage.run.settings_command();
        play.stage.run.slot_commands().chain(settings).for_each(|command| command.apply(&mut self.saves));
        if matches!(self.selection, Selection::Live(_) | Selection::LiveGroup(_)) {
            self.selection = play.selection;
        }
        let is_on_graph = self.graph.clone().is_some_and(|file| self.selection == Selection::Asset(file));
        self.reveal = Some(if is_on_graph { Panel::Graph } else { Panel::Scene });
    }

    /// Runs the ticks that are due, `elapsed` after the last call.
    pub(crate) fn advance(&mut self, elapsed: Duration, devices: &mut Devices, is_audible: bool) {
        self.go_on_listening(elapsed, is_audible);
        // A panic leaves the run half changed, but all of that is discarded.
        if catch_unwind(AssertUnwindSafe(|| self.tick(elapsed, devices, is_audible))).is_err() {
            self.stop();
            self.say(Tone::Error, "The game was stopped by a fault in the engine. The project is unharmed.");
        }
    }

    fn tick(&mut self, elapsed: Duration, devices: &mut Devices, is_audible: bool) {
        let Some(Play { is_paused, steps, stage: Stage { run, picture }, pacer, shown, speakers, .. }) = &mut self.play
        else {
            return devices.rest();
        };
        devices.follow(run, shown.take().map(|(viewport, _)| viewport));
        let mut sound = |run: &Run| {
            let cues = run.cues().map(|cue| Cue { held: cue.held || *is_paused, ..cue });
            if is_audible && let Some(problem) = speakers.follow(run.game().pack(), cues) {
                self.log.hear(Output::Problem(&problem), None);
            }
        };
        // For what `On start` began, and what a live edit changed.
        sound(run);
        let due = if *is_paused { std::mem::take(steps).into() } else { pacer.advance(elapsed) };
        for left in (0..due).rev() {
            run.tick(devices.events());
            devices.events().clear();
            sound(run);
            if left < 2 {
                picture.capture(run);
            }
        }
        run.traced_output().for_each(|(output, node)| self.log.hear(output, node));
        if run.has_quit() {
            self.stop();
            self.say(Tone::Note, "The game quit.");
        }
    }
}
