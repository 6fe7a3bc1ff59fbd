//! The nodes of a game that counts in Roman numerals.

use spindle::Nodes;

const NUMERALS: [(i64, &str); 7] = [(100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V")];

pub(crate) fn all() -> Nodes {
    Nodes::default().with("my_roman", "A number from 1 to 399 in Roman numerals.", ["number"], roman).with(
        "my_manhattan",
        "How far it is from `a` to `b` along the axes.",
        ["a", "b"],
        |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).abs() + (a[1] - b[1]).abs(),
    )
}

fn roman(number: i64) -> String {
    let (mut left, mut text) = (number.clamp(0, 399), String::new());
    for (worth, numeral) in NUMERALS.into_iter().chain([(4, "IV"), (1, "I")]) {
        text += &numeral.repeat((left / worth) as usize);
        left %= worth;
    }
    text
}
