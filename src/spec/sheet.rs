//! A CSV file with named columns, as a spreadsheet may have saved it.

use std::ops::Range;

use crate::{Error, Source};

pub struct Sheet {
    /// The first row that is not empty.
    pub header: SheetRow,
    /// Without the empty ones.
    pub rows: Vec<SheetRow>,
}

#[derive(Default)]
pub struct SheetRow {
    cells: csv::StringRecord,
    /// Its first line in the file.
    pub span: Range<usize>,
}

impl Sheet {
    /// Cells are parted as the names are: by commas, semicolons or tabs.
    pub fn read(source: &Source) -> Self {
        let text = source.text();
        let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.flexible(true).has_headers(false).trim(csv::Trim::All).delimiter(delimiter);
        let rows = reader.from_reader(text.as_bytes()).into_records().map(|cells| {
            let cells = cells.expect("text in memory, with rows of any length");
            let rest = text[cells.position().map_or(0, |position| position.byte() as usize)..].trim_start();
            SheetRow { cells, span: source.span_of(rest.lines().next().unwrap_or(rest)) }
        });
        let mut rows = rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()));
        Self { header: rows.next().unwrap_or_default(), rows: rows.collect() }
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name))
    }

    /// Whether `row` has text beyond the last column, as when a cell's own comma is not in quotes.
    pub fn has_stray_cells(&self, row: &SheetRow) -> bool {
        row.cells.iter().skip(self.header.cells.len()).any(|cell| !cell.is_empty())
    }
}

impl SheetRow {
    /// Empty where the row is short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// The warning that this row of `source` is left out, as it names something that is `unknown`.
    pub fn unmatched(&self, source: &Source, unknown: &Error) -> String {
        let (line, _) = source.line_and_column(self.span.start);
        format!("{}:{line}: this row is left out: {}", source.name(), unknown.message)
    }
}
