//! A table as a grid: a line for each row, and a column for each field of its record.

use spindle_formats::Type;
use spindle_formats::nodes::DataSetting;
use spindle_project::edits::document;
use spindle_project::edits::members::Owner;

use crate::fields::{Field, Surroundings};
use crate::forms::{next_button, row};
use crate::gui::fonts::{BODY, Icon, SMALL};
use crate::gui::{Gui, theme};
use crate::session::Session;

const ID_WIDTH: f32 = 120.0;

fn width_of(ty: &Type) -> f32 {
    match ty {
        Type::Bool | Type::Int | Type::Float => 104.0,
        _ if ty.is_compound() || *ty == Type::Text => 240.0,
        _ => 160.0,
    }
}

pub(super) fn show(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let (compiled, library, owner) = (session.compiled.clone(), session.library.clone(), Owner::Asset(file));
    let (table, around) = (compiled.documents.tables.get(file)?, Surroundings::of(&compiled.documents));
    if gui.action(Some(Icon::Add), "Add row", 0.0) {
        session.edit("Add row", |documents| owner.add(documents, "row"));
    }
    gui.same_line();
    if gui.action(Some(Icon::Record), "Edit the columns", 0.0) {
        compiled
            .documents
            .records
            .iter()
            .filter(|(_, it)| it.id == table.record)
            .for_each(|(file, _)| session.open(file));
    }
    let Some(Type::Record(record)) = compiled.documents.type_named(&table.record) else {
        gui.hint("Its record is missing or has a mistake. Choose one in the inspector.");
        return Some(());
    };
    let (mut lefts, mut x) = (Vec::new(), ID_WIDTH + 2.0 * gui.frame_height() + 6.0);
    for field in &record.fields {
        lefts.push(x);
        x += width_of(&field.ty) + 4.0;
    }
    gui.dummy([gui.room(), 20.0]);
    let head = gui.item_rect();
    let scrolled = gui.child_window("rows").content_size([x, 0.0]).horizontal_scrollbar(true).build(|| {
        if table.rows.is_empty() {
            gui.hint("There are no rows yet. Add one, or drop a CSV file on the window.");
        }
        let clipper = imgui::ListClipper::new(table.rows.len() as i32).items_height(gui.frame_height_with_spacing());
        for index in clipper.begin(gui).iter().map(|index| index as usize) {
            let ((id, cells), _id) = (&table.rows[index], gui.distinct(index));
            let _scope = gui.scope(id);
            if let Some(new) = gui.word_field("Id", id, "", ID_WIDTH) {
                session.attempt("Rename row", |documents| owner.rename(documents, &library, id, &new));
            }
            if next_button(gui, Icon::Up, "Move up") {
                session.edit("Move row", |documents| owner.raise(documents, index));
            }
            if next_button(gui, Icon::Remove, "Remove") {
                session.redeclare("Remove row", |documents| owner.remove(documents, id));
            }
            for (field, &left) in record.fields.iter().zip(&lefts) {
                gui.same_line_with_pos(left);
                let now = cells.get(&field.id).cloned().unwrap_or_else(|| field.ty.write(field.value.datum()));
                if let Some(value) =
                    Field::Typed(field.ty.clone()).show(gui, &field.id, &now, width_of(&field.ty), &around)
                {
                    session.edit("Set cell", |it| {
                        document(&mut it.tables, file)?.rows.get_mut(index)?.1.insert(field.id.clone(), value)
                    });
                }
            }
        }
        gui.scroll_x()
    })?;
    crate::gui::raw::clipped(gui, head, || {
        gui.write(head.left(2.0 - scrolled), BODY, theme::TEXT, "id");
        for (field, left) in record.fields.iter().zip(lefts) {
            let (left, width, name) =
                (left + 2.0 - scrolled, width_of(&field.ty), gui.fitted(&field.id, BODY, width_of(&field.ty)));
            let used = gui.width_of(&name, BODY) + 6.0;
            gui.write(head.left(left), BODY, theme::TEXT, &name);
            gui.write(
                head.left(left + used),
                SMALL,
                theme::DIM,
                &gui.fitted(&field.ty.to_string(), SMALL, width - used),
            );
        }
    });
    Some(())
}

pub(super) fn inspect(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    let documents = &session.compiled.documents;
    let (now, field) = (documents.tables.get(file)?.record.as_str().into(), Field::Data(DataSetting::Record));
    let record = row(gui, "Record", "Its fields are the table's columns.", field, &now, &Surroundings::of(documents))?;
    let record = record.as_text()?.to_owned();
    session.redeclare("Set Record", |documents| {
        if let Some(table) = document(&mut documents.tables, file) {
            table.record = record;
        }
    });
    Some(())
}
