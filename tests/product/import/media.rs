//! Images, sounds and fonts, and what holds for the import of any file.

use std::fs;

use image::{DynamicImage, ImageFormat, RgbImage};
use serde_json::json;
use spindle_project::Project;
use spindle_runtime::Registry;
use spindle_test_kit::outside::{BLUE, GREEN, RED, encoded, gif, png};

use super::OUTSIDE;
use crate::folder::Folder;

const FONT: &[u8] = epaint_default_fonts::HACK_REGULAR;

#[test]
fn an_image_comes_in_as_it_is_whatever_its_format_and_name() {
    let (folder, image) = (Folder::with(&[]), DynamicImage::from(RgbImage::new(3, 2)));
    for (name, bytes) in [
        ("Héro 1.PNG", encoded(image.to_luma_alpha16(), ImageFormat::Png)),
        ("a.jpg", encoded(image.clone(), ImageFormat::Jpeg)),
        ("a.webp", encoded(image.clone(), ImageFormat::WebP)),
        ("a.gif", encoded(image.to_rgba8(), ImageFormat::Gif)),
        ("misnamed.png", encoded(image, ImageFormat::Jpeg)),
    ] {
        let id = format!("images/{name}");
        let expected =
            json!({ "kind": "image", "id": id, "width": 3, "height": 2, "frames": 1, "files": [id], "notes": [] });
        assert_eq!(folder.imports(name, &bytes, &[]), expected);
        assert_eq!(fs::read(folder.path(&id)).unwrap(), bytes);
    }
    assert_eq!(folder.imports(".hidden?.png", png([1, 1], RED), &[])["id"], "images/hidden-.png");
}

#[test]
fn a_photo_is_turned_as_its_notes_say() {
    let quarter_turn = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let (folder, mut photo) = (Folder::with(&[]), encoded(RgbImage::new(3, 2), ImageFormat::Jpeg));
    photo.splice(2..2, *quarter_turn);
    assert_eq!(folder.imports("photo.jpeg", photo, &[])["id"], "images/photo.png");
    assert_eq!(folder.picture("images/photo.png").dimensions(), (2, 3));
}

#[test]
fn an_animated_image_becomes_an_object_that_shows_each_frame_for_its_time() {
    let folder = Folder::with(&[
        ("spindle.toml", "format = 1\nwindow.size = [2, 1]"),
        ("a.scene.toml", "id = 'a'\n[[objects]]\nid = 'it'\nasset = 'fire'\nposition = [1, 0.5]"),
    ]);
    assert_eq!(folder.imports("Fire.gif", gif(&[(RED, 50), (GREEN, 200), (BLUE, 0)]), &[])["frames"], 3);
    assert_eq!(
        folder.at("animations/fire.animation.toml", "clip"),
        "{ frames = [0, 1, 2], durations = [0.05, 0.2, 0.1] }"
    );
    let shot = folder.path("../shot.png");
    for (ticks, color) in [("2", RED), ("14", GREEN), ("16", BLUE), ("22", RED)] {
        folder.spindle("run", &["--headless", "--ticks", ticks, "--screenshot", shot.to_str().unwrap()]).ends(0, &[]);
        assert_eq!(folder.pixels("../shot.png"), [color; 2], "after {ticks} ticks");
    }
}

#[test]
fn sounds_are_measured_and_fonts_can_be_named() {
    let folder =
        Folder::with(&[("a.variables.toml", "id = 'a'\nvariables.f = { type = 'font', value = 'fonts/Hack.TTF' }")]);
    let mut wav = std::io::Cursor::new(Vec::new());
    let spec =
        hound::WavSpec { channels: 2, sample_rate: 8000, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut writer = hound::WavWriter::new(&mut wav, spec).unwrap();
    (0..4000).for_each(|sample: i16| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    let sound = folder.imports("Boom.WAV", wav.get_ref(), &[]);
    let measured = ["kind", "id", "seconds", "channels", "sample_rate"].map(|key| &sound[key]);
    assert_eq!(json!(measured), json!(["sound", "sounds/Boom.WAV", 0.25, 2, 8000]));
    for ending in ["ogg", "mp3", "flac"] {
        let tone = fs::read(format!("{}/formats/src/sound/tone.{ending}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(folder.imports(&format!("tone.{ending}"), tone, &[])["channels"].as_u64() > Some(0));
    }
    folder.refuses("cut.wav", &wav.get_ref()[..1000], &["cut.wav: this sound is damaged"]);

    folder.spindle("check", &[]).ends(0, &["there is no font `fonts/Hack.TTF`"]);
    assert_eq!(folder.imports("Hack.TTF", FONT, &[])["kind"], "font");
    assert!(!folder.spindle("check", &[]).stderr.contains("no font"));
}

#[test]
fn a_damaged_or_unknown_file_is_named_with_its_cause() {
    let (folder, whole) = (Folder::with(&[]), png([64, 64], RED));
    folder.refuses(
        "cut.png",
        &whole[..whole.len() - 20],
        &["error: ", "cut.png: this is no PNG, JPEG, WebP or GIF image"],
    );
    let photo = encoded(RgbImage::from_fn(64, 64, |x, y| [x as u8, (x * y) as u8, 0].into()), ImageFormat::Jpeg);
    folder.refuses("cut.jpg", &photo[..photo.len() - 200], &["cut.jpg: this image is damaged: it is cut short"]);
    folder.refuses("empty.gif", "", &["empty.gif: this is no PNG"]);
    folder.refuses("cut.otf", &FONT[..FONT.len() / 2], &["cut.otf: this font is damaged"]);
    folder.refuses("text.ttf", "no font at all", &["text.ttf: this is no TrueType or OpenType font"]);
    folder.refuses("art.psd", "8BPS", &["art.psd: files with this ending cannot be imported", "Aseprite"]);
    folder.import_with("gone.png", &[]).ends(1, &["gone.png: this file cannot be read"]);
    Folder::empty().import_with("a.png", &[]).ends(2, &["is no Spindle project"]);
}

#[test]
fn what_is_past_a_limit_is_refused_by_its_header() {
    let folder = Folder::with(&[]);
    folder.imports("widest.png", png([8192, 1], RED), &[]);
    folder.refuses("wider.png", &png([8193, 1], RED)[..60], &["wider.png: this image is 8193 × 1 pixels"]);
    fs::File::create(folder.path(&format!("{OUTSIDE}/long.wav"))).unwrap().set_len((512 << 20) + 1).unwrap();
    folder.import_with("long.wav", &[]).ends(1, &["long.wav", "512 MiB at most"]);
}

#[test]
fn a_file_that_cannot_be_written_takes_the_others_back() {
    let folder = Folder::with(&[("objects", "a file where a folder is needed")]);
    folder.refuses("fire.gif", gif(&[(RED, 50), (GREEN, 50)]), &["cannot write", "fire.object.toml"]);
}

#[test]
fn an_import_is_one_undo_step() {
    let folder = Folder::with(&[]);
    folder.outside("fire.gif", gif(&[(RED, 50), (GREEN, 50)]));
    let (mut project, library) =
        (Project::open(&folder.path("")).unwrap(), spindle_project::library(&Registry::default()));
    let outcome = project.import(&folder.path(&format!("{OUTSIDE}/fire.gif")), None, &library).unwrap();
    assert_eq!((outcome.changed.len(), project.undo_name()), (4, Some("Import fire.gif")));
    project.undo();
    assert!(!project.is_modified());
}

#[test]
fn a_file_of_the_project_itself_is_used_where_it_lies() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.imports("../my gäme/art/own.png", png([1, 1], RED), &[])["id"], "art/own.png");
    assert_eq!(folder.documents().changed_files(&Default::default()), ["art/own.png", "spindle.toml"]);
}
