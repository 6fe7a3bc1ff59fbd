//! The templates of `format` nodes.

use indexmap::IndexSet;
use spindle_formats::documents::is_id;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::graphs) enum Piece<'a> {
    Text(&'a str),
    /// The value of the input with this index.
    Input(usize),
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
        let Some((name, after)) = after.split_once('}').filter(|_| brace == "{") else {
            return Err(format!("a `{brace}` has no partner; for the brace itself, write `{brace}{brace}`"));
        };
        if !is_id(name) {
            return Err(format!("`{{{name}}}` is no input: a name is made of letters, digits, `-` and `_`"));
        }
        pieces.extend([Piece::Text(&rest[..index]), Piece::Input(names.insert_full(name).0)]);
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
