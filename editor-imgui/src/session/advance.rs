//! What the running game does in a frame of the editor: play, replay, seek or inquire.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use spindle_player::Devices;
use spindle_runtime::debug::Debugger;
use spindle_runtime::{Cue, InputEvent};

use super::{Log, Play, Session, Tone};

/// How long a frame may seek or inquire. What is left goes on in the next.
const WORK_PER_FRAME: Duration = Duration::from_millis(30);

impl Session {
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
        self.prepare_debugger();
        let Some(play) = &mut self.play else { return devices.rest() };
        let (is_profiled, epoch) = (std::mem::take(&mut play.is_profiled), Instant::now());
        if is_profiled != play.debugger.is_profiling() {
            play.debugger.set_stopwatch(is_profiled.then(|| Box::new(move || epoch.elapsed()) as _));
        }
        let was_halted = play.debugger.halt().is_some();
        let began = Instant::now();
        while began.elapsed() < WORK_PER_FRAME && play.debugger.work() {}

        let (is_replay, viewport) = (play.is_in_the_past() && !play.takes_over, play.shown.take());
        if is_replay {
            devices.rest();
        } else {
            devices.follow(play.run(), viewport.map(|(viewport, _)| viewport));
        }
        // For what `On start` began, and what a live edit changed.
        play.sound(is_audible, &mut self.log);
        let runs = (!play.is_paused || play.debugger.is_stepping()) && play.debugger.goal().is_none();
        let due = if runs { play.pacer.advance(elapsed) } else { std::mem::take(&mut play.steps).into() };
        let mut has_ended = false;
        for left in (0..due).rev() {
            if is_replay {
                play.debugger.replay();
                has_ended = !play.is_in_the_past() || play.run().has_quit();
            } else {
                play.play(devices.events());
            }
            play.is_paused |= has_ended || play.debugger.halt().is_some();
            play.sound(is_audible, &mut self.log);
            if has_ended || play.debugger.halt().is_some() {
                break;
            } else if left == 1 {
                play.picture.capture(play.debugger.run());
            }
        }
        let has_quit = play.run().has_quit() && !play.is_paused;
        self.follow_debugger(!was_halted || due > 0);
        if has_quit {
            self.ask_to_stop();
            self.say(Tone::Note, "The game quit.");
        } else if has_ended {
            self.say(Tone::Note, "The recorded input ends here. Resume plays on by hand.");
        }
    }

    pub(crate) fn toggle_pause(&mut self) {
        let Some(play) = &mut self.play else { return };
        let runs = !play.is_paused || play.debugger.is_stepping();
        play.is_paused = runs;
        self.debug(Debugger::resume);
    }

    /// From a halt, that is the rest of its tick.
    pub(crate) fn step_tick(&mut self) {
        let Some(play) = &mut self.play else { return };
        (play.is_paused, play.steps) = (true, play.debugger.halt().is_none());
        self.debug(Debugger::end_tick);
    }

    /// Goes on by hand from the moment that is shown. All that was recorded after it goes.
    pub(crate) fn take_over(&mut self) {
        self.play.iter_mut().for_each(|play| (play.is_paused, play.takes_over) = (false, true));
    }
}

impl Play {
    fn play(&mut self, events: &mut Vec<InputEvent>) {
        if std::mem::take(&mut self.is_out_of_hand) {
            events.insert(0, InputEvent::ReleaseAll);
        }
        self.debugger.play(events);
        events.clear();
        self.takes_over = false;
    }

    /// While the timeline is dragged there are no voices, which would have to begin anew in every frame.
    fn sound(&mut self, is_audible: bool, log: &mut Log) {
        let (run, is_silent) = (self.debugger.run(), self.is_paused && self.is_out_of_hand);
        let cues = run.cues().filter(|_| !is_silent).map(|cue| Cue { held: cue.held || self.is_paused, ..cue });
        if is_audible && let Some(problem) = self.speakers.follow(run.game().pack(), cues) {
            log.add_problem(self.debugger.timeline().tick(), &problem);
        }
    }
}
