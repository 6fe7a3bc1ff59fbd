//! The editor in a real window.

use std::time::Duration;

use tempfile::TempDir;

use crate::desktop::{Desktop, Running};
use crate::folder::{Folder, program};

const SCENE: &str = "scenes/main.scene.toml";

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let pause = |_: &u32| std::thread::sleep(Duration::from_millis(50));
    assert!((0..2400).inspect(pause).any(|_| is_so()), "it has not happened in two minutes");
}

#[test]
fn an_edit_outlasts_a_kill_and_is_saved_by_the_next_editor() {
    let (folder, settings, desktop) = (Folder::empty(), TempDir::new().unwrap(), Desktop::start());
    folder.spindle("new", &[]).ends(0, &[]);
    folder.write(SCENE, "id = 'main'\n[[objects]]\nid = 'rock'\nbox = {}\n");
    let open = |keys: &str| {
        let mut command = program();
        command.env("DISPLAY", &desktop.display).env("XDG_CONFIG_HOME", settings.path());
        let editor = Running::start(command.arg("edit").arg(folder.path("")));
        let window = desktop.xdotool("search --sync --onlyvisible --name .-.Spindle");
        desktop.xdotool(&format!("windowfocus --sync {} key {keys}", window.trim()));
        editor
    };
    let unsaved = || {
        let files = std::fs::read_dir(settings.path().join("spindle/unsaved")).into_iter().flatten().flatten();
        files.filter(|it| !it.file_name().to_string_lossy().starts_with('.')).count()
    };

    let killed = open("ctrl+a ctrl+d");
    wait_until(|| unsaved() == 1);
    drop(killed);
    assert_eq!(folder.read(SCENE).matches("[[objects]]").count(), 1);

    let mut editor = open("ctrl+s");
    wait_until(|| folder.read(SCENE).matches("[[objects]]").count() == 2);
    desktop.xdotool("key ctrl+q");
    assert!(editor.0.wait().unwrap().success());
    assert_eq!(unsaved(), 0);
}
