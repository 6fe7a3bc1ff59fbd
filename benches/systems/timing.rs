//! Timing that can be trusted on a machine that drifts: the best of several rounds, with rivals taking turns.

use std::time::Instant;

/// How many seconds `work` takes.
pub(crate) fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let elapsed = start.elapsed().as_secs_f64();
    drop(result);
    elapsed
}

/// Runs `round` several times. Each round gives one time for each rival, and each rival's best counts.
pub(crate) fn best_of<const RIVALS: usize>(rounds: usize, mut round: impl FnMut() -> [f64; RIVALS]) -> [f64; RIVALS] {
    (0..rounds).fold([f64::INFINITY; RIVALS], |best, _| {
        let times = round();
        std::array::from_fn(|rival| best[rival].min(times[rival]))
    })
}

/// What the process holds, in MB. Only Linux tells it.
pub(crate) fn resident() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|it| it.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<f64>().ok());
    kilobytes.unwrap_or(f64::NAN) * 1.024e-3
}
