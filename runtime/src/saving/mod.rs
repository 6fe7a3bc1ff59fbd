//! Saved games and settings.
//!
//! A run is given its player's files when it starts, and from then on works on its own copy. So a graph has its answer
//! at once, and a replay needs no disk. What changes leaves as commands, which whoever plays it carries out or drops.

mod nodes;
mod settings;
mod travellers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use spindle_formats::Place;
use spindle_formats::saves::{self, PlayerSettings, SaveCommand, SaveError, SaveFile, SaveFiles, SavedGame, Variables};
use spindle_vm::StateHasher;

pub(crate) use nodes::{FAILED, events, nodes};
pub(crate) use travellers::Homecoming;

use crate::run::Run;
use crate::state::State;

#[derive(Clone, Debug, Default)]
pub(crate) struct Saves {
    slots: Arc<BTreeMap<String, Result<Arc<Save>, SaveError>>>,
    /// The slots that have been written or deleted since the last commands were taken.
    changed: BTreeSet<String>,
    /// What a request to resume is for, and its digest.
    pub loading: Option<(Arc<SavedGame>, u64)>,
    /// How long the game had been played when it was loaded.
    pub seconds_before: f64,
    /// The variables that are settings, as they are declared.
    declared: Arc<Variables>,
    /// As their file has them.
    settings: Arc<PlayerSettings>,
}

/// A slot's file, and what a menu shows of it.
#[derive(Debug)]
struct Save {
    bytes: Arc<[u8]>,
    digest: u64,
    number: u64,
    label: String,
    scene: String,
    seconds: f64,
}

impl Save {
    fn read(bytes: &Arc<[u8]>) -> Result<Arc<Self>, SaveError> {
        let (game, mut scenes): (SavedGame, _) = (saves::from_bytes(bytes)?, BTreeSet::new());
        // A placed object would be there twice, and the next save could name only one of the two.
        if !game.travellers.iter().all(|party| party.spawned || scenes.insert(&party.origin)) {
            return Err(SaveError::Damaged("it has the travellers of one scene twice".to_owned()));
        }
        Ok(Self::new(game, bytes.clone()))
    }

    fn new(game: SavedGame, bytes: Arc<[u8]>) -> Arc<Self> {
        let SavedGame { number, label, scene, seconds, .. } = game;
        Arc::new(Self { digest: xxhash_rust::xxh3::xxh3_64(&bytes), bytes, number, label, scene, seconds })
    }
}

impl Saves {
    fn put(&mut self, name: &str, save: Option<Arc<Save>>) {
        let slots = Arc::make_mut(&mut self.slots);
        match save {
            Some(save) => slots.insert(name.to_owned(), Ok(save)),
            None => slots.remove(name),
        };
        self.changed.insert(name.to_owned());
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        for (name, slot) in &*self.slots {
            hasher.text(name);
            hasher.int(slot.as_ref().map_or(0, |save| save.digest));
        }
        hasher.int(self.loading.as_ref().map_or(0, |&(_, digest)| digest));
        hasher.float(self.seconds_before);
    }
}

/// Takes the player's files, before the first scene is built.
pub(crate) fn begin(state: &mut State, files: &SaveFiles) {
    state.saves.declared = Arc::new(settings::variables(state));
    for (file, bytes) in files {
        match file {
            SaveFile::Slot(name) => {
                let save = Save::read(bytes);
                Arc::make_mut(&mut state.saves.slots).insert(name.clone(), save);
            }
            SaveFile::Settings => match saves::from_bytes(bytes) {
                Ok(saved) => settings::apply(state, &saved),
                Err(cause) => {
                    state
                        .outbox
                        .problem(Place::default().warning(format!("the player's settings are not used: {cause}")));
                }
            },
        }
    }
    state.saves.settings = Arc::new(settings::gather(state));
}

impl Run {
    /// Takes what is to be done to the files of the slots that have changed since the last call.
    pub fn slot_commands(&mut self) -> impl Iterator<Item = SaveCommand> {
        let Saves { slots, changed, .. } = &mut self.state.saves;
        std::mem::take(changed).into_iter().map(|name| {
            let content = slots.get(&name).and_then(|slot| slot.as_ref().ok()).map(|save| save.bytes.clone());
            SaveCommand { file: SaveFile::Slot(name), content }
        })
    }

    /// The file of the settings, if they have changed since the last call. It looks at them all, so ask now and then.
    pub fn settings_command(&mut self) -> Option<SaveCommand> {
        let now = settings::gather(&self.state);
        let before = std::mem::replace(&mut self.state.saves.settings, Arc::new(now));
        let [before, now] = [&*before, &*self.state.saves.settings].map(saves::to_bytes);
        (now != before && now.len() <= saves::LARGEST_SAVE)
            .then_some(SaveCommand { file: SaveFile::Settings, content: Some(now) })
    }
}
