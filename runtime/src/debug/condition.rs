//! The condition of a breakpoint: comparisons of watches, joined by `and` and `or`.

use std::cmp::Ordering;
use std::str::FromStr;

use spindle_formats::Value;

/// The alternatives, each with the comparisons that must all hold. With none it always holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition(Vec<Vec<Comparison>>);

#[derive(Clone, Debug, PartialEq)]
struct Comparison {
    name: String,
    /// Whether it holds where the left side is less, equal or greater.
    holds: [bool; 3],
    right: Right,
}

#[derive(Clone, Debug, PartialEq)]
enum Right {
    Written(Value),
    /// A watch, or else a bare text such as an enum's value.
    Word(String),
}

/// The longer ones first.
const OPERATORS: [(&str, [bool; 3]); 7] = [
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
    ("=", [false, true, false]),
];

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "._-/".contains(letter)
}

fn tokens(mut text: &str) -> Result<Vec<&str>, String> {
    let mut tokens = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let length = match OPERATORS.iter().find(|(spelling, _)| text.starts_with(spelling)) {
            Some((spelling, _)) => spelling.len(),
            None if first == '"' => text[1..].find('"').ok_or("a quote is not closed")? + 2,
            None if is_in_word(first) => text.find(|it| !is_in_word(it)).unwrap_or(text.len()),
            None => return Err(format!("`{first}` means nothing here: write comparisons, joined by `and` and `or`")),
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    Ok(tokens)
}

impl Comparison {
    fn parse(tokens: &[&str]) -> Result<Self, String> {
        let is = |name: &str, wanted| (name.to_owned(), "==", Right::Written(Value::Bool(wanted)));
        let (name, operator, right) = match *tokens {
            ["not", name] => is(name, false),
            [name] => is(name, true),
            [name, operator, right] => (
                name.to_owned(),
                operator,
                Value::from_toml(right).map_or_else(|| Right::Word(right.into()), Right::Written),
            ),
            _ => (String::new(), "", Right::Word(String::new())),
        };
        let found = OPERATORS.iter().find(|it| it.0 == operator).filter(|_| name.starts_with(is_in_word));
        let &(_, holds) = found.ok_or("expected a name, or a comparison such as `health < 3`")?;
        Ok(Self { name, holds, right })
    }

    fn holds(&self, look_up: &dyn Fn(&str) -> Option<Value>) -> Result<bool, String> {
        let left = look_up(&self.name).ok_or_else(|| format!("there is no `{}` here", self.name))?;
        let right = match &self.right {
            Right::Written(value) => value.clone(),
            Right::Word(word) => look_up(word).unwrap_or_else(|| word.as_str().into()),
        };
        let order = match (&left, &right) {
            (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
            (Value::Bool(a), Value::Bool(b)) => Some(a.cmp(b)),
            (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
            _ if let Some((a, b)) = left.as_number().zip(right.as_number()) => a.partial_cmp(&b),
            _ if let Some((a, b)) = left.as_vec2().zip(right.as_vec2()) => (a == b).then_some(Ordering::Equal),
            _ => {
                return Err(format!(
                    "`{}` is {}, which cannot be compared with {}",
                    self.name,
                    left.describe(),
                    right.to_toml()
                ));
            }
        };
        // What has no order is only unequal.
        Ok(order.map_or(self.holds[0] && self.holds[2], |order| self.holds[(order as i8 + 1) as usize]))
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tokens = tokens(text)?;
        let alternatives = tokens.split(|&it| it == "or").filter(|_| !tokens.is_empty());
        alternatives
            .map(|it| it.split(|&it| it == "and").map(Comparison::parse).collect())
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl Condition {
    /// Or why that cannot be told.
    pub(super) fn holds(&self, look_up: &dyn Fn(&str) -> Option<Value>) -> Result<bool, String> {
        let all =
            |all: &[Comparison]| all.iter().try_fold(true, |holds, it| Ok::<_, String>(holds && it.holds(look_up)?));
        self.0.iter().try_fold(self.0.is_empty(), |holds, it| Ok(holds || all(it)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(text: &str) -> Result<bool, String> {
        let known = [("hp", "3"), ("game.most", "3.5"), ("on", "true"), ("mood", "'angry'"), ("odd", "nan")];
        text.parse::<Condition>()?.holds(&|name| Value::from_toml(known.iter().find(|it| it.0 == name)?.1))
    }

    #[test]
    fn comparisons_are_joined_by_and_before_or() {
        let holding =
            ["", "on", "hp<=3", "hp > -1", "hp < game.most", "mood == angry", "mood != \"a or b\"", "odd != 1"];
        let failing = ["not on", "hp = 4", "hp >= game.most", "odd < 1", "on and hp > 3", "not on and nothing"];
        assert_eq!(holding.map(judge), [const { Ok(true) }; 8]);
        assert_eq!(failing.map(judge), [const { Ok(false) }; 6]);
        assert_eq!(judge("on or hp > 5 and not on"), Ok(true));
    }

    #[test]
    fn a_mistake_says_what_it_is() {
        for (text, cause) in [
            ("hp + 1 > 2", "`+` means nothing"),
            ("hp >", "expected a name"),
            ("on and", "expected a name"),
            ("mood == \"x", "not closed"),
            ("mana > 1", "no `mana`"),
            ("hp == high", "cannot be compared"),
        ] {
            assert!(judge(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
