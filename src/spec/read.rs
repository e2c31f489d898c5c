//! Puts a spec's parts together, and checks what only the whole can show.

use std::path::Path;
use std::sync::Arc;

use super::domain::Domain;
use super::experiment::{Experiment, Maps, MapsEntry};
use super::keys::{self, MAX_GAMES};
use super::maps::{self, MapsReader};
use super::roster::Roster;
use super::stop::Stop;
use super::sweep::Sweep;
use super::table::{Node, Table};
use super::template::Template;
use super::tuning::Tune;
use super::{expect, names, overrides, resolved};
use crate::base::error::{Error, Result};
use crate::base::params::{Params, Value};
use crate::problem::game::Starts;

/// Points × matchups × maps, each of which the runner keeps in memory.
const MAX_COMBINATIONS: u128 = 1_000_000;

pub fn experiment(name: &str, mut spec: Table, base: &Path, settings: &[String]) -> Result<Experiment> {
    let settings = overrides::apply_to_spec(&mut spec, settings)?;
    let written = spec.clone();
    let top = spec.checked(&keys::top_level(), base)?;
    let mut template = read_template(&mut spec, Domain::named(top.text("game"))?, base)?;
    check_opponents(&written, &template)?;
    overrides::apply_to_template(&mut template, &settings)?;
    let template = Arc::new(template);

    let mut sweep = Sweep::read(spec.take_table("sweep")?, &template)?;
    spec.take("baseline").map(|baseline| sweep.read_baseline(baseline, &template)).transpose()?;
    let mut notes = overrides::pin_swept_keys(&mut sweep, &template, &settings);
    template.check(&sweep.keys())?;
    let maps = read_maps(&spec, &top, &template, &mut notes)?;
    check_size(&top, &template, &maps, sweep.size())?;
    let idle = template.roster.tables.keys().filter(|bot| !template.roster.plays(bot));
    notes.extend(idle.map(|bot| format!("the bot {bot:?} is neither a player nor an opponent, so it plays no game")));

    let mut experiment = Experiment {
        name: name.into(),
        title: read_title(&top)?,
        game: template.domain.name,
        is_puzzle: template.domain.is_puzzle,
        seed: top.int("seed").unsigned_abs(),
        games: top.int("games").unsigned_abs(),
        players: template.roster.players.clone(),
        opponents: template.roster.opponents.clone(),
        opponents_each: top.get("opponents_each").map(|_| top.count("opponents_each")),
        maps,
        starts: if top.text("starts") == "map" { Starts::Map } else { Starts::Random },
        opening_plies: top.count("opening_plies"),
        confidence: top.float("confidence"),
        move_timeout: top.duration("move_timeout"),
        swept: sweep.keys().into_iter().map(|key| key.name).collect(),
        points: template.points(&sweep.keys(), &sweep.rows())?,
        baseline: sweep.baseline(),
        confirm: top.flag("confirm"),
        stop: Stop::read(&spec.take_table("stop")?, &template.domain)?,
        expectations: Vec::new(),
        tune: Tune::read(spec.take_table("tune")?, &template)?,
        notes,
        warnings: idle_budget_warning(&sweep, &template).into_iter().collect(),
        resolved: serde_json::Value::Null,
    };
    if experiment.tune.is_some() && !sweep.axes.is_empty() {
        return Err(written.error("tune", "a spec cannot both sweep and tune").remedy("remove one of the two tables"));
    }
    for claim in spec.take("expect").map(Node::into_list).unwrap_or_default() {
        let claims = expect::read(&claim.into_table("[expect]")?, &experiment)?;
        experiment.expectations.extend(claims);
    }
    experiment.resolved = resolved::json(&top, &experiment, &sweep, &template.domain);
    Ok(experiment)
}

fn read_template(spec: &mut Table, domain: Domain, base: &Path) -> Result<Template> {
    let roster = Roster::read(spec, &domain, base)?;
    let entries = ["rules", "budget"].into_iter().filter_map(|key| Some((key.to_owned(), spec.take(key)?))).collect();
    Ok(Template { domain, base: base.to_owned(), roster, common: Table { entries, place: None } })
}

fn read_title(top: &Params) -> Result<Option<String>> {
    let Some(title) = top.get("title").map(Value::to_string) else { return Ok(None) };
    names::check_label("a title", &title).map_err(|error| error.at(top.place_of("title")))?;
    Ok(Some(title))
}

fn check_opponents(spec: &Table, template: &Template) -> Result<()> {
    let Template { domain, roster, .. } = template;
    if domain.is_puzzle {
        let mut two_player_keys = ["opponents", "opponents_each", "starts", "opening_plies"].into_iter();
        return two_player_keys.find(|key| spec.get(key).is_some()).map_or(Ok(()), |key| {
            Err(spec
                .error(key, format!("{} is played alone, so it has no {key}", domain.name))
                .remedy("remove it; list every solver in players, and they get the same instances"))
        });
    }
    if roster.opponents.is_empty() && roster.players.len() < 2 {
        let example = domain.catalog.bots.first().map_or("random", |kind| kind.name);
        return Err(spec
            .error("players", format!("{:?} has nobody to play", roster.players[0]))
            .remedy(format!("add opponents = [{example:?}], or more players for a round robin")));
    }
    if !roster.opponents.is_empty() && spec.get("opponents_each").is_some() {
        return Err(spec
            .error("opponents_each", "opponents_each thins a round robin, but this spec lists opponents")
            .remedy("remove one of the two keys"));
    }
    Ok(())
}

fn read_maps(spec: &Table, top: &Params, template: &Template, notes: &mut Vec<String>) -> Result<Vec<MapsEntry>> {
    let domain = &template.domain;
    let default = Node::new(&Value::List(domain.catalog.default_maps.clone()), None);
    let list = match (spec.get("maps"), spec.get("instances")) {
        (Some(_), Some(second)) => {
            return Err(second.error("maps and instances are two spellings of one key").remedy("keep one of them"));
        }
        (maps, instances) => maps.or(instances).unwrap_or(&default),
    };
    let mut entries = MapsReader { domain, base: &template.base, seed: top.int("seed").unsigned_abs() }.read(list)?;
    // Unless asked, a puzzle's given instances are solved once each.
    let once_each = domain.is_puzzle && spec.get("games").is_none();
    notes.extend(maps::deal_trials(&mut entries, top.int("games").unsigned_abs(), domain, once_each));
    Ok(entries)
}

fn check_size(top: &Params, template: &Template, maps: &[MapsEntry], points: usize) -> Result<()> {
    let [players, opponents] = [&template.roster.players, &template.roster.opponents].map(|bots| bots.len() as u128);
    let matchups = match top.get("opponents_each") {
        _ if template.domain.is_puzzle => players,
        _ if opponents > 0 => players * opponents,
        Some(_) => players * (players - 1).min(top.count("opponents_each") as u128) / 2,
        None => players * (players - 1) / 2,
    };
    let total = |size: fn(&MapsEntry) -> u128| points as u128 * matchups * maps.iter().map(size).sum::<u128>();
    let games = total(|entry| entry.trials.into()) * u128::from(template.domain.games_per_trial());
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

fn idle_budget_warning(sweep: &Sweep, template: &Template) -> Option<String> {
    let axis = sweep.axes.iter().find(|axis| axis.key.bots.is_empty() && axis.key.path[0] == "budget")?;
    let Roster { players, tables, .. } = &template.roster;
    let (key, player) = (&axis.key.name, &players[0]);
    let all_have_their_own = players.iter().all(|player| tables[player].get("budget").is_some());
    all_have_their_own
        .then(|| format!("{key} is swept, but every player has a budget of its own: sweep {player}.{key}"))
}
