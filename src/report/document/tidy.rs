//! A table as the files show it: with its result next to its settings, and no constant column.

use std::collections::HashSet;

use super::table::{FAILURES, FAULTS, Table, VERDICT};
use crate::report::csv;
use crate::spec::ChartSettings;

/// A longer table is folded away.
const SHORT: usize = 16;

/// Each gets a name of its own.
pub fn all(tables: &[Table]) -> Vec<Table> {
    let (mut tables, mut taken) = (tables.to_vec(), HashSet::new());
    for table in &mut tables {
        let stem = slug(&table.title);
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        table.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        table.put_result_first();

        table.drop_constant_columns();
    }
    tables
}

/// Safe in a file's name, a link and a LaTeX label.
pub fn slug(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.filter(|word| !word.is_empty()).take(10).collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

impl Table {
    pub(super) fn is_long(&self) -> bool {
        !self.is_roster && self.rows.len() > SHORT
    }

    pub(super) fn has_failed(&self, row: &[String]) -> bool {
        self.header.iter().zip(row).any(|(heading, cell)| match heading.as_str() {
            VERDICT => FAILURES.contains(&cell.as_str()),
            FAULTS => !cell.is_empty() && !self.is_roster,
            _ => false,
        })
    }

    /// The result is the figure that the first interval is of.
    fn put_result_first(&mut self) {
        let first = self.text_columns;
        let interval = self.header.iter().skip(first).position(|heading| heading.ends_with("% interval"));
        if let Some(interval @ 2..) = interval {
            let lines = std::iter::once(&mut self.header).chain(&mut self.rows);
            lines.for_each(|line| line[first..=first + interval].rotate_right(2));
        }
    }

    pub(super) fn relabel(&mut self, settings: &ChartSettings) {
        for row in &mut self.rows {
            let texts = self.header.iter().zip(row).take(self.text_columns).filter(|(heading, _)| *heading != VERDICT);
            texts.for_each(|(heading, cell)| _ = settings.value_label(heading, cell).map(|label| *cell = label.into()));
        }
        // Rows stand out by these two headings.
        let headings = self.header.iter_mut().filter(|heading| ![VERDICT, FAULTS].contains(&heading.as_str()));
        headings.for_each(|heading| *heading = settings.label(heading).to_owned());
    }

    /// A note takes their place. Where every figure is constant, that is the result, and they stay.
    fn drop_constant_columns(&mut self) {
        let is_constant =
            |table: &Self, column: usize| table.rows.iter().all(|row| row[column] == table.rows[0][column]);
        if self.rows.len() < 2 || self.is_roster {
            return;
        }
        let figures_vary = (self.text_columns..self.header.len()).any(|column| !is_constant(self, column));
        if self.text_columns < self.header.len() && is_constant(self, self.text_columns) {
            // Among equal results, none is the best.
            self.best.clear();
        }
        let mut shared = Vec::new();
        for column in (0..if figures_vary { self.header.len() } else { self.text_columns }).rev() {
            if is_constant(self, column) && ![VERDICT, FAULTS].contains(&self.header[column].as_str()) {
                shared.insert(0, format!("{} {}", self.header[column], self.rows[0][column]));
                self.remove_column(column);
            }
        }
        if !shared.is_empty() {
            self.notes.insert(0, format!("The same in every row: {}.", shared.join("; ")));
        }
    }

    /// As it is shown, but with plain numbers, and two columns for an interval.
    pub(super) fn csv(&self) -> String {
        let is_range: Vec<bool> = (0..self.header.len())
            .map(|column| column >= self.text_columns && self.rows.iter().any(|row| row[column].contains(" to ")))
            .collect();
        let text = |cell: &str| csv::defuse(cell).into_owned();
        let figure = |cell: &str| {
            let number = cell.replace([',', '+', '*', '†'], "").trim().to_owned();
            if number.trim_end_matches('%').parse::<f64>().is_ok() { number } else { text(cell) }
        };
        let header = self.header.iter().zip(&is_range).flat_map(|(heading, is_range)| {
            let parts: &[&str] = if *is_range { &[", low", ", high"] } else { &[""] };
            parts.iter().map(move |part| text(&format!("{heading}{part}")))
        });
        let rows = self.rows.iter().map(|row| {
            let cells = row.iter().enumerate().flat_map(|(column, cell)| match cell.split_once(" to ") {
                _ if column < self.text_columns => vec![text(cell)],
                Some((low, high)) => vec![figure(low), figure(high)],
                None if is_range[column] => vec![String::new(); 2],
                None => vec![figure(cell)],
            });
            cells.collect::<Vec<_>>()
        });
        String::from_utf8_lossy(&csv::in_memory(std::iter::once(header.collect()).chain(rows))).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::super::table::field;
    use super::*;

    #[test]
    fn the_result_follows_the_settings_and_constant_columns_become_a_note() {
        let mut table = Table::new("Results at x = 1", "summary.csv");
        for (depth, games, gain, range) in
            [("=1", "1,000", "+2.0", "-1.0 to 5.0 *"), ("2", "900", "-3.0", "no interval")]
        {
            let figures = vec![field("Games", games), field("Gain", gain), field("95% interval", range)];
            table.add(vec![field("depth", depth), field("Bot", "mine")], figures);
        }
        let tables = all(&[table.clone(), table]);
        assert_eq!([&tables[0].name, &tables[1].name], ["results-at-x-1", "results-at-x-1-2"]);
        assert_eq!(tables[0].caption(), "The same in every row: Bot mine.");
        let header = "depth,Gain,\"95% interval, low\",\"95% interval, high\",Games";
        assert_eq!(tables[0].csv(), format!("{header}\n'=1,2.0,-1.0,5.0,1000\n2,-3.0,,,900\n"));
    }
}
