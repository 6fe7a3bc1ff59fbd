//! Sounds and fonts. They are checked, and come in as they are.

use super::{Import, Result, Source, Summary};
use crate::sound::SoundReader;

pub(super) fn sound(import: &mut Import) -> Result<Summary> {
    import.sound(&import.source()).map(|(_, summary)| summary)
}

pub(super) fn font(import: &mut Import) -> Result<Summary> {
    import.font(&import.source()).map(|id| Summary::Font { id })
}

impl Import<'_> {
    /// Brings in a sound, and gives its id.
    pub(super) fn sound(&mut self, file: &Source) -> Result<(String, Summary)> {
        let bytes = self.bytes(file)?;
        let reader = SoundReader::open(bytes.clone()).map_err(|error| file.error(error))?;
        let (channels, sample_rate) = (reader.channels(), reader.sample_rate());
        let frames = SoundReader::verify(&bytes).and_then(|()| reader.frames()).map_err(|error| file.error(error))?;
        if channels > 2 {
            self.note(file, format!("this sound has {channels} channels, and is played in stereo"));
        }
        let id = self.add_media(file, "", file.name(), bytes);
        Ok((id.clone(), Summary::Sound { id, seconds: frames as f64 / f64::from(sample_rate), channels, sample_rate }))
    }

    /// Brings in a font, and gives its id.
    pub(super) fn font(&mut self, file: &Source) -> Result<String> {
        let bytes = self.bytes(file)?;
        crate::font::verify(&bytes).map_err(|error| file.error(error))?;
        Ok(self.add_media(file, "", file.name(), bytes))
    }
}
