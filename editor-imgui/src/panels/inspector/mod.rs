//! The inspector: the values of whatever is selected.

mod actions;
mod content;
mod functions;
mod graph;
mod layers;
mod live;
mod members;
mod object;
mod project;
mod types;

use spindle_formats::Type;
use spindle_formats::schema::{Property, PropertySpec};
use spindle_formats::stock::is_stock;
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::members::Owner;
use spindle_project::edits::objects;

use super::look_of_kind;
use crate::editors;
use crate::fields::Field;
use crate::forms::row;
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::session::{Selection, Session};

/// What can be edited while the game plays.
const CODE: [Kind; 7] =
    [Kind::Graph, Kind::Variables, Kind::Machine, Kind::Record, Kind::Enum, Kind::Table, Kind::Message];
const GROUP_ENABLED: &str = "While this is off, its objects are not drawn, collide with nothing and hear no events.";

#[derive(Default)]
pub(super) struct Inspector {
    object: object::Memory,
}

impl Inspector {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session) {
        let selection = session.selection.clone();
        // A field that is being typed into must not carry its text over to the next selection.
        let _id = gui.distinct(&selection);
        let shown = match &selection {
            Selection::Live(key) => live::object(gui, session, *key),
            Selection::LiveGroup(id) => live::group(gui, session, id),
            _ => {
                let file = if let Selection::Asset(file) = &selection { file } else { "" };
                let is_code =
                    assets::in_file(&session.compiled.documents, file).is_some_and(|it| CODE.contains(&it.kind));
                let is_locked = session.play.is_some() && !is_code;
                if is_locked {
                    gui.paragraph(
                        "Locked",
                        theme::PLAYING,
                        "This is the stored project, which stays as it is while the game plays.",
                    );
                }
                live::shared(gui, session, file);
                let _disabled = gui.begin_disabled(is_locked);
                match &selection {
                    Selection::Asset(file) => asset(gui, session, file),
                    Selection::Object(subject) => object::show(gui, session, &mut self.object, subject),
                    Selection::Group(id) => group(gui, session, id),
                    _ => project::show(gui, session),
                }
            }
        };
        if shown.is_none() {
            gui.hint("Select an object or an asset to see its values.");
        }
    }
}

fn field_of(spec: &PropertySpec) -> Field {
    if [Property::ColliderMask, Property::HitboxMask].iter().any(|mask| std::ptr::eq(mask.spec(), spec)) {
        return Field::Mask;
    }
    ranged(spec.ty.clone(), spec.range)
}

fn ranged(ty: Type, range: Option<[f64; 2]>) -> Field {
    match range {
        Some(range) if ty.can_have_range() => Field::Ranged(ty, range),
        _ => Field::Typed(ty),
    }
}

fn name_row(gui: &Gui, name: &str) -> Option<String> {
    let mut name = name.to_owned();
    gui.label("Name", theme::LABEL, "What the editor calls it. Nothing refers to a name, so it is safe to change.");
    gui.text_field("Name", &mut name, "", gui.room()).then_some(name)
}

fn asset(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let compiled = session.compiled.clone();
    let asset = assets::in_file(&compiled.documents, file)?;
    if asset.kind == Kind::Graph {
        graph::selected_node(gui, session, file);
    }
    editors::inspect_part(gui, session, file);
    let (icon, color, kind) = look_of_kind(asset.kind);
    gui.section((icon, color), kind, file, None);
    if is_stock(file) {
        return graph::stock_behavior(gui, session, file);
    }
    if let Some(name) = name_row(gui, asset.label()) {
        session.edit("Rename", |documents| assets::rename(documents, file, &name));
    }
    if asset.kind == Kind::Scene {
        let mut is_start = compiled.documents.settings.start_scene.as_deref() == Some(asset.id);
        gui.label("Start scene", theme::LABEL, "The game begins with this scene.");
        if gui.switch("Start scene", &mut is_start) {
            session
                .edit("Set start scene", |documents| assets::set_start_scene(documents, is_start.then_some(asset.id)));
        }
    }
    let mut list = |words| members::show(gui, session, Owner::Asset(file), words);
    match asset.kind {
        Kind::Record => list(["Fields", "Add field", "field", "A record holds one value for each of its fields."]),
        Kind::Message => list(["Fields", "Add field", "field", "Its fields are the values that it is sent with."]),
        Kind::Enum => list(["Values", "Add value", "value", ""]),
        kind => drop(editors::inspect(gui, session, file, kind)),
    }
    graph::heading(gui, session, file);
    graph::variables(gui, session, file);
    functions::functions(gui, session, file);
    functions::machines(gui, session, file);
    Some(())
}

fn group(gui: &Gui, session: &mut Session, id: &str) -> Option<()> {
    let file = session.tree()?;
    let group = session.compiled.documents.scenes.get(&file)?.groups.get(id)?.clone();
    gui.section((Icon::Folder, theme::LABEL), "Group", "A folder of the scene. Its objects are still top level.", None);
    let (name, mut enabled) = (group.name.unwrap_or_default(), group.enabled);
    let renamed = name_row(gui, if name.is_empty() { id } else { &name });
    gui.label("Enabled", theme::LABEL, GROUP_ENABLED);
    if gui.switch("Enabled", &mut enabled) || renamed.is_some() {
        session.edit("Change group", |documents| {
            objects::set_group(documents, &file, id, &renamed.unwrap_or(name), enabled)
        });
    }
    Some(())
}
