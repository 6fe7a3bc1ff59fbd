//! The nodes that save and load games, and look after their slots.

use std::cmp::Reverse;
use std::sync::Arc;

use spindle_formats::saves::{self, LARGEST_SAVE, LONGEST_SLOT_NAME, MOST_SLOTS, SaveError, SavedGame};
use spindle_formats::{AssetKind, Type};
use spindle_vm::{Clock, Heap, Trouble};

use super::{Save, Saves, travellers};
use crate::behaviors::BehaviorSystem;
use crate::game::Game;
use crate::nodes::{Draft, Effort, FromSlots, NewReference, NewText, NewTexts, Reader, SceneAsset, events, nodes};
use crate::rooms::{Packer, Rooms};
use crate::scenes::{Request, Scenes};
use crate::time::Time;
use crate::world::World;

pub(crate) const FAILED: &str = "on_save_failed.out";

/// A text input of a node that takes the heap too.
struct Copied(String);

impl FromSlots<'_> for Copied {
    fn ty() -> Option<Type> {
        Some(Type::Text)
    }

    fn read(reader: &mut Reader) -> Self {
        Self(reader.text().to_owned())
    }
}

fn refusal(cause: String) -> Trouble {
    Trouble::Warning(format!("nothing is saved, because {cause}").into())
}

impl Saves {
    fn admit(&self, slot: &str) -> Result<(), Trouble> {
        Err(refusal(match self.slots.get(slot) {
            _ if slot.is_empty() || slot.len() > LONGEST_SLOT_NAME => {
                format!("a slot's name must have 1 to {LONGEST_SLOT_NAME} bytes")
            }
            Some(Err(cause)) => {
                format!("the slot `{slot}` holds a save that cannot be used, and may yet be mended: {cause}")
            }
            None if self.slots.len() >= MOST_SLOTS => format!("there are {MOST_SLOTS} slots already"),
            _ => return Ok(()),
        }))
    }

    fn latest(&self) -> u64 {
        self.slots.values().flatten().map(|save| save.number).max().unwrap_or(0)
    }
}

events! {
    category "Events";

    /// Runs when a saved game or the settings could not be written, as on a full disk. What the file held is unharmed.
    #[search("error", "disk", "slot")]
    on_save_failed [out];
}

nodes! {
    category "Saving";

    /// Saves the game as it is now: the scene and its entrance, what is remembered, the travellers, and their and the
    /// shared variables that are `saved`. `label` is for a menu to show. A damaged slot is not written over.
    #[search("store", "write", "progress", "checkpoint", "autosave")]
    fn save_game(
        saves: &mut Saves, scenes: &Scenes, rooms: &Rooms, world: &World, behaviors: &BehaviorSystem, heap: &Heap,
        time: &Time, effort: &Effort; slot: Copied = "main", label: Copied
    ) -> (saved: bool) {
        let (Copied(slot), Copied(label), game) = (slot, label, world.game());
        saves.admit(&slot)?;
        let mut packer = Packer::new(world, &behaviors.store, heap, LARGEST_SAVE);
        let [scene, entrance] = scenes.whereabouts().ids(game).map(str::to_owned);
        let shared = game.pack().catalog.shared.iter().filter(|entry| travellers::is_saved(entry));
        let save = SavedGame {
            number: saves.latest().saturating_add(1),
            label,
            seconds: saves.seconds_before + time.seconds(Clock::Game),
            scene,
            entrance,
            shared: packer.variables(shared.map(|entry| (None, entry))),
            remembered: rooms.to_save(&mut packer, scenes.current),
            travellers: travellers::gather(&mut packer),
        };
        let bytes = saves::to_bytes(&save);
        effort.look_at(world.owners.count() + bytes.len() + LARGEST_SAVE - packer.room.unwrap_or(0));
        if packer.room.is_none() || bytes.len() > LARGEST_SAVE {
            return Err(refusal(format!("it would take more than {} MiB", LARGEST_SAVE >> 20)));
        }
        saves.put(&slot, Some(Save::new(save, bytes)));
        Ok(true)
    }

    /// Restarts into a saved game when this tick is over. If the slot is empty or `damaged`, nothing happens.
    #[search("continue", "resume", "restore", "read", "progress")]
    fn load_game(
        saves: &mut Saves, scenes: &mut Scenes, effort: &Effort; slot: &str = "main"
    ) -> (loaded: bool, damaged: bool) {
        let read = |save: &Arc<Save>| {
            effort.look_at(save.bytes.len());
            Ok::<_, SaveError>((Arc::new(saves::from_bytes(&save.bytes)?), save.digest))
        };
        match saves.slots.get(slot).map(|slot| slot.as_ref().ok().and_then(|save| read(save).ok())) {
            Some(Some(save)) => {
                saves.loading = scenes.unloading.is_none().then_some(save);
                // Beside another request it is loaded all the same, and a warning would take the outputs with it.
                scenes.ask(Request::Resume).or_else(|ignored| saves.loading.as_ref().map(drop).ok_or(ignored))?;
                Ok((true, false))
            }
            found => Ok((false, found.is_some())),
        }
    }

    /// The names of all slots that hold a save, the latest first. Damaged ones come last.
    #[search("list", "files", "continue", "menu")]
    fn saved_slots(saves: &Saves, draft: &Draft;) -> (slots: NewTexts) {
        let mut slots: Vec<_> = saves.slots.iter().collect();
        slots.sort_by_key(|(_, slot)| Reverse(slot.as_ref().ok().map(|save| save.number)));
        draft.texts(slots.iter().map(|(name, _)| name.as_str()))
    }

    /// What a slot holds, without loading it. `found` is whether it can be loaded, and `seconds` how long the game clock
    /// had run.
    #[search("exists", "has save", "info", "menu", "play time")]
    fn preview_save(
        saves: &Saves, game: &Game, draft: &Draft; slot: &str = "main"
    ) -> (found: bool, damaged: bool, label: NewText, scene: NewReference<SceneAsset>, seconds: f64) {
        let slot = saves.slots.get(slot);
        let save = slot.and_then(|slot| slot.as_ref().ok());
        let label = draft.copy(save.map_or("", |save| &save.label))?;
        let scene = draft.reference(game, save.and_then(|save| game.find(AssetKind::Scene, &save.scene)));
        Ok((save.is_some(), slot.is_some_and(Result::is_err), label, scene, save.map_or(0.0, |save| save.seconds)))
    }

    /// Empties a slot, also a damaged one.
    #[search("remove", "erase", "clear")]
    fn delete_save(saves: &mut Saves; slot: &str = "main") {
        if saves.slots.contains_key(slot) {
            saves.put(slot, None);
        }
        Ok(())
    }
}
