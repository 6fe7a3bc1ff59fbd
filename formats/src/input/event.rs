//! All that reaches a run from its player, as plain data that can be recorded.

use serde::{Deserialize, Serialize};

use super::{Key, MouseButton, PadControl};

/// Positions are on the screen: in pixels of the design resolution, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputEvent {
    /// A key that is held comes only once.
    Key {
        key: Key,
        down: bool,
    },
    /// The keyboard's layout has another letter on this key than a US one.
    KeyCap {
        key: Key,
        letter: char,
    },
    /// A character for the text field that is being typed into.
    Typed(char),
    /// It happens where the mouse last moved to.
    Mouse {
        button: MouseButton,
        down: bool,
    },
    MouseMoved {
        position: [f32; 2],
    },
    /// The mouse is no longer over the game.
    MouseGone,
    /// A finger comes down or moves, or is lifted. Its number is free again then.
    Touch {
        finger: u8,
        position: [f32; 2],
        down: bool,
    },
    /// Gamepads are numbered from 1.
    Gamepad {
        gamepad: u8,
        connected: bool,
    },
    /// How far a button, a trigger or a direction of a stick is pressed, from 0 to 1.
    Pad {
        gamepad: u8,
        control: PadControl,
        value: f32,
    },
    /// A saved game or the settings could not be written.
    SaveFailed,
    /// The part of the screen that the window shows, which is what the UI is anchored to. At first it is all.
    Visible {
        min: [f32; 2],
        max: [f32; 2],
    },
    /// The window has lost the focus, and will not hear of what is let go.
    ReleaseAll,
}
