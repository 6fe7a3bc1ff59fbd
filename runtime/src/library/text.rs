//! Looking into texts and making new ones. Every length and index counts characters: Unicode's code points.

use spindle_vm::Trouble;

use crate::nodes::{Draft, NewText, NewTexts, nodes};

/// A count from a port. Below zero there is none.
fn count_of(number: i64) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}

/// What comes before the character at `index`, and the rest.
fn cut(text: &str, index: i64) -> (&str, &str) {
    text.split_at(text.char_indices().nth(count_of(index)).map_or(text.len(), |(byte, _)| byte))
}

fn length_of(text: &str) -> i64 {
    (if text.is_ascii() { text.len() } else { text.chars().count() }) as i64
}

fn each_character(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_inclusive(|_| true)
}

fn character(text: &str, index: i64) -> Result<char, Trouble> {
    let found = cut(text, index).1.chars().next().filter(|_| index >= 0);
    found.ok_or(Trouble::warning("the text has no character at this index"))
}

/// `before`, then `fill` again and again for `count` characters, then `after`.
fn filled(draft: &Draft, [before, fill, after]: [&str; 3], count: i64) -> Result<NewText, Trouble> {
    let (times, rest) = match length_of(fill) {
        0 => (0, ""),
        length => (count_of(count / length), cut(fill, count % length).0),
    };
    repeated(draft, before, (fill, times), [rest, after])
}

fn repeated(draft: &Draft, first: &str, (part, times): (&str, usize), last: [&str; 2]) -> Result<NewText, Trouble> {
    let times = if part.is_empty() { 0 } else { times };
    let bytes = part.len().saturating_mul(times).saturating_add(first.len() + last[0].len() + last[1].len());
    draft.text(bytes, |text| text.extend([first].into_iter().chain(std::iter::repeat_n(part, times)).chain(last)))
}

fn spelled(draft: &Draft, letters: impl Iterator<Item = char> + Clone) -> Result<NewText, Trouble> {
    draft.text(letters.clone().map(char::len_utf8).sum(), |text| text.extend(letters))
}

nodes! {
    category "Text";

    /// How many characters a text has. Here and in all nodes, a character is one Unicode code point: `é` is one.
    #[search("string", "count", "size", "empty")]
    fn text_length(; text: &str) -> (result: i64) {
        Ok(length_of(text))
    }

    /// The characters from `start` up to but without `end`, as far as the text has them. The first is at 0.
    #[search("substring", "left", "right", "mid", "cut", "typewriter")]
    fn text_slice(draft: &Draft; text: &str, start: i64, end: i64) -> (result: NewText) {
        draft.copy(cut(cut(text, end).0, start).1)
    }

    /// The character at an index, where the first is at 0. Outside the text it is empty, with a warning.
    #[search("string", "letter", "get")]
    fn character_at(draft: &Draft; text: &str, index: i64) -> (result: NewText) {
        spelled(draft, [character(text, index)?].into_iter())
    }

    /// The Unicode number of the character at an index: 65 for `A`. Outside the text it is 0, with a warning.
    #[search("string", "letter", "ascii", "ord")]
    fn character_code(; text: &str, index: i64) -> (result: i64) {
        Ok(u32::from(character(text, index)?).into())
    }

    /// The character with a Unicode number: `A` for 65. If there is none it is empty, with a warning.
    #[search("string", "letter", "ascii", "chr")]
    fn character_from_code(draft: &Draft; code: i64 = 65_i64) -> (result: NewText) {
        let found = u32::try_from(code).ok().and_then(char::from_u32);
        spelled(draft, [found.ok_or(Trouble::warning("no character has this code"))?].into_iter())
    }

    /// The index at which `part` first comes in a text, from `start` on, or -1 if it does not.
    #[search("string", "find", "search", "position")]
    fn text_index_of(; text: &str, part: &str, start: i64) -> (result: i64) {
        let (skipped, rest) = cut(text, start);
        Ok(rest.find(part).map_or(-1, |byte| length_of(&text[..skipped.len() + byte])))
    }

    /// Whether `part` comes anywhere in a text. Upper and lower case differ, and every text holds the empty one.
    #[search("string", "find", "search", "has", "includes")]
    fn text_contains(; text: &str, part: &str) -> (result: bool) {
        Ok(text.contains(part))
    }

    /// Whether a text begins with `part`.
    #[search("string", "prefix", "begins")]
    fn starts_with(; text: &str, part: &str) -> (result: bool) {
        Ok(text.starts_with(part))
    }

    /// Whether a text ends with `part`.
    #[search("string", "suffix")]
    fn ends_with(; text: &str, part: &str) -> (result: bool) {
        Ok(text.ends_with(part))
    }

    /// -1 if `a` comes before `b`, 1 if after, and 0 if they are equal. It goes by Unicode numbers, so `Z` is before `a`.
    #[search("string", "order", "sort", "alphabetical")]
    fn text_compare(; a: &str, b: &str) -> (result: i64) {
        Ok(a.cmp(b) as i64)
    }

    /// A text with `replacement` wherever it had `part`. An empty part changes nothing.
    #[search("string", "substitute", "remove", "swap")]
    fn text_replace(draft: &Draft; text: &str, part: &str, replacement: &str) -> (result: NewText) {
        if part.is_empty() {
            return draft.copy(text);
        }
        let count = text.matches(part).count();
        let bytes = count.saturating_mul(replacement.len()).saturating_add(text.len() - count * part.len());
        draft.text(bytes, |new| new.extend(text.split(part).flat_map(|kept| [replacement, kept]).skip(1)))
    }

    /// A text in capital letters.
    #[search("string", "uppercase", "caps", "shout")]
    fn upper_case(draft: &Draft; text: &str) -> (result: NewText) {
        if text.is_ascii() {
            return draft.text(text.len(), |new| new.extend(text.chars().map(|letter| letter.to_ascii_uppercase())));
        }
        spelled(draft, text.chars().flat_map(char::to_uppercase))
    }

    /// A text in small letters.
    #[search("string", "lowercase", "ignore case")]
    fn lower_case(draft: &Draft; text: &str) -> (result: NewText) {
        let letters = text.chars().flat_map(char::to_lowercase);
        // Only this letter depends on those around it, and only the conversion that allocates looks at them.
        if text.contains('Σ') {
            return draft.text(letters.map(char::len_utf8).sum(), |new| new.push_str(&text.to_lowercase()));
        }
        spelled(draft, letters)
    }

    /// A text without the spaces and line breaks at its start and end.
    #[search("string", "strip", "whitespace")]
    fn trim(draft: &Draft; text: &str) -> (result: NewText) {
        draft.copy(text.trim())
    }

    /// A text with as much of `fill` before it, again and again, as makes it `length` characters long.
    #[search("string", "left", "align right", "leading zeros")]
    fn pad_start(draft: &Draft; text: &str, length: i64, fill: &str = " ") -> (result: NewText) {
        filled(draft, ["", fill, text], length.saturating_sub(length_of(text)))
    }

    /// A text with as much of `fill` after it, again and again, as makes it `length` characters long.
    #[search("string", "right", "align left", "column")]
    fn pad_end(draft: &Draft; text: &str, length: i64, fill: &str = " ") -> (result: NewText) {
        filled(draft, [text, fill, ""], length.saturating_sub(length_of(text)))
    }

    /// A text `count` times in a row.
    #[search("string", "multiply", "hearts", "bar")]
    fn text_repeat(draft: &Draft; text: &str, count: i64 = 2_i64) -> (result: NewText) {
        repeated(draft, "", (text, count_of(count)), [""; 2])
    }

    /// The pieces of a text between its separators, empty ones too. An empty text has none, and an empty separator
    /// gives the characters. `join` undoes it.
    #[search("string", "words", "lines", "tokens", "explode")]
    fn text_split(draft: &Draft; text: &str, separator: &str = " ") -> (result: NewTexts) {
        if text.is_empty() || separator.is_empty() {
            return draft.texts(each_character(text));
        }
        draft.texts(text.split(separator))
    }

    /// A list of the characters of a text.
    #[search("string", "letters", "split", "each")]
    fn characters(draft: &Draft; text: &str) -> (result: NewTexts) {
        draft.texts(each_character(text))
    }
}
