//! `run.json`: what was run, with what, on which machine, and how long it took.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::analysis::Analysis;
use crate::base::error::Result;
use crate::base::files;
use crate::run::{Origin, Plan, Setup};

const NAME: &str = "run.json";
/// Raised when a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

pub fn write(analysis: &Analysis<'_>, folder: &Path, outputs: &[String]) -> Result<()> {
    let (results, plan) = (analysis.results, analysis.plan);
    let sittings = &results.sittings;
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
        "bots": plan.setups.iter().map(bot).collect::<Vec<_>>(),
        "set_aside": plan.set_aside,
        "cpu": sittings.last().map(|sitting| &sitting.cpu),
        "timings": {
            "wall_seconds": sittings.iter().fold(0.0, |total, sitting| total + sitting.wall_seconds),
            "cpu_seconds": sittings.iter().fold(0.0, |total, sitting| total + sitting.cpu_seconds),
            "sittings": sittings,
        },
        "files": outputs,
    });
    files::write_whole(&folder.join(NAME), format!("{content:#}\n"))
}

/// The outputs that the last run in `folder` wrote.
pub fn listed_files(folder: &Path) -> Vec<String> {
    let content = fs::read(folder.join(NAME)).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    content.and_then(|content| serde_json::from_value(content.get("files")?.clone()).ok()).unwrap_or_default()
}

fn maps(plan: &Plan) -> Vec<Value> {
    let listed = plan.entries.iter().flat_map(|entry| entry.maps.iter().map(move |map| (&entry.label, map)));
    let described = listed.map(|(entry, map)| match &map.origin {
        Origin::Fixed { hash, .. } => json!({ "entry": entry, "name": map.name, "sha256": hash }),
        Origin::Fresh { family, options } => {
            json!({ "entry": entry, "name": map.name, "generate": family, "options": options.0.to_value() })
        }
    });
    described.collect()
}

fn bot(setup: &Setup) -> Value {
    let hashes: Map<String, Value> = setup.files.iter().map(|(name, hash)| (name.clone(), json!(hash))).collect();
    json!({
        "name": setup.name,
        "kind": setup.kind,
        "params": setup.params.0.to_value(),
        "budget": setup.budget.to_string(),
        "sha256": hashes,
    })
}
