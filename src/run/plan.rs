//! The plan: everything that is to be played and concluded, as plain data. The journal stores it,
//! so that outputs can be rebuilt without the spec, its maps or its bots.
//!
//! The names of the fields are the journal's format: rename one only with `serde(rename)`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::planned::is_swept;
use super::series::{SeriesKey, StreamKeys};
use super::{Condition, PlannedBot, PlannedEntry, PlannedMap, PlannedPoint, Series, Shard, hash_groups};
use crate::engine::problem::OwnGames;
use crate::engine::{Player, ProblemInfo, Registry, Starts, TrialKind};
use crate::outside::{Commit, REVISION, WORKING_TREE};
use crate::spec::{BotSpec, COMMITS, ChartSettings, Expectation, Matchup, Repeat, SearchTrace, SpecFile, StopRule};
use crate::stats::{Estimate, Groups, Sample};
use crate::{Digest, Params, Result, Value};

pub const LAB_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub title: Option<String>,
    pub lab_version: String,

    pub game: String,
    pub revision: u32,
    /// See [`ProblemInfo::is_own`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_own_game: bool,
    #[serde(rename = "puzzle")]
    pub trial: TrialKind,
    /// The names of [`GameRecord::counters`](super::GameRecord::counters).
    pub counters: Vec<String>,
    pub seed: u64,
    pub random_starts: bool,
    pub opening_plies: usize,
    /// See [`Experiment::keeps_seats`](crate::spec::Experiment::keeps_seats).
    #[serde(skip)]
    pub keeps_seats: bool,
    pub move_timeout: Duration,
    pub confidence: f64,
    /// The names of the players, then of the other opponents.
    pub bots: Vec<String>,
    pub round_robin: bool,
    pub matchups: Vec<Matchup>,
    /// Submitted bots that cannot start, each with the reason. They are in no matchup.
    pub set_aside: BTreeMap<String, String>,
    /// Those of the first point.
    pub entries: Vec<PlannedEntry>,
    /// Those of the points that play on other maps, under the same labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_entries: Vec<Vec<PlannedEntry>>,
    pub swept: Vec<String>,
    /// Without a sweep, one point with no values.
    pub points: Vec<PlannedPoint>,
    pub baseline: usize,
    /// The distinct `[rules]` of the points.
    pub rules: Vec<Params>,
    /// The distinct configured bots of the points.
    #[serde(rename = "setups")]
    pub configured: Vec<PlannedBot>,
    pub confirm: bool,
    /// Whether a player's best point is one for all its opponents. Earlier labs raced and confirmed one for each.
    #[serde(default)]
    pub pools_opponents: bool,
    pub stop: Option<StopRule>,
    pub expectations: Vec<Expectation>,
    /// Under `lab grade`, each bot with the entries that only other bots are graded on. It does not play those.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub excused: BTreeSet<(usize, usize)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grading: Option<super::grading::Grading>,
    pub shard: Option<Shard>,
    /// The resolved spec.
    pub spec: serde_json::Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec_file: Option<SpecFile>,
    /// The search that this run is the final comparison of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchTrace>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
    /// If it is no run, but several side by side.
    #[serde(skip)]
    pub compared: Option<super::Compared>,
}

impl Plan {
    /// The game that it names. One of the user's that `registry` lacks can still be reported and replayed.
    pub fn problem(&self, registry: &Registry) -> Result<Arc<ProblemInfo>> {
        let recorded = |own: OwnGames| {
            let keys: Vec<String> = self.rules.iter().flat_map(Params::iter).map(|(key, _)| key.into()).collect();
            (own.recorded)(&self.game, &keys, registry)
        };
        let own = registry.get("").filter(|_| self.is_own_game);
        ProblemInfo::named(&self.game, registry).or_else(|error| own.map(recorded).ok_or(error)).map(Arc::new)
    }

    /// The spec's `[charts]`, which have no part in any key or in the plan's identity.
    pub fn written_charts(&self) -> Option<Value> {
        Value::deserialize(self.spec.get("charts")?).ok()
    }

    pub fn charts(&self) -> ChartSettings {
        let mut charts = ChartSettings::stored(self.written_charts().as_ref(), &self.trial);
        // A label holds in any capitals, but that of one bot is not another's.
        let labelled: Vec<_> = self.bots.iter().filter(|bot| charts.labels.contains_key(*bot)).collect();
        for bot in self.bots.iter().filter(|bot| labelled.iter().any(|other| other.eq_ignore_ascii_case(bot))) {
            charts.labels.entry(bot.clone()).or_insert_with(|| bot.clone());
        }
        let commits = self.commits().into_iter().map(|commit| (commit.revision, commit.title));
        let titles: Vec<_> = commits.chain([(WORKING_TREE.into(), "working tree".into())]).collect();
        for key in self.swept.iter().filter(|key| key.rsplit('.').next() == Some(REVISION)) {
            for (revision, title) in
                titles.iter().filter(|(revision, _)| charts.value_label(key, revision).is_none()).collect::<Vec<_>>()
            {
                charts.labels.insert(format!("{key}.{revision}"), title.clone());
            }
            if charts.given_label(key).is_none() && self.swept.len() == 1 {
                charts.labels.insert(key.clone(), "Version".into());
            }
        }
        charts
    }

    /// What the spec's git revisions stood for.
    pub fn commits(&self) -> Vec<Commit> {
        Vec::deserialize(&self.spec[COMMITS]).unwrap_or_default()
    }

    pub fn entries_at(&self, point: usize) -> &[PlannedEntry] {
        self.points[point].maps.checked_sub(1).map_or(&self.entries, |other| &self.other_entries[other])
    }

    /// The entries of the first point, and each other list of them.
    pub fn all_entries(&self) -> impl Iterator<Item = &[PlannedEntry]> + Clone {
        std::iter::once(&self.entries).chain(&self.other_entries).map(Vec::as_slice)
    }

    pub fn share_starts(&self, conditions: [Condition; 2]) -> bool {
        self.points[conditions[0].point].maps == self.points[conditions[1].point].maps
    }

    /// The other point that `point` is compared with.
    pub fn baseline_of(&self, point: usize) -> Option<usize> {
        let baseline = self.compared.as_ref().map_or(Some(self.baseline), |runs| runs.baselines[point]);
        baseline.filter(|baseline| *baseline != point)
    }

    pub fn starts(&self, entry: usize) -> Starts {
        let entry = &self.entries[entry];
        match (entry.maps[0].book(), entry.random_starts.unwrap_or(self.random_starts)) {
            ([], true) => Starts::Random,
            ([], false) => Starts::Map,
            _ => Starts::Book(0),
        }
    }

    /// The labels of the entries that have each kind of starts, for the kinds that occur.
    pub fn entries_by_starts(&self) -> Vec<(Starts, Vec<&str>)> {
        let labels = |starts| -> Vec<&str> {
            let entries = (0..self.entries.len()).filter(|&entry| self.starts(entry) == starts);
            entries.map(|entry| &*self.entries[entry].label).collect()
        };
        let kinds = Starts::NAMES.map(Starts::named).map(|starts| (starts, labels(starts)));
        kinds.into_iter().filter(|(_, labels)| !labels.is_empty()).collect()
    }

    /// How `bot`, an index into [`Self::bots`], is configured at `point`.
    pub fn bot(&self, point: usize, bot: usize) -> &PlannedBot {
        &self.configured[self.points[point].configured[bot]]
    }

    pub fn is_grading(&self) -> bool {
        self.stop == Some(StopRule::Claims)
    }

    /// Whether a clock can decide a game, so that games need not repeat.
    pub fn is_timed(&self) -> bool {
        self.configured.iter().any(|bot| bot.spec.time_limit(self.move_timeout).is_some())
    }

    /// The time that `bot` has for a move at `point`, if it plays against a clock.
    pub fn time_limit(&self, point: usize, bot: usize) -> Option<Duration> {
        self.bot(point, bot).spec.time_limit(self.move_timeout)
    }

    /// Whether the sweep changes anything about a matchup.
    pub fn is_swept(&self, matchup: usize) -> bool {
        self.rules.len() > 1
            || !self.other_entries.is_empty()
            || self.compared.is_some()
            || self.matchups[matchup].sides().any(|bot| is_swept(&self.points, bot))
    }

    /// The matchups that share one best point: those of each player that the sweep changes.
    pub fn matchup_groups(&self) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for matchup in (0..self.matchups.len()).filter(|&matchup| self.is_swept(matchup)) {
            let owner = if self.pools_opponents { self.matchups[matchup].bot } else { matchup };
            groups.entry(owner).or_default().push(matchup);
        }
        groups.into_values().collect()
    }

    /// The trials of one point and matchup, unless it stops early.
    pub fn trials_per_condition(&self) -> u64 {
        self.entries.iter().map(PlannedEntry::trials).sum()
    }

    /// Equal for two plans exactly when their games and conclusions are, wherever their specs lie.
    pub fn identity(&self) -> Digest {
        let entries: Vec<_> = (self.entries.iter())
            .map(|entry| {
                let maps: Vec<_> = entry.maps.iter().map(|map| (&map.name, map.key)).collect();
                (&entry.label, entry.trials_per_map, maps)
            })
            .collect();
        let bots: Vec<_> = self.configured.iter().map(|bot| bot.key).collect();
        let played = (entries, bots, &self.points, &self.matchups);
        let concluded = (self.confidence, self.baseline, self.confirm, self.stop, &self.expectations, &self.swept);
        Digest::of(serde_json::to_vec(&(played, concluded)).expect("plain data has a JSON form"))
    }

    /// In the order of the outputs, without those of confirmations.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> + Clone + Send + use<> {
        let matchups = self.matchups.len();
        (0..self.points.len() * matchups).map(move |index| Condition::new(index / matchups, index % matchups))
    }

    /// In the order of the outputs.
    pub fn series(&self, condition: Condition) -> Box<dyn Iterator<Item = Series> + Send + '_> {
        let entries = self.entries_at(condition.point).iter().enumerate();
        // Boxed, or it would be compiled again for each of its many callers.
        Box::new(
            entries.flat_map(move |(entry, listed)| {
                (0..listed.maps.len()).map(move |map| Series { condition, entry, map })
            }),
        )
    }

    pub fn map(&self, series: Series) -> &PlannedMap {
        &self.entries_at(series.condition.point)[series.entry].maps[series.map]
    }

    /// Indices into [`Self::configured`]: the bot, and the opponent. A solver stands in for its own.
    pub(super) fn sides(&self, condition: Condition) -> [usize; 2] {
        let matchup = self.matchups[condition.matchup];
        [matchup.bot, matchup.opponent.unwrap_or(matchup.bot)].map(|bot| self.points[condition.point].configured[bot])
    }

    /// Whether the bot, and the opponent, count their nodes, which outside bots do not.
    pub fn counts_nodes(&self, condition: Condition) -> [bool; 2] {
        self.sides(condition).map(|side| !self.configured[side].spec.outside)
    }

    /// The number of steps in a condition's *pair order*, in which stopping rules see its trials. Each
    /// step takes one trial from every entry that has any left, and an entry's maps take turns.
    pub fn steps(&self) -> u64 {
        self.entries.iter().map(PlannedEntry::trials).max().unwrap_or(0)
    }

    /// The trials of `series` that these steps of the pair order take, and that are the shard's.
    pub(super) fn wanted(&self, series: Series, steps: Range<u64>) -> Range<u32> {
        let entry = &self.entries[series.entry];
        if let Some(runs) = &self.compared {
            return runs.counted[&series].clone();
        } else if self.excused.contains(&(self.matchups[series.condition.matchup].bot, series.entry)) {
            return 0..0;
        }
        let before = |step: u64| {
            step.min(entry.trials()).saturating_sub(series.map as u64).div_ceil(entry.maps.len() as u64) as u32
        };
        let share = self.shard.map_or(0..entry.trials_per_map, |shard| shard.share(self, series));
        before(steps.start).clamp(share.start, share.end)..before(steps.end).clamp(share.start, share.end)
    }

    /// Equal for conditions that play the same games, as when a sweep leaves both bots alone.
    pub(super) fn condition_key(&self, condition: Condition) -> Digest {
        let [bot, opponent] = self.sides(condition).map(|side| self.configured[side].key);
        self.points[condition.point].key.and([&bot.0[..], &opponent.0, &[condition.confirmation.into()]].concat())
    }

    pub(super) fn series_key(&self, series: Series) -> SeriesKey {
        let key = self.condition_key(series.condition).and(self.map(series).key);
        let versions = self.sides(series.condition).into_iter().filter_map(|side| self.configured[side].version);
        let Digest(bytes) = versions.fold(key, |key, version| key.and(version.id));
        SeriesKey(*bytes.first_chunk().expect("a digest is longer than a key"))
    }

    /// A bot's stream leaves out its parameters, so that a sweep varies nothing else.
    pub(super) fn stream_keys(&self, series: Series) -> StreamKeys {
        let start = self.map(series).start_key(self.seed, series.condition.confirmation);
        let [bot, opponent] = self.sides(series.condition).map(|side| &self.configured[side].spec);
        let of = |side: &BotSpec, role: &str| {
            let named = start.and(role).and(&side.name);
            Player::BOTH.map(|seat| named.and([seat.number()]))
        };
        // With equal streams, the two games of a pair in self-play would be one game.
        let role = if bot.name == opponent.name { "twin" } else { "bot" };
        StreamKeys { start, chance: start.and("chance"), bots: [of(bot, "bot"), of(opponent, role)] }
    }

    /// The win rate or mean score.
    pub fn mean(&self, scores: &Sample, groups: &Groups, confidence: f64) -> Option<Estimate> {
        self.trial.scale.mean(&groups.widen(scores, confidence), confidence)
    }

    /// Whether a bot of `condition` plays its trials in groups.
    pub fn is_grouped(&self, condition: Condition) -> bool {
        self.sides(condition).iter().any(|&side| self.configured[side].version.is_some_and(|version| version.grouped))
    }

    pub fn has_groups(&self) -> bool {
        self.configured.iter().any(|bot| bot.version.is_some_and(|version| version.grouped))
    }

    pub(super) fn first_group(&self, series: Series) -> u32 {
        u32::from(self.map(series).key.0[0]) % hash_groups::FIRST_GROUPS
    }

    /// It is the same in every condition, so that comparisons stay paired.
    pub fn group(&self, series: Series, trial: u32) -> u32 {
        hash_groups::group_of(self.first_group(series), trial)
    }

    /// The group of a trial in a comparison of `pairs`, if its trials are not independent: those of one hash seed are
    /// not, nor those of one start against several opponents. To bound their number, a group may hold several starts.
    pub fn contrast_groups(
        &self,
        pairs: &[[Condition; 2]],
        is_grouped: impl Fn(Condition) -> bool,
    ) -> impl Fn(Series, u32) -> Option<u32> {
        const GROUPS: usize = 1024;
        let is_grouped = pairs.iter().flatten().any(|&condition| is_grouped(condition));
        let has_several = pairs.len() > 1;
        move |series, trial| match is_grouped {
            true => Some(self.group(series, trial)),
            false => has_several.then(|| ((trial as usize + 97 * series.map + 389 * series.entry) % GROUPS) as u32),
        }
    }

    /// Whether it comes from a lab that kept the faults of outside bots only in their log.
    pub fn has_unversioned_bots(&self) -> bool {
        self.configured
            .iter()
            .any(|bot| bot.spec.outside && bot.version.is_none() && !self.set_aside.contains_key(&bot.spec.name))
    }

    /// Those that the spec lists under `key`.
    pub fn listed_bots(&self, key: &str) -> Vec<&str> {
        self.spec[key].as_array().into_iter().flatten().filter_map(|name| name.as_str()).collect()
    }
}
