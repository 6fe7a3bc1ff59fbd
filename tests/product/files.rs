//! Which files a project is made of, and what `check` says about those that are wrong.

use std::io::Cursor;

use crate::folder::Folder;

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::GrayImage::from_fn(width, height, |x, y| [(x * 31 + y * y) as u8].into());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn the_problems_of_all_files_come_at_once_each_with_its_line() {
    let folder = Folder::with(&[
        ("spindle.toml", "format = 1\n[window]\nsise = [10, 10]"),
        ("broken.graph.toml", "id = 'broken'\n[nodes.a"),
        ("deep/down/a.scene.toml", "id = 'a'\n\n[[objects]]\nid = 'x'\nposition = 3\n\n[[objects]]\nid = 'x'"),
    ]);
    let said =
        ["spindle.toml:3:1", "did you mean `size`?", "broken.graph.toml:2", "deep/down/a.scene.toml:5:1", ":8:1"];
    assert_eq!(folder.spindle("check", &[]).ends(1, &said).lines(), ["Found 4 errors."]);
}

#[test]
fn a_file_that_cannot_be_read_is_named_once_more_below_what_follows_from_it() {
    let folder = Folder::with(&[
        ("spindle.toml", "format = 1"),
        ("hero.object.toml", "id = 'hero'\n[box"),
        ("a.scene.toml", "id = 'a'\n[[objects]]\nid = 'x'\nasset = 'hero'"),
    ]);
    folder.spindle("check", &[]).ends(1, &["a.scene.toml:4", "note: hero.object.toml cannot be read"]);
}

#[test]
fn endings_count_in_any_case_and_hidden_files_not_at_all() {
    let folder = Folder::with(&[
        ("spindle.toml", "format = 1\nstart_scene = 'a'"),
        ("A.Scene.TOML", "\u{feff}id = 'a'\r\n[[objects]]\r\nid = 'x'\r\nsprite.image = 'art/Hero 1.PNG'\r\n"),
        (".trash/a.scene.toml", "id = 'a'"),
        ("._a.scene.toml", "\0"),
        ("a.scene.toml.bak", "id = 'a'"),
    ]);
    folder.write("art/Hero 1.PNG", png(2, 2));
    assert_eq!(folder.spindle("check", &[]).ends(0, &[]).stderr, "");
}

#[test]
fn an_ending_that_is_nearly_right_is_pointed_out() {
    let folder = Folder::with(&[("a.secne.toml", "id = 'a'"), ("Cargo.toml", ""), ("my.notes.toml", "")]);
    let outcome = folder.spindle("check", &[]).ends(0, &["a.secne.toml", "did you mean the ending `.scene.toml`?"]);
    assert_eq!(outcome.lines(), ["Found 1 warning."]);
}

#[test]
fn a_stray_copy_names_both_files() {
    let folder = Folder::with(&[("a.object.toml", "id = 'a'"), ("copy.container.toml", "id = 'a'")]);
    folder.spindle("check", &[]).ends(1, &["the id `a` is taken by a.object.toml", "copy.container.toml:1:1"]);
}

#[test]
fn text_that_is_not_utf_8_is_named_with_its_line() {
    let folder = Folder::with(&[]);
    folder.write("a.scene.toml", b"id = 'a'\nname = 'caf\xe9'\n");
    folder.spindle("check", &[]).ends(1, &["error: a.scene.toml: line 2 is not UTF-8"]);
}

#[test]
fn a_newer_format_is_refused_and_not_touched() {
    let folder = Folder::with(&[("spindle.toml", "format=2")]);
    for command in ["check", "fmt"] {
        folder.spindle(command, &[]).ends(1, &["error", "spindle.toml", "format 2"]);
    }
    assert_eq!(folder.read("spindle.toml"), "format=2");
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let folder = Folder::with(&[]);
    std::fs::File::create(folder.path("a.scene.toml")).unwrap().set_len((128 << 20) + 1).unwrap();
    folder.spindle("check", &[]).ends(1, &["a.scene.toml", "128 MiB at most"]);
}

#[cfg(unix)]
#[test]
fn links_are_not_followed() {
    let (folder, outside) = (Folder::with(&[]), Folder::with(&[("a.scene.toml", "outside = ")]));
    std::os::unix::fs::symlink(outside.path("a.scene.toml"), folder.path("a.scene.toml")).unwrap();
    std::os::unix::fs::symlink(outside.path(""), folder.path("more")).unwrap();
    let outcome = folder.spindle("check", &[]).ends(1, &["a.scene.toml: this is a link", "warning: more:"]);
    assert!(!outcome.stderr.contains("outside"));
}

#[test]
fn a_missing_image_is_a_warning() {
    let folder = Folder::with(&[("a.object.toml", "id = 'a'\nsprite = { image = 'hreo.png' }")]);
    folder.write("hero.png", png(1, 1));
    folder.spindle("check", &[]).ends(0, &["warning", "a.object.toml:2:12", "did you mean `hero.png`?"]);
}

#[test]
fn a_damaged_or_oversized_image_is_an_error_that_names_it() {
    let (folder, whole) = (Folder::with(&[]), png(64, 64));
    folder.write("text.png", "no image");
    folder.write("cut.png", &whole[..whole.len() / 2]);
    folder.write("widest.png", png(8192, 1));
    folder.write("wider.png", png(8193, 1));
    let outcome = folder.spindle("check", &[]).ends(1, &["text.png: ", "cut.png: ", "wider.png: this image is 8193"]);
    assert_eq!(outcome.lines(), ["Found 3 errors."]);
}
