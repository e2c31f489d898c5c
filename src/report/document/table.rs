//! A table of text, cut to a size that a page can hold.

use crate::base::numbers;

const MOST_ROWS: usize = 400;
const MOST_BYTES: usize = 40_000;
const LONGEST_CELL: usize = 100;

#[derive(Clone, Default)]
pub struct Table {
    pub title: String,
    /// Sentences on how to read it.
    pub notes: Vec<String>,
    /// The CSV file that has all of it.
    pub source: &'static str,
    pub header: Vec<String>,
    /// These come first and are aligned left; the others hold figures.
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
    /// Whether a terminal shows it too.
    pub is_main: bool,
    /// Rows that there was no room for.
    omitted: usize,
    bytes: usize,
}

/// A cell under its heading.
pub type Field = (String, String);

pub fn field(heading: impl Into<String>, cell: impl Into<String>) -> Field {
    (heading.into(), cell.into())
}

impl Table {
    pub(super) fn new(title: impl Into<String>, source: &'static str) -> Self {
        Self { title: title.into(), source, ..Self::default() }
    }

    /// The first row gives the header.
    pub(super) fn add(&mut self, texts: Vec<Field>, figures: Vec<Field>) {
        if self.rows.len() >= MOST_ROWS || self.bytes >= MOST_BYTES {
            self.omitted += 1;
            return;
        }
        self.text_columns = texts.len();
        let fields = texts.into_iter().chain(figures).map(|(heading, cell)| (shortened(&heading), shortened(&cell)));
        let (header, row): (Vec<_>, Vec<_>) = fields.unzip();
        self.bytes += row.iter().map(String::len).sum::<usize>();
        self.header = header;
        self.rows.push(row);
    }

    /// Takes out the columns that have nothing in them.
    pub(super) fn prune(&mut self) {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
                self.text_columns -= usize::from(column < self.text_columns);
            }
        }
    }

    #[must_use]
    pub fn first_rows(&self, most: usize) -> Self {
        let mut table = self.clone();
        table.omitted += table.rows.drain(most.min(self.rows.len())..).count();
        table
    }

    /// The notes, and where any missing rows are.
    pub fn caption(&self) -> String {
        let rest = (self.omitted > 0)
            .then(|| format!("{} has {} more.", self.source, numbers::counted(self.omitted as u64, "row")));
        self.notes.iter().cloned().chain(rest).collect::<Vec<_>>().join(" ")
    }
}

/// On one line, and of a bounded length.
fn shortened(text: &str) -> String {
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let start: String = characters.by_ref().take(LONGEST_CELL).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_table_says_where_its_other_rows_are_and_drops_empty_columns() {
        let mut table = Table::new("Results", "summary.csv");
        (0..1000).for_each(|row| table.add(vec![field("Opponent", "")], vec![field("Games", row.to_string())]));
        table.prune();
        assert_eq!((&table.header[..], table.text_columns), (&["Games".to_owned()][..], 0));
        assert_eq!(table.first_rows(10).caption(), "summary.csv has 990 rows more.");
    }
}
