//! The editor in a desktop window: the event loop, the clipboard and the pointer's shape.

use std::time::Instant;

use imgui::{ClipboardBackend, MouseCursor};
use sdl2::clipboard::ClipboardUtil;
use sdl2::mouse::{Cursor, SystemCursor};
use spindle_player::{Devices, Window};
use spindle_project::Project;
use spindle_runtime::Registry;

use crate::session::WATCH;
use crate::{Backend, Editor, Error, Home};

/// The size that the window opens at, where the screen has room.
const SIZE: [u32; 2] = [1600, 900];

const CURSORS: [(MouseCursor, SystemCursor); 4] = [
    (MouseCursor::Arrow, SystemCursor::Arrow),
    (MouseCursor::TextInput, SystemCursor::IBeam),
    (MouseCursor::ResizeEW, SystemCursor::SizeWE),
    (MouseCursor::ResizeNS, SystemCursor::SizeNS),
];

struct Clipboard(ClipboardUtil);

impl ClipboardBackend for Clipboard {
    fn get(&mut self) -> Option<String> {
        self.0.clipboard_text().ok()
    }

    fn set(&mut self, text: &str) {
        self.0.set_clipboard_text(text).ok();
    }
}

/// Opens the editor on a project or on its start screen, and returns when it is closed.
pub fn run(registry: Registry, project: Option<Project>) -> Result<(), Error> {
    let mut window = Window::open("Spindle", SIZE)?;
    let video = window.sdl().subsystem().clone();
    // A game keeps the screen awake, which SDL does by default. An editor should not.
    video.enable_screen_saver();
    // The click that gives the window the focus is meant for what it hits, too.
    sdl2::hint::set("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
    let mut editor = Editor::new(registry, Home::of_user());
    editor.devices = Devices::new(&video);
    editor.imgui.set_clipboard_backend(Clipboard(video.clipboard()));
    let mut backend = Backend::new(window.gl(), &mut editor, window.pixels())?;
    if let Some(project) = project {
        editor.open(project);
    }
    // Some video drivers have no cursors.
    let cursors = CURSORS.map(|(shape, system)| (shape, Cursor::from_system(system).ok()));
    let mut shape = None;
    let mut last_frame = Instant::now();
    while !editor.has_quit() {
        while editor.is_idle() {
            match window.events().wait_event_timeout(WATCH.as_millis() as u32) {
                Some(event) => editor.handle(&event),
                None => editor.watch(),
            }
        }
        window.events().poll_iter().for_each(|event| editor.handle(&event));
        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        if editor.sharpen(window.pixels()[0] as f32 / window.sdl().size().0.max(1) as f32) {
            drop(backend);
            backend = Backend::new(window.gl(), &mut editor, window.pixels())?;
        }
        backend.pixels = window.pixels();
        editor.frame(elapsed, window.sdl().size().into(), Some(&mut backend));
        window.present();

        // The editor shows the address too, for where no browser can be started.
        editor.take_link().map(|link| sdl2::url::open_url(&link));
        let title = editor.title();
        if window.sdl().title() != title {
            window.sdl().set_title(&title).ok();
        }
        editor.devices.ask_for_text(editor.run().is_none() || editor.imgui.io().want_text_input);
        if std::mem::replace(&mut shape, editor.imgui.mouse_cursor()) != shape {
            let (_, cursor) = cursors.iter().find(|(known, _)| Some(*known) == shape).unwrap_or(&cursors[0]);
            cursor.iter().for_each(Cursor::set);
        }
    }
    Ok(())
}
