//! The report as plain text and tables, which the terminal, Markdown, LaTeX and HTML each present.

mod answer;
mod claims;
mod class;
mod findings;
mod gains;
mod grades;
mod html;
mod latex;
pub mod maps;
mod markdown;
mod method;
mod review;
mod runs;
mod stopping;
mod sweep;
mod table;
mod tables;
mod tidy;
mod timing;
mod viewer;
mod warnings;

pub use self::method::of_run as run_method;
pub use self::review::{Figure, Gallery, ReviewSummary};
pub use self::table::{FAULTS, Table, field};
pub use self::viewer::sample::{SampledGame, games as sample_games};
pub use self::{
    class::faults as fault_counts,
    grades::{claim_rows, graded_claim, measured, points},
    timing::table as timing_table,
};
use super::plots::Plot;
use crate::report::analysis::Analysis;

use crate::{InterruptDeadline, Outputs, Result, Sort};

pub(super) const FILES: [&str; 3] = ["report.md", "tables.tex", "report.html"];

/// No text in it is escaped.
#[derive(Default)]
pub struct Document {
    /// The experiment's, for labels.
    name: String,
    pub title: String,
    /// Why the results are not final, if they are not.
    pub status: Option<String>,
    /// The first is the answer, and the others are details.
    pub findings: Vec<String>,
    /// Headings with text whose lines must stay as they are.
    pub listings: Vec<(String, String)>,
    pub warnings: Vec<String>,
    pub tables: Vec<Table>,
    /// Only [`Self::page`] shows them.
    pub galleries: Vec<Gallery>,
    review: Option<ReviewSummary>,
    pub method: Vec<String>,
}

impl Document {
    pub fn new(analysis: &Analysis) -> Self {
        let plan = &analysis.plan;
        let review = analysis.review.as_ref().filter(|review| review.tallies.iter().any(|tally| tally.reviewed() > 0));
        Self {
            name: plan.name.clone(),
            title: plan.title.clone().unwrap_or_else(|| plan.name.clone()),
            status: warnings::status(analysis),
            findings: [findings::all(analysis), timing::slowest(analysis)].concat(),
            listings: Vec::from_iter(analysis.tuned().map(|table| ("Tuned settings".into(), table.into()))),
            warnings: warnings::all(analysis),
            tables: tables::all(analysis),
            galleries: Vec::new(),
            review: review.map(|review| ReviewSummary::new(review, plan)),
            method: method::paragraphs(analysis),
        }
    }

    /// One that is about no single run, for the caller to fill.
    pub fn titled(title: String) -> Self {
        Self { name: tidy::slug(&title), title, ..Self::default() }
    }

    /// As a page that needs no other file.
    pub fn page(&self, plots: &[Plot], games: Vec<SampledGame>) -> Result<String> {
        let replays = viewer::data(games, false, &InterruptDeadline::default())?;
        let galleries: Vec<_> = self.galleries.iter().map(Gallery::context).collect();
        let boards = (!galleries.is_empty()).then(|| minijinja::context! { link => "Boards", galleries });
        Ok(html::text(self, &tidy::all(&self.tables), plots, boards, replays))
    }

    pub(super) fn write(
        &self,
        analysis: &Analysis,
        plots: &[Plot],
        outputs: &Outputs<'_>,
        deadline: &InterruptDeadline,
    ) -> Result<()> {
        // The games of runs side by side are in their own reports, under their own numbers.
        let sample = if deadline.is_overdue() || analysis.plan.compared.is_some() {
            Vec::new()
        } else {
            sample_games(analysis, viewer::sample::MOST_GAMES, |_| true)?
        };
        let replays = viewer::data(sample, !analysis.plan.is_own_game, deadline)?;
        let review = self.review.as_ref().map(|summary| review::section(self, summary, analysis)).transpose()?;
        let mut tables = tidy::all(&self.tables);
        tables.order_by_key(Table::is_long);
        let texts = [
            markdown::text(self, &tables, plots),
            latex::text(self, &tables),
            html::text(self, &tables, plots, review, replays),
        ];
        FILES.into_iter().zip(texts).try_for_each(|(name, text)| outputs.write(name, text))
    }
}

/// How the outside bots kept their time.
pub fn timing_sentences(analysis: &Analysis) -> Vec<String> {
    timing::scaled(analysis).into_iter().chain(timing::slowest(analysis)).collect()
}

/// At most `most` of `sentences`, and then one that says where the rest is.
fn limited(sentences: impl IntoIterator<Item = String>, most: usize, rest_in: &str) -> Vec<String> {
    let mut sentences: Vec<String> = sentences.into_iter().take(most + 1).collect();
    if let Some(surplus) = sentences.get_mut(most) {
        *surplus = format!("The others are in {rest_in}.");
    }
    sentences
}

/// As [`listed`], for a sentence that is left out if it would name nothing.
fn any_listed(items: impl IntoIterator<Item = String>) -> Option<String> {
    Some(listed(items)).filter(|text| !text.is_empty())
}

/// `a, b and c`, or `a, b, c, d, e and 7 more`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 6;
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MOST {
        let more = items.drain(MOST - 1..).count();
        items.push(format!("{more} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
