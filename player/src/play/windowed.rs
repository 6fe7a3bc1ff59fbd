//! The frame loop of a game in a window.

use std::time::Instant;

use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{Mod, Scancode};
use spindle_formats::pack::Pack;
use spindle_formats::saves::WindowState;
use spindle_runtime::{Cue, Picture};

use super::{PlayError, PlayOptions, Session, farewell};
use crate::save_folder::SaveFolder;
use crate::{Devices, Pacer, Renderer, Speakers, Window};

const ICON_SIDE: u32 = 128;

/// A window, and what lasts in it from one run to the next.
pub(super) struct Screen {
    renderer: Renderer,
    devices: Devices,
    window: Window,
    has_lost_focus: bool,
    state: WindowState,
    /// Where that is remembered, and what it was at first.
    memory: Option<(SaveFolder, WindowState)>,
}

/// Alt and Enter, which the game does not hear.
fn toggles_fullscreen(event: &Event) -> bool {
    matches!(event, Event::KeyDown { scancode: Some(Scancode::Return), keymod, .. } if keymod.intersects(Mod::LALTMOD | Mod::RALTMOD))
}

impl Screen {
    pub(super) fn open(pack: &Pack, options: &PlayOptions) -> Result<Self, PlayError> {
        let (settings, folder) = (&pack.settings, options.save_folder(pack).filter(|_| options.is_exported));
        let first_time = WindowState { size: settings.opening_size(), fullscreen: settings.fullscreen };
        let state = folder.as_ref().and_then(SaveFolder::window).unwrap_or(first_time);
        let mut window = Window::open(&settings.name, state.size).map_err(PlayError::Window)?;
        pack.icon(ICON_SIDE).into_iter().for_each(|icon| window.set_icon(icon));
        state.fullscreen.then(|| window.set_fullscreen(true));
        let (renderer, devices) = (Renderer::new(window.gl())?, Devices::new(window.sdl().subsystem()));
        Ok(Self { renderer, devices, window, has_lost_focus: false, state, memory: folder.map(|it| (it, state)) })
    }

    pub(super) fn window(&self) -> &Window {
        &self.window
    }

    fn set_fullscreen(&mut self, enabled: bool) {
        self.state.fullscreen = enabled;
        self.window.set_fullscreen(enabled);
    }

    /// Passes all events on to the devices. Gives none if the window is closed, else whether anything was pressed.
    fn listen(&mut self) -> Option<bool> {
        let mut is_pressed = false;
        while let Some(event) = self.window.events().poll_event() {
            match event {
                Event::Quit { .. } => return None,
                Event::KeyDown { repeat, .. } if toggles_fullscreen(&event) => {
                    (!repeat).then(|| self.set_fullscreen(!self.state.fullscreen));
                    continue;
                }
                Event::Window { win_event: WindowEvent::FocusLost, .. } => self.has_lost_focus = true,
                Event::Window { win_event: WindowEvent::FocusGained, .. } => self.has_lost_focus = false,
                Event::Window { win_event: WindowEvent::Resized(width, height), .. } if !self.state.fullscreen => {
                    self.state.size = [width, height].map(i32::unsigned_abs);
                }
                Event::KeyDown { scancode: Some(Scancode::Return | Scancode::Space), repeat: false, .. }
                | Event::MouseButtonDown { .. }
                | Event::ControllerButtonDown { .. } => is_pressed = true,
                _ => {}
            }
            self.devices.hear(&event);
        }
        Some(is_pressed)
    }

    pub(super) fn play(&mut self, session: &mut Session) -> Result<(), PlayError> {
        let pack = session.game.pack();
        let mut pacer = Pacer::new(pack.settings.ticks_per_second);
        let (mut picture, mut speakers) = (Picture::default(), Speakers::default());
        self.devices.rest();
        picture.capture(&session.run);
        let mut last_frame = Instant::now();
        while !session.is_over() {
            self.devices.follow(&session.run, Some(self.window.viewport()));
            self.devices.ask_for_text(false);
            if self.listen().is_none() {
                break;
            }
            session.run.fullscreen_command().into_iter().for_each(|enabled| self.set_fullscreen(enabled));
            let is_held = self.has_lost_focus && pack.settings.pause_without_focus;
            let cues = session.run.cues().map(|cue| Cue { held: cue.held || is_held, ..cue });
            let problem = speakers.follow(pack, cues);
            session.report(problem);
            let now = Instant::now();
            let elapsed = now - std::mem::replace(&mut last_frame, now);
            for ticks_left in (0..if is_held { 0 } else { pacer.advance(elapsed) }).rev() {
                session.tick(self.devices.events())?;
                self.devices.events().clear();
                if session.is_over() {
                    return Ok(());
                }
                session.report(speakers.follow(pack, session.run.cues()));
                if ticks_left < 2 {
                    picture.capture(&session.run);
                }
            }
            session.flush_log()?;
            self.renderer.draw(picture.draw(&session.run, pacer.blend()), pack, self.window.pixels());
            session.report(self.renderer.problems());
            self.window.present();
        }
        Ok(())
    }

    /// False if the window is closed instead.
    pub(super) fn ask_to_play_again(&mut self, pack: &Pack) -> bool {
        let (run, mut picture) = (farewell::run(&pack.settings), Picture::default());
        picture.capture(&run);
        loop {
            self.renderer.draw(picture.draw(&run, 1.0), run.game().pack(), self.window.pixels());
            self.window.present();
            self.devices.rest();
            match self.listen() {
                Some(false) => {}
                answer => return answer.is_some(),
            }
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if let Some((folder, _)) = self.memory.as_ref().filter(|(_, first)| *first != self.state) {
            folder.remember_window(self.state);
        }
    }
}
