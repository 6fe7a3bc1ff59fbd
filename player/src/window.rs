//! A desktop window with a GL context, shown or only there to draw screenshots with.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use image::RgbaImage;
use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::Surface;
use sdl2::video::{FullscreenType, GLProfile, SwapInterval};
use sdl2::{EventPump, VideoSubsystem};

use crate::input::Viewport;
use crate::renderer::Gl;

/// SDL's video driver that has GL but shows nothing. SDL chooses it by itself where there is no display.
const OFFSCREEN: &str = "offscreen";
const DRIVER_HINT: &str = "SDL_VIDEODRIVER";

/// Where SDL's defaults do not suit.
const HINTS: [(&str, &str); 4] = [
    // Else Windows draws the window at the size in points, and enlarges that.
    ("SDL_WINDOWS_DPI_SCALING", "1"),
    // Else some desktops switch their compositor off, for all windows, while this one is open.
    ("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0"),
    // Else an input method's candidates are for us to draw.
    ("SDL_IME_SHOW_UI", "1"),
    // A gamepad's buttons are named by their places, as in a browser, whatever is printed on them.
    ("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0"),
];

/// A kind of GL context, with its version.
type Api = (GLProfile, u8, u8);
const DESKTOP_GL: Api = (GLProfile::Core, 3, 3);
/// What WebGL 2 is made from, and all that some small computers have.
pub(crate) const EMBEDDED_GL: Api = (GLProfile::GLES, 3, 0);

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("there is no display to open a window on")]
    NoDisplay,
    #[error("cannot open a window: {0}")]
    Sdl(String),
    #[error("cannot draw without OpenGL 3.3 or OpenGL ES 3.0: {0}")]
    NoGl(String),
}

/// A process has one at a time.
pub struct Window {
    gl: Gl,
    window: sdl2::video::Window,
    events: EventPump,
    presented: Instant,
}

impl Window {
    /// Opens a resizable window of `size`, or of the same shape but smaller where the screen has no room for that.
    pub fn open(title: &str, size: [u32; 2]) -> Result<Self, WindowError> {
        HINTS.iter().for_each(|(name, value)| _ = sdl2::hint::set(name, value));
        // What the system names as keeping the screen awake.
        sdl2::hint::set("SDL_APP_NAME", &title.replace('\0', ""));
        let video = sdl2::init().and_then(|sdl| sdl.video()).map_err(WindowError::Sdl)?;
        if video.current_video_driver() == OFFSCREEN && sdl2::hint::get(DRIVER_HINT).as_deref() != Some(OFFSCREEN) {
            return Err(WindowError::NoDisplay);
        }
        let room = video.display_usable_bounds(0).map_or(size, |room| [room.width(), room.height()]);
        let shrink = (0..2).map(|axis| f64::from(room[axis]) / f64::from(size[axis])).fold(1.0, f64::min);
        let [width, height] = size.map(|side| (f64::from(side) * shrink).max(1.0) as u32);
        let mut builder = video.window(&title.replace('\0', ""), width, height);
        builder.position_centered().resizable().allow_highdpi();
        let window = Self::build(&video, &mut builder, &[DESKTOP_GL, EMBEDDED_GL])?;
        // Where there is no vsync, `present` keeps the pace.
        video.gl_set_swap_interval(SwapInterval::VSync).ok();
        // Text input, which SDL begins with, lets an input method take the keys that a game is played with.
        video.text_input().stop();
        Ok(window)
    }

    /// A window that is never shown and needs no display: for drawing to a [`Canvas`](crate::Canvas).
    pub fn offscreen() -> Result<Self, WindowError> {
        Self::offscreen_with(&[DESKTOP_GL, EMBEDDED_GL])
    }

    pub(crate) fn offscreen_with(apis: &[Api]) -> Result<Self, WindowError> {
        let sdl = sdl2::init().map_err(WindowError::Sdl)?;
        // The offscreen driver needs EGL. The systems without it always have a desktop to hide a window on.
        if cfg!(not(any(windows, target_os = "macos"))) {
            sdl2::hint::set_with_priority(DRIVER_HINT, OFFSCREEN, &sdl2::hint::Hint::Override);
        }
        let video = sdl.video().map_err(WindowError::Sdl)?;
        Self::build(&video, video.window("", 1, 1).hidden(), apis)
    }

    fn build(
        video: &VideoSubsystem,
        builder: &mut sdl2::video::WindowBuilder,
        apis: &[Api],
    ) -> Result<Self, WindowError> {
        let events = video.sdl().event_pump().map_err(WindowError::Sdl)?;
        let mut causes = Vec::new();
        let made = apis.iter().find_map(|&(profile, major, minor)| {
            video.gl_attr().set_context_profile(profile);
            video.gl_attr().set_context_version(major, minor);
            video.gl_attr().set_depth_size(0);
            let window = builder.opengl().build().map_err(|error| causes.push(error.to_string())).ok()?;
            Some((window.gl_create_context().map_err(|cause| causes.push(cause)).ok()?, window))
        });
        causes.dedup();
        let (context, window) = made.ok_or_else(|| WindowError::NoGl(causes.join("; ")))?;
        #[allow(unsafe_code)]
        // SAFETY: The new context is current, and stays so as long as `Gl` holds it and its window: there is only one
        // event pump, so a second `Window` cannot be made beside this one.
        let gl = unsafe {
            let functions = glow::Context::from_loader_function(|name| video.gl_get_proc_address(name).cast());
            Gl::new(functions, (context, window.context()))
        };
        Ok(Self { gl, window, events, presented: Instant::now() })
    }

    pub fn gl(&self) -> &Gl {
        &self.gl
    }

    /// For the title, the size in points, the clipboard and text input.
    pub fn sdl(&mut self) -> &mut sdl2::video::Window {
        &mut self.window
    }

    pub fn events(&mut self) -> &mut EventPump {
        &mut self.events
    }

    /// The size in the display's own pixels, which on a high-DPI display is more than the size in points.
    pub fn pixels(&self) -> [u32; 2] {
        self.window.drawable_size().into()
    }

    /// That of a game which has the whole window.
    pub(crate) fn viewport(&self) -> Viewport {
        let (window, size) = (UVec2::from(self.window.size()).as_vec2().max(Vec2::ONE), self.pixels());
        Viewport { window, density: UVec2::from(size).as_vec2() / window, corner: Vec2::ZERO, size }
    }

    pub(crate) fn set_icon(&mut self, mut pixels: RgbaImage) {
        let (width, height) = pixels.dimensions();
        if let Ok(icon) = Surface::from_data(&mut pixels, width, height, width * 4, PixelFormatEnum::RGBA32) {
            self.window.set_icon(icon);
        }
    }

    /// Takes the whole display at the resolution that it has. Where the system refuses, the window stays as it is.
    pub fn set_fullscreen(&mut self, enabled: bool) {
        self.window.set_fullscreen(if enabled { FullscreenType::Desktop } else { FullscreenType::Off }).ok();
    }

    /// Shows what was drawn, and waits until the next frame is due.
    pub fn present(&mut self) {
        self.window.gl_swap_window();
        // Vsync may be missing, and does not hold back a hidden window. The wait is a little shorter than a refresh,
        // so that it never makes a working vsync miss one.
        let video = self.window.subsystem();
        let mode = self.window.display_index().and_then(|display| video.current_display_mode(display));
        let refresh_rate = mode.map(|mode| mode.refresh_rate).ok().filter(|&rate| rate > 0).unwrap_or(60);
        let shortest_frame = Duration::from_secs_f64(0.8 / f64::from(refresh_rate));
        std::thread::sleep(shortest_frame.saturating_sub(self.presented.elapsed()));
        self.presented = Instant::now();
    }
}

/// A test holds this for as long as it has a window.
#[cfg(test)]
pub(crate) fn only_window() -> std::sync::MutexGuard<'static, ()> {
    static ONLY_WINDOW: std::sync::Mutex<()> = std::sync::Mutex::new(());
    ONLY_WINDOW.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
