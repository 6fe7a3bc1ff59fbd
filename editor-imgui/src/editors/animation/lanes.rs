//! The timeline: a lane for the markers, one for the clip, and one for each row with its curve and its keys.

use glam::Vec2;
use imgui::MouseButton;
use spindle_formats::documents::Animation;
use spindle_formats::documents::animation::Row;
use spindle_formats::{Documents, Value};
use spindle_project::edits::animations::{self, seconds};

use super::{add_key, edit};
use crate::editors::Part;
use crate::gui::fonts::{BODY, Icon, SMALL};
use crate::gui::{Gui, Rect, theme};
use crate::literal::title;
use crate::session::Session;
use crate::viewpoint::DRAG_THRESHOLD;

const NAMES: f32 = 150.0;
const RULER: f32 = 24.0;
const LANE: f32 = 34.0;

#[derive(Default)]
pub(super) struct Lanes {
    /// How many seconds the width shows. It stays as it is during a drag.
    span: f64,
    /// What is being dragged: a key or a marker, or else the playhead.
    grip: Option<Option<Part>>,
}

/// Where times lie on the screen.
#[derive(Clone, Copy)]
struct Scale {
    left: f32,
    pixels_a_second: f64,
}

impl Scale {
    fn x(self, time: f64) -> f32 {
        self.left + (time * self.pixels_a_second).min(1e5) as f32
    }

    /// To a hundredth of a second.
    fn time(self, x: f32) -> f64 {
        (f64::from(x - self.left) / self.pixels_a_second * 100.0).round().clamp(0.0, 1e8) / 100.0 + 0.0
    }
}

impl Lanes {
    /// Says whether the playhead was moved.
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session, file: &str, time: &mut f64) -> bool {
        gui.child_window("lanes").build(|| self.lanes(gui, session, file, time)).flatten().is_some()
    }

    fn lanes(&mut self, gui: &Gui, session: &mut Session, file: &str, time: &mut f64) -> Option<()> {
        let compiled = session.compiled.clone();
        let animation = compiled.documents.animations.get(file)?;
        let first_row = 1 + usize::from(animation.clip.is_some());
        let height = (RULER + LANE * (first_row + animation.rows.len()) as f32).max(gui.content_region_avail()[1]);
        gui.invisible_button("##lanes", [gui.room(), height]);
        let (area, is_hovered, pointer) = (gui.item_rect(), gui.is_item_hovered(), gui.pointer());
        if self.grip.is_none() {
            self.span = (animations::length(animation) * 1.25).max(1.0);
        }
        let scale = Scale {
            left: area.min.x + NAMES,
            pixels_a_second: f64::from((area.size().x - NAMES).max(10.0)) / self.span,
        };
        let lane = |index: usize| {
            Rect::sized(area.min + Vec2::Y * (RULER + LANE * index as f32), Vec2::new(area.size().x, LANE - 2.0))
        };
        gui.fill(area, theme::CANVAS, 0.0);

        let mut hit = None;
        let mut spot = |name: String, part: Part, rect: Rect| {
            let is_hit = is_hovered && rect.contains(pointer);
            gui.record_area(&name, "", rect, is_hit);
            let is_selected = session.part.as_ref() == Some(&part);
            hit = is_hit.then_some(part).or(hit.take());
            if is_selected {
                theme::ACCENT
            } else if is_hit {
                theme::TEXT
            } else {
                theme::LABEL
            }
        };
        let name = |index, color, text: &str| {
            gui.fill(lane(index), theme::faded(theme::RAISED, 0.5), 0.0);
            gui.write(lane(index).left(8.0), BODY, color, &gui.fitted(text, BODY, NAMES - 22.0));
        };
        name(0, theme::DIM, "Markers");
        for (index, marker) in animation.markers.iter().enumerate() {
            let at = Vec2::new(scale.x(seconds(&marker.time)) + 5.0, lane(0).center().y);
            let color = spot(format!("Markers/{index}"), Part::Marker(index), Rect::around(at, 9.0));
            gui.icon(at, BODY, color, Icon::Marker);
            gui.write(at + Vec2::X * 11.0, SMALL, color, marker.name.as_deref().unwrap_or_default());
        }
        let mut start = 0.0;
        animation.clip.as_ref().inspect(|_| name(1, theme::DIM, "Frames"));
        for (index, (frame, duration)) in animation.clip.iter().flat_map(animations::frames).enumerate() {
            let corners = [(start, lane(1).min.y), (start + duration, lane(1).max.y)]
                .map(|(time, y)| Vec2::new(scale.x(time), y));
            let rect = Rect::between(corners[0], corners[1]).grown(-1.0);
            let color = spot(format!("Frames/{index}"), Part::Frame(index), rect);
            gui.fill(rect, theme::faded(color, 0.25), 3.0);
            gui.write_centered(rect.center(), SMALL, color, &gui.fitted(&frame.to_string(), SMALL, rect.size().x));
            start += duration;
        }
        for (index, (id, row)) in (first_row..).zip(&animation.rows) {
            let driven = title(row.property.as_ref().or(row.variable.as_ref()).unwrap_or(id));
            let text = row.object.as_ref().map_or(driven.clone(), |object| format!("{object}: {driven}"));
            name(index, spot(format!("Rows/{id}"), Part::Row(id.clone(), None), lane(index)), &text);
            paint_curves(gui, &compiled.documents, row, scale, lane(index));
            for (nth, key) in row.keys.iter().enumerate() {
                let at = Vec2::new(scale.x(seconds(&key.time)), lane(index).center().y);
                let color = spot(format!("Rows/{id}/{nth}"), Part::Row(id.clone(), Some(nth)), Rect::around(at, 8.0));
                gui.polygon([-Vec2::Y, Vec2::X, Vec2::Y, -Vec2::X].map(|way| at + way * 7.0), color);
            }
        }
        paint_ruler(gui, area, scale, animation, *time);

        let pointed = scale.time(pointer.x);
        if let (Some(Part::Row(id, None)), true) =
            (&hit, gui.is_mouse_double_clicked(MouseButton::Left) && pointer.x > scale.left)
        {
            add_key(session, file, id, pointed);
        } else if gui.is_item_clicked() {
            self.grip = (pointer.x > scale.left - 8.0)
                .then(|| hit.clone().filter(|it| matches!(it, Part::Row(_, Some(_)) | Part::Marker(_))));
            session.select_part(hit.or(session.part.clone().filter(|_| pointer.y < area.min.y + RULER)));
        }
        self.grip.take_if(|_| !gui.is_mouse_down(MouseButton::Left));
        let Some(part) = self.grip.as_mut()? else {
            *time = pointed;
            return Some(());
        };
        if gui.is_mouse_dragging_with_threshold(MouseButton::Left, DRAG_THRESHOLD) && gui.io().mouse_delta[0] != 0.0 {
            edit(session, file, "Move in time", |animation| {
                match part {
                    Part::Row(id, Some(key)) => {
                        *key = animations::move_key(
                            animation.rows.get_mut(id).filter(|it| *key < it.keys.len())?,
                            *key,
                            pointed,
                        );
                    }
                    Part::Marker(index) => animation.markers.get_mut(*index)?.time = Some(Value::number(pointed)),
                    _ => {}
                }
                Some(part.clone())
            });
        }
        None
    }
}

fn paint_ruler(gui: &Gui, area: Rect, scale: Scale, animation: &Animation, time: f64) {
    let upright = |x: f32, color, thickness| {
        gui.line([Vec2::new(x, area.min.y + RULER - 6.0), Vec2::new(x, area.max.y)], color, thickness)
    };
    let steps = (-2..7).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10f64.powi(power)));
    let step = steps.into_iter().find(|step| step * scale.pixels_a_second >= 56.0).unwrap_or(1e7);
    for time in (0..200).map(|nth| f64::from(nth) * step).take_while(|&it| scale.x(it) < area.max.x) {
        upright(scale.x(time), theme::faded(theme::DIM, 0.15), 1.0);
        gui.write_centered(
            Vec2::new(scale.x(time), area.min.y + 9.0),
            SMALL,
            theme::DIM,
            &((time * 100.0).round() / 100.0).to_string(),
        );
    }
    let end = scale.x(animations::length(animation));
    if end > scale.left && end < area.max.x {
        gui.fill(
            Rect { min: Vec2::new(end + 8.0, area.min.y + RULER), max: area.max },
            theme::faded(theme::DEEP, 0.45),
            0.0,
        );
    }
    upright(scale.x(time), theme::PLAYING, 1.5);
    let ruler = Rect { min: Vec2::new(scale.left, area.min.y), max: Vec2::new(area.max.x, area.min.y + RULER) };
    gui.record_area("Ruler", "", ruler, gui.is_item_hovered() && ruler.contains(gui.pointer()));
}

/// A number's course, or that of each half of a vec2, from its least to its greatest value.
fn paint_curves(gui: &Gui, documents: &Documents, row: &Row, scale: Scale, lane: Rect) -> Option<()> {
    let (ty, _) = animations::driven(documents, row)?;
    let xs = (0u16..).map(|nth| scale.left + f32::from(nth) * 2.0).take_while(|&x| x < lane.max.x).take(2000);
    let sample = |x: f32| {
        let value = animations::value_at(row, &ty, f64::from(x - scale.left) / scale.pixels_a_second)?;
        Some((x, value.as_vec2().or(value.as_number().map(|it| [it; 2]))?))
    };
    let samples = xs.map(sample).collect::<Option<Vec<_>>>()?;
    let [least, most] =
        samples.iter().flat_map(|it| it.1).fold([f64::MAX, f64::MIN], |[a, b], it| [a.min(it), b.max(it)]);
    let y = |value: f64| {
        lane.max.y
            - 3.0
            - (lane.size().y - 6.0) * if most > least { ((value - least) / (most - least)) as f32 } else { 0.5 }
    };
    for (half, color) in
        [(0, theme::ERROR), (1, theme::SCENE)].into_iter().skip(usize::from(ty != spindle_formats::Type::Vec2))
    {
        gui.line(samples.iter().map(|(x, pair)| Vec2::new(*x, y(pair[half]))), theme::faded(color, 0.7), 1.3);
    }
    Some(())
}
