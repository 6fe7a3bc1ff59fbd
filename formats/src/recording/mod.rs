//! Recordings as files: how a run began, its input, and a hash of its state every few seconds.
//!
//! A file is a first line with the format's number, and then parts: the [`Beginning`], and one for each second. A part is
//! its length, a check of that, MessagePack, and a checksum of all so far. So a file can be written as the game runs, one
//! that is cut short is good as far as it goes, and that can be told from one that was changed. These files outlive
//! Spindle's version: the names of the fields stay for good, and a field may be added if it has a default.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::binary::{decode_nested, format_line, message_pack};
use crate::input::{InputEvent, Tape};
use crate::pack::Pack;
use crate::saves::{MOST_SLOTS, SaveFile, SaveFiles};

const MAGIC: &str = "Spindle recording ";
/// The version of these files that this build writes, and the newest that it reads.
const FORMAT: u32 = 1;
const DEEPEST: usize = 12;
/// How many seconds lie between two hashes.
const SECONDS_PER_HASH: u64 = 5;

pub const ENDING: &str = "recording";
pub const LARGEST_RECORDING: usize = 256 << 20;
/// More than three days at 60 a second.
pub const MOST_TICKS: u64 = 1 << 24;

/// Which game a run is of, and how it began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Beginning {
    /// What tells the game from others through all its versions: the name of its folder of saves.
    pub game: String,
    pub name: String,
    /// What the project calls its version, and its [`Pack::fingerprint`].
    pub version: String,
    pub fingerprint: u64,
    /// The version of Spindle.
    pub engine: String,
    /// Empty where it began as the game does.
    pub scene: String,
    pub seed: u64,
    saves: Vec<(SaveFile, ByteBuf)>,
}

/// Some ticks, which follow those of the part before.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Stretch {
    ticks: u32,
    /// Each event with its tick, which counts from 1 here.
    input: Vec<(u32, InputEvent)>,
    /// That of the run after the last of them.
    hash: Option<u64>,
    last: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    pub beginning: Beginning,
    pub tape: Tape,
    /// The state's hash after some of the ticks.
    pub hashes: BTreeMap<u64, u64>,
    /// Whether the file lacks its end, as after a crash.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordingError {
    #[error("this is no recording of a Spindle game")]
    NoRecording,
    #[error("this recording was made by a newer Spindle, in format {0}")]
    Newer(u32),
    #[error("this recording is larger than {} MiB, or longer than {MOST_TICKS} ticks", LARGEST_RECORDING >> 20)]
    TooLarge,
    #[error("this recording is cut short before its first tick")]
    Empty,
    #[error("this recording is damaged: {0}")]
    Damaged(String),
    #[error("this recording is of another game, {0:?}")]
    OtherGame(String),
}

impl Beginning {
    pub fn new(pack: &Pack, scene: &str, seed: u64, saves: &SaveFiles) -> Self {
        Self {
            game: pack.settings.save_folder(),
            name: pack.settings.name.clone(),
            version: pack.settings.version.clone(),
            fingerprint: pack.fingerprint,
            engine: env!("CARGO_PKG_VERSION").into(),
            scene: scene.into(),
            seed,
            saves: saves.iter().map(|(file, bytes)| (file.clone(), ByteBuf::from(&bytes[..]))).collect(),
        }
    }

    /// The player's saved games and settings.
    pub fn saves(&self) -> SaveFiles {
        self.saves.iter().take(MOST_SLOTS + 1).map(|(file, bytes)| (file.clone(), bytes[..].into())).collect()
    }

    /// The versions of the game and of Spindle. A stranger's text is quoted, with its control characters escaped.
    fn versions(&self) -> String {
        let quoted = |text: &str| format!("{:?}", &text[..text.floor_char_boundary(40)]);
        let version = if self.version.is_empty() { String::new() } else { format!("{}, ", quoted(&self.version)) };
        format!("{version}build {:08x} with Spindle {}", self.fingerprint >> 32, quoted(&self.engine))
    }
}

impl Recording {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordingError> {
        let mut parts = Parts::of(bytes)?;
        let beginning = parts.next()?.ok_or(RecordingError::Empty)?;
        let mut recording = Self { beginning, is_cut_short: true, ..Self::default() };
        while recording.is_cut_short
            && let Some(Stretch { ticks, input, hash, last }) = parts.next()?
        {
            let (before, tape) = (recording.tape.ticks(), &mut recording.tape);
            if before + u64::from(ticks) > MOST_TICKS {
                return Err(RecordingError::TooLarge);
            }
            if !input.is_sorted_by_key(|it| it.0) || input.iter().any(|it| !(1..=ticks).contains(&it.0)) {
                return Err(RecordingError::Damaged("its input is out of order".into()));
            }
            input.into_iter().for_each(|(tick, event)| tape.add(before + u64::from(tick), event));
            tape.resize(before + u64::from(ticks));
            recording.hashes.extend(hash.map(|hash| (tape.ticks(), hash)));
            recording.is_cut_short = !last;
        }
        if recording.is_cut_short || parts.rest.is_empty() {
            Ok(recording)
        } else {
            Err(RecordingError::Damaged("something follows its end".into()))
        }
    }

    /// Refuses one of another game. Gives what there is to warn of.
    pub fn admit(&self, pack: &Pack) -> Result<Vec<String>, RecordingError> {
        let (theirs, ours) = (&self.beginning, Beginning::new(pack, "", 0, &SaveFiles::new()));
        if theirs.game != ours.game {
            return Err(RecordingError::OtherGame(theirs.name[..theirs.name.floor_char_boundary(80)].into()));
        }
        let other_version = ((theirs.fingerprint, &theirs.engine) != (ours.fingerprint, &ours.engine)).then(|| {
            let [theirs, ours] = [theirs, &ours].map(Beginning::versions);
            format!("the recording is of another version of the game, and may go another way: {theirs}, not {ours}")
        });
        let cut_short = self
            .is_cut_short
            .then(|| format!("the recording is cut short, and plays as far as it goes: {} ticks", self.tape.ticks()));
        Ok(other_version.into_iter().chain(cut_short).collect())
    }
}

/// What to say of a replay whose hash is not the recorded one after `tick`.
pub fn divergence(hashes: &BTreeMap<u64, u64>, tick: u64, ticks_per_second: u32) -> String {
    let good = hashes.range(..tick).next_back().map_or(0, |(&tick, _)| tick);
    let [from, to] = [good, tick].map(|tick| clock_time(tick, ticks_per_second));
    format!("the replay diverges from the recording between {from} and {to} (ticks {good} to {tick})")
}

/// Minutes and seconds: `1:05`.
pub fn clock_time(tick: u64, ticks_per_second: u32) -> String {
    let seconds = tick / u64::from(ticks_per_second.max(1));
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

struct Parts<'a> {
    rest: &'a [u8],
    checksum: u64,
}

impl<'a> Parts<'a> {
    fn of(file: &'a [u8]) -> Result<Self, RecordingError> {
        match format_line(file, MAGIC) {
            Some((FORMAT, _)) if file.len() > LARGEST_RECORDING => Err(RecordingError::TooLarge),
            Some((FORMAT, rest)) => Ok(Self { rest, checksum: 0 }),
            Some((newer, _)) if newer > FORMAT => Err(RecordingError::Newer(newer)),
            _ => Err(RecordingError::NoRecording),
        }
    }

    /// None where the file ends before the part does.
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, RecordingError> {
        let changed = || RecordingError::Damaged("a part of it was changed".into());
        let Some((&head, rest)) = self.rest.split_first_chunk() else { return Ok(None) };
        let (length, check) = (u64::from_le_bytes(head) as u32, (u64::from_le_bytes(head) >> 32) as u32);
        if length != !check {
            return Err(changed());
        }
        let Some((body, rest)) = rest.split_at_checked(length as usize) else { return Ok(None) };
        let Some((&checksum, rest)) = rest.split_first_chunk() else { return Ok(None) };
        (self.rest, self.checksum) = (rest, xxh3_64_with_seed(body, self.checksum));
        if u64::from_le_bytes(checksum) != self.checksum {
            return Err(changed());
        }
        decode_nested(body, DEEPEST).map_err(RecordingError::Damaged)
    }
}

/// Makes a recording's file piece by piece.
#[derive(Clone, Debug)]
pub struct Recorder {
    bytes: Vec<u8>,
    checksum: u64,
    ticks_per_second: u32,
    ticks: u64,
    stretch: Stretch,
}

impl Recorder {
    /// `hash` is that of the run before its first tick.
    pub fn new(beginning: &Beginning, ticks_per_second: u32, hash: u64) -> Self {
        let mut recorder = Self::without_parts(ticks_per_second);
        recorder.write(beginning);
        recorder.write(&Stretch { hash: Some(hash), ..Stretch::default() });
        recorder
    }

    pub fn without_parts(ticks_per_second: u32) -> Self {
        let bytes = format!("{MAGIC}{FORMAT}\n").into_bytes();
        Self { bytes, checksum: 0, ticks_per_second, ticks: 0, stretch: Stretch::default() }
    }

    /// Adds any MessagePack as a part.
    pub fn write_part(&mut self, body: &[u8]) {
        self.checksum = xxh3_64_with_seed(body, self.checksum);
        self.bytes.extend([body.len() as u32, !(body.len() as u32)].into_iter().flat_map(u32::to_le_bytes));
        self.bytes.extend(body);
        self.bytes.extend(self.checksum.to_le_bytes());
    }

    fn write(&mut self, part: &impl Serialize) {
        self.write_part(&message_pack(part));
    }

    /// Adds a tick that has been run. `hash` is asked for that of the run now and then.
    pub fn record(&mut self, input: &[InputEvent], hash: impl FnOnce() -> u64) {
        (self.ticks, self.stretch.ticks) = (self.ticks + 1, self.stretch.ticks + 1);
        self.stretch.input.extend(input.iter().map(|&event| (self.stretch.ticks, event)));
        if self.stretch.ticks == self.ticks_per_second {
            let is_due = self.ticks.is_multiple_of(SECONDS_PER_HASH * u64::from(self.ticks_per_second));
            let stretch = Stretch { hash: is_due.then(hash), ..std::mem::take(&mut self.stretch) };
            self.write(&stretch);
        }
    }

    /// Takes what is ready to be appended to the file.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// The rest of a file whose run has crashed, perhaps in a tick with this input.
    pub fn break_off(mut self, input: Option<&[InputEvent]>) -> Vec<u8> {
        let mut stretch = std::mem::take(&mut self.stretch);
        stretch.ticks += u32::from(input.is_some());
        stretch.input.extend(input.unwrap_or_default().iter().map(|&event| (stretch.ticks, event)));
        self.write(&stretch);
        self.bytes
    }

    /// The rest of the file.
    pub fn finish(mut self, hash: u64) -> Vec<u8> {
        let stretch = Stretch { hash: Some(hash), last: true, ..std::mem::take(&mut self.stretch) };
        self.write(&stretch);
        self.bytes
    }
}
