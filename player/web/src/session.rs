//! One run in a page, played by hand or by a recording.

use std::time::Duration;

use spindle_formats::recording::{Beginning, Recorder, Recording, divergence};
use spindle_formats::saves::SaveCommand;
use spindle_player::{Pacer, Soundtrack};
use spindle_runtime::{Cue, DrawList, Game, InputEvent, Options, Output, Picture, Run, StartError};

use crate::{Host, error, log, warn};

enum Tape {
    Recording(Recorder),
    /// With what there is to say if it has diverged.
    Replay(Recording, Option<String>),
}

pub(crate) struct Session {
    pub run: Run,
    tape: Tape,
    pacer: Pacer,
    picture: Picture,
    ticks: u64,
    /// The settings are stored once in each, since with a slider they change in every tick.
    second: u64,
}

impl Session {
    pub(crate) fn start(
        game: &Game,
        beginning: &Beginning,
        replay: Option<Recording>,
        host: &Host,
    ) -> Result<Self, StartError> {
        let (run, rate) = (Run::start(game, &Options::of(beginning))?, game.pack().settings.ticks_per_second);
        let tape = match replay {
            Some(recording) => Tape::Replay(recording, None),
            None => Tape::Recording(Recorder::new(beginning, rate, run.state_hash())),
        };
        let mut session = Self { run, tape, pacer: Pacer::new(rate), picture: Picture::default(), ticks: 0, second: 0 };
        session.picture.capture(&session.run);
        session.conclude_tick(host);
        Ok(session)
    }

    /// Without any time, the game and its sounds stand still.
    pub(crate) fn advance(
        &mut self,
        elapsed: Option<Duration>,
        input: &mut Vec<InputEvent>,
        mut soundtrack: Option<&mut Soundtrack>,
        host: &Host,
    ) {
        let mut sound = |run: &Run| {
            let cues = run.cues().map(|cue| Cue { held: cue.held || elapsed.is_none(), ..cue });
            soundtrack.as_mut().map(|it| it.follow(run.game().pack(), cues))
        };
        sound(&self.run);
        for ticks_left in (0..self.pacer.advance(elapsed.unwrap_or_default())).rev() {
            if self.is_over() {
                break;
            }
            self.tick(input, host);
            input.clear();
            sound(&self.run);
            if ticks_left < 2 {
                self.picture.capture(&self.run);
            }
        }
    }

    fn tick(&mut self, input: &[InputEvent], host: &Host) {
        self.ticks += 1;
        match &mut self.tape {
            Tape::Replay(recording, _) => self.run.tick(recording.tape.input(self.ticks)),
            Tape::Recording(recorder) => {
                // A panic ends the module at once, so the page has the end that the recording would then need beforehand.
                host.foresee_crash(recorder.clone().break_off(Some(input)));
                self.run.tick(input);
                recorder.record(input, || self.run.state_hash());
            }
        }
        self.conclude_tick(host);
    }

    fn conclude_tick(&mut self, host: &Host) {
        self.run.output().for_each(|output| match output {
            Output::Log(line) => log(line),
            Output::Problem(problem) if problem.is_error() => error(&problem.to_string()),
            Output::Problem(problem) => warn(&problem.to_string()),
            Output::Note(_) => {}
        });
        match &mut self.tape {
            Tape::Recording(recorder) => {
                Some(recorder.take_bytes()).filter(|it| !it.is_empty()).into_iter().for_each(|it| host.record(it));
            }
            Tape::Replay(Recording { hashes, .. }, verdict @ None) => {
                let rate = self.run.game().pack().settings.ticks_per_second;
                let differs = hashes.get(&self.ticks).is_some_and(|&hash| hash != self.run.state_hash());
                *verdict = differs.then(|| divergence(hashes, self.ticks, rate));
            }
            Tape::Replay(..) => {}
        }
    }

    pub(crate) fn save_commands(&mut self, may_be_closed: bool) -> Vec<SaveCommand> {
        let second = self.ticks / u64::from(self.run.game().pack().settings.ticks_per_second);
        let is_due = std::mem::replace(&mut self.second, second) != second || self.is_over() || may_be_closed;
        let settings = is_due.then(|| self.run.settings_command()).flatten();
        self.run.slot_commands().chain(settings).filter(|_| matches!(self.tape, Tape::Recording(_))).collect()
    }

    pub(crate) fn picture(&mut self) -> &DrawList {
        self.picture.draw(&self.run, self.pacer.blend())
    }

    fn is_over(&self) -> bool {
        self.run.has_quit() || matches!(&self.tape, Tape::Replay(recording, _) if self.ticks >= recording.tape.ticks())
    }

    /// Once the run is over: how a replay has gone, or else nothing to say.
    pub(crate) fn ending(&self) -> Option<String> {
        self.is_over().then(|| match &self.tape {
            Tape::Recording(_) => String::new(),
            Tape::Replay(_, Some(verdict)) => format!("The replay has ended, but {verdict}."),
            Tape::Replay(..) => {
                format!("The replay has ended as recorded, in the state {:016x}.", self.run.state_hash())
            }
        })
    }
}
