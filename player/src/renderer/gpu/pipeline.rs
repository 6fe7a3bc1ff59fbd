//! The shader programs, and all the state that drawing with it needs.

use std::mem::offset_of;

use glam::{IVec2, UVec2, Vec2};
use glow::HasContext;
use spindle_formats::Color;
use spindle_formats::drawing::{Blend, Filter};
use spindle_runtime::{Paint, Placement, Quad};

use super::{Gl, GlError, Pages};
use crate::renderer::cost::Shader;

/// Where the top of the picture is in a framebuffer.
#[derive(Clone, Copy)]
pub(crate) enum Top {
    FirstRow,
    LastRow,
}

/// A framebuffer, and where the screen lies in it.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub pixels: [u32; 2],
    pub top: Top,
    pub placement: Placement,
}

impl Target {
    /// From a pixel that is counted from the picture's top to the framebuffer's.
    fn flipped(&self, pixel: Vec2) -> Vec2 {
        match self.top {
            Top::FirstRow => pixel,
            Top::LastRow => pixel.with_y(self.pixels[1] as f32 - pixel.y),
        }
    }
}

/// What the shaders know of the draw list's enums.
fn constants() -> String {
    use Paint::{Ellipse, Fill, Fringe, Glyph, Outline, Rectangle, Stroke, Tiled};
    let paints =
        [Fill, Tiled, Outline, Rectangle, Ellipse, Stroke, Fringe, Glyph].map(|it| (format!("{it:?}"), it as u8));
    let others = [("Add", Blend::Add as u8), ("Nearest", Filter::Nearest as u8), ("Smooth", Filter::Smooth as u8)];
    let all = paints.iter().map(|(name, number)| (name.as_str(), *number)).chain(others);
    all.map(|(name, number)| format!("const uint {} = {number}u;\n", name.to_uppercase())).collect()
}

/// How a shader gets the numbers of an attribute.
#[derive(Clone, Copy, PartialEq)]
enum Read {
    Floats,
    Fractions,
    Integers,
}

struct Program {
    gl: Gl,
    handle: glow::Program,
    /// `scale`, `origin`, `sense` and `framebuffer`.
    uniforms: [Option<glow::UniformLocation>; 4],
}

impl Program {
    fn new(gl: &Gl, shader: Shader) -> Result<Self, GlError> {
        let embedded = "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2DArray;";
        let version = if gl.version().is_embedded { embedded } else { "#version 330 core" };
        let (shapes, full) = (shader >= Shader::Shapes, shader == Shader::Full);
        let header = format!("{version}\n{}const bool SHAPES = {shapes}, FULL = {full};", constants());
        let stages =
            [(glow::VERTEX_SHADER, include_str!("quad.vert")), (glow::FRAGMENT_SHADER, include_str!("quad.frag"))];
        // SAFETY: The context is current, and no memory is handed over.
        unsafe {
            let handle = gl.create_program().map_err(GlError)?;
            let mut log = String::new();
            for (stage, source) in stages {
                let shader = gl.create_shader(stage).map_err(GlError)?;
                gl.shader_source(shader, &format!("{header}\n{source}"));
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(handle, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(handle);
            if !gl.get_program_link_status(handle) {
                return Err(GlError(log + &gl.get_program_info_log(handle)));
            }
            let uniforms =
                ["scale", "origin", "sense", "framebuffer"].map(|name| gl.get_uniform_location(handle, name));
            Ok(Self { gl: gl.clone(), handle, uniforms })
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: The context is current, and the program is this value's own.
        unsafe { self.gl.delete_program(self.handle) }
    }
}

/// The programs, and the buffer that their quads are streamed through.
pub(crate) struct Pipeline {
    gl: Gl,
    /// One for each [`Shader`].
    programs: Vec<Program>,
    layout: glow::VertexArray,
    buffer: glow::Buffer,
}

impl Pipeline {
    pub(crate) fn new(gl: &Gl) -> Result<Self, GlError> {
        let programs = Shader::ALL.into_iter().map(|shader| Program::new(gl, shader)).collect::<Result<_, _>>()?;
        let attributes = [
            (4, glow::FLOAT, Read::Floats, offset_of!(Quad, corners)),
            (4, glow::FLOAT, Read::Floats, offset_of!(Quad, corners) + size_of::<[f32; 4]>()),
            (4, glow::FLOAT, Read::Floats, offset_of!(Quad, detail)),
            (4, glow::UNSIGNED_SHORT, Read::Floats, offset_of!(Quad, source)),
            (1, glow::UNSIGNED_INT, Read::Integers, offset_of!(Quad, image)),
            (4, glow::UNSIGNED_BYTE, Read::Fractions, offset_of!(Quad, color)),
            (4, glow::UNSIGNED_BYTE, Read::Fractions, offset_of!(Quad, accent)),
            (4, glow::UNSIGNED_BYTE, Read::Integers, offset_of!(Quad, paint)),
        ];
        // SAFETY: The context is current, and each attribute lies within a `Quad` of the bound buffer.
        unsafe {
            let layout = gl.create_vertex_array().map_err(GlError)?;
            let buffer = gl.create_buffer().map_err(GlError)?;
            gl.bind_vertex_array(Some(layout));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            for (index, (count, kind, read, offset)) in (0..).zip(attributes) {
                let (stride, offset) = (size_of::<Quad>() as i32, offset as i32);
                gl.enable_vertex_attrib_array(index);
                match read {
                    Read::Integers => gl.vertex_attrib_pointer_i32(index, count, kind, stride, offset),
                    _ => gl.vertex_attrib_pointer_f32(index, count, kind, read == Read::Fractions, stride, offset),
                }
                gl.vertex_attrib_divisor(index, 1);
            }
            gl.bind_vertex_array(None);
            Ok(Self { gl: gl.clone(), programs, layout, buffer })
        }
    }

    /// Fills the current framebuffer with black and the screen with `background`, and sets all that `draw` needs.
    pub(crate) fn begin(&self, target: &Target, background: Option<Color>) {
        let (gl, Target { pixels, placement, .. }) = (&self.gl, *target);
        let sense = target.flipped(Vec2::ONE) - target.flipped(Vec2::ZERO);
        let uniforms = [placement.scale(), target.flipped(placement.corner), sense, UVec2::from(pixels).as_vec2()];
        // SAFETY: The context is current, and no memory is handed over.
        unsafe {
            for feature in [glow::SCISSOR_TEST, glow::DEPTH_TEST, glow::STENCIL_TEST, glow::CULL_FACE] {
                gl.disable(feature);
            }
            gl.clear_color(0.0, 0.0, 0.0, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.enable(glow::SCISSOR_TEST);
            self.clip(target, [Vec2::ZERO, placement.to_screen(placement.corner + placement.size)]);
            if let Some(color) = background {
                let [red, green, blue, alpha] = color.0.map(|channel| f32::from(channel) / 255.0);
                gl.clear_color(red * alpha, green * alpha, blue * alpha, 1.0);
                gl.clear(glow::COLOR_BUFFER_BIT);
            }
            gl.viewport(0, 0, pixels[0].cast_signed(), pixels[1].cast_signed());
            gl.enable(glow::BLEND);
            gl.blend_equation(glow::FUNC_ADD);
            gl.active_texture(glow::TEXTURE0);
            for program in &self.programs {
                gl.use_program(Some(program.handle));
                for (location, value) in program.uniforms.iter().zip(uniforms) {
                    gl.uniform_2_f32(location.as_ref(), value.x, value.y);
                }
            }
        }
    }

    /// Keeps what is drawn from now on between two corners on the screen.
    pub(crate) fn clip(&self, target: &Target, corners: [Vec2; 2]) {
        let [a, b] =
            corners.map(|corner| target.flipped((target.placement.to_window(corner) + 0.5).floor()).as_ivec2());
        let room = UVec2::from(target.pixels).as_ivec2();
        let [min, max] = [a.min(b), a.max(b)].map(|corner| corner.min(room).max(IVec2::ZERO));
        // SAFETY: The context is current.
        unsafe { self.gl.scissor(min.x, min.y, max.x - min.x, max.y - min.y) }
    }

    /// Lets whoever draws next use all of the framebuffer.
    pub(crate) fn end(&self) {
        // SAFETY: The context is current.
        unsafe { self.gl.disable(glow::SCISSOR_TEST) }
    }

    /// The factors that mix a quad of this blend mode with what is behind it. One that adds needs none of its own: the
    /// shader gives it no opacity.
    pub(crate) fn factors(blend: u8) -> [u32; 2] {
        match blend {
            _ if blend == Blend::Multiply as u8 => [glow::DST_COLOR, glow::ONE_MINUS_SRC_ALPHA],
            _ if blend == Blend::Screen as u8 => [glow::ONE, glow::ONE_MINUS_SRC_COLOR],
            _ => [glow::ONE, glow::ONE_MINUS_SRC_ALPHA],
        }
    }

    /// Each quad's `image` is a page, and its `source` lies on that.
    pub(in crate::renderer) fn draw(&self, shader: Shader, pages: &Pages, [own, behind]: [u32; 2], quads: &[Quad]) {
        let gl = pages.bind();
        // SAFETY: The context is current, and the buffer holds as many quads as are drawn.
        unsafe {
            gl.use_program(Some(self.programs[shader as usize].handle));
            gl.blend_func_separate(own, behind, glow::ZERO, glow::ONE);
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
        // SAFETY: The context is current, and both are this value's own.
        unsafe {
            self.gl.delete_vertex_array(self.layout);
            self.gl.delete_buffer(self.buffer);
        }
    }
}
