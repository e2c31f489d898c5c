//! What the parts of an experiment are called, and how its figures are written, in every output.

use super::analysis::{Analysis, Comparison, Versus};
use crate::base::numbers;
use crate::run::Cell;
use crate::spec::{Bound, Expectation, Scope};
use crate::stats::{Estimate, Scale};

impl<'a> Analysis<'a> {
    pub fn bot_name(&self, matchup: usize) -> &'a str {
        &self.plan.bots[self.plan.matchups[matchup].bot]
    }

    /// Empty for a solver.
    pub fn opponent_name(&self, matchup: usize) -> &'a str {
        self.plan.matchups[matchup].opponent.map_or("", |opponent| &self.plan.bots[opponent])
    }

    pub fn matchup_label(&self, matchup: usize) -> String {
        against(self.bot_name(matchup), self.opponent_name(matchup))
    }

    /// `mine.alpha = 0.2`, for one of the swept keys.
    pub fn setting_label(&self, point: usize, key: usize) -> String {
        format!("{} = {}", self.plan.swept[key], self.plan.points[point].values[key])
    }

    /// `mine.alpha = 0.2 with mine.scale = unit`; empty without a sweep.
    pub fn point_label(&self, point: usize) -> String {
        let mut settings = self.varying.iter().map(|&key| self.setting_label(point, key));
        let (first, others) = (settings.next().unwrap_or_default(), joined(settings));
        if others.is_empty() { first } else { format!("{first} with {others}") }
    }

    pub fn cell_label(&self, cell: Cell) -> String {
        self.at_point(self.matchup_label(cell.matchup), cell.point)
    }

    pub fn at_point(&self, label: String, point: usize) -> String {
        if self.varying.is_empty() { label } else { format!("{label} at {}", self.point_label(point)) }
    }

    pub fn baseline_label(&self, comparison: &Comparison) -> String {
        match comparison.versus {
            Versus::FirstBot => self.bot_name(comparison.baseline.matchup).to_owned(),
            Versus::BaselinePoint | Versus::FreshSeeds => self.point_label(comparison.baseline.point),
        }
    }

    /// "win rate", or "mean length".
    pub fn measure(&self) -> String {
        self.plan.puzzle.as_ref().map_or("win rate".into(), |scoring| format!("mean {}", scoring.score))
    }

    /// What differences are in, for a heading.
    pub fn difference_title(&self) -> String {
        self.measure() + if self.scale == Scale::Rate { " (points)" } else { "" }
    }

    /// "map", or "instance".
    pub fn map_noun(&self) -> &'static str {
        if self.plan.puzzle.is_some() { "instance" } else { "map" }
    }

    /// `2,000 games`, or `1 instance`.
    pub fn games_label(&self, games: u64) -> String {
        numbers::counted(games, self.plan.unit().trim_end_matches('s'))
    }

    /// `at least 95% on every map`.
    pub fn claim_label(&self, claim: &Expectation) -> String {
        let (side, level) = match claim.bound {
            Bound::AtLeast(level) => ("least", level),
            Bound::AtMost(level) => ("most", level),
        };
        let level = if self.scale == Scale::Rate { numbers::percent(level) } else { numbers::brief(level, 10) };
        let scope = match claim.on {
            Scope::Average => "on average".into(),
            Scope::EveryMap => format!("on every {}", self.map_noun()),
            Scope::MostMaps => format!("on most {}s", self.map_noun()),
        };
        let among = if claim.maps.is_empty() { String::new() } else { format!(" ({})", claim.maps.join(", ")) };
        format!("at {side} {level} {scope}{among}")
    }
}

pub fn against(bot: &str, opponent: &str) -> String {
    if opponent.is_empty() { bot.into() } else { format!("{bot} against {opponent}") }
}

/// The parts that are not empty, with commas between.
pub fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Writes figures to the precision that their intervals support.
#[derive(Clone, Copy)]
pub struct Format {
    factor: f64,
    unit: &'static str,
    decimals: usize,
}

impl Format {
    pub const ELO: Self = Self { factor: 1.0, unit: "", decimals: 0 };

    /// Shows two digits of a typical interval's width.
    pub fn fitting(scale: Scale, estimates: impl IntoIterator<Item = Estimate>) -> Self {
        let (factor, unit, fewest) = if scale == Scale::Rate { (100.0, "%", 1) } else { (1.0, "", 0) };
        let wanted = |estimate: Estimate| match factor * estimate.width() {
            width if width.is_normal() => numbers::decimals(width, 2),
            _ if estimate.value.fract() == 0.0 => 0,
            _ => numbers::decimals(factor * estimate.value, 5),
        };
        let mut decimals: Vec<usize> = estimates.into_iter().map(wanted).collect();
        decimals.sort_unstable();
        Self { factor, unit, decimals: decimals.get(decimals.len() / 2).map_or(0, |&typical| typical).max(fewest) }
    }

    /// Without its unit.
    pub fn bare(self, figure: f64) -> String {
        numbers::fixed(self.factor * figure, self.decimals)
    }

    pub fn value(self, figure: f64) -> String {
        self.bare(figure) + self.unit
    }

    pub fn signed(self, figure: f64) -> String {
        numbers::signed(self.factor * figure, self.decimals)
    }

    /// `58.9 to 65.2`.
    pub fn range(self, estimate: Estimate) -> String {
        if estimate.low.is_infinite() && estimate.high.is_infinite() {
            return "no interval".into();
        }
        format!("{} to {}", self.bare(estimate.low), self.bare(estimate.high))
    }

    /// `62.1% (58.9 to 65.2)`.
    pub fn whole(self, estimate: Estimate) -> String {
        format!("{} ({})", self.value(estimate.value), self.range(estimate))
    }
}
