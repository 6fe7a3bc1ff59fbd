//! What becomes of an asset that is dragged into the scene.

use spindle_formats::documents::{BEHAVIORS, media_kind};
use spindle_formats::schema::Property;
use spindle_formats::{AssetKind, Value};
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::objects::{self, Spot};
use spindle_project::edits::values;

use super::Board;
use crate::drag::Load;
use crate::session::Tone;

const HELP: &str =
    "Drop an object asset, a container, an image or a tile map here, or a graph or an animation on an object.";

pub(super) fn receive(board: &mut Board) {
    let Some(Load::Asset(dropped)) = board.session.dropped(board.gui) else { return };
    let (compiled, file) = (board.session.compiled.clone(), board.file);
    let (asset, at) = (assets::in_file(&compiled.documents, &dropped), board.snapped(board.pointer()).as_dvec2());
    let pointed = board.figures.iter().filter(|it| it.is_at(board.view, board.gui.pointer())).max_by_key(|it| it.depth);
    let target = pointed.map(|it| it.key).and_then(|key| board.subject(key));
    let none = Value::from("");
    let mut add = |name: &str, shown: Option<([&str; 2], &str)>, at: [f64; 2]| {
        board.session.add_object("Place object", |documents| {
            let subject = match shown {
                Some(_) => objects::add(documents, file, name, Spot::Top)?,
                None => objects::place(documents, file, &dropped, Spot::Top)?,
            };
            shown.inspect(|(keys, id)| values::set(documents, &subject, keys, (*id).into(), &none));
            objects::set_property(documents, &subject, Property::Position, Value::vec2(at));
            Ok(subject)
        });
    };
    match (asset.map(|it| (it.kind, it)), target) {
        (Some((Kind::Object | Kind::Container, _)), _) => add("", None, at.into()),
        (Some((Kind::TileMap, map)), _) => add(map.label(), Some((["tiles", "map"], map.id)), [0.0; 2]),
        (None, _) if media_kind(&dropped) == Some(AssetKind::Image) => {
            let name = std::path::Path::new(&dropped).file_stem().unwrap_or_default().to_string_lossy();
            add(&name, Some((["sprite", "image"], &dropped)), at.into());
        }
        (Some((kind @ (Kind::Graph | Kind::Animation), asset)), Some(subject)) => {
            board.session.add_object(&format!("Add {}", asset.label()), |documents| {
                let has_it = subject.sheet(documents).is_some_and(|it| it.values.get(&[BEHAVIORS, asset.id]).is_some());
                match kind {
                    Kind::Animation => {
                        values::set(documents, &subject, &["animator", "autoplay"], asset.id.into(), &none)
                    }
                    _ if has_it => return Err("It has this behavior already.".into()),
                    _ => values::add_part(documents, &subject, &[BEHAVIORS, asset.id]),
                }
                Ok(subject)
            });
        }
        _ => board.session.say(Tone::Warning, HELP),
    }
}
