//! An animation: a preview and the sprite sheet above, and the timeline below.

mod details;
mod lanes;
mod preview;

use imgui::Key;
use spindle_formats::Value;
use spindle_formats::documents::Animation;
use spindle_formats::documents::animation::{Keyframe, Marker, Row};
use spindle_project::edits::{animations, document};

pub(super) use details::{inspect, inspect_part};

use super::Part;
use crate::backend::Backend;
use crate::fields::{Field, Surroundings};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::session::Session;

#[derive(Default)]
pub(super) struct Timeline {
    /// The file that all this is about.
    file: String,
    time: f64,
    is_playing: bool,
    preview: preview::Preview,
    lanes: lanes::Lanes,
}

/// Changes an animation, and selects the part that `change` gives.
fn edit(session: &mut Session, file: &str, name: &str, change: impl FnOnce(&mut Animation) -> Option<Part>) {
    if let Some(part) = session.edit(name, |documents| change(document(&mut documents.animations, file)?)) {
        session.select_part(part);
    }
}

/// Adds a key with the value that its row has at that time.
fn add_key(session: &mut Session, file: &str, id: &str, time: f64) {
    let compiled = session.compiled.clone();
    edit(session, file, "Add key", |animation| {
        let row = animation.rows.get_mut(id)?;
        let (ty, default) = animations::driven(&compiled.documents, row)?;
        let key = Keyframe { value: animations::value_at(row, &ty, time).or(Some(default)), ..Keyframe::default() };
        Some(Part::Row(id.to_owned(), Some(animations::put_key(row, key, time))))
    });
}

fn remove(session: &mut Session, file: &str, part: &Part) {
    let noun = match part {
        Part::Row(_, Some(_)) => "key",
        Part::Row(..) => "row",
        Part::Marker(_) => "marker",
        _ => "frame",
    };
    edit(session, file, &format!("Remove {noun}"), |animation| {
        fn take<T>(list: &mut Vec<T>, index: usize) {
            (index < list.len()).then(|| list.remove(index));
        }
        match *part {
            Part::Row(ref id, Some(key)) if animation.rows.get(id)?.keys.len() > 1 => {
                take(&mut animation.rows[id].keys, key)
            }
            Part::Row(ref id, _) => drop(animation.rows.shift_remove(id)),
            Part::Marker(index) => take(&mut animation.markers, index),
            Part::Frame(index) => {
                let mut frames = animations::frames(animation.clip.as_ref()?);
                take(&mut frames, index);
                animations::set_frames(animation, &frames);
            }
            _ => {}
        }
        None
    });
}

impl Timeline {
    /// Says whether it is playing.
    pub(super) fn show(
        &mut self,
        gui: &Gui,
        session: &mut Session,
        file: &str,
        backend: Option<&mut Backend>,
    ) -> Option<bool> {
        if self.file != file {
            *self = Self { file: file.to_owned(), ..Self::default() };
        }
        let animation = session.compiled.documents.animations.get(file)?.clone();
        let length = animations::length(&animation);
        let there_and_back = animation.repeat == Some("ping_pong".into());
        if self.is_playing {
            let round = length * if there_and_back { 2.0 } else { 1.0 };
            self.time = (self.time + f64::from(gui.io().delta_time)) % round.max(1e-3);
        }
        let mut time = if self.is_playing && self.time > length { 2.0 * length - self.time } else { self.time };

        let height = (gui.content_region_avail()[1] * 0.45).clamp(60.0, 380.0).floor();
        self.preview.show(gui, session, file, time, height, backend);
        self.buttons(gui, session, file, time);
        if self.lanes.show(gui, session, file, &mut time) {
            (self.time, self.is_playing) = (time, false);
        }
        let has_keys = gui.is_window_focused_with_flags(imgui::WindowFocusedFlags::CHILD_WINDOWS);
        if let Some(part) = session.part.clone().filter(|_| has_keys && gui.plain_key(Key::Delete)) {
            remove(session, file, &part);
        }
        self.is_playing ^= has_keys && gui.plain_key(Key::Space);
        Some(self.is_playing)
    }

    fn buttons(&mut self, gui: &Gui, session: &mut Session, file: &str, time: f64) {
        let (compiled, time) = (session.compiled.clone(), (time * 100.0).round() / 100.0);
        let (icon, name) =
            if self.is_playing { (Icon::Pause, "Pause the preview") } else { (Icon::Play, "Play the preview") };
        self.is_playing ^= gui.icon_button(icon, theme::TEXT, name);
        for (label, field) in [("Property", Field::AnimatedProperty), ("Variable", Field::BehaviorVariable)] {
            gui.same_line();
            let (opens, around) = (gui.action(Some(Icon::Add), label, 0.0), Surroundings::of(&compiled.documents));
            gui.tip("Adds a row that drives one.");
            if let Some(Some(Value::Text(id))) = gui.popup(label, opens, 280.0, || field.pick(gui, &"".into(), &around))
            {
                let mut row = Row::default();
                *(if field == Field::AnimatedProperty { &mut row.property } else { &mut row.variable }) = Some(id);
                let value = animations::driven(&compiled.documents, &row).map(|it| it.1);
                edit(session, file, "Add row", |it| Some(Part::Row(animations::add_row(it, row, value?), Some(0))));
            }
        }
        gui.same_line();
        if gui.action(Some(Icon::Marker), "Marker", 0.0) {
            edit(session, file, "Add marker", |animation| {
                animation.markers.push(Marker { time: Some(Value::number(time)), name: Some("marker".into()) });
                Some(Part::Marker(animation.markers.len() - 1))
            });
        }
        gui.same_line();
        let row = if let Some(Part::Row(id, _)) = &session.part { Some(id.clone()) } else { None };
        let disabled = gui.begin_disabled(row.is_none());
        if gui.action(Some(Icon::Key), "Key", 0.0) {
            row.inspect(|id| add_key(session, file, id, time));
        }
        gui.tip("Adds a key to the selected row, at the playhead. So does a double click.");
        disabled.end();
        gui.same_line();
        gui.align_text_to_frame_padding();
        gui.text_colored(theme::DIM, format!("{time:.2} s"));
        gui.record("Time", &format!("{time:.2}"));
    }
}
