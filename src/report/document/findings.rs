//! What the results come to, in sentences: the answer to the question that the spec asks, and then details.

use super::{answer, claims, class, gains, grades, limited, listed, maps, runs, stopping, sweep, timing};
use crate::numbers;
use crate::report::analysis::{Analysis, Standing, SummaryRow, Versus};
use crate::report::labels::Format;
use crate::run::Condition;
use crate::stats::Estimate;

/// The answer has room for so many players' settings, or SPRTs.
const MOST_IN_ANSWER: usize = 4;
const MOST_OF_A_KIND: usize = 12;
const ON_A_BOOK: &str = "The games began from a book of chosen starts. A win rate on a book is not the one on random \
                         starts: a sharp book makes a gap look larger, in Elo too.";

struct Findings {
    /// Sentences, which make one paragraph.
    answer: Vec<String>,
    details: Vec<String>,
}

/// The first is the answer.
pub fn all(analysis: &Analysis) -> Vec<String> {
    let plan = &*analysis.plan;
    if plan.shard.is_some() {
        return Vec::new();
    } else if !analysis.grades.is_empty() {
        return grades::findings(analysis);
    } else if let Some(compared) = &plan.compared {
        return runs::findings(analysis, compared);
    }
    let Findings { mut answer, details } =
        if plan.points.len() > 1 { of_sweep(analysis) } else { of_matchups(analysis) };
    if answer.is_empty() {
        answer.push(format!("These {} allow no answer.", plan.trial.words.games));
    }
    // These end the answer of any kind of experiment, as they limit all its figures.
    answer.extend(timing::scaled(analysis));
    answer.extend(analysis.results.is_partial().then(|| "The run is not finished, so this may change.".into()));

    let mut findings = vec![answer.join(" ")];
    findings.extend(limited(claims::unmet(analysis), MOST_OF_A_KIND, "expectations.csv"));
    findings.extend(details);
    findings.extend(maps::findings(analysis));
    findings.extend(stopping::savings(analysis));
    findings.extend((0..plan.entries.len()).any(|entry| plan.starts(entry).is_book()).then(|| ON_A_BOOK.into()));
    findings
}

/// The question is which setting to use, whatever else the spec claims or tests.
fn of_sweep(analysis: &Analysis) -> Findings {
    let (mut answer, mut details) = (Vec::new(), Vec::new());
    for (index, choice) in analysis.choices.iter().enumerate().take(MOST_OF_A_KIND) {
        let (contrast, more) = sweep::findings(analysis, choice);
        let sentences = answer::sentences(analysis, choice).into_iter().chain(contrast);
        let text = sentences.chain(claims::at_leader(analysis, choice)).collect::<Vec<_>>().join(" ");
        if index < MOST_IN_ANSWER {
            answer.push(text)
        } else {
            details.push(text)
        }
        details.extend(more);
    }
    if analysis.is_tuning() && analysis.plan.matchup_groups().is_empty() {
        answer.push("Tuning found nothing better than the original settings, so keep them.".into());
    }
    if analysis.choices.len() > MOST_IN_ANSWER {
        answer.push(format!("The others of the {} are in the details and in comparisons.csv.", analysis.choices.len()));
    }
    answer.extend(analysis.best_player.iter().flat_map(|choice| answer::sentences(analysis, choice)));
    details.extend(claims::tally(analysis));
    let tests = analysis.plan.conditions().filter_map(|condition| stopping::sprt(analysis, condition));
    details.extend(limited(tests, MOST_OF_A_KIND, "summary.csv"));
    if let [best] = analysis.best[..] {
        details.extend(by_order(analysis, best).map(|order| format!("{} {order}", analysis.condition_label(best))));
    }
    Findings { answer, details }
}

/// The question is whether the claims hold and what the SPRTs accept, if there are any, and who does how well.
fn of_matchups(analysis: &Analysis) -> Findings {
    let plan = &*analysis.plan;
    let (mut answer, mut details) = (Vec::from_iter(claims::tally(analysis)), Vec::new());
    let tests = plan.conditions().filter_map(|condition| stopping::sprt(analysis, condition));
    let tests = limited(tests, MOST_OF_A_KIND, "summary.csv");
    let has_tests = !tests.is_empty();
    if tests.len() <= MOST_IN_ANSWER {
        answer.extend(tests);
    } else {
        answer.extend(stopping::sprt_tally(analysis));
        details.extend(tests);
    }

    let mut results = Vec::new();
    if analysis.is_rated() && plan.matchups.len() > 1 {
        results.extend(ranking(analysis));
    } else {
        results.extend(analysis.best_player.iter().map(|choice| answer::sentences(analysis, choice).join(" ")));
        results.extend(overview(analysis));
        let each = plan.conditions().filter_map(|condition| result(analysis, condition));
        results.extend(limited(each, MOST_OF_A_KIND, "summary.csv"));
        let between_bots = analysis.compared(Versus::FirstBot).map(|found| gains::of_bot(analysis, found));
        results.extend(limited(between_bots, MOST_OF_A_KIND, "comparisons.csv"));
    }
    // A test has its own figures, and a class that is judged asks for no winner.
    let is_answered = has_tests || (!answer.is_empty() && class::is_class(analysis));
    answer.extend(results.drain(..results.len().min(usize::from(!is_answered))));
    details.extend(results);
    Findings { answer, details }
}

/// Several results in one sentence: a player's against each opponent, or each player's over all of them.
fn overview(analysis: &Analysis) -> Option<String> {
    let (plan, standings) = (&analysis.plan, analysis.standings.first()?);
    let rows: Vec<_> = plan.conditions().map(|condition| analysis.pooled_row(condition)).collect();
    let format = analysis.format(rows.iter().filter_map(|row| row.mean));
    let [best, others @ ..] = &standings[..] else { return None };
    if others.is_empty() {
        let against = |row: &SummaryRow| {
            Some(format!("{} against {}", format.value(row.mean?.value), analysis.label(row.subject.opponent()?)))
        };
        return (rows.len() > 1).then(|| {
            format!("{} scores {}.", analysis.bot_label(best.subject.bot), listed(rows.iter().filter_map(against)))
        });
    }
    let with_mean = |standing: &Standing| {
        Some(format!("{} ({})", analysis.bot_label(standing.subject.bot), format.value(standing.mean()?)))
    };
    let order = listed(standings.iter().filter_map(with_mean));
    let ties = plan
        .trial
        .tie_breaker()
        .map(|counter| format!(", and then by lower {}", analysis.label(counter)))
        .unwrap_or_default();
    (rows.len() > 1).then(|| format!("From best to worst by {}{ties}: {order}.", analysis.measure()))
}

/// A sentence without its subject.
fn by_order(analysis: &Analysis, condition: Condition) -> Option<String> {
    let duel = analysis.pooled_row(condition).duel?;
    let [first, second] = [duel.first_win_rate?, duel.second_win_rate?].map(|rate| Format::PERCENT.value(rate));
    Some(format!("scores {first} when it moves first, and {second} when it moves second."))
}

fn result(analysis: &Analysis, condition: Condition) -> Option<String> {
    let SummaryRow { subject, games, mean, elo, .. } = analysis.pooled_row(condition);
    let (format, games) = (analysis.format(mean), analysis.games_label(games));
    let (bot, mean) = (analysis.bot_label(subject.bot), format.whole(mean?));
    let in_elo = |elo: Estimate| format!(", or {} Elo ({})", Format::PLAIN.signed(elo.value), Format::PLAIN.range(elo));
    let in_elo = elo.filter(|elo| elo.width().is_finite()).map(in_elo).unwrap_or_default();
    let mut finding = match analysis.opponent_label(condition) {
        Some(opponent) => format!("{bot} scores {mean} against {opponent} in {games}{in_elo}."),
        None => format!("{bot} scores {mean} in {} on {games}.", analysis.measure()),
    };
    finding.extend(by_order(analysis, condition).map(|sentence| format!(" It {sentence}")));
    let sets = analysis.plan.entries.iter().enumerate();
    for (entry, unseen) in sets.filter_map(|(index, entry)| Some((entry, analysis.unseen(condition, index)?))).take(2) {
        let [low, high] = [unseen.low, unseen.high].map(|bound| format.value(bound));
        finding += &format!(
            " On unseen {}s like {}, expect {low} to {high}.",
            analysis.plan.trial.words.map,
            analysis.label(&entry.label)
        );
    }
    Some(finding)
}

/// Who leads, and which gaps between neighbours are real.
fn ranking(analysis: &Analysis) -> Option<String> {
    let standings = analysis.standings.first()?;
    let top = standings.first()?.rating?;
    let capped = if top.capped { ", capped" } else { "" };
    let figure = format!("{} Elo ({}{capped})", Format::PLAIN.signed(top.elo.value), Format::PLAIN.range(top.elo));
    let names = |standings: &[Standing]| {
        listed(standings.iter().map(|standing| analysis.bot_label(standing.subject.bot).into()))
    };
    let leader = match &standings[..standings.partition_point(|standing| standing.rank == 1)] {
        [only] => format!(
            "Of {}, {} rates highest, at {figure}.",
            numbers::counted(standings.len() as u64, "bot"),
            analysis.bot_label(only.subject.bot)
        ),
        leaders => format!("{} share the highest rating, {figure}.", names(leaders)),
    };
    let is_real = |standing: &Standing| standing.lead().is_some_and(|lead| lead.low > 0.0);
    let groups: Vec<&[Standing]> =
        standings.chunk_by(|above, below| above.rank == below.rank || !is_real(above)).collect();
    let close: Vec<String> = groups.iter().filter(|group| group.len() > 1).map(|group| names(group)).collect();
    let gaps = match (groups.len(), close.len()) {
        (1, _) => "No gap between neighbours in the ranking is larger than its uncertainty.".into(),
        (_, 0) => "Every gap between neighbours in the ranking is real.".into(),
        (_, 1..=4) => {
            format!("The gaps between neighbours in the ranking are real, except among {}.", close.join("; among "))
        }
        _ => {
            let above = groups[..groups.len() - 1]
                .iter()
                .filter_map(|group| Some(analysis.bot_label(group.last()?.subject.bot).into()));
            format!("The only real gaps between neighbours in the ranking are those below {}.", listed(above))
        }
    };
    Some(format!("{leader} {gaps}"))
}
