//! Which widget has the focus, and where that goes next.

use glam::{DAffine2, DVec2};

use super::editing::Caret;
use super::parts::Widget;
use super::{Ui, is_alive, menu_of, tell, usable};
use crate::camera::Lens;
use crate::picture::{Area, Depth};
use crate::state::State;
use crate::world::{ObjectKey, World};

/// How much more a pixel to the side counts than a pixel ahead, in looking for the nearest widget.
const SIDEWAYS: f64 = 3.0;

impl Ui {
    pub(super) fn give_focus(&mut self, widget: Option<ObjectKey>) {
        if std::mem::replace(&mut self.focus, widget) != widget {
            self.caret = Caret::default();
        }
    }
}

/// The upright rectangle of the screen around an element.
pub(super) fn on_screen(world: &World, key: ObjectKey) -> Option<Area> {
    let transform = Lens::of(world).for_object(world, key).transform() * world.world_pose(key)?.affine();
    Some(world.parts.elements.get(key)?.area().transformed(&transform))
}

/// The widgets among these that can be worked and whose nearest menu is this one.
fn widgets_among(
    state: &State,
    keys: impl Iterator<Item = ObjectKey>,
    menu: Option<ObjectKey>,
) -> impl Iterator<Item = ObjectKey> {
    keys.filter(move |&key| usable(state, key).is_some() && menu_of(&state.world, key) == menu)
}

/// The others that can be worked in a widget's menu, or like it in none, in no order.
fn peers(state: &State, widget: ObjectKey) -> impl Iterator<Item = ObjectKey> {
    let others = state.world.parts.elements.keys().filter(move |&key| key != widget);
    widgets_among(state, others, menu_of(&state.world, widget))
}

/// Finds the menu in front, and sees to it that the focus is on a widget that can be worked.
pub(super) fn refresh(state: &mut State) {
    state.ui.roster.catch_up(&mut state.world);
    let world = &state.world;
    let menu = state.ui.roster.menus().filter(|&key| is_alive(state, key)).max_by_key(|&key| Depth::of(world, key));
    let is_new = std::mem::replace(&mut state.ui.menu, menu) != menu && menu.is_some();
    let may_keep = |&key: &ObjectKey| usable(state, key).is_some() && (!is_new || menu_of(world, key) == menu);
    let focus = state.ui.focus.filter(may_keep).or_else(|| {
        let remembered = state.ui.memories.iter().find(|it| Some(it.0) == menu).map(|it| it.1).filter(may_keep);
        remembered.or_else(|| widgets_among(state, world.subtree(menu?), menu).min_by_key(|&key| world.index(key)))
    });
    state.ui.memories.retain(|&(menu, _)| world.is_valid(menu));
    move_to(state, focus);
}

/// Gives a widget the focus, and tells it and the one that had it.
pub(super) fn move_to(state: &mut State, focus: Option<ObjectKey>) {
    state.ui.give_focus(focus);
    let before = std::mem::replace(&mut state.ui.told, focus);
    if before == focus {
        return;
    }
    if let Some(memory) = focus.and_then(|widget| Some((menu_of(&state.world, widget)?, widget))) {
        state.ui.memories.retain(|&(menu, _)| menu != memory.0);
        state.ui.memories.push(memory);
    }
    for (widget, event) in [(before, "on_focus.lost"), (focus, "on_focus.gained")] {
        widget.into_iter().for_each(|widget| tell(state, widget, event, None));
    }
}

/// The focus follows the pointer within a menu, so that only one widget stands out. A text field takes a click, and
/// keeps the focus while the mouse wanders.
pub(super) fn follow_pointer(state: &mut State, widget: ObjectKey) {
    let is_field = |key| Widget::of(&state.world.parts, key) == Some(Widget::TextField);
    if menu_of(&state.world, widget).is_some() && !is_field(widget) && !state.ui.focus.is_some_and(is_field) {
        move_to(state, Some(widget));
    }
}

/// The next widget in world order, or the one before. After the last comes the first.
pub(super) fn next(state: &State, from: ObjectKey, backwards: bool) -> Option<ObjectKey> {
    let others = peers(state, from);
    let place = |&key: &ObjectKey| (state.world.index(key) < state.world.index(from), state.world.index(key));
    if backwards { others.max_by_key(place) } else { others.min_by_key(place) }
}

/// The nearest widget in a direction. Past the edge it is the furthest one straight back.
pub(super) fn toward(state: &State, from: ObjectKey, direction: DVec2) -> Option<ObjectKey> {
    let world = &state.world;
    // Turned so that x leads ahead.
    let turn =
        DAffine2::from_cols(DVec2::new(direction.x, -direction.y), DVec2::new(direction.y, direction.x), DVec2::ZERO);
    let own = on_screen(world, from)?.transformed(&turn);
    let cost = |key| {
        let area = on_screen(world, key)?.transformed(&turn);
        let aside = (area.min.y - own.max.y).max(own.min.y - area.max.y);
        let (way, off_center) = (area.min.x - own.max.x, (area.center().y - own.center().y).abs() / 1000.0);
        match () {
            () if area.min.x > own.center().x && area.center().x > own.max.x => {
                Some((false, way + SIDEWAYS * aside.max(0.0) + off_center))
            }
            () if area.max.x < own.center().x && aside < 0.0 => Some((true, way + off_center)),
            () => None,
        }
    };
    let others = peers(state, from);
    let costs = others.filter_map(|key| cost(key).filter(|it| it.1.is_finite()).map(|it| (it, world.index(key), key)));
    costs.min_by(|(a, i, _), (b, j, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(i.cmp(j))).map(|it| it.2)
}
