//! The frame loop of a game in a window.

use std::time::Instant;

use sdl2::event::Event;
use sdl2::keyboard::{Mod, Scancode};
use spindle_runtime::Picture;

use super::{PlayError, Session};
use crate::{Devices, Pacer, Renderer, Speakers, Window};

/// Alt and Enter, which the game does not hear.
fn toggles_fullscreen(event: &Event) -> bool {
    matches!(event, Event::KeyDown { scancode: Some(Scancode::Return), keymod, .. } if keymod.intersects(Mod::LALTMOD | Mod::RALTMOD))
}

pub(super) fn play(session: &mut Session, window: &mut Window) -> Result<(), PlayError> {
    let pack = session.game.pack();
    let mut renderer = Renderer::new(window.gl())?;
    let mut pacer = Pacer::new(pack.settings.ticks_per_second);
    let (mut picture, mut speakers) = (Picture::default(), Speakers::default());
    let mut devices = Devices::new(window.sdl().subsystem());
    picture.capture(&session.run);
    session.report(speakers.follow(pack, session.run.cues()));

    let (mut last_frame, mut is_toggled) = (Instant::now(), pack.settings.fullscreen);
    while !session.is_over() {
        devices.follow(&session.run, Some(window.viewport()));
        devices.ask_for_text(false);
        for event in window.events().poll_iter() {
            if matches!(event, Event::Quit { .. }) {
                return Ok(());
            }
            if toggles_fullscreen(&event) {
                is_toggled ^= matches!(event, Event::KeyDown { repeat: false, .. });
                continue;
            }
            devices.hear(&event);
        }
        let wish =
            session.run.fullscreen_command().or(std::mem::take(&mut is_toggled).then(|| !window.is_fullscreen()));
        wish.into_iter().for_each(|enabled| window.set_fullscreen(enabled));
        let now = Instant::now();
        for ticks_left in (0..pacer.advance(now - last_frame)).rev() {
            session.tick(devices.events())?;
            devices.events().clear();
            if session.is_over() {
                return Ok(());
            }
            session.report(speakers.follow(pack, session.run.cues()));
            if ticks_left < 2 {
                picture.capture(&session.run);
            }
        }
        last_frame = now;
        session.flush_log()?;
        renderer.draw(picture.draw(&session.run, pacer.blend()), pack, window.pixels());
        session.report(renderer.problems());
        window.present();
    }
    Ok(())
}
