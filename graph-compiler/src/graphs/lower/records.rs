//! The nodes about records, enums and tables. A record is its fields' slots side by side, and a table a constant map.

use smallvec::smallvec;
use spindle_formats::types::Record;
use spindle_formats::{Constant, Type};
use spindle_vm::{Kind, Op};

use super::values::Values;
use super::{Lowerer, Slots, checked};
use crate::graphs::check::{NodeId, Subject};
use crate::graphs::ir::{Detail, Reg, TooLarge};
use crate::graphs::language::DataWord;
use crate::graphs::pools::Listing;

/// The slots of each field.
pub(super) fn fields<'a>(record: &'a Record, mut slots: &'a [Reg]) -> impl Iterator<Item = Slots> {
    record.fields.iter().map(move |field| checked(slots.split_off(..field.ty.width())).into())
}

impl Lowerer<'_> {
    pub(super) fn data_values(&mut self, word: DataWord, subject: Subject, inputs: &[Slots]) -> Values {
        let Subject { ty, rows } = subject;
        smallvec![match word {
            DataWord::MakeRecord => inputs.iter().flatten().copied().collect(),
            DataWord::SplitRecord => return fields(checked(subject.record()), &inputs[0]).collect(),
            DataWord::EnumToInt => inputs[0].clone(),
            DataWord::EnumValues => smallvec![self.enum_values(ty)],
            DataWord::EnumFromInt => {
                let values = self.enum_values(ty);
                self.item_part(values, inputs[0][0], 0, ty)
            }
            DataWord::TableRows => {
                let ids = || checked(rows).parts().iter().map(|row| row.parts()[0].clone()).collect();
                smallvec![self.listing(Listing::Values, &Type::list(ty.item_parts()[0].clone()), ty, ids)]
            }
            DataWord::GetRow | DataWord::FindRow => {
                let table = self.listing(Listing::Rows, ty, ty, || checked(rows).parts().to_vec());
                let index = self.find_key(table, &inputs[0]);
                if word == DataWord::FindRow {
                    let choices = [self.is_found(index), inputs[0][0], self.blank(&Type::Text)[0]];
                    let row = self.compute(Op::Select, Kind::Text, &choices, Detail::None);
                    return smallvec![smallvec![row], smallvec![choices[0]]];
                }
                let record = self.item(ty, table, index);
                return [record.clone()].into_iter().chain(fields(checked(subject.record()), &record)).collect();
            }
            DataWord::SetFields => checked(None),
        }]
    }

    fn enum_values(&mut self, ty: &Type) -> Reg {
        let Type::Enum(enumeration) = ty else { return checked(None) };
        let values = || (0..enumeration.values.len() as i64).map(Constant::Int).collect();
        self.listing(Listing::Values, &Type::list(ty.clone()), ty, values)
    }

    /// A constant list of the type `list` about an enum or a table. Its items are made only once in a program.
    pub(super) fn listing(
        &mut self,
        what: Listing,
        list: &Type,
        about: &Type,
        items: impl FnOnce() -> Vec<Constant>,
    ) -> Reg {
        self.flow.function.constant(self.pools.listing(what, list, about, items))
    }

    pub(super) fn set_fields(&mut self, id: NodeId, subject: Subject) -> Result<(), TooLarge> {
        let (record, inputs) = (checked(subject.record()), &self.nodes[id].inputs);
        let (route, values) = self.route_now(id, 1..inputs.len())?;
        let place = self.follow(&route);
        let slots = inputs[1..].iter().flat_map(|input| record.slots_of(checked(record.field(input.name).ok())));
        self.put(&place, &slots.collect::<Vec<_>>(), &values.into_iter().flatten().collect::<Slots>());
        Ok(())
    }
}
