//! A stranger's recording is refused, or plays on the sample game without a panic.
//!
//! An input is a whole file, or else a recipe: the seed of a recording with odd input, whose parts are damaged and then
//! given right checksums.

use std::cell::LazyCell;

use spindle_formats::input::{Control, InputEvent};
use spindle_formats::recording::{Beginning, Recorder, Recording};
use spindle_formats::saves::{SaveFile, SaveFiles};
use spindle_runtime::debug::Debugger;
use spindle_runtime::{Game, Picture};

use crate::dice::Dice;
use crate::failure::{Outcome, holding_at_most, same};
use crate::packs::data;
use crate::project::Files;
use crate::{Marks, play, repository};

const MAGIC: &[u8] = b"Spindle";
const MOST_TICKS: u64 = 150;
/// What reading a file may take that is smaller than a megabyte.
const MOST_BYTES_TO_READ: u64 = 64 << 20;

thread_local! {
    static GAME: LazyCell<Game> = LazyCell::new(|| {
        let project = spindle_project::Project::open(&repository().join("games/firefly")).expect("it is the sample game");
        play::load(project.build(play::library()).pack).expect("it has no errors")
    });
}

pub(crate) fn input(seed: u64) -> Vec<u8> {
    let (dice, recipe) = (&mut Dice::seeded(!seed), seed.to_le_bytes());
    if !dice.one_in(4) {
        return recipe.into();
    }
    let mut file = file(&recipe);
    match (dice.flip(), MAGIC.len() + dice.below(file.len() - MAGIC.len())) {
        (true, at) => file.truncate(at),
        (false, at) => file[at] ^= 1 << dice.below(8),
    }
    file
}

fn event(dice: &mut Dice) -> InputEvent {
    let mut number = || dice.pick(&[0.0, 1.0, 0.5, -3.0, 160.0, 90.0, 1e30, f32::NAN, f32::INFINITY, f32::MIN]);
    let (position, other, value) = ([number(), number()], [number(), number()], number());
    let (unit, down, letter) =
        (dice.pick(&[0, 1, 1, 2, 9, 255]), dice.flip(), dice.pick(&['a', '\0', '\n', '\u{10ffff}']));
    let bound = GAME
        .with(|game| Control::named(dice.any(game.pack().settings.input.actions.iter().flat_map(|it| &it.bindings))?));
    match (dice.below(16), bound.filter(|_| !dice.one_in(3)).or_else(|| dice.any(Control::all()))) {
        (0, _) => InputEvent::MouseMoved { position },
        (1, _) => InputEvent::Visible { min: position, max: other },
        (2, _) => InputEvent::Gamepad { gamepad: unit, connected: down },
        (3, _) => dice.pick(&[
            InputEvent::Typed(letter),
            InputEvent::MouseGone,
            InputEvent::SaveFailed,
            InputEvent::ReleaseAll,
        ]),
        (4, Some(Control::Key(key))) => InputEvent::KeyCap { key, letter },
        (5, _) | (_, Some(Control::Touch) | None) => InputEvent::Touch { finger: unit, position, down },
        (_, Some(Control::Key(key))) => InputEvent::Key { key, down },
        (_, Some(Control::Mouse(button))) => InputEvent::Mouse { button, down },
        (_, Some(Control::Pad(control))) => InputEvent::Pad { gamepad: unit, control, value },
    }
}

fn file(input: &[u8]) -> Vec<u8> {
    if input.starts_with(MAGIC) {
        return input.into();
    }
    let (dice, pack) = (&mut Dice::new(input), GAME.with(|game| game.pack().clone()));
    let files = [SaveFile::Settings, SaveFile::Slot("main".into()), SaveFile::Slot("../x".into())];
    let saves: SaveFiles = files.into_iter().filter(|_| dice.one_in(4)).map(|file| (file, input.into())).collect();
    let scene = dice.any(&pack.scenes).map_or("", |it| &it.id);
    let mut recorder = Recorder::new(&Beginning::new(&pack, scene, dice.below(9) as u64, &saves), 20, 0);
    for _ in 0..dice.below(MOST_TICKS as usize) {
        recorder.record(&Vec::from_iter((0..dice.pick(&[0, 0, 1, 1, 4])).map(|_| event(dice))), || 0);
    }
    let (whole, mut forger) = (recorder.finish(0), Recorder::without_parts(20));
    let (mut rest, mut file) = (whole.as_slice(), forger.take_bytes());
    rest = &rest[file.len()..];
    while let Some(&length) = rest.first_chunk() {
        let (body, after) = rest[8..].split_at(u32::from_le_bytes(length) as usize);
        let mut mutations = Vec::from_iter(dice.one_in(6).then(|| Dice::seeded(dice.below(usize::MAX) as u64)));
        forger.write_part(&data::mutate(body, &mut mutations));
        rest = &after[8..];
    }
    file.extend(forger.take_bytes());
    file
}

pub(crate) fn files(input: &[u8]) -> Files {
    Files([("damaged.recording".into(), file(input))].into())
}

pub(crate) fn check(input: &[u8], marks: &mut Marks) -> Outcome {
    let (bytes, game) = (file(input), GAME.with(|game| Game::clone(game)));
    let read = holding_at_most(MOST_BYTES_TO_READ, || Ok(Recording::from_bytes(&bytes)))?;
    let Some(recording) = read.ok().filter(|it| it.admit(game.pack()).is_ok()) else {
        marks.add("is refused");
        return Ok(());
    };
    let Ok(mut debugger) = Debugger::new(&game, recording.into()) else { return Ok(()) };
    debugger.start();
    let [first, _, second] = [MOST_TICKS, 0, MOST_TICKS].map(|tick| {
        debugger.go_to(tick, None);
        while debugger.work() {}
        Picture::default().draw(debugger.run(), 0.5);
        debugger.run().state_hash()
    });
    marks.add("plays");
    same("a second replay goes another way", first, second)
}
