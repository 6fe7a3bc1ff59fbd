//! A stranger's saved game and settings are refused, or load as a game that can be played and saved again.
//!
//! An input is a save's MessagePack, or else a recipe: what a player does before saving, and how the files are then
//! damaged. Either way they get right checksums.

use std::cell::LazyCell;

use rmpv::Value;
use spindle_formats::saves::{self, Party, SaveFile, SaveFiles, SavedGame, Variables};
use spindle_runtime::{Game, InputEvent, Key, Options, Picture, Run};
use spindle_test_kit::Sketch;

use crate::dice::Dice;
use crate::failure::{Failure, Outcome, holding_at_most, same};
use crate::packs::data;
use crate::project::Files;
use crate::{Marks, play};

/// Begins an input that is MessagePack.
const RAW: &[u8] = b"save";
const MOST_BYTES_TO_LOAD: u64 = 64 << 20;

/// One of each shape that a value can have.
const VARIABLES: &str = r#"
    #[saved] let on: bool; #[saved] let count: int; #[saved] let share: float; #[saved] let word: text;
    #[saved] let spot: vec2; #[saved] let tint: color; #[saved] let mate: object; #[saved] let feeling: mood;
    #[saved] let ware: row<wares> = "axe"; #[saved] let bag: list<item>; #[saved] let known: map<object, list<mood>>;"#;

/// What the keys from `0` on do. `one` and `other` are any objects but the menu.
const DEEDS: [&str; 10] = [
    "destroy(one);",
    "set_parent(one, other);",
    "one.position += [70, 3]; one.rotation = 30;",
    "one.enabled = !one.enabled;",
    "one.keep_on_scene_load = true;",
    r#"spawn("cart", one.position + [0, 900]);"#,
    r#"load_scene("b", "gate");"#,
    r#"load_scene("a");"#,
    r#"one["thing.mate"] = other; one["thing.word"] = "{other}"; one["thing.bag"] = game.bag; one["thing.known"] = game.known;"#,
    r#"game.mate = one; game.count += 1; list_add(game.bag, item { tags: ["a"] }); map_set(game.known, other, ["angry"]);
    game.hard = true; game.names = ["x"]; set_volume_setting("music", 0.25); set_bindings("jump", ["j", "pad_a"]);"#,
];

fn sketch() -> Sketch {
    let mut sketch = Sketch::new();
    sketch.enumeration("mood", &["calm", "angry"]).record("item", "let feeling: mood; let tags: list<text>;");
    sketch.table("wares", "item", &["axe", "bow"]);
    sketch.shared(&format!("{VARIABLES} #[setting] let hard: bool; #[setting] let names: list<text>;"));
    sketch.graph("thing", VARIABLES);
    let any = r#"random_pick(objects_with_tag("thing"))"#;
    let keys = DEEDS.iter().enumerate().map(|(key, deed)| {
        format!(r#"on_key.pressed(key = "{key}", || {{ let one = {any}; let other = {any}; {deed} }});"#)
    });
    let menu = r#"on_key.pressed(key = "s", || save_game()); on_key.pressed(key = "l", || load_game());"#;
    sketch.graph("menu", &keys.fold(menu.to_owned(), |all, key| all + &key));
    sketch.asset("thing", "tags = ['thing']; box = {}; hitbox = {}; behaviors.thing = {}");
    let cart = "id = 'cart'\nkeep_on_scene_load = true\nbody = {}\ncolliders.main = {}\nobjects = [
        { id = 'wheel', asset = 'thing', body = {}, joints.axle.other = '.' },
        { id = 'load', asset = 'thing', behaviors.thing.with.mate = 'wheel' },
    ]";
    sketch.file("cart.container.toml", cart);
    for (scene, own) in [("a", "hero: asset = 'thing'; keep_on_scene_load = true"), ("b", "hero: asset = 'cart'")] {
        let objects = [
            "menu: behaviors.menu = {}",
            "gate: position = [7, 8]",
            own,
            "hat: asset = 'thing'; parent = 'hero'; remember = true",
            "chest: asset = 'thing'; remember = true; behaviors.thing.with.mate = 'hero'",
            "lid: asset = 'thing'; parent = 'chest'; remember = true",
            "rock: asset = 'thing'",
        ];
        sketch.scene(scene, &objects);
    }
    sketch
}

thread_local! {
    static GAME: LazyCell<Game> = LazyCell::new(|| play::load(sketch().game().pack().clone()).expect("it has no errors"));
}

fn start(seed: u64, saves: SaveFiles) -> Run {
    let options = Options { scene: Some("a".into()), seed, saves, ..Options::default() };
    GAME.with(|game| Run::start(game, &options)).expect("the game has that scene")
}

fn tap(run: &mut Run, key: &str) {
    run.tick(&[true, false].map(|down| InputEvent::Key { key: Key::named(key).expect("it is a key"), down }));
}

/// Gives the file, unless the game refuses to save.
fn save(run: &mut Run) -> Option<SavedGame> {
    tap(run, "s");
    saves::from_bytes(&run.slot_commands().last()?.content?).ok()
}

pub(crate) fn input(seed: u64) -> Vec<u8> {
    let recipe = seed.to_le_bytes();
    if Dice::seeded(!seed).one_in(4) { [RAW, &bodies(&recipe)[0]].concat() } else { recipe.into() }
}

fn played(dice: &mut Dice) -> Run {
    let mut run = start(dice.below(1000) as u64, SaveFiles::new());
    (0..dice.below(30)).for_each(|_| tap(&mut run, &dice.below(DEEDS.len()).to_string()));
    run
}

/// The MessagePack of a save and of the settings.
fn bodies(input: &[u8]) -> [Vec<u8>; 2] {
    if let Some(body) = input.strip_prefix(RAW) {
        return [body.into(), body.into()];
    }
    let dice = &mut Dice::new(input);
    let mut run = played(dice);
    tap(&mut run, "s");
    let commands = [run.slot_commands().last(), run.settings_command()];
    commands.map(|command| {
        let content = command.and_then(|it| saves::from_bytes(&it.content?).ok()).unwrap_or(Value::Nil);
        let mutations = (0..dice.pick(&[0, 1, 1, 2, 6])).map(|_| Dice::seeded(dice.below(usize::MAX) as u64));
        data::mutate(&rmp_serde::to_vec(&content).expect("it is plain data"), &mut Vec::from_iter(mutations))
    })
}

fn save_files(input: &[u8]) -> SaveFiles {
    let sealed =
        |body: Vec<u8>| rmpv::decode::read_value(&mut &body[..]).map_or(body.into(), |it| saves::to_bytes(&it));
    [SaveFile::Slot("main".into()), SaveFile::Settings].into_iter().zip(bodies(input).map(sealed)).collect()
}

/// The game, with its damaged files in `saves`.
pub(crate) fn files(input: &[u8]) -> Files {
    let name =
        |file: &SaveFile| if *file == SaveFile::Settings { "saves/settings.save" } else { "saves/slot-main.save" };
    let mut files = Files::of_documents(&sketch().documents);
    files.0.extend(save_files(input).iter().map(|(file, bytes)| (name(file).into(), bytes.to_vec())));
    files
}

pub(crate) fn check(input: &[u8], marks: &mut Marks) -> Outcome {
    if let Some(whole) = (!input.starts_with(RAW)).then(|| save(&mut played(&mut Dice::new(input)))).flatten() {
        // The scene is built anew, so it may gain travellers, and an object that it names may not be there.
        let names_no_object = |name: &str| !name.ends_with(".mate") && !name.ends_with(".known");
        let kept = lasting(reloaded(&whole)?, names_no_object);
        same(
            "loading loses what was saved",
            lasting(whole, names_no_object).iter().find(|it| !kept.contains(it)),
            None,
        )?;
    }
    let files = save_files(input);
    let mut run = holding_at_most(MOST_BYTES_TO_LOAD, || {
        let mut run = start(0, files);
        tap(&mut run, "l");
        Ok(run)
    })?;
    run.settings_command();
    Picture::default().draw(&run, 0.5);
    run.state_hash();
    let Some(first) = save(&mut run) else {
        marks.add("is refused");
        return Ok(());
    };
    marks.add(if first.travellers.len() > 1 { "loads, with several parties" } else { "loads" });
    let second = reloaded(&first)?;
    same("saving and loading changes a game", lasting(first, |_| true), lasting(second, |_| true))
}

/// The save of a new run that has loaded this one.
fn reloaded(game: &SavedGame) -> Outcome<SavedGame> {
    let mut run = start(0, [(SaveFile::Slot("main".into()), saves::to_bytes(game))].into());
    tap(&mut run, "l");
    save(&mut run).ok_or_else(|| Failure::new("what was loaded cannot be saved again", ""))
}

/// What a save holds that no tick changes, with the variables that count. The order of its parties is left out.
fn lasting(game: SavedGame, counts: fn(&str) -> bool) -> Vec<String> {
    let SavedGame { scene, entrance, shared, remembered, travellers, .. } = game;
    let counted = |variables: &Variables| {
        let mut variables = variables.clone();
        variables.retain(|name, _| counts(name));
        variables
    };
    let party = |Party { origin, members, gone, .. }: Party| {
        let members = members.iter().map(|(id, it)| format!("{origin} {id} {:?}", counted(&it.variables)));
        Vec::from_iter(members.chain(gone.iter().map(|id| format!("{origin} {id} is gone"))))
    };
    let mut parties = Vec::from_iter(travellers.into_iter().flat_map(party));
    parties.sort();
    let rooms = remembered.iter().flat_map(|(scene, room)| room.iter().map(move |it| (scene, it)));
    let objects = rooms.map(|(scene, (id, it))| (scene, id, it.destroyed, it.enabled, counted(&it.variables)));
    let objects = objects.filter(|it| it.2 || it.3.is_some() || it.4 != Variables::default());
    objects
        .map(|it| format!("{it:?}"))
        .chain([scene, entrance, format!("{:?}", counted(&shared))])
        .chain(parties)
        .collect()
}
