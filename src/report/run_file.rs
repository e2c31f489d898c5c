//! `run.json`: what was run, with what, on which machine, and how long it took.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::report::analysis::Analysis;
use crate::run::{Origin, Plan, PlannedBot, Results};
use crate::{Outputs, Result};

pub const NAME: &str = "run.json";
/// Raised when a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

pub fn write(analysis: &Analysis, outputs: &Outputs<'_>, names: &[String]) -> Result<()> {
    let (results, plan) = (&analysis.results, &*analysis.plan);
    let timings = &results.timings;
    let content = json!({
        "format_version": FORMAT_VERSION,
        "lab_version": plan.lab_version,
        "name": plan.name,
        "game": plan.game,
        "game_revision": plan.revision,
        "partial": results.is_partial(),
        "games_played": results.played,
        "games_planned": results.planned,
        "shard": plan.shard,
        "expectations": analysis.verdict().map(|verdict| verdict.name()),
        "spec": plan.spec,
        "maps": maps(plan),
        "bots": plan.configured.iter().map(|planned| bot(planned, results)).collect::<Vec<_>>(),
        "set_aside": plan.set_aside,
        "cpu": timings.last().map(|timing| &timing.cpu),
        "timings": {
            "wall_seconds": timings.iter().fold(0.0, |total, timing| total + timing.wall_seconds),
            "cpu_seconds": timings.iter().fold(0.0, |total, timing| total + timing.cpu_seconds),
            "sittings": timings,
        },
        "files": names,
    });
    outputs.write(NAME, format!("{content:#}\n"))
}

/// The outputs that the last run in `folder` wrote.
pub fn listed_files(folder: &Path) -> Vec<String> {
    let content = fs::read(folder.join(NAME)).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    content.and_then(|content| serde_json::from_value(content.get("files")?.clone()).ok()).unwrap_or_default()
}

fn maps(plan: &Plan) -> Vec<Value> {
    let listed = plan.all_entries().flatten().flat_map(|entry| entry.maps.iter().map(move |map| (&entry.label, map)));
    let described = listed.map(|(entry, map)| match &map.origin {
        Origin::Fixed { hash, .. } => json!({ "entry": entry, "name": map.name, "sha256": hash }),
        Origin::Fresh { family, options } => {
            json!({ "entry": entry, "name": map.name, "generate": family, "options": options.to_value() })
        }
    });
    described.collect()
}

fn bot(bot: &PlannedBot, results: &Results) -> Value {
    let (spec, files) = (&bot.spec, results.files_of(bot));
    let hashes: Map<String, Value> = files.iter().map(|(name, hash)| (name.clone(), json!(hash))).collect();
    json!({
        "name": spec.name,
        "kind": spec.kind,
        "params": spec.params.to_value(),
        "budget": spec.budget.to_string(),
        "sha256": hashes,
    })
}
