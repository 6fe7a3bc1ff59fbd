//! Any bytes as an image, a sound or a font: they are refused, or give what their header has promised.

use std::sync::{Arc, LazyLock};

use spindle_formats::sound::SoundReader;
use spindle_formats::{built_in_font, font, image};
use spindle_runtime::{BUILT_IN_FONT, Options, Picture, Run};
use spindle_test_kit::{Sketch, outside};

use crate::dice::Dice;
use crate::failure::{Failure, Outcome, caught, same};
use crate::project::Files;
use crate::{Marks, repository};

/// A few bytes can hold hours of silence.
const MOST_FRAMES: usize = 100_000;
const MOST_PIXELS: u32 = 1 << 20;

/// Begins an input that says how to damage a font, since a whole one is longer than an input may be.
const FONT: &[u8] = b"font";

const SOUNDS: [&str; 5] = [
    "formats/src/sound/loud-then-silent.mp3",
    "formats/src/sound/tone.flac",
    "formats/src/sound/tone.mp3",
    "formats/src/sound/tone.ogg",
    "games/acorns/sounds/focus.wav",
];

static SAMPLES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let sounds = SOUNDS.map(|file| std::fs::read(repository().join(file)).expect("it is in the repository"));
    sounds.into_iter().chain(outside::images()).collect()
});

/// A file with a few wrong bytes, mostly in its header.
pub(crate) fn input(seed: u64) -> Vec<u8> {
    let dice = &mut Dice::seeded(seed);
    if dice.one_in(8) {
        return [FONT, &seed.to_le_bytes()].concat();
    }
    let mut bytes = dice.pick(&SAMPLES);
    for _ in 0..dice.below(4) {
        let (reach, any) = (dice.pick(&[64, 200, usize::MAX]).min(bytes.len()), dice.below(256) as u8);
        bytes[dice.below(reach)] = dice.pick(&[0, 1, 2, 127, 255, any]);
    }
    bytes
}

/// The built-in one, with wrong bytes in its list of tables or near the start of one.
fn damaged_font(dice: &mut Dice) -> Vec<u8> {
    let (whole, mut bytes) = (built_in_font(), built_in_font().to_vec());
    let records = &whole[12..].as_chunks::<16>().0[..whole[5].into()];
    for _ in 0..=dice.below(8) {
        let [.., a, b, c, d, _, _, _, _] = dice.pick(records);
        let table = if dice.one_in(8) { 0 } else { u32::from_be_bytes([a, b, c, d]) as usize };
        let (reach, any) = (dice.pick(&[16, 64, 400, 4000]), dice.below(256) as u8);
        bytes[(table + dice.below(reach)) % whole.len()] = dice.pick(&[0, 1, 127, 128, 255, any]);
    }
    bytes
}

pub(crate) fn files(input: &[u8]) -> Files {
    let mut files = Files::split(b"");
    files.0.extend(input.strip_prefix(FONT).map(|it| ("damaged.ttf".into(), damaged_font(&mut Dice::new(it)))));
    files.0.extend(["damaged.png", "damaged.wav"].map(|file| (file.into(), input.into())));
    files
}

pub(crate) fn check(input: &[u8], marks: &mut Marks) -> Outcome {
    caught(|| decode(input, marks)).or_else(|it| if is_harmless(&it) { Ok(()) } else { Err(it) })
}

fn decode(input: &[u8], marks: &mut Marks) -> Outcome {
    if let Some(recipe) = input.strip_prefix(FONT) {
        return set_text(&damaged_font(&mut Dice::new(recipe)), marks);
    }
    match image::size(input) {
        Ok([width, height]) if width * height > MOST_PIXELS => Ok(()),
        Ok(size) => image::decode(input).map_or(Ok(()), |pixels| {
            marks.add("is an image");
            same("an image is not of its size", size, [pixels.width(), pixels.height()])
        }),
        Err(_) => sound(&input.into(), marks),
    }
}

/// Overflows in other crates, which wrap in a release build: the reader of WAV files has one in a number that it only logs,
/// and that of fonts in the index of a glyph in a list, which is checked where it is used.
fn is_harmless(Failure { kind, detail }: &Failure) -> bool {
    let known = [["symphonia-format-riff", "chunks.rs", "multiply"], ["read-fonts", "layout.rs", "add"]];
    known.iter().any(|[name, file, verb]| {
        kind.contains(name) && kind.contains(file) && *detail == format!("attempt to {verb} with overflow")
    })
}

fn set_text(bytes: &[u8], marks: &mut Marks) -> Outcome {
    if font::verify(bytes).is_err() {
        return Ok(());
    }
    let label = "x: position = [200, 200]; text = { font = 'damaged.ttf', text = 'AVA office, 1/2 e\u{301} Жук אב', width = 90 }";
    let game = Sketch::new().media("damaged.ttf", bytes).scene("a", &[label]).game();
    game.pack().notices();
    let (run, mut picture) = (Run::start(&game, &Options::default()).expect("it has a scene"), Picture::default());
    let letters = picture.draw(&run, 1.0);
    if letters.quads().any(|quad| quad.image != BUILT_IN_FONT) {
        marks.add("is a font");
    }
    let mut corners = letters.quads().flat_map(|quad| quad.corners).flatten();
    same("a letter lies nowhere", corners.find(|it| !it.is_finite()), None)
}

fn sound(bytes: &Arc<[u8]>, marks: &mut Marks) -> Outcome {
    let open = || SoundReader::open(bytes.clone());
    let Ok((length, mut reader)) = open().and_then(|it| Ok((it.frames()?, open()?))) else { return Ok(()) };
    if SoundReader::verify(bytes).is_ok() {
        marks.add("is a sound");
    }
    // A pack can hold one that the compiler would refuse.
    let mut frames = Vec::new();
    reader.skip(length / 3 * u64::from(bytes.len().is_multiple_of(2)), &mut frames);
    while frames.len() < MOST_FRAMES && reader.read(&mut frames) {}
    let wild = frames.as_flattened().iter().find(|sample| !(-4.0..=4.0).contains(*sample));
    wild.map_or(Ok(()), |sample| Err(Failure::new("a sample is out of bounds", sample)))
}
