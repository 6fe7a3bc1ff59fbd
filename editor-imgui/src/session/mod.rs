//! An open project, and all that the panels share about it: what is open, what is selected, and whether it is playing.
//!
//! Panels change the project only through [`Session::edit`], which names the undo step and compiles the result.

mod advance;
mod audition;
mod debugging;
mod files;
mod help;
mod log;
mod objects;
mod play;
mod recovery;
mod stage;
mod versions;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use spindle_formats::diagnostic::Step;
use spindle_formats::documents::ObjectValues;
use spindle_formats::nodes::Library;
use spindle_formats::saves::SaveFiles;
use spindle_formats::schema::Property;
use spindle_formats::stock;
use spindle_formats::{Datum, Diagnostic, Documents, Place, Value};
use spindle_graph_compiler::{NodePorts, Options, ports};
use spindle_project::Project;
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::machines::Address;
use spindle_project::edits::nodes::{self, Slot};
use spindle_project::edits::uses::{self, Loss};
use spindle_project::edits::values::{Subject, expand, listed_at};
use spindle_project::edits::{Refusal, keys};
use spindle_project::versions::Id;
use spindle_runtime::debug::{Change, Past};
use spindle_runtime::{ObjectKey, Registry};

pub(crate) use debugging::has_behavior;
pub(crate) use files::WATCH;
pub(crate) use help::Topic;
pub(crate) use log::{Line, Log, Tone};
pub(crate) use play::{Offer, Play, Start};
pub(crate) use stage::{Preview, Stage};

use crate::commands::Command;
use crate::drag::Dragged;
use crate::editor::Home;
use crate::editors::Part;
use crate::manual::Manual;
use crate::outline::Outline;
use crate::panels::Panel;

pub(crate) type Ports = HashMap<String, NodePorts>;

pub(crate) const DEBUGGED: Options = Options::DEBUGGED;

/// What a file is to be chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Import,
    Recording,
}

/// What the inspector shows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Selection {
    Project,
    /// The scene, graph or shared variables in this file.
    Asset(String),
    Object(Subject),
    /// A group of the open scene.
    Group(String),
    /// An object of the running game.
    Live(ObjectKey),
    /// A group of the running scene.
    LiveGroup(String),
}

pub(crate) struct Session {
    pub project: Project,
    /// While a release plays in its place: which one, and the designer's own project.
    set_aside: Option<(Id, Project)>,
    /// Where the players lie.
    pub programs: PathBuf,
    pub registry: Rc<Registry>,
    pub library: Rc<Library>,
    pub compiled: Rc<Compiled>,
    /// The file of the scene or container that the hierarchy and the Scene tab show.
    tree: Option<String>,
    pub outline: Rc<Outline>,
    preview: Option<Preview>,
    /// The file of the graph on the canvas.
    graph: Option<String>,
    ports: Option<Rc<Ports>>,
    /// The selected nodes of that graph.
    pub nodes: BTreeSet<String>,
    pub selection: Selection,
    /// All selected objects, for as long as the first of them is the `selection`.
    several: Vec<Subject>,
    /// The objects that the Scene tab leaves out, and those that a click there passes through.
    pub hidden: HashSet<Subject>,
    pub locked: HashSet<Subject>,
    /// What the Asset tab shows.
    pub edited: Option<Address>,
    pub part: Option<Part>,
    /// The file that [`Self::written`] was last asked for, and the answer.
    written: Option<(String, Rc<ObjectValues>)>,
    /// A command for the panel that has the selection.
    pub on_selection: Option<Command>,
    pub dragged: Option<Dragged>,
    pub wanted: Option<Wanted>,
    /// Asks for the Export dialog: of a release, or of the project as it is.
    pub to_export: Option<Option<Id>>,
    pub topic: Option<Topic>,
    manual: Manual,
    /// An address for the designer's browser.
    pub link: Option<String>,
    pub files: files::Files,
    pub audition: audition::Audition,
    pub play: Option<Play>,
    pub debugging: debugging::Debugging,
    pub last_run: Option<Past>,
    /// What the game has saved in earlier Plays. It lies in memory, apart from a player's real saves.
    saves: SaveFiles,
    pub log: Log,
    /// What the status bar says, until the next click or key.
    pub notice: Option<(Tone, String)>,
    /// The panels to bring to the front, one in each frame.
    pub revealed: VecDeque<Panel>,
    /// A node for the canvas to move to.
    pub reveal_node: Option<String>,
    /// The same for all edits of one drag, or of one stay in a text field.
    pub gesture: u64,
}

/// One revision of the project. A panel can hold it while it edits the next.
#[derive(Default)]
pub(crate) struct Compiled {
    pub revision: u64,
    /// The project's, and the stock ones that it uses.
    pub documents: Documents,
    pub problems: Vec<Diagnostic>,
    /// The problems, as the console shows them.
    pub lines: Vec<Line>,
    pub is_modified: bool,
}

impl Session {
    pub(crate) fn new(project: Project, registry: Rc<Registry>, home: &Home) -> Self {
        let mut session = Self {
            tree: assets::start_scene(project.documents()).map(|scene| scene.file.to_owned()),
            files: files::Files::new(&home.settings, project.folder()),
            project,
            set_aside: None,
            programs: home.programs.clone(),
            library: Rc::new(spindle_project::library(&registry)),
            registry,
            compiled: Rc::default(),
            outline: Rc::default(),
            preview: None,
            graph: None,
            ports: None,
            nodes: BTreeSet::new(),
            selection: Selection::Project,
            several: Vec::new(),
            hidden: HashSet::new(),
            locked: HashSet::new(),
            edited: None,
            part: None,
            written: None,
            on_selection: None,
            dragged: None,
            wanted: None,
            to_export: None,
            topic: None,
            manual: Manual::default(),
            link: None,
            audition: Default::default(),
            play: None,
            debugging: Default::default(),
            last_run: None,
            saves: SaveFiles::new(),
            log: Log::default(),
            notice: None,
            revealed: [Panel::Scene].into(),
            reveal_node: None,
            gesture: 0,
        };
        session.recover();
        session.compile();
        session
    }

    pub(crate) fn tree(&self) -> Option<String> {
        self.tree.clone()
    }

    /// The name of the running scene, or else of the open scene or container.
    pub(crate) fn tree_title(&self) -> String {
        let documents = &self.compiled.documents;
        let shown = match &self.play {
            Some(play) => assets::with_id(documents, Kind::Scene, play.run().scene()),
            None => self.tree.as_ref().and_then(|file| assets::in_file(documents, file)),
        };
        shown.map_or("", |asset| asset.label()).to_owned()
    }

    pub(crate) fn graph(&self) -> Option<String> {
        self.graph.clone()
    }

    /// What the Scene tab shows: the running game, or else the open scene as it is stored.
    pub(crate) fn stage(&mut self) -> Option<Stage<'_>> {
        let running = self.play.as_mut().map(|play| Stage { run: play.debugger.run(), picture: &mut play.picture });
        running.or(self.preview.as_mut().map(Preview::stage))
    }

    /// Sets a property of an object of the [stage](Self::stage).
    pub(crate) fn set_on_stage(&mut self, object: ObjectKey, property: Property, value: Datum) {
        match &self.play {
            None => self.preview.iter_mut().for_each(|it| it.run.set_property(object, property, value)),
            Some(play) if play.run().object(object).and_then(|it| it.get(property)) == Some(value) => {}
            Some(_) => self.change(Change::Property { object, property, value: value.to_constant() }),
        }
    }

    pub(crate) fn reveal(&mut self, panel: Panel) {
        self.revealed.retain(|it| it.dock() != panel.dock());
        self.revealed.push_back(panel);
    }

    /// Whether the game is being played by hand, so that the keys are its own.
    pub(crate) fn game_has_keys(&self) -> bool {
        self.play.as_ref().is_some_and(|play| !play.is_paused && !play.is_in_the_past())
    }

    /// The ports of the open graph's nodes.
    pub(crate) fn ports(&mut self) -> Rc<Ports> {
        let documents = &self.compiled.documents;
        let find = || self.graph.iter().flat_map(|file| ports(documents, &self.library, &documents.graphs[file].id));
        self.ports.get_or_insert_with(|| Rc::new(find().collect())).clone()
    }

    /// All that a file says.
    pub(crate) fn written(&mut self, file: &str) -> Rc<ObjectValues> {
        self.written.take_if(|(known, _)| known != file);
        self.written
            .get_or_insert_with(|| (file.to_owned(), Rc::new(keys::of(&self.compiled.documents, file))))
            .1
            .clone()
    }

    pub(crate) fn say(&mut self, tone: Tone, text: impl ToString) {
        self.notice = Some((tone, text.to_string()));
    }

    /// Whether other things than code can be changed, which they cannot while the game plays. If not, the status bar says so.
    pub(crate) fn may_edit(&mut self) -> bool {
        if self.play.is_some() {
            self.say(
                Tone::Warning,
                "Only graphs and their data can be edited while the game plays. Press Esc to stop.",
            );
        }
        self.play.is_none()
    }

    /// Changes the project as one named undo step.
    pub(crate) fn edit<R>(&mut self, name: &str, change: impl FnOnce(&mut Documents) -> R) -> Option<R> {
        let (before, mut after) = (self.project.documents(), self.project.documents().clone());
        let result = change(&mut after);
        let is_code = || !before.with_code_of(&after).changed_files(before).is_empty();
        if self.release().is_some() && !after.changed_files(before).is_empty() {
            self.refuse_in_release();
            return None;
        } else if self.play.is_some() && !is_code() && !after.changed_files(before).is_empty() && !self.may_edit() {
            return None;
        }
        self.project.edit_gesture(name, self.gesture, |documents| *documents = after);
        let is_on_stock = matches!(&self.selection, Selection::Asset(file) if stock::is_stock(file));
        if is_on_stock && self.project.revision() == self.compiled.revision {
            self.say(Tone::Warning, "A stock behavior stays as it is. To change it, copy it into the project.");
        }
        self.follow_project();
        Some(result)
    }

    /// Like [`Self::edit`], for an operation that may refuse. The status bar gives its reason.
    pub(crate) fn attempt<R>(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Documents) -> Result<R, Refusal>,
    ) -> Option<R> {
        self.edit(name, change)?.map_err(|refusal| self.say(Tone::Warning, refusal)).ok()
    }

    /// Like [`Self::attempt`], and selects the object that it gives.
    pub(crate) fn add_object(&mut self, name: &str, add: impl FnOnce(&mut Documents) -> Result<Subject, Refusal>) {
        if let Some(subject) = self.attempt(name, add) {
            self.select(vec![subject]);
        }
    }

    /// Like [`Self::edit`], for a change of a declaration. What no longer fits that is removed, and the status bar says so.
    pub(crate) fn redeclare(&mut self, name: &str, change: impl FnOnce(&mut Documents)) {
        let library = self.library.clone();
        let loss = self.edit(name, |documents| {
            let before = documents.clone();
            change(documents);
            uses::mend(documents, &before, &library)
        });
        if let Some(loss) = loss.filter(|loss| *loss != Loss::default()) {
            self.say(Tone::Warning, format!("This has removed {loss} that no longer fitted. Undo brings all back."));
        }
    }

    pub(crate) fn move_asset(&mut self, file: &str, folder: &str) {
        let was_open = [&self.tree, &self.graph].iter().any(|it| it.as_deref() == Some(file));
        let moved = self.attempt("Move asset", |documents| assets::move_to(documents, file, folder));
        moved.filter(|_| was_open).inspect(|file| self.open(file));
    }

    pub(crate) fn write_on_node(&mut self, file: &str, node: &str, slot: &Slot, value: Option<Value>) {
        let library = self.library.clone();
        self.edit(&format!("Set {}", slot.name()), |documents| {
            nodes::set(documents, &library, file, node, slot, value)
        });
    }

    /// Says whether all went well.
    pub(crate) fn save(&mut self) -> bool {
        // A save must not go over what someone else has changed without the designer's word.
        if self.refuse_in_release() || self.watch() && self.files.clash.is_some() {
            return false;
        }
        let saved = self.project.save();
        match &saved {
            Ok(()) => self.say(Tone::Note, "Saved."),
            Err(error) => self.say(Tone::Error, format!("Could not save: {error}")),
        }
        self.play.iter_mut().filter(|_| saved.is_ok()).for_each(|play| play.before = self.project.documents().clone());
        // The problems of a file that has been written anew are no longer the ones that it was read with.
        self.compile();
        saved.is_ok()
    }

    /// Brings all that is derived from the documents up to date.
    pub(crate) fn follow_project(&mut self) {
        if self.project.revision() != self.compiled.revision {
            self.compile();
        }
    }

    fn compile(&mut self) {
        let documents = self.project.documents().with_stock().into_owned();
        self.graph.take_if(|file| !documents.graphs.contains_key(file));
        self.nodes.retain(|id| self.graph.as_ref().is_some_and(|file| documents.graphs[file].nodes.contains_key(id)));
        self.tree.take_if(|file| !documents.scenes.contains_key(file) && !documents.containers.contains_key(file));
        self.tree = self.tree.take().or_else(|| documents.scenes.keys().next().cloned());
        self.outline = Rc::new(self.tree.as_ref().map(|file| Outline::of_file(&documents, file)).unwrap_or_default());
        (self.ports, self.written) = (None, None);

        let build =
            self.project.build_with(&self.library, if self.play.is_some() { DEBUGGED } else { Options::SHIPPED });
        let mut problems = build.findings();
        let shown = self.tree.as_ref().and_then(|file| assets::in_file(&documents, file));
        if let Some(play) = &mut self.play {
            let has_errors = build.has_errors();
            problems.extend(play.live.follow(self.project.documents(), build, &self.library, &self.registry));
            play.debugger.offer(play.live.game().clone());
            has_errors.then(|| self.say(Tone::Warning, "The game goes on with the last graphs that had no errors."));
        } else {
            self.preview = shown.and_then(|asset| {
                let preview = Preview::new(build.pack, &self.registry, asset);
                preview.map_err(|error| self.say(Tone::Error, format!("Cannot show the scene: {error}"))).ok()
            });
        }
        let (revision, is_modified) = (self.project.revision(), self.project.is_modified());
        let lines = problems.iter().map(Line::from).collect();
        self.compiled = Rc::new(Compiled { revision, documents, problems, lines, is_modified });
        self.hide_in_preview();
    }

    /// Selects an asset, and shows it in its tab if it has one.
    pub(crate) fn open(&mut self, file: &str) {
        let Some(asset) = assets::in_file(&self.compiled.documents, file) else { return };
        let kind = asset.kind;
        self.several.clear();
        self.selection = match kind {
            Kind::Object | Kind::Container => Selection::Object(Subject::new(file, asset.id)),
            _ => Selection::Asset(file.to_owned()),
        };
        let is_new = |open: &mut Option<String>| open.replace(file.to_owned()).as_deref() != Some(file);
        match kind {
            Kind::Scene | Kind::Container => {
                self.reveal(Panel::Scene);
                if is_new(&mut self.tree) {
                    self.compile();
                }
            }
            Kind::Graph => {
                self.reveal(Panel::Graph);
                if is_new(&mut self.graph) {
                    self.nodes.clear();
                    self.ports = None;
                }
            }
            Kind::Machine | Kind::Animation | Kind::Table | Kind::TileSet => {
                self.part = None;
                self.edited = Some(Address { file: file.to_owned(), local: None });
                self.reveal(Panel::Asset);
            }
            _ => {}
        }
    }

    /// Shows where a function of a graph begins.
    pub(crate) fn go_to_function(&mut self, file: &str, id: &str) {
        let nodes = self.compiled.documents.graphs.get(file).into_iter().flat_map(|graph| &graph.nodes);
        let mut begins =
            nodes.filter(|(_, it)| it.kind == "on_call" && it.settings.get("function") == Some(&id.into()));
        self.go_to(&begins.next().map_or(Place::file(file), |(node, _)| Place::file(file).key("nodes").key(node)));
    }

    /// Shows the node or the object that a problem is about.
    pub(crate) fn go_to(&mut self, place: &Place) {
        self.selection = Selection::Project;
        self.open(&place.file);
        if let Some(node) = place.node() {
            self.nodes = BTreeSet::from([node.to_owned()]);
            self.reveal_node = Some(node.to_owned());
        } else if let [Step::Key(_), Step::Index(listed), ..] = place.path[..]
            && let Some(tree) = expand(self.project.documents(), &place.file)
            && let Some((_, id)) =
                tree.objects.keys().enumerate().find(|(at, _)| listed_at(&tree, &place.file, *at) == Some(listed))
        {
            self.selection = Selection::Object(Subject::new(&place.file, id));
        }
    }
}
