//! A game as a folder for any static file server, and as a zip of that.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use spindle_formats::pack::Pack;
use spindle_formats::pack_file::MAGIC;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{ExportError, Exported, Progress, Target, read_player, require_replaceable};
use crate::error::Error;
use crate::store::disk;

pub(super) const PAGE: &str = "index.html";
const PACK: &str = "game.pack";
const NOTICES: &str = "licenses.txt";
const CODE: &str = "player.wasm";
/// It ends a zip, and tells an earlier export from any other.
const ZIP_COMMENT: &str = "A game made with Spindle";
const ICON_SIDE: u32 = 64;

/// The files, by name.
pub type Site = BTreeMap<String, Vec<u8>>;

pub(super) fn export(pack: &Pack, player: &Path, out: &Path, progress: Progress) -> Result<Exported, ExportError> {
    let site = site(pack, player)?;
    let out = out.canonicalize().or_else(|_| std::path::absolute(out)).map_err(Error::io("find", out))?;
    let in_the_way = || ExportError::InTheWay(out.clone());
    let (parent, name) = out.parent().zip(out.file_name().and_then(|it| it.to_str())).ok_or_else(in_the_way)?;
    let zip_name = format!("{name}.zip");
    is_replaceable(&out).then_some(()).ok_or_else(in_the_way)?;
    require_replaceable(&parent.join(&zip_name), ZIP_COMMENT.as_bytes())?;

    let zip = zip(&site, progress).map_err(Error::io("compress", &out))?;
    progress("Writing the files", 0.9);
    // The pack is first, so that even a folder which a crash has left half written is known as an export.
    let mut files = Vec::from_iter(site.iter().map(|(file, bytes)| (out.join(file), &bytes[..])));
    files.sort_by_key(|(path, _)| !path.ends_with(PACK));
    files.push((parent.join(&zip_name), &zip));
    super::staging::replace_all(parent, &files)?;
    let paths = vec![(out.clone(), site.values().map(Vec::len).sum()), (parent.join(zip_name), zip.len())];
    Ok(Exported { paths, site })
}

/// Whether a folder is missing, has only hidden files, or has an export. What else lies beside an export stays.
fn is_replaceable(folder: &Path) -> bool {
    let is_hidden = |entry: io::Result<fs::DirEntry>| entry.is_ok_and(|it| disk::is_hidden(&it.file_name()));
    let (pack, mut beginning) = (folder.join(PACK), [0; MAGIC.len()]);
    folder.symlink_metadata().is_err()
        || fs::read_dir(folder).is_ok_and(|mut entries| entries.all(is_hidden))
        || pack.is_file()
            && File::open(pack).and_then(|mut file| file.read_exact(&mut beginning)).is_ok()
            && beginning == MAGIC.as_bytes()
}

fn site(pack: &Pack, player: &Path) -> Result<Site, ExportError> {
    let mut site = Site::from([(CODE.to_owned(), read_player(Target::Web, player, &player.join(CODE))?)]);
    for entry in fs::read_dir(player).map_err(Error::io("read", player))? {
        let path = entry.map_err(Error::io("read", player))?.path();
        let name = path.file_name().filter(|name| !disk::is_hidden(name)).and_then(|name| name.to_str());
        if let Some(name) = name.filter(|&name| name != CODE && path.is_file()) {
            site.insert(name.to_owned(), fs::read(&path).map_err(Error::io("read", &path))?);
        }
    }
    if site.insert(PACK.to_owned(), pack.to_bytes()).is_some() {
        return Err(ExportError::IsAGame(player.to_owned()));
    }
    site.insert(NOTICES.to_owned(), pack.notices().into_bytes());
    let template = site.get(PAGE).and_then(|it| str::from_utf8(it).ok());
    let page = page(template.ok_or_else(|| ExportError::NotAPlayer(player.to_owned()))?, pack, &site);
    site.insert(PAGE.to_owned(), page.into_bytes());
    Ok(site)
}

fn page(template: &str, pack: &Pack, site: &Site) -> String {
    let mut png = Cursor::new(Vec::new());
    pack.icon(ICON_SIDE).inspect(|icon| icon.write_to(&mut png, image::ImageFormat::Png).expect("memory takes it"));
    let icon = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.into_inner()));
    let build = xxhash_rust::xxh3::xxh3_64(&site[PACK]) ^ xxhash_rust::xxh3::xxh3_64(&site[CODE]);
    // The name comes last, so that nothing in it is taken for a blank.
    (template.replace("{{icon}}", &icon))
        .replace("{{bytes}}", &(site[PACK].len() + site[CODE].len()).to_string())
        .replace("{{build}}", &format!("{build:016x}"))
        .replace("{{name}}", &quick_xml::escape::escape(&pack.settings.name))
}

/// All files lie at its top, with one fixed date.
fn zip(site: &Site, progress: Progress) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let (all, mut done) = (site.values().map(Vec::len).sum::<usize>(), 0);
    for (name, bytes) in site {
        zip.start_file(name.as_str(), SimpleFileOptions::DEFAULT.unix_permissions(0o644))?;
        for piece in bytes.chunks(1 << 18) {
            progress("Compressing", 0.1 + 0.8 * done as f32 / all as f32);
            zip.write_all(piece)?;
            done += piece.len();
        }
    }
    zip.set_comment(ZIP_COMMENT)?;
    Ok(zip.finish()?.into_inner())
}
