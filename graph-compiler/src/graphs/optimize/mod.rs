//! Making a flow's code short. Every pass leaves what the flow does as it is, down to the last bit of a float.

mod fuse;
mod number;
mod prune;
mod select;
mod tidy;

use super::ir::{Function, TooLarge};

pub(super) use tidy::tidy;

pub(super) fn optimize(function: &mut Function) -> Result<(), TooLarge> {
    number::number_values(function);
    tidy(function);
    prune::prune(function)?;
    select::branches_to_selects(function);
    tidy(function);
    fuse::fuse(function);
    Ok(())
}
