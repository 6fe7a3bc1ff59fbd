//! Checks font files: TrueType and OpenType.

use skrifa::raw::{ReadError, TableProvider};
use skrifa::{FontRef, MetadataProvider};

#[derive(Debug, thiserror::Error)]
pub enum FontError {
    #[error("this is no TrueType or OpenType font, or a damaged one: {0}")]
    Unreadable(#[from] ReadError),
    #[error("this font is damaged: it is cut short")]
    Incomplete,
    #[error("this font has no outlines for Unicode characters")]
    NoLetters,
}

/// Finds out whether all of a font is there, and whether text can be set in it.
pub fn verify(bytes: &[u8]) -> Result<(), FontError> {
    let font = FontRef::from_index(bytes, 0)?;
    let mut tables = font.table_directory().table_records().iter();
    if tables.any(|table| u64::from(table.offset()) + u64::from(table.length()) > bytes.len() as u64) {
        return Err(FontError::Incomplete);
    }
    let (head, _, _) = (font.head()?, font.maxp()?, font.hmtx()?);
    let has_letters = head.units_per_em() > 0 && font.charmap().has_map() && font.outline_glyphs().format().is_some();
    if has_letters { Ok(()) } else { Err(FontError::NoLetters) }
}
