//! What a project chooses about how it is shown, and the limits of what is drawn.

use crate::words::words;

/// How many points a polygon or a line can have.
pub const MOST_POINTS: usize = 4096;
/// How many particles of one emitter are there at once. Past that the oldest go early.
pub const MOST_PARTICLES: u32 = 10_000;
/// In seconds.
pub const LONGEST_PARTICLE_LIFE: f64 = 60.0;
/// In pixels of the image. Each pixel of an outline looks this far around itself.
pub const WIDEST_OUTLINE: f64 = 8.0;
/// The least and the greatest zoom of a camera.
pub const ZOOMS: [f64; 2] = [0.001, 1000.0];
/// How many times its design size a window can open at.
pub const LARGEST_WINDOW_SCALE: u32 = 16;

words! {
    /// How the screen is put into a window of another size.
    Scaling "scaling" {
        /// As large as fits, with black bars where the shapes differ.
        Fit = "fit",
        /// So large that it leaves no bars. What does not fit is cut off.
        Fill = "fill",
        /// At the largest whole multiple that fits.
        WholePixels = "whole_pixels",
    }
}

words! {
    /// What an exported game's window does when the game has quit.
    AfterQuit "ending" {
        Close = "close",
        /// It offers to begin again.
        PlayAgain = "play_again",
    }
}

words! {
    /// How an image's pixels become the window's.
    Filter "filter" {
        /// Hard pixels that are all equally wide: two of them blend in the one pixel of the window where they meet.
        Crisp = "crisp",
        /// Each pixel of the window has exactly the color of one of the image.
        Nearest = "nearest",
        /// Neighbors blend, and the image can lie between the window's pixels.
        Smooth = "smooth",
    }
}

words! {
    /// How what is drawn mixes with what is behind it.
    Blend "blend mode" {
        Normal = "normal",
        Add = "add",
        Multiply = "multiply",
        Screen = "screen",
    }
}

words! {
    /// How a sprite's frame is made to cover its size.
    SpriteKind "kind of sprite" {
        Plain = "plain",
        NineSlice = "nine_slice",
        Tiled = "tiled",
    }
}

words! {
    ShapeKind "kind of shape" {
        Rectangle = "rectangle",
        Ellipse = "ellipse",
        Polygon = "polygon",
        Line = "line",
    }
}
