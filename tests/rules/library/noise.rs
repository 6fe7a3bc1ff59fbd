//! Noise has no table to check it against, so these check what it promises.

use super::{check, numbers, starting_with};

/// What an expression gives for each `i` from -1000 on.
fn samples(expression: &str) -> Vec<f64> {
    numbers(starting_with(&format!("for i in -1000..1000 {{ log({expression}); }}")).play())
}

/// The mean size of the steps from one number to the next.
fn roughness(samples: &[f64]) -> f64 {
    samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>() / samples.len() as f64
}

#[test]
fn noise_spreads_around_zero_within_its_range_also_at_whole_positions() {
    for position in ["i", "i * 0.37", "[i, 3]", "[0, i * 0.37]"] {
        let samples = samples(&format!("noise({position}, 5)"));
        assert!(samples.iter().all(|it| it.abs() < 1.0 && *it != 0.0), "{position}");
        assert!(samples.iter().any(|&it| it > 0.5) && samples.iter().any(|&it| it < -0.5), "{position}");
        assert!((samples.iter().sum::<f64>() / 2000.0).abs() < 0.05, "{position}");
    }
}

#[test]
fn noise_has_no_jumps_and_octaves_make_it_rougher() {
    for position in ["i / 100", "[i / 100, i / 170]"] {
        let [plain, detailed] = [1, 5].map(|octaves| samples(&format!("noise({position}, 1, {octaves})")));
        assert!(plain.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.04), "{position}");
        assert!(roughness(&detailed) > 1.1 * roughness(&plain), "{position}");
    }
}

#[test]
fn each_seed_has_a_landscape_of_its_own() {
    let [first, again, other] = [1, 1, 2].map(|seed| samples(&format!("noise([i * 0.7, 9], {seed})")));
    let likeness = |b: &[f64]| first.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    assert!(first == again && likeness(&other).abs() < 0.1 * likeness(&again));
}

#[test]
fn octaves_are_held_between_1_and_16() {
    check(&[
        ("noise(0.3, 1, -5) == noise(0.3, 1, 1)", "true"),
        ("noise(0.3, 1, 15) == noise(0.3, 1, 16)", "false"),
        ("noise(0.3, 1, 999999999999) == noise(0.3, 1, 16)", "true"),
        ("noise([0 / 0, 1 / 0], 1, 3)", "0"),
    ]);
}
