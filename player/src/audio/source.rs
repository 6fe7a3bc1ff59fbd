//! Where a voice's frames come from: a short sound is decoded once and shared, a long one as it plays.

use std::sync::Arc;

use spindle_formats::pack::Sound;
use spindle_formats::sound::{Frame, SoundReader};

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
    pub(super) fn source(&mut self, sounds: &[Sound], index: usize, looping: bool) -> Source {
        let file = &sounds[index].bytes;
        let open = || SoundReader::open(file.clone()).ok();
        self.0.resize(sounds.len(), None);
        let frames = if sounds[index].frames > MOST_DECODED_FRAMES {
            Frames::Streamed { file: file.clone(), reader: open(), packet: Vec::new() }
        } else {
            Frames::Decoded(self.0[index].get_or_insert_with(|| open().map(decode).unwrap_or_default()).clone())
        };
        Source { frames, next: 0, looping }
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
