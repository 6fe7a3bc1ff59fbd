//! The sample game, played to both of its ends with the arrow keys.

use std::fs;
use std::path::Path;

use glam::DVec2;
use spindle_formats::schema::Property;
use spindle_formats::{AssetKind, Datum, Type};
use spindle_project::{Project, library};
use spindle_runtime::{Game, InputEvent, Key, ObjectView, Options, Output, Registry, Run};

use crate::folder::{Folder, Outcome, program};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/games/firefly");
const KEPT: [&str; 3] = ["Firefly", "HUD", "Music"];
const SECOND: u32 = 60;

/// Someone at the keyboard. Every tick is checked for what has to hold throughout the game.
#[derive(Clone)]
struct Pilot(Run);

impl Pilot {
    fn start(scene: Option<&str>) -> Self {
        let registry = Registry::default();
        let build = Project::open(Path::new(FOLDER)).unwrap().build(&library(&registry));
        assert_eq!(build.problems, []);
        let options = Options { scene: scene.map(Into::into), ..Options::default() };
        Self(Run::start(&Game::load(build.pack, &registry).unwrap(), &options).unwrap())
    }

    fn tick(&mut self, keys: &[(&str, bool)]) {
        let input: Vec<_> =
            keys.iter().map(|&(key, down)| InputEvent::Key { key: Key::named(key).unwrap(), down }).collect();
        self.0.tick(&input);
        for output in self.0.output() {
            if let Output::Problem(problem) = output {
                panic!("{problem:?}");
            }
        }
        for name in KEPT {
            assert_eq!(self.objects().filter(|it| it.name() == name).count(), 1, "{name} in {}", self.0.scene());
        }
        assert_eq!(self.0.cues().filter(|cue| cue.looping && !cue.ending).count(), 1, "the music plays once");
    }

    fn press(&mut self, key: &str) {
        self.tick(&[(key, true), (key, false)]);
    }

    fn rest(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.steer(DVec2::ZERO));
    }

    /// Holds the keys that lead most nearly along this way, for one tick.
    fn steer(&mut self, way: DVec2) {
        let DVec2 { x, y } = way.normalize_or_zero();
        self.tick(&[("left", x < -0.4), ("right", x > 0.4), ("up", y < -0.4), ("down", y > 0.4)]);
    }

    /// Flies straight at an object until it is gone or a life is lost.
    fn fly_at(&mut self, id: &str) {
        let (scene, lives) = (self.0.scene().to_owned(), self.lives());
        for _ in 0..15 * SECOND {
            let Some(goal) = self.place(id).filter(|_| self.0.scene() == scene && self.lives() == lives) else {
                return;
            };
            self.steer(goal - self.position());
        }
        panic!("`{id}` of {scene} cannot be reached from {}", self.position());
    }

    /// Does so unhurt, by trying it out on copies of the run, each time a little later.
    fn fly_safely_at(&mut self, id: &str) {
        let attempts = (0..16).map(|patience| {
            let mut copy = self.clone();
            copy.rest(patience * SECOND / 4);
            copy.fly_at(id);
            copy
        });
        let unhurt = attempts.into_iter().find(|copy| copy.lives() == self.lives());
        *self = unhurt.unwrap_or_else(|| panic!("there is no safe moment to fly at `{id}` of {}", self.0.scene()));
    }

    /// Gathers a level's sparks from left to right, flies into its lantern, and gives how many there were.
    fn clear_level(&mut self) -> i64 {
        let sparks: Vec<_> = self.objects().map(|it| it.id().to_owned()).filter(|id| id.starts_with("spark")).collect();
        assert_eq!(self.text("goal"), format!("Sparks to gather: {}", sparks.len()));
        sparks.iter().for_each(|spark| self.fly_safely_at(spark));
        self.rest(1);
        assert_eq!(self.text("goal"), "Fly to the lantern!");
        self.fly_safely_at("lantern");
        sparks.len() as i64
    }

    fn objects(&self) -> impl Iterator<Item = ObjectView<'_>> {
        self.0.objects().filter_map(|key| self.0.object(key))
    }

    fn object(&self, id: &str) -> Option<ObjectView<'_>> {
        self.objects().find(|object| object.id() == id)
    }

    fn place(&self, id: &str) -> Option<DVec2> {
        self.object(id).map(|object| object.transform().translation)
    }

    fn position(&self) -> DVec2 {
        self.place("firefly").unwrap()
    }

    fn get(&self, id: &str, property: Property) -> Datum<'_> {
        self.object(id).unwrap().get(property).unwrap()
    }

    fn text(&self, id: &str) -> &str {
        let Datum::Text(text) = self.get(id, Property::Text) else { panic!("`{id}` has no text") };
        text
    }

    fn number(&self, variable: &str) -> i64 {
        let Some(Datum::Int(number)) = self.0.shared(variable, Type::Int) else { panic!("there is no `{variable}`") };
        number
    }

    fn lives(&self) -> i64 {
        self.number("game.lives")
    }

    fn full_hearts(&self) -> usize {
        (1..=3).filter(|heart| self.get(&format!("hud/heart-{heart}"), Property::SpriteFrame) == Datum::Int(0)).count()
    }

    fn hears(&self, sound: &str) -> bool {
        self.0.cues().any(|cue| self.0.game().pack().id(AssetKind::Sound, cue.sound) == format!("sounds/{sound}.wav"))
    }

    #[track_caller]
    fn plays_again(&mut self) {
        self.press("space");
        self.rest(1);
        assert_eq!((self.0.scene(), self.text("hud/score"), self.full_hearts()), ("level-1", "Score 0", 3));
        self.fly_at("spark-1");
        assert_eq!(self.number("game.score"), 10);
    }
}

#[test]
fn the_game_can_be_won_without_a_scratch_by_the_firefly_of_the_title_and_played_again() {
    let mut pilot = Pilot::start(None);
    let music = |pilot: &Pilot| pilot.0.cues().find(|cue| cue.looping).unwrap().voice;
    let first_music = music(&pilot);
    pilot.press("space");
    let mut sparks = 0;
    for level in ["level-1", "level-2", "level-3"] {
        assert_eq!((pilot.0.scene(), pilot.position()), (level, Pilot::start(Some(level)).position()));
        pilot.rest(1);
        sparks += pilot.clear_level();
        assert_eq!(pilot.number("game.score"), 10 * sparks);
    }
    assert!(pilot.0.scene() == "won" && pilot.hears("won"));
    pilot.rest(3 * SECOND);
    assert_eq!([pilot.text("score"), pilot.text("hud/score")], ["Score 430"; 2], "28 sparks and three lives");
    assert_eq!(music(&pilot), first_music);
    assert!(pilot.objects().filter(|it| KEPT.contains(&it.name())).all(|it| it.scene() == Some("title")));
    pilot.plays_again();
}

#[test]
fn three_hits_end_the_game_which_can_be_played_again() {
    let mut pilot = Pilot::start(Some("level-2"));
    pilot.fly_at("spark-1");
    for left in [2, 1, 0] {
        pilot.fly_at("spider-1");
        assert!(pilot.hears("hurt"));
        // It is still in harm's way while it blinks.
        (0..SECOND).for_each(|_| pilot.steer(pilot.place("spider-1").unwrap() - pilot.position()));
        assert_eq!((pilot.lives(), pilot.full_hearts()), (left, left as usize));
        let refuge = DVec2::new(200.0, 300.0);
        (0..SECOND).for_each(|_| pilot.steer(refuge - pilot.position()));
    }
    assert_eq!(pilot.0.scene(), "game-over");
    assert_eq!(pilot.text("score"), format!("Score {}", pilot.number("game.score")));
    pilot.rest(SECOND);
    let fallen = pilot.position();
    (0..SECOND).for_each(|_| pilot.steer(DVec2::NEG_Y));
    assert!(pilot.position().distance(fallen) < 1.0, "it flies no more");
    pilot.plays_again();
}

#[test]
fn a_lantern_leads_on_only_when_no_spark_is_left() {
    let mut pilot = Pilot::start(Some("level-1"));
    let firefly = pilot.0.objects().next().unwrap();
    pilot.0.set_property(firefly, Property::Position, Datum::Vec2(pilot.place("lantern").unwrap().into()));
    pilot.rest(3);
    assert!(pilot.0.scene() == "level-1" && pilot.hears("tap"));

    let mut pilot = Pilot::start(Some("title"));
    pilot.fly_at("lantern");
    assert_eq!(pilot.0.scene(), "level-1");
}

#[test]
fn a_bat_sleeps_until_the_firefly_is_near_and_then_swoops_and_goes_home() {
    let mut pilot = Pilot::start(Some("level-3"));
    let home = pilot.place("bat-1");
    pilot.rest(2 * SECOND);
    assert_eq!(pilot.place("bat-1"), home);
    ["spark-1", "spark-2"].into_iter().for_each(|spark| pilot.fly_at(spark));
    let farthest = (0..6 * SECOND).map(|_| {
        pilot.steer(DVec2::NEG_X);
        pilot.place("bat-1").unwrap().distance(home.unwrap())
    });
    assert!(farthest.fold(0.0, f64::max) > 150.0);
    assert_eq!((pilot.place("bat-1"), pilot.get("bat-1", Property::SpriteFrame)), (home, Datum::Int(0)));
}

#[test]
fn p_pauses_the_game_and_lets_it_go_on() {
    let mut pilot = Pilot::start(Some("level-2"));
    for paused in [true, false] {
        pilot.press("p");
        let before = pilot.place("spider-1");
        pilot.rest(10);
        assert_eq!(pilot.place("spider-1") == before, paused);
        assert_eq!(pilot.get("hud/paused", Property::Enabled), Datum::Bool(paused));
    }
}

#[test]
fn every_scene_can_be_played_on_its_own_and_is_safe_to_arrive_in() {
    for scene in &Pilot::start(None).0.game().pack().scenes {
        let mut pilot = Pilot::start(Some(&scene.id));
        pilot.rest(4 * SECOND);
        assert_eq!((pilot.0.scene(), pilot.lives()), (scene.id.as_str(), 3));
    }
}

#[test]
fn the_files_have_no_warning_and_are_formatted() {
    assert!(!Outcome::of(program().args(["check", FOLDER])).ends(0, &[]).stderr.contains("warning"));
    let copy = Folder::empty();
    for file in walkdir::WalkDir::new(FOLDER).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        copy.write(file.path().strip_prefix(FOLDER).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    assert_eq!(copy.spindle("fmt", &[]).ends(0, &[]).stdout, "");
}
