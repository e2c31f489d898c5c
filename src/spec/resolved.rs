//! The spec as it was understood, for the record of a run.

use serde_json::{Map, json};

use super::experiment::{BotSpec, Experiment};
use super::sweep::Sweep;
use super::tree::TomlNode;
use crate::Params;
use crate::engine::Budget;

/// Bots and rules are those of the baseline point.
pub fn json(top: &Params, experiment: &Experiment, sweep: &Sweep) -> serde_json::Value {
    let point = &experiment.points[experiment.baseline];
    let mut spec = json!(top.to_value());
    if top.get("maps").or(top.get("instances")).is_none() {
        spec["maps"] = json!(experiment.problem.catalog.default_maps);
    }
    spec["players"] = json!(experiment.players);
    spec["opponents"] = json!(experiment.opponents);
    spec["rules"] = json!(point.rules.to_value());
    spec["bots"] = point.bots.iter().map(|(name, spec)| (name.clone(), bot(spec))).collect::<Map<_, _>>().into();
    let values = |values: &[TomlNode]| json!(values.iter().map(TomlNode::to_value).collect::<Vec<_>>());
    spec["sweep"] = sweep.axes.iter().map(|axis| (axis.key.name.clone(), values(&axis.values))).collect();
    spec["baseline"] = experiment.swept.iter().zip(&point.values).map(|(key, value)| (key, json!(value))).collect();
    spec
}

fn bot(spec: &BotSpec) -> serde_json::Value {
    let mut table = json!(spec.params.clone().with("kind", &*spec.kind).to_value());
    table["budget"] = match spec.budget {
        Budget::Nodes(nodes) => json!({ "nodes": nodes }),
        Budget::Time(_) => json!({ "time": spec.budget.to_string() }),
    };
    table
}
