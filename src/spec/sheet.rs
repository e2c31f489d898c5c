//! A CSV file with named columns, as a spreadsheet may have saved it.

use std::ops::Range;

use crate::{Error, Result, Source};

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
    pub fn read(source: &Source) -> Result<Self> {
        let text = source.text();
        let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.flexible(true).has_headers(false).trim(csv::Trim::All).delimiter(delimiter);
        let rows = reader.from_reader(text.as_bytes()).into_records().map(|cells| {
            let cells = cells.expect("text in memory, with rows of any length");
            let rest = text[cells.position().map_or(0, |position| position.byte() as usize)..].trim_start();
            let span = source.span_of(rest.lines().next().unwrap_or(rest));
            // A quote that is left open would make the rows after it a part of its cell.
            let is_closed = |cell: &str| {
                let after = rest.split_once(&cell.replace('"', "\"\"")).map(|(_, after)| after.trim_start());
                after.is_some_and(|after| after.starts_with('"'))
            };
            if cells.iter().any(|cell| cell.contains('\n') && !is_closed(cell)) {
                return Err(source.error(span, "a quote in this row is not closed").remedy("end its cell with a \""));
            }
            Ok(SheetRow { cells, span })
        });
        let mut rows = rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells.iter().all(str::is_empty)));
        Ok(Self { header: rows.next().transpose()?.unwrap_or_default(), rows: rows.collect::<Result<_>>()? })
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name))
    }

    pub fn width(&self) -> usize {
        self.header.cells.iter().filter(|name| !name.is_empty()).count()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_may_have_several_lines_but_an_open_quote_takes_no_rows() {
        let read = |rows: &str| Sheet::read(&Source::new("f", &format!("bot,reason\n{rows}")));
        let sheet = read("ann,\"a \"\"b\"\"\nc \"\nbob,5\" wide\n").unwrap();
        assert_eq!(sheet.rows.iter().map(|row| row.cell(1)).collect::<Vec<_>>(), ["a \"b\"\nc", "5\" wide"]);
        for rows in ["ann,\"a\nbob,b\n", "ann,\"a\nbob,\"b\"\n", "ann,\"a\nbob,\"b\ncy,c"] {
            assert!(read(rows).is_err_and(|error| error.message.contains("not closed")), "{rows}");
        }
    }
}
