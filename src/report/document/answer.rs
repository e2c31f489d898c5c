//! A [`Choice`] in words. "Points" are always percentage points of win rate.

use super::gains::{change, margin, size};
use super::{any_listed, listed, sweep};
use crate::numbers;
use crate::report::analysis::{Analysis, Choice, Comparison, Decision, Subject, Versus};
use crate::report::labels::{Format, against};

/// More ties than this are counted, and not named.
const FEW_TIES: usize = 3;

/// The decision, and then what qualifies it.
pub fn sentences(analysis: &Analysis, choice: &Choice) -> Vec<String> {
    let words = Words { analysis, choice, of_players: choice.comparison.versus == Versus::FirstBot };
    let mut sentences = vec![words.decision()];
    if choice.decision != Decision::Alike {
        sentences.extend(words.by_opponent().into_iter().chain(words.evidence()).chain(words.trade_offs()));
        sentences.extend(words.ties().into_iter().chain(words.uninformative()).chain(words.more_games()));
    }
    sentences
}

struct Words<'a> {
    analysis: &'a Analysis,
    choice: &'a Choice,
    /// Whether the candidates are players, and not settings.
    of_players: bool,
}

impl Words<'_> {
    fn name(&self, subject: &Subject) -> String {
        let Self { analysis, .. } = *self;
        let (bot, setting) = (analysis.bot_label(subject.bot), || analysis.short_point_label(subject.point));
        match self.of_players {
            true if analysis.choices.iter().any(|own| own.leader.is(subject)) => format!("{bot} at {}", setting()),
            true => bot.into(),
            false if !analysis.is_tuning() => setting(),
            false if subject.point == analysis.plan.baseline => "the original".into(),
            false => "the tuned bot".into(),
        }
    }

    fn candidate(&self) -> &'static str {
        if self.of_players { self.analysis.plan.trial.words.bot } else { "setting" }
    }

    fn opponents(&self) -> String {
        let names = self.choice.conditions.iter().filter_map(|&condition| self.analysis.opponent_label(condition));
        listed(names.map(String::from))
    }

    /// `wins 85% against ta2`, of one side of the comparison. Only fresh seeds give another figure than the results' table.
    fn score(&self, side: usize) -> String {
        let (analysis, found) = (self.analysis, &self.choice.comparison);
        let conditions: Vec<_> = found.pairs.iter().map(|pair| pair[side]).collect();
        let mean = analysis.overall_mean(&conditions).filter(|_| found.versus != Versus::FreshSeeds);
        let (mean, exact) = (mean.unwrap_or(found.means[side]), analysis.format([found.difference]));
        if !analysis.plan.trial.is_pair() {
            return format!("scores {} in {}", exact.value(mean), analysis.measure());
        }
        // Nearly all is not all.
        let is_near_an_end = !(0.01..=0.99).contains(&mean) && mean.fract() != 0.0;
        let format = if is_near_an_end { exact } else { exact.rough(found.difference) };
        let mut details = conditions.iter().map(|&condition| analysis.pooled(condition).details);
        let verb = if details.any(|games| games.wins + games.losses < games.games) { "scores" } else { "wins" };
        let average = if conditions.len() > 1 { " on average" } else { "" };
        format!("{verb} {}{average} against {}", format.value(mean), self.opponents())
    }

    /// Whether every swept key is the player's to choose.
    fn is_chosen(&self) -> bool {
        let (plan, conditions) = (&self.analysis.plan, &self.choice.conditions);
        // Nobody chooses the rules, the maps or how the opponent is set.
        let is_own = |&key: &usize| {
            let is_of = |owner: &str| plan.swept[key].strip_prefix(owner).is_some_and(|rest| rest.starts_with('.'));
            let mut opponents = conditions.iter().filter_map(|&at| plan.matchups[at.matchup].opponent);
            !["rules", "maps", "instances", "budget"].into_iter().any(is_of)
                && !opponents.any(|other| is_of(&plan.bots[other]))
        };
        self.analysis.varying.iter().all(is_own)
    }

    /// A sentence that puts the leader forward.
    fn recommendation(&self) -> String {
        let (analysis, Choice { leader, decision, .. }) = (self.analysis, self.choice);
        let (name, bot) = (self.name(leader), analysis.bot_label(leader.bot));
        let (is_baseline, is_alone) = (*decision == Decision::Baseline, analysis.choices.len() == 1);
        match decision {
            _ if self.of_players => format!("The best {} is {name}.", self.candidate()),
            _ if analysis.is_tuning() && is_baseline => "Tuning did harm, so keep the original settings.".into(),
            _ if analysis.is_tuning() => "Tuning helped, so use the tuned settings.".into(),
            Decision::Likely => format!("The best setting for {bot} is probably {name}."),
            _ if !self.is_chosen() => format!("{bot} does best at {name}."),
            Decision::Baseline if is_alone => format!("Keep the baseline, {name}."),
            Decision::Baseline => format!("For {bot}, keep the baseline, {name}."),
            _ if is_alone => format!("Use {name}."),
            _ => format!("For {bot}, use {name}."),
        }
    }

    fn decision(&self) -> String {
        let (analysis, Choice { comparison: found, leader, decision, .. }) = (self.analysis, self.choice);
        let [name, baseline] = [&found.subject, &found.baseline].map(|subject| self.name(subject));
        let (gap, is_fresh) = (margin(analysis, found, &baseline), found.versus == Versus::FreshSeeds);
        match decision {
            Decision::Alike => self.alike(),
            Decision::Likely if is_fresh => {
                format!(
                    "{} It gained in the sweep, but on fresh seeds it {}, only {gap}.",
                    self.recommendation(),
                    self.score(0)
                )
            }
            Decision::Confirmed | Decision::Clear | Decision::Likely => {
                format!("{} It {}, {gap}.", self.recommendation(), self.score(0))
            }
            Decision::Baseline => {
                let other = if is_fresh { "On fresh seeds, the sweep's leader" } else { "The closest other" };
                let other = if analysis.is_tuning() { "The tuned bot".into() } else { format!("{other}, {name},") };
                format!("{} It {}. {other} {}.", self.recommendation(), self.score(1), change(analysis, found))
            }
            Decision::Open if self.of_players => {
                format!("No {} is clearly the best. The leader, {name}, {}, {gap}.", self.candidate(), self.score(0))
            }
            Decision::Open if analysis.is_tuning() => {
                let advice = if leader.is(&found.subject) { "" } else { ", so keep the original settings" };
                format!("Tuning made no detectable difference{advice}. The tuned bot {}, {gap}.", self.score(0))
            }
            Decision::Open if !self.is_chosen() => format!(
                "{} does not do clearly better anywhere than at {baseline}, where it {}. At {name} it {}{}.",
                analysis.bot_label(leader.bot),
                self.score(1),
                change(analysis, found),
                if is_fresh { " on fresh seeds" } else { "" }
            ),
            Decision::Open => {
                let depends = !self.choice.trade_offs.is_empty() || !self.choice.by_opponent.is_empty();
                format!(
                    "No setting of {} is clearly better{} than the baseline, {baseline}, which {}. The {}, {name}, {}{}.",
                    analysis.bot_label(leader.bot),
                    if depends { " over all opponents" } else { "" },
                    self.score(1),
                    if leader.is(&found.subject) { "sweep's leader" } else { "closest other" },
                    change(analysis, found),
                    if is_fresh { " on fresh seeds" } else { "" }
                )
            }
        }
    }

    fn alike(&self) -> String {
        let (analysis, Choice { leader, uninformative, conditions, .. }) = (self.analysis, self.choice);
        let (candidate, games) = (self.candidate(), analysis.plan.trial.words.games);
        let owner = if self.of_players { String::new() } else { format!(" of {}", analysis.bot_label(leader.bot)) };
        let scores = uninformative.iter().map(|&(own, means)| against(&self.span(means), analysis.opponent_label(own)));
        let mut text = format!("Nothing tells the {candidate}s{owner} apart: each scores {}.", listed(scores));
        let matchups: Vec<usize> = conditions.iter().map(|condition| condition.matchup).collect();
        let mut others = analysis
            .over(Versus::BaselinePoint, &matchups)
            .filter(|_| !self.of_players)
            .chain([&self.choice.comparison]);
        let (low, high) = (|(_, [low, _]): &(_, [f64; 2])| *low > 0.9, |(_, [_, high]): &(_, [f64; 2])| *high < 0.1);
        if others.all(|found| analysis.all_have_same_games(&found.pairs)) {
            text += &format!(" They played the very same {games}.");
        } else if analysis.plan.trial.is_pair() && uninformative.iter().all(|it| low(it) || high(it)) {
            text +=
                &format!(" Choose a {} opponent.", if uninformative.iter().any(low) { "stronger" } else { "weaker" });
        }
        text.extend(sweep::counter(analysis, matchups[0]).filter(|_| !self.of_players).map(|it| format!(" {it}")));
        text
    }

    /// `98.0% to 100.0%`.
    fn span(&self, means: [f64; 2]) -> String {
        let is_pair = self.analysis.plan.trial.is_pair();
        let [low, high] = means.map(|mean| if is_pair { Format::PERCENT.value(mean) } else { numbers::brief(mean, 6) });
        if low == high { low } else { format!("{low} to {high}") }
    }

    /// `28 points against ta2 (17 to 37)`, be it a gain or a loss.
    fn against(&self, found: &Comparison) -> String {
        let (amount, range) = size(self.analysis, found);
        format!("{} ({range})", against(&amount, self.analysis.opponent_label(found.pairs[0][0])))
    }

    fn by_opponent(&self) -> Option<String> {
        let kinds = [("gains", true), ("loses", false)].into_iter().filter_map(|(verb, is_gain)| {
            let own = self.choice.by_opponent.iter().filter(|found| found.is_better() == is_gain);
            Some(format!("{verb} {}", any_listed(own.map(|found| self.against(found)))?))
        });
        kinds.reduce(|gains, losses| format!("{gains}, but {losses}")).map(|changes| format!("It {changes}."))
    }

    fn evidence(&self) -> Option<String> {
        let games = self.analysis.games_label(self.choice.comparison.games);
        match self.choice.decision {
            Decision::Confirmed => Some(format!("That is confirmed on fresh seeds, in {games}.")),
            Decision::Clear if !self.of_players => Some("That is not confirmed on fresh seeds.".into()),
            _ => None,
        }
    }

    fn trade_offs(&self) -> Option<String> {
        let gain = |found: &Comparison| format!("{} gains {}", self.name(&found.subject), self.against(found));
        let others = any_listed(self.choice.trade_offs.iter().map(gain))?;
        Some(format!("There is a trade-off: compared with {}, {others}.", self.name(&self.choice.leader)))
    }

    fn ties(&self) -> Option<String> {
        let ties = match &self.choice.ties[..] {
            // Where nothing is put forward, ties go without saying.
            _ if self.choice.decision == Decision::Open && !self.of_players => return None,
            [] => return None,
            few if few.len() <= FEW_TIES => few.iter().map(|tie| self.name(tie)).collect::<Vec<_>>().join("; "),
            many => format!("{} other {}s", many.len(), self.candidate()),
        };
        Some(format!("Not clearly worse: {ties}."))
    }

    fn uninformative(&self) -> Option<String> {
        let all = &self.choice.uninformative;
        let names = listed(all.iter().filter_map(|&(own, _)| self.analysis.opponent_label(own).map(String::from)));
        let spans = listed(all.iter().map(|&(_, means)| self.span(means)));
        (!all.is_empty() && all.len() < self.choice.conditions.len()).then(|| {
            format!("The games against {names} tell nothing, as every {} scores {spans} there.", self.candidate())
        })
    }

    fn more_games(&self) -> Option<String> {
        let games = self.choice.more_games?;
        let rounded = numbers::count(games.next_multiple_of(10u64.pow(games.ilog10().saturating_sub(1))));
        let each = if self.choice.conditions.len() > 1 { " against each opponent" } else { "" };
        let unit = self.analysis.plan.trial.words.games;
        Some(format!("About {rounded} more {unit}{each} should settle it."))
    }
}
