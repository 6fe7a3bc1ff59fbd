//! Every call into GL, behind types that own what they make. Only what OpenGL 3.3 and WebGL 2 share is used.

#![allow(unsafe_code)]

use std::any::Any;
use std::mem::offset_of;
use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;
use image::RgbaImage;
use spindle_formats::Color;

use super::quad::Quad;

#[derive(Debug, thiserror::Error)]
#[error("the graphics driver failed: {0}")]
pub struct GlError(String);

/// A current GL context. It lives as long as any clone of this does, so what holds one can always call into it.
#[derive(Clone)]
pub struct Gl(Rc<(glow::Context, Box<dyn Any>)>);

impl Gl {
    /// # Safety
    /// `functions` belong to a context that is current on this thread until `owner` is dropped.
    pub(crate) unsafe fn new(functions: glow::Context, owner: impl Any) -> Self {
        Self(Rc::new((functions, Box::new(owner))))
    }

    /// The longest side that a texture can have.
    pub(super) fn largest_texture(&self) -> u32 {
        // SAFETY: The context is current.
        unsafe { self.get_parameter_i32(glow::MAX_TEXTURE_SIZE).unsigned_abs() }
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.0.0
    }
}

pub(super) struct Texture {
    gl: Gl,
    handle: glow::Texture,
    size: [u32; 2],
}

impl Texture {
    pub(super) fn new(gl: &Gl, size: [u32; 2]) -> Result<Self, GlError> {
        // SAFETY: The context is current.
        let handle = unsafe { gl.create_texture() }.map_err(GlError)?;
        let mut texture = Self { gl: gl.clone(), handle, size };
        texture.resize(size);
        Ok(texture)
    }

    pub(super) fn size(&self) -> [u32; 2] {
        self.size
    }

    /// What it held is lost.
    pub(super) fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
        let [width, height] = size.map(u32::cast_signed);
        let (gl, target) = (&self.gl, glow::TEXTURE_2D);
        // SAFETY: The context is current, and no memory is handed over.
        unsafe {
            gl.bind_texture(target, Some(self.handle));
            gl.tex_image_2d(target, 0, glow::RGBA8 as i32, width, height, 0, glow::RGBA, glow::UNSIGNED_BYTE, None);
            gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
            gl.tex_parameter_i32(target, glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE as i32);
            gl.tex_parameter_i32(target, glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE as i32);
        }
    }

    pub(super) fn write(&self, [x, y]: [i32; 2], pixels: &RgbaImage) {
        let [width, height] = [pixels.width(), pixels.height()].map(u32::cast_signed);
        let (gl, data) = (&self.gl, glow::PixelUnpackData::Slice(pixels));
        // SAFETY: The context is current, and an `RgbaImage` holds four bytes for each of its pixels, in tight rows.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(self.handle));
            gl.pixel_store_i32(glow::UNPACK_ROW_LENGTH, 0);
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, width, height, glow::RGBA, glow::UNSIGNED_BYTE, data);
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: The context is current, and the texture is this value's own.
        unsafe { self.gl.delete_texture(self.handle) }
    }
}

/// A texture to draw into. Its first row is the top of the picture.
pub struct Canvas {
    texture: Texture,
    framebuffer: glow::Framebuffer,
}

impl Canvas {
    pub fn new(gl: &Gl, size: [u32; 2]) -> Result<Self, GlError> {
        let texture = Texture::new(gl, [1, 1])?;
        // SAFETY: The context is current.
        let framebuffer = unsafe { gl.create_framebuffer() }.map_err(GlError)?;
        let mut canvas = Self { texture, framebuffer };
        canvas.resize(size);
        // SAFETY: The context is current, and the texture outlives the framebuffer.
        canvas.bound(|| unsafe {
            let texture = Some(canvas.texture());
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, texture, 0);
        });
        Ok(canvas)
    }

    pub fn size(&self) -> [u32; 2] {
        self.texture.size
    }

    /// Takes the nearest size that GL allows. The texture stays the same one, and the same size costs nothing.
    pub fn resize(&mut self, size: [u32; 2]) {
        let largest = self.texture.gl.largest_texture();
        let size = size.map(|side| side.clamp(1, largest));
        if size != self.size() {
            self.texture.resize(size);
        }
    }

    pub fn texture(&self) -> glow::Texture {
        self.texture.handle
    }

    /// Makes this the current framebuffer while `work` runs.
    pub fn bound<R>(&self, work: impl FnOnce() -> R) -> R {
        let gl = &self.texture.gl;
        // SAFETY: The context is current.
        let before = unsafe { gl.get_parameter_framebuffer(glow::FRAMEBUFFER_BINDING) };
        // SAFETY: The context is current, and the framebuffer is this value's own.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer)) };
        let result = work();
        // SAFETY: The context is current.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, before) };
        result
    }

    pub fn pixels(&self) -> RgbaImage {
        let mut pixels = RgbaImage::new(self.size()[0], self.size()[1]);
        let [width, height] = self.size().map(u32::cast_signed);
        let (gl, data) = (&self.texture.gl, glow::PixelPackData::Slice(&mut pixels));
        // SAFETY: The context is current, and `pixels` has four bytes for each pixel that is read, in tight rows.
        self.bound(|| unsafe {
            gl.pixel_store_i32(glow::PACK_ROW_LENGTH, 0);
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, data);
        });
        pixels
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        // SAFETY: The context is current, and the framebuffer is this value's own.
        unsafe { self.texture.gl.delete_framebuffer(self.framebuffer) }
    }
}

/// Where the top of the picture is in a framebuffer.
#[derive(Clone, Copy)]
pub(super) enum Top {
    FirstRow,
    LastRow,
}

/// The part of a framebuffer that is drawn into, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    pub(super) corner: [i32; 2],
    pub(super) size: [i32; 2],
    pub(super) top: Top,
}

/// The one shader program, and the buffer that its quads are streamed through.
pub(super) struct Pipeline {
    gl: Gl,
    program: glow::Program,
    projection: Option<glow::UniformLocation>,
    layout: glow::VertexArray,
    buffer: glow::Buffer,
}

impl Pipeline {
    pub(super) fn new(gl: &Gl) -> Result<Self, GlError> {
        let header =
            if gl.version().is_embedded { "#version 300 es\nprecision highp float;" } else { "#version 330 core" };
        let stages =
            [(glow::VERTEX_SHADER, include_str!("quad.vert")), (glow::FRAGMENT_SHADER, include_str!("quad.frag"))];
        let attributes = [
            (4, glow::FLOAT, offset_of!(Quad, axes)),
            (2, glow::FLOAT, offset_of!(Quad, origin)),
            (4, glow::FLOAT, offset_of!(Quad, source)),
            (1, glow::FLOAT, offset_of!(Quad, sharpness)),
            (4, glow::UNSIGNED_BYTE, offset_of!(Quad, color)),
        ];
        // SAFETY: The context is current, and each attribute lies within a `Quad` of the bound buffer.
        unsafe {
            let program = gl.create_program().map_err(GlError)?;
            let mut log = String::new();
            for (stage, source) in stages {
                let shader = gl.create_shader(stage).map_err(GlError)?;
                gl.shader_source(shader, &format!("{header}\n{source}"));
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(GlError(log + &gl.get_program_info_log(program)));
            }

            let layout = gl.create_vertex_array().map_err(GlError)?;
            let buffer = gl.create_buffer().map_err(GlError)?;
            gl.bind_vertex_array(Some(layout));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            for (index, (count, kind, offset)) in (0..).zip(attributes) {
                let stride = size_of::<Quad>() as i32;
                gl.enable_vertex_attrib_array(index);
                gl.vertex_attrib_pointer_f32(index, count, kind, kind != glow::FLOAT, stride, offset as i32);
                gl.vertex_attrib_divisor(index, 1);
            }
            gl.bind_vertex_array(None);
            let projection = gl.get_uniform_location(program, "projection");
            Ok(Self { gl: gl.clone(), program, projection, layout, buffer })
        }
    }

    /// Fills the current framebuffer with black and the viewport with `background`, and sets all that `draw` needs.
    pub(super) fn begin(&self, viewport: Viewport, background: Option<Color>) {
        let (gl, [x, y], [width, height]) = (&self.gl, viewport.corner, viewport.size);
        let down = match viewport.top {
            Top::FirstRow => 1.0,
            Top::LastRow => -1.0,
        };
        // SAFETY: The context is current, and no memory is handed over.
        unsafe {
            for feature in [glow::SCISSOR_TEST, glow::DEPTH_TEST, glow::STENCIL_TEST, glow::CULL_FACE] {
                gl.disable(feature);
            }
            gl.clear_color(0.0, 0.0, 0.0, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            if let Some(color) = background {
                let [red, green, blue, alpha] = color.0.map(|channel| f32::from(channel) / 255.0);
                gl.enable(glow::SCISSOR_TEST);
                gl.scissor(x, y, width, height);
                gl.clear_color(red * alpha, green * alpha, blue * alpha, 1.0);
                gl.clear(glow::COLOR_BUFFER_BIT);
                gl.disable(glow::SCISSOR_TEST);
            }
            gl.viewport(x, y, width, height);
            gl.enable(glow::BLEND);
            gl.blend_equation(glow::FUNC_ADD);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.active_texture(glow::TEXTURE0);
            gl.use_program(Some(self.program));
            gl.uniform_4_f32(self.projection.as_ref(), 2.0 / width as f32, down * 2.0 / height as f32, -1.0, -down);
        }
    }

    pub(super) fn draw(&self, texture: &Texture, quads: &[Quad]) {
        let gl = &self.gl;
        // SAFETY: The context is current, and the buffer holds as many quads as are drawn.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(texture.handle));
            gl.bind_vertex_array(Some(self.layout));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.buffer));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(quads), glow::STREAM_DRAW);
            gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, quads.len() as i32);
            gl.bind_vertex_array(None);
        }
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: The context is current, and all three are this value's own.
        unsafe {
            self.gl.delete_program(self.program);
            self.gl.delete_vertex_array(self.layout);
            self.gl.delete_buffer(self.buffer);
        }
    }
}
