//! Deflates the two large files that every exported game carries.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, io};

use flate2::Compression;
use flate2::bufread::DeflateEncoder;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    for (name, bytes) in [("notices", &include_bytes!("notices.txt")[..]), ("font", epaint_default_fonts::UBUNTU_LIGHT)]
    {
        io::copy(&mut DeflateEncoder::new(bytes, Compression::best()), &mut fs::File::create(folder.join(name))?)?;
    }
    Ok(())
}
