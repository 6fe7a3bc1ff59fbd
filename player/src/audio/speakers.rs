//! Plays a run on the sound device, for as long as there is one.

use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Data, ErrorKind, FromSample, SampleFormat, SizedSample, SupportedBufferSize};
use spindle_formats::pack::Pack;
use spindle_formats::sound::Frame;
use spindle_formats::{Diagnostic, Place};
use spindle_runtime::Cue;

use super::conductor::Conductor;
use super::mixer::{Command, Mixer};

/// How often the device asks for frames, where it leaves the choice. Its own can be a tenth of a second late.
const BUFFERS_PER_SECOND: u32 = 60;
/// How long a device that has stopped asking is waited for.
const PATIENCE: Duration = Duration::from_millis(500);
/// How often a run opens the device anew, so that one which keeps failing does not slow every tick.
const MOST_REOPENINGS: u32 = 32;

/// The sound of one run. Dropping it fades that out.
#[derive(Default)]
pub struct Speakers {
    state: State,
    conductor: Conductor,
    reopenings: u32,
}

#[derive(Default)]
enum State {
    #[default]
    Unopened,
    Playing(Device),
    Lost,
}

struct Device {
    _stream: cpal::Stream,
    commands: Sender<Command>,
    filled: Receiver<()>,
    failure: Receiver<cpal::Error>,
}

impl Speakers {
    /// To be called with the run's cues after it starts and after each tick. A game without sounds opens no device.
    ///
    /// Where there is no device, or it fails, this gives one warning, and does nothing from then on.
    pub fn follow(&mut self, pack: &Pack, cues: impl Iterator<Item = Cue>) -> Option<Diagnostic> {
        let cause = self.try_follow(pack, cues).err()?;
        // Windows and macOS say this when another device is chosen, or its sample rate changes.
        if cause.kind() == ErrorKind::StreamInvalidated && self.reopenings < MOST_REOPENINGS {
            (self.state, self.conductor) = Default::default();
            self.reopenings += 1;
            return None;
        }
        self.state = State::Lost;
        let message = format!("the game plays without sound, because the sound device is missing or failed: {cause}");
        Some(Place::default().warning(message))
    }

    fn try_follow(&mut self, pack: &Pack, cues: impl Iterator<Item = Cue>) -> Result<(), cpal::Error> {
        if matches!(self.state, State::Unopened) && !pack.sounds.is_empty() {
            self.state = State::Playing(Device::open()?);
        }
        let State::Playing(device) = &self.state else { return Ok(()) };
        self.conductor.follow(pack, cues, |command| device.send(command));
        device.failure.try_recv().map_or(Ok(()), Err)
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        if let State::Playing(device) = &self.state
            && !self.conductor.is_silent()
        {
            self.conductor.stop_all(|command| device.send(command));
            // One buffer was filled earlier, one is being filled, one takes the fade, and two push that out.
            for _ in 0..5 {
                if device.filled.recv_timeout(PATIENCE).is_err() {
                    break;
                }
            }
        }
    }
}

impl Device {
    fn open() -> Result<Self, cpal::Error> {
        hush_alsa();
        let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
        let offered = device.default_output_config()?;
        let mut config = offered.config();
        if let SupportedBufferSize::Range { min, max } = *offered.buffer_size() {
            config.buffer_size = BufferSize::Fixed((config.sample_rate / BUFFERS_PER_SECOND).max(min).min(max));
        }
        let convert = match offered.sample_format() {
            SampleFormat::F32 => convert::<f32>,
            SampleFormat::F64 => convert::<f64>,
            SampleFormat::I32 => convert::<i32>,
            SampleFormat::I24 => convert::<cpal::I24>,
            SampleFormat::I16 => convert::<i16>,
            SampleFormat::I8 => convert::<i8>,
            SampleFormat::U32 => convert::<u32>,
            SampleFormat::U24 => convert::<cpal::U24>,
            SampleFormat::U16 => convert::<u16>,
            SampleFormat::U8 => convert::<u8>,
            _ => return Err(ErrorKind::UnsupportedConfig.into()),
        };

        let (commands, inbox) = channel();
        let (tell_filled, filled) = sync_channel(1);
        let (mut mixer, mut frames) = (Mixer::new(config.sample_rate), Vec::new());
        let channels = usize::from(config.channels);
        let fill = move |data: &mut Data, _: &_| {
            if frames.is_empty() {
                hush_alsa();
            }
            inbox.try_iter().for_each(|command| mixer.obey(command));
            frames.resize(data.len() / channels, [0.0; 2]);
            mixer.mix(&mut frames);
            convert(&frames, data, channels);
            tell_filled.try_send(()).ok();
        };
        let (failures, failure) = sync_channel(1);
        let fail = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
                // Only the first is of interest.
                failures.try_send(error).ok();
            }
        };
        let stream = device.build_output_stream_raw(config, offered.sample_format(), fill, fail, None)?;
        stream.play()?;
        Ok(Self { _stream: stream, commands, filled, failure })
    }

    fn send(&self, command: Command) {
        // If the stream has ended, `failure` says why.
        self.commands.send(command).ok();
    }
}

/// One speaker plays both sides. Of more than two, the first two play.
fn convert<T: SizedSample + FromSample<f32>>(frames: &[Frame], data: &mut Data, channels: usize) {
    for (speakers, &[left, right]) in data.as_slice_mut::<T>().unwrap_or_default().chunks_mut(channels).zip(frames) {
        let sides = if channels == 1 { [(left + right) / 2.0, 0.0] } else { [left, right] };
        for (speaker, sample) in speakers.iter_mut().zip(sides.into_iter().chain(std::iter::repeat(0.0))) {
            *speaker = T::from_sample(sample);
        }
    }
}

/// Keeps ALSA from writing a screenful of its own messages to standard error, on this thread.
fn hush_alsa() {
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler().ok();
}
