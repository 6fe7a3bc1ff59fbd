//! The templates of `format` nodes: text, `{name}`, and `{name:shape}`.

use indexmap::IndexSet;
use spindle_formats::Type;
use spindle_formats::documents::is_id;
use spindle_vm::{MAX_DIGITS, Style};

use super::{CheckedNode, Checker, Meaning};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::graphs) enum Piece<'a> {
    Text(&'a str),
    /// The value of the input with this index.
    Input(usize),
    /// Likewise, with decimals or padding.
    Shaped(usize, Shape),
}

/// What follows a name's colon: `<`, `>` or `0`, a width, a point and the decimals. Each can be left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::graphs) struct Shape {
    /// Without one, a number is padded at its start, and all else at its end.
    pub pad: Option<Style>,
    pub width: Option<u8>,
    pub decimals: Option<u8>,
}

impl Shape {
    fn parse(shape: &str) -> Option<Self> {
        let count = |digits: &str| {
            let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
            digits.parse().ok().filter(|&count: &u8| plain && usize::from(count) <= MAX_DIGITS)
        };
        let (width, decimals) = match shape.split_once('.') {
            Some((width, decimals)) => (width, Some(count(decimals)?)),
            None => (shape, None),
        };
        let (pad, width) = match width.split_at_checked(1) {
            None if width.is_empty() => return decimals.map(|_| Self { pad: None, width: None, decimals }),
            Some(("<", width)) => (Some(Style::PadEnd), width),
            Some((">", width)) => (Some(Style::PadStart), width),
            Some(("0", width)) => (Some(Style::PadZeros), width),
            _ => (None, width),
        };
        Some(Self { pad, width: Some(count(width).filter(|_| !width.starts_with('0'))?), decimals })
    }
}

impl Checker<'_, '_> {
    /// Only numbers have decimals and leading zeros.
    pub(super) fn check_shapes(&mut self, node: &CheckedNode) {
        let Meaning::Format(pieces) = &node.meaning else { return };
        let odd = pieces.iter().find_map(|&piece| match piece {
            Piece::Shaped(input, shape) if shape.decimals.is_some() || shape.pad == Some(Style::PadZeros) => {
                let (name, ty) = (node.inputs[input].name, node.inputs[input].ty.as_ref()?);
                let is_given = node.document.from.contains_key(name) || node.document.with.contains_key(name);
                (is_given && !matches!(ty, Type::Int | Type::Float | Type::Vec2)).then_some((input, name, ty))
            }
            _ => None,
        });
        if let Some((input, name, ty)) = odd {
            let cause = format!("decimals and leading zeros are for numbers and vec2s, but `{name}` is given {ty}");
            self.problems.push(self.at_input(node, input, cause));
        }
    }
}

/// Splits a template into its pieces, and gives the names of its inputs in the order they first appear.
pub(super) fn parse(template: &str) -> Result<(Vec<Piece<'_>>, IndexSet<&str>), String> {
    let (mut pieces, mut names) = (Vec::new(), IndexSet::new());
    let mut rest = template;
    while let Some(index) = rest.find(['{', '}']) {
        let (brace, after) = rest[index..].split_at(1);
        if let Some(after) = after.strip_prefix(brace) {
            pieces.push(Piece::Text(&rest[..=index]));
            rest = after;
            continue;
        }
        let Some((hole, after)) = after.split_once('}').filter(|_| brace == "{") else {
            return Err(format!("a `{brace}` has no partner; for the brace itself, write `{brace}{brace}`"));
        };
        let (name, shape) = hole.split_once(':').map_or((hole, None), |(name, shape)| (name, Some(shape)));
        if !is_id(name) {
            return Err(format!("`{{{hole}}}` is no input: a name is made of letters, digits, `-` and `_`"));
        }
        let input = names.insert_full(name).0;
        let piece = shape.map_or(Some(Piece::Input(input)), |shape| Some(Piece::Shaped(input, Shape::parse(shape)?)));
        let piece = piece.ok_or_else(|| {
            format!(
                "`{{{hole}}}` needs a width or decimals of up to {MAX_DIGITS}, as in `{{{name}:05}}` or `{{{name}:.2}}`"
            )
        })?;
        pieces.extend([Piece::Text(&rest[..index]), piece]);
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    pieces.retain(|&piece| piece != Piece::Text(""));
    Ok((pieces, names))
}

#[cfg(test)]
mod tests {
    use super::Piece::{Input, Text};
    use super::parse;

    #[test]
    fn a_name_that_appears_twice_is_one_input_and_double_braces_are_text() {
        let (pieces, names) = parse("{b}é{{{a}}}{b}").unwrap();
        assert_eq!(pieces, [Input(0), Text("é{"), Input(1), Text("}"), Input(0)]);
        assert!(names.iter().eq(&["b", "a"]));
    }

    #[test]
    fn a_lone_brace_or_an_odd_name_is_refused() {
        for (template, cause) in
            [("a {b", "`{` has no"), ("a } {b}", "`}` has no"), ("{}", "no input"), ("{a b}", "no input")]
        {
            assert!(parse(template).unwrap_err().contains(cause), "{template}");
        }
    }
}
