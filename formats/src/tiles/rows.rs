//! Cells as text, a row a line, so that a change to one row touches no other.
//!
//! A row is words between spaces: a tile, `.` for an empty cell, or `@-32` to go on at that column. It begins at 0.

use std::fmt::Write;

use super::{Cell, Cells, FARTHEST_CELL, Region};

/// More empty cells than this are leapt over, to a multiple of it, so that rows still line up.
const LEAP: i32 = 32;

/// Adds the tiles of a row, given its key and its text.
pub(crate) fn read_row(cells: &mut Cells, key: &str, text: &str) -> Result<(), String> {
    let number = |text: &str| text.parse().ok().filter(|it| (-FARTHEST_CELL..=FARTHEST_CELL).contains(it));
    let range = || format!("a whole number from -{FARTHEST_CELL} to {FARTHEST_CELL}");
    let y = number(key).filter(|y: &i32| y.to_string() == key).ok_or_else(|| format!("a row's key is {}", range()))?;
    let (mut x, mut has_begun) = (0, false);
    for word in text.split_ascii_whitespace() {
        if let Some(column) = word.strip_prefix('@') {
            let column = number(column).ok_or_else(|| format!("after `@` comes a column: {}", range()))?;
            if has_begun && column < x {
                return Err(format!("`{word}` leads back to a column that this row has passed"));
            }
            x = column;
            continue;
        }
        if word != "." {
            cells.set(Cell::new(x, y), Some(word.parse()?)).map_err(|crowded| crowded.to_string())?;
        }
        (x, has_begun) = (x.saturating_add(1), true);
    }
    Ok(())
}

/// Each row that holds a tile, from the top.
pub(crate) fn write_rows(cells: &Cells) -> Vec<(i32, String)> {
    let (mut rows, mut word, mut x) = (Vec::<(i32, String)>::new(), String::new(), 0);
    for (cell, tile) in cells.by_rows(Region::ALL) {
        if rows.last().is_none_or(|&(y, _)| y != cell.y) {
            rows.push((cell.y, String::new()));
            x = 0;
        }
        let Some((_, row)) = rows.last_mut() else { continue };
        if !(x..x + 2 * LEAP).contains(&cell.x) {
            x = (cell.x - cell.x.rem_euclid(LEAP)).max(-FARTHEST_CELL);
            _ = write!(row, "@{x} ");
        }
        row.extend((x..cell.x).map(|_| "  . "));
        word.clear();
        _ = write!(word, "{tile}");
        _ = write!(row, "{word:>3} ");
        x = cell.x + 1;
    }
    rows.iter_mut().for_each(|(_, row)| _ = row.pop());
    rows
}
