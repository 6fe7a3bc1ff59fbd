//! Asking for another scene, a restart or the end. It happens when the tick is over.

use spindle_formats::AssetKind;
use spindle_vm::{StateHasher, Trouble};

use crate::game::Game;
use crate::nodes::{SceneAsset, events, nodes};

/// Scenes are by their index in the pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Load(u32),
    Restart(Option<u32>),
    Quit,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scenes {
    pub current: u32,
    /// The scene that the run began with.
    pub first: u32,
    pub request: Option<Request>,
    /// While the objects of the current scene hear that it is over: the number of the last one made before.
    pub unloading: Option<u64>,
}

impl Request {
    fn rank(self) -> u8 {
        match self {
            Self::Load(_) => 0,
            Self::Restart(_) => 1,
            Self::Quit => 2,
        }
    }
}

impl Scenes {
    fn ask(&mut self, request: Request) -> Result<(), Trouble> {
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

    pub(crate) fn hash(&self, game: &Game, hasher: &mut StateHasher) {
        let asked = match self.request {
            Some(Request::Load(scene) | Request::Restart(Some(scene))) => Some(scene),
            _ => None,
        };
        for scene in [self.current, self.first].into_iter().chain(asked) {
            hasher.text(game.pack().id(AssetKind::Scene, scene));
        }
        hasher.int(self.request.map_or(3, Request::rank).into());
    }
}

events! {
    category "Events";

    /// Runs for a kept object when it has come into another scene. If it stands in for an object of that scene,
    /// `replaced` is true and `position` is where that one was placed; else `position` is its own.
    #[search("keep", "travel", "arrive", "level")]
    on_scene_loaded [out] -> (replaced: bool, position: glam::DVec2);
}

nodes! {
    category "Scenes";

    /// Goes to a scene when this tick is over. Kept objects come along, and shared variables stay as they are.
    #[search("level", "change", "go to", "room")]
    fn load_scene(scenes: &mut Scenes; scene: SceneAsset) {
        scenes.ask(Request::Load(scene.index()?))
    }

    /// Begins the game anew when this tick is over: in `scene`, or without one where it began. Only the shared
    /// variables that are settings stay.
    #[search("again", "reset", "new game")]
    fn restart_game(scenes: &mut Scenes; scene: SceneAsset) {
        scenes.ask(Request::Restart(scene.optional()?))
    }

    /// Ends the game when this tick is over.
    #[search("exit", "close", "stop")]
    fn quit_game(scenes: &mut Scenes;) {
        scenes.ask(Request::Quit)
    }
}
