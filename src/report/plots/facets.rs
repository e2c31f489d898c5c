//! Sharing a sweep's many curves out among lines, panels and charts.

use indexmap::{IndexMap, IndexSet};

use super::settings::chosen_conditions;
use crate::report::analysis::Analysis;
use crate::report::chart::{ChartAxis, DataSeries, Panel, Spacing};
use crate::report::labels::joined;
use crate::run::Condition;
use crate::spec::ChartSettings;
use crate::{Sort, Value, parse_duration};

/// As many as there are colours.
pub const MOST_LINES: usize = 7;

/// A swept key as an axis.
pub struct Dimension {
    pub key: usize,
    pub axis: ChartAxis,
    /// The distinct values as text: numbers from the lowest, anything else as listed.
    pub names: Vec<String>,
    /// For each point, the index of its value among the names, and its place on the axis.
    pub places: Vec<(usize, f64)>,
}

impl Dimension {
    /// Those of the keys that vary, the best for a horizontal axis first: the one asked for, numbers, then the most values.
    pub fn all(analysis: &Analysis, settings: &ChartSettings) -> Vec<Self> {
        let mut all: Vec<Self> = analysis.varying.iter().map(|&key| Self::new(analysis, settings, key)).collect();
        let is_asked = |dimension: &Self| settings.x.as_ref() == Some(&analysis.plan.swept[dimension.key]);
        all.order_by_key(|dimension| {
            (!is_asked(dimension), !dimension.is_numeric(), std::cmp::Reverse(dimension.names.len()))
        });
        all
    }

    fn new(analysis: &Analysis, settings: &ChartSettings, key: usize) -> Self {
        let (name, values) =
            (&analysis.plan.swept[key], || analysis.plan.points.iter().map(|point| &point.values[key]));
        let milliseconds = |value: &Value| Some(1e3 * parse_duration(value.as_text()?).ok()?.as_secs_f64());
        let times: Option<Vec<f64>> = values().map(milliseconds).collect();
        let title = settings.label(name).to_owned() + if times.is_some() { " (ms)" } else { "" };
        let numbers = times.or_else(|| values().map(Value::as_float).collect());

        let texts: Vec<String> = values().map(Value::to_string).collect();
        let mut order: Vec<usize> = (0..texts.len()).collect();
        if let Some(numbers) = &numbers {
            order.order_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        let distinct: IndexSet<&String> = order.iter().map(|&point| &texts[point]).collect();
        let names: Vec<String> =
            distinct.iter().map(|text| settings.value_label(name, text).unwrap_or(text).into()).collect();
        let indices = texts.iter().filter_map(|text| distinct.get_index_of(text)).enumerate();
        let places = indices.map(|(point, index)| (index, numbers.as_ref().map_or(index as f64, |all| all[point])));
        let spacing = match &numbers {
            Some(numbers) if is_geometric(name, numbers.clone()) => Spacing::Log,
            Some(_) => Spacing::Linear,
            None => Spacing::Categories(names.clone()),
        };
        Self { key, axis: ChartAxis { title, spacing }, names, places: places.collect() }
    }

    pub fn is_numeric(&self) -> bool {
        self.axis.names().is_empty()
    }
}

/// Budgets are, and so are positive values that would crowd the low end of a linear axis.
fn is_geometric(key: &str, mut values: Vec<f64>) -> bool {
    values.sort_by(f64::total_cmp);
    values.dedup();
    let (low, middle, high) = (values[0], values[(values.len() - 1) / 2], values[values.len() - 1]);
    let crowded = values.len() > 2 && high >= 16.0 * low && middle - low < (high - low) / 4.0;
    low > 0.0 && (crowded || key.split('.').any(|part| part == "budget"))
}

/// The conditions whose matchups the sweep changes, as far as `lines` asks for them.
pub fn swept_conditions(analysis: &Analysis, settings: &ChartSettings, shown: &[usize]) -> Vec<Condition> {
    let swept: Vec<bool> = (0..analysis.plan.matchups.len()).map(|matchup| analysis.plan.is_swept(matchup)).collect();
    let conditions = analysis.plan.conditions().filter(|condition| swept[condition.matchup]).collect();
    chosen_conditions(analysis, settings, conditions, shown)
}

/// What tells `condition` from others at the same place on the `shown` axes.
pub fn facets(analysis: &Analysis, settings: &ChartSettings, condition: Condition, shown: &[usize]) -> Vec<String> {
    let subject = analysis.subject(condition);
    let others = analysis.varying.iter().filter(|key| !shown.contains(key));
    let mut facets = vec![settings.label(subject.bot()).to_owned()];
    facets.extend(others.map(|&key| setting_label(analysis, settings, condition.point, key)));
    facets.push(subject.opponent().map(|name| format!("against {}", settings.label(name))).unwrap_or_default());
    facets
}

pub fn point_label(analysis: &Analysis, settings: &ChartSettings, point: usize) -> String {
    joined(analysis.keys_that_matter(point).into_iter().map(|key| setting_label(analysis, settings, point, key)))
}

/// The value's own label, or `alpha = 0.2`: whose key it is goes without saying if all have one owner.
fn setting_label(analysis: &Analysis, settings: &ChartSettings, point: usize, key: usize) -> String {
    let (keys, value) = (&analysis.plan.swept, analysis.plan.points[point].values[key].to_string());
    let short = keys[key].split_once('.').filter(|(owner, _)| {
        analysis.varying.iter().all(|&other| keys[other].split_once('.').is_some_and(|(its, _)| its == *owner))
    });
    let name = settings.given_label(&keys[key]).unwrap_or(short.map_or(&*keys[key], |(_, rest)| rest));
    settings.value_label(&keys[key], &value).map_or_else(|| format!("{name} = {value}"), String::from)
}

/// Takes out the facets that all rows share, and returns them as a phrase: `mine against ta2`.
pub fn take_shared(rows: &mut [Vec<String>]) -> String {
    let mut shared = Vec::new();
    for facet in 0..rows.first().map_or(0, Vec::len) {
        if rows.iter().all(|row| row[facet] == rows[0][facet]) {
            shared.push(rows[0][facet].clone());
            rows.iter_mut().for_each(|row| row[facet].clear());
        }
    }
    phrase(shared)
}

pub fn phrase(facets: Vec<String>) -> String {
    joined(facets).replace(", against ", " against ")
}

/// `curves` are found under their facets. A few share one panel, unless they differ by map, which is the first facet.
/// Otherwise the first facet with few enough values makes the lines, and the others make the panels. Also returns what
/// all of them share.
pub fn arrange(curves: IndexMap<Vec<String>, DataSeries>, total: &str) -> (String, Vec<Panel>) {
    let (mut facets, curves): (Vec<_>, Vec<_>) = curves.into_iter().unzip();
    let shared = take_shared(&mut facets);
    let values = |facet: usize| facets.iter().map(|own| &own[facet]).collect::<IndexSet<_>>().len();
    let line = (0..facets.first().map_or(0, Vec::len)).find(|&facet| (2..=MOST_LINES).contains(&values(facet)));
    let is_one_panel = curves.len() <= MOST_LINES && line != Some(0);

    let mut panels = IndexMap::<String, Vec<DataSeries>>::new();
    for (mut facets, mut curve) in facets.into_iter().zip(curves) {
        curve.name = match line {
            _ if is_one_panel => phrase(std::mem::take(&mut facets)),
            Some(facet) => std::mem::take(&mut facets[facet]),
            None => String::new(),
        };
        curve.strong = line == Some(0) && curve.name == total;
        curve.points.order_by(|a, b| a.0.total_cmp(&b.0));
        panels.entry(phrase(facets)).or_default().push(curve);
    }
    (shared, panels.into_iter().map(|(title, series)| Panel { title, series, ..Panel::default() }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_facets_make_the_title_and_the_others_lines_then_panels() {
        let curve = |(scale, map, places): (&str, &str, &[f64])| {
            let facets = [map, "mine", scale, "against ta2"].map(String::from).into();
            (facets, DataSeries::plain("", places.iter().map(|&x| (x, 0.5))))
        };
        let curves = [("unit", "room", &[2.0, 1.0][..]), ("unit", "all", &[2.0]), ("cells", "room", &[1.0])];
        let (shared, panels) = arrange(curves.map(curve).into(), "all");
        assert_eq!(shared, "mine against ta2");
        assert_eq!(panels.iter().map(|panel| &panel.title).collect::<Vec<_>>(), ["unit", "cells"]);
        let lines = panels[0].series.iter().map(|line| (line.name.as_str(), line.points[0].0, line.strong));
        assert_eq!(lines.collect::<Vec<_>>(), [("room", 1.0, false), ("all", 2.0, true)]);
    }

    #[test]
    fn budgets_and_doubling_values_get_a_log_axis() {
        assert!(
            is_geometric("budget.nodes", vec![100.0, 200.0]) && is_geometric("a.width", vec![1.0, 4.0, 16.0, 64.0])
        );
        assert!(
            !is_geometric("a.depth", (1..=20).map(f64::from).collect()) && !is_geometric("a.c", vec![0.0, 1.0, 99.0])
        );
    }
}
