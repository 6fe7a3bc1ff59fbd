//! The nodes that make, read and change lists and maps.

use smallvec::smallvec;
use spindle_formats::{Constant, Type};
use spindle_vm::Op;

use super::loops::Round;
use super::values::Values;
use super::{Lowerer, Slots, checked};
use crate::graphs::check::{Input, NodeId, Source};
use crate::graphs::ir::{Detail, Reg, TooLarge};
use crate::graphs::language::{Change, CollectionWord, Read};

impl<'a> Lowerer<'a> {
    pub(super) fn input_type(&self, node: NodeId, input: usize) -> &'a Type {
        checked(self.nodes[node].inputs[input].ty.as_ref())
    }

    pub(super) fn output_type(&self, node: NodeId, output: usize) -> &'a Type {
        checked(self.nodes[node].outputs[output].ty.as_ref())
    }

    pub(super) fn collection_value(
        &mut self,
        id: NodeId,
        word: CollectionWord,
        inputs: &[Slots],
    ) -> Result<Slots, TooLarge> {
        let CollectionWord::Read(read) = word else { return Ok(self.make_list(id, inputs)) };
        let (ty, list, zero) = (self.input_type(id, 0), inputs[0][0], self.flow.function.int(0));
        Ok(smallvec![match read {
            Read::Length => self.length(list),
            Read::IsEmpty => {
                let length = self.length(list);
                self.int_of(Op::Equal, &[length, zero])
            }
            Read::Get => return Ok(self.item(ty, list, inputs[1][0])),
            Read::First => return Ok(self.item(ty, list, zero)),
            Read::Last => {
                let last = self.last_index(list);
                return Ok(self.item(ty, list, last));
            }
            Read::IndexOf => self.index_of(ty, list, &inputs[1])?,
            Read::Contains | Read::MapHas => {
                let index = self.index_of(ty, list, &inputs[1])?;
                self.is_found(index)
            }
            Read::Slice => {
                let slice = self.new_list(ty);
                self.push(Op::Extend, &[], &[slice, list, inputs[1][0], inputs[2][0]], Detail::None);
                slice
            }
            Read::Concat => {
                let both = self.new_list(ty);
                inputs.iter().for_each(|part| self.extend(both, part[0]));
                both
            }
            Read::Join => self.join(ty, list, inputs[1][0])?,
            Read::MapGet => {
                let index = self.find_key(list, &inputs[1]);
                return Ok(self.item(ty, list, index));
            }
            Read::MapGetOr => {
                let (index, result) = (self.find_key(list, &inputs[1]), self.scratch(&inputs[2]));
                let found = self.is_found(index);
                self.when(found, |this| {
                    let value = this.item(ty, list, index);
                    this.assign_unshared(&result, &value);
                });
                return Ok(result);
            }
            Read::MapKeys | Read::MapValues => {
                let result = self.new_list(self.output_type(id, 0));
                self.count_items(list, |this, Round { index, .. }| {
                    let part = match read {
                        Read::MapKeys => this.item_part(list, index, 0, &ty.item_parts()[0]),
                        _ => this.item(ty, list, index),
                    };
                    this.append(result, &part);
                    Ok(())
                })?;
                result
            }
        }])
    }

    fn make_list(&mut self, id: NodeId, inputs: &[Slots]) -> Slots {
        let (ty, count) = (self.output_type(id, 0), self.nodes[id].item_count());
        let written =
            |input: &Input| if let Source::Constant(item) = &input.source { Some(item.clone()) } else { None };
        if let Some(items) = self.nodes[id].inputs[..count].iter().map(written).collect() {
            return self.constant(ty, &Constant::List(items));
        }
        let list = self.new_list(ty);
        inputs[..count].iter().for_each(|item| self.append(list, item));
        smallvec![list]
    }

    fn last_index(&mut self, list: Reg) -> Reg {
        let length = self.length(list);
        self.plus(length, -1)
    }

    /// The index of a list's first item that is the same as `wanted`, or of a map's key, or -1.
    fn index_of(&mut self, ty: &Type, list: Reg, wanted: &[Reg]) -> Result<Reg, TooLarge> {
        if let Type::Map(_) = ty {
            return Ok(self.find_key(list, wanted));
        }
        let none = self.flow.function.int(-1);
        let found = self.scratch(&[none]);
        self.count_items(list, |this, Round { index, after }| {
            let item = this.item(ty, list, index);
            let same = this.same(&item, wanted);
            this.when(same, |this| {
                this.assign(&found, &[index]);
                this.escape(after);
            });
            Ok(())
        })?;
        Ok(found[0])
    }

    pub(super) fn change(&mut self, id: NodeId, change: Change) -> Result<(), TooLarge> {
        // The key of a sort is evaluated for each item instead.
        let wanted = if change == Change::Sort { 2 } else { 1 }..self.nodes[id].inputs.len();
        let (mut route, inputs) = self.route_now(id, wanted)?;
        let list = self.own_list(&route);
        let ty = self.input_type(id, 0);
        let [zero, one] = [0, 1].map(|int| self.flow.function.int(int));
        match change {
            Change::Add => self.append(list, &inputs[0]),
            Change::AddAll => self.extend(list, inputs[0][0]),
            Change::Insert => {
                self.push(Op::Insert, &[], &[list, inputs[0][0], one], Detail::None);
                self.set_item(list, inputs[0][0], 0, &inputs[1]);
            }
            Change::Set => self.set_item(list, inputs[0][0], 0, &inputs[1]),
            Change::Remove | Change::MapRemove => {
                let index = self.index_of(ty, list, &inputs[0])?;
                let found = self.is_found(index);
                self.push(Op::Remove, &[], &[list, index, found], Detail::None);
                self.give(id, &[smallvec![found]]);
            }
            Change::RemoveAt | Change::Pop => {
                let index = if change == Change::Pop { self.last_index(list) } else { inputs[0][0] };
                let item = self.item(ty, list, index);
                self.push(Op::Remove, &[], &[list, index, one], Detail::None);
                self.give(id, &[item]);
            }
            Change::Clear => {
                let length = self.length(list);
                self.push(Op::Remove, &[], &[list, zero, length], Detail::None);
            }
            Change::Resize => self.resize(list, &inputs)?,
            Change::Shuffle => self.shuffle(ty, list)?,
            Change::Reverse => {
                let length = self.length(list);
                let (half, last) = (self.int_of(Op::ShiftRight, &[length, one]), self.plus(length, -1));
                self.count([zero, half], |this, Round { index, .. }| {
                    let opposite = this.int_of(Op::SubtractInt, &[last, index]);
                    this.swap_items(ty, list, [index, opposite]);
                    Ok(())
                })?;
            }
            Change::Sort => {
                self.pin(&mut route);
                let descending = self.scratch(&inputs[0])[0];
                let keys = self.transformed(id, list)?;
                // Working out a key may have marked the list, or one on the way to it.
                let list = if keys == list { list } else { self.own_list(&route) };
                self.push(Op::Sort, &[], &[list, keys, descending], Detail::None);
            }
            Change::MapSet => {
                let key = self.shared(&inputs[0]);
                let index = self.int_of(Op::AddKey, &[&[list], &key[..]].concat());
                self.set_item(list, index, key.len(), &inputs[1]);
            }
        }
        Ok(())
    }

    fn resize(&mut self, list: Reg, inputs: &Values) -> Result<(), TooLarge> {
        let (zero, old) = (self.flow.function.int(0), self.length(list));
        let new = self.int_of(Op::MaxInt, &[inputs[0][0], zero]);
        let [fewer, more] = [[old, new], [new, old]].map(|lengths| self.int_of(Op::SubtractInt, &lengths));
        self.push(Op::Insert, &[], &[list, old, more], Detail::None);
        self.push(Op::Remove, &[], &[list, new, fewer], Detail::None);
        if inputs[1].iter().all(|&slot| self.flow.function.bits(slot) == Some(0)) {
            return Ok(());
        }
        let item = self.shared(&inputs[1]);
        self.count([old, new], |this, Round { index, .. }| {
            this.set_item_unshared(list, index, 0, &item);
            Ok(())
        })
    }
}
