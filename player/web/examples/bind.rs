//! Writes the module that a page loads, its JavaScript glue and the types of that: `bind BUILT FOLDER`.
//!
//! The module is the unpacker. One custom section of it holds the player, packed, and another the player's mark.

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use spindle_formats::shipped::PLAYER_MARK;
use wasm_encoder::{CustomSection, Section};

fn bind(built: &Path, name: &str, folder: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(built).out_name(name).remove_name_section(true).remove_producers_section(true);
    bindgen.web(true)?.typescript(true).generate(folder)?;
    Ok(fs::read(folder.join(format!("{name}_bg.wasm")))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [built, folder] = arguments.try_into().map_err(|_| "Usage: bind BUILT FOLDER")?;
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    let mut packer = XzWriter::new(Vec::new(), options)?;
    packer.write_all(&bind(&built.join("spindle_web_player.wasm"), "player", &folder)?)?;

    let mut module = bind(&built.join("spindle_unpacker.wasm"), "unpacker", &folder)?;
    for (name, data) in [("mark", PLAYER_MARK.into()), ("player", packer.finish()?)] {
        CustomSection { name: name.into(), data: data.into() }.append_to(&mut module);
    }
    Ok(fs::write(folder.join("player.wasm"), module)?)
}
