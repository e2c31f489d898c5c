//! How the results were obtained, for the method section of a write-up.

use super::{limited, listed};
use crate::base::numbers;
use crate::report::analysis::{Analysis, Versus};
use crate::report::labels::joined;
use crate::run::{Entry, Origin};
use crate::spec::Stop;
use crate::stats::Scale;

const MOST_BOTS: usize = 16;

pub fn paragraphs(analysis: &Analysis<'_>) -> Vec<String> {
    let mut paragraphs = vec![design(analysis)];
    paragraphs.extend(limited((0..analysis.plan.bots.len()).map(|index| bot(analysis, index)), MOST_BOTS, "run.json"));
    paragraphs.push(intervals(analysis));
    paragraphs.extend([comparisons(analysis), ratings(analysis), stopping(analysis)].into_iter().flatten());
    paragraphs
}

fn design(analysis: &Analysis<'_>) -> String {
    let plan = analysis.plan;
    let mut text = format!(
        "{} of {} on {}, with seed {}, by tron-lab {}.",
        analysis.games_label(analysis.results.played),
        plan.game,
        listed(plan.entries.iter().map(|listed| entry(analysis, listed))),
        plan.seed,
        plan.lab_version
    );
    let unswept = |key: &str| !plan.swept.contains(&format!("rules.{key}"));
    let rules = plan.rules[0].0.iter().filter(|(key, _)| unswept(key)).map(|(key, value)| format!("{key} = {value}"));
    let rules = joined(rules);
    if !rules.is_empty() {
        text += &format!(" Rules: {rules}.");
    }
    if analysis.scale == Scale::Score {
        return text + " Every solver and sweep point has the same instances.";
    }
    let starts = if plan.random_starts { "random starts" } else { "the maps' own starts" };
    let opening = if plan.opening_plies > 0 {
        format!(" and {} random opening plies", plan.opening_plies)
    } else {
        String::new()
    };
    text + &format!(
        " Games come in pairs, which share a start and swap the bots, from {starts}{opening}. \
         Every matchup and sweep point has the same starts. A draw counts as half a win."
    )
}

fn entry(analysis: &Analysis<'_>, entry: &Entry) -> String {
    match (&entry.maps[..], analysis.map_noun()) {
        ([map], noun) if matches!(map.origin, Origin::Fresh { .. }) => {
            format!("{} (a fresh {noun} each time)", entry.label)
        }
        ([_], _) => entry.label.clone(),
        (maps, noun) => format!("{} ({})", entry.label, numbers::counted(maps.len() as u64, noun)),
    }
}

fn bot(analysis: &Analysis<'_>, bot: usize) -> String {
    let plan = analysis.plan;
    let setups = || (0..plan.points.len()).map(|point| plan.setup(point, bot));
    let first = plan.setup(0, bot);
    let settings = first.params.0.iter().map(|(key, value)| {
        let is_fixed = setups().all(|setup| setup.params.0.get(key) == Some(value));
        if is_fixed { format!("{key} = {value}") } else { format!("{key} swept") }
    });
    let budget =
        if setups().all(|setup| setup.budget == first.budget) { first.budget.to_string() } else { "swept".into() };
    format!(
        "{}: {}.",
        first.name,
        joined(std::iter::once(format!("kind = {}", first.kind)).chain(settings).chain([format!("budget {budget}")]))
    )
}

fn intervals(analysis: &Analysis<'_>) -> String {
    let (confidence, noun) = (numbers::percent(analysis.plan.confidence), analysis.map_noun());
    let kind = match analysis.scale {
        Scale::Rate => "continuity-corrected Wilson intervals on an effective sample size, with the pair as the unit",
        Scale::Score => "Student's t intervals",
    };
    let unseen = format!(" An interval for unseen {noun}s takes the mean on each {noun} of a set as the unit.");
    let unseen = if analysis.has_sets() { &unseen } else { "" };
    format!(
        "Intervals are {confidence} {kind}. They describe the {noun}s played, or a generator's whole family.{unseen}"
    )
}

fn comparisons(analysis: &Analysis<'_>) -> Option<String> {
    let confirmed = analysis.comparisons.iter().any(|found| found.versus == Versus::FreshSeeds);
    let fresh =
        " The best point and the baseline were played again on fresh seeds, so that gain is free of selection bias.";
    (!analysis.comparisons.is_empty()).then(|| {
        format!(
            "Differences are paired over shared starts. Their intervals are widened by Bonferroni's correction, \
             so that all in one table hold together.{}",
            if confirmed { fresh } else { "" }
        )
    })
}

fn ratings(analysis: &Analysis<'_>) -> Option<String> {
    let text = "Ratings are Bradley-Terry maximum likelihood estimates on the logistic Elo scale, with a mean of 0. \
                Their intervals allow for pairs and shared starts. Where clean sweeps would make a rating \
                infinite, each of those matchups counts one more game as a draw.";
    analysis.is_rated().then(|| text.into())
}

fn stopping(analysis: &Analysis<'_>) -> Option<String> {
    let rule = match analysis.plan.stop? {
        Stop::Sprt { elo0, elo1, alpha, beta } => {
            format!(
                "a pentanomial SPRT decides between {elo0} and {elo1} logistic Elo, with α = {alpha} and β = {beta}"
            )
        }
        Stop::Width(width) => format!("its interval is at most {width} wide"),
    };
    Some(format!(
        "A matchup stops once {rule}. The interval of a stopped matchup is approximate, as its results chose its length."
    ))
}
