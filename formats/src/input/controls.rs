//! The keys, buttons and sticks that there are, as files, recordings and saved settings name them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::types::Choices;

/// Declares a type whose values are the words of a choice, and which is stored as those words.
macro_rules! controls {
    ($(#[$meta:meta])* $name:ident: $noun:literal = $options:expr) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(u8);

        impl $name {
            pub const CHOICES: &Choices = &Choices { name: $noun, options: &$options };

            pub fn named(name: &str) -> Option<Self> {
                Self::all().find(|it| it.name() == name)
            }

            pub fn name(self) -> &'static str {
                Self::CHOICES.options[usize::from(self.0)]
            }

            pub fn all() -> impl Iterator<Item = Self> {
                (0..Self::CHOICES.options.len() as u8).map(Self)
            }
        }

        stored_by_name!($name: $noun);
    };
}

macro_rules! stored_by_name {
    ($name:ident: $noun:literal) => {
        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(name: String) -> Result<Self, String> {
                Self::named(&name).ok_or_else(|| format!("there is no {} `{name}`", $noun))
            }
        }

        impl From<$name> for String {
            fn from(it: $name) -> Self {
                it.name().to_owned()
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

controls! {
    /// Keys are named by their place on a US keyboard, so `w`, `a`, `s` and `d` lie together on every layout.
    Key: "key" = [
        "space", "enter", "escape", "tab", "backspace", "delete", "left", "right", "up", "down",
        "left_shift", "right_shift", "left_ctrl", "right_ctrl", "left_alt", "right_alt",
        "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
        "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
        "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
        "home", "end", "page_up", "page_down", "insert", "caps_lock",
        "minus", "equals", "left_bracket", "right_bracket", "backslash", "semicolon", "apostrophe", "grave",
        "comma", "period", "slash",
        "keypad_0", "keypad_1", "keypad_2", "keypad_3", "keypad_4", "keypad_5", "keypad_6", "keypad_7", "keypad_8",
        "keypad_9", "keypad_plus", "keypad_minus", "keypad_multiply", "keypad_divide", "keypad_period",
    ]
}

controls! {
    /// A notch of the wheel is a press that ends at once.
    MouseButton: "mouse button" =
        ["mouse_left", "mouse_right", "mouse_middle", "mouse_back", "mouse_forward", "wheel_up", "wheel_down"]
}

controls! {
    /// A button of a gamepad, or one direction of a stick. They are named by their place on an Xbox controller.
    PadControl: "gamepad control" = [
        "pad_a", "pad_b", "pad_x", "pad_y", "pad_left", "pad_right", "pad_up", "pad_down", "pad_start", "pad_back",
        "left_shoulder", "right_shoulder", "left_trigger", "right_trigger",
        "left_stick_left", "left_stick_right", "left_stick_up", "left_stick_down", "left_stick_press",
        "right_stick_left", "right_stick_right", "right_stick_up", "right_stick_down", "right_stick_press",
    ]
}

impl MouseButton {
    pub const LEFT: Self = Self(0);
}

/// Anything that an action can be bound to.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Control {
    Key(Key),
    Mouse(MouseButton),
    /// A finger anywhere on the screen.
    Touch,
    Pad(PadControl),
}

stored_by_name!(Control: "key or button");

/// What a player holds in their hands. The mouse goes with the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
    Touch,
}

/// What players call the controls whose names do not say it.
#[rustfmt::skip]
const LABELS: &[(&str, &str)] = &[
    ("escape", "Esc"), ("minus", "-"), ("equals", "="), ("left_bracket", "["), ("right_bracket", "]"),
    ("backslash", "\\"), ("semicolon", ";"), ("apostrophe", "'"), ("grave", "`"), ("comma", ","), ("period", "."),
    ("slash", "/"), ("mouse_left", "Left Click"), ("mouse_right", "Right Click"), ("mouse_middle", "Middle Click"),
    ("pad_a", "A"), ("pad_b", "B"), ("pad_x", "X"), ("pad_y", "Y"), ("pad_start", "Start"), ("pad_back", "Back"),
    ("pad_left", "D-pad Left"), ("pad_right", "D-pad Right"), ("pad_up", "D-pad Up"), ("pad_down", "D-pad Down"),
    ("left_shoulder", "LB"), ("right_shoulder", "RB"), ("left_trigger", "LT"), ("right_trigger", "RT"),
];

impl Control {
    pub fn all() -> impl Iterator<Item = Self> {
        (Key::all().map(Self::Key))
            .chain(MouseButton::all().map(Self::Mouse))
            .chain([Self::Touch])
            .chain(PadControl::all().map(Self::Pad))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|control| control.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Key(key) => key.name(),
            Self::Mouse(button) => button.name(),
            Self::Touch => "touch",
            Self::Pad(control) => control.name(),
        }
    }

    pub fn device(self) -> Device {
        match self {
            Self::Key(_) | Self::Mouse(_) => Device::Keyboard,
            Self::Touch => Device::Touch,
            Self::Pad(_) => Device::Gamepad,
        }
    }

    /// Appends what a player calls it: `Left Shift`.
    pub fn write_label(self, text: &mut String) {
        if let Some((_, label)) = LABELS.iter().find(|&&(name, _)| name == self.name()) {
            return text.push_str(label);
        }
        for (index, word) in self.name().split('_').enumerate() {
            text.extend((index > 0).then_some(' '));
            text.extend(word.chars().take(1).map(|first| first.to_ascii_uppercase()).chain(word.chars().skip(1)));
        }
    }
}

impl Device {
    pub fn name(self) -> &'static str {
        match self {
            Self::Keyboard => "keyboard",
            Self::Gamepad => "gamepad",
            Self::Touch => "touch",
        }
    }
}
