//! What in a map decides, in words.

use super::any_listed;
use crate::engine::Property;
use crate::report::analysis::Analysis;
use crate::report::analysis::map_study::{Group, MOST_TRIALS};
use crate::report::labels::Format;
use crate::stats::{Sample, corrected, ranks, trend};
use crate::{Sort, numbers};

/// `4 to 9`.
pub fn span(group: &Group) -> String {
    let [from, to] = group.range.map(|figure| numbers::brief(figure, 3));
    if from == to { from } else { format!("{from} to {to}") }
}

fn more_or_fewer(correlation: f64, property: Property) -> String {
    format!("{} {}", if correlation > 0.0 { "more" } else { "fewer" }, property.words.unwrap_or_default())
}

/// A sentence for each rate that goes with a property.
pub fn findings(analysis: &Analysis) -> Vec<String> {
    let (study, noun) = (&analysis.map_study, analysis.plan.trial.words.map);
    let sentence = |bot: Option<usize>| {
        let mut own = study.effects.iter().filter(|effect| effect.bot == bot && effect.matters);
        let strongest = own.next()?;
        let [least, most] = [strongest.groups.first()?, strongest.groups.last()?];
        let [low, high] = [least, most].map(|group| Format::PERCENT.rough(group.mean).whole(group.mean));
        let weaker = any_listed(own.map(|effect| more_or_fewer(effect.correlation, effect.property)));
        let weaker = weaker.map(|weaker| format!(" It also does better with {weaker}.")).unwrap_or_default();
        Some(format!(
            "What goes most with the results of {} is a {noun}'s {}: it scores {low} with {}, and {high} with {}.{weaker}",
            bot.map_or("the first mover", |bot| analysis.bot_label(bot)),
            strongest.property.words.unwrap_or_default(),
            span(least),
            span(most)
        ))
    };
    let mut found: Vec<String> = study.bots.iter().map(|&bot| Some(bot)).chain([None]).filter_map(sentence).collect();
    if found.is_empty() && !study.effects.is_empty() {
        found.push(format!(
            "No property of the {} clearly goes with the results.",
            numbers::counted(study.maps.len() as u64, noun)
        ));
    }
    found
}

/// What sets the maps of the first entry apart from those of the others.
pub fn in_common(analysis: &Analysis) -> String {
    let study = &analysis.map_study;
    let confidence = corrected(analysis.plan.confidence, study.properties().count());
    let mut found = Vec::new();
    for (index, property) in study.properties() {
        let (figures, is_chosen) = study.pairs(index, |map| Some((map.first.0.entry == 0).into()));
        let Some((correlation, true)) = trend(&is_chosen, &ranks(&figures), confidence) else { continue };
        let [own, usual] = [1.0, 0.0].map(|side| {
            let figures: Sample =
                figures.iter().zip(&is_chosen).filter(|(_, is)| **is == side).map(|(it, _)| *it).collect();
            numbers::brief(figures.mean().unwrap_or_default(), 3)
        });
        let more = more_or_fewer(correlation, property);
        found.push((correlation.abs(), format!("{more} ({own} on average, against {usual})")));
    }
    found.order_by(|a, b| b.0.total_cmp(&a.0));
    match any_listed(found.into_iter().map(|(_, text)| text)) {
        None => "No property clearly sets these maps apart from the family's others.".into(),
        Some(found) => format!("Compared with the family's other maps, these have {found}."),
    }
}

pub fn method(analysis: &Analysis) -> Option<String> {
    let (study, noun) = (&analysis.map_study, analysis.plan.trial.words.map);
    (!study.effects.is_empty()).then(|| {
        format!(
            "For the properties of the {}, the {noun} is the unit, with its mean over all opponents and settings in up to the \
             first {} pairs of each. A property is named if the slope against its ranks differs from 0, with Bonferroni's \
             correction for {} tests. Properties go together, so that shows no cause.",
            numbers::counted(study.maps.len() as u64, noun),
            numbers::count(MOST_TRIALS.into()),
            study.effects.len()
        )
    })
}
