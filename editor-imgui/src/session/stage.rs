//! What the Scene tab and the previews draw.

use std::error::Error;

use spindle_formats::pack::Pack;
use spindle_project::edits::assets::{Asset, Kind};
use spindle_runtime::{Game, Picture, Registry, Run};

/// A run with what it takes to draw it.
pub(crate) struct Stage<'a> {
    pub run: &'a Run,
    pub picture: &'a mut Picture,
}

/// A scene, a container or an object asset as it is stored, with nothing running.
pub(crate) struct Preview {
    pub run: Run,
    pub picture: Picture,
}

impl Preview {
    pub(crate) fn new(mut pack: Pack, registry: &Registry, shown: Asset) -> Result<Self, Box<dyn Error>> {
        if shown.kind != Kind::Scene {
            pack.scenes = pack.assets.iter().filter(|tree| tree.id == shown.id).cloned().collect();
            pack.settings.start_scene = None;
        }
        let (run, mut picture) = (Run::preview(&Game::load(pack, registry)?, shown.id)?, Picture::default());
        picture.capture(&run);
        Ok(Self { run, picture })
    }

    pub(crate) fn stage(&mut self) -> Stage<'_> {
        Stage { run: &self.run, picture: &mut self.picture }
    }
}
