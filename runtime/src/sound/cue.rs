//! What a mixer is asked to play. Like a draw list, it says how things are and not what changed, so a run that is copied
//! or thrown away has no sound commands to take back.

/// Voices are numbered as they begin, and no number is given twice in a run, restarts included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct VoiceId(pub u64);

/// One voice, as it is to sound until the next tick. A mixer begins a voice when it first has a cue, and fades it out
/// when it no longer has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub voice: VoiceId,
    /// An index in the pack's sounds.
    pub sound: u32,
    pub looping: bool,
    /// Left and right, with the bus, the fade, the pan and the distance applied.
    pub gain: [f32; 2],
    /// How many times faster than recorded it plays.
    pub pitch: f32,
    /// How many seconds of its sound it has played, all rounds together. A mixer begins there, and follows a jump.
    pub played: f64,
    /// It is paused, and will go on from where it is.
    pub held: bool,
    /// The sound's own end comes before the next tick, so a mixer that lags a little must not cut it short.
    pub ending: bool,
}
