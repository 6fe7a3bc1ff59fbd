//! A game as one file: the player, the pack, the pack's length, a checksum of all before it, and a mark.

use xxhash_rust::xxh3::xxh3_64;

use crate::pack::Pack;
use crate::pack_file::PackError;

/// What every such file ends with.
pub const END: &[u8; 16] = b"Spindle game end";

/// What every player has somewhere in it, for any system, so that an export can tell its version without running it.
pub const PLAYER_MARK: &str = concat!("[Spindle player ", env!("CARGO_PKG_VERSION"), "]");

pub fn attach(player: &[u8], pack: &[u8]) -> Vec<u8> {
    let mut game = [player, pack, &(pack.len() as u64).to_le_bytes()].concat();
    game.extend(xxh3_64(&game).to_le_bytes());
    game.extend(END);
    game
}

pub fn detach(game: &[u8]) -> Result<Pack, PackError> {
    let damaged = |cause: &str| PackError::Damaged(cause.to_owned());
    let parts = game.strip_suffix(END).and_then(<[u8]>::split_last_chunk);
    let (checked, &checksum) = parts.ok_or_else(|| damaged("its end is missing or was changed"))?;
    let pack = || {
        let (rest, &length) =
            checked.split_last_chunk().filter(|_| xxh3_64(checked) == u64::from_le_bytes(checksum))?;
        rest.get(rest.len().checked_sub(u64::from_le_bytes(length).try_into().ok()?)?..)
    };
    Pack::from_bytes(pack().ok_or_else(|| damaged("a part of it was changed"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pack_comes_back_and_every_cut_and_changed_byte_is_damage() {
        let pack = Pack { fingerprint: 7, ..Pack::default() };
        let game = attach(b"the player", &pack.to_bytes());
        assert_eq!(detach(&game), Ok(pack));
        for at in 0..game.len() {
            let mut changed = game.clone();
            changed[at] ^= 1;
            for spoiled in [&game[..at], &changed] {
                assert!(matches!(detach(spoiled), Err(PackError::Damaged(_))), "byte {at}");
            }
        }
    }
}
