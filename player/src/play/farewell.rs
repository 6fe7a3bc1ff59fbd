//! The screen that offers to play again. It is a game of one text, so that it is drawn and scaled like the real one.

use spindle_formats::Constant;
use spindle_formats::documents::Settings;
use spindle_formats::pack::{Object, Pack, Part, Tree};
use spindle_formats::schema::{Component, Property, fields};
use spindle_runtime::{Game, Registry, Run};
use spindle_vm::{Layouts, Program};

const SCENE: &str = "farewell";

pub(super) fn run(real: &Settings) -> Run {
    let Settings { window_size, scaling, .. } = *real;
    let [width, height] = window_size.map(f64::from);
    let text = |text: &str| Constant::Text(text.into());
    let values = vec![
        (Property::Text, text("Click to play again")),
        (Property::TextSize, Constant::Float((width / 20.0).min(height / 8.0).clamp(1.0, 1000.0))),
        (Property::TextAlign, text("center")),
        (Property::TextVerticalAlign, text("middle")),
    ];
    let object = Object {
        values: vec![(Property::Position, Constant::Vec2([width / 2.0, height / 2.0]))],
        parts: vec![Part { component: Component::Text, name: String::new(), values }].into(),
        ..Object::default()
    };
    let settings = Settings { window_size, scaling, ..Settings::default() };
    let layouts = Layouts::default().into_vec();
    let pack = Pack {
        settings: Settings { drawing_layers: settings.layers(), ..settings },
        program: Program { texts: vec![String::new()], layouts, fields: fields(), ..Program::default() },
        scenes: vec![Tree { id: SCENE.into(), objects: [object].into(), groups: Vec::new() }],
        ..Pack::default()
    };
    let game = Game::load(pack, &Registry::default()).expect("a pack without code always loads");
    Run::preview(&game, SCENE).expect("it has that scene")
}
