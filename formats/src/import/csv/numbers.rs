//! Numbers and truth values as spreadsheets write them, in English and elsewhere.

use crate::value::Value;

/// What stands before the fraction. The other one, a space or an apostrophe may group the thousands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub(super) const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    /// An int, or a float if it is written as one. `007` is no number, `50%` is 0.5, and `($5)` is -5.
    pub(super) fn read(self, cell: &str) -> Option<Value> {
        let (decimal, group) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let percent = cell.strip_suffix('%').map(str::trim_end);
        let cell = percent.unwrap_or(cell);
        let negative = cell.strip_prefix(['-', '−']).or(cell.strip_prefix('(').and_then(|it| it.strip_suffix(')')));
        let unsigned = negative.or(cell.strip_prefix('+')).unwrap_or(cell).trim_matches(['$', '€', '£', '¥']).trim();
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).map_or((unsigned, None), |(it, e)| (it, Some(e)));
        let (whole, fraction) = mantissa.split_once(decimal).map_or((mantissa, None), |(it, rest)| (it, Some(rest)));
        let groups = Vec::from_iter(whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']));
        let is_grouped_well =
            groups.len() == 1 || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|it| it.len() == 3);
        let whole = groups.concat();
        let is_digits = whole.bytes().chain(fraction.unwrap_or_default().bytes()).all(|byte| byte.is_ascii_digit());
        if !is_digits || !is_grouped_well || whole.len() > 1 && whole.starts_with('0') || fraction == Some("") {
            return None;
        }
        let sign = if negative.is_some() { "-" } else { "" };
        if (fraction, exponent, percent) == (None, None, None) {
            return format!("{sign}{whole}").parse().ok().map(Value::Int);
        }
        let exponent = i32::from(exponent.unwrap_or("0").parse::<i16>().ok()?) - if percent.is_some() { 2 } else { 0 };
        let float: f64 = format!("{sign}{whole}.{}e{exponent}", fraction.unwrap_or_default()).parse().ok()?;
        float.is_finite().then_some(Value::Float(float))
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    Decimal::BOTH.iter().any(|decimal| decimal.read(cell).is_some())
}

/// What spreadsheets write for false and true, by their language.
const TRUTHS: &[[&str; 2]] = &[
    ["false", "true"],
    ["falsch", "wahr"],
    ["faux", "vrai"],
    ["falso", "verdadero"],
    ["falso", "verdadeiro"],
    ["falso", "vero"],
    ["onwaar", "waar"],
    ["fałsz", "prawda"],
    ["ложь", "истина"],
];

/// What people type for them. These are truth values only in a field that is declared so.
const TYPED_TRUTHS: &[[&str; 2]] = &[["no", "yes"], ["n", "y"], ["0", "1"], ["-", "x"], ["off", "on"]];

pub(super) fn truth(cell: &str, is_declared: bool) -> Option<bool> {
    let (word, typed) = (cell.to_lowercase(), if is_declared { TYPED_TRUTHS } else { &[] });
    TRUTHS.iter().chain(typed).find_map(|pair| pair.iter().position(|&it| it == word)).map(|index| index == 1)
}
