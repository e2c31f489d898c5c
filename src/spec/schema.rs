//! The JSON schema of specs, for editors, made from the declarations that the reader checks.

use serde_json::{Map, Value as Json, json};

use super::problem::{DEFAULT_GAME, ProblemInfo};
use super::{expect, keys, maps, range, stop, tuning};
use crate::base::{Kind, Param, ValueType};
use crate::problem::Registry;

pub fn schema(added: &Registry) -> Json {
    let mut spec = table(&keys::top_level());
    for (key, shape) in sections() {
        spec["properties"][key]["allOf"] = json!([shape]);
    }
    spec["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    spec["title"] = json!("A tron-lab experiment");
    spec["required"] = json!(["players"]);
    spec["allOf"] = ProblemInfo::all(added).iter().map(game).collect();
    spec["definitions"] = json!({
        "budget": merged(table(&keys::budget()), json!({ "minProperties": 1, "maxProperties": 1 })),
        "swept": dotted("swept", table(&range::declared())),
        "tuned": dotted("tuned", table(&[range::declared(), tuning::declared_range()].concat())),
    });
    spec
}

/// The shapes of the top-level keys that are alike in every game.
fn sections() -> [(&'static str, Json); 7] {
    let names = || one_or_more(json!({ "type": "string" }));
    [
        ("players", names()),
        ("opponents", names()),
        ("budget", reference("budget")),
        ("sweep", json!({ "type": "object", "additionalProperties": reference("swept") })),
        ("stop", table(&stop::declared())),
        ("expect", one_or_more(table(&expect::declared()))),
        ("tune", merged(table(&tuning::declared()), json!({ "additionalProperties": reference("tuned") }))),
    ]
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
        "required": ["generate"],
        "properties": { "generate": { "enum": names(problem.catalog.families.iter()) } },
        "allOf": families.chain([json!(true)]).collect::<Json>(),
    });
    let maps = one_or_more(json!({ "anyOf": [{ "type": "string", "examples": problem.catalog.maps }, generator] }));
    json!({
        "if": { "properties": { "game": { "const": problem.name } }, "required": required },
        "then": { "properties": {
            "rules": table(&problem.catalog.rules),
            "bots": bots(problem),
            "maps": maps,
            "instances": maps,
        } },
    })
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

fn names<'a>(kinds: impl Iterator<Item = &'a Kind>) -> Vec<&'static str> {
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
        ValueType::Any => json!({}),
    };
    property["description"] = json!(param.help);
    if let Some(default) = &param.default {
        property["default"] = json!(default);
    }
    property
}
