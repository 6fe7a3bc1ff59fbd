//! Cuts an expression into numbers, texts, names and signs.

use super::{Mistake, Span};

/// A sign comes before those that it begins with.
const SIGNS: &[&str] = &[
    "//", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "<", ">", "!", "?", ":", "(", ")", "[", "]",
    ",", ".",
];

/// What people bring along from other languages, and what to write here.
const FOREIGN_SIGNS: &[(&str, &str)] = &[
    ("**", "for a power, write `pow(a, b)`"),
    ("^", "for a power, write `pow(a, b)`"),
    ("=", "to compare, write `==`"),
    ("&", "write `and` or `&&`"),
    ("|", "write `or` or `||`"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Word {
    Number,
    Text(String),
    Name,
    /// `and`, `or` and `not` are signs too.
    Sign,
    End,
}

/// The first word from the byte `from` on.
pub(super) fn next(text: &str, from: usize) -> Result<(Word, Span), Mistake> {
    let rest = text[from..].trim_start();
    let start = text.len() - rest.len();
    let span = |length: usize| start..start + length;
    let Some(first) = rest.chars().next() else { return Ok((Word::End, span(0))) };
    if let Some(length) = number_length(rest) {
        return Ok((Word::Number, span(length)));
    }
    if first.is_alphabetic() || first == '_' {
        let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let is_sign = matches!(&rest[..length], "and" | "or" | "not");
        return Ok((if is_sign { Word::Sign } else { Word::Name }, span(length)));
    }
    if first == '"' || first == '\'' {
        return quoted(rest, first, start);
    }
    let sign = SIGNS.iter().find(|&sign| rest.starts_with(sign)).map_or(0, |sign| sign.len());
    match FOREIGN_SIGNS.iter().find(|(foreign, _)| foreign.len() > sign && rest.starts_with(foreign)) {
        Some(&(foreign, help)) => Err(Mistake::new(span(foreign.len()), "this is no operator").help(help)),
        None if sign > 0 => Ok((Word::Sign, span(sign))),
        None => Err(Mistake::new(span(first.len_utf8()), "this has no meaning in an expression")),
    }
}

/// `3`, `2.5`, `.5` or `1e-3`.
fn number_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let digits = |from: usize| bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let mut length = digits(0);
    if bytes.get(length) == Some(&b'.') && digits(length + 1) > 0 {
        length += 1 + digits(length + 1);
    }
    if length > 0 && matches!(bytes.get(length), Some(b'e' | b'E')) {
        let exponent = length + 1 + usize::from(matches!(bytes.get(length + 1), Some(b'+' | b'-')));
        if digits(exponent) > 0 {
            length = exponent + digits(exponent);
        }
    }
    (length > 0).then_some(length)
}

fn quoted(rest: &str, quote: char, start: usize) -> Result<(Word, Span), Mistake> {
    let mut text = String::new();
    let mut chars = rest.char_indices().skip(1);
    while let Some((index, c)) = chars.next() {
        text.push(match c {
            _ if c == quote => return Ok((Word::Text(text), start..start + index + 1)),
            '\\' => match chars.next() {
                Some((_, 'n')) => '\n',
                Some((_, escaped @ ('\\' | '"' | '\''))) => escaped,
                _ => {
                    let mistake = Mistake::new(start + index..start + index + 1, "this begins no escape");
                    return Err(mistake.help(r#"a text can hold `\n`, `\"`, `\'` and `\\`"#));
                }
            },
            c => c,
        });
    }
    Err(Mistake::new(start..start + rest.len(), format!("this text has no closing `{quote}`")))
}
