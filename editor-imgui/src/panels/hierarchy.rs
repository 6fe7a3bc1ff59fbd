//! The hierarchy: the objects of the open scene or container, or of the running game.

use std::collections::HashSet;
use std::rc::Rc;

use glam::Vec2;
use imgui::{DragDropFlags, Key, WindowFocusedFlags};
use spindle_formats::stock;
use spindle_project::containers;
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::objects::{self, Spot};
use spindle_project::edits::values::Subject;

use super::{look_of_kind, scrolling};
use crate::commands::Command;
use crate::drag::Load;
use crate::gui::fonts::{BODY, Icon, SMALL};
use crate::gui::{Gui, Rect, Row, theme};
use crate::outline::{Entry, Outline, Sort};
use crate::session::{Selection, Session};

const INDENT: f32 = 14.0;
/// Deeper objects are not indented further, so that their names stay in view.
const DEEPEST_INDENT: usize = 10;
/// What imgui calls a drag of an entry's index.
const PAYLOAD: &str = "hierarchy";

#[derive(Default)]
pub(super) struct Hierarchy {
    folded: HashSet<Selection>,
    filter: String,
}

impl Hierarchy {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session) {
        let (outline, title) = match (&session.play, session.tree()) {
            (Some(play), _) => (
                Rc::new(Outline::of_run(play.run(), &session.compiled.documents)),
                format!("Running: {}", session.tree_title()),
            ),
            (None, Some(file)) => {
                let clicked = gui.action(Some(Icon::Add), "Add", 0.0);
                gui.menu_of("Add", clicked, || additions(gui, session, &file, Spot::Top));
                gui.same_line();
                (session.outline.clone(), session.tree_title())
            }
            (None, None) => return gui.hint("There is no scene. Make one in Assets with New."),
        };
        gui.dummy([gui.room(), gui.frame_height()]);
        let color = if session.play.is_some() { theme::PLAYING } else { theme::LABEL };
        gui.write(gui.item_rect().left(4.0), BODY, color, &gui.fitted(&title, BODY, gui.item_rect().size().x - 4.0));
        gui.record("Title", &title);
        receive(gui, session, &outline, Some(Spot::Top));

        gui.text_field("Filter", &mut self.filter, "Filter", gui.room());
        let (filter, selected) = (self.filter.to_lowercase(), HashSet::from_iter(session.subjects().iter().cloned()));
        let is_found = |&index: &usize| outline.0[index].name.to_lowercase().contains(&filter);
        let shown =
            if filter.is_empty() { self.unfolded(&outline) } else { (0..outline.0.len()).filter(is_found).collect() };
        scrolling(gui, || {
            if shown.is_empty() && session.play.is_none() {
                gui.hint(if filter.is_empty() {
                    "This scene is empty. Add an object, or drag an asset in."
                } else {
                    "No name has that in it."
                });
            }
            gui.visible_rows(shown.len(), |nth| self.row(gui, session, &outline, (&shown, nth), &selected));
            gui.dummy([gui.room(), gui.content_region_avail()[1].max(Row::HEIGHT)]);
            gui.record("Top level", "");
            receive(gui, session, &outline, Some(Spot::Top));
        });
        if gui.is_window_focused_with_flags(WindowFocusedFlags::CHILD_WINDOWS) && gui.plain_key(Key::Delete) {
            session.delete_selection();
        }
    }

    fn unfolded(&self, outline: &Outline) -> Vec<usize> {
        let mut deepest_shown = usize::MAX;
        let is_shown = |&index: &usize| {
            let Entry { depth, target, .. } = &outline.0[index];
            let is_shown = *depth <= deepest_shown;
            if is_shown {
                deepest_shown =
                    if !self.folded.is_empty() && self.folded.contains(target) { *depth } else { usize::MAX };
            }
            is_shown
        };
        (0..outline.0.len()).filter(is_shown).collect()
    }

    fn row(
        &mut self,
        gui: &Gui,
        session: &mut Session,
        outline: &Outline,
        (shown, nth): (&[usize], usize),
        chosen: &HashSet<Subject>,
    ) {
        let index = shown[nth];
        let entry = &outline.0[index];
        let subject = if let Selection::Object(subject) = &entry.target { Some(subject) } else { None };
        let _id = gui.distinct(&entry.target);
        let icon = match entry.sort {
            Sort::Group => (Icon::Folder, theme::LABEL),
            Sort::Plain => (Icon::Object, theme::LABEL),
            Sort::Placed => (Icon::Object, theme::OBJECT),
            Sort::Container => (Icon::Container, theme::OBJECT),
            Sort::Instance => (Icon::Instance, theme::OBJECT),
        };
        let indent = INDENT * (entry.depth.min(DEEPEST_INDENT) + 1) as f32;
        let mark = entry.kept.then_some((Icon::Kept, theme::KEPT, "Kept"));
        let selected = session.selection == entry.target || subject.is_some_and(|it| chosen.contains(it));
        let clicked =
            Row { icon: Some(icon), mark, indent, selected, dim: !entry.enabled, ..Row::new(&entry.name) }.show(gui);
        gui.tip(if entry.kept { "Kept on scene load" } else { "" });

        let arrow = Rect::around(gui.item_rect().left(indent - 3.0), 8.0);
        let has_children = outline.0.get(index + 1).is_some_and(|next| next.depth > entry.depth);
        let on_arrow = has_children && gui.is_item_hovered() && arrow.grown(2.0).contains(gui.pointer());
        if has_children {
            let icon = if self.folded.contains(&entry.target) { Icon::Closed } else { Icon::Opened };
            gui.icon(arrow.center(), SMALL, if on_arrow { theme::TEXT } else { theme::DIM }, icon);
            gui.record_area(&format!("{}/Fold", entry.name), "", arrow, on_arrow);
        }
        let opens_menu = gui.right_clicked();
        let clicked = clicked & !subject.is_some_and(|subject| switches(gui, session, entry, subject, clicked));
        if clicked && on_arrow {
            if !self.folded.remove(&entry.target) {
                self.folded.insert(entry.target.clone());
            }
        } else if let Some(subject) = subject.filter(|_| clicked && gui.io().key_ctrl) {
            session.toggle(subject);
        } else if let Some(first) =
            shown.iter().position(|&it| clicked && gui.io().key_shift && outline.0[it].target == session.selection)
        {
            let mut span: Vec<_> =
                shown[first.min(nth)..=first.max(nth)].iter().map(|&it| &outline.0[it].target).collect();
            (first > nth).then(|| span.reverse());
            session.select(
                span.into_iter()
                    .filter_map(|it| if let Selection::Object(it) = it { Some(it.clone()) } else { None })
                    .collect(),
            );
        } else if clicked || (opens_menu && !selected) {
            session.select(Vec::new());
            session.selection = entry.target.clone();
        }

        let spot = match &entry.target {
            Selection::Object(subject) => Some(Spot::Below(&subject.id)),
            Selection::Group(id) => Some(Spot::InGroup(id)),
            _ => None,
        };
        if let Some(Spot::Below(_)) = spot
            && let Some(_tooltip) = gui.drag_drop_source_config(PAYLOAD).begin_payload(index)
        {
            gui.text(&entry.name);
        }
        receive(gui, session, outline, spot);
        if let Some(spot) = spot {
            gui.menu_of("Menu", opens_menu, || menu(gui, session, entry, spot).unwrap_or(()));
        }
    }
}

/// The eye and the padlock at the end of the last row. Says whether the click was on one of them.
fn switches(gui: &Gui, session: &mut Session, entry: &Entry, subject: &Subject, clicked: bool) -> bool {
    let switch = |nth: f32, is_on: bool, [off, on]: [Icon; 2], name: &str| {
        let area = Rect::around(gui.item_rect().right(14.0 + 20.0 * (nth + f32::from(entry.kept))), 9.0);
        let is_hit = gui.is_item_hovered() && area.contains(gui.pointer());
        if is_on || gui.is_item_hovered() {
            gui.fill(area, if is_on { theme::CLEAR } else { theme::HOVER }, 3.0);
            gui.icon(
                area.center(),
                SMALL,
                if is_hit || is_on { theme::TEXT } else { theme::DIM },
                if is_on { on } else { off },
            );
        }
        gui.record_area(&format!("{}/{name}", entry.name), if is_on { "true" } else { "false" }, area, is_hit);
        clicked && is_hit
    };
    let (is_hidden, is_locked) = (session.hidden.contains(subject), session.locked.contains(subject));
    let (hides, locks) = (
        switch(0.0, is_hidden, [Icon::Shown, Icon::Hidden], "Hide"),
        switch(1.0, is_locked, [Icon::Unlocked, Icon::Locked], "Lock"),
    );
    if hides {
        session.set_hidden(subject, !is_hidden);
    } else if locks && !session.locked.remove(subject) {
        session.locked.insert(subject.clone());
    }
    hides || locks
}

/// Lets objects be dropped on the last item, which moves them to `spot`, or on its top edge, which puts them before it.
/// An asset that is dropped is placed there.
fn receive(gui: &Gui, session: &mut Session, outline: &Outline, spot: Option<Spot>) -> Option<()> {
    let (spot, rect) = (spot?, gui.item_rect());
    if let Some((Load::Asset(asset), file)) = session.dropped(gui).zip(session.tree()) {
        session.add_object("Place object", |documents| objects::place(documents, &file, &asset, spot));
    }
    let flags = DragDropFlags::ACCEPT_BEFORE_DELIVERY | DragDropFlags::ACCEPT_NO_DRAW_DEFAULT_RECT;
    let dropped = gui.drag_drop_target()?.accept_payload::<usize, _>(PAYLOAD, flags)?.ok()?;
    let before =
        if let Spot::Below(id) = spot { Some(id).filter(|_| gui.pointer().y < rect.min.y + 8.0) } else { None };
    match before {
        Some(_) => gui.line([rect.min, Vec2::new(rect.max.x, rect.min.y)], theme::ACCENT, 2.0),
        None => gui.outline(rect, theme::ACCENT, 3.0, 1.5),
    }
    let Selection::Object(dragged) = &outline.0.get(dropped.data).filter(|_| dropped.delivery)?.target else {
        return None;
    };
    let all = if session.subjects().contains(dragged) { session.subjects().to_vec() } else { vec![dragged.clone()] };
    session.attempt(if before.is_some() { "Reorder" } else { "Change parent" }, |documents| {
        let mut moved = documents.clone();
        for subject in &all {
            match before {
                Some(other) if other == subject.id => {}
                Some(other) => objects::move_before(&mut moved, subject, other)?,
                None => objects::move_to(&mut moved, subject, spot)?,
            }
        }
        *documents = moved;
        Ok(())
    })
}

fn menu(gui: &Gui, session: &mut Session, entry: &Entry, spot: Spot) -> Option<()> {
    let file = session.tree()?;
    if entry.sort != Sort::Instance {
        additions(gui, session, &file, spot);
        gui.separator();
    }
    let item = |icon, label| Row::new(label).icon(icon, theme::LABEL).show(gui);
    if let Selection::Object(subject) = &entry.target {
        if entry.sort == Sort::Container && item(Icon::Unpack, "Unpack") {
            session.attempt("Unpack", |documents| containers::unpack(documents, subject));
        }
        if entry.sort != Sort::Instance && item(Icon::Duplicate, "Duplicate") {
            session.on_selection = Some(Command::Duplicate);
        }
        if item(Icon::Container, "Make container") {
            session.attempt("Make container", |documents| containers::make_container(documents, subject));
        }
    }
    item(Icon::Delete, "Delete").then(|| session.delete_selection())
}

/// The rows of a menu that add something at a spot.
fn additions(gui: &Gui, session: &mut Session, file: &str, spot: Spot) {
    let compiled = session.compiled.clone();
    let label = if spot == Spot::Top { "Empty object" } else { "Add an empty object" };
    if Row::new(label).icon(Icon::Object, theme::LABEL).show(gui) {
        session.add_object("Add object", |documents| objects::add(documents, file, "Object", spot));
    }
    if spot != Spot::Top {
        return;
    }
    if compiled.documents.scenes.contains_key(file)
        && Row::new("Group").icon(Icon::Folder, theme::LABEL).show(gui)
        && let Some(id) = session.edit("Add group", |documents| objects::add_group(documents, file, "Group")).flatten()
    {
        session.selection = Selection::Group(id);
    }
    let listed = [Kind::Object, Kind::Container].into_iter().flat_map(|kind| assets::list(&compiled.documents, kind));
    for asset in listed.filter(|asset| !stock::is_stock(asset.file)) {
        let (_id, (icon, color, detail)) = (gui.distinct(asset.file), look_of_kind(asset.kind));
        if (Row { detail, ..Row::new(asset.label()) }).icon(icon, color).show(gui) {
            session.add_object("Place object", |documents| objects::place(documents, file, asset.file, spot));
        }
    }
}
