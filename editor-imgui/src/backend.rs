//! Draws the editor with OpenGL: imgui's lists, and the game's own renderer inside the Scene and Game tabs.
//!
//! A tab's picture is copied into the frame pixel for pixel. As a texture it would pass through imgui's shader, which
//! takes it for linear light and washes it out.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec2;
use glow::HasContext;
use imgui::{DrawData, Io};
use spindle_formats::pack::Pack;
use spindle_player::{Canvas, Gl, Renderer};
use spindle_runtime::DrawList;

use crate::gui::fonts::SMALL;
use crate::gui::images::Images;
use crate::gui::{Gui, Rect, theme};
use crate::textures::Textures;
use crate::{Editor, Error};

/// The tabs that show a game.
#[derive(Clone, Copy)]
pub(crate) enum Tab {
    Scene,
    Asset,
    Game,
}

pub struct Backend {
    gl: Gl,
    imgui: imgui_glow_renderer::Renderer,
    textures: Textures,
    game: Renderer,
    canvases: [Rc<RefCell<Canvas>>; 3],
    /// The size of the framebuffer that is drawn into.
    pub pixels: [u32; 2],
}

impl Backend {
    pub fn new(gl: &Gl, editor: &mut Editor, pixels: [u32; 2]) -> Result<Self, Error> {
        let mut textures = Textures::default();
        let imgui = imgui_glow_renderer::Renderer::new(gl, &mut editor.imgui, &mut textures, true)?;
        let canvas = || Canvas::new(gl, [1, 1]).map(|canvas| Rc::new(RefCell::new(canvas)));
        Ok(Self {
            gl: gl.clone(),
            imgui,
            textures,
            game: Renderer::new(gl)?,
            canvases: [canvas()?, canvas()?, canvas()?],
            pixels,
        })
    }

    pub(crate) fn begin(&self, io: &mut Io) {
        io.display_framebuffer_scale = [0, 1].map(|axis| self.pixels[axis] as f32 / io.display_size[axis]);
    }

    /// Draws a game's picture into `area` of the current panel.
    #[allow(unsafe_code)]
    pub(crate) fn picture(&mut self, gui: &Gui, tab: Tab, area: Rect, list: &DrawList, pack: &Pack) {
        let scale = Vec2::from(gui.io().display_framebuffer_scale);
        let (min, max) = ((area.min * scale).as_ivec2(), (area.max * scale).as_ivec2());
        let canvas = self.canvases[tab as usize].clone();
        if let Err(error) = canvas.borrow_mut().resize((max - min).as_uvec2().to_array()) {
            return gui.write_centered(area.center(), SMALL, theme::ERROR, &format!("No picture: {error}"));
        }
        self.game.draw_to(&canvas.borrow(), list, pack);

        let (gl, bottom) = (self.gl.clone(), self.pixels[1].cast_signed());
        // SAFETY: `Gl` keeps its context current. The scissor test, which imgui's renderer relies on, is put back.
        let copy = move || unsafe {
            let frame = gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING);
            let [width, height] = canvas.borrow().size().map(u32::cast_signed);
            canvas.borrow().bound(|| {
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, frame);
                gl.disable(glow::SCISSOR_TEST);
                let (top, low) = (bottom - min.y, bottom - max.y);
                gl.blit_framebuffer(0, 0, width, height, min.x, top, max.x, low, glow::COLOR_BUFFER_BIT, glow::NEAREST);
                gl.enable(glow::SCISSOR_TEST);
            });
        };
        gui.get_window_draw_list().add_callback(copy).build();
    }

    #[allow(unsafe_code)]
    pub(crate) fn draw(&mut self, frame: &DrawData, images: &mut Images) {
        self.textures.follow(&self.gl, images);
        // SAFETY: `Gl` keeps its context current.
        unsafe {
            self.gl.clear_color(0.0, 0.0, 0.0, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT);
        }
        // Asking an empty frame for its lists aborts. A frame that fails is not worth unsaved work: the next may not.
        if frame.draw_lists_count() > 0
            && let Err(error) = self.imgui.render(&self.gl, &self.textures, frame)
        {
            eprintln!("warning: a frame of the editor was not drawn: {error}");
        }
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        self.textures.follow(&self.gl, &mut Images::default());
        self.imgui.destroy(&self.gl);
    }
}
