//! The flags of `spindle run` and of an exported game. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use spindle_formats::drawing::AfterQuit;
use spindle_formats::pack::Pack;

use crate::save_folder::SaveFolder;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct PlayOptions {
    /// No window, no audio device, no waiting: ticks run as fast as they can
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many whole ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Begin in this scene, rather than in the start scene
    #[arg(long, value_name = "ID")]
    pub scene: Option<String>,
    /// The random seed [default: 0 when headless, else a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Write the last frame, also when headless
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Write the mixer's output, in step with the ticks
    #[arg(long, value_name = "FILE.wav")]
    pub audio_out: Option<PathBuf>,
    /// Write the number of ticks and objects, the state's hash and the ticks' times
    #[arg(long, value_name = "FILE.json")]
    pub stats: Option<PathBuf>,
    /// Keep saved games and settings here [default: nowhere when headless, else in the user's data folder]
    #[arg(long, value_name = "DIR")]
    pub saves: Option<PathBuf>,
    /// Write the run's input, to replay it or to open it in the editor
    #[arg(long, value_name = "FILE.recording")]
    pub record: Option<PathBuf>,
    /// Play a recording, to its end unless --ticks says otherwise. No saved game is read or written
    #[arg(long, value_name = "FILE.recording", conflicts_with_all = ["scene", "seed", "saves"])]
    pub replay: Option<PathBuf>,
    /// Run one instance at a time; the results are the same
    #[arg(long)]
    pub no_batch: bool,
    /// An exported game remembers its window, and records every run in case it crashes
    #[arg(skip)]
    pub(super) is_exported: bool,
}

impl PlayOptions {
    pub(super) fn save_folder(&self, pack: &Pack) -> Option<SaveFolder> {
        let own = || SaveFolder::of(&pack.settings).filter(|_| !self.headless);
        self.saves.clone().map(SaveFolder).or_else(own).filter(|_| self.replay.is_none())
    }

    /// A flag that limits the run or keeps something of it is about one run.
    pub(super) fn offers_again(&self, pack: &Pack) -> bool {
        let files = [&self.screenshot, &self.audio_out, &self.stats, &self.record, &self.replay];
        pack.settings.after_quit == AfterQuit::PlayAgain && self.ticks.is_none() && files.iter().all(|it| it.is_none())
    }
}
