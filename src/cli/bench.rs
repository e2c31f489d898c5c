//! `lab bench`: measures speeds, and prints the signature of the bots' play.

use clap::builder::PossibleValuesParser;

use super::{Exit, console};
use crate::games::lightcycle::kernel::Simd;
use crate::jobs::bench::{self, GROUPS, Peer, Speed};
use crate::numbers::count;
use crate::{Error, Result};

const SIGNATURE: &str = "signature";

#[derive(clap::Args)]
pub struct Args {
    /// What to measure [default: all]
    #[arg(value_parser = PossibleValuesParser::new(GROUPS.iter().map(|(name, _)| *name).chain([SIGNATURE])))]
    groups: Vec<String>,
    /// Compare a benchmark with a shell command whose output ends in its own speed per second
    #[arg(long = "peer", value_name = "BENCHMARK=COMMAND")]
    peers: Vec<Peer>,
    /// Print one JSON object per line
    #[arg(long)]
    json: bool,
}

pub fn execute(args: Args) -> Result<Exit> {
    let wanted = |group: &str| args.groups.is_empty() || args.groups.iter().any(|name| name == group);
    if cfg!(debug_assertions) && args.groups != [SIGNATURE] {
        console::warn("this is a debug build, many times slower than `cargo build --release`");
    }
    console::note(format_args!("the instruction set is {}", Simd::best().name()));
    let mut names = Vec::new();
    for (group, measure) in GROUPS.into_iter().filter(|(group, _)| wanted(group)) {
        let speeds = match measure() {
            // One group that cannot run, such as the bridge without Python, does not spoil the rest.
            Err(error) if args.groups.is_empty() => {
                console::warn(format_args!("{group} is skipped: {error}"));
                continue;
            }
            speeds => with_peers(speeds?, &args.peers)?,
        };
        show(group, &speeds, args.json);
        names.extend(speeds.into_iter().map(|speed| speed.name));
    }
    if wanted(SIGNATURE) {
        let (nodes, moves) = bench::signature()?;
        if args.json {
            say!("{}", serde_json::json!({ "name": SIGNATURE, "nodes": nodes, "moves": moves }));
        } else {
            say!("signature: {nodes} nodes, moves {moves:.16}");
        }
    }
    match args.peers.iter().find(|peer| !names.contains(&peer.benchmark)) {
        Some(peer) => Err(Error::unknown("benchmark", &peer.benchmark, names)),
        None => Ok(Exit::Done),
    }
}

fn with_peers(speeds: Vec<Speed>, peers: &[Peer]) -> Result<Vec<Speed>> {
    let mut all = Vec::new();
    for speed in speeds {
        match peers.iter().find(|peer| peer.benchmark == speed.name) {
            Some(peer) => {
                let theirs = peer.measure(&speed)?;
                let ours = speed.against(&theirs);
                all.extend([theirs, ours]);
            }
            None => all.push(speed),
        }
    }
    Ok(all)
}

fn show(group: &str, speeds: &[Speed], json: bool) {
    if json {
        return speeds.iter().for_each(|speed| say!("{}", serde_json::json!(speed)));
    }
    let rows = speeds.iter().map(|speed| {
        let each = std::time::Duration::from_secs_f64(speed.per_second.recip().min(1e9));
        let rate =
            if speed.per_second < 100.0 { format!("{:.1}", speed.per_second) } else { count(speed.per_second as u64) };
        let ratio = speed.ratio.map_or(String::new(), |ratio| format!("{ratio:.2}×"));
        vec![
            speed.name.clone(),
            speed.unit.into(),
            format!("{each:.1?}"),
            rate,
            ratio,
            speed.yardstick.clone().unwrap_or_default(),
        ]
    });
    say!("{}\n", console::table(&[group, "unit", "each", "per second", "speed", "against"], 2, rows));
}
