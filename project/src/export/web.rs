//! A game as a folder for any static file server, and as a zip of that.
//!
//! All but the page lies in a *build*, a folder that is named after its content. So replacing the page switches from one
//! export to the next in one step, and no browser mixes files that it has cached with new ones.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use spindle_formats::pack::Pack;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{ExportError, Exported, Progress, Target, read_player, require_replaceable};
use crate::error::Error;
use crate::store::{disk, staging};

pub(super) const PAGE: &str = "index.html";
/// Before the 16 hexadecimal digits in the name of a build.
const BUILD: &str = "spindle-";
const PACK: &str = "game.pack";
const NOTICES: &str = "licenses.txt";
const CODE: &str = "player.wasm";
/// It ends a zip, and tells an earlier export from any other.
const ZIP_COMMENT: &str = "A game made with Spindle";
const ICON_SIDE: u32 = 64;

/// The files, by their paths.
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
    let mut files = Vec::from_iter(site.iter().map(|(file, bytes)| (out.join(file), Some(&bytes[..]))));
    files.push((parent.join(&zip_name), Some(&zip)));
    files.sort_by_key(|(path, _)| *path == out.join(PAGE));
    staging::replace_all(parent, &files)?;
    // One that cannot be removed does no harm, and the next export tries again.
    for old in builds(&out).filter(|build| files.iter().all(|(path, _)| !path.starts_with(build))) {
        fs::remove_dir_all(old).ok();
    }
    let paths = vec![(out.clone(), site.values().map(Vec::len).sum()), (parent.join(zip_name), zip.len())];
    Ok(Exported { paths, site })
}

/// Whether a folder is missing, has only hidden files, or has an export. What else lies beside an export stays.
fn is_replaceable(folder: &Path) -> bool {
    let is_hidden = |entry: io::Result<fs::DirEntry>| entry.is_ok_and(|it| disk::is_hidden(&it.file_name()));
    folder.symlink_metadata().is_err()
        || fs::read_dir(folder).is_ok_and(|mut entries| entries.all(is_hidden))
        || builds(folder).next().is_some()
}

fn builds(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_build = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let hash = name.to_str().and_then(|it| it.strip_prefix(BUILD)).unwrap_or_default();
        hash.len() == 16
            && hash.bytes().all(|it| it.is_ascii_hexdigit())
            && entry.file_type().is_ok_and(|it| it.is_dir())
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_build).map(|entry| entry.path())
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
    let template = site.remove(PAGE).and_then(|it| String::from_utf8(it).ok());
    let template = template.ok_or_else(|| ExportError::NotAPlayer(player.to_owned()))?;
    let build = format!("{BUILD}{:016x}", site.values().fold(0, |hash, bytes| xxh3_64_with_seed(bytes, hash)));
    let page = page(&template, pack, &build, site[PACK].len() + site[CODE].len());
    let built = site.into_iter().map(|(name, bytes)| (format!("{build}/{name}"), bytes));
    Ok(built.chain([(PAGE.to_owned(), page.into_bytes())]).collect())
}

/// `bytes` is what its loading bar counts.
fn page(template: &str, pack: &Pack, build: &str, bytes: usize) -> String {
    let mut png = Cursor::new(Vec::new());
    pack.icon(ICON_SIDE).inspect(|icon| icon.write_to(&mut png, image::ImageFormat::Png).expect("memory takes it"));
    let icon = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.into_inner()));
    // The name comes last, so that nothing in it is taken for a blank.
    (template.replace("{{icon}}", &icon))
        .replace("{{bytes}}", &bytes.to_string())
        .replace("{{build}}", build)
        .replace("{{name}}", &quick_xml::escape::escape(&pack.settings.name))
}

/// The page lies at its top. All files have one fixed date.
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
