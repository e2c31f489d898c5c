//! How the results were obtained, for the method section of a write-up.

use super::{limited, listed};
use crate::engine::Budget;
use crate::report::analysis::{Analysis, SideTotals, Versus};
use crate::report::labels::joined;
use crate::run::{Origin, PlannedEntry};
use crate::spec::{BotSpec, StopRule};
use crate::stats::Sprt;
use crate::{Value, numbers};

const MOST_BOTS: usize = 16;

pub fn paragraphs(analysis: &Analysis) -> Vec<String> {
    let mut paragraphs = if analysis.plan.compared.is_some() { Vec::new() } else { setup(analysis) };
    paragraphs.push(intervals(analysis));
    let others = [comparisons(analysis), ratings(analysis), stopping(analysis), super::maps::method(analysis)];
    paragraphs.extend(others.into_iter().flatten());
    paragraphs
}

/// Of one among several runs.
pub fn of_run(name: &str, analysis: &Analysis) -> String {
    format!("{name}: {}", [setup(analysis), Vec::from_iter(stopping(analysis))].concat().join(" "))
}

fn setup(analysis: &Analysis) -> Vec<String> {
    let mut paragraphs = vec![design(analysis)];
    let bots = analysis.totals().into_iter().enumerate().map(|(index, totals)| bot(analysis, index, totals));
    paragraphs.extend(limited(bots, MOST_BOTS, "run.json"));
    paragraphs.extend(analysis.plan.spec.get("tuning").and_then(|method| method.as_str()).map(String::from));
    paragraphs
}

fn design(analysis: &Analysis) -> String {
    let plan = &*analysis.plan;
    let mut text = format!(
        "{} of {} on {}, with seed {}, by tron-lab {}.",
        analysis.games_label(analysis.results.played),
        plan.game,
        listed(plan.entries.iter().map(|listed| entry(analysis, listed))),
        plan.seed,
        plan.lab_version
    );
    let unswept = |key: &str| !plan.swept.contains(&format!("rules.{key}"));
    let rules = plan.rules[0].iter().filter(|(key, _)| unswept(key)).map(|(key, value)| format!("{key} = {value}"));
    let rules = joined(rules);
    if !rules.is_empty() {
        text += &format!(" Rules: {rules}.");
    }
    format!("{text} {}", (analysis.style().design)(plan))
}

fn entry(analysis: &Analysis, entry: &PlannedEntry) -> String {
    let label = analysis.label(&entry.label);
    match (&entry.maps[..], analysis.plan.trial.words.map) {
        ([map], noun) if matches!(map.origin, Origin::Fresh { .. }) => {
            format!("{label} (a fresh {noun} each time)")
        }
        ([_], _) => label.into(),
        (maps, noun) => format!("{label} ({})", numbers::counted(maps.len() as u64, noun)),
    }
}

/// Leaves out the keys that could change no game, and the switches that are off unless asked for.
fn bot(analysis: &Analysis, bot: usize, totals: SideTotals) -> String {
    let plan = &*analysis.plan;
    let specs = || plan.configured.iter().map(|planned| &planned.spec).filter(|spec| spec.name == plan.bots[bot]);
    let first = &plan.bot(0, bot).spec;

    let matters = |spec: &BotSpec, key: &str| {
        let kind = analysis.results.problem.kinds().find(|kind| kind.name == spec.kind)?;
        let (param, value) = (kind.params.iter().find(|param| param.name == key)?, spec.params.get(key));
        let params = spec.params.checked(&kind.params).ok()?;
        let is_off = |value: &Value| *value == Value::Flag(false) || value.as_float() == Some(0.0);
        let is_unused = value.is_some_and(is_off) && param.default.as_ref().is_some_and(is_off);
        Some(!is_unused && param.need.is_none_or(|need| (need.is_met)(&params)))
    };
    let commits = plan.commits();
    let varied = if analysis.is_tuning() { "tuned" } else { "swept" };
    let kept = first.params.iter().filter(|(key, _)| specs().any(|spec| matters(spec, key).unwrap_or(true)));
    let settings = kept.map(|(key, value)| match specs().find(|spec| spec.params.get(key) != Some(value)) {
        None => match commits.iter().find(|commit| value.as_text() == Some(&commit.tree)) {
            Some(commit) => format!("{key} = {} (commit {:.7})", commit.revision, commit.id),
            None => format!("{key} = {value}"),
        },
        Some(_) if analysis.is_tuning() => format!("{key} {varied} from {value}"),
        Some(_) => format!("{key} {varied}"),
    });
    let kind = if specs().all(|spec| spec.kind == first.kind) {
        format!("kind = {}", first.kind)
    } else {
        format!("kind {varied}")
    };
    let searched = totals.nodes_per_move().is_some_and(|nodes| nodes > 0.0);
    let budget = match first.budget {
        budget if specs().any(|spec| spec.budget != budget) => "budget swept".into(),
        Budget::Nodes(_) if first.outside => format!("deadline {}", humantime::format_duration(plan.move_timeout)),
        budget if searched || first.outside => format!("budget {budget}"),
        _ => String::new(),
    };
    format!("{}: {}.", analysis.bot_label(bot), joined(std::iter::once(kind).chain(settings).chain([budget])))
}

fn intervals(analysis: &Analysis) -> String {
    let (confidence, noun) = (numbers::percent(analysis.plan.confidence), analysis.plan.trial.words.map);
    let kind = analysis.style().intervals;
    let unseen = format!(" An interval for unseen {noun}s takes the mean on each {noun} of a set as the unit.");
    let unseen = if analysis.has_sets() { &unseen } else { "" };
    format!(
        "Intervals are {confidence} {kind}. They describe the {noun}s played, or a generator's whole family.{unseen}"
    )
}

fn comparisons(analysis: &Analysis) -> Option<String> {
    let confirmed = analysis.compared(Versus::FreshSeeds).next().is_some();
    let fresh =
        " The best setting and the baseline were played again on fresh seeds, so that gain is free of selection bias.";
    let pairing = match analysis.comparisons.iter().chain(&analysis.overall).all(|found| found.is_paired) {
        true => "Differences are paired over shared starts.",
        false => {
            "Differences are paired where both sides played the same starts, and else unpaired, by Newcombe's method."
        }
    };
    let weights = if analysis.overall.is_empty() { "" } else { " Over all opponents, each has the same weight." };
    (!analysis.comparisons.is_empty()).then(|| {
        format!(
            "{pairing} Their intervals are widened by Bonferroni's correction, \
             so that all in one table hold together; settings that played the very same games count as one.{weights}{}",
            if confirmed { fresh } else { "" }
        )
    })
}

fn ratings(analysis: &Analysis) -> Option<String> {
    let text = "Ratings are Bradley-Terry maximum likelihood estimates on the logistic Elo scale, with a mean of 0. \
                Their intervals allow for pairs and shared starts, and a gap between neighbours is called real if its own interval, corrected for the number of gaps, is above 0. \
                Where clean sweeps would make a rating \
                infinite, each of those matchups counts one more game as a draw.";
    analysis.is_rated().then(|| text.into())
}

fn stopping(analysis: &Analysis) -> Option<String> {
    let rule = match analysis.plan.stop? {
        StopRule::Sprt(Sprt { elo0, elo1, alpha, beta }) => {
            format!(
                "a pentanomial SPRT decides between {elo0} and {elo1} logistic Elo, with α = {alpha} and β = {beta}"
            )
        }
        StopRule::Width(width) => format!("its interval is at most {width} wide"),
        StopRule::Race => "its setting is worse than the leader over all opponents, on their shared starts, by a test that allows for the repeated looks and for the number of settings".into(),
        StopRule::Claims | StopRule::Decided => {
            "every claim about it is decided, at a confidence that allows for the repeated looks".into()
        }
    };
    Some(format!(
        "A matchup stops once {rule}. The interval of a stopped matchup is approximate, as its results chose its length."
    ))
}
