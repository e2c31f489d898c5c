//! A table of text, cut to a size that a page can hold.

use crate::numbers;

const MOST_ROWS: usize = 400;
const MOST_BYTES: usize = 40_000;
const LONGEST_CELL: usize = 100;
const LONGEST_REASON: usize = 400;
/// The headings of the columns that can make a row stand out as a failure.
pub const VERDICT: &str = "Verdict";
pub const FAULTS: &str = "Faults";
/// The verdicts that do.
pub const FAILURES: [&str; 3] = ["fail", "faults", "set aside"];

#[derive(Clone, Debug, Default)]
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
    /// Whether it has a row for each bot of a class. It then comes first, and is never cut short.
    pub is_roster: bool,
    /// The rows that stand out as the best.
    pub(super) best: Vec<usize>,
    /// For files and labels; given when it is tidied.
    pub(super) name: String,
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
    pub fn new(title: impl Into<String>, source: &'static str) -> Self {
        Self { title: title.into(), source, ..Self::default() }
    }

    /// The first row gives the header.
    pub fn add(&mut self, texts: Vec<Field>, figures: Vec<Field>) {
        self.add_ranked(texts, figures, false);
    }

    /// The best row is kept even when the table is full.
    pub(super) fn add_ranked(&mut self, texts: Vec<Field>, figures: Vec<Field>, is_best: bool) {
        if is_best && self.rows.len() < 2 * MOST_ROWS {
            self.best.push(self.rows.len());
        } else if !self.is_roster && (self.rows.len() >= MOST_ROWS || self.bytes >= MOST_BYTES) {
            self.omitted += 1;
            return;
        }
        self.text_columns = texts.len();
        let longest = if self.is_roster { LONGEST_REASON } else { LONGEST_CELL };
        let fields = texts
            .into_iter()
            .chain(figures)
            .map(|(heading, cell)| (shortened(&heading, longest), shortened(&cell, longest)));
        let (header, row): (Vec<_>, Vec<_>) = fields.unzip();
        self.bytes += row.iter().map(String::len).sum::<usize>();
        self.header = header;
        self.rows.push(row);
    }

    /// Takes out the columns that have nothing in them.
    pub fn prune(&mut self) {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.remove_column(column);
            }
        }
    }

    pub(super) fn remove_column(&mut self, column: usize) {
        self.header.remove(column);
        self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
        self.text_columns -= usize::from(column < self.text_columns);
    }

    #[must_use]
    pub fn first_rows(&self, most: usize) -> Self {
        let mut table = self.clone();
        let most = if self.is_roster { usize::MAX } else { most };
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
fn shortened(text: &str, longest: usize) -> String {
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let start: String = characters.by_ref().take(longest).collect();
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
