//! Animation files: their mistakes, how they are saved, and packs that no compiler made.

use std::sync::Arc;

use spindle_formats::animation::{Animation, Driven, Target};
use spindle_formats::documents::animation::Keyframe;
use spindle_formats::schema::Property;
use spindle_formats::text::Kind;
use spindle_formats::{Constant, Documents};

use crate::animation::sketch;

const FILE: &str = "a.animation.toml";

const CANONICAL: &str = r#"id = "a"
length = 2
repeat = "loop"
markers = [
    { time = 0.5, name = "step" },
]

[clip]
frames = [0, 1]

[rows.bob]
object = "hat"
property = "position"
keys = [
    # At rest
    { time = 0, value = [0, 0], easing = "sine_in" },
    { time = nan, value = "up" }, # wrong twice
]
"#;

fn row(keys: &str) -> String {
    format!("rows.r = {{ {keys} }}")
}

#[test]
fn each_mistake_is_one_problem_that_names_the_file() {
    let driving = |what: &str| row(&format!("{what}, keys = [{{ time = 0, value = 1 }}]"));
    let keyed = |keys: &str| row(&format!("property = 'camera_zoom', keys = [{keys}]"));
    for (text, severity, message) in [
        (driving("property = 'keep_on_scene_load'"), "error", "`keep_on_scene_load` cannot be animated"),
        (driving("property = 'rotaton'"), "error", "there is no property `rotaton` (did you mean `rotation`?)"),
        (driving("property = 'position'"), "error", "expected two numbers"),
        (driving("property = 'z', variable = 'g.n'"), "error", "a row drives either one"),
        (driving("variable = 'n'"), "error", "expected a behavior's variable"),
        (driving("variable = 'g.m'"), "error", "the graph `g` has no variable `m`"),
        (driving("variable = 'g.it'"), "error", "`g.it` holds an object"),
        (driving("variable = 'g.own'"), "error", "`g.own` is local to a flow"),
        (driving("variable = 'gone.n'"), "warning", "there is no graph `gone`"),
        (driving("object = 'hut', property = 'z'"), "warning", "no scene or asset has an object `hut` (did you mean"),
        (driving("object = 'x', property = 'z'") + "\nscene = 's'", "warning", "the scene `s` has no object `x`"),
        (driving("property = 'z'") + "\nscene = 's'", "error", "a scene's animation must say which `object`"),
        (driving("object = 'hat', property = 'z'") + "\nscene = 'gone'", "warning", "there is no scene `gone`"),
        (keyed("{ time = 2, value = 1 }, { time = 1, value = 1 }"), "error", "this key at 1 comes after one at 2"),
        (keyed("{ time = nan, value = 1 }"), "error", "`time` must be a finite number, not NaN"),
        (keyed("{ time = -1, value = 1 }"), "error", "`time` must be at least 0"),
        (keyed("{ time = 1000000, value = 1 }, { time = 1000001, value = 1 }"), "error", "`time` must be at most"),
        (keyed("{ value = 1 }"), "error", "`time` is missing"),
        (keyed("{ time = 0 }"), "error", "`value` is missing"),
        (keyed("{ time = 0, value = 0 }"), "error", "`value` must be at least 0.001"),
        (keyed("{ time = 0, value = 1, easing = 'ease-in' }"), "error", "`ease-in` is no easing: did you mean"),
        ("repeat = true".into(), "error", "expected a word in quotes"),
        ("length = inf".into(), "error", "`length` must be a finite number"),
        ("autoplay = true".into(), "error", "only a scene's animation begins by itself"),
        ("length = 1\nmarkers = [{ time = 2, name = 'm' }]".into(), "warning", "this lies after the animation's end"),
        ("clip.frames = [0, 1.5]".into(), "error", "expected a list of frames"),
        ("clip = { frames = [0, 1], durations = [1] }".into(), "error", "expected the seconds of each frame"),
        ("clip = { frames = [0], durations = [0] }".into(), "error", "expected the seconds of each frame"),
        (
            "clip = { frames = [0], durations = [1], frames_per_second = 1 }".into(),
            "error",
            "a clip has `durations` or",
        ),
        ("clip = { frames = [0], frames_per_second = 0 }".into(), "error", "`frames_per_second` must be at least"),
    ] {
        let mut sketch = sketch(&[("a", &[&text])]);
        sketch.graph("g", "let n: int; let it: object; #[local] let own: int;");
        let problems = sketch.scene("s", &["hat"]).problems();
        let expected = format!("{severity} in {FILE}: {message}");
        assert!(matches!(&problems[..], [only] if only.starts_with(&expected)), "{text} gives {problems:?}");
        assert_eq!(sketch.build().pack.validate(), Ok(()), "{text}");
    }
}

#[test]
fn a_scenes_animation_is_no_autoplay_for_an_object() {
    let mut sketch = sketch(&[("a", &["scene = 's'"])]);
    let warning = "warning in a.animation.toml: this is a scene's animation, so it cannot be the autoplay of `box`";
    assert_eq!(sketch.scene("s", &["box: animator.autoplay = 'a'"]).play().problems(), [warning]);
}

#[test]
fn formatting_puts_each_key_on_a_line_with_its_comments() {
    let kind = Kind::of(FILE).unwrap();
    let typed = "repeat='loop'\nid='a'\nclip.frames=[0,1]\nlength=2\nmarkers=[{name='step',time=0.5}]\n\
                 [rows.bob]\nproperty='position'\nobject='hat'\n\
                 [[rows.bob.keys]]\n# At rest\neasing='sine_in'\ntime=0\nvalue=[0,0]\n\
                 [[rows.bob.keys]]\ntime=nan\nvalue='up' # wrong twice\n";
    assert_eq!(kind.format(FILE, typed).unwrap(), CANONICAL);
    assert_eq!(kind.format(FILE, CANONICAL).unwrap(), CANONICAL);
}

#[test]
fn a_save_changes_one_line_for_a_new_key_and_keeps_the_wrong_ones() {
    let (kind, mut documents) = (Kind::of(FILE).unwrap(), Documents::default());
    assert_eq!(kind.read(FILE, CANONICAL, &mut documents), Ok(Vec::new()));
    let old = kind.table(&documents, FILE);
    let animation = Arc::make_mut(documents.animations.get_mut(FILE).unwrap());
    animation.rows["bob"].keys.push(Keyframe { time: Some(1.into()), value: Some(2.into()), easing: None });
    let saved = kind.rewrite(FILE, CANONICAL, old.as_ref(), &kind.table(&documents, FILE).unwrap()).unwrap();
    assert_eq!(saved, CANONICAL.replace("twice\n", "twice\n    { time = 1, value = 2 },\n"));
}

#[test]
fn a_pack_with_a_damaged_animation_is_refused() {
    let keys = row("property = 'enabled', keys = [{ time = 0, value = true }, { time = 1, value = true }]");
    let pack = sketch(&[("a", &[&keys, "markers = [{ time = 1, name = 'm' }]"])]).scene("s", &["x"]).build().pack;
    assert_eq!(pack.validate(), Ok(()));
    let damages: [fn(&mut Animation); 10] = [
        |it| it.length = f64::NAN,
        |it| it.markers[0].time = 2.0,
        |it| it.scene = Some(1),
        |it| it.rows[0].keys.clear(),
        |it| it.rows[0].keys.reverse(),
        |it| it.rows[0].keys[0].value = Constant::Int(1),
        |it| it.rows[0].driven = Driven::Property(Property::KeepOnSceneLoad),
        |it| it.rows[0].driven = Driven::Variable { graph: 0, column: 0 },
        |it| it.rows[0].target = Target::InScene(0),
        |it| (it.scene, it.rows[0].target) = (Some(0), Target::InScene(1)),
    ];
    for (index, damage) in damages.iter().enumerate() {
        let mut pack = pack.clone();
        damage(&mut pack.animations[0]);
        assert!(pack.validate().is_err_and(|flaw| flaw.starts_with("in `a`")), "damage {index}");
    }
}
