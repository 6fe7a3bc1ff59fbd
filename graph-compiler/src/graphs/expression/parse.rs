//! Reads an expression by precedence climbing.

use smallvec::SmallVec;
use spindle_formats::Value;

use super::words::{self, Word};
use super::{DEEPEST, Expression, Form, LONGEST, Mistake, Span, Term, TermId};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    Conditional,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Sign,
}

/// The node of an operator that stands between its operands.
fn infix(sign: &str) -> Option<(&'static str, Rank)> {
    Some(match sign {
        "or" | "||" => ("or", Rank::Or),
        "and" | "&&" => ("and", Rank::And),
        "==" => ("equal", Rank::Comparison),
        "!=" => ("not_equal", Rank::Comparison),
        "<" => ("less", Rank::Comparison),
        "<=" => ("less_equal", Rank::Comparison),
        ">" => ("greater", Rank::Comparison),
        ">=" => ("greater_equal", Rank::Comparison),
        "+" => ("add", Rank::Sum),
        "-" => ("subtract", Rank::Sum),
        "*" => ("multiply", Rank::Product),
        "/" => ("divide", Rank::Product),
        "//" => ("floor_divide", Rank::Product),
        "%" => ("modulo", Rank::Product),
        _ => return None,
    })
}

struct Parser<'a> {
    expression: Expression<'a>,
    /// The word that comes next.
    word: Word,
    span: Span,
    /// Where the word before it ends.
    end: usize,
    depth: usize,
}

type Parsed<T = TermId> = Result<T, Mistake>;

pub(in crate::graphs) fn parse(text: &str) -> Parsed<Expression<'_>> {
    if let Some((past, _)) = text.char_indices().nth(LONGEST) {
        let mistake = Mistake::new(past..text.len(), format!("an expression can have {LONGEST} characters at most"));
        return Err(mistake.help("split it into several nodes"));
    }
    let (word, span) = words::next(text, 0)?;
    let mut parser = Parser { expression: Expression { text, ..Expression::default() }, word, span, end: 0, depth: 0 };
    parser.conditional()?;
    if parser.word != Word::End {
        return Err(parser.surplus());
    }
    Ok(parser.expression)
}

impl<'a> Parser<'a> {
    fn spelling(&self) -> &'a str {
        &self.expression.text[self.span.clone()]
    }

    /// Gives the spelling of the word that it steps over.
    fn step(&mut self) -> Parsed<&'a str> {
        let spelling = self.spelling();
        self.end = self.span.end;
        (self.word, self.span) = words::next(self.expression.text, self.end)?;
        Ok(spelling)
    }

    fn skip(&mut self, sign: &str) -> Parsed<bool> {
        if self.spelling() == sign { self.step().map(|_| true) } else { Ok(false) }
    }

    /// Adds a term that reaches from `start` to here.
    fn term(&mut self, start: usize, form: Form<'a>, operands: &[TermId]) -> TermId {
        self.expression.terms.push(Term { form, operands: operands.into(), span: start..self.end });
        self.expression.terms.len() - 1
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST {
            let cause = format!("an expression can be nested {DEEPEST} deep at most");
            return Err(Mistake::new(self.span.clone(), cause).help("split it into several nodes"));
        }
        self.depth += 1;
        let read = read(self)?;
        self.depth -= 1;
        Ok(read)
    }

    /// The mistake that the next word is, after a whole value.
    fn surplus(&self) -> Mistake {
        let cause = match self.spelling() {
            ")" | "]" => "this bracket was never opened",
            "," => "a `,` belongs between the values of a call or a vec2",
            ":" => "a `:` belongs after a `?`, as in `condition ? a : b`",
            _ => "an operator is missing before this",
        };
        Mistake::new(self.span.clone(), cause)
    }

    fn conditional(&mut self) -> Parsed {
        let start = self.span.start;
        let condition = self.above(Rank::Conditional)?;
        let question = self.span.clone();
        if !self.skip("?")? {
            return Ok(condition);
        }
        let yes = self.deeper(Self::conditional)?;
        if !self.skip(":")? {
            return Err(Mistake::new(question, "this has no `:`").help("write `condition ? a : b`"));
        }
        let no = self.deeper(Self::conditional)?;
        Ok(self.term(start, Form::Operator { kind: "select", sign: "?" }, &[condition, yes, no]))
    }

    /// A value with all the operators that bind more tightly than `floor`.
    fn above(&mut self, floor: Rank) -> Parsed {
        let start = self.span.start;
        let (mut left, mut last) = (self.prefixed(floor)?, None);
        while let Some((kind, rank)) = infix(self.spelling()).filter(|&(_, rank)| rank > floor) {
            if rank == Rank::Comparison && last == Some(rank) {
                let mistake = Mistake::new(self.span.clone(), "comparisons cannot be chained");
                return Err(mistake.help("write `a < b and b < c`"));
            }
            let sign = self.step()?;
            let right = self.above(rank)?;
            (left, last) = (self.term(start, Form::Operator { kind, sign }, &[left, right]), Some(rank));
        }
        Ok(left)
    }

    fn prefixed(&mut self, floor: Rank) -> Parsed {
        let start = self.span.start;
        let (kind, rank) = match self.spelling() {
            "-" => ("negate", Rank::Sign),
            // `not a < b` denies the comparison, and `a == not b == c` is a chain.
            "not" | "!" => ("not", if floor > Rank::And { floor } else { Rank::And }),
            _ => return self.suffixed(),
        };
        let sign = self.step()?;
        // The least int has no positive counterpart to negate.
        if sign == "-" && self.word == Word::Number {
            return self.number(start, "-");
        }
        let operand = self.deeper(|parser| parser.above(rank))?;
        Ok(self.term(start, Form::Operator { kind, sign }, &[operand]))
    }

    fn suffixed(&mut self) -> Parsed {
        let start = self.span.start;
        let mut value = self.value()?;
        loop {
            let opening = self.span.clone();
            if self.skip(".")? {
                if self.word != Word::Name {
                    return Err(Mistake::new(opening, "a name is missing after this"));
                }
                let name = self.step()?;
                value = self.term(start, Form::Member(name), &[value]);
            } else if self.spelling() == "[" {
                let [key] = self.bracketed("]")?[..] else {
                    return Err(Mistake::new(opening.start..self.end, "one index or key belongs here"));
                };
                value = self.term(start, Form::Item, &[value, key]);
            } else {
                return Ok(value);
            }
        }
    }

    fn value(&mut self) -> Parsed {
        let start = self.span.start;
        match std::mem::replace(&mut self.word, Word::End) {
            Word::Number => self.number(start, ""),
            Word::Text(text) => self.step().map(|_| self.term(start, Form::Literal(Value::Text(text)), &[])),
            Word::Name => self.named(start),
            Word::Sign if self.spelling() == "(" => match self.bracketed(")")?[..] {
                [inner] => Ok(inner),
                [x, y] => Ok(self.term(start, Form::Call("vec2"), &[x, y])),
                _ => Err(Mistake::new(start..self.end, "brackets hold one value, or the two of a vec2")),
            },
            Word::Sign if self.spelling() == "[" => {
                let items = self.bracketed("]")?;
                Ok(self.term(start, Form::List, &items))
            }
            Word::Sign | Word::End => Err(Mistake::new(self.span.clone(), "a value is missing")),
        }
    }

    fn number(&mut self, start: usize, sign: &str) -> Parsed {
        let digits = self.step()?;
        let spelling = [sign, digits].concat();
        let value = if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            spelling.parse().ok().map(Value::Int)
        } else {
            spelling.parse().ok().filter(|float: &f64| float.is_finite()).map(Value::Float)
        };
        let value = value.ok_or_else(|| Mistake::new(start..self.end, "this number is too large"))?;
        Ok(self.term(start, Form::Literal(value), &[]))
    }

    fn named(&mut self, start: usize) -> Parsed {
        let mut name = self.step()?;
        if self.is_at_function_of_library()? {
            self.step()?;
            self.step()?;
            name = &self.expression.text[start..self.end];
        }
        if self.spelling() == "(" {
            let arguments = self.bracketed(")")?;
            return Ok(self.term(start, Form::Call(name), &arguments));
        }
        let form = match name {
            "true" | "false" => Form::Literal(Value::Bool(name == "true")),
            "pi" => Form::Literal(Value::Float(std::f64::consts::PI)),
            "self" => Form::Operator { kind: "self", sign: name },
            _ => Form::Input(self.expression.inputs.insert_full(name).0),
        };
        Ok(self.term(start, form, &[]))
    }

    /// Whether `.name(` comes next.
    fn is_at_function_of_library(&self) -> Parsed<bool> {
        if self.spelling() != "." {
            return Ok(false);
        }
        let text = self.expression.text;
        let (word, name) = words::next(text, self.span.end)?;
        Ok(word == Word::Name && text[name.end..].trim_start().starts_with('('))
    }

    /// The values between the bracket that comes next and `closing`.
    fn bracketed(&mut self, closing: &str) -> Parsed<SmallVec<[TermId; 3]>> {
        let opening = self.span.clone();
        self.deeper(|parser| {
            let mut values = SmallVec::new();
            parser.step()?;
            while !parser.skip(closing)? {
                if parser.word == Word::End || matches!(parser.spelling(), ")" | "]") {
                    return Err(Mistake::new(opening, format!("this has no closing `{closing}`")));
                }
                if !values.is_empty() && !parser.skip(",")? {
                    return Err(parser.surplus());
                }
                values.push(parser.conditional()?);
            }
            Ok(values)
        })
    }
}
