//! Clicks, drags and types in a windowless editor, naming widgets by their paths.
//!
//! It sends the events that SDL would, so they pass through the editor's own glue and imgui's input queue. Before a press
//! it confirms that the widget is hovered, so one that is covered or disabled fails the test.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use glam::Vec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use sdl2::event::Event;
use sdl2::keyboard::{Keycode, Mod, Scancode};
use sdl2::mouse::{MouseButton, MouseState, MouseWheelDirection};
use spindle_editor_imgui::{Backend, Editor, Home, Widget};
use spindle_formats::Documents;
use spindle_formats::shipped::PLAYER_MARK;
use spindle_player::{Canvas, Window};
use spindle_project::Project;
use spindle_runtime::Registry;
use tempfile::TempDir;

/// A little more than a tick, so that each frame of a playing game has one.
pub(crate) const FRAME: Duration = Duration::from_nanos(16_666_667);

/// A second imgui context in the process would panic, so tests take turns.
static TURN: Mutex<()> = Mutex::new(());

/// A key by what is printed on it and by its place.
pub(crate) type Key = (Keycode, Scancode);
pub(crate) const ENTER: Key = (Keycode::RETURN, Scancode::Return);
pub(crate) const ESCAPE: Key = (Keycode::ESCAPE, Scancode::Escape);
pub(crate) const DELETE: Key = (Keycode::DELETE, Scancode::Delete);
pub(crate) const SPACE: Key = (Keycode::SPACE, Scancode::Space);
pub(crate) const DOWN: Key = (Keycode::DOWN, Scancode::Down);
pub(crate) const SAVE: Key = (Keycode::S, Scancode::S);
pub(crate) const UNDO: Key = (Keycode::Z, Scancode::Z);
pub(crate) const REDO: Key = (Keycode::Y, Scancode::Y);

/// A key by SDL's name for it.
pub(crate) fn named(name: &str) -> Key {
    (Keycode::from_name(name).unwrap(), Scancode::from_name(name).unwrap())
}

pub(crate) struct Driver {
    pub editor: Editor,
    pub size: [u32; 2],
    pub pointer: Vec2,
    pub home: TempDir,
    /// The path and the text of each widget that has been pointed at.
    pub visited: Vec<String>,
    _turn: MutexGuard<'static, ()>,
}

/// Whether a path fits a pattern, in which a step that ends in `*` stands for all that begin like it.
fn fits(pattern: &str, path: &str) -> bool {
    let step_fits =
        |(wanted, step): (&str, &str)| wanted.strip_suffix('*').map_or(wanted == step, |it| step.starts_with(it));
    pattern.split('/').count() == path.split('/').count() && pattern.split('/').zip(path.split('/')).all(step_fits)
}

impl Driver {
    pub(crate) fn on_start_screen() -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        // Play draws the game's seed from this generator.
        fastrand::seed(0);
        let home = TempDir::new().unwrap();
        let [settings, projects, programs] = ["settings", "projects", "programs"].map(|it| home.path().join(it));
        let mut editor = Editor::new(Registry::default(), Home { settings, projects, programs });
        editor.record_widgets();
        let mut driver =
            Self { editor, size: [1920, 1080], pointer: Vec2::ZERO, home, visited: Vec::new(), _turn: turn };
        driver.frames(3);
        driver
    }

    /// Opens a new project, whose start scene is `scenes/main.scene.toml`, after writing these files into it.
    pub(crate) fn with_files(files: &[(&str, &str)]) -> Self {
        let mut driver = Self::on_start_screen();
        Project::create(&driver.folder()).unwrap();
        files.iter().for_each(|(file, text)| fs::write(driver.folder().join(file), text).unwrap());
        driver.reopen();
        driver
    }

    /// Like [`Self::with_files`], with these `[[objects]]` in the start scene.
    pub(crate) fn with_scene(objects: &str, files: &[(&str, &str)]) -> Self {
        Self::with_files(&[&[("scenes/main.scene.toml", &*format!("id = \"main\"\n{objects}"))], files].concat())
    }

    pub(crate) fn reopen(&mut self) {
        self.editor.open(Project::open(&self.folder()).unwrap());
        self.frames(6);
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.home.path().join("game")
    }

    pub(crate) fn project(&self) -> &Project {
        self.editor.project().expect("a project is open")
    }

    pub(crate) fn documents(&self) -> &Documents {
        self.project().documents()
    }

    /// Every file of the project's folder.
    pub(crate) fn bytes_on_disk(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let files =
            walkdir::WalkDir::new(self.folder()).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
    }

    /// Saves, and gives what a file then says.
    pub(crate) fn saved(&mut self, file: impl AsRef<Path>) -> String {
        self.choose("Menu/File", "Save");
        fs::read_to_string(self.folder().join(file)).unwrap()
    }

    /// Draws a frame with real GL.
    pub(crate) fn picture(&mut self) -> image::RgbaImage {
        let window = Window::offscreen().unwrap();
        let screen = Canvas::new(window.gl(), self.size).unwrap();
        let mut backend = Backend::new(window.gl(), &mut self.editor, self.size).unwrap();
        screen.bound(|| self.editor.frame(FRAME, self.size, Some(&mut backend)));
        // The editor draws as into a window, whose first row is its lowest.
        let mut pixels = image::imageops::flip_vertical(&screen.pixels());
        pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        pixels
    }

    /// With `SPINDLE_SCREENSHOTS` set to a folder, draws the editor into it at two sizes.
    pub(crate) fn screenshot(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("SPINDLE_SCREENSHOTS") else { return };
        for size in [[1280, 720], self.size] {
            self.size = size;
            self.frames(4);
            self.picture().save(Path::new(&folder).join(format!("{name}-{}.png", size[1]))).unwrap();
        }
    }

    /// With `SPINDLE_PICTURES` set to a folder, draws a picture for the manual into it, without the status bar.
    pub(crate) fn illustrate(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("SPINDLE_PICTURES") else { return };
        let ([width, height], picture) = (self.size, self.picture());
        let cropped = image::DynamicImage::from(picture).crop_imm(0, 0, width, height - 26).into_rgb8();
        let file = fs::File::create(Path::new(&folder).join(format!("{name}.png"))).unwrap();
        cropped
            .write_with_encoder(PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::NoFilter))
            .unwrap();
    }

    /// Gives the editor things that pass for both players.
    pub(crate) fn add_players(&self) {
        let programs = self.home.path().join("programs");
        fs::create_dir_all(programs.join("spindle-web-player")).unwrap();
        fs::write(programs.join(format!("spindle-player{}", std::env::consts::EXE_SUFFIX)), PLAYER_MARK).unwrap();
        fs::write(programs.join("spindle-web-player/player.wasm"), PLAYER_MARK).unwrap();
        fs::write(programs.join("spindle-web-player/index.html"), "<title>{{name}}</title>").unwrap();
    }

    /// Clicks Export in the dialog, waits for the end, and gives the path.
    pub(crate) fn export(&mut self) -> String {
        self.click("Dialog/Export");
        while !self.shows("Dialog/Written") && !self.shows("Dialog/Error") {
            self.frames(1);
        }
        self.frames(3);
        self.text("Dialog/Path")
    }

    pub(crate) fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.editor.frame(FRAME, self.size, None));
    }

    /// Sends an event, and gives the editor the frames that it takes to show the outcome.
    pub(crate) fn send(&mut self, event: Event) {
        self.editor.handle(&event);
        self.frames(3);
    }

    pub(crate) fn all(&self, pattern: &str) -> Vec<Widget> {
        self.editor.widgets().into_iter().filter(|widget| fits(pattern, &widget.path)).collect()
    }

    pub(crate) fn shows(&self, pattern: &str) -> bool {
        !self.all(pattern).is_empty()
    }

    pub(crate) fn texts(&self, pattern: &str) -> Vec<String> {
        self.all(pattern).into_iter().map(|widget| widget.text).collect()
    }

    #[track_caller]
    pub(crate) fn find(&self, pattern: &str) -> Widget {
        match &self.all(pattern)[..] {
            [only] => only.clone(),
            found => {
                let paths: Vec<_> =
                    self.editor.widgets().into_iter().map(|it| format!("{} = {}", it.path, it.text)).collect();
                panic!("{} widgets are at `{pattern}`. There are: {paths:?}", found.len())
            }
        }
    }

    #[track_caller]
    pub(crate) fn text(&self, pattern: &str) -> String {
        self.find(pattern).text
    }

    pub(crate) fn move_to(&mut self, point: Vec2) {
        self.pointer = point.round();
        let (x, y, mousestate) = (self.pointer.x as i32, self.pointer.y as i32, MouseState::from_sdl_state(0));
        self.send(Event::MouseMotion { timestamp: 0, window_id: 0, which: 0, mousestate, x, y, xrel: 0, yrel: 0 });
    }

    #[track_caller]
    pub(crate) fn hover(&mut self, pattern: &str) {
        self.move_to(self.find(pattern).rect.center());
        let widget = self.find(pattern);
        assert!(widget.hovered, "`{pattern}` is covered, disabled or out of view");
        self.visited.extend([widget.path, widget.text]);
    }

    pub(crate) fn button(&mut self, mouse_btn: MouseButton, down: bool) {
        let (timestamp, window_id, which, clicks, x, y) = (0, 0, 0, 1, self.pointer.x as i32, self.pointer.y as i32);
        self.send(match down {
            true => Event::MouseButtonDown { timestamp, window_id, which, mouse_btn, clicks, x, y },
            false => Event::MouseButtonUp { timestamp, window_id, which, mouse_btn, clicks, x, y },
        });
    }

    pub(crate) fn click_here(&mut self, button: MouseButton) {
        self.button(button, true);
        self.button(button, false);
    }

    #[track_caller]
    pub(crate) fn click(&mut self, pattern: &str) {
        self.hover(pattern);
        self.click_here(MouseButton::Left);
    }

    #[track_caller]
    pub(crate) fn right_click(&mut self, pattern: &str) {
        self.hover(pattern);
        self.click_here(MouseButton::Right);
    }

    /// Opens a menu or a picker, and clicks one of its rows.
    #[track_caller]
    pub(crate) fn choose(&mut self, menu: &str, row: &str) {
        self.click(menu);
        self.click(&format!("{menu}/{row}"));
    }

    /// Drags from where the pointer is, in two moves.
    pub(crate) fn drag_by(&mut self, button: MouseButton, shift: Vec2) {
        let from = self.pointer;
        self.button(button, true);
        self.move_to(from + shift / 2.0);
        self.move_to(from + shift);
        self.button(button, false);
    }

    /// Presses on one widget and moves onto another, without letting go.
    #[track_caller]
    pub(crate) fn hold_over(&mut self, from: &str, to: &str) {
        self.hover(from);
        self.button(MouseButton::Left, true);
        self.move_to(self.pointer + Vec2::X * 12.0);
        self.hover(to);
    }

    #[track_caller]
    pub(crate) fn drag(&mut self, from: &str, to: &str) {
        self.hold_over(from, to);
        self.button(MouseButton::Left, false);
    }

    pub(crate) fn wheel(&mut self, notches: i32) {
        let (direction, precise_y) = (MouseWheelDirection::Normal, notches as f32);
        let (timestamp, window_id, which, x, y, mouse_x, mouse_y) = (0, 0, 0, 0, notches, 0, 0);
        self.send(Event::MouseWheel {
            timestamp,
            window_id,
            which,
            x,
            y,
            direction,
            precise_x: 0.0,
            precise_y,
            mouse_x,
            mouse_y,
        });
    }

    pub(crate) fn key(&mut self, (keycode, scancode): Key, keymod: Mod, down: bool) {
        let (timestamp, window_id, keycode, scancode, repeat) = (0, 0, Some(keycode), Some(scancode), false);
        self.send(match down {
            true => Event::KeyDown { timestamp, window_id, keycode, scancode, keymod, repeat },
            false => Event::KeyUp { timestamp, window_id, keycode, scancode, keymod, repeat },
        });
    }

    pub(crate) fn press(&mut self, key: Key) {
        self.key(key, Mod::NOMOD, true);
        self.key(key, Mod::NOMOD, false);
    }

    pub(crate) fn ctrl(&mut self, key: Key) {
        self.key(key, Mod::LCTRLMOD, true);
        self.key(key, Mod::NOMOD, false);
    }

    /// Types a character a frame.
    pub(crate) fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            self.editor.handle(&Event::TextInput { timestamp: 0, window_id: 0, text: character.into() });
            self.frames(1);
        }
        self.frames(2);
    }

    /// Replaces what a field says, and presses Enter.
    #[track_caller]
    pub(crate) fn fill(&mut self, pattern: &str, text: &str) {
        self.click(pattern);
        self.type_text(text);
        self.press(ENTER);
    }

    #[track_caller]
    pub(crate) fn new_asset(&mut self, kind: &str, name: &str) {
        self.choose("Assets/New", kind);
        self.type_text(name);
        self.press(ENTER);
    }

    /// Adds the first node that the palette finds, this far from the canvas's top left corner.
    #[track_caller]
    pub(crate) fn add_node(&mut self, search: &str, at: [f32; 2]) {
        self.move_to(self.find("Graph/Canvas").rect.min + Vec2::from(at));
        self.click_here(MouseButton::Right);
        self.type_text(search);
        self.press(ENTER);
    }

    /// Presses Ctrl and a letter.
    pub(crate) fn shortcut(&mut self, letter: &str) {
        self.ctrl(named(letter));
    }

    /// Does something while a key such as Shift is held.
    pub(crate) fn holding(&mut self, held: Mod, act: impl FnOnce(&mut Self)) {
        self.key(named("Left Shift"), held, true);
        act(self);
        self.key(named("Left Shift"), Mod::NOMOD, false);
    }

    /// Turns the wheel over a panel until a widget of it is in view.
    #[track_caller]
    pub(crate) fn scroll_to(&mut self, pattern: &str) {
        let tab = self.find(&format!("Tabs/{}", pattern.split('/').next().unwrap())).rect;
        self.move_to(Vec2::new(tab.min.x + 10.0, tab.max.y + 60.0));
        for _ in 0..200 {
            match self.find(pattern).rect {
                rect if rect.min.y < tab.max.y => self.wheel(1),
                rect if rect.max.y > self.size[1] as f32 - 320.0 && self.can_scroll(pattern) => {}
                _ => break,
            }
        }
    }

    fn can_scroll(&mut self, pattern: &str) -> bool {
        let before = self.find(pattern).rect;
        self.wheel(-1);
        self.find(pattern).rect != before
    }

    /// Writes an image of 16 pixels a cell, each in a color of its own, into the project and waits for the editor to see it.
    pub(crate) fn add_image(&mut self, file: &str, [columns, rows]: [u32; 2]) {
        let color = |x: u32, y: u32| {
            image::Rgba([60 + x / 16 * 48, 80 + y / 16 * 90, 120 + (x + y) % 16 * 6, 255].map(|it| it as u8))
        };
        image::RgbaImage::from_fn(columns * 16, rows * 16, color).save(self.folder().join(file)).unwrap();
        self.wait();
    }

    /// Lets as much time pass as the editor takes to look at the project's folder again.
    pub(crate) fn wait(&mut self) {
        self.editor.frame(Duration::from_secs(1), self.size, None);
        self.frames(3);
    }

    pub(crate) fn problems(&self) -> Vec<String> {
        self.texts("Console/Problem")
    }

    /// What the game has logged.
    pub(crate) fn log(&self) -> Vec<String> {
        self.texts("Console/Line")
    }
}
