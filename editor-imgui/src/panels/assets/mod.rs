//! The assets list: opens, makes, places and deletes assets, and chooses the start scene.

use spindle_formats::Documents;
use spindle_formats::stock;
use spindle_project::edits::assets::{self, Asset, Kind};
use spindle_project::edits::objects::{self, Spot};

use super::{look_of_kind, scrolling};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};
use crate::session::{Selection, Session};

#[derive(Default)]
pub(super) struct Assets {
    search: String,
    /// The kind and the name of the asset that is about to be made.
    naming: Option<(Kind, String)>,
}

impl Assets {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session) {
        let clicked = gui.action(Some(Icon::Add), "New", 0.0) && session.may_edit();
        gui.menu_of("New", clicked, || {
            // The others are written in their files, so there is no use in an empty one from here.
            for kind in Kind::ALL.into_iter().filter(|kind| kind.written_part().is_none()) {
                let (icon, color, name) = look_of_kind(kind);
                if Row::new(name).icon(icon, color).show(gui) {
                    self.naming = Some((kind, name.to_owned()));
                }
            }
        });
        gui.same_line();
        gui.text_field("Search", &mut self.search, "Search", gui.room());
        self.ask_for_name(gui, session);

        let compiled = session.compiled.clone();
        let search = self.search.to_lowercase();
        let is_found = |name: &str| name.to_lowercase().contains(&search);
        let is_listed = |asset: &Asset| is_found(asset.label()) && !stock::is_stock(asset.file);
        scrolling(gui, || {
            let project = Row { selected: session.selection == Selection::Project, ..Row::new("Project settings") };
            if project.icon(Icon::Settings, theme::LABEL).show(gui) {
                session.selection = Selection::Project;
            }
            for kind in Kind::ALL {
                let _scope = gui.scope(look_of_kind(kind).2);
                for asset in assets::list(&compiled.documents, kind).into_iter().filter(is_listed) {
                    row(gui, session, &compiled.documents, asset);
                }
            }
            for file in compiled.documents.media.keys().filter(|file| is_found(file)) {
                Row { disabled: true, ..Row::new(file) }.icon(Icon::Media, theme::DIM).show(gui);
            }
        });
    }

    fn ask_for_name(&mut self, gui: &Gui, session: &mut Session) {
        let Some((kind, name)) = &mut self.naming else { return };
        let creates = gui.dialog("Name the new asset", 360.0, || {
            gui.focus_first_field();
            gui.text_field("Name", name, "", gui.room());
            gui.confirmation("Create")
        });
        if creates == Some(true) {
            let step = format!("New {}", look_of_kind(*kind).2.to_lowercase());
            session
                .edit(&step, |documents| assets::create(documents, *kind, name.trim()))
                .inspect(|file| session.open(file));
        }
        self.naming.take_if(|_| creates.is_some());
    }
}

fn row(gui: &Gui, session: &mut Session, documents: &Documents, asset: Asset) {
    let _id = gui.distinct(asset.file);
    let (icon, color, _) = look_of_kind(asset.kind);
    let is_start = asset.kind == Kind::Scene && documents.settings.start_scene.as_deref() == Some(asset.id);
    let selected = match &session.selection {
        Selection::Asset(file) => file == asset.file,
        Selection::Object(subject) => asset.kind != Kind::Scene && subject.file == asset.file,
        _ => false,
    };
    let mark = is_start.then_some((Icon::Play, theme::SCENE, "Start scene"));
    if (Row { selected, mark, ..Row::new(asset.label()) }).icon(icon, color).show(gui) {
        session.open(asset.file);
    }
    gui.tip(asset.file);
    gui.menu_of("Menu", gui.right_clicked(), || {
        let step = if is_start { "Clear start scene" } else { "Set as start scene" };
        if asset.kind == Kind::Scene && Row::new(step).icon(Icon::Play, theme::SCENE).show(gui) {
            session.edit(step, |documents| assets::set_start_scene(documents, (!is_start).then_some(asset.id)));
        }
        if let (Kind::Object | Kind::Container, Some(tree)) = (asset.kind, session.tree())
            && Row::new("Place in the scene").icon(Icon::Add, theme::LABEL).show(gui)
        {
            session.add_object("Place object", |documents| objects::place(documents, &tree, asset.file, Spot::Top));
        }
        if Row::new("Delete").icon(Icon::Delete, theme::LABEL).show(gui) {
            session.edit("Delete asset", |documents| assets::delete(documents, asset.file));
        }
    });
}
