//! The notices that an exported game must carry: those of the player's parts, and of its fonts.

use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use crate::built_in::notices_of_the_player;
use crate::pack::{Font, Pack};

impl Pack {
    pub fn notices(&self) -> String {
        self.fonts.iter().map(of_font).chain([notices_of_the_player()]).collect()
    }
}

/// What its file says of its makers and its licence.
fn of_font(font: &Font) -> String {
    let said =
        |id| Some(FontRef::from_index(&font.bytes, 0).ok()?.localized_strings(id).english_or_first()?.to_string());
    let parts = [StringId::COPYRIGHT_NOTICE, StringId::LICENSE_DESCRIPTION, StringId::LICENSE_URL].map(said);
    let text = format!("==== The font {}\n\n{}\n\n", font.id, Vec::from_iter(parts.into_iter().flatten()).join("\n\n"));
    text.replace(|letter: char| letter.is_control() && letter != '\n', "")
}
