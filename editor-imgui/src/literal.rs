//! Values as a designer types them where any type will do: `true`, `3`, `2.5`, `(1, 2)`, `[1, 2, 3]`, and anything else as text.

use spindle_formats::Value;

pub(crate) fn parse(text: &str) -> Value {
    let trimmed = text.trim();
    let between = |open, close| trimmed.strip_prefix(open)?.strip_suffix(close);
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let pair = || {
        let (x, y) = between('(', ')')?.split_once(',')?;
        Some(Value::vec2([number(x)?, number(y)?]))
    };
    (trimmed.parse().map(Value::Bool).ok())
        .or_else(|| trimmed.parse().map(Value::Int).ok())
        .or_else(|| number(trimmed).map(Value::Float))
        .or_else(pair)
        .or_else(|| Value::from_toml(trimmed).filter(|_| trimmed.starts_with(['[', '{'])))
        .unwrap_or_else(|| between('"', '"').unwrap_or(text).into())
}

/// The spelling that [`parse`] reads back as `value`. Text gets quotes only where it would read as something else.
pub(crate) fn spell(value: &Value) -> String {
    match value {
        Value::Bool(bool) => bool.to_string(),
        Value::Int(int) => int.to_string(),
        Value::Float(float) => format!("{float:?}"),
        Value::Text(text) if parse(text) == *value => text.clone(),
        Value::Text(text) => format!("\"{text}\""),
        Value::List(items) if value.as_vec2().is_some() => {
            format!("({})", items.iter().map(spell).collect::<Vec<_>>().join(", "))
        }
        Value::List(_) | Value::Table(_) => value.to_toml(),
    }
}

/// A word of a file as a label: `World position` for `world_position`.
pub(crate) fn title(word: &str) -> String {
    let mut letters = word.chars().map(|letter| if matches!(letter, '_' | '-') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_reads_back_as_it_was_spelled() {
        let texts = ["", "hello", "3", "true", "(1, 2)", "\"quoted\"", " padded ", "nan", "\"", "[1]", "{}", "[a"]
            .map(Value::from);
        let others =
            [Value::Bool(true), Value::Int(-3), Value::Float(3.0), Value::Float(1e300), Value::vec2([1.0, 2.5])];
        let compounds = ["[]", "[1, 2, 3]", "[\"a\", \"b\"]", "{ a = [1] }"].map(|it| Value::from_toml(it).unwrap());
        for value in texts.into_iter().chain(others).chain(compounds) {
            assert_eq!(parse(&spell(&value)), value);
        }
    }
}
