//! A run that is being played, and all that is written down about it: its log, sound, figures and last frame.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use image::codecs::png::PngEncoder;
use spindle_formats::recording::{Beginning, Recording, divergence};
use spindle_formats::{Diagnostic, Place};
use spindle_runtime::{Game, InputEvent, Options, Output, Picture, Run};

use super::crash::RECORDING;
use super::tape::RecordingFile;
use super::{PlayError, PlayOptions};
use crate::audio::WavFile;
use crate::save_folder::SaveFolder;
use crate::{Canvas, Renderer, Window, give_back_memory};

/// How much ticking a line of the log may wait for. A system call for each would slow down a headless run.
const LOG_DELAY: Duration = Duration::from_millis(50);

pub(super) struct Session<'a> {
    pub(super) game: &'a Game,
    pub(super) run: Run,
    options: &'a PlayOptions,
    report: &'a mut dyn FnMut(&Diagnostic),
    update: &'a mut dyn FnMut(&mut Run) -> bool,
    replay: Option<&'a Recording>,
    /// Whether the hashes of the replay are still compared, and whether one has differed.
    is_as_recorded: bool,
    has_diverged: bool,
    seed: u64,
    log: BufWriter<StdoutLock<'static>>,
    /// Whoever read the log has seen enough, as `head` does.
    log_closed: bool,
    audio: Option<(WavFile, &'a Path)>,
    saves: Option<SaveFolder>,
    /// Whether the run has yet to hear that a file could not be written.
    has_save_failed: bool,
    ticks: u64,
    all_ticks: Duration,
    slowest_tick: Duration,
    /// What `all_ticks` was when the log was last flushed.
    flushed_at: Duration,
    tidied_at: Instant,
}

impl<'a> Session<'a> {
    pub(super) fn start(
        game: &'a Game,
        options: &'a PlayOptions,
        replay: Option<&'a Recording>,
        report: &'a mut dyn FnMut(&Diagnostic),
        update: &'a mut dyn FnMut(&mut Run) -> bool,
    ) -> Result<Self, PlayError> {
        let seed = options.seed.unwrap_or_else(|| if options.headless { 0 } else { fastrand::u32(..).into() });
        let saves = options.save_folder(game.pack());
        let read = |it: &SaveFolder| it.read().map_err(|cause| PlayError::Saves { folder: it.0.clone(), cause });
        let files = saves.as_ref().map(read).transpose()?.unwrap_or_default();
        let own = || Beginning::new(game.pack(), options.scene.as_deref().unwrap_or(""), seed, &files);
        let beginning = replay.map_or_else(own, |it| {
            Beginning::new(game.pack(), &it.beginning.scene, it.beginning.seed, &it.beginning.saves())
        });
        let run = Run::start(game, &Options { batch: !options.no_batch, ..Options::of(&beginning) })?;
        let recording = match (&options.record, saves.as_ref().filter(|_| options.is_exported)) {
            (Some(file), _) => Some(RecordingFile::create(file, &beginning, &run).map_err(PlayError::writing(file))?),
            (None, folder) => folder.and_then(|it| RecordingFile::as_precaution(&it.0, &beginning, &run).ok()),
        };
        RECORDING.set(recording);
        let create = |file| WavFile::create(file).map(|audio| (audio, file)).map_err(PlayError::writing(file));
        let mut session = Self {
            game,
            run,
            options,
            report,
            update,
            replay,
            is_as_recorded: true,
            has_diverged: false,
            seed: beginning.seed,
            log: BufWriter::new(io::stdout().lock()),
            log_closed: false,
            audio: options.audio_out.as_deref().map(create).transpose()?,
            saves,
            has_save_failed: false,
            ticks: 0,
            all_ticks: Duration::ZERO,
            slowest_tick: Duration::ZERO,
            flushed_at: Duration::ZERO,
            tidied_at: Instant::now(),
        };
        session.pass_on_output()?;
        session.compare_with_replay();
        session.keep_saves(false);
        Ok(session)
    }

    pub(super) fn is_over(&self) -> bool {
        let last = self.options.ticks.or(self.replay.map(|it| it.tape.ticks()));
        self.run.has_quit() || self.log_closed || last == Some(self.ticks)
    }

    pub(super) fn tick(&mut self, input: &[InputEvent]) -> Result<(), PlayError> {
        // What a tick begins is heard from that tick's time on, so the file has the time before this one first.
        if let Some((audio, file)) = &mut self.audio {
            audio.write_tick(self.game.pack(), self.run.cues()).map_err(PlayError::writing(file))?;
        }
        let with_failure =
            std::mem::take(&mut self.has_save_failed).then(|| [input, &[InputEvent::SaveFailed]].concat());
        let recorded = self.replay.filter(|it| self.ticks < it.tape.ticks()).map(|it| it.tape.input(self.ticks + 1));
        let input = recorded.or(with_failure.as_deref()).unwrap_or(input);
        RECORDING.with_borrow_mut(|it| it.iter_mut().for_each(|it| it.unrecorded = Some(input.to_vec())));
        if (self.update)(&mut self.run) {
            self.note_swap();
        }
        let began = Instant::now();
        self.run.tick(input);
        let took = began.elapsed();
        if began > self.tidied_at + Duration::from_secs(1) {
            self.tidied_at = began;
            give_back_memory();
        }
        self.ticks += 1;
        self.all_ticks += took;
        self.slowest_tick = self.slowest_tick.max(took);
        self.pass_on_output()?;
        self.compare_with_replay();
        if let Some(Err(cause)) = RECORDING.with_borrow_mut(|it| it.as_mut().map(|it| it.record(&self.run))) {
            RECORDING.take().into_iter().for_each(RecordingFile::give_up);
            self.judge_recording(Err(cause))?;
        }
        self.keep_saves(self.ticks.is_multiple_of(self.game.pack().settings.ticks_per_second.into()));
        if self.all_ticks > self.flushed_at + LOG_DELAY { self.flush_log() } else { Ok(()) }
    }

    pub(super) fn play_unseen(&mut self) -> Result<(), PlayError> {
        while !self.is_over() {
            self.tick(&[])?;
        }
        Ok(())
    }

    /// Only a recording that was asked for can fail the run.
    fn judge_recording(&self, written: io::Result<()>) -> Result<(), PlayError> {
        self.options.record.as_deref().map_or(Ok(()), |file| written.map_err(PlayError::writing(file)))
    }

    /// What it notes is for the designer who has made the change.
    fn note_swap(&mut self) {
        self.is_as_recorded = false;
        self.run.output().for_each(|output| match output {
            Output::Log(text) | Output::Note(text) => (self.report)(&Place::default().warning(text)),
            Output::Problem(problem) => (self.report)(problem),
        });
    }

    fn compare_with_replay(&mut self) {
        let Some(Recording { hashes, .. }) = self.replay.filter(|_| self.is_as_recorded) else { return };
        if hashes.get(&self.ticks).is_some_and(|&hash| hash != self.run.state_hash()) {
            (self.is_as_recorded, self.has_diverged) = (false, true);
            (self.report)(&Place::default().error(divergence(
                hashes,
                self.ticks,
                self.game.pack().settings.ticks_per_second,
            )));
        }
    }

    /// Writes the slots that have changed, and perhaps the settings. Those can change in every tick, with a slider.
    fn keep_saves(&mut self, settings_too: bool) {
        let Some(folder) = &self.saves else { return };
        let settings = settings_too.then(|| self.run.settings_command()).flatten();
        for command in self.run.slot_commands().chain(settings) {
            if let Err(cause) = folder.carry_out(&command) {
                let file = folder.path(&command.file);
                (self.report)(&Place::default().warning(format!("cannot write {}: {cause}", file.display())));
                self.has_save_failed = true;
            }
        }
    }

    fn pass_on_output(&mut self) -> Result<(), PlayError> {
        let mut written = Ok(());
        for output in self.run.output() {
            match output {
                Output::Log(line) => written = written.and_then(|()| writeln!(self.log, "{line}")),
                Output::Problem(problem) => {
                    // On a terminal the two streams are read as one, in order.
                    written = written.and_then(|()| self.log.flush());
                    (self.report)(problem);
                }
                Output::Note(_) => {}
            }
        }
        self.judge_log(written)
    }

    pub(super) fn flush_log(&mut self) -> Result<(), PlayError> {
        self.flushed_at = self.all_ticks;
        let written = self.log.flush();
        self.judge_log(written)
    }

    fn judge_log(&mut self, written: io::Result<()>) -> Result<(), PlayError> {
        match written {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(PlayError::Log(error)),
            written => self.log_closed |= written.is_err(),
        }
        Ok(())
    }

    pub(super) fn report(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        problems.into_iter().for_each(|problem| (self.report)(&problem));
    }

    /// Writes each of the files that were asked for, also if another cannot be written.
    pub(super) fn finish(mut self, window: Option<&Window>) -> Result<(), PlayError> {
        self.keep_saves(true);
        let options = self.options;
        let results = [
            Some(self.flush_log()),
            self.audio.take().map(|(audio, file)| audio.finish().map_err(PlayError::writing(file))),
            RECORDING.take().map(|recording| self.judge_recording(recording.finish(&self.run))),
            options.stats.as_deref().map(|file| self.write_stats(file)),
            options.screenshot.as_deref().map(|file| self.write_screenshot(file, window)),
            (self.run.has_faulted() || self.has_diverged).then_some(Err(PlayError::Faulted)),
        ];
        results.into_iter().flatten().collect()
    }

    fn write_stats(&self, file: &Path) -> Result<(), PlayError> {
        let stats = serde_json::json!({
            "ticks": self.ticks,
            "scene": self.run.scene(),
            "objects": self.run.object_count(),
            "seed": self.seed,
            "state_hash": format!("{:016x}", self.run.state_hash()),
            "tick_seconds": self.all_ticks.as_secs_f64(),
            "slowest_tick_seconds": self.slowest_tick.as_secs_f64(),
        });
        std::fs::write(file, format!("{stats:#}\n")).map_err(PlayError::writing(file))
    }

    /// It has the size that the window opens at, whatever that has by now.
    fn write_screenshot(&mut self, file: &Path, window: Option<&Window>) -> Result<(), PlayError> {
        let window = match window {
            Some(window) => window,
            None => &Window::offscreen().map_err(PlayError::Screenshot)?,
        };
        let pack = self.game.pack();
        let (mut renderer, canvas) =
            (Renderer::new(window.gl())?, Canvas::new(window.gl(), pack.settings.opening_size())?);
        let mut picture = Picture::default();
        picture.capture(&self.run);
        renderer.draw_to(&canvas, picture.draw(&self.run, 1.0), pack);
        self.report(renderer.problems());
        let mut png = Vec::new();
        let encoded = canvas.pixels().write_with_encoder(PngEncoder::new(&mut png)).map_err(io::Error::other);
        encoded.and_then(|()| std::fs::write(file, png)).map_err(PlayError::writing(file))
    }
}
