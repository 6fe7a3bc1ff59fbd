//! Playing a game twice at once, with batching and without, so that every test also checks that batching never shows.
//! The second run can be hot-swapped back and forth between two builds, which must not show either.

use spindle_formats::Datum;
use spindle_formats::input::MouseButton;
use spindle_formats::saves::SaveFiles;
use spindle_formats::schema::Property;
use spindle_runtime::{Game, InputEvent, Key, ObjectView, Options, Output, Run};

use crate::sketch::describe;

const TICKS_PER_SWAP: u32 = 5;

pub struct Play {
    /// The batched run.
    pub run: Run,
    scalar: Run,
    /// The build that the scalar run is swapped to next.
    spare: Option<Game>,
    minds_problems: bool,
    ticks: u32,
    input: Vec<InputEvent>,
    said: Said,
}

#[derive(Debug, Default, PartialEq)]
struct Said {
    lines: Vec<String>,
    notes: Vec<String>,
    problems: Vec<String>,
}

impl Said {
    fn by(run: &mut Run) -> Self {
        let mut said = Self::default();
        for output in run.output() {
            if let Output::Log(line) = output {
                said.lines.push(line.into());
            } else if let Output::Note(note) = output {
                said.notes.push(note.into());
            } else if let Output::Problem(problem) = output {
                said.problems.push(describe(problem));
            }
        }
        said
    }
}

impl Play {
    pub fn new(game: &Game) -> Self {
        Self::with_saves(game, &SaveFiles::new())
    }

    pub fn with_saves(game: &Game, saves: &SaveFiles) -> Self {
        let start = |batch| {
            Run::start(game, &Options { batch, saves: saves.clone(), ..Options::default() }).expect("there is a scene")
        };
        let mut play = Self {
            run: start(true),
            scalar: start(false),
            spare: None,
            minds_problems: true,
            ticks: 0,
            input: Vec::new(),
            said: Said::default(),
        };
        play.compare();
        play
    }

    /// `twin` is another build of the same project.
    pub fn swapping_with(self, twin: Game) -> Self {
        Self { spare: Some(twin), ..self }
    }

    /// For graphs with reads whose values nothing needs. Only a build with probes makes those, and may warn of them.
    pub fn ignoring_problems(self) -> Self {
        Self { minds_problems: false, ..self }
    }

    fn compare(&mut self) {
        let [said, mut by_scalar] = [&mut self.run, &mut self.scalar].map(Said::by);
        if !self.minds_problems {
            by_scalar.problems.clone_from(&said.problems);
        }
        assert_eq!(said, by_scalar, "batching shows in tick {}", self.run.ticks());
        assert_eq!(self.run.state_hash(), self.scalar.state_hash(), "batching shows in tick {}", self.run.ticks());
        self.said.lines.extend(said.lines);
        self.said.notes.extend(said.notes);
        self.said.problems.extend(said.problems);
    }

    /// Runs some ticks, and gives all that was logged since the last call.
    pub fn ticks(&mut self, count: u32) -> Vec<String> {
        for _ in 0..count {
            // After a swap, a node warns anew and a faulted event runs again.
            let swaps = self.ticks % TICKS_PER_SWAP == 1 && self.said.problems.is_empty();
            if let Some(spare) = self.spare.as_mut().filter(|_| swaps) {
                let game = std::mem::replace(spare, self.scalar.game().clone());
                self.scalar.hot_swap(&game);
            }
            self.ticks += 1;
            let input = std::mem::take(&mut self.input);
            self.run.tick(&input);
            self.scalar.tick(&input);
            self.compare();
        }
        std::mem::take(&mut self.said.lines)
    }

    /// Presses or releases a key before the next tick.
    pub fn key(&mut self, name: &str, down: bool) -> &mut Self {
        self.input(InputEvent::Key { key: Key::named(name).expect("there is such a key"), down })
    }

    /// Presses a key and lets it go before the next tick.
    pub fn tap(&mut self, name: &str) -> &mut Self {
        self.key(name, true).key(name, false)
    }

    /// Moves the mouse to a point of the screen before the next tick.
    pub fn point(&mut self, position: [f32; 2]) -> &mut Self {
        self.input(InputEvent::MouseMoved { position })
    }

    pub fn click(&mut self, position: [f32; 2]) -> &mut Self {
        let left = |down| InputEvent::Mouse { button: MouseButton::LEFT, down };
        self.point(position).input(left(true)).input(left(false))
    }

    pub fn input(&mut self, event: InputEvent) -> &mut Self {
        self.input.push(event);
        self
    }

    /// The run's warnings and faults so far, a line each: `warning in file, node: message`.
    pub fn problems(&self) -> &[String] {
        &self.said.problems
    }

    /// Carries out what the run has asked to be written or deleted since the last call.
    pub fn keep_saves(&mut self, files: &mut SaveFiles) {
        let settings = self.run.settings_command();
        self.run.slot_commands().chain(settings).for_each(|command| command.apply(files));
    }

    pub fn notes(&self) -> &[String] {
        &self.said.notes
    }

    /// The names of all objects, in world order.
    pub fn names(&self) -> Vec<&str> {
        self.objects().map(|object| object.name()).collect()
    }

    /// The first object of this name.
    pub fn object(&self, name: &str) -> ObjectView<'_> {
        self.objects().find(|object| object.name() == name).unwrap_or_else(|| panic!("there is no object `{name}`"))
    }

    pub fn get(&self, name: &str, property: Property) -> Datum<'_> {
        self.object(name).get(property).expect("the object has that component")
    }

    fn objects(&self) -> impl Iterator<Item = ObjectView<'_>> {
        self.run.objects().filter_map(|key| self.run.object(key))
    }
}
