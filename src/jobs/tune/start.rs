//! Where a search starts: at the values that the bot plays with today.

use crate::outside::{Bridge, PYTHON};
use crate::spec::{Experiment, Tune};
use crate::{Error, Result, Value};

/// For each tuned key, its value in the spec, or else in a Python bot's own code.
pub fn values(experiment: &Experiment, tune: &Tune, bridge: &Bridge) -> Result<Vec<Option<Value>>> {
    let bot = &experiment.points[0].bots[&experiment.players[0]];
    let unwritten = tune.keys.iter().filter(|key| key.written.is_none());
    let asked: Vec<String> = unwritten.map(|key| key.path()).filter(|path| path.contains('.')).collect();
    let mut own = vec![None; asked.len()];
    if bot.kind == PYTHON && !asked.is_empty() {
        own = bridge.own_values(&experiment.problem, &bot.name, &bot.params, &asked)?;
    }
    let command = bot.params.get("command").map(Value::to_toml).unwrap_or_default();
    for (path, _) in asked.iter().zip(&own).filter(|(_, own)| bot.outside && own.is_none()) {
        if let Some(name) = path.strip_prefix("params.").filter(|name| command.contains(&format!("{{{name}}}"))) {
            return Err(Error::bad_input(format!("{} has no {name} to compare the tuned one with", bot.name))
                .at(bot.params.place.as_ref())
                .remedy(format!("give its present value in its table, as {path} = ...")));
        }
        bridge.warn(format!(
            "the value of {path} in {} is not known, so the search starts in the middle: give it in the bot's table",
            bot.name
        ));
    }
    let own_value = |path: String| own[asked.iter().position(|other| *other == path)?].clone();
    Ok(tune.keys.iter().map(|key| key.written.clone().or_else(|| own_value(key.path()))).collect())
}
