//! From the screen to a window and back. No run depends on this: a pointer's place enters it in the screen's pixels.

use glam::{UVec2, Vec2};
use spindle_formats::drawing::Scaling;

/// Where the screen lies in a window, in whole pixels of the window. It may reach beyond the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub corner: Vec2,
    pub size: Vec2,
    screen: Vec2,
}

impl Placement {
    pub fn new(screen: Vec2, window: [u32; 2], scaling: Scaling) -> Self {
        let room = UVec2::from(window).as_vec2();
        let (fits, fills) = ((room / screen).min_element(), (room / screen).max_element());
        let scale = match scaling {
            Scaling::Fill => fills,
            Scaling::WholePixels if fits >= 1.0 => fits.floor(),
            Scaling::Fit | Scaling::WholePixels => fits,
        };
        let size = (screen * scale).round().max(Vec2::ONE);
        Self { corner: ((room - size) / 2.0).floor(), size, screen }
    }

    /// How many of the window's pixels one of the screen's is.
    pub fn scale(self) -> Vec2 {
        self.size / self.screen
    }

    /// The point of the screen at a pixel of the window. In the bars, it lies outside the screen.
    pub fn to_screen(self, pixel: Vec2) -> Vec2 {
        (pixel - self.corner) / self.scale()
    }

    pub fn to_window(self, point: Vec2) -> Vec2 {
        self.corner + point * self.scale()
    }
}
