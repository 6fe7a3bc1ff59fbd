//! Checks a property for one seed after another, without libFuzzer, and says how far the cases came.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{fs, io};

use clap::Parser;
use spindle_fuzz::{Tally, Target};

#[derive(Parser)]
struct Arguments {
    /// text, graphs, packs, imports, timeline, recordings, saves, merges, media, folders or edits
    #[arg(value_parser = |name: &str| Target::ALL.into_iter().find(|it| it.name() == name).ok_or("no such target"))]
    target: Target,
    /// How long to search for
    #[arg(default_value_t = 60)]
    seconds: u64,
    /// The seed to begin with
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Check this input alone, such as one that libFuzzer has saved. Its project is written before it is run
    #[arg(long)]
    input: Option<PathBuf>,
}

/// A case that takes longer is named, as it may be close to a hang.
const SLOW: Duration = Duration::from_secs(5);

fn main() -> io::Result<ExitCode> {
    let Arguments { target, seconds, seed, input } = Arguments::parse();
    let (began, mut tally) = (Instant::now(), Tally::default());
    let inputs: Box<dyn Iterator<Item = (String, Vec<u8>)>> = if let Some(file) = input {
        let input = fs::read(&file)?;
        println!("Written to {}", target.keep(&target.files(&input))?.display());
        Box::new([(file.display().to_string(), input)].into_iter())
    } else {
        let seeds = (seed..).take_while(|&it| it == seed || began.elapsed().as_secs() < seconds);
        Box::new(seeds.map(|seed| (format!("seed {seed}"), target.input(seed))))
    };
    for (name, input) in inputs {
        let case = Instant::now();
        match target.check(&input) {
            Ok(marks) => tally.add(marks),
            Err(failure) => {
                println!("{name} fails, after {} cases that did not", tally.cases);
                println!("{}", target.report(&input, failure));
                return Ok(ExitCode::FAILURE);
            }
        }
        if case.elapsed() > SLOW {
            println!("{name} takes {:.1?}", case.elapsed());
        }
    }
    print!("{tally}");
    Ok(ExitCode::SUCCESS)
}
