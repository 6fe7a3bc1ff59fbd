//! An open project, and all that the panels share about it: what is open, what is selected, and whether it is playing.
//!
//! Panels change the project only through [`Session::edit`], which names the undo step and compiles the result.

mod advance;
mod audition;
mod debugging;
mod editing;
mod files;
mod help;
mod log;
mod navigation;
mod objects;
mod play;
mod recovery;
mod stage;
mod versions;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use spindle_formats::documents::ObjectValues;
use spindle_formats::nodes::Library;
use spindle_formats::saves::SaveFiles;
use spindle_formats::schema::Property;
use spindle_formats::{Datum, Diagnostic, Documents};
use spindle_graph_compiler::{NodePorts, Options, ports};
use spindle_project::Project;
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::keys;
use spindle_project::edits::machines::Address;
use spindle_project::edits::values::Subject;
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
}
