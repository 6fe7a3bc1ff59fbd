//! A game's UI: elements that are laid out, and widgets that are worked by pointer, keys and gamepad.

mod arrange;
mod editing;
mod focus;
mod nodes;
mod paint;
mod parts;
mod roster;
mod skin;
mod working;

use smallvec::SmallVec;
use spindle_vm::{Clock, Slot, StateHasher};

pub(crate) use nodes::{events, nodes};
pub(crate) use paint::{draw_bar, draw_button, draw_label, draw_panel, draw_slider, draw_text_field, draw_toggle};
pub(crate) use parts::{Bar, Button, Element, Label, Layout, Panel, Slider, TextField, Toggle};
pub(crate) use working::{begin_tick, claims, moved, press, release, solid_at, typed};

use crate::agenda::Hearing;
use crate::game::Game;
use crate::input::Source;
use crate::picture::Area;
use crate::state::State;
use crate::world::{ObjectKey, Watcher, World};
use editing::Caret;
use parts::Widget;
use roster::Roster;
use skin::Skin;
use working::Repeat;

#[derive(Clone, Debug)]
pub(crate) struct Ui {
    skin: Skin,
    /// The widget that keys and gamepads work.
    focus: Option<ObjectKey>,
    /// The one that has last been told that it has the focus.
    told: Option<ObjectKey>,
    /// The menu in front.
    menu: Option<ObjectKey>,
    /// Each menu that has had the focus, with the widget that had it last.
    memories: Vec<(ObjectKey, ObjectKey)>,
    /// The widget under the mouse.
    hover: Option<ObjectKey>,
    /// The widgets that are held down, each with what holds it.
    grips: SmallVec<[(Source, ObjectKey); 4]>,
    repeat: Option<Repeat>,
    caret: Caret,
    roster: Roster,
    tree: arrange::Tree,
    /// The part of the screen that the elements were arranged in.
    screen: Area,
}

impl Ui {
    pub(crate) fn new(game: &Game) -> Self {
        Self {
            skin: Skin::new(game),
            focus: None,
            told: None,
            menu: None,
            memories: Vec::new(),
            hover: None,
            grips: SmallVec::new(),
            repeat: None,
            caret: Caret::default(),
            roster: Roster::default(),
            tree: arrange::Tree::default(),
            screen: Area::default(),
        }
    }

    pub(crate) fn set_game(&mut self, game: &Game) {
        self.skin = Skin::new(game);
    }

    /// For an object that is about to leave the world.
    pub(crate) fn remove(&mut self, world: &World, object: ObjectKey) {
        if world.parts.elements.get(object).is_some() {
            self.roster.remove(object);
        }
    }

    pub(crate) fn hash(&self, world: &World, hasher: &mut StateHasher) {
        let singles = [self.focus, self.told, self.menu].map(Option::unwrap_or_default);
        let memories = self.memories.iter().flat_map(|&(menu, widget)| [menu, widget]);
        hasher.count(self.memories.len());
        singles.into_iter().chain(memories).for_each(|key| hasher.int(world.number(key)));
        hasher.count(self.grips.len());
        for &(source, widget) in &self.grips {
            source.hash(hasher);
            hasher.int(world.number(widget));
        }
        hasher.bool(self.repeat.is_some());
        self.repeat.iter().for_each(|repeat| repeat.hash(hasher));
        self.caret.hash(hasher);
    }
}

/// Gives all elements their sizes and places. A tree of them in which nothing has changed is left as it is.
pub(crate) fn arrange(State { ui, world, input, .. }: &mut State) {
    if std::mem::replace(&mut ui.screen, input.screen) != input.screen {
        world.note_change_to_all(Watcher::Ui);
    }
    // The second round is for the trees that hang below what the first has moved.
    for _ in 0..2 {
        let unarranged = ui.roster.unarranged(world);
        ui.tree.plant(world, std::iter::from_fn(|| unarranged.pop()));
        ui.tree.arrange(world, &ui.skin, ui.screen);
    }
    // The roster must see the poses that were written, or it would miss a graph that puts them back.
    let unarranged = ui.roster.unarranged(world).len();
    debug_assert!(unarranged > 0 || is_settled(ui, world));
}

/// Whether it changes nothing to arrange all trees.
fn is_settled(ui: &mut Ui, world: &mut World) -> bool {
    ui.tree.plant(world, world.parts.elements.keys());
    ui.tree.arrange(world, &ui.skin, ui.screen);
    ui.roster.unarranged(world).len() == 0
}

/// Where on the screen the text field is that is being typed into.
pub(crate) fn typing_area(state: &State) -> Option<Area> {
    focus::on_screen(&state.world, editing::field(state)?)
}

/// Whether an element is neither disabled, nor below one that is, nor paused.
fn is_alive(state: &State, key: ObjectKey) -> bool {
    let is_disabled = |key| state.world.parts.elements.get(key).is_some_and(|element| element.disabled);
    let runs = |clock| clock == Clock::Real || !state.time.is_paused();
    state.world.pace(key).is_some_and(runs) && !state.world.lineage(key).any(is_disabled)
}

/// The nearest menu that an object is in, or is itself.
fn menu_of(world: &World, key: ObjectKey) -> Option<ObjectKey> {
    world.lineage(key).find(|&key| world.parts.elements.get(key).is_some_and(|element| element.menu))
}

/// The widget on an object, if a player can work it now.
fn usable(state: &State, key: ObjectKey) -> Option<Widget> {
    let is_in_front = || menu_of(&state.world, key).is_none_or(|menu| Some(menu) == state.ui.menu);
    Widget::of(&state.world.parts, key).filter(|_| is_alive(state, key) && state.world.is_shown(key) && is_in_front())
}

/// Has a widget and all above it hear an event, so that one graph can see to a whole menu. The widget is the last argument.
fn tell(State { game, world, agenda, behaviors, .. }: &mut State, widget: ObjectKey, event: &str, value: Option<Slot>) {
    let (event, arguments) = (game.event(event, ""), [value.unwrap_or(0), widget.to_slot()]);
    for object in world.lineage(widget).filter(|&object| behaviors.store.first_on(object).is_some()) {
        agenda.tell(object, event, Hearing::Awake, &arguments[usize::from(value.is_none())..]);
    }
}
