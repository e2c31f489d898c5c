//! What in a map decides, as a chart, and the maps on which the first player does best and worst.

use super::matchups::{bars, intervals};
use super::{Charts, Plot, mean_axis, no_charts};
use crate::report::analysis::Analysis;
use crate::report::analysis::map_study::{Effect, StudiedMap};
use crate::report::document::maps::span;
use crate::report::labels::Format;
use crate::report::picture;
use crate::run::replay::Recording;
use crate::spec::ChartSettings;
use crate::{Result, Sort, numbers};

pub const EXTREMES: &str = "best_and_worst_maps";
const SHOWN: usize = 4;

pub fn properties<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let study = &analysis.map_study;
    if study.effects.is_empty() {
        return no_charts();
    }
    let label = |effect: &Effect, group| format!("{}: {}", effect.property.words.unwrap_or_default(), span(group));
    let rows: indexmap::IndexSet<String> =
        study.effects.iter().flat_map(|effect| effect.groups.iter().map(|group| label(effect, group))).collect();
    let series = study.bots.iter().map(|&bot| Some(bot)).chain([None]).map(|bot| {
        let own = study.effects.iter().filter(|effect| effect.bot == bot);
        let means = own.flat_map(|effect| {
            effect.groups.iter().map(|group| (rows.get_index_of(&label(effect, group)).unwrap_or(0), Some(group.mean)))
        });
        bars(bot.map_or("the first mover", |bot| analysis.bot_label(bot)), means)
    });
    let (axis, noun) = (mean_axis(analysis, settings), analysis.plan.trial.words.map);
    let series = series.filter(|series| !series.points.is_empty()).collect();
    let title = format!("{} by what a {noun} has", axis.title);
    let mut chart = intervals(analysis, &title, &axis, rows.iter().cloned().collect(), series);
    chart.note += &format!(" The unit is the {noun}, of which there are {}.", numbers::count(study.maps.len() as u64));
    chart.references.push((0.5, String::new()));
    Box::new(std::iter::once(Ok(chart)))
}

/// A sheet of maps. Half of each map's games choose it, and the other half give the figure under it.
pub fn extremes(analysis: &Analysis) -> Result<Option<Plot>> {
    let (study, plan) = (&analysis.map_study, &analysis.plan);
    let Some(&bot) = study.bots.first() else { return Ok(None) };
    let Some(strongest) = study.effects.iter().find(|effect| effect.bot == Some(bot)) else { return Ok(None) };
    let figure =
        |map: &StudiedMap| map.figures.iter().find(|(own, _)| *own == strongest.property).map_or(0.0, |it| it.1);
    // Most fresh maps are simply won or lost, so the strongest property tells them apart.
    let merit = |map: &StudiedMap| Some((map.scores.get(&bot)?[0].mean()?, figure(map) * strongest.correlation));
    let mut ranked: Vec<_> = study.maps.values().filter_map(|map| Some((merit(map)?, map))).collect();
    ranked.order_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
    // With one pair on a map and no property to go by, luck alone would choose.
    let is_telling = strongest.matters || ranked.iter().all(|(_, map)| map.scores[&bot][0].count() > 1);
    if !is_telling || ranked.len() < 2 * SHOWN || ranked[0].0.0 == ranked[ranked.len() - 1].0.0 {
        return Ok(None);
    }
    let scene = |rank: &str, map: &StudiedMap| {
        let (series, trial) = map.first;
        let game = u64::from(trial - analysis.results.counted(series).start) * plan.trial.games;
        let mut scene =
            Recording::of_series(&analysis.results, series, game)?.expect("it was read").until(0)?.last_scene()?;
        let rate =
            plan.trial.scale.mean(&map.scores[&bot][1], plan.confidence).filter(|_| map.scores[&bot][1].count() > 1);
        let rate = rate.map(|rate| format!("\n{}", Format::PERCENT.rough(rate).whole(rate))).unwrap_or_default();
        let words = strongest.property.words.unwrap_or_default();
        scene.caption = format!(
            "{rank} for {}: {}{rate}\n{words}: {}",
            analysis.bot_label(bot),
            analysis.label(&plan.map(series).name),
            numbers::brief(figure(map), 3)
        );
        scene.key.clear();
        Ok(scene)
    };
    let best = ranked.iter().take(SHOWN).map(|(_, map)| scene("Good", map)).collect::<Result<Vec<_>>>()?;
    let worst = ranked.iter().rev().take(SHOWN).map(|(_, map)| scene("Bad", map)).collect::<Result<Vec<_>>>()?;
    let title = format!("The best and the worst {}s for {}", plan.trial.words.map, analysis.bot_label(bot));
    let image = picture::grouped_sheet(&[&best, &worst], SHOWN);
    Ok(Some(Plot { name: EXTREMES.into(), title, image, chart: None }))
}
