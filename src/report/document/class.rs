//! The table that a class's report opens with: a row for each bot, however many there are.

use super::listed;
use super::table::{FAULTS, Table, VERDICT, field};
use crate::Sort;
use crate::report::analysis::{Analysis, FaultCounts, Standing};
use crate::report::csv;
use crate::report::labels::{against, capitalised, fault_kinds, joined};

/// Those who need a look come first.
const ORDER: [&str; 4] = ["set_aside", "fail", "faults", "undecided"];
const MOST_CLAIMS: usize = 2;

/// Whether several bots are judged, or are programs that may fail.
pub fn is_class(analysis: &Analysis) -> bool {
    let (plan, players) = (&*analysis.plan, analysis.standings.first().map_or(&[][..], Vec::as_slice));
    let outside = players.iter().filter(|standing| plan.bot(0, standing.subject.bot).spec.outside).count();
    let is_judged = players.len() > 1 && !plan.expectations.is_empty() || outside > 1;
    !players.is_empty() && (!plan.set_aside.is_empty() || is_judged && plan.points.len() == 1)
}

/// In a sweep, it is of the baseline point.
pub fn table(analysis: &Analysis) -> Table {
    let plan = &*analysis.plan;
    let title = analysis.at_point(format!("Each {}", plan.trial.words.bot), plan.baseline);
    let mut table = Table::new(title, "verdicts.csv");
    (table.is_main, table.is_roster) = (true, true);
    if !is_class(analysis) {
        return table;
    }
    let played = analysis.standings[plan.baseline].iter().map(|standing| {
        let (verdict, _) = csv::verdict(analysis, standing);
        let unmet = || unmet(analysis, standing, verdict);
        let reason = match verdict {
            "fail" => format!("Fails to score {}", unmet()),
            "undecided" => format!("Needs more {} to show {}", plan.trial.words.games, unmet()),
            _ => String::new(),
        };
        (standing.subject.bot(), verdict, reason, Some(standing))
    });
    let set_aside = plan.set_aside.iter().map(|(bot, reason)| (bot.as_str(), "set_aside", reason.clone(), None));
    let mut rows: Vec<_> = played.chain(set_aside).collect();
    rows.order_by_key(|(_, verdict, ..)| ORDER.iter().position(|known| known == verdict).unwrap_or(ORDER.len()));
    let format = analysis.format(plan.conditions().filter_map(|condition| analysis.pooled_mean(condition)));
    for (bot, verdict, reason, standing) in rows {
        let mean = standing.and_then(Standing::mean).map(|mean| format.value(mean));
        let texts = vec![
            field(capitalised(plan.trial.words.bot), bot),
            field(VERDICT, verdict.replace('_', " ")),
            field(capitalised(&plan.trial.measure), mean.unwrap_or_default()),
            field(FAULTS, standing.map(|standing| faults(standing.faults())).unwrap_or_default()),
            field("Reason", reason.split_whitespace().collect::<Vec<_>>().join(" ")),
        ];
        table.add(texts, Vec::new());
    }
    table
}

/// The first claims that got `verdict`, each with the opponents that it is about.
fn unmet(analysis: &Analysis, standing: &Standing, verdict: &str) -> String {
    let own = analysis.expectations.iter().filter(|judged| judged.subject.is(&standing.subject));
    let own: Vec<_> = own.filter(|judged| judged.verdict.name() == verdict).collect();
    let claims: Vec<_> = own.chunk_by(|a, b| a.claim == b.claim).collect();
    let named = claims.iter().take(MOST_CLAIMS).map(|judged| {
        let opponents = listed(judged.iter().filter_map(|one| Some(analysis.label(one.subject.opponent()?).into())));
        against(&analysis.claim_label(judged[0]), Some(&*opponents).filter(|names| !names.is_empty()))
    });
    let rest = (claims.len() > MOST_CLAIMS).then(|| format!("and {} more", claims.len() - MOST_CLAIMS));
    named.chain(rest).collect::<Vec<_>>().join("; ")
}

/// `3 late, 1 crashed`.
pub fn faults(counts: FaultCounts) -> String {
    joined(fault_kinds(counts))
}
