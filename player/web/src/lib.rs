//! The player for web pages. Internal to Spindle.
//!
//! The scripts in `page/` own all that is the browser's: the canvas, its events, the sound output and the storage. They
//! call a [`Player`], which runs the game with the same code as on a desktop.

#![cfg(target_family = "wasm")]

mod controls;
mod session;

use std::time::Duration;

use glam::Vec2;
use spindle_formats::pack::Pack;
use spindle_formats::recording::{Beginning, Recording};
use spindle_formats::saves::{SaveFile, SaveFiles};
use spindle_player::{Gl, InputQueue, Renderer, Soundtrack, Viewport};
use spindle_runtime::{Game, InputEvent, Registry};
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use session::Session;

/// What the page's storage calls the settings, and what comes before the name of a slot.
const SETTINGS: &str = "settings";
const SLOT: &str = "slot:";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn log(line: &str);
    #[wasm_bindgen(js_namespace = console)]
    fn warn(line: &str);
    #[wasm_bindgen(js_namespace = console)]
    fn error(line: &str);

    /// What the page does for a game.
    #[wasm_bindgen(typescript_type = "import('./host.js').Host")]
    pub type Host;
    #[wasm_bindgen(method)]
    fn store(this: &Host, name: &str, content: Option<Vec<u8>>);
    #[wasm_bindgen(method)]
    fn record(this: &Host, bytes: Vec<u8>);
    #[wasm_bindgen(method, js_name = foreseeCrash)]
    fn foresee_crash(this: &Host, end: Vec<u8>);
    #[wasm_bindgen(method, js_name = setFullscreen)]
    fn set_fullscreen(this: &Host, enabled: bool);
}

#[wasm_bindgen]
pub struct Player {
    game: Game,
    host: Host,
    renderer: Renderer,
    soundtrack: Option<Soundtrack>,
    input: InputQueue,
    pads: controls::Pads,
    saves: SaveFiles,
    session: Option<Session>,
}

#[wasm_bindgen]
impl Player {
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &[u8], context: WebGl2RenderingContext, host: Host) -> Result<Self, JsError> {
        std::panic::set_hook(Box::new(|panic| error(&panic.to_string())));
        let game = Game::load(Pack::from_bytes(pack)?, &Registry::default())?;
        let renderer = Renderer::new(&Gl::of_page(context))?;
        let (input, pads, saves) = Default::default();
        Ok(Self { game, host, renderer, soundtrack: None, input, pads, saves, session: None })
    }

    /// What tells the game's saves from those of the others on its site.
    #[wasm_bindgen(getter, js_name = saveFolder)]
    pub fn save_folder(&self) -> String {
        self.game.pack().settings.save_folder()
    }

    #[wasm_bindgen(getter, js_name = beginsFullscreen)]
    pub fn begins_fullscreen(&self) -> bool {
        self.game.pack().settings.fullscreen
    }

    /// Takes something that an earlier visit has stored.
    #[wasm_bindgen(js_name = addSave)]
    pub fn add_save(&mut self, name: &str, content: &[u8]) {
        let file = name.strip_prefix(SLOT).map_or(SaveFile::Settings, |slot| SaveFile::Slot(slot.into()));
        self.saves.insert(file, content.into());
    }

    #[wasm_bindgen(js_name = saveFailed)]
    pub fn save_failed(&mut self) {
        self.input.events.push(InputEvent::SaveFailed);
    }

    /// Begins a run from the stored scenes.
    pub fn start(&mut self, seed: u32) -> Result<(), JsError> {
        self.begin(Beginning::new(self.game.pack(), "", seed.into(), &self.saves), None)
    }

    /// Begins a run that a recording plays. It writes no saves.
    pub fn replay(&mut self, file: &[u8]) -> Result<(), JsError> {
        let recording = Recording::from_bytes(file)?;
        recording.admit(self.game.pack())?.iter().for_each(|warning| warn(warning));
        self.begin(recording.beginning.clone(), Some(recording))
    }

    fn begin(&mut self, beginning: Beginning, replay: Option<Recording>) -> Result<(), JsError> {
        self.silence();
        (self.input, self.pads) = Default::default();
        self.session = Some(Session::start(&self.game, &beginning, replay, &self.host)?);
        Ok(())
    }

    fn silence(&mut self) {
        self.soundtrack.iter_mut().for_each(|it| it.follow(self.game.pack(), std::iter::empty()));
    }

    /// Runs the ticks of some milliseconds, and draws. The canvas has these pixels, and this many of them to a point.
    ///
    /// Once the run is over, this gives what there is to say of that.
    pub fn frame(&mut self, elapsed: f64, width: u32, height: u32, density: f32, has_focus: bool) -> Option<String> {
        let (session, pack, size) = (self.session.as_mut()?, self.game.pack(), [width, height]);
        let (window, density) = (Vec2::new(width as f32, height as f32) / density, Vec2::splat(density));
        self.input.follow(&session.run, Some(Viewport { window, density, corner: Vec2::ZERO, size }));
        let elapsed = Duration::try_from_secs_f64(elapsed / 1000.0).unwrap_or_default();
        let is_held = !has_focus && pack.settings.pause_without_focus;
        session.advance((!is_held).then_some(elapsed), &mut self.input.events, self.soundtrack.as_mut(), &self.host);
        for command in session.save_commands(!has_focus) {
            let name = if let SaveFile::Slot(slot) = &command.file { format!("{SLOT}{slot}") } else { SETTINGS.into() };
            self.host.store(&name, command.content.as_deref().map(<[u8]>::to_vec));
            command.apply(&mut self.saves);
        }
        session.run.fullscreen_command().into_iter().for_each(|enabled| self.host.set_fullscreen(enabled));
        self.renderer.draw(session.picture(), pack, size);
        self.renderer.problems().for_each(|problem| warn(&problem.to_string()));
        let ending = session.ending()?;
        self.session = None;
        self.silence();
        Some(ending)
    }

    /// For when the browser has taken the graphics context away, and given it back.
    #[wasm_bindgen(js_name = restoreGraphics)]
    pub fn restore_graphics(&mut self, context: WebGl2RenderingContext) -> Result<(), JsError> {
        self.renderer = Renderer::new(&Gl::of_page(context))?;
        Ok(())
    }

    /// The next frames of sound: all left samples, and then all right ones. There is none before the first call.
    pub fn mix(&mut self, count: usize, sample_rate: u32) -> Vec<f32> {
        let frames = self.soundtrack.get_or_insert_with(|| Soundtrack::new(sample_rate)).mix(count);
        (0..2).flat_map(|side| frames.iter().map(move |frame| frame[side])).collect()
    }

    /// The corner and the size of the text field that is being typed into, in points.
    #[wasm_bindgen(getter, js_name = typingArea)]
    pub fn typing_area(&self) -> Option<Vec<f32>> {
        self.input.typing.map(|area| area.iter().flat_map(Vec2::to_array).collect())
    }
}
