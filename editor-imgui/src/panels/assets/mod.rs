//! The assets list: the project's files by their folders, and all that is done to one as a whole.

mod questions;

use std::collections::BTreeSet;

use glam::Vec2;
use spindle_formats::documents::{SETTINGS_FILE, media_kind};
use spindle_formats::drawing::Filter;
use spindle_formats::{AssetKind, Documents, Word, stock};
use spindle_project::edits::assets::{self, Asset, Kind};
use spindle_project::edits::keys;
use spindle_project::edits::objects::{self, Spot};

use super::{look_of_kind, scrolling};
use crate::drag::Load;
use crate::gui::fonts::{Icon, SMALL};
use crate::gui::{Gui, Rect, Row, theme};
use crate::session::{Selection, Session};
use crate::sheets::Sheet;
use questions::Question;

const INDENT: f32 = 14.0;

#[derive(Default)]
pub(super) struct Assets {
    search: String,
    folded: BTreeSet<String>,
    question: Option<Question>,
}

/// A row of the list. Its path is that of a folder, of a document or of a media file.
#[derive(Clone, Copy)]
enum Item<'a> {
    Folder(&'a str),
    Asset(Asset<'a>),
    Media(&'a str),
}

impl<'a> Item<'a> {
    fn path(self) -> &'a str {
        match self {
            Self::Folder(path) | Self::Media(path) | Self::Asset(Asset { file: path, .. }) => path,
        }
    }

    fn label(self) -> &'a str {
        if let Self::Asset(asset) = self { asset.label() } else { self.path().rsplit('/').next().unwrap_or_default() }
    }

    fn folders(self) -> impl Iterator<Item = &'a str> {
        self.path().match_indices('/').map(move |(end, _)| &self.path()[..end])
    }
}

impl Assets {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session) {
        let clicked = gui.action(Some(Icon::Add), "New", 0.0) && session.may_edit();
        gui.menu_of("New", clicked, || {
            for kind in Kind::ALL {
                let (icon, color, name) = look_of_kind(kind);
                if Row::new(name).icon(icon, color).show(gui) {
                    self.question = Some(Question::Create(kind, name.to_owned()));
                }
            }
        });
        gui.same_line_with_spacing(0.0, 2.0);
        if gui.icon_button(Icon::Import, theme::LABEL, "Import") && session.may_edit() {
            session.wanted = Some(crate::session::Wanted::Import);
        }
        gui.same_line_with_spacing(0.0, 2.0);
        gui.text_field("Search", &mut self.search, "Search", gui.room());
        self.question.take_if(|question| question.ask(gui, session));

        let compiled = session.compiled.clone();
        let items = self.items(&compiled.documents);
        scrolling(gui, || {
            let project = Row { selected: session.selection == Selection::Project, ..Row::new("Project settings") };
            if project.icon(Icon::Settings, theme::LABEL).show(gui) {
                session.selection = Selection::Project;
            }
            receive(gui, session, "");
            gui.visible_rows(items.len(), |index| {
                let (item, _id) = (items[index], gui.distinct(items[index].path()));
                let depth = if self.search.is_empty() { item.folders().count() } else { 0 };
                let row = Row { indent: INDENT * depth.min(8) as f32, ..Row::new(item.label()) };
                match item {
                    Item::Folder(path) => self.folder(gui, session, path, row),
                    Item::Asset(asset) => self.asset(gui, session, &compiled.documents, asset, row),
                    Item::Media(file) => self.media(gui, session, &compiled.documents, file, row),
                }
            });
        });
    }

    /// A search lists what it finds without folders.
    fn items<'a>(&self, documents: &'a Documents) -> Vec<Item<'a>> {
        let listed = Kind::ALL.into_iter().flat_map(|kind| assets::list(documents, kind)).map(Item::Asset);
        let mut items: Vec<_> = listed.chain(documents.media.keys().map(|file| Item::Media(file))).collect();
        items.retain(|item| !stock::is_stock(item.path()));
        let search = self.search.to_lowercase();
        if search.is_empty() {
            let folders: BTreeSet<_> = items.iter().flat_map(|item| item.folders()).collect();
            items.extend(folders.into_iter().map(Item::Folder));
            items.retain(|item| !item.folders().any(|folder| self.folded.contains(folder)));
        } else {
            items.retain(|item| [item.label(), item.path()].iter().any(|it| it.to_lowercase().contains(&search)));
        }
        // A folder comes right before what is in it, and in each the files come before the folders.
        items.sort_by_cached_key(|&item| match item {
            Item::Folder(path) => (item.folders().chain([path]).collect::<Vec<_>>(), None),
            _ => (item.folders().collect(), Some(item.label().to_lowercase())),
        });
        items
    }

    fn folder(&mut self, gui: &Gui, session: &mut Session, path: &str, row: Row) {
        let _scope = gui.scope("Folder");
        let icon = if self.folded.contains(path) { Icon::Folder } else { Icon::OpenFolder };
        if (Row { dim: true, ..row }).icon(icon, theme::DIM).show(gui) && !self.folded.remove(path) {
            self.folded.insert(path.to_owned());
        }
        receive(gui, session, path);
    }

    fn asset(&mut self, gui: &Gui, session: &mut Session, documents: &Documents, asset: Asset, row: Row) {
        let (icon, color, kind) = look_of_kind(asset.kind);
        let _scope = gui.scope(kind);
        let is_start = asset.kind == Kind::Scene && documents.settings.start_scene.as_deref() == Some(asset.id);
        let selected = match &session.selection {
            Selection::Asset(file) => file == asset.file,
            Selection::Object(subject) => asset.kind != Kind::Scene && subject.file == asset.file,
            _ => false,
        };
        let mark = is_start.then_some((Icon::Play, theme::SCENE, "Start scene"));
        let sheet = Sheet::of_asset(gui, documents, asset.file);
        if picture_row(gui, Row { selected, mark, ..row }.icon(icon, color), sheet, asset.file) {
            session.open(asset.file);
        }
        session.offer(gui, asset.label(), || Load::Asset(asset.file.to_owned()));
        gui.menu_of("Menu", gui.right_clicked(), || {
            let item = |icon, label| Row::new(label).icon(icon, theme::LABEL).show(gui);
            let step = if is_start { "Clear start scene" } else { "Set as start scene" };
            if asset.kind == Kind::Scene && item(Icon::Play, step) {
                session.edit(step, |documents| assets::set_start_scene(documents, (!is_start).then_some(asset.id)));
            }
            if let (Kind::Object | Kind::Container, Some(tree)) = (asset.kind, session.tree())
                && item(Icon::Add, "Place in the scene")
            {
                session.add_object("Place object", |documents| objects::place(documents, &tree, asset.file, Spot::Top));
            }
            if item(Icon::Duplicate, "Duplicate") {
                session
                    .edit("Duplicate asset", |it| assets::duplicate(it, asset.file))
                    .flatten()
                    .inspect(|it| session.open(it));
            }
            self.last_items(gui, session, asset.file);
        });
    }

    fn media(&mut self, gui: &Gui, session: &mut Session, documents: &Documents, file: &str, row: Row) {
        let (_scope, kind) = (gui.scope("Media"), media_kind(file));
        let icon = match kind {
            Some(AssetKind::Sound) if session.audition.is_of(file) => Icon::Stop,
            Some(AssetKind::Sound) => Icon::Sound,
            Some(AssetKind::Font) => Icon::Font,
            _ => Icon::Image,
        };
        let sheet = (kind == Some(AssetKind::Image)).then(|| Sheet::of_image(gui, documents, file)).flatten();
        if picture_row(gui, row.icon(icon, theme::ANIMATION), sheet, file) && kind == Some(AssetKind::Sound) {
            session.listen_to(file);
        }
        session.offer(gui, row.text, || Load::Asset(file.to_owned()));
        gui.menu_of("Menu", gui.right_clicked(), || {
            if kind == Some(AssetKind::Image) {
                filter_items(gui, session, file);
            }
            self.last_items(gui, session, file);
        });
    }

    fn last_items(&mut self, gui: &Gui, session: &mut Session, file: &str) {
        let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
        if Row::new("Rename").icon(Icon::Rename, theme::LABEL).show(gui) {
            let stem = name.rsplit_once('.').map_or(name, |it| it.0);
            let name = assets::in_file(&session.compiled.documents, file).map_or(stem, |it| it.label());
            self.question = Some(Question::Rename(file.to_owned(), name.to_owned()));
        }
        if Row::new("Move to a folder").icon(Icon::NewFolder, theme::LABEL).show(gui) {
            self.question = Some(Question::Move(file.to_owned(), folder.to_owned()));
        }
        if Row::new("Find usages").icon(Icon::Usages, theme::LABEL).show(gui) {
            self.question = Some(Question::uses(session, file, false));
        }
        if Row::new("Delete").icon(Icon::Delete, theme::LABEL).show(gui) && session.may_edit() {
            self.question = Some(Question::uses(session, file, true));
        }
    }
}

/// An image can have a filter other than the project's.
fn filter_items(gui: &Gui, session: &mut Session, file: &str) {
    let settings = session.compiled.documents.settings.clone();
    for &filter in Filter::ALL {
        let is_on = *settings.filters.get(file).unwrap_or(&settings.filter) == filter;
        let (text, icon) =
            (format!("Draw it {}", filter.word()), (Icon::Check, if is_on { theme::TEXT } else { theme::CLEAR }));
        if (Row { icon: Some(icon), ..Row::new(&text) }).show(gui) {
            let own = (filter != settings.filter).then(|| filter.word().into());
            session.attempt("Set Filter", |documents| {
                keys::set(documents, SETTINGS_FILE, &["drawing", "filters", file], own)
            });
        }
    }
    gui.separator();
}

/// A row with a thumbnail in place of its icon if there is a picture, and a larger one as its tooltip.
fn picture_row(gui: &Gui, row: Row, sheet: Option<Sheet>, file: &str) -> bool {
    let Some(sheet) = sheet else {
        let clicked = row.show(gui);
        gui.tip(file);
        return clicked;
    };
    let clicked = Row { icon: None, indent: row.indent + 23.0, ..row }.show(gui);
    sheet.paint(gui, sheet.first, Rect::around(gui.item_rect().left(row.indent + 13.0), 9.0));
    if gui.pointer_rests && gui.is_item_hovered() {
        gui.tooltip(|| {
            let caption = format!("{file}, {} × {}", sheet.frame_size().x, sheet.frame_size().y);
            gui.dummy([gui.width_of(&caption, SMALL).max(160.0), 180.0]);
            let area = gui.item_rect();
            sheet.paint(gui, sheet.first, Rect { max: area.max - Vec2::Y * 20.0, ..area });
            gui.write(Vec2::new(area.min.x, area.max.y - 7.0), SMALL, theme::LABEL, &caption);
            gui.record("Tooltip", &caption);
        });
    }
    clicked
}

/// Lets an asset be dropped on the last item, which moves it into a folder.
fn receive(gui: &Gui, session: &mut Session, folder: &str) {
    if let Some(Load::Asset(file)) = session.dropped(gui) {
        session.move_asset(&file, folder);
    }
}
