//! Writes what a run sounds like to a WAV file, a tick at a time.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use cpal::Sample;
use hound::{SampleFormat, WavSpec, WavWriter};
use spindle_formats::pack::Pack;
use spindle_runtime::Cue;

use super::Soundtrack;

const SPEC: WavSpec =
    WavSpec { channels: 2, sample_rate: 48_000, bits_per_sample: 16, sample_format: SampleFormat::Int };
/// A WAV file counts its bytes in 32 bits.
const MOST_HOURS: u64 = 6;

pub(crate) struct WavFile {
    writer: WavWriter<BufWriter<File>>,
    soundtrack: Soundtrack,
    ticks: u64,
}

impl WavFile {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let writer = WavWriter::create(path, SPEC).map_err(io::Error::other)?;
        Ok(Self { writer, soundtrack: Soundtrack::new(SPEC.sample_rate), ticks: 0 })
    }

    /// Writes the time from one tick to the next.
    pub(crate) fn write_tick(&mut self, pack: &Pack, cues: impl Iterator<Item = Cue>) -> io::Result<()> {
        let ticks_per_second = u64::from(pack.settings.ticks_per_second);
        if self.ticks >= MOST_HOURS * 3600 * ticks_per_second {
            return Err(io::Error::other(format!("a WAV file holds {MOST_HOURS} hours at most")));
        }
        self.soundtrack.follow(pack, cues);
        self.ticks += 1;
        let end = self.ticks * u64::from(SPEC.sample_rate) / ticks_per_second;
        let frames = self.soundtrack.mix((end - u64::from(self.writer.duration())) as usize);
        let mut samples = self.writer.get_i16_writer(frames.len() as u32 * 2);
        frames.as_flattened().iter().for_each(|sample| samples.write_sample(sample.to_sample::<i16>()));
        samples.flush().map_err(io::Error::other)
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.writer.finalize().map_err(io::Error::other)
    }
}
