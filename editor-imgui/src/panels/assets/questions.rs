//! The dialogs of the assets list.

use spindle_formats::Place;
use spindle_formats::diagnostic::Step;
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::uses;

use crate::finder;
use crate::gui::{Gui, Row, theme};
use crate::panels::look_of_kind;
use crate::session::Session;

/// The last text of each is what is being typed.
pub(super) enum Question {
    Create(Kind, String),
    Rename(String, String),
    Move(String, String),
    /// The places that use a file, each with what is there and what that is in.
    Uses {
        file: String,
        places: Vec<(Place, [String; 2])>,
        deletes: bool,
    },
}

impl Question {
    pub(super) fn uses(session: &Session, file: &str, deletes: bool) -> Self {
        let documents = &session.compiled.documents;
        let names = finder::names(documents);
        let describe = |place: Place| {
            let home = assets::in_file(documents, &place.file).map_or("Project settings", |it| it.label());
            let in_container = documents.containers.get(&place.file).map(|it| &it.objects);
            let placed = documents.scenes.get(&place.file).map(|it| &it.objects).or(in_container);
            let what = match (documents.graphs.get(&place.file).zip(place.node()), placed, &place.path[..]) {
                (Some((graph, node)), ..) => Some(finder::describe(graph, node, &names)),
                (_, Some(placed), [Step::Key(_), Step::Index(index), ..]) => placed
                    .get(*index)
                    .map(|it| it.values.get(&["name"]).and_then(|it| it.as_text()).unwrap_or(&it.id).to_owned()),
                _ => None,
            };
            let words = what.map_or_else(|| [home.to_owned(), String::new()], |what| [what, home.to_owned()]);
            (place, words)
        };
        let places = uses::of(session.project.documents(), &session.library, |it| assets::delete(it, file));
        Self::Uses { file: file.to_owned(), places: places.into_iter().map(describe).collect(), deletes }
    }

    /// Says whether it has been answered.
    pub(super) fn ask(&mut self, gui: &Gui, session: &mut Session) -> bool {
        let ask_for = |title, verb, text: &mut String, hint| {
            gui.dialog(title, 360.0, || {
                gui.focus_first_field();
                gui.text_field("Name", text, hint, gui.room());
                gui.confirmation(verb)
            })
        };
        let answer = match self {
            Self::Create(_, name) => ask_for("Name the new asset", "Create", name, ""),
            Self::Rename(_, name) => ask_for("Rename the asset", "Rename", name, ""),
            Self::Move(_, folder) => ask_for("Move to a folder", "Move", folder, "enemies/flying"),
            Self::Uses { places, deletes: true, .. } if places.is_empty() => Some(true),
            Self::Uses { places, deletes, .. } => list_uses(gui, session, places, *deletes),
        };
        match self {
            _ if answer != Some(true) => {}
            Self::Create(kind, name) => {
                let step = format!("New {}", look_of_kind(*kind).2.to_lowercase());
                session
                    .edit(&step, |documents| assets::create(documents, *kind, name.trim()))
                    .inspect(|file| session.open(file));
            }
            Self::Rename(file, name) if session.compiled.documents.media.contains_key(file) => {
                session.attempt("Rename", |documents| assets::rename_media(documents, file, name.trim()));
            }
            Self::Rename(file, name) => {
                session.edit("Rename", |documents| assets::rename(documents, file, name.trim()));
            }
            Self::Move(file, folder) => session.move_asset(file, folder),
            Self::Uses { file, .. } => drop(session.edit("Delete asset", |documents| assets::delete(documents, file))),
        }
        answer.is_some()
    }
}

/// Gives whether the asset is to be deleted.
fn list_uses(gui: &Gui, session: &mut Session, places: &[(Place, [String; 2])], deletes: bool) -> Option<bool> {
    gui.dialog(if deletes { "Delete it although it is used?" } else { "Usages" }, 520.0, || {
        let mut clicked = None;
        gui.child_window("uses").size([0.0, 28.0 * places.len().clamp(1, 10) as f32]).build(|| {
            if places.is_empty() {
                gui.hint("Nothing names it.");
            }
            gui.visible_rows(places.len(), |index| {
                let (_id, (place, [what, home])) = (gui.distinct(index), &places[index]);
                clicked =
                    clicked.or(Row { name: Some("Use"), detail: home, ..Row::new(what) }.show(gui).then_some(place));
            });
        });
        if deletes {
            gui.paragraph(
                "Question",
                theme::LABEL,
                "Each of these will show as a problem until it is given something else.",
            );
        }
        let closes = || (gui.action(None, "Close", 128.0) || gui.is_key_pressed(imgui::Key::Escape)).then_some(false);
        let answer = if deletes { gui.confirmation("Delete") } else { closes() };
        clicked.map(|place| session.go_to(place)).map(|()| false).or(answer)
    })
}
