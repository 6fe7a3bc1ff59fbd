//! The keyboard.

use spindle_formats::{Choices, Type};
use spindle_vm::StateHasher;

use crate::nodes::{FromSlots, Reader, events, nodes};

/// Keys are named by their place on a US keyboard, so `w`, `a`, `s` and `d` lie together on every layout.
#[rustfmt::skip]
static KEYS: Choices = Choices {
    name: "key",
    options: &[
        "space", "enter", "escape", "tab", "backspace", "delete", "left", "right", "up", "down",
        "left_shift", "right_shift", "left_ctrl", "right_ctrl", "left_alt", "right_alt",
        "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
        "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
        "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

/// All that reaches a run from its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputEvent {
    Key {
        key: Key,
        down: bool,
    },
    /// The window has lost the focus, and will not hear of keys that are let go.
    ReleaseAll,
}

impl Key {
    pub fn named(name: &str) -> Option<Self> {
        KEYS.options.iter().position(|&option| option == name).map(|index| Self(index as u8))
    }

    pub fn name(self) -> &'static str {
        KEYS.options[usize::from(self.0)]
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..KEYS.options.len() as u8).map(Self)
    }

    fn bit(self) -> u128 {
        1 << self.0
    }
}

impl FromSlots<'_> for Key {
    fn ty() -> Option<Type> {
        Some(Type::Choice(&KEYS))
    }

    fn read(reader: &mut Reader) -> Self {
        Self::named(reader.text()).unwrap_or(Self(0))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    down: u128,
    /// The keys that went down in this tick. One that is up again already still counts as held for it.
    pressed: u128,
}

impl Input {
    /// Takes a tick's events, and tells `changed` of each key that goes down or up.
    pub(crate) fn read(&mut self, events: &[InputEvent], mut changed: impl FnMut(Key, bool)) {
        self.pressed = 0;
        let mut set = |key: Key, down: bool| {
            if (self.down & key.bit() != 0) != down {
                self.down ^= key.bit();
                self.pressed |= self.down & key.bit();
                changed(key, down);
            }
        };
        for &event in events {
            match event {
                InputEvent::Key { key, down } => set(key, down),
                InputEvent::ReleaseAll => Key::all().for_each(|key| set(key, false)),
            }
        }
    }

    fn is_held(&self, key: Key) -> bool {
        (self.down | self.pressed) & key.bit() != 0
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        for key in Key::all().filter(|&key| self.is_held(key)) {
            hasher.text(key.name());
            hasher.bool(self.down & key.bit() != 0);
        }
    }
}

events! {
    category "Events";

    /// Runs when a key goes down, and when it comes up again.
    #[search("keyboard", "press", "input", "button")]
    on_key(key: Key) [pressed, released];
}

nodes! {
    category "Input";

    /// Whether a key is down. A press that is shorter than a tick counts for one.
    #[search("keyboard", "down", "pressed")]
    fn key_held(input: &Input; key: Key) -> (result: bool) {
        Ok(input.is_held(key))
    }

    /// -1 while the first key is held, 1 while the second is, and 0 for both or neither.
    #[search("keyboard", "direction", "steer", "arrows")]
    fn key_axis(input: &Input; negative: Key = "left", positive: Key = "right") -> (result: f64) {
        Ok(f64::from(i8::from(input.is_held(positive)) - i8::from(input.is_held(negative))))
    }
}
