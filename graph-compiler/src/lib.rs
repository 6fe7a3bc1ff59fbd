//! Checks a project and compiles it to a game pack. Internal to Spindle.

mod animations;
mod catalog;
mod graphs;
mod input;
mod media;
mod objects;
mod symbols;
mod tiles;

use spindle_formats::documents::{SETTINGS_FILE, Settings};
use spindle_formats::nodes::Library;
use spindle_formats::pack::Pack;
use spindle_formats::{AssetKind, Diagnostic, Documents, Place, Severity, Type};

pub use graphs::{Mention, Mentioned, NodePorts, Port, converts, disassemble, language_nodes, mentions, ports};
pub use media::media_damage;

use symbols::Symbols;

/// What compiling gives.
#[derive(Debug)]
pub struct Build {
    /// Where there are errors, this holds all that has none: enough for the editor to show a scene, not to play it.
    pub pack: Pack,
    pub problems: Vec<Diagnostic>,
    /// Warnings about what works but is hardly meant, for `check` and the editor to show. There are none beside errors,
    /// which would cause false ones.
    pub lints: Vec<Diagnostic>,
}

impl Build {
    pub fn new(pack: Pack, problems: Vec<Diagnostic>, lints: Vec<Diagnostic>) -> Self {
        let build = Self { pack, problems, lints: Vec::new() };
        if build.has_errors() { build } else { Self { lints, ..build } }
    }

    /// The problems, and then the lints.
    pub fn findings(&self) -> Vec<Diagnostic> {
        [&self.problems[..], &self.lints].concat()
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Diagnostic::is_error)
    }
}

/// How to compile. None of it changes what a game does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Without it the bytecode is as lowering wrote it, which is what the optimizer is tested against.
    pub optimize: bool,
    /// Whether the pack gets the probes that a debugger needs.
    pub probes: bool,
}

impl Options {
    pub const SHIPPED: Self = Self { optimize: true, probes: false };
    pub const DEBUGGED: Self = Self { optimize: true, probes: true };
}

/// Compiles a project, and finds all its problems at once.
pub fn compile(documents: &Documents, library: &Library) -> Build {
    Compiler::default().compile(documents, library, Options::SHIPPED)
}

/// Compiles one version of a project after another. Where only nodes have changed, it compiles only the graphs.
#[derive(Default)]
pub struct Compiler(Option<Content>);

/// All of a pack that is no code.
struct Content {
    documents: Documents,
    pack: Pack,
    problems: Vec<Diagnostic>,
}

impl Compiler {
    pub fn compile(&mut self, documents: &Documents, library: &Library, options: Options) -> Build {
        let (documents, mut problems) = (&*documents.with_stock(), Vec::new());
        let symbols = Symbols::gather(documents, &mut problems);
        let mut lints = graphs::Lints::default();
        let code = graphs::compile(&symbols, library, options, &mut lints, &mut problems);
        self.0.take_if(|content| !content.serves(documents));
        let content = self.0.get_or_insert_with(|| Content::of(&symbols));
        problems.extend_from_slice(&content.problems);
        let catalog = catalog::compile(&symbols, code.program.graphs.len(), &mut problems);
        let graphs::Code { program, shared, machines, probes } = code;
        let pack = Pack { program, shared, machines, catalog, probes: probes.into(), ..content.pack.clone() };
        let mut lints = lints.finish(&symbols, &pack);
        // A mistake in a test does not keep the game from being played.
        let tests = documents.tests.iter().filter_map(|(file, test)| test.tape(file, &pack.settings.input).err());
        lints.extend(tests.flatten().map(|it| Diagnostic { severity: Severity::Warning, ..it }));
        Build::new(pack, problems, lints)
    }
}

impl Content {
    fn of(symbols: &Symbols) -> Self {
        let (documents, mut found) = (symbols.documents, Vec::new());
        let problems = &mut found;
        let (scenes, assets) = objects::compile(symbols, problems);
        let animations = animations::compile(symbols, &scenes, &assets, problems);
        let images = media::images(documents, problems);
        let sounds = media::sounds(documents, problems);
        let fonts = media::fonts(documents, problems);
        let (tile_sets, tile_maps) = tiles::compile(symbols, &images, problems);
        let settings = settings(symbols, problems);
        let groups = symbols.groups.iter().map(|&id| id.to_owned()).collect();
        let pack = Pack {
            settings,
            scenes,
            assets,
            images,
            sounds,
            fonts,
            animations,
            tile_sets,
            tile_maps,
            groups,
            ..Pack::default()
        };
        Self { documents: documents.clone(), pack, problems: found }
    }

    /// Whether these documents differ from its own only within graphs, and not in what objects know of those.
    fn serves(&self, documents: &Documents) -> bool {
        let declares_the_same = |file: &String| {
            self.documents.graphs.get(file).zip(documents.graphs.get(file)).is_some_and(|(old, new)| {
                (&old.id, old.order, old.library) == (&new.id, new.order, new.library)
                    && old.variables.iter().eq(&new.variables)
            })
        };
        documents.changed_files(&self.documents).iter().all(declares_the_same)
    }
}

/// A start scene that names nothing reads as none. It stays in the file, so that it comes back with its scene.
fn settings(symbols: &Symbols, problems: &mut Vec<Diagnostic>) -> Settings {
    let mut settings = Settings::clone(&symbols.documents.settings);
    settings.drawing_layers = settings.layers();
    settings.input = input::compile(&settings.input, problems);
    for (keys, kind, id) in [
        (["window", "icon"], AssetKind::Image, &settings.icon),
        (["text", "font"], AssetKind::Font, &settings.font),
        (["ui", "font"], AssetKind::Font, &settings.theme.font),
        (["ui", "panel_image"], AssetKind::Image, &settings.theme.panel_image),
        (["ui", "button_image"], AssetKind::Image, &settings.theme.button_image),
    ] {
        let (id, place) = (id.as_deref().unwrap_or("").into(), || Place::file(SETTINGS_FILE).key(keys[0]).key(keys[1]));
        symbols.sceneless_constant(&Type::Asset(kind), &id, place, problems);
    }
    if let Some(id) = settings.start_scene.take_if(|id| !symbols.scenes.contains_key(id.as_str())) {
        let warning = Place::file(SETTINGS_FILE).key("start_scene").warning(format!("there is no scene `{id}`"));
        problems.push(warning.suggest(&id, symbols.scenes.keys().copied()));
    }
    let images = || symbols.documents.media_of(AssetKind::Image).map(|(id, _)| id);
    for id in settings.filters.keys().filter(|id| images().all(|image| image != *id)) {
        let place = Place::file(SETTINGS_FILE).key("drawing").key("filters").key(id);
        problems.push(place.warning(format!("there is no image `{id}`")).suggest(id, images()));
    }
    settings
}
