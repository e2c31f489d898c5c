//! What the stopping rules came to, in words.

use super::any_listed;
use crate::numbers;
use crate::report::analysis::Analysis;
use crate::run::{Condition, StopReason};
use crate::spec::StopRule;
use crate::stats::{Hypothesis, Sprt};

fn accepted(analysis: &Analysis, condition: Condition) -> Option<Hypothesis> {
    if let StopReason::Accepted(accepted) = analysis.results.stopped(condition)?.reason { Some(accepted) } else { None }
}

/// The verdict of one test. An SPRT weighs two close hypotheses, so where the truth is far from both, the interval says more.
pub fn sprt(analysis: &Analysis, condition: Condition) -> Option<String> {
    let Some(StopRule::Sprt(Sprt { elo0, elo1, .. })) = analysis.plan.stop else { return None };
    let bot = analysis.at_point(analysis.bot_label(analysis.subject(condition).bot).into(), condition.point);
    let (opponent, mean) = (analysis.opponent_label(condition)?, analysis.pooled_mean(condition)?);
    let accepted = accepted(analysis, condition);
    let relation = match accepted {
        Some(Hypothesis::H1) if elo0 >= 0.0 || mean.low > 0.5 => format!("is better than {opponent}"),
        Some(Hypothesis::H1) if mean.high < 0.5 => format!("is worse than {opponent}, but by less than {} Elo", -elo0),
        Some(Hypothesis::H1) => format!("is not {} Elo worse than {opponent}", -elo0),
        Some(Hypothesis::H0) if elo1 <= 0.0 || mean.high < 0.5 => format!("is worse than {opponent}"),
        Some(Hypothesis::H0) if mean.low > 0.5 => format!("is better than {opponent}, but by less than {elo1} Elo"),
        Some(Hypothesis::H0) => format!("is not {elo1} Elo better than {opponent}"),
        None if mean.low > 0.5 => format!("leads {opponent}"),
        None if mean.high < 0.5 => format!("trails {opponent}"),
        None => format!("is not shown to be better or worse than {opponent}"),
    };
    let test = match accepted {
        Some(Hypothesis::H1) => format!("accepts H1: {elo1} Elo rather than {elo0}"),
        Some(Hypothesis::H0) => format!("accepts H0: {elo0} Elo rather than {elo1}"),
        None if analysis.status(condition) == "partial" => format!("of {elo0} against {elo1} Elo is not finished"),
        None if analysis.pooled(condition).details.mostly_repeats() => {
            format!("of {elo0} against {elo1} Elo is undecided")
        }
        None => format!("of {elo0} against {elo1} Elo is undecided: raise games"),
    };
    let (games, score) =
        (analysis.games_label(analysis.games(&analysis.pooled(condition))), analysis.format([mean]).whole(mean));
    Some(format!("{bot} {relation}: it scores {score}. After {games}, the SPRT {test}."))
}

/// Many tests in one sentence.
pub fn sprt_tally(analysis: &Analysis) -> Option<String> {
    let Some(StopRule::Sprt(Sprt { elo0, elo1, .. })) = analysis.plan.stop else { return None };
    let verdicts = [
        (Some(Hypothesis::H1), format!("accepts {elo1} Elo rather than {elo0}")),
        (Some(Hypothesis::H0), format!("accepts {elo0} Elo rather than {elo1}")),
        (None, "is undecided".into()),
    ];
    let groups = verdicts.into_iter().filter_map(|(verdict, text)| {
        let conditions = analysis.plan.conditions().filter(|&condition| accepted(analysis, condition) == verdict);
        let names = any_listed(conditions.map(|condition| analysis.condition_label(condition)))?;
        Some(format!("{text} for {names}"))
    });
    Some(format!("The SPRT {}.", groups.collect::<Vec<_>>().join("; it ")))
}

/// What a width or a race has saved.
pub fn savings(analysis: &Analysis) -> Option<String> {
    let (plan, results) = (&*analysis.plan, &analysis.results);
    let all = plan.conditions().count();
    let planned = numbers::count(all as u64 * plan.trials_per_condition() * plan.trial.games);
    let played = format!("played {} in place of {planned}", analysis.games_label(results.played));
    match plan.stop? {
        StopRule::Race if analysis.dropped() > 0 => {
            let groups = plan.matchup_groups();
            let settings =
                groups.iter().flat_map(|group| (0..plan.points.len()).map(|point| Condition::new(point, group[0])));
            let dropped = settings.filter(|&condition| results.is_dropped(condition)).count();
            let settings = groups.len() * plan.points.len();
            Some(format!(
                "The race dropped {dropped} of {settings} settings as clearly worse than the best, and {played}."
            ))
        }
        StopRule::Width(_) if !results.is_partial() => {
            let wide = plan.conditions().filter(|&condition| results.stopped(condition).is_none());
            Some(match any_listed(wide.map(|condition| analysis.condition_label(condition))) {
                None => format!("Every interval was narrow enough to stop, so the run {played}."),
                Some(wide) => format!("The interval is still wider than wanted for {wide}."),
            })
        }
        _ => None,
    }
}
