//! What the parts of an experiment are called, and how its figures are written, in every output.

use super::chart::Spacing;
use crate::engine::Starts;
use crate::report::analysis::{Analysis, Comparison, ExpectationResult, FaultCounts, Subject, Versus};
use crate::run::{Condition, Plan};
use crate::spec::{Bound, Expectation, Scope};
use crate::stats::Estimate;
use crate::{Sort, numbers};

/// How the figures of a kind of trial are presented.
pub struct Style {
    /// Of a mean, or of a difference, with no more decimals than every figure gets.
    pub format: Format,
    /// The mean of an even match.
    pub even: Option<f64>,
    pub spacing: Spacing,
    pub mean_column: &'static str,
    /// What differences are counted in, if that is not the measure itself.
    pub difference_unit: Option<&'static str>,
    /// The difference from a baseline's mean that is worth resolving.
    pub resolution: fn(f64) -> f64,
    /// The method's sentences on what the trials have in common, and its name for the intervals.
    pub design: fn(&Plan) -> String,
    pub intervals: &'static str,
    /// What to do about repeated games, with the maps' own starts and with random ones.
    pub variety: [&'static str; 2],
}

static WIN_RATES: Style = Style {
    format: Format::PERCENT,
    even: Some(0.5),
    spacing: Spacing::Percent,
    mean_column: "win_rate",
    difference_unit: Some("points"),
    resolution: |_| 0.02,
    design: |plan| {
        let kinds = plan.entries_by_starts();
        let name = |(starts, labels): &(Starts, Vec<&str>)| {
            let name = match starts {
                Starts::Random => "random starts",
                Starts::Map => "the maps' own starts",
                Starts::Book(_) => "the starts of the maps' book, taken in turn",
            };
            if kinds.len() > 1 { format!("{name} ({})", labels.join(", ")) } else { name.into() }
        };
        let starts = kinds.iter().map(name).collect::<Vec<_>>().join(" or ");
        let opening = (plan.opening_plies > 0).then(|| format!(" and {} random opening plies", plan.opening_plies));
        format!(
            "Games come in pairs, which share a start and swap the bots, from {starts}{}. \
             Every {} has the same starts. A draw counts as half a win.",
            opening.unwrap_or_default(),
            if plan.other_entries.is_empty() { "matchup and setting" } else { "matchup on the same maps" }
        )
    },
    intervals: "continuity-corrected Wilson intervals on an effective sample size, with the pair as the unit",
    variety: [
        "For more variety, set starts = \"random\" or opening_plies, or add maps or a generator.",
        "For more variety, raise opening_plies, or add maps or a generator.",
    ],
};

static SCORES: Style = Style {
    format: Format::PLAIN,
    even: None,
    spacing: Spacing::Linear,
    mean_column: "mean_score",
    difference_unit: None,
    resolution: |baseline| 0.01 * baseline.abs(),
    design: |plan| {
        format!(
            "Every solver{} has the same instances.",
            if plan.other_entries.is_empty() { " and setting" } else { "" }
        )
    },
    intervals: "Student's t intervals",
    variety: ["Play fewer, or add instances or a generator."; 2],
};

impl Analysis {
    pub fn style(&self) -> &'static Style {
        if self.plan.trial.is_pair() { &WIN_RATES } else { &SCORES }
    }

    /// Shows two digits of a typical interval's width.
    pub fn format(&self, estimates: impl IntoIterator<Item = Estimate>) -> Format {
        let format = self.style().format;
        let wanted = |estimate: Estimate| match format.factor * estimate.width() {
            width if width.is_normal() => numbers::decimals(width, 2),
            _ if estimate.value.fract() == 0.0 => 0,
            _ => numbers::decimals(format.factor * estimate.value, 5),
        };
        let mut decimals: Vec<usize> = estimates.into_iter().map(wanted).collect();
        decimals.sort_unstable();
        Format {
            decimals: decimals.get(decimals.len() / 2).map_or(0, |&typical| typical).max(format.decimals),
            ..format
        }
    }

    /// The user's label for a key, a map or a measure, or else its name.
    pub fn label<'a>(&'a self, name: &'a str) -> &'a str {
        self.results.charts.label(name)
    }

    pub fn bot_label(&self, bot: usize) -> &str {
        self.label(&self.plan.bots[bot])
    }

    pub fn measure(&self) -> &str {
        self.label(&self.plan.trial.measure)
    }

    pub fn opponent_label(&self, condition: Condition) -> Option<&str> {
        self.plan.matchups[condition.matchup].opponent.map(|opponent| self.bot_label(opponent))
    }

    /// `mine against ta2`.
    pub fn subject_label(&self, subject: &Subject) -> String {
        against(self.label(subject.bot()), subject.opponent().map(|opponent| self.label(opponent)))
    }

    /// The label of the value that one swept key has at `point`, if it has one.
    fn value_label(&self, point: usize, key: usize) -> Option<&str> {
        self.results.charts.value_label(&self.plan.swept[key], &self.plan.points[point].values[key].to_string())
    }

    /// That label, or `α = 0.2`.
    pub fn setting_label(&self, point: usize, key: usize) -> String {
        let plain = || format!("{} = {}", self.label(&self.plan.swept[key]), self.plan.points[point].values[key]);
        self.value_label(point, key).map_or_else(plain, String::from)
    }

    /// `the learned value at α = 1`; empty without a sweep.
    pub fn point_label(&self, point: usize) -> String {
        self.settings_label(point, self.varying.clone())
    }

    /// The same without a key that changes no game there, as the model does at a weight of 0.
    pub fn short_point_label(&self, point: usize) -> String {
        self.settings_label(point, self.keys_that_matter(point))
    }

    fn settings_label(&self, point: usize, mut keys: Vec<usize>) -> String {
        let is_plain = |key: &usize| self.value_label(point, *key).is_none();
        keys.order_by_key(is_plain);
        let link = if keys.iter().take(2).map(is_plain).eq([false, true]) { "at" } else { "with" };
        first_and_others(keys.iter().map(|&key| self.setting_label(point, key)), link)
    }

    pub fn condition_label(&self, condition: Condition) -> String {
        self.at_point(self.subject_label(&self.subject(condition)), condition.point)
    }

    pub fn at_point(&self, label: String, point: usize) -> String {
        if self.varying.is_empty() { label } else { format!("{label} at {}", self.point_label(point)) }
    }

    pub fn baseline_label(&self, comparison: &Comparison) -> String {
        match comparison.versus {
            Versus::FirstBot => self.label(comparison.baseline.bot()).to_owned(),
            Versus::BaselinePoint | Versus::FreshSeeds => self.short_point_label(comparison.baseline.point),
        }
    }

    /// `2,000 games`, or `1 instance`.
    pub fn games_label(&self, games: u64) -> String {
        numbers::counted(games, self.plan.trial.words.game)
    }

    /// `at least 95% on every map`.
    pub fn claim_label(&self, result: &ExpectationResult) -> String {
        self.claim_text(&self.plan.expectations[result.claim], |entry| self.label(entry).into())
    }

    /// The same, with `name` for the labels of maps entries.
    pub fn claim_text(&self, claim: &Expectation, name: impl Fn(&str) -> String) -> String {
        let scope = match claim.on {
            Scope::Average => "on average".into(),
            Scope::EveryMap => format!("on every {}", self.plan.trial.words.map),
            Scope::MostMaps => format!("on most {}s", self.plan.trial.words.map),
        };
        let among = if claim.maps.is_empty() {
            String::new()
        } else {
            format!(" ({})", joined(claim.maps.iter().map(|label| name(label))))
        };
        format!("{} {scope}{among}", self.bound_label(claim.bound))
    }

    /// `at least 95%`.
    pub fn bound_label(&self, bound: Bound) -> String {
        let (side, level) = match bound {
            Bound::AtLeast(level) => ("least", level),
            Bound::AtMost(level) => ("most", level),
        };
        format!("at {side} {}{}", numbers::brief(self.style().format.factor * level, 10), self.style().format.unit)
    }
}

/// `a with b, c`, if `link` is `with`.
pub fn first_and_others(mut parts: impl Iterator<Item = String>, link: &str) -> String {
    let (first, others) = (parts.next().unwrap_or_default(), joined(parts));
    if others.is_empty() { first } else { format!("{first} {link} {others}") }
}

pub fn against(text: &str, opponent: Option<&str>) -> String {
    opponent.map_or_else(|| text.into(), |opponent| format!("{text} against {opponent}"))
}

/// `3 late`, and so on for each count that is not 0.
pub fn nonzero<'a>(counts: impl IntoIterator<Item = (u64, &'a str)>) -> impl Iterator<Item = String> {
    counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{} {what}", numbers::count(count)))
}

pub fn fault_kinds(FaultCounts { timeouts, crashes, illegal }: FaultCounts) -> impl Iterator<Item = String> {
    nonzero([(timeouts, "late"), (crashes, "crashed"), (illegal, "illegal")])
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
    pub factor: f64,
    unit: &'static str,
    decimals: usize,
}

impl Format {
    pub const PLAIN: Self = Self { factor: 1.0, unit: "", decimals: 0 };
    pub const PERCENT: Self = Self { factor: 100.0, unit: "%", decimals: 1 };

    /// For a sentence: to the first digit of the interval's width, unless that would round an end of it to nothing.
    #[must_use]
    pub fn rough(self, estimate: Estimate) -> Self {
        let rough = Self { decimals: numbers::decimals(self.factor * estimate.width(), 1).min(self.decimals), ..self };
        let is_lost = |end: f64| end != 0.0 && rough.bare(end) == rough.bare(0.0);
        if estimate.width().is_normal() && ![estimate.low, estimate.value, estimate.high].into_iter().any(is_lost) {
            rough
        } else {
            self
        }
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
