//! What generated graphs play on: two scenes with crowds, an asset to spawn, and what the engine's nodes name.

use spindle_formats::schema::{Component, Property};
use spindle_formats::{Table, Value};

use super::{Plan, add};
use crate::dice::Dice;
use crate::project::{Keys, Project, Spell, table};
use crate::types::Ty;

pub(super) const STATES: [&str; 3] = ["idle", "busy", "done"];
pub(super) const TRANSITIONS: [&str; 3] = ["go", "rest", "quit"];

/// The id of an asset of this type.
pub(super) fn asset(dice: &mut Dice, kind: &str) -> &'static str {
    match kind {
        "scene" => dice.pick(&["a", "b", "b"]),
        "image" => "image.png",
        "sound" => "sound.wav",
        "animation" => "a",
        "action" => dice.pick(&["left", "left", "jump"]),
        _ => "thing",
    }
}

/// A machine with [`STATES`] and [`TRANSITIONS`]. Each is `on` the trigger `a`, has a time, or waits for a guard.
pub(super) fn machine(dice: &mut Dice) -> Table {
    let mut machine = table!("start" => STATES[0], "states" => Vec::from(STATES));
    for (index, id) in TRANSITIONS.into_iter().enumerate() {
        let transition = machine.section("transitions").section(id);
        transition.set("to", dice.pick(&STATES));
        transition.extend(dice.flip().then(|| ("from".into(), dice.pick(&STATES).into())));
        transition.extend((index == 0).then(|| ("on".into(), "a".into())));
        transition.extend(dice.flip().then(|| ("after".into(), dice.pick(&[0.0, 0.03]).into())));
    }
    machine
}

impl Plan {
    pub(super) fn stage(&self, dice: &mut Dice, project: &mut Project) {
        let mut components: Vec<_> =
            Component::ALL.iter().copied().filter(|_| self.whole_engine && dice.one_in(3)).collect();
        components.extend(components.contains(&Component::Joint).then_some(Component::Body));
        let mut thing = self.object(dice, "thing".into(), &components, 3);
        self.behaviors().for_each(|graph| thing.section("behaviors").set(&graph.id, table!()));
        add(project, "object", thing);

        let crowd = if dice.one_in(40) { 140 } else { dice.pick(&[1, 3, 9, 9, 10, 10, 11, 12, 12, 20]) };
        for (id, count) in [("a", crowd), ("b", dice.pick(&[1, 2, 9]))] {
            let (variety, stride) = (dice.pick(&[3, 8, 1000]), dice.pick(&[1, 1, count - 1, 0, 3]));
            let leader = dice.one_in(5).then(|| dice.below(count));
            let mut objects = Vec::new();
            for seat in 0..count {
                let mut object = self.object(dice, format!("{id}{seat}"), &components, variety);
                object.extend(dice.one_in(variety).then(|| ("asset".into(), "thing".into())));
                if seat > 0 && dice.one_in(variety) {
                    object.set("parent", format!("{id}{}", dice.below(seat)));
                }
                for graph in self.behaviors().filter(|_| !dice.one_in(2 * variety)).collect::<Vec<_>>() {
                    let with = object.section("behaviors").section(&graph.id).section("with");
                    *with = table!("seat" => seat as i64, "other" => format!("{id}{}", leader.unwrap_or((seat + stride) % count)));
                    let own = dice.any(graph.variables.iter().filter(|it| it.name.starts_with(['v', 'w'])));
                    with.extend(own.map(|it| (it.name.clone(), self.literal(dice, &it.ty))));
                }
                objects.push(object);
            }
            add(project, "scene", table!("id" => id, "objects" => objects));
        }
        if self.whole_engine {
            self.props(dice, project);
        }
    }

    /// Each of its switches is unusual once in `variety` times.
    fn object(&self, dice: &mut Dice, id: String, components: &[Component], variety: usize) -> Table {
        let position = Value::vec2([dice.within(-4..5), dice.within(-2..3)].map(|it| 12.0 * it as f64));
        let mut object = table!("id" => id, "position" => position, "tags" => vec![dice.pick(&["a", "b"])]);
        for (key, value, rarity) in
            [("keep_on_scene_load", true, 1), ("runs_while_paused", true, 1), ("enabled", false, 3)]
        {
            object.extend(dice.one_in(variety * rarity).then(|| (key.into(), value.into())));
        }
        for &component in components {
            let mut part = object.section(component.spec().key);
            if component.spec().named {
                part = part.section("a");
            }
            for property in Property::stored_in(Some(component)).map(Property::spec) {
                let ty = Ty::of(&property.ty);
                if matches!(ty, Ty::Choice(_) | Ty::Bool | Ty::Asset(_)) && dice.flip() {
                    part.set(property.key, self.literal(dice, &ty));
                }
            }
        }
        object
    }

    /// An animation, a machine, a tile map, an image and a sound.
    fn props(&self, dice: &mut Dice, project: &mut Project) {
        let own = self.graphs[0].variables.iter().find(|it| !it.local && it.ty.is_number());
        let own = own.map(|it| ("variable", format!("g.{}", it.name), it.ty.clone()));
        let mut rows = Table::new();
        for (row, (key, driven, ty)) in
            ["a", "b"].into_iter().zip([("property", "rotation".into(), Ty::Float)].into_iter().chain(own))
        {
            let keyframe = |(time, value): (f64, i64)| table!("time" => time, "value" => if ty == Ty::Int { value.spell() } else { (value as f64).spell() });
            rows.set(row, table!(key => driven, "keys" => Vec::from([(0.0, 1), (0.05, 7)].map(keyframe))));
        }
        let (repeat, markers) = (dice.pick(&["once", "loop"]), vec![table!("time" => 0.02, "name" => "a")]);
        add(
            project,
            "animation",
            table!("id" => "a", "length" => 0.05, "repeat" => repeat, "rows" => rows, "markers" => markers),
        );
        add(project, "machine", table!("id" => "global").into_iter().chain(machine(dice)).collect());
        let slope = Value::List([[0.0, 8.0], [8.0, 0.0], [8.0, 8.0]].map(Value::vec2).into());
        let tiles = table!("0" => table!("name" => "a", "terrain" => "a"), "1" => table!("shapes" => vec![slope]), "2" => table!("one_way" => true));
        add(project, "tileset", table!("id" => "thing", "image" => "image.png", "solid" => true, "tiles" => tiles));
        let (grid, size) = (dice.pick(&["orthogonal", "orthogonal", "isometric", "hexagonal"]), Value::vec2([8.0; 2]));
        let rows = table!("-1" => "@-2 0 . 1x 2", "2" => "0 0 1 0");
        add(
            project,
            "tilemap",
            table!("id" => "thing", "tile_sets" => vec!["thing"], "grid" => grid, "cell_size" => size, "rows" => rows),
        );
        project.media.insert("image.png".into(), include_bytes!("../../../games/firefly/images/heart.png").into());
        project.media.insert("sound.wav".into(), include_bytes!("../../../games/lamplighter/sounds/squeak.wav").into());
    }
}
