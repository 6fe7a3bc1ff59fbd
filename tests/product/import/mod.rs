//! `spindle import`, on files that the tests write.

mod again;
mod aseprite;
mod csv;
mod ldtk;
mod media;
mod tiled;

use std::collections::BTreeMap;
use std::fs;

use image::RgbaImage;
use serde_json::Value as Json;
use spindle_formats::text::Kind;
use spindle_formats::{Documents, Value};
use spindle_project::Project;
use walkdir::WalkDir;

use crate::folder::{Folder, Outcome, program};

/// Where outside files lie, from the project folder.
const OUTSIDE: &str = "../the ärt";

impl Folder {
    fn outside(&self, file: &str, content: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{OUTSIDE}/{file}"), content);
        self
    }

    fn import_with(&self, file: &str, flags: &[&str]) -> Outcome {
        let file = self.path(&format!("{OUTSIDE}/{file}"));
        Outcome::of(program().arg("import").arg(file).arg("--into").arg(self.path("")).args(flags))
    }

    /// Imports a file, which says all of `said` and leaves a project without errors. Gives what `--json` prints.
    #[track_caller]
    fn imports(&self, file: &str, content: impl AsRef<[u8]>, said: &[&str]) -> Json {
        let outcome = self.outside(file, content).import_with(file, &["--json"]).ends(0, said);
        self.spindle("check", &[]).ends(0, &[]);
        serde_json::from_str(&outcome.stdout).unwrap()
    }

    /// The import fails, says all of `said`, and leaves every file and folder as it was.
    #[track_caller]
    fn refuses(&self, file: &str, content: impl AsRef<[u8]>, said: &[&str]) {
        let before = self.contents();
        assert_eq!(self.outside(file, content).import_with(file, &["--json"]).ends(1, said).stdout, "");
        assert!(self.contents() == before, "the project has changed");
    }

    fn contents(&self) -> BTreeMap<std::path::PathBuf, Option<Vec<u8>>> {
        WalkDir::new(self.path(""))
            .into_iter()
            .flatten()
            .map(|it| (it.path().to_owned(), fs::read(it.path()).ok()))
            .collect()
    }

    fn documents(&self) -> Documents {
        Project::open(&self.path("")).unwrap().documents().clone()
    }

    /// What a file has at a path of keys and ids, as TOML. Empty if it has nothing there.
    #[track_caller]
    fn at(&self, file: &str, path: &str) -> String {
        let whole = Value::Table(Kind::of(file).unwrap().table(&self.documents(), file).expect(file));
        let step = |value: Value, key: &str| match value {
            Value::List(items) => items.into_iter().find(|it| it.as_table().unwrap()["id"].as_text() == Some(key)),
            value => value.as_table()?.get(key).cloned(),
        };
        path.split_terminator('.')
            .try_fold(whole, step)
            .map(|value| value.to_toml().replace('"', "'"))
            .unwrap_or_default()
    }

    #[track_caller]
    fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{old} is not in {text}");
        self.write(file, text.replacen(old, new, 1));
    }

    fn picture(&self, file: &str) -> RgbaImage {
        image::load_from_memory(&fs::read(self.path(file)).unwrap()).unwrap().into_rgba8()
    }

    fn pixels(&self, file: &str) -> Vec<[u8; 4]> {
        self.picture(file).pixels().map(|pixel| pixel.0).collect()
    }
}
