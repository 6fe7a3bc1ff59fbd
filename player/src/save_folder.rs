//! The folder that a game keeps its player's saved games and settings in.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use percent_encoding::{percent_decode_str, percent_encode_byte};
use spindle_formats::documents::Settings;
use spindle_formats::saves::{self, LARGEST_SAVE, PlayerSettings, SaveCommand, SaveFile, SaveFiles, WindowState};

const SETTINGS: &str = "settings.save";
const WINDOW: &str = "window.save";
/// What comes before and after a slot's name. With them, no name is one that a system keeps for itself.
const SLOT: [&str; 2] = ["slot-", ".save"];

#[derive(Clone, Debug)]
pub(crate) struct SaveFolder(pub PathBuf);

/// Any text makes a plain name, and two never make the same, also where letter case does not count.
fn file_name(file: &SaveFile) -> String {
    let SaveFile::Slot(name) = file else { return SETTINGS.to_owned() };
    let mut spelled = SLOT[0].to_owned();
    for byte in name.bytes() {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => spelled.push(byte.into()),
            _ => spelled.push_str(percent_encode_byte(byte)),
        }
    }
    spelled + SLOT[1]
}

fn file_named(name: &str) -> Option<SaveFile> {
    let slot = || percent_decode_str(name.strip_prefix(SLOT[0])?.strip_suffix(SLOT[1])?).decode_utf8().ok();
    let file = slot().map_or(SaveFile::Settings, |slot| SaveFile::Slot(slot.into()));
    (file_name(&file) == name).then_some(file)
}

/// No more of it than it takes to see that it is too large.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_SAVE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut new = AtomicWriteFile::open(path)?;
    new.write_all(content)?;
    new.commit()
}

impl SaveFolder {
    /// The game's own, in the user's data folder.
    pub(crate) fn of(settings: &Settings) -> Option<Self> {
        Some(Self(directories::BaseDirs::new()?.data_dir().join("spindle").join("saves").join(settings.save_folder())))
    }

    /// A folder that is not there yet is empty.
    pub(crate) fn read(&self) -> io::Result<SaveFiles> {
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(SaveFiles::new()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        let file = |entry: fs::DirEntry| {
            let (file, path) = (file_named(entry.file_name().to_str()?)?, entry.path());
            let bytes = path.is_file().then(|| read(&path).ok()).flatten();
            Some((file, bytes.unwrap_or_default().into()))
        };
        Ok(entries.into_iter().filter_map(file).collect())
    }

    pub(crate) fn path(&self, file: &SaveFile) -> PathBuf {
        self.0.join(file_name(file))
    }

    /// Afterwards the file is as it was or as it should be, whatever has failed.
    pub(crate) fn carry_out(&self, SaveCommand { file, content }: &SaveCommand) -> io::Result<()> {
        let path = self.path(file);
        let Some(content) = content else {
            return fs::remove_file(path)
                .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) });
        };
        fs::create_dir_all(&self.0)?;
        // A run writes over no damaged slot, but a player must be able to change their settings again.
        let is_usable = || read(&path).is_ok_and(|bytes| saves::from_bytes::<PlayerSettings>(&bytes).is_ok());
        if *file == SaveFile::Settings && path.exists() && !is_usable() {
            fs::rename(&path, path.with_extension("damaged"))?;
        }
        write(&path, content)
    }

    pub(crate) fn window(&self) -> Option<WindowState> {
        let state: WindowState = saves::from_bytes(&read(&self.0.join(WINDOW)).ok()?).ok()?;
        Some(state).filter(|it| !it.size.contains(&0))
    }

    /// Where that fails, the window opens next time as it did this time.
    pub(crate) fn remember_window(&self, state: WindowState) {
        fs::create_dir_all(&self.0).and_then(|()| write(&self.0.join(WINDOW), &saves::to_bytes(&state))).ok();
    }
}
