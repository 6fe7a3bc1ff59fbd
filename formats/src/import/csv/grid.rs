//! The cells of a CSV file: which mark parts them, and which line names the columns.

use ::csv::ReaderBuilder;

use super::numbers::is_number;

const MARKS: [u8; 4] = *b",;\t|";
/// How many rows are looked at to find the mark and the header.
const SAMPLE: usize = 100;
/// The most cells that a file can have, empty ones too.
const MOST_CELLS: usize = 1 << 22;
/// A last line that is put behind the text. Only a quote that is never closed can take it into a cell.
const END: &str = "\u{4}";

pub(super) struct Grid {
    pub mark: u8,
    /// The lines above the header that hold something, such as a title.
    pub above: Vec<usize>,
    pub header: Row,
    /// None is empty.
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub line: usize,
    /// Without the space around them.
    pub cells: Vec<String>,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// `text` has `\n` alone between its lines.
fn rows(text: &str, mark: u8) -> impl Iterator<Item = Row> {
    let reader = ReaderBuilder::new().delimiter(mark).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().flatten().map(|record| {
        let (line, start) = record.position().map_or((0, 0), |it| (it.line() as usize, it.byte() as usize));
        let blank_lines = text.bytes().skip(start).take_while(|&byte| byte == b'\n').count();
        Row { line: line + blank_lines, cells: record.iter().map(|cell| cell.trim().to_owned()).collect() }
    })
}

/// The mark that parts the most rows, and of those the one that parts the most of them alike.
fn mark(text: &str) -> u8 {
    let score = |&mark: &u8| {
        let widths = Vec::from_iter(rows(text, mark).take(SAMPLE).map(|row| row.cells.len()));
        let parted = || widths.iter().filter(|&&width| width > 1);
        let alike = parted().map(|width| (parted().filter(|&other| other == width).count(), *width)).max();
        (parted().count() > 0 && 2 * parted().count() >= widths.len()).then(|| (parted().count(), alike))
    };
    MARKS.into_iter().rev().max_by_key(score).unwrap_or(MARKS[0])
}

/// The first row that is as full as any, or a row of words above it that only lacks some names.
fn header(rows: &[Row]) -> Option<usize> {
    let most = rows.iter().take(SAMPLE).map(Row::filled).max()?;
    rows.iter().enumerate().position(|(index, row)| {
        let is_next_to_more = rows.get(index + 1).is_some_and(|next| next.line == row.line + 1);
        row.filled() == most || 2 * row.filled() > most && is_next_to_more && !row.cells.iter().any(|it| is_number(it))
    })
}

impl Grid {
    pub(super) fn read(text: &str) -> Result<Self, String> {
        if text.contains('\0') {
            return Err("this is no text: save it as CSV with the encoding UTF-8".to_owned());
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // Excel's way to name the mark.
        let stated =
            MARKS.into_iter().find_map(|mark| Some((mark, text.strip_prefix(&format!("sep={}", mark as char))?)));
        let (mark, text) = stated.unwrap_or_else(|| (mark(&text), &text));
        let (mut filled, mut cells) = (Vec::new(), 0);
        for row in rows(&format!("{text}\n{END}"), mark) {
            cells += row.cells.len();
            if cells > MOST_CELLS + 1 {
                return Err(format!("a CSV file can have {MOST_CELLS} cells at most"));
            }
            filled.extend(Some(row).filter(|row| row.filled() > 0));
        }
        if let Some(open) = filled.pop().filter(|last| last.cells != [END]) {
            return Err(format!("line {} has a quote that is never closed", open.line));
        }
        let at = header(&filled).ok_or("this file is empty")?;
        let above = filled.drain(..at).map(|row| row.line).collect();
        let header = filled.remove(0);
        if header.cells.iter().all(|cell| cell.is_empty() || is_number(cell)) {
            return Err(format!("line {} has only numbers: put a line with the columns' names above it", header.line));
        }
        if let Some(row) = filled.iter().find(|row| row.cells.iter().skip(header.cells.len()).any(|it| !it.is_empty()))
        {
            let fix = format!("put a text that has {:?} in it in quotes", mark as char);
            return Err(format!("line {} has more cells than line {} names: {fix}", row.line, header.line));
        }
        Ok(Self { mark, above, header, rows: filled })
    }
}
