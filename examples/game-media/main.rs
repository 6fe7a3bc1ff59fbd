//! Draws the images and synthesizes the sounds of the sample games, into `games` or into the folder that is given.
//!
//! Run it with `cargo run --example game-media`. The same code gives the same files.

mod acorns;
mod canvas;
mod firefly;
mod lamplighter;
mod palette;
mod sprites;
mod synth;
mod wood;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let root = std::env::args_os().nth(1).map_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("games"), PathBuf::from);
    for (game, images, sounds) in [
        ("acorns", acorns::images(), acorns::sounds()),
        ("firefly", firefly::images(), firefly::sounds()),
        ("lamplighter", lamplighter::images(), lamplighter::sounds()),
    ] {
        let [image_folder, sound_folder] = ["images", "sounds"].map(|folder| root.join(game).join(folder));
        fs::create_dir_all(&image_folder)?;
        fs::create_dir_all(&sound_folder)?;
        for (name, canvas) in images {
            canvas.save(&image_folder.join(name).with_extension("png"))?;
        }
        for (name, track) in sounds.into_iter().chain(synth::menu_sounds()) {
            track.save(&sound_folder.join(name).with_extension("wav"))?;
        }
    }
    Ok(())
}
