//! An open project: its documents as they are edited, and as they lie on disk.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spindle_formats::documents::{Scene, Settings};
use spindle_formats::nodes::Library;
use spindle_formats::text::Report;
use spindle_formats::{Diagnostic, Documents};
use spindle_graph_compiler::{Build, Compiler, Options};

use crate::error::Error;
use crate::history::History;
use crate::store::{Formatted, Store, disk};
use crate::templates::Template;

pub struct Project {
    pub(crate) store: Store,
    history: History,
    compiler: RefCell<Compiler>,
}

impl Project {
    /// Makes a project with one empty start scene, named after its folder. That may hold hidden files, such as git's.
    pub fn create(folder: &Path) -> Result<Self, Error> {
        let scene = Scene { id: "main".to_owned(), ..Scene::default() };
        let settings = Arc::new(Settings { start_scene: Some(scene.id.clone()), ..Settings::default() });
        let scenes = [("scenes/main.scene.toml".to_owned(), Arc::new(scene))].into();
        Self::create_with(folder, Documents { settings, scenes, ..Documents::default() })
    }

    /// Like [`Self::create`], with a small game in place of the empty scene.
    pub fn create_from(folder: &Path, template: Template) -> Result<Self, Error> {
        Self::create_with(folder, template.documents())
    }

    fn create_with(folder: &Path, mut documents: Documents) -> Result<Self, Error> {
        let mut store = Store::create(folder)?;
        let whole_path = folder.canonicalize().map_err(Error::io("find", folder))?;
        let settings = Arc::make_mut(&mut documents.settings);
        settings.name = whole_path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        settings.saves_folder = Some(crate::edits::fresh_id(&settings.name, |_| false));
        store.save(&documents)?;
        let project = Self::of(store);
        project.prepare_for_git().map(|()| project)
    }

    /// Fails only if the folder is no project, or one of a newer format. Broken files are problems of [`Self::build`].
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Store::open(folder).map(Self::of)
    }

    pub(crate) fn of(store: Store) -> Self {
        Self { history: History::new(store.saved().clone()), store, compiler: RefCell::default() }
    }

    /// Writes a file that is no asset into the project's folder, and gives its whole path.
    pub fn write_beside(&self, file: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let path = self.folder().join(file);
        if !disk::is_inside(self.folder(), file) {
            return Err(Error::Link(path));
        }
        disk::write(self.folder(), file, bytes).map(|()| path)
    }

    pub fn folder(&self) -> &Path {
        self.store.folder()
    }

    pub fn documents(&self) -> &Documents {
        self.history.now()
    }

    /// Changes with every edit, undo and redo, and differs from that of any other project.
    pub fn revision(&self) -> u64 {
        self.history.revision()
    }

    /// Changes the documents as one named undo step, or as none if they stay the same.
    pub fn edit<R>(&mut self, name: &str, change: impl FnOnce(&mut Documents) -> R) -> R {
        self.history.edit(name, None, change)
    }

    /// Like [`Self::edit`], but joins the last step if the same `gesture` made it: a drag is one step.
    pub fn edit_gesture<R>(&mut self, name: &str, gesture: u64, change: impl FnOnce(&mut Documents) -> R) -> R {
        self.history.edit(name, Some(gesture), change)
    }

    pub fn undo(&mut self) {
        self.history.undo();
    }

    pub fn redo(&mut self) {
        self.history.redo();
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.history.undo_name()
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.history.redo_name()
    }

    pub fn is_modified(&self) -> bool {
        !self.documents().changed_files(self.store.saved()).is_empty()
    }

    /// Writes what has changed. Each file is replaced whole, and if one cannot be, the others are put back.
    pub fn save(&mut self) -> Result<(), Error> {
        self.store.save(self.history.now())
    }

    /// Rewrites the files in canonical form. What they say stays the same.
    pub fn format(&mut self) -> Result<Formatted, Error> {
        self.store.format()
    }

    /// Compiles the project. The problems of reading its files come first.
    pub fn build(&self, library: &Library) -> Build {
        self.build_with(library, Options::SHIPPED)
    }

    pub fn build_with(&self, library: &Library, options: Options) -> Build {
        let Build { pack, problems: compiled, lints } =
            self.compiler.borrow_mut().compile(self.documents(), library, options);
        let mut problems = self.store.problems(self.documents());
        // What could not be read stands in the documents as a default, which the compiler may object to once more.
        let read: HashSet<_> = problems.iter().map(|it| (it.place.file.clone(), it.place.path.clone())).collect();
        let is_new = |it: &Diagnostic| !read.contains(&(it.place.file.clone(), it.place.path.clone()));
        problems.extend(compiled.into_iter().filter(is_new));
        Build::new(pack, problems, lints)
    }

    /// Finds the lines of problems, in the files that have no unsaved changes.
    pub fn report(&self) -> Report<'_> {
        let changed: HashSet<_> = self.documents().changed_files(self.store.saved()).into_iter().collect();
        Report::new(move |file| self.store.text(file).filter(|_| !changed.contains(file)))
    }

    /// The problems as a terminal shows them.
    pub fn render(&self, problems: &[Diagnostic], color: bool) -> String {
        let mut report = self.report();
        problems.iter().map(|problem| report.render(problem, color)).collect()
    }
}
