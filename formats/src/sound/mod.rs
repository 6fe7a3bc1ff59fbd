//! Reads sound files: WAV, Ogg Vorbis, MP3 and FLAC. The compiler measures and checks them, and the player decodes them.

#[cfg(test)]
mod tests;

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::FORMAT_ID_WAVE;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

const OGG_PAGE: &[u8] = b"OggS";
pub(crate) const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;

/// One sample for the left ear and one for the right.
pub type Frame = [f32; 2];

#[derive(Debug, thiserror::Error)]
pub enum SoundError {
    #[error("this is no WAV, Ogg Vorbis, MP3 or FLAC sound, or a damaged one: {0}")]
    Unreadable(#[from] Error),
    #[error("this sound's encoding is not supported: it can be PCM, ADPCM, Vorbis, MP3 or FLAC")]
    Encoding,
    #[error("this sound has {0} samples a second, and can have {least} to {most}", least = SAMPLE_RATES.start(), most = SAMPLE_RATES.end())]
    SampleRate(u32),
    #[error("this file holds several sounds, one after another: save them as one, or each by itself")]
    Chained,
    #[error("this sound is empty")]
    Empty,
    #[error("this sound is damaged: it is cut short, or a part of it cannot be read")]
    Incomplete,
}

/// A sound file, read from its beginning to its end.
pub struct SoundReader {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    sample_rate: u32,
    channels: usize,
    /// How many frames the file says that it has.
    stated: Option<u64>,
    samples: Vec<f32>,
}

impl SoundReader {
    pub fn open(bytes: Arc<[u8]>) -> Result<Self, SoundError> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), <_>::default());
        let format = symphonia::default::get_probe().probe(&<_>::default(), stream, <_>::default(), <_>::default())?;
        let track = format.default_track(TrackType::Audio).ok_or(SoundError::Encoding)?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(SoundError::Encoding)?;
        let sample_rate = codec.sample_rate.unwrap_or(0);
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(SoundError::SampleRate(sample_rate));
        }
        // The length of an MP3 without its encoder's notes is a guess, to which gapless decoding would cut it.
        let is_guess = codec.codec == CODEC_ID_MP3 && track.delay.is_none();
        let options = AudioDecoderOptions::default().gapless(!is_guess);
        let decoder = match symphonia::default::get_codecs().make_audio_decoder(codec, &options) {
            Err(Error::Unsupported(_)) => return Err(SoundError::Encoding),
            decoder => decoder?,
        };
        let stated = track.num_frames.filter(|_| !is_guess);
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        Ok(Self { track: track.id, format, decoder, sample_rate, channels, stated, samples: Vec::new() })
    }

    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The length in frames, which is never 0. Only a file that does not state it is read through for it.
    pub fn frames(mut self) -> Result<u64, SoundError> {
        let frames = self.stated.map_or_else(|| self.count_frames(), Ok)?;
        if frames == 0 { Err(SoundError::Empty) } else { Ok(frames) }
    }

    /// Finds out whether all of the sound is there, by the file's own lengths and checksums. Decoding it would find
    /// little more, and take seconds for a game's music.
    pub fn verify(bytes: &Arc<[u8]>) -> Result<(), SoundError> {
        let mut reader = Self::open(bytes.clone())?;
        let found = reader.count_frames()?;
        // An Ogg file states no length but that of its last whole page.
        let is_cut_ogg = bytes.starts_with(OGG_PAGE) && last_ogg_page(bytes).is_none();
        if is_cut_ogg || reader.stated.is_some_and(|stated| found < stated) {
            return Err(SoundError::Incomplete);
        }
        Ok(())
    }

    fn count_frames(&mut self) -> Result<u64, SoundError> {
        let mut frames = 0_u64;
        while let Some(packet) = self.next_packet()? {
            // Where a WAV file states no length, its last packet claims to be a full one.
            let is_doubtful = self.stated.is_none() && self.format.format_info().format == FORMAT_ID_WAVE;
            let decoded = is_doubtful.then(|| self.decoder.decode(&packet).map_or(0, |it| it.frames() as u64));
            frames = frames.saturating_add(decoded.unwrap_or(packet.dur.get()));
        }
        Ok(frames)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, SoundError> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return self.stated.map_or(Ok(None), |_| Err(SoundError::Incomplete));
                }
                Err(Error::ResetRequired) => return Err(SoundError::Chained),
                packet => return Ok(packet?),
            }
        }
    }

    /// Decodes a little more, perhaps nothing, onto the end of `frames`. False once the sound is over.
    pub fn read(&mut self, frames: &mut Vec<Frame>) -> bool {
        let Ok(Some(packet)) = self.next_packet() else { return false };
        self.decode(&packet, frames);
        true
    }

    /// Like [`Self::read`], after passing over some frames. Only the last of those are decoded, for the packets that
    /// build on them.
    pub fn skip(&mut self, mut count: u64, frames: &mut Vec<Frame>) {
        const RUN_UP: u64 = 1 << 14;
        while let Ok(Some(packet)) = self.next_packet() {
            let (first, length) = (frames.len(), packet.dur.get());
            if count < RUN_UP.saturating_add(length) {
                self.decode(&packet, frames);
                frames.drain(first..frames.len().min(first + count as usize));
            }
            let Some(left) = count.checked_sub(length) else { return };
            frames.truncate(first);
            count = left;
        }
    }

    /// A packet that does not decode is left out, and the next one may well be good.
    fn decode(&mut self, packet: &Packet, frames: &mut Vec<Frame>) {
        if let Ok(decoded) = self.decoder.decode(packet) {
            decoded.copy_to_vec_interleaved(&mut self.samples);
            frames.extend(self.samples.chunks_exact(decoded.num_planes().max(1)).map(stereo));
        }
    }
}

/// The data of the last page that begins in the file, if all of it is there.
fn last_ogg_page(file: &[u8]) -> Option<&[u8]> {
    let page = &file[file.windows(OGG_PAGE.len()).rposition(|bytes| bytes == OGG_PAGE)?..];
    let (&segments, rest) = page.get(26..)?.split_first()?;
    let (lengths, data) = rest.split_at_checked(segments.into())?;
    data.get(..lengths.iter().copied().map(usize::from).sum())
}

/// Channels past the first two are heard in the middle. A file of floats can hold anything, so samples are bounded.
fn stereo(channels: &[f32]) -> Frame {
    let middle = channels.iter().skip(2).sum::<f32>() * 0.5;
    let sides = [channels[0], *channels.get(1).unwrap_or(&channels[0])];
    sides.map(|side| side + middle).map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-4.0, 4.0) })
}
