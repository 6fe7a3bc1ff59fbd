//! The editor's colors and spacing.
//!
//! Surfaces are cool greys, so that a game's own colors stand out. A color means one thing: blue is the selection,
//! gold an override, orange that the game is playing.

use imgui::{Style, StyleColor};
use spindle_formats::{Color, Type};

pub(crate) type Rgba = [f32; 4];

const fn rgb(hex: u32) -> Rgba {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0]
}

pub(crate) const fn faded([red, green, blue, _]: Rgba, opacity: f32) -> Rgba {
    [red, green, blue, opacity]
}

pub(crate) fn mix(a: Rgba, b: Rgba, share_of_b: f32) -> Rgba {
    std::array::from_fn(|channel| a[channel] + (b[channel] - a[channel]) * share_of_b)
}

pub(crate) const CLEAR: Rgba = [0.0; 4];
pub(crate) const SHADOW: Rgba = [0.0, 0.0, 0.0, 0.3];
pub(crate) const DEEP: Rgba = rgb(0x131519);
pub(crate) const CANVAS: Rgba = rgb(0x17191f);
pub(crate) const PANEL: Rgba = rgb(0x1f2229);
pub(crate) const RAISED: Rgba = rgb(0x2a2e38);
pub(crate) const BUTTON: Rgba = rgb(0x353a47);
pub(crate) const HOVER: Rgba = rgb(0x434a5b);
pub(crate) const TEXT: Rgba = rgb(0xe6e9f0);
pub(crate) const LABEL: Rgba = rgb(0xb9bfcd);
pub(crate) const DIM: Rgba = rgb(0x868ea1);
pub(crate) const ACCENT: Rgba = rgb(0x6ea8ff);
pub(crate) const SELECTED: Rgba = rgb(0x2d4a7a);
pub(crate) const PRIMARY: Rgba = rgb(0x3568c4);
pub(crate) const GO: Rgba = rgb(0x2a7d52);
pub(crate) const PLAYING: Rgba = rgb(0xff8f3d);
pub(crate) const PLAYING_BAR: Rgba = rgb(0x7a3a0e);
pub(crate) const GOLD: Rgba = rgb(0xf2c14e);
pub(crate) const WARNING: Rgba = rgb(0xf0b35a);
pub(crate) const ERROR: Rgba = rgb(0xff6b72);
pub(crate) const KEPT: Rgba = rgb(0x56d4c0);
pub(crate) const FLOW: Rgba = rgb(0xdfe3ec);

pub(crate) const SCENE: Rgba = rgb(0x7fd18b);
pub(crate) const OBJECT: Rgba = rgb(0x8ab8ff);
pub(crate) const GRAPH: Rgba = rgb(0xc79bff);
pub(crate) const ANIMATION: Rgba = rgb(0xe8a87c);
pub(crate) const DATA: Rgba = rgb(0x8f9dff);
pub(crate) const VARIABLES: Rgba = rgb(0xf09ac0);

/// The color of a wire or port. One whose type is not known yet is grey.
pub(crate) fn of_type(ty: Option<&Type>) -> Rgba {
    match ty {
        None => DIM,
        Some(Type::Bool) => rgb(0xf2777a),
        Some(Type::Int) => rgb(0x4fd6c8),
        Some(Type::Float) => rgb(0x9ade6b),
        Some(Type::Text) => rgb(0xf48fd0),
        Some(Type::Vec2) => rgb(0xf5ce5e),
        Some(Type::Color) => rgb(0xffa266),
        Some(Type::Object) => rgb(0x62b0ff),
        Some(Type::List(item)) => of_type(Some(item)),
        Some(Type::Map(_)) => rgb(0xd9b38c),
        Some(Type::Record(_)) => DATA,
        Some(Type::Enum(_) | Type::Choice(_)) => rgb(0x3fae8a),
        Some(Type::Row(_)) => rgb(0xe07be8),
        Some(_) => rgb(0xb69cff),
    }
}

/// The colors that notes are offered in. A frame without one has the first, and a comment the second.
pub(crate) const NOTES: [(&str, Color); 6] = [
    ("Gray", Color([0x9a, 0xa5, 0xbd, 0xff])),
    ("Yellow", Color([0xe8, 0xcf, 0x7a, 0xff])),
    ("Red", Color([0xf0, 0x80, 0x80, 0xff])),
    ("Green", Color([0x7f, 0xd1, 0x8b, 0xff])),
    ("Blue", Color([0x6e, 0xb8, 0xf0, 0xff])),
    ("Violet", Color([0xc7, 0x9b, 0xff, 0xff])),
];

pub(crate) const EVENT_NODE: Rgba = rgb(0xa33d47);

/// The colors of the other nodes' title bars, which the library's categories take in turn.
pub(crate) const CATEGORIES: [Rgba; 16] = [
    rgb(0x4d5873),
    rgb(0x6b4ba3),
    rgb(0x33734f),
    rgb(0x2a6f78),
    rgb(0x8f4478),
    rgb(0x3560a8),
    rgb(0x8a6526),
    rgb(0x5c7030),
    rgb(0x96522f),
    rgb(0x4a4fa8),
    rgb(0x2b6590),
    rgb(0x7a5a48),
    rgb(0x7d3f94),
    rgb(0x287563),
    rgb(0x736e2c),
    rgb(0x5f5680),
];

pub(crate) fn apply(style: &mut Style) {
    style.window_padding = [10.0, 8.0];
    style.frame_padding = [8.0, 4.0];
    style.item_spacing = [6.0, 4.0];
    style.item_inner_spacing = [4.0, 4.0];
    style.scrollbar_size = 11.0;
    style.window_border_size = 0.0;
    style.window_rounding = 6.0;
    style.child_rounding = 4.0;
    style.frame_rounding = 4.0;
    style.popup_rounding = 6.0;
    style.tab_rounding = 4.0;
    style.disabled_alpha = 0.5;

    use StyleColor as C;
    let colors: [(Rgba, &[C]); 13] = [
        (TEXT, &[C::Text]),
        (DIM, &[C::TextDisabled, C::ScrollbarGrabActive]),
        (CLEAR, &[C::ChildBg, C::ScrollbarBg, C::ResizeGrip]),
        (PANEL, &[C::WindowBg]),
        (RAISED, &[C::PopupBg, C::TabUnfocusedActive]),
        (DEEP, &[C::TitleBg, C::TitleBgActive, C::TitleBgCollapsed, C::MenuBarBg, C::DockingEmptyBg, C::Tab]),
        (DEEP, &[C::TabUnfocused, C::FrameBg, C::FrameBgActive]),
        (BUTTON, &[C::Button, C::Border, C::Separator, C::ScrollbarGrab, C::TabActive, C::FrameBgHovered]),
        (HOVER, &[C::ButtonHovered, C::HeaderHovered, C::TabHovered, C::ScrollbarGrabHovered, C::ResizeGripHovered]),
        (SELECTED, &[C::Header, C::HeaderActive, C::ButtonActive, C::TextSelectedBg]),
        (ACCENT, &[C::CheckMark, C::DragDropTarget, C::SeparatorHovered, C::SeparatorActive, C::ResizeGripActive]),
        (faded(ACCENT, 0.4), &[C::DockingPreview, C::NavHighlight]),
        ([0.0, 0.0, 0.0, 0.55], &[C::ModalWindowDimBg]),
    ];
    for (color, uses) in colors {
        uses.iter().for_each(|&it| style[it] = color);
    }
}
