//! The editor's widgets: buttons, rows, pickers, headings and popups.

use glam::Vec2;
use imgui::{ButtonFlags, InputTextFlags, Key, MouseButton, StyleColor, StyleVar};

use super::fonts::{BODY, Icon, SMALL};
use super::theme::{self, Rgba};
use super::{Gui, Rect, raw};

/// How wide a menu is, and a picker's list at least.
const MENU_WIDTH: f32 = 250.0;
const TALLEST_POPUP: f32 = 460.0;

/// A line of a list or a menu.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row<'a> {
    pub text: &'a str,
    /// Its name in paths, where that is not its text.
    pub name: Option<&'a str>,
    pub icon: Option<(Icon, Rgba)>,
    /// Small print at the right: a shortcut, a type, a place.
    pub detail: &'a str,
    /// An icon at the right, with its name in paths.
    pub mark: Option<(Icon, Rgba, &'a str)>,
    pub indent: f32,
    pub selected: bool,
    pub dim: bool,
    pub disabled: bool,
}

impl<'a> Row<'a> {
    pub(crate) const HEIGHT: f32 = 20.0;
    /// From the right end to where the mark begins.
    pub(crate) const MARK_WIDTH: f32 = 30.0;

    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    pub(crate) fn icon(self, icon: Icon, color: Rgba) -> Self {
        Self { icon: Some((icon, color)), ..self }
    }

    /// Draws it, and says whether it was clicked. In a popup, a click closes that.
    pub(crate) fn show(self, gui: &Gui) -> bool {
        let name = self.name.unwrap_or(self.text);
        let _id = gui.distinct(name);
        let lit = theme::mix(theme::SELECTED, theme::ACCENT, 0.12);
        let _color = self.selected.then(|| gui.push_style_color(StyleColor::HeaderHovered, lit));
        let item = gui.selectable_config("##row").selected(self.selected).disabled(self.disabled);
        let clicked = item.size([0.0, Self::HEIGHT]).build();
        gui.record(name, self.text);
        if !gui.is_item_visible() {
            return clicked;
        }
        let rect = gui.item_rect();
        let (mut left, mut right) = (5.0 + self.indent, 8.0);
        let faint = self.dim || self.disabled;
        if let Some((icon, color)) = self.icon {
            gui.icon(rect.left(left + 8.0), BODY, if faint { theme::DIM } else { color }, icon);
            left += 23.0;
        }
        if let Some((icon, color, mark)) = self.mark {
            let center = rect.right(right + 8.0);
            gui.icon(center, BODY, color, icon);
            gui.record_area(&format!("{name}/{mark}"), mark, Rect::around(center, 8.0), false);
            right += 22.0;
        }
        if !self.detail.is_empty() {
            let room = rect.size().x - left - right;
            let detail = gui.fitted(self.detail, SMALL, (room - gui.width_of(self.text, BODY) - 12.0).max(room * 0.3));
            right += gui.write_before(rect.right(right), SMALL, theme::DIM, &detail) + 8.0;
        }
        let text = gui.fitted(self.text, BODY, rect.size().x - left - right);
        gui.write(rect.left(left), BODY, if faint { theme::DIM } else { theme::TEXT }, &text);
        clicked
    }
}

impl Gui<'_> {
    /// The width that is left on this line. It is never so small that imgui would read it as "fit the content".
    pub(crate) fn room(&self) -> f32 {
        self.content_region_avail()[0].max(8.0)
    }

    /// Like [`Self::room`], less some icon buttons.
    pub(crate) fn room_beside(&self, buttons: u8) -> f32 {
        (self.room() - f32::from(buttons) * self.frame_height()).max(8.0)
    }

    /// Gives the keyboard to the next field when its popup or dialog opens.
    pub(crate) fn focus_first_field(&self) {
        if self.is_window_appearing() {
            self.set_keyboard_focus_here();
        }
    }

    /// The two buttons at the end of a dialog, for which Enter and Escape do as well. Gives whether it was confirmed.
    pub(crate) fn confirmation(&self, verb: &'static str) -> Option<bool> {
        let confirms = self.colored_action(theme::PRIMARY, None, verb, 128.0) || self.enter_pressed();
        self.same_line();
        let cancels = self.action(None, "Cancel", 128.0) || self.is_key_pressed(Key::Escape);
        (confirms || cancels).then_some(confirms)
    }

    /// A button with the editor's own words on it. A width of 0 fits them.
    pub(crate) fn action(&self, icon: Option<Icon>, label: &'static str, width: f32) -> bool {
        let text = icon.map_or_else(|| label.to_owned(), |icon| format!("{}  {label}", icon.glyph()));
        let clicked = self.button_with_size(text, [width, 0.0]);
        self.record(label, label);
        clicked
    }

    pub(crate) fn colored_action(&self, color: Rgba, icon: Option<Icon>, label: &'static str, width: f32) -> bool {
        let _rest = self.push_style_color(StyleColor::Button, color);
        let _hover = self.push_style_color(StyleColor::ButtonHovered, theme::mix(color, theme::TEXT, 0.15));
        self.action(icon, label, width)
    }

    /// A square button. Its name is its tooltip.
    pub(crate) fn icon_button(&self, icon: Icon, color: Rgba, name: &'static str) -> bool {
        let _id = self.distinct(name);
        let _flat = self.push_style_color(StyleColor::Button, theme::CLEAR);
        let clicked = self.button_with_size("##icon", [self.frame_height(); 2]);
        self.icon(self.item_rect().center(), BODY, color, icon);
        self.record(name, name);
        self.tip(name);
        clicked
    }

    /// Like [`Self::icon_button`], for something that is on or off.
    pub(crate) fn tool(&self, icon: Icon, name: &'static str, is_on: bool) -> bool {
        if is_on {
            self.fill(
                Rect::sized(self.cursor_screen_pos().into(), Vec2::splat(self.frame_height())),
                theme::SELECTED,
                4.0,
            );
        }
        self.icon_button(icon, if is_on { theme::TEXT } else { theme::DIM }, name)
    }

    /// Explains the last item when the pointer rests on it.
    pub(crate) fn tip(&self, text: &str) {
        if self.pointer_rests && !text.is_empty() && self.is_item_hovered() {
            self.explain(theme::TEXT, text);
        }
    }

    /// A tooltip, at once.
    pub(crate) fn explain(&self, color: Rgba, text: &str) {
        let _padding = self.push_style_var(StyleVar::WindowPadding([10.0, 8.0]));
        self.tooltip(|| {
            let _wrap = self.push_text_wrap_pos_with_pos(380.0);
            self.text_colored(color, text);
            self.record("Tooltip", text);
        });
    }

    /// Wrapped text.
    pub(crate) fn paragraph(&self, name: &str, color: Rgba, text: &str) {
        let _wrap = self.push_text_wrap_pos();
        self.text_colored(color, text);
        self.record(name, text);
    }

    /// Says what to do next in a place that is empty.
    pub(crate) fn hint(&self, text: &str) {
        self.paragraph("Hint", theme::DIM, text);
    }

    pub(crate) fn heading(&self, size: f32, color: Rgba, text: &str) {
        let _font = self.push_font(self.fonts.at_least(size));
        self.text_colored(color, text);
    }

    /// A bar that begins a part of a panel. With `button`, it says whether that was clicked.
    pub(crate) fn section(
        &self,
        icon: (Icon, Rgba),
        title: &str,
        tip: &str,
        button: Option<(Icon, &'static str)>,
    ) -> bool {
        self.dummy([0.0, 2.0]);
        let bar = Rect::sized(self.cursor_screen_pos().into(), Vec2::new(self.room(), self.frame_height()));
        self.fill(bar, theme::RAISED, 4.0);
        self.icon(bar.left(14.0), BODY, icon.1, icon.0);
        self.write(bar.left(28.0), BODY, theme::TEXT, &self.fitted(title, BODY, bar.size().x - 56.0));
        self.dummy([(bar.size().x - bar.size().y).max(1.0), bar.size().y]);
        self.record("Title", title);
        self.tip(tip);
        button.is_some_and(|(icon, name)| {
            self.same_line_with_spacing(0.0, 0.0);
            self.icon_button(icon, theme::DIM, name)
        })
    }

    pub(crate) fn label_width(&self) -> f32 {
        (self.room() * 0.42).clamp(40.0, 150.0).round()
    }

    /// The left half of an inspector row. The next widget is its right half.
    pub(crate) fn label(&self, text: &str, color: Rgba, tip: &str) {
        let width = self.label_width();
        self.dummy([width, self.frame_height()]);
        self.write(self.item_rect().left(2.0), BODY, color, &self.fitted(text, BODY, width - 2.0));
        self.tip(tip);
        self.same_line();
    }

    pub(crate) fn text_field(&self, name: &str, text: &mut String, hint: &'static str, width: f32) -> bool {
        let _id = self.distinct(name);
        self.set_next_item_width(width);
        let changed = self.input_text("##text", text).hint(hint).auto_select_all(true).build();
        self.record(name, text);
        changed
    }

    /// A text field that gives its text once, when it is left.
    pub(crate) fn word_field(&self, name: &str, text: &str, hint: &'static str, width: f32) -> Option<String> {
        let mut typed = text.to_owned();
        if self.text_field(name, &mut typed, hint, width) || self.is_item_activated() {
            self.draft.replace(typed);
        }
        self.is_item_deactivated_after_edit().then(|| self.draft.take().trim().to_owned()).filter(|it| it != text)
    }

    /// The field at the top of a popup's list. Gives what it says, in lower case.
    pub(crate) fn search_field(&self) -> String {
        let mut search = self.draft.take();
        search.truncate(if self.is_window_appearing() { 0 } else { search.len() });
        self.focus_first_field();
        self.text_field("Search", &mut search, "Search", self.room());
        self.draft.replace(search.clone());
        search.trim().to_lowercase()
    }

    /// A field of several lines. Enter leaves it, and Ctrl+Enter begins a line.
    pub(crate) fn text_area(&self, name: &str, text: &mut String, lines: u8) {
        let _id = self.distinct(name);
        let size = [self.room(), self.text_line_height() * f32::from(lines) + 8.0];
        let flags = InputTextFlags::CTRL_ENTER_FOR_NEW_LINE | InputTextFlags::CALLBACK_RESIZE;
        self.input_text_multiline("##text", text, size).flags(flags).build();
        self.record(name, text);
    }

    pub(crate) fn switch(&self, name: &str, on: &mut bool) -> bool {
        let _id = self.distinct(name);
        let _edge = self.push_style_var(StyleVar::FrameBorderSize(1.0));
        let changed = self.checkbox("##switch", on);
        self.record(name, if *on { "true" } else { "false" });
        changed
    }

    /// A field that shows `shown`, and opens a list when clicked.
    pub(crate) fn picker<R>(&self, name: &str, shown: &str, width: f32, list: impl FnOnce() -> Option<R>) -> Option<R> {
        let _id = self.distinct(name);
        let color = self.push_style_color(StyleColor::Button, theme::DEEP);
        let clicked = self.button_with_size("##picker", [width, self.frame_height()]);
        color.pop();
        let rect = self.item_rect();
        self.write(rect.left(8.0), BODY, theme::TEXT, &self.fitted(shown, BODY, width - 30.0));
        self.icon(rect.right(12.0), SMALL, theme::DIM, Icon::Opened);
        self.record(name, shown);
        self.popup(name, clicked, width.max(MENU_WIDTH), list).flatten()
    }

    /// A popup at the pointer, which opens in the frame in which `open` is true. Escape closes it.
    pub(crate) fn popup<R>(&self, name: &str, open: bool, width: f32, content: impl FnOnce() -> R) -> Option<R> {
        let _scope = self.scope(name);
        if open {
            self.open_popup("popup");
        }
        let _padding = self.push_style_var(StyleVar::WindowPadding([10.0, 8.0]));
        raw::size_next_popup(self, width, TALLEST_POPUP);
        let edge = self.push_style_color(StyleColor::Border, theme::faded(theme::DIM, 0.6));
        let popup = self.begin_popup("popup");
        edge.pop();
        let _popup = popup?;
        self.close_on_escape();
        Some(content())
    }

    fn close_on_escape(&self) {
        if self.is_key_pressed_no_repeat(Key::Escape) {
            self.close_current_popup();
        }
    }

    /// A popup menu, which opens in the frame in which `open` is true.
    pub(crate) fn menu_of(&self, name: &str, open: bool, rows: impl FnOnce()) {
        self.popup(name, open, MENU_WIDTH, rows);
    }

    pub(crate) fn right_clicked(&self) -> bool {
        self.is_item_hovered() && self.is_mouse_released(MouseButton::Right)
    }

    /// A menu of the menu bar.
    pub(crate) fn bar_menu(&self, label: &'static str, rows: impl FnOnce()) {
        raw::size_next_popup(self, MENU_WIDTH + 30.0, TALLEST_POPUP);
        if let Some(_menu) = self.begin_menu(label) {
            let _scope = self.scope(label);
            let _spacing = self.push_style_var(StyleVar::ItemSpacing([6.0, 6.0]));
            self.close_on_escape();
            rows();
        }
        self.record(label, label);
    }

    /// A dialog that shows for as long as this is called, and blocks all else. `content` closes it by giving an answer.
    pub(crate) fn dialog<R>(&self, title: &'static str, width: f32, content: impl FnOnce() -> Option<R>) -> Option<R> {
        let _scope = self.scope("Dialog");
        let _padding = self.push_style_var(StyleVar::WindowPadding([20.0, 16.0]));
        let _spacing = self.push_style_var(StyleVar::ItemSpacing([8.0, 8.0]));
        // Of two dialogs, the second waits its turn.
        if !raw::a_dialog_is_open(self) {
            self.open_popup(title);
        }
        raw::size_next_popup(self, width, f32::MAX);
        raw::center_next_popup(self);
        let dialog = self.modal_popup_config(title).title_bar(false).always_auto_resize(true).save_settings(false);
        let _dialog = dialog.begin_popup()?;
        self.heading(20.0, theme::TEXT, title);
        content().inspect(|_| self.close_current_popup())
    }

    /// Makes the rest of the panel one item that takes every mouse button. It is never of size zero, which would abort.
    pub(crate) fn surface(&self, name: &str) -> Rect {
        self.surface_above(name, 0.0)
    }

    /// Like [`Self::surface`], and leaves some room below.
    pub(crate) fn surface_above(&self, name: &str, room: f32) -> Rect {
        let size = (Vec2::from(self.content_region_avail()) - Vec2::Y * room).max(Vec2::ONE);
        let buttons =
            ButtonFlags::MOUSE_BUTTON_LEFT | ButtonFlags::MOUSE_BUTTON_RIGHT | ButtonFlags::MOUSE_BUTTON_MIDDLE;
        self.invisible_button_flags("##surface", size.to_array(), buttons);
        self.record(name, "");
        self.item_rect()
    }

    /// Draws only those of `count` rows that are in view.
    pub(crate) fn visible_rows(&self, count: usize, mut row: impl FnMut(usize)) {
        let clipper =
            imgui::ListClipper::new(count as i32).items_height(Row::HEIGHT + self.clone_style().item_spacing[1]);
        for index in clipper.begin(self).iter() {
            row(index as usize);
        }
    }
}
