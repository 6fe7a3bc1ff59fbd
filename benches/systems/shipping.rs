//! How large exported games are, and how long it takes to export and to start one.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use flate2::write::GzEncoder;
use spindle_project::Project;
use spindle_project::export::Target;
use tempfile::TempDir;

use crate::timing::{best_of, seconds};

const SPINDLE: &str = env!("CARGO_BIN_EXE_spindle");

fn time(command: &mut Command) -> f64 {
    best_of(5, || [seconds(|| assert!(command.stdout(Stdio::null()).status().expect("it starts").success()))])[0]
}

fn export(project: &Path, target: &str, out: &Path) -> f64 {
    time(Command::new(SPINDLE).arg("export").arg(project).args(["--target", target, "--out"]).arg(out))
}

fn gzipped(file: &Path) -> usize {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(&fs::read(file).expect("it is a file")).and_then(|()| encoder.finish()).expect("it fits").len()
}

pub(crate) fn run() {
    let folder = TempDir::new().expect("there is a folder for temporary files");
    let [empty, game, site] = ["empty", "game", "site"].map(|name| folder.path().join(name));
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("games/firefly");
    Project::create(&empty).expect("the folder is new");
    println!("| what | |\n|---|---|");
    println!("| exporting Firefly | {:.0} ms |", export(&sample, "native", &game) * 1e3);
    let megabytes = || fs::metadata(&game).expect("it is there").len() as f64 / 1e6;
    export(&empty, "native", &game);
    println!("| an empty native game, on the player of a plain `cargo build` | {:.1} MB |", megabytes());
    let small = Path::new(SPINDLE).with_file_name(format!("../player/examples/native-player{EXE_SUFFIX}"));
    if small.is_file() {
        time(Command::new(SPINDLE).arg("export").arg(&empty).arg("--player").arg(small).arg("--out").arg(&game));
        println!("| on the archive's player | {:.2} MB |", megabytes());
    } else {
        println!("| on the archive's player | run scripts/native-player first |");
    }

    let server =
        Command::new("Xvfb").args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]).stdout(Stdio::piped()).spawn();
    if let Ok(mut server) = server {
        let number = BufReader::new(server.stdout.take().expect("it is piped")).lines().map_while(Result::ok).next();
        let mut command = Command::new(&game);
        command.env("DISPLAY", format!(":{}", number.expect("Xvfb names its display")));
        let whole = time(command.args(["--ticks", "2", "--saves"]).arg(folder.path().join("saves")));
        println!("| its whole run of two ticks, from the start to the exit, in a window | {:.0} ms |", whole * 1e3);
        server.kill().and_then(|()| server.wait()).expect("it is our own");
    }

    let player = Target::Web.player_in(Path::new(SPINDLE).parent().expect("it lies in a folder"));
    let Ok(files) = fs::read_dir(player) else {
        return println!("\nFor the web's figures, run scripts/web-player first.");
    };
    println!(
        "| the web player, gzipped | {:.2} MB |",
        files.flatten().map(|it| gzipped(&it.path())).sum::<usize>() as f64 / 1e6
    );
    println!("| exporting Firefly for the web | {:.0} ms |", export(&sample, "web", &site) * 1e3);
}
