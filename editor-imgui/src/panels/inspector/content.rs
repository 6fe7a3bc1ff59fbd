//! What a placed container holds, and which of that has overrides.

use spindle_project::edits::values::{self, Subject};

use crate::forms::next_button;
use crate::gui::fonts::{BODY, Icon};
use crate::gui::{Gui, theme};
use crate::outline::Sort;
use crate::session::{Selection, Session};

pub(super) fn show(gui: &Gui, session: &mut Session, subject: &Subject) -> Option<()> {
    let (compiled, outline, own) =
        (session.compiled.clone(), session.outline.clone(), Selection::Object(subject.clone()));
    let index = outline.0.iter().position(|it| it.sort == Sort::Container && it.target == own)?;
    let (container, file) = (&outline.0[index], &subject.file);
    let placed = compiled.documents.scenes.get(file).map(|it| &it.objects).or(compiled
        .documents
        .containers
        .get(file)
        .map(|it| &it.objects))?;
    let placed = placed.iter().find(|it| Some(&it.id) == container.local_id.as_ref())?;

    let _scope = gui.scope("Content");
    gui.section(
        (Icon::Container, theme::OBJECT),
        "Content",
        "The objects of its container. Gold ones have overrides here.",
        None,
    );
    for entry in outline.0[index + 1..].iter().take_while(|it| it.depth > container.depth) {
        let path = entry.local_id.as_ref().and_then(|id| id.strip_prefix(&placed.id)?.strip_prefix('/'));
        let (Some(path), Selection::Object(instance), Sort::Instance) = (path, &entry.target, entry.sort) else {
            continue;
        };
        let (_scope, overrides) = (gui.scope(path), placed.content.get(path));
        let keys = Vec::from_iter(overrides.iter().flat_map(|it| it.0.keys()).map(String::as_str));
        if gui.invisible_button("##instance", [gui.room_beside(1), gui.frame_height()]) {
            session.select(vec![instance.clone()]);
        }
        let (area, indent) = (gui.item_rect(), 4.0 + 12.0 * (entry.depth - container.depth - 1).min(8) as f32);
        let text = if keys.is_empty() { entry.name.clone() } else { format!("{}: {}", entry.name, keys.join(", ")) };
        gui.fill(area, if gui.is_item_hovered() { theme::HOVER } else { theme::CLEAR }, 4.0);
        let color = if keys.is_empty() { theme::LABEL } else { theme::GOLD };
        gui.write(area.left(indent), BODY, color, &gui.fitted(&text, BODY, area.size().x - indent));
        gui.record("Name", &text);
        if !keys.is_empty() && next_button(gui, Icon::Reset, "Reset") {
            session.edit("Reset overrides", |documents| {
                keys.iter().for_each(|key| values::remove(documents, instance, &[key]))
            });
        }
    }
    Some(())
}
