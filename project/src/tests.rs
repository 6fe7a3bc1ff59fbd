//! A project through its life: opened, edited, undone and saved.

use std::fs;
use std::sync::Arc;

use spindle_formats::{Documents, Value};
use tempfile::TempDir;

use crate::{Error, Project};

const FILE: &str = "a.object.toml";
const TEXT: &str = "# Mine\nid = 'a'\nz = 0 # depth\n";

fn open(files: &[(&str, &str)]) -> (TempDir, Project) {
    let folder = TempDir::new().unwrap();
    for (file, text) in [("spindle.toml", "format = 1")].iter().chain(files) {
        fs::write(folder.path().join(file), text).unwrap();
    }
    let project = Project::open(folder.path()).unwrap();
    (folder, project)
}

fn read(project: &Project, file: &str) -> String {
    fs::read_to_string(project.folder().join(file)).unwrap()
}

fn set_z(z: i64) -> impl Fn(&mut Documents) {
    move |documents| Arc::make_mut(documents.objects.get_mut(FILE).unwrap()).values.set(&["z"], Value::Int(z))
}

#[test]
fn undo_and_redo_walk_through_named_steps() {
    let (_folder, mut project) = open(&[(FILE, TEXT)]);
    let revision = project.revision();
    project.edit("Nothing", set_z(0));
    assert_eq!((project.undo_name(), project.revision()), (None, revision));
    project.edit("One", set_z(1));
    let one = project.documents().clone();
    project.edit("Two", set_z(2));
    project.undo();
    assert_eq!((project.undo_name(), project.redo_name(), project.documents()), (Some("One"), Some("Two"), &one));
    project.undo();
    assert!(!project.is_modified());
    project.redo();
    assert!(project.is_modified() && project.documents() == &one);
    let revision = project.revision();
    project.edit("Three", set_z(3));
    assert!(project.redo_name().is_none() && project.revision() > revision);
}

#[test]
fn a_gesture_is_one_step_and_none_if_it_ends_where_it_began() {
    let (_folder, mut project) = open(&[(FILE, TEXT)]);
    for (name, gesture, z) in [("First", 1, 1), ("First", 1, 2), ("Back", 2, 3), ("Back", 2, 2)] {
        project.edit_gesture(name, gesture, set_z(z));
    }
    assert_eq!(project.undo_name(), Some("First"));
    project.undo();
    assert!(project.undo_name().is_none() && !project.is_modified());
}

#[test]
fn saving_after_an_undo_gives_the_first_bytes() {
    let (_folder, mut project) = open(&[(FILE, TEXT)]);
    project.edit("Raise", set_z(5));
    project.save().unwrap();
    assert_eq!((read(&project, FILE), project.is_modified()), (TEXT.replace('0', "5"), false));
    project.edit("Delete", |documents| documents.objects.clear());
    project.save().unwrap();
    assert!(!project.folder().join(FILE).exists());
    project.undo();
    project.undo();
    project.save().unwrap();
    assert_eq!(read(&project, FILE), TEXT);
}

#[test]
fn a_moved_file_keeps_its_comments() {
    let (_folder, mut project) = open(&[(FILE, TEXT)]);
    project.edit("Move", |documents| {
        let asset = documents.objects.remove(FILE).unwrap();
        documents.objects.insert("new/b.object.toml".into(), asset);
    });
    project.save().unwrap();
    assert_eq!(read(&project, "new/b.object.toml"), TEXT);
}

#[test]
fn a_save_keeps_what_someone_else_changed_meanwhile() {
    let (folder, mut project) = open(&[(FILE, TEXT)]);
    fs::write(folder.path().join(FILE), format!("{TEXT}rotation = 9\n")).unwrap();
    project.edit("Raise", set_z(5));
    project.save().unwrap();
    assert_eq!(read(&project, FILE), TEXT.replace('0', "5") + "rotation = 9\n");
}

#[test]
fn a_file_that_cannot_be_read_is_never_overwritten() {
    let (_folder, mut project) = open(&[(FILE, TEXT), ("spindle.toml", "format = 1\nname = ")]);
    project.edit("Raise", set_z(5));
    project.edit("Name", |documents| Arc::make_mut(&mut documents.settings).name = "New".into());
    assert!(matches!(project.save(), Err(Error::Unreadable { file, .. }) if file == "spindle.toml"));
    assert_eq!([read(&project, "spindle.toml"), read(&project, FILE)], ["format = 1\nname = ", TEXT]);
    project.undo();
    project.save().unwrap();
}

#[test]
fn nothing_is_saved_where_opening_would_not_find_it() {
    for file in ["../b.object.toml", ".hidden/b.object.toml", "x//b.object.toml", "b.scene.toml", "b.txt"] {
        let folder = TempDir::new().unwrap();
        let mut project = Project::create(&folder.path().join("game")).unwrap();
        project.edit("Add", |documents| documents.objects.insert(file.into(), Arc::default()));
        assert!(matches!(project.save(), Err(Error::Misplaced(_))), "{file}");
    }
}

#[test]
fn a_problem_of_reading_goes_as_soon_as_an_edit_mends_it() {
    let (_folder, mut project) = open(&[(FILE, "id = 'a b'")]);
    assert!(project.build(&Default::default()).has_errors());
    project.edit("Mend", |documents| Arc::make_mut(documents.objects.get_mut(FILE).unwrap()).id = "a".into());
    assert_eq!(project.build(&Default::default()).problems, []);
}

#[test]
fn a_save_that_was_cut_short_is_finished_when_the_project_is_opened() {
    let names = ["a.object.toml", "b.object.toml", "c.object.toml", "d.object.toml", ".git/config"];
    let (folder, project) =
        open(&[(names[0], "id = 'a'"), (names[1], "id = 'b'"), (names[2], "id = 'c'"), (names[3], "id = 'd'")]);
    let texts = [Some("id = 'a2'"), Some("id = 'b2'"), None, Some("id = 'd2'"), Some("exit")];
    let changes = Vec::from_iter(names.into_iter().zip(texts.map(|text| text.map(str::as_bytes))));
    crate::store::journal::begin(folder.path(), &changes).unwrap();
    fs::write(folder.path().join(names[0]), "id = 'a2'").unwrap();
    fs::write(folder.path().join(names[3]), "id = 'pulled'").unwrap();

    let reopened = Project::open(project.folder()).unwrap();
    assert_eq!(Vec::from_iter(reopened.documents().objects.values().map(|it| &it.id)), ["a2", "b2", "pulled"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}

#[cfg(unix)]
#[test]
fn a_save_of_several_files_keeps_their_permissions_and_leaves_nothing_else_behind() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, mut project) = open(&[(FILE, TEXT)]);
    fs::set_permissions(folder.path().join(FILE), fs::Permissions::from_mode(0o440)).unwrap();
    project.edit("Raise", set_z(5));
    project.edit("Name", |documents| Arc::make_mut(&mut documents.settings).name = "New".into());
    project.save().unwrap();
    assert_eq!(read(&project, FILE), TEXT.replace('0', "5"));
    assert_eq!(folder.path().join(FILE).metadata().unwrap().permissions().mode() & 0o777, 0o440);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_new_order_of_fields_is_a_change_and_is_saved() {
    let (_folder, mut project) =
        open(&[("r.record.toml", "id = 'r'\n[fields]\na = { type = 'int' } # first\nb = { type = 'int' }\n")]);
    project.edit("Move", |documents| crate::edits::members::Owner::Asset("r.record.toml").raise(documents, 1));
    project.save().unwrap();
    let fields = Project::open(project.folder()).unwrap().documents().records["r.record.toml"].fields.clone();
    assert_eq!(Vec::from_iter(fields.keys()), ["b", "a"]);
    assert!(read(&project, "r.record.toml").contains("# first"));
}
