//! Puts a spec's parts together, and checks what only the whole can show.

use std::path::Path;
use std::sync::Arc;

use super::charts::ChartSettings;
use super::class::{Class, Purpose};
use super::experiment::{Experiment, Maps, MapsEntry};
use super::helpers::Helpers;
use super::keys::{self, MAX_GAMES};
use super::map_sweep::{self, MAPS_KEYS};
use super::maps::{self, MapsReader};
use super::near_misses::near_misses;
use super::pairing::Pairing;
use super::pattern::{Pattern, has_wildcard};
use super::repeat::Repeat;
use super::revisions::{COMMITS, Revisions};
use super::roster::BotTables;
use super::stop::StopRule;
use super::sweep::Sweep;
use super::template::PointTemplate;
use super::tree::{TomlNode, TomlTable};
use super::tuning::Tune;
use super::written::Spec;
use super::{book, expect, idle, names, overrides, resolved};
use crate::engine::{ProblemInfo, Registry, Starts};
use crate::{Error, Params, Result, Value, outside, paths};

/// Points × matchups × maps, each of which the runner keeps in memory.
const MAX_COMBINATIONS: u128 = 1_000_000;

impl Experiment {
    /// Checks `spec`, which may name the games and bots of `registry`.
    pub(crate) fn read(spec: Spec, registry: &Registry) -> Result<Self> {
        let (spec_file, inputs) = (spec.spec_file(), spec.named_files());
        let Spec { name, base, purpose, file, table: mut spec, settings } = spec;
        let mut original = spec.clone();
        let settings = overrides::apply_to_spec(&mut spec, settings)?;
        if purpose != Purpose::Run && spec.get("sandbox").is_none() {
            spec.insert("sandbox", TomlNode::new(&true.into(), None));
        }
        let written = spec.clone();
        let top = spec.checked(&keys::top_level(), &base)?;
        let problem =
            ProblemInfo::find(top.text("game"), &base, registry).map_err(|error| error.at(top.place_of("game")))?;
        let is_changed = |keys: &[&str]| {
            keys.iter().any(|key| original.get(key).map(TomlNode::to_value) != spec.get(key).map(TomlNode::to_value))
        };
        let (other_bots, has_other_maps) = (is_changed(&["players", "opponents"]), is_changed(&["maps", "instances"]));
        let has_other_players = is_changed(&["players"]);
        // What `--set` replaces need not be valid.
        let before =
            other_bots.then(|| BotTables::read(&mut original, &problem, &base, &BotTables::default(), purpose).ok());
        let before = before.flatten().unwrap_or_default();
        let mut template = read_template(&mut spec, problem, &base, &before, purpose)?;
        let pairing = Pairing::read(&written, &top, &template.problem, &template.bots)?;
        overrides::apply_to_template(&mut template, &settings)?;
        let template = Arc::new(template);

        let mut sweep = Sweep::read(spec.take_table("sweep")?, &template)?;
        spec.take("baseline").map(|baseline| sweep.read_baseline(baseline, &template)).transpose()?;
        let mut notes = overrides::pin_swept_keys(&mut sweep, &template, &settings);
        notes.extend(sweep.left_out.iter().map(|key| format!("{key} is not swept, since --set has left its bot out")));
        let (keys, set) = (sweep.keys(), &template.map_options);
        template.check(&keys)?;
        let list = listed_maps(&spec)?;
        let (entries, map_warnings) = read_maps(list, &spec, &top, &template, &mut notes)?;
        let rows = sweep.rows();
        let mut points = template.points(&keys, &rows)?;
        let read = |list: &TomlNode| Ok(read_maps(Some(list), &spec, &top, &template, &mut Vec::new())?.0);
        let mut other_maps = map_sweep::variants((list, entries.clone()), set, (&keys, &rows), &mut points, read)?;
        let maps = other_maps.remove(0);
        let set_maps = (!set.is_empty()).then(|| map_sweep::as_set(list, &entries, set, &maps));
        check_size(&top, &template, pairing, &maps, sweep.size())?;
        for bot in template.bots.tables.keys() {
            if !template.bots.plays(bot) && !template.bots.left_out.contains(bot) {
                notes.push(format!("the bot {bot:?} is neither a player nor an opponent, so it plays no game"));
            }
        }

        let mut experiment = Experiment {
            name,
            title: read_title(&top)?,
            problem: template.problem.clone(),
            seed: top.int("seed").unsigned_abs(),
            players: template.bots.players.clone(),
            opponents: template.bots.opponents.clone(),
            pairing,
            maps,
            other_maps,
            starts: Starts::named(top.text("starts")),
            opening_plies: top.count("opening_plies"),
            keeps_seats: false,
            confidence: top.float("confidence"),
            move_timeout: top.duration("move_timeout"),
            swept: keys.iter().map(|key| key.name.clone()).collect(),
            points,
            baseline: sweep.baseline(),
            confirm: top.flag("confirm"),
            stop: StopRule::read(&spec.take_table("stop")?, &template.problem)?,
            expectations: Vec::new(),
            tune: Tune::read(spec.take_table("tune")?, &template)?,
            search: None,
            spec_file,
            repeat: None,
            inputs,
            class: Class {
                purpose,
                unusable: template.bots.unusable.clone(),
                left_out: template.bots.left_out.clone(),
                has_other_players,
                forbidden: expect::forbidden(&written)?,
                private: file.into_iter().collect(),
                ..Class::default()
            },
            notes,
            warnings: [&template.bots.warnings[..], &map_warnings].concat(),
            resolved: serde_json::Value::Null,
        };
        if experiment.tune.is_some() && !sweep.axes.is_empty() {
            return Err(written
                .error("tune", "a spec cannot both sweep and tune")
                .remedy("remove one of the two tables"));
        }
        let mut claims = Vec::new();
        for claim in spec.take("expect").map(TomlNode::into_list).unwrap_or_default() {
            claims.extend(expect::read(&claim.into_table("[expect]")?, &mut experiment, other_bots, has_other_maps)?);
        }
        let names_file = |claim: &TomlTable| claim.get("with_file").or(claim.get("without_file")).is_some();
        let goes_by_files = claims.iter().filter_map(TomlNode::as_table).any(names_file);
        let forbids = purpose != Purpose::Run && !experiment.class.forbidden.is_empty();
        if experiment.has_players_from_git() && (goes_by_files || forbids) {
            let error = written.error(
                "expect",
                "forbid, with_file and without_file look at the files as they are now, and not at a revision",
            );
            return Err(error.remedy("check out that revision in each submission, and leave it out of the spec"));
        }
        if experiment.stop == Some(StopRule::Decided) && written.get("expect").is_none() {
            let error = written.error("stop", "decided = true stops when the claims are clear, and the spec has none");
            return Err(error.remedy("add an [[expect]], or stop by width"));
        }
        ChartSettings::read(&spec.take_table("charts")?, &experiment.problem.trial)?;
        let (varied, points) = match &experiment.tune {
            Some(tune) => (tune.varied_keys(), tune.extreme_points()?),
            None => (keys.clone(), Vec::new()),
        };
        if let Some(key) = varied.iter().find(|key| map_sweep::is_option(key) && experiment.tune.is_some()) {
            return Err(written
                .error("tune", format!("{} cannot be tuned", key.name))
                .remedy("sweep it, or look for hard maps with `lab maps hunt`"));
        }
        experiment.warnings.extend(idle::warnings(&template, &varied, &[&experiment.points[..], &points].concat()));
        experiment.warnings.extend(names::undecoded(&top.to_value()));
        experiment.warnings.extend(experiment.class_warning());
        experiment.class.private.extend(experiment.withheld_paths());
        for tables in [&before, &template.bots] {
            experiment.class.add_bots(tables, &base);
        }
        // A sweep may name other files.
        for point in &experiment.points {
            let swept = keys.iter().flat_map(|key| &key.bots).filter_map(|bot| point.bots.get(bot));
            swept.for_each(|bot| experiment.class.add_bot(&bot.params));
        }
        experiment.resolved = resolved::json(&top, &experiment, &sweep);
        if let commits @ [_, ..] = &template.revisions.commits()[..] {
            experiment.resolved[COMMITS] = serde_json::json!(commits);
        }
        // What a class is graded on may be withheld, and its folder is not for running again.
        if purpose == Purpose::Run {
            experiment.repeat = Some(Repeat::new(written, &template, &sweep, claims, set_maps.transpose()?));
        }
        Ok(experiment)
    }
}

fn read_template(
    spec: &mut TomlTable,
    problem: ProblemInfo,
    base: &Path,
    before: &BotTables,
    purpose: Purpose,
) -> Result<PointTemplate> {
    let mut bots = BotTables::read(spec, &problem, base, before, purpose)?;
    if purpose != Purpose::Run {
        let is_outside = |kind: &TomlNode| kind.as_text().is_some_and(|kind| !problem.is_built_in(kind));
        let outside = bots.players.iter().filter(|bot| bots.tables[*bot].get("kind").is_some_and(is_outside));
        bots.submitted.extend(outside.cloned());
    }
    let common = ["rules", "budget"].into_iter().chain(outside::common_keys().into_iter().map(|param| param.name));
    let entries = common.filter_map(|key| Some((key.to_owned(), spec.take(key)?))).collect();
    Ok(PointTemplate {
        problem: problem.into(),
        base: base.to_owned(),
        bots,
        common: TomlTable { entries, place: None },
        map_options: Vec::new(),
        revisions: Revisions::new(spec.take_table(COMMITS)?),
    })
}

fn read_title(top: &Params) -> Result<Option<String>> {
    let Some(title) = top.get("title").map(Value::to_string) else { return Ok(None) };
    names::check_label("a title", &title).map_err(|error| error.at(top.place_of("title")))?;
    Ok(Some(title))
}

fn listed_maps(spec: &TomlTable) -> Result<Option<&TomlNode>> {
    match MAPS_KEYS.map(|key| spec.get(key)) {
        [Some(_), Some(second)] => {
            Err(second.error("maps and instances are two spellings of one key").remedy("keep one of them"))
        }
        [maps, instances] => Ok(maps.or(instances)),
    }
}

fn read_maps(
    list: Option<&TomlNode>,
    spec: &TomlTable,
    top: &Params,
    template: &PointTemplate,
    notes: &mut Vec<String>,
) -> Result<(Vec<MapsEntry>, Vec<String>)> {
    let problem = &template.problem;
    let mut entries = MapsReader { problem, base: &template.base, seed: top.int("seed").unsigned_abs() }.read(list)?;
    let mut warnings = book::attach(&mut entries, Starts::named(top.text("starts")))?;
    // Unless asked, a puzzle's given instances are solved once each.
    let once_each = !problem.trial.is_pair() && spec.get("games").is_none();
    notes.extend(maps::deal_trials(&mut entries, top.int("games").unsigned_abs(), problem, once_each));
    let listed = list.cloned().map(TomlNode::into_list).unwrap_or_default();
    for text in listed.iter().filter_map(TomlNode::as_text).filter(|text| has_wildcard(text)) {
        let text = &paths::with_slashes(&template.base, text);
        let found = Pattern::new(text).find(&template.base).unwrap_or_default();
        warnings.extend(near_misses(text, &template.base, &found, &Helpers::default()));
    }
    Ok((entries, warnings))
}

fn check_size(
    top: &Params,
    template: &PointTemplate,
    pairing: Pairing,
    maps: &[MapsEntry],
    points: usize,
) -> Result<()> {
    let matchups = pairing.count(template.bots.players.len(), template.bots.opponents.len()) as u128;
    let total = |size: fn(&MapsEntry) -> u128| points as u128 * matchups * maps.iter().map(size).sum::<u128>();
    let games = total(|entry| entry.trials.into()) * u128::from(template.problem.trial.games);
    let combinations = total(|entry| Maps::count(&entry.maps) as u128);
    let message = if games > MAX_GAMES as u128 {
        format!("the spec asks for {games} games in all, more than the limit of {MAX_GAMES}")
    } else if combinations > MAX_COMBINATIONS {
        format!("the spec has {combinations} combinations of point, matchup and map; the limit is {MAX_COMBINATIONS}")
    } else {
        return Ok(());
    };
    Err(Error::bad_input(message).at(top.place_of("games")).remedy(format!(
        "games counts for each of {points} sweep points × {matchups} matchups × {} maps entries: lower one of them",
        maps.len()
    )))
}
