//! What an experiment came to.

use std::fmt;

use crate::report::Document;
use crate::report::analysis::{Analysis, Choice, Comparison, ExpectationResult, Standing, SummaryRow, Verdict};

/// The tables, findings and verdict of an experiment. The command line and the reports show this same value.
///
/// ```
/// use tron_lab::{Lab, Spec, Value, Verdict};
///
/// let spec = "players = ['alphabeta']
///             opponents = ['ta2']
///             games = 100
///             sweep.alphabeta.depth = [1, 4]
///             expect = { at_least = 0.01 }";
/// let lab = Lab::new();
/// let outcome = lab.run(&lab.experiment(Spec::parse("depths", spec)?)?)?;
///
/// let best = &outcome.best_points()[0];
/// assert_eq!(best.subject.setting("alphabeta.depth"), Some(&Value::Int(4)));
/// assert!(outcome.comparisons().iter().all(|comparison| comparison.is_better()));
/// assert_eq!(outcome.verdict(), Some(Verdict::Pass));
/// # Ok::<(), tron_lab::Error>(())
/// ```
pub struct Outcome {
    pub(crate) analysis: Analysis,
    pub(crate) document: Document,
    pub(crate) cancelled: bool,
    /// Whether cancelling left no time for some of the outputs.
    pub(crate) abridged: bool,
}

impl Outcome {
    /// The games or instances that count, without those that confirm the best point.
    pub fn games(&self) -> u64 {
        self.analysis.results.played
    }

    /// Whether games are still to be played, as after cancelling.
    pub fn is_partial(&self) -> bool {
        self.analysis.results.is_partial()
    }

    /// For each sweep point and matchup, a row for each maps entry, and then one for `all` of them.
    pub fn summary(&self) -> Vec<SummaryRow> {
        let rows = |condition| self.analysis.entry_rows(condition).chain([self.analysis.pooled_row(condition)]);
        self.analysis.plan.conditions().flat_map(rows).collect()
    }

    /// For each player that the sweep changes, which setting to use over all its opponents, and how sure that is.
    pub fn choices(&self) -> &[Choice] {
        &self.analysis.choices
    }

    /// The same among several players that meet the same opponents, each at its best setting.
    pub fn best_player(&self) -> Option<&Choice> {
        self.analysis.best_player.as_ref()
    }

    /// For each matchup that the sweep changes, the `all` row of its player's best point.
    ///
    /// The best of many owes part of its lead to luck. The [comparison](Self::comparisons) on
    /// [fresh seeds](crate::Versus::FreshSeeds) has its true gain.
    pub fn best_points(&self) -> Vec<SummaryRow> {
        self.analysis.best.iter().map(|&condition| self.analysis.pooled_row(condition)).collect()
    }

    /// Each sweep point against the baseline, the best on fresh seeds, and each player against the first.
    pub fn comparisons(&self) -> &[Comparison] {
        &self.analysis.comparisons
    }

    /// The same as means over all the opponents of a player that has several.
    pub fn overall_comparisons(&self) -> &[Comparison] {
        &self.analysis.overall
    }

    /// For each sweep point, the players from best to worst.
    pub fn standings(&self) -> &[Vec<Standing>] {
        &self.analysis.standings
    }

    /// Each `[[expect]]`, for each point, bot and opponent that it is about.
    pub fn expectations(&self) -> &[ExpectationResult] {
        &self.analysis.expectations
    }

    /// The worst among the expectations, if there are any.
    pub fn verdict(&self) -> Option<Verdict> {
        self.analysis.verdict()
    }

    /// What the results come to, in sentences. The first item is the answer, and the others are details.
    pub fn findings(&self) -> &[String] {
        &self.document.findings
    }

    /// What a reader should know before trusting the figures.
    pub fn warnings(&self) -> &[String] {
        &self.document.warnings
    }

    /// After `[tune]`, the tuned bot's table as TOML, unless it did worse than the original.
    pub fn tuned(&self) -> Option<&str> {
        self.analysis.tuned()
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome").field("findings", &self.findings()).finish_non_exhaustive()
    }
}
