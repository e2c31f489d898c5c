//! Gets a bot's process ready for a game, or says why that cannot be done.

use std::sync::Arc;

use serde_json::Value;

use super::deadline::Deadline;
use super::faults::printable;
use super::idle::Idle;
use super::process::{ExitReport, Process, ReadError};
use super::program::{HashSeeds, Program};
use super::protocol::{self, Protocol, ProtocolError};
use super::supervision::{self, Group};
use super::{Bridge, sandbox};
use crate::engine::Player;
use crate::{Error, ErrorKind, Result, cancel};

/// A process that is ready for the game with `seed`, and its answer to the start message.
pub fn open(bridge: &Bridge, program: &Program, seat: Player, seed: u32) -> Result<(Process, Value)> {
    cancel::check()?;
    let group = supervision::group().unwrap_or(Group::public(bridge.0.hash_seed));
    let hash_seed = match program.hash_seeds {
        HashSeeds::PerGame => seed,
        HashSeeds::PerGroup => bridge.state().round_seed.unwrap_or(group.hash_seed),
        HashSeeds::One => bridge.0.hash_seed,
    };
    let group = Group { hash_seed, ..group };
    let start = program.protocol().start(&program.game, seat, seed);
    let idle = bridge.state().idle.take(program, group);
    match idle {
        Some(Idle { program: owner, mut process, .. }) if process.group == group => {
            process.discard_output(|_| false);
            let loaded = if owner.id == program.id { Some(process) } else { reload(bridge, process, program) };
            if let Some(Ok(ready)) = loaded.map(|process| handshake(bridge, process, program, &start)) {
                return Ok(ready);
            }
        }
        Some(outdated) => bridge.retire(&outdated.program, outdated.process),
        None => {}
    }
    let process = spawn(bridge, program, group)?;
    match program.protocol() {
        Protocol::Python { boot, .. } => {
            handshake(bridge, handshake(bridge, process, program, boot)?.0, program, &start)
        }
        Protocol::Jsonl { .. } => handshake(bridge, process, program, &start),
        Protocol::Text(protocol) if protocol.over_tcp.is_some() => await_name(bridge, process, program),
        Protocol::Text(_) => Ok((process, Value::Null)),
    }
}

/// Has the host of another candidate load `program` instead, which spares importing its packages again. The host
/// refuses if anything of the other would stay, and a helper would keep the other's settings.
fn reload(bridge: &Bridge, mut process: Process, program: &Program) -> Option<Process> {
    let Protocol::Python { boot, .. } = program.protocol() else { return None };
    if !process.child.activity().has_helpers() {
        process.send(boot);
        if protocol::acknowledgement(&mut process, program.start_timeout).is_ok_and(|reply| reply["ready"] == true) {
            return Some(process);
        }
    }
    bridge.retire(program, process);
    None
}

/// Waits for a client to connect and to send its team's name, with or without a line break.
fn await_name(bridge: &Bridge, mut process: Process, program: &Program) -> Result<(Process, Value)> {
    let Err(error) = process.reply(&mut Deadline::after(program.start_timeout), |name| !name.is_empty()) else {
        return Ok((process, Value::Null));
    };
    cancel::check()?;
    let exit = bridge.note_exit(program, ProtocolError::Read(error).end(process).1);
    Err(if error == ReadError::Ended {
        early_end(&exit)
    } else {
        Error::bad_input(format!(
            "it had not connected and sent a name after {}",
            humantime::format_duration(program.start_timeout)
        ))
        .remedy("it must connect to the {host} and {port} of its command; raise start_timeout if it is only slow")
    })
}

/// If the machine lacks the means, the idle processes make room. If it still does, the trial is void.
pub fn spawn(bridge: &Bridge, program: &Program, group: Group) -> Result<Process> {
    let start = || Process::start(program, group, bridge.0.echo);
    match start() {
        Err(error) if error.kind == ErrorKind::Failed => {
            bridge.end_idle();
            start().inspect_err(|error| {
                if error.kind == ErrorKind::Failed {
                    supervision::fail(error);
                }
            })
        }
        started => started,
    }
}

/// Voids the trial of a bot that reports a full disk. The word of one in a sandbox is not enough for that.
pub fn machine_error(program: &Program, cause: &str) -> Error {
    if program.launch.sandbox.is_some() && sandbox::has_room() {
        return Error::bad_input(printable(cause));
    }
    let error = Error::failed(format!("the machine failed {}: {}", program.name, printable(cause)))
        .remedy("make room and run it again: the games so far are kept");
    supervision::fail(&error);
    error
}

/// Sends `message`, and waits for the bot to say that it is ready.
fn handshake(bridge: &Bridge, mut process: Process, program: &Program, message: &str) -> Result<(Process, Value)> {
    process.send(message);
    let error = match protocol::acknowledgement(&mut process, program.start_timeout) {
        Ok(reply) => return accept(bridge, program, &reply).map(|()| (process, reply)),
        Err(error) => error,
    };
    cancel::check()?;
    let (summary, exit) = error.end(process);
    let exit = bridge.note_exit(program, exit);
    let others = program.adapters.protocols.iter().map(|other| format!(", or needs protocol = {:?}", other.name));
    let advice = matches!(program.protocol(), Protocol::Jsonl { .. }).then(|| {
        let advice = r#"it must answer the start message with a flushed line such as {"ready": true}"#;
        format!("{advice} and print all else to stderr{}", others.collect::<String>())
    });
    Err(match error {
        ProtocolError::Read(ReadError::Ended) => early_end(&exit),
        ProtocolError::Read(ReadError::Late) => {
            let remedy = "raise start_timeout if it is only slow";
            Error::bad_input(format!("it was not ready after {}", humantime::format_duration(program.start_timeout)))
                .remedy(advice.map_or(remedy.into(), |advice| format!("{advice}; {remedy}")))
        }
        ProtocolError::Read(ReadError::Excess(_)) => Error::bad_input(summary),
        _ => Error::bad_input(summary).remedy(advice.unwrap_or("check interpreter and wrapper".into())),
    })
}

/// Passes on the error or the warnings in a bot's answer.
fn accept(bridge: &Bridge, program: &Program, reply: &Value) -> Result<()> {
    if let Protocol::Python { boot, .. } = program.protocol() {
        if reply["token"].is_string() && boot.contains(&format!("\"token\":{}", reply["token"])) {
            let cause = protocol::reported_error(reply).unwrap_or_default();
            let error = Error::failed(format!(
                "the game is at fault, and no bot: it cannot be imported for {}\n{cause}",
                program.name
            ));
            return Err(
                error.remedy("it must also run under the bot's interpreter, and read only files in its own folder")
            );
        }
        for warning in reply["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            bridge.warn(format!("{}: {}", program.name, printable(warning)));
        }
        if let Some(cause) = reply["machine"].as_str() {
            return Err(machine_error(program, cause));
        }
    }
    let Some(message) = protocol::reported_error(reply) else { return Ok(()) };
    Err(Error { remedy: reply["help"].as_str().map(str::to_owned), ..Error::bad_input(message) })
}

fn early_end(exit: &ExitReport) -> Error {
    match exit.stderr.rsplit_once('\n') {
        Some((_, last)) => Error::bad_input(format!("{}: {}", exit.ending(), last.trim()))
            .remedy(format!("its output ended with:\n{}", exit.stderr)),
        None if exit.stderr.is_empty() => Error::bad_input(exit.ending()).remedy("run its command by hand to see why"),
        None => Error::bad_input(format!("{}: {}", exit.ending(), exit.stderr)),
    }
}

/// Starts `program` as for a game, to find out whether it can be. Returns its answer to the start message.
pub fn check(bridge: &Bridge, program: &Arc<Program>) -> Result<Value> {
    let started = supervision::supervise(Group::public(bridge.0.hash_seed), || {
        if !program.protocol.as_ref().is_some_and(Protocol::greets) {
            return check_reads(bridge, program).map(|()| Value::Null);
        }
        let (process, reply) = open(bridge, program, Player::One, 0)?;
        bridge.keep(program, process);
        Ok(reply)
    });
    started.map(|(reply, _)| reply).map_err(|error| match error.kind {
        ErrorKind::BadInput => error.context(format_args!("{} cannot start", program.name)),
        _ => error,
    })
}

/// A program without a handshake has started unless it fails before reading anything.
fn check_reads(bridge: &Bridge, program: &Program) -> Result<()> {
    let mut process = spawn(bridge, program, Group::default())?;
    process.send(" ");
    if process.await_reading(program.start_timeout) == Err(ReadError::Ended) {
        let exit = bridge.note_exit(program, process.end());
        if !exit.status.is_some_and(|status| status.success()) {
            return Err(early_end(&exit));
        }
    }
    cancel::check()
}
