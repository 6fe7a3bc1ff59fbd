//! Cuts valid TOML into entries, without losing a byte: the headers and pairs of a file, or the items in brackets.

use std::borrow::Cow;
use std::iter::Peekable;

use toml_parser::Source;
use toml_parser::lexer::{Lexer, TokenKind};

pub(super) struct Outline<'a> {
    /// What stays at the start whatever becomes of the first entry.
    pub opening: &'a str,
    pub entries: Vec<Entry<'a>>,
    pub closing: &'a str,
}

/// Its text is `lead`, `head`, `value` and `tail`.
pub(super) struct Entry<'a> {
    /// The blank lines, comments and indentation before it.
    pub lead: &'a str,
    /// A header, or a key with its `=`. An item of a list has none.
    pub head: &'a str,
    /// The keys that `head` spells.
    pub keys: Vec<Cow<'a, str>>,
    /// A header has none.
    pub value: &'a str,
    /// Its comma, if any, and the rest of the line, if no other entry stands there.
    pub tail: &'a str,
    pub has_comma: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    File,
    Table,
    List,
}

impl<'a> Outline<'a> {
    pub(super) fn of_file(text: &'a str) -> Self {
        let mut outline = Self::cut(text, Within::File);
        let first = outline.entries.first_mut().map_or(&mut outline.closing, |entry| &mut entry.lead);
        outline.opening = std::mem::take(first);
        outline
    }

    /// The outline of what lies between the brackets of an inline table or a list.
    pub(super) fn of_brackets(value: &'a str) -> Self {
        let within = if value.starts_with('{') { Within::Table } else { Within::List };
        let mut outline = Self::cut(&value[1..value.len() - 1], within);
        let first = outline.entries.first_mut().map_or(&mut outline.closing, |entry| &mut entry.lead);
        (outline.opening, *first) = first.split_at(first.find('\n').map_or(0, |end| end + 1));
        outline
    }

    fn cut(text: &'a str, within: Within) -> Self {
        let mut cutter = Cutter { text, tokens: Source::new(text).lex().peekable(), done: 0, within };
        let entries = std::iter::from_fn(|| cutter.entry()).collect();
        Self { opening: "", entries, closing: &text[cutter.done..] }
    }
}

impl Entry<'_> {
    pub(super) fn is_header(&self) -> bool {
        self.value.is_empty()
    }

    /// What stays when the entry goes: the comments that a blank line sets apart from it.
    pub(super) fn remains(&self) -> &str {
        let own = self.lead.split_inclusive('\n').rev().take_while(|line| !line.ends_with('\n') || line.contains('#'));
        let apart = &self.lead[..self.lead.len() - own.map(str::len).sum::<usize>()];
        if apart.contains('#') { apart } else { "" }
    }
}

struct Cutter<'a> {
    text: &'a str,
    tokens: Peekable<Lexer<'a>>,
    /// Where the last entry ended.
    done: usize,
    within: Within,
}

impl<'a> Cutter<'a> {
    fn skip(&mut self, kinds: &[TokenKind]) -> Option<usize> {
        self.tokens.next_if(|token| kinds.contains(&token.kind())).map(|token| token.span().end())
    }

    fn entry(&mut self) -> Option<Entry<'a>> {
        use TokenKind::*;
        while self.skip(&[Whitespace, Comment, Newline]).is_some() {}
        let start = self.tokens.peek().filter(|token| token.kind() != Eof)?.span().start();
        let (mut keys, mut depth, mut end) = (Vec::new(), 0, start);
        let mut in_value = self.within == Within::List;
        let mut value_start = None;
        let separator = if self.within == Within::File { Newline } else { Comma };
        while let Some(token) = self.tokens.next_if(|token| depth > 0 || token.kind() != separator) {
            match token.kind() {
                Whitespace | Comment | Newline | Eof => continue,
                Equals if !in_value => {
                    in_value = true;
                    continue;
                }
                LeftSquareBracket | LeftCurlyBracket => depth += 1,
                RightSquareBracket | RightCurlyBracket => depth -= 1,
                Atom | BasicString | LiteralString if !in_value => {
                    let mut key = Cow::Borrowed("");
                    Source::new(self.text).get(token)?.decode_key(&mut key, &mut ());
                    keys.push(key);
                }
                _ => {}
            }
            end = token.span().end();
            value_start = value_start.or(in_value.then_some(token.span().start()));
        }
        let separated = self.skip(&[separator]);
        let tail_end = match separated {
            Some(line_end) if separator == Newline => line_end,
            Some(comma_end) => self.rest_of_line(comma_end),
            None if separator == Newline => self.text.len(),
            None => self.rest_of_line(end),
        };
        let lead = &self.text[std::mem::replace(&mut self.done, tail_end)..start];
        let value_start = value_start.unwrap_or(end);
        let [head, value, tail] = [start..value_start, value_start..end, end..tail_end].map(|range| &self.text[range]);
        Some(Entry { lead, head, keys, value, tail, has_comma: separator == Comma && separated.is_some() })
    }

    /// The end of the line if it holds at most a comment after `from`, else `from`.
    fn rest_of_line(&self, from: usize) -> usize {
        let rest = self.text[from..].trim_start_matches([' ', '\t', '\r']);
        let line_end = rest.starts_with(['#', '\n']).then(|| rest.find('\n')).flatten();
        line_end.map_or(from, |end| self.text.len() - rest.len() + end + 1)
    }
}
