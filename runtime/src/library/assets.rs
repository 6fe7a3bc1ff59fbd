//! From a text to the asset that has it as its id. No other node makes a reference that the graph does not spell out.

use crate::game::Game;
use crate::nodes::{
    AnimationAsset, Asset, Draft, ImageAsset, NewReference, ObjectAsset, SceneAsset, SoundAsset, nodes,
};

fn look_up<T: Asset>(game: &Game, draft: &Draft, id: &str) -> (NewReference<T>, bool) {
    let index = game.find(T::KIND, id);
    (draft.reference(game, index), index.is_some())
}

nodes! {
    category "Assets";

    /// The scene whose id is a text, such as one made with `level-{number}`. If there is none, `found` is false.
    #[search("look up", "by id", "by name", "text to", "level", "exists")]
    fn find_scene(game: &Game, draft: &Draft; id: &str) -> (result: NewReference<SceneAsset>, found: bool) {
        Ok(look_up(game, draft, id))
    }

    /// The object asset or container whose id is a text. If there is none, `found` is false.
    #[search("look up", "by id", "by name", "text to", "prefab", "spawn", "exists")]
    fn find_asset(game: &Game, draft: &Draft; id: &str) -> (result: NewReference<ObjectAsset>, found: bool) {
        Ok(look_up(game, draft, id))
    }

    /// The image whose id is a text, such as `art/sword.png`. If there is none, `found` is false.
    #[search("look up", "by id", "by name", "text to", "sprite", "icon", "exists")]
    fn find_image(game: &Game, draft: &Draft; id: &str) -> (result: NewReference<ImageAsset>, found: bool) {
        Ok(look_up(game, draft, id))
    }

    /// The sound whose id is a text, such as `sounds/step-2.wav`. If there is none, `found` is false.
    #[search("look up", "by id", "by name", "text to", "audio", "exists")]
    fn find_sound(game: &Game, draft: &Draft; id: &str) -> (result: NewReference<SoundAsset>, found: bool) {
        Ok(look_up(game, draft, id))
    }

    /// The animation whose id is a text, such as one made with `walk-{side}`. If there is none, `found` is false.
    #[search("look up", "by id", "by name", "text to", "clip", "exists")]
    fn find_animation(game: &Game, draft: &Draft; id: &str) -> (result: NewReference<AnimationAsset>, found: bool) {
        Ok(look_up(game, draft, id))
    }
}
