//! Where a voice's frames come from: a short sound is decoded once and shared, a long one as it plays.

use std::sync::Arc;

use spindle_formats::pack::Sound;
use spindle_formats::sound::{Frame, SoundReader};
use spindle_runtime::Cue;

/// The most frames of a sound that is decoded whole: 2 MB, and a few milliseconds when it is first played.
pub(super) const MOST_DECODED_FRAMES: u64 = 250_000;

/// Gives a sound's frames in order. A looping one gives its first frame right after its last.
pub(super) struct Source {
    frames: Frames,
    next: usize,
    looping: bool,
}

enum Frames {
    Decoded(Arc<[Frame]>),
    Streamed { file: Arc<[u8]>, reader: Option<SoundReader>, packet: Vec<Frame> },
}

/// The short sounds of one pack that were played so far, by their index.
#[derive(Default)]
pub(super) struct Decoded(Vec<Option<Arc<[Frame]>>>);

impl Decoded {
    /// The compiler has refused the files that cannot be opened. One that gets here all the same is silent.
    pub(super) fn source(&mut self, sounds: &[Sound], &Cue { sound, looping, played, .. }: &Cue) -> Source {
        let index = sound as usize;
        let (length, passed) = (sounds[index].frames, (played * f64::from(sounds[index].sample_rate)).round() as u64);
        let passed = if looping { passed % length.max(1) } else { passed.min(length) };
        let file = &sounds[index].bytes;
        let open = || SoundReader::open(file.clone()).ok();
        self.0.resize(sounds.len(), None);
        if length > MOST_DECODED_FRAMES {
            let (mut reader, mut packet) = (open(), Vec::new());
            reader.iter_mut().filter(|_| passed > 0).for_each(|reader| reader.skip(passed, &mut packet));
            return Source { frames: Frames::Streamed { file: file.clone(), reader, packet }, next: 0, looping };
        }
        let frames = self.0[index].get_or_insert_with(|| open().map(decode).unwrap_or_default()).clone();
        Source { frames: Frames::Decoded(frames), next: passed as usize, looping }
    }
}

fn decode(mut reader: SoundReader) -> Arc<[Frame]> {
    let mut frames = Vec::new();
    // The file may hold more than it states.
    while frames.len() as u64 <= MOST_DECODED_FRAMES && reader.read(&mut frames) {}
    frames.into()
}

impl Source {
    fn next_of_this_round(&mut self) -> Option<Frame> {
        let frames = match &mut self.frames {
            Frames::Decoded(frames) => &frames[..],
            Frames::Streamed { reader, packet, .. } => {
                while self.next >= packet.len() {
                    packet.clear();
                    self.next = 0;
                    reader.as_mut()?.read(packet).then_some(())?;
                }
                packet
            }
        };
        frames.get(self.next).copied().inspect(|_| self.next += 1)
    }

    fn rewind(&mut self) {
        self.next = 0;
        // Opening it again, unlike seeking, gives exactly the frames of the first round in every format.
        if let Frames::Streamed { file, reader, .. } = &mut self.frames {
            *reader = SoundReader::open(file.clone()).ok();
        }
    }
}

impl Iterator for Source {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        self.next_of_this_round().or_else(|| {
            self.looping.then(|| self.rewind())?;
            self.next_of_this_round()
        })
    }
}
