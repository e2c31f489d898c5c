//! What is written to a bot's process, and how its replies are read.

use std::time::Duration;

use serde_json::{Value, json};

use super::deadline::Deadline;
use super::faults::{FaultDetail, excerpt};
use super::process::{ExitReport, LINE_LIMIT, Process, ReadError};
use crate::engine::{Fault, Game, Player, TextProtocol};

/// Raised when a bot written for the last version could misread this one.
const JSONL_VERSION: u32 = 1;

pub enum Protocol {
    Jsonl {
        params: Value,
    },
    /// JSON lines to our own host, which is first sent `boot`, and also answers `end`.
    Python {
        boot: String,
        /// Whether the game turns a request into what its bots expect, for which the state is enough.
        has_adapter: bool,
    },
    Text(&'static TextProtocol),
}

/// One question to a bot.
pub struct Request<'a, G: Game> {
    pub id: u64,
    pub state: &'a G::State,
    pub allowance: Duration,
}

/// A line from a bot.
#[derive(Debug, PartialEq)]
pub enum Reply {
    Move(String),
    /// The bot reports a fault of its own, and is ready for more.
    Fault(FaultDetail),
    /// The Python host reports that the machine has run out of something.
    MachineError(String),
    /// An answer to an earlier request.
    Stale,
    /// Not of this protocol, so there is no telling what the next line belongs to.
    Garbage,
}

impl Protocol {
    pub fn has_handshake(&self) -> bool {
        !matches!(self, Self::Text(_))
    }

    /// See [`TextProtocol::over_tcp`].
    pub fn over_tcp(&self) -> Option<[&'static str; 3]> {
        if let Self::Text(protocol) = self { protocol.over_tcp } else { None }
    }

    /// Whether a bot shows that it has started, before it is asked anything.
    pub fn greets(&self) -> bool {
        self.has_handshake() || self.over_tcp().is_some()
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
        let Request { id, state, allowance } = *request;
        if let Self::Text(protocol) = self {
            return (protocol.request)(&G::observation(state), G::to_move(state));
        }
        let names = |moves: Vec<G::Move>| moves.into_iter().map(G::move_name).collect::<Vec<_>>();
        let mut message = json!({ "type": "move", "id": id });
        message["state"] = G::observation(state);
        if !matches!(self, Self::Python { has_adapter: true, .. }) {
            message["legal"] = names(G::legal_moves(state)).into();
            message["safe"] = names(G::safe_moves(state)).into();
        }
        message["time_ms"] = (allowance.as_micros().div_ceil(1000) as u64).into();
        line(&message)
    }

    /// Whether `text` is a reply even without a line break after it.
    pub fn is_whole(&self, text: &str) -> bool {
        matches!(self, Self::Text(protocol) if (protocol.reply)(text).is_some())
    }

    pub fn reply(&self, line: &str, id: u64) -> Reply {
        if let Self::Text(protocol) = self {
            return (protocol.reply)(line).map_or(Reply::Garbage, |name| Reply::Move(name.into()));
        }
        let Some(Value::Object(reply)) = parse(line) else { return Reply::Garbage };
        if reply.get("id").is_some_and(|answered| answered.as_f64() != Some(id as f64)) {
            return Reply::Stale;
        }
        if let (Self::Python { .. }, Some(cause)) = (self, reply.get("machine")) {
            return Reply::MachineError(text(cause));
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

/// Why a conversation cannot go on.
pub enum ProtocolError {
    Read(ReadError),
    Garbage(String),
}

impl ProtocolError {
    /// Ends the process, and says what went wrong.
    pub fn end(&self, process: Process) -> (String, ExitReport) {
        let summary = match self {
            Self::Read(ReadError::Ended) => {
                let exit = process.end();
                return (exit.ending(), exit);
            }
            Self::Read(ReadError::Late | ReadError::Interrupted) => "it did not answer in time".into(),
            Self::Read(ReadError::TooLong) => format!("its reply is longer than {} KB", LINE_LIMIT >> 10),
            Self::Read(ReadError::Excess(excess)) => excess.to_string(),
            Self::Garbage(line) => format!("it wrote {}, which is not a reply", excerpt(line)),
        };
        (summary, process.kill())
    }
}

/// The next line, which must be a JSON object.
pub fn acknowledgement(process: &mut Process, time: Duration) -> Result<Value, ProtocolError> {
    let line = process.reply(&mut Deadline::after(time), |_| false).map_err(ProtocolError::Read)?;
    parse(&line).filter(Value::is_object).ok_or(ProtocolError::Garbage(line))
}

/// Python and JavaScript write half of a surrogate pair as it is, and an error's text may hold one for each odd byte.
fn parse(line: &str) -> Option<Value> {
    serde_json::from_str(line)
        .or_else(|_| serde_json::from_str(&line.replace("\\ud", "\\ufffd").replace("\\uD", "\\ufffd")))
        .ok()
}

/// How long the host of a bot with a `time_scale` says that `decide` took.
pub fn reported_time(line: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(parse(line)?["took"].as_f64()?).ok()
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
        assert!(matches!(reply(r#"{"error": "caf\udce9 in C:\\udo"}"#), Reply::Fault(_)));
    }

    #[test]
    fn a_move_is_read_only_from_an_object_that_has_one_for_this_request() {
        let mut rng = crate::random::Rng::seeded(1);
        let keys = ["move", "id", "error", "late", "machine", ""];
        let values = [json!(7), json!(7.0), json!(-1e308), json!("U"), json!(null), json!([[]]), json!({ "é": "\0" })];
        let mut moves = 0;
        for _ in 0..5000 {
            let fields = (0..rng.below(4)).map(|_| (*rng.pick(&keys).unwrap(), rng.pick(&values).unwrap().clone()));
            let object: Value = fields.collect();
            let (line, protocol) = (object.to_string(), Protocol::Jsonl { params: Value::Null });
            let is_move = object.get("move").is_some()
                && object.get("late").is_none()
                && object["error"].is_null()
                && object.get("id").is_none_or(|id| id.as_f64() == Some(7.0));
            assert_eq!(matches!(protocol.reply(&line, 7), Reply::Move(_)), is_move, "{line}");
            assert_eq!(protocol.reply(&line[..line.floor_char_boundary(rng.below(line.len()))], 7), Reply::Garbage);
            moves += usize::from(is_move);
        }
        assert!(moves > 100);
    }
}
