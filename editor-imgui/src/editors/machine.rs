//! A state machine as a diagram of boxes and arrows.

use std::collections::HashMap;

use glam::Vec2;
use imgui::{Key, MouseButton};
use spindle_formats::documents::{Machine, Transition};
use spindle_formats::{Type, Value};
use spindle_project::edits::machines::{self, Address};

use super::Part;
use crate::fields::{Field, Surroundings};
use crate::forms::{choice_row, number, row};
use crate::gui::fonts::{BODY, Icon, SMALL};
use crate::gui::{Gui, Rect, Row, bezier, theme};
use crate::session::Session;
use crate::viewpoint::{DRAG_THRESHOLD, Viewpoint, wants_menu};

const SIZE: Vec2 = Vec2::new(140.0, 44.0);
const ZOOMS: [f32; 2] = [0.2, 2.0];
const ANY: &str = "Any state";
const HELP: &str = "Right-click adds a state.  Drag from a state's dot to another for a transition.  F shows all.";

#[derive(Default)]
pub(super) struct Diagram {
    views: HashMap<Address, Viewpoint>,
    drag: Option<Drag>,
    /// Where on the plane the menu was opened.
    menu_at: Vec2,
}

struct Drag {
    state: String,
    from: Vec2,
    /// Whether it draws an arrow, rather than moving the state.
    is_arrow: bool,
}

/// The box of each state, and of the one that stands for all. Those without a place lie in a ring.
fn boxes(machine: &Machine) -> Vec<(&str, Rect)> {
    let names: Vec<_> = [Machine::ANY_STATE].into_iter().chain(machine.states.iter().map(String::as_str)).collect();
    let radius = 50.0 * names.len().max(4) as f32;
    let ring = |index: usize| {
        -Vec2::from_angle(std::f32::consts::TAU * index as f32 / names.len() as f32) * radius * Vec2::new(1.5, 0.8)
    };
    let place = |index, name| {
        machine.layout.get(name).map_or_else(|| ring(index), |at| at.map(|it| it.clamp(-1e6, 1e6) as f32).into())
    };
    names.iter().enumerate().map(|(index, &name)| (name, Rect::sized(place(index, name), SIZE))).collect()
}

/// The points of an arrow. `lane` keeps apart those between the same two boxes.
fn arrow(from: Rect, to: Rect, lane: usize) -> Vec<Vec2> {
    let bend = 22.0 + 44.0 * lane as f32;
    let [a, b] = [from.center(), to.center()];
    let pulls = match (b - a).try_normalize() {
        Some(way) => [0.3, 0.7].map(|part| a.lerp(b, part) - way.perp() * bend),
        None => [-1.0, 1.0].map(|side| a + Vec2::new(side * 70.0, -70.0 - bend)),
    };
    let points = (0..=96u8).map(|step| bezier([a, pulls[0], pulls[1], b], f32::from(step) / 96.0));
    points.filter(|&point| !from.grown(2.0).contains(point) && !to.grown(2.0).contains(point)).collect()
}

fn caption(id: &str, Transition { on, after, .. }: &Transition) -> String {
    let after = after.as_ref().and_then(Value::as_number).map(|seconds| format!("after {seconds} s"));
    let words = Vec::from_iter(on.iter().map(|it| format!("on {it}")).chain(after));
    if words.is_empty() { id.to_owned() } else { words.join(", ") }
}

/// That of a global machine, or of the traced object's.
fn running_state<'a>(session: &'a Session, Address { file, local }: &Address) -> Option<&'a str> {
    let (play, documents) = (session.play.as_ref()?, &session.compiled.documents);
    let (behavior, id) = match local {
        Some(id) => (Some((play.debugger.trace().object(), &*documents.graphs.get(file)?.id)), id),
        None => (None, &documents.machines.get(file)?.id),
    };
    play.run().machine_states(behavior).into_iter().find(|[machine, _]| machine == id).map(|[_, state]| state)
}

impl Diagram {
    pub(super) fn show(&mut self, gui: &Gui, session: &mut Session, address: &Address) -> Option<()> {
        let compiled = session.compiled.clone();
        let machine = address.get(&compiled.documents)?;
        let (area, is_hovered, stored) = (gui.surface("Canvas"), gui.is_item_hovered(), boxes(machine));
        gui.fill(area, theme::CANVAS, 0.0);
        if gui.panel_key(Key::F) {
            self.views.remove(address);
        }
        let all = stored.iter().map(|(_, rect)| rect.grown(60.0)).reduce(Rect::union)?;
        let view = self.views.entry(address.clone()).or_insert_with(|| Viewpoint::fitting(all, area, ZOOMS));
        view.navigate(gui, area);
        let (view, pointer) = (*view, view.to_plane(gui.pointer()));
        view.paint_grid(gui, 32.0, theme::faded(theme::TEXT, 0.035));

        let has_moved = self.drag.as_ref().is_some_and(|it| it.from.distance(pointer) * view.zoom > DRAG_THRESHOLD);
        let mut shown = stored.clone();
        for Drag { state, from, .. } in self.drag.iter().filter(|it| has_moved && !it.is_arrow) {
            shown
                .iter_mut()
                .filter(|(name, _)| name == state)
                .for_each(|(_, rect)| *rect = rect.moved(pointer - *from));
        }
        let under = shown.iter().rfind(|(_, rect)| is_hovered && rect.grown(8.0).contains(pointer)).copied();
        let transition = paint_arrows(gui, view, machine, &shown, session.part.as_ref(), is_hovered && under.is_none());
        for &(name, rect) in &shown {
            let is_selected = matches!(&session.part, Some(Part::State(it)) if it == name);
            paint_state(gui, view, machine, (name, rect), is_selected, under.is_some_and(|it| it.0 == name));
            if running_state(session, address) == Some(name) {
                gui.outline(view.rect_to_screen(rect).grown(5.0), theme::PLAYING, 13.0 * view.zoom, 3.5);
                gui.record_area("Running", name, view.rect_to_screen(rect), false);
            }
        }
        if let Some((_, rect)) =
            self.drag.iter().filter(|it| it.is_arrow).find_map(|drag| shown.iter().find(|it| it.0 == drag.state))
        {
            gui.line([view.to_screen(rect.right(0.0)), gui.pointer()], theme::ACCENT, 2.0);
        }
        view.paint_caption(gui, machine.name.as_deref().unwrap_or("Machine"), HELP);

        // What lay in the ring is given its place first, so that no edit makes it jump.
        let edit = |session: &mut Session, name: &str, change: &dyn Fn(&mut Machine) -> Option<Part>| {
            let part = session.edit(name, |documents| {
                let machine = address.get_mut(documents)?;
                shown.iter().for_each(|(name, rect)| machines::place(machine, name, rect.min.as_dvec2().into()));
                change(machine)
            });
            part.into_iter().for_each(|part| session.select_part(part));
        };
        let opens_menu = wants_menu(gui);
        if is_hovered && (gui.is_mouse_clicked(MouseButton::Left) || opens_menu) {
            session.select_part(under.map(|it| Part::State(it.0.to_owned())).or(transition));
            let grab = |(name, rect): (&str, Rect)| Drag {
                state: name.to_owned(),
                from: pointer,
                is_arrow: rect.right(0.0).distance(pointer) < 14.0,
            };
            (self.drag, self.menu_at) = (under.filter(|_| !opens_menu).map(grab), pointer);
        } else if let Some(Drag { state, is_arrow, .. }) =
            self.drag.take_if(|_| !gui.is_mouse_down(MouseButton::Left)).filter(|_| has_moved)
        {
            let from = Some(state.as_str()).filter(|&it| it != Machine::ANY_STATE);
            match under.filter(|it| it.0 != Machine::ANY_STATE) {
                _ if !is_arrow => edit(session, "Move state", &|_| Some(Part::State(state.clone()))),
                Some((to, _)) => edit(session, "Add transition", &|it| {
                    Some(Part::Transition(machines::add_transition(it, from, to)))
                }),
                None => {}
            }
        }
        let mut removes = gui.panel_key(Key::Delete);
        gui.menu_of("Menu", opens_menu, || {
            if Row::new("Add state").icon(Icon::Add, theme::LABEL).show(gui) {
                let at = (self.menu_at - SIZE / 2.0).as_dvec2().into();
                edit(session, "Add state", &|it| Some(Part::State(machines::add_state(it, "state", at))));
            }
            removes |= Row { disabled: session.part.is_none(), detail: "Del", ..Row::new("Remove") }
                .icon(Icon::Delete, theme::LABEL)
                .show(gui);
        });
        match session.part.clone().filter(|_| removes) {
            Some(Part::State(state)) => edit(session, "Remove state", &|it| {
                machines::remove_state(it, &state);
                None
            }),
            Some(Part::Transition(id)) => edit(session, "Remove transition", &|it| {
                it.transitions.retain(|it| it.0 != id);
                None
            }),
            _ => {}
        }
        Some(())
    }
}

/// Gives the one that the pointer is on, if it is `free`.
fn paint_arrows(
    gui: &Gui,
    view: Viewpoint,
    machine: &Machine,
    boxes: &[(&str, Rect)],
    part: Option<&Part>,
    free: bool,
) -> Option<Part> {
    let (mut lanes, mut hit) = (HashMap::new(), None);
    for (id, transition) in &machine.transitions {
        let ends = [&transition.from, &transition.to].map(|end| end.as_deref().unwrap_or(Machine::ANY_STATE));
        let [Some(from), Some(to)] = ends.map(|end| boxes.iter().find(|it| it.0 == end)) else { continue };
        let lane = *lanes.entry(ends).and_modify(|lane| *lane += 1).or_insert(0);
        let points: Vec<_> = arrow(from.1, to.1, lane).into_iter().map(|point| view.to_screen(point)).collect();
        let [.., before, _, _, tip] = points[..] else { continue };
        let (text, size, middle) = (caption(id, transition), SMALL * view.zoom.max(0.7), points[points.len() / 2]);
        let half = Vec2::new(gui.width_of(&text, size) / 2.0 + 6.0, size * 0.75);
        let (label, own) = (Rect::between(middle - half, middle + half), Part::Transition(id.clone()));
        let is_hit =
            free && (label.contains(gui.pointer()) || points.iter().any(|it| it.distance(gui.pointer()) < 7.0));
        let color = if part == Some(&own) {
            theme::ACCENT
        } else if is_hit {
            theme::TEXT
        } else {
            theme::LABEL
        };
        let way = (tip - before).normalize_or_zero() * 11.0;
        gui.line(points, color, 1.8);
        gui.polygon([tip + way * 0.2, tip - way + way.perp() * 0.45, tip - way - way.perp() * 0.45], color);
        gui.fill(label, theme::DEEP, 4.0);
        gui.write_centered(middle, size, color, &text);
        gui.record_area(&format!("Transitions/{id}"), &text, label, is_hit);
        hit = is_hit.then_some(own).or(hit);
    }
    hit
}

fn paint_state(
    gui: &Gui,
    view: Viewpoint,
    machine: &Machine,
    (name, rect): (&str, Rect),
    is_selected: bool,
    is_hit: bool,
) {
    let (rect, size) = (view.rect_to_screen(rect), BODY * view.zoom);
    let (text, color) = match name {
        Machine::ANY_STATE => (ANY, theme::PANEL),
        _ if machine.start.as_deref() == Some(name) => (name, theme::GO),
        _ => (name, theme::BUTTON),
    };
    gui.fill(rect, color, 10.0 * view.zoom);
    gui.outline(
        rect,
        if is_selected { theme::ACCENT } else { theme::HOVER },
        10.0 * view.zoom,
        if is_selected { 2.5 } else { 1.0 },
    );
    gui.write_centered(rect.center(), size, theme::TEXT, &gui.fitted(text, size, rect.size().x - 16.0));
    gui.disc(rect.right(0.0), 5.0 * view.zoom, if is_hit { theme::TEXT } else { theme::DIM });
    gui.record_area(&format!("States/{text}"), text, rect, is_hit);
    gui.record_area(&format!("States/{text}/Dot"), "", Rect::around(rect.right(0.0), 5.0), is_hit);
}

pub(super) fn inspect_state(gui: &Gui, session: &mut Session, address: &Address, state: &str) -> Option<()> {
    let machine = address.get(&session.compiled.documents).filter(|it| it.states.iter().any(|it| it == state))?;
    let mut is_start = machine.start.as_deref() == Some(state);
    gui.section((Icon::Machine, theme::GRAPH), "State", "", None);
    gui.label("Name", theme::LABEL, "Nodes that name it follow a change.");
    if let Some(new) = gui.word_field("Name", state, "", gui.room())
        && session.attempt("Rename state", |documents| address.rename_state(documents, state, &new)).is_some()
    {
        session.part = Some(Part::State(new));
    }
    gui.label("Start", theme::LABEL, "The machine begins in this state.");
    if gui.switch("Start", &mut is_start) {
        session.edit("Set start state", |documents| {
            address.get_mut(documents).map(|it| it.start = Some(state.to_owned()))
        });
    }
    gui.hint("An On state node in a graph says what happens in it.");
    Some(())
}

pub(super) fn inspect_transition(gui: &Gui, session: &mut Session, address: &Address, id: &str) -> Option<()> {
    let compiled = session.compiled.clone();
    let (machine, around) = (address.get(&compiled.documents)?, Surroundings::of(&compiled.documents));
    let index = machine.transitions.iter().position(|it| it.0 == id)?;
    let (old, sources) = (&machine.transitions[index].1, [&[ANY.to_owned()], &machine.states[..]].concat());
    let (mut new, tip) = (old.clone(), "Of the transitions that are open, the first is taken.");
    let title = format!("Transition {} of {}: {id}", index + 1, machine.transitions.len());
    if gui.section((Icon::Forward, theme::GRAPH), &title, tip, (index > 0).then_some((Icon::Up, "Try it earlier"))) {
        session.edit("Move transition", |documents| {
            address.get_mut(documents).map(|it| it.transitions.swap(index - 1, index))
        });
    }
    if let Some(from) = choice_row(gui, "From", "", old.from.as_deref().unwrap_or(ANY), &sources) {
        new.from = (from > 0).then(|| sources[from].clone());
    }
    if let Some(to) = choice_row(gui, "To", "", old.to.as_deref().unwrap_or_default(), &machine.states) {
        new.to = Some(machine.states[to].clone());
    }
    let (on, tip) = (old.on.as_deref().unwrap_or_default().into(), "It waits for a Trigger node with this name.");
    if let Some(Value::Text(on)) = row(gui, "On trigger", tip, Field::Typed(Type::Text), &on, &around) {
        new.on = Some(on).filter(|it| !it.is_empty());
    }
    let mut waits = old.after.is_some();
    gui.label("Waits", theme::LABEL, "The machine must have been in its state for some time.");
    if gui.switch("Waits", &mut waits) {
        new.after = waits.then_some(Value::Int(1));
    } else if let Some(after) = &old.after {
        new.after = row(gui, "Seconds", "", number(0.0, 1e6), after, &around).or(new.after);
    }
    gui.hint("A Guard node in a graph can give it a condition.");
    (new != *old).then(|| {
        session.edit("Change transition", |it| address.get_mut(it).map(|it| it.transitions[index].1 = new))
    })??
}
