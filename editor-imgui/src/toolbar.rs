//! The menu bar, with the buttons that play the game.

use std::sync::Arc;

use glam::Vec2;
use imgui::{StyleColor, StyleVar};

use crate::commands::{Command, MENUS};
use crate::gui::fonts::{BODY, Icon};
use crate::gui::{Gui, Rect, Row, theme};
use crate::session::Session;

const STARTS: [&str; 2] = ["From the start scene", "From the open scene"];

pub(crate) fn show(gui: &Gui, session: &mut Session) -> Option<Command> {
    let _scope = gui.scope("Menu");
    let playing = session.play.is_some();
    let _color = gui.push_style_color(StyleColor::MenuBarBg, if playing { theme::PLAYING_BAR } else { theme::DEEP });
    let tall = gui.push_style_var(StyleVar::FramePadding([8.0, 10.0]));
    let _bar = gui.begin_main_menu_bar()?;
    tall.pop();
    let mut chosen = None;
    let spacing = gui.push_style_var(StyleVar::ItemSpacing([14.0, 4.0]));
    for (label, commands) in MENUS {
        gui.bar_menu(label, || commands.iter().filter(|it| it.row(gui, session)).for_each(|&it| chosen = Some(it)));
    }
    spacing.pop();

    let bar = Rect::sized(gui.window_pos().into(), gui.window_size().into());
    let corner = bar.center() - Vec2::new(160.0, gui.frame_height() / 2.0);
    chosen = buttons(gui, session, corner.max(Vec2::new(gui.cursor_screen_pos()[0], 0.0)).round()).or(chosen);

    let name = &session.compiled.documents.settings.name;
    let (color, state): (_, String) = match (&session.play, session.compiled.is_modified) {
        (Some(play), _) => {
            let doing = match play.is_paused {
                _ if play.debugger.halt().is_some() => "Halted",
                true => "Paused",
                false if play.is_in_the_past() => "Replaying",
                false => "Playing",
            };
            let words = match session.release() {
                Some(release) => format!("{doing} {release}. Esc goes back to your project."),
                None => format!("{doing}. Esc stops, and offers to keep your edits."),
            };
            (theme::TEXT, words)
        }
        (_, true) => (theme::TEXT, format!("{name}  •  unsaved")),
        _ => (theme::DIM, name.clone()),
    };
    gui.write_before(bar.right(14.0), BODY, color, &gui.fitted(&state, BODY, bar.size().x / 2.0 - 190.0));
    gui.record_area("State", &state, bar, false);
    chosen
}

fn buttons(gui: &Gui, session: &mut Session, corner: Vec2) -> Option<Command> {
    let go_to = |x| gui.set_cursor_screen_pos((corner + Vec2::new(x, 0.0)).to_array());
    let small = |x, icon, command: Command, name| {
        go_to(x);
        gui.icon_button(icon, theme::TEXT, name).then_some(command)
    };
    go_to(0.0);
    if let Some(play) = &session.play {
        let stops = gui.colored_action(theme::DEEP, Some(Icon::Stop), "Stop", 96.0).then_some(Command::Stop);
        gui.tip("Stop, and discard the run (Esc)");
        let (icon, name) = if play.is_paused { (Icon::Play, "Resume") } else { (Icon::Pause, "Pause") };
        return stops.or(small(104.0, icon, Command::Pause, name)).or(small(
            134.0,
            Icon::Step,
            Command::Step,
            "Step one tick",
        ));
    }
    let plays = gui.colored_action(theme::GO, Some(Icon::Play), "Play", 96.0).then_some(Command::Play);
    gui.tip("Play the game (F5)");
    go_to(104.0);
    let now = usize::from(session.compiled.documents.settings.play_open_scene);
    let offer = |&start: &usize| Row { selected: start == now, ..Row::new(STARTS[start]) }.show(gui);
    if let Some(start) = gui.picker("Play from", STARTS[now], 180.0, || (0..STARTS.len()).filter(offer).min()) {
        session.edit("Set where Play begins", |it| Arc::make_mut(&mut it.settings).play_open_scene = start == 1);
    }
    plays.or(small(292.0, Icon::Live, Command::RunInEditor, "Run in editor"))
}
