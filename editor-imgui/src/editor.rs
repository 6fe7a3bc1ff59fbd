//! The whole editor as a function from events to frames. It needs no window.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use imgui::{BackendFlags, ConfigFlags, Context};
use sdl2::event::{Event, WindowEvent};
use spindle_player::Devices;
use spindle_project::Project;
use spindle_runtime::{Registry, Run};

use crate::backend::Backend;
use crate::gui::fonts::Fonts;
use crate::gui::images::Images;
use crate::gui::{Gui, Recording, Widget, raw, theme};
use crate::input;
use crate::session::Session;
use crate::start::{Recent, StartScreen};
use crate::workspace::{Exit, Workspace};

/// How long the pointer rests before a tooltip shows.
const TOOLTIP_DELAY: Duration = Duration::from_millis(450);
/// How many frames imgui takes to settle after an event: a popup measures itself in one, and shows in the next.
const SETTLING_FRAMES: u32 = 4;
const SCALES: [f32; 6] = [0.85, 1.0, 1.25, 1.5, 2.0, 2.5];
const SCALE_FILE: &str = "scale.txt";

/// The folders that the editor uses besides a project's.
#[derive(Clone, Debug)]
pub struct Home {
    /// Where it remembers recent projects and the layout of its panels.
    pub settings: PathBuf,
    /// Where it suggests putting a new project.
    pub projects: PathBuf,
    /// Where the players lie that games are exported with.
    pub programs: PathBuf,
}

enum Screen {
    Start(Box<StartScreen>),
    Project(Box<Workspace>),
    Quit,
}

/// A process can have one at a time, since imgui keeps its context in a global.
pub struct Editor {
    pub(crate) imgui: Context,
    /// What a game is played with.
    pub(crate) devices: Devices,
    fonts: Fonts,
    /// How many pixels a point of the fonts has.
    density: f32,
    /// How many of the window's points one of the editor's takes: an index in [`SCALES`].
    scale: usize,
    images: RefCell<Images>,
    draft: RefCell<String>,
    registry: Rc<Registry>,
    home: Home,
    screen: Screen,
    recording: Option<RefCell<Recording>>,
    /// The time and the frames since the last event.
    quiet: (Duration, u32),
}

impl Editor {
    /// An editor on its start screen.
    pub fn new(registry: Registry, home: Home) -> Self {
        let mut imgui = Context::create();
        // Without this folder the editor works all the same, and only forgets its layout.
        std::fs::create_dir_all(&home.settings).ok();
        let layout = home.settings.join("layout.ini");
        imgui.set_ini_filename(layout.to_str().is_some().then_some(layout));
        let io = imgui.io_mut();
        io.config_flags |= ConfigFlags::DOCKING_ENABLE;
        // Without this, a draw list of more than 65,535 vertices aborts the process.
        io.backend_flags |= BackendFlags::RENDERER_HAS_VTX_OFFSET;
        io.config_drag_click_to_input_text = true;
        io.config_windows_move_from_title_bar_only = true;
        // A caret that blinks would keep an idle editor drawing.
        io.config_input_text_cursor_blink = false;
        theme::apply(imgui.style_mut());
        let fonts = Fonts::bake(imgui.fonts(), 1.0);
        let scale = std::fs::read_to_string(home.settings.join(SCALE_FILE)).ok().and_then(|it| it.trim().parse().ok());
        let screen = Screen::Start(StartScreen::new(&home).into());
        Self {
            imgui,
            devices: Devices::default(),
            fonts,
            density: 1.0,
            scale: SCALES.iter().position(|&it| Some(it) == scale).unwrap_or(1),
            images: RefCell::default(),
            draft: RefCell::default(),
            registry: Rc::new(registry),
            home,
            screen,
            recording: None,
            quiet: Default::default(),
        }
    }

    pub fn open(&mut self, project: Project) {
        Recent::read(&self.home).add(project.folder());
        self.quiet = Default::default();
        // The last session is over before the next looks for unsaved work.
        self.screen = Screen::Quit;
        let session = Session::new(project, self.registry.clone(), &self.home);
        self.screen = Screen::Project(Box::new(Workspace::new(session)));
    }

    /// Makes the fonts crisp for a window whose points have this many pixels. If that has changed them, a [`Backend`]
    /// must be made anew.
    pub(crate) fn sharpen(&mut self, pixels: f32) -> bool {
        let density = (pixels * SCALES[self.scale]).clamp(0.5, 3.0);
        let differs = (density - self.density).abs() > 0.05;
        if differs {
            (self.fonts, self.density) = (Fonts::bake(self.imgui.fonts(), density), density);
            self.imgui.io_mut().font_global_scale = density.recip();
        }
        differs
    }

    /// For an idle editor: takes in what has changed in the project's folder, and wakes up if anything has.
    pub(crate) fn watch(&mut self) {
        if let Screen::Project(workspace) = &mut self.screen
            && workspace.session.watch()
        {
            self.quiet = Default::default();
        }
    }

    fn session(&self) -> Option<&Session> {
        if let Screen::Project(workspace) = &self.screen { Some(&workspace.session) } else { None }
    }

    pub fn project(&self) -> Option<&Project> {
        Some(&self.session()?.project)
    }

    /// The game that is playing.
    pub fn run(&self) -> Option<&Run> {
        Some(self.session()?.play.as_ref()?.run())
    }

    /// An address that is to be opened in the designer's browser.
    pub fn take_link(&mut self) -> Option<String> {
        if let Screen::Project(workspace) = &mut self.screen { workspace.session.link.take() } else { None }
    }

    pub fn has_quit(&self) -> bool {
        matches!(self.screen, Screen::Quit)
    }

    /// Whether another frame would look like the last one, unless an event comes first.
    pub fn is_idle(&self) -> bool {
        let (time, frames) = self.quiet;
        let is_busy = |it: &Session| it.play.is_some() || it.files.is_busy() || it.audition.is_on();
        !self.session().is_some_and(is_busy)
            && time > TOOLTIP_DELAY
            && frames > SETTLING_FRAMES
            && !raw::input_is_queued(&self.imgui)
    }

    /// From now on, keeps a list of each frame's [`Self::widgets`].
    pub fn record_widgets(&mut self) {
        self.recording = Some(RefCell::default());
    }

    pub fn widgets(&self) -> Vec<Widget> {
        self.recording.as_ref().map(|recording| recording.borrow().widgets.clone()).unwrap_or_default()
    }

    pub(crate) fn title(&self) -> String {
        let name = |project: &Project| format!("{} - Spindle", project.documents().settings.name.replace('\0', ""));
        self.project().map_or_else(|| "Spindle".to_owned(), name)
    }

    /// A release always gets through, or what was held before would stay down.
    fn keeps_from_game(&self, event: &Event) -> bool {
        let play = self.session().and_then(|session| session.play.as_ref());
        match event {
            Event::KeyDown { .. } | Event::TextInput { .. } => self.imgui.io().want_text_input,
            Event::MouseButtonDown { .. } | Event::MouseWheel { .. } => {
                !play.and_then(|play| play.shown).is_some_and(|(_, is_hovered)| is_hovered)
            }
            _ => false,
        }
    }

    pub fn handle(&mut self, event: &Event) {
        let mut event = event.clone();
        if let Event::MouseMotion { x, y, .. }
        | Event::MouseButtonDown { x, y, .. }
        | Event::MouseButtonUp { x, y, .. } = &mut event
        {
            [*x, *y] = [*x, *y].map(|it| (it as f32 / SCALES[self.scale]) as i32);
        }
        let event = &event;
        if let (Event::DropFile { filename, .. }, Screen::Project(workspace)) = (event, &mut self.screen) {
            workspace.session.files.dropped.push(filename.into());
        }
        self.quiet = Default::default();
        if !self.keeps_from_game(event) {
            self.devices.hear(event);
        }
        input::feed(self.imgui.io_mut(), event);
        let closes = matches!(event, Event::Quit { .. } | Event::Window { win_event: WindowEvent::Close, .. });
        match &mut self.screen {
            Screen::Project(workspace) if closes => workspace.leaving = Some(Exit::Quit),
            _ if closes => self.screen = Screen::Quit,
            _ => {}
        }
    }

    /// Lets `elapsed` pass and makes a frame of `size` points. With a `backend` it is drawn, and a game is heard.
    pub fn frame(&mut self, elapsed: Duration, size: [u32; 2], mut backend: Option<&mut Backend>) {
        if raw::input_is_queued(&self.imgui) || self.session().is_some_and(|session| !session.revealed.is_empty()) {
            self.quiet = Default::default();
        }
        let io = self.imgui.io_mut();
        io.display_size = size.map(|side| side.max(1) as f32 / SCALES[self.scale]);
        io.delta_time = elapsed.as_secs_f32().max(1e-6);
        if let Some(backend) = &mut backend {
            backend.begin(io);
        }
        if let Some(recording) = &self.recording {
            recording.take();
        }
        let ui = self.imgui.new_frame();
        // Tooltips begin a little early, so that they have settled when the editor goes idle.
        let pointer_rests = self.quiet.0 > TOOLTIP_DELAY / 2 && !ui.is_any_mouse_down();
        let gui = Gui {
            ui,
            fonts: &self.fonts,
            images: &self.images,
            draft: &self.draft,
            recording: self.recording.as_ref(),
            pointer_rests,
        };
        self.quiet = (self.quiet.0 + elapsed, self.quiet.1.saturating_add(1));

        let (mut opened, mut exit) = (None, None);
        match &mut self.screen {
            Screen::Start(start) => {
                self.devices.rest();
                opened = start.show(&gui);
            }
            Screen::Project(workspace) => {
                workspace.session.advance(elapsed, &mut self.devices, backend.is_some());
                exit = workspace.show(&gui, backend.as_deref_mut());
                if exit.is_none() {
                    workspace.session.tend_files(elapsed, raw::active_widget(&gui) == 0);
                }
                if workspace.moves() {
                    self.quiet = Default::default();
                }
                if workspace.growth != 0 {
                    self.scale = self
                        .scale
                        .saturating_add_signed(std::mem::take(&mut workspace.growth).into())
                        .min(SCALES.len() - 1);
                    std::fs::write(self.home.settings.join(SCALE_FILE), SCALES[self.scale].to_string()).ok();
                }
            }
            Screen::Quit => {}
        }
        let frame = self.imgui.render();
        if let Some(backend) = backend {
            backend.draw(frame, self.images.get_mut());
        }
        match (opened, exit) {
            (Some(project), _) => self.open(project),
            (_, Some(Exit::StartScreen)) => self.screen = Screen::Start(StartScreen::new(&self.home).into()),
            (_, Some(Exit::Quit)) => self.screen = Screen::Quit,
            _ => {}
        }
    }
}

impl Home {
    /// The usual folders of whoever runs the editor.
    pub(crate) fn of_user() -> Self {
        let (user, own) = (directories::UserDirs::new(), directories::ProjectDirs::from("", "", "Spindle"));
        let documents = user.as_ref().map_or(Path::new("."), |user| user.document_dir().unwrap_or(user.home_dir()));
        let settings = own.map_or_else(|| std::env::temp_dir().join("spindle"), |own| own.config_dir().to_owned());
        Self { settings, projects: documents.join("Spindle"), programs: spindle_project::export::installed_programs() }
    }
}
