//! The JSON schema of specs, for editors, made from the declarations that the reader checks.
//!
//! Taplo completes no key of a node that has `allOf`, and never looks into `if` or `then`. So
//! `properties` offers every key of any game and kind, and the exact rules for each lie under `if`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json, json};

use super::{DEFAULT_GAME, charts, expect, keys, maps, range, stop, tuning};
use crate::catalog::EXAMPLES;
use crate::engine::{ProblemInfo, Registry};
use crate::{Kind, Param, ValueType};

/// `training` has the keys of a training spec, each list with the name of its table, or none for the top level.
pub fn schema(registry: &Registry, training: &[(&str, Vec<Param>)]) -> Json {
    let (problems, mut top_level) = (ProblemInfo::all(registry), keys::top_level());
    let game_key = top_level.iter_mut().find(|param| param.name == "game").expect("it is declared");
    game_key.value_type = ValueType::Choice(problems.iter().map(|problem| problem.name).collect());
    let of_training = |name: &str| {
        training.iter().filter(|(table, _)| *table == name).flat_map(|(_, keys)| keys).cloned().collect::<Vec<_>>()
    };
    let catalogs = || problems.iter().map(|problem| &problem.catalog);
    let kinds = || problems.iter().flat_map(ProblemInfo::kinds);
    let families = || catalogs().flat_map(|catalog| &catalog.families);

    let mut bot = any_of_the_keys(kinds().flat_map(|kind| &kind.params));
    bot["properties"]["kind"] = json!({ "description": "What sort of bot it is", "enum": names(kinds()) });
    bot["properties"]["budget"] = reference("budget");
    let mut generator = any_of_the_keys(families().flat_map(|family| &family.params).chain(&maps::generator_keys()));
    generator["properties"]["generate"] = json!({ "description": "The family", "enum": names(families()) });
    let named: Vec<_> = catalogs().flat_map(|catalog| &catalog.maps).collect();
    let maps = one_or_more(json!({ "anyOf": [{ "type": "string", "examples": named }, generator, listing()] }));
    let bot_names = || one_or_more(json!({ "type": "string" }));

    let mut spec = any_of_the_keys(top_level.iter().chain(&of_training("")));
    for (key, shape) in [
        ("players", bot_names()),
        ("opponents", bot_names()),
        ("maps", maps.clone()),
        ("instances", maps),
        ("budget", table(&keys::budget())),
        ("rules", any_of_the_keys(catalogs().flat_map(|catalog| &catalog.rules))),
        ("bots", json!({ "type": "object", "additionalProperties": reference("bot") })),
        ("sweep", json!({ "type": "object", "additionalProperties": reference("swept") })),
        ("stop", table(&stop::declared())),
        ("expect", one_or_more(table(&expect::declared()))),
        ("tune", merged(table(&tuning::declared()), json!({ "additionalProperties": reference("tuned") }))),
        ("charts", table(&charts::declared())),
        ("learner", bot.clone()),
        ("network", closed(any_of_the_keys(&of_training("network")))),
        ("fit", closed(any_of_the_keys(&of_training("fit")))),
    ] {
        spec["properties"][key] = merged(shape, json!({ "description": spec["properties"][key]["description"] }));
    }
    let only = |keys: &[Param]| json!({ "propertyNames": { "enum": keys.iter().map(|key| key.name).collect::<BTreeSet<_>>() } });
    let exact = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A tron-lab experiment or training",
        "if": { "required": ["players"] },
        "then": merged(only(&top_level), json!({ "allOf": problems.iter().map(game).collect::<Json>() })),
        "else": { "anyOf": [{ "required": ["players"] }, only(&of_training(""))] },
        "definitions": {
            "bot": bot,
            "budget": merged(table(&keys::budget()), json!({ "minProperties": 1, "maxProperties": 1 })),
            "swept": dotted("swept", table(&range::declared())),
            "tuned": dotted("tuned", table(&[range::declared(), tuning::declared_range()].concat())),
        },
    });
    merged(spec, exact)
}

/// A table that offers all these keys. One that is declared in several ways may be any of them.
fn any_of_the_keys<'a>(declared: impl IntoIterator<Item = &'a Param>) -> Json {
    let mut ways: BTreeMap<&str, Vec<Json>> = BTreeMap::new();
    for param in declared {
        let (known, way) = (ways.entry(param.name).or_default(), property(param));
        known.extend((!known.contains(&way)).then_some(way));
    }
    let any = |ways: Vec<Json>| match &ways[..] {
        [only] => only.clone(),
        _ => json!({ "description": ways[0]["description"], "default": ways[0]["default"], "anyOf": ways }),
    };
    json!({ "type": "object", "properties": ways.into_iter().map(|(key, ways)| (key, any(ways))).collect::<Json>() })
}

fn closed(table: Json) -> Json {
    merged(table, json!({ "additionalProperties": false }))
}

/// Values, a range, or the rest of an unquoted dotted key.
fn dotted(name: &str, range: Json) -> Json {
    let rest_of_key = json!({
        "type": "object",
        "not": { "anyOf": [{ "required": ["from"] }, { "required": ["to"] }] },
        "additionalProperties": reference(name),
    });
    let range = merged(range, json!({ "required": ["from", "to"] }));
    json!({ "anyOf": [{ "not": { "type": "object" } }, range, rest_of_key] })
}

/// What holds when the spec names this game.
fn game(problem: &ProblemInfo) -> Json {
    let required: &[&str] = if problem.name == DEFAULT_GAME { &[] } else { &["game"] };
    let families =
        problem.catalog.families.iter().map(|family| {
            when("generate", family.name, table(&[&family.params[..], &maps::generator_keys()].concat()))
        });
    let generator = json!({
        "type": "object",
        "anyOf": [{ "required": ["generate"] }, { "required": [EXAMPLES] }],
        "properties": { "generate": { "enum": names(problem.catalog.families.iter()) } },
        "allOf": families.chain([json!(true)]).collect::<Json>(),
    });
    let maps =
        one_or_more(json!({ "anyOf": [{ "type": "string", "examples": problem.catalog.maps }, generator, listing()] }));
    json!({
        "if": { "properties": { "game": { "const": problem.name } }, "required": required },
        "then": { "properties": {
            "budget": reference("budget"),
            "rules": table(&problem.catalog.rules),
            "bots": bots(problem),
            "maps": maps,
            "instances": maps,
        } },
    })
}

fn listing() -> Json {
    merged(table(&maps::listing_keys()), json!({ "required": ["maps"] }))
}

fn bots(problem: &ProblemInfo) -> Json {
    let keys_of = |kind: &Kind| {
        let mut bot = table(&kind.params);
        bot["description"] = json!(kind.help);
        bot["properties"]["kind"] = json!(true);
        bot["properties"]["budget"] = reference("budget");
        bot
    };
    let bot = json!({
        "type": "object",
        "properties": { "kind": { "enum": names(problem.kinds()) } },
        "allOf": problem.kinds().map(|kind| when("kind", kind.name, keys_of(kind))).collect::<Json>(),
    });
    json!({ "type": "object", "additionalProperties": bot })
}

fn names<'a>(kinds: impl Iterator<Item = &'a Kind>) -> BTreeSet<&'static str> {
    kinds.map(|kind| kind.name).collect()
}

fn when(key: &str, value: &str, then: Json) -> Json {
    json!({ "if": { "properties": { key: { "const": value } }, "required": [key] }, "then": then })
}

fn one_or_more(item: Json) -> Json {
    json!({ "anyOf": [{ "type": "array", "items": item }, item] })
}

fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn merged(mut schema: Json, more: Json) -> Json {
    for (key, value) in more.as_object().into_iter().flatten() {
        schema[key] = value.clone();
    }
    schema
}

fn table(declared: &[Param]) -> Json {
    let properties: Map<_, _> = declared.iter().map(|param| (param.name.to_owned(), property(param))).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn property(param: &Param) -> Json {
    let mut property = match &param.value_type {
        ValueType::Flag => json!({ "type": "boolean" }),
        ValueType::Int(range) => json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        ValueType::Float(range) => {
            let [low, high] = [range.start(), range.end()].map(|end| end.clamp(f64::MIN, f64::MAX));
            json!({ "type": "number", "minimum": low, "maximum": high })
        }
        ValueType::Choice(choices) => json!({ "enum": choices }),
        ValueType::Text => json!({ "type": "string" }),
        ValueType::Duration => json!({ "type": "string", "pattern": "^\\s*[0-9.]+\\s*[^0-9.\\s]" }),
        ValueType::List => json!({ "type": "array" }),
        ValueType::Table => json!({ "type": "object" }),
        ValueType::Maps => one_or_more(json!({ "type": "string" })),
        ValueType::Any => json!({}),
    };
    property["description"] = json!(param.help);
    if let Some(default) = &param.default {
        property["default"] = json!(default);
    }
    property
}
