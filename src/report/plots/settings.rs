//! What `[charts]` does to every kind of chart: its size, which lines it has, and its reference lines.

use std::collections::BTreeSet;

use super::{KINDS, is_name};
use crate::report::analysis::Analysis;
use crate::report::chart::{Chart, PAGE_WIDTH};
use crate::report::image::Image;
use crate::report::labels::capitalised;
use crate::run::{Condition, Plan};
use crate::spec::{Bound, ChartSettings, POOLED, Reference};
use crate::{Error, Sort};

const PIXELS_PER_INCH: f64 = 96.0;
/// In points, of a chart as it is laid out.
const FONT_SIZE: f64 = 9.0;

/// Another font size is a chart of another width, scaled.
pub fn draw(chart: &Chart, settings: &ChartSettings) -> Image {
    let zoom = settings.font_size / FONT_SIZE;
    let pixels = |inches: f64| (inches * PIXELS_PER_INCH / zoom).round();
    let width = settings.width.map_or((PAGE_WIDTH / zoom).round(), pixels);
    let mut image = chart.draw(width, settings.height.map(pixels));
    image.scale = settings.width.map(|inches| inches * PIXELS_PER_INCH / width).or((zoom != 1.0).then_some(zoom));
    image
}

/// Those of `items` that `lines` asks for. `listed` says, for each way in which items differ, whether `lines`
/// names this one; a way of which it names none is left alone.
pub fn chosen<T>(items: Vec<T>, listed: impl Fn(&T) -> Vec<bool>) -> Vec<T> {
    let listed: Vec<Vec<bool>> = items.iter().map(listed).collect();
    let ways = 0..listed.first().map_or(0, Vec::len);
    let narrowed: Vec<usize> = ways.filter(|&way| listed.iter().any(|item| item[way])).collect();
    let kept = items.into_iter().zip(&listed).filter(|(_, item)| narrowed.iter().all(|&way| item[way]));
    kept.map(|(item, _)| item).collect()
}

/// Those of `conditions` that `lines` asks for. The keys that are `shown` on axes keep all their values.
pub fn chosen_conditions(
    analysis: &Analysis,
    settings: &ChartSettings,
    conditions: Vec<Condition>,
    shown: &[usize],
) -> Vec<Condition> {
    if settings.lines.is_empty() {
        return conditions;
    }
    let plan = &*analysis.plan;
    chosen(conditions, |condition| {
        let subject = analysis.subject(*condition);
        let bot = settings.lists("bot", subject.bot());
        let opponent = subject.opponent().is_some_and(|opponent| settings.lists("opponent", opponent));
        let sides = if plan.round_robin { vec![bot || opponent] } else { vec![bot, opponent] };
        let keys = analysis.varying.iter().filter(|key| !shown.contains(key));
        let values = &plan.points[condition.point].values;
        keys.map(|&key| settings.lists(&plan.swept[key], &values[key].to_string())).chain(sides).collect()
    })
}

/// The dashed lines, with their labels, for a chart of the means of `conditions`.
pub fn references(analysis: &Analysis, settings: &ChartSettings, conditions: &[Condition]) -> Vec<(f64, String)> {
    let mut lines: Vec<(f64, String)> = Vec::new();
    for reference in &settings.references {
        match reference {
            Reference::Even => lines.extend(analysis.style().even.map(|level| (level, String::new()))),
            Reference::Expectations => lines.extend(expected(analysis, settings, conditions)),
            Reference::Level(level, label) => lines.push((*level, label.clone())),
        }
    }
    // Of two at one level, the one with a label stays.
    lines.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.is_empty().cmp(&b.1.is_empty())));
    lines.dedup_by_key(|(level, _)| *level);
    lines
}

/// A line for each bound that is claimed of some of `conditions`. It names their opponents, if the chart has others.
fn expected(analysis: &Analysis, settings: &ChartSettings, conditions: &[Condition]) -> Vec<(f64, String)> {
    let plan = &*analysis.plan;
    let matchups: BTreeSet<usize> = conditions.iter().map(|condition| condition.matchup).collect();
    let sides = || matchups.iter().map(|&matchup| plan.matchups[matchup]);
    let everyone: BTreeSet<Option<usize>> = sides().map(|sides| sides.opponent).collect();
    let line = |bound: Bound| {
        let claims = || plan.expectations.iter().filter(|claim| claim.bound == bound);
        let name = |bot: usize| &*plan.bots[bot];
        let claimed =
            sides().filter(|sides| claims().any(|claim| claim.is_about(name(sides.bot), sides.opponent.map(name))));
        let opponents: BTreeSet<Option<usize>> = claimed.map(|sides| sides.opponent).collect();
        let (Bound::AtLeast(level) | Bound::AtMost(level)) = bound;
        let rivals: Vec<&str> = opponents.iter().flatten().map(|&rival| settings.label(&plan.bots[rival])).collect();
        let against = if opponents == everyone { String::new() } else { format!(" against {}", rivals.join(", ")) };
        (!opponents.is_empty()).then(|| (level, format!("Expected{against}: {}", analysis.bound_label(bound))))
    };
    plan.expectations.iter().filter_map(|claim| line(claim.bound)).collect()
}

/// A warning for each name in `[charts]` that nothing in the run has.
pub fn idle_chart_settings(plan: &Plan) -> Vec<String> {
    if plan.written_charts().is_none() {
        return Vec::new();
    }
    let settings = ChartSettings::stored(plan.written_charts().as_ref(), &plan.trial);
    let mut lines: BTreeSet<String> = plan.bots.iter().cloned().collect();
    lines.extend(plan.entries.iter().map(|entry| entry.label.clone()).chain([POOLED.into()]));
    for point in &plan.points {
        let values = plan.swept.iter().zip(&point.values);
        lines.extend(values.flat_map(|(key, value)| ChartSettings::spellings(key, &value.to_string())));
    }
    // `--set` may have fixed a key that the spec sweeps, and its labels are then no mistake.
    let of_bots = plan
        .configured
        .iter()
        .flat_map(|bot| bot.spec.params.iter().map(|(key, _)| format!("{}.{key}", bot.spec.name)));
    let of_rules = plan.rules[0].iter().map(|(key, _)| format!("rules.{key}"));
    let others = ["budget.nodes", "budget.time"].map(String::from);
    let keys: BTreeSet<String> = of_bots.chain(of_rules).chain(others).chain(plan.swept.iter().cloned()).collect();
    let mut labels = &lines | &keys;
    labels.extend(plan.entries.iter().flat_map(|entry| &entry.maps).map(|map| map.name.clone()));
    labels.extend(plan.counters.iter().cloned().chain([plan.trial.measure.clone(), capitalised(&plan.trial.measure)]));
    labels.extend(["settings", "original", "tuned"].map(String::from));
    let is_fixed_value = |name: &str| {
        let mut owners = keys.iter().filter(|key| !plan.swept.contains(key));
        owners.any(|key| name.strip_prefix(key).is_some_and(|rest| rest.starts_with(['.', '=', ' '])))
    };
    let idle = |key: &str, name: &str, known: &BTreeSet<String>| {
        let is_known =
            known.contains(name) || (key == "labels" && known.iter().any(|it| it.eq_ignore_ascii_case(name)));
        let is_idle = !is_known && !is_fixed_value(name);
        is_idle.then(|| format!("charts.{key} has no effect for the {}", Error::unknown("name", name, known).message))
    };
    let kinds = KINDS.iter().map(|(kind, _)| (*kind).to_owned()).collect();
    let charts =
        settings.titles.keys().map(|name| ("titles", name)).chain(settings.first.iter().map(|name| ("first", name)));
    charts
        .filter(|(_, name)| !is_name(name))
        .map(|(key, name)| idle(key, name, &kinds))
        .chain(settings.labels.keys().map(|name| idle("labels", name, &labels)))
        .chain(settings.lines.iter().map(|name| idle("lines", name, &lines)))
        .chain(settings.x.iter().map(|name| idle("x", name, &keys)))
        .flatten()
        .collect()
}
