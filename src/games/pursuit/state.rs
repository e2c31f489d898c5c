//! A chase with its rules, in the terms of people and outside bots: labels and steps.

use serde_json::{Value, json};

use super::graph::{Label, Link};
use super::rules::{Chase, MISSILE, ROLES, RUNNER, Rules};
use crate::engine::{GameResult, Player};
use crate::{Error, Result};

#[derive(Clone)]
pub struct State {
    pub rules: Rules,
    pub chase: Chase,
}

impl State {
    /// The edges that the player to move can take.
    #[inline]
    pub fn links(&self) -> &[Link] {
        self.rules.links(&self.chase)
    }

    /// The move that takes `link`.
    pub fn label(&self, link: Link) -> Label {
        self.rules.graph.label(link.to)
    }

    /// Sends the player to move to the node `to`.
    pub fn go(&mut self, to: Label) -> Result<()> {
        let Some(&link) = self.links().iter().find(|&&link| self.label(link) == to) else {
            let mover = self.chase.to_move();
            let from = self.rules.graph.label(self.chase.legs[mover].to);
            let neighbours: Vec<String> = self.links().iter().map(|&link| self.label(link).to_string()).collect();
            return Err(Error::bad_input(format!("the {} has no edge from node {from} to {to}", ROLES[mover]))
                .remedy(format!("choose from: {}", neighbours.join(", "))));
        };
        self.chase = self.rules.after(&self.chase, link);
        Ok(())
    }

    /// How much of its leg `player` has behind it, from 0 to 1.
    pub fn progress(&self, player: Player) -> f64 {
        let leg = self.chase.legs[player];
        let [departure, arrival] = [leg.departure, leg.arrival].map(|ticks| self.rules.subticks(ticks));
        if departure == arrival {
            1.0
        } else {
            (self.rules.time(&self.chase) - departure) as f64 / (arrival - departure) as f64
        }
    }

    pub fn json(&self) -> Value {
        let Self { rules, chase } = self;
        let leg = |player: Player| {
            let leg = chase.legs[player];
            let [from, to] = [leg.from, leg.to].map(|node| rules.graph.label(node));
            json!({ "from": from, "to": to, "arrival": rules.steps(rules.subticks(leg.arrival)) })
        };
        let winner = Player::BOTH.into_iter().find(|&player| chase.result() == Some(GameResult::Win(player)));
        json!({
            "time": rules.steps(rules.time(chase)),
            "missile": leg(MISSILE),
            "runner": leg(RUNNER),
            "to_move": chase.ending.is_none().then(|| chase.to_move().number()),
            "result": chase.ending.map(|ending| ending.reason.to_string()),
            "winner": winner.map(Player::number),
        })
    }

    /// [`Self::json`] with the world.
    pub fn observation(&self) -> Value {
        let Rules { graph, refuge, settings } = &self.rules;
        let edges: Vec<_> =
            graph.edges().map(|(from, link)| [graph.label(from), self.label(link), link.length]).collect();
        let mut observation = self.json();
        observation["edges"] = json!(edges);
        observation["refuge"] = json!(graph.label(*refuge));
        observation["missile_speed"] = json!(settings.speeds[MISSILE]);
        observation["runner_speed"] = json!(settings.speeds[RUNNER]);
        observation["fuel"] = json!(settings.fuel);
        observation
    }
}
