//! Asking for another scene, a restart or the end. It happens when the tick is over, or when a transition has shut.

use spindle_formats::Color;
use spindle_vm::{StateHasher, Trouble};

use crate::game::{Game, TreeId};
use crate::nodes::{Draft, Effort, NewReference, NewText, SceneAsset, events, nodes};
use crate::rooms::{Rooms, Style, Transition};
use crate::time::Time;
use crate::world::{ObjectKey, World};

/// Scenes are by their index in the pack, and an entrance by its index in its scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Destination {
    pub scene: u32,
    pub entrance: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Load(Destination, Option<Transition>),
    Restart(Option<u32>),
    /// Restarts into the saved game that has been read last.
    Resume,
    /// Goes back to the checkpoint that has been asked for last.
    Restore,
    Quit,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scenes {
    pub current: u32,
    /// That of the current scene, for a saved game to go on at.
    pub entrance: Option<u32>,
    /// The scene that the run began with.
    pub first: u32,
    /// Whether the run may not leave that scene.
    pub stays: bool,
    request: Option<Request>,
    /// From the tick that asked for a load until its scene is built.
    pub heading: Option<Destination>,
    pub transition: Option<Transition>,
    /// While the objects of the current scene hear that it is over: the number of the last one made before.
    pub unloading: Option<u64>,
}

impl Destination {
    /// The ids of its scene and its entrance.
    pub(crate) fn ids(self, game: &Game) -> [&str; 2] {
        let scene = game.tree(TreeId::Scene(self.scene));
        [&scene.id, self.entrance.map_or("", |index| &scene.objects[index as usize].id)]
    }

    pub(crate) fn named(game: &Game, scene: u32, entrance: &str) -> Self {
        let objects = if entrance.is_empty() { &[][..] } else { &game.tree(TreeId::Scene(scene)).objects };
        Self { scene, entrance: objects.iter().position(|object| object.id == entrance).map(|index| index as u32) }
    }
}

impl Request {
    fn rank(self) -> u8 {
        match self {
            Self::Load(..) => 0,
            Self::Restore => 1,
            Self::Restart(_) | Self::Resume => 2,
            Self::Quit => 3,
        }
    }
}

impl Scenes {
    pub(crate) fn ask(&mut self, request: Request) -> Result<(), Trouble> {
        let leaves = match request {
            Request::Load(..) | Request::Resume => true,
            Request::Restart(scene) => scene.is_some_and(|scene| scene != self.first),
            Request::Restore | Request::Quit => false,
        };
        if self.stays && leaves {
            return Err(Trouble::warning("this is ignored, because Run in editor stays in the open scene"));
        }
        if self.unloading.is_some() {
            return Err(Trouble::warning("this is ignored, because the scene is being unloaded already"));
        }
        let Some(earlier) = self.request.replace(request) else { return Ok(()) };
        if earlier.rank() > request.rank() {
            self.request = Some(earlier);
        }
        Err(Trouble::warning(
            "there are several requests in this tick: quit goes before restart, restart before load, else the last wins",
        ))
    }

    /// Ends a tick, and gives what is to be done now.
    pub(crate) fn take_due(&mut self) -> Option<Request> {
        let request = self.request.take();
        let mut at_once = false;
        match request {
            Some(Request::Load(destination, transition)) => {
                (self.heading, at_once) = (Some(destination), transition.is_none());
                self.transition = transition.map(|new| new.after(self.transition)).or(self.transition);
            }
            Some(_) => {
                (self.heading, self.transition) = (None, None);
                return request;
            }
            None => {}
        }
        self.transition = self.transition.and_then(Transition::advanced);
        let destination = self.heading.filter(|_| at_once || self.transition.is_none_or(|it| it.is_shut()))?;
        self.transition.iter_mut().for_each(|transition| transition.is_closing = false);
        Some(Request::Load(destination, None))
    }

    /// Where the game is, or else is about to go.
    pub(crate) fn whereabouts(&self) -> Destination {
        match self.request {
            Some(Request::Load(destination, _)) => destination,
            _ => self.heading.unwrap_or(Destination { scene: self.current, entrance: self.entrance }),
        }
    }

    pub(crate) fn hash(&self, game: &Game, hasher: &mut StateHasher) {
        let whole = |scene| Destination { scene, entrance: None };
        let (asked, transition) = match self.request {
            Some(Request::Load(destination, transition)) => (Some(destination), transition),
            Some(Request::Restart(scene)) => (scene.map(whole), None),
            _ => (None, None),
        };
        let here = Destination { scene: self.current, entrance: self.entrance };
        for destination in [here, whole(self.first)].into_iter().chain(asked).chain(self.heading) {
            destination.ids(game).into_iter().for_each(|id| hasher.text(id));
        }
        transition.iter().chain(&self.transition).for_each(|transition| transition.hash(hasher));
        hasher.int(self.request.map_or(4, Request::rank).into());
        hasher.bool(self.request == Some(Request::Resume));
    }
}

events! {
    category "Events";

    /// Runs for a kept object when it has come into another scene. If it stands in for an object of that scene,
    /// `replaced` is true. `position` is the entrance if it has come in at one, else where that object was placed, else
    /// its own.
    #[search("keep", "travel", "arrive", "level")]
    on_scene_loaded [out] -> (replaced: bool, position: glam::DVec2);
}

nodes! {
    category "Scenes";

    /// Goes to a scene when this tick is over. Kept objects come along, and stand at the object whose id is `entrance`.
    /// With a `transition`, the screen is first covered in `color` for half of `seconds`, and with `pause` the game stands
    /// still meanwhile.
    #[search("level", "change", "go to", "room", "door", "fade", "wipe")]
    #[mark(LoadsScene)]
    fn load_scene(
        scenes: &mut Scenes, time: &mut Time, game: &Game, effort: &Effort;
        scene: SceneAsset, entrance: &str, transition: Option<Style>, seconds: f64 = 0.5, color: Color = "#000000", pause: bool
    ) {
        let destination = Destination::named(game, scene.index()?, entrance);
        if !entrance.is_empty() {
            effort.look_at(game.tree(TreeId::Scene(destination.scene)).objects.len());
        }
        let rate = game.pack().settings.ticks_per_second;
        let transition = transition.and_then(|style| Transition::new(style, color, seconds, rate));
        let asked = scenes.ask(Request::Load(destination, transition));
        if pause && transition.is_some() && scenes.unloading.is_none() && !scenes.stays {
            time.pause();
        }
        if destination.entrance.is_none() && !entrance.is_empty() {
            return Err(Trouble::warning("the scene has no object with the id of this entrance, so nobody is put there"));
        }
        asked
    }

    /// Begins the game anew when this tick is over: in `scene`, or without one where it began. Only settings and saved
    /// games stay.
    #[search("again", "reset", "new game")]
    fn restart_game(scenes: &mut Scenes; scene: SceneAsset) {
        scenes.ask(Request::Restart(scene.optional()?))
    }

    /// Ends the game when this tick is over.
    #[search("exit", "close", "stop")]
    fn quit_game(scenes: &mut Scenes;) {
        scenes.ask(Request::Quit)
    }

    /// The running scene, and the id of its entrance. `leaving` is true once another has been asked for.
    #[search("level", "room", "which", "transition", "loading")]
    fn current_scene(
        scenes: &Scenes, game: &Game, draft: &Draft;
    ) -> (scene: NewReference<SceneAsset>, entrance: NewText, leaving: bool) {
        let [_, entrance] = Destination { scene: scenes.current, entrance: scenes.entrance }.ids(game);
        let leaving = scenes.request.is_some() || scenes.heading.is_some();
        Ok((draft.reference(game, Some(scenes.current)), draft.copy(entrance)?, leaving))
    }

    /// Makes an object that was placed in this scene its entrance, so that a game which is saved goes on there.
    #[search("checkpoint", "respawn", "save point")]
    fn set_entrance(scenes: &mut Scenes, world: &World; object: ObjectKey) {
        let source = world.record(object).ok_or(Trouble::NO_OBJECT)?.source;
        if source.tree != TreeId::Scene(scenes.current) {
            return Err(Trouble::warning("only an object that was placed in this scene can be its entrance"));
        }
        scenes.entrance = Some(source.index);
        Ok(())
    }

    /// Drops all that is remembered of a scene, or without one of the running scene. On the next visit it is as stored.
    #[search("remember", "reset", "respawn", "room")]
    fn forget_scene(rooms: &mut Rooms, scenes: &Scenes, effort: &Effort; scene: SceneAsset) {
        effort.look_at(rooms.watched());
        rooms.forget(scene.optional()?.unwrap_or(scenes.current));
        Ok(())
    }
}
