//! `[stop]`: ending a matchup before all its games are played.

use serde::{Deserialize, Serialize};

use super::tree::TomlTable;
use crate::engine::ProblemInfo;
use crate::stats::Sprt;
use crate::{Param, Params, Result, Value};

/// Applies to each point and matchup, over the pooled pairs of every maps entry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StopRule {
    Sprt(Sprt),
    /// Stops once `ci_high - ci_low` is at most this.
    Width(f64),
    /// Stops once every claim about the matchup is decided. It is the rule of `lab grade`.
    Claims,
    /// The same in a run, where a matchup without claims plays on.
    Decided,
    /// Stops each point that cannot be its player's best.
    Race,
}

pub(super) fn declared() -> Vec<Param> {
    let elo = |name, help| Param::float(name, -2000.0..=2000.0, help);
    let rate = |name, help| Param::float(name, 1e-9..=0.49, help);
    vec![
        Param::choice("rule", &["sprt", "width"], "Implied by the other keys"),
        elo("elo0", "SPRT: the Elo gain that counts as none").or(0),
        elo("elo1", "SPRT: the Elo gain to detect"),
        rate("alpha", "SPRT: the chance of accepting elo1 when elo0 is true").or(0.05),
        rate("beta", "SPRT: the chance of accepting elo0 when elo1 is true").or(0.05),
        Param::float("width", 1e-9..=1e15, "Stop once the interval, from end to end, is no wider than this"),
        Param::flag("race", "Drop the sweep points that cannot be the best"),
        Param::flag("decided", "End a matchup once its [[expect]] claims are clear"),
    ]
}

impl StopRule {
    /// An empty table stops nothing.
    pub(super) fn read(table: &TomlTable, problem: &ProblemInfo) -> Result<Option<Self>> {
        let (params, mut table) = (table.checked(&declared(), "".as_ref())?, table.clone());
        let switches = [("race", Self::Race), ("decided", Self::Decided)];
        let switched: Vec<_> =
            switches.into_iter().filter(|(key, _)| table.take(key).is_some() && params.flag(key)).collect();
        match switched[..] {
            [] if table.entries.is_empty() => return Ok(None),
            [] => {}
            [(_, rule)] if table.entries.is_empty() => return Ok(Some(rule)),
            [(key, _), ..] => {
                let error = params.error(key, format!("{key} = true takes no other rule"));
                return Err(error.remedy(format!("leave only {key} = true in [stop]")));
            }
        }
        let implied = if table.get("width").is_some() { "width" } else { "sprt" };
        let rule = params.get("rule").and_then(Value::as_text).unwrap_or(implied);
        let needed = if rule == "width" { "width" } else { "elo1" };
        let stray = table.keys().find(|key| *key != "rule" && (*key == "width") != (rule == "width"));
        if let Some(key) = stray.or(table.get(needed).is_none().then_some(needed)) {
            return Err(table
                .error(key, "[stop] takes one complete rule")
                .remedy("give elo0 and elo1 for an SPRT, or a width such as 0.02"));
        }
        if rule == "width" { Self::width(&params, problem) } else { Self::sprt(&params, problem) }.map(Some)
    }

    fn width(params: &Params, problem: &ProblemInfo) -> Result<Self> {
        let width = params.float("width");
        if width >= problem.trial.scale.range[1] {
            return Err(params
                .error("width", format!("width cannot be {width}"))
                .remedy("win rates run from 0 to 1, so two points are 0.02"));
        }
        Ok(Self::Width(width))
    }

    fn sprt(params: &Params, problem: &ProblemInfo) -> Result<Self> {
        let [elo0, elo1, alpha, beta] = ["elo0", "elo1", "alpha", "beta"].map(|key| params.float(key));
        if !problem.trial.is_pair() {
            let message = format!("an SPRT needs wins and losses, and {} has scores", problem.name);
            return Err(params.error("elo1", message).remedy("stop by width instead"));
        }
        if elo1 <= elo0 {
            return Err(params.error("elo1", "elo1 is not above elo0").remedy("for example elo0 = 0 and elo1 = 10"));
        }
        Ok(Self::Sprt(Sprt { elo0, elo1, alpha, beta }))
    }
}
