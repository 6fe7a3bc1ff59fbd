//! Draws the images and synthesizes the sounds of the sample game, into `games/firefly`.
//!
//! Run it with `cargo run --example firefly-media`. The same code gives the same files.

mod canvas;
mod palette;
mod scenery;
mod sounds;
mod sprites;

use std::error::Error;
use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let game = Path::new(env!("CARGO_MANIFEST_DIR")).join("games/firefly");
    let [images, audio] = ["images", "sounds"].map(|folder| game.join(folder));
    fs::create_dir_all(&images)?;
    fs::create_dir_all(&audio)?;
    for (name, canvas) in sprites::all().into_iter().chain(scenery::all()) {
        canvas.save(&images.join(name).with_extension("png"))?;
    }
    for (name, track) in sounds::all() {
        track.save(&audio.join(name).with_extension("wav"))?;
    }
    Ok(())
}
