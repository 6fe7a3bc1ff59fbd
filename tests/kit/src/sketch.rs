//! A project in memory.

use std::sync::Arc;

use spindle_formats::documents::{Enumeration, FieldSet, Graph, SharedVariables};
use spindle_formats::nodes::Library;
use spindle_formats::text::Kind;
use spindle_formats::{Diagnostic, Documents};
use spindle_graph_compiler::{Build, Compiler, Options, compile, disassemble, language_nodes};
use spindle_runtime::{Game, Registry};

use crate::Play;
use crate::script::{self, SHARED};

#[derive(Clone)]
pub struct Sketch {
    pub documents: Documents,
    registry: Registry,
    library: Library,
}

impl Default for Sketch {
    fn default() -> Self {
        Self::new()
    }
}

/// A problem on one line: `error in file, node.port: message (help)`.
pub(crate) fn describe(problem: &Diagnostic) -> String {
    let Diagnostic { message, help, place, .. } = problem;
    let severity = if problem.is_error() { "error" } else { "warning" };
    let node = place.node().map(|node| format!(", {node}")).unwrap_or_default();
    let port = place.port().map(|port| format!(".{port}")).unwrap_or_default();
    let help = help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    format!("{severity} in {}{node}{port}: {message}{help}", place.file)
}

/// The TOML of entries that are written as `id: toml`, each under the header for its id.
fn entries(entries: &[impl AsRef<str>], header: impl Fn(&str) -> String) -> String {
    let entries = entries.iter().map(|entry| entry.as_ref().split_once(':').unwrap_or((entry.as_ref(), "")));
    entries.map(|(id, keys)| format!("{}\n{}\n", header(id), keys.replace(';', "\n"))).collect()
}

impl Sketch {
    pub fn new() -> Self {
        let registry = Registry::default();
        let library = language_nodes().into_iter().chain(registry.specs()).collect();
        Self { documents: Documents::default(), registry, library }
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    /// Adds a document from its TOML.
    pub fn file(&mut self, path: &str, toml: &str) -> &mut Self {
        let kind = Kind::of(path).unwrap_or_else(|| panic!("{path} is no document"));
        let problems = kind.read(path, toml, &mut self.documents).unwrap_or_else(|_| panic!("no TOML:\n{toml}"));
        assert_eq!(problems.iter().map(describe).collect::<Vec<_>>(), [""; 0]);
        self
    }

    /// Sets all of `spindle.toml` but the format and the start scene. Here and below, `;` begins a new line.
    pub fn settings(&mut self, toml: &str) -> &mut Self {
        let start_scene = self.documents.settings.start_scene.clone();
        self.file("spindle.toml", &format!("format = 1\n{}", toml.replace(';', "\n")));
        Arc::make_mut(&mut self.documents.settings).start_scene = start_scene;
        self
    }

    /// Declares the shared variables `game`, as a script declares a graph's.
    pub fn shared(&mut self, script: &str) -> &mut Self {
        let Graph { id, variables, .. } = script::graph(&self.library, SHARED, script);
        let document = SharedVariables { id, name: None, variables };
        self.documents.variables.insert(format!("{SHARED}.variables.toml"), Arc::new(document));
        self
    }

    /// Adds a record, whose fields are declared as a script declares variables.
    pub fn record(&mut self, id: &str, script: &str) -> &mut Self {
        self.documents.records.insert(format!("{id}.record.toml"), self.fields(id, script));
        self
    }

    /// Adds a message, whose fields are declared as a script declares variables.
    pub fn message(&mut self, id: &str, script: &str) -> &mut Self {
        self.documents.messages.insert(format!("{id}.message.toml"), self.fields(id, script));
        self
    }

    fn fields(&self, id: &str, script: &str) -> Arc<FieldSet> {
        Arc::new(FieldSet { id: id.into(), name: None, fields: script::graph(&self.library, id, script).variables })
    }

    pub fn enumeration(&mut self, id: &str, values: &[&str]) -> &mut Self {
        let values = values.iter().map(|&it| it.into()).collect();
        let document = Enumeration { id: id.into(), values, ..Enumeration::default() };
        self.documents.enums.insert(format!("{id}.enum.toml"), Arc::new(document));
        self
    }

    /// Adds a table with rows that are written as `id: toml`.
    pub fn table(&mut self, id: &str, record: &str, rows: &[impl AsRef<str>]) -> &mut Self {
        let rows = entries(rows, |id| format!("[rows.{id}]"));
        self.file(&format!("{id}.table.toml"), &format!("id = {id:?}\nrecord = {record:?}\n{rows}"))
    }

    /// Adds a graph, and gives it for changes that a script cannot spell.
    pub fn graph(&mut self, id: &str, script: &str) -> &mut Graph {
        let graph = Arc::new(script::graph(&self.library, id, script));
        let slot = self.documents.graphs.entry(format!("{id}.graph.toml")).or_default();
        *slot = graph;
        Arc::make_mut(slot)
    }

    /// Adds a global machine, or for `graph.id` a local one to a graph that has been added.
    pub fn machine(&mut self, name: &str, toml: &str) -> &mut Self {
        let (graph, id) = name.split_once('.').map_or((None, name), |(graph, id)| (Some(graph), id));
        let file = format!("{name}.machine.toml");
        self.file(&file, &format!("id = {id:?}\n{}", toml.replace(';', "\n")));
        if let Some(graph) = graph {
            let machine = self.documents.machines.remove(&file).expect("it has just been read").machine.clone();
            let graph = self.documents.graphs.get_mut(&format!("{graph}.graph.toml")).expect("there is such a graph");
            Arc::make_mut(graph).machines.insert(id.into(), machine);
        }
        self
    }

    pub fn asset(&mut self, id: &str, toml: &str) -> &mut Self {
        self.file(&format!("{id}.object.toml"), &format!("id = {id:?}\n{}", toml.replace(';', "\n")))
    }

    /// Adds a scene with objects that are written as `id: toml`. The first scene is the start scene.
    pub fn scene(&mut self, id: &str, objects: &[impl AsRef<str>]) -> &mut Self {
        let toml = format!("id = {id:?}\n{}", entries(objects, |id| format!("[[objects]]\nid = {id:?}")));
        Arc::make_mut(&mut self.documents.settings).start_scene.get_or_insert_with(|| id.into());
        self.file(&format!("{id}.scene.toml"), &toml)
    }

    pub fn media(&mut self, path: &str, bytes: &[u8]) -> &mut Self {
        self.documents.media.insert(path.into(), bytes.into());
        self
    }

    pub fn build(&self) -> Build {
        compile(&self.documents, &self.library)
    }

    /// What the compiler finds, a line each: `error in file, node.port: message (help)`.
    pub fn problems(&self) -> Vec<String> {
        self.build().problems.iter().map(describe).collect()
    }

    /// What `check` warns of besides, likewise.
    pub fn lints(&self) -> Vec<String> {
        self.build().lints.iter().map(describe).collect()
    }

    /// The project must have no errors.
    pub fn game(&self) -> Game {
        let build = self.build();
        assert!(!build.has_errors(), "{:#?}", build.problems.iter().map(describe).collect::<Vec<_>>());
        Game::load(build.pack, &self.registry).expect("what the compiler makes can be loaded")
    }

    /// With probes. Given an `earlier` game, it is one that a run of that can go on with.
    pub fn debugged(&self, earlier: Option<&Game>) -> Game {
        let build = Compiler::default().compile(&self.documents, &self.library, Options::DEBUGGED);
        assert!(!build.has_errors(), "{:#?}", build.problems.iter().map(describe).collect::<Vec<_>>());
        match earlier {
            Some(earlier) => earlier.successor(build.pack, &self.registry).expect("only code has changed"),
            None => Game::load(build.pack, &self.registry).expect("what the compiler makes can be loaded"),
        }
    }

    pub fn play(&self) -> Play {
        let game = self.game();
        Play::new(&game).swapping_with(self.debugged(Some(&game)))
    }

    /// A graph's instructions, without their numbers and nodes.
    pub fn bytecode(&self, graph: &str) -> Vec<String> {
        let listing = disassemble(&self.game().pack().program, graph).expect("there is such a graph");
        let instructions = listing.lines().filter_map(|line| line.rsplit_once(" ; "));
        instructions.map(|(code, _)| code.split_whitespace().skip(1).collect::<Vec<_>>().join(" ")).collect()
    }
}
