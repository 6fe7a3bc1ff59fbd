//! The Export dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use imgui::{Key, ProgressBar};
use spindle_formats::documents::slug;
use spindle_project::export::{self, Exported, Preview, Site, Target};
use spindle_project::versions::{Id, VersionError, Versions};

use crate::forms::choice_row;
use crate::gui::fonts::Icon;
use crate::gui::{Gui, theme};
use crate::session::{Session, Tone};

const TARGETS: [(Target, &str, &str); 2] = [
    (Target::Native, "This kind of computer", "One program, which players start without installing anything."),
    (Target::Web, "The web", "A folder for any web server, and a zip of it as itch.io takes it."),
];

#[derive(Default)]
pub(crate) struct Exporter {
    is_open: bool,
    release: Option<Id>,
    /// An index in [`TARGETS`].
    target: usize,
    /// Where each target goes.
    paths: [String; 2],
    job: Option<Job>,
    /// What the last export has written, or why it has not.
    outcome: Option<Result<String, String>>,
    /// A web export that is not served yet.
    unserved: Option<Site>,
    preview: Option<Preview>,
}

struct Job {
    thread: JoinHandle<Result<Exported, VersionError>>,
    news: Receiver<(&'static str, f32)>,
    progress: (&'static str, f32),
}

impl Exporter {
    pub(crate) fn is_working(&self) -> bool {
        self.job.is_some()
    }

    pub(crate) fn show(&mut self, gui: &Gui, session: &mut Session) {
        if let Some(release) = session.to_export.take() {
            if self.release != release || self.paths[0].is_empty() {
                self.paths = usual_paths(session, release);
            }
            (self.is_open, self.release, self.outcome) = (true, release, None);
        }
        self.follow_job();
        if self.is_open {
            self.is_open = gui.dialog("Export the game", 640.0, || self.form(gui, session)).is_none();
        }
    }

    /// Gives something when it is closed.
    fn form(&mut self, gui: &Gui, session: &mut Session) -> Option<()> {
        let _disabled = gui.begin_disabled(self.is_working());
        self.release.inspect(|id| gui.paragraph("Release", theme::LABEL, &format!("The game as it was in {id}.")));
        let (target, label, about) = TARGETS[self.target];
        if let Some(chosen) = choice_row(gui, "For", "", label, &TARGETS.map(|it| it.1)) {
            (self.target, self.outcome) = (chosen, None);
        }
        gui.label(if target == Target::Web { "To the folder" } else { "To the file" }, theme::LABEL, "");
        gui.text_field("Path", &mut self.paths[self.target], "", gui.room());
        gui.hint(about);
        match (&self.job, &self.outcome) {
            (Some(Job { progress: (doing, share), .. }), _) => ProgressBar::new(*share).overlay_text(doing).build(gui),
            (_, Some(Ok(written))) => {
                gui.paragraph("Written", theme::SCENE, written);
                (target == Target::Web).then(|| self.offer_preview(gui, session));
            }
            (_, Some(Err(error))) => gui.paragraph("Error", theme::ERROR, error),
            _ => {}
        }
        gui.spacing();
        let exports = gui.colored_action(theme::PRIMARY, None, "Export", 128.0) || gui.enter_pressed();
        gui.same_line();
        let closes = gui.action(None, "Close", 128.0) || gui.is_key_pressed(Key::Escape);
        if exports && !self.is_working() {
            self.job = self.start(session);
            self.outcome = session.notice.take_if(|(tone, _)| *tone == Tone::Error).map(|(_, why)| Err(why));
        }
        (closes && !self.is_working()).then_some(())
    }

    fn start(&self, session: &mut Session) -> Option<Job> {
        let (target, folder) = (TARGETS[self.target].0, session.project.folder().to_owned());
        let (out, player) = (PathBuf::from(self.paths[self.target].trim()), target.player_in(&session.programs));
        session.notice = None;
        if !out.is_absolute() {
            session.say(Tone::Error, "Give the whole path, from the top of the disk.");
            return None;
        }
        // A release keeps its native game.
        let source = match (self.release, target) {
            (Some(release), Target::Native) => Err(release),
            (release, _) => Ok(session.pack_to_ship(release)?),
        };
        let (tell, news) = mpsc::channel();
        let thread = thread::spawn(move || {
            let progress = &mut |doing, share| _ = tell.send((doing, share));
            match source {
                Ok(pack) => Ok(export::export(&pack, target, &player, &out, progress)?),
                Err(release) => Versions::of(&folder)?.export(release, &out, progress),
            }
        });
        Some(Job { thread, news, progress: ("", 0.0) })
    }

    fn follow_job(&mut self) {
        self.job.iter_mut().for_each(|job| job.progress = job.news.try_iter().last().unwrap_or(job.progress));
        let Some(job) = self.job.take_if(|job| job.thread.is_finished()) else { return };
        let exported = job.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.outcome = Some(exported.as_ref().map(Exported::to_string).map_err(|it| format!("Not exported: {it}")));
        match (exported.ok().map(|it| it.site).filter(|_| TARGETS[self.target].0 == Target::Web), &self.preview) {
            (Some(site), Some(preview)) => preview.show(site),
            (site, _) => self.unserved = site,
        }
    }

    fn offer_preview(&mut self, gui: &Gui, session: &mut Session) {
        let Some(url) = self.preview.as_ref().map(Preview::url) else {
            let serves = gui.action(Some(Icon::Play), "Serve a preview", 0.0);
            match self.unserved.take_if(|_| serves).map(Preview::start) {
                Some(Err(cause)) => self.outcome = Some(Err(format!("The page cannot be served: {cause}"))),
                started => self.preview = started.and_then(Result::ok),
            }
            return;
        };
        if gui.action(Some(Icon::Open), "Open in the browser", 0.0) {
            session.link = Some(url.clone());
        }
        gui.same_line();
        gui.align_text_to_frame_padding();
        gui.paragraph("Address", theme::TEXT, &url);
        gui.hint("Only this computer can reach it, for as long as the project is open.");
    }
}

/// They lie beside the project, where neither a snapshot nor git takes them for a part of it.
fn usual_paths(session: &Session, release: Option<Id>) -> [String; 2] {
    let project = session.project.folder().canonicalize().unwrap_or_default();
    let mut folder = project.file_name().unwrap_or_default().to_owned();
    folder.push(" exports");
    let folder = project.parent().unwrap_or(Path::new("")).join(folder);
    let name = slug(&session.compiled.documents.settings.name);
    let name = name + &release.map_or(String::new(), |id| format!("-{}", id.number()));
    [std::env::consts::EXE_SUFFIX, "-web"]
        .map(|ending| folder.join(name.clone() + ending).to_string_lossy().into_owned())
}
