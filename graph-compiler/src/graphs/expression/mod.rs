//! The text of an `expression` node as a list of terms. What the names in it mean is for `check` to say.

mod parse;
mod words;

use std::ops::Range;

use indexmap::IndexSet;
use smallvec::SmallVec;
use spindle_formats::Value;

pub(super) use parse::parse;

/// In characters.
const LONGEST: usize = 4096;
/// How deep brackets, signs and conditionals can lie in each other. It bounds the parser's recursion.
const DEEPEST: usize = 64;

/// Bytes of the text.
pub(super) type Span = Range<usize>;

/// An index in the terms.
pub(super) type TermId = usize;

#[derive(Default)]
pub(super) struct Expression<'a> {
    pub text: &'a str,
    /// Each comes after its operands, so the last is the whole.
    pub terms: Vec<Term<'a>>,
    /// The free names, in the order they first appear.
    pub inputs: IndexSet<&'a str, rustc_hash::FxBuildHasher>,
}

pub(super) struct Term<'a> {
    pub form: Form<'a>,
    pub operands: SmallVec<[TermId; 3]>,
    pub span: Span,
}

pub(super) enum Form<'a> {
    Literal(Value),
    /// An index in the inputs.
    Input(usize),
    /// The node of this type, and how it was spelled.
    Operator {
        kind: &'static str,
        sign: &'a str,
    },
    Call(&'a str),
    /// `.name`
    Member(&'a str),
    /// `collection[key]`
    Item,
    /// `[a, b]`
    List,
}

#[derive(Debug)]
pub(super) struct Mistake {
    pub span: Span,
    pub cause: String,
    pub help: Option<String>,
}

impl Mistake {
    pub(super) fn new(span: Span, cause: impl Into<String>) -> Self {
        Self { span, cause: cause.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Says where in `text` something is: ``at character 3, `a * b` ``.
pub(super) fn whereabouts(text: &str, span: &Span) -> String {
    const MOST_QUOTED: usize = 40;
    if span.is_empty() {
        return "at the end".into();
    }
    let mut rest = text[span.clone()].chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let quoted: String = rest.by_ref().take(MOST_QUOTED).collect();
    let more = if rest.next().is_some() { "…" } else { "" };
    format!("at character {}, `{quoted}{more}`", text[..span.start].chars().count() + 1)
}
