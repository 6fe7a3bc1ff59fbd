//! Values of any type as text.

use spindle_formats::{Constant, Type};
use spindle_vm::{Kind, Op, Style};

use super::loops::Round;
use super::records::fields;
use super::{Lowerer, Slots};
use crate::graphs::check::{NodeId, Piece, Shape};
use crate::graphs::ir::{Detail, Reg, TooLarge};
use crate::graphs::pools::Listing;

/// The pieces of a text, for one instruction to join.
type Parts = Vec<(Style, Reg)>;

impl Lowerer<'_> {
    pub(super) fn format(&mut self, node: NodeId, pieces: &[Piece], inputs: &[Slots]) -> Result<Reg, TooLarge> {
        let mut parts = Parts::new();
        for &piece in pieces {
            match piece {
                Piece::Text(text) => parts.push(self.words(text)),
                Piece::Input(input) => self.spell(self.input_type(node, input), &inputs[input], &mut parts)?,
                Piece::Shaped(input, shape) => {
                    parts.extend(self.shaped(self.input_type(node, input), &inputs[input], shape)?);
                }
            }
        }
        self.text_of(parts)
    }

    /// Decimals and zeros go to each number in a value, and spaces to the whole of it.
    fn shaped(&mut self, ty: &Type, value: &[Reg], Shape { pad, width, decimals }: Shape) -> Result<Parts, TooLarge> {
        let (mut plain, mut parts) = (Parts::new(), Parts::new());
        self.spell(ty, value, &mut plain)?;
        let pad = pad.unwrap_or(if matches!(ty, Type::Int | Type::Float) { Style::PadStart } else { Style::PadEnd });
        let [decimals, padding] = [(Style::Decimals, decimals), (pad, width)]
            .map(|(style, count)| Some((style, self.flow.function.int(count?.into()))));
        let (zeros, spaces) = if pad == Style::PadZeros { (padding, None) } else { (None, padding) };
        for part in plain {
            match part.0 {
                Style::Int | Style::Float => parts.extend([decimals, Some(part), zeros].into_iter().flatten()),
                _ => parts.push(part),
            }
        }
        if spaces.is_some() && *ty != Type::Int && *ty != Type::Float {
            parts = vec![(Style::Text, self.text_of(parts)?)];
        }
        parts.extend(spaces);
        Ok(parts)
    }

    /// The items of a list or a map as text, with a separator between them.
    pub(super) fn join(&mut self, collection: &Type, list: Reg, separator: Reg) -> Result<Reg, TooLarge> {
        let texts_type = Type::list(Type::Text);
        let mut texts = list;
        // The type decides, not the slots: a record of one text has the same, and is written with its field's name.
        if !matches!(collection.item_parts(), [Type::Text | Type::Asset(_) | Type::Choice(_) | Type::Row(_)]) {
            texts = self.new_list(&texts_type);
            self.count_items(list, |this, Round { index, .. }| {
                let (mut parts, mut first) = (Parts::new(), 0);
                for ty in collection.item_parts() {
                    parts.extend((first > 0).then(|| this.words(": ")));
                    let value = this.item_part(list, index, first, ty);
                    this.spell(ty, &value, &mut parts)?;
                    first += value.len();
                }
                let text = this.text_of(parts)?;
                this.append(texts, &[text]);
                Ok(())
            })?;
        }
        Ok(self.compute(Op::Join, Kind::Text, &[texts, separator], Detail::None))
    }

    fn words(&mut self, text: &str) -> (Style, Reg) {
        (Style::Text, self.flow.function.constant(self.pools.text(text)))
    }

    /// Adds the parts of one value. This recurses only as deep as a type can be.
    fn spell(&mut self, ty: &Type, value: &[Reg], parts: &mut Parts) -> Result<(), TooLarge> {
        self.spend(1)?;
        match ty {
            Type::Bool => parts.push((Style::Bool, value[0])),
            Type::Int => parts.push((Style::Int, value[0])),
            Type::Float => parts.push((Style::Float, value[0])),
            Type::Color => parts.push((Style::Color, value[0])),
            Type::Object => parts.push((Style::Object, value[0])),
            Type::Text | Type::Asset(_) | Type::Choice(_) | Type::Row(_) => parts.push((Style::Text, value[0])),
            Type::Vec2 => {
                let [x, y] = [0, 1].map(|half| (Style::Float, value[half]));
                parts.extend([self.words("("), x, self.words(", "), y, self.words(")")]);
            }
            Type::Enum(enumeration) => {
                let names = || enumeration.values.iter().cloned().map(Constant::Text).collect();
                let names = self.listing(Listing::Names, &Type::list(Type::Text), ty, names);
                parts.push((Style::Text, self.item_part(names, value[0], 0, &Type::Text)[0]));
            }
            Type::List(_) | Type::Map(_) => {
                let (open, close) = if let Type::List(_) = ty { ("[", "]") } else { ("{", "}") };
                let (_, comma) = self.words(", ");
                parts.extend([self.words(open), (Style::Text, self.join(ty, value[0], comma)?), self.words(close)]);
            }
            Type::Record(record) => {
                for (index, (field, value)) in record.fields.iter().zip(fields(record, value)).enumerate() {
                    parts.push(self.words(&format!("{}{}: ", if index == 0 { "{" } else { ", " }, field.id)));
                    self.spell(&field.ty, &value, parts)?;
                }
                parts.push(self.words("}"));
            }
        }
        Ok(())
    }

    fn text_of(&mut self, parts: Parts) -> Result<Reg, TooLarge> {
        self.spend(parts.len())?;
        match parts[..] {
            [(Style::Text, text)] => return Ok(text),
            _ if parts.len() > usize::from(u16::MAX) => return Err(TooLarge("a template has too many pieces")),
            _ => {}
        }
        let (styles, registers): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        Ok(self.compute(Op::Format, Kind::Text, &registers, Detail::Format(styles.into())))
    }
}
