//! The parts of imgui that its Rust binding does not offer. A `&Ui` shows that a frame is in progress.

use std::ffi::CString;
use std::ptr::{null, null_mut};

use glam::Vec2;
use imgui::internal::RawCast;
use imgui::{Context, Direction, Font, ImColor32, Ui, WindowFlags, sys};

use super::Rect;
use super::theme::Rgba;

fn vec2(point: Vec2) -> sys::ImVec2 {
    sys::ImVec2 { x: point.x, y: point.y }
}

/// Paints text into the current window at any size.
pub(super) fn text(_: &Ui, font: &Font, size: f32, at: Vec2, color: Rgba, text: &str) {
    if text.is_empty() {
        return;
    }
    let (bytes, color) = (text.as_bytes().as_ptr_range(), ImColor32::from(color).to_bits());
    // SAFETY: A frame is in progress, the font is the atlas's, and the range is that of a live string.
    unsafe {
        let (list, start, end) = (sys::igGetWindowDrawList(), bytes.start.cast(), bytes.end.cast());
        sys::ImDrawList_AddText_FontPtr(list, font.raw(), size, vec2(at), color, start, end, 0.0, null());
    }
}

pub(super) fn text_width(font: &Font, size: f32, text: &str) -> f32 {
    let bytes = text.as_bytes().as_ptr_range();
    let mut extent = sys::ImVec2::default();
    // SAFETY: The function only reads the font, and the range is that of a live string.
    unsafe {
        let (font, start, end) = (std::ptr::from_ref(font.raw()).cast_mut(), bytes.start.cast(), bytes.end.cast());
        sys::ImFont_CalcTextSizeA(&raw mut extent, font, size, f32::MAX, 0.0, start, end, null_mut());
    }
    extent.x
}

/// Runs `paint` with nothing showing outside `rect`. The binding's own way forbids painting inside it.
pub(crate) fn clipped(_: &Ui, rect: Rect, paint: impl FnOnce()) {
    // SAFETY: A frame is in progress.
    unsafe { sys::igPushClipRect(vec2(rect.min), vec2(rect.max), true) };
    paint();
    // SAFETY: This pops what was pushed above.
    unsafe { sys::igPopClipRect() };
}

/// Fixes the width of the next popup or menu, which grows downwards with its content up to `most_height`.
pub(crate) fn size_next_popup(_: &Ui, width: f32, most_height: f32) {
    let (least, most) = (Vec2::new(width, 0.0), Vec2::new(width, most_height));
    // SAFETY: A frame is in progress, and there is no callback.
    unsafe { sys::igSetNextWindowSizeConstraints(vec2(least), vec2(most), None, null_mut()) };
}

pub(crate) fn place_next_popup(_: &Ui, corner: Vec2) {
    // SAFETY: A frame is in progress.
    unsafe { sys::igSetNextWindowPos(vec2(corner), 0, vec2(Vec2::ZERO)) }
}

pub(crate) fn center_next_popup(ui: &Ui) {
    let center = Vec2::from(ui.io().display_size) / 2.0;
    // SAFETY: A frame is in progress.
    unsafe { sys::igSetNextWindowPos(vec2(center), sys::ImGuiCond_Always as _, vec2(Vec2::splat(0.5))) };
}

pub(crate) fn any_popup_is_open(_: &Ui) -> bool {
    // SAFETY: A frame is in progress, and the empty name ends in a zero.
    unsafe { sys::igIsPopupOpen_Str(c"".as_ptr(), sys::ImGuiPopupFlags_AnyPopup as _) }
}

/// One that is no longer drawn does not count.
pub(crate) fn a_dialog_is_open(_: &Ui) -> bool {
    // SAFETY: A frame is in progress, and imgui keeps its windows for as long as it lives.
    unsafe { sys::igGetTopMostPopupModal().as_ref() }.is_some_and(|window| window.Active || window.WasActive)
}

/// The id of the widget that is being dragged or typed into, or 0.
pub(crate) fn active_widget(_: &Ui) -> u32 {
    // SAFETY: A frame is in progress.
    unsafe { sys::igGetActiveID() }
}

/// Whether imgui still holds input back. It takes a press and its release in separate frames.
pub(crate) fn input_is_queued(_: &Context) -> bool {
    // SAFETY: A `Context` is the current one for as long as it lives.
    unsafe { (*sys::igGetCurrentContext()).InputEventsQueue.Size > 0 }
}

/// A bar along one edge of the window, which the dock space leaves room for.
pub(crate) fn edge_bar(_: &Ui, name: &std::ffi::CStr, edge: Direction, height: f32, content: impl FnOnce()) {
    let flags = WindowFlags::NO_SCROLLBAR | WindowFlags::NO_SCROLL_WITH_MOUSE | WindowFlags::NO_SAVED_SETTINGS;
    // SAFETY: A frame is in progress, and a null viewport is the main one.
    if unsafe { sys::igBeginViewportSideBar(name.as_ptr(), null_mut(), edge as _, height, flags.bits() as _) } {
        content();
    }
    // SAFETY: The bar is a window, which is ended whether or not it shows.
    unsafe { sys::igEnd() };
}

/// Where the tab of a docked window is.
pub(crate) fn tab_of(_: &Ui, window: &str) -> Option<Rect> {
    let name = CString::new(window).ok()?;
    // SAFETY: A frame is in progress, the name ends in a zero, and imgui gives a live window or null.
    let tab = unsafe { sys::igFindWindowByName(name.as_ptr()).as_ref() }?.DockTabItemRect;
    Some(Rect { min: Vec2::new(tab.Min.x, tab.Min.y), max: Vec2::new(tab.Max.x, tab.Max.y) })
}

/// An area of the dock space, while its layout is being built.
pub(crate) struct Dock(sys::ImGuiID);

impl Dock {
    /// Cuts a share off one side of this area.
    pub(crate) fn split(&mut self, side: Direction, share: f32) -> Self {
        let mut part = 0;
        // SAFETY: A `Dock` exists only inside `dock_space`, and names a node that has not been split.
        unsafe { sys::igDockBuilderSplitNode(self.0, side as _, share, &raw mut part, &raw mut self.0) };
        Self(part)
    }

    pub(crate) fn put(&self, window: &str) {
        let name = CString::new(window).unwrap_or_default();
        // SAFETY: A `Dock` exists only inside `dock_space`, and the name ends in a zero.
        unsafe { sys::igDockBuilderDockWindow(name.as_ptr(), self.0) };
    }
}

/// Fills the window with a dock space. `lay_out` is called where none is remembered, or on `reset`.
pub(crate) fn dock_space(ui: &Ui, reset: bool, lay_out: impl FnOnce(Dock)) {
    let flags = sys::ImGuiDockNodeFlags_NoWindowMenuButton | sys::ImGuiDockNodeFlags_NoCloseButton;
    // SAFETY: A frame is in progress, and the node that is read and rebuilt is the one that was just submitted.
    unsafe {
        let id = sys::igDockSpaceOverViewport(null(), flags, null());
        if reset
            || sys::igDockBuilderGetNode(id)
                .as_ref()
                .is_none_or(|node| node.ChildNodes[0].is_null() && node.Windows.Size == 0)
        {
            sys::igDockBuilderRemoveNode(id);
            sys::igDockBuilderAddNode(id, sys::ImGuiDockNodeFlags_DockSpace);
            sys::igDockBuilderSetNodeSize(id, vec2(Vec2::from(ui.io().display_size).max(Vec2::splat(64.0))));
            lay_out(Dock(id));
            sys::igDockBuilderFinish(id);
        }
    }
}
