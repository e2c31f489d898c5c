//! An axis: its range, its ticks, and where a value lies on it.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::numbers;
use crate::report::image::Font;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Spacing {
    #[default]
    Linear,
    /// Values that are not positive are drawn at the edge.
    Log,
    /// Shares, labelled from 0% to 100%.
    Percent,
    /// The values are indices into these names.
    Categories(Vec<String>),
}

#[derive(Clone, Debug, Default)]
pub struct ChartAxis {
    pub title: String,
    pub spacing: Spacing,
}

/// An axis with the range and the labelled ticks that suit its data: a coordinate for plotters.
#[derive(Clone)]
pub(super) struct FittedAxis {
    pub title: String,
    pub categorical: bool,
    log: bool,
    /// On a log axis, these are powers of ten.
    low: f64,
    high: f64,
    pub ticks: Vec<(f64, String)>,
}

/// The share of the data's range that is added at each end.
const SLACK: f64 = 0.04;
/// Up to this many distinct values can be their own ticks.
const FEW_VALUES: usize = 12;

impl ChartAxis {
    pub fn new(title: &str, spacing: Spacing) -> Self {
        Self { title: title.into(), spacing }
    }

    /// Empty unless it has categories.
    pub fn names(&self) -> &[String] {
        if let Spacing::Categories(names) = &self.spacing { names } else { &[] }
    }

    /// Reaches all finite `values`, with at most `ticks` round ticks.
    pub(super) fn fit(&self, values: &[f64], ticks: usize) -> FittedAxis {
        let (title, log) = (self.title.clone(), self.spacing == Spacing::Log);
        if let Spacing::Categories(names) = &self.spacing {
            let ticks = names.iter().enumerate().map(|(index, name)| (index as f64, name.clone())).collect();
            let (low, high) = (-0.5, names.len().max(1) as f64 - 0.5);
            return FittedAxis { title, categorical: true, log, low, high, ticks };
        }
        let places = values.iter().map(|&value| if log { libm::log10(value) } else { value });
        let spans = places.filter(|place| place.is_finite()).map(|place| (place, place));
        let (low, high) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let size = low.abs().max(high.abs());
        let slack = if high - low > 1e-9 * size.max(1e-9) { SLACK * (high - low) } else { (0.1 * size).max(0.1) };
        let (low, high) = (low - slack, high + slack);
        let mut round = if log { log_ticks(low, high, ticks) } else { linear_ticks(low, high, ticks) };
        round.retain(|tick| self.spacing != Spacing::Percent || tick.abs() <= 1.0 + 1e-9);
        FittedAxis { title, categorical: false, log, low, high, ticks: self.labelled(round) }
    }

    /// For a horizontal axis `length` long. Its ticks are the values themselves if their labels fit.
    pub(super) fn fit_across(&self, values: &[f64], length: f64, font: Font) -> FittedAxis {
        let mut distinct = values.to_vec();
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        if distinct.len() <= FEW_VALUES && self.names().is_empty() {
            let own = FittedAxis { ticks: self.labelled(distinct), ..self.fit(values, 2) };
            if own.has_room(length, font) {
                return own;
            }
        }
        self.fit_round_ticks(values, length, font)
    }

    /// For a horizontal axis, with as many round ticks as fit.
    pub(super) fn fit_round_ticks(&self, values: &[f64], length: f64, font: Font) -> FittedAxis {
        let mut choices = [10, 7, 5, 4].into_iter().map(|ticks| self.fit(values, ticks));
        choices.find(|axis| axis.has_room(length, font)).unwrap_or_else(|| self.fit(values, 3))
    }

    fn labelled(&self, ticks: Vec<f64>) -> Vec<(f64, String)> {
        // Round ticks come out of sums, so a zero may be slightly off.
        let tiny = 1e-12 * ticks.iter().fold(0.0, |largest, tick| tick.abs().max(largest));
        let label = |value: f64| match self.spacing {
            Spacing::Log if value >= 1e6 => format!("{}M", numbers::brief(value / 1e6, 6)),
            Spacing::Log if value >= 1e3 => format!("{}k", numbers::brief(value / 1e3, 6)),
            Spacing::Percent => numbers::percent(value),
            _ => numbers::brief(value, 9),
        };
        let snapped = |tick: f64| if self.spacing != Spacing::Log && tick.abs() < tiny { 0.0 } else { tick };
        ticks.into_iter().map(|tick| (tick, label(snapped(tick)).replace('-', "−"))).collect()
    }
}

impl FittedAxis {
    /// From 0 at the low end to 1 at the high end; what lies beyond is drawn at the end.
    pub fn share(&self, value: f64) -> f64 {
        let place = if self.log { libm::log10(value.max(0.0)) } else { value };
        ((place - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    #[must_use]
    pub fn reversed(self) -> Self {
        Self { low: self.high, high: self.low, ..self }
    }

    /// For labels that lie across an axis `length` long: keeps as many as fit, each at most `longest` wide.
    /// Returns the width of the widest.
    pub fn stack_labels(&mut self, length: f64, longest: f64, font: Font) -> f64 {
        let stride = (self.ticks.len() as f64 * 1.2 * font.size / length).ceil().max(1.0) as usize;
        self.ticks = self.ticks.iter().step_by(stride).map(|(at, label)| (*at, font.fit(label, longest))).collect();
        font.widest(self.ticks.iter().map(|(_, label)| label)).ceil()
    }

    /// Whether neighbouring labels stay apart on a horizontal axis `length` long.
    pub fn has_room(&self, length: f64, font: Font) -> bool {
        if self.categorical {
            // A name stays within its own column, since the first and the last could otherwise leave the image.
            let widest = font.widest(self.ticks.iter().map(|(_, name)| name));
            return (widest + 0.5 * font.size) * self.ticks.len() as f64 <= length;
        }
        self.ticks.windows(2).all(|pair| {
            let needed = (font.width(&pair[0].1) + font.width(&pair[1].1)) / 2.0 + 0.7 * font.size;
            (self.share(pair[1].0) - self.share(pair[0].0)) * length >= needed
        })
    }
}

impl Ranged for FittedAxis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().filter(|_| !hint.weight().allow_light_points()).map(|(value, _)| *value).collect()
    }

    fn range(&self) -> Range<f64> {
        let value = |place: f64| if self.log { libm::exp10(place) } else { place };
        value(self.low)..value(self.high)
    }
}

impl ValueFormatter<f64> for FittedAxis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(tick, _)| tick == value).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

fn linear_ticks(low: f64, high: f64, most: usize) -> Vec<f64> {
    if (high - low).is_finite() { RangedCoordf64::from(low..high).key_points(most) } else { Vec::new() }
}

/// The densest round values between the powers of ten `low` and `high` of which there are at most `most`.
fn log_ticks(low: f64, high: f64, most: usize) -> Vec<f64> {
    let within = |factors: &[f64], stride: usize| -> Vec<f64> {
        let powers = (low.floor() as i32..=high.ceil() as i32).step_by(stride);
        let values = powers.flat_map(|power| factors.iter().map(move |factor| factor * libm::exp10(power.into())));
        values.filter(|&value| (low..=high).contains(&libm::log10(value))).collect()
    };
    let stride = ((high - low) / most as f64).ceil() as usize;
    let choices = [within(&[1.0, 2.0, 5.0], 1), within(&[1.0, 3.0], 1), within(&[1.0], stride.max(1))];
    let fitting = choices.into_iter().find(|ticks| ticks.len() <= most).filter(|ticks| ticks.len() >= 2);
    fitting.unwrap_or_else(|| linear_ticks(libm::exp10(low), libm::exp10(high), most))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(spacing: Spacing, values: &[f64]) -> Vec<String> {
        ChartAxis::new("", spacing).fit(values, 6).ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_on_every_spacing() {
        assert_eq!(labels(Spacing::Percent, &[0.5, 1.0]), ["50%", "60%", "70%", "80%", "90%", "100%"]);
        assert_eq!(labels(Spacing::Log, &[100.0, 1e6]), ["100", "1k", "10k", "100k", "1M"]);
        assert_eq!(labels(Spacing::Linear, &[-0.2, 0.2]), ["−0.2", "−0.1", "0", "0.1", "0.2"]);
    }

    #[test]
    fn no_data_equal_data_and_infinite_data_still_give_a_range() {
        for values in [&[][..], &[0.0], &[7.0, 7.0], &[f64::INFINITY, 1e300], &[1e-300, 2e-300]] {
            for spacing in [Spacing::Linear, Spacing::Log] {
                let axis = ChartAxis::new("", spacing).fit(values, 6);
                assert!(axis.low < axis.high && (0.0..=1.0).contains(&axis.share(7.0)), "{values:?}");
            }
        }
    }
}
