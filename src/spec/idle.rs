//! Keys that are set or varied, but that can change no game.

use std::collections::BTreeSet;

use super::experiment::SweepPoint;
use super::template::{Key, PointTemplate};
use crate::outside::{PYTHON, TIME_SCALE};

/// A warning for each such key, among those that are written and the `varied` ones.
pub fn warnings(template: &PointTemplate, varied: &[Key], points: &[SweepPoint]) -> BTreeSet<String> {
    let mut warnings = BTreeSet::new();
    for name in points[0].bots.keys() {
        let varied = varied.iter().filter(|key| key.bots.contains(name)).map(|key| key.path[0].as_str());
        for key in template.bots.tables[name].keys().chain(varied) {
            let unmet = points.iter().map(|point| {
                let bot = &point.bots[name];
                let kind = template.problem.kinds().find(|kind| kind.name == bot.kind)?;
                let need = kind.params.iter().find(|param| param.name == key)?.need?;
                (!(need.is_met)(&bot.params)).then_some(need.what)
            });
            if let Some(what) = unmet.reduce(Option::and).flatten() {
                warnings.insert(format!("{name}.{key} has no effect: it needs {what}"));
            }
        }
    }
    let is_scaled = template.common.get(TIME_SCALE).is_some() || varied.iter().any(|key| key.name == TIME_SCALE);
    if is_scaled && points.iter().flat_map(|point| point.bots.values()).all(|bot| bot.kind != PYTHON) {
        warnings.insert("time_scale has no effect: it needs a Python bot".into());
    }
    let players = &template.bots.players;
    let all_have_their_own = players.iter().all(|player| template.bots.tables[player].get("budget").is_some());
    let budgets = varied.iter().filter(|key| all_have_their_own && key.bots.is_empty() && key.path[0] == "budget");
    warnings.extend(budgets.map(|Key { name, .. }| {
        format!("{name} is swept, but every player has a budget of its own: sweep {}.{name}", players[0])
    }));
    warnings
}
