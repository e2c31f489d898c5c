//! What is written to a bot's process, and how its replies are read.

use std::time::Duration;

use serde_json::{Value, json};

use super::faults::FaultDetail;
use crate::problem::{Fault, Game, Player, TextProtocol};

/// Raised when a bot written for the last version could misread this one.
const JSONL_VERSION: u32 = 1;

pub enum Protocol {
    Jsonl {
        params: Value,
    },
    /// JSON lines to our own host, which is first sent `boot`, and also answers `end`.
    Python {
        boot: String,
    },
    Text(&'static TextProtocol),
}

/// One question to a bot.
pub struct Request<'a, G: Game> {
    pub id: u64,
    pub state: &'a G::State,
    pub allowance: Duration,
    pub margin: Duration,
}

/// A line from a bot.
#[derive(Debug, PartialEq)]
pub enum Reply {
    Move(String),
    /// The bot reports a fault of its own, and is ready for more.
    Fault(FaultDetail),
    /// An answer to an earlier request.
    Stale,
    /// Not of this protocol, so there is no telling what the next line belongs to.
    Garbage,
}

impl Protocol {
    pub fn has_handshake(&self) -> bool {
        !matches!(self, Self::Text(_))
    }

    pub fn start(&self, game: &str, seat: Player, seed: u32) -> String {
        let mut message =
            json!({ "type": "start", "protocol": JSONL_VERSION, "game": game, "seat": seat.number(), "seed": seed });
        if let Self::Jsonl { params } = self {
            message["params"] = params.clone();
        }
        line(&message)
    }

    pub fn end(score: f64) -> String {
        line(&json!({ "type": "end", "score": score }))
    }

    pub fn request<G: Game>(&self, request: &Request<'_, G>) -> String {
        let Request { id, state, allowance, margin } = *request;
        if let Self::Text(protocol) = self {
            return (protocol.request)(&G::observation(state), G::to_move(state));
        }
        let names = |moves: Vec<G::Move>| moves.into_iter().map(G::move_name).collect::<Vec<_>>();
        let mut message = json!({
            "type": "move",
            "id": id,
            "state": null,
            "legal": names(G::legal_moves(state)),
            "safe": names(G::safe_moves(state)),
            "time_ms": allowance.as_micros().div_ceil(1000) as u64,
        });
        message["state"] = G::observation(state);
        if matches!(self, Self::Python { .. }) {
            message["alarm"] = (allowance + margin).as_secs_f64().into();
        }
        line(&message)
    }

    pub fn reply(&self, line: &str, id: u64) -> Reply {
        if let Self::Text(protocol) = self {
            return (protocol.reply)(line).map_or(Reply::Garbage, |name| Reply::Move(name.into()));
        }
        let Ok(Value::Object(reply)) = serde_json::from_str(line) else { return Reply::Garbage };
        if reply.get("id").is_some_and(|answered| answered.as_f64() != Some(id as f64)) {
            return Reply::Stale;
        }
        let report = |fault, summary: &str, detail| Reply::Fault(FaultDetail::new(fault, summary).with(text(detail)));
        match (reply.get("late"), reply.get("error"), reply.get("move")) {
            (Some(at), ..) => report(Fault::Timeout, "no move in time", at),
            (_, Some(error), _) if !error.is_null() => report(Fault::Crash, "it raised an error", error),
            (.., Some(name)) => Reply::Move(text(name)),
            _ => Reply::Garbage,
        }
    }
}

/// What a reply to `start` or `end` reports, if it is an error.
pub fn reported_error(reply: &Value) -> Option<String> {
    reply.get("error").filter(|error| !error.is_null()).map(text)
}

/// Text as it is, and anything else as JSON: a column may be `4` or `"4"`.
fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn line(message: &Value) -> String {
    serde_json::to_string(message).expect("values serialise") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_may_leave_out_the_id_but_not_give_another() {
        let reply = |line| Protocol::Jsonl { params: Value::Null }.reply(line, 7);
        assert_eq!(reply(r#"{"move": 4}"#), Reply::Move("4".into()));
        assert_eq!(reply(r#"{"id": 7, "move": "U", "error": null}"#), Reply::Move("U".into()));
        assert_eq!(reply(r#"{"id": 6, "move": "U"}"#), Reply::Stale);
        assert_eq!(reply("U"), Reply::Garbage);
    }
}
