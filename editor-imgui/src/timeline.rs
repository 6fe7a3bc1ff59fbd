//! The bar along the bottom during Play: the whole run, to drag back and forth in.

use glam::Vec2;
use imgui::{Direction, StyleColor, StyleVar};
use spindle_formats::recording::clock_time;
use spindle_runtime::debug::Mark;

use crate::gui::fonts::{Icon, SMALL};
use crate::gui::theme::Rgba;
use crate::gui::{Gui, Rect, raw, theme};
use crate::session::Session;

/// How near to a mark the pointer has to be for a click to go there.
const MARK_REACH: f32 = 4.0;
/// The room for the clock and the two buttons behind the track.
const TAIL: f32 = 410.0;

#[derive(Default)]
pub(crate) struct TimelineBar {
    /// What is being typed as the name of a test.
    name: Option<String>,
}

/// Its color, how tall it is as a share of the track, and its name.
fn look_of(mark: &Mark) -> (Rgba, f32, &'static str) {
    match mark {
        Mark::Log => (theme::DIM, 0.35, "Log"),
        Mark::Change => (theme::GOLD, 0.7, "Edit"),
        Mark::Warning => (theme::WARNING, 0.7, "Warning"),
        Mark::Load(_) => (theme::SCENE, 1.0, "Scene"),
        Mark::Fault => (theme::ERROR, 1.0, "Fault"),
    }
}

impl TimelineBar {
    pub(crate) fn show(&mut self, gui: &Gui, session: &mut Session) {
        if session.play.is_none() {
            return self.name = None;
        }
        let scope = gui.scope("Timeline");
        let color = gui.push_style_color(StyleColor::WindowBg, theme::DEEP);
        let padding = gui.push_style_var(StyleVar::WindowPadding([10.0, 6.0]));
        raw::edge_bar(gui, c"##timeline", Direction::Down, gui.frame_height() + 12.0, || _ = self.bar(gui, session));
        drop((padding, color, scope));
        self.ask_for_name(gui, session);
    }

    fn bar(&mut self, gui: &Gui, session: &mut Session) -> Option<()> {
        let play = session.play.as_ref()?;
        let (timeline, is_past) = (play.debugger.timeline(), play.is_in_the_past());
        let (tick, end) = (timeline.tick(), timeline.tape().ticks());
        let rate = play.run().game().pack().settings.ticks_per_second;
        let mut goal = None;
        for (icon, name, to) in
            [(Icon::Beginning, "To the beginning", 0), (Icon::StepBack, "One tick back", tick.saturating_sub(1))]
        {
            goal = goal.or(gui.icon_button(icon, theme::TEXT, name).then_some(to));
            gui.same_line_with_spacing(0.0, 0.0);
        }
        let replays = {
            let _disabled = gui.begin_disabled(!is_past);
            let is_on = is_past && !play.is_paused;
            let clicked = gui.action(Some(if is_on { Icon::Pause } else { Icon::Play }), "Replay", 90.0);
            gui.tip("Play the recorded input from here, with the graphs as they are now.");
            clicked
        };
        gui.same_line();
        goal = goal.or(track(gui, session, (gui.room() - TAIL).max(40.0)));
        gui.same_line();
        gui.dummy([130.0, gui.frame_height()]);
        let clock = format!("{} of {}, tick {tick}", clock_time(tick, rate), clock_time(end, rate));
        gui.write(gui.item_rect().left(2.0), SMALL, theme::LABEL, &clock);
        gui.record("Clock", &clock);
        gui.same_line();
        let takes_over = {
            let _disabled = gui.begin_disabled(!is_past);
            let clicked = gui.action(Some(Icon::Game), "Play from here", 134.0);
            gui.tip("Go on by hand. All that was recorded after this moment goes.");
            clicked
        };
        gui.same_line();
        if gui.action(Some(Icon::Test), "Save as test", 122.0) {
            (self.name, session.play.as_mut()?.is_paused) = (Some("playthrough".into()), true);
        }
        gui.tip("Keep the input up to this moment, and expect the game to end up as it is now.");
        replays.then(|| session.toggle_pause());
        takes_over.then(|| session.take_over());
        goal.map(|tick| session.seek(tick, None))
    }

    fn ask_for_name(&mut self, gui: &Gui, session: &mut Session) -> Option<()> {
        let name = self.name.as_mut()?;
        let confirms = gui.dialog("Save as test", 440.0, || {
            gui.hint("It expects the scene, the shared variables, the asserts that were reached, and the position and variables of the selected object.");
            gui.focus_first_field();
            gui.text_field("Name", name, "Name", gui.room());
            gui.confirmation("Save")
        })?;
        self.name.take().filter(|_| confirms).map(|name| session.save_as_test(name.trim()))
    }
}

/// Gives the tick that it has been dragged to.
fn track(gui: &Gui, session: &Session, width: f32) -> Option<u64> {
    let debugger = &session.play.as_ref()?.debugger;
    let (timeline, rate) = (debugger.timeline(), debugger.run().game().pack().settings.ticks_per_second);
    gui.invisible_button("##track", [width, gui.frame_height()]);
    gui.record("Track", "");
    let (area, ticks) = (gui.item_rect(), timeline.tape().ticks().max(1) as f32);
    let (left, span) = (area.min.x + 6.0, area.size().x - 12.0);
    let x_of = |tick: u64| (left + span * tick as f32 / ticks).round();
    let up_to = |x| Rect { min: Vec2::new(left, area.center().y - 3.0), max: Vec2::new(x, area.center().y + 3.0) };
    gui.fill(up_to(left + span), theme::BUTTON, 3.0);
    gui.fill(up_to(x_of(timeline.tick())), theme::PLAYING_BAR, 3.0);

    let mut marks: Vec<_> =
        timeline.marks().iter().map(|(tick, mark)| (x_of(*tick), *tick, mark, look_of(mark))).collect();
    // Of those in one column, the tallest is shown.
    marks.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.3.1.total_cmp(&a.3.1)));
    marks.dedup_by_key(|it| it.0);
    let is_near = |x: f32| gui.is_item_hovered() && (x - gui.pointer().x).abs() <= MARK_REACH;
    for &(x, tick, _, (color, height, name)) in &marks {
        let half = Vec2::new(1.0, height * (area.size().y - 4.0) / 2.0);
        let rect = Rect { min: Vec2::new(x, area.center().y) - half, max: Vec2::new(x, area.center().y) + half };
        gui.fill(rect, color, 0.0);
        gui.recording.inspect(|_| gui.record_area(name, &tick.to_string(), rect, is_near(x)));
    }
    let knob = Vec2::new(x_of(debugger.goal().unwrap_or(timeline.tick())), area.center().y);
    gui.disc(knob, 7.0, theme::DEEP);
    gui.disc(knob, 5.5, theme::PLAYING);

    let weight = |it: &&(f32, _, _, (_, f32, _))| ((it.0 - gui.pointer().x).abs() * 10.0 - it.3.1 * 40.0) as i32;
    let is_dragged = gui.is_mouse_dragging_with_threshold(imgui::MouseButton::Left, 2.0);
    let near = marks.iter().filter(|it| is_near(it.0) && !is_dragged).min_by_key(weight);
    let tick = near.map_or(((gui.pointer().x - left) / span * ticks).round().clamp(0.0, ticks) as u64, |it| it.1);
    if gui.is_item_hovered() && !gui.is_item_active() {
        let what = match near {
            Some((_, _, Mark::Load(scene), _)) => format!("Scene {scene}, "),
            other => other.map(|it| format!("{}, ", it.3.2)).unwrap_or_default(),
        };
        gui.explain(theme::TEXT, &format!("{what}{}, tick {tick}", clock_time(tick, rate)));
    }
    let is_new = gui.is_item_activated() || debugger.goal().unwrap_or(timeline.tick()) != tick;
    (gui.is_item_active() && is_new).then_some(tick)
}
